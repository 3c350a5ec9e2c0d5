"""The one calendar: from the seasons, weeks and dates that people write, to nights in order.

A night is a week where a table has weeks, and otherwise a date. The order of the rows counts only
where nothing else tells, and then the calendar says so.
"""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import lru_cache, partial
from heapq import merge
from math import inf
from typing import NamedTuple

import polars as pl

from pinset.files.cells import MONTH, MONTHS, NTH, TIME_OF_DAY, is_date
from pinset.files.ledger import ROWS_SHOWN
from pinset.files.names import keys_of, listed, name_key, one_spelling, tidy_name

TIMES = ["season", "week", "date"]
MOST_DATES = 50_000
"""More than a century has, so such a column holds something else."""

WORDS_FOR_WEEK = {"", "week", "wk", "w"}
DAYS_IN_A_LABEL = (
    r"\d{1,4}-\d{1,2}-\d{1,4}|\d{1,4}[/.]\d{1,2}(?:[/.]\d{1,4})?",
    rf"(?i)\b{MONTH}\W*{NTH}\b(?:\W*\d{{4}})?",
    rf"(?i)\b{NTH}\W*{MONTH}(?![^\W\d])(?:\W*\d{{4}})?",
)
"""Tried in turn, so that the 2 of "Week 2 Sep 15" stays the week."""
IN_THE_FILE = "in the order of the file"


class When(NamedTuple):
    """What a row says of its time. A blank is empty."""

    season: str
    week: str
    date: str
    table: int = 0
    """Each table has its own way to write a date."""


class Night(NamedTuple):
    """It has a week's number, or else a name, or else just its day."""

    season: str
    number: int | None = None
    name: str = ""
    day: date | None = None

    def __str__(self) -> str:
        return str(self.number) if self.number is not None else self.name or str(self.day)


class Calendar(NamedTuple):
    names: list[str]
    """Of the nights, in order."""
    days: list[date | None]
    """The first on which each was bowled."""
    seasons: list[str]
    """The season of each, which is empty if it has no name."""
    tables: list[pl.DataFrame]
    """For each table, a row for each of its `Whens`: the `night`'s place, and its own `day`."""
    by: str | None
    """What the order follows; None if it is only that of the rows."""
    assumptions: list[str]


@dataclass
class Whens:
    """The times that a table names, numbered as they first appear."""

    numbers: dict[When, int] = field(default_factory=dict)
    above: tuple[str | None, ...] = (None, None, None)
    blanks: list[int] = field(default_factory=list)
    """The first lines that are taken to be as the row above."""

    @property
    def has_weeks(self) -> bool:
        return any(when.week for when in self.numbers)

    @property
    def has_dates(self) -> bool:
        return any(when.date for when in self.numbers)

    def of(self, rows: pl.DataFrame) -> pl.Series:
        """Each row's number. A sheet often says when just once, so a blank is as the row above."""
        text = pl.col(TIMES).str.strip_chars()
        written = rows.select(pl.when(text != "").then(text))
        written = written.with_columns(pl.col("date").str.replace(TIME_OF_DAY, ""))
        above = pl.DataFrame([self.above], written.schema, orient="row")
        is_blank = pl.col("week").is_null() & pl.col("date").is_null()
        last_said = pl.when(~is_blank).then(pl.int_range(pl.len())).forward_fill()
        filled = pl.concat([above, written]).select(
            pl.col("season").forward_fill(), pl.col("week", "date").gather(last_said)
        )
        self.above, filled = filled.row(-1), filled.slice(1)
        is_taken = written.select(is_blank).to_series() & ~filled.select(is_blank).to_series()
        self.blanks = [*self.blanks, *rows["line"].filter(is_taken).unique().sort()][
            : ROWS_SHOWN + 1
        ]
        distinct = filled.unique(maintain_order=True)
        whens = (as_meant(*(tidy_name(t or "") for t in row)) for row in distinct.iter_rows())
        numbers = [self.numbers.setdefault(when, len(self.numbers)) for when in whens]
        distinct = distinct.with_columns(when=pl.Series(numbers, dtype=pl.UInt32))
        return filled.join(distinct, TIMES, nulls_equal=True, maintain_order="left")["when"]


