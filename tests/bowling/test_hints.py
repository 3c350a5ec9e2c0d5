import polars as pl
import pytest

from pinset.bowling.columnar import play_cells
from pinset.bowling.rules import TENPIN
from pinset.games.scoring import rules_hints


@pytest.mark.parametrize(
    ("cell", "recorded", "names"),
    [("72X 72X", None, ["candlepin"]), ("X 7/ 9-", 56, ["world"]), ("X 78", None, [])],
)
def test_a_hint_names_the_rules_that_fit(cell, recorded, names):
    games = play_cells(pl.Series([cell]), TENPIN).with_columns(recorded=recorded)
    assert [hint.split()[-1] for hint in rules_hints(games, TENPIN)] == names
