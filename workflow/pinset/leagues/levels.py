"""Each bowler's level for the title odds: their games, weighed with their entering average.

A level is the forecast model's measure of a bowler's skill, and is one of `model.LEVELS`.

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
    """Return how well each level explains a bowler's entering average, over [bowler, level].

    `entering` holds the level that matches each bowler's entering average. `error` is the standard
    deviation of that level around the bowler's true one. The error has the heavy tails of
    Student's t distribution, so that a bowler's games soon outweigh a false average.
    """
    distance = (LEVELS - entering[:, None]) / error
    return np.asarray((1 + distance**2 / (FREEDOM - 2)) ** (-(FREEDOM + 1) / 2) / error)


def likeliest_error(by_games: Floats, entering: Floats) -> float:
    """Estimate how far this league's entering averages lie from its bowlers' true levels.

    The answer is the one of `ERRORS` that fits best. `by_games` holds the chance of each level by
    a bowler's games alone, over [bowler, level]. `entering` holds the level that matches each
    bowler's entering average. With little evidence, the answer stays near `USUAL_ERROR`.
    """

    def support(error: float) -> float:
        """Return the log-likelihood of this error, less a penalty for being unusual."""
        chances = (by_games * likelihoods_of(entering, error)).sum(axis=1)
        penalty = np.log(error / USUAL_ERROR) ** 2 / 2
        return float(np.log(chances).sum() - penalty)

    return max(ERRORS, key=support)


def beliefs_with_entering_averages(season: Season) -> Floats:
    """Return the chance that each bowler has each level of skill, over [bowler, level].

    The chances rest on the bowler's games this season, and on their entering average if they have
    one.
    """
    forecaster = season.forecaster
    averages = season.book.entering.values()
    has_average = np.array([bool(average) for average in averages], bool)
    known_averages = np.array([average for average in averages if average], float)
    entering = level_of(known_averages, forecaster.rules)
    by_games = forecaster.beliefs[has_average]
    has_games = forecaster.games_bowled[has_average] > 0
    error = likeliest_error(by_games[has_games], entering[has_games])
    beliefs = forecaster.beliefs.copy()
    beliefs[has_average] = normalised(by_games * likelihoods_of(entering, error))
    return beliefs
