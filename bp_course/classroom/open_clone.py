"""What start.py runs once the course is installed: JupyterLab, on the clone itself."""

import sys

from .cli import run
from .launch import start_in_clone

if __name__ == "__main__":
    sys.exit(run(start_in_clone, sys.argv[1:]))
