"""What every exercise declares, whatever its kind."""

import linecache
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from inspect import cleandoc
from typing import Any, ClassVar

from bp_course.language import _, sentences, translate_comments

from .notes import Verdict, not_attempted


class Mistake:
    """A known wrong answer: what to tell the learner, and one or more ways to make it.

    Parameters
    ----------
    message : str
        Whole sentences for the learner. Backticks mark code.
    *edits : mapping of str to str
        Each is one way to make the mistake, as an edit of the solution: ``{old text: new text}``. An answer gets the
        message if it gives the same results as an edited solution, or a multiple of them, or fails in the same way.
    when : callable, optional
        Where results cannot tell, ``when(answer)`` decides, and the edits are only examples for the tests.
    any_rate : bool, default False
        Whether the edits turn a gradient into a step, whose learning rate may be any other.
    """

    def __init__(
        self, message: str, *edits: Mapping[str, str], when: Callable[[Any], bool] | None = None, any_rate: bool = False
    ) -> None:
        self.message, self.edits, self.when, self.any_rate = message, edits, when, any_rate

    def sources(self, solution: str) -> list[str]:
        """The source `solution` with each edit made in turn."""
        found = [edited(solution, edit) for edit in self.edits]
        if None in found:
            problem = "An edit's text is not in the solution, so this mistake cannot be made"  # not translated
            raise ValueError(f"{problem}: {self.message}")
        return list(filter(None, found))


def edited(source: str, edit: Mapping[str, str]) -> str | None:
    """`source` with each old text in `edit` replaced by the new; None if one of them is not there."""
    for old, new in edit.items():
        if old not in source:
            return None
        source = source.replace(old, new)
    return source


@dataclass(kw_only=True, eq=False)
class Exercise(ABC):
    """What every kind of exercise declares. The kinds are `Numbers`, `Expression`, `Function` and `Target`.

    Parameters
    ----------
    name : str
        The name that `check` takes. It is unique in the course.
    title : str
        The heading.
    task : str
        What to do, in Markdown.
    starter : str
        The source that the learner begins with, with ``...`` for each blank.
    solution : str
        The source of a right answer. It is both the reference and the worked answer. Like the starter, it may use
        `np`, `bp` and, in an `Expression`, `sp`, but nothing else from the lesson.
    steps : str, optional
        The derivation, a line for each step, which `answer` shows before the solution.
    hints : sequence of str
        Two or more, gentlest first, in plain text. Backticks mark code.
    mistakes : sequence of Mistake, optional
        The wrong answers that the checker can name.
    alternatives : sequence of str, optional
        Sources of right answers in other styles, for the tests.
    variable : str, optional
        What the sources define and `check` is given, if that is not `name`.
    afterword : str, optional
        What to say when the answer passes.
    """

    name: str
    title: str
    task: str
    starter: str
    solution: str
    hints: Sequence[str]
    mistakes: Sequence[Mistake] = ()
    alternatives: Sequence[str] = ()
    variable: str = ""
    afterword: str = ""
    steps: str = ""

    imports: ClassVar[str] = "import numpy as np\n\nimport bp_helpers as bp"  # not translated

    def __post_init__(self) -> None:
        self.task, self.starter, self.solution = cleandoc(self.task), _dedent(self.starter), _dedent(self.solution)
        self.alternatives = [_dedent(source) for source in self.alternatives]
        self.variable, self.steps = self.variable or self.name, cleandoc(self.steps)

    @property
    def markdown_cell(self) -> str:
        """The exercise's first cell: its heading, its task, and how to ask for a hint."""
        heading = _("Exercise: {title}").format(title=_(self.title))
        help_line = _('*Stuck? Run `hint("{name}")` in a new cell, and again for the next hint.*').format(
            name=self.name
        )
        return f"### {heading}\n\n{self._instructions()}\n\n{help_line}"

    def _instructions(self) -> str:
        return _(self.task)

    @property
    def code_cell(self) -> str:
        """The exercise's second cell: the starter, and the call of `check`."""
        return f'{translate_comments(self.starter)}\n\ncheck("{self.name}", {self.variable})'

    @property
    def worked_answer(self) -> str:
        """The source that `answer` shows."""
        return translate_comments(self.solution)

    def texts(self) -> Iterator[str]:
        """Every declared text that a learner may read, in English. These are the messages to translate."""
        comments: list[str] = []

        def collect(words: str) -> str:
            comments.append(words)
            return words

        translate_comments(f"{self.starter}\n{self.solution}", collect)
        messages = [mistake.message for mistake in self.mistakes]
        yield from filter(None, [self.title, self.task, *comments, *self.hints, *messages, self.afterword, self.steps])

    def run(self, source: str) -> Any:
        """The value that `source` gives to the exercise's variable."""
        return self._execute(source)[self.variable]

    def _execute(self, source: str) -> dict[str, Any]:
        filename, namespace = f"<{self.name} {hash(source)}>", dict[str, Any]()
        # Registered as a notebook's cells are, so that its lines can be quoted.
        linecache.cache[filename] = (len(source), None, (source + "\n").splitlines(keepends=True), filename)
        exec(self.imports, namespace)
        exec(compile(source, filename, "exec"), namespace)
        return namespace

    def check(self, given: Any) -> Verdict:
        """The verdict on the answer `given`."""
        return not_attempted() if given is ... or given is None else self._judge(given)

    @abstractmethod
    def _judge(self, given: Any) -> Verdict: ...

    def _correct(self, detail: str = "") -> Verdict:
        return Verdict(sentences(_("Correct."), detail, _(self.afterword)), passed=True)

    def _recognise(self, given: Any) -> Mistake | None:
        """The first mistake whose own test says yes."""
        return next((mistake for mistake in self.mistakes if mistake.when and mistake.when(given)), None)


def _dedent(source: str) -> str:
    return textwrap.dedent(source).strip()
