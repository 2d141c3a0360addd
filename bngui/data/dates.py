"""Dates as people and spreadsheets write them, so that two spellings of a day can be one state."""

import datetime
import re
from collections.abc import Iterable

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {name[:end]: number for number, name in enumerate(_MONTHS, 1) for end in (3, 4, 9)}
_MONTH = rf"(?P<m>{'|'.join(_MONTH_NUMBERS)})\.?"
_YEAR = r"(?P<y>\d{4}|\d\d)"
_MIDNIGHT = r"(?:[ T]0?0:00(?::00(?:\.0+)?)?)?"
_FORMS = [
    re.compile(form + _MIDNIGHT, re.IGNORECASE | re.ASCII)
    for form in (
        r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)",
        r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>\d{4})",
        r"(?P<d>\d\d)\.(?P<m>\d\d)\.(?P<y>\d\d)",
        rf"(?P<d>\d\d?)(?:\.|st|nd|rd|th)?[- ]{_MONTH}[- ]{_YEAR}",
        rf"{_MONTH} (?P<d>\d\d?),? (?P<y>\d{{4}})",
    )
]
_EITHER_WAY = re.compile(rf"(\d\d?)(?:/|-(?=\d+-\d{{4}}))(\d\d?)[-/]{_YEAR}{_MIDNIGHT}", re.ASCII)


def read_dates(texts: Iterable[str]) -> dict[str, str]:
    """Those of one column's `texts` that are dates, each as 2024-01-31.

    01/02/2024 is among them only if the column shows whether the day or the month comes first.
    """
    dates = {}
    day_first = {}
    month_first = {}
    for text in texts:
        if match := _EITHER_WAY.fullmatch(text):
            first, second, year = match.groups()
            day_first[text] = _day(year, second, first)
            month_first[text] = _day(year, first, second)
        elif match := next(filter(None, (form.fullmatch(text) for form in _FORMS)), None):
            dates[text] = _day(match["y"], match["m"], match["d"])
    possible = [reading for reading in (day_first, month_first) if all(reading.values())]
    if possible and possible[0] == possible[-1]:
        dates |= possible[0]
    return {text: day for text, day in dates.items() if day}


def unclear_date(texts: Iterable[str]) -> str | None:
    """One of `texts` whose day cannot be told from its month."""
    candidates = [text for text in texts if _EITHER_WAY.fullmatch(text)]
    return None if read_dates(candidates) else next((t for t in candidates if not read_dates([t])), None)


def _day(year: str, month: str, day: str) -> str:
    """Empty if there is no such day. A year of two digits lies between 1969 and 2068, as in POSIX."""
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    number = int(month) if month.isdecimal() else _MONTH_NUMBERS[month.lower()]
    try:
        return datetime.date(century + int(year), number, int(day)).isoformat()
    except ValueError:
        return ""
