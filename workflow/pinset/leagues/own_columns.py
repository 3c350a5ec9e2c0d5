"""What a roster says of a bowler, whichever team they are on: their group, and its own columns."""

import polars as pl

from pinset.games.settings import ROSTER
from pinset.leagues.findings import SPOT

REPLACED_BY, FROM_WEEK = "Replaced by", "From week"
"""Earlier books name a newcomer in these columns of the row of the bowler who left."""


def with_own_columns_filled(roster: pl.DataFrame) -> pl.DataFrame:
    """Return a book's roster with each bowler's group and own columns on all of their rows.

    A bowler who moves team has a second row, on which a secretary seldom types these again. A
    blank takes the value of the bowler's latest row that has one, and a typed value stays.
    """
    of_the_row = {*SPOT, *ROSTER.headings, "is_sound", REPLACED_BY, FROM_WEEK} - {"group"}
    # By place, since Polars would take a user's heading such as ^a$ or * for a pattern.
    cells = [pl.nth(n) for n, heading in enumerate(roster.columns) if heading not in of_the_row]
    has_name = pl.col("bowler").is_not_null()

    def latest(cell: pl.Expr) -> pl.Expr:
        return cell.sort_by("first_week", "line").drop_nulls().last().over("bowler")

    return roster.with_columns(
        cell.fill_null(pl.when(has_name).then(latest(cell))) for cell in cells
    )
