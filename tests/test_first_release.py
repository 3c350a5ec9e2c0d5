"""What the first release wrote and offered still works. It wrote data/first_release itself."""

import inspect
import shutil

import polars as pl
import pytest

import pinset as library
from messages import is_refused
from releases import assert_holds, without_sentences

FLAGS = {"cell": [], "frames": ["--frames"], "series": [], "headerless": []}
SIGNATURES = {
    "score": "game rules",
    "ball_scores": "game rules",
    "frame_starts": "game rules",
    "score_table": "table rules * layout column filler frames",
    "distribution": "rules",
    "handicap": "average percent base",
    "is_set": "first second third",
    "Rules": "* frames pins balls no_tap current_frame",
}
OUTPUT = "-o a.csv --output a.parquet --no-escape"
READING = "--column a --separator tab --encoding cp1252"
GAMES = f"{READING} --filler --no-filler " + " ".join(
    [f"--rules {name}" for name in ("tenpin", "world", "candlepin", "duckpin", "notap9")]
    + [
        f"--layout {name}"
        for name in ("game", "frame-balls", "frames", "balls", "series", "totals")
    ]
)
LEAGUE = f"{GAMES} --by a --name a --handicap 90:220"
CARDS = f"{OUTPUT} {READING} --by a " + " ".join(
    f"--layout {name}" for name in ("cards", "attributes", "rows", "blocks")
)
COMMANDS = {
    "score": f"missing.csv {OUTPUT} {GAMES} --frames --sheet",
    "bowlers": f"missing.csv missing.csv {OUTPUT} {LEAGUE} --forecast b.csv",
    "odds": f"missing.csv A B {LEAGUE} --target 1 --so-far X --opponent-so-far X --json",
    "sets": f"missing.csv {CARDS} --one-deck",
    "boards": f"missing.csv {CARDS}",
}


@pytest.fixture
def kept(data):
    return data / "first_release"


@pytest.mark.parametrize("ending", ["csv", "parquet"])
@pytest.mark.parametrize("name", FLAGS)
def test_its_scored_games_read_back_to_the_same_answers(pinset, kept, name, ending):
    path, again = kept / f"{name}.{ending}", f"again.{ending}"
    assert pinset("score", path, "-o", again, *FLAGS[name]).status == 1
    then = without_sentences(path)
    now = without_sentences(again).select(then.columns)
    if name == "series":  # a blank game had the figures of a game not begun, and now has none
        figures = pl.col("^(score|strikes|spares|max_possible)_2$")
        then = then.with_columns(pl.when(pl.col("status_2") != "partial").then(figures))
    assert now.rows() == then.rows()
    assert now.schema == then.schema or (name, ending) == ("series", "csv")


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_its_scored_series_gives_the_averages(pinset, kept, ending):
    run = pinset("bowlers", kept / f"series.{ending}")
    assert run.column("average") == ["186", "148", "109"]


def test_its_judged_triples_read_back_to_the_same_answers(pinset, kept):
    pinset("sets", kept / "triples.csv", "-o", "again.csv")
    assert_holds(without_sentences("again.csv"), without_sentences(kept / "triples.csv"))


def test_its_config_gives_the_same_files(kept, root, snakemake, tmp_path):
    shutil.copytree(root / "examples", tmp_path / "examples")
    written = {"results/games/games.csv": "cell.csv", "results/triples/triples.csv": "triples.csv"}
    run = snakemake(
        tmp_path, *written, "-s", root / "Snakefile", "--configfile", kept / "config.yaml"
    )
    assert run.status == 0, run.err
    for result, name in written.items():
        assert_holds(without_sentences(tmp_path / result), without_sentences(kept / name))


@pytest.mark.parametrize(("name", "arguments"), SIGNATURES.items())
def test_its_functions_keep_their_arguments_and_any_new_one_is_optional(name, arguments):
    in_order, _, keywords = (part.split() for part in arguments.partition("*"))
    signature = inspect.signature(getattr(library, name))
    bound = signature.bind(*in_order, **{keyword: keyword for keyword in keywords})
    assert bound.arguments == {each: each for each in [*in_order, *keywords]}


@pytest.mark.parametrize("command", COMMANDS)
def test_its_flags_are_all_taken(pinset, command):
    """The flags are checked before any file is opened, so the refusal is of the missing file."""
    run = pinset(command, *COMMANDS[command].split())
    assert is_refused(run, "missing.csv"), run.err


def test_its_flags_of_ways_give_a_game(pinset):
    assert (
        pinset("ways", 300, "-o", "a.csv", "--no-escape", "--limit", 1, "--rules", "world")[0] == 0
    )
    assert pl.read_csv("a.csv")["game"].str.count_matches("X").to_list() == [10]
