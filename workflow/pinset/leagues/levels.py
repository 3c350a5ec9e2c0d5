"""Each bowler's level for the title odds: their games, weighed with their entering average.

A few weeks' games say less about a bowler than an average from earlier seasons does. A handicap
rests on that average. So if only the games set the level, a lucky start would pass for a lasting
edge over the handicap, and the title odds would be too sure.
"""

import numpy as np

from pinset.bowlers.model import FREEDOM, LEVELS, level_of
from pinset.counting.chances import Floats, normalised
from pinset.leagues.season import Season

ERRORS = (0.02, 0.03, 0.04, 0.06, 0.09, 0.13, 0.2, 0.3, 0.5, 1.0)
"""How far entering averages may lie from the bowlers' levels, as standard deviations from which
a league's own is chosen. The least, four pins in ten-pin, is the luck in a season's average. At
the greatest, an entering average says next to nothing."""
USUAL_ERROR = 0.04
"""For a league too small to show its own."""


def likelihoods_of(entering: Floats, error: float) -> Floats:
    """Return how likely each level makes each bowler's entering level, over [bowler, level].

    The tails are Student's, so that a bowler's games soon outweigh a false average.
    """
    distance = (LEVELS - entering[:, None]) / error
    return np.asarray((1 + distance**2 / (FREEDOM - 2)) ** (-(FREEDOM + 1) / 2) / error)


def likeliest_error(by_games: Floats, entering: Floats) -> float:
    """Return the one of `ERRORS` that best fits these bowlers' games to their entering levels."""

    def support(error: float) -> float:
        chances = (by_games * likelihoods_of(entering, error)).sum(axis=1)
        return float(np.log(chances).sum() - np.log(error / USUAL_ERROR) ** 2 / 2)

    return max(ERRORS, key=support)


def beliefs_with_entering_averages(season: Season) -> Floats:
    """Return the chance of each level, over [bowler, level], from games and entering averages."""
    forecaster, averages = season.forecaster, season.book.entering.values()
    has_average = np.array([bool(average) for average in averages], bool)
    entering = level_of(np.array(list(filter(None, averages)), float), forecaster.rules)
    by_games = forecaster.beliefs[has_average]
    has_games = forecaster.games_bowled[has_average] > 0
    error = likeliest_error(by_games[has_games], entering[has_games])
    beliefs = forecaster.beliefs.copy()
    beliefs[has_average] = normalised(by_games * likelihoods_of(entering, error))
    return beliefs
