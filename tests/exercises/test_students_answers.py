"""For each exercise, right and wrong answers as students write them, and not by editing the solution."""

import os
import subprocess
import sys

import pytest

from bp_course.exercises import Expression, Function, check, declared

EXERCISES = {exercise.name: exercise for lesson in declared().values() for exercise in lesson}
RIGHT, UNNAMED = "Correct.", None

# What earlier cells of a lesson leave behind.
EARLIER = """
import math
s = bp.sigmoid
def ds(z): return s(z) * (1 - s(z))
a, t, g, rate, column = 0.46, 0.3, 1.7, 0.5, np.array([0.1, 0.2])
"""
FORWARD = "A = s(X @ W1.T + b1); Y = s(A @ W2.T + b2); d2 = (Y - T) * Y * (1 - Y); d1 = d2 @ W2 * A * (1 - A); "
GRADIENTS = "; return d1.T @ X, d1.sum(0), d2.T @ A, d2.sum(0)"
MOVE = "; r = learning_rate; return W1 - r * d1.T @ X, b1 - r * d1.sum(0), W2 - r * d2.T @ A, b2 - r * d2.sum(0)"
UNIT = "z = np.dot(w, x) + b; y = s(z); "
STEP = "; return w - learning_rate * d * x, b - learning_rate * d"
RANGE = "lo, hi = old.min(0), old.max(0); "
SQUASH = "; return np.where(flat[:, None], 5 * np.tanh(W / 10), W)"
TANH = "a = np.tanh(W1 * x + b1); "
SIM = "y = LW @ np.tanh(IW @ pn + b1) + b2; "
TANH_LAYER = "A = np.tanh(X @ W1.T + b1); Z = A @ W2.T + b2; "
BACK = "; d1 = d2 @ W2 * (1 - A * A)" + GRADIENTS
OTHER_LAYOUT = "; d1 = d2 @ W2.T * {}; return X.T @ d1, d1.sum(0), A.T @ d2, d2.sum(0)"
MEANS = "m = 0.9 * m + 0.1 * g; v = 0.999 * v + 0.001 * g * g; "
ADAM = "; return -learning_rate * M / (V**0.5 + 1e-8), m, v"
SENT = "back = delta_above @ W_above / np.cosh(Z) ** 2; "
LAYERS = "d, W, Z = output_delta, weights, net_inputs\nfor n in range(len(W) - 1, {}, -1):\n    d = {}\nreturn d"
VISIT = """bar, seen = dict.fromkeys(tape, 0), set()
def visit(node):
    seen.add(node)
    for parent, slope in node.parents:
        bar[parent] += bar[node] * slope
    for parent, slope in node.parents[::{}]:
        if {}:
            visit(parent)
bar[result] = 1
visit(result)
return bar"""
PASS = "g = dict.fromkeys(tape, 0); {}\nfor u in {}:\n    for s, d in u.parents:\n        {}\nreturn g"
SEED, BACKWARDS, SHARE = "g[result] = 1", "tape[::-1]", "g[s] = g[s] + d * g[u]"
PRELU = "; return A_bar * np.where(on, 1, s), np.sum(A_bar * Z * ~on, axis=0, keepdims=True)"
LOOP = "out, v = [], 0\nfor g in gradients:\n    "

