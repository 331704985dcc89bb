"""MATLAB's names, as a thin layer over `Trainer`. Columns are samples. docs/matlab.md lists the differences."""

from typing import Any

import lazy_loader

from bp_course.language import _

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
