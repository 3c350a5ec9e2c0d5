"""The games that have a given score."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

import polars as pl

from pinset.bowling.rules import Position, Rules, choices, is_over, start
from pinset.bowling.tape import MISS, mark
from pinset.counting.summaries import games_by_score, score_counts
from pinset.files.errors import InputError
from pinset.files.output import Destination, table_writer
from pinset.files.tally import counted, progress

GAMES_A_CHUNK = 10_000


@cache
def reachable(at: Position, rules: Rules) -> int:
    """A bit for each score that the balls still to come can add."""
    if is_over(at, rules):
        return 1
    scores = 0
    for ball in choices(at, rules):
        scores |= reachable(ball.after, rules) << ball.score
    return scores


def finishes(at: Position, needed: int, rules: Rules) -> Iterator[tuple[int, ...]]:
    """Every way to add `needed` from here, best ball first. No branch is a dead end."""
    if is_over(at, rules):
        yield ()
        return
    for pins, ball in reversed(list(enumerate(choices(at, rules)))):
        left = needed - ball.score
        if left >= 0 and reachable(ball.after, rules) >> left & 1:
            yield from ((pins, *rest) for rest in finishes(ball.after, left, rules))


def written(game: tuple[int, ...], rules: Rules) -> str:
    """A game in marks, a piece for each frame; or as pins, if a ball has no mark."""
    at, frames = start(rules), [""] * rules.frames
    for pins in game:
        symbol = mark(pins, at, rules)
        if len(symbol) > 1:
            return " ".join(map(str, game))
        frames[at.frame] += symbol
        at = choices(at, rules)[pins].after
    text = " ".join(frames)
    # A spreadsheet takes a cell that opens with a dash for a formula.
    return "0" + text[1:] if text.startswith(MISS) else text


def games_scoring(score: int, rules: Rules) -> Iterator[str]:
    return (written(game, rules) for game in finishes(start(rules), score, rules))


def write_ways(score: int, limit: int, destination: Destination, rules: Rules) -> str:
    """Write the first games with this score, and say how many there are and how they rank."""
    destination.check([])
    counts = games_by_score(score_counts(rules))
    if score >= len(counts):
        raise InputError(f"a score runs from 0 to {len(counts) - 1}, so no game scores {score}")
    listed, games = min(limit, counts[score]), games_scoring(score, rules)
    with table_writer(destination, ["game"]) as write, progress(listed, "games") as advance:
        for done in range(0, max(listed, 1), GAMES_A_CHUNK):
            chunk = list(islice(games, min(GAMES_A_CHUNK, listed - done)))
            write(pl.DataFrame({"game": chunk}, {"game": pl.String}))
            advance(len(chunk))
    percentile = 100 * sum(counts[: score + 1]) / sum(counts)
    higher = counted(sum(counts[score + 1 :]), "game")
    return (
        f"{counted(counts[score], 'game')} with a score of {score}; percentile {percentile:.6g} "
        f"({higher} above it)"
    ) + f"; listed the first {listed:,}, and --limit lists more" * (listed < counts[score])
