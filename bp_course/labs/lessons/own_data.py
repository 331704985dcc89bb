"""Lesson 11: a form that takes a table and its columns, and gives a forecast or a class, with a report."""

import base64
import html
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import ipywidgets
import pandas as pd

from bp_course.checks import require_one_of
from bp_course.figures.still import Picture
from bp_course.files import write_numbered
from bp_course.labs.cells import close_with_this_cell
from bp_course.labs.page import Page
from bp_course.labs.upload import Upload
from bp_course.language import N_, _, current_language, listed, pgettext, using_language
from bp_course.own_data.cleaning.sources import from_file, from_frame
from bp_course.own_data.cleaning.table import Table
from bp_course.own_data.jobs.calls import classify, forecast
from bp_course.own_data.reading.limits import MAX_BYTES
from bp_course.own_data.reading.workbooks import sheet_names
from bp_course.own_data.results import report
from bp_course.own_data.results.result import Classification, Forecast
from bp_course.own_data.wording import Question, first_few
from bp_course.problems import datasets

from .own_data_parts import CLASSES, HORIZON, INPUTS, first_choice, inputs_for, targets_for, typed_rows, without_rows

# The job that each shipped table opens with, and its target and inputs for each job.
EXAMPLES: dict[str, dict[str, tuple[str, list[str]]]] = {
    N_("traffic"): {HORIZON: ("passengers", []), INPUTS: ("passengers", ["people", "vehicles", "road_area"])},
    N_("sunspots"): {HORIZON: ("sunspots", [])},
    N_("penguins"): {
        CLASSES: ("species", ["bill_length_mm", "flipper_length_mm"]),
        INPUTS: ("body_mass_g", ["species", "sex", "flipper_length_mm"]),
    },
}
UPLOADED = "your file"  # not translated: it is a key, and the menu shows the name of the file
MOST_CELLS_UNASKED = 20_000  # a larger table waits for the button, so that each tick does not start a long job
LONGEST_HORIZON, MOST_TICKS = 60, 500
_STYLE = "<style>.bp-form :is(td,th) {padding:0 10px;text-align:right} .bp-form * {line-height:1.5}</style>"
# A change of one of these controls starts the form again from that step.
READ, OFFER, RUN = range(3)
FIRST_STEP = {"upload": READ, "table": READ, "sheet": READ, "job": OFFER, "target": OFFER}


