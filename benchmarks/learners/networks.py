"""Correct networks, in the styles of learners' questions. Each function gives the arguments of `check_gradients`."""

import math
import random

import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def softmax(z):
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


def xor():
    return np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0.0], [1], [1], [0]])


def blog_class(rng):
    """Keeps its data and outputs as attributes, and adds t − y."""

    class Net:
        def __init__(self, x, y):
            self.input, self.y, self.lr = x, y, 0.5
            self.w1, self.b1 = rng.normal(size=(2, 4)), np.zeros((1, 4))
            self.w2, self.b2 = rng.normal(size=(4, 1)), np.zeros((1, 1))

        def feed(self):
            self.hidden = sigmoid(self.input @ self.w1 + self.b1)
            self.output = sigmoid(self.hidden @ self.w2 + self.b2)
            return self.output

        def learn(self):
            error = self.y - self.output
            d2 = error * self.output * (1 - self.output)
            d1 = (d2 @ self.w2.T) * self.hidden * (1 - self.hidden)
            self.w2 += self.lr * self.hidden.T @ d2
            self.b2 += self.lr * d2.sum(axis=0, keepdims=True)
            self.w1 += self.lr * self.input.T @ d1
            self.b1 += self.lr * d1.sum(axis=0, keepdims=True)

    net = Net(*xor())
    return {"loss": lambda: np.mean((net.feed() - net.y) ** 2), "parameters": net, "step": net.learn}


def columns_in_a_dict(rng):
    """Samples in columns, tanh, binary cross-entropy, and gradients called dW1."""
    X, Y, m = rng.normal(size=(3, 7)), rng.integers(0, 2, (1, 7)), 7
    p = {"W1": rng.normal(size=(4, 3)), "b1": np.zeros((4, 1)), "W2": rng.normal(size=(1, 4)), "b2": np.zeros((1, 1))}

    def forward():
        A1 = np.tanh(p["W1"] @ X + p["b1"])
        return A1, sigmoid(p["W2"] @ A1 + p["b2"])

    def cost():
        A2 = forward()[1]
        return -np.mean(Y * np.log(A2 + 1e-8) + (1 - Y) * np.log(1 - A2 + 1e-8))

    A1, A2 = forward()
    dZ2 = A2 - Y
    dZ1 = p["W2"].T @ dZ2 * (1 - A1**2)
    grads = {"dZ2": dZ2, "dW2": dZ2 @ A1.T / m, "db2": dZ2.sum(axis=1, keepdims=True) / m}
    grads |= {"dW1": dZ1 @ X.T / m, "db1": dZ1.sum(axis=1, keepdims=True) / m}
    return {"loss": cost, "parameters": p, "gradients": grads}


def relu_softmax(rng, sizes=(5, 6, 3), samples=8, kind=np.float64):
    """A list of arrays, ReLU, softmax and an L2 penalty."""
    X, labels = rng.normal(size=(samples, sizes[0])).astype(kind), rng.integers(0, sizes[2], samples)
    W1, W2 = ((rng.normal(size=sizes[i : i + 2]) / sizes[i] ** 0.5).astype(kind) for i in (0, 1))
    b1, b2, reg = np.zeros(sizes[1], kind), np.zeros(sizes[2], kind), 0.01

    def loss():
        P = softmax(np.maximum(0, X @ W1 + b1) @ W2 + b2)
        return -np.log(P[range(samples), labels]).mean() + reg / 2 * (np.sum(W1**2) + np.sum(W2**2))

    H = np.maximum(0, X @ W1 + b1)
    D = softmax(H @ W2 + b2)
    D[range(samples), labels] -= 1
    D /= samples
    dH = D @ W2.T * (H > 0)
    gradients = [X.T @ dH + reg * W1, dH.sum(axis=0), H.T @ D + reg * W2, D.sum(axis=0)]
    return {"loss": loss, "parameters": [W1, b1, W2, b2], "gradients": gradients}


def single_precision(rng):
    return relu_softmax(rng, (20, 30, 4), 50, np.float32)


def hundred_thousand_weights(rng):
    return relu_softmax(rng, (784, 128, 10), 64)


