"""Writing a table as CSV, as Parquet, or aligned for a terminal. `output` chooses among them."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO, Literal, TextIO

import polars as pl

from pinset.errors import printable
from pinset.files.cells import as_text, distinct_places, replace_where
from pinset.files.escaping import BREAKS, escape_after_breaks, escape_openings

Ready = Callable[[], None]
"""Writes one prepared chunk."""


@dataclass(frozen=True)
class Writer:
    """Writes a table a chunk at a time.

    `writer(chunk)` writes at once. `writer.prepare(chunk)` only formats, so any thread may call
    it; one thread then calls what it returned, in the order of the chunks.
    """

    prepare: Callable[[pl.DataFrame], Ready]

    def __call__(self, chunk: pl.DataFrame) -> None:
        """Format a chunk and write it at once."""
        self.prepare(chunk)()


# Tables as CSV.


NEEDS_QUOTES = rf'[,"{BREAKS}]'
CELLS_GLANCED_AT = 100


@contextmanager
def csv_writer(file: BinaryIO, names: Sequence[str], escape: bool) -> Iterator[Writer]:
    """Write a CSV header of these names to `file`, and give a `Writer` for the rows.

    With `escape`, text that a spreadsheet would run as a formula gets a `'` before it.
    """

    def prepare(chunk: pl.DataFrame) -> Ready:
        """Format a chunk as CSV, and return the function that writes it."""
        chunk = pl.DataFrame([writable(column) for column in chunk])
        return partial(write_all, file, escaped_lines(chunk) if escape else csv_lines(chunk))

    writer = Writer(prepare)
    writer(pl.DataFrame([[name or None for name in names]], orient="row"))
    yield writer


def writable(cells: pl.Series) -> pl.Series:
    """Return a column in a type that can be written as CSV: numbers, truth values or text.

    An Enum of plain words, such as a status, is kept as it is, since it never needs escaping.
    """
    if isinstance(cells.dtype, pl.Enum) and all(map(str.isidentifier, cells.dtype.categories)):
        return cells
    return cells if cells.dtype.is_numeric() or cells.dtype == pl.Boolean else as_text(cells)


def csv_lines(chunk: pl.DataFrame, quotes: Literal["necessary", "never"] = "necessary") -> bytes:
    """Return a chunk's rows as the bytes of CSV, with no header."""
    # Through memory, so that a full disk or a closed pipe is Python's own error.
    text = io.BytesIO()
    chunk.write_csv(text, include_header=False, quote_style=quotes)
    return text.getvalue()


def escaped_lines(chunk: pl.DataFrame) -> bytes:
    """Return a chunk's rows as CSV in which a spreadsheet finds no formula.

    That holds even for a spreadsheet that splits cells at semicolons or tabs.

    Text that opens as a formula does gets a `'` before it, so `=A1` is written as `'=A1`. So does a
    formula after a break, which here means a semicolon, a tab or a line break inside a cell.
    """
    texts = [cells for cells in chunk if cells.dtype == pl.String and cells.count()]
    chunk = chunk.with_columns(map(escape_openings, texts))
    # Few tables have a break in a cell, and the bytes are far quicker to search than the cells.
    if not any(map(shows_breaks, texts)):
        data = csv_lines(chunk)
        if not has_breaks(data, len(chunk)):
            return data
    quoted = chunk.with_columns(in_quotes(chunk[cells.name]) for cells in texts)
    return csv_lines(quoted, quotes="never")


def shows_breaks(cells: pl.Series) -> bool:
    """Say whether a column's first texts hold a semicolon, a tab or a line break.

    Such cells need special quoting in CSV. Seeing one early saves formatting the chunk in the usual
    way first, only to do it again. False does not prove that the column has none.
    """
    first = (
        cells.drop_nulls()
        if cells.count() < CELLS_GLANCED_AT
        else cells.head(CELLS_GLANCED_AT).drop_nulls()
    )
    return re.search(f"[{BREAKS}]", "".join(first.to_list())) is not None


def has_breaks(data: bytes, rows: int) -> bool:
    """Say whether any cell of some CSV holds a semicolon, a tab or a line break.

    `rows` is the number of rows in `data`, so any line end beyond that many is inside a cell.
    """
    if b";" in data or b"\t" in data or b"\r" in data:
        return True
    return b'"' in data and data.count(b"\n") > rows


