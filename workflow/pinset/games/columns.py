"""A table with a column for each bowler, turned into one with a row for each game."""

from dataclasses import replace

import polars as pl

from pinset.files.cells import LABEL
from pinset.games.checks import for_each_game
from pinset.games.layouts import cells_by_game
from pinset.recognition.headings import GameReading


def a_row_for_each_game(
    cells: pl.DataFrame, reading: GameReading
) -> tuple[pl.DataFrame, GameReading]:
    """Two columns are added, for the bowler and the game. A row that sums up is named Total."""
    columns, bowler, game = reading.columns("bowler_game"), cells.width - 1, cells.width
    headings = pl.Series([reading.headings[int(name)].strip() for name in columns])
    names = headings.gather(pl.int_range(len(cells) * len(columns), eager=True) % len(columns))
    sums_up = for_each_game(cells.select(is_summing_up(cells, columns)), len(columns)).to_series()
    rows = for_each_game(cells.drop(columns), len(columns)).with_columns(
        names.set(sums_up, "Total").alias(str(bowler)),
        cells_by_game(cells, columns).alias(str(game)),
    )
    places = {**reading.places, "bowler": (bowler,), "game": (game,)}
    return rows, replace(reading, layout="game", places=places, headings=())


def is_summing_up(cells: pl.DataFrame, columns: list[str]) -> pl.Expr:
    """Whether a row has a label, or holds the means of the games above it."""
    others = [pl.col(name) for name in cells.drop("line", *columns).columns if cells[name].count()]
    has_label = pl.any_horizontal(False, *(other.str.contains(LABEL) for other in others))
    numbers = [
        pl.col(name).str.replace(",", ".").cast(pl.Float64, strict=False) for name in columns
    ]
    are_means = pl.all_horizontal(
        pl.col(name).is_null() | ((number - mean_above(number)).abs() < 1)
        for name, number in zip(columns, numbers, strict=True)
    )
    # Games may equal their means by chance, so the row must also be unlike a row of games.
    has_fraction = pl.any_horizontal(number % 1 != 0 for number in numbers)
    is_bare = pl.all_horizontal(bool(others), *(other.is_null() for other in others))
    has_number = pl.any_horizontal(number.is_not_null() for number in numbers)
    is_last = pl.int_range(pl.len()) == pl.len() - 1
    is_mean = are_means & has_number & (has_fraction | (is_bare & is_last))
    return (has_label | is_mean).fill_null(False)


def mean_above(number: pl.Expr) -> pl.Expr:
    return (number.fill_null(0).cum_sum() / number.cum_count()).shift()
