"""Reading a table whose columns already have names and types: a Parquet file, or a Polars frame."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import BinaryIO

import polars as pl

from pinset.errors import InputError
from pinset.files.cells import as_text
from pinset.files.rows import ROWS, SAMPLE_ROWS, Row
from pinset.files.table import MAX_COLUMNS, Chunk, Table, rows_a_chunk, rows_of, too_wide


def chunk_of(part: pl.DataFrame, first_line: int) -> Chunk:
    """Return some rows of a Polars frame as a chunk, numbering them from `first_line`.

    The chunk holds the rows twice: as text, and with the types that they came with.
    """
    given = pl.DataFrame([column.alias(str(place)) for place, column in enumerate(part)])
    lines = pl.int_range(first_line, first_line + len(part), dtype=pl.UInt32, eager=True)
    cells = [as_text(column).alias(column.name) for column in given]
    return Chunk(pl.DataFrame([*cells, lines.alias("line")]), given)


def typed_table(
    head: pl.DataFrame, parts: Callable[[], Iterable[pl.DataFrame]], rows: int, first_line: int
) -> Table:
    """Return a `Table` for data whose columns already have names and types.

    `head` holds the first rows, and `parts()` yields all the rows, a chunk at a time. There are
    `rows` of them, numbered from `first_line`.
    """
    if head.width > MAX_COLUMNS:
        raise too_wide("the table")

    def loaders() -> Iterator[Callable[[], Chunk]]:
        """Yield a function for each chunk that makes it. An empty table has one empty chunk."""
        line = first_line
        for part in parts() if rows else [head]:
            yield partial(chunk_of, part, line)
            line += len(part)

    return Table(
        header=Row(line=1, last_line=1, cells=head.columns),
        headed_width=head.width,
        sample=rows_of(chunk_of(head, first_line).cells),
        passed_over=[],
        width=head.width,
        lines=rows,
        loaders=loaders,
    )


def read_frame(frame: pl.DataFrame) -> Table:
    """Return a Polars frame as a `Table`, with its rows numbered from 1."""
    parts = partial(frame.iter_slices, rows_a_chunk(frame.width))
    table = typed_table(frame.head(SAMPLE_ROWS), parts, len(frame), first_line=1)
    return replace(table, numbering=ROWS)


def read_parquet(file: BinaryIO) -> Table:
    """Return a Parquet file as a `Table`, or refuse a damaged file.

    Its rows are numbered from 2, as they would be under a header.
    """
    import pyarrow as pa  # slow to load, and most files are text
    import pyarrow.parquet as pq

    damage = (pa.ArrowException, pl.exceptions.PolarsError, OSError, UnicodeError)

    def frame_of(rows: pa.Table | pa.RecordBatch) -> pl.DataFrame:
        """Check some Arrow rows, and return them as a Polars frame without the file's metadata.

        Polars trusts that all text is UTF-8, even a file's metadata, which need not be.
        """
        rows.validate(full=True)
        return pl.DataFrame(rows.replace_schema_metadata(None))

    def parts(size: int) -> Iterator[pl.DataFrame]:
        """Yield the file's rows as frames of at most `size` rows."""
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
    head = next(parts(SAMPLE_ROWS), empty)
    size = rows_a_chunk(empty.width)
    return typed_table(head, partial(parts, size), parquet.metadata.num_rows, first_line=2)
