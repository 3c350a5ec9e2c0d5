"""A table: cells of text with their line numbers, whatever format they came from.

Start reading at `Table`.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

import polars as pl

from pinset.errors import InputError, past_limit
from pinset.files.ledger import progress
from pinset.files.rows import LINES, SAMPLE_ROWS, Numbering, Row, padded
from pinset.files.start import Start

T = TypeVar("T")
Item = TypeVar("Item")
STDIN = "-"
"""The file name that stands for standard input."""
MAX_COLUMNS = 1_000
ROWS_A_CHUNK = 60_000
CELLS_A_CHUNK = 1_000_000
"""A table is read a chunk at a time, so that memory does not grow with its length."""
MOST_WORKERS = 2
"""The most threads that work on chunks at once."""


class Chunk(NamedTuple):
    """Some consecutive rows of a table, both as text and as the file gave them."""

    cells: pl.DataFrame
    """Text in columns named "0", "1" …, since headings may repeat, and `line`."""
    given: pl.DataFrame
    """The same columns with the types that the file gave them, for the output."""


Loaders = Callable[[], Iterator[Callable[[], Chunk]]]
"""Gives a function for each chunk that makes it, so that another thread can do the work."""


@dataclass(frozen=True, kw_only=True)
class Table:
    """A user's table, opened: its header, a sample of its rows, and the means to read them all.

    The rows are not held here. `walk` reads them, a chunk at a time.
    """

    source: str = ""
    """The file's name, for messages."""
    header: Row | None
    """As wide as the table; a column that the header does not reach has a blank heading."""
    headed_width: int
    """How many columns the header reaches."""
    sample: list[Row]
    """The first rows, as wide as the table. Recognition sees these alone."""
    passed_over: list[int]
    """The lines above the table."""
    width: int
    lines: int
    """How many lines the rows take. It is about the number of rows, for the progress bar."""
    loaders: Loaders
    numbering: Numbering = LINES
    worksheet: str | None = None
    """The worksheet's name, if the table is one worksheet."""
    above: tuple[Row, ...] = ()
    """The rows above the header, as wide as they are."""
    unread: tuple[str, ...] = ()
    """The other worksheets that hold anything, for the ledger."""

    def where(self, line: pl.Expr) -> pl.Expr:
        """Return each line as a message names it: "line 7", or "worksheet 'Week 2', row 7"."""
        return self.numbering.where(line)

    def where_is(self, line: int) -> str:
        """Return one line as a message names it: "line 7", or "worksheet 'Week 2', row 7"."""
        return self.numbering.where_is(line)

    @property
    def titles(self) -> list[str]:
        """Return the text of each row above the header."""
        return [row.text for row in self.above]

    @property
    def names(self) -> list[str]:
        """Return each column's heading, with `extra_1` … for the columns beyond the header."""
        headings = self.header.cells[: self.headed_width] if self.header else []
        return headings + [f"extra_{n + 1}" for n in range(self.width - len(headings))]

    def column(self, place: int) -> list[str]:
        """Return the sample's cells in the column at index `place`, leaving out the blank ones."""
        return [row.cells[place] for row in self.sample if row.cells[place].strip()]

    def walk(self, work: Callable[[Chunk], T]) -> Iterator[T]:
        """Call `work` on each chunk of the table, and yield the results in order.

        This is the one loop over a user's file. Polars frees the GIL, so a few chunks are worked on
        at once.
        """

        def job(load: Callable[[], Chunk]) -> tuple[int, T]:
            """Load one chunk, and return its number of rows and what `work` makes of it."""
            chunk = load()
            return len(chunk.cells), work(chunk)

        with progress(self.lines) as advance:
            for rows, result in map_in_order(job, self.loaders()):
                yield result
                advance(rows)

    def count_rows(self) -> int:
        """Return the exact number of rows, by reading the whole table."""
        return sum(self.walk(lambda chunk: len(chunk.cells)))

    def without(self, places: Collection[int]) -> "Table":
        """Return the table without the columns at these places, which are counted from 0."""
        kept = [place for place in range(self.width) if place not in places]
        columns = [pl.nth(old).alias(str(new)) for new, old in enumerate(kept)]

        def narrow_row(row: Row) -> Row:
            """Return a row with only the cells of the columns that are kept."""
            return row._replace(cells=[row.cells[place] for place in kept])

        def narrow_chunk(load: Callable[[], Chunk]) -> Chunk:
            """Load a chunk, and return it with only the columns that are kept."""
            cells, given = load()
            return Chunk(cells.select(*columns, "line"), given.select(columns))

        return replace(
            self,
            header=narrow_row(self.header) if self.header else None,
            headed_width=sum(place < self.headed_width for place in kept),
            sample=list(map(narrow_row, self.sample)),
            width=len(kept),
            loaders=lambda: (partial(narrow_chunk, load) for load in self.loaders()),
        )


def map_in_order(work: Callable[[Item], T], items: Iterable[Item]) -> Iterator[T]:
    """Call `work` on each item in a few threads, and yield the results in the items' order.

    Only a few items are taken ahead of the results, so that memory stays bounded.
    """
    items = iter(items)
    # The first runs alone, or each worker would build the same cached tables. It runs in this
    # thread, where Polars has kept the patterns that it compiled for any earlier file.
    yield from map(work, islice(items, 1))
    workers = min(MOST_WORKERS, pl.thread_pool_size())
    with ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[T]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > workers:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def rows_a_chunk(width: int) -> int:
    """Return how many rows go into one chunk of a table that has `width` columns."""
    return min(ROWS_A_CHUNK, CELLS_A_CHUNK // max(1, width))


def too_wide(what: str) -> InputError:
    """Return the error for too many columns. `what` says where, as in "line 7" or "the table"."""
    return past_limit(what, MAX_COLUMNS, "columns")


def table_from(
    start: Start, width: int, lines: int, loaders: Loaders, numbering: Numbering
) -> Table:
    """Make a `Table` of `width` columns from a file's first rows and the means to load the rest.

    `start` has the first rows, parted into titles, header and data. `lines` is how many lines of
    the file all the rows of data take. `loaders()` yields a function for each chunk, which loads
    that chunk. `numbering` says how a message names a row, such as "line 7".
    """
    return Table(
        header=padded(start.header, width) if start.header else None,
        headed_width=min(width, len(start.header.cells)) if start.header else 0,
        sample=[padded(row, width) for row in start.rows[:SAMPLE_ROWS]],
        passed_over=[row.line for row in start.titles],
        width=width,
        lines=lines,
        loaders=loaders,
        numbering=numbering,
        above=tuple(start.titles),
    )


def rows_of(cells: pl.DataFrame) -> list[Row]:
    """Return a chunk's cells as a list of `Row`, in which a missing cell is empty text.

    The frame's last column must be `line`. This is slow, so it is meant for a few rows.
    """
    return [
        Row(line=line, last_line=line, cells=[cell or "" for cell in row])
        for *row, line in cells.iter_rows()
    ]


def chunk_of_rows(rows: list[Row], width: int) -> Chunk:
    """Return a chunk made from rows that are already in memory, each `width` cells wide."""
    columns = {
        str(place): pl.Series([row.cells[place] or None for row in rows], dtype=pl.String)
        for place in range(width)
    }
    given = pl.DataFrame(columns)
    lines = pl.Series("line", [row.line for row in rows], pl.UInt32)
    return Chunk(given.with_columns(lines), given)
