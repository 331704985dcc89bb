"""Homework: printable sheets, and assignments for nbgrader. docs/homework.md shows how to use them."""

from bp_course.questions.givens import Givens, problem_for

from .assignment import write_assignment
from .class_list import read_class_list
from .sheets import write_sheets

__all__ = ["Givens", "problem_for", "read_class_list", "write_assignment", "write_sheets"]
