"""Exact distributions of a bowler's score: the count of all games, with chances for counts.

A bowler's chances are an array over [thrown, standing, pins]: the chance that a ball fells `pins`,
when `standing` pins are up and `thrown` balls have already been thrown at the rack. For several
bowlers, the first axis is the bowler. Start at `final_scores`.
"""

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
"""One frame's block: for each (carry in, carry out, score), its chance, over [bowler]."""
PERCENTS = (10, 50, 90)
"""The percentiles of a forecast: the median, and the ends of an 80% interval."""


class Shot(NamedTuple):
    """One ball, described by all that its chance depends on.

    It fells `pins` of the `standing` pins, after `thrown` earlier balls at the same rack.
    """

    thrown: int
    standing: int
    pins: int
    among: tuple[int, ...] | None
    """The results that this ball could have had, if `standing` does not settle them.

    In five-pin, two leaves of the same worth may allow different results.
    """

    def chance(self, chances: Floats) -> Floats:
        """Return this ball's chance for each bowler.

        `chances` gives the chance of every ball, and its last axes are [thrown, standing, pins].

        In five-pin, a leave may allow only some results, which `self.among` lists. The chances of
        those results are then scaled to add up to 1.
        """
        row = chances[..., self.thrown, self.standing, :]
        if self.among is None:
            return row[..., self.pins]
        return np.asarray(row[..., self.pins] / row[..., self.among].sum(axis=-1))


def shot_of(at: Position, pins: int, rules: Rules) -> Shot:
    """Describe a ball that fells `pins` from the position `at`, by all that its chance depends on.

    That is the number of earlier balls at the rack, the pins standing and the pins felled. For a
    third ball in five-pin, it is also the results that the leave allows.
    """
    # Where pins have values, only a third ball needs more than the worth of the standing pins.
    among = tuple(can_fall(at, rules)) if rules.values and at.thrown > 1 else None
    return Shot(at.thrown, at.standing, pins, among)


class Frame(NamedTuple):
    """All the ways to finish one frame. The two lists have an item for each way."""

    keys: list[tuple[str, str, int]]
    """Each way's carry in, carry out and score."""
    shots: list[list[Shot]]
    """Each way's balls."""

    def block(self, chances: Floats) -> Block:
        """Return each bowler's chance of each score in this frame, with its carries in and out.

        `chances` gives the chance of each ball, over [bowler, thrown, standing, pins].

        The result maps each (carry in, carry out, score) to an array over [bowler]. The chance of
        one way to bowl the frame is the product of its balls' chances. Ways with the same carries
        and score are added up.
        """
        distinct_shots = set().union(*self.shots)
        chance_of = {shot: shot.chance(chances).copy() for shot in distinct_shots}
        block = Block()
        for key, shots in zip(self.keys, self.shots, strict=True):
            block[key] = np.asarray(block.get(key, 0) + prod(chance_of[shot] for shot in shots))
        return block


def shots_in(outcome: Sequence[int], at: Position, rules: Rules) -> Iterator[Shot]:
    """Yield a `Shot` for each of some balls, which are bowled in turn from the position `at`.

    `outcome` holds the pins that each ball fells. A `Shot` describes a ball by all that its chance
    depends on, such as the pins that were standing.
    """
    for pins in outcome:
        yield shot_of(at, pins, rules)
        at = throw(at, pins, rules).after


@cache
def frame_ways(starts: tuple[Position, ...], rules: Rules) -> Frame:
    """Return all the ways to finish a frame from each of the positions `starts`.

    For each way, the result has its balls, its score, and the carries into and out of the frame.
    """
    frames = [(at, pins) for at in starts for pins in outcomes(at, rules)]
    shots = [list(shots_in(outcome, at, rules)) for at, outcome in frames]
    return Frame(frame_rows(frames, rules).select(*ENDS, "score").rows(), shots)


def convolve_frame(game: dict[str, Floats], block: Block) -> dict[str, Floats]:
    """Return the chances of a game's running score after one more frame, whose block is `block`.

    `game[carry][score, bowler]` is the chance that the bowler has that score so far, and is owed
    that carry. The result has the same form.
    """
    scores, bowlers = next(iter(game.values())).shape
    most_points = max(points for _, _, points in block)
    carries_out = {carry_out for _, carry_out, _ in block}
    later = {carry: np.zeros((scores + most_points, bowlers)) for carry in carries_out}
    for (carry_in, carry_out, points), chance in block.items():
        if carry_in in game:
            later[carry_out][points : points + scores] += game[carry_in] * chance
    return later


