"""Tells the weights from the rest of what an object holds. Names decide only where the numbers cannot."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from bp_course.language import _
from bp_helpers import Array

from .holders import Leaf, Snapshot, leaves, members
from .probing import Loss, loss_at
from .report import quoted

PLAIN_WEIGHT = re.compile(r"(?i)\b(w|b|weights?|bias(es)?)_?\d*(\[\d+\])?$")
WEIGHT = re.compile(r"(?i)(\b|_)[wb][a-z]{0,2}(\b|[\d_])|weight|bias|theta")
DATA = re.compile(r"(?i)\b[axyt]s?(\b|[\d_])|puts?$|target|label|data|activ|class|sample|mean|std|var|min|max|mask|mu")
GRADIENT_MARK = re.compile(r"(?i)\b(d[elj]_?d|d|grad(ient)?s?|nabla)[_.]?(?=[^.]*$)|_grad(ient)?s?\b")


def candidates(parameters: Any) -> list[Leaf]:
    """The numbers in `parameters` that may be weights. Whole numbers are sizes or labels, unless named as weights."""
    found = leaves(parameters)
    return [leaf for leaf in found if np.asarray(leaf.held).dtype.kind == "f" or PLAIN_WEIGHT.search(leaf.name)]


def widen(loss: Loss, arrays: list[Leaf], found: Snapshot) -> None:
    """Puts float64 copies in place of other arrays, if the loss then reads only the copies."""
    here = loss()
    for leaf in arrays:
        if isinstance(old := leaf.held, np.ndarray) and (old.dtype != float or not old.flags.writeable):
            before = found.again()
            before.replace(old, old.astype(float))
            if old.flags.writeable:
                old[...] = np.nan if old.dtype.kind == "f" else 99
            if leaf.held is old or not np.isclose(loss(), here, rtol=1e-2, atol=0):
                before.restore()


def fill_zeros(arrays: list[Leaf], rng: np.random.Generator) -> None:
    """Arrays of zeros hide mistakes and the layers before them, and put ReLU on its kink."""
    for leaf in arrays:
        if leaf.read().ndim and not leaf.read().any():
            leaf.write(rng.uniform(0.01, 0.1, leaf.read().shape))


def read_by(loss: Loss, arrays: list[Leaf], start: Snapshot, rng: np.random.Generator) -> list[Leaf]:
    """The `arrays` that the loss depends on. Each is negated, since saturated units would ignore a small change."""
    read, zeros = [], [leaf for leaf in arrays if not leaf.read().any()]
    for leaf in arrays:
        with suppress(ValueError, TypeError, LookupError):  # a setting that allows only certain values
            fill_zeros(zeros, rng)
            if loss() != loss_at(loss, {leaf: rng.uniform(0.01, 0.1, leaf.read().shape) - leaf.read()}):
                read.append(leaf)
        start.restore()
    return read


def left_out(arrays: list[Leaf], read: list[Leaf]) -> list[Leaf]:
    """The `arrays` that are named as weights, though the loss does not read them. `velocity["W1"]` is not one."""
    taken = {leaf.name.rpartition(".")[2] for leaf in read}
    return [leaf for leaf in arrays if PLAIN_WEIGHT.search(leaf.name) and leaf.name.rpartition(".")[2] not in taken]


def is_forgotten(leaf: Leaf, claimed: dict[Leaf, Array]) -> bool:
    """Whether numbers that the loss reads lack a gradient, though they were listed, or look like weights."""
    shape, widths = leaf.read().squeeze().shape, {(width,) for other in claimed for width in other.read().shape}
    is_listed = bool(shape) and isinstance(leaf.root, dict | list | tuple) and "__name__" not in members(leaf.root)
    suspect = (is_listed and len(leaf.path) == 1) or shape in widths or bool(WEIGHT.search(leaf.name))
    return suspect and leaf not in claimed and not DATA.search(leaf.name)


def paired(given: dict[str, Array], arrays: list[Leaf], read: list[Leaf]) -> dict[Leaf, Array]:
    """Each array's gradient, by name or else by order."""
    plain = given | {GRADIENT_MARK.sub("", name): given[name] for name in given if name not in {a.name for a in read}}
    checked = read + left_out(arrays, read)
    by_name = {leaf: plain[name] for name in plain for leaf in checked if f".{leaf.name}".endswith(f".{name}")}
    by_name |= {leaf: plain[leaf.name] for leaf in arrays if leaf.name in plain}
    if by_name and not any(name.startswith("parameters[") for name in given):
        return by_name
    for chosen in (read, arrays):
        if len(chosen) == len(given):
            return dict(zip(chosen, given.values(), strict=True))
    message = _("Give one gradient for each of {names}, in this order or under these names; got {count}.")
    raise ValueError(message.format(names=quoted([leaf.name for leaf in read]), count=len(given)))
