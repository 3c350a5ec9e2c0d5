"""Small tables, laid out on one worksheet that prints well as it is.

A `Printout` says what to print. `pages_of` lays it out as lines of boxes, and `print_on` writes
those to a worksheet. Widths are in steps across the page, each about as wide as a letter, and
heights are in points.
"""

import math
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from wcwidth import wcswidth

from pinset.errors import printable

if TYPE_CHECKING:
    from pinset.files.worksheets import Worksheet  # slow to load, and a page needs none

Cell = str | int | float


@dataclass
class Grid:
    """One small table to print, with its headings."""

    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    names: Sequence[int]
    """The numbers, from 0, of the columns that hold names or other words. The rest hold figures."""


@dataclass
class Passage:
    """One section of a printout: a title, any note, and tables that all have the same columns."""

    title: str
    tables: Sequence[Grid]
    note: str = ""


@dataclass
class Printout:
    """A whole document to print: its title and subtitle, and then its sections in order."""

    title: str
    subtitle: str
    sections: Sequence[Passage]


STEP_PIXELS = 7
"""The width of one step across the page."""
PAGE_WIDTH = 98
"""In steps. It fits A4, which is narrower than Letter."""
PAGE_HEIGHT = 705
"""In points. It fits Letter, which is shorter than A4."""
MARGINS = {"left": 0.5, "right": 0.5, "top": 0.45, "bottom": 0.6}
"""In inches."""
TALLEST_ROW = 409
"""Excel's limit, in points."""
LONGEST_FOOTER = 100
"""In characters. More would run into the page's number."""
FOOTER_BYTES = 2 * 255
"""Excel's limit, in UTF-16 and with the footer's codes."""

STYLES: dict[str, dict[str, Any]] = {
    "title": {"font_size": 18, "bold": True},
    "subtitle": {"font_size": 11},
    "gap": {"font_size": 4},
    "section": {"font_size": 11, "bold": True},
    "note": {"font_size": 8, "italic": True},
    "heading": {"font_size": 8, "bold": True, "bg_color": "#E6E6E6", "bottom": 1},
    "row": {"font_size": 9, "bottom": 1, "bottom_color": "#CCCCCC"},
}
MOST_UNBROKEN_HEADINGS = 8
"""A table with more columns wraps its headings, to leave room for the names."""
WORD_BREAK = re.compile(r" (?![0-9])")
"""Where a heading may start a new line: not within "Game 1"."""
LINE_SPACING = 1.25
"""The height of a line of text, as a multiple of its font size."""
ROW_PADDING = 0.75
"""In points."""


class Box(NamedTuple):
    """One cell on the page, whose `left` and `right` edges are in steps from the left margin.

    `style` is a key of `STYLES`.
    """

    left: int
    right: int
    value: Cell
    style: str
    align: str = "left"


class Line(NamedTuple):
    """One row of boxes across the page, with its height in points."""

    boxes: Sequence[Box]
    height: float


@lru_cache(maxsize=10_000, typed=True)
def steps_of(value: Cell, style: str) -> float:
    """Estimate how wide a value is when printed in one of the `STYLES`, in steps across the page.

    In 10-point type a letter takes one step, and a capital takes a third more.
    """
    text = printable(str(value))
    letters = wcswidth(text) + sum(map(str.isupper, text)) / 3
    return float(letters * STYLES[style]["font_size"] / 10)


def height_of(box: Box) -> float:
    """Estimate the height in points that a box needs, once its text is wrapped to its width.

    A spreadsheet does not fit a row to its merged cells, so their lines are counted here.
    """
    text = str(box.value)
    room = box.right - box.left
    width = steps_of(text, box.style)
    lines = 1
    if width > room:
        letters_a_line = max(1, int(len(text) * room / width))
        lines = len(textwrap.wrap(text, letters_a_line))
    return float(lines * STYLES[box.style]["font_size"] * LINE_SPACING + ROW_PADDING)


def line_of(boxes: Sequence[Box]) -> Line:
    """Return these boxes as one line, which is as tall as the tallest of them needs."""
    return Line(boxes, min(TALLEST_ROW, max(map(height_of, boxes))))


def full_width_line(text: str, style: str, align: str = "left") -> Line:
    """Return a line with one box of text that spans the page, such as a title or a note."""
    return line_of([Box(0, PAGE_WIDTH, text, style, align)])


