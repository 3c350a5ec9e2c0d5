"""Charts as SVG, PNG and HTML files."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import altair as alt
import vl_convert

from pinset.charts.scores import (
    balls,
    contours,
    cumulative,
    distribution,
    distribution_log,
    marks,
    read_counted,
    whale,
)
from pinset.charts.theme import Figure
from pinset.files.atomic import Pathlike, write_bytes

CHARTS = {
    "distribution": distribution,
    "distribution_log": distribution_log,
    "cumulative": cumulative,
    "contours": contours,
    "marks": marks,
    "balls": balls,
    "whale": whale,
}
VEGA_LITE = ".".join(alt.VEGALITE_VERSION.split(".")[:2])


def rendered(spec: dict[str, Any], ending: str) -> bytes:
    """A chart as the content of a file. A page holds its own scripts, so it works offline."""
    if ending == ".html":
        return vl_convert.vegalite_to_html(spec, vl_version=VEGA_LITE, bundle=True).encode()
    svg = vl_convert.vegalite_to_svg(spec, vl_version=VEGA_LITE)
    return svg.encode() if ending == ".svg" else vl_convert.svg_to_png(svg, scale=2)


def write_figure(figure: Figure, paths: Iterable[Pathlike]) -> None:
    spec = figure.picture()
    for path in paths:
        write_bytes(path, rendered(spec, Path(path).suffix))


def write_charts(summary: Pathlike, paths: Iterable[Pathlike]) -> None:
    """A rule set's charts; each file's name chooses its chart."""
    counted = read_counted(summary)
    for name, draw in CHARTS.items():
        write_figure(draw(counted), [path for path in paths if Path(path).stem == name])