# A function's body, or a value; then the words that the verdict must hold.
ANSWERS = {
    "miss_to_error": [
        ("return np.square(t - y) / 2", RIGHT),
        ("return 1/2 * pow(y - t, 2)", RIGHT),
        ("return 0.5 * (y-t)^2", "`^` is not a power"),
        ("return 0.5(y - t) ** 2", "needs a `*`"),
        ("return 0.5 * square(y - t)", "`np.square`"),
        ("return (y - t) ** 2", "½ is missing"),
        ("return ((y - t) / 2) ** 2", "squared too"),
        ("return t - y", "not squared"),
        ("return abs(y - t) / 2", "not squared"),
        ("return 0.5 * y - t ** 2", "brackets"),
        ("return 1 // 2 * (y - t) ** 2", "is zero"),
        ("print(0.5 * (y - t) ** 2)", "returned nothing"),
    ],
    "or_unit": [
        ("dict(w1=5.5, w2=5.5, b=-2.5)", RIGHT),
        ("dict(w1=4.6, w2=4.6, b=-2.3)", "E = 0.0125"),
        ("dict(w1=4, w2=4, b=-2)", "too near 0.5"),
        ("dict(w1=1, w2=1, b=0.5)", "must be negative"),
        ("dict(w1=10, w2=10, b=-15)", "line of AND"),
        ("dict(w1=10, w2=10, b=...)", "still a blank"),
        ("dict(w1=10, w2=0, b=-5)", UNNAMED),
        ("dict(w1=np.inf, w2=np.inf, b=-5)", UNNAMED),
    ],
    "unit_by_hand": [
        ("[0.8, 0.68997, -0.06632, 0.7653, -0.9337, 0.4326]", RIGHT),
        ("[0.8, 0.69, -0.31, 1.74, -0.69, 0.92]", "slope y(1 − y) is missing"),
        ("[0.8, 0.69, 0.31, -0.74, -1.31, -0.32]", "slope y(1 − y) is missing"),
        ("[0.8, 0.69, -0.0663, 0.2653, 0.0663, 0.1326]", "That is the step"),
        ("[0.8, 0.69, -0.0663, 0.7653, -0.9337, 0.3]", "bias learns too"),
        ("[0.2, 0.55, ..., ..., ..., ...]", "threshold"),
        ("[0.8, 0.69, -0.2139, ..., ..., ...]", "two factors"),
        ("[0.8, 0.7, ..., ..., ..., ...]", "rounded too far"),
    ],
    "fourth_power_gradient": [
        ("sp.diff((y_ - t_) ** 4 / 4, y_) * (y_ - y_**2) * x1_", RIGHT),
        ("(y_ - t) ** 3 * y_ * (1 - y_) * x1_", "The symbol for t is `t_`"),
        ("(y_ - t_) ** 4 / 4 * y_ * (1 - y_) * x1_", "lowers the power"),
        ("4 * (t_ - y_) ** 3 * x1_", "middle link"),
        ("abs((y_ - t_) ** 3) * y_ * (1 - y_) * x1_", UNNAMED),
        ("(y_ - t_) ** 3 * y_ * (1 - y_) * sp.Symbol('x')", "not a symbol of this task"),
    ],
    "learn_from_one": [
        (UNIT + "d = (y - t) * ds(z)" + STEP, RIGHT),
        (UNIT + "d = (y - t) * ds(y)" + STEP, "applied twice"),
        (UNIT + "d = 2 * (t - y) * ds(y)" + STEP, "applied twice"),
        (UNIT + "d = (y - t) * y" + STEP, "two factors"),
        (UNIT + "d = y - t * y * (1 - y)" + STEP, "brackets"),
        (UNIT + "d = y - t * y * 1 - y" + STEP, "brackets"),
        (UNIT + "d = t - y" + STEP, "slope y(1 − y) is missing"),
        (UNIT + "d = (y - t) * y(1 - y)" + STEP, "needs a `*`"),
        (UNIT + "d = (y - t) * ds(z); return w - rate * d * x, b - rate * d", "uses `rate`"),
        (UNIT + "d = (y - t) * ds(z); w -= learning_rate * d * x; return w, b - learning_rate * d", "in place"),
        ("y = sigmoid(w @ x + b); return w, b", "`bp.sigmoid`"),
        ("y = s(w * x + b); d = (y - t) * y * (1 - y)" + STEP, "`w @ x`"),
    ],
    "collapsed": [("(4, 7)", RIGHT), ("[16, 7]", UNNAMED), ("[4, 13]", "own bias"), ("[-1, -1]", "output weight")],
    "tent": [
        ("(1.0, -3.0, 2.0)", RIGHT),
        ("[1, -2, 0]", "change of slope"),
        ("[1, -3, 3]", "not level"),
        ("[1, ..., ...]", "still a blank"),
        ("np.array([1, -3, ...])", "still a blank"),
        ("[2, -2, 0]", UNNAMED),
        ("[1, -2, 1]", UNNAMED),
    ],
    "tanh_slope": [
        ("1 - a_ * a_", RIGHT),
        ("1 - a**2", "The symbol for a is `a_`"),
        ("1 - column**2", "The symbol for a is `a_`"),
        ("2 * a_ * (1 - a_)", "belongs to the sigmoid"),
        ("1 / sp.cosh(a_) ** 2", "second tanh"),
        ("a_**2 - 1", "wrong sign"),
    ],
    "sigmoid_and_slope": [
        ("return s(z), ds(z)", RIGHT),
        ("return s(z), s(z) * s(-z)", RIGHT),
        ("return s(z), ds(s(z))", "applied twice"),
        ("return z, ds(z)", "first result"),
        ("y = 1 / (1 + math.exp(-z)); return y, y * (1 - y)", "one number at a time"),
    ],
    "chain_by_hand": [
        ("[-0.144, 0.0461, -0.115, 0.138, 0.0461]", RIGHT),
        ("[-0.1442, 0.04613, -0.1153, 0.1384, 0.04613]", "applied twice"),
        ("[0.6, -0.192, 0.48, -0.576, -0.192]", "y(1 − y), is missing"),
        ("[-0.144, 0.0691, -0.115, 0.207, 0.0691]", "own slope"),
        ("[-0.144, -0.0461, -0.115, -0.138, -0.0461]", "wrong sign"),
        ("[-0.144, 0.0461, -0.115, 0.138, 0.138]", UNNAMED),
    ],
    "tanh_delta": [
        ("(1 - a_**2) * sum([u_ * delta_u_, v_ * delta_v_])", RIGHT),
        ("(1 - a**2) * (u_ * delta_u_ + v_ * delta_v_)", "The symbol for a is `a_`"),
        ("(1 - a_**2) * (u_ * delta_u_ + v_ * delta_v_) / 2", "0.5 times"),
        ("-a_ * (1 - a_) * (u_ * delta_u_ + v_ * delta_v_)", "belongs to the sigmoid"),
        ("(1 - a_**2) * (u_ + v_) * (delta_u_ + delta_v_)", UNNAMED),
        ("(1 - a_**2) * (v_ * delta_u_ + u_ * delta_v_)", UNNAMED),
    ],
    "hidden_deltas": [
        ("return (W2.T @ delta2.T).T * (A - A**2)", RIGHT),
        ("return delta2 * A * (1 - A)", "skips the output weights"),
        ("return -np.dot(delta2, W2) * ds(A)", "applied twice"),
        ("return delta2.dot(W2.T) * A * (1 - A)", "wrong index"),
        ("return delta2 @ W2 * A * 1 - A", "brackets"),
        ("return delta2 @ W2 * (A - A^2)", "`^` is not a power"),
        ("return W2.T @ delta2.T * (A * (1 - A)).T", "it is transposed"),
    ],
    "output_deltas": [
        ("return (Y.flatten() - t) * (Y * (1 - Y)).flatten()", RIGHT),
        ("return (Y - t.T) * Y * (1 - Y)", "n × n"),
        ("return (t - Y) * Y * (1 - Y)", "n × n"),
        ("return (Y - t.reshape(3, 1)) * Y * (1 - Y)", "ValueError"),
        ("return (Y - t[0]) * Y * (1 - Y)", UNNAMED),
        ("return ((Y - t) * Y * (1 - Y)).mean(axis=1)", UNNAMED),
    ],
    "second_hidden_unit": [
        ("[0.04137, 0.009954, 0.0004977, -0.0002489]", RIGHT),
        ("[0.0623, 0.015, 0.00075, -0.000375]", "two terms"),
        ("[0.0414, 0.00995, 0.000995, 0.000498]", "not x₂"),
        ("[0.0414, 0.00995, 0.000498, 0.2498]", "new weight"),
    ],
    "two_layer_gradients": [
        (FORWARD + "pass" + GRADIENTS, RIGHT),
        (FORWARD + "d1 = d2 * A * (1 - A)" + GRADIENTS, "skips the output weights"),
        (FORWARD + "d2 = -d2; d1 = d2 * A * (1 - A)" + GRADIENTS, "skips the output weights"),
        (FORWARD + "d1 = d2 @ W2 * ds(b1)" + GRADIENTS, "taken of the bias"),
        (FORWARD + "return d1.T @ X, d1.sum(0) * ds(b1), d2.T @ A, d2.sum(0) * ds(b2)", "taken of the bias"),
        (FORWARD + "return d1.T @ X, b1 * (1 - b1), d2.T @ A, b2 * (1 - b2)", "taken of the bias"),
        (FORWARD + "d2 = 2 * d2; d1 = d2 @ W2 * ds(A)" + GRADIENTS, "applied twice"),
        (FORWARD + "d2 = (Y - T) * (Y - Y^2)" + GRADIENTS, "`^` is not a power"),
        (FORWARD + "d1 = [row for row in d1]" + GRADIENTS, "was given a list"),
        (FORWARD + "d2 = (Y - T) * Y; d1 = d2 @ W2 * A" + GRADIENTS, "two factors"),
        (FORWARD + "d2 = Y - T * Y * (1 - Y); d1 = d2 @ W2 * A * (1 - A)" + GRADIENTS, "brackets"),
        (FORWARD + "d1 = d2 @ W2 * A * 1 - A" + GRADIENTS, "brackets"),
        (FORWARD + "learning_rate = 0.5" + MOVE, "weights after a step"),
        (
            "A = s(X @ W1 + b1); Y = s(A @ W2 + b2); d2 = (Y - T) * Y * (1 - Y)" + OTHER_LAYOUT.format("A * (1 - A)"),
            "another layout",
        ),
        ("A = np.sigmoid(X @ W1.T + b1)", "`bp.sigmoid`"),
    ],
    "training_step": [
        (FORWARD + "pass" + MOVE, RIGHT),
        (FORWARD + "d1, d2 = -d1, -d2" + MOVE, "uphill"),
        (FORWARD + "d1 = d2 @ (W2 - learning_rate * d2.T @ A) * A * (1 - A)" + MOVE, "already moved"),
        (FORWARD + "d1, d2 = d1 / len(X), d2 / len(X)" + MOVE, UNNAMED),
    ],
    "momentum_by_hand": [
        ("[3, 7 / 4, 11 / 16]", RIGHT),
        ("[3, 2.25, 1.6875]", "plain steps"),
        ("[3, 1.5, -0.25]", "kept the first"),
        ("[-1, -1.25, -1.0625]", "That is the step"),
    ],
    "momentum_steps": [
        (LOOP + "v = momentum * v - learning_rate * g; out += [v]\nreturn np.array(out)", RIGHT),
        (LOOP + "out += [learning_rate * g + momentum * v]; v = learning_rate * g\nreturn out", "last gradient"),
        (LOOP + "v = momentum * v - learning_rate * g; out += [v]; return out", "after the loop"),
        (LOOP + "v = -learning_rate * (g + momentum * v); out += [v]\nreturn out", "multiplies the last step"),
        (LOOP + "v = momentum * v - learning_rate * g\nreturn v", "Only the last step"),
        (LOOP + "v = 0.9 * v - learning_rate * g; out += [v]\nreturn out", UNNAMED),
        ("return [learning_rate * g for g in gradients]", "plain steps"),
    ],
    "toolbox_momentum": [
        ("[-g_ * eta_, 2 / lambda_ * (1 + alpha_) / (1 - alpha_)]", RIGHT),
        ("[eta_ * g_ / (1 - alpha_), ...]", "steady step of our rule"),
        ("[-eta_ * g, ...]", "The symbol for g is `g_`"),
        ("[-eta_ * abs(g_), ...]", UNNAMED),
        ("[-eta_ * g_, 2 * (1 + alpha_) / lambda_ * (1 - alpha_)]", "wrong side"),
    ],
    "valley_race": [
        ("dict(learning_rate=0.08, momentum=0.6)", RIGHT),
        ("dict(learning_rate=0.05, momentum=0.9)", "too much momentum"),
        ("dict(learning_rate=0.05, momentum=0.5)", "rate is too low"),
        ("dict(learning_rate=0.5, momentum=0.11)", "break (5.3)"),
    ],
    "lowest_answer": [("[0, (1237 + 21804) / 2]", RIGHT), ("[-1, 1237]", "lowest target"), ("[0, 1237]", "not to 0")],
    "third_repair": [
        ("dict(output='linear', momentum=0.5)", RIGHT),
        ("dict(output='sigmoid', momentum=0)", "below zero"),
        ("dict(output='linear', momentum=0.95)", "Lower the momentum"),
    ],
    "scale_new": [
        (RANGE + "return (new - (hi + lo) / 2) / ((hi - lo) / 2)", RIGHT),
        (RANGE + "return np.maximum(2 * (new - lo) / (hi - lo) - 1, -1)", UNNAMED),
        (RANGE + "return 2 * abs(new - lo) / (hi - lo) - 1", UNNAMED),
        (RANGE + "return (new - lo) / (hi - lo)", "[0, 1]"),
        (RANGE + "return 2 * (old - lo) / (hi - lo) - 1", "scales `old`"),
        ("return bp.MinMaxScaler.fit(new).scale(new)", "its own range"),
        ("return 2 * (new - min(old)) / (max(old) - min(old)) - 1", "one number at a time"),
    ],
    "year_ahead": [
        ("past = values[:year]; return past[-1] + np.mean(past[1:] - past[:-1])", RIGHT),
        ("return values[year - 1] + np.diff(values)[:year].mean()", "includes the year"),
        ("return values[year - 1] + np.diff(values[:-1]).mean()", UNNAMED),
        ("return values[year - 1] + abs(np.diff(values[:year])).mean()", UNNAMED),
        ("return values[:year].max() + np.diff(values[:year]).mean()", UNNAMED),
        ("return 2 * values[year - 1] - values[year - 2]", "last change alone"),
    ],
    "typical_epochs": [
        ("return np.median(epochs / solved)", RIGHT),
        ("e = epochs.copy(); e[~solved] = math.inf; return np.median(e)", RIGHT),
        ("return np.median(np.where(solved, epochs, 2000))", "finite number"),
        ("return np.median(np.where(solved, epochs, max(epochs)))", "finite number"),
        ("return np.median(np.where(solved, epochs, 10**12))", "finite number"),
        ("return sorted(np.where(solved, epochs, np.inf))[len(epochs) // 2]", "even number"),
        ("return np.quantile(np.where(solved, epochs, np.inf), 0.5, method='lower')", "even number"),
        ("return np.median(epochs)", "never finishes"),
        ("return np.median(epochs[solved]) if solved.mean() > 0.5 else np.inf", UNNAMED),
    ],
    "recipes": [("[1.5 / 50, 2 / 4]", RIGHT), ("[0.0214, 0.5]", "root of a sum"), ("[0.03, 0.667]", "denominator")],
    "polyak_in_a_bowl": [
        ("[1 / (2 * lambda_), 0.5 * w_]", RIGHT),
        ("[1 / lambda_, 0]", "½ in E"),
        ("[1 / 2 * lambda_, ...]", UNNAMED),
        ("[1 / (2 * lambda_), abs(w_) / 2]", UNNAMED),
    ],
    "new_step_sizes": [
        ("p = np.sign(gradient * last_gradient); return sizes * 1.2 ** (p > 0) * 0.5 ** (p < 0)", RIGHT),
        ("return sizes * (1.2 if gradient * last_gradient > 0 else 0.5)", "one number at a time"),
        ("return np.where(gradient * last_gradient > 0, 1.2, 0.5) * sizes", "not a change of sign"),
        ("return np.where(np.sign(gradient) == np.sign(last_gradient), 1.2, 0.5) * sizes", "Two zeros"),
        ("p = gradient * last_gradient; return sizes * (1.2 * (p > 0) + 0.5 * (p < 0))", "not become zero"),
        ("p = gradient * last_gradient; return sizes * 1.2 ** (p > 1e-8) * 0.5 ** (p < -1e-8)", UNNAMED),
    ],
    "adam_rate": [("0.3", RIGHT), ("0.001", "higher rate"), ("3", "lower rate"), ("-1", "one number of 0 or more")],
    "paralysed_delta": [
        ("[0.144, 4.54e-5]", RIGHT),
        ("[0.144, 0]", "is zero"),
        ("[0.197, 4.54e-5]", "slope alone"),
        ("[-0.731, -1]", "y − t alone"),
    ],
    "restarts": [
        ("[0.784, 10]", RIGHT),
        ("[78.4, 10]", "percentage"),
        ("[0.784, 9.02]", "Round up"),
        ("[0.936, 6]", "chance of success"),
        ("[0.784, 11]", UNNAMED),
    ],
    "chance_to_accept": [
        ("[np.exp(-0.2), np.exp(-2), 1]", RIGHT),
        ("[0.819, 0.135, 7.39]", "cannot exceed 1"),
        ("[0.835, 0.138, 1]", "denominator"),
        ("[0.819, 0.135, 0.135]", UNNAMED),
    ],
    "squash_layer": [
        ("flat = ((z > 5) | (z < -5)).mean(0) >= 0.75" + SQUASH, RIGHT),
        ("flat = ((z > 5).mean(0) >= 0.75) | ((z < -5).mean(0) >= 0.75)" + SQUASH, "Count both together"),
        ("flat = np.mean(z > 5 or z < -5, axis=0) >= 0.75" + SQUASH, "one number at a time"),
        ("flat = abs(z).mean(0) > 5" + SQUASH, "mean of z"),
        ("flat = np.mean(abs(z > 5), axis=0) >= 0.75" + SQUASH, "size of z first"),
        ("flat = np.mean(abs(z) > 5, axis=0) > 0.75" + SQUASH, UNNAMED),
        ("flat = np.mean(abs(z) > 5, axis=0) >= 0.5" + SQUASH, UNNAMED),
    ],
    "new_hidden_biases": [
        ("return [b - learning_rate * d for b, d in zip(b1, delta1)]", RIGHT),
        ("return b1 + learning_rate * delta1.mean()", "Combining"),
        ("return b1 - learning_rate * delta1[1]", "one unit's δ"),
        ("return b1[0] - learning_rate * delta1", UNNAMED),
    ],
    "parameter_count": [("[210, 34]", RIGHT), ("[190, 30]", "weights alone"), ("[209, 33]", "output unit has a bias")],
    "decayed_weight": [
        ("w_ - eta_ * sp.diff(g_ * w_ + lambda_ * w_**2 / 2, w_)", RIGHT),
        ("w_ - eta_ * (g + lambda_ * w_)", "The symbol for g is `g_`"),
        ("w_ - eta_ * g_", "L2 penalty, λw, is missing"),
        ("w_ - eta_ * (g_ + lambda_ * abs(w_))", UNNAMED),
        ("w_ - eta_ * (g_ + lambda_ * w_**2 / 2)", "not the penalty"),
    ],
    "early_stop": [("[8, 5]", RIGHT), ("[8, 4]", UNNAMED), ("[10, 9]", "never seen"), ("[7, 5]", "three whole epochs")],
    "damped_valley": [("[2 / 5, -5 / 6]", RIGHT), ("[-0.4, 0.833]", "uphill"), ("[-2, 1]", "undamped")],
    "lm_step": [
        ("H = J.T @ J; return -np.linalg.inv(H + mu * np.identity(len(H))) @ J.T @ e", RIGHT),
        ("return np.linalg.solve(J.T @ J + mu * np.eye(len(e)), -J.T @ e)", "one for each weight"),
        ("return np.linalg.solve(J.T @ J + mu * np.eye(2), -J.T @ e)", "ValueError"),
        ("return np.linalg.solve(J.T @ J + mu * eye(J.shape[1]), -J.T @ e)", "`np.eye`"),
        ("return np.linalg.solve(J.T @ J + np.eye(J.shape[1]), J.T @ e)", "without μ"),
    ],
    "jacobian_row": [
        (TANH + "d = W2 - W2 * a * a; return x * d, d, a", RIGHT),
        (TANH + "d = W2 * (1 - a^2); return x * d, d, a", "`^` is not a power"),
        (TANH + "d = W2 * (1 - np.tanh(a) ** 2); return x * d, d, a", "second tanh"),
        (TANH + "d = W2 * (1 - a**2); return x * d, 1, a", "input is 1"),
        (TANH + "d = W2 * (1 - a**2); return W1 * d, d, a", UNNAMED),
    ],
    "sim_by_hand": [
        (SIM + "return 0.5 * (y + 1) * (maxt - mint) + mint", RIGHT),
        (SIM + "return y", "still scaled"),
        (SIM + "return (y + 1) * (maxt - mint) + mint", "halved"),
        ("y = LW * np.tanh(IW * pn + b1) + b2; return (y + 1) * (maxt - mint) / 2 + mint", "In NumPy that is `@`"),
    ],
    "converted_rate": [("[5e-4, 0.7]", RIGHT), ("[0.01, 0.035]", "mse is a mean"), ("[0.001, 0.35]", "has two")],
    "softmax_by_hand": [("[[0.111, ..., ...], ..., [..., ..., ...]]", "still a blank")],
    "safe_softmax": [
        ("P = np.exp(Z - Z.max(1)[:, None]); return P / sum(P)", "Python's own `sum`"),
        ("P = np.exp(Z - Z.max()); return P / sum(P)", "Python's own `sum`"),
        ("P = np.exp(Z - Z.max(1)[:, None]); return P / np.sum(P)", "whole batch"),
        ("P = np.exp(Z - Z.max(1)[:, None]); return P / P.sum(1)", "keepdims"),
    ],
    "digit_gradients": [
        (TANH_LAYER + "d2 = bp.softmax(Z) - T; d1 = d2 @ W2 * (1 - X @ W1.T)" + GRADIENTS, "Right so far: `dW2`"),
        (TANH_LAYER + "d2 = np.exp(Z) / sum(np.exp(Z)) - T" + BACK, "Python's own `sum`"),
        (TANH_LAYER + "d2 = (bp.softmax(Z) - T) * bp.softmax(Z)" + BACK, "a part of one"),
        (TANH_LAYER + "d2 = bp.softmax(Z) - T; d1 = d2 @ W2 * (A > 0)" + GRADIENTS, UNNAMED),
        (TANH_LAYER + "d2 = bp.softmax(Z) - T; d1 = 0 * A" + GRADIENTS, UNNAMED),
        (TANH_LAYER + "d2 = -0.01 * (bp.softmax(Z) - T)" + BACK, "That is a step"),
        (TANH_LAYER + "d2 = bp.softmax(Z) - T; d1 = d2 @ W2 * 1 - A**2" + GRADIENTS, "brackets"),
        ("A = np.tanh(X @ W1 + b1); d2 = bp.softmax(A @ W2 + b2) - T" + OTHER_LAYOUT.format("(1 - A**2)"), "layout"),
    ],
    "first_delta": [
        (LAYERS.format(0, "d @ W[n] * (Z[n - 1] > 0)"), RIGHT),
        (LAYERS.format(-1, "d @ W[n] * (Z[n - 1] > 0)"), "one layer too far"),
        (LAYERS.format(-1, "d @ W[n] * (Z[n] > 0)"), "one layer too far"),
        (LAYERS.format(-1, "d @ W[n + 1] * (Z[n] > 0)"), "one layer too far"),
        (LAYERS.format(-1, "(d * (Z[n] > 0)) @ W[n]"), "one layer too far"),
        (LAYERS.format(0, "d @ W[n] * Z[n - 1] > 0"), "brackets"),
        (LAYERS.format(0, "d @ W[n].T * (Z[n - 1] > 0)"), "The transpose"),
    ],
    "adam_update": [
        (MEANS + "M, V = m / (1 - 0.9 ** (count + 1)), v / (1 - 0.999 ** (count + 1))" + ADAM, "is k already"),
        (MEANS + "M, V = m / (1 - 0.9 ** (count - 1)), v / (1 - 0.999 ** (count - 1))" + ADAM, UNNAMED),
        (MEANS + "M, V = m / 0.1, v / 0.001" + ADAM, "need the power"),
        (MEANS + "M, V = m / (1 - 0.9 * count), v / (1 - 0.999**count)" + ADAM, "need the power"),
        (MEANS + "M, V = m * (1 - 0.9**count), v * (1 - 0.999**count)" + ADAM, "Multiplying"),
    ],
    "dropout_delta": [
        (SENT + "return back", "mask is missing"),
        (SENT + "return back / (1 - p)", "mask is missing"),
        (SENT + "return back * keep / p", "not by p"),
        (SENT + "return back * keep * (1 - p)", "divided the kept units"),
    ],
    "graph_by_hand": [("[6, 14, 16, 30]", "depth-first")],
    "quotient": [("return u / v, np.power(v, -1), -u / v**2", "ValueError")],  # the lesson divides whole numbers
    "reverse_mode": [
        (PASS.format(SEED, BACKWARDS, SHARE), RIGHT),
        (PASS.format("pass", BACKWARDS, SHARE), "must begin with"),
        (PASS.format("g[tape[-1]] = 1", BACKWARDS, SHARE), "need not be the last"),
        (PASS.format(SEED, "tape", SHARE), "read backwards"),
        (PASS.format(SEED, BACKWARDS, "g[s] = d * g[u]"), "only one of its two shares"),
        (PASS.format(SEED, BACKWARDS, "g[s] += d"), "upstream gradient"),
        (PASS.format(SEED, BACKWARDS, "g[s] += d * u.number"), "upstream gradient"),
        (PASS.format(SEED, BACKWARDS, "g[u] += d * g[s]"), "from parent to child"),
        (PASS.format(SEED, BACKWARDS, "g[s] += d * g[s]"), UNNAMED),
        (PASS.format(SEED, BACKWARDS, SHARE) + "[result]", "whole dictionary"),
        *((VISIT.format(way, test), "depth-first") for way in (1, -1) for test in ("parent not in seen", "True")),
    ],
    "prelu_back": [
        ("on = Z > 0" + PRELU, RIGHT),
        ("on = np.where(Z > 0, Z, s * Z) > 0" + PRELU, "on z itself"),
        ("on = np.maximum(Z, s * Z) == Z" + PRELU, "on z itself"),
    ],
    "rare_class": [("[97, 75, 37.5, 98]", "percentages")],
    "squared_softmax_delta": [("2 * (y1_ - t1_) * y1_ * (1 - y1_)", "a path through each")],
}


