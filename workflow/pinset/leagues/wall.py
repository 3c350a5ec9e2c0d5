"""The sheet for the wall: what a league's bowlers want to read, in words."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from pinset.files.names import listed
from pinset.files.printout import Cell, Grid, Passage, Printout
from pinset.leagues.season import Season

Row = dict[str, Any]

STANDINGS = {
    "place": "Place",
    "team": "Team",
    "points": "Points won",
    "points_lost": "Points lost",
    "games_won": "Games won",
    "games_lost": "Games lost",
    "handicap_pins": "Pins with handicap",
    "pins": "Scratch pins",
    "average": "Average",
    "high_game": "High game",
    "high_series": "High series",
}
PLACES = {1: "First", 2: "Second", 3: "Third"}
MOST_GAMES_SHOWN = 4
"""With more in a night, a match does not fit on a line, and shows just its series."""
MOST_NAMES_TIED = 4
FROM_TABLES = ("standings", "matches", "schedule", "bowlers", "leaders")
"""The tables that the sheet is made from."""
NEXT_HANDICAPS = (
    "Each handicap is the last one used, and next week's may differ. "
    "To get next week's, give the league's formula with --handicap PERCENT:BASE."
)


def as_printed(value: Cell) -> Cell:
    """18 points, not 18.0."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 3)
    return value


def in_use(headings: Mapping[str, str], rows: Sequence[Row]) -> dict[str, str]:
    """The headings of the columns that have something in them."""
    return {
        column: heading
        for column, heading in headings.items()
        if any(row.get(column) is not None for row in rows)
    }


def grid_of(headings: Mapping[str, str], rows: Sequence[Row], names: Sequence[str]) -> Grid:
    return Grid(
        list(headings.values()),
        [[as_printed(row.get(column)) for column in headings] for row in rows],
        [n for n, column in enumerate(headings) if column in names],
    )


def week_in_words(season: Season, week: int) -> str:
    """Such as "week 6, 13 October 2026"."""
    name, day = season.book.calendar.names[week], season.book.calendar.days[week]
    date = [f"{day.day} {day:%B %Y}"] if day else []
    if day and name == day.isoformat():
        return date[0]
    return ", ".join([f"week {name}" if name.isdecimal() else name, *date])


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def rows_of_week(table: pl.DataFrame, season: Season, week: int | None) -> list[Row]:
    if week is None:
        return []
    name = pl.lit(season.book.calendar.names[week]).cast(table["week"].dtype)
    return table.filter(week=name).to_dicts()


def posted_standings(season: Season, table: pl.DataFrame) -> list[Passage]:
    rows = table.to_dicts()
    headings = in_use(STANDINGS, rows)
    if season.book.is_scratch:
        headings.pop("handicap_pins", None)
    part = len(season.parts)
    title = "Standings" if part == 1 else f"Standings, part {part} of the season"
    waiting = [row["team"] for row in rows if row["waiting"]]
    note = f"A match has no points yet for {listed(waiting)}." if waiting else ""
    return [Passage(title, [grid_of(headings, rows, ["team"])], note)] if rows else []


def posted_results(season: Season, matches: pl.DataFrame) -> list[Passage]:
    """A line for each match, or for each team where there are no opponents."""
    rows = rows_of_week(matches, season, season.latest)
    if season.latest is None or not rows:
        return []
    games = {name: f"Game {name[5:]}" for name in matches.columns if name.startswith("game_")}
    games = in_use(games, rows)
    figures = games if len(games) <= MOST_GAMES_SHOWN else {}
    headings = {"team": "Team"} | figures | in_use({"series": "Series", "points": "Points"}, rows)
    if any(row["opponent"] for row in rows):
        waiting, rows = {row["team"]: row for row in rows}, []
        while waiting:
            ours = waiting.pop(next(iter(waiting)))
            theirs = waiting.pop(ours["opponent"], {"team": ours["opponent"]})
            rows.append(ours | {f"their {column}": cell for column, cell in theirs.items()})
        headings |= {f"their {column}": heading for column, heading in headings.items()}
        headings["their team"] = "Opponent"
    title = f"Results of {week_in_words(season, season.latest)}"
    title += "" if season.book.is_scratch else ", with handicap"
    return [Passage(title, [grid_of(headings, rows, ["team", "their team"])])]


