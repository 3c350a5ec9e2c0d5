"""What the first release wrote and offered still works. It wrote data/first_release itself."""

import inspect
import shutil

import polars as pl
import pytest

import pinset as library
from pinset.cli import parser

FLAGS = {"cell": [], "frames": ["--frames"], "series": [], "headerless": []}
SIGNATURES = {
    "score": "game rules",
    "ball_scores": "game rules",
    "frame_starts": "game rules",
    "score_table": "table rules layout column filler frames",
    "distribution": "rules",
    "handicap": "average percent base",
    "is_set": "first second third",
    "Rules": "frames pins balls no_tap current_frame",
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
    "score": f"FILE {OUTPUT} {GAMES} --frames --sheet",
    "ways": f"300 {OUTPUT} --limit 1 --rules world",
    "bowlers": f"FILE FILE {OUTPUT} {LEAGUE} --forecast a.csv",
    "odds": f"FILE A B {LEAGUE} --target 1 --so-far X --opponent-so-far X --json",
    "sets": f"FILE {CARDS} --one-deck",
    "boards": f"FILE {CARDS}",
}


@pytest.fixture
def kept(data):
    return data / "first_release"


@pytest.mark.parametrize("ending", ["csv", "parquet"])
@pytest.mark.parametrize("name", FLAGS)
def test_its_scored_games_read_back_to_the_same_answers(pinset, kept, name, ending):
    path, again = kept / f"{name}.{ending}", f"again.{ending}"
    assert pinset("score", path, "-o", again, *FLAGS[name]).status == 1
    read = pl.read_csv if ending == "csv" else pl.read_parquet
    then, now = read(path), read(again)
    if name == "headerless":  # the scored file has a header, so its games are a line lower
        then = then.with_columns(pl.col("problem").str.replace("line 3", "line 4"))
    assert now.schema == then.schema
    assert now.rows() == then.rows()


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_its_scored_series_gives_the_averages(pinset, kept, ending):
    run = pinset("bowlers", kept / f"series.{ending}")
    assert run.column("average") == ["186", "148", "109"]


def test_its_judged_triples_read_back_to_the_same_answers(pinset, kept):
    assert pinset("sets", kept / "triples.csv").out == (kept / "triples.csv").read_text()


def test_its_config_builds_the_same_files(snakemake, kept, project):
    shutil.copy(kept / "config.yaml", project / "config/config.yaml")
    made = {"games/games.csv": "cell.csv", "triples/triples.csv": "triples.csv"}
    run = snakemake(project, "--force", *(f"results/{path}" for path in made))
    assert run.status == 0, run.err
    for path, name in made.items():
        assert (project / "results" / path).read_text() == (kept / name).read_text()


@pytest.mark.parametrize(("name", "arguments"), SIGNATURES.items())
def test_its_functions_keep_their_arguments_and_any_new_one_is_optional(name, arguments):
    parameters = list(inspect.signature(getattr(library, name)).parameters.values())
    old, new = parameters[: len(arguments.split())], parameters[len(arguments.split()) :]
    assert [parameter.name for parameter in old] == arguments.split()
    assert all(p.default is not p.empty or p.kind is p.VAR_KEYWORD for p in new)


@pytest.mark.parametrize("command", COMMANDS)
def test_its_flags_are_all_taken(command):
    _, unknown = parser().parse_known_args([command, *COMMANDS[command].split()])
    assert unknown == []
