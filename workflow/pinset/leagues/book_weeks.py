"""Giving a league's sheets and schedule one calendar, and finding the weeks that options name."""

from collections.abc import Sequence

import polars as pl

from pinset.bowlers.calendar import Calendar, When, Whens, calendar_of, read_dates
from pinset.bowlers.out_of_turn import filled_in
from pinset.errors import InputError
from pinset.files.cells import TIME_OF_DAY
from pinset.files.names import (
    listed,
)
from pinset.leagues.findings import Findings
from pinset.leagues.order import NAMES_SHOWN, league_nights, week_named
from pinset.options import Options

ROLE_ADVICE = "--role week=COLUMN or --role date=COLUMN"

week = pl.col("week")


def with_weeks(
    games: Sequence[pl.DataFrame], schedule: pl.DataFrame, findings: Findings
) -> tuple[Calendar, list[pl.DataFrame], pl.DataFrame]:
    """Return the league's calendar, and each sheet's games and the schedule as placed in it.

    In the tables that come back, `week` is a place in the calendar, from 0, and the new column
    `day` is the row's date. Sheets that have neither weeks nor dates are taken as one night.
    """
    tables = [*games, schedule]
    whens = [Whens() for _ in tables]
    when_numbers = [own.of(table) for own, table in zip(whens, tables, strict=True)]
    *of_sheets, of_schedule = whens

    has_games = any(len(table) for table in games)
    if has_games and not any(own.has_weeks or own.has_dates for own in of_sheets):
        if len(schedule):
            raise InputError(
                f"with a schedule, a sheet needs weeks or dates; name them with {ROLE_ADVICE}"
            )
        findings.ledger.assume(
            f"no column has weeks or dates, so all is one night; see {ROLE_ADVICE}"
        )
        week_one = pl.lit("1").alias("week")
        games = [table.with_columns(week_one) for table in games]
        return with_weeks(games, schedule.with_columns(week_one), findings)

    calendar = shared_calendar(of_sheets, of_schedule, findings)
    findings.weeks = calendar.names
    *placed_games, placed_schedule = (
        with_week_and_day(table, times, numbers)
        for table, times, numbers in zip(tables, calendar.tables, when_numbers, strict=True)
    )
    nights = league_nights(placed_games, placed_schedule, len(calendar.names))
    days = [own or first_day for own, first_day in zip(nights, calendar.days, strict=True)]
    return calendar._replace(days=days), placed_games, placed_schedule


def shared_calendar(sheets: Sequence[Whens], schedule: Whens, findings: Findings) -> Calendar:
    """Return one calendar for the weeks and dates that the sheets and the schedule name.

    Each `Whens` holds the distinct weeks and dates that one table names. If the sheets have only
    weeks and the schedule only dates, or the other way round, the earliest date is taken as week 1,
    the next as week 2, and so on. Whatever is assumed goes into the ledger.
    """
    has_weeks = any(sheet.has_weeks for sheet in sheets)
    has_dates = any(sheet.has_dates for sheet in sheets)
    by_weeks = has_weeks or not has_dates
    whens = [*sheets, schedule]
    if has_weeks and not has_dates and schedule.has_dates and not schedule.has_weeks:
        whens = [*sheets, as_week_numbers(schedule, "schedule", findings)]
    elif has_dates and not has_weeks and schedule.has_weeks and not schedule.has_dates:
        whens = [*(as_week_numbers(sheet, "sheet", findings) for sheet in sheets), schedule]
        by_weeks = True
    calendar = calendar_of(whens, by_weeks=by_weeks)

    findings.ledger.assume(*calendar.assumptions)
    if schedule.blanks:
        findings.ledger.assume("a match with no week and no date is taken to be as the row above")
    days_of_schedule = calendar.tables[-1]["day"]
    if schedule.has_weeks and schedule.has_dates and not days_of_schedule.count():
        why = read_dates(when.date for when in schedule.numbers)
        findings.ledger.assume(f"the schedule's dates are left out, as {why}")
    return calendar


