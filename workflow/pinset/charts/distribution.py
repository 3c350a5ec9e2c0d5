"""A chart of any distribution of scores, counted or forecast."""

import json
import math
import sys
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from typing import Any

import altair as alt
import polars as pl

from pinset.charts.theme import (
    BLUE,
    HEIGHT,
    THEME,
    WIDTH,
    Figure,
    Shown,
    Values,
    share,
    share_in_digits,
    share_in_words,
    shown_count,
    shown_share,
    whole_numbers,
)
from pinset.counting.summaries import mode_of, score_at
from pinset.errors import InputError

MOST_TICKS = 10
"""The most steps from tick to tick on a logarithmic axis."""
THOUSANDS = [
    "million",
    "billion",
    "trillion",
    "quadrillion",
    "quintillion",
    "sextillion",
    "septillion",
    "octillion",
    "nonillion",
    "decillion",
]
"""The names of large numbers. Each is a thousand times the one before."""
UNNAMED = 1000 ** (len(THOUSANDS) + 2)
"""The least number that is too large for any name in `THOUSANDS`."""
LONG_ODDS = Fraction(1, 10**6)
"""Past these, the odds of a forecast are rounded, as a float would give them false digits."""
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def possible_scores(table: pl.DataFrame) -> pl.DataFrame:
    """Check a distribution's table, and return the rows of the scores that can occur, in order.

    The table needs the columns `score` and `probability`. A column of `games` is kept if it has no
    nulls. Its counts become text, since JavaScript rounds integers above 2^53.
    """
    if not {"score", "probability"} <= set(table.columns):
        raise InputError("a distribution needs the columns score and probability")
    score = pl.col("score").cast(pl.Float64, strict=False)
    whole_score = pl.when(score % 1 == 0).then(score).cast(pl.Int64, strict=False)
    chance = pl.col("probability").cast(pl.Float64, strict=False)
    rows = table.select(whole_score, chance)
    if rows.null_count().sum_horizontal().item() or not rows["probability"].is_between(0, 1).all():
        raise InputError(
            "each row of a distribution needs a whole score, and a probability from 0 to 1"
        )
    if rows["score"].is_duplicated().any():
        raise InputError("a distribution has one row for each score; draw one at a time")
    if "games" in table.columns and not table["games"].has_nulls():
        games = [count if isinstance(count, str) else f"{count:,}" for count in table["games"]]
        rows = rows.with_columns(games=pl.Series(games, dtype=pl.String))
    rows = rows.filter(pl.col("probability") > 0).sort("score")
    if rows.is_empty():
        raise InputError("no score in the table has a probability above 0")
    return rows


def finding(rows: pl.DataFrame, *, log: bool) -> str:
    """Return the sentence that heads a distribution's chart.

    `rows` has the `score` and `probability` of each score that can occur, in order.

    On a log scale, the sentence compares the likeliest score with the rarest. On a plain scale, it
    gives the range of the middle nine games in ten.
    """
    scores, chances = rows["score"], rows["probability"].to_list()
    if len(rows) == 1:
        return f"Every game scores {scores[0]}"
    if min(chances) == max(chances):
        return f"{len(rows)} scores from {scores[0]} to {scores[-1]} are equally likely"
    if log:
        likeliest = rows.row(mode_of(chances), named=True)
        rarest = rows.filter(probability=min(chances)).row(-1, named=True)
        ratio = ratio_in_words(likeliest["probability"], rarest["probability"])
        return (
            f"A score of {likeliest['score']} is {ratio} times as likely "
            f"as one of {rarest['score']}"
        )
    low, high = (scores[score_at(percent, chances)] for percent in (5, 95))
    span = f"{low}" if low == high else f"from {low} to {high}"
    return f"At least nine games in ten score {span}"


