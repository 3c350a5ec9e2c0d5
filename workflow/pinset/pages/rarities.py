"""The report's oddities: scores that few games reach, and higher scores with fewer strikes."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from pinset.pages.tables import PageTable, page_table


class RareScore(NamedTuple):
    """All the games that reach one rare score, each written as its marks."""

    games: list[str]
    games_by_strikes: dict[int, int]
    """How many of the games have each number of strikes, from the fewest strikes up."""

    @property
    def strikes(self) -> int:
        """Return the number of strikes in all this score's games together."""
        return sum(strikes * games for strikes, games in self.games_by_strikes.items())


def rare_scores(rare_games: pl.DataFrame) -> dict[int, RareScore]:
    """Return the games that reach each rare score, and their count by strikes, under the score.

    `rare_games` has a row for each such game, with its `score`, its `strikes`, and its marks in
    `game`.
    """
    return {
        score: RareScore(rows["game"].to_list(), dict(Counter(rows["strikes"].sort())))
        for (score,), rows in rare_games.group_by("score", maintain_order=True)
    }


class Dip(NamedTuple):
    """A score whose games have more strikes, on average, than those of the next possible score."""

    score: int
    mean_strikes: float
    next_score: int
    next_mean_strikes: float

    @property
    def fall(self) -> float:
        """Return how far the mean number of strikes falls from this score to the next."""
        return self.mean_strikes - self.next_mean_strikes


def dips(by_score: pl.DataFrame) -> list[Dip]:
    """Return each score whose games have more strikes, on average, than the next score's do.

    >>> dips(pl.DataFrame({"score": [4, 5, 7], "mean_strikes": [1.0, 1.5, 1.25]}))
    [Dip(score=5, mean_strikes=1.5, next_score=7, next_mean_strikes=1.25)]
    """
    means = by_score.select("score", "mean_strikes").rows()
    steps = (Dip(*lower, *higher) for lower, higher in pairwise(means))
    return [step for step in steps if step.fall > 0]


def two_digits(number: float) -> str:
    """Write a number to two significant digits, so that a tiny one does not show as 0.00.

    >>> two_digits(0.3846), two_digits(0.00000123)
    ('0.38', '0.0000012')
    """
    return np.format_float_positional(number, precision=2, fractional=False, trim="-")


def dips_table(found: list[Dip]) -> PageTable:
    """Return the report's table of the places where the next higher score has fewer strikes."""
    rows = pl.DataFrame([{**dip._asdict(), "fall": dip.fall} for dip in found])
    headings = {
        "mean_strikes": ("Its mean strikes", "{:.2f}".format),
        "next_mean_strikes": ("Mean strikes there", "{:.2f}".format),
        "fall": ("Fall", two_digits),
    }
    title = "Every place where a higher score has fewer strikes"
    return page_table("", title, rows, "score", headings=headings)
