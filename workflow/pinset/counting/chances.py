"""Exact distributions of the score: the counter's blocks, with chances for counts."""

from collections.abc import Iterator, Sequence
from functools import cache
from math import prod
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from pinset.bowling.rules import (
    Position,
    Rules,
    best_finish,
    can_fall,
    choices,
    is_over,
    outcomes,
    start,
    throw,
    top_score,
)
from pinset.counting.blocks import ENDS, frame_outcomes, frame_positions, frame_rows, merged
from pinset.counting.conditions import Conditions, games_meeting

Floats = NDArray[np.float64]
Block = dict[tuple[str, str, int], Floats]
"""For each carry in, carry out and score, its chance for each bowler."""
PERCENTS = (10, 50, 90)


class Shot(NamedTuple):
    thrown: int
    standing: int
    pins: int
    among: tuple[int, ...] | None
    """With values, the balls that are possible: two leaves of one worth may allow other ones."""

    def chance(self, chances: Floats) -> Floats:
        """From chances whose last axes are [thrown, standing, pins]."""
        row = chances[..., self.thrown, self.standing, :]
        if self.among is None:
            return row[..., self.pins]
        return np.asarray(row[..., self.pins] / row[..., self.among].sum(axis=-1))


def shot_of(at: Position, pins: int, rules: Rules) -> Shot:
    # The worth of a first ball's leave says all that is known of it.
    among = tuple(can_fall(at, rules)) if rules.values and at.thrown > 1 else None
    return Shot(at.thrown, at.standing, pins, among)


class Frame(NamedTuple):
    """The ways to finish a frame: for each its carries and score, and the kind of every ball."""

    keys: list[tuple[str, str, int]]
    shots: list[list[Shot]]

    def block(self, chances: Floats) -> Block:
        by_shot = {shot: shot.chance(chances).copy() for shot in set().union(*self.shots)}
        block = Block()
        for key, shots in zip(self.keys, self.shots, strict=True):
            block[key] = np.asarray(block.get(key, 0) + prod(by_shot[shot] for shot in shots))
        return block


def shots_in(outcome: Sequence[int], at: Position, rules: Rules) -> Iterator[Shot]:
    for pins in outcome:
        yield shot_of(at, pins, rules)
        at = throw(at, pins, rules).after


@cache
def frame_from(starts: tuple[Position, ...], rules: Rules) -> Frame:
    frames = [(at, pins) for at in starts for pins in outcomes(at, rules)]
    shots = [list(shots_in(outcome, at, rules)) for at, outcome in frames]
    return Frame(frame_rows(frames, rules).select(*ENDS, "score").rows(), shots)


def after_frame(game: dict[str, Floats], block: Block) -> dict[str, Floats]:
    """One step of the convolution. `game[carry][score, bowler]` is a chance so far."""
    scores, bowlers = next(iter(game.values())).shape
    most = max(points for _, _, points in block)
    later = {carry: np.zeros((scores + most, bowlers)) for carry in {key[1] for key in block}}
    for (carry_in, carry_out, points), chance in block.items():
        if carry_in in game:
            later[carry_out][points : points + scores] += game[carry_in] * chance
    return later


def final_scores(chances: Floats, at: Position, score: int, rules: Rules) -> Floats:
    """The chance of each final score, for a game that stands at `score` in this position.

    `chances[n, thrown, standing, pins]` is the chance of a ball for bowler `n`.
    """
    finals = np.zeros((len(chances), top_score(rules) + 1))
    if is_over(at, rules):
        finals[:, score] = 1
        return finals
    this_frame = frame_from((at,), rules)
    blocks = [this_frame.block(chances)]
    if later := rules.frames - at.frame - 1:
        regular, last = (
            frame_from(tuple(frame_positions(rules, last=last)), rules).block(chances)
            for last in (False, True)
        )
        blocks += [regular] * (later - 1) + [last]
    game = {this_frame.keys[0][0]: np.ones((1, len(chances)))}
    for block in blocks:
        game = after_frame(game, block)
    to_come = best_finish(at, rules) + 1
    finals[:, score : score + to_come] = game["open"][:to_come].T
    return finals


def mean_score(chances: Floats) -> Floats:
    return np.asarray((chances * np.arange(chances.shape[-1])).sum(axis=-1))


def score_ranges(chances: Floats) -> dict[str, NDArray[np.int64]]:
    """`p10`, `p50` and `p90`: the least scores whose cumulative chances reach those percents."""
    up_to = chances.cumsum(axis=-1)
    return {f"p{p}": (100 * up_to < p * up_to[..., -1:]).sum(axis=-1) for p in PERCENTS}


# Bowlers of any skill
#
# Chances are arrays over [bowler, balls thrown at the rack, pins standing, pins felled].
# docs/forecasts.md states the model and its assumptions.


SPREAD_OF_BOWLERS = 0.2
"""The usual standard deviation of bowlers' tilts."""
STRIKE_WEIGHT = 4
"""With values, a strike is as likely as this many other first balls. Real five-pin bowlers owe more
of their scores to strikes than equal chances give, and so their games vary more."""


