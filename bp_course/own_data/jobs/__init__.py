"""The three jobs: a number from other columns, the next steps of a series, and a class."""
