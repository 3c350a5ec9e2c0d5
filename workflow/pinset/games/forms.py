"""Reading the small tables that are known by their headings alone, such as a league's roster.

Each kind of table is a `Form`. Start with `read_form`.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from pinset.bowling.faults import Fault
from pinset.errors import InputError, past_limit
from pinset.files.cells import read_distinct
from pinset.files.names import (
    NO_HEADING,
    count_named,
    distinct,
    key,
    listed,
    name_key,
    name_keys,
    tidy_name,
)
from pinset.files.opening import Source, open_table
from pinset.files.roles import IGNORE, Places, Reading, ledger_of
from pinset.files.rows import Cells, Row, padded
from pinset.files.start import TableKind
from pinset.files.table import Table
from pinset.options import (
    SETTING,
    Options,
    declared,
)
from pinset.recognition.headings import (
    AVERAGE,
    ENTERING_AVERAGE,
    NAMES,
    WHEN,
    name_places,
    places_like,
)
from pinset.recognition.words import read_figure

MOST_ROWS = 100_000
"""The most rows in such a table, which is far more than any league has."""
PASTED_ROW = r"[;|\t]|,.*,"
"""Separators within one cell. One comma may be a name's, as in Smith, Jo."""


class Form(NamedTuple):
    """A kind of table that is known by its headings alone, such as a roster or a schedule."""

    worksheet: str
    """The name of its worksheet in a league's book."""
    headings: Mapping[str, Sequence[str]]
    """For each role, the patterns that its heading may match, the likeliest first."""
    needs: Sequence[Collection[str]]
    """Groups of roles. The table must have a column for at least one role of each group."""
    expected: str
    """What such a table looks like, in words for an error."""


SETTINGS = Form(
    "Settings",
    {"setting": ["setting", "settings"], "value": ["value"], "help": ["help"]},
    [["setting"], ["value"]],
    "the columns Setting and Value",
)
ROSTER = Form(
    "Roster",
    {
        "team": NAMES["team"],
        "bowler": NAMES["bowler"],
        "average": [ENTERING_AVERAGE, AVERAGE],
        "group": ["group", "division"],
        "lineup_position": ["lineupposition"],
        "first_week": ["firstweek", "firstwk"],
        "last_week": ["lastweek", "lastwk"],
    },
    [["team"], ["bowler"]],
    "a roster, with the columns team and bowler",
)
SCHEDULE = Form(
    "Schedule",
    {
        "team": [*NAMES["team"], "home", "hometeam", "team1", "teama"],
        "opponent": [*NAMES["opponent"], "away", "awayteam", "visitor", "team2", "teamb"],
        **{role: NAMES[role] for role in WHEN},
        "lanes": ["lanes", "lane", "lanepair", "pair"],
    },
    [["team"], ["opponent"], ["week", "date"]],
    "a schedule with a row for each match, and the columns week (or date), team and opponent",
)
ADJUSTMENTS = Form(
    "Adjustments",
    {
        "week": [*NAMES["week"], *NAMES["date"]],
        "team": NAMES["team"],
        "points": ["points", "point", "pts", "adjustment"],
        "reason": ["reason", "reasons", "why", "note", "notes", "comment", "comments"],
        "season": NAMES["season"],
    },
    [["week"], ["team"], ["points"]],
    "adjustments, with the columns week, team, points and reason",
)


class MisplacedError(InputError):
    """A table has its form's headings, but something of it stands where it would not be read."""


class FormTable(NamedTuple):
    """A roster, a schedule, or a table of settings or adjustments, as it was read."""

    rows: pl.DataFrame
    """`line`, a column of tidy text for each role, and then any other columns."""
    table: Table
    """The table that the rows came from, which knows its name and how its rows are numbered."""
    unread: list[str]
    """A phrase for each thing in the table that was not used."""


