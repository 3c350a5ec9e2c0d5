"""The charts of a rule set's games at each score.

Start at `CHARTS`, at the end, which names the function that draws each chart.
"""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import polars as pl

from pinset.charts.counted import Counted
from pinset.charts.distribution import counted_values, figure_with_values
from pinset.charts.strikes_spares import contours, whale
from pinset.charts.theme import (
    BLUE,
    COLOURS,
    DASHES,
    GREEN,
    INK,
    ORANGE,
    TINT,
    Figure,
    Shown,
    Values,
    labels,
    share,
    shown_share,
    told_apart,
    whole_numbers,
)
from pinset.errors import counted as with_noun


def along_scores(table: pl.DataFrame, top: int) -> alt.Chart:
    """Start a chart of a table, with its `score` on an x axis that runs from 0 to `top`."""
    scale = alt.Scale(domain=[0, top], nice=False)
    return alt.Chart(table).encode(
        x=alt.X("score:Q", title="Score (points)", scale=scale, axis=whole_numbers("x"))
    )


def at_possible_scores(counted: Counted, column: str) -> pl.DataFrame:
    """Return `score` and one more column of the distribution, for the scores that can occur."""
    return counted.distribution.filter(pl.col("games") > 0).select("score", column)


def with_gaps(table: pl.DataFrame, counted: Counted) -> pl.DataFrame:
    """Return a table by `score` with a row of nulls added for each score that it lacks.

    The nulls break a chart's line at the scores that no game has.
    """
    scores = counted.distribution.select("score")
    return scores.join(table, on="score", how="left", maintain_order="left")


def lone_points(table: pl.DataFrame, counted: Counted) -> list[alt.Chart]:
    """Start a chart of the isolated scores in a table, which need dots as no line can reach them.

    A score is isolated if the table has neither the score just below it nor the score just above.
    The result is a list of one chart, with an x axis but no marks yet. It is empty if no score is
    isolated.
    """
    scores = pl.col("score")
    is_alone = (scores.diff().fill_null(2) > 1) & (scores.diff(-1).fill_null(-2) < -1)
    lone = table.filter(is_alone)
    return [along_scores(lone, counted.top)] if len(lone) else []


def curve_of(table: pl.DataFrame, counted: Counted, y: alt.Y) -> list[Any]:
    """Return the layers that draw `y` against the score: a line, and dots for isolated scores."""
    line = along_scores(with_gaps(table, counted), counted.top).mark_line(color=BLUE)
    dots = [lone.mark_circle(color=BLUE, opacity=1) for lone in lone_points(table, counted)]
    return [part.encode(y=y) for part in (line, *dots)]


def counts_by_score(counted: Counted) -> Values:
    """Return a chart's table of values, with the number and share of games at each score."""
    return counted_values(range(counted.top + 1), counted.counts)


def means_by_score(means: pl.DataFrame, counted: Counted) -> Values:
    """Return a chart's table of values, with the means at each score to two decimal places.

    `means` has the column `score` first. The names of its other columns become the headings.
    """
    no_game = Shown("no such game", "")
    rows = [
        (score, *(no_game if mean is None else f"{mean:.2f}" for mean in figures))
        for score, *figures in with_gaps(means, counted).iter_rows()
    ]
    return Values(["Score", *means.columns[1:]], rows)


def note_on_means(figures: str, counted: Counted) -> str:
    """Return the note under the title of a chart that shows a mean for each score.

    `figures` says what is charted, such as "The mean number of balls". The note goes on "in the
    ten-pin games of each score", and says if fill balls are included.
    """
    fill_balls = ", fill balls included" if counted.has_fill_balls else ""
    return f"{figures} in the {counted.title} games of each score{fill_balls}"