def as_week_numbers(whens: Whens, table_name: str, findings: Findings) -> Whens:
    """Give week numbers to a table that has only dates: its earliest date is week 1, and so on.

    `whens` holds the table's distinct dates, and the result has each of them with its week. That
    lets the table be matched with one that has only weeks. `table_name`, which is "sheet" or
    "schedule", is for the line of the ledger that tells the user so.
    """
    calendar = calendar_of([whens])
    findings.ledger.assume(*calendar.assumptions)
    findings.ledger.assume(f"the {table_name}'s dates are taken in turn as weeks 1, 2, 3 ...")
    numbers = {}
    places = calendar.tables[0]["night"]
    for number, (when, place) in enumerate(zip(whens.numbers, places, strict=True)):
        week_name = "" if place is None else str(place + 1)
        numbers[When(season="", week=week_name, date=when.date)] = number
    return Whens(numbers)


def with_week_and_day(table: pl.DataFrame, times: pl.DataFrame, numbers: pl.Series) -> pl.DataFrame:
    """Return a table with each row's `week` as an index into the calendar, and its date as `day`.

    `times` is a lookup table, with a row for each distinct week and date that `table` names. Its
    column `night` is the index into the calendar, and `day` is the date. `numbers` has, for each
    row of `table`, the number of its row in `times`.

    A row with neither a week nor a date takes the week of the row above in two cases. One is that
    many rows are blank, as when the week is written only where it changes. The other is that the
    weeks above and below it agree. Otherwise its week stays null.
    """
    says_when = week.is_not_null() | pl.col("date").is_not_null()
    stated_week = pl.when(says_when).then(times["night"][numbers])
    return table.with_columns(week=filled_in(stated_week), day=times["day"][numbers])


def dates_written_in(tables: Sequence[pl.DataFrame]) -> pl.Series:
    """Return each distinct text in these tables' column `date`, without any time of day."""
    written = pl.concat(table["date"] for table in tables)
    return written.str.replace(TIME_OF_DAY, "").drop_nulls().unique()


def last_week_wanted(options: Options, calendar: Calendar, dates: pl.Series) -> int:
    """Return the place in the calendar of the week that --through names.

    Without that option, return a place beyond the last week. A date between two weeks gives the
    earlier one. A number that is no week's is refused.

    `dates` are the dates as the league's tables write them, and show whether a date in the option
    has its day or its month first.
    """
    if options.through is None:
        return len(calendar.names)
    up_to, from_on = week_named("--through", options.through, calendar, dates)
    is_unknown_number = up_to != from_on and str(options.through).isdecimal()
    if up_to < 0 or is_unknown_number:
        weeks = listed(calendar.names, NAMES_SHOWN)
        raise InputError(f"--through is {options.through}, but the weeks are {weeks}")
    return up_to


def rolloff_weeks(options: Options, calendar: Calendar, dates: pl.Series) -> list[int]:
    """Return the places in the calendar of the weeks that the setting `rolloff` names.

    A week that the calendar does not have is left out.

    `dates` are the dates as the league's tables write them, and show whether a date in the setting
    has its day or its month first.
    """
    weeks = []
    for text in options.rolloff:
        up_to, from_on = week_named("rolloff", text, calendar, dates)
        if up_to == from_on:
            weeks.append(up_to)
    return weeks


def restart_weeks(options: Options, calendar: Calendar, dates: pl.Series) -> list[int]:
    """Return the places in the calendar at which the setting `restart` begins a new part.

    A restart in the first week, or after the last, divides nothing and is left out.

    `dates` are the dates as the league's tables write them, and show whether a date in the setting
    has its day or its month first.
    """
    weeks = set()
    for text in options.restart:
        _, from_on = week_named("restart", text, calendar, dates)
        weeks.add(from_on)
    return sorted(weeks - {0, len(calendar.names)})
