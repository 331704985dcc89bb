"""Dates as people write them. Some forms only a whole column gives away: 2023.10 is no decimal, 2010-11 no November."""

import re
import unicodedata
from datetime import date

import numpy as np
import pandas as pd

from bp_course.language import _
from bp_course.own_data.wording import Question

from .time_names import named

DAY_ZERO, DAY = pd.Timestamp("1970-01-01"), pd.Timedelta(days=1)
TICKS_IN_A_DAY = 864_000_000  # as floats, days since 1970 are exact to a tenth of a millisecond
YEARS_AHEAD = 15  # a two-digit year that would lie further ahead belongs to the century before

# In English, German, French, Spanish, Italian, Portuguese and Dutch. Each may be cut short after three letters.
MONTHS = [
    "january januar jänner janvier enero gennaio janeiro januari",  # not translated
    "february februar février fevrier febrero febbraio fevereiro februari",  # not translated
    "march märz mrz mars marzo março maart mrt",  # not translated
    "april avril abril aprile",  # not translated
    "may mai mayo maggio maio mei",  # not translated
    "june juni juin junio giugno junho",  # not translated
    "july juli juillet julio luglio julho",  # not translated
    "august août aout agosto augustus",  # not translated
    "september septembre septiembre settembre setembro",  # not translated
    "october oktober octobre octubre ottobre outubro",  # not translated
    "november novembre noviembre novembro",  # not translated
    "december dezember décembre diciembre dicembre dezembro",  # not translated
]
_MONTH_OF = {
    name[:length]: number
    for number, names in enumerate(MONTHS, start=1)
    for name in names.split()
    for length in (3, 4, 5, len(name))
} | {"jui": np.nan}
_MONTH = rf"(?=[^\W\d]{{3}})(?P<month>{'|'.join(_MONTH_OF)})\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_CLOCK = r"(?: ?\(?(?:星期|周).\)?)?(?P<clock>[ T]+\d\d?[:时].*)?"
_YEAR, _YEAR_OR_TWO_DIGITS, _NUMBERED_MONTH = (
    r"(?P<year>[12]\d{3})",
    r"(?P<year>[12]\d{3}|\d\d)",
    "(?P<month>0?[1-9]|1[0-2])",
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_YEAR} ?[-/年년M] ?{_NUMBERED_MONTH}(?: ?[-/月월]份? ?(?:(?P<day>\d\d?) ?[日号일]?)?)?{_CLOCK}",
        rf"{_YEAR}\. ?{_NUMBERED_MONTH}\. ?(?P<day>\d\d?)\.?{_CLOCK}",
        rf"(?P<year>\d\d)年{_NUMBERED_MONTH}月(?:(?P<day>\d\d?)日)?",
        rf"{_NUMBERED_MONTH}[-/]{_YEAR}",
        rf"{_YEAR}(?:年?[ -]?[QTK]0?|年 ?第?(?=.季))(?P<quarter>[1-4一二三四])(?:季度?)?",
        rf"Q(?P<quarter>[1-4])[ /'-]*{_YEAR_OR_TWO_DIGITS}",
        rf"(?P<quarter>[1-4])(?:st|nd|rd|th|er|e|\.|º)? (?:quarter|qtr|quartal|trimestre) {_YEAR}",
        rf"(?P<quarter>[1-4])Q ?{_YEAR_OR_TWO_DIGITS}",
        rf"{_YEAR}(?:[ -]?[HS]|年(?=.半年))(?P<half>[12上下])(?:半年)?",
        rf"{_YEAR}(?:[ -]?W|年第(?=\d+周))(?P<week>\d\d?)周?",
        rf"{_WEEKDAY}{_DAY}(?: de)?[ -]?{_MONTH}(?:,| de)?[ -]?{_YEAR_OR_TWO_DIGITS}{_CLOCK}",
        rf"{_WEEKDAY}{_MONTH}[ /-](?:{_DAY},? )?{_YEAR}{_CLOCK}",
        rf"(?!set|gen){_MONTH}(?:-| ?')(?P<year>\d\d)",  # Set-01 and Gen-01 are more often labels
        rf"{_YEAR}[ -]{_MONTH}(?:[ -]{_DAY})?",
    )
]
THREE_NUMBERS = re.compile(rf"(\d\d?)[-/.](\d\d?)[-/.](\d{{4}}|\d\d?){_CLOCK}")
_COMPACT = re.compile(r"^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)")
# A year with a footnote's mark, or a word in brackets: 2023*, 2023p, 2023年(预计), 2011 [YR2011], FY2023.
# Brackets that name a part of the year, as in 2024（1-6月）, make it no year.
MARKED_YEAR = (
    r"^(?:FY ?)?((?:1[5-9]|2[01])\d\d)(?:\.0)? ?(?:年[度末底初]?|년)? ?"
    r"(?:[*†‡#①-⑨¹²³]+|(?<= )\d[/)]|[A-Za-z]|[(（\[](?!.*(?:[月季半]|[QH]\d|\w[-–~～至]\w))[^%％]{1,12}[)）\]])?$"
)

