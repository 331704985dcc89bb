"""Homework and exams: printable sheets, and assignments for nbgrader."""

from .classroom.homework import *  # noqa: F403
from .classroom.homework import __all__ as __all__
