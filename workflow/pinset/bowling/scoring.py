"""Scoring one game at a time, for the Python API.

`score` gives a game's score. `ball_scores` and `frame_starts` show where it comes from: the score
is the sum of the ball scores at the balls that start a frame.
"""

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
    """Yield each ball of a list of pins as an integer, and refuse any that is no whole number.

    10.0 is accepted, since a table with a blank in it often turns 10 into 10.0.
    """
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
    """Return each ball of a game, finished or not, with the position that it was thrown from.

    An impossible game raises ValueError. So do balls after the end of the game, unless `strict` is
    false, in which case they are ignored.
    """
    if isinstance(game, str):
        return balls_of_text(game, rules, strict=strict)
    at = start(rules)
    balls = []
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


def balls_of_text(text: str, rules: Rules, *, strict: bool) -> Thrown:
    """Return each ball of a game written as text, such as `X 7/ 9-`, with where it was thrown.

    A fault raises ValueError, unless it comes after the end of the game and `strict` is false.
    """
    played = play_cell(text, rules)
    has_ended = bool(played.balls) and is_over(played.balls[-1].ball.after, rules)
    if played.fault and (strict or not has_ended):
        raise ValueError(str(played.fault))
    return [(written.at, written.ball) for written in played.balls]


def standing_after(thrown: Thrown, rules: Rules) -> tuple[Position, int]:
    """Return the position of a game after these balls, and its score so far."""
    balls = [ball for _, ball in thrown]
    position = balls[-1].after if balls else start(rules)
    return position, sum(ball.score for ball in balls)


def frame_worth(felled: Iterable[int], rules: Rules) -> int:
    """Return what a frame would be worth, bonus included, if it began with these balls.

    `felled` has the pins of each ball, and is scored as a game of one frame. For example, 7, 3, 9,
    0 gives 19: a spare and its bonus ball.

    The first ball may really have been a later one at its rack. So where pins have values, as in
    five-pin, the rack is treated as pins worth 1 each, of which any number can fall.
    """
    rules = replace(rules, frames=1, pins=rules.rack, values=None)
    at = start(rules)
    worth = 0
    for pins in felled:
        if is_over(at, rules):
            break
        ball = throw(at, pins, rules)
        at = ball.after
        worth += ball.score
    return worth


def ball_scores(game: MarksOrPins, rules: Rules | str = "tenpin") -> list[int]:
    """Return, for each ball, what a frame would be worth if it started at that ball.

    Balls not yet thrown count 0.

    >>> ball_scores("X 7/ 9-")
    [20, 19, 12, 9, 0]
    """
    rules = rule_set(rules)
    felled = [ball.pins for _, ball in balls_of(game, rules)]
    return [frame_worth(felled[first:], rules) for first in range(len(felled))]


def frame_starts(game: MarksOrPins, rules: Rules | str = "tenpin") -> list[int]:
    """Return the index, from 0, of each frame's first ball. A fill ball starts no frame.

    >>> frame_starts("X 7/ 9-")
    [0, 1, 3]
    """
    balls = balls_of(game, rule_set(rules))
    return [number for number, (at, _) in enumerate(balls) if not at.thrown and not at.fills]


def score(game: MarksOrPins, rules: Rules | str = "tenpin", *, strict: bool = True) -> int:
    """Return a game's score as it stands, whether or not the game is finished.

    It equals the sum of `ball_scores` over the balls that begin a frame.

    Raises ValueError, naming the frame, for an impossible or overlong game. With `strict=False`,
    balls after the end of the game are ignored.

    >>> score("X 7/ 9-"), score([10] * 12)
    (48, 300)
    """
    return sum(ball.score for _, ball in balls_of(game, rule_set(rules), strict=strict))
