"""Checks anyone's backward pass against finite differences, and says where it goes wrong. It needs only NumPy."""

from .check import check_gradients
from .report import Report

__all__ = ["Report", "check_gradients"]
