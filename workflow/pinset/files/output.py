"""Where a table goes, and the writer for it."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import BinaryIO

import polars as pl

from pinset.errors import InputError
from pinset.files.atomic import Pathlike, atomic, is_same_file, target_of
from pinset.files.names import distinct
from pinset.files.opening import Source
from pinset.files.table import STDIN
from pinset.files.writers import Writer, csv_writer, parquet_writer, terminal_writer

Write = Callable[[pl.DataFrame], None]

ENDINGS = (".csv", ".parquet", ".xlsx")
CLOSED_OUTPUT = "standard output is closed, so there is nowhere to write"


@dataclass(frozen=True)
class Destination:
    """Where a command writes a table: to a file, or to standard output."""

    path: Pathlike | None = None
    """None for standard output."""
    escape: bool = True
    """Whether CSV gets a `'` before text that a spreadsheet would run as a formula."""

    def check(self, sources: Iterable[Source]) -> None:
        """Refuse, before any work, a path that has an unknown ending or must not be written.

        A path must not be written if it is read-only, has no folder, or is one of the inputs.
        """
        if self.path is None:
            return
        if Path(self.path).suffix.lower() not in ENDINGS:
            raise InputError(
                f"cannot write {self.path}: its name must end in .csv, .parquet or .xlsx"
            )
        check_not_input(self.path, sources)

    def check_room(self, count_rows: Callable[[], int]) -> None:
        """Refuse a table with more rows than a worksheet holds, if this destination is a workbook.

        `count_rows` returns the table's number of rows, and is called only for a workbook. Counting
        first spares the user a long wait for a worksheet that then overflows.
        """
        if self.path and Path(self.path).suffix.lower() == ".xlsx":
            from pinset.files.worksheets import check_rows  # slow to load

            check_rows(count_rows())


@dataclass(frozen=True)
class InMemory(Destination):
    """A destination that keeps the table in memory, for a program that wants it as a frame."""

    chunks: list[pl.DataFrame] = field(default_factory=list)

    def writer(self, names: Sequence[str]) -> Writer:
        """Return a `Writer` that keeps each chunk, with these names for its columns."""
        unique = names if len(set(names)) == len(names) else distinct(names)

        def prepare(chunk: pl.DataFrame) -> Callable[[], None]:
            """Rename a chunk's columns, and return the function that keeps it."""
            renamed = chunk.rename(dict(zip(chunk.columns, unique, strict=True)))
            return partial(self.chunks.append, renamed)

        return Writer(prepare)

    def table(self) -> pl.DataFrame:
        """Return all the chunks that were written, as one frame."""
        return pl.concat(self.chunks, rechunk=True)


def is_read_from(source: Source, target: Path) -> bool:
    """Say whether an input comes from this file, by its name or through standard input."""
    if isinstance(source, pl.DataFrame):
        return False
    if source != STDIN:
        return is_same_file(source, target)
    with suppress(OSError):  # a file that is not there is no other file
        if sys.stdin is not None:
            piped = os.fstat(sys.stdin.fileno())
            # Where every file has the number 0, the number tells nothing.
            return piped.st_ino != 0 and os.path.samestat(piped, target.stat())
    return False


def check_not_input(path: Pathlike, sources: Iterable[Source]) -> None:
    """Refuse an output path that cannot be written, or that leads to one of the inputs."""
    target = target_of(path)
    if any(is_read_from(source, target) for source in sources):
        raise InputError(f"{path} is the input file; name another for the output")


def check_all(destinations: Sequence[Destination], sources: Sequence[Source]) -> None:
    """Check a command's outputs before any work, and refuse one that must not be written.

    Each must pass `Destination.check`, which keeps it from replacing one of the inputs in
    `sources`. No two outputs may be the same file.
    """
    for output in destinations:
        output.check(sources)
    targets = [target_of(output.path) for output in destinations if output.path is not None]
    # Some file systems do not tell capitals apart.
    if len({str(target).casefold() for target in targets}) < len(targets):
        raise InputError("one file cannot hold two tables; name another for the second")


@contextmanager
def table_writer(destination: Destination, names: Sequence[str]) -> Iterator[Writer]:
    """Give a `Writer` that sends a table with these column names to its destination.

    A file appears only if the block ends without an error.
    """
    if isinstance(destination, InMemory):
        yield destination.writer(names)
        return
    if destination.path is None:
        with stdout_writer(names, destination.escape) as writer:
            yield writer
        sys.stdout.flush()
        return
    ending = Path(destination.path).suffix.lower()
    with (
        atomic(destination.path) as file,
        file_writer(file, ending, names, destination.escape) as writer,
    ):
        yield writer


def stdout_writer(names: Sequence[str], escape: bool) -> AbstractContextManager[Writer]:
    """Return the writer for standard output: aligned columns for a terminal, and otherwise CSV.

    `names` are the table's headings. With `escape`, CSV gets a `'` before text that a spreadsheet
    would run as a formula.
    """
    if sys.stdout is None:
        raise InputError(CLOSED_OUTPUT)
    if sys.stdout.isatty():
        return terminal_writer(sys.stdout, names)
    return csv_writer(sys.stdout.buffer, names, escape)


def file_writer(
    file: BinaryIO, ending: str, names: Sequence[str], escape: bool
) -> AbstractContextManager[Writer]:
    """Return the writer for a file whose name has this ending: Parquet, a workbook, or else CSV.

    `names` are the table's headings. With `escape`, CSV gets a `'` before text that a spreadsheet
    would run as a formula.
    """
    if ending == ".parquet":
        return parquet_writer(file, distinct(names))
    if ending == ".xlsx":
        from pinset.files.worksheets import workbook_writer  # slow to load

        return workbook_writer(file, names)
    return csv_writer(file, names, escape)
