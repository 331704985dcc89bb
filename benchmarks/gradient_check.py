"""Scores `check_gradients` on correct networks, and on the same networks with the bugs of learners' questions."""

import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bp_course import check_gradients

FOLDER = Path(__file__).with_name("learners")
CORRECT = """blog_class columns_in_a_dict relu_softmax single_precision hundred_thousand_weights layer_objects
plain_python lists_of_matrices vanishing_gradients script_without_biases relu_on_its_kink regression
single_precision_step unscaled_data adam recurrent flat_vector_in_float32 batch_norm""".split()  # noqa: SIM905


class Bug(NamedTuple):
    """`old` becomes `new` in `network`. The arrays `first` go wrong first, and a report that names it `says` this."""

    network: str
    old: str
    new: str
    first: str
    says: str


SLOPE, BACK = "Is the slope missing", "passed back in place of δ"
EARLY, COUNT = "updated before", "a mean in one place"
USUAL = SLOPE, BACK, EARLY, "another loss", "transpose missing", "δ times the layer's input"
LISTED = "parameters[0] parameters[1]"
BUGS = [
    Bug("blog_class", "self.y - self.output", "self.output - self.y", "w2 b2", "sign is reversed"),
    Bug("blog_class", "error * self.output * (1 - self.output)", "error", "w2 b2", SLOPE),
    Bug(
        "blog_class", "self.hidden * (1 - self.hidden)", "sigmoid(self.hidden) * sigmoid(-self.hidden)", "w1 b1", SLOPE
    ),
    Bug("blog_class", "(d2 @ self.w2.T)", "(error @ self.w2.T)", "w1 b1", BACK),
    Bug("blog_class", "(d2 @ self.w2.T)", "(d2 @ (self.w2 + self.lr * self.hidden.T @ d2).T)", "w1 b1", EARLY),
    Bug("blog_class", "self.b1 += self.lr * d1.sum(axis=0, keepdims=True)", "pass", "b1", "zero or missing"),
    Bug("blog_class", "d1.sum(axis=0, keepdims=True)", "d1.sum()", "b1", "same number"),
    Bug("blog_class", "d2.sum(axis=0,", "d2.mean(axis=0,", "b2", COUNT),
    Bug(
        "blog_class",
        "self.b1 += self.lr * d1.sum(axis=0, keepdims=True)",
        "self.b1 = self.b1 + self.lr * d1",
        "b1",
        "each sample",
    ),
    Bug("blog_class", "self.w1 + self.b1", "self.w1", "b1", "does not depend"),
    Bug("columns_in_a_dict", "(1 - A1**2)", "A1 * (1 - A1)", "W1 b1", SLOPE),
    Bug("columns_in_a_dict", "dZ1 @ X.T / m", "dZ1 @ X.T", "W1", COUNT),
    Bug("columns_in_a_dict", "dZ1 @ X.T / m", "X @ dZ1.T / m", "W1", "transposed"),
    Bug("columns_in_a_dict", "dZ2 = A2 - Y", "dZ2 = (A2 - Y) * A2 * (1 - A2)", "W2 b2", "another loss"),
    Bug("columns_in_a_dict", "dZ1.sum(axis=1,", "dZ1.sum(axis=0,", "b1", "has shape"),
    Bug("relu_softmax", "D @ W2.T * (H > 0)", "D @ W2.T", LISTED, SLOPE),
    Bug("relu_softmax", "H.T @ D + reg * W2", "H.T @ D", "parameters[2]", "L2 penalty"),
    Bug("relu_softmax", "D[range(samples), labels] -= 1", "D[:, labels] -= 1", "parameters[2] parameters[3]", "index"),
    Bug("single_precision", "D @ W2.T * (H > 0)", "D @ W2.T * H", LISTED, SLOPE),
    Bug("hundred_thousand_weights", "dH.sum(axis=0)", "dH.mean(axis=0)", "parameters[1]", COUNT),
    Bug("layer_objects", "delta @ self.weights.T", "grad @ self.weights.T", "layers[1].weights layers[1].bias", BACK),
    Bug(
        "layer_objects",
        "delta @ self.weights.T",
        "delta @ (self.weights if delta.shape[1] == 4 == len(self.weights) else self.weights.T)",
        "layers[0].weights layers[0].bias",
        "transpose missing",
    ),
    Bug("layer_objects", "self.x.T @ delta,", "self.x.T @ grad,", "layers[2].weights", "δ times the layer's input"),
    Bug("plain_python", "self.yuzhi1[j] -=", "self.yuzhi1[j] +=", "yuzhi1", "sign is reversed"),
    Bug("plain_python", "range(len(x))", "range(len(x) - 1)", "yinhan", "ranges of the loops"),
    Bug("plain_python", "* g[k] for k in range(2))", "* g[k] for k in range(1))", "yinhan yuzhi1", "every output"),
    Bug("plain_python", "self.yuzhi2[k] -= 0.3 * g[k]", "pass", "yuzhi2", "zero or missing"),
    Bug(
        "lists_of_matrices",
        "sigmoid(zs[k]) * (1 - sigmoid(zs[k]))",
        "zs[k] * (1 - zs[k])",
        "weights[3] biases[3]",
        SLOPE,
    ),
    Bug("lists_of_matrices", "len(zs) - 1, -1, -1", "len(zs) - 1, 0, -1", "weights[0] biases[0]", "zero or missing"),
    Bug(
        "lists_of_matrices",
        "blame = outputs[-1] - t",
        "blame = 2 * (outputs[-1] - t)",
        "weights[3] biases[3]",
        "has a 2",
    ),
    Bug(
        "vanishing_gradients",
        "delta @ outputs[k].T",
        "delta @ outputs[k].T * (1 if k else -1)",
        "weights[0]",
        "sign is reversed",
    ),
    Bug("script_without_biases", "l1 * (1 - l1)", "l1 * 1 - l1", "first", "brackets"),
    Bug("relu_on_its_kink", "(Z >= 0)", "(np.maximum(Z, 0) >= 0)", "W1 b1", SLOPE),
    Bug("regression", "np.where(self.z > 0, 1, self.leak)", "(self.z > 0)", "V c", SLOPE),
    Bug("single_precision_step", "rate * out.sum()", "rate * out.mean()", "d", COUNT),
    Bug("unscaled_data", "(X - self.x_mean).T @ back", "X.T @ back", "V", "δ times the layer's input"),
    Bug("adam", '"W1": X.T @ hidden', '"W1": -X.T @ hidden', "params.W1", "sign is reversed"),
    Bug("recurrent", "dWh += np.outer(dz, hs[t])", "dWh += np.outer(hs[t], dz)", "Wh", "transposed"),
    Bug("recurrent", "dWx += np.outer", "dWx = np.outer", "Wx", "every time step"),
    Bug("batch_norm", " - N * (dN * N).mean(axis=0)", "", "W", "variance"),
]
FRESH = [
    Bug("matlab_port", '"B1": back @ ones.T', '"B1": back @ ones.T / 12', "B1", COUNT),
    Bug("bias_in_the_matrix", "G1[:, 1:] += Theta1[:, 1:]", "G1 += Theta1", "Theta1", "L2 penalty"),
    Bug("neuron_objects", "self.bias -= 0.5", "self.bias += 0.5", "last.bias", "sign is reversed"),
    Bug("tied_autoencoder", " + miss.T @ code", "", "W", "both uses"),
    Bug("embedding", "np.add.at(d_table, words, rows)", "d_table[words] += rows", "table", "repeat"),
    Bug("convolution", "top @ dense * (features() > 0)", "top @ dense", "kernel", SLOPE),
    Bug("fixed_dropout", "clip(max=0)) * self.kept / self.keep", "clip(max=0)) * self.kept", "W[1] B[1]", "0.8 times"),
    Bug(
        "modules",
        "g * logistic(self.seen)",
        "g * logistic(np.logaddexp(0, self.seen))",
        "parameters[0].kernel.value parameters[0].offset.value",
        SLOPE,
    ),
    Bug("residual_block", 'df @ p["block"].T', 'df @ p["block"]', "stem", "transpose missing"),
    Bug("digit_reader", "self.who.T @ top", "self.who.T @ (wanted - final)", "wih", BACK),
]


