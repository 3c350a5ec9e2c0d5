"""Giving a table another header: one that takes two rows, or that was first taken for data."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

import polars as pl

from pinset.errors import InputError
from pinset.files.rows import Cells, Row, padded
from pinset.files.table import Chunk, Table, chunk_of_rows


def top_rows(table: Table) -> list[Row]:
    """Return the rows at the top of the file: the titles, the header and the first rows of data.

    Each is made as wide as the table.
    """
    header = [table.header] if table.header else []
    return [*(padded(row, table.width) for row in table.above), *header, *table.sample]


@lru_cache(maxsize=4096)
def rows_below(load: Callable[[], Chunk], line: int) -> Chunk:
    """Load a chunk, and return only its rows that come after this line of the file."""
    cells, given = load()
    is_below = cells.select(pl.col("line") > line).to_series()
    return Chunk(cells.filter(is_below), given.filter(is_below))


def under_header(table: Table, header: Row) -> Table:
    """Return the table with another of its first rows as its header.

    The rows above the new header become titles. All the rows below it become data, including any
    that had been taken for titles or for the header.
    """
    if header == table.header:
        return table
    rows = top_rows(table)
    above_the_data = rows[: len(rows) - len(table.sample)]
    regained = [row for row in above_the_data if row.line > header.last_line]
    # Only the first worksheet's rows above its data are at hand, so the others' would be lost.
    if regained and len(table.numbering.worksheets) > 1:
        raise InputError(
            f"{table.where_is(regained[-1].line)} looks like a header, but the games begin above "
            "it. Delete that row from each worksheet, or read them one at a time"
        )

    def loaders() -> Iterator[Callable[[], Chunk]]:
        """Yield a function that loads each chunk of the rows below the new header."""
        if regained:
            yield partial(chunk_of_rows, regained, table.width)
        for load in table.loaders():
            yield partial(rows_below, load, header.last_line)

    titles = [row for row in rows if row.line < header.line]
    lines_above_the_data = {row.line for row in above_the_data}
    later_titles = [line for line in table.passed_over if line not in lines_above_the_data]
    return replace(
        table,
        header=header,
        headed_width=table.width,
        sample=[row for row in rows if row.line > header.last_line],
        passed_over=[row.line for row in titles] + later_titles,
        above=tuple(titles),
        loaders=loaders,
    )


def as_one_row(upper: Row, lower: Row, headings: Cells) -> Row:
    """Return one header row with these `headings`, in place of a header that took two rows.

    It spans the file's lines from the start of `upper` to the end of `lower`.
    """
    return Row(upper.line, lower.last_line, list(headings))
