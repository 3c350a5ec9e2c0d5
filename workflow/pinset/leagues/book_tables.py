"""Preparing a league's tables to be read together: one season, and one spelling of each team."""

from collections.abc import Sequence

import polars as pl

from pinset.bowlers.out_of_turn import filled_in
from pinset.bowlers.sheets import Sheet
from pinset.errors import InputError
from pinset.files.names import (
    listed,
    name_key,
    name_keys,
    one_spelling,
)
from pinset.files.table import Table
from pinset.games.forms import Form, FormTable, tidied
from pinset.leagues.entries import is_among
from pinset.leagues.findings import SPOT, Findings
from pinset.leagues.order import NAMES_SHOWN
from pinset.recognition.words import FAILED

team = pl.col("team")


def listed_rows(
    form_table: FormTable | None, form: Form, files: Sequence[Table], findings: Findings
) -> pl.DataFrame:
    """Return the rows of a roster, a schedule or the adjustments, each with a `source`.

    The table is added to the sources that findings can point to, and `source` is its number there.
    `form` says which of the three it is, and `files` are the league's tables of scores. If the
    league has no such table, `form_table` is None, and the result has the columns but no rows.
    """
    if form_table is None:
        schema = dict.fromkeys(SPOT, pl.UInt32()) | dict.fromkeys(form.headings, pl.String())
        return pl.DataFrame(schema=schema)
    rows, table, unread = form_table
    findings.ledger.unread += unread
    is_in_the_book = len(files) == 1 and table.source == files[0].source
    findings.sources.append(("" if is_in_the_book else table.source, table.numbering))
    if "source" in rows.columns:  # a user's own column must make way for ours
        rows = rows.rename({"source": "source_"})
    return rows.with_columns(source=pl.lit(len(findings.sources) - 1, pl.UInt32))


def without_failures(
    rows: pl.DataFrame, columns: Sequence[str], findings: Findings
) -> pl.DataFrame:
    """Return the rows that have no spreadsheet error, such as #REF!, in any of these columns.

    A formula that failed names no team and no bowler, so each row that is left out is a problem.
    """
    failure = pl.coalesce(
        pl.when(pl.col(column).str.contains(FAILED)).then(column) for column in columns
    )
    failed = rows.with_columns(failure=failure).drop_nulls("failure")
    findings.problem(failed, "a name here is {failure!r}, from a formula that failed")
    return rows.filter(failure.is_null())


def with_teams(sheet: Sheet) -> pl.DataFrame:
    """Return a sheet's games with tidy cells, and with a blank team filled in from the row above.

    Skipped rows are dropped first, since a row such as Total says nothing of the team or the week
    of the rows below it. The sheet's ledger names the lines that were filled in.
    """
    games = tidied(
        sheet.games.filter(pl.col("status") != "skipped"),
        ["team", "opponent", "week", "date", "after_week"],
    )
    filled = games.with_columns(filled_in(team))
    lines = games.filter(team.is_null(), filled["team"].is_not_null())["line"]
    sheet.file.assume("with no team, taken to be as the row above", lines)
    return filled


def with_one_spelling(
    roster: pl.DataFrame, others: Sequence[pl.DataFrame]
) -> tuple[pl.DataFrame, list[pl.DataFrame]]:
    """Return the roster and the other tables, with each team spelt in one way in all of them.

    The roster's first spelling of a team wins. A team that is not on the roster is spelt as the
    other tables most often spell it.
    """
    team_columns = pl.col("^(team|opponent)$")
    names = pl.concat(
        column for table in [*reversed(others), roster] for column in table.select(team_columns)
    )
    commonest = one_spelling(names.drop_nulls())
    on_roster = {commonest[name]: name for name in roster["team"].drop_nulls().reverse()}
    spelling = {name: on_roster.get(common, common) for name, common in commonest.items()}
    respelt = team_columns.replace(spelling)
    return roster.with_columns(respelt), [table.with_columns(respelt) for table in others]


