"""What is known of the weeks to come: who has withdrawn, and who will not bowl on the night."""

from collections import defaultdict
from enum import StrEnum
from statistics import median

import numpy as np
import polars as pl

from pinset.leagues.entries import SIDE
from pinset.leagues.season import Season

week, kind = map(pl.col, ("week", "kind"))


class OffNight(StrEnum):
    """Why a team will not bowl a match as usual on its night.

    Each value is printed after the team's name, as in "Owls will forfeit".
    """

    AHEAD = "bowled ahead"
    PARTLY_AHEAD = "partly bowled ahead"
    FORFEIT = "will forfeit"
    LATER = "will bowl later"


def withdrawn_teams(season: Season) -> dict[str, int]:
    """Return each team that has withdrawn, with the last week in which it played."""
    book = season.book
    # With no schedule, the present week may lie past the calendar, where no team's weeks are known.
    now = min(season.present_week, len(book.calendar.names) - 1)
    last_weeks = {}
    for name, is_playing in zip(book.teams, book.is_playing.T, strict=True):
        weeks = np.flatnonzero(is_playing)
        if len(weeks) and weeks[-1] < now:
            last_weeks[name] = int(weeks[-1])
    return last_weeks


def off_nights(season: Season) -> dict[tuple[int, str], OffNight]:
    """Return the reason for each team that will not bowl as usual in a week to come.

    The result is keyed by (week, team). The team may bowl later, forfeit, or have bowled ahead in
    whole or in part. It has bowled only partly ahead if it has fewer games than on its usual night,
    as when one bowler pre-bowls. A team that has only typed its absences ahead is not listed.
    """
    book = season.book
    is_to_come = week >= season.weeks_counted
    put_off = book.moved.filter(is_to_come, pl.col("after") > week)
    reasons = dict.fromkeys(put_off.select(SIDE).rows(), OffNight.LATER)

    sides = book.entries.drop_nulls(SIDE).group_by(SIDE)
    nights = sides.agg(
        games=pl.len(),
        filled=(kind != "blank").sum(),
        has_bowled=kind.is_in(["bowled", "bad"]).any(),
        awaits_team=pl.col("awaits_team").any(),
        forfeits=(kind == "forfeit").any(),
    )
    games_on_past_nights = defaultdict[str, list[int]](list)
    for name, filled in nights.filter("has_bowled", ~is_to_come).select("team", "filled").rows():
        games_on_past_nights[name].append(filled)

    for night in nights.filter(is_to_come).iter_rows(named=True):
        side = night["week"], night["team"]
        if night["forfeits"]:
            reasons[side] = OffNight.FORFEIT
        elif night["has_bowled"]:
            usual_games = median(games_on_past_nights[night["team"]] or [night["games"]])
            is_whole = night["filled"] >= usual_games and not night["awaits_team"]
            reasons[side] = OffNight.AHEAD if is_whole else OffNight.PARTLY_AHEAD
    return reasons
