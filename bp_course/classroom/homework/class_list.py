"""The students of a class, from a list or a spreadsheet. Every cell stays text, so 007 keeps its zeros."""

import re
from pathlib import Path

from bp_course.language import N_, _, sentences
from bp_course.own_data.reading.cells import read_cells, read_file

from .leading_zeros import restore_leading_zeros
from .roll import Entry, students_among

# Headings are matched in lower case, without spaces, punctuation or a remark in brackets.
_NAME = r"(students?|full|first|last|given|family|sur|fore)?names?"
NAME = re.compile(rf"([学學考][生员員])?姓名({_NAME})?|{_NAME}(姓名)?|students?|名字|[学學]生|姓|名")
NUMBER = re.compile(
    r"(student)?id(number|no)?|(student|candidate|roll|matric\w*|registration)(number|no|num)"
    r"|\w*([学學考][籍生员員]?[编編证證]?[号號]|[学學]生id)[a-z码碼]*"
)
MOST_UNNAMED_COLUMNS = 3
WORDS = re.compile(r"[^\d@]{2,}")  # a cell that may be a name
ADD_HEADING = N_('Put the heading "Name" or "姓名" above one column of names.')

Rows = list[tuple[int, list[str]]]  # each with its number in the file


def read_class_list(path: str | Path) -> list[str]:
    """The students in the text file, CSV file or workbook at `path`, as the sheets will name them.

    It prints each row that it skips, such as a title. It refuses a list in which the names or the students are unclear.
    """
    data = read_file(path)
    notes: list[str] = []  # such as which sheet of a workbook was read
    cells = read_cells(data, None, notes)
    rows = [(number, row) for number, row in enumerate(restore_leading_zeros(data, cells.rows), start=1) if any(row)]
    heading, entries = _entries(rows, spaced=cells.separator == " ")
    students = {entry.place: entry.label for entry in students_among(entries)}
    for number, row in rows:
        if number != heading and number not in students:
            notes.append(_("Skipped row {row}: {text}").format(row=number, text=_line(row)))
    for note in notes:
        print(note)
    return list(students.values())


def _line(row: list[str]) -> str:
    return " ".join(filter(None, row))


def _entries(rows: Rows, spaced: bool) -> tuple[int | None, list[Entry]]:
    """The number of the row of headings, if there is one, and the entries below it."""
    for place, (heading, row) in enumerate(rows):
        # A long list may repeat its headings on each page.
        below = [(number, other) for number, other in rows[place + 1 :] if other != row]
        if NAME.fullmatch(_heading("".join(row))):  # under a single heading, a comma is part of the name
            return heading, _whole_lines(below, spaced, is_headed=True)
        if spaced and _is_spaced_heading(row, is_first=place == 0):
            return heading, _from_spaced_columns(_join_words(row), below)
        if not spaced and _is_heading(row, rows):
            return heading, _from_columns(row, below)
    return None, _whole_lines(rows, spaced)


def _is_heading(row: list[str], rows: Rows) -> bool:
    """In a column of roles, "Student" stands in other students' rows too."""
    names = _columns(NAME, row)
    others = (other for _number, other in rows if other != row and not _columns(NUMBER, other))
    return bool(names) and all(_columns(NAME, other) != names for other in others)


def _heading(cell: str) -> str:
    return "".join(filter(str.isalnum, re.sub(r"[(（].*[)）]", "", cell).casefold()))


def _columns(kind: re.Pattern[str], row: list[str]) -> list[int]:
    return [column for column, cell in enumerate(row) if kind.fullmatch(_heading(cell))]


def _join_words(words: list[str]) -> list[str]:
    """Puts headings such as "Student ID" and "姓 名" together again."""
    headings: list[str] = []
    for word in filter(None, words):
        if headings and any(kind.fullmatch(_heading(headings[-1] + word)) for kind in (NAME, NUMBER)):
            headings[-1] += word
        else:
            headings.append(word)
    return headings


def _is_spaced_heading(words: list[str], is_first: bool) -> bool:
    """Spaces also stand inside names, and "Student A" or "Bo Name" may be someone's."""
    headings = _join_words(words)
    names = [_heading(headings[column]) for column in _columns(NAME, headings)]
    if names and _columns(NUMBER, headings):
        return True
    return any("姓名" in name or (is_first and "name" in name) for name in names)


def _whole_lines(rows: Rows, spaced: bool, is_headed: bool = False) -> list[Entry]:
    """Each row as one student. Two cells of words may be two students, unless one heading stands above both."""
    entries = [Entry.from_line(number, _line(row)) for number, row in rows]
    for entry, (_number, row) in zip(entries, rows, strict=True):
        is_wide = (
            sum(map(bool, row)) > MOST_UNNAMED_COLUMNS or sum(map(bool, map(WORDS.fullmatch, row))) > 1 + is_headed
        )
        if is_wide and not spaced and not entry.is_remark:
            problem = _("Row {row} of the class list has several columns, and none is headed as the names.")
            remedy = _("Put each student in a row of their own.")
            raise ValueError(sentences(problem.format(row=entry.place), remedy, _(ADD_HEADING)))
    return entries


def _from_spaced_columns(headings: list[str], rows: Rows) -> list[Entry]:
    names = _columns(NAME, headings)
    if len(set(headings)) == len(names) + len(_columns(NUMBER, headings)) == len(headings):
        return _whole_lines(rows, spaced=True)
    # Which words belong together is clear only if each row has one word under each heading.
    lines = [(number, list(filter(None, row))) for number, row in rows]
    full = [(number, line) for number, line in lines if len(line) == len(headings)]
    others = _whole_lines([line for line in lines if line not in full], spaced=True)
    if headings[names[0]].isascii() or not all(entry.is_remark for entry in others):
        raise ValueError(
            _(
                "The columns of the class list are separated by spaces, so it is unclear where a name ends. "
                "Separate them with commas or tabs."
            )
        )
    return _from_columns(headings, full)


def _from_columns(headings: list[str], rows: Rows) -> list[Entry]:
    names, numbers = _columns(NAME, headings), _columns(NUMBER, headings)
    if len({headings[column] for column in names}) < len(names):
        raise ValueError(sentences(_("The class list has two lists side by side."), _(ADD_HEADING)))

    def joined(row: list[str], columns: list[int]) -> str:
        return " ".join(row[column] for column in columns if column < len(row) and row[column])

    return [
        Entry(place, _line(row), joined(row, names + numbers), joined(row, names), joined(row, numbers), True)
        for place, row in rows
    ]