def in_one_season(
    sheets: Sequence[Sheet], schedule: pl.DataFrame, wanted: str | None
) -> tuple[list[Sheet], pl.DataFrame]:
    """Return the sheets and the schedule with only the rows of one season.

    `wanted` is the value of --season, which must be given if the sheets have several seasons. A row
    with a blank season takes that of the row above.
    """
    season = pl.col("season")
    of_games = pl.when(pl.col("status") != "skipped").then(season).forward_fill().backward_fill()
    tables = [tidied(sheet.games, ["season"]).with_columns(of_games) for sheet in sheets]
    schedule = schedule.with_columns(season.forward_fill())
    chosen = chosen_season(tables, schedule, wanted)
    kept = [
        Sheet(sheet.file, [rows_of_season(games, chosen)])
        for sheet, games in zip(sheets, tables, strict=True)
    ]
    return kept, rows_of_season(schedule, chosen)


def seasons_in(tables: Sequence[pl.DataFrame]) -> dict[str, str]:
    """Return the names in these tables' column `season`, each under its `name_key`."""
    names = pl.concat(table["season"] for table in tables).drop_nulls()
    return {name_key(name): name for name in names.unique(maintain_order=True)}


def chosen_season(
    games: Sequence[pl.DataFrame], schedule: pl.DataFrame, wanted: str | None
) -> str | None:
    """Return the `name_key` of the season to read, or None if the games name no season.

    It is `wanted`, the value of --season, or else the games' only season. Refuse a `wanted` season
    that the games lack, and several seasons with none wanted. Also refuse a schedule of several
    seasons if the games name none.
    """
    seasons = seasons_in(games)
    found = listed(seasons.values(), most=NAMES_SHOWN) or "no column of seasons"
    if wanted is None and len(seasons) > 1:
        raise InputError(f"the sheet has several seasons ({found}); choose one with --season NAME")
    if wanted is not None and name_key(wanted) not in seasons:
        raise InputError(f"no season is named {wanted!r}; found {found}")
    if not seasons and len(seasons_in([schedule])) > 1:
        raise InputError("the schedule has several seasons, and the sheet does not name its own")
    return next(iter(seasons), None) if wanted is None else name_key(wanted)


def rows_of_season(table: pl.DataFrame, season_key: str | None) -> pl.DataFrame:
    """Return the rows of the season that has this `name_key`, with the column `season` emptied.

    A table that names no season keeps all of its rows.
    """
    if season_key and table["season"].count():
        names = table["season"].unique()
        spellings = [name for name in names if name and name_key(name) == season_key]
        table = table.filter(is_among(pl.col("season"), spellings))
    return table.with_columns(season=pl.lit(None, pl.String))


def check_one_league_for_each_team(sheets: Sequence[Sheet]) -> None:
    """Refuse a team's name that stands under two leagues, as two teams would be added up."""
    first_league: dict[str, str] = {}  # under each team's key
    for sheet in sheets:
        if "league" not in sheet.file.reading.places:
            continue
        games = tidied(sheet.games.filter(pl.col("status") != "skipped"), ["team", "league"])
        rows = games.select("line", filled_in(team), filled_in(pl.col("league"))).drop_nulls()
        rows = rows.with_columns(team_key=name_keys(team), league_key=name_keys(pl.col("league")))
        firsts = rows.unique(["team_key", "league_key"], keep="first", maintain_order=True)
        for row in firsts.iter_rows(named=True):
            first = first_league.setdefault(row["team_key"], row["league"])
            if name_key(first) == row["league_key"]:
                continue
            table = sheet.file.table
            places = sheet.file.reading.places["league"]
            columns = ",".join(str(place + 1) for place in places)
            raise InputError(
                f"{table.source}: {table.where_is(row['line'])}: the team {listed([row['team']])} "
                f"is under two leagues, {listed([first])} and {listed([row['league']])}. Give each "
                "league a sheet of its own, or each team a name of its own. If it is one team, add "
                f"--role ignore={columns}, or give that column another heading"
            )
