"""Builds each language's edition in a temporary folder, and replaces the last site only if all succeed."""

import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from ...language import _, listed, sentences
from ..links import address_and_branch
from .browser_edition import build_browser_edition
from .rendering import render
from .sources import BROWSER_EDITION, Course, Edition, edition_folder

MANIFEST = ".built-files"


def build_site(root: Path, output: Path, pyodide: str | None = None) -> None:
    """Builds the course in the folder `root` into the folder `output`. Raises ValueError at any warning.

    The site carries the Pyodide distribution in the archive `pyodide`, if one is given.
    """
    if output.exists() and any(output.iterdir()) and not (output / MANIFEST).exists():
        raise ValueError(
            _("{folder} holds files, and this command did not make it. Move it, or name another --output.").format(
                folder=output
            )
        )
    course = Course(root)
    repository = public_repository(root)
    # Sphinx keeps its language and its extensions in globals, so each edition gets a process of its own.
    with tempfile.TemporaryDirectory() as temporary, ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        work = Path(temporary).resolve()
        print(_("Building the site in these languages: {codes}.").format(codes=listed(course.languages)), flush=True)
        builds = {
            code: pool.submit(render, Edition(course, code, repository), work / code) for code in course.languages
        }
        for code, build in builds.items():
            html, warnings = build.result()
            if warnings:
                raise ValueError(
                    _("Sphinx found these faults in the edition {code}:").format(code=code) + f"\n{warnings}"
                )
            shutil.copytree(html, work / "site" / edition_folder(code), dirs_exist_ok=True)
        build_browser_edition(course, pyodide, work / "browser").rename(work / "site" / BROWSER_EDITION)
        replace_site(work / "site", output)


def public_repository(root: Path) -> tuple[str, str] | None:
    """The address and branch from which Binder can fetch the course in `root`. If there are none, it says why."""
    try:
        # Without the first check, git would answer for any other repository that holds this folder.
        if not (root / ".git").exists() or not shutil.which("git"):
            raise ValueError(_("They need git, and a clone of the course."))
        return address_and_branch(root)
    except ValueError as reason:
        print(sentences(_("The lessons get no Binder buttons."), str(reason)))
        return None


def replace_site(built: Path, output: Path) -> None:
    """Puts the site `built` into `output`. It deletes only the files that an earlier build put there."""
    manifest = output / MANIFEST
    old = set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.exists() else set()
    new = {path.relative_to(built).as_posix() for path in built.rglob("*")}
    output.mkdir(parents=True, exist_ok=True)
    manifest.write_text("\n".join(sorted(old | new)), encoding="utf-8")  # in case the copy is interrupted
    for path in sorted(output.rglob("*"), reverse=True):
        if path.relative_to(output).as_posix() in old - new:
            if not path.is_dir():
                path.unlink()
            elif not any(path.iterdir()):
                path.rmdir()
    shutil.copytree(built, output, dirs_exist_ok=True)
    manifest.write_text("\n".join(sorted(new)), encoding="utf-8")
