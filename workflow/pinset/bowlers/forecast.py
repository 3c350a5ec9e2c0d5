"""From the games bowled to each bowler's chances in the games to come.

Start with `Forecaster`. model.py says what levels, beliefs, form and styles are.
"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pinset.bowlers.history import DETAILS, History
from pinset.bowlers.model import (
    LEVELS,
    STEP,
    Places,
    beliefs_now,
    blurred,
    level_of,
    log_likelihoods,
    pooled,
    population_of,
    scores_by_level,
    styles_of,
)
from pinset.bowling.rules import Rules, start
from pinset.bowling.scoring import Thrown, standing_after
from pinset.counting.chances import (
    Floats,
    default_bowler,
    final_scores,
    mean_score,
    normalised,
    shot_of,
    tilted,
)
from pinset.errors import InputError

GAMES_REMEMBERED = 200
"""A forecast rests on this many of a bowler's last games. Drift leaves older ones no say."""
FEW_GAMES = 9
"""A forecast from fewer games than this says that it is rough."""
LONGEST_SERIES = 12
"""The most games that one forecast may cover."""
QUANTILES = 2048
"""A score is drawn at random from this many equally likely ones."""
# The work is done in batches of these sizes, to keep the memory small.
BOWLERS_A_BATCH = 1_000
STYLES_A_BATCH = 20
GAMES_A_SLICE = 200_000
NODES, NODE_SHARES = np.polynomial.hermite_e.hermegauss(5)
"""Five levels that stand for a normal curve, in standard deviations, and the weight of each."""


def check_games(games: int) -> None:
    """Refuse a number of games that one forecast cannot cover."""
    if not isinstance(games, int) or not 1 <= games <= LONGEST_SERIES:
        raise InputError(f"a forecast is of 1 to {LONGEST_SERIES} games, and not {games}")


def with_more_games(totals: Floats, finals: Floats, games: int) -> Floats:
    """Return the chance of each total of pins after some more `games` are added to it.

    `totals` has the chance of each total so far, and `finals` has the chance of each score in one
    game. In both, the last axis is the pins. Any other axes, such as [bowler, level], are the same
    in both, and are kept.
    """
    other_axes = totals.shape[:-1]
    rows_of_finals = finals.reshape(-1, finals.shape[-1])
    for _ in range(games):
        rows_of_totals = totals.reshape(-1, totals.shape[-1])
        pairs = zip(rows_of_totals, rows_of_finals, strict=True)
        convolved = [np.convolve(so_far, one_game) for so_far, one_game in pairs]
        totals = np.array(convolved).reshape(*other_axes, -1)
    return totals


class Prospects(NamedTuple):
    """How some bowlers may bowl next: the levels that they may have, and the chances at each."""

    bowlers: pl.Series
    """The bowlers' numbers."""
    shares: Floats
    """The chance that each bowler has each level, over [bowler, level]."""
    balls: Floats
    """The chance of each ball, over [bowler, level, balls thrown, pins standing, pins felled].

    For bowlers without a style of their own, the first axis has one row that serves them all.
    """
    finals: Floats
    """The chance of each score of a game, over [bowler, level, score]. One row may serve all."""
    rules: Rules

    def chances(self, games: int = 1, so_far: Thrown = ()) -> Floats:
        """Return the chance of each total of the next `games`, over [bowler, total].

        `so_far` has the balls already thrown in the first of those games. They count towards its
        score, and they also make some levels likelier than others.
        """
        shares = self.shares
        first = self.finals  # the chance of each score in the first game
        for before, ball in so_far:
            chance_of_ball = shot_of(before, ball.pins, self.rules).chance(self.balls)
            shares = normalised(shares * chance_of_ball)
        if so_far:
            at, score = standing_after(so_far, self.rules)
            first = final_scores(np.concatenate(self.balls), at, score, self.rules)
        sums = with_more_games(first.reshape(self.finals.shape), self.finals, games - 1)
        # Each bowler's levels are mixed by their shares: b is the bowler, l the level, s the sum.
        return normalised(np.einsum("bl,bls->bs", shares, sums))


