"""Each bowler's figures: the average, the handicap, the rates and the forecast's range."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

import numpy as np
import polars as pl

from pinset.bowlers.by_period import by_period
from pinset.bowlers.forecast import FEW_GAMES, Forecaster, check_games
from pinset.bowlers.handicaps import average_of
from pinset.bowlers.history import History, read_history
from pinset.bowlers.spares import SPARES, spare_counts, spares_table
from pinset.bowlers.trends import long_trends, trends
from pinset.counting.chances import PERCENTS, Floats, mean_score, score_ranges, steadied
from pinset.errors import counted
from pinset.files.ledger import progress
from pinset.files.opening import Source
from pinset.files.output import Destination, Write, check_all, table_writer
from pinset.options import Options

RANGE = [f"p{percent}" for percent in PERCENTS]
"""The columns for the percentiles of a forecast."""
COLUMNS = [
    "bowler",
    "games",
    "average",
    "mean",
    "high",
    "low",
    "strike_rate",
    "spare_rate",
    "first_ball_mean",
    "clean_games",
    *RANGE,
    "handicap",
    "expected",
    "high_series",
    "trend",
    "direction",
    "single_pin_rate",
    "open_rate",
    "double_rate",
    "long_trend",
]
"""The columns of `pinset bowlers`, in order."""
TOO_FEW = "too few games"
NO_BALLS = "the table of spares is empty, as no game that counts is recorded ball by ball"
FORECAST = pl.Schema(
    {"bowler": pl.String, "score": pl.Int64, "probability": pl.Float64, "at_least": pl.Float64}
)
OUTLOOK = pl.Schema(
    {"bowler": pl.UInt32(), **dict.fromkeys(RANGE, pl.Int64()), "expected": pl.Float64()}
)


def ball_mean(figure: str, *, among: pl.Expr) -> pl.Expr:
    """Return an expression for a bowler's mean `figure` per ball, such as the pins felled.

    It reads a table in which each row counts the `balls` of one kind, and `figure` names a column
    that describes the kind. Only the rows for which `among` is true count. For example, the mean of
    "strike" among first balls is the strike rate. The mean is null if no such ball was thrown.
    """
    balls = pl.col("balls") * among
    return ((balls * pl.col(figure)).sum() / balls.sum()).fill_nan(None)


def open_rate() -> pl.Expr:
    """Return an expression for the share of a bowler's frames with no strike and no spare.

    It reads a table in which each row counts the `balls` of one kind, and says whether that kind
    `begins_frame` and `marks_frame`. In a last frame, only the first rack counts.
    """
    frames = (pl.col("balls") * pl.col("begins_frame")).sum()
    marked = (pl.col("balls") * pl.col("marks_frame")).sum()
    return (frames - marked) / frames


def of_scores(
    games: pl.DataFrame, who: str = "bowler", series_games: int | None = None
) -> pl.DataFrame:
    """Return the figures that need only scores: games, pins, average, mean, high, low, high series.

    `games` has a `night`, a `score`, and the column named by `who`, which is a bowler or a team.
    The result has a row for each bowler or team. A series is a night of two games or more. If
    `series_games` is given, only a night of just that many games is a series.
    """
    score = pl.col("score").cast(pl.Int64)
    figures = (
        games.lazy()
        .group_by(who)
        .agg(
            games=pl.len().cast(pl.Int64),
            pins=score.sum(),
            average=average_of(score.sum(), pl.len()),
            mean=score.sum() / pl.len(),
            high=score.max(),
            low=score.min(),
        )
    )
    # Most long files have a night for each row, and so no series.
    in_nights = games if games["night"].n_unique() < len(games) else games.clear()
    # The pattern takes the column `series` too, if there is one, to part a night's several series.
    nights = (
        in_nights.lazy()
        .group_by(who, pl.col("^(night|series)$"))
        .agg(pl.len(), high_series=score.sum())
    )
    is_series = pl.col("len") > 1
    if series_games:
        is_series &= pl.col("len") == series_games
    series = nights.filter(is_series).group_by(who).agg(pl.max("high_series"))
    return figures.join(series, on=who, how="left").collect(engine="streaming")


def scores_and_rates(history: History) -> pl.DataFrame:
    """Return a table of each bowler's figures, such as average, high game and strike rate.

    Every bowler has a row, even one with no game that counts. The column `bowler` holds their
    number. The rates are null for a bowler whose games are only totals.
    """
    with_balls = history.games.lazy().drop_nulls("clean").group_by("bowler")
    of_games = with_balls.agg(clean_games=pl.sum("clean").cast(pl.Int64))
    first_balls, second_balls = pl.col("thrown") == 0, pl.col("thrown") == 1
    of_balls = history.balls.group_by("bowler").agg(
        strike_rate=ball_mean("strike", among=first_balls),
        spare_rate=ball_mean("spare", among=second_balls),
        first_ball_mean=ball_mean("pins", among=first_balls),
        single_pin_rate=ball_mean("spare", among=pl.col("at_single_pin")),
        open_rate=open_rate(),
        double_rate=ball_mean("strike", among=pl.col("follows_strike")),
    )
    table = history.names.to_frame("name").with_row_index("bowler")
    for figures in (of_scores(history.games), of_games.collect(engine="streaming"), of_balls):
        table = table.join(figures, on="bowler", how="left", maintain_order="left")
    return table.with_columns(pl.col("games").fill_null(0))


def plain_figures(history: History) -> pl.DataFrame:
    """Return each bowler's average, high and low scores, rates and any handicap.

    These are the columns of `pinset bowlers` that need no forecast and no trend. The column
    `bowler` holds a number, and not a name.
    """
    table = scores_and_rates(history)
    if history.handicaps is not None:
        table = table.with_columns(history.handicaps)
    return table.select(name for name in COLUMNS if name in table)


def forecast_rows(names: pl.Series, chances: Floats) -> pl.DataFrame:
    """Return the rows of `--forecast`: each bowler's chance of each score, and of at least that.

    `chances` is over [bowler, score], for the bowlers with these `names`.
    """
    bowlers, scores = np.indices(chances.shape).reshape(2, -1)
    summed_from_top = chances[:, ::-1].cumsum(axis=1)[:, ::-1]
    at_least = summed_from_top / summed_from_top[:, :1]  # so that rounding takes none past 1
    columns = {
        "bowler": names[bowlers],
        "score": scores,
        "probability": steadied(chances.ravel()),
        "at_least": steadied(at_least.ravel()),
    }
    return pl.DataFrame(columns, FORECAST)


def outlooks(forecaster: Forecaster, games: int, write: Write | None) -> pl.DataFrame:
    """Return each bowler's percentiles and expected total of pins in their next `games`.

    If `write` is given, it is called with tables of each bowler's chance of every total, a batch of
    bowlers at a time. These are the rows of `--forecast`.
    """
    names = forecaster.history.names
    parts = [OUTLOOK.to_frame()]
    if write:
        write(FORECAST.to_frame())
    with progress(len(names), "bowlers") as advance:
        for bowlers, chances in forecaster.everyone(games):
            if write:
                write(forecast_rows(names[bowlers], chances))
            expected = mean_score(chances).round(1)
            columns = {"bowler": bowlers, **score_ranges(chances), "expected": expected}
            parts.append(pl.DataFrame(columns, OUTLOOK))
            advance(len(bowlers))
    return pl.concat(parts)


def bowler_figures(
    forecaster: Forecaster,
    games: int = 1,
    write_forecast: Write | None = None,
) -> pl.DataFrame:
    """Return the table of `pinset bowlers`: each bowler's figures, forecast and trends.

    The rows are in the order of the bowlers' numbers. The forecast is for a series of this many
    `games`. If `write_forecast` is given, it is called with tables of each bowler's chance of every
    total, which are the rows of `--forecast`.
    """
    table = plain_figures(forecaster.history)
    for figures in (
        outlooks(forecaster, games, write_forecast),
        trends(forecaster.games, forecaster.population),
        long_trends(forecaster.history.games, forecaster.population).select("bowler", "long_trend"),
    ):
        table = table.join(figures, on="bowler", how="left", maintain_order="left")
    table = table.with_columns(
        pl.col("direction").fill_null(TOO_FEW), bowler=forecaster.history.names
    )
    return table.select(name for name in COLUMNS if name in table)


def chosen_table(
    forecaster: Forecaster, options: Options, games: int, write_forecast: Write | None
) -> pl.DataFrame:
    """Return the table that `pinset bowlers` gives under the options `--table` and `--per`.

    It has either figures or spares, for each bowler's whole history or for each period. Whichever
    table it is, `write_forecast`, if given, is called with the rows of `--forecast`: the chance of
    every total of pins in the next `games`.
    """
    history = forecaster.history
    if options.bowlers_table != "spares" and not options.per:
        return bowler_figures(forecaster, games, write_forecast)
    if write_forecast:
        outlooks(forecaster, games, write_forecast)
    if options.bowlers_table != "spares":
        return by_period(history, plain_figures)
    if history.balls.is_empty():
        history.ledgers[-1].assume(NO_BALLS)
    return by_period(history, spare_counts) if options.per else spares_table(history)


def write_bowlers(
    sources: Sequence[Source],
    options: Options,
    tables: Sequence[Destination],
    forecast: Destination | None = None,
    scores: Destination | None = None,
    spares: Destination | None = None,
    read: Callable[[Sequence[Source], Options], History] = read_history,
) -> tuple[pl.DataFrame, Forecaster]:
    """Read files of games, and write the table of `pinset bowlers` to each of the `tables`.

    Return that table, and the forecaster that was made for it. Three more tables are written if
    they have a destination: the `forecast`, each bowler's `scores` in order, and the `spares`.
    `read` turns the sources into a history.
    """
    games = 1 if options.games is None else options.games
    check_games(games)
    check_all(list(filter(None, [*tables, forecast, scores, spares])), sources)
    history = read(sources, options)
    forecaster = Forecaster(history)
    with ExitStack() as stack:  # no file is replaced until all are written

        def writer(output: Destination, names: Sequence[str]) -> Write:
            """Open a table with these columns, and return the function that writes its rows."""
            return stack.enter_context(table_writer(output, names))

        write_forecast = writer(forecast, FORECAST.names()) if forecast else None
        table = chosen_table(forecaster, options, games, write_forecast)
        if spares:
            writer(spares, SPARES.names())(spares_table(history))
        if scores:
            names = history.names[history.games["bowler"]]
            rows = history.games.select(bowler=names, score=pl.col("score").cast(pl.Int64))
            writer(scores, rows.columns)(rows)
        for output in tables:
            writer(output, table.columns)(table)
    return table, forecaster


def rough_forecasts(table: pl.DataFrame) -> str:
    """Return a note on how many forecasts rest on few games, or "" if none does.

    `table` is the table of `pinset bowlers`.
    """
    if "expected" not in table:
        return ""
    few = len(table.filter(pl.col("games").is_between(1, FEW_GAMES - 1)))
    note = f"the forecast is rough for {counted(few, 'bowler')} with few games (under {FEW_GAMES})"
    return note if few else ""
