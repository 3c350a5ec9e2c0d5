"""Reading a workbook's worksheets, one or several, as a table."""

import fnmatch
import html
import io
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, partial, reduce
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import fastexcel
import polars as pl

from pinset.errors import InputError, past_limit
from pinset.files.atomic import Pathlike
from pinset.files.glance import xlsx_parts
from pinset.files.names import key, listed, made_room
from pinset.files.roles import AnyReading, Recognise
from pinset.files.table import (
    FIRST_ROWS,
    MAX_COLUMNS,
    ROWS,
    SAMPLE_ROWS,
    TITLE_ROWS,
    Chunk,
    Numbering,
    Start,
    Table,
    TableKind,
    find_start,
    padded,
    rows_a_chunk,
    rows_of,
    table_from,
)

MAX_BYTES, MAX_UNPACKED_BYTES, MAX_CELLS = 25_000_000, 250_000_000, 20_000_000
MAX_BLANK_CELLS = 4_000_000
"""A blank cell costs nothing in the file, and about 70 bytes in memory."""
AS_CSV = "save the worksheet as CSV"
CHOOSE = 'choose with --worksheet, which may be repeated or be a pattern such as "Week *"'
ERROR = "#ERROR"
MIDNIGHT = r"^([0-9]{4}-[0-9]{2}-[0-9]{2}) 00:00:00$"

XLSX_PLACED_CELL = rb'<c r="([A-Za-z]++)([0-9]++)"[^>]*+(?<!/)>(?!</)'
XLSX_UNPLACED_CELL = rb'c(?:(?<=:c)|(?<=<c)(?! r="[A-Za-z]))[\s/>]'
XLSX_ERROR = b' t="e"'
XLSX_TAG = (
    rb"<(?:[\w.-]++:)?(row|c)(?=[\s/>])"
    rb"""(?:[^>]*?\sr\s*=\s*["']([A-Za-z]*+)([0-9]++))?"""
    rb"[^>]*+>((?<=/>)|</)?"
)
"""A row or a cell: its tag's name, the letters and digits of its place, and whether it is empty."""
ODS_CONTENT = "content.xml"
ODS_SHEET = rb"(?s)(<table:table\s[^<>]*(?<!/)>)(.*?)(?=</table:table>|\Z)"
ODS_NAME = rb"""table:name\s*=\s*(["'])(.*?)\1"""
ODS_TAG = rb"<table:(?:covered-)?table-(row|cell)([\s/][^<>]*|)>"
ODS_REPEATED = rb"""-repeated\s*=\s*["']([0-9]+)"""
ODS_ERROR = rb'office:value-type="[^<>]*calcext:value-type="error"'
ODS_ERROR_AS_TEXT = f'office:value-type="string" office:string-value="{ERROR}"'.encode()
XLS_BYTES_A_CELL = 6
"""The least that a filled cell takes."""


# fastexcel holds the whole rectangle around a worksheet's cells, and aborts the process if it
# cannot. One stray cell makes that vast, so a worksheet is measured before it is loaded.


class Extent(NamedTuple):
    """From A1 to a worksheet's last filled row and column."""

    rows: int
    columns: int
    filled: int


class DamagedError(InputError):
    """What the worksheet holds is not known, so it may be the one meant."""


def refusal_of(name: str, extent: Extent) -> InputError | None:
    what, cells = worksheet_named(name), extent.rows * extent.columns
    advice = (
        f"it reaches row {extent.rows:,} and column {extent.columns:,}. "
        f"Delete any stray cell out there, or {AS_CSV}"
    )
    if cells > MAX_CELLS:
        return past_limit(what, MAX_CELLS, "cells", advice)
    if cells - extent.filled > MAX_BLANK_CELLS:
        return past_limit(what, MAX_BLANK_CELLS, "blank cells", advice)
    if extent.columns > MAX_COLUMNS:
        return past_limit(what, MAX_COLUMNS, "columns", advice)
    return None


@cache
def column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters.upper(), 0)


