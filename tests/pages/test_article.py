"""The figures of the report's article, against the plain scorer and the published ones."""

from itertools import product
from pathlib import Path

import polars as pl
import pytest

import pinset
from pinset.bowling.rules import RULE_SETS, TENPIN, Rules
from pinset.counting.blocks import frame_outcomes
from pinset.pages.method import Method
from pinset.pages.rarities import dips
from pinset.pipeline.examples import SHIPPED, are_examples

SMALL = [Rules(frames=2, pins=1), Rules(frames=3, pins=3, balls=3, no_tap=2)]


def method_of(rules):
    regular, last = (frame_outcomes(rules, last=last) for last in (False, True))
    return Method(rules, regular, last, [])


def test_the_triangle_has_a_square_for_each_outcome():
    triangle = method_of(TENPIN).triangle
    assert [len(row) for row in triangle.values()] == list(range(11, 0, -1))
    kinds = [cell.kind for row in triangle.values() for cell in row.values()]
    assert [kinds.count(kind) for kind in ("strike", "spare", "open")] == [1, 10, 55]


@pytest.mark.parametrize(
    ("name", "outcomes", "strikes"), [("candlepin", 286, 1), ("notap9", 65, 2), ("fivepin", 308, 1)]
)
def test_the_triangle_adds_up_under_other_rules(name, outcomes, strikes):
    cells = [cell for row in method_of(RULE_SETS[name]).triangle.values() for cell in row.values()]
    assert sum(cell.outcomes for cell in cells) == outcomes
    assert sum(cell.kind == "strike" for cell in cells) == strikes


@pytest.mark.parametrize(
    ("rules", "carries"), [(TENPIN, 4), (Rules(frames=2), 3), (RULE_SETS["world"], 1)]
)
def test_only_carries_that_can_occur_are_shown(rules, carries):
    assert len(method_of(rules).carries) == carries


@pytest.mark.parametrize("rules", [TENPIN, RULE_SETS["world"], RULE_SETS["notap9"], *SMALL])
def test_the_worked_join_agrees_with_scoring_every_pair_of_frames(rules):
    method = method_of(rules)
    join = method.join
    if rules.frames == 2:
        seconds = method.last
    elif rules.current_frame:
        seconds = method.regular
    else:  # only an open frame leaves nothing owed
        seconds = [f for f in method.regular if len(f) > 1 and sum(f[:2]) < rules.rack]
    scores = [pinset.score([*a, *b], rules) for a, b in product(method.regular, seconds)]
    assert join.ways == scores.count(join.score) == sum(pair.ways for pair in join.pairs)
    for pair in join.pairs:
        assert pinset.score([*pair.first.example, *pair.second.example], rules) == join.score
        assert pinset.score(list(pair.first.example), rules) == pair.first.score


def test_a_dip_is_a_fall_and_not_a_level_stretch():
    means = pl.DataFrame({"score": [0, 1, 2, 5], "mean_strikes": [0.0, 0.0, 1.0, 0.5]})
    assert [(dip.score, dip.next_score) for dip in dips(means)] == [(2, 5)]


def test_only_the_shipped_files_are_examples():
    home = Path(__file__).parents[2]
    assert {path.name for path in (home / "examples").iterdir()} == SHIPPED
    games = home / "examples/games.csv"
    assert are_examples([games], home)
    for paths in ([], [games, home / "examples/mine.csv"], [home / "data/examples/games.csv"]):
        assert not are_examples(paths, home)
