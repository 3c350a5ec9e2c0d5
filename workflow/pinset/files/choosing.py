"""Choosing which worksheets of a workbook to read, and naming those that are not read.

Start reading at `read_workbook`.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from pinset.errors import InputError
from pinset.files.names import key, listed, made_room
from pinset.files.roles import AnyReading, Recognise
from pinset.files.rows import ROWS, Numbering
from pinset.files.stacking import LoadedSheet, sheet_from, stacked_table
from pinset.files.start import TITLE_ROWS, TableKind
from pinset.files.table import Table, rows_of
from pinset.files.workbooks import DamagedError, Workbook, folded, worksheet_named

CHOOSE = 'choose with --worksheet, which may be repeated or be a pattern such as "Week *"'


def read_worksheets(
    workbook: Workbook, wanted: Sequence[str], kind: TableKind, recognise: Recognise[AnyReading]
) -> tuple[Table, AnyReading]:
    """Return the worksheets that `wanted` names, stacked as one table, and that table's reading.

    `wanted` holds names or patterns. The worksheets are stacked in the workbook's order.
    Worksheets such as "Week 1" and "Week 2" may have no column for the week or the date. Their
    names then become that column, unless just one worksheet was asked for, by its exact name.

    `kind` says what the table should look like, and `recognise` gives its columns their roles. The
    worksheets are recorded in `workbook.used`.
    """
    chosen = {name for text in wanted for name in workbook.matching(text)}
    sheets = loaded_sheets(workbook, chosen, kind)
    names = [sheet.name for sheet in sheets]
    stacked = stacked_table(sheets)
    with errors_naming(names[0]):
        table, reading = recognise(stacked)

    found_in = f"in {'worksheet' if len(names) == 1 else 'worksheets'} {listed(names)}"
    is_one_by_name = set(map(folded, wanted)) == {folded(names[0])}
    has_such_column = any(reading.places.get(role) for role in kind.worksheet_roles)
    if kind.worksheet_roles and not is_one_by_name and not has_such_column:
        role = kind.worksheet_roles[0]
        table = stacked_table(sheets, names_as=role)
        if table.header:
            table, reading = recognise(table)
        reading = with_last_column_as(role, reading, table.width)
        found_in += f", each one's name being its {role}"
    if len(workbook.names) > 1:
        reading = replace(reading, description=f"{reading.description}, {found_in}")
    workbook.used |= chosen
    return table, reading


def loaded_sheets(workbook: Workbook, chosen: set[str], kind: TableKind) -> list[LoadedSheet]:
    """Load the worksheets named in `chosen`, in the workbook's order, and find the header of each.

    `kind` says what the table's headings and data look like. An empty worksheet may be a week that
    is still to be bowled, so it is left out. If all are empty, the error names the first.
    """
    cells = {name: workbook.cells(name) for name in workbook.names if name in chosen}
    filled = [name for name in cells if len(cells[name])]
    sheets = []
    for name in filled or list(cells):
        with errors_naming(name):
            sheets.append(sheet_from(name, cells[name], kind))
    return sheets


def with_last_column_as(role: str, reading: AnyReading, width: int) -> AnyReading:
    """Return a reading in which the last of `width` columns has this role, and is named for it.

    That column loses any other role. Another column that already has the name is renamed: with the
    role "week", a column `week` becomes `input_week`.
    """
    last = width - 1
    places = {
        other_role: tuple(place for place in its_places if place != last)
        for other_role, its_places in reading.places.items()
    }
    places[role] = (last,)
    names_before = made_room(reading.names[:last], [role])
    return replace(reading, names=(*names_before, role), places=places)


def only_readable_worksheet(
    workbook: Workbook, kind: TableKind, recognise: Recognise[AnyReading]
) -> str:
    """Return the name of the one visible worksheet that holds this kind of table.

    The workbook is refused if it has several such worksheets, or none. A hidden worksheet is read
    only if the user asks for it.

    A worksheet holds such a table if its header can be found, and `recognise` then accepts it.
    """
    found = []
    refusals = []
    for name in workbook.names:
        try:
            cells = workbook.cells(name)
            with errors_naming(name):
                recognise(stacked_table([sheet_from(name, cells, kind)]))
            if name not in workbook.hidden:
                found.append(name)
        except DamagedError:
            raise
        except InputError as error:
            refusals.append(str(error))
    if len(found) > 1:
        raise InputError(f"several worksheets could be read ({listed(found, 30)}); {CHOOSE}")
    if not found:
        raise InputError("; ".join(refusals[:3]) or f"every worksheet is hidden; {CHOOSE}")
    return found[0]


def with_unread_worksheets(
    workbook: Workbook, table: Table, reading: AnyReading, *, is_chosen: bool
) -> tuple[Table, AnyReading]:
    """Return the table and its reading, with a note of each worksheet that was not read.

    The notes go in the table's `unread`.

    An unread worksheet may be more of the same table, if it is visible and has the heading of one
    of the table's columns of games or cards. The reading is then unsettled, and asks the user to
    choose the worksheets. It does not ask if `is_chosen` says that the user has already named them.
    """
    data_headings: set[str] = set()
    if table.header:
        data_headings = {key(table.header.cells[place]) for place in reading.data} - {""}
    unread = []
    refusals = []
    lookalikes = []
    for name in workbook.names:
        if name in workbook.used:
            continue
        try:
            rows = rows_of(workbook.cells(name).head(TITLE_ROWS))
        except InputError as error:
            refusals.append(str(error))
            continue
        if refusal := workbook.refusals.get(folded(name)):
            refusals.append(refusal)
        elif rows:
            unread.append(name)
        shares_a_heading = any(key(cell) in data_headings for row in rows for cell in row.cells)
        if shares_a_heading and name not in workbook.hidden:
            lookalikes.append(name)

    if lookalikes and not is_chosen:
        doubt = f"{worksheet_named(lookalikes[0])} is not read, but has the same headings; {CHOOSE}"
        reading = replace(reading, unsettled=(*reading.unsettled, doubt))
    noun = "worksheets" if len(unread) > 1 else "worksheet"
    named = [f"{noun} {listed(unread, 30)}"] if unread else []
    return replace(table, unread=(*named, *refusals, *workbook.unread)), reading


@contextmanager
def errors_naming(worksheet: str) -> Iterator[None]:
    """Put the worksheet's name before the message of any `InputError` that the block raises."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{worksheet_named(worksheet)}: {error}") from None


def read_workbook(
    workbook: Workbook, wanted: Sequence[str], kind: TableKind, recognise: Recognise[AnyReading]
) -> tuple[Table, AnyReading]:
    """Return the table that a workbook holds, and the table's reading.

    `kind` says what the table should look like, and `recognise` gives its columns their roles.

    `wanted` holds the names or patterns of `--worksheet`. If it is empty, the worksheet with the
    usual name for this kind of table is read, such as "Scores". If there is no such worksheet, the
    only one that holds this kind of table is read.
    """
    usual = [name for name in workbook.names if folded(name) == folded(kind.worksheet or "")]
    if wanted:
        names = wanted
    elif usual:
        names = usual
    elif len(workbook.names) == 1:
        names = workbook.names
    else:
        names = [only_readable_worksheet(workbook, kind, recognise)]
    table, reading = read_worksheets(workbook, names, kind, recognise)
    if usual and not wanted and len(workbook.names) > 1:
        # Other worksheets may have rows to mend too, so each message names its worksheet.
        table = replace(table, numbering=Numbering(ROWS.word, tuple(usual)))
    if not reading.data:
        return table, reading
    return with_unread_worksheets(workbook, table, reading, is_chosen=bool(wanted))
