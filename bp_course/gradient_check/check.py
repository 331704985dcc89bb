"""`check_gradients`: gets the gradients from the learner's code, and has each compared with finite differences."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from bp_course.language import N_, _
from bp_helpers import Array

from . import choosing, probing, steps
from .findings import compare
from .holders import Snapshot, leaves
from .report import CannotCheck, Report, Row, quoted, write_report

NOT_FINITE = N_("The loss is not finite. Look for log(0), an overflow, or NaN in the data or the weights.")
RANDOM = N_("The loss is random. For the check, switch off dropout or keep one mask, and use the same samples.")
UNREAD = N_("The loss does not depend on `parameters`. It must run the forward pass, with these arrays, not copies.")
SIGNS_ONLY = N_(
    "Only signs were checked, as all weights move equally far, as in Adam. Give `gradients` to check sizes."
)
SHARED_FACTOR = N_("An update cannot show a factor that all gradients share, as that acts like the learning rate.")


def check_gradients(
    loss: Callable[[], Any], parameters: Any, gradients: Any = None, *, step: Callable[[], object] | None = None
) -> Report:
    """Compare your own backward pass with finite differences, and say where it goes wrong. Nothing is left changed.

    Parameters
    ----------
    loss : callable
        Takes no argument, runs your forward pass, and returns the loss as one number.
    parameters : dict, list or object
        The arrays that `loss` reads, or an object that holds them.
    gradients : dict, list or object, optional
        Your gradients, in the same order or under the same names. `dW1` and `grad_W1` count as `W1`.
    step : callable, optional
        In place of `gradients`: takes no argument, and updates the weights once, on the samples that `loss` uses.

    Returns
    -------
    Report
        It has `passed`, `wrong` and `message`, and shows itself as the last line of a cell.

    Examples
    --------
    >>> w = np.array([1.0, -2.0])
    >>> check_gradients(lambda: np.sum(w**2), {"w": w}, {"w": w}).wrong
    ['w']
    """
    if not callable(loss) or not (callable(step) if gradients is None else step is None):
        raise TypeError(_("Give a function `loss`, as in `lambda: ...`, and either `gradients` or a function `step`."))

    def value() -> float:
        result = np.asarray(loss())
        if result.size != 1 or result.dtype.kind not in "fiu":
            raise ValueError(_("`loss` must return one number; got {value!r}.").format(value=result))
        return float(result.item())

    given = {leaf.name: leaf.read() for leaf in leaves(gradients)}
    with Snapshot(parameters, loss, step) as found, np.errstate(all="ignore"), redirect_stdout(io.StringIO()):
        try:
            return _check(value, parameters, given, step, found)
        except CannotCheck as reason:
            return Report(_(str(reason)))


def _check(loss: probing.Loss, parameters: Any, given: dict[str, Array], step: Any, found: Snapshot) -> Report:
    rng, losses = np.random.default_rng(0), [loss() for _try in range(5)]
    if not np.isfinite(losses).all():
        raise CannotCheck(NOT_FINITE)
    if np.ptp(losses) > 1e-13 * abs(losses[0]):
        raise CannotCheck(RANDOM)
    candidates = choosing.candidates(parameters)
    narrow = any(np.asarray(leaf.held).dtype == np.float32 for leaf in candidates)
    choosing.widen(loss, candidates, found)
    if not (read := choosing.read_by(loss, candidates, found.again(), rng)):
        raise CannotCheck(UNREAD)
    if step:
        choosing.fill_zeros(read, rng)
        claimed = steps.descents(loss, step, read + choosing.left_out(candidates, read), found.again())
    else:
        claimed = choosing.paired(given, candidates, read)
    claimed |= {leaf: 0 * leaf.read() for leaf in read if choosing.is_forgotten(leaf, claimed)}

    arrays = [leaf for leaf in reversed(candidates) if leaf in claimed]
    depth = dict.fromkeys(arrays, len(arrays)) | probing.depths(loss, [leaf for leaf in arrays if leaf in read], rng)
    arrays.sort(key=lambda leaf: (depth[leaf], -leaf.read().size))
    slopes = probing.measure(loss, arrays, rng)
    rate, signs_only = steps.learning_rate(claimed, slopes) if step else (1, False)
    largest, rows = max(np.abs(slope.values).max() for slope in slopes.values()), []
    for leaf, slope in slopes.items():
        rounding = 4 * np.spacing(np.abs(leaf.held).max()) / rate if step else 0
        if not slope.clear.any():  # a gradient that cancels to zero leaves its rounding errors
            rounding += (1e-5 if narrow else 1e-13) * largest
        finding = compare(claimed[leaf] / rate, slope, 1e-3 if narrow else 1e-4, rounding, signs_only)
        rows.append(Row(leaf.name, slope.weights.shape, depth[leaf], len(slope.where), finding))
    notes = [_(SIGNS_ONLY if signs_only else SHARED_FACTOR)] if step else []
    if data := [leaf.name for leaf in read if leaf not in claimed]:
        notes.append(_("Taken for data or settings, and not checked: {names}.").format(names=quoted(data)))
    return write_report(rows, bool(step), notes)
