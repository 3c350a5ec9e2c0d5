"""Opening a user's workbook, and loading a worksheet's cells as text.

Start reading at `Workbook`. It refuses what is too large to load, and keeps a failed formula from
passing for a score or a blank.
"""

import fnmatch
import html
import io
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import fastexcel
import polars as pl

from pinset.errors import InputError, past_limit
from pinset.files.atomic import Pathlike
from pinset.files.extents import Extent, ods_extent, xlsx_extent
from pinset.files.glance import xlsx_parts
from pinset.files.names import listed
from pinset.files.table import MAX_COLUMNS

MAX_BYTES = 25_000_000
MAX_UNPACKED_BYTES = 250_000_000
MAX_CELLS = 20_000_000
MAX_BLANK_CELLS = 4_000_000
"""A blank cell costs nothing in the file, and about 70 bytes in memory."""
AS_CSV = "save the worksheet as CSV"
ERROR = "#ERROR"
"""What stands in a cell whose formula failed."""
MIDNIGHT = r"^([0-9]{4}-[0-9]{2}-[0-9]{2}) 00:00:00$"
"""Matches a date that is loaded with a time of 00:00:00, and captures the date alone."""

XLSX_ERROR = b' t="e"'
"""The attribute of an .xlsx cell whose formula failed."""
ODS_CONTENT = "content.xml"
"""The part of an .ods archive that holds all its worksheets."""
ODS_SHEET = rb"(?s)(<table:table\s[^<>]*(?<!/)>)(.*?)(?=</table:table>|\Z)"
"""Matches a worksheet, and captures its opening tag and its cells."""
ODS_NAME = rb"""table:name\s*=\s*(["'])(.*?)\1"""
"""Matches a worksheet's name in its opening tag. The second group is the name."""
ODS_ERROR = rb'office:value-type="[^<>]*calcext:value-type="error"'
"""Matches the attributes of an .ods cell whose formula failed."""
ODS_ERROR_AS_TEXT = f'office:value-type="string" office:string-value="{ERROR}"'.encode()
XLS_BYTES_A_CELL = 6
"""The fewest bytes that a filled cell takes in an .xls file."""


class DamagedError(InputError):
    """A workbook or a worksheet cannot be loaded.

    A search for the right worksheet stops at this error, since the damaged one may be the one
    meant.
    """


def refusal_if_too_large(name: str, extent: Extent) -> InputError | None:
    """Return the error for a worksheet that is too large to load, or None if it can be loaded."""
    what = worksheet_named(name)
    cells = extent.rows * extent.columns
    advice = (
        f"it reaches row {extent.rows:,} and column {extent.columns:,}. "
        f"Delete any stray cell out there, or {AS_CSV}"
    )
    if cells > MAX_CELLS:
        return past_limit(what, MAX_CELLS, "cells", advice)
    if cells - extent.filled > MAX_BLANK_CELLS:
        return past_limit(what, MAX_BLANK_CELLS, "blank cells", advice)
    if extent.columns > MAX_COLUMNS:
        return past_limit(what, MAX_COLUMNS, "columns", advice)
    return None


def loadable_ods(archive: zipfile.ZipFile) -> tuple[bytes, dict[str, Extent]]:
    """Return a copy of an .ods file that is safe to load, and each worksheet's extent by name.

    All the worksheets of an .ods file load at once, so the copy empties those that are too large.
    The format stores a failed formula as 0 or as empty text, which would pass for a score, so the
    copy has `ERROR` there.
    """
    extents = {}

    def loadable(sheet: re.Match[bytes]) -> bytes:
        """Return one worksheet's XML as the copy has it, and record the worksheet's extent."""
        opening, cells = sheet.groups()
        written = re.search(ODS_NAME, opening)
        name = html.unescape(written[2].decode()) if written else ""
        extents[name] = ods_extent(cells)
        if refusal_if_too_large(name, extents[name]):
            return opening
        return opening + re.sub(ODS_ERROR, ODS_ERROR_AS_TEXT, cells)

    copy = rewritten(archive, [ODS_CONTENT], lambda xml: re.sub(ODS_SHEET, loadable, xml))
    return copy, extents


