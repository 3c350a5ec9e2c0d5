"""Who may bowl for each team in the weeks to come, from its own record and from the roster.

Next week's odds use `usual_turnout`, and the title odds use `recorded_turnout`. Then
`updated_turnout` allows for the bowlers who have joined or left since those nights.
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from pinset.bowlers.handicaps import handicaps_for
from pinset.errors import past_limit
from pinset.leagues.entries import SIDE
from pinset.leagues.season import Season

NO_ODDS = "--table gives the other tables, one at a time"
"""The advice that is given when a league is too large for odds."""
MOST_IN_A_LINEUP = 30
"""The limit for odds, far above the size of any real team."""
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
    """Who filled each position, under its number from 1."""


class Turnout(NamedTuple):
    """Who may bowl on a night to come: each team's possible line-ups, and any stand-ins."""

    lineups: dict[str, list[Lineup]]
    """The past line-ups that each team may repeat, the latest first, under the team's name."""
    new_faces: tuple[Occupant, ...] = ()
    """The bowlers who may stand in for any team."""
    new_face_rate: float = 0
    """The chance that a given place is taken by one of those stand-ins."""


def entries_on_record(season: Season) -> pl.DataFrame:
    """Return the entries from which the teams' line-ups can be learnt.

    They are the entries of each team's night that has no problem and no forfeit. Each gains its
    bowler's `next_handicap`, and `has_games`, which says whether that bowler has ever bowled.
    """
    sound = season.entries.join(season.results.filter("is_sound"), SIDE, "semi")
    is_forfeited = (kind == "forfeit").any().over(SIDE)
    rows = sound.filter(~is_forfeited)
    lineup_sizes = rows.group_by(*SIDE, "number").len()["len"]
    if max(lineup_sizes, default=0) > MOST_IN_A_LINEUP:
        raise past_limit("for odds, a line-up", MOST_IN_A_LINEUP, "bowlers", NO_ODDS)
    handicaps = season.bowlers.select("bowler", next_handicap=pl.col("handicap").fill_null(0))
    with_games = season.forecaster.history.names.filter(season.forecaster.games_bowled > 0)
    rows = rows.join(handicaps, "bowler", "left")
    return rows.with_columns(has_games=bowler.is_in(with_games.implode()).fill_null(False))


def lineups_in(
    games: pl.DataFrame, will_bowl: pl.Expr, handicap_column: str
) -> dict[str, list[Lineup]]:
    """Return each team's line-ups, the latest first, under the team's name.

    `games` holds the entries of one game from each team's night.
    If `will_bowl` is true of an entry, its bowler will really bowl when the line-up is repeated,
    with the handicap in `handicap_column`. Any other entry will repeat its score and handicap.
    """
    rows = games.sort("team", -week.cast(pl.Int32), "position").select(
        "team",
        "week",
        pl.col("position").fill_null(1),
        "bowler",
        handicap=pl.when(will_bowl).then(handicap_column).otherwise("handicap_used"),
        score=pl.when(~will_bowl).then("scratch"),
        average=pl.when(~will_bowl).then(pl.coalesce("average_used", "scratch")),
    )
    lineups = defaultdict[str, list[Lineup]](list)
    for row in rows.iter_rows(named=True):
        of_team = lineups[row["team"]]
        if not of_team or of_team[-1].week != row["week"]:
            of_team.append(Lineup(row["week"], {}))
        of_team[-1].occupants[row["position"]] = Occupant(
            row["bowler"], row["handicap"], row["score"], row["average"]
        )
    return dict(lineups)


def usual_turnout(season: Season) -> Turnout:
    """Return the line-up that each team is expected to field next, with no stand-ins.

    It is the line-up of the team's last game with no substitute. If all of a team's games had a
    substitute, its last game is taken.

    A bowler who was absent is expected back. A vacancy, or an absentee who has never bowled, counts
    for the same score as last time.
    """
    is_usual = ~pl.col("substitute").any().over(*SIDE, "number")
    rows = entries_on_record(season).with_columns(is_usual=is_usual)
    preference = pl.struct("is_usual", "week", "number")
    last_games = rows.filter(preference.rank("dense", descending=True).over("team") == 1)
    return Turnout(
        lineups_in(last_games, will_bowl=pl.col("has_games"), handicap_column="next_handicap")
    )


def recorded_turnout(season: Season) -> Turnout:
    """Return each team's recent line-ups as they really were, for a simulation to draw from.

    They are those of the last game on each of the team's latest `RECENT_NIGHTS` nights, with their
    absentees and substitutes.

    Where the sheets record handicaps, a line-up keeps those of its own night. pinset does not know
    the formula behind them, and so cannot update them. If it used each bowler's latest handicap
    instead, one that was high by chance would stay high all season.

    A team's own record cannot show a substitute who has yet to bowl for it. So the result also has
    the "new faces", who lately bowled for some team for the first time, and the share of the places
    in the line-ups that they took.
    """
    is_last_game = pl.col("number") == pl.max("number").over(SIDE)
    rows = entries_on_record(season).filter(is_last_game)
    is_later = week > week.min().over("team")  # on a team's first night, every face is new
    is_first_time = (kind == "bowled") & (week == week.min().over("team", "bowler"))
    # With a roster, a new member of the team is no stand-in. Without one, any new bowler may be.
    is_outsider = pl.col("substitute") | (season.book.roster is None)
    rows = rows.with_columns(is_later=is_later, is_new=is_later & is_first_time & is_outsider)
    recent = rows.filter(week.rank("dense", descending=True).over("team") <= RECENT_NIGHTS)
    new_faces = recent.filter("is_new").select("bowler", "next_handicap").sort("bowler")
    return Turnout(
        lineups=lineups_in(recent, will_bowl=kind == "bowled", handicap_column="handicap_used"),
        new_faces=tuple(Occupant(name, handicap) for name, handicap in new_faces.iter_rows()),
        new_face_rate=len(new_faces) / max(len(recent.filter("is_later")), 1),
    )


