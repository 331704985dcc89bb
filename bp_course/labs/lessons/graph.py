"""Lesson 14: the forward and the backward pass through the graph of a typed expression."""

from collections.abc import Mapping
from math import isfinite

import numpy as np
from matplotlib.patches import Rectangle

from bp_course.figures.graph import draw_arrow, places, routes, short, slope_label
from bp_course.figures.style import BLUE, FAINT, GREY, INK, RED
from bp_course.labs import controls
from bp_course.labs.lab import Lab
from bp_course.language import N_, _, listed, sentences

from .graph_tape import MOST_INPUTS, Arrow, Tape, bracketed
from .microscope import stage_buttons

SKIP_CONNECTION = "z = w*x; a = sigmoid(z); p = v*a; y = p + z; r = y - t; E = r^2/2"  # not translated
FIRST_VALUES = {"w": 0.5, "v": 3, "b": 1, "y": 3}  # by first letter; any other input begins at 2
SLIDERS = [f"input_{number}" for number in range(1, MOST_INPUTS + 1)]
BOX = 0.6  # a box's share of its column's width and of its row's height


class Graph(Lab):
    """Steps through the forward pass and the backward pass of an expression that you type.

    Parameters
    ----------
    expression : str, optional
        Up to 10 operations on up to 6 inputs, with + - * / ^, sigmoid, tanh, relu, exp, log, sin and cos. Steps may be
        named, as in "p = u*v; E = p*p". A name is a letter, or a letter and a number. The default is lesson 14's.
    inputs : mapping of str to float, optional
        Values from −10 to 10, by name. The sliders are `input_1`, `input_2`, ... in the order of first use.
    stage : int, default 0
        The stage to open at.

    Attributes
    ----------
    gradients : dict of str to float
        The derivative of the last step with respect to each node, by name.
    """

    description = N_("A computational graph. Each box has a value and a gradient, and each arrow has a local slope.")
    _has_new_stage = True

    def __init__(
        self, expression: str = SKIP_CONNECTION, inputs: Mapping[str, float] | None = None, stage: int = 0
    ) -> None:
        self._tape, self._values = Tape(expression), dict(inputs or {})
        if unknown := set(self._values) - {node.name for node in self._tape.inputs}:
            raise ValueError(_("The expression has no input {name}.").format(name=unknown.pop()))
        top_row = {
            "expression": controls.Text(_("expression"), expression, Tape),
            "stage": controls.int_slider(_("stage"), stage, 0, self._tape.last_stage),
        }
        super().__init__(top_row | {key: controls.slider("", 0, -10, 10, 0.1) for key in SLIDERS}, stage_buttons(self))

    def build(self) -> None:
        self.figure.set_layout_engine("none")
        self._axes = self.figure.add_axes((0, 0.11, 1, 0.82))
        key = _("In each box: the step, its value, and below that its gradient. On each arrow: the local slope.")
        self.figure.text(0.01, 0.98, key, va="top", color=GREY, size=9.5)
        self._working = self.figure.text(0.5, 0.05, "", ha="center", va="center", animated=True)

    def update(self, changed: set[str]) -> None:
        sliders = [self.controls[key] for key in SLIDERS]
        self._has_new_stage |= bool(changed & {"expression", "stage"})
        if "expression" in changed:
            self._tape = Tape(self.settings["expression"])
            self._lay_out()
            self.controls["stage"].max = self._tape.last_stage
            self.slide(stage=self.settings["stage"] if "stage" in changed else 0)
            for index, slider in enumerate(sliders):
                slider.hidden = index >= len(self._tape.inputs)
            for node, slider in zip(self._tape.inputs, sliders, strict=False):
                slider.description = _("input {name}").format(name=node.name)
                slider.value = self._values.get(node.name, FIRST_VALUES.get(node.name[0], 2))
        for node, slider in zip(self._tape.inputs, sliders, strict=False):
            node.number = self._values[node.name] = slider.value
        self._tape.run()
        self.gradients = {node.name: node.gradient for node in self._tape.nodes}

    def _lay_out(self) -> None:
        axes, place = self._axes, places(self._tape.nodes)
        paths = [corners for *_ends, corners in routes({node: place[node] for node in reversed(self._tape.nodes)})]
        low, high = np.vstack(paths).min(axis=0), np.vstack(paths).max(axis=0)
        (x, y), (columns, rows) = (low + high) / 2, np.maximum(high - low + 0.8, (6, 2.4))
        axes.clear()
        axes.set(xlim=(x - columns / 2, x + columns / 2), ylim=(y - rows / 2, y + rows / 2))
        axes.set_axis_off()
        size = min(12, 80 / columns, 36 / rows)  # of the text, in points
        self._boxes, self._texts, self._pieces, self._slopes = {}, {}, {}, {}
        for node, (x, y) in place.items():
            self._boxes[node] = Rectangle((x - BOX / 2, y - BOX / 2), BOX, BOX, fc="white" if node.parents else FAINT)
            axes.add_patch(self._boxes[node]).set_animated(True)
            heading, *_numbers = self._texts[node] = [
                axes.text(x, y + BOX * shift, "", color=colour, size=size, ha="center", va="center", animated=True)
                for shift, colour in [(0.3, INK), (0, INK), (-0.3, RED)]
            ]
            heading.set(text=node.step, size=size * min(1, 9 / len(node.step)))
        for arrow, corners in zip(self._tape.arrows, paths, strict=True):
            ends = self._boxes[arrow.parent], self._boxes[arrow.child]
            for is_backward in (False, True):
                self._pieces[arrow, is_backward] = draw_arrow(axes, corners, *ends, is_backward, GREY)
            self._slopes[arrow] = slope_label(axes, corners, "", 0.9 * size)
            self._slopes[arrow].set_animated(True)

    def draw(self) -> str:
        tape, stage = self._tape, self.settings["stage"]
        done, sent = tape.steps[:stage], tape.arrows[: max(stage - len(tape.steps) - 1, 0)]
        node, lit, colour, working = None, [], BLUE if stage <= len(tape.steps) else RED, ""
        if stage == 0:
            words = _("Only the inputs are known. Press Next to begin the forward pass.")
        elif colour == BLUE:
            node, lit = done[-1], [arrow for arrow in tape.arrows if arrow.child is done[-1]]
            working = f"{node.step} = {node.formula(with_numbers=True)} = {short(node.number)}"
            words = _("Forward pass: {working}. Its local slopes are kept for the way back.").format(working=working)
        elif not sent:
            node, working = done[-1], f"{tape.derivative(done[-1])} = 1"
            words = _("The backward pass begins at the result, whose gradient is 1.")
        elif stage < tape.last_stage:
            node, lit = sent[-1].parent, sent[-1].parent.leaving(sent)
            working, words = self._sent_back(lit)
        else:
            working = listed(f"{tape.derivative(each)} = {short(each.gradient)}" for each in tape.inputs)
            words = _("One backward pass has given every gradient: {gradients}.").format(gradients=working)

        self._working.set(text=working, color=colour, size=min(12, 1100 / (len(working) + 1)))
        for each, (_heading, value, gradient) in self._texts.items():
            self._boxes[each].set(edgecolor=colour if each is node else GREY, linewidth=2.2 if each is node else 1)
            value.set_text(short(each.number) if each in tape.inputs + done else "?")
            shares = [arrow.share for arrow in each.leaving(sent)]
            is_complete = colour == RED and len(shares) == len(each.leaving(tape.arrows))
            gradient.set_text(short(each.gradient) if is_complete else f"{short(sum(shares))} + ?" if shares else "")
        for arrow, label in self._slopes.items():
            label.set(text=short(arrow.slope), visible=arrow.child in done)
        # Arrows are slow to draw, so they are in the backdrop, and are left alone while only an input moves.
        for (arrow, is_backward), pieces in self._pieces.items() if self._has_new_stage else ():
            for piece in pieces:
                piece.set_visible(is_backward == (arrow in sent))
                if line := piece.arrow_patch:
                    line.set(color=colour if arrow in lit else GREY, linewidth=2.5 if arrow in lit else 1)
        self.figure.stale |= self._has_new_stage  # an arrow does not tell the figure of a new colour
        self._has_new_stage = False
        broken = [u for u in done if not isfinite(u.number + sum(slope for _parent, slope in u.parents))]
        warning = _("{step} or its slope is undefined or too large here. Move an input.")
        return sentences(words, warning.format(step=broken[0].step) if broken else "")

    def _sent_back(self, arrows: list[Arrow]) -> tuple[str, str]:
        """The arithmetic and the words for the last of these `arrows`, which are all that have reached its parent."""
        last, parent = arrows[-1], arrows[-1].parent
        text = _(
            "Backward pass: {child} sends {parent} its upstream gradient times the local slope: {product} = {share}."
        )
        products = [f"{bracketed(arrow.child.gradient)} × {bracketed(arrow.slope)}" for arrow in arrows]
        words = text.format(child=last.child.name, parent=parent.name, product=products[-1], share=short(last.share))
        working = f"{self._tape.derivative(parent)} = {' + '.join(products)}"
        if arrows != parent.leaving(self._tape.arrows):
            return f"{working} + ?", sentences(words, _("Another path is still to come, so this gradient must wait."))
        shares, total = " + ".join(bracketed(arrow.share) for arrow in arrows), short(parent.gradient)
        meeting = _("The paths meet here, and add up: {shares} = {total}.").format(shares=shares, total=total)
        return f"{working} = {total}", sentences(words, meeting if len(arrows) > 1 else "")
