"""Testing forecasts on a short file of totals, by forecasting each game from all the others."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.backtest import marks_for
from benchmarks.timing import Row, share_within
from pinset.bowlers.forecast import Forecaster
from pinset.bowlers.history import History, read_history
from pinset.options import read_options

LEAST, MOST = 0.72, 0.88
"""The goal for the share of games that fall inside their 80% intervals."""


def each_left_out(history: History) -> pl.DataFrame:
    """Forecast each game from all the other games, and return the grades that `marks_for` gives.

    The whole model is fitted anew without that game. A bowler's only game is not forecast.
    """
    if not history.balls.is_empty():
        raise SystemExit("leaving games out needs totals alone, as a game's balls would stay in")
    games, chances = history.games, []
    rows = games["bowler"].is_duplicated().arg_true()
    for row in rows:
        others = replace(history, games=games.filter(pl.int_range(pl.len()) != row))
        chances.append(Forecaster(others).of(games["bowler"][row]).chances()[0])
    if not chances:
        raise SystemExit("leaving games out needs a bowler with two games or more")
    return marks_for(np.array(chances), games["score"][rows])


def left_out(path: Path, rules: str) -> Iterator[Row]:
    """Yield the benchmark's row on how many of a file's games fall inside their 80% intervals.

    Each game is forecast from all the others. `rules` is the name of the file's rule set.
    """
    marks = each_left_out(read_history([path], read_options(rules=rules)))
    inside = int(marks["inside"].sum()) / len(marks)
    what = f"{path.name}, {len(marks):,} games left out in turn: inside the 80% interval"
    yield share_within(what, inside, LEAST, MOST)
