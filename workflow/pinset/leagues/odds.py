"""Next week's odds, from the forecasts of each team's usual line-up.

Start reading at `next_odds`.
"""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from pinset.bowlers.odds import lead_chances
from pinset.counting.chances import Floats, steadied
from pinset.leagues.entries import SIDE
from pinset.leagues.lineups import membership_in, updated_turnout, usual_turnout, vacancy_in
from pinset.leagues.points import PARTS_OF_A_POINT, WIN, halves_won
from pinset.leagues.schedule import BYE, both_ways
from pinset.leagues.season import Season
from pinset.leagues.simulation import simulated, weeks_to_come
from pinset.option_values import NO_POINTS, Points

ODDS = pl.Schema(
    {
        "week": pl.UInt32(),
        "team": pl.String(),
        "opponent": pl.String(),
        "game_chance": pl.Float64(),
        "expected_points": pl.Float64(),
    }
)
NEGLIGIBLE = 1e-18
"""A team's totals that are less likely are dropped, as they would take nearly all of the time."""


class TeamPins(NamedTuple):
    """A forecast of a team's pins with handicap: `chances[n]` is the chance of `least + n`."""

    least: int
    chances: Floats


class WeekForecast:
    """Forecasts of one week's matches, in which each team bowls with its usual line-up."""

    def __init__(self, season: Season, week: int) -> None:
        """Prepare to forecast a week, by finding the line-up that each team is expected to field.

        A team gets none if it has yet to bowl its first night, or has pre-bowled this `week`.
        """
        self.season = season
        self.week = week
        self.turnout = usual_turnout(season)
        lineups = updated_turnout(self.turnout, membership_in(season, week), season).lineups
        bowled_ahead = set(season.book.sides.filter(week=week)["team"])
        self.lineups = {team: own[0] for team, own in lineups.items() if team not in bowled_ahead}
        # Each of these is slow and is asked for repeatedly, so the answers are kept.
        self.bowler_pins = cache(self.forecast_bowlers)
        self.team_pins = cache(self.forecast_team)
        self.simulated_points = cache(self.simulate_points)

    def forecast_bowlers(self, games: int) -> dict[str, Floats]:
        """Return the chance of each scratch total in so many games, under each bowler's name."""
        return dict(self.season.forecaster.by_name(games))

    def forecast_team(self, team: str, games: int) -> TeamPins:
        """Return the chance of each total with handicap that a team may bowl in so many games.

        In the result, `chances[n]` is the chance of the total `least + n`.

        A bowler who has joined and has no game yet counts for their entering average, or else for a
        vacancy's score.
        """
        least = 0
        chances = np.ones(1)
        for occupant in self.lineups[team].occupants.values():
            least += games * occupant.handicap
            if occupant.score is not None:
                least += games * occupant.score
            elif occupant.bowler not in self.bowler_pins(games):
                entering = self.season.book.entering[str(occupant.bowler)]
                least += games * (entering or vacancy_in(self.season).score or 0)
            else:
                chances = np.convolve(chances, self.bowler_pins(games)[occupant.bowler])
                likely = np.flatnonzero(chances > NEGLIGIBLE)
                least += int(likely[0])
                chances = chances[likely[0] : likely[-1] + 1]
        return TeamPins(least, chances)

    def chance_to_win(self, team: str, opponent: str, games: int) -> float:
        """Return the chance that a team outscores its opponent over so many games.

        The scores are with handicap, and a tie counts as half a win.
        """
        ours = self.team_pins(team, games)
        theirs = self.team_pins(opponent, games)
        leads, chances = lead_chances(ours.chances, theirs.chances, ours.least - theirs.least)
        return float(steadied(chances @ halves_won(leads.astype(np.int32), 0) / WIN))

    def simulate_points(self, team_points: Points) -> dict[str, float]:
        """Simulate the week, and return the mean points that each team wins, under its name.

        `team_points` replaces the league's points for a team's game and series. So `NO_POINTS`
        leaves only the bowlers' own points, and those for the rank of a series.
        """
        season = self.season
        weeks, occupants = weeks_to_come(season, self.turnout, [self.week])
        # A restart sets every team's points to 0, so the totals that come back are this week's.
        from_zero = [each._replace(week=each.week._replace(is_restart=True)) for each in weeks]
        options = replace(season.book.options, points=team_points)
        points = simulated(season, from_zero, occupants, season.forecaster.beliefs, options)
        means = points.mean(axis=0) / PARTS_OF_A_POINT
        return dict(zip(season.book.teams, means, strict=True))

    def odds_of(self, team: str, opponent: str | None) -> tuple[float | None, float | None]:
        """Return a team's chance to win one game, and the points that it can expect in the week.

        The opponent is None for a bye. A figure that cannot be given is None.
        """
        options = self.season.book.options
        if team not in self.lineups:
            return None, None
        if opponent is None and (options.bye != "none" or options.rank_points):
            return None, round(self.simulated_points(options.points)[team], 1)
        if opponent not in self.lineups:
            return None, None
        games = self.season.games_a_night
        game_chance = self.chance_to_win(team, opponent, 1)
        series_chance = self.chance_to_win(team, opponent, games)
        expected = float(
            games * game_chance * options.points.game + series_chance * options.points.series
        )
        if any(options.bowler_points) or options.rank_points:
            expected = round(expected + self.simulated_points(NO_POINTS)[team], 1)
        return game_chance, expected


def next_odds(season: Season) -> pl.DataFrame:
    """Return each team's chance to win a game next week, and the points that it can expect.

    The columns are `week`, `team`, `opponent`, `game_chance` and `expected_points`. The figures are
    blank if either team of a match has yet to bowl its first night, or has pre-bowled next week.

    The points for the teams' games and series are worked out exactly from the bowlers' chances of
    each score. Any other points, such as the bowlers' own, are simulated.
    """
    if season.next_week is None:
        return ODDS.to_frame()
    forecast = WeekForecast(season, season.next_week)
    matches = both_ways(season.matches.filter(week=season.next_week))
    rows = []
    for week, team, opponent in matches.select(*SIDE, "opponent").iter_rows():
        game_chance, expected_points = forecast.odds_of(team, opponent)
        rows.append((week, team, opponent or BYE, game_chance, expected_points))
    return pl.DataFrame(rows, ODDS, orient="row")