_NUMERALS = ["一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"]
PARTS_OF_A_YEAR = {
    "month": re.compile(rf"{_MONTH}|(\d\d?|[一二三四五六七八九十]+) ?[月월]份?|M(\d\d?)", re.IGNORECASE),
    "quarter": re.compile(r"(?:Q|Qtr|Quarter) ?0?([1-4])|([1-4])Q|第?([1-4一二三四])季度?", re.IGNORECASE),
    "half": re.compile(r"H([12])|([上下])半年", re.IGNORECASE),
}
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_ORDINALS = _MONTH_OF | {word: place for words in (_NUMERALS, "上下") for place, word in enumerate(words, start=1)}
MONTHS_IN = {"half": 6, "quarter": 3, "month": 1}


def is_date(cell: str) -> bool:
    """Whether `cell` is written as a date, even an impossible one."""
    return any(form.fullmatch(_plain(cell)) for form in (*FORMS, THREE_NUMBERS))


def part_of_year(unit: str, cell: object, is_named: bool = False) -> float:
    """The number of the month, quarter or half (the `unit`) that `cell` spells, as in "Feb" or "第二季度"; or NaN.

    If the column `is_named` after the unit, Roman numerals count too.
    """
    found = PARTS_OF_A_YEAR[unit].fullmatch(_plain(str(cell)))
    if found:
        return _ordinal(next(filter(None, found.groups())))
    return _ROMAN.get(_plain(str(cell)).lower(), np.nan) if is_named else np.nan


def longer_periods(cells: pd.Series) -> np.ndarray:
    """Which `cells` span several of the others, as a year does among quarters, or a quarter among months."""
    if not cells.str.contains(r"(?i)^\d{4}年?$|[QTKHS]\d(?!\d?:)|\dQ|[季半]").any():
        return np.zeros(len(cells), dtype=bool)
    months = cells.map({cell: _months_in(cell) for cell in cells.unique()})
    return (months > months.dropna().median()).to_numpy() & (2 * months.count() > len(cells))


def as_days(dates: pd.Series) -> pd.Series:
    """Days since 1970 for `dates`, and NaN where there is none."""
    return (pd.to_datetime(dates, utc=True).dt.tz_localize(None) - DAY_ZERO) / DAY


def read_dates(column: pd.Series, day_first: bool | None, notes: list[str]) -> pd.Series:
    """The dates in a `column` of text, with NaT for other cells. `notes` gains the order of day and month."""
    if column.str.fullmatch(r"(\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?)?").all():
        return pd.to_datetime(column, format="ISO8601", errors="coerce")
    cells = [_plain(cell) for cell in column]
    parts = pd.DataFrame([_date_parts(cell) for cell in cells], column.index, ["year", "month", "day", "clock"])
    unordered = {place: found for place, cell in enumerate(cells) if (found := THREE_NUMBERS.fullmatch(cell))}
    if unordered:
        places = list(unordered)
        numbers = np.array([found.groups()[:3] for found in unordered.values()], dtype=float)
        parts.iloc[places, :3] = numbers[:, _order(numbers, column.iloc[places], day_first, notes)]
        parts.iloc[places, 3] = [found["clock"] or "" for found in unordered.values()]
    days = _assembled(parts.iloc[:, :3].to_numpy(dtype=float)).set_axis(column.index)
    if (short := np.flatnonzero((parts["year"] < 100) & days.notna())).size:  # its century is a guess
        notes.append(
            _("In '{name}', read '{cell}' as {value}, and so on.").format(
                name=column.name, cell=cells[short[0]], value=days.iloc[short[0]].date()
            )
        )
    if parts["clock"].str.fullmatch(r"([ T]+00:00[:.0]*(Z|[+-][\d:]+)?)?").all():  # midnight is its own day anywhere
        return days
    if parts["clock"].str.contains(r"[+-]\d").any():
        notes.append(_("Changed the times in '{name}' to UTC.").format(name=column.name))
    clocks = (
        parts["clock"].str.strip(" T").str.replace("时$", ":00", regex=True).str.replace("时", ":").str.rstrip("分")
    )
    text = days.dt.strftime("%Y-%m-%d") + " " + clocks
    return pd.to_datetime(text.str.strip(), format="mixed", errors="coerce", utc=True).dt.tz_localize(None)


