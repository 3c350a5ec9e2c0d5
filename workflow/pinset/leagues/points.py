"""The points of a match. A tie splits them (United States Bowling Congress, rule 115).

Every array has a leading axis for seasons, so that one statement serves the real season and any
number of simulated ones.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pinset.options import Options

Ints = NDArray[np.int32]
Bools = NDArray[np.bool_]

PARTS_OF_A_POINT = 200
"""Points are counted in these, so that a half of a hundredth is whole, and ties are exact."""


class Sides(NamedTuple):
    """Each team's night, over [season, team, game, position]."""

    is_filled: Bools
    """Someone, or a vacancy, has that place."""
    scratch: Ints
    handicap: Ints

    def of(self, teams: Ints) -> "Sides":
        """For each season, the sides of these teams."""
        seasons = np.arange(len(teams))[:, None]
        return Sides._make(np.asarray(figure)[seasons, teams] for figure in self)


class Won(NamedTuple):
    """What each team got, over [season, team]."""

    points: Ints
    half_games: Ints


def half_worth(points: Fraction) -> int:
    return int(points * PARTS_OF_A_POINT / 2)


def halves(ours: Ints, theirs: Ints) -> Ints:
    """2 for a win, 1 for a tie and 0 for a loss."""
    return np.asarray(np.sign(ours - theirs) + 1)


def match_points(ours: Sides, theirs: Sides, options: Options) -> Won:
    is_held = ours.is_filled.any(axis=-1)
    pins, against = ((side.scratch + side.handicap).sum(axis=-1) for side in (ours, theirs))
    games = (is_held * halves(pins, against)).sum(axis=-1)
    series = halves(pins.sum(axis=-1), against.sum(axis=-1))
    game_worth, series_worth = map(half_worth, options.points)
    return Won(games * game_worth + series * series_worth, games)
