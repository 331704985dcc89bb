"""MATLAB's names, as a thin layer over `Trainer`. Columns are samples. docs/matlab.md lists the differences."""

from .adapting import adapt
from .creation import init, newff, rng
from .functions import logsig, mse, purelin, satlin, satlins, sse, sumsqr, tansig
from .network import Net, sim
from .record import TrainingRecord, plotperform
from .scaling import mapminmax, minmax, postmnmx, premnmx, tramnmx
from .training import train

__all__ = [
    "Net",
    "TrainingRecord",
    "adapt",
    "init",
    "logsig",
    "mapminmax",
    "minmax",
    "mse",
    "newff",
    "plotperform",
    "postmnmx",
    "premnmx",
    "purelin",
    "rng",
    "satlin",
    "satlins",
    "sim",
    "sse",
    "sumsqr",
    "tansig",
    "train",
    "tramnmx",
]
