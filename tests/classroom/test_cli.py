import os
import subprocess
import sys
from pathlib import Path

import pytest

from bp_course.classroom import launch, links
from bp_course.classroom.cli import main
from bp_course.language import current_language


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "folder", "passed_on"),
    [
        ([], "bp-course-lessons", []),
        (["--port", "9000"], "bp-course-lessons", ["--port", "9000"]),
        (["课程 资料", "--no-browser"], "课程 资料", ["--no-browser"]),
    ],
)
def test_start_passes_the_rest_to_jupyterlab(monkeypatch, arguments, folder, passed_on):
    calls = []
    monkeypatch.setattr(launch, "start", lambda *given: calls.append(given) or 7)
    assert main(["start", *arguments]) == 7
    assert calls == [(Path(folder), passed_on)]


def test_copy():
    assert main(["copy", "here"]) == 0
    assert Path("here/01_one_neuron.ipynb").is_file()


def test_links_are_for_the_current_folder(monkeypatch, capsys):
    monkeypatch.setattr(links, "describe_links", lambda repository, hub: f"{repository} {hub}")
    assert main(["links", "--hub", "https://hub.example.org"]) == 0
    assert capsys.readouterr().out == f"{Path.cwd()} https://hub.example.org\n"


def test_assignment(capsys):
    assert main(["assignment", "week1", "01", "2", "--course", "class"]) == 0
    assert sorted(path.name for path in Path("class/source/week1").iterdir()) == ["lesson01.ipynb", "lesson02.ipynb"]
    assert "nbgrader generate_assignment week1" in capsys.readouterr().out


@pytest.mark.parametrize("arguments", [["sheets", "missing.csv"], ["assignment", "week1", "99"]])
def test_a_problem_is_one_line(capsys, arguments):
    assert main(arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("bp-course: ") and arguments[-1] in line


def test_chinese_names_in_an_ascii_locale():
    Path("class.txt").write_text("张三\n李四\n", encoding="utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-c", "from bp_course.classroom.cli import main; main()", "sheets", "class.txt"]
    done = subprocess.run(command, env=os.environ | ascii_only, capture_output=True, check=True)
    assert done.stdout.startswith(b"Students: 2")
    assert "李四" in Path("sheets/sheets.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "arguments",
    [
        ["--language", "zh", "start", "here", "--port", "9000"],
        ["start", "--language=zh", "here", "--port", "9000"],
        ["start", "here", "--port", "9000", "--language", "zh-CN"],
    ],
)
def test_the_language_may_stand_anywhere(monkeypatch, arguments):
    calls = []
    monkeypatch.setattr(launch, "start", lambda *given: calls.append((*given, current_language())))
    main(arguments)
    assert calls == [(Path("here"), ["--port", "9000"], "zh")]


def test_an_unknown_language_is_refused_before_anything_is_copied(capsys):
    assert main(["copy", "here", "--language", "fr"]) == 1
    assert "'fr'" in capsys.readouterr().err and not Path("here").exists()
