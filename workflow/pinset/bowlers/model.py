"""Estimate each bowler's level and style from their games. docs/forecasts.md states the model.

A level is one number for a bowler's skill, and `LEVELS` lists those that a bowler may have. A
belief is a row of chances, one for each level. Form is a step in level that lasts for one night. A
style is a bowler's own chance of each ball, given the pins standing.

Start with `update_beliefs`, which is Bayes' rule. Every frame of `games` here has the columns
`bowler`, `night` and `score`, and is in order of time.
"""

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

Places = NDArray[np.int64]
"""An array of indexes, such as bowlers' numbers or places among `LEVELS`."""

STEP = 0.01
"""The gap between one level and the next."""
LEVELS: Floats = np.arange(-80, 171, dtype=np.float64) * STEP
"""The levels from novice to professional. Each is a tilt of the default bowler's chances."""
BELL = normalised(np.exp(-(np.arange(-3, 4) ** 2) / 2))
"""A normal curve, as the weights of seven points that lie a standard deviation apart."""
DRIFT = 0.01
"""The standard deviation of a level's change from one night to the next."""
FORMS = (0.0, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08)
"""The standard deviations of a night's form from which a file's own is chosen."""
USUAL_FORM = 0.03
"""The standard deviation of form in a file that is too small to show its own."""
STRAY_GAMES = 0.001
"""The share of totals that say nothing of a level, such as a slip or a game given up."""
FREEDOM = 6
"""The degrees of freedom of the Student's curve in `Population.priors`."""
MANY_GAMES = 10_000
"""From this many games on, likelihoods are summed a bowler at a time, to keep the memory small."""
FIRST_GAMES = 9
"""A newcomer is taken to be like the other bowlers in this many of their first games."""
NIGHTS_FOR_FORM = 4_000
"""This many bowlers' nights are enough to tell how much form varies."""
LEAST_LOG_LIKELIHOOD = -100
"""No level's log likelihood falls further below the best one's, so no night rules a level out."""


@cache
def scores_by_level(rules: Rules) -> Floats:
    """Return the exact chance of each score at each level, over [level, score]."""
    return final_scores(tilted(default_bowler(rules), LEVELS, rules), start(rules), 0, rules)


@cache
def means(rules: Rules) -> Floats:
    """Return the mean score of a game at each of the `LEVELS`."""
    return mean_score(scores_by_level(rules))


def level_of(mean: Floats, rules: Rules) -> Floats:
    """Return the level at which a bowler would have each of these mean scores."""
    return np.asarray(np.interp(mean, means(rules), LEVELS))


@cache
def pin_noise(rules: Rules) -> tuple[Floats, Floats]:
    """Return the variance of a game's score, and the pins that a unit of level adds to the mean.

    Each has a value for each of the `LEVELS`.
    """
    chances = scores_by_level(rules)
    scores = np.arange(chances.shape[1])
    variance = chances @ scores**2 - means(rules) ** 2
    pins_per_level = np.gradient(means(rules), LEVELS)
    return variance, pins_per_level


def pin_noise_at(levels: Floats, rules: Rules) -> tuple[Floats, Floats]:
    """Return a game's variance, and the pins that a unit of level is worth, at these levels."""
    variance, pins_per_level = pin_noise(rules)
    return np.interp(levels, LEVELS, variance), np.interp(levels, LEVELS, pins_per_level)


@cache
def log_likelihoods(rules: Rules) -> Floats:
    """Return the log of each score's chance at each level, over [score, level].

    Every score gets a share of `STRAY_GAMES` too, so that a typing slip rules out no level.
    """
    chances = scores_by_level(rules).T
    return np.ascontiguousarray(np.log(chances + STRAY_GAMES / len(chances)))


def blurred(rows: Floats, deviation: float) -> Floats:
    """Return beliefs or likelihoods as they are after a random step in level.

    `rows` is over [bowler, level]. The step is normal, with this standard `deviation`.
    """
    gap = round(deviation / STEP)  # the places among `LEVELS` from one point of `BELL` to the next
    if not gap:
        return rows
    reach = len(BELL) // 2 * gap
    bell = np.zeros(2 * reach + 1)
    bell[::gap] = BELL
    # Laid end to end, with room between them, the rows take one convolution.
    padded = np.zeros((len(rows), len(LEVELS) + reach))
    padded[:, : len(LEVELS)] = rows
    spread = np.convolve(padded.ravel(), bell, "same") if len(rows) else padded
    return spread.reshape(padded.shape)[:, : len(LEVELS)]


