"""Reading a league's schedule: its matches, its byes, and the teams that it names."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from pinset.bowlers.handicaps import NONE
from pinset.leagues.book_tables import without_failures
from pinset.leagues.entries import SIDE, place_among, sides_in
from pinset.leagues.findings import SPOT, Findings
from pinset.leagues.points import Bools

BYE = "Bye"
NO_OPPONENT = r"(?i)^\W*(?:bye|byes|none|n/a)?\W*$"
"""Matches a cell that names no team: Bye, none, n/a, a dash or nothing."""
PLACE = r"(?i)^([0-9]{1,4}) ?(?:st|nd|rd|th)(?: place)?$"
"""Matches a place in the standings, such as 1st or 2nd place, as a position round has them."""

week = pl.col("week")
team = pl.col("team")
opponent = pl.col("opponent")
kind = pl.col("kind")


def both_ways(matches: pl.DataFrame) -> pl.DataFrame:
    """Return each match twice, the second time with its `team` and `opponent` swapped.

    So each team finds its own match under `team`. A bye has only its one row.
    """
    rows = matches.with_row_index("match")
    swapped = rows.with_columns(team=opponent, opponent=team).filter(team != opponent)
    return pl.concat([rows, swapped]).sort("match", maintain_order=True).drop("match")


def matches_in(fixtures: pl.DataFrame, entries: pl.DataFrame, findings: Findings) -> pl.DataFrame:
    """Return each match once, in order of weeks, with a null `opponent` for a bye.

    `fixtures` are the rows that pair two teams: the schedule's, or those of a sheet that has a
    column of opponents. The name Bye means that there is no opponent, unless the `entries` have
    games for a team of that name. A row with only a remark, such as Holiday, is dropped.

    A match with a blank week is dropped too, and added to the `findings` as a problem. So is one
    with a spreadsheet error, such as #REF!, for a name.
    """
    fixtures = without_failures(fixtures, ["team", "opponent"], findings)
    teams_with_games = entries.filter(kind != "blank")["team"]
    names = pl.col("team", "opponent")
    is_no_team = ~names.is_in(teams_with_games.implode()) & names.str.contains(NO_OPPONENT)
    says_bye = pl.any_horizontal(names.str.contains("(?i)^bye$"))
    rows = fixtures.select(
        *SPOT, "week", "day", "lanes", pl.when(~is_no_team).then(names), says_bye=says_bye
    )
    # A name that stands alone goes under `team`, in whichever column it was written.
    rows = rows.with_columns(
        team=pl.coalesce(names), opponent=pl.when(team.is_not_null()).then(opponent)
    )

    pairs = rows.drop_nulls("opponent")
    known_teams = pl.concat([teams_with_games, pairs["team"], pairs["opponent"]]).implode()
    rows = rows.filter(team.is_in(known_teams) | team.str.contains(PLACE) | pl.col("says_bye"))
    findings.problem(rows.filter(week.is_null()), "the week is blank")

    # A against B is the same match as B against A, so each pair is compared in alphabetical order.
    pairing = pl.struct(
        week, one=pl.min_horizontal(names), other=pl.max_horizontal(names), bye=opponent.is_null()
    )
    matches = rows.drop_nulls(SIDE).drop("says_bye").filter(pairing.is_first_distinct())
    return matches.sort("week", maintain_order=True)


def teams_of(
    schedule: pl.DataFrame | None, roster: pl.DataFrame, entries: pl.DataFrame
) -> list[str]:
    """Return the names of the league's teams, in alphabetical order.

    They are the teams that the schedule names. If it names none, they are those of the roster and
    the scores. A place such as 1st is no team, unless the roster or the scores have that name.
    """
    playing = {*roster["team"].drop_nulls(), *sides_in(entries)["team"]}
    names = set() if schedule is None else set(both_ways(schedule)["team"])
    named = {name for name in names if name in playing or not re.match(PLACE, name)}
    return sorted(named or playing)


def with_numbers(schedule: pl.DataFrame, teams: Sequence[str], findings: Findings) -> pl.DataFrame:
    """Return the schedule with `home` and `away`, which are its `team` and `opponent` as numbers.

    The teams are numbered from 0, and the places of a position round follow them: with 8 teams, 1st
    is number 8. A bye is `NONE`. A place that no team can hold, such as 9th of 8, is added to the
    `findings` as a problem, and its match is dropped.
    """

    def number_of(name: pl.Expr) -> pl.Expr:
        """Return the number of each team, place or bye, and null for an impossible place."""
        as_team = place_among(name, teams)
        place = name.str.extract(PLACE).cast(pl.Int32)
        as_place = pl.when(place.is_between(1, len(teams))).then(len(teams) + place - 1)
        return pl.when((as_team != NONE) | name.is_null()).then(as_team).otherwise(as_place)

    schedule = schedule.with_columns(home=number_of(team), away=number_of(opponent))
    findings.problem(
        schedule.filter(pl.any_horizontal(pl.col("home", "away").is_null())),
        f"the league has {len(teams)} teams, so no team holds such a place",
    )
    return schedule.drop_nulls(["home", "away"])


def with_byes(schedule: pl.DataFrame, is_playing: Bools) -> pl.DataFrame:
    """Return the schedule with a bye in place of each team that has not joined, or has withdrawn.

    `is_playing` says whether each team is in the league, over [week, team]. The `schedule` has each
    match's names in `team` and `opponent`, and their numbers in `home` and `away`. A match in which
    neither team plays is dropped.
    """
    if is_playing.all():
        return schedule
    # `plays` is over [week, number]. A place, such as 1st, is no team yet, and so always plays.
    # A bye never plays, and its number, -1, picks the last column.
    for_places = np.ones_like(is_playing)
    for_a_bye = np.zeros((len(is_playing), 1), bool)
    plays = np.hstack([is_playing, for_places, for_a_bye])
    home_plays = pl.Series(plays[schedule["week"], schedule["home"]])
    away_plays = pl.Series(plays[schedule["week"], schedule["away"]])
    return schedule.with_columns(
        team=pl.when(home_plays).then(team).otherwise(opponent),
        opponent=pl.when(home_plays & away_plays).then(opponent),
        home=pl.when(home_plays).then("home").otherwise("away"),
        away=pl.when(home_plays & away_plays).then("away").otherwise(NONE),
    ).filter(home_plays | away_plays)