def in_their_styles(
    bowlers: pl.Series,
    beliefs: Floats,
    styles: Floats,
    by_totals: Floats,
    weights: Floats,
    rules: Rules,
) -> Prospects:
    """Return the prospects of bowlers whose games are recorded ball by ball.

    Each array has a row for each of the `bowlers`. `beliefs` has the chance of each level, as
    judged from the scores. `styles` has the bowler's own chance of each ball. Each style is tilted
    to five levels, which together stand for the belief.

    A score also depends on whether marks happen to come together, so balls show a level better than
    scores do. Each belief is therefore shifted by the gap between two levels: the one that the
    balls show, and `by_totals`, which the scores of the same games show. The shift is scaled by
    `weights`, the share of each bowler's games that are recorded ball by ball.
    """
    score_chances = final_scores(styles, start(rules), 0, rules)
    by_balls = level_of(mean_score(score_chances), rules)
    centre = beliefs @ LEVELS
    spread = np.sqrt((beliefs * (LEVELS - centre[:, None]) ** 2).sum(axis=1))
    centre += weights * (by_balls - by_totals)
    tilts = (centre - by_balls)[:, None] + np.outer(spread, NODES)  # over [bowler, level]
    balls = tilted(styles[:, None], tilts, rules)
    finals = final_scores(np.concatenate(balls), start(rules), 0, rules)
    shares = np.tile(normalised(NODE_SHARES), (len(bowlers), 1))
    return Prospects(bowlers, shares, balls, finals.reshape(*shares.shape, -1), rules)


def latest(games: pl.DataFrame, bowlers: int) -> tuple[pl.DataFrame, Places]:
    """Return each bowler's last `GAMES_REMEMBERED` games, and how many games each has in all.

    `bowlers` is the number of bowlers. The games are read in slices from the newest back, to keep
    the memory small.
    """
    games_seen = np.zeros(bowlers, np.int64)
    kept = [games.clear()]
    for part in reversed(list(games.iter_slices(GAMES_A_SLICE))):
        from_end = part.select(pl.int_range(pl.len(), 0, -1).over("bowler")).to_series().to_numpy()
        kept.append(part.filter(from_end + games_seen[part["bowler"]] <= GAMES_REMEMBERED))
        games_seen += np.bincount(part["bowler"], minlength=bowlers)
    return pl.concat(reversed(kept)), games_seen


@cache
def score_quantiles(rules: Rules) -> NDArray[np.int32]:
    """Return a table from which to draw a game's score at random, over [level, quantile].

    A level's row has `QUANTILES` scores in rising order, and each score fills a share of the row
    that matches its chance. To draw a score is then just to pick an item of the row.
    """
    shares = (np.arange(QUANTILES) + 0.5) / QUANTILES
    rows = [np.searchsorted(up_to, shares) for up_to in scores_by_level(rules).cumsum(axis=1)]
    return np.array(rows, np.int32)


def draw_levels(beliefs: Floats, seasons: int, rng: np.random.Generator) -> Places:
    """Draw each bowler's level at random from their belief, once for each simulated season.

    `beliefs` is over [bowler, level]. The result is over [season, bowler], and holds places among
    `LEVELS`.
    """
    cumulative = beliefs.cumsum(axis=1)
    draws = rng.random((len(beliefs), seasons))
    pairs = zip(cumulative, draws, strict=True)
    levels = np.array([np.searchsorted(up_to, own_draws) for up_to, own_draws in pairs], np.int64)
    return levels.reshape(draws.shape).T