class Population(NamedTuple):
    """What a file's bowlers have in common."""

    rules: Rules
    starts: pl.DataFrame
    """Each `bowler`'s `level` in their first games."""
    noise: float
    """The part of the variance of those first levels that is only luck."""
    form: float
    """The standard deviation of the step in level that a night's games share."""

    def priors(self, bowlers: Places) -> Floats:
        """Return a belief about each bowler's level before any game, over [bowler, level].

        `bowlers` has their numbers. Each belief is a bell curve, fitted to the levels that all the
        other bowlers showed in their first games. It is Student's t curve, whose wide tails let a
        few games show that a newcomer among novices is an expert. Where there is no other bowler,
        all levels are equally likely.
        """
        levels = self.starts["level"].to_numpy()
        # Each bowler's own level, if they have one, is taken out of the sums over everyone.
        own = pl.Series(bowlers).replace_strict(self.starts["bowler"], levels, default=None)
        own_level = own.cast(pl.Float64).fill_null(0).to_numpy()
        other_bowlers = len(levels) - own.is_not_null().to_numpy()
        centre = (levels.sum() - own_level) / np.maximum(other_bowlers, 1)
        sum_of_squares = (levels**2).sum() - own_level**2 - other_bowlers * centre**2
        without_luck = np.maximum(sum_of_squares - other_bowlers * self.noise, 0)
        # The usual spread counts as two bowlers more, so that a small file has a spread too.
        spread = np.sqrt((without_luck + 2 * SPREAD_OF_BOWLERS**2) / (other_bowlers + 1))
        distance = (LEVELS - centre[:, None]) / spread[:, None]
        # Student's curve, scaled to a variance of 1.
        student = (1 + distance**2 / (FREEDOM - 2)) ** (-(FREEDOM + 1) / 2)
        return normalised(np.where(other_bowlers[:, None] > 0, student, 1.0))


class Update(NamedTuple):
    """How one night's games change the beliefs about the bowlers' levels.

    Nights are counted for each bowler alone. So one update covers every bowler's first night, the
    next covers every bowler's second, and so on, whatever the dates.
    """

    places: Places
    """The bowlers who have such a night, as places among all the bowlers who are followed."""
    before: Floats
    """The beliefs before the night's games, over [bowler, level]."""
    after: Floats
    """The beliefs after the night's games, over [bowler, level]."""
    evidence: float
    """The log of the chance that the beliefs gave the games, less a constant."""


def likelihoods(games: pl.DataFrame, rules: Rules) -> Iterator[tuple[Places, Floats]]:
    """Yield the likelihood of each night's scores at each level, for many bowlers at once.

    The first item is for every bowler's own first night, the next for their second, and so on. Each
    item holds the bowlers who have such a night, and their likelihoods over [bowler, level], scaled
    so that each bowler's greatest is 1. A bowler is given as a place among the bowlers of `games`,
    in the order of their numbers.
    """
    numbered = games.select(
        "score",
        place=pl.col("bowler").rank("dense").cast(pl.Int64) - 1,
        own_night=pl.col("night").rle_id().over("bowler"),
    ).sort("own_night", "place")
    all_scores = numbered["score"].to_numpy()
    all_places = numbered["place"].to_numpy()
    ends_of_nights = np.bincount(numbered["own_night"].to_numpy()).cumsum()
    by_score = log_likelihoods(rules)
    for first, end in pairwise([0, *ends_of_nights]):
        scores, places = all_scores[first:end], all_places[first:end]
        # The rows at which each bowler's games begin.
        first_rows = np.flatnonzero(np.diff(places, prepend=-1))
        if len(scores) < MANY_GAMES:
            logs = np.add.reduceat(by_score[scores], first_rows)
        else:
            each_bowlers_scores = np.split(scores, first_rows[1:])
            logs = np.array([by_score[own].sum(axis=0) for own in each_bowlers_scores])
        logs -= logs.max(axis=1, keepdims=True)
        yield places[first_rows], np.exp(np.maximum(logs, LEAST_LOG_LIKELIHOOD))