def handicap_at(average: int, season: Season) -> int:
    """Return the handicap that a bowler with this average would get in the league.

    If the league has no formula, it is the handicap of the bowler whose average is nearest.
    """
    known = season.bowlers.drop_nulls(["average_used", "handicap"])
    nearest = known.sort((pl.col("average_used") - average).abs(), "bowler")["handicap"]
    recorded = np.array(nearest[0] if len(nearest) else 0)
    return int(handicaps_for(np.array(average), recorded, season.book.options))


def vacancy_in(season: Season) -> Occupant:
    """Return the vacancy that fills an empty place in this league, with its score and handicap.

    Under rules with no usual score for a vacancy, its score is the league's lowest average.
    """
    score = season.book.options.vacancy_score
    if score is None:
        score = min(season.bowlers["average_used"].drop_nulls(), default=0)
    return Occupant(None, handicap_at(score, season), score=score, average=score)


class Member(NamedTuple):
    """A bowler who is on a team's roster."""

    team: str
    bowler: str
    first_week: int


class Membership(NamedTuple):
    """Who is on each team in one week, and who has left, as the roster has it."""

    members: tuple[Member, ...] = ()
    """The newest come first."""
    gone: frozenset[tuple[str | None, str]] = frozenset()
    """Each team and bowler who has left it. The team is None for one who has left the league."""

    def has_left(self, team_name: str | None, name: str | None) -> bool:
        """Say whether the bowler called `name` has left this team, or the whole league."""
        return (team_name, name) in self.gone or (None, name) in self.gone


def membership_in(season: Season, number: int) -> Membership:
    """Return who is on each team in the week with this number, and who has left by then."""
    if season.book.roster is None:
        return Membership()
    is_known = bowler.is_in(list(season.book.entering))
    joined = season.book.roster.filter(pl.col("first_week") <= number, is_known)
    present = joined.filter(pl.col("last_week") >= number)

    members = present.drop_nulls("team").select(Member._fields)
    newest_first = members.sort("first_week", "bowler", descending=[True, False])
    ever_on_team = set(joined.drop_nulls("team").select("team", "bowler").rows())
    left_team = ever_on_team - set(present.select("team", "bowler").rows())
    left_league = set(joined["bowler"]) - set(present["bowler"])
    return Membership(
        members=tuple(Member(**row) for row in newest_first.iter_rows(named=True)),
        gone=frozenset(left_team | {(None, name) for name in left_league}),
    )


def updated_turnout(turnout: Turnout, membership: Membership, season: Season) -> Turnout:
    """Return the teams' possible line-ups, updated for who has left and who has joined.

    `turnout` holds the past line-ups that the teams may repeat, and any stand-ins. `membership`
    says who is on each team in the week to be forecast.

    The place of one who has left goes to the newest team-mate who is not in that line-up, and is
    otherwise vacant. A bowler who has joined since a line-up's night also takes a vacant place.
    """
    first_weeks = defaultdict[str, dict[str, int]](dict)  # by team, and then by bowler
    for member in membership.members:
        first_weeks[member.team][member.bowler] = member.first_week

    @cache
    def successor(name: str | None) -> Occupant:
        """Return this bowler, with their handicap, to take over a place. None gives a vacancy."""
        if name is None:
            return vacancy_in(season)
        row = season.bowlers.filter(bowler=name).row(0, named=True)
        handicap = row["handicap"]
        if handicap is None:
            handicap = handicap_at(row["average_used"] or vacancy_in(season).average or 0, season)
        return Occupant(name, handicap)

    def updated(team_name: str, lineup: Lineup) -> Lineup:
        """Return a team's past line-up, with its present members in the places that are free."""
        joined_in = first_weeks[team_name]
        if not joined_in:  # there is no roster, or the team has withdrawn
            return lineup
        occupants = dict(lineup.occupants)
        placed = {occupant.bowler for occupant in occupants.values()}
        spare = [name for name in joined_in if name not in placed]  # the newest first
        for position, occupant in lineup.occupants.items():
            if membership.has_left(team_name, occupant.bowler):
                occupants[position] = successor(spare.pop(0) if spare else None)
        # A vacancy goes only to a bowler who joined after this line-up's night.
        for position, occupant in lineup.occupants.items():
            if occupant.bowler is None and spare and joined_in[spare[0]] > lineup.week:
                occupants[position] = successor(spare.pop(0))
        return Lineup(lineup.week, occupants)

    lineups = {}
    for team_name, past_lineups in turnout.lineups.items():
        lineups[team_name] = [updated(team_name, lineup) for lineup in past_lineups]
    new_faces = tuple(
        face for face in turnout.new_faces if not membership.has_left(None, face.bowler)
    )
    return Turnout(lineups, new_faces, turnout.new_face_rate if new_faces else 0)
