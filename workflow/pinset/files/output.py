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
    path: Pathlike | None = None
    """None for standard output."""
    escape: bool = True

    def check(self, sources: Iterable[Source]) -> None:
        """Refuse, before any work, a path that is not to be written."""
        if self.path is None:
            return
        if Path(self.path).suffix.lower() not in ENDINGS:
            raise InputError(
                f"cannot write {self.path}: its name must end in .csv, .parquet or .xlsx"
            )
        check_not_input(self.path, sources)

    def check_room(self, count_rows: Callable[[], int]) -> None:
        """A worksheet would take a minute to fill, and counting its rows takes a second."""
        if self.path and Path(self.path).suffix.lower() == ".xlsx":
            from pinset.files.worksheets import check_rows  # slow to load

            check_rows(count_rows())


@dataclass(frozen=True)
class InMemory(Destination):
    """For a program, which takes the table as a frame."""

    chunks: list[pl.DataFrame] = field(default_factory=list)

    def writer(self, names: Sequence[str]) -> Writer:
        unique = names if len(set(names)) == len(names) else distinct(names)

        def prepare(chunk: pl.DataFrame) -> Callable[[], None]:
            return partial(
                self.chunks.append, chunk.rename(dict(zip(chunk.columns, unique, strict=True)))
            )

        return Writer(prepare)

    def table(self) -> pl.DataFrame:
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
    target = target_of(path)
    if any(is_read_from(source, target) for source in sources):
        raise InputError(f"{path} is the input file; name another for the output")


def check_all(destinations: Sequence[Destination], sources: Sequence[Source]) -> None:
    for output in destinations:
        output.check(sources)
    targets = [target_of(output.path) for output in destinations if output.path is not None]
    # Some file systems do not tell capitals apart.
    if len({str(target).casefold() for target in targets}) < len(targets):
        raise InputError("one file cannot hold two tables; name another for the second")


@contextmanager
def table_writer(destination: Destination, names: Sequence[str]) -> Iterator[Writer]:
    """A writer of chunks under these names. A file appears only if all goes well."""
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
    if sys.stdout is None:
        raise InputError(CLOSED_OUTPUT)
    if sys.stdout.isatty():
        return terminal_writer(sys.stdout, names)
    return csv_writer(sys.stdout.buffer, names, escape)


def file_writer(
    file: BinaryIO, ending: str, names: Sequence[str], escape: bool
) -> AbstractContextManager[Writer]:
    if ending == ".parquet":
        return parquet_writer(file, distinct(names))
    if ending == ".xlsx":
        from pinset.files.worksheets import workbook_writer  # slow to load

        return workbook_writer(file, names)
    return csv_writer(file, names, escape)
