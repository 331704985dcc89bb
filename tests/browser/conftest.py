import os
from contextlib import ExitStack
from functools import cache

import pytest
from browser.harness import NO_BROWSER, find_browser, find_firefox, jupyterlab, serving
from playwright.sync_api import Error


@pytest.fixture(scope="session")
def server_for():
    """One server for each front end. A browser lasts for one file only: Playwright holds the thread's event loop."""
    with ExitStack() as running:
        yield cache(lambda front_end: running.enter_context(serving(front_end)))


@pytest.fixture(scope="module")
def jupyter(request, server_for):
    """`with jupyter.notebook("first cell", "second cell") as notebook:` opens those cells in Chromium and runs them.

    As an indirect parameter, "notebook" asks for Notebook 7 in place of JupyterLab, and "firefox" for that browser.
    """
    where = getattr(request, "param", "jupyterlab")
    if where == "firefox" and find_firefox() is None:
        pytest.skip("No Firefox found. Install it, or set BP_FIREFOX to its path.")
    if find_browser() is None:
        if os.environ.get("CI", "").lower() in ("true", "1"):
            pytest.fail(f"{NO_BROWSER} CI may not skip the browser tests.")
        pytest.skip(NO_BROWSER)
    front_end = "notebook" if where == "notebook" else "jupyterlab"
    with jupyterlab(front_end, where == "firefox", server_for(front_end)) as server:
        if server.is_firefox:
            try:
                server.browser.new_page().close()
            except Error as problem:
                if "unknown command" not in problem.message:
                    raise
                pytest.skip(f"This Playwright needs a newer Firefox. {problem.message}")
        yield server
