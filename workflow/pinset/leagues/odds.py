"""Next week's odds: each team's last line-up, with its forecasts convolved."""

from functools import cache, reduce

import numpy as np
import polars as pl

from pinset.bowlers.odds import lead_chances
from pinset.counting.chances import Floats
from pinset.leagues.audit import SIDE
from pinset.leagues.book import both_ways
from pinset.leagues.season import Season

ODDS = pl.Schema(
    {
        "week": pl.UInt32(),
        **dict.fromkeys(["team", "opponent"], pl.String()),
        **dict.fromkeys(["game_chance", "expected_points"], pl.Float64()),
    }
)


def next_odds(season: Season, handicaps: dict[str, int | None], games: int) -> pl.DataFrame:
    """A row for each team. The chances are blank where a team has yet to bowl.

    A bowler who was absent is expected back. One with no game counts as they last did.
    """
    sound = season.entries.join(season.results.filter("is_sound"), SIDE, "semi")
    last = sound.filter(pl.col("week") == pl.max("week").over("team"))
    last = last.filter(pl.col("number") == pl.max("number").over("team"))
    lineups = last.select("team", "bowler", pl.col("scratch") + pl.col("handicap_used"))
    of_team = lineups.rows_by_key("team")
    known = cache(lambda length: dict(season.forecaster.by_name(length)))

    @cache
    def pins_of(team: str, length: int) -> tuple[int, Floats]:
        """Those that are certain, and the chance of each number more."""
        certain, chances = 0, [np.ones(1)]
        for bowler, last_game in of_team[team]:
            is_known = bowler in known(length)
            certain += length * ((handicaps[bowler] or 0) if is_known else last_game)
            chances += [known(length)[bowler]] if is_known else []
        return certain, reduce(np.convolve, chances)

    def chance_to_win(team: str, opponent: str, length: int) -> float:
        (ours, our_chances), (theirs, their_chances) = (
            pins_of(t, length) for t in (team, opponent)
        )
        lead, chances = lead_chances(our_chances, their_chances, ours - theirs)
        return float(chances @ (np.sign(lead) + 1) / 2)

    rows, points = [], season.book.options.points
    matches = both_ways(season.upcoming).drop_nulls("opponent")
    for week, team, opponent in matches.select(*SIDE, "opponent").iter_rows():
        game = expected = None
        if team in of_team and opponent in of_team:
            game, series = (chance_to_win(team, opponent, length) for length in (1, games))
            expected = float(games * game * points.game + series * points.series)
        rows.append((week, team, opponent, game, expected))
    return pl.DataFrame(rows, ODDS, orient="row")
