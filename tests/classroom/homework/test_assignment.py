import csv
import importlib.util
import os
import subprocess
import sys

import nbformat
import pytest

from bp_course.classroom.cli import main
from bp_course.classroom.homework import write_assignment
from bp_course.exercises import declared

NEVER_ENDS = """
import time

def learn_from_one(w, b, x, t, learning_rate):
    while True:
        time.sleep(0.1)
"""
# Only the cell that calls that answer gets a short limit, so a slow machine cannot time out another.
SHORT_WAIT = """
c.Execute.timeout_func = lambda cell: 2 if cell.metadata.nbgrader.grade and "learn_from_one" in cell.source else 300
"""


@pytest.fixture
def nbgrader(tmp_path):
    if importlib.util.find_spec("nbgrader") is None:
        refuse = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        refuse('nbgrader is not installed: pip install ".[grading]"')

    def run(*arguments):
        done = subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stderr.decode(errors="replace")

    return run


def hand_in(course, student, answers):
    for released in (course / "release" / "week1").iterdir():
        notebook = nbformat.read(released, as_version=4)
        for cell in notebook.cells:
            cell.source = answers.get(cell.metadata.nbgrader.grade_id, cell.source)
        folder = course / "submitted" / student / "week1"
        folder.mkdir(parents=True)
        nbformat.write(notebook, folder / released.name)


def marks(course, nbgrader):
    nbgrader("export")
    with (course / "grades.csv").open(encoding="utf-8") as file:
        return {row["student_id"]: (float(row["score"]), float(row["max_score"])) for row in csv.DictReader(file)}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_real_nbgrader_marks_right_partly_right_and_empty_digit_classifiers(tmp_path, nbgrader, language):
    assert main(["assignment", "week1", "digits", "--course", str(tmp_path), "--language", language]) == 0
    nbgrader("generate_assignment", "week1")
    released = "\n".join(cell.source for cell in nbformat.read(tmp_path / "release/week1/digits.ipynb", 4).cells)
    assert not any(secret in released for secret in ["def hidden_", "np.exp", "delta1", "NotImplementedError"])

    cells = nbformat.read(tmp_path / "source/week1/digits.ipynb", 4).cells
    right = {cell.id: cell.source for cell in cells if cell.metadata.nbgrader.solution}
    hand_in(tmp_path, "right", right)
    expected = {"right": (15, 15)}
    if language == "en":
        partly = {name: right[name] for name in ["softmax-answer", "sgd_epoch-answer"]}
        partly["gradients-answer"] = right["gradients-answer"].replace(" * (1 - A**2)", "")
        partly["accuracy-answer"] = "def accuracy(parameters, X, labels):\n    return 0.75"
        hand_in(tmp_path, "partly", partly)
        hand_in(tmp_path, "empty", {})
        expected |= {"partly": (7, 15), "empty": (0, 15)}
    nbgrader("autograde", "week1", "--Execute.timeout=300")
    assert marks(tmp_path, nbgrader) == expected


def test_a_chinese_assignment_chooses_its_language_first(tmp_path):
    assert main(["assignment", "week1", "1", "digits", "--course", str(tmp_path), "--language", "zh"]) == 0
    for name in ["lesson01", "digits"]:
        introduction, first, *_rest = nbformat.read(tmp_path / f"source/week1/{name}.ipynb", 4).cells
        assert "提交" in introduction.source
        assert first.source.startswith('import bp_course\n\nbp_course.set_language("zh")')


def test_real_nbgrader_marks_right_partly_wrong_and_endless_work(tmp_path, nbgrader):
    exercises = {exercise.name: exercise for exercise in declared()["lesson01"]}
    write_assignment("week1", [1], tmp_path)
    nbgrader("generate_assignment", "week1")
    released = "\n".join(cell.source for cell in nbformat.read(tmp_path / "release/week1/lesson01.ipynb", 4).cells)
    assert "NotImplementedError" not in released
    for exercise in exercises.values():
        assert exercise.starter in released and exercise.solution not in released

    right = {f"{name}-answer": exercise.solution for name, exercise in exercises.items()}
    by_hand = exercises["unit_by_hand"]
    wrong = {"unit_by_hand-answer": by_hand.mistakes[0].sources(by_hand.solution)[0]}
    untouched = {"or_unit-answer": exercises["or_unit"].starter}
    hand_in(tmp_path, "right", right)
    hand_in(tmp_path, "partly", right | wrong | untouched)
    nbgrader("autograde", "week1", "--Execute.timeout=300")
    hand_in(tmp_path, "endless", right | {"learn_from_one-answer": NEVER_ENDS})
    with (tmp_path / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(SHORT_WAIT)
    nbgrader("autograde", "week1")
    assert marks(tmp_path, nbgrader) == {"right": (4, 4), "partly": (2, 4), "endless": (3, 4)}


def test_every_lesson_makes_a_valid_notebook_with_one_mark_an_exercise(tmp_path):
    *paths, _ = write_assignment("all", [int(lesson[-2:]) for lesson in declared()], tmp_path)
    for path in paths:
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
        assert sum(cell.metadata.nbgrader.get("points", 0) for cell in notebook.cells) == len(declared()[path.stem])


def test_a_teachers_files_are_kept(tmp_path):
    config = tmp_path / "nbgrader_config.py"
    config.write_text("# mine", encoding="utf-8")
    (first,) = write_assignment("week1", [1], tmp_path)
    with pytest.raises(FileExistsError, match="lesson01"):
        write_assignment("week1", [2, 1], tmp_path)
    assert list(first.parent.iterdir()) == [first]
    assert config.read_text(encoding="utf-8") == "# mine"


@pytest.mark.parametrize(
    ("name", "lessons", "words"),
    [
        ("a/b", [1], "only letters"),
        ("a", [99], "Choose from"),
        ("a", [], "Choose from"),
        ("a", ["digit"], "or `digits`"),
    ],
)
def test_a_bad_request_is_refused(tmp_path, name, lessons, words):
    with pytest.raises(ValueError, match=words):
        write_assignment(name, lessons, tmp_path)
    assert not any(tmp_path.iterdir())