def read_form(source: Source, form: Form, options: Options) -> FormTable:
    """Read a roster, a schedule, or a table of settings or adjustments, as `form` describes it.

    `source` is a file, a workbook or a frame. The result's rows have a column for each of the
    form's roles, which is all null if the table lacks it. A row that repeats the header is dropped.

    The table is refused if some of its data would be missed: a row above the header, a row pasted
    into one cell, or a setting's value in the wrong column.
    """
    patterns = "|".join(pattern for of_role in form.headings.values() for pattern in of_role)

    def known_headings(cells: Cells) -> int:
        """Return how many of a row's cells are the form's headings. One alone counts as none."""
        known = count_named(cells, patterns)
        return known if known > 1 else 0

    def recognise(table: Table) -> tuple[Table, Reading]:
        """Return the table with the role of each column, as `open_table` wants them."""
        return table, reading_of(table, form)

    kind = TableKind(header=known_headings, expected=form.expected, worksheet=form.worksheet)
    with open_table(source, kind, Options(encoding=options.encoding), recognise) as opened:
        table, reading = opened
        cells = pl.concat(table.walk(lambda chunk: chunk.cells))
    if isinstance(source, pl.DataFrame):
        table = replace(table, source=f"the {form.worksheet.lower()}")

    rows = rows_by_role(cells, table, reading, form)
    check_rows_above(table, reading, rows)
    check_pasted_rows(table, cells)
    if form is SETTINGS:
        check_values_beside(table, reading)
    rows = rows.filter(~repeats_header(table, reading))
    return FormTable(rows, table, unread_parts(table, reading, form))


def reading_of(table: Table, form: Form) -> Reading:
    """Return which column of a table holds each of the form's roles, going by the headings.

    Refuse a table that lacks a column that the form needs, or that has too many rows.
    """
    places: Places = {}
    for role, patterns in form.headings.items():
        found = [place for pattern in patterns for place in places_like(table.names, pattern)]
        if found:
            places[role] = (found[0],)
    if "bowler" in form.headings:
        parts_of_name = name_places(table.names)  # one column, or a first and a last name
        if parts_of_name:
            places["bowler"] = tuple(parts_of_name)
    if not all(places.keys() & roles for roles in form.needs):
        raise InputError(
            f"found the columns {listed(table.names, 30)}, but expected {form.expected}"
        )
    if table.lines > MOST_ROWS:
        raise past_limit(f"the {form.worksheet.lower()}", MOST_ROWS, "rows")
    line = table.header.line if table.header else None
    return Reading(header_line=line, layout="", description="", names=(), places=places)


def rows_by_role(cells: pl.DataFrame, table: Table, reading: Reading, form: Form) -> pl.DataFrame:
    """Return a table's cells as tidy text: `line`, a column for each role, and then the rest.

    The columns of `cells` are named by their places, from "0". A role that has several columns,
    such as a first and a last name, has their cells joined. The columns with no role keep their
    headings, made distinct.
    """
    columns = dict.fromkeys(form.headings, pl.lit(None, pl.String))
    for role in reading.places:
        columns[role] = pl.concat_str(reading.columns(role), separator=" ", ignore_nulls=True)

    other_places = [place for place in range(table.width) if reading.role(place) == IGNORE]
    taken = ["line", *form.headings]
    headings = distinct([*taken, *(table.names[place].strip() for place in other_places)])
    for heading, place in zip(headings[len(taken) :], other_places, strict=True):
        columns[heading] = pl.col(str(place))

    rows = cells.select("line", *(column.alias(name) for name, column in columns.items()))
    return tidied(rows, list(columns))


def repeats_header(table: Table, reading: Reading) -> pl.Expr:
    """Say whether each row only repeats the table's headings, in all the columns with a role.

    The expression is for rows whose columns are named after their roles, such as `team`. `reading`
    says which of the table's headings belongs to each role.
    """
    repeats = []
    for role, places in reading.places.items():
        heading = " ".join(table.names[place] for place in places)
        repeats.append(name_keys(pl.col(role)).eq_missing(name_key(heading)))
    return pl.all_horizontal(repeats)


