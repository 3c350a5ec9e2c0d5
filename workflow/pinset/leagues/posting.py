"""A league's tables, and writing them out."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

import polars as pl

from pinset.bowlers.history import read_sheets
from pinset.files.atomic import Pathlike, atomic
from pinset.files.errors import InputError
from pinset.files.opening import Source
from pinset.files.output import Destination, table_writer
from pinset.files.tally import Tally
from pinset.leagues.leaders import leaders_table
from pinset.leagues.league import League, run_league
from pinset.leagues.odds import odds_table
from pinset.leagues.standings import league_bowlers_table, matches_table, standings_table
from pinset.options import Options

TABLES = ("standings", "matches", "bowlers", "leaders", "odds")
BUILDERS = {
    "standings": standings_table,
    "matches": matches_table,
    "bowlers": league_bowlers_table,
    "leaders": leaders_table,
    "odds": odds_table,
}
WITHOUT_TEAMS = ("bowlers", "leaders")
SCRATCH = "the league is scratch; for handicaps, add --handicap 90:220 or --role handicap=COLUMN"
LATEST_HANDICAPS = "next week's handicaps are the latest recorded; to compute them, add --handicap"


def read_league(source: Source, options: Options) -> tuple[League, Tally]:
    (sheet,) = read_sheets([source], options)
    league = run_league([sheet], options)
    tally = league.audit.added_to(sheet.file.tally)
    if league.results and league.averages.is_scratch:
        tally.notes.append(SCRATCH)
    return league, tally


def offered(league: League) -> tuple[str, ...]:
    return TABLES if league.season.has_teams else WITHOUT_TEAMS


def tables_of(league: League, names: Iterable[str]) -> dict[str, pl.DataFrame]:
    return {name: BUILDERS[name](league) for name in names}


def write_workbook(tables: Mapping[str, pl.DataFrame], path: Pathlike) -> None:
    from pinset.files.worksheets import Worksheet, open_workbook  # slow to load

    with atomic(path) as file, open_workbook(file) as book:
        for name, table in tables.items():
            worksheet = Worksheet(book, name, table.columns, rounded=True)
            worksheet.fit_to_paper()
            worksheet.prepare(table)()


def post(source: Source, options: Options, name: str | None, output: Destination) -> Tally:
    """Write one table. With no name, a workbook gets all of them and anything else the first."""
    output.check([source, *([] if options.schedule is None else [options.schedule])])
    league, tally = read_league(source, options)
    names = offered(league) if name is None else [name]
    if names[0] not in offered(league):
        raise InputError(f"the {name} need teams; name their column with --role team=COLUMN")
    if name == "odds" and league.season.fixtures is None:
        raise InputError("the odds are for the next week of a schedule; add --schedule FILE")
    if name == "odds" and not league.upcoming:
        tally.notes.append("no odds, as the schedule has no week left; try --through WEEK")
    if name in ("bowlers", "odds") and league.averages.uses_recorded:
        tally.notes.append(LATEST_HANDICAPS)
    if output.path and Path(output.path).suffix.lower() == ".xlsx":
        write_workbook(tables_of(league, names), output.path)
    else:
        table = BUILDERS[names[0]](league)
        with table_writer(output, table.columns) as write:
            write(table)
    return tally


def post_all(league: League, outputs: Mapping[str, Destination], workbook: Pathlike) -> None:
    """For the workflow, which wants every table. One that the sheet cannot give has no rows."""
    tables = tables_of(league, outputs)
    with ExitStack() as stack:
        for name, output in outputs.items():
            stack.enter_context(table_writer(output, tables[name].columns))(tables[name])
        write_workbook({name: tables[name] for name in offered(league)}, workbook)
