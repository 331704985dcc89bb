"""A small course in two languages, laid out as the real one is."""

import nbformat

from bp_course.classroom.editions import FIRST_LESSON

README = """# {title}

[English](README.md) · [中文](README.zh.md)

| Open | `python3 start.py` |
|---|---|

## {title} 1

| Lesson | |
|---|---|
| [00](notebooks/{sub}00_start_here.ipynb) | `a[0](x)` |

## Limits

None.

## {title} 2

| Pages |
|---|
| [Installing](docs/{sub}install.md) · [Speed](docs/speed.md) |
"""
LESSON = "# {title}\n\n[the manual]({up}docs/{sub}install.md#{anchor}), [helpers]({up}bp_helpers.py)"
PAGE = """# {title}

[lesson]({up}notebooks/{sub}00_start_here.ipynb), [speed]({back}speed.md), [front page]({up}README{infix}.md)

{filler}
## {heading}

$x^2$
"""
EDITIONS = [
    {"title": "Course", "sub": "", "up": "../", "back": "", "infix": "", "heading": "Far down", "anchor": "far-down"},
    {"title": "课程", "sub": "zh/", "up": "../../", "back": "../", "infix": ".zh", "heading": "在 Binder 上"}
    | {"anchor": "在-binder-上"},
]


def write_course(root):
    files = {"docs/speed.md": "# Speed\n\n[Installing](install.md)\n", "bp_helpers.py": ""}
    for words in EDITIONS:
        lesson = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(LESSON.format(**words))])
        lesson.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        files[f"README{words['infix']}.md"] = README.format(**words)
        files[f"notebooks/{words['sub']}{FIRST_LESSON}"] = nbformat.writes(lesson)
        files[f"docs/{words['sub']}install.md"] = PAGE.format(**words, filler="Words.\n\n" * 80)
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root
