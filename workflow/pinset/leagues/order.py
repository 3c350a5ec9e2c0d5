"""The order of a league's games: the week that a word stands for, and when each was really bowled.

A game counts for its `week`. Its `after` is the last league night before it was bowled, or null if
it was bowled on its own night. Both are places in the calendar, and before the first night is -1.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import date

import polars as pl

from pinset.bowlers.calendar import Calendar, names_a_day, read_dates, week_number
from pinset.files.cells import TIME_OF_DAY
from pinset.files.errors import InputError
from pinset.files.names import keys_of, listed, name_key
from pinset.leagues.findings import Findings

week, after, day = map(pl.col, ("week", "after", "day"))
night = pl.coalesce(after, week.cast(pl.Int32))
"""The league night on which a game was bowled, or after which."""


def weeks_around(text: str, calendar: Calendar) -> tuple[int, int] | None:
    """The last week up to this name, number or date, and the first from it on; None if it is none.

    They differ only if no week is just that, and then either may lie outside the calendar.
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


def week_named(
    what: str, wanted: str | date, calendar: Calendar, dates: Iterable[str]
) -> tuple[int, int]:
    """`weeks_around` an option's value. The sheet's own `dates` tell its day from its month."""
    text = re.sub(TIME_OF_DAY, "", str(wanted))
    if names_a_day(text) and isinstance(days := read_dates([*dates, text]), dict):
        text = days[text].isoformat()
    if (found := weeks_around(text, calendar)) is None:
        raise InputError(
            f"{what} takes a date or one of {listed(calendar.names, 60)}, not {text!r}"
        )
    return found


def weeks_in(cells: pl.Series, calendar: Calendar, *, is_first: bool = False) -> pl.Series:
    """The last week up to each cell's, or the first from it on. Null for what names none."""
    found = {text: weeks_around(text, calendar) for text in cells.drop_nulls().unique()}
    weeks = {text: around[is_first] for text, around in found.items() if around}
    return cells.replace_strict(weeks, default=None, return_dtype=pl.Int32)


def league_nights(tables: Sequence[pl.DataFrame], weeks: int) -> list[date | None]:
    """Each week's date: the schedule's, which is the last table, or else that of most rows."""
    counted = [
        table.filter(pl.col("after_week").is_null())
        .drop_nulls(["week", "day"])
        .group_by(week, day)
        .len()
        for table in (tables[-1], pl.concat(t.select(week, day, "after_week") for t in tables[:-1]))
    ]
    scheduled, bowled = (days.sort("day").rows_by_key("week") for days in counted)
    nights: list[date | None] = []
    for number in range(weeks):
        last, days = (
            max(filter(None, nights[-1:]), default=date.min),
            scheduled.get(number) or bowled.get(number),
        )
        nights.append(max(days, key=lambda own: (own[0] > last, own[1]))[0] if days else None)
    return nights


def after_by_date(number: int, bowled: date, nights: Sequence[date | None]) -> int | None:
    """None if it was bowled in its turn."""
    others = {n: own for n, own in enumerate(nights) if own and n != number}
    is_moved = any(
        (own < bowled if n > number else own > bowled) or own == bowled != nights[number]
        for n, own in others.items()
    )
    return max((n for n, own in others.items() if own <= bowled), default=-1) if is_moved else None


def with_after(
    rows: pl.DataFrame, calendar: Calendar, audit: Findings, *, by_date: bool
) -> pl.DataFrame:
    """A sheet's games with their `after`, which one of a team's rows gives for its whole night."""
    if by_date:
        dated = rows.select(week, day).drop_nulls().unique()
        moves = [after_by_date(number, bowled, calendar.days) for number, bowled in dated.rows()]
        dated = dated.with_columns(after=pl.Series(moves, dtype=pl.Int32))
        rows = rows.join(dated, ["week", "day"], "left", maintain_order="left")
    else:
        rows = rows.with_columns(after=weeks_in(rows["after_week"], calendar))
    if not (rows["after"].count() or rows["after_week"].count()):
        return rows
    is_unread = pl.col("after_week").is_not_null() & after.is_null()
    audit.problem(
        rows.filter(is_unread), "{after_week!r} is no week; under After week, write its number"
    )
    side = [week, pl.coalesce("team", "bowler")]
    differs = after.drop_nulls().n_unique().over(side) > 1
    audit.problem(
        rows.filter(differs, after.is_not_null()),
        "this team's rows of week {week} were bowled after different weeks; make them agree",
    )
    is_bad = (is_unread | differs) & (pl.col("kind") != "blank")
    kind = pl.when(is_bad).then(pl.lit("invalid")).otherwise("kind")
    return rows.with_columns(after.max().over(side), kind=kind)
