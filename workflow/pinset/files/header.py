"""Finding where a table starts: its header, or its first row if it has none."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pinset.files.errors import InputError
from pinset.files.names import key, listed
from pinset.files.table import SAMPLE_ROWS, Cells, Loaders, Numbering, Row, Table, padded

TITLE_ROWS = 30
FIRST_ROWS = TITLE_ROWS + SAMPLE_ROWS
CERTAIN_HEADER, CERTAIN_DATA, LIKELY_DATA = 3, 10, 3


@dataclass(frozen=True, kw_only=True)
class TableKind:
    """What a kind of table looks like. This is all that the readers know of games and cards."""

    header: Callable[[Cells], int]
    """How many of a row's cells are headings that pinset knows."""
    data: Callable[[Cells], int]
    """How much of a row reads as data, in marks or words."""
    expected: str
    """What such a table holds, for a message."""
    advice: Callable[[Sequence[Row]], str]
    """A `--role` to try on rows that were not understood, the first being their headings."""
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
    worksheet_roles: Cells = ("week", "date")
    """If several worksheets have none of these roles, each one's name takes the first."""

    def headings(self, cells: Cells) -> int:
        wanted = set(map(key, self.wanted)) - {""}
        return self.header(cells) + sum(key(cell) in wanted for cell in cells)


class Start(NamedTuple):
    titles: list[Row]
    header: Row | None
    rows: list[Row]
    merit: tuple[int, ...]
    """Of two ways to cut a file into cells, the better has more."""

    @property
    def first_line(self) -> int:
        return self.header.last_line + 1 if self.header else self.rows[0].line


def could_be_under(header: Row, row: Row, kind: TableKind) -> bool:
    """Whether a row could be data in the table that this header opens."""
    amount = 0 if kind.headings(row.cells) else kind.data(row.cells)
    return amount >= CERTAIN_DATA or (amount >= LIKELY_DATA and row.filled == header.filled)


def with_header(rows: list[Row], kind: TableKind) -> Start | None:
    """The best header that comes before any of its data."""
    best, data_seen = None, False
    for place, row in enumerate(rows[:TITLE_ROWS]):
        headings = kind.headings(row.cells)
        if best and best.header and could_be_under(best.header, row, kind):
            break
        data_seen = data_seen or (not headings and kind.data(row.cells) >= CERTAIN_DATA)
        start = Start(rows[:place], row, rows[place + 1 :], (2, headings, row.filled))
        if headings >= (CERTAIN_HEADER if data_seen else 1):
            best = start if best is None or start.merit > best.merit else best
    return best


def without_header(rows: list[Row], kind: TableKind) -> Start | None:
    """The rows as a table with no heading that pinset knows, or None if they are not one."""
    amounts = [kind.data(row.cells) for row in rows]
    if not any(amounts):
        return None
    sure = next(row for row, amount in zip(rows, amounts, strict=True) if amount)
    first = next(
        n for n, row in enumerate(rows) if row is sure or kind.resembles(row.cells, sure.cells)
    )
    # A title is short. A full row above the data is a header that we do not know, or bad data.
    full = max(2, sure.filled / 2)
    is_full = [row.filled >= full and not kind.is_title(row.cells) for row in rows[:first]]
    kept = is_full.index(True) if any(is_full) else first
    titles, header = rows[:kept], None
    if kept < first and not is_bad_data(rows[kept], rows[first:], kind):
        if not kind.forced:
            return None
        if kind.keeps_any_header:
            kept = max(range(kept, first), key=lambda place: (rows[place].filled, place))
            titles, header = rows[:kept], rows[kept]
        else:
            titles = rows[: kept + 1]
        kept += 1
    mostly_data = 2 * sum(map(bool, amounts)) >= len(rows) - first
    if not kind.forced and not (mostly_data and max(amounts) >= (LIKELY_DATA if first else 1)):
        return None
    # A separator that parts few of the rows is only a letter in someone's name.
    parts_most_rows = 2 * sum(len(row.cells) > 1 for row in rows[kept:]) > len(rows[kept:])
    return Start(titles, header, rows[kept:], (1, parts_most_rows, sum(amounts)))


def is_bad_data(row: Row, below: list[Row], kind: TableKind) -> bool:
    names_below = {key(other.cells[0]) for other in below} - {""}
    return bool(kind.data([" ".join(row.cells[1:])])) or key(row.cells[0]) in names_below


def starts(cuts: Sequence[list[Row]], kind: TableKind) -> Iterator[tuple[int, Start]]:
    for place, rows in enumerate(cuts):
        if start := with_header(rows, kind) or without_header(rows, kind):
            yield place, start


def find_start(
    cuts: Sequence[list[Row]], kind: TableKind, numbering: Numbering
) -> tuple[int, Start]:
    """Of some ways to cut a file's first lines into cells, which fits best, and how it starts."""
    if not any(cuts):
        raise InputError(f"the file is empty; expected {kind.expected}")
    if not (options := list(starts(cuts, kind))):
        rows = max(cuts, key=lambda rows: max((row.filled for row in rows[:TITLE_ROWS]), default=0))
        found = max(rows[:TITLE_ROWS], key=lambda row: row.filled)
        raise InputError(
            f"found {listed(found.cells, most=30)} on {numbering.where_is(found.line)}, "
            f"but expected {kind.expected}. {kind.advice(rows[rows.index(found) :])}"
        )
    place, start = max(options, key=lambda option: option[1].merit)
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


def table_from(
    start: Start, width: int, lines: int, loaders: Loaders, numbering: Numbering
) -> Table:
    return Table(
        header=start.header and padded(start.header, width),
        headed_width=min(width, len(start.header.cells)) if start.header else 0,
        sample=[padded(row, width) for row in start.rows[:SAMPLE_ROWS]],
        passed_over=[row.line for row in start.titles],
        width=width,
        lines=lines,
        loaders=loaders,
        numbering=numbering,
        titles=tuple(" ".join(" ".join(row.cells).split()) for row in start.titles),
    )
