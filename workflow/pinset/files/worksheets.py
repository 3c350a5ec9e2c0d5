"""Writing tables as the worksheets of an Excel workbook."""

import io
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, time
from functools import partial
from itertools import zip_longest
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, NamedTuple
from zipfile import ZipFile

import polars as pl
import xlsxwriter  # type: ignore[import-untyped]
from wcwidth import wcswidth
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from pinset.errors import InputError, printable
from pinset.files.cells import as_text
from pinset.files.writers import Ready, Writer

Value = bool | int | float | datetime | str | None
"""What a cell becomes in a workbook."""

LARGEST_EXACT = 2**53
"""A workbook's numbers are floats, which hold every integer up to this."""
MOST_DIGITS = 15
"""A spreadsheet keeps this many digits of a number."""
PLAIN_NUMBER = re.compile(r"(?!-0$)-?(?:0|[1-9][0-9]*)(?:\.[0-9]{0,8}[1-9])?")
"""A number as a spreadsheet writes it back: no plus, no exponent, no zero to spare."""
DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?: [0-9]{2}:[0-9]{2}:[0-9]{2})?")
FIRST_DATE = datetime(1900, 3, 1)
"""Spreadsheets disagree about the days before this."""


def values(cells: pl.Series) -> list[Value]:
    """Return a column's cells as the values to store in a worksheet.

    A cell becomes a number or a date wherever nothing is lost by that.
    """
    if cells.dtype == pl.Boolean:
        return cells.to_list()
    texts = as_text(cells)
    if cells.dtype.is_decimal():  # drop the zeros that pad it: 1.50 is 1.5, and 2.00 is 2
        texts = texts.str.replace(r"\.0*$|(\.[0-9]*[1-9])0+$", "${1}")
    if cells.dtype.is_integer():
        read = from_integer
    elif cells.dtype.is_float():
        read = from_float
    else:
        read = from_text
    value_of = {text: read(text) for text in texts.drop_nulls().unique()}
    return [value_of.get(text) for text in texts]


def from_integer(text: str) -> Value:
    """Return the value to store in a worksheet for an integer that is given as text.

    That is the number, unless it is so long that a workbook would round it. It then stays text.
    """
    return int(text) if abs(int(text)) <= LARGEST_EXACT else text


def from_float(text: str) -> Value:
    """Return a float's text as a number, or as text if it is infinite or NaN."""
    return float(text) if math.isfinite(float(text)) else text


def from_text(text: str) -> Value:
    """Return text as a number or a date if nothing is lost by that, and otherwise as it is.

    Empty text gives None.

    >>> [from_text(text) for text in ("150", "12.5", "007", "1e5", "7/2")]
    [150, 12.5, '007', '1e5', '7/2']
    """
    if PLAIN_NUMBER.fullmatch(text) and sum(map(str.isdigit, text)) <= MOST_DIGITS:
        number = float(text) if "." in text else int(text)
        # Readers round a fraction to nine places, which shows a long number's binary error.
        return number if f"{number:.9f}".rstrip("0").rstrip(".") == text else text
    if DATE.fullmatch(text):
        with suppress(ValueError):  # no such day
            if (moment := datetime.fromisoformat(text)) >= FIRST_DATE:
                return moment
    return text or None


# From those values to a worksheet.


MOST_ROWS = 1_048_575
"""The most rows that a worksheet holds below its header."""
LONGEST_CELL = 32_767
"""The most characters that a worksheet's cell holds."""
FIRST_ROUNDED = 10**11
"""From here on, Excel shows an integer as 1E+11 unless it has a format."""
NARROWEST = 4
WIDEST = 60
MARGIN = 2
"""These three are a column's widths, in characters."""
ROWS_MEASURED = 1_000
"""How many rows of each chunk are looked at to set the columns' widths."""
INSTEAD = "write the table as a .csv or .parquet file instead"
CREATED = datetime(1980, 1, 1)
"""In place of the time of writing, so that the same tables always give the same bytes."""

Style = Mapping[str, Any]
"""The properties of one of XlsxWriter's formats."""
PLAIN: Style = {}
BOLD: Style = {"bold": True}