def has_day_first(cells: pd.Series, dates: pd.Series) -> bool | None:
    """Whether the text in `cells` has the day or the month of its `dates` first. None if it has neither."""
    first = pd.to_numeric(cells.str.extract(r"^(\d\d?)[-/.]\d\d?[-/.]")[0]).to_numpy()
    is_day, is_month = (np.sum(first == part.to_numpy()) for part in (dates.dt.day, dates.dt.month))
    return bool(is_day > is_month) if 2 * max(is_day, is_month) > len(first) else None


def times_in_full(column: pd.Series, notes: list[str], is_time: bool = False) -> pd.Series:
    """A `column` of text with its times spelt out, if all its filled cells have one short form; otherwise unchanged.

    Forms that are also numbers need a name such as "date", unless `is_time` says that the column holds times.
    """
    filled, name = column[column != ""], named(str(column.name))
    forms = [_spans_of_years, _marked_years]
    if name.unit in ("date", "month", "time", "day") or (is_time and name.unit != "quarter"):
        forms.append(_dates_in_digits)
    if name.unit == "quarter":
        forms.append(_quarters_in_digits)
    if name.unit in ("time", "hour"):
        forms.append(_clock_with_points)
    if name.unit == "date":
        forms.append(_days_as_excel_counts_them)
    for spell in forms:
        if (
            len(filled) > (not is_time)
            and spell(filled.head(2)).notna().all()
            and (full := spell(filled)).notna().all()
        ):
            if (changed := np.flatnonzero(full != filled)).size:
                first = changed[0]
                notes.append(
                    _("In '{name}', read '{cell}' as {value}, and so on.").format(
                        name=column.name, cell=filled.iloc[first], value=full.iloc[first]
                    )
                )
            return column.mask(column != "", full)
    return column


def _plain(cell: str) -> str:
    cell = cell.strip() if cell.isascii() else unicodedata.normalize("NFKC", cell).strip()
    return _COMPACT.sub(r"\1-\2-\3T\4:\5:\6", cell) if cell[8:9] == "T" else cell


def _ordinal(word: str) -> float:
    return float(word) if word.isdecimal() else _ORDINALS.get(word.lower(), np.nan)


def _words_of(cell: str) -> dict[str, str]:
    found = next(filter(None, (form.fullmatch(cell) for form in FORMS)), None)
    return {name: word for name, word in found.groupdict().items() if word} if found else {}


def _months_in(cell: str) -> float:
    if re.fullmatch(MARKED_YEAR, cell):
        return 12
    parts = _words_of(_plain(cell))
    return next((months for unit, months in MONTHS_IN.items() if unit in parts), np.nan)


def _date_parts(cell: str) -> tuple[float, float, float, str]:
    if not (parts := _words_of(cell)):
        return np.nan, np.nan, np.nan, ""
    clock, year = parts.pop("clock", ""), int(parts["year"])
    if "week" in parts:
        monday = date.fromordinal(date.fromisocalendar(year, 1, 1).toordinal() + 7 * (int(parts["week"]) - 1))
        return monday.year, monday.month, monday.day, ""
    unit, months = next(each for each in MONTHS_IN.items() if each[0] in parts)
    return year, months * (_ordinal(parts[unit]) - 1) + 1, float(parts.get("day", 1)), clock


def _assembled(numbers: np.ndarray) -> pd.Series:
    """Dates from rows of year, month and day."""
    years, latest = numbers[:, 0].copy(), date.today().year + YEARS_AHEAD
    if (short := years < 100).any():
        full = latest - (latest - years[short]) % 100
        unbroken = np.unwrap(full, period=100)  # a long series may run through the year at which centuries change
        if np.abs(np.diff(unbroken)).max(initial=0) <= 10:
            full = unbroken - 100 * np.ceil((unbroken.max() - latest) / 100)
        years[short] = full
    digits = pd.Series(np.column_stack([years, numbers[:, 1:]]) @ [10_000, 100, 1]).map("{:.0f}".format)
    return pd.to_datetime(digits, format="%Y%m%d", errors="coerce")


def _order(numbers: np.ndarray, cells: pd.Series, day_first: bool | None, notes: list[str]) -> list[int]:
    """Which of the three `numbers` in each of `cells` are the year, the month and the day."""
    day_leads, month_leads = numbers[:, :2].max(axis=0) > 12
    year_last = [2, 0, 1] if month_leads or (not day_leads and day_first is False) else [2, 1, 0]
    if day_first is None and _year_leads(numbers, year_last, cells):
        notes.append(_("Read the dates in '{name}' with the year first.").format(name=cells.name))
        return [0, 1, 2]
    if day_leads and month_leads:
        text = _("Some dates in '{name}' have the day first, and others the month. Write them all one way.")
        raise ValueError(text.format(name=cells.name))
    if day_first is None and day_leads == month_leads:
        raise _order_question(
            _("The dates in '{name}', such as '{cell}' in {place}, do not show whether the day or the month is first."),
            cells,
        )
    if year_last[1]:
        notes.append(_("Read the dates in '{name}' with the day first.").format(name=cells.name))
    else:
        notes.append(_("Read the dates in '{name}' with the month first.").format(name=cells.name))
    return year_last


