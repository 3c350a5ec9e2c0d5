"""Writing a league's workbook, and telling what has changed since the posting that it replaces.

A posting is the workbook that goes out to the league each week. `fill_workbook` writes it, and
`changes_since` compares it with the last.
"""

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
from pinset.leagues.posted import NotComparableError, Tables, read_posting, rows_as_text
from pinset.leagues.posted_pairs import lanes_paired_anew, rounds_paired_anew
from pinset.leagues.printout import print_on
from pinset.leagues.schedule import BYE
from pinset.leagues.season import Season
from pinset.leagues.wall import wall_of

COMPARED = ("matches", "recap")
"""The tables in which a change is listed."""
PUBLIC = [
    "bowler",
    "team",
    "games",
    "pins",
    "average",
    "handicap",
    "high_game",
    "high_series",
    "average_used",
    "substitute",
    "group",
]
"""The bowlers' columns that are posted. Any other is the roster's own, such as a phone number."""


def write_workbook(
    tables: Mapping[str, pl.DataFrame], season: Season, path: Pathlike, *, is_posted: bool
) -> None:
    """Save the season's `tables` as a workbook at `path`, either whole or not at all.

    A workbook that `is_posted` goes out to the league. It gains the sheet to print for the wall,
    and leaves out the roster's private columns and the list of assumptions.
    """
    with atomic(path) as file:
        fill_workbook(file, tables, season, is_posted=is_posted)


def fill_workbook(
    file: BinaryIO, tables: Mapping[str, pl.DataFrame], season: Season, *, is_posted: bool
) -> None:
    """Write a workbook to an open file, with a worksheet for each of the season's `tables`.

    A workbook that `is_posted` goes out to the league, so it gains the sheet to print for the wall.
    It leaves out the roster's private columns. It also leaves out the worksheet of assumptions,
    because they quote the book's cells, headings and worksheets.
    """
    tables = dict(tables)
    assumptions = season.book.findings.ledger.remarks
    if is_posted:
        public = [*PUBLIC, "left"] if season.bowlers["left"].any() else PUBLIC
        bowlers = tables["bowlers"]
        tables["bowlers"] = bowlers.select(column for column in public if column in bowlers)
    elif assumptions:
        tables["assumptions"] = pl.DataFrame({"the figures assume": assumptions})
    with open_workbook(file) as book:
        for name, table in tables.items():
            worksheet = Worksheet(book, name, map(SheetColumn, table.columns))
            worksheet.decimals = worksheet.format({"num_format": "0.0#"})
            worksheet.fit_to_paper()
            worksheet.sheet.set_landscape()
            worksheet.sheet.set_footer("&C&P / &N")
            write_rows = worksheet.prepare(table)
            write_rows()
        if is_posted:
            print_on(Worksheet(book, WALL), wall_of(season, tables))


def may_be_posting(path: Pathlike) -> bool:
    """Say whether the file at `path` is a league's posted workbook, or may be a damaged one.

    A posting is known by the names of its worksheets. A file that cannot be opened as a workbook
    counts as a damaged one, unless it is empty.
    """
    if not Path(path).is_file() or Path(path).stat().st_size == 0:
        return False
    try:
        names = set(glance.worksheet_names(path))
    except glance.UnreadableError:
        return True
    return WALL in names or names.issuperset(COMPARED)


def changes_since(path: Pathlike, season: Season, tables: Mapping[str, pl.DataFrame]) -> list[str]:
    """Return the lines that tell what the new `tables` change in the posting at `path`.

    There are no lines if no posting is there, or if nothing that it showed has changed.
    If the old and the new cannot be compared, one line says so.

    Two changes are refused with an `InputError`: a make-up with no After week, and a position
    round that has been bowled and would now have other pairs.
    """
    if not may_be_posting(path):
        return []
    try:
        if not tables.keys() >= set(COMPARED):
            raise NotComparableError("the new workbook has no matches to compare")
        old = read_posting(path, season, COMPARED)
    except NotComparableError as reason:
        return [f"{path} is replaced, and is not compared with what replaces it, because {reason}"]
    refusals = [*unplaced_make_ups(old.tables, season), *rounds_paired_anew(old, season)]
    if refusals:
        raise InputError(f"{path} is left as it was posted. {'. '.join(refusals)}")
    changes = [
        *(f"the team {name} is now {new_name}" for name, new_name in old.new_names.items()),
        *changed_facts(old.tables, {name: rows_as_text(tables[name]) for name in COMPARED}),
        *lanes_paired_anew(old, season),
    ]
    return [f"changed since {path} was posted:", *changes] if changes else []


def changed_facts(old: Tables, new: Tables) -> Iterator[str]:
    """Yield a line for each game, handicap and result that differs between two postings' tables.

    Only the weeks of the `old` posting are compared. An example is
    "week 3, Owls, points: 4 is now 6".
    """
    posted_weeks = {row["week"] for row in old["matches"]}
    before, now = facts_in(old), facts_in(new)
    for key in before | now:
        week, team, what = key
        was, has_become = before.get(key, "blank"), now.get(key, "blank")
        if week in posted_weeks and was != has_become:
            yield f"week {week}, {team}, {what}: {was} is now {has_become}"


def facts_in(posting: Tables) -> dict[tuple[str, str, str], str]:
    """Return what a posting says of each team's night, as text under its week, team and subject.

    An example is `("3", "Owls", "position 1")`, with the text "Bowler A 150 162 171".

    The subjects that were typed come first: each position, with its bowler and games. Then come
    those that follow from them: the "handicaps", "opponent", "series" and "points".
    """
    positions = defaultdict(list)
    handicaps = defaultdict(list)
    for row in posting["recap"]:
        games = [cell for name, cell in row.items() if name.startswith("game_") and cell]
        week, team = row["week"], row["team"]
        bowler_and_games = " ".join([row["bowler"], *games])
        positions[week, team, f"position {row['position']}"].append(bowler_and_games)
        handicaps[week, team, "handicaps"].append(row["handicap"])
    facts = {key: ", ".join(texts) for key, texts in (positions | handicaps).items()}
    for row in posting["matches"]:
        for subject in ("opponent", "series", "points"):
            if row[subject]:
                facts[row["week"], row["team"], subject] = row[subject]
    return facts


def unplaced_make_ups(old: Tables, season: Season) -> Iterator[str]:
    """Yield an error message for each team that made up a postponed match without saying when.

    Such a match is postponed in the tables of the `old` posting, and now has games with no After
    week. If they were taken as bowled on time, they would change the handicaps that have been
    posted since.
    """
    if season.book.is_placed_by_date:  # the dates say when each game was bowled
        return
    week_names = season.book.calendar.names
    on_time = season.entries.filter(pl.col("after").is_null(), kind="bowled").select("week", "team")
    now_on_time = {(week_names[number], team) for number, team in on_time.unique().rows()}
    had_games = {(row["week"], row["team"]) for row in old["recap"]}
    for row in old["matches"]:
        week, team, opponent = row["week"], row["team"], row["opponent"]
        was_postponed = (
            opponent not in ("", BYE)
            and not row["points"]
            and (week, team) not in had_games
            and (week, opponent) not in had_games
        )
        if was_postponed and (week, team) in now_on_time:
            yield (
                f"{team!r} has games in week {week}, which was posted as postponed: on one of its "
                "rows, type under After week the last league night before they were bowled, such "
                f"as {old['matches'][-1]['week']}, or {week} if they were bowled on time"
            )
