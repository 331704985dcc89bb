"""Links, menus and the site's folder, on small courses."""

import subprocess

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip("myst_nb", reason="The site's tools are missing. `python3 start.py site` installs them.")

from bp_course.classroom.site import building, sources
from bp_course.classroom.site.chinese_search import ChineseSearch
from bp_course.classroom.site.sources import Course, Edition

README = """# A course

## Lessons

| Lesson | Aim |
|---|---|
| [Second](notebooks/b.ipynb) | see [the first](notebooks/a.ipynb) |

| For | Pages |
|---|---|
| Teachers | [Guide](docs/guide.md) · [the code](helpers.py) |
"""


def write(root, files):
    for name, text in files.items():
        if name.endswith(".ipynb"):
            text = nbformat.writes(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)]))
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")} - {building.MANIFEST}


@pytest.fixture
def root(tmp_path):
    lessons = {"notebooks/a.ipynb": "# A\n## 1. Why $x$, then?", "notebooks/b.ipynb": "# B"}
    pages = {"README.md": README, "docs/guide.md": "# Guide", "docs/speed.md": "# Speed\n## Labs\n[g](guide.md)"}
    return write(tmp_path / "course", lessons | pages | {"helpers.py": "x = 1"})


def test_the_menu_follows_the_readme_and_loses_no_page(root):
    assert list(Edition(Course(root), "en", None).navigation().items()) == [
        ("Lessons", ["notebooks/b", "notebooks/a"]),
        ("Teachers", ["docs/guide"]),
        ("More pages", ["docs/speed"]),
    ]


@pytest.mark.parametrize(
    ("link", "address"),
    [
        ("../notebooks/a.ipynb#1.-Why-$x$,-then?", "../notebooks/a.html#1-why-x-then"),
        ("speed.md#labs", "speed.html#labs"),
        ("../README.md", "../index.html"),
        ("../helpers.py", "../files/helpers.py.html"),
        ("../notebooks", None),
    ],
)
def test_a_link_written_for_github_or_jupyterlab_leads_to_its_page(root, link, address):
    write(root, {"docs/guide.md": f"# Guide\n[here]({link})"})
    assert Edition(Course(root), "en", None).follow("docs/guide", link) == address


@pytest.mark.parametrize("link", ["gone.md", "speed.md#gone", "#gone", "../../private.txt"])
def test_a_broken_link_is_named(root, link):
    write(root, {"docs/guide.md": f"# Guide\n[here]({link})", "../private.txt": "not part of the course"})
    with pytest.raises(ValueError, match=f"docs/guide.md: {link}"):
        Course(root)


def test_any_language_gets_an_edition_once_it_has_a_readme(root, monkeypatch):
    monkeypatch.setattr(sources, "languages", lambda: ["en", "fr"])
    assert Course(root).languages == ["en"]
    write(root, {"README.fr.md": "# Un cours", "docs/fr/guide.md": "# Guide\n## Où aller"})
    french = Edition(Course(root), "fr", None)
    assert french.follow("index", "docs/fr/guide.md#o%C3%B9-aller") == "docs/guide.html#où-aller"
    assert french.follow("index", "README.md") == "../index.html"
    assert french.follow("docs/guide", "../speed.md#labs") == "speed.html#labs"
    assert french.follow("docs/speed", "guide.md") == "../../docs/guide.html"


def test_a_folder_that_the_build_did_not_make_is_left_alone(root, tmp_path):
    mine = write(tmp_path / "mine", {"index.html": "my page"})
    with pytest.raises(ValueError, match="did not make it"):
        building.build_site(root, mine)
    assert [path.read_bytes() for path in mine.iterdir()] == [b"my page"]


def test_a_new_build_removes_its_old_files_and_keeps_the_teachers(tmp_path):
    site = tmp_path / "site"
    building.replace_site(write(tmp_path / "first", {"index.html": "1", "old/a.html": "", "used/b.html": ""}), site)
    write(site, {"CNAME": "", "used/notes.pdf": ""})
    building.replace_site(write(tmp_path / "second", {"index.html": "2"}), site)
    assert files_in(site) == {"index.html", "CNAME", "used", "used/notes.pdf"}
    assert (site / "index.html").read_bytes() == b"2"


def test_a_warning_stops_the_build_and_keeps_the_last_site(root, tmp_path):
    site = tmp_path / "site"
    building.replace_site(write(tmp_path / "last", {"index.html": "last"}), site)
    write(root, {"docs/guide.md": "# Guide\n#### Too deep"})
    with pytest.raises(ValueError, match=r"guide.md:2: WARNING: Non-consecutive header"):
        building.build_site(root, site)
    assert files_in(site) == {"index.html"}


@pytest.mark.parametrize(
    "commands",
    [
        [],
        ["init"],
        ["init", "remote add origin ../another-folder"],
        ["init", "remote add origin https://github.com/a/b", "commit --allow-empty -m one", "checkout --detach"],
    ],
    ids=["no clone", "no remote", "a folder as the remote", "no branch"],
)
def test_without_a_public_branch_there_is_no_binder_button(root, commands, capsys):
    for command in commands:
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", *command.split()]
        subprocess.run(git, cwd=root, check=True, capture_output=True)
    assert building.public_repository(root) is None
    assert "no Binder buttons" in capsys.readouterr().out


@settings(derandomize=True, deadline=None)
@given(*[st.text("学习率和动量的，a ", max_size=6)] * 2, st.text("学习率和动量", min_size=1, max_size=5))
def test_a_chinese_word_is_indexed_in_any_sentence(before, after, word):
    search = ChineseSearch({"glossary": "| learning rate | 学习率 |"})
    assert word[:2] in search.split(word)
    assert set(search.split(word)) <= set(search.split(before + word + after))