# Dates


@lru_cache(maxsize=4096)
def parsed_date(text: str, day_first: bool) -> date | None:
    """None unless the text gives a year, a month and a day."""
    from dateutil import parser  # slow to load, and many files have no dates

    class Months(parser.parserinfo):
        MONTHS = [tuple(names.split()) for names in MONTHS.split(",")]  # type: ignore[misc]  # noqa: RUF012

    parse = partial(parser.parse, text, Months(), dayfirst=day_first)
    try:
        with warnings.catch_warnings(action="ignore"):  # of a time zone, which does not matter
            day = parse(default=datetime(2000, 1, 1)).date()
            if day.year != 2000 and day.month != 1 and day.day != 1:
                return day
            # Some part may be the default's. If so, another default changes it.
            again = parse(default=datetime(2004, 3, 3)).date()
    except (ValueError, ArithmeticError):
        return None
    return day if day == again else None


def read_date(text: str, *, day_first: bool) -> date | None:
    """None unless the text is a whole date that can be read that way round."""
    if re.fullmatch(r"[0-9]{5}", text):  # a spreadsheet's own number for a day
        return date.fromordinal(date(1899, 12, 30).toordinal() + int(text))
    day_first = day_first and not re.match(r"[0-9]{4}", text)
    day = parsed_date(text, day_first)
    # The parser would swap day and month rather than fail.
    numbers = re.match(r"(?:[^\W\d]+\W+)?([0-9]{1,2})[-/. ]+([0-9]{1,2})[-/. ]", text)
    is_swapped = day and numbers and int(numbers[2 if day_first else 1]) != day.month
    return None if is_swapped else day


def read_dates(written: Iterable[str]) -> dict[str, date] | str:
    """Each text's date, or else why they cannot be read as dates."""
    texts = list(filter(None, dict.fromkeys(written)))
    if len(texts) > MOST_DATES:
        return "the date column does not hold dates"
    readings = [{text: read_date(text, day_first=way) for text in texts} for way in (False, True)]
    whole = [{text: day for text, day in dates.items() if day} for dates in readings]
    best = max(whole, key=len)
    if len(best) < len(texts):
        return f"{listed([next(text for text in texts if text not in best)])} is not a whole date"
    if len(whole[0]) == len(whole[1]) and whole[0] != whole[1]:
        unclear = listed([next(text for text in texts if whole[0][text] != whole[1][text])])
        return f"day and month cannot be told apart in {unclear} or any other date"
    return best


def days_of(whens: Sequence[When]) -> tuple[list[date | None], str]:
    """Each one's date, and why any cannot be read. One table's dates may settle another's."""
    together, why = read_dates(when.date for when in whens), ""
    by_table: dict[int, dict[str, date]] = defaultdict(dict)
    for table in {when.table for when in whens}:
        dates = together
        if isinstance(dates, str):
            dates = read_dates(when.date for when in whens if when.table == table)
        if isinstance(dates, str):
            why = dates
        else:
            by_table[table] = dates
    return [by_table[when.table].get(when.date) for when in whens], why


# Weeks


def names_a_day(text: str) -> bool:
    """With or without its year."""
    return is_date(text) or is_date(f"{text}/2000")


def as_meant(season: str, week: str, day: str) -> When:
    """A week may be written as its date."""
    label = re.sub(TIME_OF_DAY, "", week)
    word, _ = number_in_label(label) or ("", 0)
    is_a_day = names_a_day(label) and word not in WORDS_FOR_WEEK - {""}
    return When(season, "", label) if is_a_day else When(season, week, day)


def number_in_label(label: str) -> tuple[str, int] | None:
    """The word before a label's one number, and that number.

    >>> [number_in_label(label) for label in ("Wk 23", "Week 2 - 9/15", "3 of 12", "1st playoff")]
    [('wk', 23), ('week', 2), ('', 3), ('playoff', 1)]
    """
    for pattern in (*DAYS_IN_A_LABEL, r"(?i)\bof\s*\d+"):
        label = re.sub(pattern, "", label)
    if not (parts := re.fullmatch(r"(?i)(\D*)(\d{1,4})(?:(?:st|nd|rd|th)\b(\D*)|\D*)", label)):
        return None
    return re.sub(r"[\W_]", "", parts[1] + (parts[3] or "")).casefold(), int(parts[2])


