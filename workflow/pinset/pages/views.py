"""What each bowler's view shows beside their row of figures."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NotRequired, TypedDict

import numpy as np
import polars as pl

from pinset.bowlers.forecast import FEW_GAMES, Forecaster
from pinset.bowlers.history import History
from pinset.bowlers.model import FEWEST_FOR_STEADY, trends
from pinset.bowling.machine import play
from pinset.counting.chances import Floats
from pinset.files.errors import counted
from pinset.games.checks import with_running_totals
from pinset.games.schema import running_names
from pinset.games.scoresheet import frame_marks

MOST_SCORES, MOST_SCORESHEETS = 500, 20
"""Of each bowler, the latest."""
PARTS = 1_000_000


class Chances(TypedDict):
    """Of each score, in whole `PARTS`, without the ends where that is 0."""

    first: int
    parts: list[int]


class Scoresheet(TypedDict):
    game: int
    marks: list[str]
    totals: list[int]


class View(TypedDict):
    name: str
    games: int
    is_rough: bool
    trend: int | None
    lately: str
    """Whether the bowler is improving, and what that rests on."""
    scores: list[int]
    nights: list[tuple[str | None, int]]
    """Each date or week in turn, with how many of those scores it has."""
    scoresheets: list[Scoresheet]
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


TOO_FEW_TO_TELL = f"Too few games to tell. That usually takes {2 * FEWEST_FOR_STEADY}."


def trend_in_words(direction: str, recent: int, earlier: int, change: int, margin: int) -> str:
    gap = f"{counted(abs(change), 'pin')} {'more' if change > 0 else 'less'} than"
    found = (
        f"The last {recent} games average {gap if change else 'the same as'} the {earlier} before"
    )
    if direction == "steady":
        return (
            f"Steady, as far as the games show. {found}. Luck alone can make a gap of {margin} "
            "either way, so a real change of that size could go unseen."
        )
    return f"{direction.capitalize()}. {found}, which is more than luck explains."


def views_of(names: pl.Series, forecaster: Forecaster, series_games: int) -> list[View]:
    history = forecaster.history
    numbers = pl.Series(map(history.find, names), dtype=pl.UInt32)
    is_shown = pl.col("bowler").is_in(numbers.implode())
    games = history.games.filter(is_shown)
    games = games.with_columns(game=pl.int_range(1, pl.len() + 1).over("bowler"))
    latest = games.group_by("bowler").tail(MOST_SCORES).partition_by("bowler", as_dict=True)
    sheets, views = scoresheets(games, history), {}
    changes = trends(forecaster.games.filter(is_shown), forecaster.population)
    trend = dict(changes.select("bowler", "trend").iter_rows())
    lately = {row.pop("bowler"): trend_in_words(**row) for row in changes.drop("trend").to_dicts()}
    for name, number in zip(names, numbers, strict=True):
        own, count = latest.get((number,), games.clear()), int(forecaster.games_bowled[number])
        nights = own["when"].rle().struct.unnest()["value", "len"].rows() if "when" in own else []
        views[number] = View(
            name=name,
            games=count,
            is_rough=count < FEW_GAMES,
            trend=trend.get(number),
            lately=lately.get(number, TOO_FEW_TO_TELL),
            scores=own["score"].to_list(),
            nights=nights,
            scoresheets=sheets.get(number, []),
        )
    for some in forecaster.prospects(forecaster.games.filter(is_shown)):
        both = some.chances(), some.chances(series_games)
        for number, game, series in zip(some.bowlers, *both, strict=True):
            views[number]["game"], views[number]["series"] = in_parts(game), in_parts(series)
    return list(views.values())
