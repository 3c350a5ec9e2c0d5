"""A row of a user's file, and how a message says where that row is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from pinset.files.names import listed

Cells = Sequence[str]

SAMPLE_ROWS = 100
"""How many of a table's first rows are looked at to tell what its columns hold."""


class Row(NamedTuple):
    """One row of a file: its cells as text, and the lines on which it starts and ends.

    The two lines differ only if a quoted cell holds a line break.
    """

    line: int
    last_line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        """Return how many of the row's cells are not blank."""
        return sum(bool(cell.strip()) for cell in self.cells)

    @property
    def text(self) -> str:
        """Return the row's cells as one line of text, with single spaces between the words."""
        return " ".join(" ".join(self.cells).split())


def padded(row: Row, width: int) -> Row:
    """Return a row with exactly `width` cells, by adding blank cells or dropping the last ones."""
    return row._replace(cells=(row.cells + [""] * width)[:width])


@dataclass(frozen=True)
class Numbering:
    """How a table's lines are known to the person who has the file open.

    >>> weeks = Numbering("row", worksheets=("Week 1", "Week 2"), offsets=(0, 10))
    >>> Numbering("line").where_is(17), weeks.where_is(17)
    ('line 17', "worksheet 'Week 2', row 7")
    """

    word: str
    """What the user calls a line: "line" in a text file, and "row" in a worksheet."""
    worksheets: tuple[str, ...] = ()
    """The names of the worksheets that the table stacks, if messages are to name them."""
    offsets: tuple[int, ...] = (0,)
    """What is added to each worksheet's row numbers, so that `line` counts up through them all."""

    def worksheet_of(self, line: pl.Expr) -> pl.Expr:
        """Return which of the table's worksheets each line is in, counting from 0.

        A table may be several worksheets, one below another, and `line` counts up through them all.
        With the offsets (0, 10), lines 1 to 10 are in worksheet 0, and the rest in worksheet 1.
        """
        offsets = pl.lit(pl.Series(self.offsets[1:], dtype=pl.UInt32))
        return offsets.search_sorted(line.cast(pl.UInt32))

    def where(self, line: pl.Expr) -> pl.Expr:
        """Return each line as a message names it: "line 7", or "worksheet 'Week 2', row 7"."""
        if not self.worksheets:
            return pl.concat_str(pl.lit(f"{self.word} "), line)
        place = self.worksheet_of(line)
        names = pl.Series([f"worksheet {listed([name])}, " for name in self.worksheets])
        row = line - pl.lit(pl.Series(self.offsets)).gather(place)
        return pl.concat_str(pl.lit(names).gather(place), pl.lit(f"{self.word} "), row)

    def where_is(self, line: int) -> str:
        """Return one line as a message names it: "line 7", or "worksheet 'Week 2', row 7"."""
        return str(pl.select(self.where(pl.lit(line))).item())


LINES = Numbering("line")
ROWS = Numbering("row")


def problem_text(where: pl.Expr, cause: pl.Expr, part: pl.Expr | None = None) -> pl.Expr:
    """Return each problem as users see it, such as "line 7, frame 2: 5 pins down with …".

    There `where` is "line 7", `part` is "frame 2", and `cause` is the rest. The result is null
    where the cause is null.
    """
    if part is not None:
        where = pl.concat_str(where, part, separator=", ", ignore_nulls=True)
    return pl.concat_str(where, cause, separator=": ")
