"""The data from which scripts/teams.js shows any team's season, and any week's matches.

A season has thousands of rows of recaps, so they travel as bare values, and not as markup.
"""

from collections.abc import Iterator
from typing import Any, TypedDict

import polars as pl

from pinset.leagues.book import BYE, SIDE, both_ways, sides_in
from pinset.leagues.season import Season
from pinset.leagues.tables import (
    league_bowlers_table,
    matches_table,
    race_table,
    recap_table,
    standings_table,
    team_games,
    with_week_names,
)
from pinset.leagues.wall import week_in_words

week, team, opponent = map(pl.col, ("week", "team", "opponent"))


class Records(TypedDict):
    columns: list[str]
    rows: list[tuple[Any, ...]]


class NamedWeek(TypedDict):
    name: str
    words: str
    """Such as "week 6, 13 October 2026"."""
    day: str | None
    is_bowled: bool


class TeamViews(TypedDict):
    teams: list[str]
    weeks: list[NamedWeek]
    is_scratch: bool
    part: int | None
    rosters: Records
    results: Records
    recaps: Records
    to_come: Records
    race: Records


def records(table: pl.DataFrame) -> Records:
    """A week is always text here, as it is in the page's address."""
    table = table.with_columns(pl.col("^week$").cast(pl.String))
    return {"columns": table.columns, "rows": table.rows()}


def part_of(league: Season) -> int | None:
    """In a split season, the one that the standings and the title odds are for."""
    return len(league.parts) if league.book.restarts else None


def noted_results(league: Season) -> pl.DataFrame:
    """`matches_table`, with the lanes, the games won and lost, and a note on what is unusual."""
    is_forfeited = ~pl.col("is_played")
    forfeits = (
        team_games(league)
        .group_by(SIDE)
        .agg(lost_all=is_forfeited.all(), lost_some=is_forfeited.any())
    )
    lanes = both_ways(league.matches).select(*SIDE, pl.col("lanes").cast(pl.String)).unique(SIDE)
    rows = league.results
    for more in (forfeits, lanes):
        rows = rows.join(more, SIDE, "left", maintain_order="left")
    note = (
        pl.when("is_postponed")
        .then(pl.lit("Postponed"))
        .when("waits")
        .then(pl.lit("Waiting for scores"))
        .when("lost_all")
        .then(pl.lit("Forfeit"))
        .when("lost_some")
        .then(pl.lit("Forfeit in part"))
    )
    more = rows.select("lanes", "has_bye", "games_won", "games_lost", note=note)
    return matches_table(league).hstack(more)


def to_come(league: Season) -> pl.DataFrame:
    """A row for each team in each match after the latest week. The matches of a position round
    whose teams are not known yet are one row, with no team."""
    book = league.book
    if book.schedule is None:
        return pl.DataFrame()
    is_round = pl.max_horizontal("home", "away") >= len(book.teams)
    later = league.matches.filter(week >= (league.next_week or 0), league.next_week is not None)
    rows = both_ways(later.with_columns(is_round=is_round))
    is_open = pl.col("is_round") & (week != (league.next_week or 0))
    rounds = rows.filter(is_open).select(week.unique(), note=pl.lit("Position round"))
    ours = sides_in(book.entries).select(*SIDE, we_bowled=True)
    theirs = ours.select("week", opponent="team", they_bowled=True)
    known = rows.filter(~is_open).join(ours, SIDE, "left", maintain_order="left")
    known = known.join(theirs, ["week", "opponent"], "left", maintain_order="left").select(
        *SIDE,
        opponent.fill_null(BYE),
        pl.col("lanes").cast(pl.String),
        has_bye=opponent.is_null(),
        is_begun=pl.coalesce("we_bowled", "they_bowled", False),
        note=pl.when("we_bowled")
        .then(pl.lit("Bowled ahead"))
        .when("they_bowled")
        .then(pl.lit("Opponent bowled ahead"))
        .when("is_round")
        .then(pl.lit("Position round")),
    )
    table = pl.concat([known, rounds], how="diagonal").sort("week", maintain_order=True)
    return with_week_names(table, league)


def named_weeks(league: Season) -> Iterator[NamedWeek]:
    calendar, bowled = league.book.calendar, set(league.results["week"])
    for number, (name, day) in enumerate(zip(calendar.names, calendar.days, strict=True)):
        yield {
            "name": name,
            "words": week_in_words(league, number),
            "day": f"{day.day} {day:%b %Y}" if day and name != day.isoformat() else None,
            "is_bowled": number in bowled,
        }


def statuses_of(league: Season) -> pl.DataFrame:
    """Each `bowler`, whether they have `left`, and the `status` of one who is not a regular."""
    words = {"left": "left", "substitute": "substitute", "to_come": "joins later"}
    status = pl.coalesce(pl.when(name).then(pl.lit(word)) for name, word in words.items())
    return league.bowlers.select("bowler", "left", status=status)


def rosters_of(league: Season) -> pl.DataFrame:
    figures = ["games", "average", "average_used", "handicap", "high_game", "high_series"]
    table = league_bowlers_table(league).select("bowler", "team", *figures)
    return table.join(statuses_of(league), "bowler", "left", maintain_order="left")


def race_of(league: Season) -> pl.DataFrame:
    """It ends in the standings, where a tie for first, or its roll-off, goes before pins."""
    race, places = race_table(league), standings_table(league).select("team", "place")
    return race.update(race.tail(len(places)).select(SIDE).join(places, "team"), SIDE)


def team_views(league: Season) -> TeamViews:
    book = league.book
    return {
        "teams": book.teams,
        "weeks": list(named_weeks(league)),
        "is_scratch": book.is_scratch,
        "part": part_of(league),
        "rosters": records(rosters_of(league)),
        "results": records(noted_results(league)),
        "recaps": records(recap_table(league).drop("position", "absent")),
        "to_come": records(to_come(league)),
        "race": records(race_of(league)),
    }
