"""The charts of a rule set's games: at each score, and by strikes and spares."""

from collections.abc import Iterator, Sequence
from typing import Any

import altair as alt
import numpy as np
import polars as pl
from contourpy import contour_generator

from pinset.charts.counted import Counted
from pinset.charts.distribution import counted_values, figure_with_values
from pinset.charts.theme import (
    BLUE,
    COLOURS,
    DASHES,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PICKED,
    TINT,
    Figure,
    Picker,
    Shown,
    Values,
    in_order,
    key_columns,
    labels,
    share,
    shown_count,
    shown_share,
    told_apart,
    whole_numbers,
)
from pinset.errors import counted as with_noun


def along_scores(table: pl.DataFrame, top: int) -> alt.Chart:
    scale = alt.Scale(domain=[0, top], nice=False)
    return alt.Chart(table).encode(
        x=alt.X("score:Q", title="Score (points)", scale=scale, axis=whole_numbers("x"))
    )


def possible(counted: Counted, figure: str) -> pl.DataFrame:
    return counted.distribution.filter(pl.col("games") > 0).select("score", figure)


def with_gaps(table: pl.DataFrame, counted: Counted) -> pl.DataFrame:
    """With a row of nulls for each score that no game has, which breaks a line there."""
    scores = counted.distribution.select("score")
    return scores.join(table, on="score", how="left", maintain_order="left")


def lone_points(table: pl.DataFrame, counted: Counted) -> list[alt.Chart]:
    """A chart of the scores with a gap on each side, if there are any. A line cannot show them."""
    scores = pl.col("score")
    is_alone = (scores.diff().fill_null(2) > 1) & (scores.diff(-1).fill_null(-2) < -1)
    lone = table.filter(is_alone)
    return [along_scores(lone, counted.top)] if len(lone) else []


def curve_of(table: pl.DataFrame, counted: Counted, y: alt.Y) -> list[Any]:
    line = along_scores(with_gaps(table, counted), counted.top).mark_line(color=BLUE)
    dots = [lone.mark_circle(color=BLUE, opacity=1) for lone in lone_points(table, counted)]
    return [part.encode(y=y) for part in (line, *dots)]


def counts_by_score(counted: Counted) -> Values:
    return counted_values(range(counted.top + 1), counted.counts)


def means_by_score(means: pl.DataFrame, counted: Counted) -> Values:
    no_game = Shown("no such game", "")
    rows = [
        (score, *(no_game if mean is None else f"{mean:.2f}" for mean in figures))
        for score, *figures in with_gaps(means, counted).iter_rows()
    ]
    return Values(["Score", *means.columns[1:]], rows)


def of_each_score(figures: str, counted: Counted) -> str:
    fill_balls = ", fill balls included" if counted.has_fill_balls else ""
    return f"{figures} in the {counted.title} games of each score{fill_balls}"


def on_a_plain_scale(counted: Counted) -> Figure:
    mode, median, mean = (counted.summary[name] for name in ("mode", "median", "mean"))
    low, high = counted.score_at(5), counted.score_at(95)
    shares, y = possible(counted, "probability"), share("probability")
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
    note = f"All {counted.games} {counted.title} games"
    if gaps := counted.counts.count(0):
        note += f"; {with_noun(gaps, 'score')} below {counted.top} cannot occur"
    return figure_with_values(counted.distribution, log=True, note=note)


LABEL_HEIGHT = 0.06
"""As a share of a plot's height on a phone. Percentiles that lie closer have one label."""


def cumulative(counted: Counted) -> Figure:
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
            *curve_of(possible(counted, "cumulative"), counted, y),
            points.mark_circle(color=ORANGE, size=60, opacity=1),
            *labels(points.encode(text="label:N"), align="left", dx=10, dy=9),
        ],
        counts_by_score(counted),
    )


def marks(counted: Counted) -> Figure:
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
        of_each_score("The mean number of strikes and spares", counted),
        [
            lines.transform_fold([*names], ["mark", "mean"]).encode(y, **told_apart("mark", names)),
            *dots,
            *(marker if len(crossing) else []),
        ],
        means_by_score(means, counted),
    )


