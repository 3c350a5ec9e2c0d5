"""A league's tables on a page."""

from typing import TypedDict

import polars as pl

from pinset.bowlers.calendar import named_week
from pinset.leagues.season import Season
from pinset.leagues.tables import leaders_table, matches_table, odds_table, standings_table
from pinset.pages.tables import PageTable, page_table


def latest_week(league: Season) -> str:
    return league.book.calendar.names[league.latest or 0]


def standings(league: Season) -> PageTable:
    table = standings_table(league)
    order = "pins" if league.book.schedule is None else "points, and then by pins"
    note = f"Teams rank by {order} with handicap. The highs are scratch."
    if league.book.is_scratch:
        table, note = table.drop("handicap_pins"), f"Teams rank by {order}. There are no handicaps."
    if table["waiting"].count():
        note += " A match that waits has no points until its rows are mended."
    title = f"Standings after {named_week(latest_week(league))}"
    return page_table("standings", title, table, "team", note)


def latest_matches(league: Season) -> PageTable:
    table = matches_table(league).filter(pl.col("week").cast(pl.String) == latest_week(league))
    title = f"Matches of {named_week(latest_week(league))}"
    note = "Pins are scratch." if league.book.is_scratch else "Pins are with handicap."
    first = ["team", "opponent", "points"]
    rows = table.select(*first, pl.exclude("week", *first))
    return page_table("matches", title, rows, "team", note)


def leaders(league: Season) -> PageTable:
    """A row for each award."""
    winners = pl.format("{} ({})", "name", "value")
    places = enumerate(["first", "second", "third"], 1)
    table = (
        leaders_table(league)
        .group_by("award", maintain_order=True)
        .agg(winners.filter(place=place).str.join(", ").alias(name) for place, name in places)
    )
    table = table.with_columns(pl.Series("award", map(str.capitalize, table["award"]), pl.String))
    note = "An average needs two thirds of the games. The most improved is in pins a game."
    return page_table("leaders", "Leaders", table, "award", note)


def next_week(league: Season) -> PageTable:
    table = odds_table(league)
    if table.is_empty():
        return page_table("odds", "Odds", table, "team", "No match is scheduled after these.")
    note = "From the forecasts of each team's last line-up, with any handicap. A tie counts half."
    title = f"Odds for {named_week(str(table['week'][0]))}"
    return page_table("odds", title, table.drop("week"), "team", note)


def team_tables(league: Season) -> list[PageTable]:
    parts = [standings, latest_matches, leaders, next_week] if len(league.results) else []
    return [part(league) for part in parts]


class LeaguePart(TypedDict):
    tables: list[PageTable]


def league_part(league: Season) -> LeaguePart:
    return {"tables": team_tables(league)}
