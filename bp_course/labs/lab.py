"""The one mechanism under every lab. docs/writing-labs.md shows how to write a lab with it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets
import matplotlib.style
import traitlets
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from bp_course.figures.still import Picture
from bp_course.figures.style import STYLE
from bp_course.language import _, current_language, listed, sentences, using_language
from bp_helpers import Network

from .canvas import Canvas
from .cells import close_with_this_cell
from .controls import Button, Checkbox, Control
from .gestures import Area, Gesture, Pointer
from .page import Page
from .view import Message, View

FOLD = "More controls"  # not translated: it is the page's name for that button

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
        From each setting's name to one of `bp_course.labs.controls`, or to any widget with a `value`.
    buttons : mapping, optional
        From each button's key to a `controls.Button`, or from its label to its action.
    readouts : sequence of widgets
        Shown under the status line, for `draw` to fill.
    folded : collection of str
        The names of those controls and buttons that go behind "More controls". `fold.value = True` opens it.

    Attributes
    ----------
    touch : str or None
        A token that is the same for all the moves of one drag, and None for a move made by code.
    """

    description: str  # what the picture shows, for readers who cannot see it; marked with N_
    size = (9.6, 3.6)  # inches; above 4.4 high, controls and picture no longer fit a laptop's screen together
    network: Network  # the network on show, for the learner to take into the next cell

    def __init__(
        self,
        controls: Mapping[str, Any],
        buttons: Mapping[str, Button | Action] | None = None,
        readouts: Sequence[ipywidgets.Widget] = (),
        folded: Collection[str] = (),
    ) -> None:
        self.controls = dict(controls)
        self.buttons = {
            key: replace(button) if isinstance(button, Button) else Button(key, button)
            for key, button in (buttons or {}).items()
        }
        self.fold, self._folded = Checkbox(_("More controls"), False), list(folded)
        self.description, self._language = _(self.description), current_language()
        self.status = ""
        self.areas: list[Area] = []
        self.touch: str | None = None
        self._settings: dict[str, Any] = {}
        self._refusal: list[str] = []  # the name of a control, and why it did not take what was typed
        self._busy = self._has_failed = self._in_motion = self._draw_is_hasty = False
        self._in_view = {name: control for name, control in controls.items() if isinstance(control, Control)}
        self._in_view |= {FOLD: self.fold} if folded else {}

        with matplotlib.style.context(STYLE, after_reset=True):
            self.canvas = Canvas(self.size)
            self.figure = self.canvas.figure
            self._view = View(self.description, self.canvas, self._answer, self._state)
            widgets = {name: control for name, control in controls.items() if name not in self._in_view}
            self._page = Page(ipywidgets.VBox([*widgets.values(), self._view, *readouts]).add_class("bp-lab"))
            for layout in [widget.layout for name, widget in widgets.items() if name in folded]:
                traitlets.dlink((self.fold, "value"), (layout, "display"), {True: None, False: "none"}.get)
            self._read_controls()
            self.build()
            self._settings = {}  # so that the first `update` is told of every control
            self.refresh()

        for control in [*self.controls.values(), self.fold]:
            control.observe(lambda _change: self._view.on_main_thread(self.refresh), "value")
        close_with_this_cell(self.close)

    # What a subclass writes

    @abstractmethod
    def build(self) -> None:
        """Puts axes and artists on `self.figure`, once. Those that will move are made with `animated=True`."""

    def update(self, changed: set[str]) -> None:  # noqa: B027
        """Computes what follows from the controls. `changed` names those that have moved, and at first all of them."""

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
        """Moves the named sliders as a hand would: each to its nearest stop, and not past its ends."""
        self.move(**{name: self.controls[name].nearest_stop(value) for name, value in values.items()})

    def say(self, words: str) -> None:
        """Shows `words` as the status line at once, as before a long job. They stay until the next frame."""
        self._view.say(words)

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
        """Presses the button with this key or `label`, such as "Step". Letter case does not matter."""
        keys = {button_key(button.label): key for key, button in self.buttons.items()}
        keys |= {button_key(key): key for key in self.buttons}
        if (key := keys.get(button_key(str(label)))) is None:
            if not self.buttons:
                raise ValueError(_("This lab has no button {label!r}, and no others.").format(label=label))
            labels = listed(button.label for button in self.buttons.values())
            text = _("This lab has no button {label!r}. It has: {labels}.")
            raise ValueError(text.format(label=label, labels=labels))
        self.refresh(self.buttons[key].action)

    def move(self, **values: Any) -> None:
        """Gives new `values` to controls, named as in `settings`, and redraws. If one is refused, none is taken."""
        for name, value in values.items():
            if name not in self.controls:
                text = _("This lab has no control {name!r}. It has: {names}.")
                raise ValueError(text.format(name=name, names=listed(self.controls)))
            if name in self._in_view:
                self.controls[name].checked(value)

        def assign() -> None:
            for name, value in values.items():
                self.controls[name].value = value

        if not self._busy:
            self.touch = None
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
        still = self.picture()
        self._view.open_with(still.png)
        self._page.display(still)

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
                self._draw_is_hasty = False
                self._catch_up()
                action()
                self._catch_up()
                self.status, self._has_failed = self.draw(), False
                self.canvas.show()
                self._areas_shown = [area.describe() for area in self.areas]
        except Exception as problem:
            self._fail(problem)
            raise
        finally:
            self._busy = False
            self._view.announce_change()

    def _answer(self, request: Message) -> None:
        """Does what a `request` from the page asks. The view then sends the frame."""
        if request.get("keep"):
            self._page.renew(self.picture())
        if request.keys() & {"events", "width", "advance", "rest"}:
            if request["touch"] != self.touch:
                self._refusal = []
            self.touch, self._in_motion = request["touch"], request.get("moving", False)
            with suppress(Exception):  # it is in the status line, and there is no cell to raise it in
                self.refresh(partial(self._act_on, request))
            self._in_motion = False

    def _act_on(self, request: Message) -> None:
        if "width" in request:
            self.canvas.set_width(request["width"])
        for event in request.get("events", []):
            if "control" in event:
                control = self._in_view[event["control"]]
                try:
                    control.value = control.parsed(event["text"])
                except ValueError as refusal:
                    self._refusal = [event["control"], str(refusal)]
            elif "button" in event:
                self.buttons[event["button"]].action()
            elif event["area"] < len(self.areas):
                self.areas[event["area"]].handle(Gesture(**event))
            self._catch_up()

    def _state(self) -> Message:
        """All that the page shows, apart from the pixels."""
        return {
            "controls": [(name, control.describe()) for name, control in self._in_view.items()],
            "buttons": [(key, button.label, button.primary, button.hidden) for key, button in self.buttons.items()],
            "folded": self._folded,
            "values": {name: control.shown() for name, control in self._in_view.items()},
            "refusal": self._refusal,
            "status": [self.status, self._has_failed],
            "areas": self._areas_shown,
            "hasty": self._draw_is_hasty,
        }

    def _fail(self, problem: Exception) -> None:
        self.status = sentences(_("The lab stopped on an error."), f"{type(problem).__name__}: {problem}")
        self._has_failed = True

    def _read_controls(self) -> set[str]:
        before, self._settings = self._settings, {name: control.value for name, control in self.controls.items()}
        return {name for name, value in self._settings.items() if name not in before or value != before[name]}

    def _catch_up(self) -> None:
        while changed := self._read_controls():  # `update` may itself move a control
            self.update(changed)
