import subprocess
import sys

import polars as pl
import pytest

import pinset as api
from browsing import readout, saved, saved_rows, serious_faults
from pinset.api import chart
from pinset.replacing import why_not_own


def drawn(figure):
    (rows,) = figure.to_dict()["datasets"].values()
    return {row["score"]: row.get("games") for row in rows}


@pytest.mark.parametrize("log", [False, True])
def test_only_scores_that_can_occur_are_drawn(log):
    table = api.distribution("world")
    possible = table.filter(pl.col("games") > 0)["score"].to_list()
    assert list(drawn(chart(table, log=log))) == possible
    assert 299 not in possible


def test_the_default_is_tenpin_with_exact_counts_and_its_finding():
    assert drawn(chart())[77] == "172,542,309,343,731,946"
    assert chart().title.text == "At least nine games in ten score from 59 to 104"
    assert chart(title="Mine").title.text == "Mine"


def test_a_part_of_a_distribution_is_not_titled_as_the_whole():
    assert chart(api.distribution().tail(1)).title.text.startswith("Of the games shown")


@pytest.mark.parametrize("name", ["d.csv", "d.parquet", "d.xlsx"])
@pytest.mark.parametrize("flags", [("--spares", 2), ("--strike-rate", 0.2, "--spare-rate", 0.3)])
def test_a_written_table_can_be_drawn(pinset, name, flags):
    rows = pinset("distribution", *flags).rows
    pinset("distribution", *flags, "-o", name)
    assert list(drawn(chart(name))) == [int(r["score"]) for r in rows if float(r["probability"])]


def test_a_table_needs_no_at_least(tmp_path):
    api.distribution().drop("at_least").write_csv(tmp_path / "d.csv")
    assert list(drawn(chart(tmp_path / "d.csv"))) == list(range(301))


def test_lazy_and_pandas_frames_are_drawn_alike():
    table = api.distribution(strikes=3)
    assert drawn(chart(table.lazy())) == drawn(chart(table.to_pandas())) == drawn(chart(table))


@pytest.mark.parametrize(
    "columns",
    [
        {"score": [1]},
        {"score": [1, 1], "probability": [0.5, 0.5]},
        {"score": [1.5], "probability": [1.0]},
        {"score": ["high"], "probability": [1.0]},
        {"score": [1], "probability": [float("nan")]},
        {"score": [1], "probability": [0.0]},
    ],
)
def test_a_table_that_is_no_distribution_is_refused(columns):
    with pytest.raises(ValueError, match="score"):
        chart(pl.DataFrame(columns))


def test_a_page_draws_offline(pinset, open_report, tmp_path):
    pinset("distribution", "--strikes", 11, "--log", "--chart", "chart.html")
    page = open_report(tmp_path / "chart.html")
    page.wait_for_selector(".mark-symbol path")
    scores = api.distribution(strikes=11).filter(pl.col("games") > 0)
    assert page.locator(".mark-symbol path").count() == len(scores)


def test_a_page_fits_a_phone_and_is_read_by_keyboard_and_saved(pinset, open_report, tmp_path):
    pinset("distribution", "--chart", "chart.html")
    page = open_report(tmp_path / "chart.html", 390)
    figure = page.locator("figure")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert figure.locator("svg").evaluate("svg => svg.clientWidth / svg.width.baseVal.value") == 1
    for key in ("Tab", "End", "PageDown", "PageDown"):
        page.keyboard.press(key)
    assert (readout(figure)["Score"], readout(figure)["Games"]) == ("280", "26")
    assert saved_rows(figure)[78][:2] == ["77", "172542309343731946"]
    assert b"from 59 to 104" in saved(figure, "SVG")
    assert saved(figure, "PNG").startswith(b"\x89PNG")
    assert serious_faults(page) == []


def test_a_page_of_rates_has_chances_and_no_games(pinset, open_report, tmp_path):
    pinset("distribution", "--strike-rate", 0.5, "--spare-rate", 0.5, "--chart", "chart.html")
    page = open_report(tmp_path / "chart.html")
    for key in ("Tab", "End"):
        page.keyboard.press(key)
    perfect = {"Score": "300", "Share": "1 in 4,096", "This or less": "100%"}
    assert readout(page.locator("figure")) == perfect


def test_a_chart_page_of_the_fourth_release_may_be_replaced(data):
    assert why_not_own(data / "fourth_release/chart_start.html") is None


def test_counting_loads_neither_altair_nor_numpy():
    code = "import sys, pinset.cli; pinset.distribution(strikes=3); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"altair", "numpy", "snakemake"} & set(loaded)