class Link(NamedTuple):
    """A cell that holds a formula, together with the value that the formula gives.

    The value is stored too, since pinset reads a workbook without working out its formulas.
    """

    formula: str
    value: str | int


class SheetColumn(NamedTuple):
    """One column of a worksheet that is to be written: its heading, width and cells' style."""

    heading: str
    width: int = NARROWEST + MARGIN
    """In characters. A longer heading widens it."""
    style: Style = PLAIN


@contextmanager
def open_workbook(file: BinaryIO) -> Iterator[xlsxwriter.Workbook]:
    """Give a new, empty workbook to fill, and write it to `file` when the `with` block ends.

    Until then its rows are kept in temporary files, to save memory. Nothing is written to `file` if
    the block raises an error.
    """
    # The archive is packed in memory: one that met a full disk would fail again, aloud, at exit.
    packed = io.BytesIO()
    with TemporaryDirectory(prefix="pinset-") as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        book = xlsxwriter.Workbook(packed, options)
        book.set_properties({"created": CREATED})
        try:
            yield book
            book.close()
        except FileCreateError as error:
            raise OSError(*error.args[0].args) from None
        finally:
            for sheet in book.worksheets():
                with suppress(OSError):
                    sheet.row_data_fh.close()
    file.write(packed.getvalue() if os.linesep == "\n" else as_on_unix(packed))


def as_on_unix(packed: BinaryIO) -> bytes:
    """Return a workbook's bytes as Unix would write them, so that every system gives the same file.

    XlsxWriter leaves line ends and file modes to the system.
    """
    repacked = io.BytesIO()
    with ZipFile(packed) as old, ZipFile(repacked, "w") as new:
        for part in old.infolist():
            text = old.read(part).replace(b"\r\n", b"\n")
            part.create_system = 3  # the zip format's number for Unix
            part.external_attr = 0o100600 << 16  # an ordinary file, for its owner alone
            new.writestr(part, text)
    return repacked.getvalue()


@contextmanager
def workbook_writer(file: BinaryIO, names: Sequence[str]) -> Iterator[Writer]:
    """Give a `Writer` of a workbook with one worksheet, whose columns have these names."""
    with open_workbook(file) as book:
        yield Writer(Worksheet(book, "pinset", map(SheetColumn, names)).prepare)


def check_rows(rows: int) -> None:
    """Refuse a table that has more rows than a worksheet can hold."""
    if rows > MOST_ROWS:
        raise InputError(
            f"a worksheet holds {MOST_ROWS:,} rows below its header, and this table has more; "
            + INSTEAD
        )


def width_of(value: Value) -> int:
    """Return how many characters wide a value looks in a worksheet's cell."""
    text = str(value).removesuffix(" 00:00:00") if value is not None else ""
    if isinstance(value, float):
        text = text[:11]  # all that Excel shows
    return wcswidth(printable(text[:WIDEST]))


def width_for(cells: Iterable[Value]) -> int:
    """Return the width of a column that fits these cells, up to `WIDEST`, with a margin."""
    return min(max(map(width_of, cells), default=0), WIDEST) + MARGIN


