"""Who won: each part of a season, its playoff and its championship.

Pins never settle a first place. A roll-off does: among teams that tied for a part it settles that
part, and any other that is bowled after the last night is the playoff.
"""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

Places = list[list[str]]
"""Teams from first place down. Those that are level share a list."""


class RollOff(NamedTuple):
    places: Places
    """By pins with handicap."""
    ends_the_season: bool
    """It was bowled after the last night."""
    week: int

    @property
    def teams(self) -> set[str]:
        return {team for level in self.places for team in level}


class Honours(NamedTuple):
    winners: dict[range, list[str]]
    """The teams in first place, under the weeks of each part that is over. Several are tied."""
    most_points: list[str]
    """The teams with the most points in the whole season; none until it is over."""
    playoff: Places
    """The teams that take the season's first places; none without a playoff."""
    champion: str | None
    idle_rolloffs: list[int]
    """The weeks of the roll-offs that settle nothing."""

    @property
    def is_over(self) -> bool:
        """Say whether every match of the season has its points."""
        return bool(self.most_points)

    @property
    def first_places(self) -> Places:
        """Return the season's places that points and pins do not decide."""
        if self.playoff:
            return self.playoff
        if self.champion is not None:
            return [[self.champion]]
        if len(self.winners) == 1 and self.is_over:
            return list(self.winners.values())
        return [self.most_points] if self.is_over else []


def places_by(rows: pl.DataFrame, figure: str) -> Places:
    """Return the teams in order of their sums of one figure.

    >>> places_by(pl.DataFrame({"team": ["A", "B", "C", "A"], "points": [1, 3, 2, 1]}), "points")
    [['B'], ['A', 'C']]
    """
    sums = rows.group_by("team").agg(pl.sum(figure).round(3))
    levels = sums.group_by(figure).agg(pl.col("team").sort()).sort(figure, descending=True)
    return levels["team"].to_list()


def after_playoff(places: Places, rolloff: RollOff) -> Places:
    """Return the playoff's places after one more of its roll-offs.

    A roll-off among teams that were level only parts them. The teams of any other go to the top,
    as in a final that follows a semi-final.

    >>> after_playoff([["A", "B"], ["C"]], RollOff([["B"], ["A"]], True, 9))
    [['B'], ['A'], ['C']]
    >>> after_playoff([["B"], ["C"]], RollOff([["A"], ["B"]], True, 9))
    [['A'], ['B'], ['C']]
    """
    for place, level in enumerate(places):
        if rolloff.teams <= set(level):
            winners, *beaten = rolloff.places
            unbeaten = sorted(set(level) - rolloff.teams | set(winners))
            return [*places[:place], unbeaten, *beaten, *places[place + 1 :]]
    others = [[team for team in level if team not in rolloff.teams] for level in places]
    return [*rolloff.places, *(level for level in others if level)]


def winner_of_every_part(winners: dict[range, list[str]]) -> str | None:
    teams = {team for level in winners.values() for team in level}
    return teams.pop() if len(teams) == 1 else None


def honours_of(
    leaders: dict[range, list[str]], most_points: list[str], rolloffs: Sequence[RollOff]
) -> Honours:
    """Return who won what, once the roll-offs are applied in their turn.

    `leaders` are the teams with the most points in each part that is over. `most_points` are those
    of the whole season, and are none until it is over.

    A split season's champion is the team that won every part, or else the playoff's winner. In a
    season of one part, a playoff decides first place whoever has the most points.
    """
    winners, is_split = dict(leaders), len(leaders) > 1
    playoff: Places = []
    idle = []
    for rolloff in rolloffs:
        goes_on = any(rolloff.teams <= set(level) for level in playoff)
        tied_parts = [weeks for weeks, teams in winners.items() if rolloff.teams <= set(teams)]
        is_swept = is_split and winner_of_every_part(winners) is not None
        if tied_parts and not goes_on:
            not_bowling = set(winners[tied_parts[0]]) - rolloff.teams
            winners[tied_parts[0]] = sorted([*not_bowling, *rolloff.places[0]])
        elif rolloff.ends_the_season and not is_swept:
            playoff = after_playoff(playoff, rolloff)
        else:
            idle.append(rolloff.week)

    if not most_points:
        return Honours(winners, most_points, [], None, idle)
    if playoff and not is_split:
        winners = dict.fromkeys(winners, playoff[0])
    champion = winner_of_every_part(winners)
    if champion is not None and is_split:
        playoff = []
    elif playoff and len(playoff[0]) == 1:
        champion = playoff[0][0]
    return Honours(winners, most_points, playoff, champion, idle)
