"""Brings a clone up to the newest version of the course, with no merge conflict and no lost work.

Only the files that the new version changes are touched. The student's own version of each is first copied to my-work/.

It uses only git and the standard library, and is all ASCII, because an older clone pipes this one file into Python.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from datetime import date
from itertools import count
from pathlib import Path
from typing import NamedTuple

KEPT = "my-work"

_translations: dict[str, str] = {}


def _(message: str) -> str:
    """The English `message` in the language that start.py was given."""
    return _translations.get(message) or message


class UpdateError(Exception):
    """Why the update stopped."""


class Change(NamedTuple):
    """What the new version does to one file. `old` and `new` are git's hashes of its content."""

    old: str
    new: str
    mode: str

    @property
    def is_removal(self) -> bool:
        """Whether the new version no longer has the file."""
        return self.mode == "000000"


class Clone:
    """Runs git in the folder `root`."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def output(self, *arguments: str, given: str = "", index: Path | None = None) -> bytes:
        """What git prints for `arguments`, with `given` as its input and, if one is named, another `index`."""
        variables = {**os.environ, "GIT_INDEX_FILE": str(index)} if index else None
        command = ["git", *arguments]
        done = subprocess.run(command, cwd=self.root, env=variables, input=os.fsencode(given), capture_output=True)
        if done.returncode:
            raise UpdateError(
                _("git {command} failed:").format(command=arguments[0]) + f"\n{os.fsdecode(done.stderr).strip()}"
            )
        return done.stdout

    def text(self, *arguments: str, given: str = "", index: Path | None = None) -> str:
        """The same as `output`, as text."""
        return os.fsdecode(self.output(*arguments, given=given, index=index)).strip()

    def find(self, *arguments: str) -> str:
        """The answer to the question in `arguments`, or "" if git has none."""
        try:
            return self.text(*arguments)
        except UpdateError:
            return ""

    def changes(self, *arguments: str) -> dict[str, Change]:
        """The change to each file that the comparison in `arguments` lists."""
        fields = self.text(arguments[0], "-r", "-z", "--no-renames", *arguments[1:]).split("\0")
        lines = {name: line.split() for line, name in zip(fields[::2], fields[1::2], strict=False)}
        return {name: Change(old=line[2], new=line[3], mode=line[1]) for name, line in lines.items()}


def update(root: Path) -> str:
    """Updates the clone in the folder `root`, and says what it did. It can be run again after any interruption."""
    clone = Clone(root)
    _require_clone(clone)
    branch = _fetch(clone)
    newest = clone.text("rev-parse", "--verify", f"refs/remotes/{branch}")
    base = clone.find("merge-base", "HEAD", newest)
    if base == newest:
        return _("You have the newest version of {branch}. Nothing was changed.").format(branch=branch)
    if not base:
        raise UpdateError(_("The new version shares no history with this clone. Clone it into another folder."))
    incoming = clone.changes("diff-tree", base, newest)
    _refuse_links(root, incoming)
    entries = "".join(f"{change.mode} {change.new}\t{name}\0" for name, change in incoming.items())
    target = newest if base == clone.text("rev-parse", "HEAD") else _merge_commit(clone, newest, entries)

    _keep(root, _own_versions(clone, incoming))
    for name, change in incoming.items():
        if change.is_removal and (root / name).is_file():
            (root / name).unlink()
    clone.output("update-index", "-z", "--index-info", given=entries)
    present = "".join(f"{name}\0" for name, change in incoming.items() if not change.is_removal)
    clone.output("checkout-index", "--force", "--index", "-z", "--stdin", given=present)
    # Last, so that an interrupted update is seen to be unfinished.
    clone.output("update-ref", "-m", "Update the course", "HEAD", target)
    return _("The course is up to date. Open it with start.py, as before.")


def _require_clone(clone: Clone) -> None:
    elsewhere = _("You can download the new version into another folder. Your answers stay in this one.")
    if not (clone.root / ".git").exists():
        raise UpdateError(_("This folder is not a git clone; it may have come as a ZIP file.") + f"\n{elsewhere}")
    if not shutil.which("git"):
        raise UpdateError(_("git is not installed. Install it and run this again.") + f"\n{elsewhere}")
    state = clone.root / clone.text("rev-parse", "--git-dir")
    is_halfway = any((state / name).exists() for name in ("MERGE_HEAD", "rebase-merge", "rebase-apply"))
    if is_halfway or clone.text("ls-files", "--unmerged"):
        raise UpdateError(
            _("A merge or a rebase is unfinished. Finish or abort it as `git status` says, then try again.")
        )


def _fetch(clone: Clone) -> str:
    """Downloads the newest version, and names its branch. git's progress, and any question, go to the terminal."""
    # The course's remote is the one that `git clone` wrote. It stays first if it is renamed, or others are added.
    setting = clone.find("config", "--local", "--get-regexp", r"^remote\..*\.url$").partition(" ")[0]
    remote = setting.removeprefix("remote.").removesuffix(".url")
    if not remote:
        raise UpdateError(_("This clone has no remote. Name the course's: git remote add origin ADDRESS"))
    if subprocess.run(["git", "fetch", remote], cwd=clone.root).returncode:
        raise UpdateError(_("The new version could not be fetched, so nothing was changed. Check the network."))
    # After `git push -u`, the upstream is the student's own copy. A student's own branch may have none.
    upstream = clone.find("rev-parse", "--abbrev-ref", "@{upstream}")
    default = clone.find("rev-parse", "--abbrev-ref", f"{remote}/HEAD")
    for branch in (upstream, f"{remote}/{clone.find('branch', '--show-current')}", default):
        if branch.startswith(f"{remote}/") and clone.find("rev-parse", "--verify", f"refs/remotes/{branch}"):
            return branch
    problem = _("This branch follows none of the course's. Name one: git branch --set-upstream-to {remote}/main")
    raise UpdateError(problem.format(remote=remote))


