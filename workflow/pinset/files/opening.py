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
from pinset.files.start import TableKind
from pinset.files.table import STDIN, Table
from pinset.files.text import read_delimited, undecodable
from pinset.files.typed import read_frame, read_parquet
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
    """Return what a message calls an input: its path, "standard input", or "the table"."""
    if isinstance(source, pl.DataFrame):
        return "the table"
    return "standard input" if source == STDIN else os.fspath(source)


def rereadable(source: Pathlike, stack: ExitStack) -> BinaryIO:
    """Open a file or standard input so that it can be read twice.

    A pipe is copied to a temporary file. `stack` closes whatever is opened.
    """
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
    """Return the source as an open `Workbook`, or None if it is no workbook or does not open.

    The result can be passed on in place of the path, so that the file is opened only once. If the
    file does not open, reading its table later will say why.
    """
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
    """Read a file in the format that its name's ending says, and return its table and reading.

    `stack` keeps the file open for as long as the table is in use.

    `kind` says what the table should look like, and `recognise` gives its columns their roles. A
    name that ends as neither a workbook's nor a Parquet file's is read as delimited text.
    """
    ending = Path(path).suffix.lower()
    if path != STDIN and Path(path).is_dir():
        raise InputError(f"found a folder; expected {kind.expected}")
    try:
        if ending in WORKBOOKS:
            # These are slow to load.
            from pinset.files.choosing import read_workbook
            from pinset.files.workbooks import Workbook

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
    """Wrap `recognise` so that it first refuses a table of pinset's own results.

    Such a table, as of standings or averages, holds no games, but its figures could pass for
    scores.
    """

    def recognise_unless_results(table: Table) -> tuple[Table, AnyReading]:
        """Recognise a table as usual, but refuse one that has the headings of pinset's results."""
        if table.header and is_results(table.names):
            raise InputError(NO_GAMES)
        return recognise(table)

    return recognise_unless_results


@contextmanager
def open_table(
    source: Source, kind: TableKind, options: Options, recognise: Recognise[AnyReading]
) -> Iterator[tuple[Table, AnyReading]]:
    """Open a frame, a file, or standard input for "-", and give its table and the table's reading.

    `kind` says what the table should look like, and `recognise` gives its columns their roles.
    `options` has the user's choices, such as the worksheet and the encoding.

    If a part of the file is not read but could change a figure, the file is refused, except by
    `pinset inspect`. A table of pinset's own results is refused where games are expected. Any
    `InputError` from inside the `with` block gets the file's name before its message.
    """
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
        message = error if isinstance(source, pl.DataFrame) else f"{name}: {error}"
        raise InputError(message) from None
    except UnicodeError:
        raise InputError(f"{name}: {undecodable()}") from None
