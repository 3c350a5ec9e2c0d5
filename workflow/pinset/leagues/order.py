"""The order of a league's games: the week that a word stands for, and when each was really bowled.

A game has a `week`, which it counts for, and an `after`, as `bowlers.out_of_turn` defines them.
Its `after` is the last league night before it was bowled, or null if it was bowled in its turn.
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
from pinset.leagues.findings import Findings

EARLIEST_PREBOWL = timedelta(weeks=8)
"""How long before the first night a game may be dated.

An earlier date is a slip, most often in the year.
"""
NAMES_SHOWN = 60
"""The most weeks or seasons that a message lists, which is enough for any real season."""
NIGHT_OF = ["week", "who"]
"""The columns that name one team's night, or one bowler's in a sheet without teams."""

week = pl.col("week")
after = pl.col("after")
day = pl.col("day")
is_filled = pl.col("kind") != "blank"
night = pl.coalesce(after, week.cast(pl.Int32))
"""The league night on which a game was bowled, or after which."""


def week_named(
    option: str, wanted: str | date, calendar: Calendar, dates: Iterable[str]
) -> tuple[int, int]:
    """Find the week that an option's value names, as a pair of indexes into the calendar.

    `wanted` is the value: a week's name or number, or a date. The pair is the last week up to that
    time, and the first week from that time on. So a week's own name gives that week twice, and a
    date between two weeks gives those two.

    `option` names the option in the error, if `wanted` names no time. The sheet's own `dates` show
    whether the day or the month comes first.
    """
    text = re.sub(TIME_OF_DAY, "", str(wanted))
    if names_a_day(text):
        days = read_dates([*dates, text])
        if isinstance(days, dict):
            text = days[text].isoformat()
    found = weeks_around(text, calendar)
    if found is None:
        raise InputError(
            f"{option} takes a date or one of {listed(calendar.names, NAMES_SHOWN)}, not {text!r}"
        )
    return found


def weeks_in(cells: pl.Series, calendar: Calendar, *, is_first: bool = False) -> pl.Series:
    """Return the place in the calendar of the week that each cell names, or null if it names none.

    A cell that falls between two weeks gives the earlier one, or with `is_first` the later one.
    """
    weeks = {}
    for text in cells.drop_nulls().unique():
        around = weeks_around(text, calendar)
        if around:
            up_to, from_on = around
            weeks[text] = from_on if is_first else up_to
    return cells.replace_strict(weeks, default=None, return_dtype=pl.Int32)


def league_nights(
    games: Sequence[pl.DataFrame], schedule: pl.DataFrame, weeks: int
) -> list[date | None]:
    """Return the date of each of the league's weeks, or None for a week that has no date.

    `games` has a table for each sheet, and `weeks` is the number of weeks in the calendar. The
    schedule's dates are used if it has any for the week, and otherwise those of the games.

    If a week has several dates, those that come after the previous week's date are preferred. Among
    them, the one on most rows is taken.
    """
    scheduled = rows_on_each_day(schedule)
    bowled = rows_on_each_day(pl.concat(rows.select(week, day, "after_week") for rows in games))
    nights: list[date | None] = []
    previous = date.min
    for number in range(weeks):
        rows_on = scheduled.get(number) or bowled.get(number) or {}
        merit = {own: (own > previous, rows) for own, rows in rows_on.items()}
        best = max(merit, key=merit.__getitem__, default=None)
        nights.append(best)
        previous = best or date.min
    return nights


def rows_on_each_day(table: pl.DataFrame) -> dict[int, dict[date, int]]:
    """Return, for each week, how many rows have each date, with the dates in order.

    Rows that have an After week were bowled out of turn, and are not counted.
    """
    in_turn = table.filter(pl.col("after_week").is_null()).drop_nulls(["week", "day"])
    counts: dict[int, dict[date, int]] = {}
    for row in in_turn.group_by(week, day).len().sort("day").iter_rows(named=True):
        counts.setdefault(row["week"], {})[row["day"]] = row["len"]
    return counts


def after_by_date(number: int, bowled: date, nights: Sequence[date | None]) -> int | None:
    """Return the last league night before a pre-bowl or a make-up, or None for a game on time.

    The game counts for week `number`, and has the date `bowled`. `nights` has each week's date.
    Weeks are indexes into the calendar, and -1 means before the first night.

    A game of week 5, say, is not on time if it is dated after week 6's night, or before week 4's.
    Nor is it on time if it has another week's date, unless week 5 has that date too.
    """
    others = {n: own for n, own in enumerate(nights) if own and n != number}
    is_late = any(own < bowled for n, own in others.items() if n > number)
    is_early = any(own > bowled for n, own in others.items() if n < number)
    is_on_another_night = bowled in others.values() and bowled != nights[number]
    if not (is_late or is_early or is_on_another_night):
        return None
    return max((n for n, own in others.items() if own <= bowled), default=-1)


def with_after(
    rows: pl.DataFrame, calendar: Calendar, findings: Findings, *, by_date: bool
) -> pl.DataFrame:
    """Return a sheet's games with `after`, the league night after which each was really bowled.

    `after` is null for a game that was bowled on time. With `by_date` it comes from the games'
    dates, and otherwise from the column After week. A date or an After week that cannot be used is
    added to `findings` as a problem.

    The games also gain `who`, which is the team, or the bowler if there is no team. And they gain
    `perhaps_after`. If a row has no After week but a team-mate pre-bowled, the row may have been
    bowled then too, and `perhaps_after` is that pre-bowl's `after`.
    """
    unknown = pl.lit(None, pl.Int32)
    rows = rows.with_columns(
        who=pl.coalesce("team", "bowler"), after=unknown, perhaps_after=unknown
    )
    if by_date:
        return placed_by_dates(rows, calendar, findings)
    if rows["after_week"].count():
        return placed_by_after_weeks(rows, calendar, findings)
    return rows


def made_invalid(where: pl.Expr) -> pl.Expr:
    """Return the games' column `kind`, changed to "invalid" in the rows for which `where` is true.

    A blank game stays blank.
    """
    return pl.when(where & is_filled).then(pl.lit("invalid")).otherwise("kind").alias("kind")


def placed_by_after_weeks(
    rows: pl.DataFrame, calendar: Calendar, findings: Findings
) -> pl.DataFrame:
    """Return the games with an `after` from their own After week, or else from their team-mates'.

    An After week that names no week is a problem. So is a make-up whose rows give different After
    weeks, since a make-up is the whole team's. The games of such rows become invalid.
    """
    rows = rows.with_columns(after=weeks_in(rows["after_week"], calendar))
    is_unread = pl.col("after_week").is_not_null() & after.is_null()
    findings.problem(
        rows.filter(is_unread), "{after_week!r} is no week; under After week, write its number"
    )
    differs = ((after > week).any() & (after.drop_nulls().n_unique() > 1)).over(NIGHT_OF)
    findings.problem(
        rows.filter(differs, after.is_not_null()),
        "this team's rows of week {week} were bowled after different weeks; a make-up is the "
        "whole team's, so make them agree",
    )
    return shared_with_team_mates(rows.with_columns(made_invalid(is_unread | differs)), NIGHT_OF)


def placed_by_dates(rows: pl.DataFrame, calendar: Calendar, findings: Findings) -> pl.DataFrame:
    """Return the games with an `after` for each pre-bowl or make-up that their dates reveal.

    `after` is the last league night before the games were bowled. A team's night that is moved so
    gets a note in `findings`.

    Dates move a team's whole night or none of it. A row whose date would move it apart from its
    team-mates is a problem, and so is a date long before the first night. The games of such rows
    become invalid.
    """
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
    findings.problem(
        rows.filter(is_too_early, is_filled),
        f"the date {{day}} is more than {EARLIEST_PREBOWL.days // 7} weeks before the first "
        f"night, {first_night}; mend whichever is wrong",
    )

    # A row "has a say" if its date helps to place its team's night. A row with no games has one
    # only if the whole night is blank, as a postponed match is.
    has_a_say = day.is_not_null() & ~is_too_early & (is_filled | ~is_filled.any().over(NIGHT_OF))
    rows = rows.with_columns(has_a_say=has_a_say)
    # `differs` marks a night whose rows' dates disagree on when it was bowled. Where they agree,
    # `of_the_team` is the `after` that they give.
    placings = after.filter("has_a_say")
    rows = rows.with_columns(
        differs=placings.n_unique().over(NIGHT_OF) > 1, of_the_team=placings.first().over(NIGHT_OF)
    )
    is_astray = pl.col("differs") & pl.col("has_a_say") & after.is_not_null()
    findings.problem(
        rows.filter(is_astray),
        "the date {day} would move this row out of week {week}'s turn, apart from the rest of "
        "{who!r}. Mend the date, or if one bowler bowled ahead, add a column After week",
    )
    rows = rows.with_columns(
        made_invalid(is_too_early | is_astray),
        after=pl.when(~pl.col("differs")).then("of_the_team"),
    )
    note_moved_nights(rows.filter("has_a_say", after.is_not_null()), findings)
    return rows.drop("has_a_say", "differs", "of_the_team")


def note_moved_nights(rows: pl.DataFrame, findings: Findings) -> None:
    """Add a note for each team's night that is taken as a pre-bowl or a make-up from its date.

    `rows` are the games of those nights, each with its `after`.
    """
    firsts = rows.unique(NIGHT_OF, keep="first")
    when = [
        f"after week {findings.weeks[number]}" if number >= 0 else "before the first night"
        for number in firsts["after"]
    ]
    findings.note(
        firsts.with_columns(when=pl.Series(when, dtype=pl.String)),
        "the games of {who!r} in week {week} are dated {day}, and so are taken as bowled {when}",
    )
