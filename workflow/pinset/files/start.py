"""Finding where a table starts among a file's first rows: at its header, or else at its first row.

Start reading at `TableKind`, and then at `start_of`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pinset.errors import InputError
from pinset.files.names import key, listed
from pinset.files.rows import SAMPLE_ROWS, Cells, Numbering, Row

TITLE_ROWS = 30
"""The header is sought among this many rows at the top of a file."""
FIRST_ROWS = TITLE_ROWS + SAMPLE_ROWS
LIKELY_DATA = 3
"""A row with this many marks, or words of cards, is likely to be data, but may be a title."""
CERTAIN_DATA = 10
"""A title hardly ever holds this many marks, or words of cards."""


@dataclass(frozen=True, kw_only=True)
class TableKind:
    """What a kind of table looks like. This is all that the readers know of games and cards."""

    header: Callable[[Cells], int]
    """How many of a row's cells are headings that pinset knows."""
    expected: str
    """What such a table holds, for a message."""
    data: Callable[[Cells], int] = lambda cells: 0
    """How much of a row reads as data, in marks or words."""
    resembles: Callable[[Cells, Cells], bool] = lambda cells, below: False
    """Whether a row could be data, however damaged, given a row of data from below it."""
    is_title: Callable[[Cells], bool] = lambda cells: False
    """Whether a row is a title, however many cells it fills."""
    wanted: Cells = ()
    """Headings that the user has named."""
    forced: bool = False
    """The user has said what the table holds, so its cells need not prove it."""
    keeps_any_header: bool = False
    """The user has given roles, so a header in any language still names the columns."""
    reads_json: bool = False
    """Text that looks like JSON is read as rows, and is not refused."""
    worksheet: str | None = None
    """The worksheet to read, of a workbook that has one of this name."""
    worksheet_roles: Cells = ("week", "date")
    """If several worksheets have none of these roles, each one's name takes the first."""

    def headings(self, cells: Cells) -> int:
        """Return how many of a row's cells are headings that pinset knows or the user has named."""
        wanted = set(map(key, self.wanted)) - {""}
        return self.header(cells) + sum(key(cell) in wanted for cell in cells)


class Start(NamedTuple):
    """A file's first rows, parted into the titles above the table, its header and its rows."""

    titles: list[Row]
    header: Row | None
    rows: list[Row]

    @property
    def first_line(self) -> int:
        """Return the number of the line on which the table's data begins.

        That is the line after the header or, if there is no header, the line of the first row.
        """
        return self.header.last_line + 1 if self.header else self.rows[0].line


def could_be_under(header: Row, row: Row, kind: TableKind) -> bool:
    """Say whether a row could be data in the table that this header opens.

    A row with a known heading is not data. A row with only a little data must also fill as many
    cells as the header does.

    `kind.data` measures a row's data, as its number of bowling marks or of words that describe
    cards.
    """
    if kind.headings(row.cells):
        return False
    amount = kind.data(row.cells)
    return amount >= CERTAIN_DATA or (amount >= LIKELY_DATA and row.filled == header.filled)


def has_words_above(row: Row, below: Row, kind: TableKind) -> bool:
    """Say whether a row that seems to hold a little data is really a header of unknown words.

    A heading such as "X" is spelt like a mark, so its row can pass for data. `kind` says what
    counts as data.

    `below` is the next row of data, and only the columns in which it has data are looked at. `row`
    is a header if most of its cells in those columns, and at least two, are words that are not
    data. A row that holds a whole number, or much data, is never a header.
    """
    if kind.data(row.cells) >= LIKELY_DATA or any(cell.strip().isdigit() for cell in row.cells):
        return False
    above = [cell for cell, data in zip(row.cells, below.cells, strict=False) if kind.data([data])]
    words = [cell for cell in above if any(map(str.isalpha, cell)) and not kind.data([cell])]
    return len(words) > max(1, len(above) / 2)


