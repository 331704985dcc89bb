"""Exercises whose answer is a function: one to write, or one with a bug to find."""

import ast
import contextlib
import inspect
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from bp_course.language import _
from bp_helpers import Array

from . import slips
from .blanks import blanks, is_all_blanks
from .calls import Call, source_tree
from .comparison import Compared, Unreadable, as_numbers, named
from .matching import Quantities, Results
from .notes import Verdict, not_attempted, not_yet, paragraphs


@dataclass(kw_only=True, eq=False)
class Function(Compared):
    """The answer is a function. A starter with no blanks makes it a bug hunt.

    Parameters
    ----------
    cases : callable
        ``cases(rng)`` gives the arguments of each test case, as tuples.
    returns : sequence of str
        The names of what the function returns, in order.
    may_change : sequence of str, optional
        The arguments that it may update in place.
    updates : mapping of str to str, optional
        For each result that is an argument plus a step, that argument, as in ``{"new_w": "w"}``. A wrong sign or
        factor is then looked for in the step.
    name, title, task, starter, solution, steps, hints, mistakes, alternatives, variable, afterword, tolerance, meanings
        As for every `Exercise`, and for `Numbers`.
    """

    cases: Callable[[np.random.Generator], Iterable[tuple[Any, ...]]]
    returns: Sequence[str]
    may_change: Sequence[str] = ()
    updates: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def arguments(self) -> list[tuple[Any, ...]]:
        """The arguments of each test case."""
        return list(self.cases(np.random.default_rng(0)))

    @cached_property
    def _parameters(self) -> list[str]:
        return list(inspect.signature(self.reference).parameters)

    def results(self, given: Any) -> Results:
        """What the function `given` returns in each test case; None where it gives no numbers."""
        return [self._read(Call.make(given, arguments)) for arguments in self.arguments]

    def _scalable(self, results: Results) -> Results:
        def step(name: str, new: Array, arguments: tuple[Any, ...]) -> Array:
            old = np.squeeze(arguments[self._parameters.index(self.updates[name])])
            return new.squeeze() - old if new.squeeze().shape == old.shape else new

        return [
            case and case | {name: step(name, case[name], arguments) for name in self.updates}
            for case, arguments in zip(results, self.arguments, strict=True)
        ]

    def _read(self, call: Call) -> Quantities | None:
        with contextlib.suppress(Unreadable):
            return self._quantities(call)
        return None

    def _quantities(self, call: Call) -> Quantities:
        if call.problem is not None:
            stopped = _("Your function stopped with {error}: {reason}").format(
                error=type(call.problem).__name__, reason=str(call.problem).strip()
            )
            raise Unreadable(paragraphs(stopped, call.line, self._advice(call)))
        if call.value is None:
            advice = _("Your function returned nothing. It needs to `return {names}`.").format(
                names=", ".join(self.returns)
            )
            if tree := source_tree(call.function):
                advice += "\n\n    " + _("its last line:  {source}").format(
                    source=ast.unparse(tree).splitlines()[-1].strip()
                )
            raise Unreadable(advice)
        return {name: as_numbers(name, part) for name, part in named(call.value, self.returns).items()}

    def _advice(self, call: Call) -> str:
        if call.place is None or call.problem is None:
            return _("It must take these arguments, in this order: `{names}`.").format(
                names=", ".join(self._parameters)
            )
        return slips.explain(call.problem, call.statement, call.variables) or call.shapes

    def _judge(self, given: Any) -> Verdict:
        if not callable(given):
            return not_yet(
                _("Give `check` the function itself, with no brackets after it: `{name}`.").format(name=self.variable)
            )
        first = Call.make(given, self.arguments[0])
        if isinstance(first.problem, NotImplementedError) or is_all_blanks(first.value):
            return not_attempted()
        # What the learner prints is shown for the first case only.
        with contextlib.redirect_stdout(io.StringIO()):
            verdict = self._judge_calls(given, [first, *(Call.make(given, case) for case in self.arguments[1:])])
        return replace(verdict, function=self._usable(given)) if verdict else self._allow_for_blanks(given, verdict)

    def _usable(self, given: Callable[..., Any]) -> Callable[..., Any]:
        """Results pass in many forms. A lesson gets them as they were read here, in the shapes of the solution's."""

        def function(*arguments: Any) -> Any:
            usual = self._quantities(Call.make(self.reference, arguments))
            found = named(given(*arguments), self.returns)
            parts = tuple(as_numbers(name, found[name]).reshape(usual[name].shape)[()] for name in self.returns)
            return parts if len(parts) > 1 else parts[0]

        return function

    def _allow_for_blanks(self, given: Callable[..., Any], verdict: Verdict) -> Verdict:
        """An untouched or unfinished function fails for a reason that is not worth reporting."""
        tree, starter = source_tree(given), source_tree(self.run(self.starter))
        if not isinstance(tree, ast.FunctionDef) or starter is None:
            return verdict
        blank = next(blanks(tree), None)
        if ast.dump(tree) == ast.dump(starter) or (isinstance(blank, ast.Expr) and blank is tree.body[-1]):
            return not_attempted() if blank else not_attempted(_("Find the bug, fix it and run the cell again."))
        return not_yet(_("There is still a blank to fill in:"), f"    {ast.unparse(blank)}") if blank else verdict

    def _judge_calls(self, given: Callable[..., Any], calls: list[Call]) -> Verdict:
        results, changed = [self._read(call) for call in calls], self._changed_argument(calls)
        try:
            for call in calls:
                self._quantities(call)
        except Unreadable as problem:
            causes = self._diagnose(given, results) or self._fails_like(calls, results)
            return not_yet(*causes, str(problem), *self._outside_values(given), changed)
        if wrong := self._wrong(results):
            causes = self._diagnose(given, results)
            return not_yet(*causes, self._report(results, wrong[0]), *self._outside_values(given), changed)
        if changed:
            return not_yet(changed)
        return self._correct(_("It passes all {count} test cases.").format(count=len(calls)))

    def _fails_like(self, calls: list[Call], results: Results) -> list[str]:
        """Names the mistake that raises the same errors in the same cases, if the other cases are right."""
        failures = [call.failure for call in calls]
        if self._wrong(results) or not any(failure and failure.sizes for failure in failures):
            return []
        fitting = {
            mistake
            for mistake in self.mistakes
            for function in map(self.run, mistake.sources(self.solution))
            if mistake.when is None
            and [Call.make(function, arguments).failure for arguments in self.arguments] == failures
            and not self._wrong(self.results(function))
        }
        return [_(fitting.pop().message)] if len(fitting) == 1 else []

    def _outside_values(self, given: Callable[..., Any]) -> list[str]:
        tree = source_tree(given)
        return list(slips.outside_values(given, tree)) if tree else []

    def _changed_argument(self, calls: list[Call]) -> str:
        for call, arguments in zip(calls, self.arguments, strict=True):
            for place in call.changed:
                if (name := self._parameters[place]) not in self.may_change:
                    return paragraphs(
                        _(
                            "Your function changed its argument `{name}` in place, so the caller's own copy changed "
                            "too. Operators such as `-=` overwrite an array. Give the result a new name, or use "
                            "`.copy()`."
                        ).format(name=name),
                        Call.make(call.function, arguments, locked=place).line,
                    )
        return ""

    def _mismatch(self, quantity: str, got: Array, wanted: Array) -> str:
        with np.errstate(invalid="ignore"):
            gaps = np.abs(got.reshape(wanted.shape) - wanted)
        worst = tuple(int(i) for i in np.unravel_index(gaps.argmax(), wanted.shape))
        mine, right = got.reshape(wanted.shape)[worst], wanted[worst]
        return (
            _(
                "{quantity} has the right shape but not the right values: "
                "in one test, entry {index} is {value:.6g}, not {right:.6g}."
            )
            if worst
            else _("{quantity} is {value:.6g}, not {right:.6g}, in one test.")
        ).format(quantity=quantity, index=list(worst), value=mine, right=right)