def large_number(number: Decimal) -> str:
    """Write a number for a sentence, rounded to two digits if it is a million or more.

    A number that is too large to have a name is written as a power of ten.

    >>> [large_number(Decimal(number)) for number in (12_345, 5_726_805, 10**40)]
    ['12,345', '5.7 million', '10⁴⁰']
    """
    if number < 10**6:
        return f"{number:,.0f}"
    rounded = Decimal(f"{number:.1e}")
    if rounded >= UNNAMED:
        return f"10{str(rounded.adjusted()).translate(RAISED)}"
    thousands = rounded.adjusted() // 3
    return f"{float(rounded / 1000**thousands):g} {THOUSANDS[thousands - 2]}"


def ratio_in_words(most: float, least: float) -> str:
    """Write how many times larger the chance `most` is than the chance `least`.

    The division uses decimals, because the ratio can be too large for a float.

    >>> [ratio_in_words(0.5, least) for least in (0.2, 1e-4, 3e-18, 1e-320)]
    ['2.5', '5,000', 'about 170 quadrillion', 'over a trillion trillion trillion']
    """
    ratio = Decimal(most) / Decimal(least)
    if ratio < 100:
        return f"{float(ratio):.3g}"
    if ratio > UNNAMED:
        return "over a trillion trillion trillion"
    return large_number(ratio) if ratio < 10**6 else f"about {large_number(ratio)}"


def log_share_axis(rows: pl.DataFrame) -> alt.Y:
    """Return a logarithmic y axis that spans the `probability` of every row.

    The axis runs from one power of ten to another. Its ticks are labelled as odds, such as "1 in
    1,000".
    """
    powers = [math.log10(chance) for chance in rows["probability"]]
    top = math.ceil(max(powers))
    bottom = max(min(math.floor(min(powers)), top - 1), sys.float_info.min_10_exp)
    step = math.ceil((top - bottom) / MOST_TICKS)
    if step > 1:  # from one named number to the next
        step = 3 * math.ceil(step / 3)
    ticks = [power for power in range(top, bottom - 1, -1) if power % step == 0]
    words = {str(-power): f"1 in {large_number(Decimal(10) ** -power)}" for power in ticks}
    return alt.Y(
        "probability:Q",
        title="Share of games (log scale)",
        scale=alt.Scale(type="log", domain=[10.0**bottom, 10.0**top], nice=False, clamp=True),
        axis=alt.Axis(
            values=[10.0**power for power in ticks],
            labelExpr=f"{json.dumps(words)}[round(-log(datum.value) / LN10)]",
        ),
    )


def distribution_figure(
    rows: pl.DataFrame, *, log: bool, title: str | None = None, note: str | None = None
) -> Figure:
    """Return the chart of a distribution, with a bar for each score, or a dot on a log scale.

    `rows` has the `score` and `probability` of each score that can occur, in order. Any other score
    leaves a gap. A `title` or a `note` replaces the one that would be written from the data.
    """
    low, high = rows["score"][0], rows["score"][-1]
    margin = 0.9 if high - low > 5 else 2.9
    along: dict[str, Any] = {
        "title": "Score (points)",
        "scale": alt.Scale(domain=[low - margin, high + margin], nice=False, zero=False),
        "axis": whole_numbers("x"),
    }
    scores = alt.Chart(rows).encode(x=alt.X("score:Q", **along))
    if log:
        marks = scores.mark_circle(color=BLUE, opacity=1, size=14 if high - low > 100 else 40)
        marks = marks.encode(y=log_share_axis(rows))
    else:
        # Narrow bars touch, as gaps of under a pixel would show as stripes.
        half = 0.5 if high - low > 100 else 0.42
        bars = scores.transform_calculate(
            left=f"datum.score - {half}", right=f"datum.score + {half}"
        )
        marks = bars.mark_rect(color=BLUE, stroke=BLUE, strokeWidth=0.5).encode(
            x=alt.X("left:Q", **along), x2="right:Q", y=share("probability"), y2=alt.datum(0)
        )
    if title is None:
        title = finding(rows, log=log)
        if rows["probability"].sum() < 1 - 1e-6:  # the table is a part of a distribution
            title = f"Of the games shown, {title[0].lower()}{title[1:]}"
    return Figure(
        title,
        f"Scores that can occur: {len(rows):,}, from {low} to {high}" if note is None else note,
        [marks],
    )


