"""From the games bowled to each bowler's chances in the games to come."""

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
"""After so many later games, the drift has left a game no say."""
FEW_GAMES = 9
"""A forecast from fewer says that it is rough."""
LONGEST_SERIES = 12
"""In one forecast."""
QUANTILES = 2048
BOWLERS_A_BATCH, STYLES_A_BATCH, SLICE = 1_000, 20, 200_000
NODES, NODE_SHARES = np.polynomial.hermite_e.hermegauss(5)
"""Five levels that stand for a normal curve, in standard deviations from its mean."""


def check_games(games: int) -> None:
    if not isinstance(games, int) or not 1 <= games <= LONGEST_SERIES:
        raise InputError(f"a forecast is of 1 to {LONGEST_SERIES} games, and not {games}")


def with_more_games(totals: Floats, finals: Floats, games: int) -> Floats:
    """The chance of each total after more games, for each level."""
    for _ in range(games):
        pairs = zip(*(rows.reshape(-1, rows.shape[-1]) for rows in (totals, finals)), strict=True)
        totals = np.array([np.convolve(a, b) for a, b in pairs]).reshape(*totals.shape[:-1], -1)
    return totals


class Prospects(NamedTuple):
    """Some bowlers on their next night: the levels that each may have, and the balls at each."""

    bowlers: pl.Series
    shares: Floats
    """[bowler, level]"""
    balls: Floats
    """[bowler, level, thrown, standing, pins]. Bowlers without a style of their own share a row."""
    finals: Floats
    """[bowler, level, score], shared in the same way."""
    rules: Rules

    def chances(self, games: int = 1, so_far: Thrown = ()) -> Floats:
        """[bowler, sum of the games]. The first is under way, and its balls tell of the level."""
        shares, first = self.shares, self.finals
        for before, ball in so_far:
            shares = normalised(shares * shot_of(before, ball.pins, self.rules).chance(self.balls))
        if so_far:
            at, score = standing_after(so_far, self.rules)
            first = final_scores(np.concatenate(self.balls), at, score, self.rules)
        sums = with_more_games(first.reshape(self.finals.shape), self.finals, games - 1)
        return normalised(np.einsum("bl,bls->bs", shares, sums))


def in_their_styles(
    bowlers: pl.Series,
    beliefs: Floats,
    styles: Floats,
    by_totals: Floats,
    weights: Floats,
    rules: Rules,
) -> Prospects:
    """Each bowler's own balls, tilted to the levels that they may have.

    Marks score more when they happen to come together, so balls show a level better than totals
    do. A belief moves by what the balls show less what the same games show `by_totals`.
    """
    plain = final_scores(styles, start(rules), 0, rules)
    by_balls = level_of(mean_score(plain), rules)
    centre = beliefs @ LEVELS
    spread = np.sqrt((beliefs * (LEVELS - centre[:, None]) ** 2).sum(axis=1))
    centre += weights * (by_balls - by_totals)
    balls = tilted(styles[:, None], (centre - by_balls)[:, None] + np.outer(spread, NODES), rules)
    finals = final_scores(np.concatenate(balls), start(rules), 0, rules)
    shares = np.tile(normalised(NODE_SHARES), (len(bowlers), 1))
    return Prospects(bowlers, shares, balls, finals.reshape(*shares.shape, -1), rules)


def latest(games: pl.DataFrame, bowlers: int) -> tuple[pl.DataFrame, Places]:
    """Each bowler's last games, and how many each has in all. Slices keep the memory small."""
    later, kept = np.zeros(bowlers, np.int64), [games.clear()]
    for part in reversed(list(games.iter_slices(SLICE))):
        from_end = part.select(pl.int_range(pl.len(), 0, -1).over("bowler")).to_series().to_numpy()
        kept.append(part.filter(from_end + later[part["bowler"]] <= GAMES_REMEMBERED))
        later += np.bincount(part["bowler"], minlength=bowlers)
    return pl.concat(reversed(kept)), later


@cache
def score_quantiles(rules: Rules) -> NDArray[np.int32]:
    """[level, quantile]: equally likely scores, so that drawing one is a look-up."""
    shares = (np.arange(QUANTILES) + 0.5) / QUANTILES
    rows = [np.searchsorted(up_to, shares) for up_to in scores_by_level(rules).cumsum(axis=1)]
    return np.array(rows, np.int32)