def loadable_xlsx(data: bytes, archive: zipfile.ZipFile, worksheet_parts: Iterable[str]) -> bytes:
    """Return an .xlsx file's bytes, with the result of each failed formula marked as text.

    fastexcel refuses a whole worksheet for an error that is new to it, such as #SPILL!.
    `archive` is `data`, opened, and `worksheet_parts` names its parts that hold worksheets.
    """
    failed = [part for part in worksheet_parts if part and XLSX_ERROR in archive.read(part)]
    if not failed:
        return data
    return rewritten(archive, failed, lambda xml: xml.replace(XLSX_ERROR, b' t="str"'))


def rewritten(
    archive: zipfile.ZipFile, parts: Collection[str], change: Callable[[bytes], bytes]
) -> bytes:
    """Return a copy of a zip archive, in which `change` has rewritten each of the named parts."""
    mended = io.BytesIO()
    with zipfile.ZipFile(mended, "w") as copy:
        for name in archive.namelist():
            part = archive.read(name)
            copy.writestr(name, change(part) if name in parts else part)
    return mended.getvalue()


def worksheet_named(name: str) -> str:
    """Return a worksheet as a message names it, such as "worksheet 'Week 2'"."""
    return f"worksheet {listed([name])}"


def folded(name: str) -> str:
    """Return a worksheet's name as it is compared: in lower case, with no outer spaces."""
    return name.strip().casefold()


def with_errors(grid: pl.DataFrame, errors: list[fastexcel.CellError]) -> pl.DataFrame:
    """Return a worksheet's cells with `ERROR` in each one whose formula failed.

    fastexcel reads such a cell as empty, which would pass for a game that was not bowled.
    """
    failed_rows = defaultdict(list)
    for error in errors:
        row, column = error.offset_position
        failed_rows[column].append(row)
    return grid.with_columns(
        grid[:, column].scatter(rows, ERROR) for column, rows in failed_rows.items()
    )


def numbered_rows(grid: pl.DataFrame, blank_columns: int) -> pl.DataFrame:
    """Return a worksheet's rows that are not blank, as text in columns "0", "1" … and `line`.

    `grid` is the worksheet as fastexcel loads it, and `line` is each row's number there, from 1.
    fastexcel drops the empty columns at the left, and `blank_columns` says how many it dropped.
    They are put back, since users count them when they give a column's number to `--role`.
    """
    columns = [pl.lit(None)] * blank_columns + [pl.nth(place) for place in range(grid.width)]
    cells = grid.select(
        column.cast(pl.String).str.replace(MIDNIGHT, "$1").alias(str(place))
        for place, column in enumerate(columns)
    )
    has_text = [pl.col(column).str.contains(r"\S") for column in cells.columns]
    lines = pl.int_range(1, pl.len() + 1, dtype=pl.UInt32)
    return cells.with_columns(line=lines).filter(pl.any_horizontal(False, *has_text))


@contextmanager
def standard_error_silenced() -> Iterator[None]:
    """Discard all that is written to standard error during the block.

    fastexcel's Rust code reports a panic straight to standard error, before Python can catch it.
    """
    standard_error = 2  # its file descriptor
    with ExitStack() as stack:
        with suppress(OSError):  # standard error is closed
            original = os.dup(standard_error)
            stack.callback(os.close, original)
            stack.callback(os.dup2, original, standard_error)
            nowhere = stack.enter_context(Path(os.devnull).open("wb"))
            os.dup2(nowhere.fileno(), standard_error)
        yield


@contextmanager
def refusing_damage(message: str) -> Iterator[None]:
    """Turn a failure to load a workbook, inside the block, into a `DamagedError` with this message.

    Damage surfaces as any of a dozen errors, or as a panic in Rust, which is no `Exception`.
    """
    try:
        with standard_error_silenced():
            yield
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:
        raise DamagedError(message) from None


