"""Putting a file's games in order of time: by date, by season and week, or as they stand."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from pinset.files.cells import whole_number
from pinset.files.names import listed

When = tuple[str | None, str | None, str | None]
"""A date, a season and a week, as written."""

TIME_OF_DAY = r"(?i)[ ,T]+(?:at )?[0-9]{1,2}:[0-9]{2}.*$"
MOST_DATES = 50_000
"""More than a century has, so such a column holds something else."""
AS_IN_THE_FILE = "ordered as in the file"


@lru_cache(maxsize=4096)
def parsed(text: str, day_first: bool) -> date | None:
    """None unless the text gives a year, a month and a day."""
    from dateutil import parser  # slow to load, and many files have no dates

    try:
        with warnings.catch_warnings(action="ignore"):  # of a time zone, which does not matter
            day = parser.parse(text, default=datetime(2000, 1, 1), dayfirst=day_first).date()
            if day.year != 2000 and day.month != 1 and day.day != 1:
                return day
            # Some part may be the default's. If so, another default changes it.
            again = parser.parse(text, default=datetime(2004, 3, 3), dayfirst=day_first).date()
    except (ValueError, ArithmeticError):
        return None
    return day if day == again else None


def read_date(text: str, *, day_first: bool) -> date | None:
    """None unless the text is a whole date that can be read that way round."""
    if re.fullmatch(r"[0-9]{5}", text):  # a spreadsheet's own number for a day
        return date.fromordinal(date(1899, 12, 30).toordinal() + int(text))
    day_first = day_first and not re.match(r"[0-9]{4}", text)
    day = parsed(text, day_first)
    # The parser would swap day and month rather than fail.
    numbers = re.match(r"(?:[^\W\d]+\W+)?([0-9]{1,2})[-/. ]+([0-9]{1,2})[-/. ]", text)
    is_swapped = day and numbers and int(numbers[2 if day_first else 1]) != day.month
    return None if is_swapped else day


def read_dates(texts: Sequence[str]) -> dict[str, date] | str:
    """Each text's date, or else why the column cannot be read as dates."""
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


def ranks_of(texts: Sequence[str]) -> dict[str, int]:
    """By their numbers if they differ in nothing else, as Week 9 and Week 10, or as they come."""
    words = {re.sub(r"[0-9\W]+", "", text) for text in texts}
    if len(words) == 1:
        texts = sorted(texts, key=lambda text: [int(n[:9]) for n in re.findall("[0-9]+", text)])
    return {text: rank for rank, text in enumerate(texts)}


class Order(NamedTuple):
    nights: list[int]
    """For each `When`, a number that the games of one night share."""
    by: str | None
    """What those numbers follow; None if they only tell nights apart."""
    words: str


@dataclass
class Calendar:
    """The times that a file names, numbered as they first appear."""

    whens: dict[When, int] = field(default_factory=dict)
    last: When = (None, None, None)

    def numbers(self, games: pl.DataFrame) -> pl.Series:
        """Each game's number. A sheet often says when just once, so a blank is as the row above."""
        text = pl.col("date", "season", "week").str.strip_chars().str.to_lowercase()
        written = games.select(pl.when(text != "").then(text))
        written = written.with_columns(pl.col("date").str.replace(TIME_OF_DAY, ""))
        above = pl.DataFrame([self.last], written.schema, orient="row")
        written = pl.concat([above, written]).fill_null(strategy="forward")
        self.last, written = written.row(-1), written.slice(1)
        distinct = written.unique(maintain_order=True)
        numbers = [self.whens.setdefault(when, len(self.whens)) for when in distinct.iter_rows()]
        distinct = distinct.with_columns(night=pl.Series(numbers, dtype=pl.UInt32))
        joined = written.join(distinct, written.columns, nulls_equal=True, maintain_order="left")
        return joined["night"]

    def names_a_night(self) -> bool:
        return any(day or week for day, _, week in self.whens)

    def written(self, place: int) -> list[str]:
        """Each `When`'s date, season or week; empty where it has none."""
        return [whole_number(when[place] or "") for when in self.whens]

    def order(self, games: pl.DataFrame) -> Order:
        """`games` has each game's `bowler`, and its number as `night`."""
        days, seasons, weeks = map(self.written, range(3))
        unordered, why = list(self.whens.values()), ""
        if any(days):
            dates = read_dates(list(filter(None, dict.fromkeys(days))))
            if isinstance(dates, dict):
                nights = [dates[day].toordinal() if day else 0 for day in days]
                return Order(nights, "date", "ordered by date")
            why = f", as {dates}"
        if not any(weeks):
            return Order(unordered, None, AS_IN_THE_FILE + why)
        if comes_round_again(games):
            return Order(unordered, None, f"{AS_IN_THE_FILE}, as a bowler's weeks come round again")
        by = "season and week" if any(seasons) else "week"
        season, week = (ranks_of(list(filter(None, dict.fromkeys(t)))) for t in (seasons, weeks))
        times = [(season.get(s, -1), week.get(w, -1)) for s, w in zip(seasons, weeks, strict=True)]
        rank = {time: number for number, time in enumerate(sorted(set(times)))}
        return Order([rank[time] for time in times], by, f"ordered by {by}{why}")


def comes_round_again(games: pl.DataFrame) -> bool:
    """Whether many nights come twice for their bowler, as in seasons that are not named."""
    night = pl.col("night")
    runs = games.group_by("bowler").agg(runs=night.rle_id().max() + 1, nights=night.n_unique())
    return bool(runs.select(pl.sum("runs") > 1.2 * pl.sum("nights") + 1).item())


def in_order_of_nights(games: pl.DataFrame) -> pl.DataFrame:
    return games if games["night"].is_sorted() else games.sort("night", maintain_order=True)


def one_after_another(files: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """The files' games in turn, with no night in two of them."""
    games, *later = files
    for more in later:
        last = games.select(pl.max("night").fill_null(0)).item()
        games = pl.concat([games, more.with_columns(pl.col("night") + last + 1)])
    return games
