"""Who may bowl for each team in the weeks to come, from its own record and from the roster."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from pinset.bowlers.handicaps import handicaps_for
from pinset.errors import past_limit
from pinset.leagues.book import SIDE
from pinset.leagues.season import Season

NO_ODDS = "--table gives the other tables, one at a time"
MOST_IN_A_LINEUP = 30
RECENT_NIGHTS = 8
"""Enough to show a team's rotation, and few enough that a bowler who quit is soon forgotten."""

week, team, bowler, kind = map(pl.col, ("week", "team", "bowler", "kind"))


class Occupant(NamedTuple):
    """Whoever fills a place in a line-up: a bowler, an absentee or a vacancy."""

    bowler: str | None
    """None for a placeholder, such as Vacant."""
    handicap: int
    score: int | None = None
    """What each game counts for, if it is not bowled."""
    average: int | None = None
    """What sets the handicap of a game that is not bowled."""


class Lineup(NamedTuple):
    """A team's line-up on a night that it has bowled."""

    week: int
    occupants: dict[int, Occupant]
    """Under their positions."""


class Turnout(NamedTuple):
    """Who may turn out on a night to come."""

    lineups: dict[str, list[Lineup]]
    """Those that each team may repeat, the latest first."""
    new_faces: tuple[Occupant, ...] = ()
    """The bowlers who may stand in for any team."""
    new_face_rate: float = 0
    """The chance that one of them takes a place."""


def entries_on_record(season: Season) -> pl.DataFrame:
    """Return the entries of each night that shows a line-up: one that is sound, with no forfeit.

    Each has its bowler's `next_handicap`, and says whether the bowler `has_games`.
    """
    sound = season.entries.join(season.results.filter("is_sound"), SIDE, "semi")
    rows = sound.filter(~(kind == "forfeit").any().over(SIDE))
    if max(rows.group_by(*SIDE, "number").len()["len"], default=0) > MOST_IN_A_LINEUP:
        raise past_limit("for odds, a line-up", MOST_IN_A_LINEUP, "bowlers", NO_ODDS)
    handicaps = season.bowlers.select("bowler", next_handicap=pl.col("handicap").fill_null(0))
    with_games = season.forecaster.history.names.filter(season.forecaster.games_bowled > 0)
    rows = rows.join(handicaps, "bowler", "left")
    return rows.with_columns(has_games=bowler.is_in(with_games.implode()).fill_null(False))


def lineups_in(games: pl.DataFrame, bowls: pl.Expr, handicap: str) -> dict[str, list[Lineup]]:
    """Return each team's line-ups, the latest first, from the entries of one game a night.

    An entry for which `bowls` is true has its handicap in the column named `handicap`. Any other
    counts again for what it did on that night.
    """
    rows = games.sort("team", -week.cast(pl.Int32), "position").select(
        "team",
        "week",
        pl.col("position").fill_null(1),
        "bowler",
        handicap=pl.when(bowls).then(handicap).otherwise("handicap_used"),
        score=pl.when(~bowls).then("scratch"),
        average=pl.when(~bowls).then(pl.coalesce("average_used", "scratch")),
    )
    lineups = defaultdict[str, list[Lineup]](list)
    for name, number, position, *occupant in rows.iter_rows():
        if not lineups[name] or lineups[name][-1].week != number:
            lineups[name].append(Lineup(number, {}))
        lineups[name][-1].occupants[position] = Occupant(*occupant)
    return dict(lineups)


def usual_turnout(season: Season) -> Turnout:
    """Return one line-up for each team: that of its last game with no substitute.

    A bowler who was absent is expected back. A vacancy, or one with no game, counts as last time.
    """
    is_usual = ~pl.col("substitute").any().over(*SIDE, "number")
    rows = entries_on_record(season).with_columns(is_usual=is_usual)
    game = pl.struct("is_usual", "week", "number")
    last_games = rows.filter(game.rank("dense", descending=True).over("team") == 1)
    return Turnout(lineups_in(last_games, bowls=pl.col("has_games"), handicap="next_handicap"))


