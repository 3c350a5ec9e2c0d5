"""The one calendar: from the seasons, weeks and dates that people write, to nights in order.

A night is a week where a table has weeks, and otherwise a date. The order of the rows counts only
where nothing else tells, and then the calendar says so.

Start with `calendar_of`. It takes the `Whens` that were gathered from each table's rows.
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
"""This is more days than a century has, so a column with more dates holds something else."""

WORDS_FOR_WEEK = {"", "week", "wk", "w"}
"""What may stand with the number in a plain week's label, as in 7, Week 7, Wk 7 or W7."""
DAYS_IN_A_LABEL = (
    r"\d{1,4}-\d{1,2}-\d{1,4}|\d{1,4}[/.]\d{1,2}(?:[/.]\d{1,4})?",
    rf"(?i)\b{MONTH}\W*{NTH}\b(?:\W*\d{{4}})?",
    rf"(?i)\b{NTH}\W*{MONTH}(?![^\W\d])(?:\W*\d{{4}})?",
)
"""Dates within a week's label: such as 9/15, such as Sep 15, and such as 15 Sep.

They are tried in turn, so that the 2 of "Week 2 Sep 15" stays the week.
"""
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
"""A spreadsheet stores a date as the number of days since this one."""
IN_THE_FILE = "in the order of the file"


class When(NamedTuple):
    """The season, week and date that a row gives, as text. A blank cell is the empty text."""

    season: str
    week: str
    date: str
    table: int = 0
    """The number of the row's table, since each table has its own way to write a date."""


class Night(NamedTuple):
    """One night of a season, known by its week's number, or else by a name, or else by its day."""

    season: str
    number: int | None = None
    name: str = ""
    day: date | None = None

    def __str__(self) -> str:
        return str(self.number) if self.number is not None else self.name or str(self.day)


class Calendar(NamedTuple):
    """The nights of some tables, in order of time. A night's place is its index in these lists."""

    names: list[str]
    """Each night's name, such as "7", "Playoff 1" or "2024-01-08"."""
    days: list[date | None]
    """The first day on which each night was bowled, if that is known."""
    seasons: list[str]
    """Each night's season, which is empty if it has no name."""
    tables: list[pl.DataFrame]
    """For each table, a row for each of its `Whens`: the `night`'s place, and its own `day`."""
    by: str | None
    """What the order follows; None if it is only that of the rows."""
    assumptions: list[str]
    """What was assumed to put the nights in order, in sentences for the user."""


