"""The tables by length of game, of rare games and of last frames, against brute force."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from statistics import fmean

import polars as pl
import pytest

import pinset as api
from pinset import Rules
from pinset.bowling.rules import RULE_SETS
from pinset.counting.blocks import count_games, frame_outcomes
from pinset.counting.summaries import by_balls, last_frame_kinds
from pinset.counting.ways import rare_games
from pinset.files.glance import first_rows
from pinset.files.own_tables import are_rare_games
from pinset.replacing import why_not_own
from plain import every_game, in_marks, plain_score

small_rules = pytest.mark.parametrize(
    "rules",
    [
        Rules(frames=3, pins=3),
        Rules(frames=1, pins=1),
        Rules(frames=2, pins=3, balls=3),
        Rules(frames=2, pins=4, no_tap=3),
        Rules(frames=3, pins=2, current_frame=True),
        Rules(frames=2, pins=2, balls=3, values=(2, 3)),
    ],
)


def as_listed(game, rules):
    """A miss that opens a game is written as 0, or a spreadsheet would see a formula."""
    return re.sub("^-", "0", " ".join(in_marks(game, rules)))


def rare_games_of(rules):
    return rare_games(api.distribution(rules)["games"].to_list(), rules)


@small_rules
def test_the_scores_of_each_length_of_game_equal_brute_force(rules):
    scores = defaultdict(list)
    for game in every_game(rules):
        scores[len(game)].append(plain_score(game, rules).score)
    assert by_balls(count_games(rules)).to_dicts() == [
        {
            "balls": balls,
            "games": len(scores[balls]),
            "mean_score": pytest.approx(fmean(scores[balls])),
            "min_score": min(scores[balls]),
            "max_score": max(scores[balls]),
        }
        for balls in sorted(scores)
    ]


@small_rules
def test_the_rare_games_equal_brute_force(rules):
    results = {game: plain_score(game, rules) for game in every_game(rules)}
    games_at = Counter(result.score for result in results.values())
    expected = [
        (result.score, as_listed(game, rules), result.strikes, result.spares)
        for game, result in results.items()
        if games_at[result.score] <= 30
    ]
    assert sorted(rare_games_of(rules).rows()) == sorted(expected)


@small_rules
def test_the_marks_of_the_last_frame_equal_brute_force(rules):
    one_frame = replace(rules, frames=1)
    results = [plain_score(game, one_frame) for game in every_game(one_frame)]
    kinds = last_frame_kinds(frame_outcomes(rules, last=True), rules)
    by_marks = kinds.group_by("strikes", "spares").agg(pl.sum("outcomes"))
    found = {(strikes, spares): outcomes for strikes, spares, outcomes in by_marks.rows()}
    assert found == Counter((result.strikes, result.spares) for result in results)


def test_a_score_of_exactly_30_games_is_rare():
    games_at = Counter(rare_games_of(RULE_SETS["fivepin"])["score"])
    assert [games_at[score] for score in (2, 435, 448, 449, 450)] == [30, 14, 1, 0, 1]


def test_a_count_that_the_list_does_not_bear_out_is_an_error():
    with pytest.raises(ArithmeticError, match="20 games score 1, but 19"):
        rare_games([1, 19], Rules())


@pytest.mark.parametrize("name", RULE_SETS)
def test_the_rare_games_can_be_scored(pinset, name):
    """In no-tap only 0 and 1 are rare, so the scores alone look like single balls."""
    rare = rare_games_of(RULE_SETS[name])
    run = pinset("score", "--rules", name, text=rare.write_csv())
    assert (run.status, run.column("status")) == (0, ["complete"] * len(rare))
    rare.write_parquet("rare.parquet")
    assert are_rare_games(first_rows("in.csv")) and are_rare_games(first_rows("rare.parquet"))


def test_a_users_log_with_the_headings_of_the_rare_games_is_read_and_kept(pinset):
    run = pinset("score", text="score,game,strikes,spares\n300,XXXXXXXXXXXX,12,0\n")
    assert (run.status, run.column("status")) == (0, ["complete"])
    assert why_not_own("in.csv") is not None
