"""A Reading: what pinset takes a table to be. Users see it in `inspect`, and set it by `--role`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import polars as pl

from pinset.errors import InputError
from pinset.files.ledger import Ledger
from pinset.files.names import first_named, key, listed, named
from pinset.files.table import Row, Table
from pinset.options import Options, Roles

Places = dict[str, tuple[int, ...]]
"""The columns of each role, counted from 0, in the order in which they are read."""

IGNORE = "ignore"
"""The role of a column that the user has said is their own."""
UNHEADED = "unheaded"
"""The role of a column that nothing explains. A cell there that could be data is a problem."""
COLUMNS_LISTED = 30


@dataclass(frozen=True, kw_only=True)
class Reading:
    header_line: int | None
    layout: str
    description: str
    """The layout in words, for the ledger."""
    names: tuple[str, ...]
    """Of the columns in the output. Nothing after recognition looks at them."""
    places: Mapping[str, tuple[int, ...]]
    assumed: tuple[str, ...] = ()
    """What this reading rests on, each with the flag that changes it."""
    data: tuple[int, ...] = ()
    """The columns that hold the games, or the cards."""
    unsettled: tuple[str, ...] = ()
    """What is not read and could change a figure, each with the flag that settles it."""

    def columns(self, role: str) -> list[str]:
        """The columns with a role, as a chunk's cells name them."""
        return [str(place) for place in self.places.get(role, ())]

    def role(self, place: int) -> str:
        return next((role for role, places in self.places.items() if place in places), IGNORE)


AnyReading = TypeVar("AnyReading", bound=Reading)
Recognise = Callable[[Table], tuple[Table, AnyReading]]
"""Gives the table less pinset's own added columns, and its reading; or raises InputError."""


def names_in(roles: Roles | None) -> list[str]:
    """Every name that the user's roles may mean. These tell which row is the header."""
    texts = [text for columns in (roles or {}).values() for text in columns]
    names = (name for text in texts for name in dict.fromkeys([text, *text.split(",")]))
    return [name for name in names if not all(map(is_column_number, name.split(",")))]


def is_column_number(column: str) -> bool:
    return column.strip().isascii() and column.strip().isdigit()


def places_meant(text: str, names: Sequence[str]) -> list[int]:
    """Commas part columns, unless the whole text is a column's name."""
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
    """The user's roles, checked against the table. `--by` and `--column` are short for two."""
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
    """The columns, for a user who must choose among them. The rows may be short.

    >>> columns_with_examples(["Name", "", "Spiel"], [Row(2, 2, ["A", "150"])])
    "1 'Name' (such as 'A'), 2 (such as '150'), 3 'Spiel' (empty)"
    """
    columns = []
    for place, name in enumerate(names[:COLUMNS_LISTED]):
        heading = f" {listed([name])}" if name.strip() else ""
        cell = example(rows, place)
        columns.append(f"{place + 1}{heading} ({f'such as {listed([cell])}' if cell else 'empty'})")
    more = f" and {len(names) - len(columns)} more" if len(names) > len(columns) else ""
    return ", ".join(columns) + more


def example(rows: Sequence[Row], place: int) -> str | None:
    """A column's first cell that is not blank."""
    cells = (row.cells[place] for row in rows if place < len(row.cells))
    return next(filter(str.strip, cells), None)


def role_table(table: Table, reading: Reading) -> pl.DataFrame:
    """What `pinset inspect` writes: a row for each column."""
    rows = [
        (name, reading.role(place), example(table.sample, place))
        for place, name in enumerate(reading.names)
    ]
    return pl.DataFrame(rows, dict.fromkeys(["column", "role", "example"], pl.String), orient="row")


def ledger_of(table: Table, reading: Reading) -> Ledger:
    """A new one, which names each column that holds anything and has no role."""
    used = {n for role, places in reading.places.items() if role != UNHEADED for n in places}
    headings = table.header.cells if table.header else [""] * table.width
    columns = [
        listed([heading]) if heading.strip() else str(place + 1)
        for place, heading in enumerate(headings)
        if place not in used and (heading.strip() or table.column(place))
    ]
    more = f" and {len(columns[COLUMNS_LISTED:])} more" if columns[COLUMNS_LISTED:] else ""
    unread = f"column{'s' if columns[1:] else ''} {', '.join(columns[:COLUMNS_LISTED])}{more}"
    return Ledger(
        table.source,
        reading.description,
        table.passed_over,
        unread=[*([unread] if columns else []), *table.unread],
        assumed=list(reading.assumed),
    )


def about(table: Table, reading: Reading) -> list[str]:
    """What `pinset inspect` says beside that table."""
    header = table.where_is(reading.header_line) if reading.header_line else "none"
    passed_over = ", ".join(map(table.where_is, table.passed_over)) or "nothing"
    return [
        f"{table.source}: layout: {reading.description}",
        f"header: {header}",
        f"passed over: {passed_over}",
        *ledger_of(table, reading).remarks,
        *reading.unsettled,
    ]
