import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import escape

from bp_course.classroom.homework import problem_for, write_sheets


def blanks(path):
    return re.findall(r'<td class="blank">(.*?)</td>', path.read_text(encoding="utf-8"))


def with_a_calculator(problem):
    """The sheet's own formulas, in its order, rounded to four places at every step."""
    (W1, (w2,)), (b1, (b2,)) = problem.network.weights, problem.network.biases
    x, t, eta = problem[1:]
    z1 = [round(W1[j, 0] * x[0] + W1[j, 1] * x[1] + b1[j], 4) for j in (0, 1)]
    a = [round(1 / (1 + math.exp(-z)), 4) for z in z1]
    z2 = round(w2[0] * a[0] + w2[1] * a[1] + b2, 4)
    y = round(1 / (1 + math.exp(-z2)), 4)
    delta2 = round((y - t) * y * (1 - y), 4)
    delta1 = [round(delta2 * w2[j] * a[j] * (1 - a[j]), 4) for j in (0, 1)]
    values = [*z1, *a, z2, y, round((y - t) ** 2 / 2, 4), delta2, *delta1]
    gradients = [delta2 * a[0], delta2 * a[1], delta2, *np.outer(delta1, x).flat, *delta1]
    for old, gradient in zip([*w2, b2, *W1.flat, *b1], np.round(gradients, 4), strict=True):
        step = round(-eta * gradient, 4)
        values += [gradient, step, old + step]
    return values


@given(student=st.text(min_size=1, max_size=20), seed=st.integers())
def test_the_key_agrees_with_a_hand_calculation(tmp_path_factory, student, seed):
    sheets, key = write_sheets([student], tmp_path_factory.mktemp("sheets"), seed)
    printed = [float(value.replace("−", "-")) for value in blanks(key)]
    np.testing.assert_allclose(printed, with_a_calculator(problem_for(student, seed)), atol=0.0005, rtol=0)
    assert blanks(sheets) == [""] * len(printed)


def test_the_diagram_holds_the_given_numbers(tmp_path):
    sheets, _ = write_sheets(["张三"], tmp_path)
    labels = re.findall(r"<text [^>]*>(.*?)</text>", sheets.read_text(encoding="utf-8").replace("−", "-"))
    net, x, t, _ = problem_for("张三")
    numbers = [float(label.split("=")[-1]) for label in labels if label[-1].isascii() and label != "y"]
    assert numbers == [*net.weights[0].flat, *net.weights[1].flat, *x, *np.concatenate(net.biases), t]


def test_numbers_differ_by_student_and_seed():
    problems = {repr(problem_for(f"学生{n}", seed)) for n in range(200) for seed in (0, 1)}
    assert len(problems) == 400


def test_sheets_that_were_handed_out_keep_their_key():
    net, x, t, learning_rate = problem_for("张三", seed=1)
    assert [*net.weights[0].flat, *x, t, learning_rate] == [0.4, -0.3, -0.4, -0.7, 0.6, 1.5, 1.0, 0.5]


def test_a_key_that_was_printed_keeps_its_answers(tmp_path):
    _, key = write_sheets(["张三"], tmp_path, seed=1)
    assert (
        " ".join(blanks(key)[:13])
        == "−0.7100 −1.6900 0.3296 0.1558 −0.3609 0.4107 0.1736 −0.1426 −0.0252 0.0150 −0.0470 0.0235 0.8235"
    )


def test_a_name_stays_text_and_the_seed_stays_secret(tmp_path):
    name = "<b>O'Neil & $y</b>"
    sheets, key = (path.read_text(encoding="utf-8") for path in write_sheets([name], tmp_path, seed=481766))
    assert escape(name) in sheets and name not in sheets
    assert "481766" in key and "481766" not in sheets


def test_nothing_is_written_beside_an_old_key(tmp_path):
    (tmp_path / "key.html").write_text("old", encoding="utf-8")
    with pytest.raises(FileExistsError, match="key.html"):
        write_sheets(["Ann"], tmp_path)
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("students", "words"), [([], "none"), ("Ann", "A list"), (["Ann", "Ann"], "2 times"), (["张" * 101], "too long")]
)
def test_a_bad_list_is_refused(tmp_path, students, words):
    with pytest.raises(ValueError, match=words):
        write_sheets(students, tmp_path)
