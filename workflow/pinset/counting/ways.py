"""The games that have a given score."""

from collections.abc import Iterator
from functools import cache

from pinset.bowling.rules import Ball, Position, Rules, choices, is_over, start
from pinset.bowling.tape import MISS, has_teens, mark
from pinset.options import Span

ToMake = tuple[Span | None, ...]
"""The strikes, spares and balls still to be made; None for any number."""


def left_after(ball: Ball, to_make: ToMake) -> ToMake:
    return tuple(
        span and Span(max(span.least - made, 0), None if span.most is None else span.most - made)
        for span, made in zip(to_make, (ball.strike, ball.spare, 1), strict=True)
    )


@cache
def reachable(at: Position, to_make: ToMake, rules: Rules) -> int:
    """A bit for each score that the balls still to come can add, if they make what is asked."""
    spans = list(filter(None, to_make))
    if any(span.most == -1 for span in spans):
        return 0
    if is_over(at, rules):
        return int(all(span.holds(0) for span in spans))
    scores = 0
    for ball in choices(at, rules):
        scores |= reachable(ball.after, left_after(ball, to_make), rules) << ball.score
    return scores


def finishes(
    at: Position, needed: int, to_make: ToMake, rules: Rules
) -> Iterator[tuple[Ball, ...]]:
    """Every way to add `needed` from here, best ball first. No branch is a dead end."""
    if is_over(at, rules):
        yield ()
        return
    for ball in reversed(choices(at, rules)):
        left, still_to_make = needed - ball.score, left_after(ball, to_make)
        if left >= 0 and reachable(ball.after, still_to_make, rules) >> left & 1:
            yield from ((ball, *rest) for rest in finishes(ball.after, left, still_to_make, rules))


def written(game: tuple[Ball, ...], rules: Rules) -> str:
    """A game in marks, a piece for each frame; or as pins, if a ball has no mark."""
    at, frames = start(rules), [""] * rules.frames
    for ball in game:
        symbol = mark(ball.pins, at, rules)
        if len(symbol) > 1 and not has_teens(rules):
            return " ".join(str(ball.pins) for ball in game)
        frames[at.frame] += symbol
        at = ball.after
    text = " ".join(frames)
    # A spreadsheet takes a cell that opens with a dash for a formula.
    return "0" + text[1:] if text.startswith(MISS) else text


def games_scoring(score: int, to_make: ToMake, rules: Rules) -> Iterator[str]:
    return (written(game, rules) for game in finishes(start(rules), score, to_make, rules))
