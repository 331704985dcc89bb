"""A fair comparison of update rules: the same starts and the same finish for all, with failures counted."""

from .problems.contest import *  # noqa: F403
