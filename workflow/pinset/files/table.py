"""A table: cells of text with their line numbers, whatever format they came from."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import BinaryIO, NamedTuple, TypeVar

import polars as pl

from pinset.errors import InputError, past_limit
from pinset.files.cells import as_text
from pinset.files.ledger import progress
from pinset.files.names import key, listed

T = TypeVar("T")
Item = TypeVar("Item")
Cells = Sequence[str]

STDIN = "-"
SAMPLE_ROWS = 100
MAX_COLUMNS = 1_000
ROWS_A_CHUNK, CELLS_A_CHUNK = 60_000, 1_000_000
MOST_WORKERS = 2


class Row(NamedTuple):
    line: int
    last_line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    @property
    def text(self) -> str:
        return " ".join(" ".join(self.cells).split())


class Chunk(NamedTuple):
    cells: pl.DataFrame
    """Text in columns named "0", "1" …, since headings may repeat, and `line`."""
    given: pl.DataFrame
    """The same columns with the types that the file gave them, for the output."""


Loaders = Callable[[], Iterator[Callable[[], Chunk]]]
"""Gives a function for each chunk that makes it, so that another thread can do the work."""


@dataclass(frozen=True)
class Numbering:
    """How a table's lines are known to the person who has the file open.

    >>> weeks = Numbering("row", worksheets=("Week 1", "Week 2"), offsets=(0, 10))
    >>> Numbering("line").where_is(17), weeks.where_is(17)
    ('line 17', "worksheet 'Week 2', row 7")
    """

    word: str
    worksheets: tuple[str, ...] = ()
    """Their names, if the table is several."""
    offsets: tuple[int, ...] = (0,)
    """What is added to the rows of each, so that `line` counts up through them all."""

    def worksheet_of(self, line: pl.Expr) -> pl.Expr:
        """The place of a line's worksheet among them, from 0."""
        offsets = pl.lit(pl.Series(self.offsets[1:], dtype=pl.UInt32))
        return offsets.search_sorted(line.cast(pl.UInt32))

    def where(self, line: pl.Expr) -> pl.Expr:
        if not self.worksheets:
            return pl.concat_str(pl.lit(f"{self.word} "), line)
        place = self.worksheet_of(line)
        names = pl.Series([f"worksheet {listed([name])}, " for name in self.worksheets])
        row = line - pl.lit(pl.Series(self.offsets)).gather(place)
        return pl.concat_str(pl.lit(names).gather(place), pl.lit(f"{self.word} "), row)

    def where_is(self, line: int) -> str:
        return str(pl.select(self.where(pl.lit(line))).item())


LINES, ROWS = Numbering("line"), Numbering("row")


def problem_text(where: pl.Expr, cause: pl.Expr, part: pl.Expr | None = None) -> pl.Expr:
    """A problem as users see it, such as "line 7, frame 2: …". It is null where the cause is."""
    if part is not None:
        where = pl.concat_str(where, part, separator=", ", ignore_nulls=True)
    return pl.concat_str(where, cause, separator=": ")


@dataclass(frozen=True, kw_only=True)
class Table:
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
    """About as many as the rows."""
    loaders: Loaders
    numbering: Numbering = LINES
    worksheet: str | None = None
    """Its name, if the table is one worksheet."""
    above: tuple[Row, ...] = ()
    """The rows above the header, as wide as they are."""
    unread: tuple[str, ...] = ()
    """The other worksheets that hold anything, for the ledger."""

    def where(self, line: pl.Expr) -> pl.Expr:
        """Where each line is, for a message: "line 7", or "worksheet 'Week 2', row 7"."""
        return self.numbering.where(line)

    def where_is(self, line: int) -> str:
        return self.numbering.where_is(line)

    @property
    def titles(self) -> list[str]:
        """The text of each row above the header."""
        return [row.text for row in self.above]

    @property
    def names(self) -> list[str]:
        """The headings, with `extra_1` … for the columns that long rows bring."""
        headings = self.header.cells[: self.headed_width] if self.header else []
        return headings + [f"extra_{n + 1}" for n in range(self.width - len(headings))]

    def column(self, place: int) -> list[str]:
        """The sample's cells in a column, blank ones aside."""
        return [row.cells[place] for row in self.sample if row.cells[place].strip()]

    def walk(self, work: Callable[[Chunk], T]) -> Iterator[T]:
        """`work` of each chunk, in order. This is the one loop over a user's file.

        Polars frees the GIL, so a few chunks are worked on at once.
        """

        def job(load: Callable[[], Chunk]) -> tuple[int, T]:
            chunk = load()
            return len(chunk.cells), work(chunk)

        with progress(self.lines) as advance:
            for rows, result in map_in_order(job, self.loaders()):
                yield result
                advance(rows)

    def count_rows(self) -> int:
        return sum(self.walk(lambda chunk: len(chunk.cells)))

    def without(self, places: Collection[int]) -> "Table":
        """The table less some of its columns."""
        kept = [place for place in range(self.width) if place not in places]
        columns = [pl.nth(old).alias(str(new)) for new, old in enumerate(kept)]

        def narrow_row(row: Row) -> Row:
            return row._replace(cells=[row.cells[place] for place in kept])

        def narrow_chunk(load: Callable[[], Chunk]) -> Chunk:
            cells, given = load()
            return Chunk(cells.select(*columns, "line"), given.select(columns))

        return replace(
            self,
            header=self.header and narrow_row(self.header),
            headed_width=sum(place < self.headed_width for place in kept),
            sample=list(map(narrow_row, self.sample)),
            width=len(kept),
            loaders=lambda: (partial(narrow_chunk, load) for load in self.loaders()),
        )


