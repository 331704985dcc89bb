"""The checker's own behaviour, whatever the exercise."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

import bp_helpers as bp
from bp_course import set_language
from bp_course.exercises import Function, Mistake, Numbers, Verdict, answer, catalogue, check, declared, hint

HAND_WORKED = [e for lesson in declared().values() for e in lesson if type(e) is Numbers and len(e.expected[0]) > 1]
CHAIN = {"delta2": -0.144, "delta1": 0.04608, "dw2": -0.1152, "dw1": 0.13824, "db1": 0.04608}
a, u, v, delta_u, delta_v = sp.symbols("a u v delta_u delta_v", positive=True)
TANH_DELTA = (u * delta_u + v * delta_v) * (1 - a**2)


def test_hints_come_one_at_a_time_and_the_answer_only_on_request(monkeypatch):
    monkeypatch.setattr(catalogue, "_hints_asked", Counter())
    first, second, third = (hint("output_deltas").message for _ in range(3))
    assert "Hint 1 of 2" in first and "Hint 2" not in first
    assert "Hint 2 of 2" in second and 'answer("output_deltas")' in second
    assert third == second and "def " not in third
    assert "def output_deltas" in answer("output_deltas").message


def test_the_answer_to_a_sum_shows_the_numbers():
    assert "delta2 = -0.144, delta1 = 0.04608" in answer("chain_by_hand").message
    assert "freight = 11520." in answer("lowest_answer").message


def test_a_function_with_no_source_is_still_judged():
    namespace = {}
    exec("def blank(delta2, W2, A): return ...\ndef broken(delta2, W2, A): return 1 / 0", namespace)
    assert "not attempted" in check("hidden_deltas", namespace["blank"]).message
    assert "ZeroDivisionError" in check("hidden_deltas", namespace["broken"]).message


def test_a_wrong_name_is_refused_with_the_nearest():
    with pytest.raises(ValueError, match="nearest names are two_layer_gradients"):
        check("two_layer_gradient", None)
    with pytest.raises(TypeError, match="name comes first"):
        check(CHAIN, "chain_by_hand")


@given(st.text())
def test_a_learners_text_stays_text(text):
    page = Verdict(f"<script>{text}\n\n    <b>{text}")._repr_html_()
    for tag in ("div", "pre", "code"):
        page = page.replace(f"<{tag}", "").replace(f"</{tag}", "")
    assert "<" not in page


def test_a_verdict_shows_its_message():
    verdict = check("chain_by_hand", CHAIN)
    assert verdict and repr(verdict) == verdict.message == "Correct."


@pytest.mark.parametrize("figures", [3, 4, 9])
def test_numbers_may_be_rounded_and_listed(figures):
    assert check("chain_by_hand", [float(f"{value:.{figures}g}") for value in CHAIN.values()]).passed


@pytest.mark.parametrize(
    ("numbers", "words"),
    [
        ({**CHAIN, "delta1": 0.05}, "Right so far: `delta2`. `delta1` is close, but rounded too far"),
        ({**CHAIN, "dw1": ..., "db1": ...}, "`dw1` is next"),
        ({**dict.fromkeys(CHAIN, ...), "delta2": 0.144}, "output minus target"),
        ({**CHAIN, "dw2": "-0.115"}, "should hold numbers"),
        ({**CHAIN, "dw2": 1j}, "should be a real number"),
        ({"delta2": -0.144}, "`delta1` is missing"),
    ],
)
def test_numbers_that_fall_short(numbers, words):
    verdict = check("chain_by_hand", numbers)
    assert not verdict.passed
    assert words in verdict.message
    assert "0.046" not in verdict.message


@pytest.mark.parametrize("form", [sp.expand, sp.factor, lambda f: 1.0 * f, lambda f: sp.Eq(sp.Symbol("delta"), f)])
def test_a_formula_passes_in_any_form(form):
    assert check("tanh_delta", form(TANH_DELTA)).passed


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        (-TANH_DELTA, "wrong sign"),
        (TANH_DELTA / 4, "0.25 times"),
        (TANH_DELTA + sp.Symbol("q") / 1000, "not equal"),
        (sp.sqrt(-TANH_DELTA), "not finite"),
        (sp.Function("f")(a), "one formula made of the given symbols"),
        (str(TANH_DELTA), "no quotes"),
    ],
)
def test_formulas_that_fall_short(formula, words):
    assert words in check("tanh_delta", formula).message


def test_what_a_function_prints_is_shown_once(capsys):
    def noisy(delta2, W2, A):
        print(A.shape)
        return delta2 @ W2 * A * (1 - A)

    assert check("hidden_deltas", noisy).passed
    assert capsys.readouterr().out == "(5, 3)\n"


def test_a_function_that_spoils_its_arguments_does_not_spoil_the_next_check():
    def spoiler(delta2, W2, A):
        A[:] = np.nan

    assert not check("hidden_deltas", spoiler).passed
    assert check("hidden_deltas", lambda delta2, W2, A: delta2 @ W2 * (A - A**2)).passed


def test_a_change_inside_a_network_is_noticed():
    largest = Function(
        name="largest",
        title="",
        task="",
        starter="def largest(net): ...",
        solution="def largest(net): return net.weights[0].max()",
        cases=lambda rng: [(bp.Network.random([3, 1], ["linear"]),)],
        returns=["weight"],
        hints=[],
    )

    def by_sorting(net):
        net.weights[0].sort()
        return net.weights[0][0, -1]

    message = largest.check(by_sorting).message
    assert "changed its argument `net`" in message
    assert "net.weights[0].sort()" in message


@given(st.sampled_from(HAND_WORKED), st.integers(3, 12))
def test_right_numbers_pass_however_many_figures_are_kept(exercise, figures):
    keep = np.vectorize(lambda number: float(f"{number:.{figures}g}"))
    rounded = {name: keep(value).tolist() for name, value in exercise.expected[0].items()}
    assert exercise.check(rounded).passed


def test_a_mistake_that_no_longer_fits_its_solution_is_refused():
    with pytest.raises(ValueError, match="not in the solution"):
        Mistake("Gone.", {"old": "new"}).sources("x = 1")


def test_checking_numbers_loads_nothing_heavy():
    code = (
        "import sys; from bp_course.exercises import check; check('chain_by_hand', [1] * 5);"
        "print(sorted({'sympy', 'numba', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_verdicts_in_chinese_quote_the_learners_own_line():
    set_language("zh")
    exercise = next(e for e in declared()["lesson03"] if e.name == "hidden_deltas")
    source = "def hidden_deltas(delta2, W2, A):\n    return delta2 + A  # 先试一试"
    message = check("hidden_deltas", exercise.run(source)).message
    assert message.startswith("尚未通过。你的函数运行出错，ValueError")
    assert "\n\n    第 2 行：return delta2 + A  # 先试一试\n\n在这一行中，`delta2` 的形状是 (5, 2)" in message
    assert check("chain_by_hand", CHAIN).message == "正确。"
    assert "\n    # 结果为 delta2 = -0.144" in answer("chain_by_hand").message
    assert exercise.markdown_cell.startswith("### 练习：")
