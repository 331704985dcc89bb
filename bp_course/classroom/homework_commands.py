"""The homework commands of `bp-course`. Each imports what it needs late, because reading spreadsheets loads pandas."""

import argparse
from typing import Any

from bp_course.files import typed_path
from bp_course.language import _


def add_commands(commands: Any) -> None:
    """Adds `sheets` and `assignment` to `commands`, the subparsers of the command line."""
    sheets = commands.add_parser("sheets", help=_("write hand-calculation sheets for each student, and a worked key"))
    sheets.add_argument("class_list", metavar="CLASS_LIST", type=typed_path, help=_("text, CSV or a workbook"))
    sheets.add_argument(
        "folder", metavar="DIR", nargs="?", type=typed_path, default="sheets", help=_("where they go (default: sheets)")
    )
    sheets.add_argument(
        "--seed", type=int, help=_("a key's seed, to write its pages again (default: a fresh secret one)")
    )
    sheets.add_argument(
        "--questions",
        metavar="KIND",
        nargs="+",
        action="extend",
        help=_("one or more of: sigmoid (the default), tanh, relu, two-outputs, momentum, softmax, stability"),
    )
    sheets.add_argument("--closed-book", action="store_true", help=_("leave the formulas off the sheets"))
    sheets.set_defaults(run=_sheets)

    assignment = commands.add_parser("assignment", help=_("write an nbgrader assignment"))
    assignment.add_argument("name", metavar="NAME", help=_("the assignment's name, such as week1"))
    assignment.add_argument(
        "lessons", metavar="LESSON", nargs="+", help=_("a lesson's number, or `digits` for the digit classifier")
    )
    assignment.add_argument(
        "--course", metavar="DIR", type=typed_path, default=".", help=_("nbgrader's folder (default: here)")
    )
    assignment.set_defaults(run=_assignment)


def _sheets(options: argparse.Namespace) -> str:
    from .homework import read_class_list, write_sheets
    from .homework.sheets import fresh_seed

    students = read_class_list(options.class_list)
    seed = fresh_seed() if options.seed is None else options.seed
    sheets, key = write_sheets(students, options.folder, seed, options.questions or "sigmoid", options.closed_book)
    report = _("Students: {count}, from {first} to {last}.\nPrint {sheets}, and keep {key}.")
    again = _("The key shows the secret seed. For the same numbers again, add --seed {seed}").format(seed=seed)
    return (
        report.format(count=len(students), first=students[0], last=students[-1], sheets=sheets, key=key) + f"\n{again}"
    )


def _assignment(options: argparse.Namespace) -> str:
    from .homework import write_assignment

    written = write_assignment(options.name, options.lessons, options.course)
    next_step = _("Next, in the course's folder: nbgrader generate_assignment {name}").format(name=options.name)
    return "\n".join([*(_("Wrote {path}").format(path=path) for path in written), next_step])
