"""The data from which scripts/teams.js shows any team's season, and any week's matches.

A season has thousands of rows of recaps, so they travel as bare values, and not as markup.
"""

from collections.abc import Iterator, Mapping
from typing import Any, TypedDict

import polars as pl

from pinset.leagues.entries import SIDE
from pinset.leagues.schedule import BYE, both_ways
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
    """A table as bare values: the names of its columns, and its rows."""

    columns: list[str]
    rows: list[tuple[Any, ...]]


class NamedWeek(TypedDict):
    """One week of a league's calendar, with the words by which a page names it."""

    name: str
    words: str
    """Such as "week 6, 13 October 2026"."""
    day: str | None
    is_bowled: bool


class TeamViews(TypedDict):
    """The data from which a page's script shows a league's teams, matches and race."""

    teams: list[str]
    weeks: list[NamedWeek]
    is_scratch: bool
    part: int | None
    """The number of the current part of a split season, or None if the season is not split."""
    withdrawals: Records
    rosters: Records
    results: Records
    recaps: Records
    postponed: Records
    to_come: Records
    race: Records


def records(table: pl.DataFrame) -> Records:
    """Return a table as bare columns and rows, for a page's script.

    A column `week` becomes text, as a week is text in the page's address.
    """
    table = table.with_columns(pl.col("^week$").cast(pl.String))
    return {"columns": table.columns, "rows": table.rows()}


def part_of(league: Season) -> int | None:
    """Return the number of the current part of a split season, or None if it is not split.

    The standings and the title odds are for that part. The first part is 1.
    """
    return len(league.parts) if league.book.restarts else None


def noted_results(league: Season) -> pl.DataFrame:
    """Return a row for each team in each week so far, with its result as a page shows it.

    A row has the team's opponent, its games and series with handicap, and its points. It also has
    `lanes`, `has_bye`, `games_won`, `games_lost`, and a `note` on a match that is postponed,
    waiting for scores or forfeited.
    """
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
    """Return the note on a team's coming match if it will not be bowled as usual, or else None.

    `ours` is why the team will not bowl on the night, and `theirs` is why its opponent will not.
    Each is None for a team that bowls as usual.
    """
    if ours is theirs is OffNight.AHEAD:
        return capitalised(ours)
    remarks: list[str] = []
    if ours:
        remarks.append(ours)
    if theirs:
        remarks.append(f"opponent {theirs}")
    return capitalised("; ".join(remarks)) or None


def row_of_coming_match(
    side: Mapping[str, Any], unusual: Mapping[tuple[int, str], OffNight]
) -> dict[str, Any]:
    """Return the row that a page shows for one team in a match to come.

    `side` has the `week`, `team`, `opponent` and `lanes`, and `is_round`, which is true in a
    position round. `unusual` says, by week and team, why a team will not bowl on the night.

    The result has the first four of those, `has_bye`, any `note`, and `is_begun`. That is true if
    either team has bowled ahead or will forfeit, so that the match has no odds.
    """
    ours = unusual.get((side["week"], side["team"]))
    theirs = unusual.get((side["week"], side["opponent"]))
    usual_note = POSITION_ROUND if side["is_round"] else None
    return {
        "week": side["week"],
        "team": side["team"],
        "opponent": side["opponent"] or BYE,
        "lanes": side["lanes"],
        "has_bye": side["opponent"] is None,
        "is_begun": any(why not in (None, OffNight.LATER) for why in (ours, theirs)),
        "note": note_for_team(ours, theirs) or usual_note,
    }


def to_come(league: Season) -> pl.DataFrame:
    """Return a row for each team in each match after the latest week.

    A row has the `week`, `team`, `opponent`, `lanes`, `has_bye`, `is_begun` and any `note`.

    A position round's opponents are known only once it is the next week. Until then, each team that
    will be in it has a row with no opponent.
    """
    book = league.book
    if book.schedule is None or league.next_week is None:
        return with_week_names(TO_COME.to_frame(), league)
    # In a position round, the schedule has places in the standings, numbered after all the teams.
    is_round = pl.max_horizontal("home", "away") >= len(book.teams)
    later = league.matches.filter(week >= league.next_week).with_columns(is_round=is_round)
    is_unpaired = pl.col("is_round") & (week != league.next_week)
    unusual = off_nights(league)
    sides = both_ways(later.filter(~is_unpaired))
    rows = [row_of_coming_match(side, unusual) for side in sides.iter_rows(named=True)]
    paired = {(row["week"], row["team"]) for row in rows}
    for number in later.filter(is_unpaired)["week"].unique():
        for name, is_playing in zip(book.teams, book.is_playing[number], strict=True):
            if is_playing and (number, name) not in paired:
                rows.append({"week": number, "team": name, "note": POSITION_ROUND})
    return with_week_names(pl.DataFrame(rows, TO_COME).sort("week", maintain_order=True), league)


def named_weeks(league: Season) -> Iterator[NamedWeek]:
    """Yield each week of a league's calendar, with the texts by which a page shows it.

    An item has the week's `name`, such as "6", and its `words`, such as "week 6, 13 October 2026".
    It says whether the week `is_bowled`. Its `day` is a short date, such as "13 Oct 2026". That is
    None if the week has no date, or if its name is already its date.
    """
    calendar, bowled = league.book.calendar, set(league.results["week"])
    for number, (name, day) in enumerate(zip(calendar.names, calendar.days, strict=True)):
        yield {
            "name": name,
            "words": week_in_words(league, number),
            "day": f"{day.day} {day:%b %Y}" if day and name != day.isoformat() else None,
            "is_bowled": number in bowled,
        }


def statuses_of(league: Season) -> pl.DataFrame:
    """Return a table of each `bowler` of a league, whether they have `left`, and their `status`.

    The status is "left", "substitute" or "joins later". It is null for a regular.
    """
    words = {"left": "left", "substitute": "substitute", "to_come": "joins later"}
    status = pl.coalesce(pl.when(name).then(pl.lit(word)) for name, word in words.items())
    return league.bowlers.select("bowler", "left", status=status)


def rosters_of(league: Season) -> pl.DataFrame:
    """Return a row for each bowler of a league, with the team, figures and status for a roster."""
    figures = ["games", "average", "average_used", "handicap", "high_game", "high_series"]
    table = league_bowlers_table(league).select("bowler", "team", *figures)
    return table.join(statuses_of(league), "bowler", "left", maintain_order="left")


def race_of(league: Season) -> pl.DataFrame:
    """Return each team's place and points after each week, for the chart of the race.

    The latest week takes its places from the standings, so that the two agree. In other weeks, pins
    break a tie on points. But in final standings, teams that are tied for first stay tied unless a
    roll-off parts them.
    """
    race = race_table(league)
    places = standings_table(league).select("team", "place")
    latest_week = race.tail(len(places)).select(SIDE)
    return race.update(latest_week.join(places, "team"), SIDE)


def team_views(league: Season) -> TeamViews:
    """Return all the data that a page's script needs to show any team or any week of a league."""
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