def unread_parts(table: Table, reading: Reading, form: Form) -> list[str]:
    """Return a phrase for each part of a table that was not used, such as a row above its header.

    Each phrase begins by naming the table, as in "the roster's".
    """
    above = [
        f"{table.numbering.word} {row.line} ({listed([row.text])}), above its header"
        for row in table.above
    ]
    name = form.worksheet.lower()
    whose = f"{name}'" if name.endswith("s") else f"{name}'s"
    return [f"the {whose} {part}" for part in [*ledger_of(table, reading).unread, *above]]


def tidied(table: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """Return the table with the text of these columns tidied, and null for each blank cell.

    Tidying removes stray spaces, the `.0` after a number, and a `'` that escapes a formula.
    """
    if table.is_empty():
        return table
    cells = pl.DataFrame([table[name] for name in columns])
    return table.with_columns(read_distinct(cells, lambda text: tidy_name(text) or None, pl.String))


# What stands where it would not be read.


def misplaced(table: Table, line: int, cause: str) -> MisplacedError:
    """Return the error for something that is out of place at a line of a table, with its cause."""
    return MisplacedError(f"{table.source}: {table.where_is(line)}: {cause}")


def cells_by_role(row: Row, table: Table, reading: Reading) -> dict[str, str]:
    """Return a row's cells by the role of their column, such as {"team": "Aces"}.

    `reading` gives the roles of the columns of `table`. A role with several columns gives only the
    cell of its first. Cells are trimmed, and blank ones are left out.
    """
    cells = padded(row, table.width).cells
    found = {role: cells[places[0]].strip() for role, places in reading.places.items()}
    return {role: cell for role, cell in found.items() if cell}


def is_setting_name(cell: str) -> bool:
    """Say whether a cell holds the name of one of a league's settings, such as Handicap."""
    return key(cell) in {key(option.name) for option in declared("league", SETTING)}


def check_rows_above(table: Table, reading: Reading, rows: pl.DataFrame) -> None:
    """Refuse a table that has a row of data above its header, as after a careless sort.

    A title above the header is allowed. A row there is taken for data if it has a setting with its
    value, or a bowler with an average. So is a row that fills several roles and names a team that
    is also in `rows`, the rows below the header.
    """
    sides = [role for role in ("team", "opponent") if role in reading.places]
    teams = {name_key(name) for role in sides for name in rows[role].drop_nulls().unique()}
    for row in table.above:
        cells = cells_by_role(row, table, reading)
        is_setting = "value" in cells and is_setting_name(cells.get("setting", ""))
        has_average = "bowler" in cells and read_figure(cells.get("average", "")) is not None
        has_team = len(cells) > 1 and any(name_key(cells.get(role, "")) in teams for role in sides)
        if is_setting or has_average or has_team:
            cause = f"{listed([row.text])} stands above the header. Move it below, or delete it"
            raise misplaced(table, row.line, cause)


def check_pasted_rows(table: Table, cells: pl.DataFrame) -> None:
    """Refuse a row that is all in its first cell, as when it was pasted with another separator."""
    first, *others = cells.drop("line").columns
    is_alone = pl.all_horizontal(pl.col(others).fill_null("").str.strip_chars() == "")
    pasted = cells.filter(is_alone, pl.col(first).str.contains(PASTED_ROW))
    if len(pasted):
        raise misplaced(
            table, pasted["line"][0], str(Fault("other_separator", written=pasted[first][0]))
        )


def check_values_beside(table: Table, reading: Reading) -> None:
    """Refuse a table of settings in which a value seems to be typed in the wrong column.

    The sign is a setting whose Value cell is blank, while its row has a number in a column with no
    heading. Only the table's sample is checked.
    """
    unheaded = places_like(table.names, NO_HEADING)
    for row in table.sample:
        cells = cells_by_role(row, table, reading)
        figures = [row.cells[n] for n in unheaded if re.match(r"\s*[0-9]", row.cells[n])]
        if figures and "setting" in cells and "value" not in cells:
            cause = (
                f"{listed([cells['setting']])} has no value, but {listed(figures[:1])} stands "
                "beside it under no heading. Move that under Value, or delete it"
            )
            raise misplaced(table, row.line, cause)
