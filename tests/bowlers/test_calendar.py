"""The order of games, which shows in the forecast: recent nights count for more."""

from itertools import permutations
from pathlib import Path

import polars as pl
import pytest

from messages import told


def score_of(row):
    return 110 + 12 * int(row)


def dated(heading, *whens, first=1):
    rows = [f"A;{when};{score_of(row)}" for row, when in enumerate(whens, first)]
    return "\n".join([f"bowler;{heading};score", *rows])


@pytest.fixture
def forecast(pinset):
    """The chance of each score, and what the user is told."""

    def run(*texts):
        paths = [Path(f"{name}.csv") for name in "ab"[: len(texts)]]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        done = pinset("bowlers", *paths, "--forecast", "chances.parquet")
        assert done.status == 0, done.err
        return pl.read_parquet("chances.parquet")["probability"].to_list(), done.err

    return run


@pytest.fixture
def in_order(forecast):
    """The forecast from a plain sheet of these nights: `23 1` is rows 2 and 3, and then row 1."""

    def run(nights):
        weeks = enumerate(nights.split(), 1)
        rows = [f"A,{week},{score_of(row)}" for week, night in weeks for row in night]
        return pytest.approx(forecast("\n".join(["bowler,week,score", *rows]))[0], rel=1e-9)

    return run


def test_each_order_has_its_own_forecast(forecast, in_order):
    chances, _ = forecast(dated("week", 3, 1, 2))
    orders = map(" ".join, permutations("123"))
    assert [order for order in orders if chances == in_order(order)] == ["2 3 1"]


@pytest.mark.parametrize(
    "dates",
    [
        ("2024-02-01", "2024-01-02", "2024-01-13"),
        ("2/1/2024", "1/2/2024", "1/13/2024"),
        ("1.2.24", "2.1.24", "13.1.24"),
        ("Thu, Feb 1, 2024", "2 January 2024 7:30 PM", "13-Jan-24"),
        ("2024-02-01T19:30:00Z", "20240102", "45304"),
    ],
)
def test_dates_come_as_people_write_them(forecast, in_order, dates):
    chances, err = forecast(dated("date", *dates))
    assert chances == in_order("2 3 1") and told(err, "order ... by date")


@pytest.mark.parametrize(
    ("dates", "cause"),
    [
        (("2/1/2024", "1/2/2024", "1/3/2024"), "'2/1/2024' ... day ... month"),
        (("Dec 30", "Jan 6", "Jan 13"), "'Dec 30'"),
        (("2024-02-01", "soon", "2024-01-13"), "'soon'"),
        (("13/1/2024", "1/14/2024", "1/2/2024"), "/2024'"),
        (("9" * 40, "1e999", "-"), "date"),
    ],
)
def test_dates_that_cannot_be_read_keep_the_files_order(forecast, in_order, dates, cause):
    chances, err = forecast(dated("date", *dates))
    assert chances == in_order("1 2 3") and told(err, f"order ... file ... {cause}")


@pytest.mark.parametrize(
    ("text", "nights", "facts"),
    [
        (dated("week", "Week 10", "Week 9", ""), "23 1", "by week"),
        (dated("season;week", "2025;1", "2024;2", "2024;1"), "3 2 1", "by season ... week"),
        (dated("season;week", "Spring;2", "Fall;1", "Spring;1"), "3 1 2", "by season"),
        (dated("week", *"11221122"), "12 34 56 78", "weeks ... again"),
        (dated("week", 1, 2, 1, 2), "13 24", "by week"),
        (dated("date;week", "1/2/24;2", "2/1/24;1"), "2 1", "by week"),
        (dated("week", "3 of 12", "Wk 2 - Sep 15", "1st"), "3 2 1", "by week"),
        (dated("week", 3, "Week 2 Marathon", "Wk 1 - 15 Okt"), "3 2 1", "by week"),
        (dated("week", "Woche 10", "Woche 9", "Finale 1"), "2 1 3", "'Finale 1'"),
        (dated("week", 3, "Position 2", 1), "3 2 1", "'Position 2' ... week 2"),
        (dated("week", "Playoff 2", "Playoff 1", 1, 2), "3 4 2 1", "Playoff"),
        (dated("week", "S2 W1", "S1 W2", "S1 W1"), "3 2 1", "by week"),
        (dated("week;date", "2;2024-01-23", "Cup;2024-01-16", "1;2024-01-09"), "3 2 1", "order"),
        (dated("week;date", ";2024-01-23", "2;2024-01-23", "1;2024-02-09"), "12 3", "line 3"),
        (
            dated("week;date", "1;2025-01-07", "2;2025-01-14", "1;2024-01-09", "2;2024-01-16"),
            "3 4 1 2",
            "by date",
        ),
        (dated("date", "", ""), "1 2", "order ... file"),
    ],
)
def test_without_dates_seasons_and_weeks_give_the_order(forecast, in_order, text, nights, facts):
    chances, err = forecast(text)
    assert chances == in_order(nights) and told(err, facts), err


def test_dated_files_are_merged_by_date(forecast, in_order):
    texts = dated("date", "2024-01-01", "2024-03-01"), dated("date", "2024-02-01", first=3)
    assert forecast(*texts)[0] == in_order("1 3 2")


def test_files_of_weeks_are_merged_by_week(forecast, in_order):
    assert forecast(dated("week", 3, 1), dated("wk", 2, first=3))[0] == in_order("2 3 1")


def test_files_with_no_time_in_common_follow_one_another_aloud(forecast, in_order):
    chances, err = forecast(dated("week", 3), f"bowler,score\nA,{score_of(2)}")
    assert chances == in_order("1 2") and told(err, "files ... order")


@pytest.mark.parametrize(
    ("name", "column", "value"),
    [("week_spelt_twice.csv", "expected", 188), ("sorted_by_game.csv", "high_series", 555)],
)
def test_spelling_and_sorting_change_no_figure(pinset, data, name, column, value):
    (found,) = pinset("bowlers", data / "sheets" / name).column(column)
    assert round(float(found)) == value
