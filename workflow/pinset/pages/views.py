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

MOST_SCORES = 500
"""A bowler's view charts at most this many of the latest games."""
MOST_SCORESHEETS = 20
"""A bowler's view shows the scoresheets of at most this many of the latest games."""
MOST_GAMES_OF_A_NIGHT = 12
"""More than a long day has. Some files number a whole career's games, which no view could list."""
PARTS = 1_000_000
"""A page holds each chance as a whole number of parts out of this many."""


class Chances(TypedDict):
    """The chance of each score from `first` upwards, as a whole number out of `PARTS`.

    The lowest and highest scores, whose chances round to 0, are left off.
    """

    first: int
    parts: list[int]


class Scoresheet(TypedDict):
    """One game as a scoresheet shows it: each frame's marks and running total."""

    game: int
    """The game's number among all the bowler's games, from 1."""
    marks: list[str]
    totals: list[int]


class GameOfTheNight(NamedTuple):
    """A bowler's average in one game of the night, such as in all their second games.

    A page's script reads the fields as a list, in this order.
    """

    number: int
    games: int
    average: int


class View(TypedDict):
    """The data from which scripts/bowlers.js shows one bowler."""

    name: str
    games: int
    is_rough: bool
    """Whether the forecast rests on few games."""
    trend: int | None
    """The recent change in pins a game, if it is more than luck explains."""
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
    """The forecast of the bowler's next game. `series` is that of their next series."""
    series: NotRequired[Chances]


def in_parts(chances: Floats) -> Chances:
    """Return the chances of the scores from 0 upwards in the compact form that a page holds.

    `chances[n]` is the chance of the score n. In the result, `parts` has the chances as whole
    numbers out of `PARTS`, starting at the score `first`. The lowest and highest scores, whose
    chances round to 0, are left off.
    """
    parts = np.rint(chances * PARTS).astype(int)
    return {"first": int(np.flatnonzero(parts)[0]), "parts": np.trim_zeros(parts).tolist()}


def scoresheets(games: pl.DataFrame, history: History) -> Mapping[int, list[Scoresheet]]:
    """Return the scoresheets of each bowler's latest games, by the bowler's number.

    Only a game that is recorded ball by ball has a scoresheet. `games` are rows of the history,
    with each bowler's games numbered in the column `game`.
    """
    sheets = defaultdict(list)
    rules = history.rules
    # `clean` is null for a game that is recorded only as a total.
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
    """Return one column's values in each bowler's latest games, by the bowler's number.

    The result is empty if `games` lacks the column.
    """
    if column not in games.columns:
        return {}
    return dict(games.group_by("bowler").agg(pl.col(column).tail(MOST_SCORES)).iter_rows())


def by_game_of_the_night(games: pl.DataFrame) -> Mapping[int, list[GameOfTheNight]]:
    """Return each bowler's average in the first games of their nights, the second, and so on.

    The result is keyed by the bowler's number. It is empty if `games` has no column `game_number`.
    """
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
    """Add to each bowler's view the chances of each score, in a game and in a series.

    `views` is keyed by the bowler's number, and is changed in place. A bowler whose `games` are
    recorded ball by ball also gets `gains`: what more spares or more strikes would be worth.
    """
    with_balls = set(games.drop_nulls("clean")["bowler"].unique())
    styles: dict[int, Floats] = {}
    for some in forecaster.prospects(games):
        in_a_game = some.chances()
        in_a_series = some.chances(series_games)
        for number, game, series in zip(some.bowlers, in_a_game, in_a_series, strict=True):
            views[number]["game"] = in_parts(game)
            views[number]["series"] = in_parts(series)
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
    """Return the data of each named bowler's view, in the order of `names`.

    `spares` has the bowlers' spares, by name. `series_games` is the number of games in a forecast
    series.
    """
    history = forecaster.history
    numbers = pl.Series(map(history.find, names), dtype=pl.UInt32)
    is_shown = pl.col("bowler").is_in(numbers.implode())
    games = history.games.filter(is_shown)
    remembered = forecaster.games.filter(is_shown)  # the latest games, which a forecast uses
    games = games.with_columns(game=pl.int_range(1, pl.len() + 1).over("bowler"))
    scores, whens = latest_of(games, "score"), latest_of(games, "when")
    sheets = scoresheets(games, history)
    by_game = by_game_of_the_night(games)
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
