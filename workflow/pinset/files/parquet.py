"""Tables as Parquet, each column with its own type."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import BinaryIO

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from pinset.files.cells import as_text
from pinset.files.names import distinct
from pinset.files.writers import Ready, Writer


@contextmanager
def parquet_writer(file: BinaryIO, names: Sequence[str]) -> Iterator[Writer]:
    columns = distinct(names)
    parquet: pq.ParquetWriter | None = None  # the first chunk gives it the types

    def prepare(chunk: pl.DataFrame) -> Ready:
        return partial(
            write, pl.DataFrame([*map(storable, chunk)]).to_arrow().rename_columns(columns)
        )

    def write(table: pa.Table) -> None:
        nonlocal parquet
        if parquet is None:
            parquet = stack.enter_context(pq.ParquetWriter(file, table.schema, compression="zstd"))
        parquet.write_table(table)

    with ExitStack() as stack:
        yield Writer(prepare)
        if parquet is None:
            write(pl.DataFrame(schema=dict.fromkeys(columns, pl.String)).to_arrow())


def storable(cells: pl.Series) -> pl.Series:
    """A column in a type that every reader of Parquet knows."""
    if cells.dtype in (pl.Enum, pl.Object):
        return as_text(cells)
    if cells.dtype in (pl.Int128, pl.UInt128):
        return cells.cast(pl.Decimal(38, 0))
    return cells