def map_in_order(work: Callable[[Item], T], items: Iterable[Item]) -> Iterator[T]:
    workers = min(MOST_WORKERS, pl.thread_pool_size())
    with ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[T]] = deque()
        for number, item in enumerate(items):
            pending.append(pool.submit(work, item))
            # The first runs alone, or each worker would build the same cached tables.
            if number == 0 or len(pending) > workers:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def rows_a_chunk(width: int) -> int:
    return min(ROWS_A_CHUNK, CELLS_A_CHUNK // max(1, width))


def padded(row: Row, width: int) -> Row:
    return row._replace(cells=(row.cells + [""] * width)[:width])


def too_wide(what: str) -> InputError:
    return past_limit(what, MAX_COLUMNS, "columns")


# Where a table starts among a file's first rows: its header, or its first row if it has none.


TITLE_ROWS = 30
FIRST_ROWS = TITLE_ROWS + SAMPLE_ROWS
LIKELY_DATA, CERTAIN_DATA = 3, 10
"""In marks or words. A title may well hold the first amount, but hardly the second."""


@dataclass(frozen=True, kw_only=True)
class TableKind:
    """What a kind of table looks like. This is all that the readers know of games and cards."""

    header: Callable[[Cells], int]
    """How many of a row's cells are headings that pinset knows."""
    expected: str
    """What such a table holds, for a message."""
    data: Callable[[Cells], int] = lambda cells: 0
    """How much of a row reads as data, in marks or words."""
    resembles: Callable[[Cells, Cells], bool] = lambda cells, below: False
    """Whether a row could be data, however damaged, given a row of data from below it."""
    is_title: Callable[[Cells], bool] = lambda cells: False
    """Whether a row is a title, however many cells it fills."""
    wanted: Cells = ()
    """Headings that the user has named."""
    forced: bool = False
    """The user has said what the table holds, so its cells need not prove it."""
    keeps_any_header: bool = False
    """The user has given roles, so a header in any language still names the columns."""
    reads_json: bool = False
    worksheet: str | None = None
    """The worksheet to read, of a workbook that has one of this name."""
    worksheet_roles: Cells = ("week", "date")
    """If several worksheets have none of these roles, each one's name takes the first."""

    def headings(self, cells: Cells) -> int:
        wanted = set(map(key, self.wanted)) - {""}
        return self.header(cells) + sum(key(cell) in wanted for cell in cells)


class Start(NamedTuple):
    titles: list[Row]
    header: Row | None
    rows: list[Row]

    @property
    def first_line(self) -> int:
        return self.header.last_line + 1 if self.header else self.rows[0].line


def could_be_under(header: Row, row: Row, kind: TableKind) -> bool:
    """Whether a row could be data in the table that this header opens."""
    amount = 0 if kind.headings(row.cells) else kind.data(row.cells)
    return amount >= CERTAIN_DATA or (amount >= LIKELY_DATA and row.filled == header.filled)


def has_words_above(row: Row, below: Row, kind: TableKind) -> bool:
    """Say whether a row is a header of unknown words, though one of them is spelt like data."""
    if kind.data(row.cells) >= LIKELY_DATA or any(cell.strip().isdigit() for cell in row.cells):
        return False
    above = [cell for cell, data in zip(row.cells, below.cells, strict=False) if kind.data([data])]
    words = [cell for cell in above if any(map(str.isalpha, cell)) and not kind.data([cell])]
    return len(words) > max(1, len(above) / 2)


def start_of(rows: list[Row], kind: TableKind) -> Start:
    """The header is the row with the most known headings before any data; or else the row above
    the data, if it is too full for a title."""
    header, most = None, 0
    for place, row in enumerate(rows[:TITLE_ROWS]):
        if header is not None and could_be_under(rows[header], row, kind):
            break
        if (known := kind.headings(row.cells)) > most:
            header, most = place, known
    data = [row for row in rows if kind.data(row.cells)] if header is None else []
    if data[1:] and has_words_above(data[0], data[1], kind):
        data = data[1:]
    if data and (kind.forced or 2 * len(data) >= len(rows) - rows.index(data[0])):
        sure = data[0]
        first = next(
            n for n, r in enumerate(rows) if r is sure or kind.resembles(r.cells, sure.cells)
        )
        is_title = not first or rows[first - 1].filled < max(2, sure.filled / 2)
        is_title = is_title or kind.is_title(rows[first - 1].cells)
        if is_title or (kind.forced and not kind.keeps_any_header):
            return Start(rows[:first], None, rows[first:])
        header = first - 1
    if header is None:  # recognition will say what it lacks
        header = rows.index(max(rows[:TITLE_ROWS], key=lambda row: row.filled))
    return Start(rows[:header], rows[header], rows[header + 1 :])


def merit(start: Start, kind: TableKind) -> tuple[int, ...]:
    """Of two ways to cut a file into cells, the better has more."""
    if start.header and (known := kind.headings(start.header.cells)):
        return known, start.header.filled
    # A separator that parts few of the rows is only a letter in someone's name.
    parts_most_rows = 2 * sum(len(row.cells) > 1 for row in start.rows) > len(start.rows)
    return 0, parts_most_rows, sum(kind.data(row.cells) for row in start.rows)


def find_start(
    cuts: Sequence[list[Row]], kind: TableKind, numbering: Numbering
) -> tuple[int, Start]:
    """Of some ways to cut a file's first lines into cells, which fits best, and how it starts."""
    starts = {place: start_of(rows, kind) for place, rows in enumerate(cuts) if rows}
    if not starts:
        raise InputError(f"the file is empty; expected {kind.expected}")
    place, start = max(starts.items(), key=lambda option: merit(option[1], kind))
    below = start.rows[0].cells if start.rows else []
    for row in start.titles:
        if start.header and (
            could_be_under(start.header, row, kind) or kind.resembles(row.cells, below)
        ):
            raise InputError(
                f"{numbering.where_is(row.line)} could be data "
                f"({listed(filter(str.strip, row.cells))}), but the header is below it, "
                f"on {numbering.where_is(start.header.line)}. Move it or delete it"
            )
    return place, start


def table_from(
    start: Start, width: int, lines: int, loaders: Loaders, numbering: Numbering
) -> Table:
    return Table(
        header=start.header and padded(start.header, width),
        headed_width=min(width, len(start.header.cells)) if start.header else 0,
        sample=[padded(row, width) for row in start.rows[:SAMPLE_ROWS]],
        passed_over=[row.line for row in start.titles],
        width=width,
        lines=lines,
        loaders=loaders,
        numbering=numbering,
        above=tuple(start.titles),
    )


# Tables whose columns have names and types: a Parquet file, or a Polars frame.


def chunk_of(part: pl.DataFrame, first_line: int) -> Chunk:
    given = pl.DataFrame([column.alias(str(place)) for place, column in enumerate(part)])
    lines = pl.int_range(first_line, first_line + len(part), dtype=pl.UInt32, eager=True)
    cells = [as_text(column).alias(column.name) for column in given]
    return Chunk(pl.DataFrame([*cells, lines.alias("line")]), given)


def rows_of(cells: pl.DataFrame) -> list[Row]:
    """A few rows of a chunk's cells, as Python's own values."""
    return [Row(line, line, [cell or "" for cell in row]) for *row, line in cells.iter_rows()]


def typed_table(
    head: pl.DataFrame, parts: Callable[[], Iterable[pl.DataFrame]], rows: int, first_line: int
) -> Table:
    if head.width > MAX_COLUMNS:
        raise too_wide("the table")

    def loaders() -> Iterator[Callable[[], Chunk]]:
        line = first_line
        for part in parts() if rows else [head]:
            yield partial(chunk_of, part, line)
            line += len(part)

    return Table(
        header=Row(1, 1, head.columns),
        headed_width=head.width,
        sample=rows_of(chunk_of(head, first_line).cells),
        passed_over=[],
        width=head.width,
        lines=rows,
        loaders=loaders,
    )


def read_frame(frame: pl.DataFrame) -> Table:
    """Its rows are numbered from 1."""
    parts = partial(frame.iter_slices, rows_a_chunk(frame.width))
    table = typed_table(frame.head(SAMPLE_ROWS), parts, len(frame), first_line=1)
    return replace(table, numbering=ROWS)


def read_parquet(file: BinaryIO) -> Table:
    """Its rows are numbered from 2, as they would be under a header."""
    import pyarrow as pa  # slow to load, and most files are text
    import pyarrow.parquet as pq

    damage = (pa.ArrowException, pl.exceptions.PolarsError, OSError, UnicodeError)

    def frame_of(rows: pa.Table | pa.RecordBatch) -> pl.DataFrame:
        """Polars trusts that all text is UTF-8, even a file's metadata, which need not be."""
        rows.validate(full=True)
        return pl.DataFrame(rows.replace_schema_metadata(None))

    def parts(size: int) -> Iterator[pl.DataFrame]:
        try:
            for batch in parquet.iter_batches(size):
                yield frame_of(batch)
        except damage as error:
            raise InputError(f"this Parquet file cannot be read: {error}") from None

    try:
        parquet = pq.ParquetFile(file)
        empty = frame_of(parquet.schema_arrow.empty_table())
    except damage:
        raise InputError("this is not a Parquet file, or it is damaged") from None
    head, size = next(parts(SAMPLE_ROWS), empty), rows_a_chunk(empty.width)
    return typed_table(head, partial(parts, size), parquet.metadata.num_rows, first_line=2)
