"""`pinset distribution --chart`: one chart, as a picture or as a page of its own."""

from pathlib import Path

import polars as pl

from pinset.charts.distribution import figure_with_values
from pinset.files.atomic import Pathlike, write_bytes


def write_chart(table: pl.DataFrame, path: Pathlike, *, log: bool, note: str) -> None:
    """Write the chart of a distribution of scores to `path`, as a web page or a picture.

    A path that ends in .html gets a page, and any other ending names the picture's format. `table`
    has a row for each score. `log` asks for a logarithmic scale, and `note` is text to show with
    the chart.
    """
    figure = figure_with_values(table, log=log, note=note)
    if Path(path).suffix.lower() != ".html":
        figure.write([path])
        return

    from pinset.pages.page import rendered, vega_script  # slow to load, and no use to a picture

    with vega_script() as vega:
        write_bytes(path, rendered("chart.html", vega, figure=figure))
