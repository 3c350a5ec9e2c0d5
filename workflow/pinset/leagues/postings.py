"""A posted workbook, and what has changed since the one that it replaces."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO

import polars as pl

from pinset.errors import InputError
from pinset.files import glance
from pinset.files.atomic import Pathlike, atomic
from pinset.files.own_tables import WALL
from pinset.files.worksheets import SheetColumn, Worksheet, open_workbook
from pinset.leagues.book import BYE
from pinset.leagues.posted import NotComparableError, Tables, read_posting, rows_as_text
from pinset.leagues.posted_pairs import lanes_paired_anew, rounds_paired_anew
from pinset.leagues.printout import print_on
from pinset.leagues.season import Season
from pinset.leagues.wall import wall_of

COMPARED = ("matches", "recap")
"""The tables in which a change is listed."""
PUBLIC = [
    *("bowler", "team", "games", "pins", "average", "handicap", "high_game", "high_series"),
    *("average_used", "substitute", "group"),
]
"""Of the table of bowlers. Any other column is the roster's own, such as a phone number."""


def write_workbook(
    tables: Mapping[str, pl.DataFrame], season: Season, path: Pathlike, *, is_posted: bool
) -> None:
    with atomic(path) as file:
        fill_workbook(file, tables, season, is_posted=is_posted)


def fill_workbook(
    file: BinaryIO, tables: Mapping[str, pl.DataFrame], season: Season, *, is_posted: bool
) -> None:
    """Write a workbook with a worksheet for each table.

    One that `is_posted` goes to the league. So it has the sheet for the wall, and not the
    assumptions, which quote the book's cells, headings and worksheets.
    """
    tables = dict(tables)
    if is_posted:
        public = [*PUBLIC, "left"] if season.bowlers["left"].any() else PUBLIC
        tables["bowlers"] = tables["bowlers"].select(n for n in public if n in tables["bowlers"])
    elif assumptions := season.book.audit.ledger.remarks:
        tables["assumptions"] = pl.DataFrame({"the figures assume": assumptions})
    with open_workbook(file) as book:
        for name, table in tables.items():
            worksheet = Worksheet(book, name, map(SheetColumn, table.columns))
            worksheet.decimals = worksheet.format({"num_format": "0.0#"})
            worksheet.fit_to_paper()
            worksheet.sheet.set_landscape()
            worksheet.sheet.set_footer("&C&P / &N")
            worksheet.prepare(table)()
        if is_posted:
            print_on(Worksheet(book, WALL), wall_of(season, tables))


def may_be_posting(path: Pathlike) -> bool:
    """Say whether a file is a posting, or may be a damaged one."""
    if not Path(path).is_file() or Path(path).stat().st_size == 0:
        return False
    try:
        names = set(glance.worksheet_names(path))
    except glance.UnreadableError:
        return True
    return WALL in names or names.issuperset(COMPARED)


def changes_since(path: Pathlike, season: Season, tables: Mapping[str, pl.DataFrame]) -> list[str]:
    """Return the lines that tell what these tables change in the posting that they will replace.

    Two changes are refused: a make-up with no After week, and a bowled position round that would
    be paired anew. If the two cannot be compared, the one line says so.
    """
    if not may_be_posting(path):
        return []
    try:
        if not tables.keys() >= set(COMPARED):
            raise NotComparableError("the new workbook has no matches to compare")
        old = read_posting(path, season, COMPARED)
    except NotComparableError as reason:
        return [f"{path} is replaced, and is not compared with what replaces it, because {reason}"]
    if refusals := [*unplaced_make_ups(old.tables, season), *rounds_paired_anew(old, season)]:
        raise InputError(f"{path} is left as it was posted. {'. '.join(refusals)}")
    changes = [
        *(f"the team {name} is now {new_name}" for name, new_name in old.new_names.items()),
        *changed_facts(old.tables, {name: rows_as_text(tables[name]) for name in COMPARED}),
        *lanes_paired_anew(old, season),
    ]
    return [f"changed since {path} was posted:", *changes] if changes else []


def changed_facts(old: Tables, new: Tables) -> Iterator[str]:
    """Tell of each game, handicap and result that has changed in a week that was posted."""
    posted_weeks = {row["week"] for row in old["matches"]}
    before, now = facts_in(old), facts_in(new)
    for key in before | now:
        week, team, what = key
        was, has_become = before.get(key, "blank"), now.get(key, "blank")
        if week in posted_weeks and was != has_become:
            yield f"week {week}, {team}, {what}: {was} is now {has_become}"


def facts_in(posting: Tables) -> dict[tuple[str, str, str], str]:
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


def unplaced_make_ups(old: Tables, season: Season) -> Iterator[str]:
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
