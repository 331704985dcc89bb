"""The `bp-course` command."""

import argparse
import io
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from bp_course.files import typed_path
from bp_course.language import _, languages, listed, set_language

from . import copying, homework_commands, launch, links


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command with `arguments`, or with the command line's, and gives its exit status."""
    return run(_dispatch, sys.argv[1:] if arguments is None else arguments)


def run(action: Callable[[list[str]], int], arguments: Sequence[str]) -> int:
    """Calls `action` with `arguments`, in the language that they name, and reports any problem in one line."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may be beyond the locale
    try:
        return action(_choose_language(arguments))
    except (ValueError, OSError) as problem:
        print("bp-course:", *str(problem).splitlines(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return launch.INTERRUPTED


def _dispatch(arguments: list[str]) -> int:
    ours, for_jupyter = _split(arguments)
    options = _parser().parse_args(ours)
    if options.command == "start":
        return launch.start(options.folder, for_jupyter)
    print(options.run(options))
    return 0


def _choose_language(arguments: Sequence[str]) -> list[str]:
    """Acts on `--language` first, wherever it stands, so that the help is translated too. Gives the other arguments."""
    parser = argparse.ArgumentParser(prog="bp-course", add_help=False)
    _add_language_option(parser)
    options, others = parser.parse_known_args(arguments)
    if options.language is not None:
        set_language(options.language)
    return others


def _add_language_option(parser: argparse.ArgumentParser) -> None:
    choices = _("one of: {languages} (default: en)").format(languages=listed(languages()))
    parser.add_argument("--language", metavar="CODE", help=choices)


def _split(arguments: list[str]) -> tuple[list[str], list[str]]:
    """What follows `start [DIR]` is JupyterLab's. argparse would take the 9000 of `start --port 9000` for DIR."""
    if arguments[:1] != ["start"] or {"-h", "--help"} & set(arguments):
        return arguments, []
    ours = 2 if arguments[1:] and not arguments[1].startswith("-") else 1
    return arguments[:ours], arguments[ours:]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bp-course", description=_("A course on backpropagation."))
    commands = parser.add_subparsers(dest="command", required=True)

    start = commands.add_parser(
        "start", help=_("copy the lessons and open them in JupyterLab"), epilog=_("Further arguments go to JupyterLab.")
    )
    start.add_argument(
        "folder", metavar="DIR", nargs="?", type=typed_path, default="bp-course-lessons", help=_("default: %(default)s")
    )

    copy = commands.add_parser("copy", help=_("copy the lessons, keeping any that are already there"))
    copy.add_argument("folder", metavar="DIR", type=typed_path)
    copy.set_defaults(run=lambda options: copying.copy_lessons(options.folder))

    link = commands.add_parser("links", help=_("print the Binder badge and the nbgitpuller link for this clone"))
    link.add_argument("--hub", metavar="URL", help=_("the address of your JupyterHub"))
    link.set_defaults(run=lambda options: links.describe_links(Path.cwd(), options.hub))

    homework_commands.add_commands(commands)
    for command in commands.choices.values():
        _add_language_option(command)
    return parser
