import random

import pytest

from messages import told
from pinset.bowling.rules import TENPIN
from plain import plain_score, random_game

SHAPES = {
    "frames, numbered": ("bowler,game,frame,ball1,ball2,ball3", "{who},{game},{frame},{balls}"),
    "frames, games unnumbered": ("bowler,frame,roll1,roll2,roll3", "{who},{frame},{balls}"),
    "frames alone": ("bowler,ball1,ball2,ball3", "{who},{balls}"),
    "frames, no header": ("", "{who},{game},{frame},{balls}"),
    "balls, numbered": ("player,game,frame,pins", "{who},{game},{frame},{pins}"),
    "balls in games": ("player,game,pins", "{who},{game},{pins}"),
    "balls alone": ("player,pins", "{who},{pins}"),
    "balls, no header": ("", "{who},{pins}"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_row_gets_its_games_score_as_bowlers_take_turns(pinset, chunks_of, shape):
    chunks_of(1500)
    rng, (header, row), lines, scores = random.Random(shape), SHAPES[shape], [], []
    for number in (1, 2, 3, 1):
        games = {who: plain_score(random_game(rng, TENPIN), TENPIN) for who in ("Ann", "Bob")}
        for frame in range(10):
            for who, game in games.items():
                balls = [str(pins) for pins, _ in game.frames[frame]]
                turn = {"who": who, "game": number, "frame": frame + 1, "balls": ",".join(balls)}
                for pins in balls if "{pins}" in row else [None]:
                    lines.append(row.format(**turn, pins=pins))
                    scores.append(str(game.score))
    run = pinset("score", text="\n".join([header, *lines]))
    assert (run.status, run.column("score")) == (0, scores), run.err
    assert told(run.err, "8 games ... 8 complete")
    assert pinset("score", text=run.out).column("score") == scores


@pytest.mark.parametrize(
    ("frames", "problem"),
    [
        ("1,X 2,9- 4,72", "line 2 ... frame 4 ... frame 3"),
        ("1,X 2,9- 2,72", "line 2 ... frame 2 ... frame 3"),
        ("1,X 2,9Q 3,72", "line 2 ... frame 2 ... '9Q'"),
    ],
)
def test_a_slip_spoils_its_own_game_and_no_other(pinset, frames, problem):
    run = pinset("score", text="frame,marks\n" + frames.replace(" ", "\n") + "\n1,X\n2,7/")
    assert run.column("status") == ["invalid"] * 3 + ["partial"] * 2
    assert told(run.err, problem)
