"""A built site behind a plain web server, and a reader who runs its lessons in Chromium."""

import ast
import os
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from browser.harness import NO_BROWSER, PANEL, SCREEN, Notebook, _launch, find_browser
from playwright.sync_api import sync_playwright

SITE = os.environ.get("BP_SITE")
NO_SITE = "Set BP_SITE to the folder of a site that `python3 start.py site --pyodide ARCHIVE` has built."
needs_site = pytest.mark.skipif(not SITE, reason=NO_SITE)
PATIENCE = 180  # seconds; Python has to load first
BELOW = "/courses/bp/"  # a site is seldom at the top of its host


class Server(ThreadingHTTPServer):
    """Serves `site` with no compression. `sent` has the size of each file sent, and `replaced` a file's stand-in."""

    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site, self.sent, self.replaced = Path(site).resolve(), [], {}
        self.address = f"http://127.0.0.1:{self.server_port}{BELOW}"


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, request, client, server):
        super().__init__(request, client, server, directory=server.site)

    def translate_path(self, path):
        file = Path(super().translate_path(path.removeprefix(BELOW)))
        return str(self.server.replaced.get(file.relative_to(self.server.site).as_posix(), file))

    def send_response(self, code, message=None):
        super().send_response(code, message)
        if code == 200:
            self.send_header("Cache-Control", "max-age=600")  # as GitHub Pages does

    def copyfile(self, source, output):
        self.server.sent.append((self.path, output.write(source.read())))

    def log_message(self, *_):
        pass


@contextmanager
def reader(site=SITE, firefox=False, **page_options):
    """Yields a `Reader` with an empty browser profile. `page_options` go to Playwright."""
    if find_browser() is None:
        pytest.fail(NO_BROWSER)
    with Server(site) as server, sync_playwright() as playwright, _launch(playwright, firefox) as browser:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Reader(server, browser.new_context(**{"viewport": SCREEN} | page_options))
        finally:
            server.shutdown()


class Reader:
    def __init__(self, server, context):
        self.server, self.context, self.requests = server, context, []
        context.set_default_timeout(PATIENCE * 1000)
        context.on("request", lambda request: self.requests.append(request.url))

    def visit(self, path):
        page = self.context.new_page()
        page.goto(self.server.address + path)
        return page

    def open(self, path):
        """Opens the notebook at `path` in the repository, and waits for Python."""
        return started(self.visit(f"run/lab/index.html?path={path}"))


class NotebookInPyodide(Notebook):
    def value(self, expression):
        """This kernel ignores `user_expressions`, so the value is printed."""
        printed = self.page.evaluate(
            f"""async code => {{
                const request = {PANEL}.sessionContext.session.kernel.requestExecute({{code, store_history: false}});
                let printed = "";
                request.onIOPub = ({{content}}) => void (printed += content.text ?? content.evalue ?? "");
                await request.done;
                return printed;
            }}""",
            f"print(repr(({expression})))",
        )
        return ast.literal_eval(printed)


def started(page):
    page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'", polling=200)
    return NotebookInPyodide(page, None)


def outputs(notebook, kind):
    """The notebook's outputs whose type is `kind`, as they would be saved."""
    cells = notebook.page.evaluate(f"{PANEL}.content.model.toJSON().cells")
    return [output for cell in cells for output in cell.get("outputs", []) if output["output_type"] == kind]
