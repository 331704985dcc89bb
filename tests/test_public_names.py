"""Shift+Tab is a student's manual, and every path that the manual shows can be imported."""

import doctest
import importlib
import inspect
import pkgutil
import re
import subprocess
import sys

import pytest

import bp_course
import bp_helpers

MODULES = ["bp_helpers", *(module.name for module in pkgutil.walk_packages(bp_course.__path__, "bp_course."))]


def public_names():
    """What `bp_helpers` defines, and what `bp_course` and its modules offer."""
    found = {}
    for owner in [bp_helpers, bp_course, *filter(inspect.ismodule, (getattr(bp_course, n) for n in bp_course.__all__))]:
        for name in getattr(owner, "__all__", None) or dir(owner):
            thing = getattr(owner, name)
            home = getattr(thing, "__module__", None) or ""
            is_own = home.replace(".problems", "") == owner.__name__ or (
                hasattr(owner, "__all__") and home.startswith("bp_course")
            )
            if is_own and not name.startswith("_") and (inspect.isclass(thing) or inspect.isfunction(thing)):
                found[f"{owner.__name__}.{name}"] = thing
    return found


@pytest.mark.parametrize(("name", "thing"), public_names().items(), ids=list(public_names()))
def test_a_public_name_explains_each_argument(name, thing):
    assert thing.__doc__ and not thing.__doc__.startswith(f"{thing.__name__}(")  # a dataclass's stand-in
    arguments = inspect.signature(thing).parameters.values()
    assert [argument.name for argument in arguments if argument.kind is argument.VAR_KEYWORD] == []
    assert [argument.name for argument in arguments if not re.search(rf"\b{argument.name}\b", thing.__doc__)] == []


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_in_docstrings_hold(name):
    assert doctest.testmod(importlib.import_module(name), optionflags=doctest.ELLIPSIS).failed == 0


@pytest.mark.parametrize("name", ["addition", "contest", "datasets", "generalisation", "homework", "traffic"])
def test_a_path_that_is_shown_is_an_ordinary_module(name):
    shown = getattr(bp_course, name)
    assert shown is importlib.import_module(f"bp_course.{name}") and shown.__file__.endswith(f"{name}.py")


def test_every_name_is_there_after_a_plain_import():
    script = "import bp_course; print(len([getattr(bp_course, name) for name in sorted(bp_course.__all__)]))"
    assert int(subprocess.check_output([sys.executable, "-c", script])) == len(bp_course.__all__)
