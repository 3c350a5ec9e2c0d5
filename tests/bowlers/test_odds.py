import json

import pytest

NINE_FRAMES = "9- " * 9


@pytest.fixture
def odds(pinset, root):
    return lambda *arguments: pinset("odds", root / "examples/league.csv", *arguments)


@pytest.fixture
def match(odds):
    def run(ours, theirs, *flags):
        games = ["--so-far", ours, "--opponent-so-far", theirs]
        return json.loads(odds("Bowler B", "bowler c", *games, "--json", *flags).out)

    return run


@pytest.mark.parametrize("flags", [[], ["--handicap", "90:220"]])
def test_win_tie_and_loss_sum_to_1(match, flags):
    answer = match("X 7", "10 7 3", *flags)
    chances = [answer[key] for key in ("win", "tie", "loss")]
    assert (sum(chances), min(chances) > 0) == (pytest.approx(1), True)


def test_a_handicap_evens_the_match(match):
    assert match("", "")["win"] > 0.8 > 0.6 > match("", "", "--handicap", "100:220")["win"] > 0.4


def test_a_bowler_is_even_with_an_equal(odds):
    answer = json.loads(odds("Bowler A", "Bowler A", "--json").out)
    assert answer["win"] == pytest.approx(answer["loss"])


def test_marks_and_pins_give_the_same_answer(match):
    assert match("X 7/ 9", "") == match("10,7,3,9", "")


@pytest.mark.parametrize(
    ("ours", "theirs", "certain", "impossible"),
    [
        (NINE_FRAMES + "9", NINE_FRAMES + "9-", "cannot lose", ["loss"]),
        (NINE_FRAMES + "9-", NINE_FRAMES + "9", "cannot win", ["win"]),
        (NINE_FRAMES + "X1", NINE_FRAMES + "9-", "wins", ["tie", "loss"]),
        ("-- " * 9, NINE_FRAMES, "loses", ["win", "tie"]),
        (NINE_FRAMES + "9-", NINE_FRAMES + "81", "ties", ["win", "loss"]),
        ("X " * 8, "", None, []),
    ],
)
def test_says_what_is_certain(match, ours, theirs, certain, impossible):
    answer = match(ours, theirs)
    assert answer["certain"] == certain
    assert [key for key in ("win", "tie", "loss") if answer[key] == 0] == impossible


@pytest.mark.parametrize(
    ("target", "verdict"), [(30, "certain"), (280, "under 0.1%"), (281, "out of reach")]
)
def test_a_chance_is_never_rounded_to_a_certainty(odds, target, verdict):
    out = odds("Bowler D", "--so-far", "X 9/", "--target", target).out
    assert "can reach 280 at best" in out
    assert f"{target} or better: {verdict}" in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Bowlr C"], "no bowler is named 'Bowlr C'; the nearest: 'Bowler C'"),
        (["Bowler A", "--so-far", "X 78"], "frame 2: 8 pins down with only 3 standing"),
        (["Bowler A", "--so-far", "X" * 13], "more balls follow"),
        (["Bowler A", "--opponent-so-far", "X"], "needs an OPPONENT"),
    ],
)
def test_an_unusable_call_says_why(odds, arguments, message):
    run = odds(*arguments)
    assert (run.status, run.out, message in run.err) == (2, "", True)


def test_totals_alone_allow_no_forecast(pinset):
    run = pinset("odds", "A", text="bowler,score\nA,150\n")
    assert (run.status, "no complete game with its balls" in run.err) == (2, True)


def test_a_win_that_is_only_nearly_certain_is_not_called_so(odds):
    games = ["--so-far", "X " * 9 + "X9", "--opponent-so-far", ""]
    assert "win over 99.9%, tie under 0.1%" in odds("Bowler A", "Bowler D", *games).out