class Forecaster:
    """Forecasts the next games of the bowlers in a history.

    `games` has the recent games on which forecasts rest, and `games_bowled` has each bowler's
    number of games in all.
    """

    def __init__(self, history: History) -> None:
        self.history = history
        self.rules = history.rules
        self.games, self.games_bowled = latest(
            history.games.drop(DETAILS, strict=False), len(history.names)
        )
        self.population = population_of(self.games, history.rules)

    @cached_property
    def everyones_balls(self) -> Floats:
        """Return the counts of all the history's balls, as if one bowler had thrown them.

        They are over [bowler, balls thrown at the rack, pins standing, pins felled].
        """
        return pooled(self.history.balls, self.rules)

    def prospects(self, games: pl.DataFrame, bowled: Sequence[int] = ()) -> Iterator[Prospects]:
        """Yield how the bowlers of these past `games` may bowl next, a group of bowlers at a time.

        Bowlers who have only totals come first, and then those who have games recorded ball by
        ball.

        `bowled` has the scores of the games that are already finished tonight. Give it only if
        `games` are all one bowler's, since those scores would be credited to every bowler.
        """
        rules, bowlers = self.rules, games["bowler"].unique().sort()
        beliefs = normalised(blurred(beliefs_now(games, self.population), self.population.form))
        for score in bowled:
            beliefs = normalised(beliefs * np.exp(log_likelihoods(rules)[score]))
        # `clean` is null for a game that is recorded only as a total.
        with_balls = games.filter(pl.col("clean").is_not_null())
        has_style = bowlers.is_in(with_balls["bowler"].implode())
        if not has_style.all():
            yield Prospects(
                bowlers=bowlers.filter(~has_style),
                shares=beliefs[~has_style],
                balls=tilted(default_bowler(rules), LEVELS, rules)[None],
                finals=scores_by_level(rules)[None],
                rules=rules,
            )
        if has_style.any():
            yield from self.prospects_with_styles(
                bowlers.filter(has_style), beliefs[has_style], with_balls
            )

    def prospects_with_styles(
        self, bowlers: pl.Series, beliefs: Floats, games: pl.DataFrame
    ) -> Iterator[Prospects]:
        """Yield, in batches, how bowlers whose games are recorded ball by ball may bowl next.

        `bowlers` has their numbers, and `games` has just their ball-by-ball games. `beliefs` has
        the levels that their scores suggest, over [bowler, level]. A bowler's balls then adjust
        that belief, in proportion to the share of their games that are recorded ball by ball.
        """
        balls = self.history.balls.filter(pl.col("bowler").is_in(bowlers.implode()))
        styles = styles_of(balls, self.everyones_balls, self.rules)
        # A style weighs old and new balls alike. The level from scores is compared with it, and so
        # must weigh old and new games alike too.
        as_one_night = games.with_columns(night=0)
        by_totals = beliefs_now(as_one_night, self.population._replace(form=0)) @ LEVELS
        weights = np.bincount(games["bowler"])[bowlers] / self.games_bowled[bowlers]
        for first in range(0, len(bowlers), STYLES_A_BATCH):
            batch = slice(first, first + STYLES_A_BATCH)
            yield in_their_styles(
                bowlers[batch],
                beliefs[batch],
                styles[batch],
                by_totals[batch],
                weights[batch],
                self.rules,
            )

    def of(self, bowler: int, bowled: Sequence[int] = ()) -> Prospects:
        """Return how one bowler may bowl next: their possible levels, and the chances at each.

        `bowler` is the number of a bowler who has a game. `bowled` has the scores of the games that
        they have already finished tonight.
        """
        return next(self.prospects(self.games.filter(bowler=bowler), bowled))

    def everyone(self, games: int = 1) -> Iterator[tuple[pl.Series, Floats]]:
        """Yield the forecast of every bowler who has a game, in batches and in order of number.

        Each batch has the bowlers' numbers, and the chance of each total of the next `games`, over
        [bowler, total].
        """
        batches = self.games.with_columns(batch=pl.col("bowler") // BOWLERS_A_BATCH)
        for _, batch in sorted(batches.partition_by("batch", as_dict=True).items()):
            groups, chances = [], []
            for prospects in self.prospects(batch):
                groups.append(prospects.bowlers)
                chances.append(prospects.chances(games))
            bowlers = pl.concat(groups)
            yield bowlers.sort(), np.concatenate(chances)[bowlers.arg_sort()]

    def by_name(self, games: int = 1) -> Iterator[tuple[str, Floats]]:
        """Yield the name and the forecast of each bowler who has a game.

        A forecast is an array with the chance of each total of pins in the next `games`.
        """
        for bowlers, chances in self.everyone(games):
            yield from zip(self.history.names[bowlers], chances, strict=True)

    @cached_property
    def beliefs(self) -> Floats:
        """Return the belief about every bowler's level on their next night, over [bowler, level].

        A bowler with no game is taken to be like the others in their first games.
        """
        beliefs = self.population.priors(np.arange(len(self.history.names)))
        beliefs[self.games_bowled > 0] = beliefs_now(self.games, self.population)
        return beliefs

    def draw_night(
        self, levels: Places, bowlers: NDArray[np.int32], rng: np.random.Generator
    ) -> NDArray[np.int32]:
        """Draw the scores of one night in many simulated seasons, over [season, game].

        `levels` has each bowler's level as an index into `LEVELS`, over [season, bowler]. `bowlers`
        has the number of each game's bowler. A bowler's games all share the form that is drawn for
        that night.
        """
        form = rng.standard_normal(levels.T.shape, np.float32).T * (self.population.form / STEP)
        tonight = np.clip(levels + form.round().astype(np.int32), 0, len(LEVELS) - 1)
        quantiles = rng.integers(QUANTILES, size=(len(bowlers), len(levels)), dtype=np.uint16)
        # Places in the flattened table of [level, quantile], over [game, season].
        places = tonight.T[bowlers] * QUANTILES + quantiles
        return score_quantiles(self.rules).take(places).T
