"""Charts as SVG and PNG files."""

from collections.abc import Iterable
from pathlib import Path

import altair as alt
import vl_convert

from pinset.charts import scores, strikes
from pinset.charts.counted import read_counted
from pinset.charts.theme import Figure
from pinset.files.atomic import Pathlike, write_bytes

CHARTS = {
    "distribution": scores.distribution,
    "cumulative": scores.cumulative,
    "contours": strikes.contours,
    "marks": scores.marks,
    "balls": scores.balls,
    "whale": strikes.whale,
}
VEGA_LITE = ".".join(alt.VEGALITE_VERSION.split(".")[:2])


def write_figure(figure: Figure, paths: Iterable[Pathlike]) -> None:
    svg = vl_convert.vegalite_to_svg(figure.picture(), vl_version=VEGA_LITE)
    for path in paths:
        is_svg = Path(path).suffix == ".svg"
        write_bytes(path, svg.encode() if is_svg else vl_convert.svg_to_png(svg, scale=2))


def write_charts(summary: Pathlike, paths: Iterable[Pathlike]) -> None:
    """A rule set's charts; each file's name chooses its chart."""
    counted = read_counted(summary)
    for name, draw in CHARTS.items():
        write_figure(draw(counted), [path for path in paths if Path(path).stem == name])
