"""Next week's odds, from the forecasts of each team's usual line-up."""

from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl

from pinset.bowlers.odds import lead_chances
from pinset.counting.chances import Floats, steadied
from pinset.leagues.book import BYE, SIDE, both_ways
from pinset.leagues.lineups import roll_in, under_roll, usual_turnout, vacancy_in
from pinset.leagues.points import PARTS_OF_A_POINT, WIN, halves
from pinset.leagues.season import Season
from pinset.leagues.simulation import simulated, weeks_to_come
from pinset.options import NO_POINTS, Points

ODDS = pl.Schema(
    {
        "week": pl.UInt32(),
        **dict.fromkeys(["team", "opponent"], pl.String()),
        **dict.fromkeys(["game_chance", "expected_points"], pl.Float64()),
    }
)
NEGLIGIBLE = 1e-18
"""A team's totals that are less likely are dropped, as they would take nearly all of the time."""

week = pl.col("week")


def next_odds(season: Season) -> pl.DataFrame:
    """A row for each team. The chances are blank where a team has yet to bowl, or has bowled ahead.

    The teams' own games and series are exact, by convolution. Any other points are simulated.
    """
    if season.next_week is None:
        return ODDS.to_frame()
    options, games = season.book.options, season.games_a_night
    turnout = usual_turnout(season)
    lineups = under_roll(turnout, roll_in(season, season.next_week), season).lineups
    ahead = set(season.book.sides.filter(week=season.next_week)["team"])
    of_team = {name: own[0].occupants for name, own in lineups.items() if name not in ahead}
    known = cache(lambda length: dict(season.forecaster.by_name(length)))

    @cache
    def pins_of(team: str, length: int) -> tuple[int, Floats]:
        """Those that are certain, and the chance of each number more."""
        certain, chances = 0, np.ones(1)
        for bowler, handicap, score, _ in of_team[team].values():
            certain += length * handicap
            if score is not None:
                certain += length * score
            elif bowler not in known(length):  # has joined, and has no game yet
                average = season.book.entering[str(bowler)] or vacancy_in(season).score
                certain += length * (average or 0)
            else:
                chances = np.convolve(chances, known(length)[bowler])
                least, most = np.flatnonzero(chances > NEGLIGIBLE)[[0, -1]]
                certain, chances = certain + int(least), chances[least : most + 1]
        return certain, chances

    def chance_to_win(team: str, opponent: str, length: int) -> float:
        (ours, our_chances), (theirs, their_chances) = (
            pins_of(team, length),
            pins_of(opponent, length),
        )
        lead, chances = lead_chances(our_chances, their_chances, ours - theirs)
        return float(steadied(chances @ halves(lead.astype(np.int32), 0) / WIN))

    @cache
    def simulated_points(of_teams: Points) -> dict[str, float]:
        (coming,), occupants = weeks_to_come(season, turnout, [season.next_week or 0])
        alone = coming._replace(week=coming.week._replace(is_restart=True))
        beliefs, rules = season.forecaster.beliefs, replace(options, points=of_teams)
        ends = simulated(season, [alone], occupants, beliefs, rules)
        means = ends.mean(axis=0) / PARTS_OF_A_POINT
        return dict(zip(season.book.teams, means, strict=True))

    rows, has_more = [], any(options.bowler_points) or options.rank_points
    matches = both_ways(season.matches.filter(week == season.next_week))
    for number, name, opponent in matches.select(*SIDE, "opponent").iter_rows():
        game = expected = None
        if name in of_team and opponent in of_team:
            game, series = (chance_to_win(name, opponent, length) for length in (1, games))
            expected = float(games * game * options.points.game + series * options.points.series)
            if has_more:
                expected = round(expected + simulated_points(NO_POINTS)[name], 1)
        elif (
            name in of_team and opponent is None and (options.bye != "none" or options.rank_points)
        ):
            expected = round(simulated_points(options.points)[name], 1)
        rows.append((number, name, opponent or BYE, game, expected))
    return pl.DataFrame(rows, ODDS, orient="row")
