"""Next week's odds: each team's last line-up, with its forecasts convolved."""

from collections.abc import Sequence
from functools import cache, reduce
from typing import NamedTuple

import numpy as np
import polars as pl

from pinset.counting.chances import Floats
from pinset.leagues.averages import Credit
from pinset.leagues.league import League
from pinset.leagues.pairings import sole_opponent
from pinset.leagues.tabulating import FLOAT, TEXT, with_week_numbers

ODDS = pl.Schema(
    {
        **dict.fromkeys(["week", "team", "opponent"], TEXT),
        **dict.fromkeys(["game_chance", "expected_points"], FLOAT),
    }
)


class TeamPins(NamedTuple):
    """A team's pins with handicap."""

    certain: int
    """Its handicaps, and the scores of its vacancies."""
    chances: Floats
    """Of each number of pins on top of those."""


def chance_to_beat(ours: TeamPins, theirs: TeamPins) -> float:
    """A tie counts half."""
    below = np.concatenate([[0], theirs.chances.cumsum()])
    pins = np.arange(len(ours.chances)) + ours.certain - theirs.certain
    under, up_to = (below[np.clip(pins + step, 0, len(below) - 1)] for step in (0, 1))
    return float(ours.chances @ (under + up_to) / 2)


def total_of(
    lineup: Sequence[Credit], games: int, known: dict[str, Floats], league: League
) -> TeamPins:
    """A bowler who was absent is expected back. One with no game counts as they last did."""
    certain, chances = 0, [np.ones(1)]
    for last in lineup:
        if (bowler := last.entry.bowler) and bowler in known:
            certain += games * (league.averages.next_handicap(bowler) or 0)
            chances.append(known[bowler])
        else:
            certain += games * last.with_handicap
    return TeamPins(certain, reduce(np.convolve, chances))


def odds_table(league: League) -> pl.DataFrame:
    """A row for each team. The chances are blank where a team has yet to bowl."""
    sides = [result.side for result in league.results if result.side]
    games = league.games_a_night
    lineups = {side.team: side.games[max(side.games)] for side in sides}
    known = cache(lambda length: dict(league.season.forecaster.by_name(length)))
    total = cache(lambda team, length: total_of(lineups[team], length, known(length), league))
    rows = []
    for week, team in league.upcoming:
        if rival := sole_opponent(week, team, league.upcoming):
            game = points = None
            if team in lineups and rival in lineups:
                game, series = (chance_to_beat(total(team, n), total(rival, n)) for n in (1, games))
                points = float(games * game * league.points.game + series * league.points.series)
            rows.append((week, team, rival, game, points))
    return with_week_numbers(pl.DataFrame(rows, ODDS, orient="row"), league)
