"""The description of the arguments that `train`, `train_many`, `sweep` and `Trainer` have in common."""

import inspect
import re
from typing import Any, TypeVar

Documented = TypeVar("Documented", bound=Any)

_DESCRIPTIONS = {
    "data": """\
X : array of shape (samples, inputs)
    The inputs, scaled to about ±1. Lists and DataFrames work too. float32 trains in float32, except by least squares.
T : array of shape (samples, outputs)
    The targets. For a network with several outputs, they may be class labels 0, 1, 2, …""",  # not translated
    "method": """\
method : methods.Method, optional
    The update rule. The default is `methods.Adam()`.""",  # not translated
    "epochs": """\
epochs : int, optional
    The most passes through the data. The default is 1000; with no rule named, fewer on many
    samples.""",  # not translated
    "options": """\
loss : {"squared", "cross_entropy"}, optional
    What E is. The default is cross-entropy for a softmax output, and otherwise ½ΣΣ(y − t)².
batch_size : int, None or "auto"
    The samples in each update: 1 is per sample, and None is all. "auto" is all too, except that with no rule
    named, more than 256 samples are taken 64 at a time.
shuffle : bool, optional
    Whether the samples come in a new order each epoch. By default they do only if no rule is named.
seed : int or None
    Sets that order, and the random numbers of a rule that uses chance.
goal : float, optional
    Stop when E is this low.
tolerance : float, optional
    Stop when every output is this close to its target.
min_gradient : float, optional
    Stop when ‖∂E/∂w‖ is below this. It needs all the samples in each update.
validation : (X, T), optional
    Samples that are not trained on. Their E is recorded after each epoch.
patience : int, optional
    Stop after this many epochs that are worse in validation than the best, and return the best network.
monitor : {"all", "running", "last_sample"}
    The error that is recorded and tested. "all" is E after each epoch. "running" is the sum of the batches'
    errors, each from before its update, which saves a pass over the data. "last_sample" is that of lesson 06.
allow_unreachable : bool
    Train even on targets that the output layer cannot give.""",  # not translated
}


def documented(thing: Documented) -> Documented:
    """Fills in each {name} in the docstring of `thing`, so that Shift+Tab shows every argument."""
    text = inspect.cleandoc(thing.__doc__ or "")
    thing.__doc__ = re.sub(r"^\{(\w+)\}$", lambda found: _DESCRIPTIONS[found[1]], text, flags=re.MULTILINE)
    return thing
