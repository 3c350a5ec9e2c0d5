"""Auditing a night of which only some of a team's bowlers may have been bowled ahead."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from pinset.bowlers.handicaps import NONE, averages_in_use, handicaps_for
from pinset.leagues.book import SIDE, made_bad, usual
from pinset.leagues.findings import Audit
from pinset.leagues.order import after, night
from pinset.options import Options

week, team, bowler, kind = map(pl.col, ("week", "team", "bowler", "kind"))
is_in_lineup = kind.is_in(["bowled", "absent", "bad"]) & team.is_not_null()


class Series(NamedTuple):
    """One bowler's part in one team's night."""

    week: int
    team: str | None
    after: int | None
    games: int
    pins: int
    has_blind_score: bool
    """The bowler missed a game, and its score comes from their average."""

    @property
    def turn(self) -> tuple[int, bool, int]:
        """Its place in the order of bowling."""
        is_moved = self.after is not None
        return self.week if self.after is None else self.after, is_moved, self.week


def last_night(entries: pl.DataFrame) -> int:
    """Return the last league night that the games show to have come, or -1 for none."""
    last = entries.filter(kind.is_in(["bowled", "bad"])).select(night.max()).item()
    return -1 if last is None else int(last)


def with_lone_prebowls(entries: pl.DataFrame) -> pl.DataFrame:
    """Mark as `awaits_team` the entries of each short line-up whose week has yet to come.

    Such games count for their bowlers. The team has not bowled, and lacks no one so far.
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


def credits_of(
    all_series: list[Series], entering: int | None, options: Options
) -> dict[tuple[int, str | None], tuple[int, int | None]]:
    """Return the handicap of each of a bowler's series, and any average that sets a blind score."""
    in_order = sorted(all_series, key=lambda series: series.turn)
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
    """Return each bowler's series, with an empty one for next week, which has a handicap too."""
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


def checked_prebowls(
    entries: pl.DataFrame, entering: Mapping[str, int | None], options: Options, audit: Audit
) -> pl.DataFrame:
    """Audit each filled row that has no After week, where a team-mate's row is a pre-bowl.

    The row is tried both as bowled ahead and as bowled on time. If that changes any handicap or
    blind score of its bowler, the row is bad.
    """
    if not entries["perhaps_after"].count():
        return entries
    counted = entries.filter(kind.is_in(["bowled", "absent"])).drop_nulls(["week", "bowler"])
    who = [*SIDE, "bowler"]
    unmarked = counted.drop_nulls("perhaps_after").unique(who, keep="first", maintain_order=True)
    by_bowler = series_of(counted.join(unmarked, "bowler", "semi"), last_night(entries) + 1)

    def matters(row: Mapping[str, object], perhaps_after: int) -> bool:
        name, readings = str(row["bowler"]), []
        for bowled_after in (perhaps_after, None):
            tried = [
                series._replace(after=bowled_after)
                if (series.week, series.team) == (row["week"], row["team"])
                else series
                for series in by_bowler[name]
            ]
            readings.append(credits_of(tried, entering.get(name), options))
        return readings[0] != readings[1]

    verdicts = [matters(row, row["perhaps_after"]) for row in unmarked.iter_rows(named=True)]
    ahead = [audit.weeks[n] if n >= 0 else "0" for n in unmarked["perhaps_after"]]
    unmarked = unmarked.with_columns(
        matters=pl.Series(verdicts, dtype=pl.Boolean), ahead=pl.Series(ahead, dtype=pl.String)
    )
    is_in_doubt = pl.col("matters").any().over(SIDE)
    audit.problem(
        unmarked.filter(is_in_doubt),
        "{bowler!r} has no After week in week {week}, but a team-mate bowled ahead, and handicaps "
        "depend on who did. If all of {team!r} bowled ahead, type {ahead} under After week on "
        "every row. If not, type {week} on the rows that were bowled on time",
    )
    audit.note(
        unmarked.filter(~is_in_doubt, after.is_not_null()).unique(SIDE, keep="first"),
        "all of {team!r} is taken to have bowled week {week} ahead, which changes no handicap; "
        "for a row that was bowled on time, type {week} under After week",
    )
    doubted = unmarked.filter(is_in_doubt).select(*who, is_doubted=True)
    entries = entries.join(doubted, who, "left", maintain_order="left")
    return entries.with_columns(made_bad(pl.col("is_doubted") & (kind != "blank"))).drop(
        "is_doubted"
    )
