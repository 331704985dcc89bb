"""A result: its tables, its plots, its report and its file."""
