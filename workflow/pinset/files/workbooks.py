"""A workbook's sheets. A line is the sheet's own row."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from typing import BinaryIO

import fastexcel
import polars as pl

from pinset.files.errors import InputError
from pinset.files.header import FIRST_ROWS, TableKind, find_start, table_from
from pinset.files.table import MAX_COLUMNS, ROWS, Chunk, Table, rows_a_chunk, rows_of, too_wide

MAX_BYTES, MAX_UNPACKED_BYTES, MAX_CELLS = 25_000_000, 250_000_000, 20_000_000
"""A sheet is held in memory whole, as the rectangle around its cells."""
FILLED_CELL = rb'<c r="([A-Z]{1,3})([0-9]{1,7})"[^>/]*>'
ERROR = "#ERROR"
ODS_CONTENT = "content.xml"
ODS_TAG = rb"<table:(?:covered-)?(table|table-row|table-cell)([\s/][^<>]*|)>"
ODS_REPEATED = rb'-repeated="([0-9]{1,18})"'
ODS_ERROR = rb'office:value-type="[^<>]*calcext:value-type="error"'
ODS_ERROR_AS_TEXT = f'office:value-type="string" office:string-value="{ERROR}"'.encode()
MIDNIGHT = r"^([0-9]{4}-[0-9]{2}-[0-9]{2}) 00:00:00$"


def too_large(what: str, limit: int) -> InputError:
    return InputError(f"a workbook may have {limit:,} {what}; save a larger sheet as CSV")


def cells_spanned(sheet: bytes) -> int:
    """The rectangle that an .xlsx sheet's cells fill: one stray cell far away makes it vast."""
    columns, last_row = {b"A"}, b"0"
    for cell in re.finditer(FILLED_CELL, sheet):
        columns.add(cell[1])
        last_row = cell[2]
    return max(map(column_number, columns)) * int(last_row)


def column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def ods_cells_spanned(content: bytes) -> int:
    """The largest such rectangle in an .ods file, where one tag may stand for many cells."""
    largest = row = column = width = 0
    for tag in re.finditer(ODS_TAG, content):
        repeated = re.search(ODS_REPEATED, tag[2])
        times = int(repeated[1]) if repeated else 1
        if tag[1] == b"table":
            row = width = 0
        elif tag[1] == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value-type" in tag[2]:
                width = max(width, column)
                largest = max(largest, width * row)
    return largest


def check_size(archive: zipfile.ZipFile) -> None:
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise too_large("bytes when unpacked", MAX_UNPACKED_BYTES)
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") or name == ODS_CONTENT:
            spanned = ods_cells_spanned if name == ODS_CONTENT else cells_spanned
            if spanned(archive.read(name)) > MAX_CELLS:
                raise too_large("cells from A1 to a sheet's last row and column", MAX_CELLS)


def with_ods_errors(archive: zipfile.ZipFile) -> bytes:
    """An .ods file stores a failed formula as 0 or as empty text, which would pass for a score."""
    mended = io.BytesIO()
    with zipfile.ZipFile(mended, "w") as copy:
        for name in archive.namelist():
            copy.writestr(name, re.sub(ODS_ERROR, ODS_ERROR_AS_TEXT, archive.read(name)))
    return mended.getvalue()


def checked(file: BinaryIO) -> bytes:
    """A workbook's bytes, if it is within the limits. An .xls sheet cannot have too many cells."""
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise too_large("bytes", MAX_BYTES)
    if not data.startswith(b"PK"):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(archive)
        return with_ods_errors(archive) if ODS_CONTENT in archive.namelist() else data


def with_errors(grid: pl.DataFrame, errors: list[fastexcel.CellError]) -> pl.DataFrame:
    """A formula that failed is read as empty, which would pass for a game not bowled."""
    rows = defaultdict(list)
    for error in errors:
        row, column = error.offset_position
        rows[column].append(row)
    return grid.with_columns(grid[:, column].scatter(rows[column], ERROR) for column in rows)


@contextmanager
def refusing_damage(message: str) -> Iterator[None]:
    """Damage surfaces as any of a dozen errors, or as a panic in Rust, which is no Exception."""
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:
        raise InputError(message) from None


class Workbook:
    def __init__(self, file: BinaryIO) -> None:
        with refusing_damage(
            "this is not a workbook, or it is damaged or has a password. "
            "If it is text, its name must end in .csv"
        ):
            self.reader = fastexcel.read_excel(checked(file))
        self.names = self.reader.sheet_names

    def cells(self, name: str) -> pl.DataFrame:
        """A sheet's rows that are not blank, as a chunk has them."""
        with refusing_damage(f"worksheet {name!r} is damaged, and cannot be read"):
            sheet = self.reader.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            values, errors = sheet.to_arrow_with_errors()
        grid = with_errors(pl.DataFrame(values), errors.errors if errors else [])
        # fastexcel drops blank columns at the left, but users count them in `--role`.
        margin = sheet.selected_columns[0].absolute_index if grid.width else 0
        if margin + grid.width > MAX_COLUMNS:
            raise too_wide(f"worksheet {name!r}")
        columns = [pl.lit(None)] * margin + [pl.nth(place) for place in range(grid.width)]
        cells = grid.select(
            column.cast(pl.String).str.replace(MIDNIGHT, "$1").alias(str(place))
            for place, column in enumerate(columns)
        )
        filled = pl.any_horizontal(False, *(pl.col(c).str.contains(r"\S") for c in cells.columns))
        return cells.with_columns(line=pl.int_range(1, pl.len() + 1, dtype=pl.UInt32)).filter(
            filled
        )


def sheet_table(cells: pl.DataFrame, kind: TableKind) -> Table:
    _, start = find_start([rows_of(cells.head(FIRST_ROWS))], kind, ROWS)
    body, width = cells.filter(pl.col("line") >= start.first_line), cells.width - 1

    def loaders() -> Iterator[Callable[[], Chunk]]:
        for part in body.iter_slices(rows_a_chunk(width)) if len(body) else [body]:
            yield partial(Chunk, part, part.drop("line"))

    return table_from(start, width, len(body), loaders, ROWS)
