"""A posted workbook, and what has changed since the one that it replaces."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from pinset.files.atomic import Pathlike, atomic
from pinset.files.cells import as_text, whole_number
from pinset.files.errors import InputError, printable
from pinset.files.opening import as_workbook
from pinset.files.own_tables import WALL
from pinset.files.printout import print_on
from pinset.files.worksheets import SheetColumn, Worksheet, open_workbook
from pinset.leagues.book import BYE
from pinset.leagues.season import Season
from pinset.leagues.wall import wall_of

Row = dict[str, str]
Posting = Mapping[str, list[Row]]
"""Some of its tables, with every cell as text."""

COMPARED = ("matches", "recap", "schedule")
PUBLIC = [
    *("bowler", "team", "games", "pins", "average", "handicap", "high_game", "high_series"),
    *("average_used", "substitute", "group"),
]
"""Of the table of bowlers. Any other column is the roster's own, such as a phone number."""


def write_workbook(
    tables: Mapping[str, pl.DataFrame], season: Season, path: Pathlike, *, is_posted: bool
) -> None:
    """A worksheet for each table. One that `is_posted` goes to the league, so it has the sheet for
    the wall, and not the assumptions, which quote the book's cells, headings and worksheets."""
    tables = dict(tables)
    if is_posted:
        public = [*PUBLIC, "left"] if season.bowlers["left"].any() else PUBLIC
        tables["bowlers"] = tables["bowlers"].select(n for n in public if n in tables["bowlers"])
    elif assumptions := season.book.audit.ledger.remarks:
        tables["assumptions"] = pl.DataFrame({"the figures assume": assumptions})
    with atomic(path) as file, open_workbook(file) as book:
        for name, table in tables.items():
            worksheet = Worksheet(book, name, map(SheetColumn, table.columns))
            worksheet.decimals = worksheet.format({"num_format": "0.0#"})
            worksheet.fit_to_paper()
            worksheet.sheet.set_landscape()
            worksheet.sheet.set_footer("&C&P / &N")
            worksheet.prepare(table)()
        if is_posted:
            print_on(Worksheet(book, WALL), wall_of(season, tables))


def rows_as_text(table: pl.DataFrame) -> list[Row]:
    rows = pl.DataFrame([as_text(column).fill_null("") for column in table]).to_dicts()
    return [{name: whole_number(cell) for name, cell in row.items()} for row in rows]


def first_night(posting: Posting) -> str:
    return min(filter(None, (row.get("date") for row in posting["schedule"])), default="")


def earlier_posting(path: Pathlike, title: str) -> Posting | None:
    """Return the posting of this title at `path`, if it is whole. No figure rests on it."""
    if not Path(path).exists() or not (book := as_workbook(path)):
        return None
    if not {WALL, *COMPARED} <= {*book.names}:
        return None
    try:
        wall = book.cells(WALL)
        worksheets = {name: rows_as_text(book.cells(name).drop("line")) for name in COMPARED}
    except InputError:  # a worksheet is damaged, or too large
        return None
    if wall.is_empty() or not all(worksheets.values()) or wall[0, 0] != printable(title):
        return None

    def table(name: str) -> list[Row]:
        headings, *rows = worksheets[name]
        return [defaultdict(str, zip(headings.values(), row.values(), strict=True)) for row in rows]

    return {name: table(name) for name in COMPARED}


def changes_since(path: Pathlike, season: Season, tables: Mapping[str, pl.DataFrame]) -> list[str]:
    """Each change to a week that is posted at `path`. Two kinds of change are refused."""
    if not (old := earlier_posting(path, season.book.title)) or not {*COMPARED} <= tables.keys():
        return []
    new = {name: rows_as_text(tables[name]) for name in COMPARED}
    if first_night(old) != first_night(new):
        return []
    if refusals := [*unplaced_make_ups(old, season), *rounds_paired_anew(old, new, season)]:
        raise InputError(f"{path} is left as it was posted. {'. '.join(refusals)}")
    weeks, before, now = {row["week"] for row in old["matches"]}, facts_in(old), facts_in(new)
    changes = [
        f"week {week}, {team}, {what}: {before.get(key, 'blank')} is now {now.get(key, 'blank')}"
        for key in before | now
        for week, team, what in [key]
        if week in weeks and before.get(key) != now.get(key)
    ]
    return [f"changed since {path} was posted:", *changes] if changes else []


def facts_in(posting: Posting) -> dict[tuple[str, str, str], str]:
    """Under each one's week, team and subject: what was typed, and then what follows from it."""
    typed, handicaps, results = defaultdict(list), defaultdict(list), {}
    for row in posting["recap"]:
        games = [cell for name, cell in row.items() if name.startswith("game_") and cell]
        week, team, position = row["week"], row["team"], f"position {row['position']}"
        typed[week, team, position].append(" ".join([row["bowler"], *games]))
        handicaps[week, team, "handicaps"].append(row["handicap"])
    for row in posting["matches"]:
        for name in ("opponent", "series", "points"):
            if row[name]:
                results[row["week"], row["team"], name] = row[name]
    return {key: ", ".join(each) for key, each in (typed | handicaps).items()} | results


def unplaced_make_ups(old: Posting, season: Season) -> Iterator[str]:
    """Taken as bowled on time, such a match would change the handicaps posted since."""
    names, filled = season.book.calendar.names, {(row["week"], row["team"]) for row in old["recap"]}
    on_time = season.entries.filter(pl.col("after").is_null(), kind="bowled").select("week", "team")
    bowled = (
        set()
        if season.book.is_placed_by_date
        else {(names[n], team) for n, team in on_time.unique().rows()}
    )
    for row in old["matches"]:
        week, team, opponent = row["week"], row["team"], row["opponent"]
        was_postponed = (
            opponent not in ("", BYE)
            and not row["points"]
            and not {(week, team), (week, opponent)} & filled
        )
        if was_postponed and (week, team) in bowled:
            yield (
                f"{team!r} has games in week {week}, which was posted as postponed: on one of its "
                "rows, type under After week the last league night before they were bowled, such "
                f"as {old['matches'][-1]['week']}, or {week} if they were bowled on time"
            )


def rounds_paired_anew(old: Posting, new: Posting, season: Season) -> Iterator[str]:
    book, now = season.book, {(row["week"], row["team"]): row["opponent"] for row in new["matches"]}
    for week in [book.calendar.names[number] for number in book.rounds]:
        met = {
            row["team"]: row["opponent"]
            for row in old["matches"]
            if row["week"] == week and row["series"]
        }
        is_known = {*met, *met.values()} <= {*book.teams, BYE}  # or a team was renamed
        if is_known and any(now.get((week, team), other) != other for team, other in met.items()):
            pairs = [f"{a} against {b}" for a, b in met.items() if a < b or b not in met]
            yield (
                f"The position round of week {week} would be paired anew: on the schedule, type "
                f"over its places the teams that met, {'; '.join(pairs)}"
            )
