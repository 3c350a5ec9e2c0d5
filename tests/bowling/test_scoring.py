import random
from decimal import Decimal

import numpy as np
import polars as pl
import pytest

import pinset
from pinset import Rules
from pinset.bowling.rules import RULE_SETS
from plain import finished, in_marks, plain_score, random_game, rough_game

ALL_RULES = [*RULE_SETS.values(), Rules(frames=3, pins=4), Rules(frames=1)]


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
@pytest.mark.filterwarnings("ignore:(?s).*try --rules")
def test_column_scorer_equals_a_plain_one_on_legal_cut_off_and_corrupted_games(rules):
    rng = random.Random(1)
    games = [rough_game(rng, rules) for _ in range(1500)]
    table = pl.DataFrame({"game": [" ".join(map(str, game)) for game in games]})
    scored = pinset.score_table(table, rules, column="game")
    assert set(scored["status"]) == {"complete", "partial", "overlong", "invalid"}
    for game, row in zip(games, scored.iter_rows(named=True), strict=True):
        expected = plain_score(game, rules)
        assert (row["status"], row["score"], row["strikes"], row["spares"]) == expected[:4], game
        if expected.status != "invalid":
            best = finished(game, rules, lambda standing: standing)
            assert row["max_possible"] == plain_score(best, rules).score, game


@pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)
@pytest.mark.parametrize("joint", ["", " ", "|", ", "])
def test_marks_score_as_their_pins_do(rules, joint):
    rng = random.Random(2)
    games = [game for _ in range(300) if in_marks(game := random_game(rng, rules), rules)]
    table = pl.DataFrame({"game": [joint.join(in_marks(game, rules)) for game in games]})
    scores = pinset.score_table(table, rules)["score"].to_list()
    assert scores == [plain_score(game, rules).score for game in games]


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_score_is_the_sum_of_the_ball_scores_at_the_frame_starts(rules):
    rng = random.Random(3)
    for _ in range(200):
        game = random_game(rng, rules)
        game = game[: rng.choice([None, rng.randrange(len(game))])]
        worths, expected = pinset.ball_scores(game, rules), plain_score(game, rules)
        starts = pinset.frame_starts(game, rules)
        assert len(starts) == len(expected.frames)
        assert sum(worths[n] for n in starts) == pinset.score(game, rules) == expected.score


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ([5, 6], "frame 1: 6 .* 5"),
        ([-1], "frame 1"),
        ([10] * 13, "frame 10"),
        ("X -X", "frame 2: .*write -/"),
        ("145", "digits alone"),
        ("X 7Q", "frame 2: '7Q'"),
        ([10, 7.5], "ball 2: 7.5"),
        ([float("nan")], "ball 1: nan"),
        ([float("inf")], "ball 1: inf"),
        ([10**400], "frame 1: 10+.* pins down"),
        ([10, None], "ball 2: None"),
        (["X"], "ball 1: 'X'"),
        (None, "marks .* pins"),
    ],
)
@pytest.mark.parametrize("function", [pinset.score, pinset.ball_scores, pinset.frame_starts])
def test_an_impossible_game_raises_and_says_why(function, game, message):
    with pytest.raises(ValueError, match=message):
        function(game)


@pytest.mark.parametrize("kind", [float, np.float32, np.int8, Decimal])
def test_pins_may_be_any_whole_numbers(kind):
    game = [kind(pins) for pins in (10, 7, 3)]
    assert pinset.score(game) == 30
    assert (pinset.ball_scores(game), pinset.frame_starts(game)) == ([20, 10, 3], [0, 1])


def test_a_handicap_takes_a_percent_and_not_a_fraction():
    with pytest.raises(ValueError, match=r"percent.* 90"):
        pinset.handicap(134, 0.9, 220)


@pytest.mark.parametrize("fields", [{"frames": 0}, {"pins": 101}, {"balls": 4}, {"pins": 2.5}])
def test_a_senseless_rule_set_is_refused(fields):
    with pytest.raises(ValueError, match=next(iter(fields))):
        Rules(**fields)
