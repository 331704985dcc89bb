"""Lesson 14's engine and its PyTorch listing, run from the notebook's own text."""

import json
import re
import textwrap
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from other_styles import OTHER_STYLES

from bp_course.exercises import declared
from bp_course.figures.graph import computational_graph, places, routes

LESSON = Path(__file__).parent.parent / "notebooks" / "14_automatic_differentiation.ipynb"
EXERCISES = {exercise.name: exercise for exercise in declared()["lesson14"]}


def sources(kind):
    return ["".join(cell["source"]) for cell in json.loads(LESSON.read_bytes())["cells"] if cell["cell_type"] == kind]


@pytest.fixture(scope="module")
def lesson():
    """The lesson's names, as they are for a student who has extended the tape."""
    names = {}
    for source in sources("code"):
        exec(EXERCISES["prelu_back"].solution if source.startswith("def prelu_back") else source, names)
        if "mine" in names:
            return names
    pytest.fail("The worked answer was never used to train a network.")


def test_the_pytorch_listing_ends_with_the_weights_of_the_tape(lesson, capsys):
    pytest.importorskip("torch")
    (listing,) = re.findall(r"^```python\n(.*?)^```", "\n".join(sources("markdown")), re.MULTILINE | re.DOTALL)
    names = dict(lesson)
    exec(listing, names)
    assert capsys.readouterr().out == "True\n"
    W1, b1, W2, b2 = (parameter.detach().numpy() for parameter in names["model"].parameters())
    for theirs, ours in zip([W1, W2, b1, b2], lesson["fitted_tensors"][0], strict=True):
        np.testing.assert_allclose(theirs, ours.array, atol=1e-9)


def test_pytorch_does_what_the_lesson_says_of_old_gradients_and_corners():
    torch = pytest.importorskip("torch")
    w, path = torch.tensor(8.0, requires_grad=True), []
    optimiser = torch.optim.SGD([w], lr=0.25)
    for _ in range(3):
        (w**2 / 2).backward()
        optimiser.step()
        path.append(w.item())
    assert path == list(EXERCISES["forgotten_zero"].reference.values())

    z = torch.tensor(0.0, requires_grad=True)
    (z.relu() - (-z).relu()).backward()
    assert z.grad == 0


def test_the_students_operation_trains_the_digits(lesson):
    assert lesson["accuracy_of"](lesson["prelu_network"], lesson["mine"]) > 0.95
    assert np.abs(lesson["mine"][-1].array).max() > 0.1


def test_the_students_quotient_lets_values_divide(lesson):
    names = dict(lesson)
    (wiring,) = (source for source in sources("code") if "def divide_values" in source)
    exec(f"{EXERCISES['quotient'].solution}\n{wiring}", names)
    u, v = names["Value"](3), names["Value"](2)
    bars = names["backward_pass"](names["scalar_tape"], names["divide_values"](u, v) * u)
    assert (bars[u], bars[v]) == (3, -2.25)


@pytest.mark.parametrize("answer", [EXERCISES["reverse_mode"].solution, *OTHER_STYLES["reverse_mode"]])
def test_each_accepted_backward_pass_runs_the_rest_of_the_lesson(lesson, answer, capsys):
    names = lesson | {"reverse_mode": EXERCISES["reverse_mode"].run(textwrap.dedent(answer))}
    for source in sources("code"):
        if "backward_pass" in source:
            exec(source.replace("(3, 30)", "(3,)"), names | {"quotient": None} if "def divide" in source else names)
    shown = capsys.readouterr().out
    assert all(words in shown for words in ["your backward pass", "reverse 3.7939070006", "agree: True", "2: slope 1"])


FORMULAS = [
    "2 * x + x * 3",
    "1 - x - 2",
    "-(x**3) + 4 / x",
    "(1 + x) ** -2 / 5",
    "x / (x * x + 1) ** 0.5",
    "sum([x, x])",
]


@given(st.sampled_from(FORMULAS), st.sampled_from([2, -3, 0.25, np.int64(4), np.float64(-1.5)]))
def test_a_value_takes_plain_numbers_powers_and_negation(lesson, formula, number):
    x, symbol = lesson["Value"](number), sp.Symbol("x")
    result, exact = eval(formula, {"x": x}), eval(formula, {"x": symbol})
    found = result.number, lesson["backward_pass"](lesson["scalar_tape"], result)[x]
    assert found == pytest.approx([float(each.subs(symbol, number)) for each in (exact, exact.diff(symbol))])


@given(mutually_broadcastable_shapes(num_shapes=2, max_dims=3, max_side=3))
def test_addition_gives_each_entry_the_gradients_of_its_copies(lesson, shapes):
    Tensor, arriving = lesson["Tensor"], np.random.default_rng(0).normal(size=shapes.result_shape)
    U, V = (Tensor(np.zeros(shape)) for shape in shapes.input_shapes)
    bars = lesson["tensor_backward"](Tensor(0.0, (U + V, lambda bar: bar * arriving)))
    for tensor in (U, V):
        original = np.broadcast_to(np.arange(tensor.array.size).reshape(tensor.array.shape), arriving.shape)
        assert np.shape(bars[tensor]) == tensor.array.shape
        assert np.allclose(np.ravel(bars[tensor]), np.bincount(original.ravel(), arriving.ravel()))


def test_a_drawn_graph_points_right_and_needs_every_node(lesson):
    nodes = lesson["nodes"]
    place = places(list(nodes.values()))
    assert len(set(place.values())) == len(nodes)
    assert all(place[parent][0] < place[node][0] for node in place for parent, _ in node.parents)
    with pytest.raises(ValueError, match="parent of y"):
        computational_graph({name: node for name, node in nodes.items() if name != "p = va"})


def test_the_graph_of_a_lesson_saved_by_version_0_3_is_still_drawn():
    class Value:
        def __init__(self, number, *sources):
            self.number, self.sources = number, sources

    u = Value(3)
    assert "u 3, E 9" in computational_graph({"u": u, "E": Value(9, (u, 6))}).description


@pytest.mark.parametrize("steps", ["p=u*v q=p+u E=p*q", "E=u*u", "p=u*v q=u+v r=p*q s=r*u E=s*s"])
def test_every_arrow_of_a_drawn_graph_is_in_view_and_apart_from_the_rest(lesson, steps):
    values = {"u": lesson["Value"](2), "v": lesson["Value"](3)}
    for step in steps.split():
        exec(step, {}, values)
    place = places(list(values.values()))
    arrows = [corners for *_ends, corners in routes(place)]
    between = [corner for corners in arrows for corner in corners[1:-1]]
    assert len(arrows) == 2 * len(steps.split()) and len({*between, *place.values()}) == len(between) + len(place)
    (axes,) = computational_graph(values).figure.axes
    assert all(axes.viewLim.fully_contains(*corner) for corner in between)