def _refuse_links(root: Path, incoming: dict[str, Change]) -> None:
    """git would put a plain folder or file in a link's place, and what the link leads to would seem to be gone."""
    for place in sorted({place for name in incoming for place in [Path(name), *Path(name).parents]}):
        if (root / place).resolve() != root.resolve() / place:
            problem = _("{place} is a link, and the new version changes it. Move what it leads to into its place.")
            raise UpdateError(problem.format(place=place))


def _merge_commit(clone: Clone, newest: str, entries: str) -> str:
    """A commit that joins the student's own commits to `newest`, whose files, in `entries`, replace the student's."""
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "index")
        clone.output("read-tree", "HEAD", index=index)
        clone.output("update-index", "-z", "--index-info", given=entries, index=index)
        tree = clone.text("write-tree", index=index)
    return clone.text("commit-tree", tree, "-p", "HEAD", "-p", newest, "-m", "Update the course")


def _files_in_the_way(root: Path, name: str) -> list[str]:
    """The file `name`, or what stands in its place: a folder's files, or a file named like one of its folders."""
    paths = [Path(name), *Path(name).parents, *(path.relative_to(root) for path in (root / name).rglob("*"))]
    return [path.as_posix() for path in paths if (root / path).is_file()]


def _own_versions(clone: Clone, incoming: dict[str, Change]) -> Iterator[tuple[str, bytes, str]]:
    """The name and content of all that `incoming` would replace and that is not the course's own, with a remark."""
    names = sorted({found for name in incoming for found in _files_in_the_way(clone.root, name)})
    listing = "".join(f"{name}\n" for name in names)
    hashes = dict(zip(names, clone.text("hash-object", "--stdin-paths", given=listing).split(), strict=True))
    for name, found in hashes.items():
        change = incoming.get(name)
        if change is None or found not in (change.old, change.new):
            content = (clone.root / name).read_bytes()
            only_run = change is not None and _has_same_cells(clone, content, change.old)
            yield name, content, _("(only run and saved: no cell was changed)") if only_run else ""
    for name, staged in clone.changes("diff-index", "--cached", "HEAD").items():
        if name in incoming and not staged.is_removal and staged.new not in (hashes.get(name), incoming[name].new):
            yield f"staged/{name}", clone.output("cat-file", "blob", staged.new), _("(as it was at `git add`)")


def _has_same_cells(clone: Clone, content: bytes, original: str) -> bool:
    """Whether `content` is a notebook with the same text in its cells as the one whose hash is `original`."""

    def cells(notebook: bytes) -> list[str]:
        return [text for cell in json.loads(notebook)["cells"] if (text := "".join(cell["source"]))]

    try:
        return cells(content) == cells(clone.output("cat-file", "blob", original))
    except (ValueError, LookupError, TypeError, UpdateError):
        return False


def _keep(root: Path, versions: Iterator[tuple[str, bytes, str]]) -> None:
    """Writes `versions` into a new folder, and lists them at once, in case the update is interrupted."""
    folders = (Path(KEPT, f"{date.today()}-{number}") for number in count(1))
    folder = next(folder for folder in folders if not (root / folder).exists())
    for number, (name, content, remark) in enumerate(versions):
        copy = root / folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        with copy.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if number == 0:
            print(_("The new version replaces files that you changed. Yours are kept as:"))
        print(f"  {folder / name}  {remark}".rstrip(), flush=True)


def main(root: Path, translations: dict[str, str] | None = None) -> None:
    """Updates the clone in the folder `root`, and reports to the terminal, with any `translations` of its messages."""
    _translations.update(translations or {})
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may be beyond the locale
    try:
        print(update(root))
    except (UpdateError, OSError) as problem:
        sys.exit(_("The update stopped, and none of your work is lost. {problem}").format(problem=problem))
    except KeyboardInterrupt:
        sys.exit(_("Interrupted. None of your work is lost. Run this again to finish the update."))


if __name__ == "__main__":
    main(Path.cwd())
