"""A Reading: what pinset takes a table to be. Users see it in `inspect`, and set it by `--role`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import polars as pl

from pinset.errors import InputError
from pinset.files.ledger import Ledger
from pinset.files.names import first_named, key, listed, named
from pinset.files.rows import Row
from pinset.files.table import Table
from pinset.option_values import Roles
from pinset.options import Options

Places = dict[str, tuple[int, ...]]
"""The columns of each role, counted from 0, in the order in which they are read."""

IGNORE = "ignore"
"""The role of a column that the user has said is their own."""
UNHEADED = "unheaded"
"""The role of a column that nothing explains. A cell there that could be data is a problem."""
COLUMNS_LISTED = 30


@dataclass(frozen=True, kw_only=True)
class Reading:
    """What pinset takes a table to be: its header's line, its layout, and each column's role."""

    header_line: int | None
    layout: str
    description: str
    """The layout in words, for the ledger."""
    names: tuple[str, ...]
    """The columns' names in the output. No step after recognition picks a column by its name."""
    places: Mapping[str, tuple[int, ...]]
    """The columns of each role, counted from 0."""
    assumed: tuple[str, ...] = ()
    """What this reading rests on, each with the flag that changes it."""
    data: tuple[int, ...] = ()
    """The columns that hold the games, or the cards."""
    unsettled: tuple[str, ...] = ()
    """What is not read and could change a figure, each with the flag that settles it."""

    def columns(self, role: str) -> list[str]:
        """Return the columns that have a role, by their names in a chunk: "0", "1" and so on."""
        return [str(place) for place in self.places.get(role, ())]

    def role(self, place: int) -> str:
        """Return the role of the column at this index, or "ignore" if it has none."""
        return next((role for role, places in self.places.items() if place in places), IGNORE)


AnyReading = TypeVar("AnyReading", bound=Reading)
Recognise = Callable[[Table], tuple[Table, AnyReading]]
"""Gives the table less pinset's own added columns, and its reading; or raises InputError."""


def names_in(roles: Roles | None) -> list[str]:
    """Return every heading that the user's `--role` options may mean, to help find the header.

    Text with commas may be one heading or several, so both are given. Column numbers are left out.

    >>> names_in({"bowler": ("Who",), "total": ("A,B", "7")})
    ['Who', 'A,B', 'A', 'B']
    """
    names = []
    for columns in (roles or {}).values():
        for text in columns:
            for name in dict.fromkeys([text, *text.split(",")]):
                if not all(is_column_number(part) for part in name.split(",")):
                    names.append(name)
    return names


def is_column_number(column: str) -> bool:
    """Say whether the user gave a column by its number, such as "3", and not by its heading."""
    return column.strip().isascii() and column.strip().isdigit()


def places_meant(text: str, names: Sequence[str]) -> list[int]:
    """Return the indexes of the columns that a user means by some headings or column numbers.

    Commas part the columns, unless the whole text is one of the headings in `names`.

    >>> places_meant("Score,1", ["Name", "Lane", "Score"])
    [2, 0]
    """
    if "," in text and text.strip().casefold() not in [name.strip().casefold() for name in names]:
        return [place for part in text.split(",") for place in places_meant(part, names)]
    if not is_column_number(text):
        return [named(names, text)]
    if len(text) > 9 or not 1 <= int(text) <= len(names):
        raise InputError(f"there is no column {text.strip()}; the table has {len(names)}")
    return [int(text) - 1]


