"""`start.py update`, on real git repositories."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

ROOT = Path(__file__).parents[2]
UPDATER = "update.py"
XOR, NEURON = "notebooks/04_xor.ipynb", "notebooks/01_one_neuron.ipynb"


def lesson(*sources, count=1):
    return json.dumps({"cells": [{"source": [source], "execution_count": count} for source in sources]})


def git(folder, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=folder, encoding="utf-8").strip()


def write(folder, files):
    for name, text in files.items():
        if text is None:
            (folder / name).unlink()
        else:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode())


def commit(folder, files):
    write(folder, files)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message", "A change")


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def kept(clone):
    return {name.split("/", 1)[1]: text for name, text in files_in(clone / "my-work").items()}


def run(clone, *options, **variables):
    command, variables = [sys.executable, "start.py", "update", *options], os.environ | {"PYTHONUTF8": "1"} | variables
    return subprocess.run(command, cwd=clone, env=variables, capture_output=True, encoding="utf-8")


LAUNCHER = {name: (ROOT / name).read_text(encoding="utf-8") for name in ("start.py", UPDATER)}
NEW = {XOR: lesson("Better words", "w = ..."), "notebooks/zh/说明.md": "新", "docs/old.md": None}


@pytest.fixture
def course(tmp_path, monkeypatch):
    (tmp_path / "config").write_text("[user]\nname = Student\nemail = student@example.org\n", encoding="utf-8")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    git(tmp_path, "init", "--quiet", "--initial-branch=main", "course")
    commit(tmp_path / "course", {XOR: lesson("Words", "w = ..."), NEURON: lesson("b = ..."), "docs/old.md": "Old\n"})
    return tmp_path / "course"


@pytest.fixture
def clone(tmp_path, course):
    """A student's clone, one version behind."""
    commit(course, LAUNCHER)
    git(tmp_path, "clone", "--quiet", "course", "王小明 课程")
    commit(course, NEW)
    return tmp_path / "王小明 课程"


def test_an_untouched_clone_moves_forward(course, clone):
    assert run(clone).returncode == 0
    assert files_in(clone) == files_in(course)
    assert git(clone, "rev-parse", "HEAD") == git(course, "rev-parse", "HEAD")
    assert git(clone, "status", "--porcelain") == ""


@pytest.mark.parametrize("habit", ["saves", "stages", "commits", "commits on a branch"])
def test_answers_are_kept(course, clone, habit):
    replaced = {XOR: lesson("Words", "w = 42"), "notebooks/zh/说明.md": "我的", "docs/old.md": "Notes"}
    left = {NEURON: lesson("b = 7"), "notebooks/作业.ipynb": lesson("mine")}
    write(clone, replaced | left)
    if habit == "commits on a branch":
        git(clone, "switch", "--quiet", "--create", "mine")
    if habit == "stages":
        git(clone, "add", "--all")
    elif habit != "saves":
        commit(clone, {})
    before = git(clone, "rev-parse", "HEAD")

    done = run(clone)
    assert done.returncode == 0 and "说明.md" in done.stdout and "only run" not in done.stdout
    assert kept(clone) == replaced
    assert {name: text for name, text in files_in(clone).items() if "my-work" not in name} == files_in(course) | left
    assert {before, git(course, "rev-parse", "HEAD")} <= set(git(clone, "rev-list", "HEAD").split())
    assert XOR not in git(clone, "status", "--porcelain")

    write(clone, {XOR: lesson("Better words", "w = 43")})
    everything = files_in(clone)
    assert "newest version" in run(clone).stdout and files_in(clone) == everything
    commit(course, {XOR: lesson("Best words", "w = ...")})
    assert run(clone).returncode == 0
    assert [json.loads(path.read_bytes())["cells"][1]["source"] for path in sorted(clone.glob(f"my-work/*/{XOR}"))] == [
        ["w = 42"],
        ["w = 43"],
    ]


NAMES = st.sets(st.sampled_from([XOR, NEURON, "docs/old.md", "新 文件.txt", "data/[a].csv"]))


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(theirs=NAMES, committed=NAMES, saved=NAMES)
def test_every_saved_file_survives_and_every_new_one_arrives(tmp_path_factory, course, theirs, committed, saved):
    folder = tmp_path_factory.mktemp("any")
    git(folder, "clone", "--quiet", course, "theirs")
    git(folder, "clone", "--quiet", "theirs", "mine")
    new = {name: f"new {name}" for name in theirs | {"version"}}
    commit(folder / "theirs", new)
    work = {name: f"committed {name}" for name in committed}
    if work:
        commit(folder / "mine", work)
    work |= {name: f"saved {name}" for name in saved}
    write(folder / "mine", work)
    subprocess.run([sys.executable, ROOT / UPDATER], cwd=folder / "mine", check=True)
    assert (work | new).items() <= files_in(folder / "mine").items()
    assert kept(folder / "mine") == {name: work[name] for name in work.keys() & new}


@pytest.mark.parametrize("habit", ["adds a backup", "calls the backup origin", "pushes a branch", "cloned a branch"])
def test_the_courses_remote_is_followed_and_not_the_students(tmp_path, course, clone, habit):
    git(tmp_path, "init", "--quiet", "--bare", "backup")
    remote = "origin" if habit == "calls the backup origin" else "backup"
    if remote == "origin":
        git(clone, "remote", "rename", "origin", "teacher")
    elif habit == "pushes a branch":
        git(clone, "switch", "--quiet", "--create", "mine")
    elif habit == "cloned a branch":
        git(course, "switch", "--quiet", "--create", "spring")
        git(tmp_path, "clone", "--quiet", "--branch", "spring", "course", clone := tmp_path / "spring")
        commit(course, {"spring.md": "New"})
    git(clone, "remote", "add", remote, tmp_path / "backup")
    git(clone, "push", "--quiet", "--set-upstream", remote, "HEAD")
    assert "up to date" in run(clone).stdout
    assert files_in(clone) == files_in(course)


