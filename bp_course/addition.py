"""Sums for a network to learn and forget, after the usual description of McCloskey and Cohen's experiment (1989)."""

from .problems.addition import *  # noqa: F403
