"""What a bowler's view says to practise: their spares, and what better rates would be worth."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from pinset.bowlers.history import History
from pinset.bowlers.odds import gains_of_each
from pinset.bowlers.spares import spares_table
from pinset.bowling.rules import Rules
from pinset.counting.chances import Floats

GAINS_A_BATCH = 100
"""The gains of this many bowlers share one convolution. A larger batch would only take memory."""


class Spares(NamedTuple):
    """The attempts at a spare, and the spares made, with one number of pins standing.

    A page's script reads the fields as a list, in this order.
    """

    standing: int
    attempts: int
    made: int


def spares_of(
    names: pl.Series, history: History
) -> tuple[Mapping[str, list[Spares]], list[Spares]]:
    """Return the spares of each of these bowlers, and those of all the file's bowlers together.

    The first result is keyed by the bowler's name. Each list has an item for each number of pins
    standing. Both results are empty if no game is recorded ball by ball.
    """
    if history.balls.is_empty():
        return {}, []
    table = spares_table(history).sort("standing")
    by_bowler = defaultdict(list)
    for row in table.filter(pl.col("bowler").is_in(names.implode())).iter_rows(named=True):
        by_bowler[row["bowler"]].append(Spares(row["standing"], row["attempts"], row["made"]))
    totals = table.group_by("standing", maintain_order=True).agg(pl.sum("attempts", "made"))
    return by_bowler, [Spares(**row) for row in totals.iter_rows(named=True)]


def gains_in_words(styles: Mapping[int, Floats], rules: Rules) -> dict[int, tuple[str, str]]:
    """Return the pins a game that each bowler would gain from more spares and from more strikes.

    Each gain is for a rise of five percentage points in that rate. It is written to one decimal
    place, as `pinset odds` prints it.

    `styles` has each bowler's chance of each ball, given the pins standing, under the bowler's
    number. The result has the same keys.
    """
    bowlers, words = list(styles), {}
    for first in range(0, len(bowlers), GAINS_A_BATCH):
        batch = bowlers[first : first + GAINS_A_BATCH]
        gains = gains_of_each([styles[bowler] for bowler in batch], rules)
        for bowler, (by_spares, by_strikes) in zip(batch, gains, strict=True):
            words[bowler] = f"{by_spares:.1f}", f"{by_strikes:.1f}"
    return words
