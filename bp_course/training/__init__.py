"""Training: `train`, `train_many`, `sweep`, and the resumable `Trainer` behind them."""

from .calls import Grid, sweep, train, train_many
from .objective import Objective, flatten
from .record import Run
from .trainer import Trainer

__all__ = ["Grid", "Objective", "Run", "Trainer", "flatten", "sweep", "train", "train_many"]
