"""Tables and figures that derive from a whole game's block.

Products of scores and counts outgrow Polars' integers, which wrap silently. So they are taken in
Python's, and become floats only at the last division.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import sqrt
from typing import Any

import polars as pl

from pinset.bowling.rules import Rules, throw
from pinset.counting.blocks import count_games, frame_positions


def score_at(percent: int, weights: Sequence[float]) -> int:
    """The least score whose cumulative share reaches `percent`. Each score from 0 has a weight."""
    needed = percent * sum(weights)
    return next(score for score, up_to in enumerate(accumulate(weights)) if 100 * up_to >= needed)


def mean_of(weights: Sequence[float]) -> float:
    return sum(score * weight for score, weight in enumerate(weights)) / sum(weights)


def mode_of(weights: Sequence[float]) -> int:
    """Of equally common scores, the least."""
    return weights.index(max(weights))


def weights_by_score(block: pl.DataFrame, weight: str, top: int) -> list[Any]:
    """The sum of a weight for each score from 0 to `top`."""
    sums = [0] * (top + 1)
    for score, amount in block.group_by("score").agg(pl.sum(weight)).iter_rows():
        sums[score] = amount
    return sums


def games_by_score(block: pl.DataFrame) -> list[int]:
    """The number of games for each score from 0 to the top."""
    return weights_by_score(block, "games", block.select(pl.max("score")).item())


def distribution_table(weights: Sequence[float], games: pl.Series) -> pl.DataFrame:
    """From the number of games with each score, or its chance.

    `at_least` is summed from the top, since 1 less `cumulative` rounds the far tail to 0.
    """
    running, from_top = list(accumulate(weights)), list(accumulate(reversed(weights)))
    return pl.DataFrame(
        {
            "score": range(len(weights)),
            "games": games,
            "probability": [weight / running[-1] for weight in weights],
            "cumulative": [up_to / running[-1] for up_to in running],
            "at_least": [tail / from_top[-1] for tail in reversed(from_top)],
        }
    )


def distribution_of(block: pl.DataFrame) -> pl.DataFrame:
    games = games_by_score(block)
    return distribution_table(games, pl.Series(games, dtype=block["games"].dtype))


@cache
def score_counts(rules: Rules) -> pl.DataFrame:
    return count_games(rules, ["score"])


@cache
def percentile_by_score(rules: Rules) -> pl.Series:
    """The percent of games that score this or less; null where no game has the score."""
    games = games_by_score(score_counts(rules))
    total = sum(games)
    shares = zip(games, accumulate(games), strict=True)
    return pl.Series([100 * up_to / total if count else None for count, up_to in shares])


def percentiles(block: pl.DataFrame) -> pl.DataFrame:
    games, percents = games_by_score(block), range(1, 100)
    return pl.DataFrame({"percentile": percents, "score": [score_at(p, games) for p in percents]})


def mean_tally(block: pl.DataFrame, tally: str, by: Sequence[str]) -> pl.DataFrame:
    """The mean of one tally over the games in each group."""
    sums: defaultdict[tuple[int, ...], Counter[str]] = defaultdict(Counter)
    for *key, value, games in block.group_by(*by, tally).agg(pl.sum("games")).iter_rows():
        sums[tuple(key)].update(total=value * games, games=games)
    rows = [(*key, group["total"] / group["games"]) for key, group in sums.items()]
    schema = {name: block.schema[name] for name in by} | {f"mean_{tally}": pl.Float64()}
    return pl.DataFrame(rows, schema, orient="row")


def scores_by(block: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    """Group the games by these tallies, and give each group's size and its range of scores."""
    groups = block.group_by(by).agg(
        pl.sum("games"), min_score=pl.min("score"), max_score=pl.max("score")
    )
    return groups.join(mean_tally(block, "score", by), on=by).sort(by)


def strikes_spares(block: pl.DataFrame) -> pl.DataFrame:
    """Return the games, and their least, greatest and mean score, by strikes and spares."""
    return scores_by(block, ["strikes", "spares"])


def by_balls(block: pl.DataFrame) -> pl.DataFrame:
    """Return the games, and their least, greatest and mean score, by the game's length in balls."""
    return scores_by(block, ["balls"])


def by_score(block: pl.DataFrame) -> pl.DataFrame:
    """Mean strikes, spares and balls for each score that some game has."""
    tables = [mean_tally(block, tally, ["score"]) for tally in ("strikes", "spares", "balls")]
    return pl.concat(tables, how="align").sort("score")


def summary(block: pl.DataFrame) -> dict[str, str | float]:
    """The headline figures. Exact ones are strings, as JSON readers round long numbers."""
    games = games_by_score(block)
    total = sum(games)
    mean, mean_square = (
        Fraction(sum(score**power * count for score, count in enumerate(games)), total)
        for power in (1, 2)
    )
    return {
        "games": str(total),
        "exact_mean": str(mean),
        "mean": mean_of(games),
        "sd": sqrt(mean_square - mean**2),
        "median": score_at(50, games),
        "mode": mode_of(games),
    }


RACKS = ["strike", "spare", "open", "less"]
"""How a rack can go, best first. The last is a single fill ball that is no strike."""


def racks_of(outcome: Sequence[int], rules: Rules) -> tuple[str, ...]:
    """How each rack of a last frame goes."""
    at, racks = frame_positions(rules, last=True)[0], []
    for pins in outcome:
        ball = throw(at, pins, rules)
        if ball.strike or ball.spare:
            racks.append("strike" if ball.strike else "spare")
        elif ball.after.frame > at.frame:
            racks.append("open" if at.thrown else "less")
        at = ball.after
    return tuple(racks)


def last_frame_kinds(outcomes: Iterable[Sequence[int]], rules: Rules) -> pl.DataFrame:
    """Sort a last frame's outcomes into kinds, by how each rack goes, with the best kind first.

    A `kind` has its number of `outcomes`, the pins of an `example`, and its `strikes` and `spares`.
    """
    kinds = defaultdict(list)
    for outcome in outcomes:
        kinds[racks_of(outcome, rules)].append(tuple(outcome))
    rows = [
        {
            "kind": " then ".join(racks),
            "outcomes": len(kinds[racks]),
            "example": " ".join(map(str, max(kinds[racks]))),
            "strikes": racks.count("strike"),
            "spares": racks.count("spare"),
        }
        for racks in sorted(kinds, key=lambda racks: [RACKS.index(rack) for rack in racks])
    ]
    return pl.DataFrame(rows)
