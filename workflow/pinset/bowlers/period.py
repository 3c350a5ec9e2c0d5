"""Which games belong to the period that a user asks for, and to which month, year or season.

All of it is worked out for the distinct times that the files name, and not for each game.
"""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from pinset.bowlers.calendar import (
    Calendar,
    When,
    Whens,
    all_whens,
    calendar_of,
    days_of,
    names_a_day,
    read_dates,
    weeks_around,
)
from pinset.errors import InputError
from pinset.files.cells import TIME_OF_DAY
from pinset.files.names import listed, name_key
from pinset.options import Options

YEAR_OR_MONTH = r"((?:19|20)[0-9]{2})(?:-(0?[1-9]|1[0-2]))?"
"""Matches a year such as 2024, or a month such as 2024-02."""
DATE_FORMATS = {"month": "%Y-%m", "year": "%Y"}
ISO_ADVICE = "write dates with the year first, as in 2025-03-01"

day = pl.col("day")
week = pl.col("week")
season = pl.col("season")


def period_in_words(options: Options) -> str:
    """Return the options that limit the games to a period, as in "--since 3 --through 8".

    The result is empty if all games count.
    """
    given = {"--season": options.season, "--since": options.since, "--through": options.through}
    return " ".join(f"{flag} {value}" for flag, value in given.items() if value is not None)


def days_named(text: str) -> tuple[date, date] | None:
    """Return the first and the last day of a year or a month, or None if the text is neither.

    >>> [str(day) for day in days_named("2024-02")], days_named("12")
    (['2024-02-01', '2024-02-29'], None)
    """
    parts = re.fullmatch(YEAR_OR_MONTH, text)
    if parts is None:
        return None
    year, month = int(parts[1]), parts[2]
    first_month, last_month = (int(month), int(month)) if month else (1, 12)
    in_next_month = date(year, last_month, 28) + timedelta(days=4)
    return date(year, first_month, 1), in_next_month.replace(day=1) - timedelta(days=1)


class Times(NamedTuple):
    """The distinct seasons, weeks and dates that some files name, with their calendar."""

    whens: list[When]
    calendar: Calendar
    rows: pl.DataFrame
    """For each of the whens: its `table`, `season`, `day`, and its `week`'s place in the calendar.

    Each is null where the file does not say. A week with no date of its own has its night's.
    """

    def check_dates(self, flag: str) -> None:
        """Refuse an option that needs dates, if there are none or they cannot be read."""
        if not any(when.date for when in self.whens):
            raise InputError(
                f"{flag} needs dates, and the games have none; if a column holds them, name it "
                "with --role date=COLUMN"
            )
        _, why_not = days_of(self.whens)
        if why_not:
            raise InputError(f"{flag} needs dates, but {why_not}; {ISO_ADVICE}")

    def seasons(self, flag: str) -> list[str]:
        """Return the names of the files' seasons, in order of time.

        If there are none, raise an `InputError` that names the `flag` that needs them.
        """
        found = self.rows.sort("night", maintain_order=True)["season"].drop_nulls()
        if found.is_empty():
            raise InputError(
                f"{flag} needs seasons, and the games have none; if a column holds them, name it "
                "with --role season=COLUMN"
            )
        return found.unique(maintain_order=True).to_list()

    def season_named(self, wanted: str) -> str:
        """Return the files' own spelling of the `wanted` season, or refuse if they lack it."""
        seasons = {name_key(name): name for name in self.seasons("--season")}
        if name_key(wanted) not in seasons:
            raise InputError(f"no season is named {wanted!r}; found {listed(seasons.values(), 60)}")
        return seasons[name_key(wanted)]

    def day_named(self, flag: str, text: str) -> date:
        """Return the date that the user gave as `text` after a `flag`, or refuse an unclear one.

        The files' own dates may tell its day from its month.
        """
        alone = read_dates([text])
        if isinstance(alone, dict):
            return alone[text]
        with_the_files = read_dates([text, *(when.date for when in self.whens)])
        if isinstance(with_the_files, str):
            raise InputError(f"{flag} is {text}, but {alone}; {ISO_ADVICE}")
        return with_the_files[text]

    def weeks_named(self, flag: str, text: str, of_season: str | None) -> tuple[int, int]:
        """Find the calendar's weeks on either side of the week given to `--since` or `--through`.

        `text` is what the user gave after that `flag`. Return the calendar's places for the last
        week at or before it, and for the first week at or after it. The two are the same if the
        files have that very week. A place is just outside the calendar if there is no such week.

        Weeks of several seasons are refused, unless `of_season` chooses one.
        """
        rows = self.rows if of_season is None else self.rows.filter(season=of_season)
        rows = rows.drop_nulls("week")
        if rows.is_empty():
            raise InputError(
                f"{flag} is {text}, which is no date, and the games have no weeks; {ISO_ADVICE}"
            )
        seasons = rows["season"].drop_nulls().unique(maintain_order=True)
        if len(seasons) > 1:
            raise InputError(
                f"{flag} is {text}, but the weeks are of several seasons ({listed(seasons, 60)}); "
                "choose one with --season NAME, or give a date"
            )
        places = rows["week"].unique().sort().to_list()
        names = [self.calendar.names[place] for place in places]
        around = weeks_around(text, self.calendar._replace(names=names, days=[]))
        if around is None:
            raise InputError(f"{flag} takes a date or one of {listed(names, 60)}, not {text!r}")
        up_to, from_on = around
        return (
            places[up_to] if up_to >= 0 else -1,
            places[from_on] if from_on < len(places) else len(self.calendar.names),
        )

    def span(self) -> str:
        """Say when the games were bowled, for a message about a period that has none."""
        days = self.rows["day"].drop_nulls().sort()
        if len(days):
            return f"the dates run from {days[0]} to {days[-1]}"
        return f"the weeks are {listed(dict.fromkeys(self.calendar.names), 60)}"


