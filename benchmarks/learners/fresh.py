"""Ten more networks, which were held back for one score. docs/speed.md gives it."""

import numpy as np


def logistic(z):
    return 1 / (1 + np.exp(-z))


def matlab_port(rng):
    """Columns for samples, t − y, and thresholds that are spread by a product with ones."""
    P, D, ones = rng.uniform(-1, 1, (3, 12)), rng.uniform(-1, 1, (2, 12)), np.ones((1, 12))
    net = {"W1": rng.normal(size=(5, 3)), "B1": rng.normal(size=(5, 1))}
    net |= {"W2": rng.normal(size=(2, 5)), "B2": rng.normal(size=(2, 1))}

    def simulate():
        hidden_out = logistic(net["W1"] @ P + net["B1"] @ ones)
        return hidden_out, D - net["W2"] @ hidden_out - net["B2"] @ ones

    def epoch():
        hidden_out, err = simulate()
        back = net["W2"].T @ err * hidden_out * (1 - hidden_out)
        changes = {"W2": err @ hidden_out.T, "B2": err @ ones.T, "W1": back @ P.T, "B1": back @ ones.T}
        for key in net:
            net[key] = net[key] + 0.035 * changes[key]

    return {"loss": lambda: (simulate()[1] ** 2).sum(), "parameters": net, "step": epoch}


def bias_in_the_matrix(rng):
    """The first column of each matrix is the bias, and is left out of the penalty."""
    X, Y = rng.normal(size=(9, 4)), np.eye(3)[rng.integers(0, 3, 9)]
    Theta1, Theta2 = rng.normal(size=(5, 5)), rng.normal(size=(3, 6))

    def run():
        a1 = np.insert(X, 0, 1, axis=1)
        a2 = np.insert(logistic(a1 @ Theta1.T), 0, 1, axis=1)
        return a1, a2, logistic(a2 @ Theta2.T)

    def J():
        h = run()[2]
        return (
            -np.log(np.where(Y, h, 1 - h)).sum() + ((Theta1[:, 1:] ** 2).sum() + (Theta2[:, 1:] ** 2).sum()) / 2
        ) / 9

    a1, a2, h = run()
    d2 = ((h - Y) @ Theta2 * a2 * (1 - a2))[:, 1:]
    G1, G2 = d2.T @ a1, (h - Y).T @ a2
    G1[:, 1:] += Theta1[:, 1:]
    G2[:, 1:] += Theta2[:, 1:]
    return {"loss": J, "parameters": {"Theta1": Theta1, "Theta2": Theta2}, "gradients": (G1 / 9, G2 / 9)}


def neuron_objects(rng):
    """An object for each neuron."""

    class Neuron:
        def __init__(self, inputs):
            self.weights, self.bias = rng.normal(size=inputs).tolist(), float(rng.normal())

        def fire(self, inputs):
            self.inputs, self.value = inputs, float(logistic(np.dot(self.weights, inputs) + self.bias))
            return self.value

        def adjust(self, signal):
            self.weights = [w - 0.5 * signal * v for w, v in zip(self.weights, self.inputs, strict=True)]
            self.bias -= 0.5 * signal

    class Brain:
        def __init__(self):
            self.middle, self.last = [Neuron(2) for _ in range(3)], Neuron(3)

        def think(self, inputs):
            return self.last.fire([neuron.fire(inputs) for neuron in self.middle])

        def teach(self, inputs, wanted):
            got = self.think(inputs)
            signal = (got - wanted) * got * (1 - got)
            for neuron, w in zip(self.middle, self.last.weights, strict=True):
                neuron.adjust(signal * w * neuron.value * (1 - neuron.value))
            self.last.adjust(signal)

    brain = Brain()
    return {
        "loss": lambda: (brain.think([0.2, 0.7]) - 1) ** 2,
        "parameters": brain,
        "step": lambda: brain.teach([0.2, 0.7], 1),
    }


def tied_autoencoder(rng):
    """One matrix both encodes and decodes."""
    X, W, enc, dec = rng.random((7, 5)), rng.normal(size=(5, 3)), np.zeros(3), np.zeros(5)
    code = np.tanh(X @ W + enc)
    miss = code @ W.T + dec - X
    inner = miss @ W * (1 - code**2)
    return {
        "loss": lambda: ((np.tanh(X @ W + enc) @ W.T + dec - X) ** 2).sum() / 2,
        "parameters": {"W": W, "enc": enc, "dec": dec},
        "gradients": {"W": X.T @ inner + miss.T @ code, "enc": inner.sum(0), "dec": miss.sum(0)},
    }


def embedding(rng):
    """A table of word vectors in float32, with words that repeat."""
    words, scores = np.array([0, 2, 2, 5, 0, 3]), rng.normal(size=6).astype("f4")
    table, readout = rng.normal(size=(6, 4)).astype("f4"), rng.normal(size=4).astype("f4")
    off, d_table = 2 * (np.tanh(table[words]) @ readout - scores) / 6, np.zeros_like(table)
    rows = np.outer(off, readout) / np.cosh(table[words]) ** 2
    np.add.at(d_table, words, rows)
    return {
        "loss": lambda: np.mean((np.tanh(table[words]) @ readout - scores) ** 2),
        "parameters": {"table": table, "readout": readout},
        "gradients": {"d_table": d_table, "d_readout": off @ np.tanh(table[words])},
    }


