"""MATLAB's names, as a thin layer over `Trainer`. Columns are samples. docs/matlab.md lists the differences."""

import sys
from typing import Any

import lazy_loader

from bp_course.language import _

from .advice import advice_on
from .caller import caller_is_importing
from .fields import explain_name

# The names are listed in __init__.pyi, and each loads on first use.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name in __all__ or name.startswith("_"):
        return _load(name)
    # Python would replace an AttributeError in an import statement by a message of its own.
    kind = ImportError if caller_is_importing() else AttributeError
    raise kind(explain_name(name, __all__, _("bp_course.toolbox does not provide {name!r}.").format(name=name)))


def _explain_a_missing_name(outcome: Any) -> None:
    """After `import *`, a name that is not provided is a plain NameError. This prints the advice under it."""
    error = outcome and outcome.error_in_exec
    if (
        isinstance(error, NameError)
        and set(__all__) <= _shell.user_ns.keys()
        and (advice := advice_on(f"{error.name}"))
    ):
        print(advice)


if _shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
    _shell.events.register("post_run_cell", _explain_a_missing_name)