def arguments(network: str, seed: int = 0, old: str = "", new: str = "", file: str = "networks.py") -> dict[str, Any]:
    """The arguments of `check_gradients` for `network`, after `old` in the file has become `new`."""
    source, names = (FOLDER / file).read_text(encoding="utf-8"), {"__name__": "learner"}
    assert old in source, old
    exec(source.replace(old, new), names)
    return names[network](np.random.default_rng(seed))


def score(bug: Bug, seed: int = 0, file: str = "networks.py") -> tuple[bool, bool, bool, bool]:
    """Whether the bug is found, placed in its layer, and named, either outright or among the usual causes."""
    report = check_gradients(**arguments(bug.network, seed, bug.old, bug.new, file))
    opening = report.message.partition(". ")[0].partition("\n")[0]
    blamed = set(opening.split("`")[1::2])
    placed = bool(report.wrong and blamed) and blamed <= set(bug.first.split())
    named = placed and bug.says in report.message
    return bool(report.wrong), placed, named, named and bug.says not in USUAL


def summary(correct: list[str], bugs: list[Bug], seeds: range, file: str) -> None:
    alarms = [
        (name, seed) for name in correct for seed in seeds if not check_gradients(**arguments(name, seed, file=file))
    ]
    print(f"{len(correct)} correct networks, {len(seeds)} seeds each: {len(alarms)} did not pass", *alarms)
    scores = np.array([[score(bug, seed, file) for seed in seeds] for bug in bugs])
    found, placed, named, alone = scores.sum(axis=(0, 1))
    print(f"{len(bugs)} bugs × {len(seeds)}: {found} found, {placed} placed, {named} named ({alone} outright)")
    for bug, runs in zip(bugs, scores, strict=True):
        if not runs[:, :3].all():
            print(f"  {bug.network}, {bug.new or bug.old}: found, placed, named in", *runs[:, :3].sum(axis=0))


def main() -> None:
    summary(CORRECT, BUGS, range(10), "networks.py")
    summary([bug.network for bug in FRESH], FRESH, range(1), "fresh.py")
    start = time.process_time()
    check_gradients(**arguments("hundred_thousand_weights"))
    print(f"101,770 weights and 64 samples: {time.process_time() - start:.1f} s of CPU")


if __name__ == "__main__":
    main()
