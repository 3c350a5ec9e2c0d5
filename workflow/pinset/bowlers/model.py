"""Each bowler's level and style, from their games. docs/forecasts.md states the model."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pinset.bowling.rules import Rules, start
from pinset.bowling.shots import SHOT
from pinset.counting.chances import (
    SPREAD_OF_BOWLERS,
    Floats,
    default_bowler,
    final_scores,
    mean_score,
    merit,
    normalised,
    tilted,
)

# A level is a tilt, and a belief is a row of chances with one for each of `LEVELS`.


Places = NDArray[np.int64]

STEP = 0.01
LEVELS: Floats = np.arange(-80, 171, dtype=np.float64) * STEP
BELL = normalised(np.exp(-(np.arange(-3, 4) ** 2) / 2))
DRIFT = 0.01
"""The standard deviation of a level's change from one night to the next."""
FORMS = (0.0, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08)
"""The standard deviations of a night's form from which a file's own is chosen."""
USUAL_FORM = 0.03
"""For a file too small to show its own."""
STRAY_GAMES = 0.001
"""The share of totals that say nothing of a level, such as a slip or a game given up."""
FREEDOM = 6
"""The degrees of freedom of the prior."""
MANY_GAMES = 10_000
"""So many are summed a bowler at a time, to keep the memory small."""
FIRST_GAMES, NIGHTS_FOR_FORM = 9, 4_000


@cache
def scores_by_level(rules: Rules) -> Floats:
    """The exact chance of each score at each level."""
    return final_scores(tilted(default_bowler(rules), LEVELS, rules), start(rules), 0, rules)


@cache
def means(rules: Rules) -> Floats:
    return mean_score(scores_by_level(rules))


def level_of(mean: Floats, rules: Rules) -> Floats:
    return np.asarray(np.interp(mean, means(rules), LEVELS))


@cache
def pin_noise(rules: Rules) -> tuple[Floats, Floats]:
    """At each level, a game's variance, and the pins that a unit of level is worth."""
    squares = scores_by_level(rules) @ np.arange(scores_by_level(rules).shape[1]) ** 2
    return squares - means(rules) ** 2, np.gradient(means(rules), LEVELS)


@cache
def log_likelihoods(rules: Rules) -> Floats:
    """Of each level, for each score."""
    chances = scores_by_level(rules).T
    return np.ascontiguousarray(np.log(chances + STRAY_GAMES / len(chances)))


def blurred(rows: Floats, deviation: float) -> Floats:
    """Each row after a normal step in level. Seven points, a deviation apart, make the curve."""
    if not (gap := round(deviation / STEP)):
        return rows
    # Laid end to end, with room between them, the rows take one convolution.
    bell, padded = np.zeros(6 * gap + 1), np.zeros((len(rows), len(LEVELS) + 3 * gap))
    bell[::gap], padded[:, : len(LEVELS)] = BELL, rows
    spread = np.convolve(padded.ravel(), bell, "same") if len(rows) else padded
    return spread.reshape(padded.shape)[:, : len(LEVELS)]


class Population(NamedTuple):
    """What a file's bowlers have in common."""

    rules: Rules
    starts: pl.DataFrame
    """Each `bowler`'s `level` in their first games."""
    noise: float
    """The part of those levels' variance that is luck."""
    form: float

    def priors(self, bowlers: Places) -> Floats:
        """A belief about each before any game, from the other bowlers. Its tails are Student's, so
        that an expert among novices is soon believed."""
        levels = self.starts["level"].to_numpy()
        own = pl.Series(bowlers).replace_strict(self.starts["bowler"], levels, default=None)
        own_level = own.cast(pl.Float64).fill_null(0).to_numpy()
        others = len(levels) - own.is_not_null().to_numpy()
        centre = (levels.sum() - own_level) / np.maximum(others, 1)
        squares = (levels**2).sum() - own_level**2 - others * centre**2
        true_squares = np.maximum(squares - others * self.noise, 0)
        spread = np.sqrt((true_squares + 2 * SPREAD_OF_BOWLERS**2) / (others + 1))
        distance = (LEVELS - centre[:, None]) / spread[:, None]
        # Student's curve, scaled to a variance of 1.
        student = (1 + distance**2 / (FREEDOM - 2)) ** (-(FREEDOM + 1) / 2)
        return normalised(np.where(others[:, None] > 0, student, 1.0))


class Update(NamedTuple):
    """The first night of some bowlers, or their second, and so on."""

    places: Places
    """Of those bowlers, among the ones followed."""
    before: Floats
    """The belief about each one's level, before the night's games."""
    after: Floats
    evidence: float
    """The log of the chance that the beliefs gave the games, less a constant."""


def likelihoods(games: pl.DataFrame, rules: Rules) -> Iterator[tuple[Places, Floats]]:
    """For everyone's first night, then their second and so on: who has such a night, and how
    likely each level makes its scores. `games` has `bowler`, `night` and `score`, in order."""
    numbered = games.select(
        "score",
        place=pl.col("bowler").rank("dense").cast(pl.Int64) - 1,
        step=pl.col("night").rle_id().over("bowler"),
    ).sort("step", "place")
    scores, bowlers, steps = (column.to_numpy() for column in numbered)
    by_score, ends = log_likelihoods(rules), np.bincount(steps).cumsum()
    for first, end in pairwise([0, *ends]):
        night, firsts = scores[first:end], np.flatnonzero(np.diff(bowlers[first:end], prepend=-1))
        if len(night) < MANY_GAMES:
            logs = np.add.reduceat(by_score[night], firsts)
        else:
            logs = np.array([by_score[own].sum(axis=0) for own in np.split(night, firsts[1:])])
        logs -= logs.max(axis=1, keepdims=True)
        yield bowlers[first + firsts], np.exp(np.maximum(logs, -100))


