import random
from collections import Counter

import polars as pl
import pytest

from pinset.bowling.columnar import play_cells
from pinset.bowling.rules import RULE_SETS
from pinset.bowling.shots import count_shots, shot_kinds
from plain import plain_score, random_game


@pytest.mark.parametrize("rules", [RULE_SETS[n] for n in ("tenpin", "world", "candlepin")], ids=str)
def test_shots_and_clean_games_are_those_of_a_plain_scorer(rules):
    rng = random.Random(4)
    games = [random_game(rng, rules) for _ in range(200)]
    expected, clean = Counter(), []
    for number, game in enumerate(games):
        result = plain_score(game, rules)
        clean.append(all(frame[0][1] == "X" or frame[1][1] == "/" for frame in result.frames))
        for rack in result.racks:
            pins = [pins for pins, _ in rack]
            expected.update((number % 3, n, 10 - sum(pins[:n]), p) for n, p in enumerate(pins))

    played = play_cells(pl.Series([" ".join(map(str, game)) for game in games]), rules)
    counts, is_clean = count_shots(played.with_columns(bowler=pl.int_range(200) % 3), rules)
    counts = counts.hstack(shot_kinds(rules)[counts["shot"]])
    rows = counts.group_by("bowler", "thrown", "standing", "pins").agg(pl.sum("balls")).rows()
    assert {row[:4]: row[4] for row in rows} == expected
    assert is_clean.to_list() == clean
    assert any(clean)
