"""What a roster says of a bowler on any team: their group, and the columns that a user added."""

import polars as pl

from pinset.games.forms import ROSTER
from pinset.leagues.findings import SPOT

REPLACED_BY, FROM_WEEK = "Replaced by", "From week"
"""Earlier books name a newcomer in these columns of the row of the bowler who left."""


def with_own_columns_filled(roster: pl.DataFrame) -> pl.DataFrame:
    """Return a roster with each bowler's group, and any columns the user added, on all their rows.

    A bowler who moves team has a second row, on which a secretary seldom types these again. A
    blank takes the value of the bowler's latest row that has one, and a typed value stays.
    """
    # These columns belong to one row, and are not copied to the bowler's other rows.
    of_the_row = {*SPOT, *ROSTER.headings, "is_sound", REPLACED_BY, FROM_WEEK} - {"group"}
    # By place, since Polars would take a user's heading such as ^a$ or * for a pattern.
    cells = [pl.nth(n) for n, heading in enumerate(roster.columns) if heading not in of_the_row]
    has_name = pl.col("bowler").is_not_null()

    def latest(cell: pl.Expr) -> pl.Expr:
        """Return a column's value in each bowler's latest row that has one."""
        return cell.sort_by("first_week", "line").drop_nulls().last().over("bowler")

    return roster.with_columns(
        cell.fill_null(pl.when(has_name).then(latest(cell))) for cell in cells
    )
