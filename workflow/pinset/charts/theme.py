"""What every chart shares: its look, its values in words, and how it becomes a file."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import altair as alt
import vl_convert

from pinset.charts.engine import check_address_space
from pinset.files.atomic import Pathlike, write_bytes

VEGA_LITE = ".".join(alt.VEGALITE_VERSION.split(".")[:2])
RARE = Fraction(1, 1000)
"""A share this close to 0 or to 1 is written as odds, and not as a percentage."""
SIGNIFICANT = 6
"""The digits of a saved share."""


class Shown(NamedTuple):
    """One figure in two forms: `text` for a reader, and `number` for a saved CSV file.

    For example, "1 in 25,000" and "0.00004". The number is a string too, since JavaScript rounds
    integers above 2^53.
    """

    text: str
    number: str


class Values(NamedTuple):
    """A chart's values, for a page to show at the pointer, in a table and as CSV."""

    headings: Sequence[str]
    rows: Sequence[Sequence[Shown | float | str]]
    """The first cell of each row is that row's value on the chart's x axis."""
    heights: Sequence[Sequence[float]] | None = None
    """The y values at which each row is drawn, to tell apart the rows that share an x."""


def share_in_words(share: Fraction) -> str:
    """Write a share for a reader: as a percentage, or as odds if it is very near 0 or 1.

    "0%" and "100%" are written only when they are exact. The share is a fraction, because a float
    would give long odds false digits.

    >>> [share_in_words(Fraction(n, 50_000)) for n in (0, 2, 1615, 49_998, 50_000)]
    ['0%', '1 in 25,000', '3.2%', 'all but 1 in 25,000', '100%']
    """
    if share in (0, 1):
        return f"{float(share):.0%}"
    if share < RARE:
        return f"1 in {round(1 / share):,}"
    if 1 - share < RARE:
        return f"all but 1 in {round(1 / (1 - share)):,}"
    return f"{float(share):.1%}" if share >= 10 * RARE else f"{float(share):.2%}"


