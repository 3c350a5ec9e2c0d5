"""Reading a league's roster: who bowls for which team, in which weeks, and with what average."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from pinset.bowlers.calendar import Calendar
from pinset.bowling.rules import Rules, top_score
from pinset.files.names import (
    one_spelling,
)
from pinset.leagues.book_tables import without_failures
from pinset.leagues.findings import Findings
from pinset.leagues.order import weeks_in
from pinset.leagues.points import Bools
from pinset.recognition.words import PLACEHOLDER, is_no_figure, read_figure

team = pl.col("team")
bowler = pl.col("bowler")


def checked_roster(rows: pl.DataFrame, rules: Rules, findings: Findings) -> pl.DataFrame:
    """Return the roster's rows with each `average` as a number, and a new column `is_sound`.

    A row is not sound if its average is unreadable or impossible under the `rules`, or if its
    bowler has two different averages. Each such row is added to the `findings` as a problem. So is
    a row with a spreadsheet error, such as #REF!, for a name, and that row is dropped.

    An average of 0 is taken as none. A placeholder such as Vacant is no bowler, so its `bowler`
    becomes null.
    """
    rows = without_failures(rows, ["team", "bowler"], findings)
    written = rows["average"].fill_null("")
    averages = pl.Series(map(read_figure, written), dtype=pl.Int32)
    is_unread = pl.Series(map(is_no_figure, written), dtype=pl.Boolean)
    is_unfit = is_unread | ~averages.is_between(0, top_score(rules)).fill_null(True)
    findings.problem(
        rows.filter(is_unfit), "{average!r} is no average; write one, or leave it blank"
    )

    names = rows.select(pl.when(~bowler.str.contains(PLACEHOLDER)).then(bowler)).to_series()
    rows = rows.with_columns(
        bowler=names.replace(one_spelling(names.drop_nulls())),
        average=pl.when(~is_unfit & (averages > 0)).then(averages),
    )
    different_averages = pl.col("average").drop_nulls().n_unique().over("bowler")
    has_two_averages = bowler.is_not_null() & (different_averages > 1)
    findings.problem(rows.filter(has_two_averages), "{bowler!r} has two entering averages")
    return rows.with_columns(is_sound=~has_two_averages & ~is_unfit)


def with_roster_weeks(rows: pl.DataFrame, calendar: Calendar, findings: Findings) -> pl.DataFrame:
    """Return the roster's rows with `first_week` and `last_week` as indexes in the calendar.

    A blank first week is the season's start, and a blank last week is its end. A cell that names no
    week is added to the `findings` as a problem. So is a last week that comes before the first.
    """
    first = weeks_in(rows["first_week"], calendar, is_first=True)
    last = weeks_in(rows["last_week"], calendar)
    for weeks in (first, last):
        unread = rows.filter(weeks.is_null(), pl.col(weeks.name).is_not_null())
        findings.problem(
            unread.with_columns(text=pl.col(weeks.name)), "{text!r} is no week; write its number"
        )
    findings.problem(
        rows.filter(first > last, first < len(calendar.names)), "the last week is before the first"
    )
    return rows.with_columns(first.fill_null(0), last.fill_null(len(calendar.names)))


def in_line_ups(roster: pl.DataFrame) -> pl.DataFrame:
    """Return the roster sorted by team and line-up position, if it gives any positions.

    A roster that gives none is left as it is, since the order of its rows is then the line-up.
    """
    if not roster["lineup_position"].count():
        return roster
    position = pl.col("lineup_position").cast(pl.Int32, strict=False)
    return roster.sort(team, position, "first_week", bowler, nulls_last=True)


def averages_on(roster: pl.DataFrame) -> dict[str, int | None]:
    """Return each bowler on the roster with their entering average, or None if they have none."""
    by_bowler = roster.drop_nulls("bowler").group_by("bowler", maintain_order=True)
    return dict(by_bowler.agg(pl.col("average").max()).iter_rows())


def weeks_played(roster: pl.DataFrame, teams: Sequence[str], weeks: int) -> Bools:
    """Return whether each team is in the league in each week, as an array over [week, team].

    A team plays from the earliest first week of its bowlers to their latest last week. A team
    with no bowler on the roster plays in all `weeks` weeks.
    """
    bowlers = roster.drop_nulls("bowler")
    spans = bowlers.group_by("team").agg(pl.min("first_week"), pl.max("last_week"))
    span_of_team = spans.rows_by_key("team", unique=True)
    is_playing = np.zeros((weeks, len(teams)), bool)
    each_week = np.arange(weeks)
    for place, name in enumerate(teams):
        first, last = span_of_team.get(name, (0, weeks))
        is_playing[:, place] = (first <= each_week) & (each_week <= last)
    return is_playing