def follow(games: pl.DataFrame, population: Population) -> Iterator[Update]:
    """Yield the beliefs about the bowlers' levels before and after each night of their `games`.

    The first update is for every bowler's own first night, the next for their second, and so on.
    `population` gives the beliefs to start from, and how much form varies.
    """
    beliefs = population.priors(games["bowler"].unique().sort().to_numpy())
    return update_beliefs(beliefs, likelihoods(games, population.rules), population.form)


def update_beliefs(
    beliefs: Floats, nights: Iterable[tuple[Places, Floats]], form: float
) -> Iterator[Update]:
    """Update the beliefs about bowlers' levels by Bayes' rule, and yield each night's change.

    `beliefs` is over [bowler, level], and is changed in place. Each item of `nights` has the rows
    of `beliefs` for the bowlers who bowled, and the likelihood of their scores, over [bowler,
    level]. `form` is the standard deviation of the step in level that a night's games share.
    """
    for places, likelihood in nights:
        before = blurred(beliefs[places], DRIFT)
        joint = before * blurred(likelihood, form)
        chance = joint.sum(axis=1, keepdims=True)
        after = joint / chance
        beliefs[places] = after
        yield Update(places, before, after, float(np.log(chance).sum()))


def beliefs_now(games: pl.DataFrame, population: Population) -> Floats:
    """Return the belief about each bowler's level on their next night, over [bowler, level].

    The bowlers are those who have `games`, in the order of their numbers.
    """
    beliefs = np.zeros((games["bowler"].n_unique(), len(LEVELS)))
    for night in follow(games, population):
        beliefs[night.places] = night.after
    return normalised(blurred(beliefs, DRIFT))


def likeliest_form(games: pl.DataFrame, population: Population) -> float:
    """Estimate how much the bowlers' levels vary from night to night, as a standard deviation.

    The result is the deviation in `FORMS` that makes these `games` likeliest, with a pull towards
    `USUAL_FORM`. `population` gives the beliefs to start from. The fit has just one peak, so the
    search starts at `USUAL_FORM` and moves to a neighbour for as long as that fits better.
    """
    priors = population.priors(games["bowler"].unique().sort().to_numpy())
    nights = list(likelihoods(games, population.rules))

    @cache
    def support(form: float) -> float:
        """Return the log of the games' chance under this form, less a penalty if it is unusual."""
        evidence = sum(night.evidence for night in update_beliefs(priors.copy(), nights, form))
        return evidence - ((form - USUAL_FORM) / USUAL_FORM) ** 2 / 2

    best = FORMS.index(USUAL_FORM)
    while best + 1 < len(FORMS) and support(FORMS[best + 1]) > support(FORMS[best]):
        best += 1
    while best > 0 and support(FORMS[best - 1]) > support(FORMS[best]):
        best -= 1
    return FORMS[best]


def sample_for_form(games: pl.DataFrame) -> pl.DataFrame:
    """Return the games from which to estimate how much form varies from night to night.

    They are all the games of the earliest bowlers who have several nights, up to
    `NIGHTS_FOR_FORM` nights in all.
    """
    bowlers = games.group_by("bowler", maintain_order=True).agg(
        nights=pl.n_unique("night"), first_night=pl.min("night"), pins=pl.sum("score")
    )
    bowlers = bowlers.sort("first_night", "pins", "nights")  # and not as the rows happen to come
    returning = bowlers.filter(pl.col("nights") > 1)
    chosen = returning.filter(pl.col("nights").cum_sum() <= NIGHTS_FOR_FORM)
    return games.filter(pl.col("bowler").is_in(chosen["bowler"].implode()))