def on_a_plain_scale(counted: Counted) -> Figure:
    """Chart the share of games at each score, and mark the mode, the median and the mean."""
    mode, median, mean = (counted.summary[name] for name in ("mode", "median", "mean"))
    low, high = counted.score_at(5), counted.score_at(95)
    shares = at_possible_scores(counted, "probability")
    y = share("probability")
    # The three can be within a pixel of each other, so each is marked at a height of its own: the
    # mode on the peak, the median on a line that halves the games, and the mean under the curve,
    # where that would balance.
    names = [f"Mode {mode}", f"Median {median}", f"Mean {mean:.1f}"]
    at_mode, at_median = np.interp([mode, median], shares["score"], shares["probability"])
    centres = pl.DataFrame(
        {
            "score": [float(mode), median, mean],
            "probability": [at_mode, at_median / 2, 0],
            "name": names,
        }
    )
    key = alt.Legend(title=None, symbolSize=110)
    points = (
        along_scores(centres, counted.top)
        .mark_point(filled=True, size=110, opacity=1)
        .encode(
            y,
            alt.Color("name:N", legend=key).scale(domain=names, range=[ORANGE, INK, GREEN]),
            alt.Shape("name:N", legend=key).scale(
                domain=names, range=["circle", "diamond", "triangle-up"]
            ),
        )
    )
    halving = along_scores(pl.DataFrame({"score": median, "probability": at_median}), counted.top)
    usual = along_scores(with_gaps(shares, counted)[low : high + 1], counted.top)
    return Figure(
        f"Nine in ten possible games score from {low} to {high}",
        f"All {counted.games} {counted.title} games, each counted once; {low} to {high} is shaded",
        [
            usual.mark_area(color=TINT).encode(y=y),
            halving.mark_rule(color=INK).encode(y=y, y2=alt.datum(0)),
            *curve_of(shares, counted, y),
            points,
        ],
        counts_by_score(counted),
    )


def on_a_log_scale(counted: Counted) -> Figure:
    """Chart the share of games at each score on a log scale, where the rare scores can be seen."""
    note = f"All {counted.games} {counted.title} games"
    if gaps := counted.counts.count(0):
        note += f"; {with_noun(gaps, 'score')} below {counted.top} cannot occur"
    return figure_with_values(counted.distribution, log=True, note=note)


LABEL_HEIGHT = 0.06
"""A label's height, as a share of a plot's height on a phone. Closer percentiles get one label."""


def cumulative(counted: Counted) -> Figure:
    """Chart the share of games at or below each score, and label a few percentiles."""
    chosen = counted.percentiles.filter(pl.col("percentile").is_in([5, 25, 50, 75, 90, 99]))
    marked = chosen.join(counted.distribution, on="score", maintain_order="left").select(
        "score", "cumulative", label=pl.format("{}th percentile: {}", "percentile", "score")
    )
    room_above = pl.col("cumulative").shift(-1) - pl.col("cumulative")
    marked = marked.filter(room_above.is_null() | (room_above >= LABEL_HEIGHT))
    y = share("cumulative", "Games that score this or less (%)")
    points = along_scores(marked, counted.top).encode(y=y)
    return Figure(
        f"A score of {counted.score_at(99)} matches or beats 99% of all possible games",
        f"The share of all {counted.title} games at or below each score",
        [
            *curve_of(at_possible_scores(counted, "cumulative"), counted, y),
            points.mark_circle(color=ORANGE, size=60, opacity=1),
            *labels(points.encode(text="label:N"), align="left", dx=10, dy=9),
        ],
        counts_by_score(counted),
    )


def marks(counted: Counted) -> Figure:
    """Chart the mean numbers of strikes and spares at each score, and where strikes overtake."""
    means = counted.by_score.select("score", Strikes="mean_strikes", Spares="mean_spares")
    lead = pl.col("Strikes") - pl.col("Spares")
    is_ahead_after_trailing = (lead > 0) & ((lead < 0).cum_sum() > 0)
    crossing = means.filter(is_ahead_after_trailing).head(1)
    falls_behind_again = len(means.filter(lead < 0, is_ahead_after_trailing.cum_sum() > 0)) > 0
    overtake = "first overtake" if falls_behind_again else "overtake"
    names = ["Strikes", "Spares"]
    y = alt.Y("mean:Q", title="Mean number in a game")
    lines = along_scores(with_gaps(means, counted), counted.top).mark_line()
    dots = [
        lone.mark_circle(color=colour, opacity=1).encode(y=y)
        for name, colour in zip(names, COLOURS, strict=False)
        for lone in lone_points(means.select("score", mean=name), counted)
    ]
    marked = along_scores(crossing.select("score", mean="Strikes"), counted.top).encode(y=y)
    marker = [
        marked.mark_circle(color=INK, size=60, opacity=1),
        *labels(marked.encode(text="score:Q"), dy=-14),
    ]
    return Figure(
        f"Strikes {overtake} spares at a score of {crossing['score'].item()}"
        if len(crossing)
        else "At no score do spares outnumber strikes",
        note_on_means("The mean number of strikes and spares", counted),
        [
            lines.transform_fold([*names], ["mark", "mean"]).encode(y, **told_apart("mark", names)),
            *dots,
            *(marker if len(crossing) else []),
        ],
        means_by_score(means, counted),
    )


