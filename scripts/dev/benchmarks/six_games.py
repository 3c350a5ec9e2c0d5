"""How well a bowler's last six games forecast the next six, on a file of games with their balls."""

from collections.abc import Iterator
from math import sqrt
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.backtest import marks_for, normal_curves
from benchmarks.timing import Row
from pinset.bowlers.forecast import Forecaster
from pinset.bowlers.history import history_of
from pinset.bowlers.sheets import Sheet, read_sheets
from pinset.bowlers.sheets import held as held_sheets
from pinset.games.settings import read_setup
from pinset.options import read_options

STEP = 6
"""The games in a run."""
bowler, score = pl.col("bowler"), pl.col("score")


def six_games(path: Path) -> Iterator[Row]:
    """Yield the benchmark's rows on how well six games, ball by ball, forecast the next six.

    Each bowler's complete games in the file at `path` are cut into runs of six, and each run is
    forecast from the run before it. The baseline is a normal curve around that earlier run's mean.
    """
    setup = read_setup([path], read_options())
    (sheet,) = held_sheets(read_sheets(setup))
    games = sheet.games.filter(status="complete")
    # The baseline uses the deviation of games from their own bowler's mean, pooled over bowlers.
    squares = ((score - score.mean().over("bowler")) ** 2).sum()
    pooled = games.select((squares / (pl.len() - bowler.n_unique())).sqrt()).item()
    ours, normal = [], []
    for (name,), career in games.partition_by("bowler", as_dict=True).items():
        for first in range(STEP, len(career) - STEP + 1, STEP):
            past, later = career[first - STEP : first], career[first : first + STEP]
            # Of the other bowlers too, only what was bowled by then is known.
            others = games.filter(pl.col("line") < later["line"][0], bowler != name)
            history = history_of([Sheet(sheet.file, [pl.concat([past, others])])], setup)
            chances = Forecaster(history).of(0).chances()
            deviation = np.array([pooled * sqrt(1 + 1 / STEP)])
            curve = normal_curves(
                past["score"].to_numpy().mean(keepdims=True), deviation, chances.size
            )
            ours.append(marks_for(chances.repeat(STEP, axis=0), later["score"]))
            normal.append(marks_for(curve.repeat(STEP, axis=0), later["score"]))
    if not ours:
        raise SystemExit(f"{path}: this backtest needs a bowler with {2 * STEP} complete games")
    means = pl.concat(ours).mean().row(0, named=True)
    held, error = means["inside"], means["crps"]
    baseline = pl.concat(normal).mean()["crps"].item()
    what, gain = f"six games from six, {STEP * len(ours):,} games", 1 - error / baseline
    missed = "" if 0.75 <= held <= 0.85 else ": MISSED"
    yield f"{what}: inside the 80% interval", f"{held:.1%}", "", "", f"75% to 85%{missed}"
    goal = "at least 2% less" if gain >= 0.02 else "at least 2% less: MISSED"
    yield (
        f"{what}: CRPS",
        f"{error:.2f}",
        f"a normal curve, {baseline:.2f}",
        f"{gain:.1%} less",
        goal,
    )
