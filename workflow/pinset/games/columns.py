"""The columns that every check of scored games reads, and the way that a check gives a fault.

Each is an expression over a table with a row for each game, as `layouts.played` gives it.
"""

import polars as pl

from pinset.bowling.rules import Rules
from pinset.counting.summaries import percentile_by_score
from pinset.files.cells import replace_where

ending = pl.col("ending")
"""How the game's balls end: complete, partial, overlong or invalid."""
begun = pl.col("begun")
"""How many frames the game's balls begin: 0 with no balls, and null if the tape has a fault."""
total_text = pl.col("total_text").str.strip_chars()
"""The game's total, as the sheet writes it."""
recorded = pl.col("recorded")
"""The number in `total_text`, or null if it has none."""
flaw = pl.col("flaw")
"""The code of a fault, if `total_text` cannot be read as a total."""
absent = pl.col("absent")
"""Whether the bowler was away."""
is_sound = pl.col("fault").is_null()
"""Whether no fault has been found in the game so far."""


def has_game() -> pl.Expr:
    """Say whether anything is written for each game: a recorded total, or at least one ball."""
    return recorded.is_not_null() | (begun > 0)


def pins() -> pl.Expr:
    """Return each game's score: that of its balls if it has any, or else its recorded total."""
    return pl.when(begun > 0).then("score").otherwise(recorded)


def with_fault(
    games: pl.DataFrame, where: pl.Expr, fault: list[pl.Expr], *, invalid: bool = False
) -> pl.DataFrame:
    """Give a fault to the games for which `where` holds, in place of any that they had.

    `fault` holds the columns of the fault's code and details, as `fault_columns` makes them. With
    `invalid`, those games become invalid, and so will have no figures. Without it they keep their
    figures, and will have the status mismatch.
    """
    if invalid:
        fault = [*fault, pl.lit("invalid", games["ending"].dtype).alias("ending")]
    names = [column.meta.output_name() for column in fault]
    return replace_where(games, where, lambda rows: rows.with_columns(fault).select(names))


def percentile_of(scores: pl.Expr, rules: Rules) -> pl.Expr:
    """Return each score's percentile among all possible games, or null if it is impossible."""
    table = percentile_by_score(rules)
    return pl.lit(table).gather(pl.when(scores.is_between(0, len(table) - 1)).then(scores))
