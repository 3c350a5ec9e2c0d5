"""What the second release wrote and offered still works.

It wrote the scored files of data/second_release, and `written/` from the config there.
`offered.yaml` lists its signatures, flags, config keys and columns. More may be added to each.
"""

import inspect
from pathlib import Path

import polars as pl
import pytest
import yaml
from polars.testing import assert_frame_equal

import pinset as library
from pinset import cli
from pinset.files.output import Destination
from pinset.games.scoring import score_file
from pinset.pipeline.config import check_config, entry_options, job_options

KEPT = Path(__file__).parent / "data/second_release"
OFFERED = yaml.safe_load((KEPT / "offered.yaml").read_text())
VALUES = {
    "ROLE=COLUMN[,COLUMN...]": "game=1,2",
    "PERCENT:BASE": "90:220",
    "GAME:SERIES": "2:1",
    "CHAR": "tab",
    "NAME": "cp1252",
    "SCORES": "180,205",
    **dict.fromkeys(["N", "SCORE", "P", "Q"], "1"),
}
"""For the placeholders of its flags."""
ENTRY = {
    **dict.fromkeys(["path", "schedule", "column", "by", "name", "worksheet"], "a"),
    **dict.fromkeys(["filler", "frames", "escape", "one_deck"], False),
    **{"handicap": "90:220", "points": "2:1", "establish": 0, "season": 2026, "through": "Week 3"},
    **{"rules": "world", "separator": ";", "encoding": "cp1252", "roles": {"game": ["a", 2]}},
}
LEAGUE = {"handicap": "90:220", "establish": 2, "points": "2:1", "through": 2}
TABLES = ["standings", "matches", "bowlers", "leaders", "odds"]


def assert_keeps(now, then):
    """At least those names, in that order."""
    assert [name for name in now if name in then] == list(then)


def assert_holds(now, then):
    assert_keeps(now.columns, then.columns)
    assert_frame_equal(now.select(then.columns), then, check_dtypes=False)


@pytest.mark.parametrize("name", OFFERED["functions"])
def test_its_functions_take_their_arguments_in_order_and_their_keywords(name):
    arguments, keywords = OFFERED["functions"][name].values()
    signature = inspect.signature(getattr(library, name))
    bound = signature.bind(*arguments, **{keyword: keyword for keyword in keywords})
    assert bound.arguments == {each: each for each in [*arguments, *keywords]}


@pytest.mark.parametrize("command", OFFERED["flags"])
def test_its_flags_and_their_values_are_all_taken(monkeypatch, command):
    echo = cli.COMMANDS[command]._replace(run=lambda _, options: len(options.stated))
    monkeypatch.setitem(cli.COMMANDS, command, echo)
    argument = [] if command == "distribution" else ["300"]
    for flag in OFFERED["flags"][command]:
        assert cli.run([command, *argument, *(VALUES.get(w, w) for w in flag.split())]) == 1, flag


@pytest.mark.parametrize(
    ("section", "layout"), [("games", "ball-rows"), ("leagues", "series"), ("triples", "blocks")]
)
def test_its_config_keys_are_all_taken(section, layout):
    entry = {key: {**ENTRY, "layout": layout}[key] for key in OFFERED["config"][section]}
    config = {section: {"a": dict(entry)}}
    check_config(config)
    assert config[section] == {"a": entry}


def test_its_results_keep_their_columns(root):
    examples = root / "examples"
    odds = library.odds(examples / "league.csv", "Bowler A", "Bowler B")
    now = {
        "score_table": library.score_table(examples / "games.csv", frames=True).columns,
        "bowlers_table": library.bowlers_table(examples / "league.csv", handicap="90:220").columns,
        "sets_table": library.sets_table(examples / "triples.csv").columns,
        "boards_table": library.boards_table(examples / "boards.csv").columns,
        "distribution": library.distribution().columns,
        "ways": library.ways(300).columns,
        "odds": odds,
        "outlook": odds["bowler"],
    }
    for name, columns in OFFERED["columns"].items():
        assert_keeps(now[name], columns)


@pytest.mark.parametrize("ending", ["csv", "parquet", "xlsx"])
@pytest.mark.filterwarnings("ignore:with no entering average")
def test_its_scored_sheet_reads_back_with_its_absences_and_its_standings(pinset, ending):
    scored = KEPT / f"scored.{ending}"
    assert pinset("score", scored, "-o", "again.csv").status == 0
    assert_holds(pl.read_csv("again.csv"), pl.read_csv(KEPT / "scored.csv"))
    tables = library.league_tables(scored, KEPT / "schedule.csv", **LEAGUE)
    assert_holds(tables["standings"], pl.read_csv(KEPT / "written/standings.csv"))


def test_its_distribution_is_still_drawn():
    drawn = library.chart(library.distribution(library.Rules(frames=2, pins=3)))
    assert library.chart(KEPT / "distribution.csv").title == drawn.title


@pytest.fixture
def config(monkeypatch):
    monkeypatch.chdir(KEPT)
    return yaml.safe_load(Path("config.yaml").read_text())


@pytest.mark.parametrize("name", ["liga", "short"])
def test_its_config_scores_the_same_games(config, tmp_path, name):
    defined, entry = check_config(config), config["games"][name]
    options = job_options("score", entry_options(entry, "score", defined))
    score_file(entry["path"], Destination(tmp_path / "now.csv"), options)
    assert_holds(pl.read_csv(tmp_path / "now.csv"), pl.read_csv(f"written/{name}.csv"))


@pytest.mark.filterwarnings("ignore:with no entering average")
def test_its_config_gives_the_same_bowlers_and_league(config):
    check_config(config)
    liga, teams = config["games"]["liga"], config["leagues"]["teams"]
    bowlers = library.bowlers_table(liga["path"], **entry_options(liga, "bowlers", {}))
    assert_holds(bowlers, pl.read_csv("written/liga_bowlers.csv"))
    options = entry_options(teams, "league", {})
    tables = library.league_tables(teams["path"], teams["schedule"], **options)
    assert_keeps(tables, TABLES)
    for name in TABLES:
        assert_holds(tables[name], pl.read_csv(f"written/{name}.csv"))


def test_a_leagues_workbook_keeps_its_worksheets(pinset):
    flags = [f"--{name}={value}" for name, value in LEAGUE.items()]
    sheet, schedule = KEPT / "sheet.csv", KEPT / "schedule.csv"
    assert pinset("league", sheet, "--schedule", schedule, *flags, "-o", "now.xlsx").status == 0
    now, then = (pl.read_excel(p, sheet_id=0) for p in ("now.xlsx", KEPT / "written/league.xlsx"))
    assert_keeps(now, then)
    for name in then:
        assert_holds(now[name], then[name])
