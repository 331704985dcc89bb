"""The Binder badge and the nbgitpuller link for a clone's own remote."""

import re
import subprocess
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

from bp_course.language import ENGLISH, _, current_language

from .editions import first_lesson

LESSON = first_lesson(ENGLISH)
EXAMPLE_HUB = "https://hub.example.org"


def describe_links(repository: Path, hub: str | None) -> str:
    """The Binder badge and the nbgitpuller link for the clone `repository`. `hub` is a JupyterHub's address."""
    address, branch = address_and_branch(repository)
    lesson = first_lesson(current_language())
    example = _("nbgitpuller link (replace {hub} with your hub, or pass --hub):").format(hub=EXAMPLE_HUB)
    lines = [
        _("Binder badge:"),
        f"[![Binder](https://mybinder.org/badge_logo.svg)]({binder_link(address, branch, lesson)})",
        "",
        _("nbgitpuller link:") if hub else example,
        nbgitpuller_link(hub or EXAMPLE_HUB, address, branch, lesson),
    ]
    return "\n".join(lines)


def address_and_branch(repository: Path) -> tuple[str, str]:
    """The public web address of the clone `repository`, and its branch. Raises ValueError if it lacks either."""
    remotes = _git(repository, "remote").split()
    if not remotes:
        raise ValueError(_("This is not a clone with a remote. Push it to a public host, and run this inside it."))
    remote = "origin" if "origin" in remotes else remotes[0]
    address = public_address(_git(repository, "remote", "get-url", remote))
    branch = _git(repository, "branch", "--show-current")
    if not branch:
        raise ValueError(_("No branch is checked out. Switch to the one that your students should get."))
    return address, branch


def _git(repository: Path, *arguments: str) -> str:
    done = subprocess.run(["git", *arguments], cwd=repository, capture_output=True, encoding="utf-8", errors="replace")
    return done.stdout.strip()


def public_address(remote: str) -> str:
    """The web address of the git address `remote`, without the user name or token that it may carry."""
    parts = urlsplit(remote if "://" in remote else re.sub(r"^([^/\\:]{2,}):/?", r"ssh://\1/", remote))
    if not parts.hostname:
        raise ValueError(_("The remote is a folder on this computer, which Binder and a hub cannot reach."))
    on_the_web = parts.scheme in ("http", "https")
    host = parts.netloc.rpartition("@")[2] if on_the_web else parts.hostname
    return f"{parts.scheme if on_the_web else 'https'}://{host}{parts.path.rstrip('/').removesuffix('.git')}"


def binder_link(address: str, branch: str, lesson: str = LESSON) -> str:
    """The link that opens `lesson`, a path in the repository at `address`, on Binder, from `branch`."""
    parts = urlsplit(address)
    path = parts.path.lstrip("/")
    providers = {"github.com": f"gh/{path}", "gitlab.com": f"gl/{quote(path, safe='')}"}
    source = providers.get(parts.netloc, f"git/{quote(address, safe='')}")
    return f"https://mybinder.org/v2/{source}/{quote(branch, safe='')}?urlpath=lab/tree/{quote(lesson)}"


def nbgitpuller_link(hub: str, address: str, branch: str, lesson: str = LESSON) -> str:
    """The link that pulls `branch` of the repository at `address` on to `hub`, and opens `lesson`."""
    if urlsplit(hub).scheme not in ("http", "https"):
        problem = _("The hub's address must begin with https:// or http://, as in {hub}.")
        raise ValueError(problem.format(hub=EXAMPLE_HUB))
    folder = address.rpartition("/")[2]
    query = urlencode({"repo": address, "branch": branch, "urlpath": f"lab/tree/{folder}/{lesson}"})
    return f"{hub.rstrip('/').removesuffix('/hub').rstrip('/')}/hub/user-redirect/git-pull?{query}"
