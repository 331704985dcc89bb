"""What a column's name says about time. A name is a hint: the cells must agree with it."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

# "time" and "date" name no unit. A name with several of these words takes the last unit in this table.
WORDS = {
    "time": "time t period timestamp step zeit periode temps tiempo periodo "
    "时间 時間 时期 时刻 时段 期 期号 期数 期间",  # not translated
    "year": "year yr fy jahr annee an ano anno jaar год 年 年份 年度 学年 财年 연도 년도 년",  # not translated
    "half": "half semester 半年 学期",  # not translated
    "quarter": "quarter qtr quartal trimestre kwartaal квартал 季 季度 四半期 분기",  # not translated
    "month": "month mo yyyymm mon mth mnth monat mois mes mese maand месяц 月 月份 月度 年月 월",  # not translated
    "week": "week wk woche kw semaine semana settimana неделя 周 周次 週",  # not translated
    "day": "day dy doy tag jour dia giorno dag день 日 天 일",  # not translated
    "hour": "hour hr stunde heure hora ora uur час 时 小时 時",  # not translated
    "minute": "minute minuto 分钟",  # not translated
    "date": "date yyyymmdd datetime datum fecha дата 日期 日付 年月日 날짜",  # not translated
}
UNIT_OF = {word: unit for unit, words in WORDS.items() for word in words.split()}
# After one of these, a word of time only qualifies an amount: "sales to date", "cost per day", "price last year".
QUALIFIERS = {"to", "per", "by", "at", "on", "in", "since", "this", "last", "next", "previous", "prior", "a", "/"}


class Named(NamedTuple):
    """The `unit` of time in a name. `alone` is true of "Year", and false of "Year built" or "order date"."""

    unit: str | None = None
    alone: bool = False


@lru_cache(maxsize=4096)
def named(name: str) -> Named:
    """Reads `name` in any letter case and spacing, with or without a unit in brackets or a second language."""
    if re.match(r"T\b", name):  # t is time, but T is temperature
        return Named()
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name)).casefold()
    text = unicodedata.normalize("NFC", re.sub("[\u0300-\u0303]", "", unicodedata.normalize("NFD", text)))
    text = re.sub(r"[(\[].*", "", text)
    words = re.findall(r"[一-鿿]+|[^\W\d_一-鿿]+|/", re.sub(r"(?<=[一-鿿])\s+(?=[一-鿿])", "", text))
    units = [_units_in(word) for word in words if word != "/"]
    alone = all(whole for _, whole in units) and not re.search(r"\d", text)  # "day 7" holds what was measured then
    if not alone:
        end = next((place for place, word in enumerate(words) if word in QUALIFIERS), len(words))
        units = [_units_in(word) for word in words[:end] if len(word) > 2 or not word.isascii()]
    found = {unit for some, _ in units for unit in some}
    return Named(next((unit for unit in reversed(WORDS) if unit in found), None), alone and bool(found))


def _units_in(word: str) -> tuple[list[str], bool]:
    """The units that end `word`, and whether they are the whole of it. Chinese has no spaces to split it at."""
    if word in UNIT_OF or not re.match("[一-鿿]", word):
        return ([UNIT_OF[word]], True) if word in UNIT_OF else ([], False)
    for start in range(1, len(word)):
        if word[start:] in UNIT_OF:
            whole = word[:start] in UNIT_OF
            if whole or len(word) - start > 1:  # 去年 and 星期 end in a word of time, and are none
                return [UNIT_OF[word[start:]], *([UNIT_OF[word[:start]]] if whole else [])], whole
    return [], False
