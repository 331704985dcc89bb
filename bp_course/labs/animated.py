"""A lab that runs by itself: Play, Step and Reset."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import ipywidgets

from bp_course.language import _

from .controls import Button
from .lab import Action, Lab, button_key
from .view import Message


class AnimatedLab(Lab):
    """A `Lab` whose subclass writes `build`, `restart`, `advance` and `draw`. It starts paused, and plays on a page."""

    frames_per_second = 20.0
    live_settings: Collection[str] = ()  # these take effect in mid-run; any other control restarts the run

    def __init__(
        self,
        controls: Mapping[str, Any],
        buttons: Mapping[str, Button | Action] | None = None,
        readouts: Sequence[ipywidgets.Widget] = (),
        folded: Collection[str] = (),
    ) -> None:
        self.playing = False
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
        self.buttons["play"].label = _("Pause")
        self._view.announce_change()

    def pause(self) -> None:
        """Stops the run where it is."""
        self.playing = False
        self.buttons["play"].label = _("Play")
        self._view.announce_change()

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

    def _act_on(self, request: Message) -> None:
        super()._act_on(request)
        if request.get("advance") and self.playing:
            self.advance()

    def _state(self) -> Message:
        return super()._state() | {"framesPerSecond": self.frames_per_second if self.playing else 0}
