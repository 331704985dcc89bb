"""In the browser, fetches a large package when it is first imported. Pyodide itself sees only a cell's own imports."""

import importlib
import io
import sys
import sysconfig
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any
from urllib.parse import urljoin

from bp_course.language import _
from bp_course.progress import progress_bar

# Only these, or each optional import in another library would start a download.
PACKAGES = ["charset-normalizer", "jinja2", "markupsafe", "pandas", "python-calamine", "scipy", "statsmodels", "sympy"]


def lock_name(name: str) -> str:
    """The `name` of a package or a module, as Pyodide's lock file spells it."""
    return name.lower().replace("_", "-")


def with_dependencies(names: Iterable[str], lock: Mapping[str, Any]) -> list[str]:
    """Those of the packages `names` that `lock` lists, each after all that it needs.

    >>> with_dependencies(["sympy", "absent"], {"sympy": {"depends": ["mpmath"]}, "mpmath": {"depends": []}})
    ['mpmath', 'sympy']
    """
    found = []
    for name in map(lock_name, names):
        if name in lock:
            found += [*with_dependencies(lock[name]["depends"], lock), name]
    return list(dict.fromkeys(found))


class Finder:
    """The last of Python's finders, which is asked only for what is not installed."""

    def find_spec(self, name: str, *_where: object) -> ModuleSpec | None:
        """Installs the module `name`, if it is one of `PACKAGES`, and finds it."""
        if lock_name(name) not in PACKAGES:
            return None
        import pyodide_js

        lock = pyodide_js.lockfile.packages.to_py()
        needed = [lock[each] for each in with_dependencies([name], lock)]
        missing = [package for package in needed if not hasattr(pyodide_js.loadedPackages, package["name"])]
        with progress_bar(len(missing), _("Loading {package}").format(package=name)) as advance:
            for package in missing:
                wheel = _fetch(urljoin(pyodide_js.lockfileBaseUrl, package["file_name"]), package["name"])
                zipfile.ZipFile(io.BytesIO(wheel)).extractall(sysconfig.get_path("purelib"))
                setattr(pyodide_js.loadedPackages, package["name"], "default channel")  # not translated
                advance()
        importlib.invalidate_caches()
        return PathFinder.find_spec(name)


def _fetch(address: str, package: str) -> bytes:
    """An import cannot wait for a promise, which rules out Pyodide's own loader."""
    from js import XMLHttpRequest
    from pyodide.ffi import JsException

    request = XMLHttpRequest.new()
    request.open("GET", address, False)
    request.responseType = "arraybuffer"
    with suppress(JsException):  # no connection
        request.send()
    if request.status != 200:
        problem = _("{package} could not be downloaded. Check your connection, then run the cell again.")
        raise ImportError(problem.format(package=package))
    return request.response.to_bytes()


def install() -> None:
    """From now on, the `PACKAGES` can be imported."""
    sys.meta_path.append(Finder())
