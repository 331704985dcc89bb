"""Lesson 14's engine and its PyTorch listing, run from the notebook's own text."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import mutually_broadcastable_shapes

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
    names = lesson  # `Value` looks its helper up in the lesson's own names
    (wiring,) = (source for source in sources("code") if "def divide_values" in source)
    exec(f"{EXERCISES['quotient'].solution}\n{wiring}", names)
    u, v = names["Value"](3), names["Value"](2)
    bars = names["reverse_mode"](u / v * u)
    assert (bars[u], bars[v]) == (3, -2.25)


@given(mutually_broadcastable_shapes(num_shapes=2, max_dims=3, max_side=3))
def test_addition_gives_each_entry_the_gradients_of_its_copies(lesson, shapes):
    Tensor, arriving = lesson["Tensor"], np.random.default_rng(0).normal(size=shapes.result_shape)
    U, V = (Tensor(np.zeros(shape)) for shape in shapes.input_shapes)
    bars = lesson["backward_sweep"](Tensor(0.0, (U + V, lambda bar: bar * arriving)))
    for tensor in (U, V):
        original = np.broadcast_to(np.arange(tensor.array.size).reshape(tensor.array.shape), arriving.shape)
        assert np.shape(bars[tensor]) == tensor.array.shape
        assert np.allclose(np.ravel(bars[tensor]), np.bincount(original.ravel(), arriving.ravel()))


def test_a_drawn_graph_points_right_and_needs_every_node(lesson):
    nodes = lesson["nodes"]
    place = places(list(nodes.values()))
    assert len(set(place.values())) == len(nodes)
    assert all(place[source][0] < place[node][0] for node in place for source, _ in node.sources)
    with pytest.raises(ValueError, match="source of y"):
        computational_graph({name: node for name, node in nodes.items() if name != "p = va"})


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