def _order_question(reason: str, cells: pd.Series) -> Question:
    answers = {_("The day is first"): {"day_first": True}, _("The month is first"): {"day_first": False}}
    return Question(reason.format(name=cells.name, cell=cells.iloc[0], place=cells.index[0]), answers)


def _year_leads(numbers: np.ndarray, year_last: list[int], cells: pd.Series) -> bool:
    """23/11/01 has its year at either end. The right reading puts a column in order, and keeps its dates close."""
    if (numbers[:, 2] > 31).any() or (leading := _assembled(numbers)).hasnans:
        return False
    if (trailing := _assembled(numbers[:, year_last])).hasnans:
        return True
    readings = (leading, trailing)
    ordered = [dates.is_monotonic_increasing or dates.is_monotonic_decreasing for dates in readings]
    spans = [dates.max() - dates.min() for dates in readings]
    if ordered[0] != ordered[1] and (len(numbers) > 5 or ordered[0]):
        return ordered[0]
    if 2 * spans[0] < spans[1]:
        return True
    east_asian = any(unicodedata.east_asian_width(letter) == "W" for letter in str(cells.name))
    if (east_asian and 2 * spans[1] >= spans[0]) or (numbers[:, 2] == 1).all():
        reason = _(
            "The dates in '{name}', such as '{cell}' in {place}, do not show whether the year comes first or last. If "
            "it is first, write it with four digits."
        )
        raise _order_question(reason, cells)
    return False


def _spans_of_years(cells: pd.Series) -> pd.Series:
    """A school or financial year, such as 2010/11 or 2010-2011学年, counts as the year that it begins in."""
    parts = cells.str.extract(r"^([12]\d{3})[-/–](?:[12]\d)?(\d\d)(?:学?年度?)?$")
    spans = parts[0].where((parts[0].astype(float) + 1) % 100 == parts[1].astype(float))
    return spans if len(cells) > 1 else spans.where(parts[1].astype(float) > 12)  # 2010-11 alone is November


def _marked_years(cells: pd.Series) -> pd.Series:
    years = cells.str.extract(MARKED_YEAR)[0]
    # Without a name, 2000m and 2100m are heights, and 2023a and 2023b are labels.
    is_year = named(str(cells.name)).unit == "year" or not cells.str.contains("[A-Za-z]$").all()
    return years.where(np.full(len(years), is_year and (years.is_unique or not cells.is_unique)))


def _dates_in_digits(cells: pd.Series) -> pd.Series:
    """202301, 20230131, 2023.1 and 01.2023."""
    cells = cells.str.replace(r"^(\d\d?)\.(\d{4})$", lambda found: f"{found[2]}{found[1]:0>2}", regex=True)
    parts = cells.str.extract(r"^((?:19|20)\d\d)(?:\.(?=\d\d?$)|(?=(?:\d\d)+$))(0?[1-9]|1[0-2])([0-3]\d)?$")
    year, month, day = parts[0], parts[1].fillna(""), parts[2].fillna("01")
    # A spreadsheet keeps 2023.10 as 2023.1. Only the other cells tell that October from a January.
    is_october = month.shift(1).isin(["9", "11"]) | month.shift(-1).isin(["9", "11"]) | any(month.str.startswith("0"))
    return year + "-" + month.mask((month == "1") & is_october, "10").str.zfill(2) + "-" + day


def _quarters_in_digits(cells: pd.Series) -> pd.Series:
    """20231, 2023.1 and 2023-1."""
    parts = cells.str.extract(r"^((?:19|20)\d\d)[-./:]?0?([1-4])$")
    return parts[0] + "Q" + parts[1]


def _clock_with_points(cells: pd.Series) -> pd.Series:
    """18.00.00, which is no date because it has no day 0."""
    return cells.str.replace(".", ":").where(cells.str.fullmatch(r"[012]?\d\.[0-5]\d\.00"))


def _days_as_excel_counts_them(cells: pd.Series) -> pd.Series:
    """45323, which is 1 February 2024 in a cell that has lost its format."""
    days = pd.to_numeric(cells, errors="coerce")
    dates = pd.to_datetime(days.where(days.between(20_000, 70_000)), unit="D", origin="1899-12-30").dt.round("s")
    return dates.dt.strftime("%Y-%m-%d %H:%M:%S" if (days % 1).any() else "%Y-%m-%d")
