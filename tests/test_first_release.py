"""What the first release wrote and offered still works. It wrote data/first_release itself."""

import inspect

import polars as pl
import pytest
import yaml

import pinset as library
from pinset import cli
from pinset.cards.judge import validate_file
from pinset.files.output import Destination
from pinset.games.scoring import score_file
from pinset.pipeline.config import check_config, entry_options, job_options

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


@pytest.mark.parametrize(
    ("section", "command", "job", "written"),
    [("games", "score", score_file, "cell.csv"), ("triples", "sets", validate_file, "triples.csv")],
)
def test_its_config_gives_the_same_files(
    kept, root, tmp_path, monkeypatch, section, command, job, written
):
    monkeypatch.chdir(root)
    config = yaml.safe_load((kept / "config.yaml").read_text())
    defined, entry = check_config(config), config[section][section]
    options = job_options(command, entry_options(entry, command, defined))
    job(entry["path"], Destination(tmp_path / written, options.escape), options)
    assert (tmp_path / written).read_text() == (kept / written).read_text()


@pytest.mark.parametrize(("name", "arguments"), SIGNATURES.items())
def test_its_functions_keep_their_arguments_and_any_new_one_is_optional(name, arguments):
    in_order, _, keywords = (part.split() for part in arguments.partition("*"))
    signature = inspect.signature(getattr(library, name))
    bound = signature.bind(*in_order, **{keyword: keyword for keyword in keywords})
    assert bound.arguments == {each: each for each in [*in_order, *keywords]}


@pytest.mark.parametrize("command", COMMANDS)
def test_its_flags_are_all_taken(monkeypatch, command):
    monkeypatch.setitem(cli.COMMANDS, command, cli.COMMANDS[command]._replace(run=lambda *_: 0))
    assert cli.run([command, *COMMANDS[command].split()]) == 0
