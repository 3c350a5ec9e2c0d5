"""What is to come, from the bowlers' forecasts: simulated weeks, and next week's odds."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl

from pinset.bowlers.model import Places
from pinset.bowlers.odds import lead_chances
from pinset.counting.chances import Floats, steadied
from pinset.files.errors import past_limit
from pinset.leagues.book import BYE, SIDE, both_ways
from pinset.leagues.play import SoFar, Week, play_week
from pinset.leagues.points import PARTS_OF_A_POINT, WIN, halves
from pinset.leagues.season import Season, as_arrays, lineups_of
from pinset.options import NO_POINTS, Options, Points

ODDS = pl.Schema(
    {
        "week": pl.UInt32(),
        **dict.fromkeys(["team", "opponent"], pl.String()),
        **dict.fromkeys(["game_chance", "expected_points"], pl.Float64()),
    }
)
NO_ODDS = "--table gives the other tables, one at a time"
SEASONS, SEED = 2_000, 0
MOST_IN_A_LINEUP, MOST_GAMES_TO_COME = 30, 200_000
"""For odds. A league of 240 teams of five has 130,000 games in a season."""
NEGLIGIBLE = 1e-18
"""A team's totals that are less likely are dropped, as they would take nearly all of the time."""
ENTRIES_A_BATCH = 100_000
"""Seasons times a week's entries: few enough to stay in the processor's cache."""

week, team, kind = map(pl.col, ("week", "team", "kind"))


def expected_lineups(season: Season) -> pl.DataFrame:
    """An entry for each place in each team's next game: as in its last game with no substitute.

    A bowler who was absent is expected back. A vacancy, or one with no game, counts as last time.
    """
    sound = season.entries.join(season.results.filter("is_sound"), SIDE, "semi")
    rows = sound.filter(~(kind == "forfeit").any().over(SIDE))
    rows = rows.with_columns(is_usual=~pl.col("substitute").any().over(*SIDE, "number"))
    game = pl.struct("is_usual", "week", "number")
    rows = rows.filter(game.rank("dense", descending=True).over("team") == 1)
    if max(rows["team"].unique_counts(), default=0) > MOST_IN_A_LINEUP:
        raise past_limit("for odds, a line-up", MOST_IN_A_LINEUP, "bowlers", NO_ODDS)
    rows = rows.drop("handicap").join(season.bowlers.select("bowler", "handicap"), "bowler", "left")
    names = season.forecaster.history.names.filter(season.forecaster.games_bowled > 0)
    bowls = pl.col("bowler").is_in(names.implode()).fill_null(False)
    return rows.sort("team", "position").with_columns(
        kind=pl.when(bowls).then(pl.lit("bowled")).otherwise(kind),
        score="scratch",
        handicap=pl.when(bowls)
        .then(pl.col("handicap").fill_null(0))
        .otherwise("handicap_used")
        .cast(pl.Int32),
        handicap_game=pl.lit(None, pl.Int32),
    )


def weeks_to_come(season: Season, numbers: Sequence[int]) -> list[Week]:
    book, games = season.book, pl.int_ranges(1, season.games_a_night + 1, dtype=pl.Int32)
    entries = expected_lineups(season).with_columns(number=games)
    lineups = as_arrays(lineups_of(entries.explode("number", empty_as_null=False), book))
    if len(numbers) * len(lineups.game) > MOST_GAMES_TO_COME:
        raise past_limit("for odds, the schedule", MOST_GAMES_TO_COME, "games to come", NO_ODDS)
    is_sound = np.isin(np.arange(len(book.teams)), lineups.team)
    return [
        Week(
            lineups,
            book.matches[n],
            is_sound & book.is_playing[n],
            book.is_playing[n],
            n in book.restarts,
        )
        for n in numbers
    ]


def simulated(season: Season, weeks: Sequence[Week], options: Options) -> SoFar:
    """Many ends of these weeks, which are played just as the real ones are."""

    def batch(levels: Places, rng: np.random.Generator) -> SoFar:
        so_far = SoFar._make(figure.T.repeat(len(levels), axis=1).T for figure in season.so_far)
        for each in weeks:
            lineups = each.lineups
            drawn = season.forecaster.draw_night(levels, lineups.bowler, rng)
            drawn[:, ~lineups.is_bowled] = lineups.score[:, ~lineups.is_bowled]
            each = each._replace(lineups=lineups._replace(score=drawn))
            so_far = play_week(so_far, each, options).so_far
        return so_far

    rng = np.random.default_rng(SEED)
    size = max(1, ENTRIES_A_BATCH // max(1, len(weeks[0].lineups.bowler)))
    levels = np.split(season.forecaster.draw_levels(SEASONS, rng), range(size, SEASONS, size))
    with ThreadPoolExecutor(pl.thread_pool_size()) as threads:
        ends = list(threads.map(batch, levels, rng.spawn(len(levels))))
    return SoFar._make(map(np.concatenate, zip(*ends, strict=True)))


def next_odds(season: Season) -> pl.DataFrame:
    """A row for each team. The chances are blank where a team has yet to bowl, or has bowled ahead.

    The teams' own games and series are exact, by convolution. Any other points are simulated.
    """
    if season.next_week is None:
        return ODDS.to_frame()
    options, games = season.book.options, season.games_a_night
    lineups = expected_lineups(season).select("team", "bowler", "kind", "score", "handicap")
    ahead = season.book.sides.filter(week=season.next_week)
    of_team = lineups.join(ahead, "team", "anti", maintain_order="left").rows_by_key("team")
    known = cache(lambda length: dict(season.forecaster.by_name(length)))

    @cache
    def pins_of(team: str, length: int) -> tuple[int, Floats]:
        """Those that are certain, and the chance of each number more."""
        certain, chances = 0, np.ones(1)
        for bowler, kind, score, handicap in of_team[team]:
            certain += length * (handicap if kind == "bowled" else handicap + score)
            if kind == "bowled":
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
        (coming,) = weeks_to_come(season, [season.next_week or 0])
        ends = simulated(
            season, [coming._replace(is_restart=True)], replace(options, points=of_teams)
        )
        means = ends.points.mean(axis=0) / PARTS_OF_A_POINT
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
