"""Small tables, laid out on one worksheet that prints well as it is."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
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
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    names: Sequence[int]
    """The columns that hold words. The rest hold figures."""


@dataclass
class Passage:
    title: str
    tables: Sequence[Grid]
    note: str = ""


@dataclass
class Printout:
    title: str
    subtitle: str
    sections: Sequence[Passage]


# Widths are in steps across the page, and heights in points. A4 is the narrower paper and
# Letter the shorter, so a page that fits both is as wide as the one and as tall as the other.

STEP_PIXELS = 7
PAGE_WIDTH, PAGE_HEIGHT = 98, 705
MARGINS = {"left": 0.5, "right": 0.5, "top": 0.45, "bottom": 0.6}
"""In inches."""
TALLEST_ROW = 409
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
"""More do not fit on one line and leave room for names."""
WORD_BREAK = re.compile(r" (?![0-9])")
"""Where a heading may start a new line: not within "Game 1"."""
LINE_SPACING, ROW_PADDING = 1.25, 0.75


class Box(NamedTuple):
    """A cell, from one step across the page to another."""

    left: int
    right: int
    value: Cell
    style: str
    align: str = "left"


class Line(NamedTuple):
    boxes: Sequence[Box]
    height: float


@lru_cache(maxsize=10_000, typed=True)
def steps_of(value: Cell, style: str) -> float:
    """Roughly how wide: in 10-point type a letter takes a step, and a capital a third more."""
    text = printable(str(value))
    letters = wcswidth(text) + sum(map(str.isupper, text)) / 3
    return float(letters * STYLES[style]["font_size"] / 10)


def height_of(box: Box) -> float:
    """A spreadsheet does not fit a row to its merged cells, so their lines are counted here."""
    text, room, lines = str(box.value), box.right - box.left, 1
    if (width := steps_of(text, box.style)) > room:
        lines = len(textwrap.wrap(text, max(1, int(len(text) * room / width))))
    return float(lines * STYLES[box.style]["font_size"] * LINE_SPACING + ROW_PADDING)


def line_of(boxes: Sequence[Box]) -> Line:
    return Line(boxes, min(TALLEST_ROW, max(map(height_of, boxes))))


def across(text: str, style: str, align: str = "left") -> Line:
    return line_of([Box(0, PAGE_WIDTH, text, style, align)])


def edges_of(tables: Sequence[Grid]) -> list[int]:
    """Where alike tables' columns meet. Figures get what they need, and words share the rest."""
    first, figures = tables[0], {}
    is_crowded = len(first.headings) > MOST_UNBROKEN_HEADINGS
    for n, heading in enumerate(first.headings):
        if n not in first.names:
            needs = [steps_of(row[n], "row") for table in tables for row in table.rows]
            pieces = WORD_BREAK.split(heading) if is_crowded else [heading]
            needs += [steps_of(piece, "heading") for piece in pieces]
            figures[n] = min(math.ceil(max(needs)) + 1, PAGE_WIDTH // len(first.headings))
    share = (PAGE_WIDTH - sum(figures.values())) / len(first.names)
    widths = [figures.get(n, share) for n in range(len(first.headings))]
    return [round(edge) for edge in accumulate(widths, initial=0)]


def lines_of(table: Grid, edges: Sequence[int]) -> Iterator[Line]:
    """The headings, and then each row."""
    for style, row in [("heading", table.headings), *(("row", row) for row in table.rows)]:
        boxes = [
            Box(left, right, cell, style, "left" if n in table.names else "center")
            for n, (cell, (left, right)) in enumerate(zip(row, pairwise(edges), strict=True))
        ]
        yield line_of(boxes)


def height(lines: Sequence[Line]) -> float:
    return sum(line.height for line in lines)


def pages_of(printout: Printout) -> list[list[Line]]:
    """A table is split only if no page could hold it, and then its headings are repeated."""
    titles = [(printout.title, "title"), (printout.subtitle, "subtitle")]
    pages = [[across(text, style, "center") for text, style in titles]]
    for section in printout.sections:
        above = [across(section.title, "section")]
        above += [across(section.note, "note")] if section.note else []
        edges = edges_of(section.tables)
        for table in section.tables:
            headings, *rows = lines_of(table, edges)
            start, above = [across("", "gap"), *above, headings], []
            together = start + (rows if height(start + rows) <= PAGE_HEIGHT else rows[:1])
            if height(pages[-1] + together) > PAGE_HEIGHT:
                pages.append([])
            pages[-1] += start
            for row in rows:
                if height([*pages[-1], row]) > PAGE_HEIGHT:
                    pages.append([headings])
                pages[-1].append(row)
    return pages


def footer_of(text: str, pages: int) -> str:
    """Return a footer in Excel's codes: as much of the text as fits, and the page's number.

    An ampersand begins a code, so the text's own are doubled. XlsxWriter takes even a doubled one
    before a G for a picture's code, so there bold is switched on and off to part the two.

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
    """Fill an empty worksheet, and make it the one at which its book opens."""
    sheet, pages = worksheet.sheet, pages_of(printout)
    lines = [line for page in pages for line in page]
    # The tables share the worksheet's columns, so there is one between each two edges of any.
    edges = sorted({edge for line in lines for box in line.boxes for edge in (box.left, box.right)})
    column_at = {edge: column for column, edge in enumerate(edges)}
    for column, (left, right) in enumerate(pairwise(edges)):
        sheet.set_column_pixels(column, column, (right - left) * STEP_PIXELS)
    for row, line in enumerate(lines):
        sheet.set_row(row, line.height)
        for left, right, value, kind, align in line.boxes:
            first, last = column_at[left], column_at[right] - 1
            style = {"align": align, "valign": "vcenter", "text_wrap": True, **STYLES[kind]}
            if first < last:
                sheet.merge_range(row, first, row, last, None, worksheet.format(style))
            worksheet.write(first, printable(value) if isinstance(value, str) else value, style)
        worksheet.rows += 1

    footer = footer_of(f"{printout.subtitle}: {printout.title}", len(pages))
    sheet.set_footer(footer, {"margin": 0.3})
    sheet.set_start_page(1)
    sheet.set_h_pagebreaks(list(accumulate(map(len, pages[:-1]))))
    sheet.set_margins(**MARGINS)
    sheet.center_horizontally()
    sheet.fit_to_pages(1, 0)
    sheet.hide_gridlines(2)
    sheet.activate()
