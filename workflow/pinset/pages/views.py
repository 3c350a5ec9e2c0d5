"""What each bowler's view shows beside their row of figures."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np
import polars as pl

from pinset.bowlers.forecast import FEW_GAMES, Forecaster
from pinset.bowlers.handicaps import average_of
from pinset.bowlers.history import History
from pinset.bowlers.odds import usual_balls
from pinset.bowling.machine import play
from pinset.counting.chances import Floats
from pinset.games.checks import with_running_totals
from pinset.games.schema import running_names
from pinset.games.scoresheet import frame_marks
from pinset.pages.improving import Answer, answers_of
from pinset.pages.practice import Spares, gains_in_words

MOST_SCORES, MOST_SCORESHEETS = 500, 20
"""Of each bowler, the latest."""
MOST_GAMES_OF_A_NIGHT = 12
"""More than a long day has. Some files number a whole career's games, which no view could list."""
PARTS = 1_000_000


class Chances(TypedDict):
    """Of each score, in whole `PARTS`, without the ends where that is 0."""

    first: int
    parts: list[int]


class Scoresheet(TypedDict):
    game: int
    marks: list[str]
    totals: list[int]


class GameOfTheNight(NamedTuple):
    """A bowler's games that have one number in their nights. A page's script reads it as a list."""

    number: int
    games: int
    average: int


class View(TypedDict):
    name: str
    games: int
    is_rough: bool
    trend: int | None
    overall: str
    """Whether the bowler has improved over the whole record, and what that rests on."""
    lately: str
    """The same for the recent games."""
    scores: list[int]
    nights: list[tuple[str | None, int]]
    """Each date or week in turn, with how many of those scores it has."""
    by_game: list[GameOfTheNight]
    scoresheets: list[Scoresheet]
    spares: NotRequired[list[Spares]]
    gains: NotRequired[tuple[str, str]]
    """The pins a game that five more points of spare rate would add, and of strike rate."""
    game: NotRequired[Chances]
    series: NotRequired[Chances]


def in_parts(chances: Floats) -> Chances:
    parts = np.rint(chances * PARTS).astype(int)
    return {"first": int(np.flatnonzero(parts)[0]), "parts": np.trim_zeros(parts).tolist()}


def scoresheets(games: pl.DataFrame, history: History) -> Mapping[int, list[Scoresheet]]:
    sheets, rules = defaultdict(list), history.rules
    with_balls = games.drop_nulls("clean").group_by("bowler").tail(MOST_SCORESHEETS)
    if "tape" not in games.columns or with_balls.is_empty():
        return {}
    played = play(with_balls.select("bowler", "game", "tape", "framed"), rules, by_frame=True)
    for game in with_running_totals(played, rules).iter_rows(named=True):
        marks = map(" ".join, frame_marks(game["tape"], game["framed"], rules))
        totals = [game[name] for name in running_names(rules)]
        sheets[game["bowler"]].append(Scoresheet(game=game["game"], marks=[*marks], totals=totals))
    return sheets


def latest_of(games: pl.DataFrame, column: str) -> Mapping[int, list[Any]]:
    """Return a column's values in each bowler's latest games, or nothing if there is no column."""
    if column not in games.columns:
        return {}
    return dict(games.group_by("bowler").agg(pl.col(column).tail(MOST_SCORES)).iter_rows())


def by_game_of_the_night(games: pl.DataFrame) -> Mapping[int, list[GameOfTheNight]]:
    """Return each bowler's average in the first games of their nights, the second, and so on."""
    if "game_number" not in games.columns:
        return {}
    score = pl.col("score").cast(pl.Int64)
    rows = (
        games.drop_nulls("game_number")
        .group_by("bowler", "game_number")
        .agg(games=pl.len(), average=average_of(score.sum(), pl.len()))
        .sort("bowler", "game_number")
        .group_by("bowler")
        .head(MOST_GAMES_OF_A_NIGHT)
    )
    by_bowler = defaultdict(list)
    columns = rows.select("bowler", "game_number", "games", "average")
    for bowler, number, count, average in columns.iter_rows():
        by_bowler[bowler].append(GameOfTheNight(number, count, average))
    return by_bowler


def add_forecasts(
    views: Mapping[int, View], games: pl.DataFrame, forecaster: Forecaster, series_games: int
) -> None:
    """Give each bowler's view its chances and, if `games` has their balls, its gains."""
    with_balls = set(games.drop_nulls("clean")["bowler"].unique())
    styles: dict[int, Floats] = {}
    for some in forecaster.prospects(games):
        both = some.chances(), some.chances(series_games)
        for number, game, series in zip(some.bowlers, *both, strict=True):
            views[number]["game"], views[number]["series"] = in_parts(game), in_parts(series)
        if with_balls.issuperset(some.bowlers):
            styles.update(zip(some.bowlers, usual_balls(some).copy(), strict=True))
    for number, gains in gains_in_words(styles, forecaster.rules).items():
        views[number]["gains"] = gains


def views_of(
    names: pl.Series,
    spares: Mapping[str, list[Spares]],
    forecaster: Forecaster,
    series_games: int,
) -> list[View]:
    """Return a view for each of these bowlers. `spares` has theirs, by name."""
    history = forecaster.history
    numbers = pl.Series(map(history.find, names), dtype=pl.UInt32)
    is_shown = pl.col("bowler").is_in(numbers.implode())
    games, remembered = history.games.filter(is_shown), forecaster.games.filter(is_shown)
    games = games.with_columns(game=pl.int_range(1, pl.len() + 1).over("bowler"))
    scores, whens = latest_of(games, "score"), latest_of(games, "when")
    sheets, by_game = scoresheets(games, history), by_game_of_the_night(games)
    answers = answers_of(games, remembered, forecaster.population)
    views = {}
    for name, number in zip(names, numbers, strict=True):
        count = int(forecaster.games_bowled[number])
        nights = [(when, len(list(run))) for when, run in groupby(whens.get(number, []))]
        answer = answers.get(number, Answer())
        views[number] = View(
            name=name,
            games=count,
            is_rough=count < FEW_GAMES,
            trend=answer.trend,
            overall=answer.overall,
            lately=answer.lately,
            scores=scores.get(number, []),
            nights=nights,
            by_game=by_game.get(number, []),
            scoresheets=sheets.get(number, []),
        )
        if name in spares:
            views[number]["spares"] = spares[name]
    add_forecasts(views, remembered, forecaster, series_games)
    return list(views.values())