def follow(games: pl.DataFrame, population: Population) -> Iterator[Update]:
    beliefs = population.priors(games["bowler"].unique().sort().to_numpy())
    return updated(beliefs, likelihoods(games, population.rules), population.form)


def updated(
    beliefs: Floats, nights: Iterable[tuple[Places, Floats]], form: float
) -> Iterator[Update]:
    """Bayes' rule, a night at a time."""
    for places, likelihood in nights:
        before = blurred(beliefs[places], DRIFT)
        joint = before * blurred(likelihood, form)
        chance = joint.sum(axis=1, keepdims=True)
        beliefs[places] = after = joint / chance
        yield Update(places, before, after, float(np.log(chance).sum()))


def beliefs_now(games: pl.DataFrame, population: Population) -> Floats:
    """About each bowler's level on the next night, in the order of their numbers."""
    beliefs = np.zeros((games["bowler"].n_unique(), len(LEVELS)))
    for night in follow(games, population):
        beliefs[night.places] = night.after
    return normalised(blurred(beliefs, DRIFT))


def likeliest_form(games: pl.DataFrame, population: Population) -> float:
    """Support rises to one peak, so a climb from the usual form finds it."""
    priors = population.priors(games["bowler"].unique().sort().to_numpy())
    nights = list(likelihoods(games, population.rules))

    @cache
    def support(form: float) -> float:
        evidence = sum(night.evidence for night in updated(priors.copy(), nights, form))
        return evidence - ((form - USUAL_FORM) / USUAL_FORM) ** 2 / 2

    best = FORMS.index(USUAL_FORM)
    for step in (1, -1):
        while best + step in range(len(FORMS)) and support(FORMS[best + step]) > support(
            FORMS[best]
        ):
            best += step
    return FORMS[best]


def population_of(games: pl.DataFrame, rules: Rules) -> Population:
    firsts = games.group_by("bowler", maintain_order=True).head(FIRST_GAMES)
    firsts = firsts.group_by("bowler", maintain_order=True).agg(pl.mean("score"), pl.len())
    levels = level_of(firsts["score"].to_numpy(), rules)
    variance, worth = (np.interp(levels, LEVELS, figure) for figure in pin_noise(rules))
    luck = variance / worth**2 / firsts["len"].to_numpy()
    noise = float(np.median(luck)) if len(luck) else 0
    population = Population(rules, firsts.select("bowler", level=levels), noise, USUAL_FORM)
    # Some thousands of nights are enough to tell the form.
    nights = games.group_by("bowler", maintain_order=True).agg(
        pl.n_unique("night"), first=pl.min("night"), pins=pl.sum("score")
    )
    nights = nights.sort("first", "pins", "night")  # and not as the rows happen to come
    some = nights.filter(pl.col("night") > 1).filter(pl.col("night").cum_sum() <= NIGHTS_FOR_FORM)
    sample = games.filter(pl.col("bowler").is_in(some["bowler"].implode()))
    return population._replace(form=likeliest_form(sample, population))


PRIOR_BALLS = 100
"""What the other bowlers are worth, at each number of pins standing."""


def shrunk(counts: Floats, prior: Floats, rules: Rules) -> Floats:
    """Each bowler's chances, drawn towards the prior at that bowler's level.

    Tilting first keeps an expert among novices from being drawn down to them.
    """
    merits, faced = merit(rules), counts.sum(axis=-1, keepdims=True)
    tilt, step = np.zeros(len(counts)), 8.0
    while step > 1e-6:  # bisect for the likeliest tilt
        surplus = ((counts - faced * tilted(prior, tilt, rules)) * merits).sum(axis=(1, 2, 3))
        tilt, step = tilt + step * np.sign(surplus - tilt / SPREAD_OF_BOWLERS**2), step / 2
    return normalised(counts + PRIOR_BALLS * tilted(prior, tilt, rules))


def counts_of(balls: pl.DataFrame, rules: Rules) -> Floats:
    """Some of a history's balls as an array, with the bowlers in the order of their numbers."""
    bowlers, places = np.unique(balls["bowler"], return_inverse=True)
    counts = np.zeros((len(bowlers), *default_bowler(rules).shape))
    np.add.at(counts, (places, *balls.select(SHOT).to_numpy().T), balls["balls"].to_numpy())
    return counts


def pooled(balls: pl.DataFrame, rules: Rules) -> Floats:
    return counts_of(balls.with_columns(bowler=0), rules)


def styles_of(balls: pl.DataFrame, everyone: Floats, rules: Rules) -> Floats:
    """The chances of the bowlers who threw these balls, in a file whose bowlers threw `everyone`.

    The others are shrunk towards the default, and each bowler towards the others.
    """
    own = counts_of(balls, rules)
    return shrunk(own, shrunk(everyone - own, default_bowler(rules), rules), rules)
