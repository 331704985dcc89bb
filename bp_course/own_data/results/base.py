"""The part of a result that does not depend on whether it predicts numbers or classes."""

import base64
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib import resources
from pathlib import Path
from typing import Any, ClassVar, Self

import jinja2
import numpy as np
import pandas as pd
from markupsafe import Markup

from bp_course.figures.still import SCREEN_DPI, Picture
from bp_course.files import FilePath, write_whole
from bp_course.language import N_, _, current_language, listed
from bp_course.own_data import plots
from bp_course.own_data.learning.evidence import Evidence
from bp_course.own_data.learning.model import Model
from bp_helpers import Array

from .formats import html_table, spreadsheet_csv

MOST_REPORTED_ROWS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    """A fitted `model`, its answers for the rows `new`, the printed `notes`, and the `evidence` for each target.

    `samples` gives the index and the time of each training row. `method` and `table_notes` are for the report.
    `added_names` stand among the user's own column names, but are the course's words.
    """

    model: Model
    new: pd.DataFrame
    notes: list[str]
    evidence: list[Evidence]
    samples: pd.DataFrame
    method: list[str]
    table_notes: list[str]
    added_names: Sequence[str] = field(default=(), kw_only=True)
    _is_translated: bool = field(default=False, kw_only=True)

    TITLE: ClassVar[str]
    METRICS_MEANING: ClassVar[str]
    IMPORTANCE_MEANING: ClassVar[str]

    @property
    @abstractmethod
    def predictions(self) -> pd.DataFrame:
        """A row for each row of `new`, and a column for each target."""

    @property
    @abstractmethod
    def summary(self) -> pd.DataFrame:
        """The time and the inputs of each new row, and then what is predicted for it."""

    @property
    @abstractmethod
    def metrics(self) -> pd.DataFrame:
        """How well the model and its baselines predict the training rows and the held-back rows."""

    @property
    @abstractmethod
    def backtest(self) -> pd.DataFrame:
        """One measure of the model and of each baseline on the held-back rows, with a column for each target."""

    @abstractmethod
    def plot(self) -> Picture:
        """The main picture of the result."""

    @abstractmethod
    def _error(self, predicted: Array, actual: np.ndarray) -> float: ...

    @abstractmethod
    def _pictures(self) -> list[Picture]: ...

    def _metric_tables(self) -> list[pd.DataFrame]:
        return [self.metrics]

    @property
    def translated(self) -> Self:
        """The same result, whose tables have their headings in the language in use. For reading, not for programs."""
        words: dict[Any, str] = {name: _(name) for name in self.added_names}
        new = self.new.rename(columns=words).rename_axis(index=words)
        return replace(self, new=new, samples=self.samples.rename(columns=words), _is_translated=True)

    def _word(self, heading: str) -> str:
        return _(heading) if self._is_translated else heading

    @property
    def _added_words(self) -> dict[str, str]:
        return {name: self._word(name) for name in self.added_names}

    @property
    def _methods(self) -> pd.Index:
        return pd.Index(map(self._word, self.evidence[0].labels.values()))

    def _by_rows(self, found: dict[Any, dict[str, float]], levels: list[str]) -> pd.DataFrame:
        """Levels in the order of first use, so that pandas takes the rows for sorted and `loc` does not warn."""
        codes, names = zip(*(pd.factorize(pd.Series(level)) for level in zip(*found, strict=True)), strict=True)
        return pd.DataFrame(list(found.values()), pd.MultiIndex(names, codes, names=list(map(self._word, levels))))

    def _shown(self, values: np.ndarray) -> np.ndarray:
        return values

    @property
    def outside(self) -> pd.DataFrame:
        """How far each input of `new` lies outside its training range, in widths of that range."""
        return self.model.outside(self.new)

    @property
    def held_back(self) -> pd.DataFrame:
        """Each held-back prediction beside the actual value and the baselines', under its row's label in the table."""
        tables = []
        for each in self.evidence:
            held = each.held_back
            columns = {N_("target"): each.target} if len(self.evidence) > 1 else {}
            columns |= {} if held.steps is None else {N_("steps ahead"): held.steps}
            columns |= {N_("actual"): self._shown(held.actual)}
            columns |= {each.labels[role]: self._shown(predicted) for role, predicted in held.predicted.items()}
            rows = self.samples.iloc[held.rows]
            tables.append(
                pd.concat([rows, pd.DataFrame(columns, rows.index, copy=True).rename(columns=self._word)], axis=1)
            )
        return pd.concat(tables)

    @property
    def importance(self) -> pd.DataFrame:
        """Each input's permutation importance: how much the held-back error rises when it alone is shuffled."""
        rises = pd.concat([each.importance(self._error) for each in self.evidence], axis=1, keys=self.model.targets)
        return rises.rename(index=self._added_words)

    @property
    def validation(self) -> pd.DataFrame:
        """The error of each candidate in validation. No hidden units means the plain model alone."""
        errors = [{one[:3]: error for one, error in each.validation.items() if not one.naive} for each in self.evidence]
        table = pd.concat(map(pd.Series, errors), axis=1, keys=self.model.targets)
        table = table.rename_axis([self._word(name) for name in (N_("hidden"), N_("decay"), N_("anchored"))])
        return table if table.index.get_level_values(-1).any() else table.droplevel(-1)

    @property
    def architecture(self) -> str:
        """The model in words, with a line for each target."""
        return "\n".join(each.architecture for each in self.evidence)

    def plot_training(self) -> Picture:
        """The training curve: the loss after each epoch, for each start."""
        return plots.training_picture(self.evidence)

    def plot_importance(self) -> Picture:
        """`importance` as bars, the most important input first."""
        return plots.importance_picture(self.translated.importance, _(self.IMPORTANCE_MEANING))

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Save the model as JSON, for `load_model`.

        Parameters
        ----------
        path : str or path
            The file to write.
        overwrite : bool, default False
            Whether to replace a file that has other content.
        """
        self.model.save(path, overwrite=overwrite)

    def export(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write `summary` as CSV that Excel opens.

        Parameters
        ----------
        path : str or path
            The file to write, with a name that ends in .csv.
        overwrite : bool, default False
            Whether to replace a file that has other content.
        """
        if Path(path).suffix.lower() in (".xlsx", ".xls"):
            raise ValueError(_("An export is CSV, which Excel opens only under a name that ends in .csv."))
        write_whole(path, spreadsheet_csv(self.summary), overwrite)

    def report(self, path: FilePath, *, title: str | None = None, overwrite: bool = False) -> None:
        """Write one HTML file with the data notes, method, architecture, metrics, pictures and predictions.

        Parameters
        ----------
        path : str or path
            The file to write, with a name that ends in .html. It needs no other file.
        title : str, optional
            The heading. The default names the targets.
        overwrite : bool, default False
            Whether to replace a file that has other content.
        """
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(_("A report is a web page, so its name must end in .html. A browser can print it as PDF."))
        write_whole(path, self.report_html(title).encode(), overwrite)

    def report_html(self, title: str | None = None) -> str:
        """The page that `report` writes, with this `title`."""
        source = (resources.files(__package__) / "report.html").read_text(encoding="utf-8")
        pictures = [
            {
                "data": base64.b64encode(each.png).decode("ascii"),
                "description": each.description,
                "width": round(each.figure.get_figwidth() * SCREEN_DPI),
            }
            for each in (self.plot(), *self._pictures(), self.plot_training(), self.plot_importance())
        ]
        shown = self.translated
        return jinja2.Template(source, autoescape=True).render(
            _=_,
            language=current_language(),
            title=title or _(self.TITLE).format(targets=listed(self.model.targets)),
            notes=[*self.table_notes, *self.notes],
            method=map(_, self.method),
            inputs=listed(shown._added_words.get(name, name) for name in self.evidence[0].places),
            evidence=self.evidence,
            metrics_meaning=_(self.METRICS_MEANING),
            metrics=[html_table(table) for table in shown._metric_tables()],
            pictures=pictures,
            predictions=html_table(shown.summary.head(MOST_REPORTED_ROWS), index=False) if len(self.new) else "",
            left_out=max(len(self.new) - MOST_REPORTED_ROWS, 0),
        )

    def __repr__(self) -> str:
        with pd.option_context("display.unicode.east_asian_width", True):
            return "\n\n".join(["\n".join(self.notes), *map(repr, self._tables())])

    def _repr_html_(self) -> str:
        notes = Markup().join(Markup("<li>{}</li>").format(note) for note in self.notes)
        tables = Markup().join(html_table(table, max_rows=12) for table in self._tables())
        return f'<div class="mathjax_ignore tex2jax_ignore"><ul>{notes}</ul>{tables}</div>'

    def _tables(self) -> list[pd.DataFrame]:
        shown = self.translated
        return [shown.summary, shown.backtest] if len(self.new) else [shown.backtest]