def final_scores(chances: Floats, at: Position, score: int, rules: Rules) -> Floats:
    """Return the chance of each final score, over [bowler, score], for a game that is under way.

    The game is at the position `at`, and has `score` so far. `chances` gives the chance of each
    ball, over [bowler, thrown, standing, pins].
    """
    bowlers = len(chances)
    finals = np.zeros((bowlers, top_score(rules) + 1))
    if is_over(at, rules):
        finals[:, score] = 1
        return finals
    this_frame = frame_ways((at,), rules)
    blocks = [this_frame.block(chances)]
    later_frames = rules.frames - at.frame - 1
    if later_frames:
        regular = frame_ways(tuple(frame_positions(rules, last=False)), rules).block(chances)
        last = frame_ways(tuple(frame_positions(rules, last=True)), rules).block(chances)
        blocks += [regular] * (later_frames - 1) + [last]
    carry_now, _, _ = this_frame.keys[0]  # every way to finish this frame starts with it
    game = {carry_now: np.ones((1, bowlers))}
    for block in blocks:
        game = convolve_frame(game, block)
    possible_gains = best_finish(at, rules) + 1
    finals[:, score : score + possible_gains] = game["open"][:possible_gains].T
    return finals


def mean_score(chances: Floats) -> Floats:
    """Return the mean of each distribution of scores. The last axis of `chances` is the score."""
    return np.asarray((chances * np.arange(chances.shape[-1])).sum(axis=-1))


def score_ranges(chances: Floats) -> dict[str, NDArray[np.int64]]:
    """Return the 10th, 50th and 90th percentiles of the score, as `p10`, `p50` and `p90`.

    The last axis of `chances` is the score. A percentile is the least score whose cumulative
    chance reaches it.
    """
    up_to = chances.cumsum(axis=-1)
    return {f"p{p}": (100 * up_to < p * up_to[..., -1:]).sum(axis=-1) for p in PERCENTS}


# Bowlers of any skill
#
# Chances are arrays over [bowler, balls thrown at the rack, pins standing, pins felled].
# docs/forecasts.md states the model and its assumptions.


SPREAD_OF_BOWLERS = 0.2
"""The usual standard deviation of bowlers' tilts."""
STRIKE_WEIGHT = 4
"""Where pins have values, as in five-pin, a strike is as likely as this many other first balls.

Real five-pin bowlers owe more of their scores to strikes than equal chances give, and so their
games vary more.
"""


def strikes(rules: Rules) -> Floats:
    """Return an array over [pins felled at a full rack], with 1 for a strike and 0 otherwise."""
    striking = [ball.pins for ball in choices(start(rules), rules) if ball.strike]
    return np.isin(np.arange(rules.rack + 1), striking).astype(np.float64)


def steadied(chances: ArrayLike) -> Floats:
    """Round chances to about nine digits, so that every computer gives the same figures.

    The last few digits differ from one system's `exp` to another's. The rounding is done in
    binary, which is exact on all systems.

    >>> steadied([0.1 + 0.2, 1]).tolist() == steadied([0.3, 1]).tolist()
    True
    """
    fraction, exponent = np.frexp(chances)
    steady: Floats = np.ldexp(np.round(fraction * 2**30), exponent - 30)
    return steady


def normalised(weights: Floats) -> Floats:
    """Return the weights, scaled so that they add up to 1 along the last axis."""
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def uniform(rules: Rules) -> Floats:
    """Return the chances of a bowler for whom each possible result of a ball is equally likely.

    The result is an array over [thrown, standing, pins]. It holds the chance that a ball fells
    `pins` of the `standing` pins, after `thrown` earlier balls at the same rack.
    """
    return normalised(possible_balls(rules))


def default_bowler(rules: Rules) -> Floats:
    """Return the chance of each ball for the bowler from whom every level of skill is derived.

    The result is over [thrown, standing, pins], and `tilted` makes a better or worse bowler from
    it. Each result of a ball is equally likely, except that where pins have values, as in five-pin,
    a strike is likelier.
    """
    weights = possible_balls(rules).copy()
    if rules.values:
        weights[0, rules.rack, rules.rack] = STRIKE_WEIGHT
    return normalised(weights)


@cache
def possible_balls(rules: Rules) -> Floats:
    """Return an array over [thrown, standing, pins], with 1 for each ball that the rules allow.

    Such a ball fells `pins` of the `standing` pins, after `thrown` earlier balls at the same rack.

    Some cases never arise, such as a first ball at only three pins. There the array lets any number
    of the standing pins fall, so that the chances made from it can still add up to 1.
    """
    any_ball = np.tril(np.ones((rules.balls, rules.rack + 1, rules.rack + 1)))
    possible = np.zeros_like(any_ball)
    positions = {start(rules)}
    while positions:
        for at in positions:
            possible[at.thrown, at.standing, list(can_fall(at, rules))] = 1
        afters = (ball.after for at in positions for ball in choices(at, rules))
        positions = {after for after in afters if after.thrown}
    return np.where(possible.any(axis=-1, keepdims=True), possible, any_ball)


def merit(rules: Rules) -> Floats:
    """Return how good each ball is, over [standing, pins].

    A ball's merit is the pins that it fells, and one more if it clears the rack. Where pins have
    values, as in five-pin, they count in units of the least valuable pin.
    """
    least_value = min(rules.values or [1])
    clears_the_rack = np.eye(rules.rack + 1)
    return np.arange(rules.rack + 1) / least_value + clears_the_rack


