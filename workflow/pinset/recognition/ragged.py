"""Rows of balls that differ in length, each with its total straight after its last ball."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import polars as pl

from pinset.bowling.rules import Rules
from pinset.files.table import Chunk, Row, Table
from pinset.recognition.evidence import most
from pinset.recognition.proof import MOST_BESIDE
from pinset.recognition.trial import play_row


def place_of_total(row: Row, rules: Rules) -> int | None:
    """Return the place of a row's last cell, if that is a number too large for a ball."""
    filled = [place for place, cell in enumerate(row.cells) if cell.strip()]
    last = row.cells[filled[-1]].strip() if len(filled) > rules.frames + 1 else ""
    is_number = last.isdecimal() and len(last) < 5
    return filled[-1] if is_number and int(last) > rules.rack else None


def scores_its_total(row: Row, place: int, rules: Rules) -> bool:
    """Say whether the balls before a cell are a complete game with that score."""
    games = (play_row(row.cells[first:place], "ball", rules) for first in range(MOST_BESIDE + 2))
    return any(
        game.is_complete and sum(ball.score for _, _, ball in game.balls) == int(row.cells[place])
        for game in games
    )


def with_totals_lined_up(table: Table, rules: Rules) -> Table:
    """Move each row's total to the last column, if the first rows prove that they end in totals."""
    last = table.width - 1
    totals = [(row, place_of_total(row, rules)) for row in table.sample]
    if all(place in (None, last) for _, place in totals):
        return table
    if not most(place and scores_its_total(row, place, rules) for row, place in totals):
        return table

    def lined_up_row(row: Row, place: int | None) -> Row:
        cells = list(row.cells)
        if place is not None:
            cells[place], cells[last] = cells[last], cells[place]
        return row._replace(cells=cells)

    def lined_up_chunk(load: Callable[[], Chunk]) -> Chunk:
        cells, given = load()
        names = [str(place) for place in range(rules.frames + 1, table.width)]
        filled = [pl.when(pl.col(n).str.strip_chars() != "").then(pl.lit(n)) for n in names]
        ends = cells.select(end=pl.coalesce(filled[::-1]), total=pl.coalesce(names[::-1]))
        is_total = ends["total"].str.strip_chars().cast(pl.Int32, strict=False) > rules.rack
        moved_from = pl.lit(ends["end"].set(~is_total.fill_null(False), None))
        moves = [pl.when(moved_from.ne_missing(name)).then(name) for name in names[:-1]]
        total = pl.when(moved_from.is_not_null()).then(ends["total"]).otherwise(names[-1])
        cells = cells.with_columns(*moves, total.alias(names[-1]))
        return Chunk(cells, given.with_columns(cells.select(names)))

    return replace(
        table,
        sample=[lined_up_row(row, place) for row, place in totals],
        loaders=lambda: (partial(lined_up_chunk, load) for load in table.loaders()),
    )
