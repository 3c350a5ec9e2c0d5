from collections import Counter
from dataclasses import replace

import polars as pl
import pytest

import pinset
from pinset import Rules
from pinset.bowling.rules import FIVEPIN, RULE_SETS, TENPIN
from pinset.counting.blocks import count_games, total_games
from pinset.pipeline import stages
from plain import every_game, plain_score


def small(rules, frames, pins):
    return replace(rules, frames=frames, pins=pins, no_tap=rules.no_tap and pins - 1)


SMALL_GAMES = [
    small(rules, *size)
    for rules in dict.fromkeys(RULE_SETS.values())
    if not rules.values
    for size in [(1, 10), (2, 3), (3, 2)]
] + [
    Rules(frames=4, pins=2),
    replace(FIVEPIN, frames=1),
    Rules(frames=2, pins=3, balls=3, values=(2, 3, 5)),
    Rules(frames=2, pins=3, values=(1, 3, 1), no_tap=4),
    Rules(frames=3, pins=2, values=(5, 8), current_frame=True),
]


@pytest.mark.parametrize("rules", SMALL_GAMES, ids=str)
def test_counter_equals_brute_force_through_the_scorer(rules):
    games = list(every_game(rules))
    scored = pinset.score_table(
        pl.DataFrame({"game": list(map(list, games))}), rules, column="game"
    )
    tallies = scored.select("score", "strikes", "spares").rows()
    assert tallies == [plain_score(game, rules)[1:4] for game in games]
    expected = Counter((*row, len(game)) for row, game in zip(tallies, games, strict=True))
    assert {row[:-1]: row[-1] for row in count_games(rules).rows()} == expected
    assert total_games(rules) == len(games)


def test_a_block_that_has_lost_games_fails_its_stage(tmp_path):
    regular, three, six = (tmp_path / f"{name}.parquet" for name in ("regular", 3, 6))
    stages.write_frames(regular, TENPIN, last=False)
    stages.write_block(regular, 3, three, TENPIN)
    pl.read_parquet(three).slice(1).write_parquet(three)
    with pytest.raises(ArithmeticError, match=str(66**6)):
        stages.write_convolved([three, three], regular, 6, six, TENPIN)
    assert not six.exists()


@pytest.mark.parametrize("rules", [Rules(frames=20), Rules(frames=3, pins=30, balls=3)], ids=str)
def test_a_custom_game_is_counted_exactly(rules):
    games = pinset.distribution(rules)["games"].to_list()
    assert (sum(games), games[0], games[-1]) == (total_games(rules), 1, 1)
    assert len(games) - 1 == 3 * rules.frames * rules.pins


@pytest.mark.parametrize("rules", [Rules(frames=21), Rules(frames=100, pins=100)], ids=str)
def test_a_game_too_large_to_count_is_refused_with_the_limit(rules):
    with pytest.raises(ValueError, match="38"):
        pinset.distribution(rules)
