"""The one mechanism under every lab. docs/writing-labs.md shows how to write a lab with it."""

import asyncio
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

import ipywidgets
import matplotlib.style
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from bp_course.figures.still import Picture
from bp_course.figures.style import STYLE
from bp_course.language import _, current_language, listed, sentences, using_language
from bp_helpers import Network

from .canvas import Canvas
from .cells import close_with_this_cell
from .controls import Button, Slider, check, nearest_stop, put, read, typed_value
from .gestures import Area, Gesture, Pointer, merged
from .page import Page
from .view import View

REST, REST_IN_A_DRAG = 0.25, 1.5  # seconds without a move, after which a hand is at rest

Action = Callable[[], object]
Handler = Callable[[Pointer], object]


def button_key(name: str) -> str:
    """The form in which a button's `name` is compared: "New start" and "new_start" are the same button."""
    return name.casefold().replace(" ", "_")


class Lab(ABC):
    """Controls, a picture and a status line. A subclass writes `build`, `update` and `draw`.

    The constructor draws the first picture, so call it last in a subclass's `__init__`.

    Parameters
    ----------
    controls : mapping
        From each setting's name to a widget with a `value`, such as those of `bp_course.labs.controls`.
    buttons : mapping, optional
        From each button's key to a `controls.Button`, or from its label to its action.
    readouts : sequence of widgets
        Shown under the status line, for `draw` to fill.
    folded : collection of str
        The names of those controls and buttons that go behind "More controls". `fold.value = True` opens it.
    """

    description: str  # what the picture shows, for readers who cannot see it; marked with N_
    size = (9.6, 3.6)  # inches; above 4.4 high, controls and picture no longer fit a laptop's screen together
    network: Network  # the network on show, for the learner to take into the next cell

    def __init__(
        self,
        controls: Mapping[str, ipywidgets.Widget],
        buttons: Mapping[str, Button | Action] | None = None,
        readouts: Sequence[ipywidgets.Widget] = (),
        folded: Collection[str] = (),
    ) -> None:
        self.controls = dict(controls)
        self.description, self._language = _(self.description), current_language()
        self.status = ""
        self.areas: list[Area] = []
        self.buttons: dict[str, ipywidgets.Button] = {}
        self._actions: dict[str, Action] = {}
        for key, button in (buttons or {}).items():
            self._add_button(key, button if isinstance(button, Button) else Button(key, button))
        self._settings: dict[str, Any] = {}
        self._busy = False
        self._news_is_waiting = False
        self._in_motion = self._draw_is_hasty = False
        self._rest: asyncio.TimerHandle | None = None
        self._thread = threading.current_thread()
        self._loop: asyncio.AbstractEventLoop | None = None
        with suppress(RuntimeError):  # scripts and tests have no event loop
            self._loop = asyncio.get_running_loop()

        with matplotlib.style.context(STYLE, after_reset=True):
            self.canvas = Canvas(self.size)
            self.figure = self.canvas.figure
            sliders = [control for control in self.controls.values() if isinstance(control, Slider)]
            self._view = View(self.description, self.canvas.page_size, sliders, self._loop, self._on_news, self._go_on)
            hidden = [(self.buttons | self.controls)[name] for name in folded]
            self._page = Page(self.controls.values(), self.buttons.values(), self._view, readouts, hidden)
            self.fold = self._page.fold
            self._read_controls()
            self.build()
            self._settings = {}  # so that the first `update` is told of every control
            self.refresh()

        for control in self.controls.values():
            control.observe(self._on_move, "value")
        close_with_this_cell(self.close)

    # What a subclass writes

    @abstractmethod
    def build(self) -> None:
        """Puts axes and artists on `self.figure`, once. Those that will move are made with `animated=True`."""

    def update(self, changed: set[str]) -> None:  # noqa: B027
        """Computes what follows from the controls.

        Parameters
        ----------
        changed : set of str
            The names of the controls that have moved. The first call names them all.
        """

    @abstractmethod
    def draw(self) -> str:
        """Moves the artists, and returns the status line in plain words."""

    # What a subclass calls

    def listen(
        self,
        axes: Axes,
        label: str,
        *,
        drag: Handler | None = None,
        press: Handler | None = None,
        release: Handler | None = None,
        click: Handler | None = None,
        hover: Callable[[Pointer | None], object] | None = None,
        handles: Callable[[], ArrayLike] | None = None,
        anywhere: bool = False,
        step_through: bool = False,
        ink: float = 0,
    ) -> None:
        """Lets a mouse, a finger, a pen and the keyboard into an axes. The lab redraws after each gesture.

        Parameters
        ----------
        axes : matplotlib.axes.Axes
            Where the gestures are made.
        label : str
            A sentence that says what to do there, for screen readers and as a hint for the keyboard.
        drag, press, release : callable, optional
            Called with a `Pointer` in a drag, at its start and at its end.
        click : callable, optional
            Called with a `Pointer` after a press and release in one place.
        hover : callable, optional
            Called with a `Pointer` that passes over the axes or taps it, and with None when it leaves.
        handles : callable, optional
            Returns the (x, y) of each point that can be grabbed or pointed at. A drag then starts only on one of them.
        anywhere : bool
            Whether a drag may start anywhere although there are handles. `drag` is then called at the press too, as it
            is when there are none.
        step_through : bool
            Whether the arrow keys go from handle to handle, in place of moving a cursor.
        ink : float
            If above zero, the page shows a stroke of this width, in units of x, until the lab has drawn it.
        """
        given = {"drag": drag, "press": press, "release": release, "click": click, "hover": hover}
        handlers = {kind: handler for kind, handler in given.items() if handler}
        self.areas.append(Area(axes, label, handlers, handles, anywhere, step_through, ink))

    def slide(self, **values: float) -> None:
        """Moves sliders as a hand would: each to its nearest stop, and not past its ends.

        Parameters
        ----------
        **values : float
            The place for each slider, by its name.
        """
        self.move(**{name: nearest_stop(self.controls[name], value) for name, value in values.items()})

    def say(self, words: str) -> None:
        """Shows a status line at once, as before a long job.

        Parameters
        ----------
        words : str
            Plain text. It stays until the next frame.
        """
        self._view.say(words)

    @property
    def touch(self) -> str | None:
        """A token that is the same for all the moves of one drag, and None for a move made by code."""
        return self._view.touch

    @property
    def in_motion(self) -> bool:
        """Whether a hand is dragging, so that slow work can wait. A lab that is told so is drawn again at rest."""
        self._draw_is_hasty |= self._in_motion
        return self._in_motion

    # What a learner calls

    @property
    def settings(self) -> dict[str, Any]:
        """The value of every control, by name."""
        return dict(self._settings)

    def press(self, label: str) -> None:
        """Presses a button.

        Parameters
        ----------
        label : str
            The button's key or its label, such as "Step". Letter case does not matter.
        """
        keys = {button_key(button.description): key for key, button in self.buttons.items()}
        keys |= {button_key(key): key for key in self.buttons}
        if (key := keys.get(button_key(str(label)))) is None:
            if not self.buttons:
                raise ValueError(_("This lab has no button {label!r}, and no others.").format(label=label))
            labels = listed(button.description for button in self.buttons.values())
            text = _("This lab has no button {label!r}. It has: {labels}.")
            raise ValueError(text.format(label=label, labels=labels))
        self.refresh(self._actions[key])

    def move(self, **values: Any) -> None:
        """Moves controls, and redraws once. If one value is refused, none is taken.

        Parameters
        ----------
        **values
            The new value of each control, by its name in `settings`.
        """
        for name, value in values.items():
            if name not in self.controls:
                text = _("This lab has no control {name!r}. It has: {names}.")
                raise ValueError(text.format(name=name, names=listed(self.controls)))
            check(self.controls[name], value)

        def assign() -> None:
            for name, value in values.items():
                put(self.controls[name], value)

        if not self._busy:
            self._view.touch = None
        self.refresh(assign)

    def picture(self) -> Picture:
        """The current frame as a still picture."""
        return Picture(self.figure, self.description, self.canvas.png())

    def close(self) -> None:
        """Takes the lab off the page. Its network and settings can still be read."""
        self._page.close()

    def __repr__(self) -> str:
        return self.description

    def _ipython_display_(self) -> None:
        self._page.display(self.picture())

    # The mechanism

    def refresh(self, action: Action = lambda: None) -> None:
        """Does `action`, catches up with the controls, and redraws. An error is shown on the page, and raised."""
        if self._busy:  # called from within the lab's own code: the outer call will redraw
            action()
            return
        self._busy = True
        # A lab keeps to the language of its controls, whichever has been chosen since.
        language = nullcontext() if self._language == current_language() else using_language(self._language)
        try:
            with matplotlib.rc_context(STYLE), language:
                self._catch_up()
                action()
                self._catch_up()
                self.status = self.draw()
                self.canvas.show()
                self._view.show(self.canvas.packed_pixels(), self.status, [area.describe() for area in self.areas])
        except Exception as problem:
            self._fail(problem)
            raise
        finally:
            self._busy = False

    def _add_button(self, key: str, button: Button) -> None:
        self._actions[key] = button.action
        self.buttons[key] = ipywidgets.Button(description=button.label, button_style="primary" * button.primary)
        self.buttons[key].on_click(lambda _: self._on_loop(partial(self._refresh_from_page, button.action)))

    def _fail(self, problem: Exception) -> None:
        self.status = sentences(_("The lab stopped on an error."), f"{type(problem).__name__}: {problem}")
        self._view.say(self.status, is_error=True)

    def _go_on(self) -> None:  # noqa: B027
        """Called when the connection may have room for another frame."""

    def _read_controls(self) -> set[str]:
        before, self._settings = self._settings, {name: read(control) for name, control in self.controls.items()}
        return {name for name, value in self._settings.items() if name not in before or value != before[name]}

    def _catch_up(self) -> None:
        while changed := self._read_controls():  # `update` may itself move a control
            self.update(changed)

    # JupyterLab delivers events on a thread of their own. Matplotlib is not thread-safe, so they are handed to the
    # thread that runs the cells. Moves that arrive while it draws become one move, and no backlog can build up.

    def _on_loop(self, job: Action) -> None:
        if self._loop is None:
            job()
        else:
            self._loop.call_soon_threadsafe(job)

    def _on_move(self, _: object) -> None:
        if self._view.is_moving_a_slider:
            return  # its news follows
        if threading.current_thread() is self._thread:
            self.refresh()
        else:
            self._on_news()

    def _on_news(self) -> None:
        if not self._news_is_waiting:
            self._news_is_waiting = True
            self._on_loop(self._follow_news)

    def _follow_news(self) -> None:
        self._news_is_waiting = False
        news = list(self._view.news())
        kinds = {report["kind"] for message in news for report in message.get("gestures", [])}
        has_let_go = any("letGo" in message for message in news)
        self._in_motion = has_let_go or "drag" in kinds or any("slid" in message for message in news)
        self._refresh_from_page(partial(self._act_on, news))
        self._in_motion = False
        if has_let_go:
            self._view.sharpen_now()
        if self._rest is not None:
            self._rest.cancel()
        if self._draw_is_hasty and self._loop is not None:
            self._rest = self._loop.call_later(REST if has_let_go else REST_IN_A_DRAG, self._come_to_rest)

    def _come_to_rest(self) -> None:
        if self._view.is_sharpening and self._loop is not None:  # slow work would hold that up
            self._rest = self._loop.call_later(REST / 5, self._come_to_rest)
            return
        self._draw_is_hasty = False
        self._refresh_from_page(lambda: None)

    def _act_on(self, news: list[dict[str, Any]]) -> None:
        for message in news:
            if "width" in message:
                self.canvas.set_width(message["width"])
            for index, text in message.get("typed", {}).items():
                slider = self._view.sliders[int(index)]
                try:
                    put(slider, typed_value(slider, text))
                except ValueError as refusal:
                    self._view.refuse(int(index), str(refusal))
        for gesture in merged(Gesture(**report) for message in news for report in message.get("gestures", [])):
            self._catch_up()
            if gesture.area < len(self.areas):
                self.areas[gesture.area].handle(gesture)

    def _refresh_from_page(self, action: Action) -> None:
        try:
            self.refresh(action)
        except Exception:
            if self._loop is None:  # otherwise it is on the page already, and there is no cell to raise it in
                raise
