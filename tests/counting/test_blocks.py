from collections import Counter

import polars as pl
import pytest

import pinset
from pinset import Rules
from pinset.counting import stages
from pinset.counting.blocks import count_games, total_games
from plain import every_game, plain_score

SMALL_GAMES = [Rules(frames=1), Rules(frames=2, pins=3), Rules(frames=4, pins=2)]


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
    stages.write_frames(regular, "tenpin", last=False)
    stages.write_block(regular, 3, three, "tenpin")
    pl.read_parquet(three).slice(1).write_parquet(three)
    with pytest.raises(ArithmeticError, match=f"its frames allow {66**6}"):
        stages.write_convolved([three, three], regular, 6, six, "tenpin")
    assert not six.exists()
