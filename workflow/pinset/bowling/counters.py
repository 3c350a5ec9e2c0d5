"""A game's figures as sums over its balls, and how several such sums are kept in one number.

A counter is a function that says what one ball adds to a figure, such as the score or the strikes.
"""

from collections.abc import Callable, Iterator, Sequence

import polars as pl

from pinset.bowling.rules import Ball, Position, Rules

COUNTERS_A_WORD = 4
"""Counters travel side by side in a 64-bit word, so that one addition keeps four of them."""
COUNTER_BITS = 16
"""Each counter's share of the word."""

Counter = Callable[[Position, Ball], int]
"""What a ball, thrown from a position, adds to one of a game's figures."""


def counters_for(rules: Rules, by_frame: bool) -> dict[str, Counter]:
    """Return, for each figure of a game, a function that says what one ball adds to the figure.

    The keys are the figures' columns: `score`, `strikes` and `spares`. With `by_frame` there are
    also `frame_1`, `frame_2` and so on, for each frame's points.
    """
    counters: dict[str, Counter] = {
        "score": lambda _, ball: ball.score,
        "strikes": lambda _, ball: ball.strike,
        "spares": lambda _, ball: ball.spare,
    }
    if by_frame:
        counters |= {f"frame_{frame + 1}": points_for(frame) for frame in range(rules.frames)}
    return counters


def points_for(frame: int) -> Counter:
    """Return a function that says how many points a ball adds to one frame, counted from 0.

    A ball in that frame adds its own points, and a later ball adds any bonus that it owes the
    frame.
    """

    def points(at: Position, ball: Ball) -> int:
        if at.frame == frame:
            return ball.points
        return ball.worth if frame < at.frame <= frame + ball.bonuses else 0

    return points


def packed(counters: Sequence[Counter]) -> Counter:
    """Combine several counters into one, so that a single addition keeps all of their sums.

    A counter is a function that says what one ball adds to a figure, such as the score. Up to
    `COUNTERS_A_WORD` of them each get `COUNTER_BITS` bits of one integer, and the first gets the
    lowest. `unpacked` takes a sum of such integers apart again.
    """
    shifted = [(counter, place * COUNTER_BITS) for place, counter in enumerate(counters)]

    def all_counters(at: Position, ball: Ball) -> int:
        return sum(counter(at, ball) << shift for counter, shift in shifted)

    return all_counters


def unpacked(word: pl.Series, names: Sequence[str]) -> Iterator[pl.Series]:
    """Split a column of integers that each hold several figures into a column for each figure.

    Each value of `word` has the figures side by side, in `COUNTER_BITS` bits each, as `packed` lays
    them out. `names` names the figures, such as `score` and `strikes`, from the lowest bits up.
    """
    lowest_bits = 2**COUNTER_BITS - 1
    for place, name in enumerate(names):
        shifted_down = word // 2 ** (place * COUNTER_BITS)
        yield (shifted_down & lowest_bits).cast(pl.Int64).alias(name)