def layer_objects(rng):
    """A list of layers, and an optimiser apart from them that has already gathered momentum."""

    class Dense:
        def __init__(self, inputs, units):
            self.weights, self.bias = rng.normal(size=(inputs, units)) / 2, rng.normal(size=units) / 9

        def forward(self, x):
            self.x, self.out = x, np.tanh(x @ self.weights + self.bias)
            return self.out

        def backward(self, grad):
            delta = grad * (1 - self.out**2)
            self.dweights, self.dbias = self.x.T @ delta, delta.sum(axis=0)
            return delta @ self.weights.T

    class Model:
        def __init__(self):
            self.layers = [Dense(3, 4), Dense(4, 4), Dense(4, 2)]

        def predict(self, x):
            for layer in self.layers:
                x = layer.forward(x)
            return x

    X, T, model, velocity = rng.normal(size=(6, 3)), rng.uniform(-1, 1, (6, 2)), Model(), {}

    def train():
        grad = 2 * (model.predict(X) - T) / T.size
        for i, layer in reversed(list(enumerate(model.layers))):
            grad = layer.backward(grad)
            velocity[i, "w"] = 0.9 * velocity.get((i, "w"), 0) - 0.1 * layer.dweights
            velocity[i, "b"] = 0.9 * velocity.get((i, "b"), 0) - 0.1 * layer.dbias
            layer.weights = layer.weights + velocity[i, "w"]
            layer.bias = layer.bias + velocity[i, "b"]

    for _ in range(5):
        train()
    return {"loss": lambda: np.mean((model.predict(X) - T) ** 2), "parameters": model, "step": train}


def plain_python(rng):
    """Lists and loops with no NumPy, one sample at a time, with thresholds and names in pinyin."""
    draw = random.Random(int(rng.integers(99))).uniform

    class BP:
        def __init__(self):
            self.shuchu = [[draw(-1, 1) for _ in range(3)] for _ in range(2)]
            self.yuzhi2 = [draw(-1, 1) for _ in range(2)]
            self.yinhan = [[draw(-1, 1) for _ in range(2)] for _ in range(3)]
            self.yuzhi1 = [draw(-1, 1) for _ in range(3)]

        def run(self, x):
            def layer(rows, thresholds, inputs):
                sums = [sum(w * a for w, a in zip(row, inputs, strict=True)) for row in rows]
                return [1 / (1 + math.exp(theta - z)) for z, theta in zip(sums, thresholds, strict=True)]

            self.h = layer(self.yinhan, self.yuzhi1, x)
            return layer(self.shuchu, self.yuzhi2, self.h)

        def train(self, x, t):
            y = self.run(x)
            g = [y[k] * (1 - y[k]) * (t[k] - y[k]) for k in range(2)]
            e = [self.h[j] * (1 - self.h[j]) * sum(self.shuchu[k][j] * g[k] for k in range(2)) for j in range(3)]
            for k in range(2):
                self.yuzhi2[k] -= 0.3 * g[k]
                for j in range(3):
                    self.shuchu[k][j] += 0.3 * g[k] * self.h[j]
            for j in range(3):
                self.yuzhi1[j] -= 0.3 * e[j]
                for i in range(len(x)):
                    self.yinhan[j][i] += 0.3 * e[j] * x[i]

    net, x, t = BP(), [0.3, 0.9], [1, 0]

    def loss():
        return sum((y - target) ** 2 for y, target in zip(net.run(x), t, strict=True)) / 2

    return {"loss": loss, "parameters": net, "step": lambda: net.train(x, t)}


def lists_of_matrices(rng, sizes=(3, 5, 5, 5, 2), spread=1.0):
    """Any depth, with a column for one sample, and slopes taken from z."""

    class Network:
        def __init__(self):
            self.biases = [rng.normal(size=(n, 1)) for n in sizes[1:]]
            self.weights = [spread * rng.normal(size=(n, m)) for m, n in zip(sizes, sizes[1:], strict=False)]

        def forward(self, x):
            zs, outputs = [], [x]
            for w, b in zip(self.weights, self.biases, strict=True):
                zs.append(w @ outputs[-1] + b)
                outputs.append(sigmoid(zs[-1]))
            return zs, outputs

        def backprop(self, x, t):
            zs, outputs = self.forward(x)
            nabla_b, nabla_w = [0 * b for b in self.biases], [0 * w for w in self.weights]
            blame = outputs[-1] - t
            for k in range(len(zs) - 1, -1, -1):
                delta = blame * sigmoid(zs[k]) * (1 - sigmoid(zs[k]))
                nabla_b[k], nabla_w[k] = delta, delta @ outputs[k].T
                blame = self.weights[k].T @ delta
            return nabla_b, nabla_w

    net, x, t = Network(), rng.normal(size=(sizes[0], 1)), rng.random((sizes[-1], 1))
    return {
        "loss": lambda: np.sum((net.forward(x)[1][-1] - t) ** 2) / 2,
        "parameters": net,
        "gradients": net.backprop(x, t),
    }