def start_of(rows: list[Row], kind: TableKind) -> Start:
    """Part a file's first rows into the titles, the header and the rows of data.

    `kind` says what the table's headings and data look like. The header is the row with the most
    known headings before any data. If no heading is known, the header is the row above the data,
    unless that row is a title. If no data is found either, the fullest row is taken for the header,
    so that a later message can say which columns it lacks.
    """
    header = place_of_known_header(rows, kind)
    if header is None:
        start = start_from_data(rows, kind)
        if start is not None:
            return start
        fullest = max(rows[:TITLE_ROWS], key=lambda row: row.filled)
        header = rows.index(fullest)
    return Start(titles=rows[:header], header=rows[header], rows=rows[header + 1 :])


def place_of_known_header(rows: list[Row], kind: TableKind) -> int | None:
    """Return the index of the row with the most known headings, or None if no row has any.

    `rows` are a file's first rows, and `kind` says which headings are known. The search stops at
    the first row that could be data under the best header so far.
    """
    header = None
    most_known = 0
    for place, row in enumerate(rows[:TITLE_ROWS]):
        if header is not None and could_be_under(rows[header], row, kind):
            break
        known = kind.headings(row.cells)
        if known > most_known:
            header = place
            most_known = known
    return header


def start_from_data(rows: list[Row], kind: TableKind) -> Start | None:
    """Find where a table starts when none of its headings is known, by looking for its data.

    `rows` are the file's first rows, and `kind` says what data looks like. The row just above the
    data is taken for the header, unless it looks like a title.

    Return None if less than half of the rows hold data, counting from the first that does. One row
    of data is enough if the user has said what the table holds.
    """
    data = [row for row in rows if kind.data(row.cells)]
    if len(data) > 1 and has_words_above(data[0], data[1], kind):
        data = data[1:]
    if not data:
        return None
    sure_row = data[0]
    is_mostly_data = 2 * len(data) >= len(rows) - rows.index(sure_row)
    if not (kind.forced or is_mostly_data):
        return None

    # A damaged row of data may stand above the first row that is sure to be data.
    first = next(
        place
        for place, row in enumerate(rows)
        if row is sure_row or kind.resembles(row.cells, sure_row.cells)
    )
    without_header = Start(titles=rows[:first], header=None, rows=rows[first:])
    if first == 0:
        return without_header
    above = rows[first - 1]
    is_title = above.filled < max(2, sure_row.filled / 2) or kind.is_title(above.cells)
    if is_title or (kind.forced and not kind.keeps_any_header):
        return without_header
    return Start(titles=rows[: first - 1], header=above, rows=rows[first:])


def merit(start: Start, kind: TableKind) -> tuple[int, ...]:
    """Return a rank for one way of cutting a file into cells. The greater rank is the better way.

    Known headings count first, and then the header's filled cells. With no known heading, what
    counts is whether most rows have several cells, and then how much data the rows hold.

    `start` is the file's first rows as one separator cuts them, such as a comma or a tab. Ranks are
    tuples, which are compared item by item.
    """
    if start.header and (known := kind.headings(start.header.cells)):
        return known, start.header.filled
    # A separator that parts few of the rows is only a letter in someone's name.
    parts_most_rows = 2 * sum(len(row.cells) > 1 for row in start.rows) > len(start.rows)
    return 0, parts_most_rows, sum(kind.data(row.cells) for row in start.rows)


def find_start(
    cuts: Sequence[list[Row]], kind: TableKind, numbering: Numbering
) -> tuple[int, Start]:
    """Choose the separator that best cuts a file into cells, and find where its table starts.

    `cuts` holds the file's first rows once for each separator that is tried. The result is the
    index of the best cut, and that cut's rows parted into titles, header and data. `kind` says what
    the table's headings and data look like. `numbering` names a row in a message.

    An empty file is refused. So is a file with a row above the header that could be data, as that
    row would be lost.
    """
    starts = {place: start_of(rows, kind) for place, rows in enumerate(cuts) if rows}
    if not starts:
        raise InputError(f"the file is empty; expected {kind.expected}")
    place = max(starts, key=lambda option: merit(starts[option], kind))
    start = starts[place]
    below = start.rows[0].cells if start.rows else []
    for row in start.titles:
        if start.header and (
            could_be_under(start.header, row, kind) or kind.resembles(row.cells, below)
        ):
            raise InputError(
                f"{numbering.where_is(row.line)} could be data "
                f"({listed(filter(str.strip, row.cells))}), but the header is below it, "
                f"on {numbering.where_is(start.header.line)}. Move it or delete it"
            )
    return place, start
