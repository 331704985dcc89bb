"""The homework commands of `bp-course`. Each imports what it needs late, because reading spreadsheets loads pandas."""

import argparse
from typing import Any

from bp_course.files import typed_path


def add_commands(commands: Any) -> None:
    """Adds `sheets` and `assignment` to `commands`, the subparsers of the command line."""
    sheets = commands.add_parser("sheets", help="write a hand-calculation sheet for each student, and a key")
    sheets.add_argument("class_list", metavar="CLASS_LIST", type=typed_path, help="text, CSV or a workbook")
    sheets.add_argument(
        "folder", metavar="DIR", nargs="?", type=typed_path, default="sheets", help="default: %(default)s"
    )
    sheets.add_argument("--seed", type=int, default=0, help="another seed gives everyone other numbers (default: 0)")
    sheets.set_defaults(run=_sheets)

    assignment = commands.add_parser("assignment", help="write an nbgrader assignment from the lessons' exercises")
    assignment.add_argument("name", metavar="NAME", help="the assignment's name, such as week1")
    assignment.add_argument("lessons", metavar="LESSON", nargs="+", type=int, help="a lesson's number")
    assignment.add_argument(
        "--course", metavar="DIR", type=typed_path, default=".", help="nbgrader's folder (default: here)"
    )
    assignment.set_defaults(run=_assignment)


def _sheets(options: argparse.Namespace) -> str:
    from .homework import read_class_list, write_sheets

    students = read_class_list(options.class_list)
    sheets, key = write_sheets(students, options.folder, options.seed)
    return f"Students: {len(students)}, from {students[0]} to {students[-1]}.\nPrint {sheets}, and keep {key}."


def _assignment(options: argparse.Namespace) -> str:
    from .homework import write_assignment

    written = "".join(f"Wrote {path}\n" for path in write_assignment(options.name, options.lessons, options.course))
    return f"{written}Next, in the course's folder: nbgrader generate_assignment {options.name}"
