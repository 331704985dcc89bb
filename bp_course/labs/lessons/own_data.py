"""Lesson 11: upload a table, pick its columns, and get a forecast or a class, with a report."""

from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd

from bp_course.files import write_whole
from bp_course.labs import controls
from bp_course.labs.lab import Lab
from bp_course.language import N_, _, pgettext, sentences
from bp_course.own_data import plots
from bp_course.own_data.classifying import Classification, classify
from bp_course.own_data.forecasting import Forecast, forecast
from bp_course.own_data.results.formats import spreadsheet_csv
from bp_course.own_data.suggestions import Job, Suggestions
from bp_course.own_data.tables import parse_table
from bp_course.own_data.tables.limits import MAX_BYTES
from bp_course.own_data.tables.notes import first_few
from bp_course.own_data.tables.numerals import DecimalMarkError
from bp_course.own_data.tables.typed_rows import read_rows, split_rows, write_cell
from bp_course.own_data.tables.workbooks import sheet_names
from bp_course.own_data.time import DateOrderError
from bp_course.problems import datasets

from .own_data_parts import Ticks, as_list, as_table, link, text_box

# The job that each shipped table opens with, and its target and inputs for each job.
EXAMPLES: dict[str, dict[Job, tuple[str, list[str]]]] = {
    N_("traffic"): {Job.HORIZON: ("passengers", []), Job.INPUTS: ("passengers", ["people", "vehicles", "road_area"])},
    N_("sunspots"): {Job.HORIZON: ("sunspots", [])},
    N_("penguins"): {
        Job.CLASSES: ("species", ["bill_length_mm", "flipper_length_mm"]),
        Job.INPUTS: ("body_mass_g", ["species", "sex", "flipper_length_mm"]),
    },
}
UPLOADED = "your file"  # not translated: it is a key, and the menu shows the name of the file
READING = {"table", "sheet", "decimal", "day_first", "codes"}
MOST_CELLS_UNASKED = 20_000  # a larger table waits for the button, so that each tick does not start a long job
LONGEST_HORIZON = 60


def _menu(label: str, value: Any, options: dict[str, Any]) -> ipywidgets.Dropdown:
    return ipywidgets.Dropdown(description=label, value=value, options=list(options.items()))


