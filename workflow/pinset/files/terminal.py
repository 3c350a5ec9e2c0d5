"""Tables aligned for a terminal."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, TextIO

import polars as pl
from wcwidth import wcswidth

from pinset.files.cells import as_text, printable
from pinset.files.writers import Writer

ROWS_MEASURED = 1_000


class Column(NamedTuple):
    texts: list[str]
    widths: list[int]
    to_the_right: bool

    def padded(self, width: int) -> Iterator[str]:
        for text, own in zip(self.texts, self.widths, strict=True):
            padding = " " * (width - own)
            yield padding + text if self.to_the_right else text + padding


def shown(cells: pl.Series, to_the_right: bool) -> Column:
    rounded = cells.cast(pl.Float64).round_sig_figs(6) if cells.dtype.is_float() else cells
    texts = [printable(text) for text in as_text(rounded).fill_null("").str.normalize("NFC")]
    return Column(texts, [wcswidth(text) for text in texts], to_the_right)


@contextmanager
def terminal_writer(screen: TextIO, names: Sequence[str]) -> Iterator[Writer]:
    """The first rows set the widths. A longer cell after them pushes only its own row along."""
    widths: list[int] = []
    waiting: list[pl.DataFrame] = []

    def write(chunk: pl.DataFrame) -> None:
        waiting.append(chunk)
        if widths or sum(map(len, waiting)) >= ROWS_MEASURED:
            flush()

    def flush() -> None:
        rows = pl.concat(waiting, how="vertical_relaxed")
        columns = [shown(cells, cells.dtype.is_numeric()) for cells in rows]
        waiting.clear()
        if not widths:
            write_header(columns)
        write_rows(columns)

    def write_header(columns: list[Column]) -> None:
        header = []
        for name, column in zip(names, columns, strict=True):
            header.append(shown(pl.Series([name]), column.to_the_right))
            widths.append(max(header[-1].widths + column.widths))
        write_rows(header)

    def write_rows(columns: list[Column]) -> None:
        for row in zip(*map(Column.padded, columns, widths), strict=True):
            print("  ".join(row).rstrip(), file=screen)

    yield Writer(lambda chunk: partial(write, chunk))
    if waiting:
        flush()
    elif not widths:
        write_header([Column([], [], to_the_right=False)] * len(names))
