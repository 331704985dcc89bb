"""The ways to compute E and its gradient: the NumPy matrix form, and two accelerators for small networks."""

from .choice import Backends
from .task import Task, accumulate

__all__ = ["Backends", "Task", "accumulate"]