def vanishing_gradients(rng):
    return lists_of_matrices(rng, (3, *[4] * 9, 2), 0.4)


def script_without_biases(rng):
    """Two bare arrays that are updated in place, with a column of ones in X and no learning rate."""
    X, y = np.c_[xor()[0], np.ones(4)], xor()[1]
    first, second = rng.uniform(-1, 1, (3, 5)), rng.uniform(-1, 1, (5, 1))

    def step():
        l1 = sigmoid(X @ first)
        l2 = sigmoid(l1 @ second)
        l2_delta = (y - l2) * l2 * (1 - l2)
        l1_delta = l2_delta @ second.T * l1 * (1 - l1)
        second[:] += l1.T @ l2_delta
        first[:] += X.T @ l1_delta

    def loss():
        return np.sum((y - sigmoid(sigmoid(X @ first) @ second)) ** 2)

    return {"loss": loss, "parameters": {"first": first, "second": second}, "step": step}


def relu_on_its_kink(rng):
    """XOR's sample (0, 0) and zero biases give z = 0 exactly."""
    X, T = xor()
    p = {"W1": rng.normal(size=(2, 8)), "b1": np.zeros(8), "W2": rng.normal(size=(8, 1)), "b2": np.ones(1)}
    Z = X @ p["W1"] + p["b1"]
    D2 = np.maximum(Z, 0) @ p["W2"] + p["b2"] - T
    D1 = D2 @ p["W2"].T * (Z >= 0)
    return {
        "loss": lambda: np.sum((np.maximum(X @ p["W1"] + p["b1"], 0) @ p["W2"] + p["b2"] - T) ** 2) / 2,
        "parameters": p,
        "gradients": {"W1": X.T @ D1, "b1": D1.sum(axis=0), "W2": np.maximum(Z, 0).T @ D2, "b2": D2.sum(axis=0)},
    }


def regression(rng, kind=np.float64, scale=1):
    """Leaky ReLU, a linear output, one float for its bias, stored scaling, and a `fit` that loops and prints."""

    class Regressor:
        def __init__(self):
            self.V, self.c = rng.normal(size=(3, 6)).astype(kind), rng.normal(size=6).astype(kind)
            self.U, self.d = rng.normal(size=(6, 1)).astype(kind), 0.1
            self.x_mean, self.leak, self.history = X.mean(axis=0), 0.1, []

        def predict(self, X):
            self.z = (X - self.x_mean) @ self.V + self.c
            self.a = np.where(self.z > 0, self.z, self.leak * self.z)
            return self.a @ self.U + self.d

        def fit(self, X, y, epochs, rate=1e-3):
            for epoch in range(epochs):
                out = (self.predict(X) - y) / len(X)
                back = out @ self.U.T * np.where(self.z > 0, 1, self.leak)
                self.U = self.U - rate * self.a.T @ out
                self.d = self.d - rate * out.sum()
                self.V = self.V - rate * (X - self.x_mean).T @ back
                self.c = self.c - rate * back.sum(axis=0)
                self.history.append(epoch)
                print("epoch", epoch)

    X, y = (scale * rng.normal(size=(10, 3))).astype(kind), (scale * rng.normal(size=(10, 1))).astype(kind)
    net = Regressor()
    return {"loss": lambda: np.mean((net.predict(X) - y) ** 2), "parameters": net, "step": lambda: net.fit(X, y, 1)}


def single_precision_step(rng):
    return regression(rng, np.float32)


def unscaled_data(rng):
    return regression(rng, scale=5000)


