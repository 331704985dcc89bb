import os

import pytest
from browser.harness import NO_BROWSER, find_browser, jupyterlab


@pytest.fixture(scope="module")
def jupyter():
    """`with jupyter.notebook("first cell", "second cell") as notebook:` opens those cells in Chromium and runs them."""
    if find_browser() is None:
        if os.environ.get("CI", "").lower() in ("true", "1"):
            pytest.fail(f"{NO_BROWSER} CI may not skip the browser tests.")
        pytest.skip(NO_BROWSER)
    with jupyterlab() as server:
        yield server
