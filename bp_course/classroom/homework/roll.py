"""Which rows of a class list are students, and which are titles, totals or footnotes."""

import re
from collections import Counter
from typing import NamedTuple

from bp_course.language import _

STUDENT_NUMBER = re.compile(r"[A-Za-z/.-]*\d[A-Za-z\d/.-]*")
# Most remarks give themselves away by their form. These words are for those that have the form of a name.
REMARK = re.compile(
    r"^(sub|grand )?total\b|^(average|mean|count)( mark| score)?\W*$"
    r"|^([合总總小共][计計]|[总總]?人[数數]|[总總]分|平均|最[高低]分|[备備][注註]|共\s*\d)"
    r"|(名[单單册冊]|\bclass list|\broster)$",
    re.IGNORECASE,
)


class Entry(NamedTuple):
    """One row: its `place` in the file, the `label` for a sheet, `name`, `number` and, under headings, `cells`."""

    place: int
    label: str
    name: str
    number: str
    cells: tuple[str, ...] = ()

    @classmethod
    def from_line(cls, place: int, line: str) -> "Entry":
        """The entry for a `line` that has no columns. Any word that looks like a student number is taken as one."""
        words = line.split()
        numbers = [word for word in words if STUDENT_NUMBER.fullmatch(word)]
        return cls(place, line, " ".join(word for word in words if word not in numbers), " ".join(numbers))

    @property
    def is_remark(self) -> bool:
        """Whether the row calls itself a title or a summary."""
        return any(REMARK.search(text) for text in (self.name, self.number, *self.cells[:1]))

    @property
    def form(self) -> "Form":
        """What a student's row has in common with the others, and a remark's has not."""
        numbered = bool(self.number) and all(map(STUDENT_NUMBER.fullmatch, self.number.split()))
        rest = self.name if numbered else self.label
        return Form(bool(re.search(r"\d", rest)), bool(re.search("[:：]", rest)), numbered)

    @property
    def letters(self) -> str:
        """The name alone, without the digit or bracket that tells two namesakes apart."""
        return "".join(filter(str.isalpha, self.name))


class Form(NamedTuple):
    """Whether a row has `digits` outside a student number, has a `colon`, and is `numbered`."""

    digits: bool
    colon: bool
    numbered: bool


def _ends_in_head_count(entries: list[Entry]) -> bool:
    """Whether the last entry's number counts those above it, as in "30 students", and cannot be one of theirs."""
    above = [entry.number for entry in entries[:-1]]
    count = str(len(above))
    return bool(above) and entries[-1].number == count and (count in above or len(count) < min(map(len, above)))


def students_among(entries: list[Entry]) -> list[str]:
    """The labels of the `entries` that are students. An entry that may or may not be one is refused."""
    entries = [entry for entry in entries if not entry.is_remark]
    if _ends_in_head_count(entries):
        entries.pop()
    namesakes = Counter(entry.letters for entry in entries)
    single = [entry for entry in entries if namesakes[entry.letters] == 1 and entry.letters] or entries
    forms = Counter(entry.form for entry in single)
    usual = min(forms, key=lambda form: (-forms[form], form), default=None)

    def is_student(entry: Entry) -> bool:
        form = entry.form
        if form == usual or (namesakes[entry.letters] > 1 and not form.colon):
            return True
        if form.numbered:
            return entry.cells != ()  # in a line with no columns, the number may be a head count or a date
        # A latecomer may have no number yet, but a first line with none may be a title.
        return not (form.digits or form.colon or entry.number) and (entry.cells != () or entry is not entries[0])

    students = list(filter(is_student, entries))
    for entry in entries:
        is_head_count = str(len(students)) in re.findall(r"\d+", entry.label) and entry.place > students[-1].place
        if not (is_student(entry) or is_head_count or entry.form.colon):
            message = _(
                "Row {row} of the class list, {text!r}, is unlike the others, so it may not be a "
                "student. Delete it, or write it as the others are written."
            )
            raise ValueError(message.format(row=entry.place, text=entry.label))
    return [entry.label for entry in students]
