"""The ways in which newcomers spell a game: each is read right, or else is a problem."""

import polars as pl
import pytest

import pinset as api
from pinset.bowling.columnar import play_cells
from pinset.bowling.rules import TENPIN, Rules, top_score
from pinset.counting.ways import ANY_GAME, games_scoring
from saved import games_and_pins

NINE_STRIKES = "[10,0]," * 9
GAMES = {
    "{10,7,3,9,0}": 48,
    "<10 7 3 9 0>": 48,
    "(10, 7, 3, 9, 0)": 48,
    "[[10],[7,3],[9,0]]": 48,
    "[[10] [7 3] [9 0]]": 48,
    "{{10,0},{7,3},{9,0}}": 48,
    "[10, [7, 3], [9, 0]]": 48,
    "[X][7/][9-]": 48,
    "(10,0),(3,4)": 24,
    "[[10, null], [3, 4]]": 24,
    "[(10, None), (3, 4)]": 24,
    "[10, null, 3, 4]": 24,
    "[10, 3, 4, null, null]": 24,
    '["X", "7/", "9-"]': 48,
    "['X', '7', '/', '9', '-']": 48,
    '["10,0", "3,4"]': 24,
    '[["X"], ["7", "/"], ["9", "-"]]': 48,
    "X|7 /|9 -": 48,
    "7 2|X|8/": 39,
    "10,0; 3,4": 24,
    "10 0, 3 4": 24,
    "7 - 2 | X | 8 - 1": 37,
    "7-2 X 8-1": 37,
    "7-2, 10-0, 8-1": 37,
    "7+2 10 8+1": 37,
    "10-7-3-9-0": 48,
    "X-7-/-9-0-X-0-8-8-/-0-6-X-X-X-8-1": 167,
    "Strike, 7, spare, 9, miss": 48,
    "X 8*1 9/ 7*2 X 9- 8/ 63 X 81": 135,
    "X *81 72*": 37,
    "(8)1 (7)/ X": 39,
    NINE_STRIKES + "[10,0,5]": 275,
    NINE_STRIKES + "[10,0],[10,0],[10,0]": 300,
    NINE_STRIKES + "[10,0],[7,2]": 286,
    "10,null," * 9 + "10,0,5": 275,
    "X " * 9 + "X-2": 272,
    "X " * 9 + "7-3-10": 277,
}
PROBLEMS = [
    "X*12",
    "9-*10",
    "[[7],[2,1]]",
    "[[7,2,1],[10]]",
    "[[10],[],[7,2]]",
    "[7, null, 2, 1]",
    "(10,0),(3,4",
    "[72],[10],[81]",
    "7-8 X",
    "10-7-8",
]


def test_each_spelling_gives_its_score():
    assert {game: api.score(game) for game in GAMES} == GAMES
    played = play_cells(pl.Series(list(GAMES)), TENPIN)
    assert dict(zip(GAMES, played["score"], strict=True)) == GAMES
    assert played["fault"].count() == 0


def test_a_doubtful_spelling_is_a_problem():
    played = play_cells(pl.Series(PROBLEMS), TENPIN)
    assert dict(zip(PROBLEMS, played["ending"], strict=True)) == dict.fromkeys(PROBLEMS, "invalid")


@pytest.mark.parametrize(
    "frames",
    [
        "7-2,X,8-/,7-2,7-2,7-2,7-2,7-2,7-2,X-7-2",
        "7 - 2,10 - 0,8 - 2,7+2,7\u20132,(7 2),[7 2],7 2 0,7 2 null,10-7-2",
        "7 2,Strike,8 spare,7 2,7 2,7 2,7 2,7 2,7 2,strike 7 2",
    ],
)
def test_a_frame_in_its_own_cell_may_be_spelt_likewise(pinset, frames):
    header = ",".join(f"Frame {frame}" for frame in range(1, 11))
    run = pinset("score", text=f"{header}\n{frames}")
    assert (run.status, run.column("score")) == (0, ["119"]), run.err


def test_linked_frames_need_no_header(pinset):
    run = pinset("score", text="A,X,7-3,9-0,X,0-8,8-2,0-6,X,X,10-8-1\n" * 2)
    assert (run.status, run.column("score")) == (0, ["167"] * 2), run.err


def test_a_dash_is_a_miss_where_a_frame_has_three_balls():
    assert api.score("X 7-2", "candlepin") == 17 + 9


def test_a_row_for_each_ball_may_have_filler(pinset):
    rows = "game,frame,roll,pins\n1,1,1,10\n1,1,2,0\n1,2,1,3\n1,2,2,4"
    run = pinset("score", text=rows)
    assert (run.status, run.column("score")) == (0, ["24"] * 4)


def test_bl_is_a_blind_score(pinset):
    run = pinset("bowlers", text="Name,G1,G2,G3,Total\nA,175,190,BL,365\nB,BL,BL,BL,0")
    assert (run.status, games_and_pins(run)["A"]) == (0, (2, 365))


@pytest.mark.parametrize(
    "rules",
    [
        Rules(frames=2, pins=4, no_tap=3),
        Rules(frames=2, pins=3, no_tap=1),
        Rules(frames=2, pins=3, balls=3, no_tap=2),
        Rules(frames=2, pins=3, no_tap=2, current_frame=True),
        Rules(frames=2, pins=3, balls=3, values=(2, 8, 3), no_tap=8),
        Rules(frames=1, balls=3),
        Rules(frames=1, no_tap=7),
    ],
    ids=str,
)
def test_every_game_that_ways_writes_reads_back(rules):
    scores = range(top_score(rules) + 1)
    games = {game: score for score in scores for game in games_scoring(score, ANY_GAME, rules)}
    played = play_cells(pl.Series(list(games)), rules)
    assert dict(zip(games, played["score"], strict=True)) == games
    assert set(played["ending"]) == {"complete"}
