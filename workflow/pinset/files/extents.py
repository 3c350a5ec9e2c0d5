"""Measuring how far a worksheet's cells reach, by scanning its XML.

fastexcel holds the whole rectangle around a worksheet's cells, and aborts the process if it
cannot. One stray cell makes that rectangle vast, so a worksheet is measured before it is loaded.
"""

import re
from functools import cache
from typing import NamedTuple

XLSX_PLACED_CELL = rb'<c r="([A-Za-z]++)([0-9]++)"[^>]*+(?<!/)>(?!</)'
"""Matches a filled cell that opens with its address, and captures the letters and the digits."""
XLSX_UNPLACED_CELL = rb'c(?:(?<=:c)|(?<=<c)(?! r="[A-Za-z]))[\s/>]'
"""Matches a cell whose tag does not open with its address, or has a namespace prefix."""
XLSX_TAG = (
    rb"<(?:[\w.-]++:)?(row|c)(?=[\s/>])"
    rb"""(?:[^>]*?\sr\s*=\s*["']([A-Za-z]*+)([0-9]++))?"""
    rb"[^>]*+>((?<=/>)|</)?"
)
"""Matches a row or a cell, and captures its tag's name, the letters and the digits of its address,
and a last group that is None unless the element is empty."""
ODS_TAG = rb"<table:(?:covered-)?table-(row|cell)([\s/][^<>]*|)>"
"""Matches a row or a cell, and captures which of the two it is, and its attributes."""
ODS_REPEATED = rb"""-repeated\s*=\s*["']([0-9]+)"""
"""Matches the attribute that says how many rows or cells one tag stands for."""


class Extent(NamedTuple):
    """The size of the rectangle from A1 to a worksheet's last filled row and column."""

    rows: int
    columns: int
    filled: int
    """How many cells of the rectangle hold anything."""


@cache
def column_number(letters: bytes) -> int:
    """Return the number, from 1, of the column that a spreadsheet names by these letters.

    >>> column_number(b"C"), column_number(b"AA")
    (3, 27)
    """
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number


def xlsx_extent(xml: bytes) -> Extent:
    """Return how far the filled cells reach in the XML of an .xlsx worksheet.

    Nearly every program opens each cell with its address, and a search for addresses is far
    quicker than a walk through every tag.
    """
    if re.search(XLSX_UNPLACED_CELL, xml):
        return walked_extent(xml)
    row_digits = {b"0"}
    column_letters = {b""}
    filled = 0
    for cell in re.finditer(XLSX_PLACED_CELL, xml):
        letters, digits = cell.groups()
        column_letters.add(letters)
        row_digits.add(digits)
        filled += 1
    return Extent(max(map(int, row_digits)), max(map(column_number, column_letters)), filled)


def walked_extent(xml: bytes) -> Extent:
    """Return how far an .xlsx worksheet's filled cells reach, by walking through every tag.

    A row or a cell that does not give its address follows the one before it.
    """
    last_row = last_column = filled = 0
    row = column = 0
    for tag in re.finditer(XLSX_TAG, xml):
        name, letters, digits, empty_ending = tag.groups()
        if name == b"row":
            row = int(digits) if digits else row + 1
            column = 0
            continue
        column = column_number(letters) if letters else column + 1
        if empty_ending is None:
            last_row = max(last_row, int(digits) if digits else row)
            last_column = max(last_column, column)
            filled += 1
    return Extent(last_row, last_column, filled)


def ods_extent(xml: bytes) -> Extent:
    """Return how far the filled cells reach in the XML of an .ods worksheet.

    One tag may stand for many equal cells. All of them count towards the last row and column. But
    they add only one to the number of filled cells, since they take the room of one in the file.
    """
    last_row = last_column = filled = 0
    row = column = 0
    for tag in re.finditer(ODS_TAG, xml):
        name, attributes = tag.groups()
        repeated = re.search(ODS_REPEATED, attributes)
        times = int(repeated[1]) if repeated else 1
        if name == b"row":
            row += times
            column = 0
            continue
        column += times
        if b"value" in attributes or b"formula" in attributes:
            last_row = row
            last_column = max(last_column, column)
            filled += 1
    return Extent(last_row, last_column, filled)
