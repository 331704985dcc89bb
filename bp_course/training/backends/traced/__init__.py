"""The accelerator where there is no numba: the matrix form, traced for one sample and compiled as JavaScript.

Importing it fails if there is no JavaScript engine.
"""

from .backend import accept

__all__ = ["accept"]
