"""Objects that refuse a misspelt field. Python would add it silently, and training would ignore it."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any, NoReturn


def refuse_name(name: Any, known: Collection[str], complaint: str, kind: type[Exception] = ValueError) -> NoReturn:
    """Raises `complaint`, with the nearest of the `known` names and a list of them all."""
    by_lower_case = {option.lower(): option for option in known}
    near = get_close_matches(str(name).lower(), by_lower_case, n=1)
    guess = f" Did you mean {by_lower_case[near[0]]!r}?" if near else ""
    raise kind(f"{complaint}{guess} Choose from: {', '.join(map(repr, known))}.")


def choose(name: Any, known: Collection[str], what: str) -> str:
    if not (isinstance(name, str) and name in known):
        refuse_name(name, known, f"{name!r} is not a supported {what}.")
    return name


class Strict:
    """Only the public attributes that a subclass declares, with a value or as a property, can be read or assigned."""

    _called: str  # how a script refers to the object

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # copy and IPython ask after special names
            raise AttributeError(name)
        self._refuse(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            declared = getattr(type(self), name, self)
            if declared is self:
                self._refuse(name)
            if isinstance(declared, property) and declared.fset is None:
                raise AttributeError(f"{self._called}.{name} cannot be replaced. Assign to its parts, or call newff.")
        super().__setattr__(name, value)

    def _refuse(self, name: str) -> NoReturn:
        known = [field for field in dir(type(self)) if not field.startswith("_")]
        refuse_name(name, known, f"{self._called} has no field {name!r}.", AttributeError)
