"""The kernel's side of a lab's view. It answers each request with one frame, and leaves all pacing to link.js."""

import asyncio
import base64
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bp_course.language import current_language

from .canvas import Canvas
from .encoding import Encoder
from .parts import PagePart, source

Message = dict[str, Any]


class View(PagePart):
    """A lab's controls, the picture on its `canvas`, which `description` names, and its status line.

    `act` is given each request, and `state` returns all that the page shows apart from the pixels.
    """

    _esm = source("elements.js", "link.js", "controls.js", "gestures.js", "view.js")
    _css = source("lab.css")

    def __init__(
        self, description: str, canvas: Canvas, act: Callable[[Message], None], state: Callable[[], Message]
    ) -> None:
        super().__init__(facts={"description": description, "language": current_language(), "size": canvas.page_size})
        self._canvas, self._act, self._state = canvas, act, state
        self._encoder = Encoder(canvas.page_size[0])
        self._on_page: Message = {}
        self._frames = 0
        self._is_answering = False
        self._thread = threading.current_thread()
        self._loop: asyncio.AbstractEventLoop | None = None
        with suppress(RuntimeError):  # scripts and tests have no event loop
            self._loop = asyncio.get_running_loop()
        self.on_msg(lambda _view, request, _buffers: self.on_main_thread(lambda: self._answer(request)))

    def on_main_thread(self, job: Callable[[], object]) -> None:
        """Does `job` on the cells' thread. JupyterLab has another for widgets, and Matplotlib is not thread-safe."""
        if self._loop is None or threading.current_thread() is self._thread:
            job()
        else:
            self._loop.call_soon_threadsafe(job)

    def open_with(self, png: bytes) -> None:
        """Gives a new page a `png` to show, because a kernel that is running a cell sends no frame."""
        self.facts = self.facts | {"state": self._state(), "png": base64.b64encode(png).decode("ascii")}

    def announce_change(self) -> None:
        """Tells the page that code has changed the lab, so that it asks for a frame."""
        if self._frames and not self._is_answering:
            self.send({"changed": True})

    def say(self, words: str) -> None:
        """Shows `words` as the status line until the next frame."""
        self._on_page.pop("status", None)
        self.send({"say": words})

    def _answer(self, request: Message) -> None:
        began, self._is_answering = time.perf_counter(), True
        try:
            self._act(request)
        finally:
            self._is_answering = False
        if "width" in request:  # a new page, a new size, or a page that has missed a frame
            self._on_page, self._encoder = {}, Encoder(self._canvas.page_size[0])

        pixels = self._canvas.packed_pixels()
        box, file = self._encoder.changed_box(pixels), b""
        frame = {"frame": self._frames + 1, "answers": request["id"], "moved": bool(box)}
        if box or (request["sharp"] and not self._encoder.is_sharp):
            frame["box"], file = self._encoder.encode(box, request["budget"], request["sharp"])
        state = self._state() | {"sharp": self._encoder.is_sharp, "shape": pixels.shape}
        changes = {key: value for key, value in state.items() if self._on_page.get(key) != value}
        self._on_page, self._frames = state, self._frames + 1
        # Two messages, because the time between their arrivals is how the page measures the connection.
        self.send(frame | {"changes": changes, "seconds": time.perf_counter() - began})
        if file:
            self.send({"picture": self._frames}, [file])