def edges_of(tables: Sequence[Grid]) -> list[int]:
    """Return where each column starts on the page, and lastly where the final column ends.

    The `tables` all have the same columns, and are to line up. The result is in steps from the left
    margin, and a step is about as wide as a letter.

    A column of figures is as wide as it needs, up to an equal share of the page. The columns of
    words share the rest of the page equally.
    """
    headings, word_columns = tables[0].headings, tables[0].names
    is_crowded = len(headings) > MOST_UNBROKEN_HEADINGS
    figure_widths = {}
    for column, heading in enumerate(headings):
        if column in word_columns:
            continue
        needs = [steps_of(row[column], "row") for table in tables for row in table.rows]
        pieces = WORD_BREAK.split(heading) if is_crowded else [heading]
        needs += [steps_of(piece, "heading") for piece in pieces]
        figure_widths[column] = min(math.ceil(max(needs)) + 1, PAGE_WIDTH // len(headings))
    word_width = (PAGE_WIDTH - sum(figure_widths.values())) / len(word_columns)
    widths = [figure_widths.get(column, word_width) for column in range(len(headings))]
    return [round(edge) for edge in accumulate(widths, initial=0)]


def table_line(table: Grid, cells: Sequence[Cell], style: str, edges: Sequence[int]) -> Line:
    """Return a table's headings, or one of its rows, as a line of boxes to print.

    `cells` are the values, and `style` is a key of `STYLES`. `edges` says where each column starts,
    and lastly where the table ends, in steps from the left margin. Words are aligned to the left,
    and figures are centred.
    """
    boxes = []
    for column, cell in enumerate(cells):
        align = "left" if column in table.names else "center"
        boxes.append(Box(edges[column], edges[column + 1], cell, style, align))
    return line_of(boxes)


def total_height(lines: Sequence[Line]) -> float:
    """Return the height of these lines together, in points."""
    return sum(line.height for line in lines)


def pages_of(printout: Printout) -> list[list[Line]]:
    """Lay a printout out, and return the lines of each of its pages.

    A table that does not fit the rest of a page starts a new page.
    A table is split only if no page could hold it, and then its headings are repeated.
    """
    title = full_width_line(printout.title, "title", "center")
    subtitle = full_width_line(printout.subtitle, "subtitle", "center")
    pages = [[title, subtitle]]
    for section in printout.sections:
        section_lines = [full_width_line(section.title, "section")]
        if section.note:
            section_lines.append(full_width_line(section.note, "note"))
        edges = edges_of(section.tables)
        for table in section.tables:
            headings = table_line(table, table.headings, "heading", edges)
            rows = [table_line(table, row, "row", edges) for row in table.rows]
            opening = [full_width_line("", "gap"), *section_lines, headings]
            section_lines = []  # they stand above the section's first table only

            fits_one_page = total_height(opening + rows) <= PAGE_HEIGHT
            kept_together = opening + (rows if fits_one_page else rows[:1])
            if total_height(pages[-1] + kept_together) > PAGE_HEIGHT:
                pages.append([])
            pages[-1] += opening
            for row in rows:
                if total_height([*pages[-1], row]) > PAGE_HEIGHT:
                    pages.append([headings])
                pages[-1].append(row)
    return pages


def footer_of(text: str, pages: int) -> str:
    """Return a footer in Excel's codes: as much of the text as fits, and the page's number.

    An ampersand begins a code, so each one in the text is doubled. XlsxWriter takes &G for the code
    of a picture, even in &&G. So &B&B is put before such a G: it turns bold on and off again, and
    prints nothing.

    >>> footer_of("Bar&Grill & Co", 3)
    '&LBar&&&B&BGrill && Co&RPage &P of 3'
    """
    text = printable(text)[:LONGEST_FOOTER]
    while True:
        escaped = text.replace("&", "&&").replace("&&G", "&&&B&BG")
        footer = f"&L{escaped}&RPage &P of {pages}"
        if len(footer.encode("utf-16-le")) <= FOOTER_BYTES:
            return footer
        text = text[:-1]


def print_on(worksheet: "Worksheet", printout: Printout) -> None:
    """Write a printout on an empty worksheet, and set the worksheet up for the printer.

    The workbook will open at this worksheet.
    """
    pages = pages_of(printout)
    write_lines(worksheet, [line for page in pages for line in page])

    sheet = worksheet.sheet
    footer = footer_of(f"{printout.subtitle}: {printout.title}", len(pages))
    sheet.set_footer(footer, {"margin": 0.3})
    sheet.set_start_page(1)
    page_breaks = accumulate(len(page) for page in pages[:-1])
    sheet.set_h_pagebreaks(list(page_breaks))
    sheet.set_margins(**MARGINS)
    sheet.center_horizontally()
    sheet.fit_to_pages(1, 0)  # one page wide, and as many tall as it takes
    sheet.hide_gridlines(2)  # both on screen and on paper
    sheet.activate()


def write_lines(worksheet: "Worksheet", lines: Sequence[Line]) -> None:
    """Write each line of a printout as a row of an empty worksheet.

    A line is a row of boxes, each with one value. The boxes of different tables have different
    widths, but a worksheet has only one set of columns. So a new column starts wherever any box has
    an edge, and each box merges the cells that it spans.
    """
    sheet = worksheet.sheet
    boxes = [box for line in lines for box in line.boxes]
    edges = sorted({box.left for box in boxes} | {box.right for box in boxes})
    column_at = {edge: column for column, edge in enumerate(edges)}
    for column, (left, right) in enumerate(pairwise(edges)):
        sheet.set_column_pixels(column, column, (right - left) * STEP_PIXELS)
    for row, line in enumerate(lines):
        sheet.set_row(row, line.height)
        for box in line.boxes:
            first = column_at[box.left]
            last = column_at[box.right] - 1
            style = {"align": box.align, "valign": "vcenter", "text_wrap": True} | STYLES[box.style]
            if first < last:
                sheet.merge_range(row, first, row, last, None, worksheet.format(style))
            value = printable(box.value) if isinstance(box.value, str) else box.value
            worksheet.write(first, value, style)
        worksheet.rows += 1
