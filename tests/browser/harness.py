"""Real JupyterLab in Chromium, for the browser tests, the lab benchmark and the README's animation."""

import ast
import base64
import io
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, nullcontext
from itertools import pairwise
from pathlib import Path

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

NO_BROWSER = "No Chromium found. Install it, or set BP_BROWSER to the path of Chromium, Chrome or Edge."
PATIENCE = 60  # seconds; the first cell may have to compile the training loop
SCREEN = {"width": 1366, "height": 768}
EVERYWHERE = ["jupyterlab", "notebook", "firefox"]  # for the `jupyter` fixture
SLIGHT = 12  # a `difference` that sharp compression explains
HANDLE = 16  # the width of a slider's handle, in pixels
PANEL = "window.jupyterapp?.shell.currentWidget"

expect.set_options(timeout=PATIENCE * 1000)


def find_browser():
    names = ["chromium", "chromium-browser", "google-chrome"]
    return os.environ.get("BP_BROWSER") or next(filter(None, map(shutil.which, names)), None)


def find_firefox():
    return os.environ.get("BP_FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")


@contextmanager
def jupyterlab(front_end="jupyterlab", firefox=False, server=None):
    """Starts a browser, and a server unless it is given one from `serving`. Yields a `JupyterLab`.

    `front_end` may also be "notebook", for Notebook 7.
    """
    with (
        nullcontext(server) if server else serving(front_end) as (address, token, folder),
        sync_playwright() as playwright,
        _launch(playwright, firefox) as browser,
    ):
        yield JupyterLab(browser, address, token, folder, front_end)


@contextmanager
def serving(front_end):
    """Starts a server on this machine, in an empty folder. Yields its address, its token and that folder."""
    with tempfile.TemporaryDirectory() as home, _server(Path(home), front_end) as (address, token):
        yield address, token, Path(home) / "notebooks"


def _launch(playwright, firefox):
    if firefox:  # this channel drives a stock Firefox
        return playwright.firefox.launch(channel="moz-firefox", executable_path=find_firefox())
    quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    return playwright.chromium.launch(executable_path=find_browser(), args=quiet)


@contextmanager
def _server(home, front_end):
    (home / "notebooks").mkdir()
    quiet = home / "settings" / "@jupyterlab" / "apputils-extension" / "notification.jupyterlab-settings"
    quiet.parent.mkdir(parents=True)
    quiet.write_text(json.dumps({"fetchNews": "false", "checkForUpdates": False}), encoding="utf-8")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, log = secrets.token_hex(), home / "server.log"
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
    }
    command = [sys.executable, "-m", front_end, "--no-browser", "--allow-root", "--expose-app-in-browser"]
    command += ["--ip=127.0.0.1", f"--port={port}", "--port-retries=0", "--LabApp.extension_manager=readonly"]
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=home / "notebooks", env=environment, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + PATIENCE
            while b"is running at" not in log.read_bytes():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8')}")
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}", token
        finally:
            server.terminate()


class JupyterLab:
    def __init__(self, browser, address, token, folder, front_end):
        self.browser, self.address, self._token, self.folder = browser, address, token, folder
        self._front_end, self.is_firefox = front_end, browser.browser_type.name != "chromium"

    @contextmanager
    def notebook(self, *sources, **page_options):
        """Opens a new notebook with these code cells, runs them all, and yields a `Notebook`.

        `page_options` go to Playwright: `device_scale_factor=2` or `has_touch=True`, for example.
        """
        name = f"lab-{secrets.token_hex(3)}"
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), self.folder / f"{name}.ipynb")
        with self.browser.new_page(**{"viewport": SCREEN} | page_options) as page:
            page.set_default_timeout(PATIENCE * 1000)
            place = "notebooks" if self._front_end == "notebook" else f"lab/workspaces/{name}/tree"
            page.goto(f"{self.address}/{place}/{name}.ipynb?token={self._token}")
            page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")
            notebook = Notebook(page, self.folder / f"{name}.ipynb")
            try:
                notebook.command("notebook:run-all-cells")
                yield notebook
            finally:
                page.evaluate(f"{PANEL}.sessionContext.shutdown()")


