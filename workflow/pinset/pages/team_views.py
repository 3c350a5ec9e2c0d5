"""The data from which scripts/teams.js shows any team's season, and any week's matches.

A season has thousands of rows of recaps, so they travel as bare values, and not as markup.
"""

from collections.abc import Iterator
from typing import Any, TypedDict

import polars as pl

from pinset.leagues.book import BYE, SIDE, both_ways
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
from pinset.leagues.upcoming import OffNight, off_nights
from pinset.leagues.wall import capitalised, week_in_words, withdrawals

TO_COME = pl.Schema(
    {
        "week": pl.UInt32(),
        "team": pl.String(),
        "opponent": pl.String(),  # null in a position round that is not yet paired
        "lanes": pl.String(),
        "has_bye": pl.Boolean(),
        "is_begun": pl.Boolean(),  # by either team, so it has no odds
        "note": pl.String(),
    }
)
POSITION_ROUND = "Position round"

week = pl.col("week")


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
    withdrawals: Records
    rosters: Records
    results: Records
    recaps: Records
    postponed: Records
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


def postponed(league: Season) -> pl.DataFrame:
    """Return a row for each team in each match that is still to be made up."""
    note = (
        pl.when("is_filled")
        .then(pl.lit("Bowled; the opponent has postponed"))
        .otherwise(pl.lit("Postponed"))
    )
    rows = league.results.filter("is_postponed").select(*SIDE, "opponent", "has_bye", note=note)
    return with_week_names(rows, league)


def note_for_team(ours: OffNight | None, theirs: OffNight | None) -> str | None:
    """Return what a team is told of a match that will not be bowled as usual, or else None."""
    if ours is theirs is OffNight.AHEAD:
        return capitalised(ours)
    remarks = [ours, theirs and f"opponent {theirs}"]
    return capitalised("; ".join(filter(None, remarks))) or None


def to_come(league: Season) -> pl.DataFrame:
    """Return a row for each team in each match after the latest week.

    A position round is paired only when it is next. Until then it has a row with no opponent for
    each team that plays in its week and has no other match there.
    """
    book = league.book
    if book.schedule is None or league.next_week is None:
        return with_week_names(TO_COME.to_frame(), league)
    is_round = pl.max_horizontal("home", "away") >= len(book.teams)
    later = league.matches.filter(week >= league.next_week).with_columns(is_round=is_round)
    is_unpaired = pl.col("is_round") & (week != league.next_week)
    unusual, rows = off_nights(league), []
    for side in both_ways(later.filter(~is_unpaired)).iter_rows(named=True):
        ours = unusual.get((side["week"], side["team"]))
        theirs = unusual.get((side["week"], side["opponent"]))
        rows.append(
            {
                "week": side["week"],
                "team": side["team"],
                "opponent": side["opponent"] or BYE,
                "lanes": side["lanes"],
                "has_bye": side["opponent"] is None,
                "is_begun": any(why not in (None, OffNight.LATER) for why in (ours, theirs)),
                "note": note_for_team(ours, theirs)
                or (POSITION_ROUND if side["is_round"] else None),
            }
        )
    paired = {(row["week"], row["team"]) for row in rows}
    for number in later.filter(is_unpaired)["week"].unique():
        for name, is_playing in zip(book.teams, book.is_playing[number], strict=True):
            if is_playing and (number, name) not in paired:
                rows.append({"week": number, "team": name, "note": POSITION_ROUND})
    return with_week_names(pl.DataFrame(rows, TO_COME).sort("week", maintain_order=True), league)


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
        "withdrawals": {"columns": ["team", "sentence"], "rows": [*withdrawals(league).items()]},
        "rosters": records(rosters_of(league)),
        "results": records(noted_results(league)),
        "recaps": records(recap_table(league).drop("position", "absent")),
        "postponed": records(postponed(league)),
        "to_come": records(to_come(league)),
        "race": records(race_of(league)),
    }
