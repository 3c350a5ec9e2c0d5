"""The points of a week's matches, as the United States Bowling Congress's playing rules have them.

Every array has a leading axis for seasons, so that one statement serves the real season and any
number of simulated ones. That axis runs fastest in memory (Fortran's order), as NumPy is several
times slower along one as short as a night's games.
"""

from fractions import Fraction
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pinset.options import Options, Points

Ints = NDArray[np.int32]
Bools = NDArray[np.bool_]
Figures = TypeVar("Figures", Ints, Bools)

PARTS_OF_A_POINT = 200
"""Points are counted in these, so that a half of a hundredth is whole, and ties are exact."""
WIN = 2
"""A game or a series is counted in halves, as a tie splits it."""


class Sides(NamedTuple):
    """Each team's night, over [season, team, position, game]. An empty place has zeros."""

    is_filled: Bools
    is_bowled: Bools
    """Not by an absentee or a vacancy."""
    scratch: Ints
    average: Ints
    handicap: Ints


class Scores(NamedTuple):
    """Of teams, or of their positions, over [season, team, ..., game]."""

    plays: Bools
    """The game is there, and is not forfeited."""
    pins: Ints
    """With handicap; 0 for a game not played."""
    margin: Ints
    """By how much the scratch pins would earn the game."""
    may_earn: Bools


class Won(NamedTuple):
    """What each team got from its match, over [season, team]."""

    points: Ints
    on_offer: Ints
    half_games: Ints
    games: Ints
    by_position: Ints
    """[season, team, position, game]. A series' points stand with its last game."""


def as_parts(points: Fraction) -> int:
    return int(points * PARTS_OF_A_POINT)


def total(figures: Ints | Bools, axis: int | tuple[int, int] = -1) -> Ints:
    return np.asarray(figures.sum(axis, np.int32))


def halves(ours: Ints, theirs: Ints | int) -> Ints:
    return np.add(ours > theirs, ours >= theirs, dtype=np.int32)


def of_opponents(figures: Figures, opponents: Ints) -> Figures:
    """Each team's opponent's. The seasons differ in their opponents only in a position round."""
    if len(opponents) == 1:
        return np.asarray(figures.T.take(opponents[0], axis=-2).T)
    return np.asfortranarray(figures[np.arange(len(opponents))[:, None], opponents])


def position_scores(sides: Sides, options: Options) -> Scores:
    """A team with too few bowlers present forfeits the game, at every position."""
    plays = sides.is_filled & (total(sides.is_bowled, 2)[:, :, None] >= options.lineup)
    margin = sides.scratch - (sides.average - options.earn_less)
    return Scores(plays, plays * (sides.scratch + sides.handicap), plays * margin, sides.is_bowled)


def team_scores(positions: Scores) -> Scores:
    plays = np.asarray(positions.plays.any(axis=2))
    return Scores(plays, total(positions.pins, 2), total(positions.margin, 2), may_earn=plays)


def contest(ours: Scores, opponents: Ints, is_held: Bools, is_given: Bools) -> tuple[Ints, Ints]:
    """The halves won in each game, and in the series, by a team or by one of its positions.

    With no one to beat, a game or a whole series must be earned, unless it `is_given`.
    """
    for_each = (*opponents.shape, *[1] * (ours.pins.ndim - 2))
    they_play = of_opponents(ours.plays, opponents) & (opponents >= 0).reshape(for_each)
    theirs, is_given = of_opponents(ours.pins, opponents), is_given.reshape(for_each)

    earns = is_given | (ours.may_earn & (ours.margin >= 0))
    games = ours.plays * np.where(they_play, halves(ours.pins, theirs), np.int32(WIN) * earns)

    bowls_all = ((ours.plays & ours.may_earn) | ~is_held).all(axis=-1)
    earns = is_given[..., 0] | (bowls_all & (total(ours.margin) >= 0))
    beats = halves(total(ours.pins), total(theirs))
    series = ours.plays.any(axis=-1) * np.where(
        they_play.any(axis=-1), beats, np.int32(WIN) * earns
    )
    return np.asarray(games, np.int32), np.asarray(series, np.int32)


def worth(games: Ints, series: Ints | int, points: Points) -> Ints:
    """Of so many halves."""
    return (games * as_parts(points.game) + series * as_parts(points.series)) // WIN


def match_points(sides: Sides, positions: Scores, opponents: Ints, options: Options) -> Won:
    """`opponents` is over [season, team], and below 0 for a bye."""
    has_bye = opponents < 0
    is_given = has_bye & (options.bye == "win")
    is_held = np.asarray(sides.is_filled.any(axis=2))
    games, series = contest(team_scores(positions), opponents, is_held, is_given)
    points = worth(total(games), series, options.points)
    on_offer = worth(WIN * total(is_held), WIN, options.points)

    by_position = np.zeros_like(sides.scratch)
    if any(options.bowler_points):
        own_games, own_series = contest(positions, opponents, is_held[:, :, None], is_given)
        is_last = sides.is_filled[0] & (sides.is_filled[0, ..., ::-1].cumsum(-1)[..., ::-1] == 1)
        by_position = worth(
            own_games, np.multiply(own_series[..., None], is_last, order="F"), options.bowler_points
        )
        points = points + total(by_position, (2, 3))
        theirs = of_opponents(sides.is_filled, opponents) & ~has_bye[..., None, None]
        either = sides.is_filled | theirs
        places, pairs = total(either, (2, 3)), total(total(either) > 0)
        on_offer = on_offer + worth(WIN * places, WIN * pairs, options.bowler_points)
    return Won(points, on_offer, total(games), total(is_held), by_position)


def rank_points(series: Ints, is_ranked: Bools, options: Options) -> Ints:
    """For each team's place among the week's series. A tie gets the better place."""
    series = np.where(is_ranked, series, np.iinfo(np.int32).min)
    best_first = np.sort(series, axis=1)[:, ::-1]
    points = np.zeros_like(series)
    for place, award in reversed(list(enumerate(options.rank_points[: series.shape[1]]))):
        points[series == best_first[:, place, None]] = as_parts(award)
    return points * is_ranked
