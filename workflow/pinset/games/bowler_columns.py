"""Tables with a column for each bowler, which are reshaped to have a row for each game."""

from dataclasses import replace

import polars as pl

from pinset.files.cells import LABEL
from pinset.games.series import cells_by_game, for_each_game
from pinset.recognition.headings import GameReading

COLUMN_LABEL = r"^\W*(?:(?:high|low|best|worst|max|min)(?:est)?(?: game| score)?|games|count)\W*$"
"""Matches a label such as High game or Count. In a table with a column for each bowler, no row has
a bowler's name, so these can only be labels.
"""


def a_row_for_each_game(
    cells: pl.DataFrame, reading: GameReading
) -> tuple[pl.DataFrame, GameReading]:
    """Turn a table with a column for each bowler into one with a row for each game.

    Return the new cells and their reading. The bowlers' columns give way to two new columns: the
    bowler's name, from the heading, and the game. In a row that repeats the header or sums up
    the games, the bowler is named Total, so that the row is skipped later.
    """
    columns = reading.columns("bowler_game")
    bowlers = len(columns)
    headings = pl.Series([reading.headings[int(name)].strip() for name in columns])
    is_header = pl.all_horizontal(
        pl.col(name).str.strip_chars().eq_missing(heading)
        for name, heading in zip(columns, headings, strict=True)
    )
    is_label = cells.select(is_header | is_summing_up(cells, columns))
    names = headings.gather(pl.int_range(len(cells) * bowlers, eager=True) % bowlers)
    names = names.set(for_each_game(is_label, bowlers).to_series(), "Total")

    bowler_place = cells.width - 1  # the first free place, as `line` has none
    game_place = bowler_place + 1
    rows = for_each_game(cells.drop(columns), bowlers).with_columns(
        names.alias(str(bowler_place)), cells_by_game(cells, columns).alias(str(game_place))
    )
    places = {**reading.places, "bowler": (bowler_place,), "game": (game_place,)}
    return rows, replace(reading, layout="game", places=places, headings=())


def plain_cells(name: str) -> pl.Expr:
    """Return the text of the column `name`, trimmed of spaces, or null where it is blank.

    Variant characters, such as full-width digits, become the ordinary ones.
    """
    return pl.col(name).str.normalize("NFKC").str.strip_chars().replace("", None)


def is_summing_up(cells: pl.DataFrame, columns: list[str]) -> pl.Expr:
    """Say whether each row sums up the games above it, rather than holding games of its own.

    `columns` names the bowlers' columns. A row sums up if another column gives it a label, such
    as Average. A row with no label must show two of three signs, as any one may be chance or a
    slip: its numbers are the means of those above, one of them has a fraction, or it is the last
    row and leaves the other columns blank.
    """
    other_names = cells.drop("line", *columns).columns
    others = [plain_cells(name) for name in other_names if cells[name].count()]
    has_label = pl.any_horizontal(
        False, *(other.str.contains(f"{LABEL}|{COLUMN_LABEL}") for other in others)
    )
    numbers = [
        plain_cells(name).str.replace(",", ".").cast(pl.Float64, strict=False) for name in columns
    ]
    is_mean = [(number - mean_above(number)).abs() < 1 for number in numbers]
    none_differs = pl.all_horizontal(fits.fill_null(True) for fits in is_mean)
    holds_means = pl.any_horizontal(is_mean) & none_differs
    has_fraction = pl.any_horizontal(number.is_finite() & (number % 1 > 0) for number in numbers)
    is_last = pl.int_range(pl.len()) == pl.len() - 1
    others_are_blank = pl.all_horizontal(bool(others), *(other.is_null() for other in others))
    signs = pl.sum_horizontal(holds_means, has_fraction, is_last & others_are_blank)
    return has_label.fill_null(False) | (signs > 1)


def mean_above(number: pl.Expr) -> pl.Expr:
    """Return, for each row, the mean of a column's numbers in the rows above it, blanks aside."""
    return (number.fill_null(0).cum_sum() / number.cum_count()).shift()