def xlsx_extent(sheet: bytes) -> Extent:
    """Nearly every program opens each cell with its place, and that is far quicker to search."""
    if re.search(XLSX_UNPLACED_CELL, sheet):
        return walked_extent(sheet)
    rows, columns, filled = {b"0"}, {b""}, 0
    for cell in re.finditer(XLSX_PLACED_CELL, sheet):
        columns.add(cell[1])
        rows.add(cell[2])
        filled += 1
    return Extent(max(map(int, rows)), max(map(column_number, columns)), filled)


def walked_extent(sheet: bytes) -> Extent:
    """A row or a cell that does not say where it is follows the one before."""
    rows = columns = filled = row = column = 0
    for tag in re.finditer(XLSX_TAG, sheet):
        name, letters, digits, is_empty = tag.groups()
        if name == b"row":
            row, column = int(digits) if digits else row + 1, 0
            continue
        column = column_number(letters) if letters else column + 1
        if is_empty is None:
            rows, columns = max(rows, int(digits) if digits else row), max(columns, column)
            filled += 1
    return Extent(rows, columns, filled)


def ods_extent(sheet: bytes) -> Extent:
    """One tag may stand for many cells. They count as one that is filled, as in the file's size."""
    rows = columns = filled = row = column = 0
    for tag in re.finditer(ODS_TAG, sheet):
        repeated = re.search(ODS_REPEATED, tag[2])
        times = int(repeated[1]) if repeated else 1
        if tag[1] == b"row":
            row, column = row + times, 0
            continue
        column += times
        if b"value" in tag[2] or b"formula" in tag[2]:
            rows, columns, filled = row, max(columns, column), filled + 1
    return Extent(rows, columns, filled)


def loadable_ods(archive: zipfile.ZipFile) -> tuple[bytes, dict[str, Extent]]:
    """The file without the cells of worksheets that are too large, since all load at once.

    It stores a failed formula as 0 or as empty text, which would pass for a score: mend that too.
    """
    extents = {}

    def loadable(sheet: re.Match[bytes]) -> bytes:
        opening, cells = sheet.groups()
        written = re.search(ODS_NAME, opening)
        name = html.unescape(written[2].decode()) if written else ""
        extents[name] = ods_extent(cells)
        if refusal_of(name, extents[name]):
            return opening
        return opening + re.sub(ODS_ERROR, ODS_ERROR_AS_TEXT, cells)

    return rewritten(
        archive, [ODS_CONTENT], lambda part: re.sub(ODS_SHEET, loadable, part)
    ), extents


def rewritten(
    archive: zipfile.ZipFile, parts: Collection[str], change: Callable[[bytes], bytes]
) -> bytes:
    mended = io.BytesIO()
    with zipfile.ZipFile(mended, "w") as copy:
        for name in archive.namelist():
            part = archive.read(name)
            copy.writestr(name, change(part) if name in parts else part)
    return mended.getvalue()


# Loading a worksheet.


def worksheet_named(name: str) -> str:
    return f"worksheet {listed([name])}"


def folded(name: str) -> str:
    return name.strip().casefold()


def with_errors(grid: pl.DataFrame, errors: list[fastexcel.CellError]) -> pl.DataFrame:
    """A formula that failed is read as empty, which would pass for a game not bowled."""
    rows = defaultdict(list)
    for error in errors:
        row, column = error.offset_position
        rows[column].append(row)
    return grid.with_columns(grid[:, column].scatter(rows[column], ERROR) for column in rows)


@contextmanager
def unheard_panics() -> Iterator[None]:
    """Rust writes of a panic straight to standard error, before Python can catch it."""
    with ExitStack() as stack:
        with suppress(OSError):  # standard error is closed
            kept = os.dup(2)
            stack.callback(os.close, kept)
            stack.callback(os.dup2, kept, 2)
            os.dup2(stack.enter_context(Path(os.devnull).open("wb")).fileno(), 2)
        yield


@contextmanager
def refusing_damage(message: str) -> Iterator[None]:
    """Damage surfaces as any of a dozen errors, or as a panic in Rust, which is no Exception."""
    try:
        with unheard_panics():
            yield
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:
        raise DamagedError(message) from None