def population_of(games: pl.DataFrame, rules: Rules) -> Population:
    """Estimate from their `games` what a file's bowlers have in common.

    The result has the level that each bowler showed in their first games, which suggests what a
    newcomer is like. It also says how much form varies from night to night.
    """
    first_games = games.group_by("bowler", maintain_order=True).head(FIRST_GAMES)
    starts = first_games.group_by("bowler", maintain_order=True).agg(
        mean=pl.mean("score"), games=pl.len()
    )
    levels = level_of(starts["mean"].to_numpy(), rules)
    variance, pins_per_level = pin_noise_at(levels, rules)
    # The variance that luck alone gives a level which is measured from so few games.
    luck = variance / pins_per_level**2 / starts["games"].to_numpy()
    noise = float(np.median(luck)) if len(luck) else 0
    population = Population(rules, starts.select("bowler", level=levels), noise, USUAL_FORM)
    return population._replace(form=likeliest_form(sample_for_form(games), population))


PRIOR_BALLS = 100
"""In a bowler's style, the other bowlers count as this many balls at each number of pins."""


def likeliest_tilts(counts: Floats, prior: Floats, rules: Rules) -> Floats:
    """Return for each bowler the tilt that makes the `prior` chances fit their balls best.

    A tilt above 0 makes the better balls likelier than they are in `prior`. `counts` has the balls
    that were thrown, over [bowler, balls thrown at the rack, pins standing, pins felled]. A bowler
    with few balls is drawn towards a tilt of 0. The search is a bisection.
    """
    merits = merit(rules)
    attempts = counts.sum(axis=-1, keepdims=True)
    tilts = np.zeros(len(counts))
    step = 8.0
    while step > 1e-6:
        expected_counts = attempts * tilted(prior, tilts, rules)
        # At the best tilt, the merit bowled beyond what is expected equals the pull towards 0.
        surplus_merit = ((counts - expected_counts) * merits).sum(axis=(1, 2, 3))
        tilts = tilts + step * np.sign(surplus_merit - tilts / SPREAD_OF_BOWLERS**2)
        step /= 2
    return tilts


def shrunk(counts: Floats, prior: Floats, rules: Rules) -> Floats:
    """Return each bowler's chance of each ball: their own `counts`, blended with `prior` chances.

    The counts and the result are over [bowler, balls thrown at the rack, pins standing, pins
    felled]. The prior is first tilted to the bowler's level, which keeps an expert among novices
    from being drawn down to them.
    """
    tilts = likeliest_tilts(counts, prior, rules)
    return normalised(counts + PRIOR_BALLS * tilted(prior, tilts, rules))


def counts_of(balls: pl.DataFrame, rules: Rules) -> Floats:
    """Turn a table that counts each bowler's balls into an array of the same counts.

    A row of `balls` says how many `balls` one `bowler` threw of one kind, such as first balls that
    felled 7. The array is over [bowler, balls thrown at the rack, pins standing, pins felled]. It
    has just the bowlers of the table, in the order of their numbers.
    """
    bowlers, places = np.unique(balls["bowler"], return_inverse=True)
    counts = np.zeros((len(bowlers), *default_bowler(rules).shape))
    thrown, standing, felled = balls.select(SHOT).to_numpy().T
    np.add.at(counts, (places, thrown, standing, felled), balls["balls"].to_numpy())
    return counts


def pooled(balls: pl.DataFrame, rules: Rules) -> Floats:
    """Add up the balls of all bowlers, as if one bowler had thrown every one.

    A row of `balls` says how many `balls` one bowler threw of one kind, such as first balls that
    felled 7. The result holds counts over [bowler, balls thrown at the rack, pins standing, pins
    felled], with just that one bowler.
    """
    return counts_of(balls.with_columns(bowler=0), rules)


def styles_of(balls: pl.DataFrame, everyone: Floats, rules: Rules) -> Floats:
    """Return the style of each bowler who threw these `balls`: their own chance of each ball.

    A row of `balls` counts one bowler's balls of one kind. `everyone` counts the whole file's
    balls, as if one bowler had thrown them all. It and the result are over [bowler, balls thrown at
    the rack, pins standing, pins felled].

    A bowler's own balls may be few, so they are blended with the style of all the other bowlers.
    That style is in turn blended with the default bowler's chances.
    """
    own = counts_of(balls, rules)
    style_of_others = shrunk(everyone - own, default_bowler(rules), rules)
    return shrunk(own, style_of_others, rules)
