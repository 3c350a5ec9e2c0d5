"""The games that have a given score."""

from collections.abc import Iterator, Sequence
from functools import cache

import polars as pl

from pinset.bowling.rules import Ball, Position, Rules, choices, is_over, start
from pinset.bowling.tape import MISS, has_teens, mark
from pinset.option_values import Span

ToMake = tuple[Span | None, ...]
"""The strikes, spares and balls still to be made; None for any number."""
ANY_GAME: ToMake = (None, None, None)

MOST_GAMES_OF_A_RARE_SCORE = 30
"""A score is rare if so few games reach it that a reader can look through them all."""


def left_after(ball: Ball, to_make: ToMake) -> ToMake:
    """Return the strikes, spares and balls that a game must still have, after one more ball.

    `to_make` holds what it needed before the ball: a range of numbers for each of the three, or
    None for any number. If the ball makes one too many, that range's `most` falls to -1.
    """
    strikes, spares, balls = to_make
    return (reduced(strikes, ball.strike), reduced(spares, ball.spare), reduced(balls, 1))


def reduced(span: Span | None, made: int) -> Span | None:
    """Return the range of strikes, spares or balls that is still wanted, once some are `made`.

    For example, if 3 to 5 were wanted and one is made, 2 to 4 are still wanted. None stands for any
    number, and stays None.
    """
    if span is None:
        return None
    most = None if span.most is None else span.most - made
    return Span(max(span.least - made, 0), most)


@cache
def reachable(at: Position, to_make: ToMake, rules: Rules) -> int:
    """Return the scores that the rest of a game can add from `at`, as the bits of an integer.

    Bit n is set if some way to finish the game adds n points, and has the wanted strikes, spares
    and balls. So 0 means that there is no such way.

    `to_make` holds a range for each of the strikes, spares and balls, or None for any number.
    """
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
    """Yield every run of balls that finishes a game from `at`, and adds exactly `needed` points.

    The run must also have the wanted strikes, spares and balls. `to_make` holds a range for each of
    the strikes, spares and balls, or None for any number.

    The best ball is tried first. A ball is followed only if the score can still be reached, so the
    search meets no dead end.
    """
    if is_over(at, rules):
        yield ()
        return
    for ball in reversed(choices(at, rules)):
        still_needed = needed - ball.score
        if still_needed < 0:
            continue
        still_to_make = left_after(ball, to_make)
        score_bits = reachable(ball.after, still_to_make, rules)
        if (score_bits >> still_needed) & 1:
            for rest in finishes(ball.after, still_needed, still_to_make, rules):
                yield (ball, *rest)


def written(game: tuple[Ball, ...], rules: Rules) -> str:
    """Return a game as text, in marks with a space between frames, such as "X 7/ 9-".

    If the rules have no mark for one of its balls, the whole game is written as numbers of pins.
    """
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
    """Yield each game that has this score and the wanted strikes, spares and balls, as text.

    `to_make` holds a range for each of the strikes, spares and balls, or None for any number. A
    game is written as in "X 7/ 9-".
    """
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
