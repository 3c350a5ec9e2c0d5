"""Sheets as leagues keep them. Each file stands for a whole kind of misreading."""

import pytest

from messages import is_refused, told
from saved import games_and_pins

A, B, C = "Bowler A", "Bowler B", "Bowler C"


@pytest.mark.parametrize(
    ("name", "flags", "expected"),
    [
        ("absent_series_zero.csv", [], {A: (3, 480)}),
        ("absent_marks.csv", [], {A: (3, 480), B: (1, 140)}),
        ("absent_column.csv", [], {A: (2, 320)}),
        ("absent_name.csv", [], {A: (3, 480)}),
        ("handicap_total.csv", [], {A: (2, 320)}),
        ("numbered_scores.csv", [], {A: (6, 750)}),
        ("ordinal_games.csv", [], {A: (6, 750)}),
        ("merged_heading.csv", [], {A: (3, 480), B: (3, 330)}),
        ("no_header_dash.csv", [], {A: (2, 320), B: (3, 330)}),
        ("no_header_dates.csv", ["--name", "Me"], {"Me": (6, 810)}),
        ("no_header_lane.csv", ["--role", "game=3,4,5"], {A: (3, 480), B: (3, 330)}),
        ("no_header_lane.csv", ["--role", "ignore=2"], {A: (3, 480), B: (3, 330)}),
        ("fourth_game.csv", ["--role", "game=2,3,4,5"], {A: (3, 480), B: (4, 520)}),
        ("fourth_game.csv", ["--role", "ignore=5"], {A: (3, 480), B: (3, 330)}),
        ("label_rows.csv", [], {A: (3, 480), B: (3, 330)}),
        ("summary_word.csv", [], {A: (1, 210), B: (1, 160)}),
        ("codes_in_row.csv", [], {A: (1, 150), B: (1, 160)}),
        ("name_and_player.csv", [], {A: (1, 150), B: (1, 160)}),
        ("late_balls.csv", [], {A: (120, 18000), B: (1, 167)}),
        ("padded_balls.csv", [], {A: (1, 167), B: (1, 300)}),
        ("row_per_frame.csv", [], {A: (2, 257)}),
        ("row_per_ball.tsv", [], {A: (1, 167), B: (1, 90)}),
        ("other_marks.csv", [], {A: (1, 167)}),
        ("dashes_between_frames.txt", ["--name", "Me"], {"Me": (1, 167)}),
        ("status_column.csv", [], {A: (3, 480)}),
        ("zeros_for_unbowled.csv", [], {A: (3, 537), B: (4, 630), C: (2, 257)}),
        ("slashes_between_balls.csv", ["--name", "Me"], {"Me": (2, 257)}),
        ("pins_standing.csv", ["--name", "Me"], {"Me": (3, 511)}),
        (
            "bowler_per_column.csv",
            ["--role", "bowler_game=2,3,4"],
            {A: (4, 590), B: (3, 315), C: (3, 486)},
        ),
        ("candlepin_ten_box.csv", ["--rules", "candlepin"], {A: (1, 100)}),
    ],
)
def test_a_sheet_gives_its_true_figures(pinset, data, name, flags, expected):
    run = pinset("bowlers", data / "sheets" / name, *flags)
    assert (run.status, games_and_pins(run)) == (0, expected), run.err


@pytest.mark.parametrize(
    ("name", "expected", "message"),
    [
        ("series_sum_wrong.csv", {A: (3, 480)}, "line 3 ... '482'"),
        ("brackets.csv", {A: (2, 320)}, "line 2 ... '(150)'"),
        ("comma_in_name.csv", {A: (3, 480)}, "line 3 ... '120' ... column 5"),
        ("fourth_game.csv", {A: (3, 480)}, "line 3 ... column 5"),
        ("two_tables.csv", {A: (1, 150), B: (1, 100)}, "line 5 ... headings"),
    ],
)
def test_a_doubt_is_a_problem_on_its_row(pinset, data, name, expected, message):
    run = pinset("bowlers", data / "sheets" / name)
    assert (run.status, games_and_pins(run)) == (1, expected)
    assert told(run.err, message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,150,160,170\nBowler,Game 1,Game 2,Game 3\nC,100,110,120", "line 1"),
        ("Bowler,Score,Bowler,Score\nA,150,B,100", "below"),
        ('[{"bowler": "A", "score": 150}]', "JSON"),
        ('{\n  "game": "X X X"\n}', "JSON"),
        (f"Ann\n{'X' * 12}\nBob\n{'9- ' * 10}\n", "name ... above"),
    ],
)
def test_a_doubt_about_the_whole_file_is_refused_with_its_cause(pinset, text, message):
    run = pinset("bowlers", text=text)
    assert is_refused(run, message), run.err