class Notebook:
    def __init__(self, page, path):
        self.page, self.path = page, path

    def command(self, name, **arguments):
        self.page.evaluate("([name, args]) => jupyterapp.commands.execute(name, args).then(() => 0)", [name, arguments])

    def cell(self, index):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def lab(self, index):
        """The lab in that cell's output, scrolled into view."""
        self.page.evaluate(f"({PANEL}).content.scrollToItem({index})")
        return LabOnPage(self.page, self.cell(index).locator(".jp-Cell-outputArea"), self.value)

    def select(self, index):
        self.page.evaluate(f"({PANEL}).content.activeCellIndex = {index}")

    def run(self, index):
        self.select(index)
        self.command("notebook:run-cell")

    def run_afresh(self, index):
        """Runs a lab's cell again, and waits for the old lab to go."""
        self.cell(index).locator(".bp-picture").evaluate_all("found => found.forEach(each => each.dataset.old = '')")
        self.run(index)
        expect(self.page.locator("[data-old]")).to_have_count(0)

    def restart(self):
        self.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")

    def reload(self):
        self.page.reload()
        self.page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status === 'idle'")

    def value(self, expression):
        """Evaluates a Python expression in the kernel. Its value must print as a literal."""
        reply = self.page.evaluate(
            f"""value => {PANEL}.sessionContext.session.kernel
                .requestExecute({{code: '', silent: true, user_expressions: {{value}}}})
                .done.then(reply => reply.content.user_expressions.value)""",
            expression,
        )
        if reply["status"] != "ok":
            raise RuntimeError(f"{expression} raised {reply['ename']}: {reply['evalue']}")
        return ast.literal_eval(reply["data"]["text/plain"])

    def wait_until(self, expression):
        """Waits for a Python expression to be true in the kernel."""
        deadline = time.monotonic() + PATIENCE
        while not self.value(f"bool({expression})"):
            assert time.monotonic() < deadline, f"never true: {expression}"
            self.page.wait_for_timeout(100)


