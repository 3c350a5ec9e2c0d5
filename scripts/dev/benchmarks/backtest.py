"""Testing forecasts on a file of real totals, by forecasting each night from earlier ones alone.

Start at `backtest`, at the end. The baseline is a normal curve around the bowler's mean so far.
"""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.timing import Row
from pinset.bowlers.forecast import latest, with_more_games
from pinset.bowlers.history import History, read_history
from pinset.bowlers.model import blurred, follow, population_of, scores_by_level
from pinset.counting.chances import Floats, normalised, score_ranges
from pinset.options import read_options

REFITS = 20
"""About how many times the population is fitted anew. To do it every night would be too slow."""
RECENT_GAMES = 27
"""The games in the recent mean, which is one of the two baselines."""
SERIES = 3
"""The games in a series."""
night, score = pl.col("night"), pl.col("score")


def crps(chances: Floats, scores: Floats) -> Floats:
    """Return each forecast's error in pins, as its continuous ranked probability score (CRPS).

    `chances` is over [game, score], and `scores` has what was really bowled in each game. The error
    is the sum of the squared gaps between the forecast's cumulative chances and those of a forecast
    that was sure of the real score.
    """
    reached = np.arange(chances.shape[-1]) >= scores[:, None]
    return np.asarray(((chances.cumsum(axis=-1) - reached) ** 2).sum(axis=-1))


def marks_for(chances: Floats, scores: pl.Series) -> pl.DataFrame:
    """Grade forecasts against the `scores` that were really bowled, with a row for each forecast.

    `chances` is over [forecast, score]. The column `inside` says whether the score fell in the 80%
    interval. `crps` is the error in pins, and `log_score` is the log of the chance that the score
    was given.
    """
    actual, ranges = scores.to_numpy(), score_ranges(chances)
    return pl.DataFrame(
        {
            "inside": (ranges["p10"] <= actual) & (actual <= ranges["p90"]),
            "crps": crps(chances, actual),
            "log_score": np.log(chances[np.arange(len(actual)), actual]),
        }
    )


def normal_curves(means: Floats, deviations: Floats, scores: int) -> Floats:
    """Return the chance of each score under each of some normal curves, over [curve, score].

    Each curve has a mean and a standard deviation. `scores` is how many scores there are, from 0
    up, which is 301 in ten-pin.
    """
    distance = (np.arange(scores) - means[:, None]) / deviations[:, None]
    return normalised(np.exp(-(distance**2) / 2))


