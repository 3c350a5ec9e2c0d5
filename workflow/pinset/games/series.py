"""Going between a file's rows and its games, where each row holds a series of several games.

A table with a row for each game always has the games of the file's first row first.
"""

from collections.abc import Sequence

import polars as pl


def by_game(tables: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Interleave one table for each game of a series into one table with a row for each game.

    The result has the games of the file's first row, then those of its second row, and so on.
    """
    if len(tables) == 1:
        return tables[0]
    games_a_row = len(tables)
    row_count = len(tables[0])
    game = pl.int_range(row_count * games_a_row, eager=True)
    place_in_series = game % games_a_row
    row = game // games_a_row
    return pl.concat(tables, rechunk=True)[place_in_series * row_count + row]


def cells_by_game(cells: pl.DataFrame, columns: Sequence[str]) -> pl.Series:
    """Return the cells of these columns as one column, reading across each row in turn.

    >>> cells = pl.DataFrame({"1": ["150", "170"], "2": ["160", "180"]})
    >>> cells_by_game(cells, ["1", "2"]).to_list()
    ['150', '160', '170', '180']
    """
    return by_game([cells[name].to_frame("cell") for name in columns]).to_series()


def for_each_game(by_row: pl.DataFrame, games_a_row: int) -> pl.DataFrame:
    """Repeat each row of a table once for each of the games that the file's row holds."""
    if games_a_row == 1:
        return by_row
    game = pl.int_range(len(by_row) * games_a_row, dtype=pl.UInt32, eager=True)
    return by_row[game // games_a_row]


def row_sums(games: pl.DataFrame, games_a_row: int, /, **figures: pl.Expr) -> pl.DataFrame:
    """Add up figures over the games of each of the file's rows, and return a row for each.

    Each keyword names a column of the result, and gives the figure of one game. True counts as 1.

    >>> games = pl.DataFrame({"score": [150, 160, 170, 180]})
    >>> row_sums(games, 2, series=pl.col("score"))["series"].to_list()
    [310, 350]
    """
    columns = games.select(figure.cast(pl.Int32).alias(name) for name, figure in figures.items())
    return pl.DataFrame(column.rechunk().reshape((-1, games_a_row)).arr.sum() for column in columns)
