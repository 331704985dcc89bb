"""Numbers as people write them: 1,234.5, 1.234,5, (2.5), ¥30 and 12%."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from bp_course.language import _
from bp_course.own_data.wording import Question

PLAIN_FORMS = str.maketrans({"−": "-", "–": "-"} | {chr(code + 0xFEE0): chr(code) for code in range(33, 127)})
# A footnote's mark is decoration too, as are the flags for estimated, provisional and revised.
_DECORATION = re.compile(r"[$¥￥€£] ?| ?[€%‰]$|(?<=^\d{4})年$|(?<=\d)( ?[*†‡]+| [epr]| ?\([epr]\))$")
_ACCOUNTANTS_MINUS = re.compile(r"^\((.+)\)$|^(.+)-$")
# Digits are grouped as in 123,456 or, in India, 1,23,456.
NUMBER_WITH_DECIMAL = {
    mark: re.compile(
        rf"[+-]?((\d+[{mark}]?\d*|[{mark}]\d+)([eE][+-]?\d+)?"
        rf"|([1-9]\d{{0,2}}([{group} ']\d{{3}})+|[1-9]\d?([{group}]\d\d)+(?<!\.\d\d)[{group}]\d{{3}})([{mark}]\d*)?)",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_PLAIN_COLUMN = re.compile(r"[-0-9.\n]*")
SHARES = {"%": 100, "‰": 1000}


def _bare(cell: str) -> str:
    """A number without what surrounds it: (１２%) becomes -12."""
    if NUMBER_WITH_DECIMAL["."].fullmatch(cell):
        return cell
    return _DECORATION.sub("", _ACCOUNTANTS_MINUS.sub(r"-\1\2", cell.translate(PLAIN_FORMS)))


def is_number(cell: str) -> bool:
    """Whether `cell` is a number with either decimal mark."""
    return any(pattern.fullmatch(_bare(cell)) for pattern in NUMBER_WITH_DECIMAL.values())


def sign_of(cell: str) -> str:
    """The sign of a share or a currency in `cell`, if it has one."""
    found = re.search("[%‰$¥€£]", cell.translate(PLAIN_FORMS).replace("￥", "¥"))
    return found[0] if found else ""


def decimal_mark_shown(column: pd.Series) -> str | None:
    """The mark that most cells of `column` prove: 20.5 and 1,234.5 prove a point, but 1,234 proves nothing."""
    votes: Counter[str] = Counter()
    for cell in (_bare(cell) for cell in column.to_numpy() if not cell.isdecimal()):
        possible = [mark for mark, pattern in NUMBER_WITH_DECIMAL.items() if pattern.fullmatch(cell)]
        if len(possible) == 1:
            votes[possible[0]] += 1
            if votes[possible[0]] > 500:
                break
    return max(votes, key=votes.__getitem__, default=None)


def assumed_mark(column: pd.Series, separator: str | None) -> str:
    """With no proof either way it is a point, unless the `separator` or the cells of `column` give reason to doubt."""
    doubtful = {",": "", ";": ".,"}.get(separator or "", ",") + "." * _looks_grouped(column)
    for place, cell in zip(column.index, column.to_numpy(), strict=True) if doubtful else ():
        if any(mark in cell for mark in doubtful) and is_number(cell):
            reason = _("'{cell}' in {place} of '{name}' could have a decimal mark or a thousands mark.")
            answers = {_("The point is decimal"): {"decimal": "."}, _("The comma is decimal"): {"decimal": ","}}
            raise Question(reason.format(cell=cell, place=place, name=column.name), answers)
    return "."


def _looks_grouped(column: pd.Series) -> bool:
    """Beside 1.200, a 950 with three decimals would be 950.000. Beside 1.234, it would be far the largest."""
    if "." not in "".join(column.to_numpy()):
        return False
    cells = [_bare(cell).lstrip("+-") for cell in column if is_number(cell)]
    whole, pointed = [int(cell) for cell in cells if cell.isdecimal()], [cell for cell in cells if "." in cell]
    if not (pointed and 0 < max(whole, default=0) < 1000):
        return False
    return any(cell.endswith("0") for cell in pointed) or max(whole) > max(99, *map(float, pointed))


def read_numbers(column: pd.Series, mark: str, notes: list[str]) -> pd.Series:
    """The numbers in a `column` of text with this decimal `mark`, and NaN for other cells. `notes` gains an example."""
    cells = column.to_numpy()
    if mark == "." and _PLAIN_COLUMN.fullmatch("\n".join(cells)):
        try:  # by far the commonest case, and ten times as fast
            return pd.Series([float(cell or "nan") for cell in cells], column.index, float).replace(
                [np.inf, -np.inf], np.nan
            )
        except ValueError:
            pass
    to_python = str.maketrans({mark: ".", "," if mark == "." else ".": None, " ": None, "'": None})
    pattern = NUMBER_WITH_DECIMAL[mark]
    bare = map(_bare, cells)
    numbers = np.array([float(cell.translate(to_python) if pattern.fullmatch(cell) else "nan") for cell in bare])
    numbers[np.isinf(numbers)] = np.nan
    odd = column.str.contains("[^-+.0-9eE]|-$" if mark == "." else "[^-0-9]|-$").to_numpy(bool) & ~np.isnan(numbers)
    if odd.any():
        signs = np.full(len(cells), "")
        signs[odd] = [sign_of(cell) for cell in cells[odd]]
        _refuse_a_mix(column, signs, np.nan_to_num(numbers) != 0)
        for sign, parts in SHARES.items():
            numbers[signs == sign] /= parts
        notes.append(
            _("In '{name}', read '{cell}' as {value:.12g}, and so on.").format(
                name=column.name, cell=cells[odd.argmax()], value=numbers[odd.argmax()]
            )
        )
    return pd.Series(numbers, column.index)


def _refuse_a_mix(column: pd.Series, signs: np.ndarray, counts: np.ndarray) -> None:
    """13 among percentages may be 13% or 1,300%. A currency sign on some cells only is harmless, but two are not."""
    used = set(signs[counts])
    if not used & set(SHARES):
        used -= {""}
    if len(used) > 1:
        one, other = sorted(int(np.argmax(counts & (signs == sign))) for sign in used)[:2]
        raise ValueError(
            _(
                "The column '{name}' mixes units: {place} has '{cell}', but {other_place} has '{other_cell}'. Write "
                "all its cells in the same way."
            ).format(
                name=column.name,
                place=column.index[one],
                cell=column.iloc[one],
                other_place=column.index[other],
                other_cell=column.iloc[other],
            )
        )
