import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
import polars as pl
import pytest

import pinset
from pinset import Rules
from pinset.bowlers.model import means, scores_by_level
from pinset.bowling.rules import FIVEPIN
from pinset.counting.blocks import frame_outcomes
from pinset.counting.chances import rated_chances, strikes
from plain import every_game, in_marks, plain_score, random_game

GAME = "X L/ H55 C23 A2- S/ X X 12-3 XX13"
BALLS = [15, 13, 2, 5, 5, 5, 10, 2, 3, 11, 2, 0, 8, 7, 15, 15, 12, 0, 3, 15, 15, 13]
SCORE = 30 + 20 + 15 + 15 + 13 + 30 + 42 + 27 + 15 + 43


def scored(text, tmp_path, rules="fivepin"):
    (path := tmp_path / "games.csv").write_text(text)
    return pinset.score_table(path, rules)


def test_the_count_equals_the_reference_figures():
    games = pinset.distribution("fivepin")["games"].to_list()
    assert [len(frame_outcomes(FIVEPIN, last=last)) for last in (False, True)] == [308, 571]
    assert sum(games) == 14242707545909333990309888
    pins = sum(score * count for score, count in enumerate(games))
    assert Fraction(pins, sum(games)) == Fraction(26077400015, 216669376)
    assert games.index(max(games)) == 119
    assert [games[score] for score in (2, 435, 448, 450)] == [30, 14, 1, 1]
    # Published at aefarrell.github.io, on impossible bowling scores.
    assert [score for score, count in enumerate(games) if not count] == [1, 434, 436, 449]


def test_two_frames_equal_a_brute_force_count():
    last = list(every_game(replace(FIVEPIN, frames=1)))
    first = {tuple(pins for pins, _ in plain_score(game, FIVEPIN).racks[0]) for game in last}
    expected = Counter()
    for frame in first:
        bonus = 3 - len(frame)
        expected.update(sum(frame) + sum(ending[:bonus]) + sum(ending) for ending in last)
    games = pinset.distribution(replace(FIVEPIN, frames=2))["games"]
    assert {score: count for score, count in enumerate(games) if count} == expected


@pytest.mark.parametrize("score", [0, 2, 119, 300, 435, 450])
@pytest.mark.filterwarnings("ignore:listed the first")
def test_ways_read_back(score):
    games = pinset.ways(score, "fivepin", limit=40)
    table = pinset.score_table(pl.DataFrame({"game": games}), "fivepin")
    assert set(table.select("status", "score").rows()) == {("complete", score)}
    assert table["game"].is_unique().all()


@pytest.mark.parametrize("game", [GAME, GAME.lower(), GAME.replace(" ", ""), BALLS, str(BALLS)])
def test_letters_and_values_score_alike(game):
    assert pinset.score(game, "fivepin") == SCORE


@pytest.mark.parametrize(
    ("game", "problem"),
    [
        ("X 1", "frame 2: .* 1;"),
        ("X X 14", "frame 3: .* 14;"),
        ("X A3", "frame 2: .* 3; .* 0, 2 or 4"),
        ("623", "digits alone"),
        ("132", "'132' is digits alone"),
        ("X 623", "frame 2: .* 3; .* 0, 2, 5 or 7"),
        ([15, 6, 2, 3], "frame 2: .* 3"),
        ("X C7", "frame 2: 7 .* 5"),
        ("X 2H", "frame 2: H "),
        ("X F5", "frame 2: .*foul"),
        ("5 16", "frame 1: '16' .* 15"),
        ("X Q", "frame 2: 'Q' .* H S C A L R"),
    ],
)
def test_an_impossible_ball_is_refused_by_its_frame(game, problem):
    with pytest.raises(ValueError, match=problem):
        pinset.score(game, "fivepin")


def test_a_leave_is_any_that_may_stand():
    # Each leaves 7, but only after a 3 and a 5 may a 3 still stand.
    assert pinset.score([10, 2], "fivepin") == 12
    assert pinset.score([3, 5, 3], "fivepin") == 11


