import json

import pytest

from messages import is_refused, told
from pinset.bowlers.odds import gains, more_spares, more_strikes
from pinset.bowling.rules import TENPIN
from pinset.counting.chances import rated_chances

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
    assert told(out, "280 ... best")
    assert told(out, f"{target} ... {verdict}")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Bowlr C"], "'Bowlr C' ... 'Bowler C'"),
        (["Bowler A", "--so-far", "X 78"], "frame 2 ... 8 ... 3"),
        (["Bowler A", "--so-far", "X" * 13], "frame 10"),
        ([], "bowler"),
        (["Bowler A", "--games", "13"], "1 ... 12"),
        (["Bowler A", "--bowled", "301"], "301"),
        (["Bowler A", "--games", "1", "--bowled", "150", "--so-far", "X"], "1"),
        (["Bowler A", "--opponent-so-far", "X"], "OPPONENT"),
    ],
)
def test_an_unusable_call_says_why(odds, arguments, message):
    run = odds(*arguments)
    assert is_refused(run, message), run.err


def test_one_bowler_needs_no_name_and_few_games_are_owned_up_to(pinset):
    run = pinset("odds", "--bowled", "180,205", "--target", 600, text="bowler,score\nA,150\n")
    assert told(run.out, "385 ... 685 ... 3 games")
    assert "rough" in run.out
    assert "spare rate" not in run.out


def test_a_name_may_follow_the_flags(odds):
    assert json.loads(odds("--json", "Bowler A").out)["bowler"]["name"] == "Bowler A"


def test_a_handicap_counts_for_each_game(odds):
    games = ["--bowled", "100,100,100", "--opponent-bowled", "171,171,171", "--games", 3]
    answer = json.loads(odds("Bowler C", "Bowler A", *games, "--handicap", "90:220", "--json").out)
    assert answer["bowler"]["handicap"] - answer["opponent"]["handicap"] == 71
    assert (answer["certain"], answer["tie"]) == ("ties", 1)


def test_a_chance_too_small_for_a_float_is_not_zero(pinset):
    run = pinset(
        "odds", "--games", 12, "--target", 3600, "--json", text="bowler,score\n" + "A,30\n" * 99
    )
    assert 0 < json.loads(run.out)["bowler"]["target_chance"] < 1e-9


@pytest.mark.parametrize(("strike_rate", "spare_rate"), [(0.2, 0.3), (0.5, 0.7)])
def test_five_more_points_raise_just_that_rate(strike_rate, spare_rate):
    def rates(chances):
        leaves = chances[0, 10, :10]
        spares = sum(share * chances[1, 10 - n, 10 - n] for n, share in enumerate(leaves))
        return pytest.approx((chances[0, 10, 10], spares / leaves.sum()))

    chances = rated_chances(strike_rate, spare_rate, TENPIN)
    assert rates(more_spares(chances, TENPIN)) == (strike_rate, spare_rate + 0.05)
    assert rates(more_strikes(chances, TENPIN)) == (strike_rate + 0.05, spare_rate)
    assert all(2 < gain < 10 for gain in gains(chances, TENPIN))


def test_a_win_that_is_only_nearly_certain_is_not_called_so(odds):
    games = ["--so-far", "X " * 9 + "X9", "--opponent-so-far", ""]
    assert "win over 99.9%, tie under 0.1%" in odds("Bowler A", "Bowler D", *games).out
