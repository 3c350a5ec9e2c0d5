"""Walking forward through a file of totals, and forecasting each night from earlier ones alone."""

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

REFITS, RECENT_GAMES, SERIES = 20, 27, 3
night, score = pl.col("night"), pl.col("score")


def crps(chances: Floats, scores: Floats) -> Floats:
    """The continuous ranked probability score: an error in pins, so less is better."""
    reached = np.arange(chances.shape[-1]) >= scores[:, None]
    return np.asarray(((chances.cumsum(axis=-1) - reached) ** 2).sum(axis=-1))


def marks_for(chances: Floats, scores: pl.Series) -> pl.DataFrame:
    """How each forecast fared against its score."""
    actual, ranges = scores.to_numpy(), score_ranges(chances)
    return pl.DataFrame(
        {
            "inside": (ranges["p10"] <= actual) & (actual <= ranges["p90"]),
            "crps": crps(chances, actual),
            "log_score": np.log(chances[np.arange(len(actual)), actual]),
        }
    )


def normal_curves(means: Floats, deviations: Floats, scores: int) -> Floats:
    distance = (np.arange(scores) - means[:, None]) / deviations[:, None]
    return normalised(np.exp(-(distance**2) / 2))


def nights_of(games: pl.DataFrame) -> pl.DataFrame:
    """Each bowler's nights in the order that `follow` takes, with what was known before each."""
    games = games.with_columns(
        step=night.rle_id().over("bowler"),
        earlier=pl.int_range(pl.len()).over("bowler"),
        career=(score.cum_sum() / score.cum_count()).shift().over("bowler"),
        recent=score.rolling_mean(RECENT_GAMES, min_samples=1).shift().over("bowler"),
    )
    known = pl.first("night", "earlier", "career", "recent")
    return games.group_by("step", "bowler").agg(known, score).sort("step", "bowler")


def beliefs_before(history: History) -> Iterator[tuple[pl.DataFrame, Floats]]:
    """Nights, and the belief held before each. What bowlers share is refitted now and then."""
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
    """A row for each game after its bowler's first night, with each forecast's marks."""
    finals, parts = scores_by_level(history.rules), []
    series_finals = with_more_games(finals, finals, SERIES - 1)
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
            deviations = pooled * np.sqrt(1 + 1 / games["earlier"].clip(1, most).to_numpy())
            curves = normal_curves(games[name].to_numpy(), deviations, finals.shape[1])
            marks = marks_for(curves, games["score"]).drop("inside")
            games = games.hstack(marks.select(pl.all().name.prefix(f"{name}_")))
        parts.append(games)
    return pl.concat(parts)


def measures(games: pl.DataFrame) -> dict[str, float]:
    """Against the better of the two normal curves, on each measure."""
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


def backtest(path: Path) -> Iterator[Row]:
    """On the first, third, fifth … bowlers by name. The others are for tuning."""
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
