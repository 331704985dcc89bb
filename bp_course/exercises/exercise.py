"""What every exercise declares, whatever its kind."""

import linecache
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import cleandoc
from typing import Any, ClassVar

from .notes import Verdict, not_attempted


class Mistake:
    """A known wrong answer: what to tell the learner, and one or more ways to make it.

    Each way is an edit of the solution, `{old text: new text}`. An answer that gives the same results as an edited
    solution gets the message. Where results cannot tell, `when(answer)` decides, and the edits are its examples.
    """

    def __init__(self, message: str, *edits: Mapping[str, str], when: Callable[[Any], bool] | None = None) -> None:
        self.message, self.edits, self.when = message, edits, when

    def sources(self, solution: str) -> list[str]:
        found = []
        for edit in self.edits:
            source = solution
            for old, new in edit.items():
                if old not in source:
                    raise ValueError(f"{old!r} is not in the solution, so this mistake cannot be made: {self.message}")
                source = source.replace(old, new)
            found.append(source)
        return found


@dataclass(kw_only=True, eq=False)
class Exercise(ABC):
    name: str
    title: str
    task: str  # Markdown
    starter: str  # source, with ... for each blank
    solution: str  # source: both the reference and the worked answer
    hints: Sequence[str]
    mistakes: Sequence[Mistake] = ()
    alternatives: Sequence[str] = ()  # sources of right answers in other styles, for the tests
    variable: str = ""  # what the sources define and `check` is given; the name, unless told
    afterword: str = ""  # said when the answer passes

    imports: ClassVar[str] = "import numpy as np\n\nimport bp_helpers as bp"

    def __post_init__(self) -> None:
        self.task, self.starter, self.solution = cleandoc(self.task), _dedent(self.starter), _dedent(self.solution)
        self.alternatives = [_dedent(source) for source in self.alternatives]
        self.variable = self.variable or self.name

    @property
    def markdown_cell(self) -> str:
        help_line = f'*Stuck? Run `hint("{self.name}")` in a new cell, and again for the next hint.*'
        return f"### Exercise: {self.title}\n\n{self.task}\n\n{help_line}"

    @property
    def code_cell(self) -> str:
        return f'{self.starter}\n\ncheck("{self.name}", {self.variable})'

    @property
    def worked_answer(self) -> str:
        return self.solution

    def run(self, source: str) -> Any:
        """The value that `source` gives to the exercise's variable."""
        filename, namespace = f"<{self.name} {hash(source)}>", dict[str, Any]()
        # Registered as a notebook's cells are, so that its lines can be quoted.
        linecache.cache[filename] = (len(source), None, (source + "\n").splitlines(keepends=True), filename)
        exec(self.imports, namespace)
        exec(compile(source, filename, "exec"), namespace)
        return namespace[self.variable]

    def check(self, given: Any) -> Verdict:
        return not_attempted() if given is ... or given is None else self._judge(given)

    @abstractmethod
    def _judge(self, given: Any) -> Verdict: ...

    def _correct(self, detail: str = "") -> Verdict:
        return Verdict(" ".join(filter(None, ["Correct.", detail, self.afterword])), passed=True)

    def _recognise(self, given: Any) -> str:
        """The message of the first mistake whose own test says yes, if any."""
        return next((mistake.message for mistake in self.mistakes if mistake.when and mistake.when(given)), "")


def _dedent(source: str) -> str:
    return textwrap.dedent(source).strip()
