"""Builds the lessons and the manual into a web site, with an edition that runs in the reader's browser.

The site has every language, and goes into _site or the --output folder. --language is that of this command's messages.
With --pyodide, a file or an address, the site carries its own Python.
"""

import argparse
import sys
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL

from ...language import ENGLISH, _, sentences, set_language
from .building import build_site


def main() -> None:
    """Builds the site of the course in the current folder."""
    parser = argparse.ArgumentParser(prog="python3 start.py site", description=__doc__)  # not translated
    parser.add_argument("--output", type=Path, default="_site", metavar="FOLDER")
    parser.add_argument("--pyodide", metavar="ARCHIVE")
    parser.add_argument("--language", default=ENGLISH, metavar="CODE")
    options = parser.parse_args()
    output = options.output.resolve()
    try:
        set_language(options.language)
        build_site(Path.cwd(), output, options.pyodide)
    except (ValueError, OSError) as problem:
        sys.exit(sentences(_("The site was not built."), str(problem)))
    if not options.pyodide:
        elsewhere = _("Readers' browsers will fetch Python from {address}. To avoid that, add --pyodide.")
        print(elsewhere.format(address=PYODIDE_CDN_URL))
    print(_("The site is built. Open {address}").format(address=(output / "index.html").as_uri()))


if __name__ == "__main__":
    main()