def strikes(rules: Rules) -> Floats:
    """For each number of pins felled at a full rack, 1 if it is a strike and 0 if not."""
    striking = [ball.pins for ball in choices(start(rules), rules) if ball.strike]
    return np.isin(np.arange(rules.rack + 1), striking).astype(np.float64)


def steadied(chances: ArrayLike) -> Floats:
    """To nine digits, since the last few differ from one system's `exp` to another's. The rounding
    is of bits, which is exact on all of them.

    >>> steadied([0.1 + 0.2, 1]).tolist() == steadied([0.3, 1]).tolist()
    True
    """
    fraction, exponent = np.frexp(chances)
    steady: Floats = np.ldexp(np.round(fraction * 2**30), exponent - 30)
    return steady


def normalised(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def uniform(rules: Rules) -> Floats:
    """Every number of the standing pins that can fall is as likely to as any other."""
    return normalised(possible_balls(rules))


def default_bowler(rules: Rules) -> Floats:
    """The chances from which every level is a tilt."""
    weights = possible_balls(rules).copy()
    if rules.values:
        weights[0, rules.rack, rules.rack] = STRIKE_WEIGHT
    return normalised(weights)


@cache
def possible_balls(rules: Rules) -> Floats:
    """1 for each ball that can be thrown. A row that no game reaches allows any, to add up to 1."""
    any_ball = np.tril(np.ones((rules.balls, rules.rack + 1, rules.rack + 1)))
    possible, positions = np.zeros_like(any_ball), {start(rules)}
    while positions:
        for at in positions:
            possible[at.thrown, at.standing, list(can_fall(at, rules))] = 1
        afters = (ball.after for at in positions for ball in choices(at, rules))
        positions = {after for after in afters if after.thrown}
    return np.where(possible.any(axis=-1, keepdims=True), possible, any_ball)


def merit(rules: Rules) -> Floats:
    """Of each ball: the pins that it fells, and one more if that is all of them.

    Values count in units of the least pin.
    """
    return np.arange(rules.rack + 1) / min(rules.values or [1]) + np.eye(rules.rack + 1)


def tilted(chances: Floats, tilt: Floats, rules: Rules) -> Floats:
    """The chances of a better bowler: each point of merit makes a ball e^tilt times as likely."""
    return normalised(chances * np.exp(np.multiply.outer(tilt, merit(rules))[..., None, :, :]))


# A bowler of whom only the strike rate and the spare rate are known.
# docs/questions.md states the model.


MAX_TILT = 3 * SPREAD_OF_BOWLERS
"""Without a bound, a bowler who never marks would never hit a pin."""


def marking_as_often(mark_rate: float, rules: Rules) -> Floats:
    """The skill model's default bowler, tilted to strike or spare at this share of racks."""
    default, strike = default_bowler(rules), strikes(rules)
    tilt, step = 0.0, MAX_TILT / 2
    while step > 1e-9:
        chances = tilted(default, np.array(tilt), rules)
        spare_after = chances[1].diagonal()[::-1]
        marks = chances[0, rules.rack] @ (strike + (1 - strike) * spare_after)
        tilt, step = tilt + step * np.sign(mark_rate - marks), step / 2
    return tilted(default, np.array(tilt), rules)


def with_rate(chances: Floats, marks: Floats, rate: float) -> Floats:
    """The marks share `rate` and the other balls the rest, each in the proportions they had."""
    return rate * normalised(chances * marks) + (1 - rate) * normalised(chances * (1 - marks))


def rated_chances(strike_rate: float, spare_rate: float, rules: Rules) -> Floats:
    chances = marking_as_often(strike_rate + (1 - strike_rate) * spare_rate, rules)
    spares = np.eye(rules.rack + 1)
    chances[0, rules.rack] = with_rate(chances[0, rules.rack], strikes(rules), strike_rate)
    chances[1, 1:] = with_rate(chances[1, 1:], spares[1:], spare_rate)
    return chances


def rated_games(
    strike_rate: float, spare_rate: float, conditions: Conditions, rules: Rules
) -> pl.DataFrame:
    """The block of this bowler's games that meet the conditions, with their `chance`."""
    chances = rated_chances(strike_rate, spare_rate, rules)

    @cache
    def chance_of(shot: Shot) -> float:
        return float(shot.chance(chances))

    def frame_block(*, last: bool) -> pl.DataFrame:
        starts, outcomes = frame_positions(rules, last=last), frame_outcomes(rules, last=last)
        shots = (shots_in(outcome, starts[0], rules) for outcome in outcomes)
        weights = [prod(map(chance_of, balls)) for balls in shots]
        rows = frame_rows(((at, outcome) for at in starts for outcome in outcomes), rules)
        chance = pl.Series(weights * len(starts))
        return merged(rows.lazy().select(*ENDS, "score", *conditions.asked, chance=chance))

    frames = [frame_block(last=False)] * (rules.frames - 1) + [frame_block(last=True)]
    return games_meeting(conditions, frames)
