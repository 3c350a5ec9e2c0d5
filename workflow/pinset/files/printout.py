"""Small tables, laid out on one worksheet that prints well as it is."""

import math
import re
import string
import textwrap
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import fmean
from typing import Any, NamedTuple

from wcwidth import wcswidth

from pinset.files.errors import printable

Cell = str | int | float | None


class Grid(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    names: Sequence[int] = (0,)
    """The columns that hold words. The rest hold figures."""


class Passage(NamedTuple):
    title: str
    tables: Sequence[Grid]
    note: str = ""
    is_abreast: bool = False
    """Whether the tables stand two abreast, or each is as wide as the page."""


class Printout(NamedTuple):
    title: str
    subtitle: str
    sections: Sequence[Passage]


# Widths are in steps across the page, and heights in points. A4 is the narrower paper and
# Letter the shorter, so a page that fits both is as wide as the one and as tall as the other.

STEP_PIXELS = 7
PAGE_WIDTH, PAGE_HEIGHT = 98, 705
HALVES = ((0, 48), (50, PAGE_WIDTH))
MARGINS = {"left": 0.5, "right": 0.5, "top": 0.45, "bottom": 0.6}
"""In inches."""
PADDING, GAP, TALLEST_ROW = 0.5, 6, 409
SHORT_NAME, LONG_NAME = 15, 25
"""Columns of words share their room by their cells' mean width, taken as between these."""
LONGEST_FOOTER = 100
"""Excel allows 255 characters, and an ampersand takes two."""

STYLES: dict[str, dict[str, Any]] = {
    "title": {"font_size": 18, "bold": True},
    "subtitle": {"font_size": 11},
    "section": {"font_size": 11, "bold": True},
    "note": {"font_size": 8, "italic": True},
    "heading": {"font_size": 8, "bold": True, "bg_color": "#E6E6E6", "bottom": 1},
    "row": {"font_size": 9, "bottom": 1, "bottom_color": "#CCCCCC"},
}
WORD_BREAK = re.compile(r" (?![0-9])")
"""Where a heading may start a new line: not within "Game 1"."""
LINE_SPACING, ROW_PADDING = 1.25, 0.75
POINTS_A_STEP = 10
"""In type of this size, a step holds an ordinary letter or a digit."""
LETTER_WIDTHS = (
    dict.fromkeys(string.ascii_uppercase, 1.25)
    | dict.fromkeys("MWmw@%", 1.75)
    | dict.fromkeys("Ifijlrt .,'-", 0.65)
)
"""Where an ordinary letter's is 1."""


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


def printed(value: Cell) -> str:
    return "" if value is None else printable(str(value))


def steps_of(text: str, style: str) -> float:
    """How wide a text is, rather over than under."""
    letters = wcswidth(text) + sum(LETTER_WIDTHS.get(letter, 1) - 1 for letter in text)
    return float(letters * STYLES[style]["font_size"] / POINTS_A_STEP)


def height_of(box: Box) -> float:
    """A spreadsheet does not fit a row to its merged cells, so their lines are counted here."""
    text, room, lines = printed(box.value), box.right - box.left - PADDING, 1
    if (width := steps_of(text, box.style)) > room:
        lines = len(textwrap.wrap(text, max(1, int(len(text) * room / width))))
    return float(lines * STYLES[box.style]["font_size"] * LINE_SPACING + ROW_PADDING)


def line_of(boxes: Sequence[Box]) -> Line:
    return Line(boxes, min(TALLEST_ROW, max(map(height_of, boxes))))


def across(text: str, style: str, align: str = "left") -> Line:
    return line_of([Box(0, PAGE_WIDTH, text, style, align)])


def edges_of(tables: Sequence[Grid], width: int) -> list[int]:
    """Where alike tables' columns meet. Figures get what they need, and words share the rest."""
    first, figures, words = tables[0], {}, {}
    for column, heading in enumerate(first.headings):
        texts = {printed(row[column]) for table in tables for row in table.rows}
        needs = [steps_of(text, "row") for text in texts]
        if column in first.names:
            words[column] = min(max(fmean(needs or [0]), SHORT_NAME), LONG_NAME)
        else:
            needs += [steps_of(word, "heading") for word in WORD_BREAK.split(heading)]
            figures[column] = min(math.ceil(max(needs)) + 1, width // len(first.headings))
    share = (width - sum(figures.values())) / sum(words.values())
    widths = figures | {column: usual * share for column, usual in words.items()}
    return [round(edge) for edge in accumulate(map(widths.__getitem__, sorted(widths)), initial=0)]


def boxes_of(table: Grid, edges: Sequence[int], left: int) -> list[list[Box]]:
    """The headings, and then each row."""
    rows = [("heading", table.headings), *(("row", row) for row in table.rows)]
    return [
        [
            Box(left + start, left + end, cell, style, "left" if n in table.names else "center")
            for n, (cell, (start, end)) in enumerate(zip(row, pairwise(edges), strict=True))
        ]
        for style, row in rows
    ]


def blocks_of(section: Passage) -> Iterator[list[Line]]:
    """The lines of each table, or of two tables abreast. The first line is the headings."""
    places = HALVES if section.is_abreast else ((0, PAGE_WIDTH),)
    edges = edges_of(section.tables, places[0][1])
    for first in range(0, len(section.tables), len(places)):
        abreast = [
            boxes_of(table, edges, left)
            for table, (left, _) in zip(section.tables[first:], places, strict=False)
        ]
        yield [
            line_of([box for rows in abreast if n < len(rows) for box in rows[n]])
            for n in range(max(map(len, abreast)))
        ]


def height(lines: Sequence[Line]) -> float:
    return sum(line.height for line in lines)


def pages_of(printout: Printout) -> list[list[Line]]:
    """A table is split only if no page could hold it, and then its headings are repeated."""
    titles = [(printout.title, "title"), (printout.subtitle, "subtitle")]
    pages = [[across(text, style, "center") for text, style in titles]]
    for section in printout.sections:
        above = [across(section.title, "section")]
        above += [across(section.note, "note")] if section.note else []
        for headings, *rows in blocks_of(section):
            start, above = [Line([], GAP), *above, headings], []
            together = start + (rows if height(start + rows) <= PAGE_HEIGHT else rows[:1])
            if height(pages[-1] + together) > PAGE_HEIGHT:
                pages.append([])
            pages[-1] += start
            for row in rows:
                if height([*pages[-1], row]) > PAGE_HEIGHT:
                    pages.append([headings])
                pages[-1].append(row)
    return pages


def add_printout(book: Any, name: str, printout: Printout) -> None:
    """Add a worksheet to a book from `open_workbook`, as the one at which the book opens."""
    sheet, pages = book.add_worksheet(name), pages_of(printout)
    lines = [line for page in pages for line in page]
    # The tables share the worksheet's columns, so there is one between each two edges of any.
    edges = sorted({edge for line in lines for box in line.boxes for edge in (box.left, box.right)})
    column_at = {edge: column for column, edge in enumerate(edges)}
    for column, (left, right) in enumerate(pairwise(edges)):
        sheet.set_column_pixels(column, column, (right - left) * STEP_PIXELS)
    formats = {
        (style, align): book.add_format(
            {"align": align, "valign": "vcenter", "text_wrap": True, **properties}
        )
        for style, properties in STYLES.items()
        for align in ("left", "center")
    }
    for row, line in enumerate(lines):
        sheet.set_row(row, line.height)
        if not line.boxes:
            sheet.write_blank(row, 0, None, formats["note", "left"])  # or the height is not kept
        for box in line.boxes:
            first, last = column_at[box.left], column_at[box.right] - 1
            style = formats[box.style, box.align]
            if first < last:
                sheet.merge_range(row, first, row, last, None, style)
            if isinstance(box.value, str):
                sheet.write_string(row, first, printable(box.value), style)  # never a formula
            else:
                sheet.write(row, first, box.value, style)

    footer = printable(f"{printout.subtitle}: {printout.title}")[:LONGEST_FOOTER]
    footer = f"&L{footer.replace('&', '&&')}&RPage &P of {len(pages)}"
    sheet.set_footer(footer, {"margin": 0.3})
    sheet.set_start_page(1)
    sheet.set_h_pagebreaks(list(accumulate(map(len, pages[:-1]))))
    sheet.set_portrait()
    sheet.set_margins(**MARGINS)
    sheet.center_horizontally()
    sheet.fit_to_pages(1, 0)
    sheet.hide_gridlines(2)
    sheet.activate()