def source_of(name, answer):
    exercise = EXERCISES[name]
    if isinstance(exercise, Function):
        return f"{EARLIER}\n{exercise.starter.splitlines()[0]}\n    " + answer.replace("\n", "\n    ")
    symbols = exercise.starter if isinstance(exercise, Expression) else ""
    return f"{EARLIER}\n{symbols}\n{exercise.variable} = {answer}"


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [pytest.param(name, *row, id=f"{name}-{n}") for name, rows in ANSWERS.items() for n, row in enumerate(rows)],
)
def test_an_answer_gets_a_true_verdict(name, answer, words):
    verdict = check(name, EXERCISES[name].run(source_of(name, answer)))
    assert verdict.passed == (words is RIGHT), verdict
    assert verdict.attempted
    if words is UNNAMED:
        assert not [mistake.message for mistake in EXERCISES[name].mistakes if mistake.message in verdict.message]
    else:
        assert words in verdict.message


@pytest.mark.parametrize("answer", ["back", "back / (1 - p)"])
def test_a_missing_mask_is_one_mistake(answer):
    function = EXERCISES["dropout_delta"].run(source_of("dropout_delta", f"{SENT}return {answer}"))
    assert "Apart from that" not in check("dropout_delta", function).message


IN_A_NOTEBOOK = """
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell("import sympy as sp; from bp_course.exercises import check, hint; a_ = sp.Symbol('a')")
for cell in {cells!r}:
    print("CELL")
    shell.run_cell(cell)
"""


