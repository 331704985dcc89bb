import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from classroom.stand_in import write_course

from bp_course.classroom import cli, copying, editions, links

ROOT = Path(__file__).parents[2]


def test_a_copy_has_every_lesson_and_never_overwrites(tmp_path, capsys):
    folder = tmp_path / "课程 资料"
    assert cli.main(["copy", str(folder)]) == 0
    assert {path.name for path in folder.glob("*.ipynb")} == {path.name for path in ROOT.glob("notebooks/*.ipynb")}
    edited, deleted = folder / editions.FIRST_LESSON, folder / "04_xor.ipynb"
    edited.write_text("my work", encoding="utf-8")
    deleted.unlink()
    assert cli.main(["copy", str(folder)]) == 0
    assert edited.read_text(encoding="utf-8") == "my work"
    assert json.loads(deleted.read_bytes())["cells"]
    assert f"Kept your own {editions.FIRST_LESSON}." in capsys.readouterr().out


def test_copying_on_to_a_file_is_refused(tmp_path, capsys):
    (tmp_path / "notes").touch()
    assert cli.main(["copy", str(tmp_path / "notes")]) == 1
    assert "notes" in capsys.readouterr().err


def on_a_full_disk(folder, *arguments):
    """Runs the command where no file can grow past 4 KiB."""
    resource = pytest.importorskip("resource")
    script = (
        "import resource, sys; from bp_course.classroom.cli import main;"
        f"resource.setrlimit({resource.RLIMIT_FSIZE}, (4096, 4096)); sys.exit(main())"
    )
    return subprocess.run([sys.executable, "-B", "-c", script, *arguments], cwd=folder, capture_output=True)


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "arguments",
    [["copy", "."], ["sheets", "../class.txt", "--seed=1"], ["assignment", "week1", "0", "4"]],
    ids=lambda a: a[0],
)
def test_whole_files_or_none(tmp_path, monkeypatch, arguments):
    (tmp_path / "class.txt").write_text("Ann\nBo\n", encoding="utf-8")
    folder = tmp_path / "here"
    folder.mkdir()
    done = on_a_full_disk(folder, *arguments)
    assert done.returncode == 1 and done.stderr.startswith(b"bp-course: ") and b".tmp" not in done.stderr
    assert files_in(folder) == {}

    monkeypatch.chdir(folder)
    assert cli.main(arguments) == 0
    whole = files_in(folder)
    for size, place in zip([0, 100], sorted(whole), strict=False):  # as version 0.1.0 left them
        place.write_bytes(whole[place][:size])
    assert cli.main(arguments) == 0
    assert files_in(folder) == whole


@pytest.mark.parametrize(
    ("place", "remains"),
    [("04_xor.ipynb", '{\n "cells": [{"source": ["另一版'.encode()[:-1]), ("docs/labs.md", b"Old text" * 512)],
    ids=["lesson", "page"],
)
def test_a_cut_off_file_of_another_edition_is_set_aside(tmp_path, place, remains):
    for number in (1, 2):
        (tmp_path / "docs").mkdir(exist_ok=True)
        (tmp_path / place).write_bytes(remains)
        report = copying.copy_lessons(tmp_path)
        assert f"{place} was cut off" in report and "your own" not in report
        assert (tmp_path / f"{place}.cut-off-{number}").read_bytes() == remains
    assert copying.copy_lessons(tmp_path) == f"Copied 0 files into {tmp_path}."


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys; from bp_course import datasets, methods; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()
    assert not {"numba", "sympy", "pandas", "matplotlib"} & set(loaded)


