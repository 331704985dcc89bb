"""Every still figure, drawn in Chinese on a machine with no fonts."""

import importlib
import pkgutil
import re
from collections import namedtuple

import numpy as np
import pytest
from matplotlib.text import Text

import bp_helpers as bp
from bp_course import contest, datasets, figures, forecast, methods, set_language

pytestmark = pytest.mark.filterwarnings("error")

Node = namedtuple("Node", "number sources")
rng = np.random.default_rng(0)
x, (XOR, T), (DIGITS, LABELS) = np.linspace(-1, 1, 20)[:, None], datasets.xor(), datasets.digits()
CURVE = bp.Network.random([1, 3, 1], ["tanh", "linear"])
GATE = bp.Network.random([2, 2, 1], ["sigmoid", "sigmoid"])
FALLING, PATH, COUNTS = 1 / np.arange(1, 21), {"甲": np.linspace((-0.5, 1), (1, 1.2), 5)}, np.array([[5, 1], [2, 7]])
RECORD, NODE = datasets.traffic()[1], Node(2, ())
RULES = {"plain, tuned": contest.plain(5), "adaptive rate": methods.AdaptiveRate(), "自定": methods.Rprop()}

ARGUMENTS = {
    "activations.activation_gallery": [["sigmoid", "tanh"]],
    "activations.fits": [{"甲": CURVE.predict}, x, x],
    "activations.pieces_and_sum": [CURVE, x, x],
    "adaptive.error_and_rate": [FALLING, FALLING],
    "capacity.wave_fits": [{"甲": CURVE}, x, x],
    "capacity.error_by_size": [{1: rng.random((5, 2)), 4: rng.random((5, 2))}, {"甲": [2, 3]}, "克"],
    "capacity.remedy_errors": [{"甲": FALLING, "乙": FALLING}, 0.2],
    "capacity.memory": [{"甲": 100 * rng.random((9, 2))}],
    "classification.examples": [DIGITS, LABELS, 1],
    "classification.misread": [DIGITS[:11], LABELS[:11], rng.random((11, 10))],
    "classification.hidden_units": [bp.Network.random([64, 4, 10], ["relu", "softmax"])],
    "contest.scoreboard": lambda: [contest.run(contest.XOR, RULES, seeds=5, epochs=200)],
    "depth.layer_profiles": [{"甲": rng.random((2, 3, 4))}],
    "depth.saddle_paths": [PATH],
    "descent.valley_paths": [PATH],
    "descent.network_paths": [PATH],
    "descent.bowl_paths": [{"甲": FALLING}, 2],
    "evaluation.predicted_against_actual": [x, x**3, "客运量"],
    "evaluation.residual_histogram": [x],
    "evaluation.confusion_matrix": [COUNTS, ["猫", "狗"]],
    "forecasts.candidates": lambda: [forecast(datasets.table("sunspots"), None, "sunspots", horizon=1), "sunspots"],
    "graph.computational_graph": [{"x": NODE, "y = x^2": Node(4, ((NODE, 4),))}],
    "hidden_layer.hidden_spaces": [{"甲": GATE}],
    "hidden_layer.hidden_weights": [GATE],
    "lines.error_curves": [{"甲": FALLING}],
    "minima.error_of_one_weight": [lambda w: 0.08 + 0.03 * np.sin(3 * w), {"甲": 1.5}],
    "minima.endless_valley": [{10: GATE, 100: GATE}, XOR, T, 0.125],
    "minima.on_the_sigmoid": [{"甲": GATE}, XOR],
    "minima.scoreboard": [{"甲": [3], "乙": [9], "丙": [7]}, ["异或"], 10],
    "minima.trials": [{"甲": (FALLING, FALLING)}, "异或"],
    "network.network_diagram": [GATE],
    "neuron.output_maps": [{"甲": GATE.predict}, XOR, T],
    "neuron.slopes_of_error": [lambda w: w**2 / 9, [-2, 2]],
    "performance.performance": [FALLING, 2 * FALLING, 3 * FALLING, "mse", 0.01, 5, "甲"],
    "performance.regressions": [[("甲", x, x**3)]],
    "performance.confusions": [[("甲", COUNTS)], [1, 2]],
    "performance.roc_curves": [x.T > 0, rng.random((1, 20)), [1]],
    "sharing.moved_digits": [{0: DIGITS[0].reshape(8, 8), 1: DIGITS[1].reshape(8, 8)}],
    "sharing.moving_maps": [[np.eye(4)], np.eye(2), [np.eye(3)]],
    "sharing.training_records": [{"甲": rng.uniform(1, 3, (2, 5, 2))}, [0.5]],
    "traffic.reach": [rng.uniform(-1, 1, (20, 2))],
    "traffic.mape_by_start": [{"甲": rng.uniform(2, 90, (5, 2))}],
    "traffic.beyond_range": [rng.uniform(-1, 1, (20, 3)), np.full((2, 3), 1.2)],
    "traffic.forecasts": [[1.1 * RECORD[-2:]], {"甲": RECORD[-2:]}],
}
# Names that Chinese books keep. Mathematics is taken out before these.
KEPT = {"sigmoid", "tanh", "RMS", "RMSE", "MAPE", "mse", "ROC", "AND", "XOR"}


def pictures():
    """Each function that `picture` made, by its module and name. `curves` has no words of its own to draw."""
    for found in pkgutil.iter_modules(figures.__path__):
        module = importlib.import_module(f"bp_course.figures.{found.name}")
        for name, value in vars(module).items():
            is_picture = name == "error_curves" or (hasattr(value, "__signature__") and name != "curves")
            if is_picture and value.__module__ == module.__name__:
                yield pytest.param(f"{found.name}.{name}", value, id=f"{found.name}.{name}")


def drawn(name, draw):
    arguments = ARGUMENTS.get(name, [])
    return draw(*(arguments() if callable(arguments) else arguments))


@pytest.mark.parametrize(("name", "draw"), list(pictures()))
def test_no_english_is_left_and_no_character_is_missing(name, draw, no_system_fonts, caplog):
    set_language("zh")
    picture = drawn(name, draw)
    texts = [picture.description, *(text.get_text() for text in picture.figure.findobj(Text))]
    assert set(re.findall("[A-Za-z]{3,}", re.sub(r"\$.*?\$", "", "\n".join(texts)))) <= KEPT
    assert not caplog.records


def test_a_label_that_the_caller_gives_is_shown_as_given():
    set_language("zh")
    (axes,) = figures.error_curves({"training": FALLING}, xlabel="epoch").figure.axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("epoch", "误差 E")
