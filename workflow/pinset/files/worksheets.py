"""Writing tables as the worksheets of an Excel workbook."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, time
from functools import partial
from tempfile import TemporaryDirectory
from typing import BinaryIO

import polars as pl
import xlsxwriter  # type: ignore[import-untyped]
from wcwidth import wcswidth
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from pinset.files.cells import as_text
from pinset.files.errors import InputError, printable
from pinset.files.writers import Ready, Writer

Value = bool | int | float | datetime | str | None
"""What a cell becomes in a workbook."""

LARGEST_EXACT = 2**53
"""A workbook's numbers are floats, which hold every integer up to this."""
MOST_DIGITS = 15
PLAIN_NUMBER = re.compile(r"(?!-0$)-?(?:0|[1-9][0-9]*)(?:\.[0-9]{0,8}[1-9])?")
"""A number as a spreadsheet writes it back: no plus, no exponent, no zero to spare."""
DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?: [0-9]{2}:[0-9]{2}:[0-9]{2})?")
FIRST_DATE = datetime(1900, 3, 1)
"""Spreadsheets disagree about the days before this."""


def values(cells: pl.Series) -> list[Value]:
    if cells.dtype == pl.Boolean:
        return cells.to_list()
    texts = as_text(cells)
    if cells.dtype.is_decimal():
        texts = texts.str.replace(r"\.0*$|(\.[0-9]*[1-9])0+$", "${1}")
    read = from_integer if cells.dtype.is_integer() else from_text
    if cells.dtype.is_float():
        read = from_float
    known = {text: read(text) for text in texts.drop_nulls().unique()}
    return [known.get(text) for text in texts]


def from_integer(text: str) -> Value:
    return int(text) if abs(int(text)) <= LARGEST_EXACT else text


def from_float(text: str) -> Value:
    return float(text) if math.isfinite(float(text)) else text


def from_text(text: str) -> Value:
    """A number or a date if nothing is lost by that, and otherwise the text.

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
"""Below the header."""
LONGEST_CELL = 32_767
FIRST_ROUNDED = 10**11
"""From here on, Excel shows an integer as 1E+11 unless it has a format."""
NARROWEST, WIDEST, MARGIN = 4, 60, 2
ROWS_MEASURED = 1_000
"""Of each chunk, for the columns' widths."""
INSTEAD = "write a .csv or .parquet file instead"
CREATED = datetime(1980, 1, 1)
"""In place of the time of writing, so that the same tables always give the same bytes."""


@contextmanager
def open_workbook(file: BinaryIO) -> Iterator[xlsxwriter.Workbook]:
    """A workbook to add each `Worksheet` to. Its rows wait on disk until the block ends well."""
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
    file.write(packed.getvalue())


@contextmanager
def workbook_writer(file: BinaryIO, names: Sequence[str], rows: int | None) -> Iterator[Writer]:
    """A workbook of one worksheet."""
    check_rows(rows or 0)
    with open_workbook(file) as book:
        yield Writer(Worksheet(book, "pinset", names).prepare)


def check_rows(rows: int) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            f"a worksheet holds {MOST_ROWS:,} rows below its header, and this table has more; "
            + INSTEAD
        )


def width_of(value: Value) -> int:
    text = str(value).removesuffix(" 00:00:00") if value is not None else ""
    if isinstance(value, float):
        text = text[:11]  # all that Excel shows
    return wcswidth(printable(text[:WIDEST]))


class Worksheet:
    """One table, under a bold header that stays in view."""

    def __init__(
        self, book: xlsxwriter.Workbook, title: str, names: Sequence[str], *, rounded: bool = False
    ) -> None:
        """If `rounded`, a fraction shows two places, unless that would make it look whole."""
        self.decimals = book.add_format({"num_format": "0.0#"}) if rounded else None
        self.sheet = book.add_worksheet(title)
        self.date = book.add_format({"num_format": "yyyy-mm-dd"})
        self.moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self.every_digit = book.add_format({"num_format": "0"})
        self.rows = 0
        self.widths = [NARROWEST] * len(names)
        bold = book.add_format({"bold": True})
        for column, name in enumerate(names):
            self.write_text(column, name, bold)
        self.widen([width_of(name) for name in names])
        self.sheet.freeze_panes(1, 0)

    def fit_to_paper(self) -> None:
        """One page wide, with the title and the header on every page."""
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)
        self.sheet.repeat_rows(0)
        self.sheet.hide_gridlines(0)  # 0 shows them, on paper too
        self.sheet.set_header("&C&B&A")
        self.sheet.set_footer("&C&P / &N")

    def prepare(self, chunk: pl.DataFrame) -> Ready:
        columns = [values(cells) for cells in chunk]
        widths = [max(map(width_of, set(cells[:ROWS_MEASURED])), default=0) for cells in columns]
        return partial(self.write, columns, widths)

    def write(self, columns: list[list[Value]], widths: list[int]) -> None:
        check_rows(self.rows + len(columns[0]))
        self.widen(widths)
        for row in zip(*columns, strict=True):
            self.rows += 1
            for column, value in enumerate(row):
                if value is not None:
                    self.write_cell(column, value)

    def widen(self, widths: list[int]) -> None:
        self.widths = list(map(max, self.widths, widths))
        for column, width in enumerate(self.widths):
            self.sheet.set_column(column, column, min(width, WIDEST) + MARGIN)

    def write_cell(self, column: int, value: str | float | datetime) -> None:
        match value:
            case str():
                self.write_text(column, value)
            case bool():
                self.sheet.write_boolean(self.rows, column, value)
            case datetime():
                style = self.date if value.time() == time() else self.moment
                self.sheet.write_datetime(self.rows, column, value, style)
            case int() if abs(value) >= FIRST_ROUNDED:
                self.sheet.write_number(self.rows, column, value, self.every_digit)
            case float() if self.decimals and not round(value, 2).is_integer():
                self.sheet.write_number(self.rows, column, value, self.decimals)
            case _:
                self.sheet.write_number(self.rows, column, value)

    def write_text(self, column: int, text: str, style: object = None) -> None:
        # Unlike `write`, `write_string` never makes a formula or a link. It tells of a cut.
        if self.sheet.write_string(self.rows, column, text, style):
            raise InputError(
                f"a worksheet's cell holds {LONGEST_CELL:,} characters, and the one in row "
                f"{self.rows + 1:,}, column {column + 1} would have more; {INSTEAD}"
            )
