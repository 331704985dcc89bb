"""Which rows of a class list are students. A row is skipped only if it says what it is. A doubtful one is refused."""

import re
from collections import Counter
from typing import NamedTuple

from bp_course.language import _, sentences

STUDENT_NUMBER = re.compile(r"[A-Za-z/.-]*\d[A-Za-z\d/.-]*")
# These must match a whole name or a whole row, so that such a word beside a name removes nobody.
SUMMARY = re.compile(
    r"((sub|grand )?total(\sstudents)?|(class )?average|(average|mean) (mark|score)|points\spossible|\d+\sstudents"
    r"|[合总總小共][计計]|[总總]?人[数數]|[总總]分|平均(分|值|成[绩績])?|最[高低]分"
    r"|(共有?|[实實应應]到|以上)? ?\d+ ?[人名](同[学學]|[学學]生)?)[\W\d人名]*",
    re.IGNORECASE,
)
NOTE = re.compile(r"(teacher|notes?|date|\w*[教老][师師]|班主任|[备備]?[注註]|\w*日期) ?[:：].*", re.IGNORECASE)
TITLE = re.compile(r".*(名[单單册冊]|\bclass (list|roster))|roster|\S*[\d一二三四五六七八九十][)）]?班", re.IGNORECASE)
CLASS_OR_NAME = re.compile(r".{2,}([班组組级級系课課]|[学學]院|[专專][业業])")
SUMMARY_OR_SURNAME = re.compile(r"(mean|count|sum)\W*", re.IGNORECASE)
SEVERAL_NAMES = re.compile(r"\D[、;；／]|[,，].*[,，]|\s(/|&|and)\s|[一-鿿]{2}[\s\d,，、./]+[一-鿿]{2}")


class Entry(NamedTuple):
    """One row: its `place` in the file, its whole `text`, the `label` for a sheet, its `name` and its `number`."""

    place: int
    text: str
    label: str
    name: str
    number: str
    is_in_columns: bool = False  # headings say which cells are the name and the number

    @classmethod
    def from_line(cls, place: int, line: str) -> "Entry":
        """The entry for a `line` that has no columns. Any word that looks like a student number is taken as one."""
        numbers = [word for word in line.split() if STUDENT_NUMBER.fullmatch(word)]
        name = " ".join(word for word in line.split() if word not in numbers and "@" not in word)
        return cls(place, line, line, name, " ".join(numbers))

    @property
    def is_identified(self) -> bool:
        """Whether the row has a name and a student number, each under its heading."""
        return self.is_in_columns and bool(self.name and STUDENT_NUMBER.match(self.number))

    @property
    def is_remark(self) -> bool:
        """Whether the row calls itself a summary or a note, or has neither a name nor a number."""
        is_summary = SUMMARY.fullmatch(self.name) or SUMMARY.fullmatch(self.text)
        return bool(is_summary or NOTE.fullmatch(self.name or self.number) or not self.label)

    @property
    def form(self) -> tuple[bool, ...]:
        """Whether it has a digit in its name, a colon, and a number under no heading. Students' rows agree in these."""
        marks = re.search(r"\d", self.name), re.search("[:：]", self.label), self.number and not self.is_in_columns
        return tuple(map(bool, marks))

    @property
    def letters(self) -> str:
        """The name alone, without the digit or bracket that tells two namesakes apart."""
        return "".join(filter(str.isalpha, self.name))


def students_among(entries: list[Entry]) -> list[Entry]:
    """The `entries` that are students. Raises ValueError at one that may be none, or several."""
    entries = [entry for entry in entries if not entry.is_remark]
    if entries and not entries[0].is_identified and TITLE.fullmatch(entries[0].label):
        del entries[0]
    namesakes = Counter(entry.letters for entry in entries if entry.letters)
    forms = Counter(entry.form for entry in entries if namesakes[entry.letters] < 2)
    usual = min(forms, key=lambda form: (-forms[form], form), default=None)
    for entry in (entry for entry in entries if not entry.is_identified):
        if SEVERAL_NAMES.search(entry.name):
            raise _question(entry, _("It may hold several names."), _("Put each student in a row of their own."))
        if (
            (entry.form != usual and namesakes[entry.letters] < 2)
            or (entry.is_in_columns and not entry.name)
            or CLASS_OR_NAME.fullmatch(entry.name)
            or TITLE.fullmatch(entry.name)
            or (entry is entries[-1] and SUMMARY_OR_SURNAME.fullmatch(entry.name) and re.search(r"\d", entry.text))
        ):
            raise _question(entry, _("It may not be a student. If it is not, delete it."))
    return entries


def _question(entry: Entry, *doubt: str) -> ValueError:
    row = _('Row {row} of the class list is "{text}".').format(row=entry.place, text=entry.text)
    remedy = _('If it is one student, give it a name and a student number, in columns headed "Name" and "ID".')
    return ValueError(sentences(row, *doubt, remedy))
