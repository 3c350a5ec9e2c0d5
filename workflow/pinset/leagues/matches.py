"""The points of each match. A tie splits them (United States Bowling Congress, rule 115)."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from pinset.leagues.audit import Audit
from pinset.leagues.pairings import Opponents, sole_opponent
from pinset.leagues.sides import Side, TeamWeek
from pinset.options import Points


class Result(NamedTuple):
    """One team's week. Without a match, or while it waits, it has no points."""

    week: str
    team: str
    opponent: str | None
    side: Side | None
    """None unless it is sound."""
    waits: bool
    points: Fraction | None = None
    games_won: Fraction = Fraction(0)
    games_lost: Fraction = Fraction(0)


def win_share(ours: int, theirs: int) -> Fraction:
    return Fraction(1, 2) if ours == theirs else Fraction(ours > theirs)


def decided(ours: Side, theirs: Side, points: Points) -> Result:
    our_games, their_games = ours.with_handicap, theirs.with_handicap
    won = sum(
        (win_share(pins, their_games[number]) for number, pins in our_games.items()), Fraction(0)
    )
    series = win_share(sum(our_games.values()), sum(their_games.values()))
    earned = won * points.game + series * points.series
    return Result(ours.week, ours.team, theirs.team, ours, False, earned, won, len(our_games) - won)


def have_the_same_games(ours: Side, theirs: Side, audit: Audit) -> bool:
    for number in theirs.games.keys() - ours.games.keys():
        lacks = f"{ours.team!r} has no game {number} in week {ours.week}"
        audit.problem(ours.spot, f"{lacks}, but its opponent has")
    return ours.games.keys() == theirs.games.keys()


def results_of(
    sides: Mapping[TeamWeek, Side], opponents: Opponents | None, points: Points, audit: Audit
) -> Iterator[Result]:
    sound = {when: side for when, side in sides.items() if side.is_sound}
    if opponents is None:
        yield from (Result(*when, None, sound.get(when), waits=when not in sound) for when in sides)
        return
    for (week, team), rivals in opponents.items():
        ours, rival = sound.get((week, team)), sole_opponent(week, team, opponents)
        theirs = sound.get((week, rival or ""))
        if ours and theirs and have_the_same_games(ours, theirs, audit):
            yield decided(ours, theirs, points)
        else:
            has_bye = list(rivals) == [None]
            waits = not has_bye or ((week, team) in sides and not ours)
            yield Result(week, team, next(iter(rivals)), ours, waits)


def unscheduled(sides: Iterable[TeamWeek], scheduled: Opponents) -> Iterator[Result]:
    """A team that the schedule knows waits for each week that it lacks."""
    teams = {team for _, team in scheduled}
    for week, team in sides:
        if team in teams and (week, team) not in scheduled:
            yield Result(week, team, None, None, waits=True)