@pytest.mark.parametrize(
    "text",
    [
        "Spieler;Spiel 1;Spiel 2\nA;150;170",
        "Dienstagsliga\n\nSpieler;Spiel 1;Spiel 2\nA;150;170",
        "Spieler;Spiel 1;Spiel 2;Score\nA;150;170;320",
    ],
)
@pytest.mark.parametrize("games", ["game=spiel 1,SPIEL 2", "game=2,3"])
def test_a_sheet_in_any_language_is_one_flag_away(pinset, text, games):
    run = pinset("bowlers", "--role", "bowler=1", "--role", games, text=text)
    assert (run.status, games_and_pins(run)) == (0, {"A": (2, 320)})


@pytest.mark.parametrize(
    ("role", "message"),
    [
        ("game", "--role ... ROLE=COLUMN"),
        ("games=2", "'games'"),
        ("game=9", "column 9"),
        ("game=lane", "'lane'"),
        ("game=2,2", "once"),
        ("score=2,3", "score ... one"),
    ],
)
def test_a_wrong_role_is_refused(pinset, role, message):
    run = pinset("score", "--role", role, text="bowler,game1,game2\nA,150,160")
    assert is_refused(run, message)


@pytest.mark.parametrize(
    "text",
    [
        "First name,Last name,Game One,Game Two\nA,,150,170",
        "Bowler,Score,Score\nA,150,170",
        ",Game 1,Game 2\nA,150,170",
        "Bowler,Scratch,Hdcp,Score\nA,150,40,190\nA,170,40,210",
        "Bowler,G1,G2,Hdcp,Total\nA,150,170,40,400",
        "Base,220,Percent,90\nBowler,G1,G2\nA,150,170\nBowler,G1,G2\nA Total,150,170\nA,0,0",
        "A,150,170,190,210",
        "Bowler,G1,G2\nA,150,170\nTeam,150,170",
        "Handicap,90%,of,220\nA,150,170",
        "B,abs,abs\nA,150,170",
        "B,-,-\nA,150,170",
        "B,0,0\nA,150,170",
        "Bowler,G1,G2,G3,Total\nA,150,a,170,320\nB,A,A,A,",
        "Bowler,Score\nA,150\nA,a\nA,170",
        "Bowler,G1,G2,G3,Hdcp,Total\nA,150,0,170,10,340",
        "Bowler,Status,Score\nA,final,150\nA,Blind,140\nA,,170",
        f"Bowler,G1,G2,G3\nA,150,{'8/ ' * 8}8- 9/9,abs",
    ],
)
def test_headings_and_arithmetic_tell_the_games_from_the_rest(pinset, text):
    run = pinset("bowlers", text=text)
    pins = 321 if "8/" in text else 320
    assert (run.status, games_and_pins(run)) == (0, {"A": (2, pins)}), run.err


def test_a_vacancy_in_two_teams_does_not_make_the_teams_bowlers(pinset):
    text = "T,A,150,170\nT,Vacant,120,120\nU,B,100,110\nU,Vacant,120,120"
    assert games_and_pins(pinset("bowlers", text=text)) == {"A": (2, 320), "B": (2, 210)}


def test_absences_and_labels_have_their_own_statuses(pinset, data):
    run = pinset("score", data / "sheets/absent_marks.csv")
    assert told(run.err, "9 games ... 5 absent ... 4 total_only")
    assert [run.rows[1][name] for name in ("status_1", "score_1", "problem_1")] == [
        "absent",
        "",
        "",
    ]
    run = pinset("score", data / "sheets/label_rows.csv")
    assert run.column("status_1")[-2:] == ["skipped", "skipped"]


def test_bowlers_says_what_it_left_out_and_why(pinset):
    run = pinset("bowlers", text="bowler,game1,game2\nA,150,abs\nA,310,a99\nVacant 2,120,120")
    assert run.column("bowler") == ["A"]
    assert told(run.err, "5 games ... 4 absent ... 1 invalid")


def test_a_series_is_checked_as_the_rest_of_the_file_has_it(pinset):
    rows = "".join(f"A,{100 + n},150,20,{290 + n}\n" for n in range(4))
    run = pinset("score", text=f"bowler,game1,game2,hdcp,total\n{rows}A,100,150,20,250\n")
    assert run.column("status_2") == ["total_only"] * 4 + ["mismatch"]
    assert told(run.err, "line 6 ... 250 ... 290")


