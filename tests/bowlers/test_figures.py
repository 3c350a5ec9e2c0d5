import random
from collections import Counter
from fractions import Fraction
from pathlib import Path

import polars as pl
import pytest

import pinset as api
from messages import is_refused, told
from pinset.bowlers import forecast as prospects
from pinset.bowling.rules import RULE_SETS
from plain import plain_score, random_game
from saved import NAMES, damaged, games_and_pins, one_row_damaged, saved

MIXED, CLEAN = "X 7/ 9- X -8 8/ -6 X X X81", "5/ " * 9 + "X72"
OF_TOTALS = ["bowler", "games", "average", "mean", "high", "low"]
OF_BALLS = ["strike_rate", "spare_rate", "first_ball_mean", "clean_games"]
OF_FORECASTS = ["p10", "p50", "p90", "expected", "high_series", "trend", "direction"]
LATER = ["single_pin_rate", "open_rate", "double_rate", "long_trend"]


def test_the_figures_of_two_games(pinset):
    (row,) = pinset("bowlers", text=f"bowler,game\nA,{MIXED}\nA,{CLEAN}\n").rows
    assert list(row) == OF_TOTALS + OF_BALLS + OF_FORECASTS + LATER
    assert [row[name] for name in OF_TOTALS] == ["A", "2", "163", "163.0", "167", "159"]
    assert [float(row[name]) for name in OF_BALLS[:4]] == [6 / 22, 11 / 16, 144 / 22, 1]


