from pathlib import Path

import pytest

from pinset.bowlers.history import read_history
from pinset.options import read_options


def order_of(folder, *texts):
    paths = [Path(folder, f"{number}.csv") for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    history = read_history(paths, read_options())
    return history.games["score"].to_list(), str(history.tallies[0])


def dated(heading, *whens):
    rows = [f"A;{when};{101 + number}" for number, when in enumerate(whens)]
    return "\n".join([f"bowler;{heading};score", *rows])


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
def test_dates_come_as_people_write_them(tmp_path, dates):
    scores, said = order_of(tmp_path, dated("date", *dates))
    assert (scores, said.endswith("ordered by date, then by row")) == ([102, 103, 101], True)


@pytest.mark.parametrize(
    ("dates", "why"),
    [
        (("2/1/2024", "1/2/2024", "1/3/2024"), "day and month cannot be told apart"),
        (("Dec 30", "Jan 6", "Jan 13"), "'Dec 30' is not a whole date"),
        (("2024-02-01", "soon", "2024-01-13"), "'soon' is not a whole date"),
        (("13/1/2024", "1/14/2024", "1/2/2024"), "is not a whole date"),
        (("9" * 40, "1e999", "-"), "is not a whole date"),
    ],
)
def test_dates_that_cannot_be_read_keep_the_files_order(tmp_path, dates, why):
    scores, said = order_of(tmp_path, dated("date", *dates))
    assert (scores, "ordered as in the file" in said, why in said) == ([101, 102, 103], True, True)


@pytest.mark.parametrize(
    ("text", "scores", "words"),
    [
        (dated("week", "Week 10", "Week 9", ""), [102, 103, 101], "by week"),
        (dated("season;week", "2025;1", "2024;2", "2024;1"), [103, 102, 101], "by season and week"),
        (dated("season;week", "Spring;2", "Fall;1", "Spring;1"), [103, 101, 102], "by season"),
        (dated("week", *"11221122"), list(range(101, 109)), "weeks come round again"),
        (dated("week", 1, 2, 1, 2), [101, 103, 102, 104], "by week"),
        (dated("date;week", "1/2/24;2", "2/1/24;1"), [102, 101], "by week"),
        (dated("week", "3 of 12", "Wk 2 - Sep 15", "1st"), [103, 102, 101], "by week"),
        (dated("week", 3, "Week 2 Marathon", "Wk 1 - 15 Okt"), [103, 102, 101], "by week"),
        (dated("week", "Woche 10", "Woche 9", "Finale 1"), [102, 101, 103], "'Finale 1' is taken"),
        (dated("week", 3, "Position 2", 1), [103, 102, 101], "'Position 2' is taken as week 2"),
        (dated("week", "Playoff 2", "Playoff 1", 1, 2), [103, 104, 102, 101], "follow the other"),
        (dated("week", "S2 W1", "S1 W2", "S1 W1"), [103, 102, 101], "by week"),
        (dated("week;date", "2;2024-01-23", "Cup;2024-01-16", "1;2024-01-09"), [103, 102, 101], ""),
        (dated("week;date", ";2024-01-23", "2;2024-01-23", "1;2024-02-09"), [103, 101, 102], ""),
        (
            dated("week;date", "1;2025-01-07", "2;2025-01-14", "1;2024-01-09", "2;2024-01-16"),
            [103, 104, 101, 102],
            "by date",
        ),
        (dated("date", "", ""), [101, 102], "as in the file"),
    ],
)
def test_without_dates_seasons_and_weeks_give_the_order(tmp_path, text, scores, words):
    found, said = order_of(tmp_path, text)
    assert (found, words in said) == (scores, True)


def test_dated_files_are_merged_by_date(tmp_path):
    texts = dated("date", "2024-01-01", "2024-03-01"), "bowler,date,score\nA,2024-02-01,200"
    assert order_of(tmp_path, *texts)[0] == [101, 200, 102]


def test_files_of_weeks_are_merged_by_week(tmp_path):
    assert order_of(tmp_path, dated("week", 3, 1), "bowler,wk,score\nA,2,200")[0] == [102, 200, 101]


def test_files_with_no_time_in_common_follow_one_another_aloud(pinset, tmp_path):
    Path("first.csv").write_text(dated("week", 3))
    assert "follow one another" in pinset("bowlers", "first.csv", text="bowler,score\nA,200").err


@pytest.mark.parametrize(
    ("name", "column", "value"),
    [("week_spelt_twice.csv", "expected", 188), ("sorted_by_game.csv", "high_series", 555)],
)
def test_spelling_and_sorting_change_no_figure(pinset, data, name, column, value):
    (found,) = pinset("bowlers", data / "sheets" / name).column(column)
    assert round(float(found)) == value