def draw_levels(beliefs: Floats, seasons: int, rng: np.random.Generator) -> Places:
    """Return a place among `LEVELS` for each belief in each season, over [season, bowler]."""
    up_to, draws = beliefs.cumsum(axis=1), rng.random((len(beliefs), seasons))
    levels = np.array(list(map(np.searchsorted, up_to, draws)), np.int64)
    return levels.reshape(draws.shape).T


class Forecaster:
    def __init__(self, history: History) -> None:
        self.history, self.rules = history, history.rules
        self.games, self.games_bowled = latest(
            history.games.drop(DETAILS, strict=False), len(history.names)
        )
        self.population = population_of(self.games, history.rules)

    @cached_property
    def everyones_balls(self) -> Floats:
        return pooled(self.history.balls, self.rules)

    def prospects(self, games: pl.DataFrame, bowled: Sequence[int] = ()) -> Iterator[Prospects]:
        """Of the bowlers of these games, who have already `bowled` these totals tonight."""
        rules, bowlers = self.rules, games["bowler"].unique().sort()
        beliefs = normalised(blurred(beliefs_now(games, self.population), self.population.form))
        for score in bowled:
            beliefs = normalised(beliefs * np.exp(log_likelihoods(rules)[score]))
        with_balls = games.filter(pl.col("clean").is_not_null())
        has_style = bowlers.is_in(with_balls["bowler"].implode())
        if not has_style.all():
            shared = (
                tilted(default_bowler(rules), LEVELS, rules)[None],
                scores_by_level(rules)[None],
            )
            yield Prospects(bowlers.filter(~has_style), beliefs[~has_style], *shared, rules)
        if has_style.any():
            yield from self.styled(bowlers.filter(has_style), beliefs[has_style], with_balls)

    def styled(
        self, bowlers: pl.Series, beliefs: Floats, games: pl.DataFrame
    ) -> Iterator[Prospects]:
        """`games` are those with balls. They weigh by their share of each bowler's games."""
        balls = self.history.balls.filter(pl.col("bowler").is_in(bowlers.implode()))
        styles = styles_of(balls, self.everyones_balls, self.rules)
        by_totals = (
            beliefs_now(games.with_columns(night=0), self.population._replace(form=0)) @ LEVELS
        )
        weights = np.bincount(games["bowler"])[bowlers] / self.games_bowled[bowlers]
        for first in range(0, len(bowlers), STYLES_A_BATCH):
            n = slice(first, first + STYLES_A_BATCH)
            yield in_their_styles(
                bowlers[n], beliefs[n], styles[n], by_totals[n], weights[n], self.rules
            )

    def of(self, bowler: int, bowled: Sequence[int] = ()) -> Prospects:
        """The bowler must have a game."""
        return next(self.prospects(self.games.filter(bowler=bowler), bowled))

    def everyone(self, games: int = 1) -> Iterator[tuple[pl.Series, Floats]]:
        """Batches of the bowlers who have a game, in order, with the chance of each sum."""
        batches = self.games.with_columns(batch=pl.col("bowler") // BOWLERS_A_BATCH)
        for _, batch in sorted(batches.partition_by("batch", as_dict=True).items()):
            parts = [(some.bowlers, some.chances(games)) for some in self.prospects(batch)]
            bowlers = pl.concat(bowlers for bowlers, _ in parts)
            yield bowlers.sort(), np.concatenate([rows for _, rows in parts])[bowlers.arg_sort()]

    def by_name(self, games: int = 1) -> Iterator[tuple[str, Floats]]:
        """As `everyone`, a bowler at a time."""
        for bowlers, chances in self.everyone(games):
            yield from zip(self.history.names[bowlers], chances, strict=True)

    @cached_property
    def beliefs(self) -> Floats:
        """About every bowler's level. For one with no game, it is the prior."""
        beliefs = self.population.priors(np.arange(len(self.history.names)))
        beliefs[self.games_bowled > 0] = beliefs_now(self.games, self.population)
        return beliefs

    def draw_night(
        self, levels: Places, bowlers: NDArray[np.int32], rng: np.random.Generator
    ) -> NDArray[np.int32]:
        """[season, game]: a score for each of these bowlers' games. A night has one form."""
        form = rng.standard_normal(levels.T.shape, np.float32).T * (self.population.form / STEP)
        tonight = np.clip(levels + form.round().astype(np.int32), 0, len(LEVELS) - 1)
        shares = rng.integers(QUANTILES, size=(len(bowlers), len(levels)), dtype=np.uint16)
        return score_quantiles(self.rules).take(tonight.T[bowlers] * QUANTILES + shares).T
