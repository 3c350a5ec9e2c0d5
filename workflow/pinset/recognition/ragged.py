"""Lining up the totals of rows that differ in length, where each total follows its last ball.

Start at `with_totals_lined_up`.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import polars as pl

from pinset.bowling.rules import Rules
from pinset.files.rows import Row
from pinset.files.table import Chunk, Table
from pinset.recognition.evidence import most
from pinset.recognition.proof import MOST_BESIDE
from pinset.recognition.trial import play_row, score_of

MOST_DIGITS = 4
"""No game's total is longer than this."""


def place_of_total(row: Row, rules: Rules) -> int | None:
    """Return the place of a row's last filled cell, if that is a number too large for a ball.

    A row that is too short for a game's balls and its total gives None.
    """
    filled = [place for place, cell in enumerate(row.cells) if cell.strip()]
    if len(filled) <= rules.frames + 1:
        return None
    last = row.cells[filled[-1]].strip()
    is_number = last.isdecimal() and len(last) <= MOST_DIGITS
    return filled[-1] if is_number and int(last) > rules.rack else None


def scores_its_total(row: Row, place: int, rules: Rules) -> bool:
    """Say whether the cells before `place` are a complete game, whose score is the cell there.

    The balls may begin after a name and a few other cells, so each such start is tried.
    """
    for first in range(MOST_BESIDE + 2):
        game = play_row(row.cells[first:place], "ball", rules)
        if game.is_complete and score_of(game) == int(row.cells[place]):
            return True
    return False


def lined_up_row(row: Row, total_place: int | None) -> Row:
    """Return a row with its total, if it has one, moved from `total_place` to the last column."""
    cells = list(row.cells)
    if total_place is not None:
        cells[total_place], cells[-1] = cells[-1], cells[total_place]
    return row._replace(cells=cells)


def lined_up_chunk(load: Callable[[], Chunk], width: int, rules: Rules) -> Chunk:
    """Load a chunk of a table `width` columns wide, and move each row's total to the last column.

    A game with strikes has fewer balls, so a total that follows its balls lands in an earlier
    column. A total is a row's last filled cell, if that is a number too large for a ball.
    """
    cells, given = load()
    # A total cannot come sooner than these columns, as a game's balls come first.
    names = [str(place) for place in range(rules.frames + 1, width)]
    *earlier, last = names
    right_to_left = names[::-1]
    if_filled = {name: pl.when(pl.col(name).str.strip_chars() != "") for name in right_to_left}
    ends = cells.select(
        column=pl.coalesce(when.then(pl.lit(name)) for name, when in if_filled.items()),
        cell=pl.coalesce(when.then(pl.col(name)) for name, when in if_filled.items()),
    )
    is_total = ends["cell"].str.strip_chars().cast(pl.Int32, strict=False) > rules.rack
    moved_from = pl.lit(ends["column"].set(~is_total.fill_null(False), None))
    without_total = [pl.when(moved_from.ne_missing(name)).then(name) for name in earlier]
    total = pl.when(moved_from.is_not_null()).then(ends["cell"]).otherwise(last)
    cells = cells.with_columns(*without_total, total.alias(last))
    return Chunk(cells, given.with_columns(cells.select(names)))


def with_totals_lined_up(table: Table, rules: Rules) -> Table:
    """Return the table with each row's total moved to the last column.

    The table is unchanged unless most of its first rows end in the score of their own balls.
    """
    last = table.width - 1
    totals = [(row, place_of_total(row, rules)) for row in table.sample]
    if all(place in (None, last) for _, place in totals):
        return table
    if not most(place and scores_its_total(row, place, rules) for row, place in totals):
        return table
    return replace(
        table,
        sample=[lined_up_row(row, place) for row, place in totals],
        loaders=lambda: (
            partial(lined_up_chunk, load, table.width, rules) for load in table.loaders()
        ),
    )
