"""Opening a user's table: the reader for its format, and then recognition."""

import codecs
import io
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO, TypeVar

import polars as pl

from pinset.files.atomic import Pathlike
from pinset.files.errors import InputError
from pinset.files.header import TableKind
from pinset.files.names import listed
from pinset.files.roles import Reading
from pinset.files.table import STDIN, Table, read_frame, read_parquet
from pinset.files.text import read_text, undecodable
from pinset.options import Options

AnyReading = TypeVar("AnyReading", bound=Reading)
Source = Pathlike | pl.DataFrame
Recognise = Callable[[Table], tuple[Table, AnyReading]]
"""Gives the table less pinset's own added columns, and its reading; or raises InputError."""

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}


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


def separator_of(options: Options) -> str | None:
    if options.separator is None:
        return None
    separator = SEPARATOR_NAMES.get(options.separator.lower(), options.separator)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise InputError(f"--separator takes one character or 'tab', not {options.separator!r}")
    return separator


def encoding_of(options: Options) -> str:
    try:
        codecs.lookup(options.encoding)
        "".encode(options.encoding)
    except LookupError:
        raise InputError(f"--encoding knows no encoding named {options.encoding!r}") from None
    return options.encoding


def open_worksheet(
    file: BinaryIO, kind: TableKind, wanted: str | None, recognise: Recognise[AnyReading]
) -> tuple[Table, AnyReading]:
    """The sheet that the user named, or else the only one that holds this kind of table."""
    from pinset.files.workbooks import Workbook, sheet_table  # slow to load

    workbook = Workbook(file)
    names = [
        name
        for name in workbook.names
        if wanted is None or name.strip().casefold() == wanted.strip().casefold()
    ]
    if not names:
        raise InputError(f"no worksheet is named {wanted!r}; found {listed(workbook.names, 30)}")
    found, refusals = {}, {}
    for name in names:
        cells = workbook.cells(name)  # a sheet that cannot be loaded may be the one meant
        try:
            found[name] = recognise(replace(sheet_table(cells, kind), worksheet=name))
        except InputError as error:
            refusals[name] = error
    if len(found) > 1:
        several = listed(found, 30)
        raise InputError(f"several worksheets could be read ({several}); choose with --worksheet")
    if not found:
        raise InputError("; ".join(f"worksheet {n!r}: {e}" for n, e in list(refusals.items())[:3]))
    ((name, (table, reading)),) = found.items()
    if len(workbook.names) > 1:
        reading = replace(reading, description=f"{reading.description}, in worksheet {name!r}")
    return table, reading


def open_file(
    path: Pathlike,
    kind: TableKind,
    options: Options,
    recognise: Recognise[AnyReading],
    stack: ExitStack,
) -> tuple[Table, AnyReading]:
    try:
        file = rereadable(path, stack)
    except (FileNotFoundError, IsADirectoryError) as error:
        found = "a folder" if isinstance(error, IsADirectoryError) else "no such file"
        raise InputError(f"found {found}; expected {kind.expected}") from None
    ending = Path(path).suffix.lower()
    if ending in WORKBOOKS:
        return open_worksheet(file, kind, next(iter(options.worksheet), None), recognise)
    if options.worksheet:
        raise InputError(f"--worksheet is for a workbook: {', '.join(WORKBOOKS)}")
    if ending == ".parquet":
        return recognise(read_parquet(file))
    text = io.TextIOWrapper(file, encoding_of(options), errors="surrogateescape")
    return recognise(read_text(stack.enter_context(text), kind, separator_of(options), stack))


@contextmanager
def open_table(
    source: Source, kind: TableKind, options: Options, recognise: Recognise[AnyReading]
) -> Iterator[tuple[Table, AnyReading]]:
    """The table in a frame, a file, or standard input for "-". An error inside names the file."""
    name = source_name(source)
    if isinstance(source, pl.DataFrame):
        table, reading = recognise(read_frame(source))
        yield replace(table, source=name), reading
        return
    try:
        with ExitStack() as stack:
            table, reading = open_file(source, kind, options, recognise, stack)
            yield replace(table, source=name), reading
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except UnicodeError:
        raise InputError(f"{name}: {undecodable()}") from None
