"""Right answers, in styles unlike the worked answers."""

from textwrap import dedent

_INDENTED = {
    "miss_to_error": [
        """
        def miss_to_error(y, t):
            return (t - y) * (t - y) / 2
        """,
    ],
    "learn_from_one": [
        """
        def learn_from_one(w, b, x, t, eta):
            y = 1 / (1 + np.exp(-sum(wi * xi for wi, xi in zip(w, x)) - b))
            push = eta * (t - y) * y * (1 - y)
            return [wi + push * xi for wi, xi in zip(w, x)], b + push
        """,
    ],
    "sigmoid_and_slope": [
        """
        def sigmoid_and_slope(z):
            return 1 / (1 + np.exp(-z)), np.exp(-z) / (1 + np.exp(-z)) ** 2
        """,
    ],
    "hidden_deltas": [
        """
        def hidden_deltas(delta2, W2, A):
            return [
                [a * (1 - a) * sum(delta * W2[k][j] for k, delta in enumerate(deltas)) for j, a in enumerate(row)]
                for deltas, row in zip(delta2, A)
            ]
        """,
        """
        def hidden_deltas(d, w, a):
            return np.einsum("sk,kj,sj->sj", d, w, bp.sigmoid_slope_from_output(a))
        """,
    ],
    "output_deltas": [
        """
        def output_deltas(Y, t):
            y = Y[:, 0]
            return (y - t) * y * (1 - y)
        """,
        """
        def output_deltas(Y, t):
            return (Y - t[..., None]) * (Y - Y**2)
        """,
    ],
    "momentum_steps": [
        """
        def momentum_steps(gradients, eta, alpha):
            return np.convolve(gradients, alpha ** np.arange(len(gradients)))[: len(gradients)] * -eta
        """,
        """
        def momentum_steps(gradients, learning_rate, momentum):
            velocity = [0]
            for g in gradients:
                velocity.append(g + momentum * velocity[-1])
            return [-learning_rate * v for v in velocity[1:]]
        """,
    ],
    "scale_new": [
        """
        def scale_new(old, new):
            return bp.MinMaxScaler.fit(old).scale(new)
        """,
        """
        def scale_new(old, new):
            return [[(2 * x - max(c) - min(c)) / (max(c) - min(c)) for x, c in zip(row, old.T)] for row in new]
        """,
    ],
    "year_ahead": [
        """
        def year_ahead(values, year):
            return values[year - 1] + (values[year - 1] - values[0]) / (year - 1)
        """,
    ],
    "typical_epochs": [
        """
        def typical_epochs(epochs, solved):
            return np.median([n if done else float("inf") for n, done in zip(epochs, solved)])
        """,
    ],
    "new_step_sizes": [
        """
        def new_step_sizes(sizes, gradient, last_gradient):
            factors = {1: 1.2, -1: 0.5, 0: 1.0}
            return [s * factors[np.sign(g * h)] for s, g, h in zip(sizes, gradient, last_gradient)]
        """,
    ],
    "lm_step": [
        """
        def lm_step(J, e, mu):
            return -J.T @ np.linalg.inv(J @ J.T + mu * np.eye(len(e))) @ e
        """,
    ],
    "jacobian_row": [
        """
        def jacobian_row(W1, b1, W2, x):
            z = W1 * x + b1
            return W2 * x / np.cosh(z) ** 2, W2 / np.cosh(z) ** 2, np.tanh(z)
        """,
    ],
    "safe_softmax": [
        """
        def safe_softmax(Z):
            return [np.exp(z - max(z)) / np.exp(z - max(z)).sum() for z in Z]
        """,
    ],
    "first_delta": [
        """
        def first_delta(weights, net_inputs, output_delta):
            for W, Z in zip(weights[:0:-1], net_inputs[-2::-1]):
                output_delta = np.where(Z > 0, output_delta @ W, 0)
            return output_delta
        """,
    ],
    "adam_update": [
        """
        def adam_update(g, m, v, count, learning_rate):
            m, v = m + (g - m) / 10, v + (g * g - v) / 1000
            return -learning_rate * m / (1 - 0.9**count) / ((v / (1 - 0.999**count)) ** 0.5 + 1e-8), m, v
        """,
    ],
    "dropout_delta": [
        """
        def dropout_delta(Z, keep, p, delta_above, W_above):
            return np.where(keep, delta_above @ W_above / np.cosh(Z) ** 2, 0) / (1 - p)
        """,
    ],
    "quotient": [
        """
        def quotient(u, v):
            q = u / v
            return [q, v**-1, -q / v]
        """,
    ],
    "reverse_mode": [
        """
        def reverse_mode(tape, result):
            bars = {result: 1}
            for node in tape[tape.index(result)::-1]:
                for parent, slope in node.parents if node in bars else []:
                    bars[parent] = bars.get(parent, 0) + slope * bars[node]
            return bars
        """,
        """
        def reverse_mode(tape, result):
            bars = dict.fromkeys(tape, 0)
            def follow_every_path(node, product):
                bars[node] += product
                for parent, slope in node.parents:
                    follow_every_path(parent, product * slope)
            follow_every_path(result, 1)
            return bars
        """,
    ],
    "prelu_back": [
        """
        def prelu_back(Z, s, A_bar):
            return A_bar * ((Z > 0) + s * (Z <= 0)), np.einsum("sj,sj->j", A_bar, np.minimum(Z, 0))
        """,
    ],
    "fourth_power_gradient": [
        """
        y, t, x1 = sp.symbols("y t x1")
        fourth_power_gradient = sp.expand(x1 * (t - y)**3 * (y*y - y))
        """,
    ],
    "tanh_slope": [
        """
        tanh_slope = 1 / sp.cosh(sp.Symbol("z")) ** 2
        """,
        """
        a = sp.Symbol("a")
        tanh_slope = (1-a) * (1+a)
        """,
    ],
    "tanh_delta": [
        """
        a_, u_, v_, delta_u_, delta_v_ = sp.symbols("a u v delta_u delta_v")
        tanh_delta = (1 - a_) * (1 + a_) * u_ * delta_u_ + v_ * delta_v_ - a_ * a_ * v_ * delta_v_
        """,
        """
        a_, u_, v_, delta_u_, delta_v_ = sp.symbols("a u v delta_u delta_v")
        tanh_delta = (u_ * delta_u_ + v_ * delta_v_) / sp.cosh(sp.Symbol("z")) ** 2
        """,
    ],
    "training_step": [
        """
        def training_step(W1, b1, W2, b2, X, T, learning_rate):
            (dW1, dW2), (db1, db2) = bp.gradients(bp.Network([W1, W2], [b1, b2], ["sigmoid"] * 2), X, T)
            return [old - learning_rate * gradient for old, gradient in zip((W1, b1, W2, b2), (dW1, db1, dW2, db2))]
        """,
    ],
    "toolbox_momentum": [
        """
        eta, alpha, g, lam = sp.symbols("eta alpha g lambda")
        toolbox_momentum = {
            "steady_step": -(1 - alpha) * eta * g / (1 - alpha),
            "largest_rate": (2 + 2 * alpha) / (lam - alpha * lam),
        }
        """,
    ],
    "polyak_in_a_bowl": [
        """
        w_, lambda_ = sp.symbols("w lambda")
        polyak_in_a_bowl = {"rate": 0.5 / lambda_, "new_w": w_ / 2}
        """,
    ],
    "digit_gradients": [
        """
        def digit_gradients(W1, b1, W2, b2, X, T):
            A = np.tanh(X @ W1.T + b1)
            Y = bp.softmax(A @ W2.T + b2)
            back = np.einsum("sk,kj->sj", Y - T, W2) * (1 - A) * (1 + A)
            return sum(map(np.outer, back, X)), sum(back), sum(map(np.outer, Y - T, A)), sum(Y - T)
        """,
    ],
    "squared_softmax_delta": [
        """
        y1_, y2_, y3_, t1_, t2_, t3_ = sp.symbols("y1 y2 y3 t1 t2 t3")
        squared_softmax_delta = y1_ * (y2_ * (y1_ - t1_ - y2_ + t2_) + y3_ * (y1_ - t1_ - y3_ + t3_))
        """,
    ],
    "or_unit": ['or_unit = {"w1": 10.0, "w2": 7.5, "b": -4.2}'],
    "tent": ["tent = np.diff([0, 1, -2, 0])"],
    "valley_race": ['valley_race = {"learning_rate": 0.12, "momentum": 0.4}'],
    "third_repair": ['third_repair = {"output": "linear", "momentum": 0.3}'],
    "decayed_weight": [
        """
        w, g, eta, lam = sp.symbols("w g eta lambda")
        decayed_weight = w - eta * (g + lam * w)
        """,
    ],
    "lagged": [
        """
        def lagged(values, lags):
            windows = np.lib.stride_tricks.sliding_window_view(values, lags + 1)
            return windows[:, :-1], windows[:, -1]
        """,
    ],
    "two_parts": ['two_parts = {"at 6": 19.8, "at 15": 53.2}'],
    "leaky_variance": [
        """
        n, s = sp.symbols("n s", positive=True)
        leaky_variance = 1 / (n / 2 + n * s * s / 2)
        """,
    ],
    "lookup_backward": [
        """
        def lookup_backward(W, tokens, A_bar):
            W_bar = np.zeros(W.shape)
            np.add.at(W_bar, tokens, A_bar)
            return W_bar
        """,
    ],
}
OTHER_STYLES = {name: [dedent(source).strip() for source in sources] for name, sources in _INDENTED.items()}