class OwnData(Lab):
    """Forecast or classify from a spreadsheet, with no code.

    Parameters
    ----------
    table : {"traffic", "sunspots", "penguins"}
        The example to open with.

    Attributes
    ----------
    table : pandas.DataFrame
        The table as it was read.
    result : Forecast, Classification or None
        What `forecast` or `classify` returned, or None while there is no result.
    """

    description = N_("Left: a backtest against two baselines. Right: the data and the forecast, or a confusion matrix.")
    size = (9.6, 3.3)

    def __init__(self, table: str = "traffic") -> None:
        self.table = pd.DataFrame()
        self.result: Forecast | Classification | None = None
        self._suggestions = Suggestions(self.table)
        self._problem, self._report_link = "", ""
        self._doubt = ""  # the control that would settle how to read the file
        self._is_new_table = True
        self._seen: dict[str, Any] = {}
        self._ticks, self._report = Ticks(), ipywidgets.HTML()
        horizon = ipywidgets.IntSlider(5, 1, LONGEST_HORIZON, description=pgettext("slider", "steps ahead"))
        horizon.continuous_update = False
        sizes = {_("chosen by validation"): 0} | {str(size): size for size in (*range(1, 17), 20, 24, 32, 64)}
        jobs = {_("the next steps"): Job.HORIZON, _("a number"): Job.INPUTS, _("a class"): Job.CLASSES}
        marks = {_("not said"): "", pgettext("decimal mark", "point"): ".", pgettext("decimal mark", "comma"): ","}
        super().__init__(
            {
                "upload": controls.upload(_("Upload a table"), most_bytes=MAX_BYTES),
                "table": _menu(_("table"), table, controls.translated(EXAMPLES)),
                "sheet": _menu(_("sheet"), "", {_("the largest"): ""}),
                "decimal": _menu(_("decimal mark"), "", marks),
                "day_first": _menu(_("dates"), "", {_("not said"): "", _("day first"): True, _("month first"): False}),
                "job": _menu(_("predict"), Job.INPUTS, jobs),
                "target": ipywidgets.Dropdown(
                    description=pgettext("before the column to predict", "in"), style={"description_width": "initial"}
                ),
                "horizon": horizon,
                "inputs": self._ticks,
                "new": text_box(pgettext("before the new rows", "for"), "99%"),
                "series": _menu(
                    _("rows are"), "", {_("as the table shows"): "", _("a series"): True, _("separate cases"): False}
                ),
                "hidden": _menu(_("hidden units"), 0, sizes),
                "codes": ipywidgets.Checkbox(True, description=_("take codes such as −999 as gaps")),
                "leave_out": text_box(_("leave out"), "60%"),
            },
            buttons={
                "forecast": controls.Button(pgettext("button", "Forecast"), self._run),
                "report": controls.Button(pgettext("button", "Report"), self._write_report),
            },
            readouts=[self._report],
            folded=["series", "hidden", "codes", "leave_out"],
        )

    def build(self) -> None:
        """Nothing: each result brings its own axes."""

    def update(self, changed: set[str]) -> None:
        """Each step from the file to the new row sets the controls of the next, unless they `changed` too."""
        changed = {name for name in changed if name not in self._seen or self._seen[name] != self._value(name)}
        if not changed:  # only this method's own moves
            return
        chosen = {name: self._value(name) for name in changed} if self._seen else {}
        self.result, self._report_link = None, ""
        if chosen.get("upload"):
            self._take_upload()
        if changed & {"upload", *READING}:
            self._load(chosen)
        if not self.table.empty:
            self._offer_columns(changed, chosen)
            self._problem = _("This is a large table. Pick the columns, then press Forecast.")
            if self.table.size <= MOST_CELLS_UNASKED:
                self._run()
        self._show_what_applies()
        self._seen = {name: self._value(name) for name in self.controls}

    def draw(self) -> str:
        """Draws the result, and lists its predictions and the notes on the table."""
        self.figure.clear()
        self.figure.set_layout_engine("constrained")  # a new table brings labels of other widths
        notes = as_list(self.table.attrs.get("notes", []))
        if self.result is None:
            self.figure.suptitle(_("No result yet: see the line below."), y=0.55)
            self._report.value = notes + ("" if self.table.empty else as_table(self.table.head(), index=True))
            return self._problem
        left, right = self.figure.subplots(1, 2)
        if isinstance(self.result, Forecast):
            plots.draw_forecast(left, right, self.result.evidence[0], self.result.outlooks[0], self.result.times)
        else:
            plots.draw_classes(left, right, self.result.evidence[0], self.result.confusion)
        summary = self.result.summary
        download = link(_("Download the forecast"), "forecast.csv", "text/csv", spreadsheet_csv(summary))
        table = as_table(self.result.translated.summary) + download if len(summary) else ""
        self._report.value = self._report_link + table + notes
        return sentences(*self.result.notes)

    def _value(self, name: str) -> Any:
        return self.controls[name].value

    def _take_upload(self) -> None:
        file = self._value("upload")
        self.controls["table"].options = [*controls.translated(EXAMPLES).items(), (f"({file.name})", UPLOADED)]
        self.controls["sheet"].options = [(_("the largest"), ""), *((name, name) for name in sheet_names(file.content))]
        self.move(table=UPLOADED, sheet="", decimal="", day_first="", codes=True)

    def _load(self, chosen: dict[str, Any]) -> None:
        name, sheet, decimal, day_first = map(self._value, ("table", "sheet", "decimal", "day_first"))
        before, self.table, self._doubt = list(self.table.columns), pd.DataFrame(), ""
        try:
            if name == UPLOADED:
                self.table = parse_table(
                    self._value("upload").content,
                    sheet=sheet or None,
                    decimal=decimal or None,
                    day_first=None if day_first == "" else day_first,
                    missing=None if self._value("codes") else [],
                )
            else:
                self.table = datasets.table(name)
        except (DecimalMarkError, DateOrderError) as doubt:
            self._problem = sentences(str(doubt), _("In this lab, use the menu that has appeared above."))
            self._doubt = "decimal" if isinstance(doubt, DecimalMarkError) else "day_first"
        except ValueError as refusal:
            self._problem = str(refusal)
        self._suggestions = Suggestions(self.table)
        self._is_new_table = bool(chosen.keys() & {"upload", "table", "sheet"}) or list(self.table.columns) != before
        if self._is_new_table:
            self.move(leave_out=chosen.get("leave_out", ""), series=chosen.get("series", ""))

    def _offer_columns(self, changed: set[str], chosen: dict[str, Any]) -> None:
        examples, suggest = EXAMPLES.get(self._value("table"), {}), self._suggestions
        is_new, self._is_new_table = self._is_new_table, False
        target = None if is_new else self._value("target")
        if is_new and "job" not in chosen:
            job, target = (next(iter(examples)), None) if examples else suggest.first_choice()
            self.move(job=job)
        job = Job(self._value("job"))
        if is_new or "job" in changed:
            options = suggest.targets(job)
            usual, inputs = examples.get(job, (options[-1] if options else None, None))
            target = next((name for name in (chosen.get("target"), target) if name in options), usual)
            self.controls["target"].options = options
            self.controls["target"].value = target
            inputs = inputs if inputs is not None and target == usual else suggest.inputs(job, target)
            self._ticks.offer(self.table.columns, chosen.get("inputs", inputs))
        self._ticks.hide_only(target)
        in_time = job is Job.INPUTS and self._value("series") is not False
        keeps_the_rows = {"hidden", "leave_out"} | ({"horizon"} if job is not Job.HORIZON else set())
        if "new" not in chosen and changed - keeps_the_rows:
            row = {} if job is Job.HORIZON or target is None else suggest.new_row(self._inputs(), target, in_time)
            self.move(
                new=", ".join(write_cell(row[name], self.table, name) for name in self._typed_columns() if name in row)
            )

    def _show_what_applies(self) -> None:
        is_upload, job, columns = self._value("table") == UPLOADED, self._value("job"), self._typed_columns()
        shown = {
            name: is_upload and (self._doubt == name or self._value(name) != "") for name in ("decimal", "day_first")
        }
        shown |= dict.fromkeys(["job", "target", "inputs", "new"], not self.table.empty)
        shown["sheet"] = is_upload and len(self.controls["sheet"].options) > 2
        shown["horizon"] = job == Job.HORIZON and not self.table.empty
        shown["series"], shown["codes"] = job == Job.INPUTS, is_upload
        for name, applies in shown.items():
            self.controls[name].layout.display = None if applies else "none"
        self.controls["new"].placeholder = first_few(columns, len(columns))
        times = self._suggestions.time_columns
        self.controls["leave_out"].placeholder = first_few(times, len(times)) or _("row numbers, from 0")

    def _inputs(self) -> list[str]:
        ticked = set(self._ticks.value) - {self._value("target")}
        return [name for name in self.table.columns if name in ticked]

    def _typed_columns(self) -> list[str]:
        """What is typed after "for". A series has its time first, so that each number is shown with its date."""
        job = self._value("job")
        is_dated = job == Job.HORIZON or (job == Job.INPUTS and self._value("series") is not False)
        return list(dict.fromkeys([*(self._suggestions.time_columns if is_dated else []), *self._inputs()]))

    def _new_rows(self, table: pd.DataFrame) -> pd.DataFrame | None:
        columns, inputs, clock = self._typed_columns(), self._inputs(), self._suggestions.clock
        if not (self._value("new").strip() and columns):
            return None
        rows = split_rows(self._value("new"), sorted({len(columns), len(inputs)} - {0}))
        if not rows:
            text = _("Give a value for each of {columns}. Put commas between values, and semicolons between rows.")
            raise ValueError(text.format(columns=first_few(map(repr, columns), len(columns))))
        new = read_rows(rows, self.table, columns if len(rows[0]) == len(columns) else inputs)
        if clock and len(rows[0]) < len(columns):  # rows with no time are the next steps
            times = clock.timeline.write(
                clock.spacing.after(self._suggestions.last_known(table, self._value("target")), len(new))
            )
            new = pd.concat([times.drop(columns=inputs, errors="ignore"), new], axis=1)
        return new

    def _rows_in_use(self) -> pd.DataFrame:
        """The table without the rows to leave out, which are named by their time, their first cell or their number."""
        typed, clock, table = self._value("leave_out"), self._suggestions.clock, self.table
        left_out = np.zeros(len(table), dtype=bool)
        rows = split_rows(typed, [len(self._suggestions.time_columns) or 1])
        for row in [[typed]] if rows is None else rows:
            named = np.zeros(len(table), dtype=bool)
            if clock and rows:
                named = clock.timeline.read(table) == clock.times(read_rows([row], table, clock.timeline.columns))[0]
            elif not clock:
                named = table.index == int(row[0]) if row[0].isdecimal() else (table.iloc[:, 0] == row[0]).to_numpy()
            if not named.any():
                raise ValueError(_("The table has no row {row!r} to leave out.").format(row=", ".join(row)))
            left_out |= named
        kept = table[~left_out]
        if left_out.any():
            kept.attrs["notes"] = [*table.attrs.get("notes", []), _("Left out by choice: {typed}.").format(typed=typed)]
        return kept

    def _run(self) -> None:
        if self.table.empty:
            return
        self.say(_("Working…"))
        job, target, inputs, hidden = (
            self._value("job"),
            self._value("target"),
            self._inputs(),
            self._value("hidden") or None,
        )
        try:
            if target is None:
                raise ValueError(_("No column of this table suits that job. Choose another in the first menu."))
            if not inputs and job != Job.HORIZON:
                raise ValueError(_("Tick at least one input."))
            table = self._rows_in_use()
            new = self._new_rows(table)
            if job == Job.CLASSES:
                self.result = classify(table, inputs, target, new, hidden=hidden, quiet=True)
            elif job == Job.INPUTS:
                series = None if self._value("series") == "" else self._value("series")
                self.result = forecast(table, inputs, target, new, hidden=hidden, series=series, quiet=True)
            else:
                if new is not None:
                    self._reach(new, table)
                new = new if set(inputs) - set(self._suggestions.time_columns) else None
                self.result = forecast(
                    table, inputs, target, new, horizon=self._value("horizon"), hidden=hidden, quiet=True
                )
        except ValueError as refusal:
            self.result, self._problem = None, str(refusal)

    def _reach(self, new: pd.DataFrame, table: pd.DataFrame) -> None:
        """Moves the horizon to the last of the typed rows."""
        steps = len(new)
        if clock := self._suggestions.clock:
            steps = (
                replace(clock, last=self._suggestions.last_known(table, self._value("target")))
                .steps_of(new, LONGEST_HORIZON)
                .max()
                + 1
            )
        self.move(horizon=int(steps))

    def _write_report(self) -> None:
        if self.result is None:
            self._run()
        if self.result is None:
            return
        self.say(_("Writing the report…"))
        page = self.result.report_html().encode()
        name, words = "report.html", _("This folder cannot be written to, so download the report.")
        with suppress(OSError):
            names = ("report.html" if number == 1 else f"report-{number}.html" for number in count(1))
            name = next(name for name in names if not Path(name).exists() or Path(name).read_bytes() == page)
            write_whole(name, page)
            words = _("The report is saved beside this notebook as {name}.").format(name=name)
        self._report_link = as_list([words]) + link(_("Download the report"), name, "text/html", page)