def week_number(label: str) -> int | None:
    """Of a label that is plainly a week's, such as 7 or Wk 7."""
    word, number = number_in_label(label) or (None, None)
    return number if word in WORDS_FOR_WEEK and not names_a_day(label) else None


def week_numbers(
    whens: Sequence[When], days: Sequence[date | None], assumptions: list[str]
) -> list[int | None]:
    """Each one's week, if its label has that week's number.

    "Position 2" is week 2 if it fills that gap among its table's weeks. "Playoff 1" is no week 1.
    """
    parts = {label: number_in_label(label) for label in {when.week for when in whens}}
    words = Counter(found[0] for found in parts.values() if found)
    usual = WORDS_FOR_WEEK
    if words and not usual & words.keys():  # the commonest word is Week, in any language
        usual = {max(sorted(words), key=words.__getitem__)}
    plain = {label: found[1] for label, found in parts.items() if found and found[0] in usual}
    weeks: dict[tuple[int, str], set[tuple[int, date | None]]] = defaultdict(set)
    for when, day in zip(whens, days, strict=True):
        if when.week in plain:
            weeks[when.table, when.season].add((plain[when.week], day))

    def number_of(when: When, day: date | None) -> int | None:
        if when.week in plain or not (found := parts[when.week]):
            return plain.get(when.week)
        number, others = found[1], weeks[when.table, when.season]
        if day and (number, day) in others:
            return number
        taken = {other for other, _ in others}
        in_turn = all((n < number) == (then < day) for n, then in others if day and then)
        if number in taken or number < min(taken, default=inf) or not in_turn:
            return None
        if not day:
            assumptions.append(f"{listed([when.week])} is taken as week {number}")
        return number

    return list(map(number_of, whens, days))


# Nights in order

FirstDays = dict[Night, date | None]
"""Nights as they first appear, each with the first day on which it was bowled."""


def nights_of(
    whens: Sequence[When], days: Sequence[date | None], assumptions: list[str]
) -> list[Night | None]:
    """A row with just a date belongs to the week that was bowled on that day, if one was."""
    weeks, weeks_on = list[Night | None](), defaultdict(set)
    for when, day, number in zip(whens, days, week_numbers(whens, days, assumptions), strict=True):
        week = Night(when.season, number, when.week if number is None else "")
        weeks.append(week if when.week else None)
        if when.week:
            weeks_on[when.season, day or when.date].add(week)

    def by_date(when: When, day: date | None) -> Night | None:
        alone = Night(when.season, None, "" if day else when.date, day)
        on_that_day = weeks_on[when.season, day or when.date]
        return min(on_that_day, key=str, default=alone) if when.date else None

    return [week or by_date(when, day) for week, when, day in zip(weeks, whens, days, strict=True)]


def by_their_numbers(names: Collection[str]) -> list[str] | None:
    """In order, if they differ in nothing else, as Playoff 9 and Playoff 10 do."""
    words = {re.sub(r"[0-9\W]+", "", name.casefold()) for name in names}
    if len(names) > 1 and (len(words) > 1 or any(map(names_a_day, names))):
        return None
    return sorted(names, key=lambda name: [int(n[:9]) for n in re.findall("[0-9]+", name)])


def season_in_order(nights: FirstDays, loose: Sequence[str]) -> list[Night]:
    """A night with no number follows the last week that is not later. `loose` ones have no date."""
    weeks = {night.number: day for night, day in nights.items() if night.number is not None}
    rank = {name: number for number, name in enumerate(loose)}

    def place(night: Night) -> tuple[int, date, int, str]:
        if night.number is not None:
            return night.number, date.min, 0, ""
        day = nights[night] or date.max
        earlier = (number for number, then in weeks.items() if then is None or then <= day)
        return max(earlier, default=-1), day, rank.get(night.name, 0), night.name

    return sorted(nights, key=place)


