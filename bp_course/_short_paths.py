"""Lets a module be imported by the short path that the manual shows, such as `bp_course.datasets`."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

SHORT_PATHS = {"bp_course.figures.forecasts": "bp_course.own_data.plots"}


class _Importer:
    """Both paths give the same module object, which loads on first use."""

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in SHORT_PATHS else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: ModuleType) -> None:
        sys.modules[placeholder.__name__] = importlib.import_module(SHORT_PATHS[placeholder.__name__])

    def get_code(self, name: str) -> Any:
        """What `python -m` runs."""
        spec: Any = find_spec(SHORT_PATHS[name])
        return spec.loader.get_code(spec.name)


def install() -> None:
    """Adds the short paths to Python's import system."""
    sys.meta_path.append(_Importer())