@pytest.mark.skipif(os.name == "nt", reason="a link needs an administrator")
@pytest.mark.parametrize("name", ["notebooks", XOR])
def test_a_link_is_not_replaced(tmp_path, clone, name):
    (clone / name).rename(tmp_path / "synced")
    (clone / name).symlink_to(tmp_path / "synced")
    done = run(clone)
    assert done.returncode == 1 and f"{name} is a link" in done.stderr
    assert (clone / name).is_symlink() and (clone / "docs/old.md").exists()
    (clone / name).unlink()
    (tmp_path / "synced").rename(clone / name)
    assert run(clone).returncode == 0


@pytest.mark.parametrize("option", [["--language", "zh"], ["--language=zh-CN"]])
def test_the_update_speaks_chinese(clone, option):
    catalogue = "bp_course/locales/zh/messages/start.po"
    write(clone, {XOR: "answers", catalogue: (ROOT / catalogue).read_text(encoding="utf-8")})
    said = run(clone, *option).stdout
    assert "你的文件已另存为" in said and "课程已更新" in said


def test_a_lesson_that_was_only_run_is_told_apart(clone):
    write(clone, {XOR: lesson("Words", "w = ...", "", count=9)})
    assert "04_xor.ipynb  (only run and saved" in run(clone).stdout


def test_a_staged_answer_that_was_changed_again_is_kept_too(clone):
    write(clone, {XOR: "first"})
    git(clone, "add", XOR)
    write(clone, {XOR: "second"})
    assert run(clone).returncode == 0
    assert kept(clone) == {XOR: "second", f"staged/{XOR}": "first"}


@pytest.mark.parametrize("name", ["notebooks/zh", "notebooks/zh/说明.md/inside.txt"])
def test_a_file_where_a_folder_comes_is_kept_and_the_reverse(clone, name):
    write(clone, {name: "mine"})
    assert run(clone).returncode == 0
    assert kept(clone) == {name: "mine"} and files_in(clone)["notebooks/zh/说明.md"] == "新"


def test_windows_line_ends_are_not_taken_for_work(tmp_path, course):
    commit(course, LAUNCHER)
    git(tmp_path, "clone", "--quiet", "--config", "core.autocrlf=true", "course", "windows")
    commit(course, NEW)
    assert (tmp_path / "windows/docs/old.md").read_bytes() == b"Old\r\n"
    assert run(tmp_path / "windows").returncode == 0 and kept(tmp_path / "windows") == {}


@pytest.mark.parametrize("step", ["hash-object", "diff-index", "update-index", "checkout-index", "update-ref"])
def test_an_interrupted_update_is_finished_by_the_next(course, clone, monkeypatch, step):
    update = runpy.run_path(str(ROOT / UPDATER))

    def interrupted(self, *arguments, output=update["Clone"].output, **options):
        if arguments[0] == step:
            raise KeyboardInterrupt
        return output(self, *arguments, **options)

    write(clone, {XOR: lesson("Words", "w = 42")})
    monkeypatch.setattr(update["Clone"], "output", interrupted)
    with pytest.raises(SystemExit, match="Run this again"):
        update["main"](clone)
    assert run(clone).returncode == 0
    assert kept(clone) == {XOR: lesson("Words", "w = 42")}
    assert git(clone, "status", "--porcelain") == "?? my-work/"
    assert git(clone, "rev-parse", "HEAD") == git(course, "rev-parse", "HEAD")


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ("no network", "could not be fetched"),
        ("no git", "git is not installed"),
        ("ZIP", "ZIP"),
        ("conflict", "merge or a rebase is unfinished"),
        ("nowhere to keep it", "my-work"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(tmp_path, course, clone, trouble, words):
    commit(clone, {XOR: lesson("Words", "w = 42")})
    if trouble == "no network":
        course.rename(tmp_path / "gone")
    elif trouble == "ZIP":  # inside another repository, which must be left alone
        clone = shutil.copytree(clone, clone / "unzipped", ignore=shutil.ignore_patterns(".git"))
    elif trouble == "conflict":
        assert subprocess.run(["git", "pull", "--no-rebase"], cwd=clone, capture_output=True).returncode
    elif trouble == "nowhere to keep it":
        write(clone, {"my-work": "a file"})
    before = files_in(clone)
    done = run(clone, **{"PATH": str(tmp_path)} if trouble == "no git" else {})
    assert done.returncode == 1 and words in done.stderr and "Traceback" not in done.stderr
    assert files_in(clone) == before


def test_a_clone_without_the_command_follows_the_manual(tmp_path, course):
    git(tmp_path, "clone", "--quiet", "course", "old")
    commit(course, NEW | LAUNCHER)
    write(tmp_path / "old", {XOR: "answers"})
    manual = (ROOT / "docs/install.md").read_text(encoding="utf-8")
    for command in re.search(r"^git fetch\n.*", manual, re.MULTILINE)[0].splitlines():
        subprocess.run(command.replace("python3", f'"{sys.executable}"'), shell=True, cwd=tmp_path / "old", check=True)
    assert kept(tmp_path / "old") == {XOR: "answers"}
    assert git(tmp_path / "old", "status", "--porcelain") == "?? my-work/"
    assert LAUNCHER[UPDATER].isascii()  # PowerShell's pipe passes nothing else


def test_the_readme_names_the_command():
    assert "`git pull` | `python3 start.py update`" in (ROOT / "README.md").read_text(encoding="utf-8")
