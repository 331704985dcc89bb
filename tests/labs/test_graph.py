import re

import numpy as np
import pytest
import sympy as sp
from hypothesis import assume, given
from hypothesis import strategies as st
from lab_driver import is_up_to_date

from bp_course import labs, set_language
from bp_course.labs.lessons.graph_tape import Tape

IN_SYMPY = {"sigmoid": lambda u: 1 / (1 + sp.exp(-u)), "relu": lambda u: sp.Max(u, 0)}
POINT = {"x": 0.7, "y": 1.3, "w1": -0.4}
EXPRESSIONS = st.recursive(
    st.sampled_from([*POINT, "2", "0.3"]),
    lambda part: (
        st.builds("({} {} {})".format, part, st.sampled_from("+-*/^"), part)
        | st.builds(
            "{}({})".format, st.sampled_from(["-", "sigmoid", "tanh", "relu", "exp", "log", "sin", "cos"]), part
        )
    ),
    max_leaves=4,
)


@pytest.fixture
def lab(undrawn):
    return labs.Graph()


def statuses(lab):
    """The status line at each stage, from pressing Next."""
    found = [lab.status]
    while lab.settings["stage"] < lab.controls["stage"].max:
        lab.press("Next")
        found.append(lab.status)
    return found


@given(EXPRESSIONS)
def test_the_gradients_are_sympys(part):
    expression = f"{part} * x + y"
    assume(len(re.findall(r"[-+*/^]|[a-z]{3,}", expression)) <= 10)
    tape, symbols = Tape(expression), {name: sp.Symbol(name, real=True) for name in POINT}
    for node in tape.inputs:
        node.number = POINT[node.name]
    tape.run()
    assume(np.isfinite([[node.number, node.gradient] for node in tape.nodes]).all())
    exact, point = sp.sympify(expression, symbols | IN_SYMPY), {symbols[name]: POINT[name] for name in POINT}
    assert tape.nodes[-1].number == pytest.approx(float(exact.subs(point)))
    for node in tape.inputs:
        assert node.gradient == pytest.approx(float(exact.diff(symbols[node.name]).subs(point)), abs=1e-9)


def test_the_lessons_five_answers(lab):
    waiting, meeting = (status for status in statuses(lab) if "path" in status)
    assert "y sends z" in waiting and "= 1.19" in waiting and "must wait" in waiting
    assert "1.19 + 0.704 = 1.9" in meeting
    lab.move(input_1=4)
    assert "∂E/∂w = 18," in lab.status and "0.000335" in [text.get_text() for text in lab.figure.axes[0].texts]
    lab.move(expression=lab.settings["expression"].replace("p + z", "p + 1"))
    assert "∂E/∂w = 0.00402," in statuses(lab)[-1]
    lab.move(expression="x*x")
    assert "2 + 2 = 4" in statuses(lab)[-2]
    lab.move(expression="x*y - x*y")
    assert "∂E/∂x = 0, ∂E/∂y = 0." in statuses(lab)[-1]


def test_an_input_keeps_its_value_and_has_the_only_sliders_on_show(undrawn):
    lab = labs.Graph("p = u*v; q = p + u; E = p*q", {"u": 2, "v": 3}, stage=5)
    assert lab.gradients == {"u": 48, "v": 28, "p": 14, "q": 6, "E": 1} and lab.settings["stage"] == 5
    lab.move(input_2=-7)
    lab.move(expression="v + b * u")
    shown = {each.description: each.value for each in lab.controls.values() if not each.hidden}
    assert shown == {"expression": "v + b * u", "stage": 0, "input v": -7, "input b": 1, "input u": 2}
    with pytest.raises(ValueError, match="no input k"):
        labs.Graph("x + 1", {"k": 1})


def test_every_stage_has_its_own_picture_and_is_up_to_date():
    lab, pictures = labs.Graph("x*x + x"), set()
    for stage in range(9):
        lab.move(stage=stage)
        pictures.add(lab.canvas.pixels().tobytes())
    lab.move(input_1=-3)
    assert len(pictures) == 9 and is_up_to_date(lab) and "∂E/∂x = −5" in lab.status


@pytest.mark.parametrize(
    "typed", ["x² × 3 − x", "（ｘ＾２）＊３－ｘ", "p = x*x；3·p - x", " 3*x**2 - x;", "(1+2)*x^2 - x"]
)
def test_printed_and_full_width_signs_are_read(lab, typed):
    lab.move(expression=typed)
    assert lab.gradients["x"] == 11


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        *((text, "cannot be read") for text in ["2x", "(x + 1", "x +", "x⁴ + 1", "x*y x*y"]),
        *((text, "needs an operation") for text in ["", "x", "1 + 2", "x = 2; x*x", "p = x*x; p"]),
        *((text, "does not know") for text in ["sqrt(x)", "x(1 - x)", "x % 2", "np.exp(x)", "log(x, 2)", "import os"]),
        ("print(x)", "does not know print"),
        ("wx + b", "wx is not a name"),
        ("x = x + 1", "used already"),
        *((text, "room for") for text in ["a+b+c+d+f+g+h", "x" + "+x" * 11, "x" + "+x" * 40, "-" * 5000 + "x"]),
    ],
    ids=lambda text: text[:20],
)
def test_a_refusal_gives_the_reason_and_changes_nothing(lab, typed, words, capsys):
    before = lab.settings
    with pytest.raises(ValueError, match=words):
        lab.move(expression=typed)
    assert lab.settings == before and not capsys.readouterr().out


@given(st.text("xyE12 +-*/^()=;.,exp", max_size=12))
def test_any_typing_is_refused_or_runs(typed):
    try:
        tape = Tape(typed)
    except ValueError as refusal:
        assert str(refusal).endswith(".")
    else:
        tape.run()
        assert tape.nodes[-1].gradient == 1 and len({node.name for node in tape.nodes}) == len(tape.nodes)


@pytest.mark.parametrize("typed", ["log(-x)", "1/(x - 2)", "(x - 2)^0.5", "x*9^9^9", "exp(exp(exp(x*x)))"])
@pytest.mark.filterwarnings("error")
def test_a_step_with_no_finite_value_or_slope_is_named(lab, typed):
    lab.move(expression=typed)
    assert "undefined or too large" in statuses(lab)[-1]


def test_every_stage_speaks_chinese(undrawn):
    set_language("zh")
    assert [status for status in statuses(labs.Graph()) if re.search("[a-z]{3}|[{}]", status)] == []
