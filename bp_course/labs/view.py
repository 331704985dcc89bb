"""The kernel's side of a lab's view: frames go to the page, and receipts, moves and gestures come back.

Messages from the page may arrive on a thread of their own. Frames are sent from the thread that runs the cells.
"""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import ipywidgets
import numpy as np
from numpy.typing import NDArray

from bp_course.language import current_language

from .controls import follow_hand
from .link import Link
from .parts import PagePart
from .patches import TILE, Patcher

Item = TypeVar("Item")
Message = dict[str, Any]


class View(PagePart):
    """The picture and the status line of a lab, and the way back from the page.

    `description` names the picture, `size` is its full size in CSS pixels, and `sliders` are those to follow.
    `loop` is the event loop of the cells' thread, if any. `on_news` is called when `news` has something for the lab,
    and `on_ready`, on the loop, when there may be room for another frame.
    """

    def __init__(
        self,
        description: str,
        size: tuple[int, int],
        sliders: Sequence[ipywidgets.Widget],
        loop: asyncio.AbstractEventLoop | None,
        on_news: Callable[[], object],
        on_ready: Callable[[], object],
    ) -> None:
        ids = [slider.add_class(f"bp-slider-{index}").model_id for index, slider in enumerate(sliders)]
        facts = {"description": description, "language": current_language(), "size": size, "sliders": ids, "tile": TILE}
        super().__init__(part="picture", facts=facts)
        self.sliders = sliders
        self.touch: str | None = None
        self.is_moving_a_slider = False
        self._loop, self._on_news, self._on_ready = loop, on_news, on_ready
        self._news: deque[Message] = deque()
        self._receipts: deque[tuple[int, float, float]] = deque()
        self._link = Link()
        self._patcher: Patcher | None = None
        self._has_page = False
        self._frame = 0
        self._state: Message = {}  # all but the pixels
        self._state_on_page: Message = {}
        self._timer: asyncio.TimerHandle | None = None
        self.on_msg(self._receive)

    @property
    def is_ready(self) -> bool:
        """Whether a new frame would go at once. A lab that has never been on a page has nothing to wait for."""
        return self._link.wait(time.perf_counter()) == 0

    @property
    def is_sharpening(self) -> bool:
        """Whether the page's picture is still coarse, and patches for it are getting through."""
        return self._patcher is not None and not (self._patcher.is_sharp or self._link.is_stuck(time.perf_counter()))

    def news(self) -> Iterator[Message]:
        """Takes the messages that wait for the lab. The next frame counts as the answer to them."""
        for message in _drained(self._news):
            if "width" in message:  # a new page, or a new size
                self._has_page, self._patcher, self._state_on_page = True, None, {}
                self._link.forget()
            self._state["answers"] = [message["page"], message["number"]]
            yield message

    def show(self, pixels: NDArray[np.uint32], status: str, areas: list[Message | None]) -> None:
        """Sends `pixels`, the `status` line and the descriptions of the `areas`, as soon as there is room."""
        if not self._has_page:
            return
        now = time.perf_counter()
        self._read_receipts()
        if self._link.is_stuck(now):
            self.send({"sent": self._frame})  # the page answers with a receipt, or asks for a whole frame
        if self._patcher is None or self._patcher.shape != pixels.shape:
            self._patcher = Patcher(pixels.shape)
        self._patcher.take(pixels, now)
        self._state.update(status=[status, False], areas=areas, shape=pixels.shape)
        self._send_frame()

    def sharpen_now(self) -> None:
        """Does not wait to see whether the picture is at rest, because the hand has let go."""
        if self._patcher is not None:
            self._patcher.rest(time.perf_counter())
            self._send_frame()

    def say(self, words: str, *, is_error: bool = False) -> None:
        """Shows `words` as the status line at once. `is_error` marks them as an error."""
        self._state["status"] = self._state_on_page["status"] = [words, is_error]
        self.send({"status": [words, is_error]})

    def refuse(self, slider: int, words: str) -> None:
        """Shows `words` at the slider with index `slider`, until the next touch."""
        self.send({"refusal": [slider, words]})

    def close(self) -> None:
        """Stops sending, and frees the copy of the picture."""
        self._has_page, self._patcher = False, None
        super().close()

    def _receive(self, _: object, message: Message, _buffers: object) -> None:
        if "painted" in message:
            self._receipts.append((message["painted"], time.perf_counter() - message["kept"], message["roundTrip"]))
        if "number" in message:
            self.touch, self.is_moving_a_slider = message["touch"], True
            try:
                for index, position in message.get("slid", {}).items():
                    follow_hand(self.sliders[int(index)], position)
            finally:
                self.is_moving_a_slider = False
            for index in message.get("adopted", []):
                self.sliders[index].send_state()  # the page rounded it to a stop when it first drew it
            self._news.append(message)
            self._on_news()
        if self._loop is not None:
            self._loop.call_soon_threadsafe(self._go_on)

    def _read_receipts(self) -> None:
        for receipt in _drained(self._receipts):
            self._link.received(*receipt)

    def _go_on(self) -> None:
        self._read_receipts()
        if self._patcher is not None and not self._patcher.has_changes:
            self._on_ready()  # a new frame comes before the sharpening of an old one
        self._send_frame()

    def _send_frame(self) -> None:
        if self._patcher is None:
            return
        now = time.perf_counter()
        changes = {key: value for key, value in self._state.items() if self._state_on_page.get(key) != value}
        if self._link.wait(now) == 0 and (changes or self._patcher.wait(now) == 0):
            is_fresh = self._patcher.has_changes or "status" in changes
            patches = self._patcher.patches(self._link.budget, now)
            buffers = [part for patch in patches for part in (patch.mask, patch.image)]
            self._frame += 1
            header = {"frame": self._frame, "patches": [[*patch.box, patch.shrink] for patch in patches]}
            header.update(
                changes, fresh=is_fresh, sharp=self._patcher.is_sharp, whole=not self._state_on_page.get("shape")
            )
            now = time.perf_counter()
            self._link.sent(self._frame, sum(map(len, buffers)), now)
            self.send(header, buffers)
            self._state_on_page = dict(self._state)
        self._wake_in(self._link.wait(now) or self._patcher.wait(now))

    def _wake_in(self, seconds: float) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = self._loop.call_later(seconds, self._go_on) if self._loop and seconds < math.inf else None


def _drained(queue: deque[Item]) -> Iterator[Item]:
    while queue:
        yield queue.popleft()
