"""Practice: an exam sheet's question with fresh numbers, judged as an exercise that is worked by hand."""

import re
import secrets
from dataclasses import dataclass
from typing import Any

import numpy as np

from bp_course.checks import require_one_of
from bp_course.language import N_, _, listed
from bp_course.notes import Note
from bp_course.questions import KINDS, TOLERANCE, page_for
from bp_course.questions.arithmetic import printed
from bp_course.questions.page import Line, Page, typeset
from bp_helpers import Array

from .exercise import Mistake
from .notes import Verdict, not_yet
from .numbers import Numbers

# Each mistake is a substitution in the working, which is written as Python with one line for each blank.
MISTAKES = [
    (r"^(z.*) \+ \S+$", r"\1", N_("The bias is missing from the net input.")),
    (r"^(E.*) / 2$", r"\1", N_("The ½ is missing from the error.")),
    (r"np\.log\b", "np.log10", N_("Use the natural logarithm.")),
    (r"^(delta\w+ = )(\(?y.*)", r"\1-(\2)", N_("δ is ∂E/∂z, so it begins with y − t, not t − y.")),
    (r"^(delta2\w+ = \(y.*?\)) \* \(.*", r"\1", N_("The output unit's slope is missing from its δ.")),
    (r"^(delta1_\d = )(y_\d)(.*)", r"\1(\2\3) * \2 * (1 - \2)", N_("With cross-entropy, δ is y − t, with no slope.")),
    (r"^(delta1.*?) \* \((a|1 - a).*", r"\1", N_("The hidden unit's slope is missing from its δ.")),
    (r"^(delta1.*) \* 0$", r"\1", N_("A ReLU whose net input is negative has a slope of 0.")),
    (r"a(_\d) \* \(1 - a_\d\)", r"z1\1 * (1 - z1\1)", N_("The slope a(1 − a) takes the activation, not z.")),
    (r"\(1 - (\w+)\*\*2\)", r"\1 * (1 - \1)", N_("That is the sigmoid's slope. The slope of tanh is 1 − a².")),
    (r" \+ delta2_2 \* (\(.*?\)|[\d.]+)", "", N_("A hidden δ adds one term for each output.")),
    (
        r"^(delta1_(\d) = delta2_1 \* )(\S+)(?=(?s:.*?)^dw2_1\2 = (.*)\nstep\w+ = (\S+))",
        r"\1(\3 + \5 * \4)",
        N_("The hidden δ needs the old output weights: find every δ before you change any weight."),
    ),
    (r"^(step\w+ = )-", r"\1", N_("The step goes against the gradient: Δw = −η ∂E/∂w.")),
    (r"^(step\w+ = )-\S+ \* ", r"\1-", N_("The learning rate is missing from the step.")),
    (r" \+ \S+ \* step\w+$", "", N_("The second step also has the momentum term, α times the first step.")),
    (r"(\+ \S+ \* )step_", r"\1-d", N_("Momentum multiplies the last step, not the last gradient.")),
    (r"^(lambda\w+ = )2 \* ", r"\1", N_("The curvature is the second derivative, so it is twice the coefficient.")),
    (r"/ lambda_\d$", "/ min(lambda_1, lambda_2)", N_("The largest curvature sets the limit.")),
]
AS_PYTHON = {"×": "*", "−": "-", "²": "**2", "σ": "bp.sigmoid", "exp(": "np.exp(", "ln": "np.log", "tanh": "np.tanh"}
STYLE = """<style>
.bp-question .indices {display: inline-grid; font-size: 72%; line-height: 1; vertical-align: 0.6em}
.bp-question .formula {white-space: nowrap}
.bp-question svg {background: white; max-width: 100%; font-size: 17px; text-anchor: middle; dominant-baseline: central}
.bp-question path, .bp-question circle {fill: white; stroke: black}
.bp-question text {fill: black; stroke: white; stroke-width: 12px; stroke-linejoin: round; paint-order: stroke}
</style>"""  # not translated