def balls(counted: Counted) -> Figure:
    means = counted.by_score.select("score", "mean_balls")
    is_most = pl.col("mean_balls") == pl.max("mean_balls")
    run = is_most.rle_id()  # the peak is where the first run of longest games ends
    peak = means.filter(run == run.filter(is_most).first()).tail(1)
    score, most = peak.row(0)
    y = alt.Y("mean_balls:Q", title="Mean balls in a game").scale(zero=False)
    finding = f"Games are longest at a score of {score}, with {most:.2f} balls on average"
    up_to_peak = means.filter(pl.col("score") <= score)["mean_balls"]
    if (up_to_peak == most).all() and not counted.marks_add_balls:
        finding = f"Every game that scores {score} or less takes all {most:.0f} balls"
    dot = along_scores(peak, counted.top).mark_circle(color=ORANGE, size=60, opacity=1)
    return Figure(
        finding,
        of_each_score("The mean number of balls", counted),
        [*curve_of(means, counted, y), dot.encode(y=y)],
        means_by_score(means.rename({"mean_balls": "Mean balls"}), counted),
    )


def compared(rule_sets: Sequence[Counted]) -> Figure:
    titles = [counted.title for counted in rule_sets]
    usual = pl.col("cumulative") < 0.9999
    end = max(len(counted.distribution.filter(usual)) for counted in rule_sets) - 1
    curves = pl.concat(
        with_gaps(possible(counted, "probability"), counted)
        .head(end + 1)
        .with_columns(rules=pl.lit(counted.title))
        for counted in rule_sets
    )
    low, *_, high = sorted(rule_sets, key=lambda counted: counted.summary["mean"])
    # Once the colours repeat, each goes with another dash than before.
    dashes = [DASHES[(n + n // len(DASHES)) % len(DASHES)] for n in range(len(titles))]
    styles = told_apart("rules", titles)
    styles["strokeDash"] = styles["strokeDash"].scale(domain=titles, range=dashes)
    shares = []
    for counted in rule_sets:
        counts = counted.counts + [0] * end  # past its perfect game
        total = sum(counts)
        shares.append([shown_share(games, total) for games in counts[: end + 1]])
    rows = list(zip(range(end + 1), *shares, strict=True))
    return Figure(
        f"The mean score runs from {low.summary['mean']:.1f} in {low.title} "
        f"to {high.summary['mean']:.1f} in {high.title}",
        f"All games under each rule set; about 1 in 10,000 or fewer score above {end}",
        [along_scores(curves, end).mark_line().encode(y=share("probability"), **styles)],
        Values(["Score", *(f"Share in {title}" for title in titles)], rows),
    )


STEPS, MOST_LINES = (1, 2, 5, 10, 20, 50), 15
"""The points from one contour to the next are the first step that needs no more lines."""
PADDING = 12
"""The pixels that keep the outermost dots off the axes."""
PADDED = alt.Scale(nice=False, padding=PADDING)
STRIKES = alt.X("strikes:Q", title="Strikes in the game", axis=whole_numbers("x"), scale=PADDED)


def cell_values(counted: Counted, heights: Sequence[str] = ()) -> Values:
    cells = counted.strikes_spares
    columns = ["strikes", "spares", "min_score", "mean_score", "max_score", "games"]
    rows = [
        (strikes, spares, least, f"{mean:.1f}", most, shown_count(games))
        for strikes, spares, least, mean, most, games in cells[columns].rows()
    ]
    headings = ["Strikes", "Spares", "Least score", "Mean score", "Greatest score", "Games"]
    return Values(headings, rows, cells.select(heights).rows())


def contour_lines(cells: pl.DataFrame, top: int) -> Iterator[pl.DataFrame]:
    """The points of each line of equal mean score. Impossible cells are masked, not zero."""
    strikes, spares = cells["strikes"].to_numpy(), cells["spares"].to_numpy()
    grid = np.full((spares.max() + 1, strikes.max() + 1), np.nan)
    grid[spares, strikes] = cells["mean_score"].to_numpy()
    generator = contour_generator(z=np.ma.masked_invalid(grid), line_type="Separate")
    step = next((step for step in STEPS if top <= step * MOST_LINES), STEPS[-1])
    for level in range(step, top, step):
        for number, line in enumerate(generator.lines(level)):
            points = pl.DataFrame(np.asarray(line).round(4), ["strikes", "spares"], orient="row")
            if points.n_unique() > 1:
                named = points.with_columns(level=level, line=pl.lit(f"{level}.{number}"))
                yield named.with_row_index("step")


def contours(counted: Counted) -> Figure:
    cells = counted.strikes_spares.drop("games")
    lines = pl.concat(contour_lines(cells, counted.top))
    # A label goes midway between two rows of dots, and as near its line's middle as it can.
    midway = lines.with_columns(pl.col("strikes", "spares").rolling_mean(2).over("line"))
    off_midway = (pl.col("spares") % 1 - 0.5).abs().round(1)
    off_middle = (pl.col("step") - pl.len().over("line") / 2).abs()
    best = midway.drop_nulls().sort("level", off_midway, off_middle, "line", "step")
    middles = best.unique("line", keep="first", maintain_order=True)
    middles = middles.with_columns(pl.col("spares").floor() + 0.5)
    # A phone has room to label only every other line.
    labelled = alt.Chart(middles.with_columns(rank=pl.col("level").rank("dense")))
    labelled = labelled.transform_filter("width >= 400 || datum.rank % 2")
    means = {(x, y): mean for x, y, mean in cells["strikes", "spares", "mean_score"].iter_rows()}
    strike, spare = means[1, 0] - means[0, 0], means[0, 1] - means[0, 0]
    y = alt.Y("spares:Q", title="Spares in the game", axis=whole_numbers("y"), scale=PADDED)
    return Figure(
        f"A first strike adds {with_noun(round(strike), 'point')} to the mean score, "
        f"and a first spare {spare:.0f}",
        f"Along each line the mean {counted.title} score is the same; the dots are what can occur",
        [
            alt.Chart(lines)
            .mark_line(color=BLUE)
            .encode(STRIKES, y, detail="line:N", order="step:Q"),
            alt.Chart(cells).mark_circle(color=MUTED, size=30, opacity=1).encode(STRIKES, y),
            *labels(labelled.encode(STRIKES, y, text="level:Q"), fontWeight="bold"),
        ],
        cell_values(counted, ["spares"]),
    )


WHALE_SCORES = ["min_score", "mean_score", "max_score"]
FADED = 0.15
"""The opacity of the other numbers of spares, while a reader has picked one out."""


def whale_words(counted: Counted) -> tuple[str, str]:
    """Return the whale's finding and its note, which name the widest range of scores."""
    spread = pl.col("max_score") - pl.col("min_score")
    widest = counted.strikes_spares.filter(spread == spread.max()).row(0, named=True)
    least, most = widest["min_score"], widest["max_score"]
    note = (
        f"For each number of spares, solid lines are the least and greatest {counted.title} "
        "scores, and dots are the mean"
    )
    if least == most:
        return "The strikes and spares of a game settle its score", note
    where = f"{with_noun(widest['spares'], 'spare')} and {with_noun(widest['strikes'], 'strike')}"
    return (
        f"The same strikes and spares can score {with_noun(most - least, 'point')} apart",
        f"{note}. No range is wider than with {where}: {least} to {most}",
    )


def whale(counted: Counted) -> Figure:
    """Draw the least, mean and greatest score against strikes, once for each number of spares."""
    cells = counted.strikes_spares.select("strikes", "spares", *WHALE_SCORES)
    spares = cells["spares"].unique().sort().to_list()
    key = alt.Legend(
        title="Spares in the game",
        symbolType="square",
        symbolSize=200,
        symbolOpacity=1,
        columns=key_columns(narrow=6, wide=11),
    )
    colour = alt.Color("spares:O", legend=key).scale(domain=spares, range=in_order(len(spares)))
    # Vega could not take the range of strikes from the layers that are empty until a reader picks.
    x = STRIKES.scale(domain=[0, max(cells["strikes"])], nice=False, padding=PADDING)
    y = alt.Y("max_score:Q", title="Score (points)", axis=whole_numbers("y"))
    y = y.scale(domain=[0, counted.top], nice=False)
    is_picked = f"datum.spares === {PICKED}"
    opacity = alt.ExprRef(expr=f"!isValid({PICKED}) || {is_picked} ? 1 : {FADED}")

    each = alt.Chart(cells).encode(x, y, colour)
    edge = each.mark_line(strokeWidth=1.5, opacity=opacity)
    # Upright lines close each outline, and show a number of spares that has one number of strikes.
    strikes = pl.col("strikes")
    is_end = (strikes == strikes.min()) | (strikes == strikes.max())
    ends = alt.Chart(cells.filter(is_end.over("spares"))).encode(x, y, colour, y2="min_score:Q")
    means = each.encode(y="mean_score:Q")
    picked = alt.Chart(cells).transform_filter(is_picked)
    name = picked.transform_aggregate(cells="count()", groupby=["spares"]).mark_text(
        text=alt.ExprRef(expr="datum.spares + (datum.spares === 1 ? ' spare' : ' spares')"),
        x=8,
        y=12,
        align="left",
        fontWeight="bold",
    )
    return Figure(
        *whale_words(counted),
        [
            picked.mark_area(color=TINT).encode(x, y, y2="min_score:Q"),
            edge,
            edge.encode(y="min_score:Q"),
            ends.mark_rule(strokeWidth=1.5, opacity=opacity),
            means.mark_line(strokeWidth=1, strokeDash=[2, 3], opacity=opacity),
            means.mark_circle(size=28, opacity=opacity),
            name,
        ],
        cell_values(counted, WHALE_SCORES),
        Picker("Spares", spares),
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
