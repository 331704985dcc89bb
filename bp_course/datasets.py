"""The course's problems and tables. Each problem is a pair (X, T) with one row for each sample."""

from .problems.datasets import *  # noqa: F403
