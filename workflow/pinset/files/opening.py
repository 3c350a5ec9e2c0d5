"""Opening a user's table: the reader for its format, and then recognition."""

import io
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import polars as pl

from pinset.errors import InputError
from pinset.files.atomic import Pathlike
from pinset.files.own_tables import holds_results, is_results
from pinset.files.roles import AnyReading, Recognise
from pinset.files.table import STDIN, Table, TableKind, read_frame, read_parquet
from pinset.files.text import read_delimited, undecodable
from pinset.options import Options

if TYPE_CHECKING:
    from pinset.files.workbooks import Workbook

Source = Pathlike | pl.DataFrame

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
GAMES_WORKSHEET = "Scores"
"""Where a book keeps its games. The kind of table that is sought there is a table of games."""
NO_GAMES = (
    "this is a table of pinset's results, and holds no games; give the file of scores that it "
    "was made from"
)


def source_name(source: Source) -> str:
    if isinstance(source, pl.DataFrame):
        return "the table"
    return "standard input" if source == STDIN else os.fspath(source)


def rereadable(source: Pathlike, stack: ExitStack) -> BinaryIO:
    """The source as a file that can be read twice: a pipe is copied."""
    if source == STDIN and sys.stdin is None:
        raise InputError("it is closed; name a file, or pipe one in")
    file = sys.stdin.buffer if source == STDIN else stack.enter_context(Path(source).open("rb"))
    if source != STDIN and stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        return file
    copy = stack.enter_context(tempfile.TemporaryFile())
    shutil.copyfileobj(file, copy)
    copy.seek(0)
    return copy


def as_workbook(source: Source) -> "Workbook | None":
    """Opened once, it stands for its path. If it does not open, reading its table will say why."""
    if isinstance(source, pl.DataFrame) or Path(source).suffix.lower() not in WORKBOOKS:
        return None
    from pinset.files.workbooks import Workbook  # slow to load

    with suppress(InputError, OSError):
        return source if isinstance(source, Workbook) else Workbook(source)
    return None


def open_file(
    path: Pathlike,
    kind: TableKind,
    options: Options,
    recognise: Recognise[AnyReading],
    stack: ExitStack,
) -> tuple[Table, AnyReading]:
    ending = Path(path).suffix.lower()
    if path != STDIN and Path(path).is_dir():
        raise InputError(f"found a folder; expected {kind.expected}")
    try:
        if ending in WORKBOOKS:
            from pinset.files.workbooks import Workbook, read_workbook  # slow to load

            workbook = path if isinstance(path, Workbook) else Workbook(path)
            return read_workbook(workbook, options.worksheet, kind, recognise)
        file = rereadable(path, stack)
    except FileNotFoundError:
        raise InputError(f"found no such file; expected {kind.expected}") from None
    if options.worksheet:
        raise InputError(f"--worksheet is for a workbook: {', '.join(WORKBOOKS)}")
    if ending == ".parquet":
        return recognise(read_parquet(file))
    text = io.TextIOWrapper(file, options.encoding, errors="surrogateescape")
    return recognise(read_delimited(stack.enter_context(text), kind, options.separator, stack))


def refusing_results(recognise: Recognise[AnyReading]) -> Recognise[AnyReading]:
    """Make recognition refuse a table of results, whose figures could pass for scores."""

    def recognise_unless_results(table: Table) -> tuple[Table, AnyReading]:
        if table.header and is_results(table.names):
            raise InputError(NO_GAMES)
        return recognise(table)

    return recognise_unless_results


@contextmanager
def open_table(
    source: Source, kind: TableKind, options: Options, recognise: Recognise[AnyReading]
) -> Iterator[tuple[Table, AnyReading]]:
    """The table in a frame, a file, or standard input for "-". An error inside names the file."""
    name = source_name(source)
    try:
        if kind.worksheet == GAMES_WORKSHEET:
            is_file = not isinstance(source, pl.DataFrame) and source != STDIN
            if is_file and not options.worksheet and holds_results(name):
                raise InputError(NO_GAMES)
            recognise = refusing_results(recognise)  # for a frame, a pipe, or one worksheet
        with ExitStack() as stack:
            if isinstance(source, pl.DataFrame):
                table, reading = recognise(read_frame(source))
            else:
                table, reading = open_file(source, kind, options, recognise, stack)
            if reading.unsettled and not options.inspects:
                raise InputError(reading.unsettled[0])
            yield replace(table, source=name), reading
    except InputError as error:
        raise InputError(
            error if isinstance(source, pl.DataFrame) else f"{name}: {error}"
        ) from None
    except UnicodeError:
        raise InputError(f"{name}: {undecodable()}") from None