class OwnData:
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
    status : str
        The sentences under the buttons.
    """

    def __init__(self, table: str = "traffic") -> None:
        require_one_of("table", table, EXAMPLES)
        self.table, self.status = pd.DataFrame(), ""
        self.result: Forecast | Classification | None = None
        self._prepared: Table | None = None
        self._picture: Picture | None = None
        self._answers: dict[str, Any] = {}  # to the questions on this table
        self._ticks: dict[Any, ipywidgets.Checkbox] = {}
        self._language, self._is_busy, self._is_shown = current_language(), False, False
        self.controls = _controls(table)
        for name, control in self.controls.items():
            control.observe(lambda _change, name=name: self._changed(name), "value")
        self._inputs, self._choices = _row([]), ipywidgets.VBox()
        self._inputs.layout.max_height = "130px"
        self._message, self._output = ipywidgets.HTML(), ipywidgets.HTML()
        self.buttons = {
            "Forecast": self._button(pgettext("button", "Forecast"), self._run),
            "Report": self._button(pgettext("button", "Report"), self._write_report),
        }
        form = self.controls
        more = ipywidgets.Accordion(
            [_row(form[name] for name in ("series", "hidden", "leave_out"))], selected_index=None
        )
        more.set_title(0, _("More controls"))
        rows = [
            _row(form[name] for name in ("upload", "table", "sheet")),
            _row(form[name] for name in ("job", "target", "horizon")),
        ]
        rows += [
            self._inputs,
            form["new"],
            more,
            _row(self.buttons.values()),
            self._message,
            self._choices,
            self._output,
        ]
        self._page = Page(ipywidgets.VBox(rows, layout={"max_width": "870px"}).add_class("bp-form"))
        close_with_this_cell(self.close)
        self._changed("table")

    @property
    def settings(self) -> dict[str, Any]:
        """The value of each control, with the ticked columns as `inputs`."""
        ticked = [name for name, box in self._ticks.items() if box.value and name != self.controls["target"].value]
        return {name: control.value for name, control in self.controls.items()} | {"inputs": ticked}

    def move(self, **values: Any) -> None:
        """Sets controls to these `values`, in turn, as a user would. An answer such as `decimal=","` is one too."""
        for name, value in values.items():
            if name == "inputs":
                self._quietly(partial(self._tick, value))
                self._changed(name)
            elif name in self.controls:
                self.controls[name].value = f"{value}\n" if name == "new" else value
            else:
                self._quietly(partial(self._answer, {name: value}))

    def press(self, label: str) -> None:
        """Presses "Forecast", "Report", or the button of an answer that has this `label`."""
        require_one_of("label", label, self.buttons)
        self.buttons[label].click()

    def picture(self) -> Picture | None:
        """The picture of the result, if there is one."""
        return self._picture

    def close(self) -> None:
        """Takes the form off the page. Its table and result can still be read."""
        self._page.close()

    def _ipython_display_(self) -> None:
        self._is_shown = True
        self._page.display(self._picture or self.status)

    def _quietly(self, action: Callable[[], None]) -> None:
        """Does `action` without reacting to the controls that it sets, and shows its question or its refusal."""
        if self._is_busy:
            return
        self._is_busy = True
        with using_language(self._language):
            try:
                action()
            except Question as question:
                self._show([], [question])
            except ValueError as refusal:
                self._show([str(refusal)])
            finally:
                self._is_busy = False

    def _button(self, label: str, action: Callable[[], None]) -> ipywidgets.Button:
        button = ipywidgets.Button(description=label, layout={"width": "auto"})
        button.on_click(lambda _button: self._quietly(action))
        return button

    def _changed(self, name: str) -> None:
        self._quietly(partial(self._follow, name))

    def _follow(self, name: str) -> None:
        form, step = self.controls, FIRST_STEP.get(name, RUN)
        self.result = None
        if name == "upload":
            file = form["upload"].value
            form["table"].options = [*((_(each), each) for each in EXAMPLES), (f"({file.name})", UPLOADED)]
            form["table"].value = UPLOADED
            form["sheet"].options = [(_("the largest"), ""), *((each, each) for each in sheet_names(file.content))]
            form["sheet"].value = ""
        if step == READ:
            self._answers = {}
            form["series"].value, form["hidden"].value, form["leave_out"].value = "", 0, ""
            self._read()
        elif step == OFFER:
            self._offer(form["target"].value)
        if name == "new" and form["new"].value.strip() and not form["new"].value.endswith("\n"):
            self._show([_("Press Enter when the rows are complete.")])
        elif self.table.size > MOST_CELLS_UNASKED:
            self._show([_("This is a large table. Pick the columns, then press Forecast.")])
        else:
            self._run()

    def _read(self) -> None:
        form, columns = self.controls, list(self.table) if self._answers else None
        self.table, self._prepared = pd.DataFrame(), None
        self._show([_("Reading…")])
        reading = {name: self._answers.get(name) for name in ("decimal", "day_first", "missing")}
        if form["table"].value == UPLOADED:
            self._prepared = from_file(form["upload"].value.content, sheet=form["sheet"].value or None, **reading)
        else:
            example = datasets.table(form["table"].value)
            self._prepared = from_frame(example, list(example), missing=reading["missing"])
        self.table = self._prepared.as_dataframe(reading["missing"])
        if list(self.table) != columns:
            for box in self._inputs.children:
                box.close()
            self._ticks = {name: _tick_box(name) for name in self.table.columns[:MOST_TICKS]}
            for box in self._ticks.values():
                box.observe(lambda _change: self._changed("inputs"), "value")
            self._inputs.children = [
                ipywidgets.Label(pgettext("before the input columns", "from")),
                *self._ticks.values(),
            ]
            examples = EXAMPLES.get(form["table"].value)
            form["job"].value, target = (next(iter(examples)), None) if examples else first_choice(self._prepared)
            self._offer(target)

    def _offer(self, target: Any) -> None:
        """Offers the targets that suit the job, with `target` chosen if it is one, and ticks inputs for it."""
        form, job = self.controls, self.controls["job"].value
        if self._prepared is None:
            return
        options = targets_for(self._prepared, job)
        usual, inputs = EXAMPLES.get(form["table"].value, {}).get(job, (options[-1] if options else None, None))
        target = target if target in options else usual
        form["target"].options, form["new"].value = options, ""
        form["target"].value = target
        self._tick(inputs if inputs is not None and target == usual else inputs_for(self._prepared, job, target))

    def _tick(self, names: list[Any]) -> None:
        for name, box in self._ticks.items():
            box.value = name in names

    def _answer(self, arguments: dict[str, Any]) -> None:
        for name, value in arguments.items():
            require_one_of("name", name, ["decimal", "day_first", "missing", "allow_negative", "series", "hidden"])
            if name in self.controls:
                self.controls[name].value = value
            else:
                self._answers[name] = self._answers.get(name, {}) | value if isinstance(value, dict) else value
            if name in ("decimal", "day_first", "missing"):
                self._read()
        self._run()

    def _run(self) -> None:
        self.result, chosen = None, self.settings
        if self._prepared is None:
            self._read()  # which raises again what stopped it
        assert self._prepared
        job, target, inputs = chosen["job"], chosen["target"], chosen["inputs"]
        if target is None:
            raise ValueError(_("No column of this table suits that job. Choose another after 'predict'."))
        if not inputs and job != HORIZON:
            raise ValueError(_("Tick at least one input."))
        self._show([_("Working…")])
        table = without_rows(self._prepared, chosen["leave_out"])
        new = typed_rows(chosen["new"], table, inputs, target) if inputs else None
        options: dict[str, Any] = {
            "hidden": chosen["hidden"] or None,
            "series": None if chosen["series"] == "" else chosen["series"],
            "quiet": True,
        }
        if job == CLASSES:
            result: Forecast | Classification = classify(table, inputs, target, new, **options)
        else:
            if job == HORIZON:
                options |= {
                    "horizon": chosen["horizon"] if new is None else len(new),
                    "series": options["series"] or None,
                }
            result = forecast(
                table, inputs, target, new, allow_negative=self._answers.get("allow_negative", False), **options
            )
        self.result, self._picture = result, result.plot()
        self._show(
            [] if len(result.new) else [_("To predict rows of your own, type or paste them after 'for'.")],
            result.offers,
        )
        if self._is_shown:
            self._page.renew(self._picture)

    def _write_report(self) -> None:
        if self.result is None:
            self._run()
        assert self.result
        self._message.value = _paragraphs([_("Writing the report…")])
        page = self.result.report_html().encode()
        name, words = "report.html", _("This folder cannot be written to, so download the report.")
        with suppress(OSError):
            name = write_numbered(name, page).name
            words = _("The report is saved beside this notebook as {name}.").format(name=name)
        self.status = words
        self._message.value = _paragraphs([words]) + _link(_("Download the report"), name, "text/html", page)

    def _show(self, messages: list[str], questions: Iterable[Question] = ()) -> None:
        """Brings the whole form up to date, with these `messages`, and a button for each answer to the `questions`."""
        form, chosen, result, table = self.controls, self.settings, self.result, self._prepared
        applies = dict.fromkeys([form["job"], form["target"], self._inputs], table is not None)
        applies[form["sheet"]] = chosen["table"] == UPLOADED and len(form["sheet"].options) > 2
        applies[form["horizon"]] = table is not None and chosen["job"] == HORIZON and not chosen["new"].strip()
        applies[form["new"]] = table is not None and bool(chosen["inputs"])
        applies |= {box: name != chosen["target"] for name, box in self._ticks.items()}
        for widget, is_shown in applies.items():
            widget.layout.display = None if is_shown else "none"
        times = table.time_columns if table else []
        typed = list(dict.fromkeys([*times, *chosen["inputs"]]))
        form["new"].placeholder, form["leave_out"].placeholder = (
            first_few(typed, len(typed)),
            listed(times) or _("names or row numbers"),
        )

        for row in self._choices.children:
            for part in (*row.children, row):
                part.close()
        self.buttons, rows, reasons = {name: self.buttons[name] for name in ("Forecast", "Report")}, [], []
        for question in questions:
            answers = {
                words: self._button(words, partial(self._answer, given)) for words, given in question.answers.items()
            }
            rows.append(_row([ipywidgets.HTML(_paragraphs([question.reason])), *answers.values()]))
            self.buttons |= answers
            reasons.append(question.reason)
        notes = [*(result.findings + result.cautions if result else []), *(table.file_notes if table else [])]
        self.status = " ".join([*messages, *reasons, *notes])
        self._message.value, self._choices.children = _paragraphs(messages), rows
        self._picture = self._picture if result else None
        self._output.value = (
            _result_html(result, self._picture, notes) if result and self._picture else _preview(self.table, notes)
        )


def _controls(table: str) -> dict[str, ipywidgets.Widget]:
    look: dict[str, Any] = {"style": {"description_width": "initial"}}

    def menu(label: str, options: dict[str, Any], **more: Any) -> ipywidgets.Dropdown:
        return ipywidgets.Dropdown(
            description=label, options=list(options.items()), layout={"width": "auto"}, **look, **more
        )

    steps = pgettext("slider", "steps ahead")
    sizes = {_("chosen by validation"): 0} | {str(size): size for size in (*range(1, 17), 20, 24, 32, 64)}
    return {
        "upload": Upload(_("Upload a table"), MAX_BYTES),
        "table": menu(_("table"), {_(name): name for name in EXAMPLES}, value=table),
        "sheet": menu(_("sheet"), {_("the largest"): ""}),
        "job": menu(_("predict"), {_("the next steps"): HORIZON, _("a number"): INPUTS, _("a class"): CLASSES}),
        "target": menu(pgettext("before the column to predict", "in"), {}),
        "horizon": ipywidgets.IntSlider(5, 1, LONGEST_HORIZON, description=steps, continuous_update=False, **look),
        "new": ipywidgets.Textarea(
            description=pgettext("before the new rows", "for"), rows=2, layout={"width": "99%"}, **look
        ),
        "series": menu(_("rows are"), {_("as the table shows"): "", _("a series"): True, _("separate cases"): False}),
        "hidden": menu(_("hidden units"), sizes),
        "leave_out": ipywidgets.Text(description=_("leave out"), continuous_update=False, **look),
    }


def _row(widgets: Iterable[ipywidgets.Widget]) -> ipywidgets.Box:
    layout = {"flex_flow": "row wrap", "align_items": "center", "grid_gap": "0 12px"}  # not translated
    return ipywidgets.Box(list(widgets), layout=layout)


def _tick_box(name: str) -> ipywidgets.Checkbox:
    return ipywidgets.Checkbox(description=name, indent=False, layout={"width": "auto"})


def _paragraphs(texts: Iterable[str]) -> str:
    return "".join(f'<div class="mathjax_ignore" style="line-height: 1.4">{html.escape(text)}</div>' for text in texts)


def _link(words: str, name: str, media_type: str, content: bytes) -> str:
    """A link to a file of this `name`, whose `content` travels inside it."""
    address = f"data:{media_type};base64,{base64.b64encode(content).decode('ascii')}"
    return f'<a download="{name}" href="{address}" style="color: #1976d2; text-decoration: underline">{words}</a>'


def _result_html(result: Forecast | Classification, picture: Picture, notes: list[str]) -> str:
    image = base64.b64encode(picture.png).decode("ascii")
    figure = f'<img src="data:image/png;base64,{image}" alt="{html.escape(picture.description)}" style="width: 100%">'
    csv = report.spreadsheet_csv(result.translated)
    download = _link(_("Download the forecast"), "forecast.csv", "text/csv", csv) if len(result.new) else ""
    return _STYLE + figure + download + report.in_a_cell(result.translated, notes)


def _preview(table: pd.DataFrame, notes: list[str]) -> str:
    rows = "" if table.empty else report.html_table(table.head(), {}, max_rows=5)
    return f'{_STYLE}<div class="mathjax_ignore" style="overflow-x: auto">{rows}</div>{_paragraphs(notes)}'
