import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import escape

from bp_course.classroom.cli import main
from bp_course.classroom.homework import problem_for, write_sheets


def blanks(path):
    return re.findall(r'<td class="blank">(.*?)</td>', path.read_text(encoding="utf-8"))


def with_a_calculator(problem, mistake=None):
    """The sheet's own formulas, in its order, rounded to four places at every step."""
    (W1, (w2,)), (b1, (b2,)) = problem.network.weights, problem.network.biases
    x, t, eta = problem[1:]
    z1 = [round(W1[j, 0] * x[0] + W1[j, 1] * x[1] + b1[j], 4) for j in (0, 1)]
    a = [round(1 / (1 + math.exp(-z)), 4) for z in z1]
    z2 = round(w2[0] * a[0] + w2[1] * a[1] + b2, 4)
    y = round(1 / (1 + math.exp(-z2)), 4)
    delta2 = round((y - t) * y * (1 - y), 4)
    back, active = {
        None: (w2, a),
        "updated weights": ([w2[j] + round(-eta * round(delta2 * a[j], 4), 4) for j in (0, 1)], a),
        "other weight": (w2[::-1], a),
        "other slope": (w2, a[::-1]),
        "output's slope": (w2, [y, y]),
        "z for a": (w2, z1),
        "a for z": (w2, [1 / (1 + math.exp(-value)) for value in a]),
    }[mistake]
    delta1 = [round(delta2 * back[j] * active[j] * (1 - active[j]), 4) for j in (0, 1)]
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
    sheets, _ = write_sheets(["张三"], tmp_path, seed=0)
    labels = re.findall(r"<text [^>]*>(.*?)</text>", sheets.read_text(encoding="utf-8").replace("−", "-"))
    net, x, t, _ = problem_for("张三", seed=0)
    numbers = [float(label.split("=")[-1]) for label in labels if label[-1].isascii() and label != "y"]
    assert numbers == [*net.weights[0].flat, *net.weights[1].flat, *x, *np.concatenate(net.biases), t]


def test_numbers_differ_by_student_and_seed():
    problems = {repr(problem_for(f"学生{n}", seed)) for n in range(200) for seed in (0, 1)}
    assert len(problems) == 400


def test_sheets_that_were_handed_out_keep_their_key():
    net, x, t, learning_rate = problem_for("张三", seed=1)
    assert [*net.weights[0].flat, *x, t, learning_rate] == [0.7, 0.2, 0.8, -0.5, 0.5, -1.2, 1.0, 0.8]


def test_the_key_to_a_sheet_of_version_0_3_can_be_printed_again(tmp_path):
    _, key = write_sheets(["张三"], tmp_path, seed=1, questions="sigmoid-0.3")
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


def test_no_wrong_method_is_within_the_tolerance(tmp_path):
    students = [f"Student {n}" for n in range(300)]
    _, key = write_sheets(students, tmp_path, seed=5)
    keys = np.array([float(value.replace("−", "-")) for value in blanks(key)]).reshape(len(students), -1)
    for student, answers in zip(students, keys, strict=True):
        problem = problem_for(student, seed=5)
        for mistake in ["updated weights", "other weight", "other slope", "output's slope", "z for a", "a for z"]:
            hidden_deltas = (with_a_calculator(problem, mistake) - answers)[8:10]
            assert np.abs(hidden_deltas).max() > 0.00051, (student, mistake)


def test_each_run_has_a_secret_seed_with_which_it_can_be_repeated(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "c.txt").write_text("Ann\nBo\n", encoding="utf-8")
    assert main(["sheets", "c.txt", "hw"]) == main(["sheets", "c.txt", "exam", "--closed-book"]) == 0
    keys = [tmp_path / "hw/key.html", tmp_path / "exam/key.html"]
    keys += [write_sheets(["Ann", "Bo"], folder)[1] for folder in ("one", "other")]
    assert len({tuple(blanks(key)) for key in keys}) == 4

    seed = re.search(r"seed (\d{15})", keys[1].read_text(encoding="utf-8"))[1]
    assert f"--seed {seed}" in capsys.readouterr().out
    assert seed not in (tmp_path / "exam/sheets.html").read_text(encoding="utf-8")
    assert main(["sheets", "c.txt", "again", "--closed-book", "--seed", seed]) == 0
    for name in ("sheets.html", "key.html"):
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "exam" / name).read_bytes()
