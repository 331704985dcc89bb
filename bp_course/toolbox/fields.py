"""Refusals of an unknown name. Python would add a misspelt field silently, and training would ignore it."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any, NoReturn

from bp_course.language import _, listed, sentences

from .advice import advice_on


def explain_name(name: Any, known: Collection[str], complaint: str) -> str:
    """`complaint`, and then what to use for `name`: the advice on it, or the nearest of the `known` names and all."""
    if advice := advice_on(str(name)):
        return sentences(complaint, advice)
    by_lower_case = {option.lower(): option for option in known}
    near = get_close_matches(str(name).lower(), by_lower_case, n=1, cutoff=0.75)
    guesses = [_("Did you mean {name!r}?").format(name=by_lower_case[option]) for option in near]
    return sentences(complaint, *guesses, _("Choose from: {names}.").format(names=listed(map(repr, known))))


def refuse_field(owner: str, name: str, known: Collection[str]) -> NoReturn:
    """Says that the object called `owner` has the `known` fields, but not `name`."""
    if name.startswith("_"):  # copy and IPython ask after special names
        raise AttributeError(name)
    raise AttributeError(explain_name(name, known, _("{owner} has no field {name!r}.").format(owner=owner, name=name)))


def choose(name: Any, known: Collection[str], complaint: str) -> str:
    """One of the `known` names, given by `name` or as the function itself. If not, `complaint` gets it as {name}."""
    name = getattr(name, "__name__", name)
    if not (isinstance(name, str) and name in known):
        raise ValueError(explain_name(name, known, _(complaint).format(name=name)))
    return str(name)


class Strict:
    """Only the public attributes that a subclass declares can be read or assigned. As in MATLAB, case is ignored."""

    _called: str  # how a script refers to the object
    _fields: dict[str, str]

    def __init_subclass__(cls) -> None:
        cls._fields = {field.lower(): field for field in dir(cls) if not field.startswith("_")}

    def __getattr__(self, name: str) -> Any:
        return object.__getattribute__(self, self._field(name))

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_"):
            declared = getattr(type(self), name := self._field(name))
            if isinstance(declared, property) and declared.fset is None:
                raise AttributeError(
                    _("{owner}.{name} cannot be replaced. Assign to its parts, or make a new network.").format(
                        owner=self._called, name=name
                    )
                )
        super().__setattr__(name, value)

    def _field(self, name: str) -> str:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._fields.get(name.lower()) or refuse_field(self._called, name, self._fields.values())