def chosen_places(
    options: Options, names: Sequence[str], known: Collection[str], *, by: str, column: str
) -> Places:
    """Return the columns to which the user has given each role, checked against the table.

    `names` are the table's headings, and `known` the roles that it may have. The result maps each
    role to its columns, counted from 0. A column may have only one role.

    The flags `--by` and `--column` are each short for a `--role`. The arguments `by` and `column`
    name the roles that they stand for: with `by="group"`, `--by Hand` means `--role group=Hand`.
    """
    chosen: Places = {}
    for role, columns in (options.roles or {}).items():
        if role not in known:
            raise InputError(f"no role is named {role!r}; choose from {', '.join(known)}")
        chosen[role] = tuple(n for text in columns for n in places_meant(text, names))
    for role, flag, name in ((by, "--by", options.by), (column, "--column", options.column)):
        if not name:
            continue
        is_number = is_column_number(name) and first_named(names, [key(name)]) is None
        places = tuple(places_meant(name, names)) if is_number else (named(names, name),)
        if chosen.setdefault(role, places) != places:
            raise InputError(f"{flag} and --role {role}= name different columns; give only one")
    taken = [place for places in chosen.values() for place in places]
    if twice := sorted({place for place in taken if taken.count(place) > 1}):
        raise InputError(f"--role names {listed(names[place] for place in twice)} more than once")
    return {role: places for role, places in chosen.items() if places}


def columns_with_examples(names: Sequence[str], rows: Sequence[Row]) -> str:
    """Return a list of a table's columns, each with a cell, for a user who must choose among them.

    A row may have fewer cells than there are columns.

    >>> columns_with_examples(["Name", "", "Spiel"], [Row(2, 2, ["A", "150"])])
    "1 'Name' (such as 'A'), 2 (such as '150'), 3 'Spiel' (empty)"
    """
    columns = []
    for place, name in enumerate(names[:COLUMNS_LISTED]):
        heading = f" {listed([name])}" if name.strip() else ""
        cell = example(rows, place)
        contents = f"such as {listed([cell])}" if cell else "empty"
        columns.append(f"{place + 1}{heading} ({contents})")
    more = f" and {len(names) - len(columns)} more" if len(names) > len(columns) else ""
    return ", ".join(columns) + more


def example(rows: Sequence[Row], place: int) -> str | None:
    """Return the first cell that is not blank in the column at this index, or None if all are."""
    cells = (row.cells[place] for row in rows if place < len(row.cells))
    return next(filter(str.strip, cells), None)


def role_table(table: Table, reading: Reading) -> pl.DataFrame:
    """Return the table that `pinset inspect` writes: each column, its role and one of its cells."""
    rows = [
        (name, reading.role(place), example(table.sample, place))
        for place, name in enumerate(reading.names)
    ]
    return pl.DataFrame(rows, dict.fromkeys(["column", "role", "example"], pl.String), orient="row")


def ledger_of(table: Table, reading: Reading) -> Ledger:
    """Start the ledger of a table: the account of its problems, assumptions and unused parts.

    The new ledger has no rows counted yet. It holds what `reading` assumes, and names the columns
    and worksheets that are not read.
    """
    unread = list(table.unread)
    columns = unread_columns(table, reading)
    if columns:
        noun = "columns" if len(columns) > 1 else "column"
        unlisted = len(columns) - COLUMNS_LISTED
        more = f" and {unlisted} more" if unlisted > 0 else ""
        unread.insert(0, f"{noun} {', '.join(columns[:COLUMNS_LISTED])}{more}")
    return Ledger(
        source=table.source,
        layout=reading.description,
        passed_over=table.passed_over,
        unread=unread,
        assumed=list(reading.assumed),
    )


def unread_columns(table: Table, reading: Reading) -> list[str]:
    """Return each column that holds anything and has no role, by its heading or its number."""
    used: set[int] = set()
    for role, places in reading.places.items():
        if role != UNHEADED:
            used.update(places)
    headings = table.header.cells if table.header else [""] * table.width
    return [
        listed([heading]) if heading.strip() else str(place + 1)
        for place, heading in enumerate(headings)
        if place not in used and (heading.strip() or table.column(place))
    ]


def about(table: Table, reading: Reading) -> list[str]:
    """Return the lines that `pinset inspect` prints about a file, beside its table of roles."""
    header = table.where_is(reading.header_line) if reading.header_line else "none"
    passed_over = ", ".join(map(table.where_is, table.passed_over)) or "nothing"
    return [
        f"{table.source}: layout: {reading.description}",
        f"header: {header}",
        f"passed over: {passed_over}",
        *ledger_of(table, reading).remarks,
        *reading.unsettled,
    ]
