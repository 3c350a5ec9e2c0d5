"""Each game counts once, however many files hold it; and where a series ends."""

from pathlib import Path

import polars as pl
import pytest

from browsing import saved_rows
from messages import told
from pinset import bowlers_table

HEADER = "Date,Bowler,Game 1,Game 2,Game 3\n"
FIRST = "2026-09-08,A,150,160,170\n2026-09-08,B,120,130,140\n2026-09-08,C,200,190,180\n"
SECOND = "2026-09-15,A,151,161,171\n2026-09-15,B,121,131,141\n2026-09-15,C,201,191,181\n"
NIGHT = HEADER + FIRST


def undated(text):
    return "".join(line.partition(",")[2] for line in text.splitlines(keepends=True))


def game_to_a_row(rows):
    cells = [row.split(",") for row in rows.splitlines()]
    games = [f"{day},{name},{score}\n" for day, name, *scores in cells for score in scores]
    return "Date,Bowler,Score\n" + "".join(games)


def saved(*texts):
    names = [f"{letter}.csv" for letter in "abcd"[: len(texts)]]
    for name, text in zip(names, texts, strict=True):
        Path(name).write_text(text)
    return names


@pytest.fixture
def bowlers(pinset):
    return lambda *texts: pinset("bowlers", *saved(*texts))


def games(run):
    return list(map(int, run.column("games")))


COPIES = {
    "the same": NIGHT,
    "mended": NIGHT.replace("130", "135"),
    "with a title": f"Tuesday league\n\n{NIGHT}",
    "respelt": NIGHT.replace("2026-09-08", "9/8/2026").replace(",A,", ",a ,"),
    "reversed": HEADER + "".join(FIRST.splitlines(keepends=True)[::-1]),
    "in another layout": game_to_a_row(FIRST),
    "by week": NIGHT.replace("Date", "Week").replace("2026-09-08", "1"),
    "undated": undated(NIGHT),
    "one bowler's part": HEADER + FIRST.splitlines()[1],
}


@pytest.mark.parametrize("kind", COPIES)
def test_a_copy_of_a_night_is_a_problem_and_changes_no_figure(bowlers, kind):
    alone = bowlers(NIGHT, HEADER + SECOND)
    run = bowlers(NIGHT, HEADER + SECOND, COPIES[kind])
    assert (alone.status, run.status, run.out) == (0, 1, alone.out)
    assert told(run.err, "line ... c.csv ... a.csv")
    assert not told(run.err, "follow one another")


@pytest.mark.parametrize(
    "layout",
    [
        lambda rows: HEADER + rows,
        lambda rows: undated(HEADER + rows),
        game_to_a_row,
        lambda rows: undated(game_to_a_row(rows)),
    ],
    ids=["series", "undated series", "games", "undated games"],
)
def test_a_cumulative_export_gives_only_its_new_nights(bowlers, layout):
    for order in (
        [FIRST, FIRST + SECOND],
        [FIRST + SECOND, FIRST],
        [FIRST, SECOND, FIRST + SECOND],
    ):
        run = bowlers(*map(layout, order))
        assert (run.status, games(run), run.column("mean")[0]) == (1, [6, 6, 6], "160.5")


def test_an_undated_night_is_left_out_whole_with_its_mended_row(bowlers):
    run = bowlers(undated(NIGHT), undated(COPIES["mended"]))
    assert (run.status, games(run)) == (1, [3, 3, 3])


def test_the_same_scores_on_another_night_count(bowlers):
    run = bowlers(NIGHT, NIGHT.replace("09-08", "09-15"))
    assert (run.status, games(run)) == (0, [6, 6, 6])


def test_one_score_again_in_an_undated_file_counts_with_a_note(bowlers):
    run = bowlers("Bowler,Score\nA,150\n", "Bowler,Score\nA,150\n")
    assert (run.status, games(run), len(told(run.err, "again ... line 2"))) == (0, [2], 1)