def times_of(tables: Sequence[Whens]) -> Times:
    """Gather the distinct seasons, weeks and dates of these tables, and put them on one calendar.

    The result has a row for each distinct time in each table. That is far fewer rows than there are
    games, so periods are worked out from it.
    """
    whens = all_whens(tables)
    calendar = calendar_of(tables)
    spellings: dict[str, str] = {}  # each season keeps the first spelling that it has
    seasons = [spellings.setdefault(name_key(when.season), when.season) or None for when in whens]
    first_days = pl.Series(calendar.days, dtype=pl.Date)
    rows = pl.concat(calendar.tables).with_columns(
        table=pl.Series([when.table for when in whens], dtype=pl.UInt32),
        season=pl.Series(seasons, dtype=pl.String),
        has_week=pl.Series([bool(when.week) for when in whens], dtype=pl.Boolean),
    )
    rows = rows.with_columns(
        day=pl.coalesce(day, first_days.gather(rows["night"])),
        week=pl.when(pl.col("has_week").any().over("table")).then("night").cast(pl.Int64),
    )
    return Times(whens, calendar, rows.drop("has_week"))


class Period(NamedTuple):
    """The stretch of time whose games count, as `--season`, `--since` and `--through` set it."""

    holds: pl.Expr
    """Whether a row of `Times.rows` is in the period. It is null if the row does not say enough."""
    goes_by_weeks: bool
    """Whether either of its ends was given as a week, and not as a date."""
    assumptions: list[str]


def period_of(times: Times, options: Options) -> Period:
    """Return the period that the options `--season`, `--since` and `--through` ask for.

    Both ends are included, so `--since 3 --through 8` has weeks 3 and 8. An end may be a week, a
    date, a month or a year. `times` has the seasons, weeks and dates that the files name, among
    which the options' values are looked up.
    """
    conditions = [pl.lit(True)]
    assumptions = []
    goes_by_weeks = False
    chosen = None if options.season is None else times.season_named(options.season)
    if chosen is not None:
        conditions.append(season == chosen)
    for flag, value in (("--since", options.since), ("--through", options.through)):
        if value is None:
            continue
        text = re.sub(TIME_OF_DAY, "", str(value)).strip()
        days = days_named(text)
        if days or names_a_day(text):
            times.check_dates(f"{flag} {text}")
            if days:
                first, last = days
            else:
                first = last = times.day_named(flag, text)
                if text != str(first):
                    assumptions.append(f"{flag} {text} is taken as {first}")
            conditions.append(day >= first if flag == "--since" else day <= last)
        else:
            up_to, from_on = times.weeks_named(flag, text, chosen)
            conditions.append(week >= from_on if flag == "--since" else week <= up_to)
            goes_by_weeks = True
    return Period(pl.all_horizontal(conditions), goes_by_weeks, assumptions)


def labels_of(times: Times, per: str) -> pl.Series:
    """Return the month, year or season of each time that the files name, such as "2024-02".

    The result has a label for each row of `times.rows`. `per` is "month", "year" or "season", and
    is refused if the files lack the dates or seasons for it. The labels are an Enum, which sorts in
    order of time.
    """
    if per == "season":
        return times.rows["season"].cast(pl.Enum(times.seasons("--per season")))
    times.check_dates(f"--per {per}")
    labels = times.rows["day"].dt.strftime(DATE_FORMATS[per])
    return labels.cast(pl.Enum(labels.drop_nulls().unique().sort()))
