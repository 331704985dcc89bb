"""A lab that runs by itself: Play, Step and Reset."""

import asyncio
import time
from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence

import ipywidgets

from .lab import Lab
from .receipt import Receipt

SHORTEST_REST = 0.004  # seconds between frames, in which the kernel can run a cell
FRAMES_PER_RECEIPT = 5  # so at most twice this many are on their way


class AnimatedLab(Lab):
    """A subclass writes `build`, `restart`, `advance` and `draw`. It starts paused, and a paused lab has no timer."""

    frames_per_second = 20.0
    live_settings: Collection[str] = ()  # these take effect in mid-run; any other control restarts the run

    def __init__(
        self,
        controls: Mapping[str, ipywidgets.Widget],
        buttons: Mapping[str, Callable[[], object]] | None = None,
        readouts: Sequence[ipywidgets.Widget] = (),
    ) -> None:
        self.playing = False
        self._timer: asyncio.TimerHandle | None = None
        self._receipt, self._frames_since_request = Receipt(self._on_receipt), 0
        transport = {"Play": self._play_or_pause, "Step": self._pause_and_step, "Reset": self.restart}
        super().__init__(controls, {**transport, **(buttons or {})}, [*readouts, self._receipt.widget])
        self.buttons["Play"].button_style = "primary"

    @abstractmethod
    def restart(self) -> None:
        """Goes back to the start of the run."""

    @abstractmethod
    def advance(self) -> None:
        """Does one frame's work. It calls `self.pause()` when the run is over."""

    def step(self) -> None:
        """What the Step button does: one frame's work, unless a subclass has a finer step."""
        self.advance()

    def update(self, changed: set[str]) -> None:
        if changed.difference(self.live_settings):
            self.restart()

    def play(self) -> None:
        self.playing = True
        self.buttons["Play"].description = "Pause"
        self._frames_since_request = 0
        self._schedule(0)

    def pause(self) -> None:
        self.playing = False
        self.buttons["Play"].description = "Play"
        self._cancel_timer()

    def close(self) -> None:
        self.pause()
        super().close()

    def _play_or_pause(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def _pause_and_step(self) -> None:
        self.pause()
        self.step()

    def _fail(self, problem: Exception) -> None:
        self.pause()
        super()._fail(problem)

    def _next_frame(self) -> None:
        self._timer = None
        if self._frames_since_request == FRAMES_PER_RECEIPT:
            if self._receipt.is_owed:
                return  # the page is behind, or closed
            self._receipt.request()
            self._frames_since_request = 0
        self._frames_since_request += 1
        began = time.perf_counter()
        self._refresh_from_loop(self.advance)
        if self.playing:
            self._schedule(max(1 / self.frames_per_second - (time.perf_counter() - began), SHORTEST_REST))

    def _on_receipt(self) -> None:
        if self._loop is not None:
            self._loop.call_soon_threadsafe(self._go_on_if_waiting)

    def _go_on_if_waiting(self) -> None:
        if self.playing and self._timer is None:
            self._schedule(0)

    def _schedule(self, delay: float) -> None:
        self._cancel_timer()
        if self._loop is not None:
            self._timer = self._loop.call_later(delay, self._next_frame)

    def _cancel_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