@dataclass(frozen=True, repr=False)
class Sheet(Note):
    """Paragraphs with formulas between dollar signs, and a `diagram` after the first."""

    diagram: str = ""

    def _repr_html_(self) -> str:
        marked = re.sub(r"`([^`]+)`", r"<code>\1</code>", str(typeset(self.message)))
        first, *rest = (f'<p style="white-space:pre-wrap">{part}</p>' for part in marked.split("\n\n"))
        return f'{STYLE}<div class="bp-question mathjax_ignore">{first}{self.diagram}{"".join(rest)}</div>'


@dataclass(kw_only=True, eq=False)
class Question(Numbers):
    """A question from `practice`, with `check`, `hint` and `answer`. It shows itself as the last line of a cell."""

    page: Page
    asked: dict[str, Line]

    def _sheet(self) -> Sheet:
        parts = []
        for part in self.page.parts:
            blanks = [f"`{line.name}` = ${line.symbol}$" for line in part.lines if line.name in self.asked]
            parts.append(f"{part.heading}\n{listed(blanks)}")
        how = _("Round to four decimal places. Give any of your answers to `check`, in this form:")
        return Sheet("\n\n".join([self.page.task, *parts, f"{how}\n`{self.starter}`"]), self.page.diagram)

    def __repr__(self) -> str:
        return repr(self._sheet())

    def _repr_html_(self) -> str:
        return self._sheet()._repr_html_()

    def hint(self) -> Note:
        """The formulas."""
        return Sheet("\n\n".join("\n".join([part.heading, *part.formulas]) for part in self.page.parts))

    def answer(self) -> Note:
        """The working, line by line."""
        worked = [
            [part.heading, *(f"${line.symbol}$ = {line.working} = {printed(line.answer)}" for line in part.lines)]
            for part in self.page.parts
        ]
        return Sheet("\n\n".join(map("\n".join, worked)))

    def _judge(self, given: Any) -> Verdict:
        if not isinstance(given, dict) or given.keys() - self.asked.keys():
            return not_yet(_("Give a dict with some of these keys: {names}.").format(names=listed(self.asked)))
        return super()._judge(dict.fromkeys(self.asked, ...) | given)

    def _evaluate(self, name: str, part: Any) -> Array:
        """What the exam's key would accept counts as the key's own number."""
        value, key = super()._evaluate(name, part), float(self.asked[name].answer)
        return np.where((np.abs(value - key) <= float(TOLERANCE)) & (value * key >= 0), key, value)


def practice(kind: str = "sigmoid", seed: int | None = None) -> Question:
    """Give a question to work by hand, with fresh numbers. It has `check(answers)`, `hint()` and `answer()`.

    Parameters
    ----------
    kind : str, default "sigmoid"
        "sigmoid", "tanh", "relu", "two-outputs", "momentum", "softmax" or "stability".
    seed : int, optional
        Give one to get the same numbers again.
    """
    require_one_of("kind", kind, KINDS)
    page = page_for(kind, "practice", secrets.randbits(32) if seed is None else seed)
    # A table of updates repeats one calculation, so only some of its steps are asked for.
    asked = {
        line.name: line
        for part in page.parts
        for line in part.lines
        if not part.columns or re.match(r"step_w\d_(11|22)", line.name)
    }
    working = "\n".join(f"{line.name} = {line.term.text(0)}" for line in page.lines)
    for printed_form, python in AS_PYTHON.items():
        working = working.replace(printed_form, python)
    mistakes = [
        Mistake(message, {working: wrong})
        for pattern, replacement, message in MISTAKES
        if (wrong := re.sub(pattern, replacement, working, flags=re.MULTILINE)) != working
    ]
    solution = f"{working}\nanswers = dict({', '.join(f'{name}={name}' for name in asked)})"
    starter = "{" + ", ".join(f'"{name}": ...' for name in asked) + "}"
    texts: dict[str, Any] = {"name": "answers", "title": page.title, "task": page.task, "hints": []}
    return Question(**texts, starter=starter, solution=solution, mistakes=mistakes, page=page, asked=asked)
