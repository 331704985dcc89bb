"""The `bp-course` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from . import launch, links


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a folder's name may be beyond the locale
    parser = _parser()
    options, extra = parser.parse_known_args(arguments)
    if extra and options.command != "start":
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    try:
        if options.command == "start":
            return launch.start(options.folder, extra)
        print(options.run(options))
    except (ValueError, OSError) as problem:
        print(f"bp-course: {problem}", file=sys.stderr)
        return 1
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bp-course", description="A course on backpropagation.")
    commands = parser.add_subparsers(dest="command", required=True)

    start = commands.add_parser("start", help="copy the lessons and open them in JupyterLab")
    start.add_argument("folder", metavar="DIR", nargs="?", type=Path, default=Path("bp-course-lessons"))

    copy = commands.add_parser("copy", help="copy the lessons, keeping any that are already there")
    copy.add_argument("folder", metavar="DIR", type=Path)
    copy.set_defaults(run=lambda options: launch.copy_lessons(options.folder))

    link = commands.add_parser("links", help="print the Binder badge and the nbgitpuller link for this clone")
    link.add_argument("--hub", metavar="URL", help="the address of your JupyterHub")
    link.set_defaults(run=lambda options: links.describe_links(Path.cwd(), options.hub))
    return parser
