"""Lesson 13: deep networks."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from bp_course.exercises import Expression, Function, Mistake, Numbers
from bp_course.exercises.calls import Call

from .common import brackets, tanh_slope


def _deep_cases(rng: np.random.Generator) -> Iterator[tuple[Any, ...]]:
    # With equal widths, a wrong index or transpose still runs, and so can be named.
    for sizes in ([3, 3, 3, 3, 3], [2, 5, 4, 3], [4, 3, 2], [2, 2, 2, 2, 2, 2]):
        weights = [rng.normal(size=(units, inputs)) for inputs, units in pairwise(sizes)]
        net_inputs = [rng.normal(size=(6, units)) for units in sizes[1:]]
        yield weights, net_inputs, rng.normal(size=(6, sizes[-1]))


first_delta: Function = Function(
    name="first_delta",
    title="back through every layer",
    task=r"""
        Every hidden layer of a network uses ReLU, whose slope is 1 where $z > 0$ and 0 elsewhere. `weights` is the list
        $W^{(1)}, \dots, W^{(L)}$, and `net_inputs` is the list $Z^{(1)}, \dots, Z^{(L)}$. Python counts from 0, so
        `weights[0]` is $W^{(1)}$. Start from $\delta^{(L)}$, repeat (13.2), and return $\delta^{(1)}$.
    """,
    starter="""
        def first_delta(weights, net_inputs, output_delta):
            delta = output_delta
            ...  # a loop over the hidden layers, from the last to the first
            return delta
    """,
    solution="""
        def first_delta(weights, net_inputs, output_delta):
            delta = output_delta
            for layer in reversed(range(len(weights) - 1)):
                delta = (delta @ weights[layer + 1]) * (net_inputs[layer] > 0)
            return delta
    """,
    cases=_deep_cases,
    returns=["delta"],
    mistakes=[
        Mistake(
            "In (13.2), a layer's δ comes back through the weights of the layer above it, not through its own.",
            {"weights[layer + 1]": "weights[layer]"},
        ),
        Mistake(
            "The slope in (13.2) belongs to the layer whose δ you are finding, not to the layer above.",
            {"net_inputs[layer]": "net_inputs[layer + 1]"},
        ),
        Mistake("The transpose belongs to the forward pass. (13.2) has none.", {"layer + 1])": "layer + 1].T)"}),
        Mistake("δ goes from the last layer to the first, so the loop must run backwards.", {"reversed": ""}),
        brackets("net_inputs[layer] > 0"),
        Mistake("The slope of ReLU is missing: see (13.2).", {" * (net_inputs[layer] > 0)": ""}),
        Mistake(
            "You multiplied by the input or the output of ReLU. Its slope is 1 or 0.",
            {" > 0": ""},
            {"(net_inputs[layer] > 0)": "bp.relu(net_inputs[layer])"},
        ),
        Mistake(
            "Each layer needs the δ of the layer just above it. Yours uses the output's δ every time.",
            {"(delta @": "(output_delta @"},
        ),
        Mistake(
            "Your loop stops at δ⁽²⁾, one layer early. The first hidden layer has index 0.",
            {"range(len(weights) - 1)": "range(1, len(weights) - 1)"},
        ),
        Mistake(
            "Your loop goes one layer too far, through W⁽¹⁾ to the inputs. δ⁽¹⁾ is the last δ, and it needs only W⁽²⁾.",
            {"range(len(weights) - 1)": "range(-1, len(weights) - 1)"},
            {"return delta": "return delta @ weights[0]"},
            {
                "delta = output_delta": "delta = output_delta * (net_inputs[-1] > 0)",
                "return delta": "return delta @ weights[0]",
            },
            {"return delta": "return delta @ weights[0] * (net_inputs[0] > 0)"},
        ),
        Mistake(
            "An index goes one layer too far. With L layers the last index is L − 1, and that layer's δ is given.",
            {"len(weights) - 1": "len(weights)"},
            when=lambda function: isinstance(Call.make(function, first_delta.arguments[0]).problem, IndexError),
        ),
    ],
    hints=[
        "`for layer in reversed(range(len(weights) - 1)):` visits the hidden layers, from the last to the first.",
        "This layer's Z is `net_inputs[layer]`. The weights that leave it are `weights[layer + 1]`.",
        "`Z > 0` is an array of True and False, which multiply as 1 and 0.",
    ],
    afterword="`bp.backpropagate` is this loop, for any activation.",
)

he_by_hand = Numbers(
    name="he_by_hand",
    title="start a wider network",
    task=r"""
        A network has ReLU layers of 200 units, each with 200 inputs. Its weights were drawn with standard deviation
        0.05. By what `factor` does one layer multiply the RMS of the activations? What standard deviation, `std`, does
        He's rule ask for? If the weights are drawn uniformly between $-r$ and $r$, what `limit` $r$ does it ask for?
        Give three significant figures.
    """,
    starter='he_by_hand = {"factor": ..., "std": ..., "limit": ...}',
    solution="""
        factor = np.sqrt(200 * 0.05**2 / 2)
        std = np.sqrt(2 / 200)
        he_by_hand = {"factor": factor, "std": std, "limit": np.sqrt(3) * std}
    """,
    mistakes=[
        Mistake(
            "That is the factor for the mean square. The RMS changes by its square root.",
            {"np.sqrt(200 * 0.05**2 / 2)": "200 * 0.05**2 / 2"},
        ),
        Mistake("ReLU keeps only half of the mean square: see (13.7).", {"0.05**2 / 2": "0.05**2"}),
        Mistake("(13.7) needs the variance, which is the square of the standard deviation.", {"0.05**2": "0.05"}),
        Mistake("2/n is the variance. The standard deviation is its square root.", {"np.sqrt(2 / 200)": "2 / 200"}),
        Mistake("That is Xavier's rule. He's rule has twice the variance: see (13.8).", {"(2 / 200)": "(1 / 200)"}),
        Mistake(
            "Weights drawn uniformly between −r and r have variance r²/3, so r is √3 standard deviations.",
            {"np.sqrt(3) * std": "std"},
            {"np.sqrt(3) * std": "3 * std"},
            {"np.sqrt(3) * std": "std / np.sqrt(3)"},
        ),
    ],
    hints=[
        "(13.7) gives the factor for the mean square, with Var(w) = 0.05². RMS is the root of the mean square.",
        "For the limit, solve r²/3 = 2/n.",
    ],
)

adam_update = Function(
    name="adam_update",
    title="one update of Adam",
    task=r"""
        Write (13.10). `g` is the gradient of this mini-batch, and `count` is $k$, which is 1 in the first update.
        Return the step $\Delta w$, and the new $m$ and $v$ for the next mini-batch. Leave the arguments unchanged.
    """,
    starter="""
        def adam_update(g, m, v, count, learning_rate):
            m = ...
            v = ...
            step = ...
            return step, m, v
    """,
    solution="""
        def adam_update(g, m, v, count, learning_rate):
            m = 0.9 * m + 0.1 * g
            v = 0.999 * v + 0.001 * g**2
            m_hat, v_hat = m / (1 - 0.9**count), v / (1 - 0.999**count)
            step = -learning_rate * m_hat / (np.sqrt(v_hat) + 1e-8)
            return step, m, v
    """,
    cases=lambda rng: [
        (*size * rng.normal(size=(2, 4)), size**2 * rng.uniform(0.5, 2, 4), count, rng.uniform(0.01, 0.1))
        for count, size in [(2, 1), (3, 1), (25, 1), (10, 1e-7)]  # only a tiny gradient shows where the 10⁻⁸ is
    ],
    returns=["step", "m", "v"],
    meanings={"m": "the running mean of g", "v": "the running mean of g²", "step": "Δw"},
    mistakes=[
        Mistake("v is a running mean of the square of g.", {"g**2": "np.abs(g)"}, {"g**2": "g"}),
        Mistake(
            "Both means began at zero. Divide m by 1 − 0.9ᵏ and v by 1 − 0.999ᵏ before you use them in the step.",
            {" / (1 - 0.9**count)": "", " / (1 - 0.999**count)": ""},
            {" / (1 - 0.9**count)": ""},
            {" / (1 - 0.999**count)": ""},
        ),
        Mistake(
            "The corrections need the power k, as in `1 - 0.9**count`. They matter less at each update.",
            {"**count": ""},
            {"**count": " * count"},
            {"(1 - 0.9**": "((1 - 0.9) ** ", "(1 - 0.999**": "((1 - 0.999) ** "},
            *({f"{share}**count": f"{share}{rest}"} for share in (0.9, 0.999) for rest in ("", " * count")),
        ),
        Mistake("`count` is k already: it is 1 in the first update.", {"**count": " ** (count + 1)"}),
        Mistake(
            "The means begin too small, so divide them by their corrections. Multiplying makes them smaller still.",
            {" / (1 - ": " * (1 - "},
            {"m / (1 - ": "m * (1 - "},
            {"v / (1 - ": "v * (1 - "},
        ),
        Mistake(
            "Each mean keeps its own share of the old value, 0.9 for m and 0.999 for v, and takes the rest from g.",
            {"0.9 * m + 0.1": "0.1 * m + 0.9"},
            {"0.1 * g": "g"},
            {"0.999 * v + 0.001": "0.99 * v + 0.01"},
            {"0.999**count": "0.9**count"},
        ),
        brackets("1 - 0.9**count", "1 - 0.999**count", "np.sqrt(v_hat) + 1e-8"),
        Mistake("The step divides by the square root of v̂: see (13.10).", {"np.sqrt(v_hat)": "v_hat"}),
        Mistake(
            "Add the 10⁻⁸ after the square root. Inside the root, it makes every gradient below 10⁻⁴ take small steps.",
            {"np.sqrt(v_hat) + 1e-8": "np.sqrt(v_hat + 1e-8)"},
        ),
        Mistake("10⁻⁸ is written `1e-8`. Python reads `10e-8` as 10 × 10⁻⁸.", {"1e-8": "10e-8"}),
        Mistake("The 10⁻⁸ is missing. Without it, a gradient that is always zero gives 0/0.", {" + 1e-8": ""}),
        Mistake("The step goes against the gradient, so it needs a minus sign.", {"-learning_rate": "learning_rate"}),
        Mistake(
            "The corrected means are for this step only. Return m and v uncorrected.",
            {"step, m, v": "step, m_hat, v_hat"},
        ),
    ],
    hints=[
        "Update m and v first. Then give the corrected means new names, such as `m_hat` and `v_hat`.",
        "`m_hat` is `m / (1 - 0.9**count)`. Only the step uses the corrected means: return m and v uncorrected.",
    ],
    afterword="m, v and the count are the optimiser state. They last from each mini-batch and epoch to the next.",
)

leaky_variance = Expression(
    name="leaky_variance",
    title="He's rule for a leaky ReLU",
    task=r"""
        A leaky ReLU gives $z$ when $z > 0$, and $sz$ otherwise. Repeat the argument that led to (13.8). What variance
        of the weights keeps the mean square the same from layer to layer, if each unit has $n$ inputs?
    """,
    starter='n_, s_ = sp.symbols("n s")\nleaky_variance = ...',
    steps="""
        z is symmetric about 0. Its positive half gives ½⟨z²⟩ to ⟨a²⟩, and its negative half gives ½s²⟨z²⟩.
        The next layer's mean square is n·Var(w)·⟨a²⟩ = n·Var(w)·½(1 + s²)⟨z²⟩.
        That equals ⟨z²⟩ when n·Var(w)·½(1 + s²) = 1. Solve for Var(w).
    """,
    solution='n_, s_ = sp.symbols("n s")\nleaky_variance = 2 / (n_ * (1 + s_**2))',
    mistakes=[
        Mistake("The negative half is multiplied by s, so its mean square is multiplied by s².", {"s_**2": "s_"}),
        Mistake("That is the rule for plain ReLU. The negative half now adds something too.", {" + s_**2": ""}),
        brackets("n_ * (1 + s_**2)", "1 + s_**2"),
        Mistake("Each half of the net inputs holds only half of the mean square.", {"2 / (": "1 / ("}),
        Mistake(
            "A unit is on one side or the other, never both. Square each half, and then add.",
            {"(1 + s_**2)": "(1 + s_) ** 2"},
        ),
        Mistake(
            "That is the standard deviation. The question asks for the variance.",
            {"2 / (n_ * (1 + s_**2))": "sp.sqrt(2 / (n_ * (1 + s_**2)))"},
        ),
    ],
    hints=[
        "The positive half of z gives ½⟨z²⟩, as before. What does the negative half give?",
        "Test your formula: s = 0 must give He's rule, and s = 1 must give Xavier's.",
    ],
)

dropout_delta = Function(
    name="dropout_delta",
    title="find the bug in dropout",
    task="""
        This is meant to be (13.12) for a layer of tanh units, whose slope is $1 - a^2$. `keep` holds 1 for a unit that
        was kept and 0 for one that was dropped. The function is right when `p` is 0, and fails a gradient check
        otherwise. Mend it.
    """,
    starter="""
        def dropout_delta(Z, keep, p, delta_above, W_above):
            M = keep / (1 - p)
            A = np.tanh(Z) * M
            return (delta_above @ W_above) * M * (1 - A**2)
    """,
    solution="""
        def dropout_delta(Z, keep, p, delta_above, W_above):
            M = keep / (1 - p)
            A = np.tanh(Z)
            return (delta_above @ W_above) * M * (1 - A**2)
    """,
    cases=lambda rng: [
        (rng.normal(size=(5, 4)), 1.0 * (rng.random((5, 4)) > p), p, rng.normal(size=(5, 3)), rng.normal(size=(3, 4)))
        for p in (0.2, 0.5, 0.4)
    ],
    returns=["delta"],
    mistakes=[
        Mistake(
            "A dropped unit did not affect E, so its δ is zero. The mask is missing.",
            {"* M * ": "* "},
            {"keep / ": "1 / "},
        ),
        Mistake(
            "The forward pass divided the kept units by 1 − p, so the backward pass must do so too.",
            {"keep / (1 - p)": "keep"},
            {"keep / ": "keep * "},
        ),
        Mistake(
            "p is the chance that a unit is dropped. The kept units are divided by 1 − p, not by p: see (13.11).",
            {"/ (1 - p)": "/ p"},
        ),
        *tanh_slope(A="Z"),
        brackets("1 - p", "1 - A**2"),
        Mistake(
            "The slope is still taken from the masked output. It needs tanh(Z) itself.",
            {"A = np.tanh(Z)": "A = np.tanh(Z) * M", "* M * ": "* keep * "},
            {"A = np.tanh(Z)": "A = np.tanh(Z) * M", "* M * ": "* "},
            {"A = np.tanh(Z)": "A = M * np.tanh(Z)"},
        ),
    ],
    hints=[
        "Take p = 0.5 and tanh(z) = 0.9. What slope does this code use? Can the slope of tanh be negative?",
        "In 1 − a², a is the output of tanh, before the mask.",
    ],
)

EXERCISES = [first_delta, he_by_hand, adam_update, leaky_variance, dropout_delta]
