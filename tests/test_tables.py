"""The library's table functions give what the commands give, for every kind of table."""

import io
import json
import subprocess
import sys

import pandas as pd
import polars as pl
import pytest

import pinset as api
from messages import told

KINDS = {
    "text path": str,
    "path": lambda path: path,
    "frame": pl.read_csv,
    "lazy frame": pl.scan_csv,
    "pandas": pd.read_csv,
}
CARD = {"color": "red", "number": 3, "shading": "solid", "shape": "oval"}
MAP = "{{:color :red :number {} :shape :oval :shading :full}}"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("command", "function", "name", "columns"),
    [
        ("score", api.score_table, "league.csv", ["bowler", "score", "status", "strikes"]),
        ("bowlers", api.bowlers_table, "league.csv", ["bowler", "games", "average", "high"]),
        ("sets", api.sets_table, "triples.csv", ["is_set", "reason", "completes"]),
        ("boards", api.boards_table, "boards.csv", ["sets", "found"]),
    ],
)
def test_a_function_gives_its_commands_table(pinset, root, kind, command, function, name, columns):
    path = root / "examples" / name
    written, table = (
        pl.read_csv(io.StringIO(pinset(command, path).out)),
        function(KINDS[kind](path)),
    )
    assert table.columns == written.columns
    assert table.select(columns).rows() == written.select(columns).rows()


def test_odds_are_the_commands_json(pinset, root):
    path, names = root / "examples/league.csv", ["Bowler A", "Bowler B"]
    run = pinset("odds", path, *names, "--so-far", "X 7", "--handicap", "90:220", "--json")
    assert api.odds(path, *names, so_far="X 7", handicap="90:220") == json.loads(run.out)


def test_a_pandas_frame_may_mix_types_and_name_its_index():
    frame = pd.DataFrame({"game1": [150, "abs"], "game2": [170.0, None]}, index=["A", "B"])
    table = api.bowlers_table(frame.rename_axis("bowler"))
    assert table.select("bowler", "games", "average").rows() == [("A", 2, 160), ("B", 0, None)]


def test_a_game_left_out_for_a_problem_is_a_warning():
    with pytest.warns(UserWarning, match="row 2.*'310'"):
        table = api.bowlers_table([pl.DataFrame({"bowler": ["A", "A"], "score": [150, 310]})])
    assert table["games"].to_list() == [1]


@pytest.mark.parametrize("table", ["missing.csv", 7, None, pl.DataFrame({"lane": [1]})])
@pytest.mark.parametrize("function", [api.score_table, api.bowlers_table, api.sets_table])
def test_what_is_no_table_is_a_value_error(function, table):
    with pytest.raises(ValueError, match=r"expected|found no|a table is|needs a table"):
        function(table)


def test_importing_pinset_loads_nothing_heavy():
    code = "import pinset, sys; print({'altair', 'snakemake', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("game", [[10] * 14, "X" * 14, "X " * 9 + "XXX X"])
def test_a_lenient_score_ignores_balls_after_the_end(game):
    assert api.score(game, strict=False) == 300
    with pytest.raises(ValueError, match="frame 10"):
        api.score(game)


def test_a_lenient_score_still_refuses_an_impossible_ball():
    with pytest.raises(ValueError, match="frame 1"):
        api.score([5, 6], strict=False)


def test_a_set_may_be_one_list_of_text_or_mappings():
    assert api.is_set([CARD | {"id": 7}, CARD | {"number": 2}, "one red solid oval"])
    assert not api.is_set((CARD, CARD, CARD | {"color": "green"}))
    for cards, message in [([CARD] * 2, "not 2"), ([CARD, CARD, {"color": "red"}], "card 3")]:
        with pytest.raises(ValueError, match=message):
            api.is_set(cards)


def test_a_line_of_maps_is_a_triple(pinset):
    lines = [f"[{' '.join(map(MAP.format, numbers))}]" for numbers in [(1, 2, 3), (1, 1, 3)]]
    lines += ["", json.dumps([CARD | {"number": n} for n in (3, 2, 1)]), f"[{MAP.format(1)}]"]
    run = pinset("sets", text="\n".join(lines))
    assert run.column("is_set") == ["true", "false", "true", ""]
    assert told(run.err, "line 5 ... card 2 ... missing")