@pytest.mark.parametrize("name", RULE_SETS)
def test_figures_equal_a_plain_count_across_chunks(pinset, chunks_of, monkeypatch, name):
    chunks_of(500)
    monkeypatch.setattr(prospects, "BOWLERS_A_BATCH", 2)
    rng, rules = random.Random(name), RULE_SETS[name]
    games = [(rng.choice("ABC"), random_game(rng, rules)) for _ in range(60)]
    text = "name,balls\n" + "".join(f"{who},{' '.join(map(str, game))}\n" for who, game in games)
    rows = pinset("bowlers", "--rules", name, text=text).rows
    assert [row["bowler"] for row in rows] == list(dict(games))
    for row in rows:
        results = [plain_score(game, rules) for who, game in games if who == row["bowler"]]
        scores = sorted(result.score for result in results)
        expected = [len(scores), sum(scores) // len(scores), scores[-1], scores[0]]
        assert [int(row[name]) for name in ("games", "average", "high", "low")] == expected
        racks = [rack for result in results for rack in result.racks]
        assert [float(row[name]) for name in OF_BALLS[:3]] == pytest.approx(
            [
                sum(result.strikes for result in results) / len(racks),
                sum(result.spares for result in results) / sum(len(rack) > 1 for rack in racks),
                sum(rack[0][0] for rack in racks) / len(racks),
            ]
        )
        assert scores[0] < int(row["p50"]) < scores[-1]


@pytest.mark.parametrize(
    "text",
    [
        "Player,Score\nAnn,150\nAnn,161\nAnn,171\n",
        "bowler,game1,game2,series\nAnn,150,161,311\n ann ,171,,171\nTotal,321,161,482\n",
        "Ann,150,161,171\n",
    ],
)
def test_totals_alone_get_the_figures_that_they_allow(pinset, text):
    run = pinset("bowlers", "--handicap", "90:220", text=text)
    (row,) = run.rows
    figures = [row[name] for name in ("bowler", "games", "average", "high", "low", "handicap")]
    assert (run.status, figures) == (0, ["Ann", "3", "160", "171", "150", "54"])
    assert {row[name] for name in OF_BALLS} == {""}
    assert int(row["p10"]) < 150 < float(row["expected"]) < 171 < int(row["p90"])


def test_what_is_left_out_is_counted_and_its_bowler_is_kept(pinset):
    run = pinset("bowlers", text=f"bowler,game\nA,{MIXED}\nA,X X\nB,X 78\n,{MIXED}\n")
    assert (run.status, run.column("games"), run.column("average")) == (1, ["1", "0"], ["167", ""])
    assert told(run.err, "3 games")
    assert told(run.err, "line 5 ... blank")


def test_a_total_of_0_is_counted_aloud(pinset):
    run = pinset("bowlers", text="name,score\nA,0\n")
    assert run.column("games") == ["1"] and told(run.err, "0 ... absence")


def test_files_in_different_layouts_are_one_league(pinset):
    Path("totals.csv").write_text("name;score\nZOE\u0308;100\n'=A;90\n")
    run = pinset("bowlers", "totals.csv", text=f"bowler,game\nZoë,{MIXED}\n=A,{MIXED}\n")
    assert (run.column("bowler"), run.column("average")) == (["Zoë", "'=A"], ["133", "128"])


def test_a_file_without_bowlers_is_refused_until_a_flag_says_whose_it_is(pinset):
    text = "Spieler,score\nA,100\nB,120\n"
    run = pinset("bowlers", text=text)
    assert (run.status, run.out, "--by" in run.err) == (2, "", True)
    assert pinset("bowlers", "--by", "spieler", text=text).column("bowler") == ["A", "B"]
    assert pinset("bowlers", "--name", "Me", text=text).column("average") == ["110"]


def test_the_forecast_has_every_score_and_agrees_with_the_table(pinset, root):
    run = pinset("bowlers", root / "examples/league.csv", "--forecast", "forecast.csv")
    forecast = pl.read_csv("forecast.csv")
    assert forecast.columns == ["bowler", "score", "probability", "at_least"]
    for row in run.rows:
        own = forecast.filter(bowler=row["bowler"])
        assert own["score"].to_list() == list(range(301))
        assert own["probability"].sum() == pytest.approx(1)
        assert (own["probability"].cum_sum() < 0.9).sum() == int(row["p90"])


@pytest.mark.parametrize(
    "flags",
    [
        ["--forecast", "out.csv", "-o", "out.csv"],
        ["--forecast", "out.csv", "-o", "missing/table.csv"],
        ["--forecast", "in.csv", "-o", "out.csv"],
        ["--handicap", "220:90", "-o", "out.csv"],
        ["--handicap", "90", "-o", "out.csv"],
        ["missing.csv", "-o", "out.csv"],
    ],
)
def test_an_unusable_call_changes_no_file(pinset, flags):
    Path("out.csv").write_text("earlier")
    assert pinset("bowlers", *flags, text=f"bowler,game\nA,{MIXED}\n").status == 2
    assert Path("out.csv").read_text() == "earlier"


@pytest.mark.sweep(seeds=15)
def test_a_damaged_file_never_crashes(pinset, seeds):
    rng, read = random.Random(5), 0
    for header, cells in [(["game"], [MIXED]), (["game1", "game2"], [150, 99])] * len(seeds):
        rows = [[name, *cells] for name in NAMES[:3]]
        run = pinset("bowlers", text=damaged(rng, saved(rng, ["bowler", *header], rows)))
        assert is_refused(run) or (run.status in (0, 1) and told(run.err, "in.csv"))
        read += bool(games_and_pins(run))
    assert read >= len(seeds) / 3  # of two files for each seed


@pytest.mark.parametrize("header", [["bowler", "game1", "game2", "game3"], []])
@pytest.mark.sweep(seeds=40)
def test_damage_to_one_row_changes_no_other_bowlers_figures_in_silence(pinset, header, seeds):
    rng, true_figures = random.Random(len(header)), 0
    for _ in seeds:
        rows = [[f"Bowler {name}", *rng.sample(range(90, 250), 3)] for name in "ABCDE"]
        text, hit = one_row_damaged(rng, header, rows)
        run = pinset("bowlers", text=text)
        if run.status == 2:
            assert is_refused(run), text
            continue
        found = games_and_pins(run)
        for name, *games in rows[:hit] + rows[hit + 1 :]:
            is_owned = run.status == 1 and name not in found
            assert found.get(name) == (3, sum(games)) or is_owned, (text, run.err)
            true_figures += not is_owned
    assert true_figures >= 1.5 * len(seeds)  # of 4 undamaged rows in each file


def test_a_handicap_is_exact():
    assert api.handicap(130, 70, 220) == 63
    assert api.handicap(134.9, 90, 220) == 77
    for average in range(301):
        assert api.handicap(average, 90, 220) == max(0, int(Fraction(9, 10) * (220 - average)))


@pytest.mark.parametrize(
    ("text", "high_series"),
    [
        ("bowler,game1,game2,game3\nA,150,160,170\nA,200,abs,210\n", "480"),
        ("bowler,week,score\nA,1,150\nA,2,200\nA,1,160\n", "310"),
        ("bowler,week,game1,game2\nA,1,150,160\nA,1,170,180\n", "350"),
        ("bowler,week,game1,game2\nA,1,150,\nA,1,,180\n", "330"),
        ("bowler,score\nA,150\nA,160\n", ""),
    ],
)
def test_a_series_is_a_row_or_a_night(pinset, text, high_series):
    assert pinset("bowlers", text=text).column("high_series") == [high_series]


def test_a_forecast_of_three_games_is_of_their_sum(pinset):
    text = "bowler,game1,game2,game3\nA,150,160,170\n"
    (one,), (three,) = (
        pinset("bowlers", "--games", n, "--forecast", "f.csv", text=text).rows for n in (1, 3)
    )
    assert float(three["expected"]) == pytest.approx(3 * float(one["expected"]), abs=0.2)
    assert pl.read_csv("f.csv")["score"].to_list() == list(range(901))


def test_a_trend_is_blank_unless_the_games_support_it(pinset):
    careers = {
        "Up": [130] * 36 + [160] * 18,
        "Luck": [130] * 36 + [138] * 18,
        "New": [100, 200] * 2,
    }
    text = "".join(f"{name},{score}\n" for name, scores in careers.items() for score in scores)
    assert pinset("bowlers", text="bowler,score\n" + text).column("trend") == ["30", "", ""]


def test_a_direction_is_seldom_found_in_luck_and_usually_in_a_real_change(pinset):
    rng, kinds = random.Random(0), {"same": (54, 0), "up": (54, 35), "down": (54, -35)}
    rows = [
        f"{kind} {n},{game // 3 + 1},{round(rng.gauss(150 + change * (game >= 36), 25))}"
        for kind, (games, change) in (kinds | {"new": (15, 0)}).items()
        for n in range(100)
        for game in range(games)
    ]
    table = pinset("bowlers", text="\n".join(["bowler,week,score", *rows])).rows
    found = Counter((row["bowler"].split()[0], row["direction"]) for row in table)
    assert min(found["same", "steady"], found["new", "too few games"]) >= 95
    assert min(found["up", "up"], found["down", "down"]) >= 90
    assert found["up", "down"] == found["down", "up"] == found["new", "steady"] == 0
    assert all(bool(row["trend"]) == (row["direction"] in ("up", "down")) for row in table)