def tilted(chances: Floats, tilt: Floats, rules: Rules) -> Floats:
    """Return the chances of a better bowler or, for a `tilt` below 0, of a worse one.

    Each point of a ball's `merit` multiplies its weight by e to the power `tilt`. `chances` ends
    in the axes [thrown, standing, pins], and any axes of `tilt` come before those.
    """
    return normalised(chances * np.exp(np.multiply.outer(tilt, merit(rules))[..., None, :, :]))


# A bowler of whom only the strike rate and the spare rate are known.
# docs/questions.md states the model.


MAX_TILT = 3 * SPREAD_OF_BOWLERS
"""The greatest tilt either way. Without it, a bowler who never marks would never hit a pin."""
TILT_PRECISION = 1e-9
"""The search for a tilt stops at a step this small."""


def marking_as_often(mark_rate: float, rules: Rules) -> Floats:
    """Return the chance of each ball for a bowler who strikes or spares as often as `mark_rate`.

    `mark_rate` is a share of racks, from 0 to 1. The default bowler is made better or worse by a
    tilt, which is found by bisection. The tilt stays within `MAX_TILT`, so a very high or low
    `mark_rate` is not reached.

    The result is an array over [thrown, standing, pins]. It holds the chance that a ball fells
    `pins` of the `standing` pins, after `thrown` earlier balls at the same rack.
    """
    default = default_bowler(rules)
    is_strike = strikes(rules)
    tilt = 0.0
    step = MAX_TILT / 2
    while step > TILT_PRECISION:
        chances = tilted(default, np.array(tilt), rules)
        # These two are over [pins felled by the first ball].
        first_ball = chances[0, rules.rack]
        spare_chance = chances[1].diagonal()[::-1]
        rate = first_ball @ (is_strike + (1 - is_strike) * spare_chance)
        tilt += step * np.sign(mark_rate - rate)
        step /= 2
    return tilted(default, np.array(tilt), rules)


def with_rate(chances: Floats, marks: Floats, rate: float) -> Floats:
    """Return a ball's chances, rescaled so that it is a strike or spare with the chance `rate`.

    The last axis of both arrays is the pins felled. `marks` is 1 for a strike or spare, and 0 for
    any other result. Within each of those two groups, the results keep their proportions.

    For example, with the `rate` 0.5, the chances 0.2, 0.6 and 0.2, of which the last is a strike,
    become 0.125, 0.375 and 0.5.
    """
    return rate * normalised(chances * marks) + (1 - rate) * normalised(chances * (1 - marks))


def rated_chances(strike_rate: float, spare_rate: float, rules: Rules) -> Floats:
    """Return the chance of each ball for a bowler who has this strike rate and spare rate.

    `strike_rate` is the share of first balls that are strikes, and `spare_rate` is the share of
    second balls that clear the rack. The other results keep the proportions that they have for the
    default bowler, tilted to mark about as often.

    The result is an array over [thrown, standing, pins]. It holds the chance that a ball fells
    `pins` of the `standing` pins, after `thrown` earlier balls at the same rack.
    """
    chances = marking_as_often(strike_rate + (1 - strike_rate) * spare_rate, rules)
    spares = np.eye(rules.rack + 1)
    chances[0, rules.rack] = with_rate(chances[0, rules.rack], strikes(rules), strike_rate)
    chances[1, 1:] = with_rate(chances[1, 1:], spares[1:], spare_rate)
    return chances


def rated_games(
    strike_rate: float, spare_rate: float, conditions: Conditions, rules: Rules
) -> pl.DataFrame:
    """Return the block of a bowler's games that have the strikes, spares and balls asked for.

    The bowler is known only by a strike rate and a spare rate. In place of a number of games, each
    row has a column `chance`, which says how likely the bowler is to bowl such a game.
    """
    chances = rated_chances(strike_rate, spare_rate, rules)

    @cache
    def chance_of(shot: Shot) -> float:
        """Return this bowler's chance of one ball."""
        return float(shot.chance(chances))

    def frame_block(*, last: bool) -> pl.DataFrame:
        """Return this bowler's block for a regular frame, or for the last one."""
        starts = frame_positions(rules, last=last)
        outcomes = frame_outcomes(rules, last=last)
        # An outcome has the same chance under every carry.
        shots = (shots_in(outcome, starts[0], rules) for outcome in outcomes)
        outcome_chances = [prod(map(chance_of, balls)) for balls in shots]
        rows = frame_rows(((at, outcome) for at in starts for outcome in outcomes), rules)
        chance = pl.Series(outcome_chances * len(starts))
        return merged(rows.lazy().select(*ENDS, "score", *conditions.asked, chance=chance))

    frames = [frame_block(last=False)] * (rules.frames - 1) + [frame_block(last=True)]
    return games_meeting(conditions, frames)
