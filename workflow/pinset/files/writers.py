"""Writing a table as CSV, as Parquet, or aligned for a terminal. `output` chooses among them."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from operator import call
from typing import BinaryIO, Literal, TextIO

import polars as pl

from pinset.errors import printable
from pinset.files.cells import as_text, distinct_places, replace_where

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
        self.prepare(chunk)()


# Keeping a spreadsheet from running the text of a CSV file as a formula.


DASHES = r"\-\uff0d\ufe63"
OTHER_SIGNS = r"=+@\uff1d\uff0b\uff20\ufe66\ufe62\ufe6b"
SIGNS = DASHES + OTHER_SIGNS
"""These four open a formula, and in some spreadsheets so do their full-width and small forms."""
BLANK = r"\s\p{Cc}\p{Cf}"
FORMULA = rf"^(?:[{BLANK}]*[{SIGNS}]|[\t\r])"
HARMLESS = r"^ *(?:[-+]?(?:[0-9]+[.,]?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|-)? *$"
"""A plain number, or a dash alone."""
IS_SUSPECT = pl.Series([not bytes([byte]).isalnum() for byte in range(256)])
"""For each first byte, whether text that opens with it could be a formula."""

BREAKS = r";\t\r\n"
"""A spreadsheet set to semicolons or tabs starts a new cell after these, even inside quotes."""
AFTER_BREAK = rf'[{BREAKS}][{BLANK}"]*'
MARKS = r"\p{N}\p{Pd}XxFfGgSs\u00d7\uff38\uff58\uff0f/|,.()\[\] "
"""A dash before these alone is a miss among marks, and can call nothing."""
INNER_FORMULA = rf"{AFTER_BREAK}(?:[{OTHER_SIGNS}]|[{DASHES}][{MARKS}]*[^{MARKS}{BREAKS}])"


def escape_openings(cells: pl.Series) -> pl.Series:
    """Text with a `'` before each cell that opens as a formula does."""
    # A look at the first byte is far quicker than a match, and clears nearly every cell.
    suspect = IS_SUSPECT[cells.cast(pl.Binary).bin.get(0, null_on_oob=True)].arg_true()
    if suspect.is_empty():
        return cells
    cell = pl.first()
    risky = cell.str.contains(FORMULA) & ~cell.str.contains(HARMLESS)
    escaped = cells[suspect].to_frame().select(pl.when(risky).then("'" + cell).otherwise(cell))
    return cells.clone().scatter(suspect, escaped.to_series())


def escape_after_breaks(cell: pl.Expr) -> pl.Expr:
    """Text with a `'` before each formula that would stand alone if the cell were split."""
    escaped = cell.str.replace_all(rf"({AFTER_BREAK})([{SIGNS}])", "${1}'${2}")
    return pl.when(cell.str.contains(INNER_FORMULA)).then(escaped).otherwise(cell)


def unescaped(text: str) -> str:
    """A cell of pinset's own CSV as it was before it was escaped.

    >>> unescaped("'=a;'=b"), unescaped("'t Hart")
    ('=a;=b', "'t Hart")
    """
    text = re.sub(rf"""([{BREAKS}][\s"]*)'(?=[{SIGNS}])""", r"\1", text)
    return re.sub(rf"^'(?=\s*[{SIGNS}]|[\t\r])", "", text)


# Tables as CSV.


NEEDS_QUOTES = rf'[,"{BREAKS}]'
GLANCE = 100


@contextmanager
def csv_writer(file: BinaryIO, names: Sequence[str], escape: bool) -> Iterator[Writer]:
    def prepare(chunk: pl.DataFrame) -> Ready:
        chunk = pl.DataFrame([writable(column) for column in chunk])
        return partial(write_all, file, escaped_lines(chunk) if escape else lines(chunk))

    writer = Writer(prepare)
    writer(pl.DataFrame([[name or None for name in names]], orient="row"))
    yield writer


def writable(cells: pl.Series) -> pl.Series:
    """A column as numbers, truth values or text. Plain words, as of a status, need no care."""
    if isinstance(cells.dtype, pl.Enum) and all(map(str.isidentifier, cells.dtype.categories)):
        return cells
    return cells if cells.dtype.is_numeric() or cells.dtype == pl.Boolean else as_text(cells)


def lines(chunk: pl.DataFrame, quotes: Literal["necessary", "never"] = "necessary") -> bytes:
    # Through memory, so that a full disk or a closed pipe is Python's own error.
    text = io.BytesIO()
    chunk.write_csv(text, include_header=False, quote_style=quotes)
    return text.getvalue()


def escaped_lines(chunk: pl.DataFrame) -> bytes:
    """Lines in which a spreadsheet finds no formula, whichever separator it is set to."""
    texts = [cells for cells in chunk if cells.dtype == pl.String and cells.count()]
    chunk = chunk.with_columns(map(escape_openings, texts))
    # Few tables have a break in a cell, and the bytes are far quicker to search than the cells.
    if not any(map(shows_breaks, texts)):
        data = lines(chunk)
        if not has_breaks(data, len(chunk)):
            return data
    return lines(chunk.with_columns(in_quotes(chunk[cells.name]) for cells in texts), "never")


def shows_breaks(cells: pl.Series) -> bool:
    """A glance at a column's first texts, which saves making most chunks with breaks twice."""
    first = cells.drop_nulls() if cells.count() < GLANCE else cells.head(GLANCE).drop_nulls()
    return re.search(f"[{BREAKS}]", "".join(first.to_list())) is not None


def has_breaks(data: bytes, rows: int) -> bool:
    if b";" in data or b"\t" in data or b"\r" in data:
        return True
    return b'"' in data and data.count(b"\n") > rows


def in_quotes(cells: pl.Series) -> pl.Series:
    """Text as CSV fields. Polars' own quoting would pass over a semicolon or a tab."""
    cell = pl.first()
    inside = escape_after_breaks(cell).str.replace_all('"', '""', literal=True)
    needed = cell.str.contains(NEEDS_QUOTES) | (cell == "")

    def fields(rows: pl.DataFrame) -> pl.DataFrame:
        # Such texts are mostly pinset's own sentences, which repeat, so each is quoted once.
        texts, places = distinct_places(rows)
        quoted = pl.DataFrame({cells.name: texts}).select(('"' + inside + '"').alias(cells.name))
        return quoted[places.to_series()]

    return replace_where(cells.to_frame(), needed, fields).to_series()


def write_all(file: BinaryIO, data: bytes) -> None:
    left = memoryview(data)
    while left:  # an unbuffered stream may take only a part
        left = left[file.write(left) :]


# Tables aligned for a terminal.


ROWS_MEASURED = 1_000


def shown(cells: pl.Series) -> list[str]:
    rounded = cells.cast(pl.Float64).round_sig_figs(6) if cells.dtype.is_float() else cells
    return [printable(text) for text in as_text(rounded).fill_null("").str.normalize("NFC")]


@contextmanager
def terminal_writer(screen: TextIO, names: Sequence[str]) -> Iterator[Writer]:
    """The first rows set the widths. A longer cell after them pushes only its own row along."""
    from wcwidth import ljust, rjust, width  # slow to load, and most tables go to a file

    widths: list[int] = []
    waiting: list[pl.DataFrame] = []

    def write(chunk: pl.DataFrame) -> None:
        waiting.append(chunk)
        if widths or sum(map(len, waiting)) >= ROWS_MEASURED:
            flush()

    def flush() -> None:
        table = pl.concat(waiting, how="vertical_relaxed")
        waiting.clear()
        rows = list(zip(*map(shown, table), strict=True))
        if not widths:
            rows.insert(0, tuple(shown(pl.Series(names))))
            widths.extend(max(map(width, column)) for column in zip(*rows, strict=True))
        aligners = [rjust if cells.dtype.is_numeric() else ljust for cells in table]
        for row in rows:
            print("  ".join(map(call, aligners, row, widths)).rstrip(), file=screen)

    yield Writer(lambda chunk: partial(write, chunk))
    if waiting:
        flush()
    elif not widths:
        print("  ".join(map(printable, names)), file=screen)


# Tables as Parquet, each column with its own type.


@contextmanager
def parquet_writer(file: BinaryIO, names: Sequence[str]) -> Iterator[Writer]:
    """The names must be distinct."""
    import pyarrow as pa  # slow to load, and most runs write CSV
    import pyarrow.parquet as pq

    parquet: pq.ParquetWriter | None = None  # the first chunk gives it the types

    def prepare(chunk: pl.DataFrame) -> Ready:
        return partial(
            write, pl.DataFrame([*map(storable, chunk)]).to_arrow().rename_columns(list(names))
        )

    def write(table: pa.Table) -> None:
        nonlocal parquet
        if parquet is None:
            parquet = stack.enter_context(pq.ParquetWriter(file, table.schema, compression="zstd"))
        parquet.write_table(table)

    with ExitStack() as stack:
        yield Writer(prepare)
        if parquet is None:
            write(pl.DataFrame(schema=dict.fromkeys(names, pl.String)).to_arrow())


def storable(cells: pl.Series) -> pl.Series:
    """A column in a type that every reader of Parquet knows."""
    if cells.dtype in (pl.Enum, pl.Object):
        return as_text(cells)
    if cells.dtype in (pl.Int128, pl.UInt128):
        return cells.cast(pl.Decimal(38, 0))
    return cells
