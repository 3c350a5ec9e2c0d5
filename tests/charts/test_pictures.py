import re
from itertools import accumulate
from xml.etree import ElementTree

import polars as pl
import pytest

from pinset.charts.theme import HEIGHT, RAMP, RAMP_IN_THE_DARK, WIDTH


def drawn(built, rules, name, kind):
    """The elements of a chart's marks of one kind."""
    svg = ElementTree.parse(built / f"results/{rules}/charts/{name}.svg")
    groups = svg.iterfind(f".//*[@aria-roledescription='{kind} mark container']")
    return [mark for group in groups for mark in group]


def numbers(text):
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


def place(mark):
    return numbers(mark.get("transform"))[:2]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("distribution", ["Mode 77", "Median 79", "Mean 79.7", "5,726,805,883,325,784,576"]),
        ("cumulative", ["90th percentile: 98"]),
        ("contours", [">120<", "Spares in the game"]),
        ("marks", ["at a score of 174"]),
        ("balls", ["longest at a score of 83"]),
        ("whale", ["156 points apart", "0 spares and 8 strikes: 90 to 246"]),
    ],
)
def test_each_chart_states_its_finding(built, name, words):
    charts = built / "results/tenpin/charts"
    svg = (charts / f"{name}.svg").read_text()
    assert [word for word in words if word not in svg] == []
    assert (charts / f"{name}.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("rules", "score"), [("world", 167), ("candlepin", 118), ("notap9", 135)])
def test_strikes_overtake_spares_where_they_first_lead(built, rules, score):
    assert f"at a score of {score}<" in (built / f"results/{rules}/charts/marks.svg").read_text()


@pytest.mark.parametrize("name", ["distribution", "cumulative", "marks", "balls"])
def test_world_bowling_has_its_name_no_fill_balls_and_no_line_past_289(built, name):
    svg = (built / f"results/world/charts/{name}.svg").read_text()
    assert "World Bowling" in svg and "fill ball" not in svg
    lines = re.findall(r'aria-roledescription="line mark" d="([^"]*)"', svg)
    runs = [run for line in lines for run in line.split("M") if "L" in run]
    ends = [float(run.split("L")[-1].split(",")[0]) for run in runs]
    assert max(ends) == pytest.approx(WIDTH * 289 / 300, abs=0.01)


def test_the_deals_of_set_have_a_chart(built):
    finding = "With 12 cards, one fresh deal in 31 has no set"
    assert finding in (built / "results/set/charts/deals.svg").read_text()


def test_the_range_in_the_title_is_shaded(built, data):
    counts = pl.read_csv(data / "tenpin_distribution.csv")["games"].to_list()
    up_to = list(accumulate(counts))
    low, high = (sum(100 * games < percent * sum(counts) for games in up_to) for percent in (5, 95))
    [area] = drawn(built, "tenpin", "distribution", "area")
    scores = [round(x * 300 / WIDTH) for x in numbers(area.get("d"))[::2]]
    assert (min(scores), max(scores)) == (low, high) == (59, 104)


def test_the_mode_median_and_mean_are_marked_at_different_heights(built):
    [curve] = drawn(built, "tenpin", "distribution", "line")
    heights = numbers(curve.get("d"))[1::2]
    xs, ys = zip(*map(place, drawn(built, "tenpin", "distribution", "symbol")), strict=True)
    assert [round(x * 300 / WIDTH, 1) for x in xs] == [77, 79, 79.7]
    assert ys == pytest.approx([heights[77], (heights[79] + HEIGHT) / 2, HEIGHT], abs=1)


@pytest.mark.parametrize("rules", ["tenpin", "world", "candlepin", "notap9", "fivepin"])
def test_the_whale_has_three_lines_in_one_colour_for_each_number_of_spares(built, rules):
    cells = pl.read_parquet(built / f"results/{rules}/tables/strikes_spares.parquet")
    top = cells["max_score"].max()
    lines = drawn(built, rules, "whale", "line")
    assert len(lines) == 3 * len(RAMP)
    for spares, colour in enumerate(RAMP):
        own = [line for line in lines if line.get("stroke") == colour]
        for line, column in zip(own, ["max_score", "min_score", "mean_score"], strict=True):
            scores = [top * (1 - y / HEIGHT) for y in numbers(line.get("d"))[1::2]]
            assert scores == pytest.approx(cells.filter(spares=spares)[column].to_list(), abs=0.01)


@pytest.mark.parametrize("ramp", [RAMP, RAMP_IN_THE_DARK])
def test_each_colour_in_order_is_lighter_than_the_last(ramp):
    def luminance(colour):
        red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex(colour[1:]))
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    assert sorted(set(ramp), key=luminance) == ramp


@pytest.mark.parametrize(("rules", "gaps"), [("tenpin", ""), ("world", "10")])
def test_the_log_chart_speaks_only_of_gaps_that_it_has(built, rules, gaps):
    svg = (built / f"results/{rules}/charts/distribution_log.svg").read_text()
    assert re.findall(r">All [^<;]*(?:; (\d+)[^<]*)?<", svg) == [gaps]


@pytest.mark.parametrize("rules", ["tenpin", "world", "candlepin", "notap9", "fivepin"])
def test_no_label_of_a_contour_hides_a_dot(built, rules):
    dots = [place(dot) for dot in drawn(built, rules, "contours", "symbol")]
    labels = drawn(built, rules, "contours", "text")
    assert dots and labels
    for label in labels:
        x, baseline = place(label)
        covered = [(a, b) for a, b in dots if abs(a - x) < 15 and -14 < b - baseline < 5]
        assert covered == [], label.text


def test_every_bar_of_deals_has_an_upright_label(built):
    labels = drawn(built, "set", "deals", "text")
    texts = [" ".join(label.itertext()) for label in labels]
    assert (len(texts), texts[0], texts[-1]) == (15, "3.2%", "1 in 23 million")
    assert not any("rotate" in label.get("transform") for label in labels)
