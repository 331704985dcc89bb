"""Lesson 09's problems, each with samples to learn from and samples to be judged on."""

from .problems.generalisation import *  # noqa: F403