def test_every_layout_reads_letters_and_values(tmp_path):
    frames = GAME.split()
    balls = [[pins for pins, _ in frame] for frame in plain_score(BALLS, FIVEPIN).frames]
    grid = [str(ball) for frame in balls for ball in [*frame, "", ""][:3]]
    per_frame = ",".join(f"frame{n}" for n in range(1, 11))
    files = [
        f"name,game\nCarl,{GAME}",
        f"Carl,{GAME}",
        f"name,{per_frame}\nCarl,{','.join(frames)}",
        f"name,{per_frame}\nCarl,{','.join(' '.join(map(str, frame)) for frame in balls)}",
        f"Carl,{','.join(frames)}",
        f"Carl,{','.join(map(str, BALLS))}",
        ",".join(f"f{f}b{b}" for f in range(1, 11) for b in (1, 2, 3)) + "\n" + ",".join(grid),
        "name,pins\n" + "\n".join(f"Carl,{ball}" for ball in BALLS),
        "name,frame,ball1,ball2,ball3\n"
        + "\n".join(f"Carl,{n + 1},{','.join(grid[3 * n : 3 * n + 3])}" for n in range(10)),
    ]
    for text in files:
        assert set(scored(text, tmp_path).select("status", "score").rows()) == {
            ("complete", SCORE)
        }, text


def test_aces_are_told_from_an_absence(tmp_path):
    cells = [GAME, GAME, GAME, "A", "a200", "a150", "A22"]
    table = scored("name,game\n" + "\n".join(f"B,{cell}" for cell in cells), tmp_path)
    assert table["status"][3:].to_list() == ["absent", "absent", "absent", "partial"]
    header = ",".join(f"frame{n}" for n in range(1, 11))
    assert scored(f"{header}\nA22,14,X,X,X,X,X,X,X,XXX", tmp_path)["status"].item() == "invalid"


@pytest.mark.parametrize(
    ("text", "is_hinted"),
    [
        ("Bowler,Game 1,Game 2\nA,180,350\nB,150,160", True),
        ("Bowler,Score\nA,180\nB,350", True),
        ("Bowler,Score\nA,180\nB,550", False),
        (f"Bowler,Game\nA,{' '.join(map(str, BALLS))}", True),
        ("Bowler,Game\nA,X 8/ H55 X X X X X X XXX", True),
        ("Bowler,Game\nA,X 78 X X X X X X X XXX", False),
    ],
)
def test_a_file_refused_as_ten_pin_gets_a_hint(pinset, text, is_hinted):
    _, rows = text.split("\n", 1)
    run = pinset("score", text=f"{text}\n{rows}")  # a hint needs two rows
    assert (run.status, "--rules fivepin" in run.err) == (1, is_hinted)


@pytest.mark.parametrize("values", [(2, 3), (0, 1, 2), (1.5, 2, 3), "235", (50, 50, 50)])
def test_values_must_be_one_whole_number_for_each_pin(values):
    with pytest.raises(ValueError, match=r"values must|pins must be 2 and not 3"):
        Rules(pins=3, values=values)


def test_another_number_of_pins_is_refused():
    assert Rules(pins=5, balls=3, values=[2, 3, 5, 3, 2]) == FIVEPIN
    with pytest.raises(ValueError, match="worth 2, 3, 5, 3, 2, so pins must be 5 and not 10"):
        pinset.distribution("fivepin", pins=10)


def test_the_levels_cover_every_bowler_and_lose_no_chance():
    chances = scores_by_level(FIVEPIN)
    assert means(FIVEPIN)[0] < 80 < 280 < means(FIVEPIN)[-1]
    assert np.allclose(chances.sum(axis=1), 1)
    assert np.flatnonzero(~chances.any(axis=0)).tolist() == [1, 434, 436, 449]


def test_a_rated_bowler_is_perfect_by_twelve_strikes():
    table = pinset.distribution("fivepin", strike_rate=0.5, spare_rate=0.4)
    assert table["probability"][450] == pytest.approx(0.5**12)
    assert rated_chances(0.3, 0.4, FIVEPIN)[0, 15] @ strikes(FIVEPIN) == pytest.approx(0.3)


def test_odds_from_balls_aim_at_300():
    rng = random.Random(1)
    games = [random_game(rng, FIVEPIN) for _ in range(60)]
    table = pl.DataFrame({"name": "A", "game": [" ".join(in_marks(g, FIVEPIN)) for g in games]})
    odds = pinset.odds(table, "A", rules="fivepin", so_far="X 62")
    assert (odds["target"], odds["bowler"]["max_possible"]) == (300, 23 + 15 + 8 * 45)
    scores = [plain_score(game, FIVEPIN).score for game in games]
    assert min(scores) < odds["bowler"]["p10"] < odds["bowler"]["p90"] < max(scores)
