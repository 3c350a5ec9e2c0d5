"""What a user's type checker makes of the API."""

import re
import subprocess
import sys

import pytest

GOOD = [
    'pinset.bowlers_table("a.csv", handicap="90:220", roles={"game": [2, 3], "bowler": "Who"})',
    'pinset.league_tables("a.xlsx", roster="b.csv", through=3, rank_points=[3, 2.5], bye=None)',
    'pinset.odds("a.csv", "A", bowled=[180, 205], rules=pinset.Rules(frames=5))',
    "pinset.distribution(strikes=range(3, 6), strike_rate=0.4, spare_rate=0.5)",
]
BAD = [
    'pinset.bowlers_table("a.csv", handicapp="90:220")',
    'pinset.bowlers_table("a.csv", handicap=90)',
    'pinset.league_tables("a.xlsx", establish="nine")',
    'pinset.score_table("a.csv", one_deck=True)',
    "pinset.ways(270, limit=1.5)",
]


@pytest.mark.slow
def test_mypy_refuses_a_misspelt_keyword_and_a_value_of_the_wrong_type(root, tmp_path):
    lines = ["import pinset", *GOOD, *BAD]
    (program := tmp_path / "program.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", "--strict", program]
    out = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
    refused = re.findall(r"program\.py:(\d+): error", out)
    assert [lines[int(number) - 1] for number in refused] == BAD, out
