"""A header that takes two rows, or that the reader of the file took for data."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

import polars as pl

from pinset.errors import InputError
from pinset.files.names import NO_HEADING, key
from pinset.files.table import Cells, Chunk, Row, Table, padded


def first_rows(table: Table) -> list[Row]:
    """Return the table's titles, its header and its sample, all as wide as the table."""
    header = [table.header] if table.header else []
    return [*(padded(row, table.width) for row in table.above), *header, *table.sample]


@lru_cache(maxsize=4096)
def is_unheaded(heading: str) -> bool:
    """Say whether a heading is blank, or is what a program writes for a blank one."""
    return bool(re.fullmatch(NO_HEADING, key(heading)))


def chunk_of_rows(rows: list[Row]) -> Chunk:
    schema = {str(place): pl.String for place in range(len(rows[0].cells))}
    texts = [[cell or None for cell in row.cells] for row in rows]
    given = pl.DataFrame(texts, schema, orient="row")
    return Chunk(given.hstack([pl.Series("line", [row.line for row in rows], pl.UInt32)]), given)


def under_header(table: Table, header: Row) -> Table:
    """Return the table with another of its first rows as its header, and the rows below that."""

    def below(load: Callable[[], Chunk]) -> Chunk:
        cells, given = load()
        is_below = cells.select(pl.col("line") > header.last_line).to_series()
        return Chunk(cells.filter(is_below), given.filter(is_below))

    if header == table.header:
        return table
    before = first_rows(table)[: len(table.above) + bool(table.header)]
    regained = [row for row in before if row.line > header.last_line]
    if regained and len(table.numbering.worksheets) > 1:  # only the first one's are at hand
        raise InputError(
            f"{table.where_is(regained[-1].line)} looks like a header, but the games begin above "
            "it. Delete that row from each worksheet, or read them one at a time"
        )

    def loaders() -> Iterator[Callable[[], Chunk]]:
        if regained:
            yield partial(chunk_of_rows, regained)
        yield from (partial(below, load) for load in table.loaders())

    titles = [row for row in first_rows(table) if row.line < header.line]
    later_titles = [line for line in table.passed_over if all(line != row.line for row in before)]
    return replace(
        table,
        header=header,
        headed_width=table.width,
        sample=[row for row in first_rows(table) if row.line > header.last_line],
        passed_over=[*(row.line for row in titles), *later_titles],
        above=tuple(titles),
        loaders=loaders,
    )


def as_one_row(upper: Row, lower: Row, headings: Cells) -> Row:
    """Return a header with these headings, which stands on the lines of both rows."""
    return Row(upper.line, lower.last_line, list(headings))