class Worksheet:
    """A worksheet that is being written, a row at a time from the top.

    If it is given columns, their headings are its first row, and stay in view as the user scrolls.
    """

    def __init__(
        self,
        book: xlsxwriter.Workbook,
        title: str,
        columns: Iterable[SheetColumn] = (),
        heading_style: Style = BOLD,
    ) -> None:
        """Add a worksheet named `title` to the workbook, and write the headings of any columns."""
        self.book = book
        self.sheet = book.add_worksheet(title)
        self.columns = list(columns)
        self.formats: dict[tuple[object, ...], Any] = {(): None}
        self.date = self.format({"num_format": "yyyy-mm-dd"})
        self.moment = self.format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self.every_digit = self.format({"num_format": "0"})
        self.decimals = None
        """A caller may set this to the format for numbers that are not whole at two places."""
        self.rows = 0
        """How many rows have been written, which is also the number of the last."""
        if self.columns:
            self.widen([width_for([column.heading]) for column in self.columns])
            for place, column in enumerate(self.columns):
                self.write(place, column.heading, {**column.style, **heading_style})
            self.rows += 1
            self.sheet.freeze_panes(1, 0)

    def format(self, style: Style) -> Any:
        """Return XlsxWriter's format for a style, adding it to the workbook on first use."""
        properties = tuple(style.items())
        if properties not in self.formats:
            self.formats[properties] = self.book.add_format(style)
        return self.formats[properties]

    def widen(self, widths: Sequence[int]) -> None:
        """Make each column at least as wide as its entry in `widths`."""
        for place, (column, width) in enumerate(zip(self.columns, widths, strict=True)):
            widened = column._replace(width=max(column.width, width))
            self.columns[place] = widened
            self.sheet.set_column(place, place, widened.width, self.format(widened.style))

    def fit_to_paper(self) -> None:
        """Set the worksheet to print one page wide, with its title and headings on every page."""
        self.sheet.fit_to_pages(1, 0)
        self.sheet.repeat_rows(0)
        self.sheet.hide_gridlines(0)  # 0 shows them, on paper too
        self.sheet.set_header("&C&B&A")  # centred, bold, the worksheet's name

    def prepare(self, chunk: pl.DataFrame) -> Ready:
        """Convert a chunk of rows to a worksheet's values, and return a function that writes them.

        Nothing is written until that function is called.
        """
        columns = [values(cells) for cells in chunk]
        widths = [width_for(set(cells[:ROWS_MEASURED])) for cells in columns]
        return partial(self.add_chunk, columns, widths)

    def add_chunk(self, columns: list[list[Value]], widths: list[int]) -> None:
        """Write more rows, given as a list of values for each column, and widen the columns."""
        check_rows(self.rows - 1 + len(columns[0]))
        self.widen(widths)
        for row in zip(*columns, strict=True):
            for place, value in enumerate(row):
                if type(value) is int and abs(value) < FIRST_ROUNDED:  # as most cells are
                    self.sheet.write_number(self.rows, place, value)
                elif value is not None:
                    self.write(place, value)
            self.rows += 1

    def add(self, cells: Sequence[Value | Link], extra: Style = PLAIN) -> None:
        """Write the next row of the worksheet, with one of `cells` in each column from the left.

        Every cell has its column's style, with the properties of `extra` on top. A blank cell has
        it too, so that what someone later types there looks like the rest.
        """
        for place, (cell, column) in enumerate(zip_longest(cells, self.columns)):
            style = {**column.style, **extra}
            if isinstance(cell, Link) and style.get("num_format") == "@":
                style["num_format"] = "General"  # as text, a formula stops once it is edited
            self.write(place, printable(cell) if isinstance(cell, str) else cell, style)
        self.rows += 1

    def write(self, place: int, value: Value | Link, style: Style = PLAIN) -> None:
        """Write one cell of the row that is being filled, in the column at index `place`.

        The value's type decides how it is stored. Text that is too long for a cell is refused.
        """
        row = self.rows
        look = self.format(style) if style else None
        match value:
            case str() if value:
                # Unlike `write`, `write_string` never makes a formula or a link. It tells of a cut.
                if self.sheet.write_string(row, place, value, look):
                    raise InputError(
                        f"a worksheet's cell holds {LONGEST_CELL:,} characters, and the one in row "
                        f"{row + 1:,}, column {place + 1} would have more; shorten it, or {INSTEAD}"
                    )
            case bool():
                self.sheet.write_boolean(row, place, value, look)
            case int():
                is_long = abs(value) >= FIRST_ROUNDED
                self.sheet.write_number(row, place, value, self.every_digit if is_long else look)
            case float():
                has_places = self.decimals and not round(value, 2).is_integer()
                self.sheet.write_number(row, place, value, self.decimals if has_places else look)
            case datetime():
                look = self.date if value.time() == time() else self.moment
                self.sheet.write_datetime(row, place, value, look)
            case Link(formula, stored):
                stored = printable(stored) if isinstance(stored, str) else stored
                self.sheet.write_formula(row, place, formula, look, stored)
            case _:
                self.sheet.write_blank(row, place, None, look)
