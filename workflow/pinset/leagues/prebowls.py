"""The audit's checks of pre-bowls, in which only some of a team's bowlers may have bowled ahead.

A pre-bowl is a series that is bowled before the week that it counts for.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from pinset.bowlers.handicaps import NONE, averages_in_use, handicaps_for
from pinset.leagues.entries import SIDE, is_in_lineup, made_bad, usual
from pinset.leagues.findings import Findings
from pinset.leagues.order import after, night
from pinset.options import Options

week = pl.col("week")
team = pl.col("team")
bowler = pl.col("bowler")
kind = pl.col("kind")


class Series(NamedTuple):
    """One bowler's part in one team's night."""

    week: int
    team: str | None
    after: int | None
    """The last league night before it was bowled, or None if it was bowled in its turn."""
    games: int
    pins: int
    has_blind_score: bool
    """The bowler missed a game, and its score comes from their average."""

    @property
    def turn(self) -> tuple[int, bool, int]:
        """Return a key that sorts a bowler's series into the order in which they were bowled.

        A series that was bowled on time comes before any pre-bowl or make-up that followed its
        night. For example, week 5's own series comes first, then a make-up of week 3 that was
        bowled after week 5, and then a pre-bowl of week 6.
        """
        is_moved = self.after is not None
        league_night = self.week if self.after is None else self.after
        return league_night, is_moved, self.week


def last_night(entries: pl.DataFrame) -> int:
    """Return the place in the calendar of the latest league night with games, or -1 for none."""
    last = entries.filter(kind.is_in(["bowled", "bad"])).select(night.max()).item()
    return -1 if last is None else int(last)


def with_lone_prebowls(entries: pl.DataFrame) -> pl.DataFrame:
    """Return the entries with `awaits_team` true where only some of a team have pre-bowled.

    It is set on the entries of a side that has a pre-bowl, has fewer bowlers than usual, and is for
    a week that has yet to come. Such games count for their bowlers' averages. But the team's night
    is not taken as bowled, so the team is not reported as short of bowlers.
    """
    if not entries.select((after < week).any()).item():
        return entries
    rows = entries.with_columns(size=is_in_lineup.sum().over(*SIDE, "number"))
    to_come = week > last_night(entries)
    games = rows.filter(is_in_lineup).unique([*SIDE, "number"])
    size = usual(games.filter(~to_come)["size"])
    if not size:  # before the first night, the rows that are ready tell the size
        size = usual(entries.group_by(*SIDE, "number").len()["len"])
    is_short = (pl.max("size").over(SIDE) < size) & ~(kind == "forfeit").any().over(SIDE)
    awaits_team = to_come & is_short & team.is_not_null() & (after < week).any().over(SIDE)
    return rows.with_columns(awaits_team=awaits_team.fill_null(False)).drop("size")


def handicaps_by_series(
    all_series: list[Series], entering: int | None, options: Options
) -> dict[tuple[int, str | None], tuple[int, int | None]]:
    """Return the handicap that one bowler has in each series, given the order of bowling.

    The result maps a series' (week, team) to (handicap, average). Both figures follow from the
    bowler's `entering` average and the series bowled before.

    The average is given only if the bowler missed a game of that series and so gets a blind score,
    which is a score made from their average. Otherwise it is None.
    """
    in_order = sorted(all_series, key=lambda series: series.turn)
    # The totals before each series, and lastly those after all of them.
    games = np.cumsum([0, *(series.games for series in in_order)], dtype=np.int32)
    pins = np.cumsum([0, *(series.pins for series in in_order)], dtype=np.int32)
    averages = averages_in_use(np.full_like(games, entering or NONE), games, pins, options)
    # A newcomer with no average goes by the night's own.
    used = np.where(averages[:-1] == NONE, averages[1:], averages[:-1])
    handicaps = handicaps_for(used, np.zeros_like(used), options)
    return {
        (series.week, series.team): (handicap, average if series.has_blind_score else None)
        for series, handicap, average in zip(in_order, handicaps, used, strict=True)
    }


def series_of(entries: pl.DataFrame, next_week: int) -> dict[str, list[Series]]:
    """Return a list of each bowler's series, under their name, by adding up each night's entries.

    A bowler who has no series in `next_week` gets an empty one. That lets a caller work out the
    handicap that the bowler will have in that week too.
    """
    is_bowled = kind == "bowled"
    rows = entries.group_by("bowler", *SIDE, "after", maintain_order=True).agg(
        games=is_bowled.sum(),
        pins=pl.col("score").filter(is_bowled).sum(),
        has_blind_score=pl.col("score").is_null().any(),
    )
    by_bowler: dict[str, list[Series]] = {}
    for row in rows.iter_rows(named=True):
        by_bowler.setdefault(row.pop("bowler"), []).append(Series(**row))
    for own in by_bowler.values():
        if all(series.week != next_week for series in own):
            own.append(Series(next_week, None, None, games=0, pins=0, has_blind_score=False))
    return by_bowler


def timing_matters(
    all_series: list[Series], doubtful: Mapping[str, Any], entering: int | None, options: Options
) -> bool:
    """Say whether a bowler's handicaps depend on whether one series was a pre-bowl.

    `doubtful` is one entry of that series, as a row. The series was bowled either on time, or just
    after the league night in the row's `perhaps_after`. The answer is also yes if the timing
    changes the average that scores a missed game. `all_series` and the `entering` average are the
    bowler's.
    """

    def handicaps_if(bowled_after: int | None) -> Mapping[Any, Any]:
        """Return what `handicaps_by_series` gives if the doubtful series followed this night.

        A `bowled_after` of None means that the series was bowled on time.
        """
        tried = []
        for series in all_series:
            is_doubtful = series.week == doubtful["week"] and series.team == doubtful["team"]
            tried.append(series._replace(after=bowled_after) if is_doubtful else series)
        return handicaps_by_series(tried, entering, options)

    return handicaps_if(doubtful["perhaps_after"]) != handicaps_if(None)


def checked_prebowls(
    entries: pl.DataFrame, entering: Mapping[str, int | None], options: Options, findings: Findings
) -> pl.DataFrame:
    """Return all the entries, marking as bad any that may be a pre-bowl, if that would matter.

    An entry may be a pre-bowl if it has no After week, but a team-mate bowled that week ahead. Its
    column `perhaps_after` then holds the team-mate's After week. The bowler's handicaps are worked
    out twice: as if the entry was bowled ahead too, and as if it was bowled on time. So is any
    average that scores a missed game.

    If the two results differ, all of that side's rows without an After week are added to the
    `findings` as problems. Otherwise they get at most a note. `entering` has each bowler's entering
    average.
    """
    if not entries["perhaps_after"].count():
        return entries
    counted = entries.filter(kind.is_in(["bowled", "absent"])).drop_nulls(["week", "bowler"])
    who = [*SIDE, "bowler"]
    unmarked = counted.drop_nulls("perhaps_after").unique(who, keep="first", maintain_order=True)
    by_bowler = series_of(counted.join(unmarked, "bowler", "semi"), last_night(entries) + 1)

    verdicts = [
        timing_matters(by_bowler[row["bowler"]], row, entering.get(row["bowler"]), options)
        for row in unmarked.iter_rows(named=True)
    ]
    ahead = [findings.weeks[n] if n >= 0 else "0" for n in unmarked["perhaps_after"]]
    unmarked = unmarked.with_columns(
        matters=pl.Series(verdicts, dtype=pl.Boolean), ahead=pl.Series(ahead, dtype=pl.String)
    )
    is_in_doubt = pl.col("matters").any().over(SIDE)
    findings.problem(
        unmarked.filter(is_in_doubt),
        "{bowler!r} has no After week in week {week}, but a team-mate bowled ahead, and handicaps "
        "depend on who did. If all of {team!r} bowled ahead, type {ahead} under After week on "
        "every row. If not, type {week} on the rows that were bowled on time",
    )
    findings.note(
        unmarked.filter(~is_in_doubt, after.is_not_null()).unique(SIDE, keep="first"),
        "all of {team!r} is taken to have bowled week {week} ahead, which changes no handicap; "
        "for a row that was bowled on time, type {week} under After week",
    )
    doubted = unmarked.filter(is_in_doubt).select(*who, is_doubted=True)
    entries = entries.join(doubted, who, "left", maintain_order="left")
    is_bad = pl.col("is_doubted") & (kind != "blank")
    return entries.with_columns(made_bad(is_bad)).drop("is_doubted")