class Workbook:
    """A user's open workbook, which remembers which of its worksheets have been read.

    `names` lists its worksheets, and `cells(name)` loads one of them, once. A `Workbook` can be
    passed wherever a path can, so that a league's book is opened only once.
    """

    def __init__(self, path: Pathlike) -> None:
        """Open the workbook at `path`, or refuse a file that is too large or is no workbook."""
        self.path = path
        self.used: set[str] = set()
        """The worksheets that have been read as a table."""
        self.hidden: set[str] = set()
        """The hidden worksheets, among those that have been loaded."""
        self.refusals: dict[str, str] = {}
        """Why a worksheet could not be used, under its folded name."""
        self.unread: list[str] = []
        """What was not read of its settings, for the ledger of its scores."""
        self.cells = cache(self.load)
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise past_limit("the workbook", MAX_BYTES, "bytes", AS_CSV)
        with refusing_damage(
            "this is not a workbook, or it is damaged or has a password. "
            "If it is text, its name must end in .csv"
        ):
            data, self.extent = self.measured(data)
            self.reader = fastexcel.read_excel(data)
        self.names = self.reader.sheet_names

    def __fspath__(self) -> str:
        """Return the workbook's path, so that the workbook can stand in for it."""
        return os.fspath(self.path)

    def measured(self, data: bytes) -> tuple[bytes, Callable[[str], Extent]]:
        """Return a workbook's bytes made safe to open, and a function that measures a worksheet.

        `data` is the file's bytes. In the bytes that are returned, the failed formulas of an .xlsx
        or .ods file are text, and an .ods worksheet that is too large is empty.

        The function takes a worksheet's name and gives its `Extent`, so that a vast worksheet can
        be refused before it is loaded.
        """

        def xls_extent(name: str) -> Extent:
            """Return the extent of an .xls worksheet, by loading it.

            That is safe, as the format has room for only 65,536 rows of 256 cells. The number of
            filled cells is the most that the file's size allows.
            """
            sheet = self.reader.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            return Extent(sheet.height, sheet.width, len(data) // XLS_BYTES_A_CELL)

        if not data.startswith(b"PK"):  # as a zip archive does, and so .xlsx and .ods
            return data, xls_extent
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise past_limit("the workbook", MAX_UNPACKED_BYTES, "bytes when unpacked", AS_CSV)
        if ODS_CONTENT in archive.namelist():
            loadable, extents = loadable_ods(archive)
            return loadable, lambda name: extents.get(name, Extent(0, 0, 0))
        parts = xlsx_parts(archive)
        loadable = loadable_xlsx(data, archive, parts.values())
        return loadable, lambda name: xlsx_extent(archive.read(parts[name]))

    def matching(self, wanted: str) -> list[str]:
        """Return the names of the worksheets that a user means by `wanted`, or refuse if none fits.

        A worksheet of that very name, in any letter case, is the one meant. Otherwise `wanted` is a
        pattern, with `*` and `?` as in a shell.
        """
        names = [name for name in self.names if folded(name) == folded(wanted)]
        pattern = folded(wanted).replace("[", "[[]")
        names = names or [name for name in self.names if fnmatch.fnmatchcase(folded(name), pattern)]
        if not names:
            raise InputError(f"no worksheet is named {wanted!r}; found {listed(self.names, 30)}")
        return names

    def load(self, name: str) -> pl.DataFrame:
        """Return a worksheet's rows that are not blank, as text in columns "0", "1" … and `line`.

        A worksheet that is too large or is damaged is refused.
        """
        with refusing_damage(f"{worksheet_named(name)} is damaged, and cannot be read"):
            if refusal := refusal_if_too_large(name, self.extent(name)):
                raise refusal
            sheet = self.reader.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            values, errors = sheet.to_arrow_with_errors()
        if sheet.visible != "visible":
            self.hidden.add(name)
        grid = with_errors(pl.DataFrame(values), errors.errors if errors else [])
        blank_columns = sheet.selected_columns[0].absolute_index if grid.width else 0
        return numbered_rows(grid, blank_columns)