def test_half_of_the_bowlers_are_no_overlap_and_get_a_note(bowlers):
    run = bowlers(NIGHT, f"{HEADER}2026-09-08,D,90,91,92\n2026-09-08,A,150,160,170\n")
    assert (run.status, games(run)) == (0, [6, 3, 3, 3])
    assert told(run.err, "again ... line 3")


def test_a_copy_adds_no_balls(bowlers):
    first = "Week,Bowler,Game\n1,A,XXXXXXXXXXXX\n"
    both = first + "2,A," + "9-" * 10
    assert bowlers(first, both).out == bowlers(both).out


def test_a_season_that_only_a_repeated_row_names_holds_for_the_rows_below(bowlers):
    header = "Season,Week,Bowler,Score\n"
    first, old = f"{header}2026,1,A,150\n", f"{header}2025,2,A,100\n"
    assert bowlers(old, first, f"{first},2,A,200\n").out == bowlers(old, f"{first},2,A,200\n").out


def test_a_long_file_is_read_again_with_the_same_result(bowlers, monkeypatch, chunks_of):
    kept = bowlers(NIGHT, NIGHT + SECOND)
    monkeypatch.setattr("pinset.bowlers.overlap.MOST_GAMES_KEPT", 2)
    chunks_of(60)
    assert bowlers(NIGHT, NIGHT + SECOND) == kept


def test_the_api_counts_a_night_once_and_warns():
    night = pl.read_csv(NIGHT.encode())
    with pytest.warns(UserWarning, match="number 2.*number 1"):
        assert bowlers_table([night, night])["games"].to_list() == [3, 3, 3]


def test_a_page_lists_the_night_to_mend_and_names_each_note_s_file(pinset, open_report, tmp_path):
    names = saved(NIGHT, NIGHT + SECOND + ",D,100,101,102\n")
    assert pinset("report", *(tmp_path / name for name in names), "-o", "page.html").status == 1
    page = open_report(tmp_path / "page.html", 360)
    ((where, what, meanwhile),) = saved_rows(page.locator("#to-mend"))[1:]
    assert (where, "a.csv" in what, meanwhile) == ("b.csv, line 2", True, "9 games left out")
    assert told(page.locator(".assumptions").inner_text(), "b.csv ... line 8")
    assert str(tmp_path) not in page.content()


def test_a_league_s_page_counts_a_copied_week_once(pinset):
    header, first = "Week,Team,Bowler,Score\n", "1,Owls,A,150\n1,Foxes,B,140\n"
    second = "2,Owls,A,151\n2,Foxes,B,141\n"
    names = saved(header + first, header + first + second, header + second)
    run = pinset("report", *names, "-o", "page.html")
    assert (run.status, len(told(run.err, "repeats")), told(run.err, "twice")) == (1, 2, [])


def test_two_squads_on_one_date_are_two_series(pinset, data):
    run = pinset("bowlers", data / "sheets/two_squads.csv")
    assert (run.status, games(run), run.column("high_series")) == (0, [6], ["517"])


@pytest.mark.parametrize(
    "rows",
    [
        "1,100 2,110 3,120 1,200 2,210 3,220",
        "3,220 2,210 1,200 3,120 2,110 1,100",
        "1,100 1,200 2,110 2,210 3,120 3,220",
        "1,100 2,abs 3,120 1,200 2,210 3,220",
        "1,100 1,200 2,210 3,220",
        "2,210 1,200 3,220",
    ],
)
def test_a_series_ends_when_the_game_numbers_start_again(bowlers, rows):
    run = bowlers("Week,Bowler,Game No,Score\n" + "".join(f"1,A,{row}\n" for row in rows.split()))
    assert run.column("high_series") == ["630"]


@pytest.mark.parametrize("layout", [lambda rows: HEADER + rows, game_to_a_row])
def test_a_series_ends_with_its_file(bowlers, layout):
    run = bowlers(layout("2026-09-08,A,150,160,170\n"), layout("2026-09-08,A,100,110,120\n"))
    assert (run.status, games(run), run.column("high_series")) == (0, [6], ["480"])