def share_in_digits(share: Fraction) -> str:
    """Write a share as a decimal, with enough places to show how far it is from 0 or 1.

    >>> [share_in_digits(Fraction(n, 30_000_000)) for n in (0, 1, 15_000_000, 29_999_999)]
    ['0', '0.0000000333333', '0.5', '0.9999999666667']
    """
    if share in (0, 1):
        return str(share)
    zeros = len(str(1 // min(share, 1 - share))) - 1
    places = zeros + SIGNIFICANT
    return f"0.{round(share * 10**places):0{places}}".rstrip("0")


def shown_share(part: int, whole: int) -> Shown:
    """Return the share `part / whole` in words for a reader, and in digits for a CSV file."""
    share = Fraction(part, whole)
    return Shown(share_in_words(share), share_in_digits(share))


def shown_count(count: int) -> Shown:
    """Return a count with commas for a reader, and in bare digits for a CSV file."""
    return Shown(f"{count:,}", str(count))


# Okabe and Ito's palette, whose colours colour-blind readers can tell apart, with its sky blue
# darkened. All but PALE, for grid lines, and TINT, for shading, have a contrast of 3:1 on a light
# or a dark page, so long as they are opaque.
BLUE, ORANGE, GREEN, PINK, SKY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#4A9BD1"
INK, GREY, MUTED, PALE = "#222222", "#5f6368", "#8d939a", "#e6e6e6"
TINT = "#d6e8f4"
RAMP = [
    *("#0b1560", "#1a248c", "#2a34b8", "#5436b6", "#7d38b5", "#9b3ca0"),
    *("#b93f8c", "#c84c6e", "#d85a50", "#d46c28", "#d07f00"),
]
"""Colours in order, from blue to amber. Each is lighter than the last, so the order needs no
colour vision, and survives a grey printer."""
RAMP_IN_THE_DARK = [
    *("#3868e0", "#5870ea", "#7878f5", "#987ef0", "#b883ec", "#d489d4"),
    *("#f08fbd", "#f8a0a2", "#ffb088", "#ffc87c", "#ffe070"),
]
IN_THE_DARK = {
    **dict(zip(RAMP, RAMP_IN_THE_DARK, strict=True)),
    INK: "#e8eaed",
    GREY: "#b0b5bb",
    MUTED: "#6c727a",
    PALE: "#34383d",
    TINT: "#1d3446",
    BLUE: "#4aa8e8",
    SKY: "#2f74a3",
    "white": "#17191c",
}
"""The colours that change on a dark page."""
COLOURS = [BLUE, ORANGE, GREEN, PINK, INK]
DASHES: list[list[float]] = [[1, 0], [5, 3], [1.5, 2], [8, 3, 2, 3], [10, 5]]
WIDTH, HEIGHT = 720, 380
NARROW = 570
"""In pixels. A chart no wider than this has no room for its key in one row."""
FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
"""vl-convert brings the first with it, though a machine's own version of it wins."""

TEXT = {"labelFontSize": 12, "titleFontSize": 13, "labelColor": GREY, "titleColor": INK}
THEME = {
    "font": FONT,
    "background": "white",
    "padding": 12,
    "view": {"stroke": None},
    "axis": {**TEXT, "gridColor": PALE, "titleFontWeight": "normal", "titlePadding": 8},
    "legend": {
        "symbolSize": 400,
        **TEXT,
        "orient": "top",
        "titleFontWeight": "normal",
        "layout": {"top": {"direction": "vertical"}},
    },
    "text": {"fontSize": 12, "color": INK},
    "title": {
        **{"anchor": "start", "fontSize": 17, "color": INK, "offset": 14},
        **{"subtitleFontSize": 13, "subtitleColor": GREY, "subtitlePadding": 6},
    },
}


class Picker(NamedTuple):
    """A list on a page, from which the reader picks one of a chart's series to highlight.

    The choice sets the chart's parameter `PICKED`.
    """

    heading: str
    """The column of the chart's values that says which series a row is in."""
    choices: Sequence[int]
    """The series, in the order of the chart's key."""


PICKED = "picked"
"""The name of the parameter that holds the series picked out, or null while there is none."""


class Figure(NamedTuple):
    """A chart with its title and note, ready to be written as a picture or put in a page."""

    finding: str
    """What the chart shows, as a sentence made from its data."""
    note: str
    """The smaller text under the title, which says how to read the chart."""
    layers: list[Any]
    """The Altair charts that are drawn over each other, from the bottom up."""
    values: Values | None = None
    """None where the page supplies the data."""
    picker: Picker | None = None

    def spec(self, **properties: Any) -> dict[str, Any]:
        """Return the chart as a Vega-Lite specification, with the theme.

        `properties` are set on the whole chart, as with `width=720`.
        """
        chart = alt.layer(*self.layers).properties(height=HEIGHT, **properties)
        if self.picker:
            chart = chart.add_params(alt.param(name=PICKED, value=None))
        return {**chart.to_dict(), "config": THEME}

    def write(self, paths: Iterable[Pathlike]) -> None:
        """Write the chart, with its title and note, as a picture at each of `paths`.

        A path that ends in .svg gets an SVG, and any other gets a PNG. Each sentence of the note is
        drawn on a line of its own.
        """
        title = alt.Title(self.finding, subtitle=re.split(r"(?<=\.) ", self.note))
        svg = picture_bytes(self.spec(width=WIDTH, title=title), ".svg")
        for path in paths:
            write_bytes(path, svg if Path(path).suffix.lower() == ".svg" else as_png(svg))

    def in_page(self) -> dict[str, Any]:
        """Return what a page's script needs to draw the chart and read its values.

        The result has the Vega-Lite `spec`. It also has the fields of the table of values, and the
        `picker` that highlights a series, if the chart has those.

        The spec has no width and no title. The page sets the width, and shows the title as its own
        text, which can wrap as a chart's title cannot.
        """
        parts = {"spec": self.spec(), **(self.values._asdict() if self.values else {})}
        if self.picker:
            parts["picker"] = self.picker._asdict()
        return parts


def as_png(svg: bytes) -> bytes:
    """Convert an SVG picture to a PNG at twice its size, so that it stays sharp."""
    return vl_convert.svg_to_png(svg.decode(), scale=2)


def picture_bytes(chart: dict[str, Any], ending: str) -> bytes:
    """Draw a Vega-Lite specification, and return the content of a picture file.

    The picture is an SVG if `ending` is ".svg", and otherwise a PNG.
    """
    check_address_space()
    svg = vl_convert.vegalite_to_svg(chart, vl_version=VEGA_LITE).encode()
    return svg if ending == ".svg" else as_png(svg)


def share(field: str, title: str = "Share of games (%)") -> alt.Y:
    """Return a y axis that shows the column `field`, a share from 0 to 1, as a percentage."""
    return alt.Y(f"{field}:Q", title=title, axis=alt.Axis(format=".1~%", tickCount=6))


def key_columns(*, narrow: int, wide: int) -> alt.ExprRef:
    """Return an expression for the number of columns in a chart's legend.

    The legend has `narrow` columns on a narrow screen, and `wide` columns elsewhere. 0 means one
    row.

    The expression reads the container's width, because the plot's own width changes after the
    legend has been given its room.
    """
    return alt.ExprRef(expr=f"inrange(containerSize()[0], [1, {NARROW}]) ? {narrow} : {wide}")


def legend(columns: int) -> alt.Legend:
    """Return a legend for lines. It takes one row, or `columns` columns on a narrow screen."""
    fitted = key_columns(narrow=columns, wide=0)
    return alt.Legend(title=None, symbolType="stroke", labelLimit=0, columns=fitted)


def told_apart(field: str, names: list[str]) -> dict[str, Any]:
    """Return the encodings that give each line its own colour and dash, in one legend.

    `field` is the column that says which line a row is on, and `names` are its values in order.
    """
    colour = alt.Color(f"{field}:N").scale(domain=names, range=COLOURS[: len(names)])
    dash = alt.StrokeDash(f"{field}:N").scale(domain=names, range=DASHES[: len(names)])
    return {"color": colour.legend(legend(2)), "strokeDash": dash.legend(legend(2))}


def in_order(count: int) -> list[str]:
    """Return `count` colours for series that have an order, running evenly from blue to amber.

    Some colours repeat if `count` is more than the number of colours in `RAMP`.
    """
    last = len(RAMP) - 1
    return [RAMP[round(last * place / max(1, count - 1))] for place in range(count)]


def labels(chart: alt.Chart, **placement: Any) -> list[alt.Chart]:
    """Return two layers that draw a chart's text on a white halo, to be legible over lines.

    `placement` is passed to Altair's `mark_text`, as with `dx=10`.
    """
    halo = chart.mark_text(
        stroke="white", strokeWidth=4, strokeJoin="round", aria=False, **placement
    )
    return [halo, chart.mark_text(**placement)]


def whole_numbers(channel: str) -> alt.Axis:
    """Return an axis whose ticks all fall on whole numbers. `channel` is "x" or "y".

    The axis asks for as many ticks as it has room for, but no more than its range has whole
    numbers.
    """
    room = "width / 70" if channel == "x" else "height / 45"
    ticks = f"max(1, min(ceil({room}), floor(span(domain('{channel}')))))"
    return alt.Axis(format="d", tickCount=alt.ExprRef(expr=ticks))