def counted_values(scores: Sequence[int], counts: Sequence[int]) -> Values:
    """Return a chart's table of values, from the exact `counts` of games at these `scores`.

    Each row has a score, its games, their share, and the share at or below that score. Shares come
    from the exact counts, since in floats the last of these would reach 100% too soon.
    """
    total = sum(counts)
    rows = [
        (score, shown_count(games), shown_share(games, total), shown_share(up_to, total))
        for score, games, up_to in zip(scores, counts, accumulate(counts), strict=True)
    ]
    return Values(["Score", "Games", "Share", "This or less"], rows)


def shown_chance(chance: Fraction) -> Shown:
    """Return a chance that was computed in floats, in words and in digits.

    >>> [shown_chance(1 - Fraction(1, n)).text for n in (4, 1_234_567_890)]
    ['75.0%', 'all but 1 in 1.2 billion']
    """
    words, rarer = share_in_words(chance), min(chance, 1 - chance)
    if 0 < rarer < LONG_ODDS:
        odds = f"1 in {large_number(Decimal(round(1 / rarer)))}"
        words = odds if chance == rarer else f"all but {odds}"
    return Shown(words, share_in_digits(chance))


def forecast_values(scores: Sequence[int], chances: Sequence[float]) -> Values:
    """Return a chart's table of values, from a forecast's `chances` of these `scores`.

    Each row has a score, its chance, and the chance of that score or less. The sums are made in
    fractions, so that they do not round to 100% too soon.
    """
    weights = [Fraction(chance) for chance in chances]
    total = sum(weights)
    rows = [
        (score, shown_chance(weight / total), shown_chance(up_to / total))
        for score, weight, up_to in zip(scores, weights, accumulate(weights), strict=True)
    ]
    return Values(["Score", "Share", "This or less"], rows)


def figure_with_values(table: pl.DataFrame, *, log: bool, note: str) -> Figure:
    """Return the chart of a whole distribution, with the table of values that a page lists.

    `table` has `score`, `probability` and `games`. `games` is null for a forecast.
    """
    rows = possible_scores(table)
    drawn = table.filter(pl.col("score").is_between(rows["score"][0], rows["score"][-1]))
    scores = drawn["score"].to_list()
    if drawn["games"].has_nulls():
        values = forecast_values(scores, drawn["probability"].to_list())
    else:
        values = counted_values(scores, drawn["games"].to_list())
    return distribution_figure(rows, log=log, note=note)._replace(values=values)


def tooltips(rows: pl.DataFrame) -> alt.Chart:
    """Return an invisible layer that shows a score's figures when the pointer is over that score.

    Each score has a column just one point wide, so that no column covers its neighbour.
    """
    tooltip = [
        alt.Tooltip("score:Q", title="Score"),
        alt.Tooltip("probability:Q", title="Share", format=".3~g"),
    ]
    if "games" in rows.columns:
        tooltip.append(alt.Tooltip("games:N", title="Games"))
    edges = alt.Chart(rows).transform_calculate(left="datum.score - 0.5", right="datum.score + 0.5")
    columns: alt.Chart = edges.mark_rect(opacity=0, aria=False).encode(
        x=alt.X("left:Q", title="Score (points)"), x2="right:Q", tooltip=tooltip
    )
    return columns


def distribution_chart(table: pl.DataFrame, *, log: bool, title: str | None) -> alt.LayerChart:
    """Return a distribution of scores as an Altair chart for a notebook, with tooltips.

    `table` has the columns `score` and `probability`. `log` asks for a logarithmic y axis. If
    `title` is None, one is written from the data.
    """
    rows = possible_scores(table)
    figure = distribution_figure(rows, log=log, title=title)
    layers: list[Any] = [*figure.layers, tooltips(rows)]
    return alt.LayerChart(
        layer=layers,
        title=alt.Title(figure.finding, subtitle=figure.note),
        width=WIDTH,
        height=HEIGHT,
        # The chart has no legend, and Altair knows less of a legend's layout than Vega does.
        config={part: look for part, look in THEME.items() if part != "legend"},
    )
