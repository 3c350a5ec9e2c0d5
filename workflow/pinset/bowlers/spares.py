"""Each bowler's spares, by the pins that stood."""

import polars as pl

from pinset.bowlers.history import History

SPARES = pl.Schema(
    {
        "bowler": pl.String,
        "standing": pl.Int64,
        "attempts": pl.Int64,
        "made": pl.Int64,
        "rate": pl.Float64,
    }
)


def spare_counts(history: History) -> pl.DataFrame:
    """Return how often each bowler made a spare, for each number of pins that they have faced.

    The columns are `bowler` (a number, not a name), `standing`, `attempts`, `made` and `rate`.
    Every second ball at a rack is an attempt, even a fill ball. Where pins have values, as in
    five-pin, `standing` is what they are worth. Games that are only totals give no rows.
    """
    balls = pl.col("balls")
    counts = (
        history.balls.filter(thrown=1)
        .group_by("bowler", "standing")
        .agg(attempts=balls.sum(), made=balls.filter("spare").sum())
        .sort("bowler", "standing")
    )
    return counts.with_columns(
        pl.col("standing").cast(pl.Int64), rate=pl.col("made") / pl.col("attempts")
    )


def spares_table(history: History) -> pl.DataFrame:
    """Return the table of spares: each named bowler's attempts and rate, by the pins that stood."""
    counts = spare_counts(history)
    return counts.with_columns(bowler=history.names[counts["bowler"]]).cast(SPARES)
