"""One game at a time: the ball scores, the frame starts, and the sum of the first at the second."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from numbers import Real
from operator import index
from typing import SupportsIndex

from pinset.bowling.faults import Fault
from pinset.bowling.notation import play_cell
from pinset.bowling.rules import Ball, Position, Rules, is_over, rule_set, start, throw
from pinset.bowling.tape import ball_felling, overlong

MarksOrPins = str | Iterable[float]
"""Marks or pins as in a cell, or the pins felled by each ball."""
Thrown = Sequence[tuple[Position, Ball]]
"""Each ball of a game, and where it was thrown."""


def whole_pins(game: Iterable[object]) -> Iterator[int]:
    """Each ball as an integer. A table with a blank in it often turns 10 into 10.0."""
    if not isinstance(game, Iterable):
        raise ValueError(f"a game is a string of marks or a list of pins, and not {game!r}")
    for number, pins in enumerate(game, 1):
        if isinstance(pins, SupportsIndex):
            yield index(pins)
        elif isinstance(pins, Real | Decimal) and float(pins).is_integer():
            yield int(float(pins))
        else:
            raise ValueError(f"ball {number}: {pins!r} is not a whole number of pins")


def balls_of(game: MarksOrPins, rules: Rules, *, strict: bool = True) -> Thrown:
    """The balls of a legal game, finished or not. Unless `strict`, later balls are ignored."""
    if isinstance(game, str):
        played = play_cell(game, rules)
        has_ended = bool(played.balls) and is_over(played.balls[-1][2].after, rules)
        if played.fault and (strict or not has_ended):
            raise ValueError(str(played.fault))
        return [(at, ball) for _, at, ball in played.balls]
    at, balls = start(rules), []
    for pins in whole_pins(game):
        if is_over(at, rules):
            if strict:
                raise ValueError(str(overlong(rules)))
            break
        ball = ball_felling(pins, at, rules)
        if isinstance(ball, Fault):
            raise ValueError(str(ball))
        balls.append((at, ball))
        at = ball.after
    return balls


def standing_after(thrown: Thrown, rules: Rules) -> tuple[Position, int]:
    """Where a game stands, and its score."""
    return thrown[-1][1].after if thrown else start(rules), sum(ball.score for _, ball in thrown)


def frame_worth(felled: Iterable[int], rules: Rules) -> int:
    """A frame is worth what these balls score as a game of one frame.

    They may begin in mid-rack, where no frame does, so which pins they fell does not matter.
    """
    rules = replace(rules, frames=1, pins=rules.rack, values=None)
    at, worth = start(rules), 0
    for pins in felled:
        if is_over(at, rules):
            break
        ball = throw(at, pins, rules)
        at, worth = ball.after, worth + ball.score
    return worth


def ball_scores(game: MarksOrPins, rules: Rules | str = "tenpin") -> list[int]:
    """What a frame would be worth if it started at each ball. Balls not yet thrown count 0.

    >>> ball_scores("X 7/ 9-")
    [20, 19, 12, 9, 0]
    """
    rules = rule_set(rules)
    felled = [ball.pins for _, ball in balls_of(game, rules)]
    return [frame_worth(felled[first:], rules) for first in range(len(felled))]


def frame_starts(game: MarksOrPins, rules: Rules | str = "tenpin") -> list[int]:
    """The index, from 0, of each frame's first ball. A fill ball starts no frame.

    >>> frame_starts("X 7/ 9-")
    [0, 1, 3]
    """
    balls = balls_of(game, rule_set(rules))
    return [number for number, (at, _) in enumerate(balls) if not at.thrown and not at.fills]


def score(game: MarksOrPins, rules: Rules | str = "tenpin", *, strict: bool = True) -> int:
    """The score as it stands: the sum of the ball scores at the frame starts.

    Raises ValueError, naming the frame, for an impossible or overlong game. With `strict=False`,
    balls after the end of the game are ignored.

    >>> score("X 7/ 9-"), score([10] * 12)
    (48, 300)
    """
    return sum(ball.score for _, ball in balls_of(game, rule_set(rules), strict=strict))
