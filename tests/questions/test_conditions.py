from collections import Counter, defaultdict
from itertools import product

import polars as pl
import pytest

import pinset
from pinset import Rules
from pinset.api import ways
from plain import every_game, in_marks, plain_score

pytestmark = pytest.mark.filterwarnings("ignore:listed the first")
SMALL_GAMES = [
    Rules(frames=1, pins=4),
    Rules(frames=3, pins=2),
    Rules(frames=2, pins=3, balls=3),
    Rules(frames=2, pins=3, no_tap=2),
    Rules(frames=3, pins=2, current_frame=True),
]


def meeting(games, **conditions):
    asked = {tally: number for tally, number in conditions.items() if number is not None}
    return [game for game in games if asked.items() <= game.items()]


def brute_force(rules):
    results = ((game, plain_score(game, rules)) for game in every_game(rules))
    return [result._asdict() | {"pins": game, "balls": len(game)} for game, result in results]


@pytest.mark.parametrize("rules", SMALL_GAMES, ids=str)
def test_a_conditional_distribution_equals_brute_force(rules):
    games = brute_force(rules)
    top = max(game["score"] for game in games)
    for strikes, spares, balls in product([None, 0, 1, 3], [None, 0, 2], [None, 3, 5, 6]):
        asked = {"strikes": strikes, "spares": spares, "balls": balls}
        scores = Counter(game["score"] for game in meeting(games, **asked))
        if not scores:
            with pytest.raises(ValueError, match="no game"):
                pinset.distribution(rules, **asked)
            continue
        table, counts = pinset.distribution(rules, **asked), [scores[s] for s in range(top + 1)]
        assert table["games"].to_list() == counts
        assert table["probability"].to_list() == [count / scores.total() for count in counts]
        assert table["cumulative"][-1] == 1
        tails = [sum(counts[score:]) / scores.total() for score in range(top + 1)]
        assert table["at_least"].to_list() == tails


@pytest.mark.parametrize("rules", SMALL_GAMES, ids=str)
def test_listed_games_equal_brute_force_best_balls_first(rules):
    games = brute_force(rules)[::-1]
    for strikes, spares in [(None, None), (0, None), (None, 1), (1, 1), (2, 0), (9, None)]:
        expected = defaultdict(list)
        for game in meeting(games, strikes=strikes, spares=spares):
            expected[game["score"]].append(" ".join(in_marks(game["pins"], rules)))
        for score in range(games[0]["score"] + 1):
            listed = ways(score, rules, strikes=strikes, spares=spares, limit=10**4)["game"]
            assert listed.str.replace("^0", "-").to_list() == expected[score]


def test_a_rare_game_among_very_many_with_its_score_is_listed():
    games = [f"{first}/{' -/' * 9}-" for first in range(9, -1, -1)]
    assert ways(100, strikes=0, spares=10)["game"].to_list() == games
    assert ways(77, strikes=11).schema == {"game": pl.String}


def test_counts_past_63_bits_stay_exact():
    assert sum(pinset.distribution(Rules(frames=20), strikes=0, spares=0)["games"]) == 55**20


@pytest.mark.parametrize("number", [-1, 1.5, "three", True, "5-3", "3 5", "-"])
def test_a_condition_is_a_whole_number(number):
    with pytest.raises(ValueError, match="strikes"):
        pinset.distribution(strikes=number)


def test_a_list_too_long_for_memory_is_refused():
    with pytest.raises(ValueError, match="1,000,000"):
        ways(77, limit=10**12)
    assert len(ways(299, limit=10**30)) == 1


@pytest.mark.parametrize("rules", SMALL_GAMES, ids=str)
def test_ranges_equal_brute_force(rules):
    games = brute_force(rules)[::-1]
    for asked in [
        {"strikes": "1-2"},
        {"strikes": "1-", "spares": range(2)},
        {"spares": "0-1", "balls": "3-"},
        {"strikes": 0, "balls": "2-4"},
    ]:
        spans = {"1-2": range(1, 3), "1-": range(1, 99), "0-1": range(2), "3-": range(3, 99)}
        spans |= {"2-4": range(2, 5), 0: [0], range(2): range(2)}
        kept = [g for g in games if all(g[tally] in spans[span] for tally, span in asked.items())]
        scores = Counter(game["score"] for game in kept)
        if scores:
            table = pinset.distribution(rules, **asked).filter(pl.col("games") > 0)
            assert dict(table.select("score", "games").rows()) == scores
        for score in range(games[0]["score"] + 1):
            listed = ways(score, rules, limit=10**4, **asked)["game"].str.replace("^0", "-")
            own = (game["pins"] for game in kept if game["score"] == score)
            assert listed.to_list() == [" ".join(in_marks(pins, rules)) for pins in own]


def test_ways_takes_another_size_of_game():
    assert ways(4, frames=1, pins=2, balls=3, strikes="2-")["game"].to_list() == ["XX-"]
