"""The charts of a rule set's scores by the numbers of strikes and spares in a game.

`contours` draws the mean score, and `whale` draws the whole range of scores.
"""

from collections.abc import Iterator, Sequence

import altair as alt
import numpy as np
import polars as pl
from contourpy import contour_generator

from pinset.charts.counted import Counted
from pinset.charts.theme import (
    BLUE,
    MUTED,
    PICKED,
    TINT,
    Figure,
    Picker,
    Values,
    in_order,
    key_columns,
    labels,
    shown_count,
    whole_numbers,
)
from pinset.errors import counted as with_noun

MOST_LINES = 15
STEPS = (1, 2, 5, 10, 20, 50)
"""The points between contours. A chart takes the first step that keeps within `MOST_LINES`."""
PADDING = 12
"""The pixels that keep the outermost dots off the axes."""
PADDED = alt.Scale(nice=False, padding=PADDING)
STRIKES = alt.X("strikes:Q", title="Strikes in the game", axis=whole_numbers("x"), scale=PADDED)


def cell_values(counted: Counted, heights: Sequence[str] = ()) -> Values:
    """Return a chart's table of the least, mean and greatest score, by strikes and spares.

    It has a row for each combination of strikes and spares that a game can have, with its number of
    games.

    `heights` names the columns that the chart draws along y, so that a page can find the row
    nearest to the pointer.
    """
    cells = counted.strikes_spares
    columns = ["strikes", "spares", "min_score", "mean_score", "max_score", "games"]
    rows = [
        (strikes, spares, least, f"{mean:.1f}", most, shown_count(games))
        for strikes, spares, least, mean, most, games in cells[columns].rows()
    ]
    headings = ["Strikes", "Spares", "Least score", "Mean score", "Greatest score", "Games"]
    return Values(headings, rows, cells.select(heights).rows())


def contour_lines(cells: pl.DataFrame, top: int) -> Iterator[pl.DataFrame]:
    """Yield a table of points for each line along which the mean score is the same.

    `cells` has the `mean_score` for each combination of `strikes` and `spares`, and `top` is the
    highest score. A combination that no game has is left out, and not taken as a mean of zero.

    Each point has its `strikes` and `spares`, its `step` along the line, the line's mean score as
    `level`, and a name for the `line`.
    """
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


def places_for_labels(lines: pl.DataFrame) -> pl.DataFrame:
    """Return the point at which to label each contour line, from the points of `contour_lines`.

    The chart has a row of dots at each whole number of spares. A label goes midway between two such
    rows, so as to hide no dot, and as near its line's middle as it can.
    """
    midway = lines.with_columns(pl.col("strikes", "spares").rolling_mean(2).over("line"))
    off_midway = (pl.col("spares") % 1 - 0.5).abs().round(1)
    off_middle = (pl.col("step") - pl.len().over("line") / 2).abs()
    best = midway.drop_nulls().sort("level", off_midway, off_middle, "line", "step")
    middles = best.unique("line", keep="first", maintain_order=True)
    return middles.with_columns(pl.col("spares").floor() + 0.5)


def contours(counted: Counted) -> Figure:
    """Chart the mean score against a game's strikes and spares, as lines of equal mean."""
    cells = counted.strikes_spares.drop("games")
    lines = pl.concat(contour_lines(cells, counted.top))
    middles = places_for_labels(lines)
    # A phone has room to label only every other line.
    labelled = alt.Chart(middles.with_columns(rank=pl.col("level").rank("dense")))
    labelled = labelled.transform_filter("width >= 400 || datum.rank % 2")
    means = {(x, y): mean for x, y, mean in cells["strikes", "spares", "mean_score"].iter_rows()}
    # `means` is keyed by (strikes, spares), so these are what a first strike or spare adds.
    strike = means[1, 0] - means[0, 0]
    spare = means[0, 1] - means[0, 0]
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
    """Return the title and the note for the chart of score ranges by strikes and spares.

    Both are about the combination of strikes and spares whose games have the widest range of
    scores.
    """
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