def nights_in_order(nights: FirstDays, why: str, assumptions: list[str]) -> list[Night] | None:
    """None if nothing tells their order. `why` is the reason that any dates are of no use."""
    loose = [night for night, day in nights.items() if night.number is None and not day]
    names = list(dict.fromkeys(night.name for night in loose))
    ranked, why = by_their_numbers(names), why or "no number or date says when"
    if len(loose) == len(nights) and ranked is None:
        assumptions.append(f"the nights are taken {IN_THE_FILE}, as {why}")
        return None
    if 0 < len(loose) < len(nights):
        assumptions.append(
            f"{listed(ranked or names)} is taken to follow the other weeks, as {why}"
        )
    seasons: dict[str, FirstDays] = defaultdict(dict)
    for night, day in nights.items():
        seasons[night.season][night] = day
    orders = {season: season_in_order(own, ranked or names) for season, own in seasons.items()}
    if all(nights.values()):
        return list(merge(*map(orders.__getitem__, sorted(orders)), key=lambda n: str(nights[n])))
    named = list(filter(None, seasons))
    if (ranked := by_their_numbers(named)) is None:
        assumptions.append(f"the seasons are taken {IN_THE_FILE}: {listed(named)}")
    return [night for season in ["", *(ranked or named)] for night in orders.get(season, [])]


def calendar_of(tables: Sequence[Whens], *, by_weeks: bool = True) -> Calendar:
    """Without `by_weeks`, a row that has a date goes by that alone."""
    whens = [when._replace(table=n) for n, table in enumerate(tables) for when in table.numbers]
    (days, why), assumptions = days_of(whens), list[str]()
    name = one_spelling(text for when in whens for text in when[:3])
    whens = [
        When(name[season], name[week] if by_weeks or not day else "", name[day], table)
        for season, week, day, table in whens
    ]
    nights, first_days = nights_of(whens, days, assumptions), FirstDays()
    for night, day in zip(nights, days, strict=True):
        if night:
            first_days[night] = min(filter(None, [day, first_days.get(night)]), default=None)
    order = nights_in_order(first_days, why, assumptions)
    by = "date"
    if any(when.week for when in whens):
        by = "season and week" if any(when.season for when in whens) else "week"
    place = {night: number for number, night in enumerate(order or first_days)}
    rows = pl.DataFrame(
        [[when.table for when in whens], [night and place[night] for night in nights], days],
        {"table": pl.UInt32, "night": pl.UInt32, "day": pl.Date},
        orient="col",
    )
    return Calendar(
        names=list(map(str, place)),
        days=[first_days[night] for night in place],
        seasons=[night.season for night in place],
        tables=[rows.filter(table=n).drop("table") for n in range(len(tables))],
        by=by if order else None,
        assumptions=list(dict.fromkeys(assumptions)),
    )


def weeks_around(text: str, calendar: Calendar) -> tuple[int, int] | None:
    """Return the last week up to this name, number or date, and the first week from it on.

    They differ only if no week is just that, and then either may lie outside the calendar.
    Return None if the text names no time.
    """
    names, text = calendar.names, re.sub(TIME_OF_DAY, "", text)
    if name_key(text) in (keys := keys_of(names)):
        return (keys.index(name_key(text)),) * 2
    number, days = week_number(text), read_dates([text]) if names_a_day(text) else None
    if isinstance(days, dict) and any(calendar.days):
        times = {n: (own - days[text]).days for n, own in enumerate(calendar.days) if own}
    elif number is not None and (number == 0 or any(map(str.isdecimal, names))):
        times = {n: int(own) - number for n, own in enumerate(names) if own.isdecimal()}
    else:
        return None
    up_to = max((n for n, gap in times.items() if gap <= 0), default=-1)
    return up_to, min((n for n, gap in times.items() if gap >= 0), default=len(names))


def named_week(name: str) -> str:
    return f"week {name}" if name.isdecimal() else name
