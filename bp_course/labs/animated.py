"""A lab that runs by itself: Play, Step and Reset."""

import asyncio
import time
from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence

import ipywidgets

from bp_course.language import _

from .controls import Button
from .lab import Action, Lab, button_key

SHORTEST_REST = 0.004  # seconds between frames, in which the kernel can run a cell


class AnimatedLab(Lab):
    """A subclass writes `build`, `restart`, `advance` and `draw`. It starts paused, and a paused lab has no timer.

    Parameters
    ----------
    controls, buttons, readouts, folded
        As for `Lab`. The buttons come after those with the keys "play", "step" and "reset".
    """

    frames_per_second = 20.0
    live_settings: Collection[str] = ()  # these take effect in mid-run; any other control restarts the run

    def __init__(
        self,
        controls: Mapping[str, ipywidgets.Widget],
        buttons: Mapping[str, Button | Action] | None = None,
        readouts: Sequence[ipywidgets.Widget] = (),
        folded: Collection[str] = (),
    ) -> None:
        self.playing = False
        self._timer: asyncio.TimerHandle | None = None
        transport: dict[str, Button | Action] = {
            "play": Button(_("Play"), self._play_or_pause, primary=True),
            "step": Button(_("Step"), self._pause_and_step),
            "reset": Button(_("Reset"), self.restart),
        }
        for key, button in (buttons or {}).items():
            if button_key(key) in transport:
                key, button = button_key(key), button if isinstance(button, Button) else Button(key, button)
            transport[key] = button
        super().__init__(controls, transport, readouts, folded)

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
        """Restarts the run, unless all the controls named in `changed` are in `live_settings`."""
        if changed.difference(self.live_settings):
            self.restart()

    def play(self) -> None:
        """Starts the run, or goes on with it."""
        self.playing = True
        self.buttons["play"].description = _("Pause")
        self._schedule(0)

    def pause(self) -> None:
        """Stops the run where it is."""
        self.playing = False
        self.buttons["play"].description = _("Play")
        self._cancel_timer()

    def press(self, label: str) -> None:
        """Presses the button with this key or `label`. While the lab plays, "Pause" is a key too."""
        super().press("play" if self.playing and button_key(str(label)) == "pause" else label)

    def close(self) -> None:
        """Pauses, and takes the lab off the page."""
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
        if not self._view.is_ready:
            return  # the page is behind, or closed
        began = time.perf_counter()
        self._refresh_from_page(self.advance)
        if self.playing:
            self._schedule(max(1 / self.frames_per_second - (time.perf_counter() - began), SHORTEST_REST))

    def _go_on(self) -> None:
        if self.playing and self._timer is None:
            self._next_frame()

    def _schedule(self, delay: float) -> None:
        self._cancel_timer()
        if self._loop is not None:
            self._timer = self._loop.call_later(delay, self._next_frame)

    def _cancel_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
