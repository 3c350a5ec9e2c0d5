"""Reading an earlier posting, and knowing by its contents whether it is of this season.

No figure rests on an earlier posting. It is only compared with the season as it now stands.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import polars as pl

from pinset.errors import InputError
from pinset.files.atomic import Pathlike
from pinset.files.cells import as_text, whole_number
from pinset.files.names import name_key
from pinset.files.opening import as_workbook
from pinset.leagues.season import Season

Row = dict[str, str]
Tables = Mapping[str, list[Row]]
"""Some of a posting's tables, with every cell as text."""

KNOWN_BY = ("schedule", "bowlers")
"""The worksheets that say whose posting it is."""


class Posting(NamedTuple):
    """What was read from the workbook that was last posted for this league's season."""

    tables: Tables
    """Each team in them has the name that it has now."""
    new_names: dict[str, str]
    """The present name of each team that has been renamed, under its posted name."""


class NotComparableError(Exception):
    """A file cannot be taken for a posting of this season. The message says why."""


def posted_beside(book: Pathlike, ending: str = ".xlsx") -> Path:
    """Return the path of a file that `pinset post` writes for a book.

    >>> posted_beside("monday.xlsx", ".html").name
    'monday-posted.html'
    """
    return Path(book).parent / f"{Path(book).stem}-posted{ending}"


def rows_as_text(table: pl.DataFrame) -> list[Row]:
    """Return a table's rows with each cell as text, as a worksheet would give it back."""
    rows = pl.DataFrame([as_text(column).fill_null("") for column in table]).to_dicts()
    return [{name: whole_number(cell) for name, cell in row.items()} for row in rows]


def read_posting(path: Pathlike, season: Season, worksheets: Collection[str] = ()) -> Posting:
    """Read the workbook that was posted earlier at `path`, to compare it with this `season`.

    The result has the worksheets "schedule" and "bowlers", and any other `worksheets` named, with
    every cell as text. A team that has since been renamed is given its present name.

    Raise `NotComparableError` if the file or one of those worksheets cannot be read, or if it is
    another league's or season's.
    """
    tables = read_tables(path, [*KNOWN_BY, *worksheets])
    posted_bowlers = [name_key(row["bowler"]) for row in tables["bowlers"]]
    if not are_mostly_among(posted_bowlers, map(name_key, season.book.entering)):
        raise NotComparableError("most of its bowlers are not this league's")
    if not has_same_weeks(tables, season):
        raise NotComparableError("its weeks are not this season's")
    new_names = renamed_teams(tables, season)
    for rows in tables.values():
        for row in rows:
            for column in ("team", "opponent"):
                row[column] = new_names.get(row[column], row[column])
    return Posting(tables, new_names)


def read_tables(path: Pathlike, names: Iterable[str]) -> Tables:
    """Return the rows of a workbook's named worksheets, each row as text under its headings.

    A column that a worksheet lacks reads as blank. Raise `NotComparableError` if the workbook
    cannot be opened, or if one of the worksheets is missing, unreadable or empty.
    """
    workbook = as_workbook(path)
    if workbook is None:
        raise NotComparableError("it cannot be opened")
    tables: dict[str, list[Row]] = {}
    for name in dict.fromkeys(names):
        if name not in workbook.names:
            raise NotComparableError(f"it has no worksheet {name!r}")
        try:
            cells = rows_as_text(workbook.cells(name).drop("line"))
        except InputError:
            raise NotComparableError(f"its worksheet {name!r} cannot be read") from None
        if not cells:
            raise NotComparableError(f"its worksheet {name!r} is empty")
        headings, *rows = (row.values() for row in cells)
        tables[name] = [defaultdict(str, zip(headings, row, strict=True)) for row in rows]
    return tables


def are_mostly_among(posted: Iterable[str], present: Iterable[str]) -> bool:
    """Say whether more than half of the posted names are still in use, or none was posted.

    >>> are_mostly_among("abc", "abx"), are_mostly_among("abcd", "abx")
    (True, False)
    """
    names = set(posted)
    return not names or 2 * len(names.intersection(present)) > len(names)


def has_same_weeks(tables: Tables, season: Season) -> bool:
    """Say whether a posting's `tables` cover the same weeks as this season, and not another year's.

    Most of the posted weeks' names must be the season's. If both have dates, the two spans of
    dates must overlap. They need not be equal, because a night off moves some dates.
    """
    rows = [*tables["schedule"], *tables.get("matches", [])]
    if not are_mostly_among((row["week"] for row in rows), season.book.calendar.names):
        return False
    posted = [row["date"] for row in tables["schedule"] if row["date"]]
    days = [*season.book.calendar.days, *season.matches["day"].cast(pl.Date)]
    present = [day.isoformat() for day in days if day]
    if not posted or not present:
        return True
    return min(posted) <= max(present) and min(present) <= max(posted)


def renamed_teams(tables: Tables, season: Season) -> dict[str, str]:
    """Return the new name of each team that has been renamed since a posting, under its old name.

    `tables` are the posting's worksheets. A team is known by its bowlers. For example, if Owls is
    gone from the league, it is taken to be whichever new team now has the most of the bowlers who
    were posted as Owls.
    """
    posted_names = {row["team"] for rows in tables.values() for row in rows}
    posted_names |= {row["opponent"] for row in tables["schedule"]}
    new_teams = set(season.book.teams) - posted_names
    gone_teams = posted_names - set(season.book.teams) - {""}
    if not new_teams or not gone_teams:
        return {}
    team_of = {name_key(name): team for name, team in season.bowlers["bowler", "team"].rows()}
    moves = Counter(
        (row["team"], team_of.get(name_key(row["bowler"]), "")) for row in tables["bowlers"]
    )
    new_names: dict[str, str] = {}
    for (old, new), _bowlers in moves.most_common():
        if old in gone_teams and new in new_teams:
            new_names[old] = new
            gone_teams.remove(old)
            new_teams.remove(new)
    return new_names