def adam(rng):
    """Adam, some steps into training."""
    X, T = rng.normal(size=(9, 3)), rng.normal(size=(9, 2))

    class Net:
        def __init__(self):
            self.params = {"W1": rng.normal(size=(3, 5)), "W2": rng.normal(size=(5, 2)), "b2": np.zeros(2)}
            self.m, self.v = ({name: 0 * w for name, w in self.params.items()} for _ in "mv")
            self.t = 0

        def loss(self):
            self.h = np.tanh(X @ self.params["W1"])
            self.e = self.h @ self.params["W2"] + self.params["b2"] - T
            return np.sum(self.e**2) / 2

        def train(self):
            self.loss()
            self.t += 1
            hidden = self.e @ self.params["W2"].T * (1 - self.h**2)
            for name, g in {"W1": X.T @ hidden, "W2": self.h.T @ self.e, "b2": self.e.sum(axis=0)}.items():
                self.m[name] = 0.9 * self.m[name] + 0.1 * g
                self.v[name] = 0.999 * self.v[name] + 0.001 * g**2
                size = np.sqrt(self.v[name] / (1 - 0.999**self.t)) + 1e-8
                self.params[name] -= 0.01 * self.m[name] / (1 - 0.9**self.t) / size

    net = Net()
    for _ in range(3):
        net.train()
    return {"loss": net.loss, "parameters": net, "step": net.train}


def recurrent(rng):
    """Backpropagation through time."""
    xs, target = rng.normal(size=(5, 2)), rng.normal(size=2)
    Wx, Wh, Wy = rng.normal(size=(3, 2)), rng.normal(size=(3, 3)) / 2, rng.normal(size=(2, 3))

    def states():
        hs = [np.zeros(3)]
        for x in xs:
            hs.append(np.tanh(Wx @ x + Wh @ hs[-1]))
        return hs

    hs, dWx, dWh = states(), 0 * Wx, 0 * Wh
    dy = Wy @ hs[-1] - target
    dh = Wy.T @ dy
    for t in reversed(range(5)):
        dz = dh * (1 - hs[t + 1] ** 2)
        dWx += np.outer(dz, xs[t])
        dWh += np.outer(dz, hs[t])
        dh = Wh.T @ dz
    return {
        "loss": lambda: np.sum((Wy @ states()[-1] - target) ** 2) / 2,
        "parameters": {"Wx": Wx, "Wh": Wh, "Wy": Wy},
        "gradients": {"Wx": dWx, "Wh": dWh, "Wy": np.outer(dy, hs[-1])},
    }


def flat_vector_in_float32(rng):
    """The matrices are views of one float32 vector, so no float64 copy can stand in for it."""
    X, T = rng.normal(size=(6, 3)).astype("f4"), rng.random((6, 2)).astype("f4")
    theta = rng.normal(size=20).astype("f4")
    A, B = theta[:12].reshape(3, 4), theta[12:].reshape(4, 2)
    H = sigmoid(X @ A)
    D = H @ B - T
    gradient = np.r_[(X.T @ (D @ B.T * H * (1 - H))).ravel(), (H.T @ D).ravel()]
    return {
        "loss": lambda: float(np.sum((sigmoid(X @ A) @ B - T) ** 2)) / 2,
        "parameters": {"theta": theta},
        "gradients": {"theta": gradient},
    }


def batch_norm(rng):
    """Normalisation cancels the bias before it, so that gradient is zero but for rounding."""
    X, T = rng.normal(size=(8, 3)), rng.normal(size=(8, 2))
    W, b, gamma, V = rng.normal(size=(3, 4)), rng.normal(size=4), np.ones(4), rng.normal(size=(4, 2))

    def normalised():
        Z = X @ W + b
        return (Z - Z.mean(axis=0)) / Z.std(axis=0), Z.std(axis=0)

    N, spread = normalised()
    D = (gamma * N) @ V - T
    dN = D @ V.T * gamma
    dZ = (dN - dN.mean(axis=0) - N * (dN * N).mean(axis=0)) / spread
    return {
        "loss": lambda: np.sum(((gamma * normalised()[0]) @ V - T) ** 2) / 2,
        "parameters": {"W": W, "b": b, "gamma": gamma, "V": V},
        "gradients": [X.T @ dZ, dZ.sum(axis=0), (D @ V.T * N).sum(axis=0), (gamma * N).T @ D],
    }