def nights_of(games: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each night of each bowler, with what was known of the bowler before it.

    `score` lists the night's games, and `step` counts the bowler's nights from 0. `earlier` is the
    number of games before the night, `career` is their mean, and `recent` is the mean of the last
    `RECENT_GAMES` of them.

    The rows are sorted by step and then by bowler, which is the order of the beliefs from `follow`.
    """
    games = games.with_columns(
        step=night.rle_id().over("bowler"),
        earlier=pl.int_range(pl.len()).over("bowler"),
        career=(score.cum_sum() / score.cum_count()).shift().over("bowler"),
        recent=score.rolling_mean(RECENT_GAMES, min_samples=1).shift().over("bowler"),
    )
    known = pl.first("night", "earlier", "career", "recent")
    return games.group_by("step", "bowler").agg(known, score).sort("step", "bowler")


def beliefs_before(history: History) -> Iterator[tuple[pl.DataFrame, Floats]]:
    """Yield bowlers' nights, with the model's belief about the bowler's level before each night.

    The history is cut into about `REFITS` stretches of time. For each stretch, the population's
    prior and form are fitted on earlier games alone. The stretch then yields its rows of
    `nights_of`, and their beliefs over [row, level]. A bowler's first night is left out.
    """
    games = history.games.with_columns(score.cast(pl.Int64))
    edges = games["night"].gather_every(len(games) // REFITS + 1).to_list()
    for first, end in pairwise(sorted({*edges, games["night"][-1] + 1})):
        earlier, _ = latest(games.filter(night < first), len(history.names))
        population = population_of(earlier, history.rules)
        playing = games.filter(night.is_between(first, end - 1))["bowler"].implode()
        so_far = games.filter(night < end, pl.col("bowler").is_in(playing))
        nights = nights_of(so_far)
        beliefs = np.concatenate([step.before for step in follow(so_far, population)])
        wanted = (nights["night"] >= first) & (nights["step"] > 0)
        yield nights.filter(wanted), normalised(blurred(beliefs[wanted], population.form))


def walk_forward(history: History) -> pl.DataFrame:
    """Forecast each game from earlier nights alone, and return a row of grades for each game.

    A bowler's first night is left out. pinset's forecast is graded in the columns of `marks_for`.
    The two baselines, normal curves on the career's mean and on the recent mean, are graded in the
    columns that start with `career_` and `recent_`.

    `series_inside` says whether a night's first three games added up to a series in its 80%
    interval. It is set only on the first game of a night that has three or more.
    """
    finals, parts = scores_by_level(history.rules), []
    series_finals = with_more_games(finals, finals, SERIES - 1)
    # The baselines use the deviation of games from their own bowler's mean, pooled over bowlers.
    squares = ((score - score.mean().over("bowler")) ** 2).sum()
    pooled = history.games.select((squares / (pl.len() - pl.n_unique("bowler"))).sqrt()).item()
    for nights, beliefs in beliefs_before(history):
        sums = nights["score"].list.head(SERIES).list.sum()
        inside = marks_for(normalised(beliefs @ series_finals + 1e-300), sums)["inside"]
        is_series = score.list.len() >= SERIES
        games = nights.with_columns(series_inside=pl.when(is_series).then(inside))
        games = games.with_row_index("row").explode("score", empty_as_null=False)
        games = games.with_columns(pl.when(pl.col("row").is_first_distinct()).then("series_inside"))
        games = games.hstack(marks_for((beliefs @ finals)[games["row"]], games["score"]))
        for name, most in [("career", None), ("recent", RECENT_GAMES)]:
            # A mean of few games is itself unsure, which widens the curve.
            deviations = pooled * np.sqrt(1 + 1 / games["earlier"].clip(1, most).to_numpy())
            curves = normal_curves(games[name].to_numpy(), deviations, finals.shape[1])
            marks = marks_for(curves, games["score"]).drop("inside")
            games = games.hstack(marks.select(pl.all().name.prefix(f"{name}_")))
        parts.append(games)
    return pl.concat(parts)


def measures(games: pl.DataFrame) -> dict[str, float]:
    """Sum up the graded games of `walk_forward` as the figures that `GOALS` names.

    `low`, `middle` and `high` are the shares of games inside their intervals, for each third of the
    games by the bowler's average. Each gain is over whichever baseline did better on that measure.
    """
    third = (pl.col("career").rank("ordinal") - 1) * 3 // pl.len()
    best_crps = pl.min_horizontal(pl.mean("career_crps"), pl.mean("recent_crps"))
    best_log = pl.max_horizontal(pl.mean("career_log_score"), pl.mean("recent_log_score"))
    thirds = enumerate(["low", "middle", "high"])
    return games.select(
        pl.mean("inside", "series_inside"),
        *(pl.col("inside").filter(third == n).mean().alias(name) for n, name in thirds),
        crps_gain=1 - pl.mean("crps") / best_crps,
        log_gain=pl.mean("log_score") - best_log,
    ).row(0, named=True)


GOALS = {
    "inside": ("games inside the 80% interval", ".1%", 0.76, 0.84),
    "low": ("the same, low averages", ".1%", 0.72, 0.88),
    "middle": ("the same, middle averages", ".1%", 0.72, 0.88),
    "high": ("the same, high averages", ".1%", 0.72, 0.88),
    "series_inside": ("three-game series inside it", ".1%", 0.75, 0.85),
    "crps_gain": ("CRPS below the baseline", ".2%", 0.007, None),
    "log_gain": ("mean log score above the baseline", ".3f", 0.025, None),
}
"""For each figure: its words, its format, and the least and any most that it should be."""


def backtest(path: Path) -> Iterator[Row]:
    """Yield the benchmark's rows on how well the file of totals at `path` is forecast.

    Only the first, third, fifth … bowlers by name are graded, since the others are for tuning the
    model.
    """
    history = read_history([path], read_options(name="alone"))
    if not history.games["night"].is_sorted():
        raise SystemExit(f"{path}: a backtest needs games that can be put in order of time")
    held_out = (history.names.rank("dense") % 2 == 1).arg_true().implode()
    games = walk_forward(history).filter(pl.col("bowler").is_in(held_out))
    figures = measures(games)
    for name, (what, style, least, most) in GOALS.items():
        if (value := figures[name]) is not None:
            goal = f"{least:{style}} to {most:{style}}" if most else f"at least {least:{style}}"
            missed = "" if least <= value <= (most or value) else ": MISSED"
            yield (
                f"{path.name}, {len(games):,} games: {what}",
                f"{value:{style}}",
                "",
                "",
                goal + missed,
            )
