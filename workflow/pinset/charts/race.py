"""A league's race, week by week. The page gives it the data, and says which team stands out."""

import altair as alt

from pinset.charts.theme import BLUE, MUTED, ORANGE, Figure, labels, whole_numbers

LABEL_WIDTH = 160
"""In pixels. A longer name is cut short."""


def race(*, by_points: bool) -> Figure:
    """Return the chart of a league's race, in which each team is a line across the weeks.

    The page supplies four sets of data: all the `teams`, the `leader`, the `chosen` team, and the
    `ends` of those two teams' lines. Each row has `week`, `team` and `depth`.

    With `by_points`, `depth` is the points behind that week's leader. Otherwise it is the team's
    place. Total points would draw lines too close to tell apart, as they all rise together.
    """
    weeks = alt.Axis(labelAngle=0, labelOverlap="greedy", labelSeparation=8, labelLimit=80)
    x = alt.X("week:O", title="Week", sort=None, axis=weeks).scale(type="point", padding=0.2)
    title = "Points behind the leader" if by_points else "Place"
    y = alt.Y("depth:Q", title=title, axis=whole_numbers("y")).scale(
        reverse=True, zero=by_points, nice=False, padding=24 if by_points else 8
    )
    teams, leader, chosen, ends = (
        alt.Chart(alt.NamedData(name)).encode(x, y, detail="team:N")
        for name in ("teams", "leader", "chosen", "ends")
    )
    above_or_below = alt.ExprRef(expr="datum.is_leader ? -14 : 16")
    return Figure(
        "",
        "Each line is a team, and the higher the better. The thick line is the chosen team, and "
        "a dashed one the present leader",
        [
            teams.mark_line(color=MUTED, strokeWidth=1),
            teams.transform_filter("datum.is_latest").mark_circle(color=MUTED, size=20, opacity=1),
            leader.mark_line(color=BLUE, strokeWidth=2, strokeDash=[5, 3]),
            chosen.mark_line(color="white", strokeWidth=8, aria=False),
            chosen.mark_line(color=ORANGE, strokeWidth=3.5),
            chosen.mark_circle(color=ORANGE, size=60, opacity=1),
            *labels(
                ends.encode(text="team:N"),
                align="right",
                dx=6,
                dy=above_or_below,
                fontWeight="bold",
                limit=LABEL_WIDTH,
            ),
        ],
    )
