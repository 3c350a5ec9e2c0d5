"""Who won: each part of a season, its playoff and its championship.

Start reading at `honours_of`.

Pins never settle a tie for first place. A roll-off does. A roll-off among teams that tied for a
part settles that part. Any other roll-off after the last night belongs to the playoff.
"""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

Places = list[list[str]]
"""Teams from first place down. Those that are tied share a list."""


class RollOff(NamedTuple):
    """The result of extra games that some teams bowled to settle a tie or a championship."""

    places: Places
    """The teams in order of their pins with handicap."""
    ends_the_season: bool
    """It was bowled after the last night."""
    week: int

    @property
    def teams(self) -> set[str]:
        """Return the teams that bowled in the roll-off."""
        return {team for tied_teams in self.places for team in tied_teams}


class Honours(NamedTuple):
    """Who has won each part of a season so far, and who has won the whole season."""

    winners: dict[range, list[str]]
    """The teams in first place, under the weeks of each part that is over. Several mean a tie."""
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
        """Return the teams that head the whole season's standings, whatever their pins.

        They are the playoff's teams in order, or else the champion, or else the teams that are
        tied at the top. The standings rank all other teams below them, by points and pins.
        Until the season is over, the list is empty.
        """
        if self.playoff:
            return self.playoff
        if self.champion is not None:
            return [[self.champion]]
        if not self.is_over:
            return []
        if len(self.winners) == 1:
            return list(self.winners.values())
        return [self.most_points]


def places_by(rows: pl.DataFrame, figure: str) -> Places:
    """Rank the teams by their sums of the column named `figure`. Tied teams share a list.

    >>> places_by(pl.DataFrame({"team": ["A", "B", "C", "A"], "points": [1, 3, 2, 1]}), "points")
    [['B'], ['A', 'C']]
    """
    sums = rows.group_by("team").agg(pl.sum(figure).round(3))
    levels = sums.group_by(figure).agg(pl.col("team").sort()).sort(figure, descending=True)
    return levels["team"].to_list()


def after_playoff(places: Places, rolloff: RollOff) -> Places:
    """Return the playoff's places after one more of its roll-offs.

    A roll-off among teams that share a place only breaks their tie.
    The teams of any other roll-off go to the top, as in a final that follows a semi-final.

    >>> after_playoff([["A", "B"], ["C"]], RollOff([["B"], ["A"]], True, 9))
    [['B'], ['A'], ['C']]
    >>> after_playoff([["B"], ["C"]], RollOff([["A"], ["B"]], True, 9))
    [['A'], ['B'], ['C']]
    """
    for place, tied_teams in enumerate(places):
        if rolloff.teams <= set(tied_teams):
            winners, *beaten = rolloff.places
            unbeaten = sorted((set(tied_teams) - rolloff.teams) | set(winners))
            return [*places[:place], unbeaten, *beaten, *places[place + 1 :]]
    others = [[team for team in tied_teams if team not in rolloff.teams] for tied_teams in places]
    return [*rolloff.places, *(tied_teams for tied_teams in others if tied_teams)]


def winner_of_every_part(winners: dict[range, list[str]]) -> str | None:
    """Return the one team that won every part outright, or None if there is no such team.

    `winners` maps each part of the season, as a range of weeks, to its teams in first place.
    """
    teams = {team for tied_teams in winners.values() for team in tied_teams}
    return teams.pop() if len(teams) == 1 else None


def honours_of(
    leaders: dict[range, list[str]], most_points: list[str], rolloffs: Sequence[RollOff]
) -> Honours:
    """Return the winners of each part of the season, the playoff's places, and the champion.

    The `rolloffs` are taken in order. One among teams that are tied in a part settles that tie. Any
    other belongs to the playoff if it comes after the last night, and otherwise settles nothing.

    `leaders` holds the teams with the most points in each part that is over, under its weeks.
    `most_points` holds the teams with the most in the whole season, and is empty until it is over.

    A split season's champion is the team that won every part, or else the playoff's winner. In a
    season of one part, a playoff decides first place whoever has the most points.
    """
    winners = dict(leaders)
    is_split = len(leaders) > 1
    playoff: Places = []
    idle = []
    for rolloff in rolloffs:
        breaks_playoff_tie = any(rolloff.teams <= set(tied_teams) for tied_teams in playoff)
        tied_parts = [weeks for weeks, teams in winners.items() if rolloff.teams <= set(teams)]
        one_team_won_all = is_split and winner_of_every_part(winners) is not None
        if tied_parts and not breaks_playoff_tie:
            # It settles the earliest such part. A tied team that did not bowl in it stays tied.
            not_bowling = set(winners[tied_parts[0]]) - rolloff.teams
            winners[tied_parts[0]] = sorted([*not_bowling, *rolloff.places[0]])
        elif rolloff.ends_the_season and not one_team_won_all:
            playoff = after_playoff(playoff, rolloff)
        else:
            idle.append(rolloff.week)

    if not most_points:  # the season is not over, so it has no playoff and no champion yet
        return Honours(winners, most_points, [], None, idle)
    if playoff and not is_split:
        winners = dict.fromkeys(winners, playoff[0])
    champion = winner_of_every_part(winners)
    if champion is not None and is_split:
        playoff = []
    elif playoff and len(playoff[0]) == 1:
        champion = playoff[0][0]
    return Honours(winners, most_points, playoff, champion, idle)