def balls(counted: Counted) -> Figure:
    """Chart the mean number of balls at each score, and mark where games are longest."""
    means = counted.by_score.select("score", "mean_balls")
    is_most = pl.col("mean_balls") == pl.max("mean_balls")
    run = is_most.rle_id()  # the peak is where the first run of longest games ends
    peak = means.filter(run == run.filter(is_most).first()).tail(1)
    score = peak["score"].item()
    most = peak["mean_balls"].item()
    y = alt.Y("mean_balls:Q", title="Mean balls in a game").scale(zero=False)
    finding = f"Games are longest at a score of {score}, with {most:.2f} balls on average"
    up_to_peak = means.filter(pl.col("score") <= score)["mean_balls"]
    if (up_to_peak == most).all() and not counted.marks_add_balls:
        finding = f"Every game that scores {score} or less takes all {most:.0f} balls"
    dot = along_scores(peak, counted.top).mark_circle(color=ORANGE, size=60, opacity=1)
    return Figure(
        finding,
        note_on_means("The mean number of balls", counted),
        [*curve_of(means, counted, y), dot.encode(y=y)],
        means_by_score(means.rename({"mean_balls": "Mean balls"}), counted),
    )


def shares_side_by_side(rule_sets: Sequence[Counted], end: int) -> Values:
    """Return a table of each rule set's share of games at each score from 0 to `end`."""
    columns = []
    for counted in rule_sets:
        counts = counted.counts + [0] * end  # no game scores more than a perfect one
        total = sum(counts)
        columns.append([shown_share(games, total) for games in counts[: end + 1]])
    headings = ["Score", *(f"Share in {counted.title}" for counted in rule_sets)]
    return Values(headings, list(zip(range(end + 1), *columns, strict=True)))


def compared(rule_sets: Sequence[Counted]) -> Figure:
    """Chart the distributions of two or more rule sets together, with a line for each.

    The long tail of rare scores is cut off. Under each rule set, about 1 game in 10,000 or fewer
    scores more than the chart shows.
    """
    titles = [counted.title for counted in rule_sets]
    usual = pl.col("cumulative") < 0.9999
    end = max(len(counted.distribution.filter(usual)) for counted in rule_sets) - 1
    curves = pl.concat(
        with_gaps(at_possible_scores(counted, "probability"), counted)
        .head(end + 1)
        .with_columns(rules=pl.lit(counted.title))
        for counted in rule_sets
    )
    low, *_, high = sorted(rule_sets, key=lambda counted: counted.summary["mean"])
    # Once the colours repeat, each goes with another dash than before.
    dashes = [DASHES[(n + n // len(DASHES)) % len(DASHES)] for n in range(len(titles))]
    styles = told_apart("rules", titles)
    styles["strokeDash"] = styles["strokeDash"].scale(domain=titles, range=dashes)
    return Figure(
        f"The mean score runs from {low.summary['mean']:.1f} in {low.title} "
        f"to {high.summary['mean']:.1f} in {high.title}",
        f"All games under each rule set; about 1 in 10,000 or fewer score above {end}",
        [along_scores(curves, end).mark_line().encode(y=share("probability"), **styles)],
        shares_side_by_side(rule_sets, end),
    )


CHARTS = {
    "distribution": on_a_plain_scale,
    "distribution_log": on_a_log_scale,
    "cumulative": cumulative,
    "contours": contours,
    "marks": marks,
    "balls": balls,
    "whale": whale,
}
"""The function that draws each chart of a rule set, by the name of the chart's file."""
