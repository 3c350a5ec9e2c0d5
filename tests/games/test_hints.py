"""A hint about another rule set has been tried, and rests on more than one row."""

import re

import pytest

FRAMES = ",".join(f"frame{frame}" for frame in range(1, 11))


def hinted(run):
    return re.findall(r"--rules (\w+)", run.err)


@pytest.mark.parametrize(
    "text",
    [
        "game\n721 5/ 3-2",
        "game,score\nX 7/ 9-,56\n72 72,18",
        "bowler,game1,game2\nA,350,360\nB,150,160",
    ],
)
def test_one_row_is_too_little_for_a_hint(pinset, text):
    run = pinset("score", text=text)
    assert (run.status, hinted(run)) == (1, [])


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("game\n3-2 721 5/\n7-1 X 811", "candlepin"),
        (f"{FRAMES}\n3-2,721,5/\n7-1,X,811", "candlepin"),
        ("frame,ball1,ball2,ball3\n1,3,0,2\n2,7,2,1\n1,7,0,1\n2,8,1,1", "candlepin"),
        ("bowler,score\nA,350\nB,360", "fivepin"),
    ],
)
def test_following_a_hint_mends_the_problems(pinset, text, rules):
    assert hinted(pinset("score", text=text)) == [rules]
    assert pinset("score", "--rules", rules, text=text).status == 0
