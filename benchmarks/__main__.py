"""`python benchmarks [NAME ...]` runs the named benchmarks, or all, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
NAMES = sorted(path.stem for path in FOLDER.glob("[a-z]*.py") if "\ndef main(" in path.read_text(encoding="utf-8"))

if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"No benchmark is called {', '.join(sorted(unknown))}. Choose from {', '.join(NAMES)}.")
failed = []
for name in sys.argv[1:] or NAMES:
    print(f"\n== {name}", flush=True)
    if subprocess.call([sys.executable, FOLDER / f"{name}.py"]):
        failed.append(name)
sys.exit(f"\nThese did not finish: {', '.join(failed)}." if failed else 0)
