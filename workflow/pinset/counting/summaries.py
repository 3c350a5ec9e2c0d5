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
    """Return a percentile: the least score that `percent` of games do not exceed.

    `weights[score]` is the number of games with that score, or its chance.
    """
    needed = percent * sum(weights)
    return next(score for score, up_to in enumerate(accumulate(weights)) if 100 * up_to >= needed)


def mean_of(weights: Sequence[float]) -> float:
    """Return the mean score. `weights[score]` is the number of games with it, or its chance."""
    return sum(score * weight for score, weight in enumerate(weights)) / sum(weights)


def mode_of(weights: Sequence[float]) -> int:
    """Return the commonest score, or the least of several. `weights[score]` says how common."""
    return weights.index(max(weights))


def weights_by_score(block: pl.DataFrame, weight: str, top: int) -> list[Any]:
    """Return the sum of a block's column `weight` for each score, as a list from 0 to `top`."""
    sums = [0] * (top + 1)
    for score, amount in block.group_by("score").agg(pl.sum(weight)).iter_rows():
        sums[score] = amount
    return sums


def games_by_score(block: pl.DataFrame) -> list[int]:
    """Return a block's number of games at each score, as a list from 0 to its highest score."""
    return weights_by_score(block, "games", block.select(pl.max("score")).item())


def distribution_table(weights: Sequence[float], games: pl.Series) -> pl.DataFrame:
    """Return the table of how likely each score is, with a row for each `score` from 0.

    `weights[score]` is the number of games with that score, or its chance. `games` becomes the
    column of that name.

    `probability` is the chance of exactly that score, `cumulative` of that score or less, and
    `at_least` of that score or more. `at_least` is summed from the top, since working it out from
    `cumulative` would round the far tail to 0.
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
    """Return the table of how many games have each score, from a whole game's block."""
    games = games_by_score(block)
    return distribution_table(games, pl.Series(games, dtype=block["games"].dtype))


@cache
def score_counts(rules: Rules) -> pl.DataFrame:
    """Return the number of `games` with each `score` under these rules."""
    return count_games(rules, ["score"])


@cache
def percentile_by_score(rules: Rules) -> pl.Series:
    """Return, for each score from 0, the percent of all games that score as much or less.

    It is null for a score that no game has.
    """
    games = games_by_score(score_counts(rules))
    total = sum(games)
    shares = zip(games, accumulate(games), strict=True)
    return pl.Series([100 * up_to / total if count else None for count, up_to in shares])


def percentiles(block: pl.DataFrame) -> pl.DataFrame:
    """Return the `score` at each `percentile` from 1 to 99, from a whole game's block."""
    games, percents = games_by_score(block), range(1, 100)
    return pl.DataFrame({"percentile": percents, "score": [score_at(p, games) for p in percents]})


def mean_tally(block: pl.DataFrame, tally: str, by: Sequence[str]) -> pl.DataFrame:
    """Group a block's games by the columns `by`, and return the mean of one tally in each group.

    For example, the tally "strikes" by ["score"] gives the columns `score` and `mean_strikes`.
    """
    sums: defaultdict[tuple[int, ...], Counter[str]] = defaultdict(Counter)
    for *key, value, games in block.group_by(*by, tally).agg(pl.sum("games")).iter_rows():
        sums[tuple(key)].update(total=value * games, games=games)
    rows = [(*key, group["total"] / group["games"]) for key, group in sums.items()]
    schema = {name: block.schema[name] for name in by} | {f"mean_{tally}": pl.Float64()}
    return pl.DataFrame(rows, schema, orient="row")


def scores_by(block: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    """Return the number of games, and their least, greatest and mean score, for each group.

    `block` counts whole games, and `by` names the tallies to group them by, such as ["balls"]. The
    result has those columns, and `games`, `min_score`, `max_score` and `mean_score`.
    """
    groups = block.group_by(by).agg(
        pl.sum("games"), min_score=pl.min("score"), max_score=pl.max("score")
    )
    return groups.join(mean_tally(block, "score", by), on=by).sort(by)


def strikes_spares(block: pl.DataFrame) -> pl.DataFrame:
    """Return a table with a row for each number of `strikes` and `spares` that a game can have.

    `block` counts whole games. Each row of the result has the number of `games`, and their
    `min_score`, `max_score` and `mean_score`.
    """
    return scores_by(block, ["strikes", "spares"])


def by_balls(block: pl.DataFrame) -> pl.DataFrame:
    """Return a table with a row for each length of game, in `balls`, from a whole game's block.

    Each row has the number of `games`, and their `min_score`, `max_score` and `mean_score`.
    """
    return scores_by(block, ["balls"])


def by_score(block: pl.DataFrame) -> pl.DataFrame:
    """Return the mean strikes, spares and balls of the games at each score that some game has."""
    tables = [mean_tally(block, tally, ["score"]) for tally in ("strikes", "spares", "balls")]
    return pl.concat(tables, how="align").sort("score")


def summary(block: pl.DataFrame) -> dict[str, str | float]:
    """Return the headline figures of a whole game's block, such as its games and mean score.

    The exact figures are strings, because readers of JSON round long numbers.
    """
    games = games_by_score(block)
    total = sum(games)
    mean = Fraction(sum(score * count for score, count in enumerate(games)), total)
    mean_square = Fraction(sum(score**2 * count for score, count in enumerate(games)), total)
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
    """Say how each rack of a last frame went: "strike", "spare", "open" or "less".

    `outcome` holds the pins of each ball. "less" is a single fill ball that is no strike. In
    ten-pin, (10, 7, 3) gives ("strike", "spare"), and (7, 3, 5) gives ("spare", "less").
    """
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
    """Return a table of the kinds of last frame, such as "strike then spare", with the best first.

    `outcomes` holds each way to bowl the last frame, as the pins of each ball. The result has a row
    for each `kind`, with its number of `outcomes`, the pins of an `example`, and its `strikes` and
    `spares`.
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