class Workbook:
    """An open workbook, which keeps count of the worksheets that are `used`."""

    def __init__(self, path: Pathlike) -> None:
        self.path, self.used, self.hidden = path, set[str](), set[str]()
        self.refusals: dict[str, str] = {}
        """Why a worksheet could not be used, under its folded name."""
        self.unread: list[str] = []
        """What was not read of its settings, for the ledger of its scores."""
        self.cells = cache(self.load)
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise past_limit("the workbook", MAX_BYTES, "bytes", AS_CSV)
        with refusing_damage(
            "this is not a workbook, or it is damaged or has a password. "
            "If it is text, its name must end in .csv"
        ):
            data, self.extent = self.measured(data)
            self.reader = fastexcel.read_excel(data)
        self.names = self.reader.sheet_names

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def measured(self, data: bytes) -> tuple[bytes, Callable[[str], Extent]]:
        """The bytes that are safe to open, and how to find a worksheet's extent in their format."""

        def xls_extent(name: str) -> Extent:
            """The format has room for 65,536 rows of 256 cells, so it is safe to load."""
            sheet = self.reader.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            return Extent(sheet.height, sheet.width, len(data) // XLS_BYTES_A_CELL)

        if not data.startswith(b"PK"):
            return data, xls_extent
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise past_limit("the workbook", MAX_UNPACKED_BYTES, "bytes when unpacked", AS_CSV)
        if ODS_CONTENT in archive.namelist():
            loadable, extents = loadable_ods(archive)
            return loadable, lambda name: extents.get(name, Extent(0, 0, 0))
        parts = xlsx_parts(archive)
        # fastexcel refuses a worksheet for an error that is new to it, such as #SPILL!.
        if failed := [p for p in filter(None, parts.values()) if XLSX_ERROR in archive.read(p)]:
            data = rewritten(archive, failed, lambda part: part.replace(XLSX_ERROR, b' t="str"'))
        return data, lambda name: xlsx_extent(archive.read(parts[name]))

    def matching(self, wanted: str) -> list[str]:
        """The worksheet of this name, or else those that fit it, with `*` and `?` as in a shell."""
        names = [name for name in self.names if folded(name) == folded(wanted)]
        pattern = folded(wanted).replace("[", "[[]")
        names = names or [name for name in self.names if fnmatch.fnmatchcase(folded(name), pattern)]
        if not names:
            raise InputError(f"no worksheet is named {wanted!r}; found {listed(self.names, 30)}")
        return names

    def load(self, name: str) -> pl.DataFrame:
        """A worksheet's rows that are not blank, as a chunk has them."""
        with refusing_damage(f"{worksheet_named(name)} is damaged, and cannot be read"):
            if refusal := refusal_of(name, self.extent(name)):
                raise refusal
            sheet = self.reader.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            values, errors = sheet.to_arrow_with_errors()
        self.hidden |= set() if sheet.visible == "visible" else {name}
        grid = with_errors(pl.DataFrame(values), errors.errors if errors else [])
        # fastexcel drops blank columns at the left, but users count them in `--role`.
        margin = sheet.selected_columns[0].absolute_index if grid.width else 0
        columns = [pl.lit(None)] * margin + [pl.nth(place) for place in range(grid.width)]
        cells = grid.select(
            column.cast(pl.String).str.replace(MIDNIGHT, "$1").alias(str(place))
            for place, column in enumerate(columns)
        )
        filled = pl.any_horizontal(False, *(pl.col(c).str.contains(r"\S") for c in cells.columns))
        lines = pl.int_range(1, pl.len() + 1, dtype=pl.UInt32)
        return cells.with_columns(line=lines).filter(filled)


# Worksheets as a table.


@dataclass(frozen=True)
class LoadedSheet:
    name: str
    start: Start
    body: pl.DataFrame
    """The cells below the header, and `line`."""

    @property
    def headings(self) -> list[str]:
        return self.start.header.cells if self.start.header else []

    @property
    def keys(self) -> list[str]:
        """Of each heading up to the last that is filled in."""
        keys = list(map(heading_key, self.headings))
        return keys[: max((n for n, found in enumerate(keys, 1) if found), default=0)]


def heading_key(heading: str) -> str:
    return key(heading) or heading.strip()


def sheet_from(name: str, cells: pl.DataFrame, kind: TableKind) -> LoadedSheet:
    _, start = find_start([rows_of(cells.head(FIRST_ROWS))], kind, ROWS)
    return LoadedSheet(name, start, cells.filter(pl.col("line") >= start.first_line))


def in_columns_of(first: LoadedSheet, sheet: LoadedSheet) -> pl.DataFrame:
    """A worksheet's body, with each column where the first worksheet has that heading."""
    if sheet.keys == first.keys:
        return sheet.body
    places = {found: place for place, found in enumerate(sheet.keys) if found}
    unplaced = sheet.body.drop("line", *map(str, places.values()))
    if differing := {*sheet.keys, ""} ^ {*first.keys, ""}:
        headings = [*first.headings, *sheet.headings]
        cause = f"only one of them has {listed(h for h in headings if heading_key(h) in differing)}"
    elif any(map(pl.Series.count, unplaced)) or not (
        len(places) == sum(map(bool, sheet.keys)) == sum(map(bool, first.keys))
    ):
        cause = "their order differs, and some heading is blank or repeated"
    else:
        moved = {str(place): str(places[found]) for place, found in enumerate(first.keys) if found}
        return sheet.body.select("line", **moved)
    raise InputError(
        f"the worksheets {listed([first.name])} and {listed([sheet.name])} do not have the same "
        f"columns: {cause}. Give them the same headings, or read them one at a time"
    )


def table_of(sheets: Sequence[LoadedSheet], names_as: str | None = None) -> Table:
    """The worksheets one below another, perhaps with their names in a last column, so headed."""
    first = sheets[0]
    last_rows = [max(s.body["line"].tail(1), default=s.start.first_line) for s in sheets]
    offsets = tuple(accumulate(last_rows[:-1], initial=0))
    bodies = [
        in_columns_of(first, sheet).with_columns(pl.col("line") + offset, name=pl.lit(sheet.name))
        for sheet, offset in zip(sheets, offsets, strict=True)
    ]
    width = max(sheet.body.width for sheet in sheets) - 1
    body = pl.concat(bodies, how="diagonal")
    columns = [str(place) for place in range(width) if str(place) in body.columns]
    header = first.start.header and padded(first.start.header, len(columns))
    if names_as:
        body = body.rename({"name": str(len(columns))})
        columns.append(str(len(columns)))
        header = header and header._replace(cells=[*header.cells, names_as])
    body = body.select(*columns, "line")
    names = tuple(sheet.name for sheet in sheets)
    numbering = Numbering(ROWS.word, names, offsets) if len(sheets) > 1 else ROWS

    def loaders() -> Iterator[Callable[[], Chunk]]:
        for part in body.iter_slices(rows_a_chunk(len(columns))) if len(body) else [body]:
            yield partial(Chunk, part, part.drop("line"))

    start = first.start._replace(header=header, rows=rows_of(body.head(SAMPLE_ROWS)))
    return replace(
        table_from(start, len(columns), len(body), loaders, numbering),
        worksheet=first.name if len(sheets) == 1 else None,
        passed_over=[
            row.line + offset
            for sheet, offset in zip(sheets, offsets, strict=True)
            for row in sheet.start.titles
        ],
    )


def read_named(
    workbook: Workbook, wanted: Sequence[str], kind: TableKind, recognise: Recognise[AnyReading]
) -> tuple[Table, AnyReading]:
    """The worksheets that the user named, in the workbook's order."""
    chosen = {name for text in wanted for name in workbook.matching(text)}
    loaded = {name: workbook.cells(name) for name in workbook.names if name in chosen}
    sheets = []
    # A week that is still to be bowled may be an empty worksheet.
    for name in [name for name, cells in loaded.items() if len(cells)] or loaded:
        with naming(name):
            sheets.append(sheet_from(name, loaded[name], kind))
    whole, names = table_of(sheets), [sheet.name for sheet in sheets]
    with naming(names[0]):
        table, reading = recognise(whole)
    found_in = f"in {'worksheet' if len(names) == 1 else 'worksheets'} {listed(names)}"
    is_one_by_name = set(map(folded, wanted)) == {folded(names[0])}
    roles = kind.worksheet_roles
    if roles and not is_one_by_name and not any(map(reading.places.get, roles)):
        role, table = roles[0], table_of(sheets, names_as=roles[0])
        if table.header:
            table, reading = recognise(table)
        last = table.width - 1
        places = {other: tuple(n for n in ns if n != last) for other, ns in reading.places.items()}
        names_before = made_room(reading.names[:last], [role])
        reading = replace(reading, names=(*names_before, role), places=places | {role: (last,)})
        found_in += f", each one's name being its {role}"
    if len(workbook.names) > 1:
        reading = replace(reading, description=f"{reading.description}, {found_in}")
    workbook.used |= chosen
    return table, reading


def the_one(workbook: Workbook, kind: TableKind, recognise: Recognise[AnyReading]) -> str:
    """The only worksheet that holds this kind of table. A hidden one must be asked for."""
    found, refusals = [], []
    for name in workbook.names:
        try:
            cells = workbook.cells(name)
            with naming(name):
                recognise(table_of([sheet_from(name, cells, kind)]))
            found += [] if name in workbook.hidden else [name]
        except DamagedError:
            raise
        except InputError as error:
            refusals.append(str(error))
    if len(found) > 1:
        raise InputError(f"several worksheets could be read ({listed(found, 30)}); {CHOOSE}")
    if not found:
        raise InputError("; ".join(refusals[:3]) or f"every worksheet is hidden; {CHOOSE}")
    return found[0]


def with_the_others(
    workbook: Workbook, table: Table, reading: AnyReading, *, is_chosen: bool
) -> tuple[Table, AnyReading]:
    """Name each worksheet that is not used. One with the table's own headings may be more of it."""
    own = {key(table.header.cells[n]) for n in reading.data} - {""} if table.header else set()
    unread, refused, twins = [], [], []
    for name in [name for name in workbook.names if name not in workbook.used]:
        try:
            rows = rows_of(workbook.cells(name).head(TITLE_ROWS))
        except InputError as error:
            refused.append(str(error))
            continue
        if why := workbook.refusals.get(folded(name)):
            refused.append(why)
        elif rows:
            unread.append(name)
        if name not in workbook.hidden and any(own & set(map(key, row.cells)) for row in rows):
            twins.append(name)
    if twins and not is_chosen:
        more = f"{worksheet_named(twins[0])} is not read, but has the same headings; {CHOOSE}"
        reading = replace(reading, unsettled=(*reading.unsettled, more))
    named = [f"worksheet{'s' if unread[1:] else ''} {listed(unread, 30)}"] if unread else []
    return replace(table, unread=(*named, *refused, *workbook.unread)), reading


@contextmanager
def naming(worksheet: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{worksheet_named(worksheet)}: {error}") from None


def read_workbook(
    workbook: Workbook, wanted: Sequence[str], kind: TableKind, recognise: Recognise[AnyReading]
) -> tuple[Table, AnyReading]:
    usual = [name for name in workbook.names if folded(name) == folded(kind.worksheet or "")]
    only = [] if wanted or workbook.names[1:] else workbook.names
    names = wanted or usual or only or [the_one(workbook, kind, recognise)]
    table, reading = read_named(workbook, names, kind, recognise)
    if usual and not wanted and workbook.names[1:]:  # the others may have rows to mend too
        table = replace(table, numbering=Numbering(ROWS.word, tuple(usual)))
    if not reading.data:
        return table, reading
    return with_the_others(workbook, table, reading, is_chosen=bool(wanted))
