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
    """Return the counter for each figure of a game, under the name of the figure's column.

    The figures are `score`, `strikes` and `spares`, and with `by_frame` each frame's points.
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
    """Return the counter of one frame's points. Frames are counted from 0.

    A ball in that frame adds its own points, and a later ball adds any bonus that it owes the
    frame.
    """

    def points(at: Position, ball: Ball) -> int:
        if at.frame == frame:
            return ball.points
        return ball.worth if frame < at.frame <= frame + ball.bonuses else 0

    return points


def packed(counters: Sequence[Counter]) -> Counter:
    """Combine up to `COUNTERS_A_WORD` counters into one, whose value holds theirs side by side.

    The first counter takes the lowest bits. `unpacked` takes a sum of such values apart again.
    """
    shifted = [(counter, place * COUNTER_BITS) for place, counter in enumerate(counters)]

    def all_counters(at: Position, ball: Ball) -> int:
        return sum(counter(at, ball) << shift for counter, shift in shifted)

    return all_counters


def unpacked(word: pl.Series, names: Sequence[str]) -> Iterator[pl.Series]:
    """Split a column of sums of a `packed` counter into a column for each figure.

    `names` names the figures, from the lowest bits up.
    """
    lowest_bits = 2**COUNTER_BITS - 1
    for place, name in enumerate(names):
        shifted_down = word // 2 ** (place * COUNTER_BITS)
        yield (shifted_down & lowest_bits).cast(pl.Int64).alias(name)