def posted_lanes(season: Season, schedule: pl.DataFrame) -> list[Passage]:
    rows = rows_of_week(schedule, season, season.next_week)
    if season.next_week is None or not rows:
        return []
    headings = in_use({"lanes": "Lanes", "team": "Team", "opponent": "Opponent"}, rows)
    what = "Lanes" if "lanes" in headings else "Matches"
    title = f"{what} for {week_in_words(season, season.next_week)}"
    return [Passage(title, [grid_of(headings, rows, ["team", "opponent"])])]


def posted_rosters(season: Season, bowlers: pl.DataFrame) -> list[Passage]:
    """A table for each team, under its name, and then the substitutes."""
    book, rows, note = season.book, bowlers.to_dicts(), ""
    if not book.uses_recorded_handicaps:
        for row in rows:
            if row["average_used"] not in (None, row["average"]):
                row["average"] = f"{row['average_used']}*"
                note = "* The entering average, which stands until the bowler is established."
    figures = {"games": "Games", "average": "Average"}
    title = "Averages"
    if book.uses_recorded_handicaps:
        figures["handicap"] = "Last handicap"
        title, note = "Averages, and the handicaps last used", NEXT_HANDICAPS
    elif not book.is_scratch:
        figures["handicap"] = "Handicap"
        is_over = book.schedule is not None and season.next_week is None
        title = "Final averages and handicaps" if is_over else "Averages, and next week's handicaps"
    figures = in_use(figures | {"high_game": "High game", "high_series": "High series"}, rows)
    if "average" not in figures:
        title = "Bowlers"

    def table(name: str, members: Sequence[Row]) -> Grid:
        return grid_of({"bowler": name} | figures, members, ["bowler"])

    def in_halves(members: Sequence[Row]) -> list[Grid]:
        half = math.ceil(len(members) / 2)
        return [table("Bowler", part) for part in (members[:half], members[half:]) if part]

    teams: dict[str, list[Row]] = {}
    substitutes = [row for row in rows if row.get("substitute")]
    for row in rows:
        if not row.get("substitute"):
            teams.setdefault(row["team"] or "No team", []).append(row)
    tables = [table(*team) for team in teams.items()] if book.has_teams else in_halves(rows)
    sections = [Passage(title, tables, note, is_abreast=True)]
    if book.has_teams:
        sections.append(Passage("Substitutes", in_halves(substitutes), is_abreast=True))
    return [section for section in sections if section.tables]


def tied(rows: Sequence[Row]) -> str | None:
    """Such as "245  Bowler A, Bowler B"."""
    if not rows:
        return None
    names = [row["name"] for row in rows]
    if len(names) > MOST_NAMES_TIED:
        names[MOST_NAMES_TIED - 1 :] = [f"and {len(names) - MOST_NAMES_TIED + 1} more"]
    return f"{rows[0]['value']}  {', '.join(names)}"


def posted_leaders(table: pl.DataFrame) -> list[Passage]:
    """The whole league's, and then each group's."""
    groups: dict[str | None, dict[str, list[Row]]] = {}
    for row in table.to_dicts():
        groups.setdefault(row.get("group"), {}).setdefault(row["award"], []).append(row)
    sections = []
    for group, awards in groups.items():
        lines = [
            [
                capitalised(award),
                *(tied([row for row in rows if row["place"] == n]) for n in PLACES),
            ]
            for award, rows in awards.items()
        ]
        headings = ["Award", *PLACES.values()]
        title = "Leaders" if group is None else f"Leaders: {group}"
        sections.append(Passage(title, [Grid(headings, lines, range(len(headings)))]))
    return sections


def wall_of(season: Season, tables: Mapping[str, pl.DataFrame]) -> Printout:
    """From the tables that the season offers. A section with nothing to say is left out."""
    sections = []
    if season.book.has_teams:
        sections += posted_standings(season, tables["standings"])
        sections += posted_results(season, tables["matches"])
        sections += posted_lanes(season, tables["schedule"])
    sections += posted_rosters(season, tables["bowlers"]) + posted_leaders(tables["leaders"])
    week = (
        "before the first night" if season.latest is None else week_in_words(season, season.latest)
    )
    return Printout(season.book.title, capitalised(week), sections)
