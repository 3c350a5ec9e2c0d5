"""The order of a league's games: the week that a word stands for, and when each was really bowled.

A game has a `week` and an `after`, as `bowlers.out_of_turn` defines them.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

import polars as pl

from pinset.bowlers.calendar import Calendar, names_a_day, read_dates, weeks_around
from pinset.bowlers.out_of_turn import shared_with_team_mates
from pinset.errors import InputError
from pinset.files.cells import TIME_OF_DAY
from pinset.files.names import listed
from pinset.leagues.findings import Audit

EARLIEST_PREBOWL = timedelta(weeks=8)
"""Before the first night. An earlier date is a slip, most often in the year."""
NIGHT_OF = ["week", "who"]
"""The columns that name one team's night, or one bowler's in a sheet without teams."""

week, after, day = map(pl.col, ("week", "after", "day"))
is_filled = pl.col("kind") != "blank"
night = pl.coalesce(after, week.cast(pl.Int32))
"""The league night on which a game was bowled, or after which."""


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
    rows: pl.DataFrame, calendar: Calendar, audit: Audit, *, by_date: bool
) -> pl.DataFrame:
    """Return a sheet's games with their `after` and `perhaps_after`, by date or by After week."""
    unknown = pl.lit(None, pl.Int32)
    rows = rows.with_columns(
        who=pl.coalesce("team", "bowler"), after=unknown, perhaps_after=unknown
    )
    if by_date:
        return placed_by_dates(rows, calendar, audit)
    if rows["after_week"].count():
        return placed_by_after_weeks(rows, calendar, audit)
    return rows


def made_invalid(where: pl.Expr) -> pl.Expr:
    """Return the `kind` of each game, which is invalid for the filled ones among these."""
    return pl.when(where & is_filled).then(pl.lit("invalid")).otherwise("kind").alias("kind")


def placed_by_after_weeks(rows: pl.DataFrame, calendar: Calendar, audit: Audit) -> pl.DataFrame:
    """Place each game by its After week, or its team-mates'. A make-up's rows must agree."""
    rows = rows.with_columns(after=weeks_in(rows["after_week"], calendar))
    is_unread = pl.col("after_week").is_not_null() & after.is_null()
    audit.problem(
        rows.filter(is_unread), "{after_week!r} is no week; under After week, write its number"
    )
    differs = ((after > week).any() & (after.drop_nulls().n_unique() > 1)).over(NIGHT_OF)
    audit.problem(
        rows.filter(differs, after.is_not_null()),
        "this team's rows of week {week} were bowled after different weeks; a make-up is the "
        "whole team's, so make them agree",
    )
    return shared_with_team_mates(rows.with_columns(made_invalid(is_unread | differs)), NIGHT_OF)


def placed_by_dates(rows: pl.DataFrame, calendar: Calendar, audit: Audit) -> pl.DataFrame:
    """Place each team's night by its dates, which move the whole night or none of it."""
    first_night = next(filter(None, calendar.days), None)
    if first_night is None:
        return rows
    earliest = first_night - min(EARLIEST_PREBOWL, first_night - date.min)
    nights = [own if own and own >= earliest else None for own in calendar.days]
    dated = rows.select(week, day).drop_nulls().unique()
    moves = [after_by_date(number, bowled, nights) for number, bowled in dated.rows()]
    dated = dated.with_columns(after=pl.Series(moves, dtype=pl.Int32))
    is_too_early = day < earliest
    if dated.filter(after.is_not_null() | is_too_early).is_empty():
        return rows
    rows = rows.drop("after").join(dated, ["week", "day"], "left", maintain_order="left")
    audit.problem(
        rows.filter(is_too_early, is_filled),
        f"the date {{day}} is more than {EARLIEST_PREBOWL.days // 7} weeks before the first "
        f"night, {first_night}; mend whichever is wrong",
    )

    # A blank row's date has a say only in a night that is still to be made up.
    has_a_say = day.is_not_null() & ~is_too_early & (is_filled | ~is_filled.any().over(NIGHT_OF))
    rows = rows.with_columns(has_a_say=has_a_say)
    placings = after.filter("has_a_say")
    rows = rows.with_columns(
        differs=placings.n_unique().over(NIGHT_OF) > 1, of_the_team=placings.first().over(NIGHT_OF)
    )
    is_astray = pl.col("differs") & pl.col("has_a_say") & after.is_not_null()
    audit.problem(
        rows.filter(is_astray),
        "the date {day} would move this row out of week {week}'s turn, apart from the rest of "
        "{who!r}. Mend the date, or if one bowler bowled ahead, add a column After week",
    )
    rows = rows.with_columns(
        made_invalid(is_too_early | is_astray),
        after=pl.when(~pl.col("differs")).then("of_the_team"),
    )
    note_moved_nights(rows.filter("has_a_say", after.is_not_null()), audit)
    return rows.drop("has_a_say", "differs", "of_the_team")


def note_moved_nights(rows: pl.DataFrame, audit: Audit) -> None:
    """Name each night that its date has moved."""
    firsts = rows.unique(NIGHT_OF, keep="first")
    when = [
        f"after week {audit.weeks[number]}" if number >= 0 else "before the first night"
        for number in firsts["after"]
    ]
    audit.note(
        firsts.with_columns(when=pl.Series(when, dtype=pl.String)),
        "the games of {who!r} in week {week} are dated {day}, and so are taken as bowled {when}",
    )
