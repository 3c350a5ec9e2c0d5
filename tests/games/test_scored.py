import polars as pl
import pytest

import pinset as api
from messages import told

ADDED = ["score", "status", "strikes", "spares", "max_possible", "percentile", "problem"]
NINES = "9- " * 10


def test_every_case_gives_its_expected_answer(pinset, data):
    run = pinset("score", data / "games.csv")
    assert run.status == 1
    assert len(run.rows) == 46
    for row in run.rows:
        assert (row["score"], row["status"]) == (row["expected_score"], row["expected_status"]), row
        assert bool(row["problem"]) == (row["status"] in ("invalid", "overlong"))


@pytest.mark.parametrize(
    ("row", "added", "problem"),
    [
        ("Total,,1234", ["", "skipped", "", "", ""], ""),
        ("a,X 56,", ["", "invalid", "", "", ""], "line 2 ... frame 2 ... 6 ... 5"),
        (f"a,{NINES}X,", ["90", "overlong", "0", "0", "90"], "line 2 ... frame 10"),
        ("a,,150", ["150", "total_only", "", "", ""], ""),
        ("a,,301", ["", "invalid", "", "", ""], "line 2 ... '301'"),
        (f"a,{NINES},91", ["90", "mismatch", "0", "0", "90"], "line 2 ... '91'"),
        ("a,X 7/,25", ["30", "mismatch", "1", "1", "280"], "line 2 ... '25'"),
        ("a,X 7/,", ["30", "partial", "1", "1", "280"], ""),
        ("a,,", ["0", "partial", "0", "0", "300"], ""),
        (f"a,{'X' * 10}9/,289", ["289", "complete", "10", "1", "289"], ""),
    ],
)
def test_each_status_has_its_figures(pinset, row, added, problem):
    run = pinset("score", text=f"bowler,game,score\n{row}\nb,{NINES},90\n")
    first, second = run.rows
    assert [first[name] for name in ADDED[:5]] == added
    assert not problem or told(first["problem"], problem)
    assert run.status == bool(problem) == bool(first["problem"])
    assert second["status"] == "complete"


def test_percentile_is_for_finished_games(pinset):
    run = pinset("score", text=f"game,score\n{'X' * 12},\nX,\n,99\n")
    perfect, unfinished, total = run.column("percentile")
    assert (float(perfect), unfinished) == (100, "")
    assert float(total) == pytest.approx(100 * api.distribution()["cumulative"][99])


@pytest.mark.parametrize("flags", [[], ["--frames"]])
@pytest.mark.parametrize("name", ["games.csv", "app_export.csv"])
def test_its_own_output_gives_the_same_result_again(pinset, data, name, flags):
    first = pinset("score", data / name, *flags)
    second = pinset("score", *flags, text=first.out)
    third = pinset("score", *flags, text=second.out)
    assert third.out == second.out
    for before, after in zip(first.rows, second.rows, strict=True):
        # A problem names a line, and blank lines are not written.
        assert bool(before.pop("problem")) == bool(after.pop("problem"))
        assert before == after


def test_a_column_with_an_added_name_is_kept(pinset):
    run = pinset("score", text="Status,game,score\nok,X,10\n")
    assert list(run.rows[0]) == ["input_Status", "game", "input_score", *ADDED]


def test_a_frame_keeps_its_columns_and_their_types():
    table = pl.DataFrame({"week": [1, 2], "balls": [[10] * 12, [5, 6]], "score": [300.0, None]})
    scored = api.score_table(table)
    assert scored.select("week", "balls", score="input_score").equals(table)
    assert scored["status"].to_list() == ["complete", "invalid"]
    assert told(scored["problem"][1], "row 2 ... frame 1")
    assert api.score_table(scored).equals(scored)


def test_an_empty_frame_gains_the_columns():
    assert api.score_table(pl.DataFrame(schema={"game": pl.String})).columns == ["game", *ADDED]


def test_a_sheet_has_the_marks_over_the_running_totals(pinset):
    out = pinset("score", "--sheet", text="bowler,game\nA,X 7/ 9- X -8 8/ F6 X X X81\n").out
    title, _, marks, totals, *_ = out.splitlines()
    assert title == "A (line 2): complete, 167"
    assert marks.replace(" ", "") == "│X│7/│9-│X│-8│8/│F6│X│X│X81│"
    assert totals.replace(" ", "") == "│20│39│48│66│74│84│90│120│148│167│"


@pytest.mark.parametrize("flags", [[], ["--frames"]])
def test_a_series_gets_the_columns_for_each_game(pinset, flags):
    first = pinset("score", *flags, text="bowler,game1,game2,total\nA,150,310,460\nB,x,99,99\n")
    assert (first.column("score_1"), first.column("score_2")) == (["150", ""], ["", "99"])
    assert told(first.err, "line 2 ... game 2 ... '310'")
    assert told(first.err, "4 games ... 2 invalid ... 2 total_only")
    assert pinset("score", *flags, text=first.out).out == first.out