def shown_in_a_notebook(cells, folder):
    script, variables = IN_A_NOTEBOOK.format(cells=list(cells)), os.environ | {"IPYTHONDIR": str(folder)}
    printed = subprocess.check_output([sys.executable, "-Xutf8", "-"], input=script, encoding="utf-8", env=variables)
    return printed.split("CELL")[1:]


def test_a_slip_that_stops_a_cell_before_its_check_is_explained(tmp_path):
    power, method, printed, space, blank = "not a power", "input method", "printed text", "invisible space", "a blank"
    cells = {
        'slope = 1 - a_^2\ncheck("tanh_slope", slope)': [power],
        'check("recipes", [1.5 / (30^2 + 40^2) ** 0.5, 0.5])': [power],
        'def f(y, t):\n    return (y - t)^2\ncheck("miss_to_error", f)': [power],
        "0.5 ^ 2  # not an exercise": [],
        'check("recipes", [0.03, 0.5])': [],
        '# 两个学习率\nrates = {"甲": 0.03， "乙": 0.5}\ncheck("recipes", rates)': [method, "`，`"],
        'check（"recipes", [0.03, 0.5])': [method, "`（`"],
        "check(“recipes”, [0.03, 0.5])": [method, "`“`"],
        'check("recipes", [0.03, ５])': [method, "`５`"],
        'check("recipes", [0.0３, 0.5])': [method, "`３`"],
        'check("recipes",\u3000[0.03, 0.5])': [method, space],
        'def f(y, t):\n\u3000\u3000return y\ncheck("miss_to_error", f)': [method, space],
        'check("recipes",\u00a0[0.03, 0.5])': [method, space],
        'check("or_unit", {"w1": 7, "w2": 7, "b": −3.4})': [printed, "`−`"],
        'check("tanh_slope", 1 - a_²)': [printed, "`²`"],
        'check("recipes", [3 × 0.01, 0.5])': [printed, "`×`"],
        'check("tanh_slope", 1 - ...)': [blank],
        'check("recipes", ["，", 0.5]  # −δ': [],
    }
    for shown, advice in zip(shown_in_a_notebook(cells, tmp_path), cells.values(), strict=True):
        assert all(words in shown for words in advice), shown
        assert all(shown.count(words) == (words in advice) for words in (power, method, printed, space, blank)), shown


def test_an_answer_cannot_take_a_name_of_python_or_of_the_imports(tmp_path):
    cells = [
        'sum = sp = 4\nb = 7\ndef hint(): pass\ncheck("collapsed", [sum, b])',
        "print(sum([b, 1]), sp.sqrt(9), hint.__module__)",
        "max = 5  # not an exercise",
        'check("collapsed", [4, b])\nprint(max)',
    ]
    answered, later, _elsewhere, kept = shown_in_a_notebook(cells, tmp_path)
    assert "Correct." in answered and answered.count("has its usual meaning again") == 3
    assert later.split() == ["8", "3", "bp_course.exercises.catalogue"]
    assert kept.split() == ["5"]