def in_quotes(cells: pl.Series) -> pl.Series:
    """Return a column of text as CSV fields, with quotes around each cell that needs them.

    A cell needs them if it is empty text, or holds a comma, a quote, a semicolon, a tab or a line
    break. Polars' own quoting would pass over a semicolon or a tab. A formula that follows a
    semicolon, a tab or a line break also gets a `'` before it.
    """
    cell = pl.first()
    inside = escape_after_breaks(cell).str.replace_all('"', '""', literal=True)
    needed = cell.str.contains(NEEDS_QUOTES) | (cell == "")

    def fields(rows: pl.DataFrame) -> pl.DataFrame:
        """Return a frame of one column with every text in quotes."""
        # Such texts are mostly pinset's own sentences, which repeat, so each is quoted once.
        texts, places = distinct_places(rows)
        quoted = pl.DataFrame({cells.name: texts}).select(('"' + inside + '"').alias(cells.name))
        return quoted[places.to_series()]

    return replace_where(cells.to_frame(), needed, fields).to_series()


def write_all(file: BinaryIO, data: bytes) -> None:
    """Write all of `data` to a file, in as many calls as that takes."""
    left = memoryview(data)
    while left:  # an unbuffered stream may take only a part
        left = left[file.write(left) :]


# Tables aligned for a terminal.


ROWS_MEASURED = 1_000


def shown(cells: pl.Series) -> list[str]:
    """Return a column's cells as a terminal shows them, with floats rounded to six figures."""
    rounded = cells.cast(pl.Float64).round_sig_figs(6) if cells.dtype.is_float() else cells
    return [printable(text) for text in as_text(rounded).fill_null("").str.normalize("NFC")]


@contextmanager
def terminal_writer(screen: TextIO, names: Sequence[str]) -> Iterator[Writer]:
    """Give a `Writer` that prints a table in aligned columns, under these names.

    The first rows set the widths. A longer cell after them pushes only its own row along.
    """
    from wcwidth import ljust, rjust, width  # slow to load, and most tables go to a file

    widths: list[int] = []
    waiting: list[pl.DataFrame] = []

    def write(chunk: pl.DataFrame) -> None:
        """Print a chunk, or hold it back until enough rows have come to set the widths."""
        waiting.append(chunk)
        if widths or sum(map(len, waiting)) >= ROWS_MEASURED:
            flush()

    def flush() -> None:
        """Print the waiting rows. The first call also sets the widths and prints the header."""
        table = pl.concat(waiting, how="vertical_relaxed")
        waiting.clear()
        rows = list(zip(*map(shown, table), strict=True))
        if not widths:
            rows.insert(0, tuple(shown(pl.Series(names))))
            widths.extend(max(map(width, column)) for column in zip(*rows, strict=True))
        aligners = [rjust if cells.dtype.is_numeric() else ljust for cells in table]
        for row in rows:
            columns = zip(aligners, row, widths, strict=False)
            aligned = [align(cell, size) for align, cell, size in columns]
            print("  ".join(aligned).rstrip(), file=screen)

    yield Writer(lambda chunk: partial(write, chunk))
    if waiting:
        flush()
    elif not widths:
        print("  ".join(map(printable, names)), file=screen)


# Tables as Parquet, each column with its own type.


@contextmanager
def parquet_writer(file: BinaryIO, names: Sequence[str]) -> Iterator[Writer]:
    """Give a `Writer` of a Parquet file whose columns have these names, which must be distinct."""
    import pyarrow as pa  # slow to load, and most runs write CSV
    import pyarrow.parquet as pq

    parquet: pq.ParquetWriter | None = None  # the first chunk gives it the types

    def prepare(chunk: pl.DataFrame) -> Ready:
        """Convert a chunk to Arrow, and return the function that writes it."""
        stored = pl.DataFrame([storable(column) for column in chunk])
        return partial(write, stored.to_arrow().rename_columns(list(names)))

    def write(table: pa.Table) -> None:
        """Append rows to the Parquet file. The first rows set its columns' types."""
        nonlocal parquet
        if parquet is None:
            parquet = stack.enter_context(pq.ParquetWriter(file, table.schema, compression="zstd"))
        parquet.write_table(table)

    with ExitStack() as stack:
        yield Writer(prepare)
        if parquet is None:
            write(pl.DataFrame(schema=dict.fromkeys(names, pl.String)).to_arrow())


def storable(cells: pl.Series) -> pl.Series:
    """Return a column in a type that every reader of Parquet knows."""
    if cells.dtype in (pl.Enum, pl.Object):
        return as_text(cells)
    if cells.dtype in (pl.Int128, pl.UInt128):
        return cells.cast(pl.Decimal(38, 0))
    return cells