def recorded_turnout(season: Season) -> Turnout:
    """Return each team's recent line-ups as they really were, with absentees and substitutes.

    Where handicaps are recorded, a line-up keeps those of its own night. They will go on moving,
    by a formula that pinset was not given. To freeze the latest would make a lasting edge of one
    night's odd figure.

    A team's own record cannot show a stand-in who has yet to bowl for it. So the league's recent
    nights give the rate at which such new faces come, and who they are.
    """
    rows = entries_on_record(season).filter(pl.col("number") == pl.max("number").over(SIDE))
    is_later = week > week.min().over("team")
    is_first_time = (kind == "bowled") & (week == week.min().over("team", "bowler"))
    is_outsider = pl.col("substitute") | (season.book.roster is None)
    rows = rows.with_columns(is_later=is_later, is_new=is_later & is_first_time & is_outsider)
    recent = rows.filter(week.rank("dense", descending=True).over("team") <= RECENT_NIGHTS)
    new_faces = recent.filter("is_new").select("bowler", "next_handicap").sort("bowler")
    return Turnout(
        lineups_in(recent, bowls=kind == "bowled", handicap="handicap_used"),
        tuple(Occupant(*row) for row in new_faces.iter_rows()),
        len(new_faces) / max(len(recent.filter("is_later")), 1),
    )


def handicap_at(average: int, season: Season) -> int:
    """Return the handicap for this average: by the formula, or else the nearest bowler's."""
    known = season.bowlers.drop_nulls(["average_used", "handicap"])
    nearest = known.sort((pl.col("average_used") - average).abs(), "bowler")["handicap"]
    recorded = np.array(nearest[0] if len(nearest) else 0)
    return int(handicaps_for(np.array(average), recorded, season.book.options))


def vacancy_in(season: Season) -> Occupant:
    """Return an empty place. Under rules with no usual score for it, it has the lowest average."""
    score = season.book.options.vacancy_score
    if score is None:
        score = min(season.bowlers["average_used"].drop_nulls(), default=0)
    return Occupant(None, handicap_at(score, season), score, score)


class Roll(NamedTuple):
    """The roster as it stands in one week."""

    members: tuple[tuple[str, str, int], ...] = ()
    """The team, the name and the first week of each team's bowlers, the newest first."""
    gone: frozenset[tuple[str | None, str]] = frozenset()
    """Each team and bowler who has left it. The team is None for one who has left the league."""


def roll_in(season: Season, number: int) -> Roll:
    """Return who is on each team in this week, and who has left."""
    if season.book.roster is None:
        return Roll()
    first, last = pl.col("first_week"), pl.col("last_week")
    begun = season.book.roster.filter(first <= number, bowler.is_in(list(season.book.entering)))
    present = begun.filter(last >= number)
    members = present.drop_nulls("team").select("team", "bowler", first)
    places = set(present.select("team", "bowler").rows())
    ended = set(begun.drop_nulls("team").select("team", "bowler").rows()) - places
    left = set(begun["bowler"]) - set(present["bowler"])
    return Roll(
        tuple(members.sort("first_week", "bowler", descending=[True, False]).rows()),
        frozenset(ended | {(None, name) for name in left}),
    )


def under_roll(turnout: Turnout, roll: Roll, season: Season) -> Turnout:
    """Return the turnout without the bowlers who have left, and with those who have joined.

    The place of one who has left goes to the newest team-mate who is not in that line-up, and is
    otherwise vacant. A bowler who has joined since that night also takes a vacant place.
    """
    members = defaultdict[str, dict[str, int]](dict)
    for name, member, first_week in roll.members:
        members[name][member] = first_week

    @cache
    def successor(member: str | None) -> Occupant:
        if member is None:
            return vacancy_in(season)
        average, handicap = season.bowlers.filter(bowler=member)["average_used", "handicap"].row(0)
        if handicap is None:
            handicap = handicap_at(average or vacancy_in(season).average or 0, season)
        return Occupant(member, handicap)

    def renewed(name: str, lineup: Lineup) -> Lineup:
        if not members[name]:  # it has withdrawn, and bowls at most a make-up
            return lineup
        occupants = dict(lineup.occupants)
        placed = {occupant.bowler for occupant in occupants.values()}
        waiting = [member for member in members[name] if member not in placed]
        for position, occupant in lineup.occupants.items():
            if not roll.gone.isdisjoint([(name, occupant.bowler), (None, occupant.bowler)]):
                occupants[position] = successor(waiting.pop(0) if waiting else None)
        for position, occupant in lineup.occupants.items():
            if occupant.bowler is None and waiting and members[name][waiting[0]] > lineup.week:
                occupants[position] = successor(waiting.pop(0))
        return Lineup(lineup.week, occupants)

    new_faces = tuple(face for face in turnout.new_faces if (None, face.bowler) not in roll.gone)
    return Turnout(
        {name: [renewed(name, each) for each in own] for name, own in turnout.lineups.items()},
        new_faces,
        turnout.new_face_rate if new_faces else 0,
    )