@pytest.mark.parametrize(
    "remote",
    [
        "https://github.com/OWNER/course.git",
        "https://user:secret@github.com/OWNER/course/",
        "git@github.com:OWNER/course.git",
        "ssh://git@github.com:22/OWNER/course",
    ],
)
def test_links_name_the_clones_own_remote_and_no_secret(tmp_path, monkeypatch, capsys, remote):
    subprocess.run(["git", "init", "-q", "-b", "spring/2027"], cwd=tmp_path, check=True)
    subprocess.run(["git", "remote", "add", "origin", remote], cwd=tmp_path, check=True)
    monkeypatch.chdir(tmp_path)
    assert cli.main(["links", "--hub", "https://hub.example.org/hub/"]) == 0
    printed = capsys.readouterr().out
    assert f"/v2/gh/OWNER/course/spring%2F2027?urlpath=lab/tree/{links.LESSON})" in printed
    assert "secret" not in printed
    link = urlsplit(printed.split()[-1])
    assert link.path == "/hub/user-redirect/git-pull"
    assert parse_qs(link.query) == {
        "repo": ["https://github.com/OWNER/course"],
        "branch": ["spring/2027"],
        "urlpath": [f"lab/tree/course/{links.LESSON}"],
    }


def test_other_hosts_get_their_own_binder_provider():
    assert "/v2/gl/a%2Fb%2Fc/main?" in links.binder_link("https://gitlab.com/a/b/c", "main")
    assert "/v2/git/https%3A%2F%2Fgit.example.org%2Fa/main?" in links.binder_link("https://git.example.org/a", "main")


def test_links_say_why_they_cannot_be_made(tmp_path):
    with pytest.raises(ValueError, match="remote"):
        links.describe_links(tmp_path, None)
    for folder in ("/srv/course.git", "../course", r"C:\course", "file:///srv/course"):
        with pytest.raises(ValueError, match="folder on this computer"):
            links.public_address(folder)
    with pytest.raises(ValueError, match="https://"):
        links.nbgitpuller_link("hub.example.org", "https://git.example.org/a", "main")


def test_links_open_the_lesson_in_the_chosen_language(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(links, "address_and_branch", lambda _: ("https://github.com/OWNER/course", "main"))
    assert cli.main(["links", "--language", "zh"]) == 0
    printed = unquote(capsys.readouterr().out)
    assert "main?urlpath=lab/tree/notebooks/zh/00_start_here.ipynb)" in printed
    assert printed.endswith("urlpath=lab/tree/course/notebooks/zh/00_start_here.ipynb\n")


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """Where to copy a small course in two languages."""
    monkeypatch.setattr(editions, "COURSE", write_course(tmp_path / "course"))
    return tmp_path / "copy"


def test_two_languages_share_a_folder_and_no_file(copy):
    assert cli.main(["copy", str(copy)]) == 0
    (copy / editions.FIRST_LESSON).write_text("my work", encoding="utf-8")
    english = files_in(copy)
    assert cli.main(["copy", str(copy), "--language", "zh"]) == 0
    chinese = files_in(copy / "zh")
    assert files_in(copy) == english | {"zh" / place: content for place, content in chinese.items()}
    assert chinese.keys() == english.keys()
    assert "# 课程" in chinese[Path(editions.FIRST_LESSON)].decode()
    assert {place.as_posix(): re.findall(r"\]\(([^x)][^)]*)", text.decode()) for place, text in chinese.items()} == {
        "index.md": ["00_start_here.ipynb", "docs/install.md", "docs/speed.md"],
        "00_start_here.ipynb": ["docs/install.md#在-binder-上", "docs/bp_helpers.py"],
        "docs/install.md": ["../00_start_here.ipynb", "speed.md", "../index.md"],
        "docs/speed.md": ["install.md"],
        "docs/bp_helpers.py": [],
    }


def test_a_language_whose_lessons_are_not_built_is_refused(copy, capsys):
    shutil.rmtree(editions.COURSE / "notebooks/zh")
    assert cli.main(["copy", str(copy), "--language", "zh"]) == 1
    assert "start.py translate" in capsys.readouterr().err and not copy.exists()


def test_the_index_lists_every_lesson_and_page_and_no_command_for_a_clone(tmp_path):
    copying.copy_lessons(tmp_path)
    index = (tmp_path / "index.md").read_text(encoding="utf-8")
    files = [*tmp_path.glob("*.ipynb"), *tmp_path.glob("docs/*.md")]
    assert [file.name for file in files if f"]({file.relative_to(tmp_path).as_posix()})" not in index] == []
    assert "start.py" not in index
