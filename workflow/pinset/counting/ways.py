"""The games that have a given score."""

from collections.abc import Iterator, Sequence
from functools import cache

import polars as pl

from pinset.bowling.rules import Ball, Position, Rules, choices, is_over, start
from pinset.bowling.tape import MISS, has_teens, mark
from pinset.options import Span

ToMake = tuple[Span | None, ...]
"""The strikes, spares and balls still to be made; None for any number."""
ANY_GAME: ToMake = (None, None, None)

MOST_GAMES_OF_A_RARE_SCORE = 30
"""A score is rare if so few games reach it that a reader can look through them all."""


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


def rare_games(games_by_score: Sequence[int], rules: Rules) -> pl.DataFrame:
    """List every game of each rare score, with its strikes and spares, from the lowest score up.

    `games_by_score` is the number of games at each score from 0. The games are found ball by ball,
    with no help from that count, so each checks the other.
    """
    rows = []
    for score, count in enumerate(games_by_score):
        if count > MOST_GAMES_OF_A_RARE_SCORE:
            continue
        games = list(finishes(start(rules), score, ANY_GAME, rules))
        if len(games) != count:
            raise ArithmeticError(f"{len(games)} games score {score}, but {count} were counted")
        rows += [
            {
                "score": score,
                "game": written(game, rules),
                "strikes": sum(ball.strike for ball in game),
                "spares": sum(ball.spare for ball in game),
            }
            for game in games
        ]
    return pl.DataFrame(rows)