class LabOnPage:
    def __init__(self, page, root, kernel_value):
        self.page, self.root, self._kernel_value = page, root, kernel_value
        self.picture, self.status = root.locator("canvas[data-frame], img:visible"), root.locator(".bp-status")
        self.sliders = root.locator(".bp-slider:visible, .widget-hslider:visible")  # the second is the benchmark's peer
        expect(root.locator(".jupyter-widgets .jp-RenderedImage, canvas[data-frame]")).to_be_visible()
        expect(self.picture).to_have_count(1)

    def button(self, label):
        return self.root.get_by_role("button").filter(has_text=re.compile(rf"^\s*{re.escape(label)}$"))

    def slider(self, label):
        return self.sliders.filter(has_text=label)

    def number(self, label):
        """The field beside a slider."""
        return self.slider(label).locator(".bp-number")

    def pixels(self):
        """The picture as the browser has decoded it."""
        return self.picture.evaluate("canvas => canvas.toDataURL()")

    def wait_until_sharp(self):
        expect(self.picture).to_have_attribute("data-sharp", "true")

    def wait_for_other_pixels(self, before):
        deadline = time.monotonic() + PATIENCE
        while self.pixels() == before:
            assert time.monotonic() < deadline, "the picture did not change"
            self.page.wait_for_timeout(50)

    def grab(self, slider):
        """Presses the mouse on a slider's handle."""
        slider.scroll_into_view_if_needed()
        self.pull(slider, self.position(slider), steps=1)
        self.page.mouse.down()

    def position(self, slider):
        """Where the handle is, from 0 to 1."""
        return slider.locator(".bp-track, .noUi-handle").evaluate(
            "({value, min, max, ariaValueNow}) => value ? (value - min) / (max - min) : ariaValueNow / 100"
        )

    def place(self, slider):
        """A function from a fraction of the slider's length to the pixel of the page where its handle would be."""
        track = slider.locator(".bp-track, .noUi-base").bounding_box()
        rim = HANDLE / 2 * slider.locator(".bp-track").count()
        return lambda part: (track["x"] + rim + part * (track["width"] - 2 * rim), track["y"] + track["height"] / 2)

    def pull(self, slider, fraction, steps=5):
        """Moves the mouse to that fraction of the slider's length, and does not let go."""
        self.page.mouse.move(*self.place(slider)(fraction), steps=steps)

    def release(self):
        self.page.mouse.up()

    def type(self, slider, text, key="Enter"):
        """Types over the number beside a slider."""
        slider.locator(".bp-number").click()
        self.page.keyboard.type(text)
        self.page.keyboard.press(key)

    def area(self, index=0):
        """The part of the picture that takes the gestures of the lab's `index`th call of `listen`."""
        return self.root.locator(".bp-area").nth(index)

    def point(self, point, area=0):
        """Turns a point in data coordinates into pixels of the page, and scrolls it into view."""
        is_it = f"each.description == {self.picture.get_attribute('aria-label')!r} and each._view.comm"
        lab = f"next(each for each in [*globals().values()] if 'areas' in dir(each) and {is_it})"
        ((across, up),) = self._kernel_value(f"{lab}.areas[{area}].fractions({list(map(float, point))}).tolist()")
        self.area(area).scroll_into_view_if_needed()
        box = self.area(area).bounding_box()
        return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]

    def hover(self, point, area=0):
        self.page.mouse.move(*self.point(point, area))

    def click(self, point, area=0, by="mouse"):
        self.drag(point, area=area, by=by)

    def drag(self, *points, area=0, by="mouse", steps=4):
        """Presses at the first point, moves through the rest and lets go. `by` is "mouse", "touch" or "pen"."""
        corners = [self.point(point, area) for point in points]
        path = [place for leg in pairwise(corners) for place in np.linspace(*leg, steps + 1)[1:].tolist()]
        stroke(self.page, [corners[0], *path], by)


def stroke(page, places, by="mouse"):
    """Presses at the first of these pixels of the page, moves through the rest and lets go."""
    if by == "mouse":
        page.mouse.move(*places[0])
        page.mouse.down()
        for place in places[1:]:
            page.mouse.move(*place)
        page.mouse.up()
        return
    if page.context.browser.browser_type.name != "chromium":
        pytest.skip("Only Chromium can be given a finger or a pen.")
    device = page.context.new_cdp_session(page)
    for phase, (x, y) in [(0, places[0]), *((1, place) for place in places[1:]), (2, places[-1])]:
        if by == "touch":
            kind, fingers = ["touchStart", "touchMove", "touchEnd"][phase], [{"x": x, "y": y}] * (phase < 2)
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        else:
            pen = {"pointerType": "pen", "button": "left", "buttons": int(phase < 2), "clickCount": 1, "x": x, "y": y}
            device.send(
                "Input.dispatchMouseEvent", {"type": ["mousePressed", "mouseMoved", "mouseReleased"][phase], **pen}
            )
    device.detach()


def decoded(png):
    """The pixels of a PNG, given in base 64 or as a data address."""
    return np.array(Image.open(io.BytesIO(base64.b64decode(png.rpartition(",")[2]))).convert("L"), float)


def difference(lab, notebook, name):
    """How far the page's picture is from that of the kernel's lab `name`: in the worst 8 by 8 block, of 255."""
    lab.wait_until_sharp()
    in_kernel = notebook.value(f"__import__('base64').b64encode({name}.canvas.png()).decode()")
    errors = np.abs(decoded(lab.pixels()) - decoded(in_kernel))
    return np.array(Image.fromarray(errors.astype(np.float32)).reduce(8)).max()
