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
    """Two columns are added, for the bowler and the game. A row to skip is named Total."""
    columns, bowler, game = reading.columns("bowler_game"), cells.width - 1, cells.width
    headings = pl.Series([reading.headings[int(name)].strip() for name in columns])
    names = headings.gather(pl.int_range(len(cells) * len(columns), eager=True) % len(columns))
    is_header = pl.all_horizontal(
        pl.col(name).str.strip_chars().eq_missing(heading)
        for name, heading in zip(columns, headings, strict=True)
    )
    is_label = cells.select(is_header | is_summing_up(cells, columns))
    rows = for_each_game(cells.drop(columns), len(columns)).with_columns(
        names.set(for_each_game(is_label, len(columns)).to_series(), "Total").alias(str(bowler)),
        cells_by_game(cells, columns).alias(str(game)),
    )
    places = {**reading.places, "bowler": (bowler,), "game": (game,)}
    return rows, replace(reading, layout="game", places=places, headings=())


def plain_cells(name: str) -> pl.Expr:
    """A column's text, or null where it is blank."""
    return pl.col(name).str.normalize("NFKC").str.strip_chars().replace("", None)


def is_summing_up(cells: pl.DataFrame, columns: list[str]) -> pl.Expr:
    """Whether a row has a label, or holds the means of the games above it."""
    others = [
        plain_cells(name) for name in cells.drop("line", *columns).columns if cells[name].count()
    ]
    has_label = pl.any_horizontal(False, *(other.str.contains(LABEL) for other in others))
    numbers = [plain_cells(n).str.replace(",", ".").cast(pl.Float64, strict=False) for n in columns]
    is_mean = [(number - mean_above(number)).abs() < 1 for number in numbers]
    is_last = pl.int_range(pl.len()) == pl.len() - 1
    # Any one sign may be chance or a slip, so it takes two.
    signs = [
        pl.any_horizontal(is_mean) & pl.all_horizontal(fits.fill_null(True) for fits in is_mean),
        pl.any_horizontal(number.is_finite() & (number % 1 > 0) for number in numbers),
        is_last & pl.all_horizontal(bool(others), *(other.is_null() for other in others)),
    ]
    return has_label.fill_null(False) | (pl.sum_horizontal(signs) > 1)


def mean_above(number: pl.Expr) -> pl.Expr:
    return (number.fill_null(0).cum_sum() / number.cum_count()).shift()
