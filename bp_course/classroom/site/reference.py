"""The reference from the docstrings: a page for each module that the course offers."""

import importlib
import inspect
import re
from types import ModuleType
from typing import Any

from docutils import nodes
from sphinx.transforms import SphinxTransform

PACKAGE = "bp_course"
SUMMARY = "docs/reference"  # the manual's list of the same names
# Besides these, each module that one of them lists in `__all__` gets a page.
MODULES = ["bp_helpers", PACKAGE, "bp_course.figures.evaluation", "bp_course.problems.populations"]


class AbsoluteValues(SphinxTransform):
    """Keeps ``|x|`` in a docstring as it is written. In reStructuredText it would name a substitution."""

    default_priority = 200  # before substitutions are made

    def apply(self, **_options: Any) -> None:
        """Replaces each substitution in the page by its text."""
        for node in list(self.document.findall(nodes.substitution_reference)):
            node.replace_self(nodes.Text(node.rawsource))


def reference_pages() -> dict[str, str]:
    """The reStructuredText of each page, by the page's name."""
    modules = {name: importlib.import_module(name) for name in MODULES}
    waiting = list(modules)
    while waiting:
        parent = waiting.pop()
        for name in getattr(modules[parent], "__all__", []):
            if inspect.ismodule(child := getattr(modules[parent], name)):
                modules[f"{parent}.{name}"] = child
                waiting.append(f"{parent}.{name}")
    offered = {name: _offered(name, module) for name, module in modules.items()}
    documented = {thing for things in offered.values() for thing in things.values()}
    pages = {}
    for name in [MODULES[0], *sorted(modules.keys() - {MODULES[0]})]:
        lines = [name, "=" * len(name), "", f".. automodule:: {name}"]
        for path, thing in offered[name].items():
            lines += (
                [f".. autoclass:: {path}", "   :members:"] if inspect.isclass(thing) else [f".. autofunction:: {path}"]
            )
        for result in filter(None, map(_result_class, offered[name].values())):
            if result not in documented:
                documented.add(result)
                path = f"{result.__module__}.{result.__name__}"
                lines += [f".. autoclass:: {path}", "   :members:", "   :inherited-members: tuple"]
        pages[f"api/{name}"] = "\n".join(lines)
    return pages


def link_to_entries(summary: nodes.document) -> None:
    """Links each name in the first column of the page `summary` to its full entry."""
    addresses = {
        path: f"../{page}.html" + ("" if kind == "module" else f"#{path}")
        for page, text in reference_pages().items()
        for kind, path in re.findall(r"^\.\. auto(\w+):: (.*)", text, re.MULTILINE)
    }
    for code in [code for row in summary.findall(nodes.row) for code in row[0].findall(nodes.literal)]:
        name, is_call, _arguments = code.astext().partition("(")
        known = [path for path, address in addresses.items() if "#" in address or not is_call]
        # `train` is the package's own, and not the toolbox's. A method leads to its class.
        for ending in (f".{name}", f".{name.rpartition('.')[0]}"):
            if paths := [path for path in known if path.endswith(ending)]:
                address = addresses[min(paths, key=lambda path: path.count("."))]
                code.replace_self(nodes.reference("", "", code.deepcopy(), refuri=address, internal=True))
                break


def _offered(path: str, module: ModuleType) -> dict[str, Any]:
    """The public functions and classes of `module`, by their full names."""
    listed = getattr(module, "__all__", None)
    home = (module.__name__, module.__name__.replace(PACKAGE, f"{PACKAGE}.problems"))
    things = {name: getattr(module, name) for name in listed or vars(module) if not name.startswith("_")}
    return {
        f"{path}.{name}": thing
        for name, thing in things.items()
        if (inspect.isclass(thing) or inspect.isfunction(thing)) and (listed or thing.__module__ in home)
    }


def _result_class(thing: Any) -> type | None:
    """The course's own class that the function `thing` returns. Users meet it without importing it."""
    result = inspect.signature(thing).return_annotation if inspect.isfunction(thing) else None
    is_own = inspect.isclass(result) and re.fullmatch(rf"{PACKAGE}(\.[a-z]\w*)+", result.__module__)
    return result if is_own else None