@dataclass
class Whens:
    """The distinct seasons, weeks and dates in one table, gathered as its chunks are read.

    Each distinct `When` gets a number, from 0 in order of first appearance, and `numbers` has them
    all.
    """

    numbers: dict[When, int] = field(default_factory=dict)
    above: tuple[str | None, ...] = (None, None, None)
    """The season, week and date of the last row read, which the next chunk's blanks may need."""
    blanks: list[int] = field(default_factory=list)
    """The first few lines that had no week and no date, and took both from the row above."""

    @property
    def has_weeks(self) -> bool:
        """Say whether any row that has been read names a week."""
        return any(when.week for when in self.numbers)

    @property
    def has_dates(self) -> bool:
        """Say whether any row that has been read gives a date."""
        return any(when.date for when in self.numbers)

    def of(self, rows: pl.DataFrame) -> pl.Series:
        """Return a number for each row that stands for its season, week and date.

        Rows that give the same `When` get the same number, and a new `When` is added to `numbers`.
        `rows` is the table's next chunk, with the columns `line`, `season`, `week` and `date`.
        """
        times = self.filled_from_above(rows)
        distinct = times.unique(maintain_order=True)
        numbers = []
        for cells in distinct.iter_rows():
            season, week, day = (tidy_name(cell or "") for cell in cells)
            when = as_meant(season, week, day)
            numbers.append(self.numbers.setdefault(when, len(self.numbers)))
        distinct = distinct.with_columns(when=pl.Series(numbers, dtype=pl.UInt32))
        return times.join(distinct, TIMES, nulls_equal=True, maintain_order="left")["when"]

    def filled_from_above(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Return each row's `season`, `week` and `date`, with blanks filled from the rows above.

        A sheet often says when just once. A row with neither a week nor a date takes both from the
        row above, and its line is noted in `blanks`. A blank season is always filled.
        """
        text = pl.col(TIMES).str.strip_chars()
        written = rows.select(pl.when(text != "").then(text))
        written = written.with_columns(pl.col("date").str.replace(TIME_OF_DAY, ""))
        row_above = pl.DataFrame([self.above], written.schema, orient="row")
        is_blank = pl.col("week").is_null() & pl.col("date").is_null()
        last_row_with_a_time = pl.when(~is_blank).then(pl.int_range(pl.len())).forward_fill()
        filled = pl.concat([row_above, written]).select(
            pl.col("season").forward_fill(), pl.col("week", "date").gather(last_row_with_a_time)
        )
        self.above = filled.row(-1)
        filled = filled.slice(1)
        was_filled = written.select(is_blank).to_series() & ~filled.select(is_blank).to_series()
        filled_lines = rows["line"].filter(was_filled).unique().sort()
        self.blanks = [*self.blanks, *filled_lines][: ROWS_SHOWN + 1]
        return filled


def all_whens(tables: Sequence[Whens]) -> list[When]:
    """Return each table's distinct seasons, weeks and dates, all in one list.

    Each item's `table` is set to the index of the table that it came from.
    """
    return [
        when._replace(table=table_number)
        for table_number, table in enumerate(tables)
        for when in table.numbers
    ]


# Dates


@lru_cache(maxsize=4096)
def parsed_date(text: str, day_first: bool) -> date | None:
    """Return the date that dateutil reads in a text, or None if it lacks a year, month or day.

    `day_first` is only a preference: dateutil reads 1/13/2024 as 13 January either way.
    """
    from dateutil import parser  # slow to load, and many files have no dates

    class Months(parser.parserinfo):
        """Teaches the parser the names of the months that pinset knows."""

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
    """Return the date in a text, or None unless it gives a day, a month and a year.

    `day_first` says whether the day comes before the month. A text that is no date in that order
    gives None. A date that begins with its year is read the same way whatever `day_first` is.

    >>> read_date("13/1/2024", day_first=True), read_date("13/1/2024", day_first=False)
    (datetime.date(2024, 1, 13), None)
    """
    if re.fullmatch(r"[0-9]{5}", text):  # a spreadsheet's own number for a day
        return date.fromordinal(SPREADSHEET_DAY_ZERO.toordinal() + int(text))
    day_first = day_first and not re.match(r"[0-9]{4}", text)
    day = parsed_date(text, day_first)
    # The parser would swap day and month rather than fail. A weekday may come before the numbers.
    numbers = re.match(r"(?:[^\W\d]+\W+)?([0-9]{1,2})[-/. ]+([0-9]{1,2})[-/. ]", text)
    if day is None or numbers is None:
        return day
    first_number, second_number = numbers.groups()
    written_month = int(second_number if day_first else first_number)
    return day if day.month == written_month else None


def readable_dates(texts: Iterable[str], *, day_first: bool) -> dict[str, date]:
    """Return the date of each text that has a day, a month and a year. Others are left out.

    `day_first` says whether 2/1/2024 is 2 January or 1 February. A text that is no date in that
    order is left out too, as 1/13/2024 is with the day first.
    """
    dates = {text: read_date(text, day_first=day_first) for text in texts}
    return {text: day for text, day in dates.items() if day}


def read_dates(written: Iterable[str]) -> dict[str, date] | str:
    """Return each text's date, or else the reason why the texts cannot all be read as dates.

    All are read the same way round, so 13/1/2024 shows that 2/1/2024 is in January too. Empty texts
    are passed over.
    """
    texts = [text for text in dict.fromkeys(written) if text]
    if len(texts) > MOST_DATES:
        return "the date column does not hold dates"
    month_first = readable_dates(texts, day_first=False)
    day_first = readable_dates(texts, day_first=True)
    best = max(month_first, day_first, key=len)
    if len(best) < len(texts):
        unread = next(text for text in texts if text not in best)
        return f"{listed([unread])} is not a whole date"
    if len(month_first) == len(day_first) and month_first != day_first:
        unclear = next(text for text in texts if month_first[text] != day_first[text])
        return f"day and month cannot be told apart in {listed([unclear])} or any other date"
    return best


def days_of(whens: Sequence[When]) -> tuple[list[date | None], str]:
    """Return the date of each `When`, and the reason why some table's dates cannot be read.

    The reason is empty if all can be read. All tables are first read together, since one table's
    dates may tell day from month in another's. If that fails, each table is read alone.
    """
    # `read_dates` gives a dictionary of dates, or else a string with the reason that it failed.
    together = read_dates(when.date for when in whens)
    why = ""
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
    """Say whether a text is a date, with or without its year, as 9/15/2026 and 9/15 are."""
    return is_date(text) or is_date(f"{text}/2000")


def as_meant(season: str, week: str, day: str) -> When:
    """Return the `When` of a row's season, week and date cells, moving a date out of the week.

    A week cell such as "9/15" is really a date, so it replaces `day` and the week is left empty. A
    cell such as "Week 2" stays the week.
    """
    label = re.sub(TIME_OF_DAY, "", week)
    word, _ = number_in_label(label) or ("", 0)
    is_a_day = names_a_day(label) and word not in WORDS_FOR_WEEK - {""}
    return When(season, "", label) if is_a_day else When(season, week, day)


def number_in_label(label: str) -> tuple[str, int] | None:
    """Return the word and the number of a week's label, or None if it has not just one number.

    A date in the label is passed over, and so is an ending such as "of 12".

    >>> [number_in_label(label) for label in ("Wk 23", "Week 2 - 9/15", "3 of 12", "1st playoff")]
    [('wk', 23), ('week', 2), ('', 3), ('playoff', 1)]
    """
    for pattern in (*DAYS_IN_A_LABEL, r"(?i)\bof\s*\d+"):
        label = re.sub(pattern, "", label)
    parts = re.fullmatch(r"(?i)(\D*)(\d{1,4})(?:(?:st|nd|rd|th)\b(\D*)|\D*)", label)
    if parts is None:
        return None
    before_number, number, after_ordinal = parts.groups(default="")
    word = re.sub(r"[\W_]", "", before_number + after_ordinal).casefold()
    return word, int(number)


def week_number(label: str) -> int | None:
    """Return the number in a plain week's label, such as 7 or Wk 7, or None for any other."""
    word, number = number_in_label(label) or (None, None)
    return number if word in WORDS_FOR_WEEK and not names_a_day(label) else None


def plain_week_numbers(numbered: dict[str, tuple[str, int]]) -> dict[str, int]:
    """Return the number of each label that is plainly a week's, as Wk 7 is and Playoff 1 is not.

    `numbered` gives each label's word and number, such as ("wk", 7). If no label has one of the
    `WORDS_FOR_WEEK`, the commonest word is taken to mean Week, in whatever language.
    """
    words = Counter(word for word, _ in numbered.values())
    week_words = WORDS_FOR_WEEK
    if words and not week_words & words.keys():
        week_words = {max(sorted(words), key=lambda word: words[word])}
    return {label: number for label, (word, number) in numbered.items() if word in week_words}


def is_that_week(number: int, day: date | None, weeks: set[tuple[int, date | None]]) -> bool:
    """Say whether the `number` in a label such as "Position 2" is the number of its week.

    `day` is when the labelled night was bowled. `weeks` has the number and the day of each week of
    the season that is plainly labelled, as "Week 3" is.

    The answer is yes if the plain week of that number was bowled on the same day. It is also yes if
    no plain week has the number, some plain week has a lower one, and no date contradicts the
    order. So "Position 2" between weeks 1 and 3 is week 2, but "Playoff 1" after them is not week
    1.
    """
    if day and (number, day) in weeks:
        return True
    taken = {week for week, _ in weeks}
    if number in taken or number < min(taken, default=inf):
        return False
    return all((week < number) == (week_day < day) for week, week_day in weeks if day and week_day)


def week_numbers(
    whens: Sequence[When], days: Sequence[date | None], assumptions: list[str]
) -> list[int | None]:
    """Return the week's number for each of the `whens`, or None where its label gives none.

    A `When` is a row's season, week and date as text, and `days` has each one's date. A plain label
    such as "Wk 7" gives its number. Any other gives it only if it fits among its table's plain
    weeks: "Position 2" between weeks 1 and 3 is week 2, but "Playoff 1" after them is not week 1.
    If such a week has no date to confirm it, a sentence is added to `assumptions`.
    """
    parsed = {label: number_in_label(label) for label in {when.week for when in whens}}
    numbered = {label: parts for label, parts in parsed.items() if parts}
    plain = plain_week_numbers(numbered)
    plain_weeks: dict[tuple[int, str], set[tuple[int, date | None]]] = defaultdict(set)
    for when, day in zip(whens, days, strict=True):
        if when.week in plain:
            plain_weeks[when.table, when.season].add((plain[when.week], day))

    numbers = []
    for when, day in zip(whens, days, strict=True):
        number = plain.get(when.week)
        if number is None and when.week in numbered:
            _, in_label = numbered[when.week]
            if is_that_week(in_label, day, plain_weeks[when.table, when.season]):
                number = in_label
                if not day:
                    assumptions.append(f"{listed([when.week])} is taken as week {number}")
        numbers.append(number)
    return numbers


# Nights in order

FirstDays = dict[Night, date | None]
"""Nights as they first appear, each with the first day on which it was bowled."""


def nights_of(
    whens: Sequence[When], days: Sequence[date | None], assumptions: list[str]
) -> list[Night | None]:
    """Return the night to which each of the `whens` belongs, or None if it has no week or date.

    A `When` is a row's season, week and date as text, and `days` has each one's date. A row with
    just a date belongs to the week that was bowled on that day, if one was. Whatever is assumed is
    added to `assumptions`.
    """
    numbers = week_numbers(whens, days, assumptions)
    nights: list[Night | None] = []
    weeks_by_day: dict[tuple[str, date | str], set[Night]] = defaultdict(set)
    for when, day, number in zip(whens, days, numbers, strict=True):
        week = None
        if when.week:
            week = Night(when.season, number, name=when.week if number is None else "")
            weeks_by_day[when.season, day or when.date].add(week)
        nights.append(week)

    for place, (when, day) in enumerate(zip(whens, days, strict=True)):
        if when.date and not when.week:
            own_night = Night(when.season, name="" if day else when.date, day=day)
            weeks_that_day = weeks_by_day[when.season, day or when.date]
            nights[place] = min(weeks_that_day, key=str, default=own_night)
    return nights


def by_their_numbers(names: Collection[str]) -> list[str] | None:
    """Return the names sorted by the numbers in them, or None if numbers do not tell their order.

    Numbers tell the order only of names that differ in nothing else, and that are not dates.

    >>> by_their_numbers(["Playoff 10", "Playoff 9"]), by_their_numbers(["Semi 1", "Final 2"])
    (['Playoff 9', 'Playoff 10'], None)
    """
    words = {re.sub(r"[0-9\W]+", "", name.casefold()) for name in names}
    if len(names) > 1 and (len(words) > 1 or any(map(names_a_day, names))):
        return None
    return sorted(names, key=lambda name: [int(n[:9]) for n in re.findall("[0-9]+", name)])


def season_in_order(nights: FirstDays, undated: Sequence[str]) -> list[Night]:
    """Return the nights of one season in order of time.

    `nights` maps each night to the first day on which it was bowled, or to None.

    Numbered weeks go by their numbers. A night with a date but no number follows the last week that
    is not dated later: a "Position round" on 10 March follows week 7 on 3 March, and precedes week
    8 on 17 March. Nights with neither a number nor a date end the season, in the order in which
    `undated` names them.
    """
    weeks = {night.number: day for night, day in nights.items() if night.number is not None}
    rank = {name: number for number, name in enumerate(undated)}

    def place(night: Night) -> tuple[int, date, int, str]:
        """Return what a night sorts by: the week that it is or follows, its day, rank and name."""
        if night.number is not None:
            return night.number, date.min, 0, ""
        day = nights[night] or date.max
        earlier = (number for number, then in weeks.items() if then is None or then <= day)
        return max(earlier, default=-1), day, rank.get(night.name, 0), night.name

    return sorted(nights, key=place)


def nights_in_order(
    nights: FirstDays, why_no_dates: str, assumptions: list[str]
) -> list[Night] | None:
    """Return the nights of all seasons in order of time, or None if nothing tells their order.

    `why_no_dates` is the reason that the dates cannot be read, if there is one. Whatever is assumed
    about the order is added to `assumptions`.

    `nights` has the first day on which each night was bowled, or None.
    """
    undated = [night for night, day in nights.items() if night.number is None and not day]
    names = list(dict.fromkeys(night.name for night in undated))
    sorted_names = by_their_numbers(names)
    why = why_no_dates or "no number or date says when"
    if len(undated) == len(nights) and sorted_names is None:
        assumptions.append(f"the nights are taken {IN_THE_FILE}, as {why}")
        return None
    names = sorted_names or names
    if 0 < len(undated) < len(nights):
        assumptions.append(f"{listed(names)} is taken to follow the other weeks, as {why}")

    seasons: dict[str, FirstDays] = defaultdict(dict)
    for night, day in nights.items():
        seasons[night.season][night] = day
    orders = {season: season_in_order(own, names) for season, own in seasons.items()}
    if all(nights.values()):  # every night has a date, so the seasons are merged by date
        each_season = [orders[season] for season in sorted(orders)]
        return list(merge(*each_season, key=lambda night: str(nights[night])))

    named_seasons = [season for season in seasons if season]
    sorted_seasons = by_their_numbers(named_seasons)
    if sorted_seasons is None:
        assumptions.append(f"the seasons are taken {IN_THE_FILE}: {listed(named_seasons)}")
        sorted_seasons = named_seasons
    return [night for season in ["", *sorted_seasons] for night in orders.get(season, [])]


def first_days_of(nights: Sequence[Night | None], days: Sequence[date | None]) -> FirstDays:
    """Return each distinct night, with the earliest day on which it was bowled, or else None.

    `nights` and `days` run in parallel, with one item for each `When`.
    """
    first_days: FirstDays = {}
    for night, day in zip(nights, days, strict=True):
        if night:
            known_days = [known for known in (day, first_days.get(night)) if known]
            first_days[night] = min(known_days, default=None)
    return first_days


def calendar_of(tables: Sequence[Whens], *, by_weeks: bool = True) -> Calendar:
    """Return one calendar that puts in order all the nights that these tables name.

    Each of the `tables` has the seasons, weeks and dates that were gathered from one table's rows.
    If `by_weeks` is false, a row that has a date goes by that date, whatever its week.
    """
    written = all_whens(tables)
    days, why_no_dates = days_of(written)
    spelling = one_spelling(
        text for when in written for text in (when.season, when.week, when.date)
    )
    whens = []
    for when in written:
        week = spelling[when.week] if by_weeks or not when.date else ""
        whens.append(When(spelling[when.season], week, spelling[when.date], when.table))

    assumptions: list[str] = []
    nights = nights_of(whens, days, assumptions)
    first_days = first_days_of(nights, days)
    order = nights_in_order(first_days, why_no_dates, assumptions)
    by = "date"
    if any(when.week for when in whens):
        by = "season and week" if any(when.season for when in whens) else "week"

    places = {night: place for place, night in enumerate(order or first_days)}
    rows = pl.DataFrame(
        {
            "table": [when.table for when in whens],
            "night": [places[night] if night else None for night in nights],
            "day": days,
        },
        {"table": pl.UInt32, "night": pl.UInt32, "day": pl.Date},
    )
    return Calendar(
        names=[str(night) for night in places],
        days=[first_days[night] for night in places],
        seasons=[night.season for night in places],
        tables=[rows.filter(table=number).drop("table") for number in range(len(tables))],
        by=by if order else None,
        assumptions=list(dict.fromkeys(assumptions)),
    )


def weeks_around(text: str, calendar: Calendar) -> tuple[int, int] | None:
    """Find the calendar's weeks on either side of the week or date that a user's `text` names.

    Return two places in the calendar: that of the last week at or before the time, and that of the
    first week at or after it. If the weeks are 1, 2 and 4, then "2" gives (1, 1) and "3" gives (1,
    2).

    The first place is -1 if no week is so early, and the second is the number of weeks if none is
    so late. Return None if the text names no time that the calendar can place.
    """
    names = calendar.names
    text = re.sub(TIME_OF_DAY, "", text)
    keys = keys_of(names)
    if name_key(text) in keys:
        place = keys.index(name_key(text))
        return place, place
    number = week_number(text)
    dates = read_dates([text]) if names_a_day(text) else None
    # A week's gap is how many days, or else weeks, it comes after the time that the text names.
    if isinstance(dates, dict) and any(calendar.days):
        gaps = {place: (day - dates[text]).days for place, day in enumerate(calendar.days) if day}
    elif number is not None and (number == 0 or any(map(str.isdecimal, names))):
        gaps = {place: int(name) - number for place, name in enumerate(names) if name.isdecimal()}
    else:
        return None
    up_to = max((place for place, gap in gaps.items() if gap <= 0), default=-1)
    from_on = min((place for place, gap in gaps.items() if gap >= 0), default=len(names))
    return up_to, from_on


def named_week(name: str) -> str:
    """Return a night's name as a sentence has it: "week 7" for 7, and any other name unchanged."""
    return f"week {name}" if name.isdecimal() else name
