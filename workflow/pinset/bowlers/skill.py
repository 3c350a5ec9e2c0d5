"""From a bowler's balls to the chance of each ball, in good form and in bad.

Counts and chances are arrays over [bowler, balls thrown at the rack, pins standing, pins felled].
docs/bowlers.md states the model and its assumptions.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from pinset.bowlers.forecast import Floats, final_scores
from pinset.bowlers.league import SHOT
from pinset.bowling.rules import Rules
from pinset.bowling.scoring import Thrown, standing_after

# The three tuned constants. The last two are standard deviations of a tilt.
PRIOR_BALLS = 100
SPREAD_OF_BOWLERS = 0.2
SPREAD_OF_FORM = 0.05

FORMS, FORM_SHARES = np.sqrt(3) * np.array([-1, 0, 1]), np.array([1, 4, 1]) / 6
"""The three-point Gauss-Hermite rule, which has a normal curve's first five moments."""


def normalised(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def uniform(rules: Rules) -> Floats:
    """Every number of the standing pins is as likely to fall as any other."""
    return normalised(np.tril(np.ones((rules.balls, rules.pins + 1, rules.pins + 1))))


def merit(chances: Floats) -> Floats:
    """Of each ball: the pins that it fells, and one more if that is all of them."""
    return np.arange(chances.shape[-1]) + np.eye(chances.shape[-1])


def tilted(chances: Floats, tilt: Floats) -> Floats:
    """The chances of a better bowler: each point of merit makes a ball e^tilt times as likely."""
    return normalised(chances * np.exp(np.multiply.outer(tilt, merit(chances))[..., None, :, :]))


def shrunk(counts: Floats, prior: Floats) -> tuple[Floats, Floats]:
    """Each bowler's chances, drawn towards the prior at that bowler's level; and the variance of
    that level. Tilting first keeps an expert among novices from being drawn down to them."""
    merits, faced = merit(counts), counts.sum(axis=-1, keepdims=True)
    tilt, step = np.zeros(len(counts)), 8.0
    while step > 1e-6:  # bisect for the likeliest tilt
        surplus = ((counts - faced * tilted(prior, tilt)) * merits).sum(axis=(1, 2, 3))
        tilt, step = tilt + step * np.sign(surplus - tilt / SPREAD_OF_BOWLERS**2), step / 2
    level = tilted(prior, tilt)
    deviations = merits - (level * merits).sum(axis=-1, keepdims=True)
    information = (faced * level * deviations**2).sum(axis=(1, 2, 3)) + SPREAD_OF_BOWLERS**-2
    return normalised(counts + PRIOR_BALLS * level), 1 / information


class Skills(NamedTuple):
    chances: Floats
    """With an axis for the form after the bowler's."""
    rules: Rules

    def forecast(self, so_far: Thrown = ()) -> Floats:
        """Each bowler's chance of each final score. The balls so far also tell of the form."""
        shares = np.tile(FORM_SHARES, (len(self.chances), 1))
        for before, ball in so_far:
            likelihood = self.chances[..., before.thrown, before.standing, ball.pins]
            shares = normalised(shares * likelihood)
        at, score = standing_after(so_far, self.rules)
        finals = final_scores(np.concatenate(self.chances), at, score, self.rules)
        return normalised((finals.reshape(*shares.shape, -1) * shares[..., None]).sum(axis=1))


def fit(own: Floats, others: Floats, rules: Rules) -> Skills:
    """Shrink the others towards the default, and each bowler towards the others."""
    pool, _ = shrunk(others, uniform(rules))
    chances, doubt = shrunk(own, pool)
    spread = np.sqrt(SPREAD_OF_FORM**2 + doubt)
    return Skills(tilted(chances[:, None], np.outer(spread, FORMS)), rules)


def counts_of(balls: pl.DataFrame, rules: Rules) -> Floats:
    """Some of a league's balls as an array, with the bowlers in the order of their numbers."""
    bowlers, places = np.unique(balls["bowler"], return_inverse=True)
    counts = np.zeros((len(bowlers), *uniform(rules).shape))
    np.add.at(counts, (places, *balls.select(SHOT).to_numpy().T), balls["balls"].to_numpy())
    return counts


def pooled(balls: pl.DataFrame, rules: Rules) -> Floats:
    return counts_of(balls.with_columns(bowler=0), rules)


def skills_of(balls: pl.DataFrame, everyone: Floats, rules: Rules) -> Skills:
    """The skills of the bowlers who threw these balls, in a league that threw `everyone`."""
    own = counts_of(balls, rules)
    return fit(own, everyone - own, rules)
