"""The charts of a bowler's view. The page gives them the chosen bowler's data."""

import altair as alt

from pinset.charts.theme import BLUE, GREY, ORANGE, SKY, TINT, Figure, share, whole_numbers

BAND = 10
"""The width, in points, of each bar of a bowler's real scores."""
EACH_SIDE = 4
"""The trend line at a game is the mean of that game and this many games on each side."""
GAMES = alt.NamedData("games")
"""`game`, `score` and `average`. Names stay out of the charts, where text can be an expression."""
FORECAST = alt.NamedData("forecast")
"""`score` and `probability`."""
SPARES = alt.NamedData("spares")
"""`standing`, `attempts`, the `rate` made, whether that `is_rough`, and the `others_rate`."""


def in_order() -> Figure:
    """Return the chart of a bowler's scores in order of time, with the average and the trend."""
    games = alt.Chart(GAMES)
    x = alt.X("game:Q", title="Game", axis=whole_numbers("x")).scale(
        zero=False, nice=False, padding=8
    )
    y = alt.Y("score:Q", title="Score (points)", axis=whole_numbers("y")).scale(
        zero=False, padding=8
    )
    trend = games.transform_window(score="mean(score)", frame=[-EACH_SIDE, EACH_SIDE])
    return Figure(
        "",
        f"Scores in order of time. The dashed line is the average, and the thick one the trend: "
        f"the mean of up to {2 * EACH_SIDE + 1} games around each",
        [
            games.mark_line(color=SKY, strokeWidth=1).encode(x, y),
            games.mark_rule(color=GREY, strokeDash=[5, 3]).encode(y="max(average):Q"),
            games.mark_circle(color=BLUE, size=36, opacity=1).encode(x, y),
            trend.mark_line(color=ORANGE, strokeWidth=3).encode(x, y),
        ],
    )


def forecast_over_scores() -> Figure:
    """Return the chart of a bowler's forecast, as a line over bars of the real scores."""
    title = "Chance of each exact score (%)"
    bars = (
        alt.Chart(GAMES)
        .transform_calculate(left=f"floor(datum.score / {BAND}) * {BAND} - 0.5")
        .transform_aggregate(in_band="count()", groupby=["left"])
        .transform_joinaggregate(games="sum(in_band)")
        .transform_calculate(
            right=f"datum.left + {BAND}", height=f"datum.in_band / datum.games / {BAND}"
        )
        .mark_rect(color=SKY, stroke="white")
        .encode(
            x=alt.X("left:Q", title="Score (points)", axis=whole_numbers("x")).scale(
                zero=False, nice=False
            ),
            x2="right:Q",
            y=share("height", title),
            y2=alt.datum(0),
        )
    )
    curve = alt.Chart(FORECAST).encode(
        x=alt.X("score:Q", title="Score (points)"), y=share("probability", title)
    )
    # A halo parts the line from the bars.
    halo = curve.mark_line(color="white", strokeWidth=5, clip=True, aria=False)
    return Figure(
        "",
        "The line is the forecast, which leans on the latest games. "
        f"The bars are the real scores, in bands of {BAND}. "
        "The height is the chance of one exact score, so 1% is one game in a hundred. "
        "Any teeth in the line are real, as strikes and spares make some totals easier to reach "
        "than others",
        [bars, halo, curve.mark_line(color=ORANGE)],
    )


def spares_by_pins_standing() -> Figure:
    """Return the chart of the spares that a bowler made, beside the file's other bowlers.

    The page writes its note, which depends on whether there are other bowlers.
    """
    x = alt.X(
        "standing:O",
        title="Pins standing after the first ball",
        axis=alt.Axis(labelAngle=0, labelOverlap=True),
    )
    spares = alt.Chart(SPARES).encode(x)

    def made(field: str) -> alt.Y:
        """Return the y axis for a column that holds a rate of spares made."""
        return share(field, "Spares made (%)").scale(domain=[0, 1])

    bars = spares.mark_bar(stroke=BLUE).encode(
        y=made("rate"),
        fill=alt.when("datum.is_rough").then(alt.value(TINT)).otherwise(alt.value(BLUE)),
    )
    others = spares.mark_point(
        shape="diamond", size=130, fill=ORANGE, stroke="white", strokeWidth=1.5, opacity=1
    ).encode(y=made("others_rate"))
    attempts = spares.mark_text(baseline="bottom", fontSize=11).encode(
        y=alt.value(-8), text=alt.Text("attempts:Q", format="d")
    )
    heading = (
        alt.Chart(SPARES)
        .transform_aggregate(rows="count()")
        .mark_text(text="Attempts", baseline="bottom", fontSize=13)
        .encode(x=alt.value(alt.ExprRef(expr="width / 2")), y=alt.value(-24))
    )
    return Figure("", "", [bars, others, attempts, heading])