def convolution(rng):
    """A filter along a signal, then ReLU, a dense layer and the absolute error."""
    signal, kernel, dense, wanted = (
        rng.normal(size=20),
        rng.normal(size=4),
        rng.normal(size=(2, 17)),
        rng.normal(size=2),
    )

    def features():
        return np.correlate(signal, kernel).clip(0)

    top = np.sign(dense @ features() - wanted)
    under = top @ dense * (features() > 0)
    return {
        "loss": lambda: np.abs(dense @ features() - wanted).sum(),
        "parameters": {"kernel": kernel, "dense": dense},
        "gradients": {"kernel": np.correlate(signal, under), "dense": np.outer(top, features())},
    }


def fixed_dropout(rng):
    """ELU with one stored dropout mask, and weights in a dict with whole numbers for keys."""
    X, y = rng.normal(size=(8, 3)), rng.normal(size=(8, 1))

    class MLP:
        def __init__(self):
            self.W = {1: rng.normal(size=(3, 6)), 2: rng.normal(size=(6, 1))}
            self.B = {1: np.zeros(6), 2: np.zeros(1)}
            self.keep, self.kept = 0.8, (rng.random((8, 6)) < 0.8).astype(float)

        def cost(self):
            self.pre = X @ self.W[1] + self.B[1]
            self.post = np.where(self.pre > 0, self.pre, np.expm1(self.pre)) * self.kept / self.keep
            self.gap = self.post @ self.W[2] + self.B[2] - y
            return (self.gap**2).mean()

        def fit(self):
            self.cost()
            lower = self.gap @ self.W[2].T * np.exp(self.pre.clip(max=0)) * self.kept / self.keep
            for k, below, delta in [(1, X, lower), (2, self.post, self.gap)]:
                self.W[k] -= 0.01 * below.T @ delta
                self.B[k] -= 0.01 * delta.sum(0)

    mlp = MLP()
    return {"loss": mlp.cost, "parameters": mlp, "step": mlp.fit}


def modules(rng):
    """Separate modules for weights and activations, parameter objects, and an optimiser with Nesterov momentum."""
    X, T = rng.normal(size=(5, 3)), rng.normal(size=(5, 2))

    class Param:
        def __init__(self, *shape):
            self.value, self.grad, self.speed = rng.normal(size=shape), np.zeros(shape), np.zeros(shape)

    class Linear:
        def __init__(self, n, m):
            self.kernel, self.offset = Param(n, m), Param(m)

        def __call__(self, v):
            self.seen = v
            return v @ self.kernel.value + self.offset.value

        def back(self, g):
            self.kernel.grad, self.offset.grad = self.seen.T @ g, g.sum(0)
            return g @ self.kernel.value.T

    class Softplus:
        def __call__(self, v):
            self.seen = v
            return np.logaddexp(0, v)

        def back(self, g):
            return g * logistic(self.seen)

    stack = [Linear(3, 4), Softplus(), Linear(4, 2)]

    def residual():
        return stack[2](stack[1](stack[0](X))) - T

    def optimise():
        stack[0].back(stack[1].back(stack[2].back(residual())))
        for p in [p for layer in stack[::2] for p in (layer.kernel, layer.offset)]:
            p.speed = 0.8 * p.speed + p.grad
            p.value -= 0.005 * (p.grad + 0.8 * p.speed)

    optimise()
    return {"loss": lambda: (residual() ** 2).sum(), "parameters": stack, "step": optimise}


def residual_block(rng):
    """A connection that skips a layer."""
    X, T = rng.normal(size=(6, 3)), rng.normal(size=(6, 2))
    p = {"stem": rng.normal(size=(3, 4)), "block": rng.normal(size=(4, 4)), "head": rng.normal(size=(4, 2))}

    def parts():
        u = X @ p["stem"]
        f = np.tanh(u @ p["block"])
        return u, f, (u + f) @ p["head"] - T

    u, f, r = parts()
    ds = r @ p["head"].T
    df = ds * (1 - f * f)
    g = {"head": (u + f).T @ r, "block": u.T @ df, "stem": X.T @ (ds + df @ p["block"].T)}
    return {"loss": lambda: 0.5 * (parts()[2] ** 2).sum(), "parameters": p, "gradients": g}


def digit_reader(rng):
    """Many weights, one picture at a time, and Adagrad."""
    picture, wanted = rng.random((400, 1)), np.eye(10)[:, [3]]

    class Reader:
        def __init__(self):
            self.wih, self.who = rng.normal(0, 0.05, (60, 400)), rng.normal(0, 0.1, (10, 60))
            self.sums = [np.zeros((60, 400)), np.zeros((10, 60))]

        def query(self):
            inner = logistic(self.wih @ picture)
            return inner, logistic(self.who @ inner)

        def train(self):
            inner, final = self.query()
            top = (wanted - final) * final * (1 - final)
            pushes = [(self.who.T @ top * inner * (1 - inner)) @ picture.T, top @ inner.T]
            for w, push, total in zip([self.wih, self.who], pushes, self.sums, strict=True):
                total += push**2
                w += 0.01 * push / (np.sqrt(total) + 1e-8)

    reader = Reader()
    return {"loss": lambda: ((wanted - reader.query()[1]) ** 2).sum(), "parameters": reader, "step": reader.train}