def test_inspect_shows_each_role_and_what_was_passed_over(pinset):
    run = pinset("inspect", text="Tuesday\n\nTeam,Name,Lane,G1,G2,Series\nT,A,,150,160,310")
    assert [tuple(row.values()) for row in run.rows] == [
        ("Team", "team", "T"),
        ("Name", "bowler", "A"),
        ("Lane", "ignore", ""),
        ("G1", "game", "150"),
        ("G2", "game", "160"),
        ("Series", "series", "310"),
    ]
    assert all(told(run.err, facts) for facts in ("layout ... series", "header ... 3", "line 1"))


def test_a_long_series_is_scored_like_a_short_one(pinset):
    games = range(1, 301)
    text = "bowler," + ",".join(f"game{n}" for n in games) + "\nA," + ",".join(map(str, games))
    (row,) = pinset("score", text=text).rows
    assert [row[f"score_{n}"] for n in games] == list(map(str, games))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--role game=2,3 --role score=4", "score ... series"),
        ("--role running=4", "running"),
        ("--role frame_number=4", "frame_number"),
        ("--role score=2 --role series=4", "series ... totals"),
        ("--role score=2 --role running=4", "running ... 10"),
        ("--role bowler_game=2,3 --role bowler=1", "role bowler"),
        ("--role bowler_game=2 --role game=3", "bowler_game"),
        ("--layout bowlers", "--role bowler_game=COLUMN"),
        ("--by more --role bowler=1", "--by ... --role bowler"),
        ("--column g1 --role game=g2", "--column ... --role game"),
    ],
)
def test_a_choice_that_would_be_ignored_is_refused(pinset, flags, message):
    run = pinset("bowlers", *flags.split(), text="bowler,g1,g2,more\nA,150,160,310")
    assert is_refused(run, message), run.err


def test_a_short_flag_may_agree_with_its_role(pinset):
    run = pinset("bowlers", "--by", "wer", "--role", "bowler=1", text="wer,score\nA,150")
    assert (run.status, games_and_pins(run)) == (0, {"A": (1, 150)})


def test_a_letter_under_status_is_not_guessed_at(pinset):
    run = pinset("bowlers", text="Bowler,Status,Score\nA,A,150\nA,,170")
    assert (run.status, games_and_pins(run)) == (1, {"A": (1, 170)})
    assert told(run.err, "line 2 ... present ... absent")


@pytest.mark.parametrize(
    "last", ["Average,155,110", ", 155, 110", ",154.5,99", "Total,310,220", "Week,A,B (sub)"]
)
def test_a_column_for_each_bowler_may_have_rows_of_no_games(pinset, last):
    text = f"Week,A,B (sub)\n1,150,100\n2,160,120\n{last}"
    run = pinset("bowlers", "--role", "bowler_game=A,3", text=text)
    assert (run.status, games_and_pins(run)) == (0, {"A": (2, 310), "B": (2, 220)}), run.err


def test_a_night_that_equals_the_means_so_far_is_still_bowled(pinset):
    text = "Week,A,B\n1,150,100\n2,160,120\n3,155,110"
    run = pinset("score", "--role", "bowler_game=2,3", text=text)
    assert (run.column("score_1"), run.rows[2]["score_2"]) == (["150", "160", "155"], "110")


@pytest.mark.parametrize(("frame", "score"), [("7 / 2", "90"), ("72", "93"), ("7/", "165")])
def test_the_last_frame_is_read_as_the_others_are_written(pinset, frame, score):
    header = ",".join(f"Frame {n + 1}" for n in range(10))
    run = pinset("score", text=f"{header}\n{f'{frame},' * 9}7 / 2")
    assert (run.column("status"), run.column("score")) == (["complete"], [score])


def test_running_totals_are_checked_where_a_row_is_a_ball(pinset, data):
    path = data / "sheets/ball_rows_running.csv"
    run = pinset("bowlers", path, "--role", "running=cumul_score")
    assert (run.status, games_and_pins(run)) == (1, {})
    assert told(run.err, "frame 4 ... '33' ... 36")


@pytest.mark.parametrize(("slip", "status"), [(0, "complete"), (1, "mismatch")])
def test_running_totals_are_checked_where_a_row_is_a_frame(pinset, slip, status):
    rows = [f"{n},X,,,{30 * n + slip * (n == 5)}" for n in range(1, 10)]
    text = "\n".join(["Frame,Ball 1,Ball 2,Ball 3,So far", *rows, "10,X,X,X,300"])
    assert set(pinset("score", "--role", "running=5", text=text).column("status")) == {status}
