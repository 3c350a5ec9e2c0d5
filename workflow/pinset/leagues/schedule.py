"""Reading a schedule: who plays whom, and when."""

from collections.abc import Sequence

import polars as pl

from pinset.files.errors import InputError
from pinset.files.header import TableKind
from pinset.files.names import count_named, first_named, key, listed
from pinset.files.opening import Source, open_table
from pinset.files.roles import Reading
from pinset.files.table import Cells, Table
from pinset.leagues.audit import Spot
from pinset.leagues.labels import filled_in, tidied
from pinset.options import read_options
from pinset.recognition.headings import NAMES

HEADINGS = {
    "team": [*NAMES["team"], "home", "hometeam", "team1", "teama"],
    "opponent": [*NAMES["opponent"], "away", "awayteam", "visitor", "team2", "teamb"],
    **{role: NAMES[role] for role in ("week", "date", "season")},
}
EXPECTED = "a schedule, with the columns week (or date), team and opponent"
MOST_ROWS = 100_000
SCHEDULE = pl.Schema({**dict.fromkeys(HEADINGS, pl.String()), "line": pl.UInt32()})


def known_headings(cells: Cells) -> int:
    known = count_named(cells, "|".join(name for names in HEADINGS.values() for name in names))
    return known if known > 1 else 0


KIND = TableKind(
    header=known_headings,
    data=lambda cells: 0,
    expected=EXPECTED,
    advice=lambda rows: "Give it those headings",
)


def recognise(table: Table) -> tuple[Table, Reading]:
    found = {role: first_named(table.names, keys) for role, keys in HEADINGS.items()}
    places = {role: (place,) for role, place in found.items() if place is not None}
    if not {"team", "opponent"} <= set(places) or not {"week", "date"} & set(places):
        raise InputError(f"found the columns {listed(table.names, 30)}, but expected {EXPECTED}")
    if table.lines > MOST_ROWS:
        raise InputError(f"a schedule may have {MOST_ROWS:,} rows")
    names, line = tuple(table.names), table.header and table.header.line
    return table, Reading(
        header_line=line, layout="schedule", description="schedule", names=names, places=places
    )


def repeats_header(headings: Sequence[str], reading: Reading) -> pl.Expr:
    team, opponent = (key(headings[reading.places[role][0]]) for role in ("team", "opponent"))
    return (pl.col("team").str.to_lowercase() == team) & (
        pl.col("opponent").str.to_lowercase() == opponent
    )


def read_schedule(source: Source, encoding: str) -> tuple[pl.DataFrame, Spot]:
    """Its matches, as `SCHEDULE`. A row that names no team is a heading, or a week off."""
    with open_table(source, KIND, read_options(encoding=encoding), recognise) as (table, reading):
        cells = pl.concat(table.walk(lambda chunk: chunk.cells))
    columns = {role: pl.col(reading.columns(role)[0]) for role in reading.places}
    rows = pl.concat([SCHEDULE.to_frame(), cells.select("line", **columns)], how="diagonal_relaxed")
    rows = tidied(rows, list(HEADINGS))
    rows = rows.filter(~repeats_header(table.names, reading).fill_null(False))
    rows = rows.with_columns(*map(filled_in, ["week", "date"]), pl.col("season").forward_fill())
    name = "the schedule" if isinstance(source, pl.DataFrame) else table.source
    names_a_team = pl.col("team").is_not_null() | pl.col("opponent").is_not_null()
    return rows.filter(names_a_team), Spot(name, 0, table.line_word)
