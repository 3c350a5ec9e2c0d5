"""What the second release wrote and offered still works.

It wrote the scored files of data/second_release, and `written/` from the config there.
`offered.yaml` lists its signatures, flags, config keys and columns. More may be added to each.
"""

import inspect
import re
import shutil
from pathlib import Path

import polars as pl
import pytest
import yaml

import pinset as library
from releases import assert_holds, without_sentences

KEPT = Path(__file__).parent / "data/second_release"
OFFERED = yaml.safe_load((KEPT / "offered.yaml").read_text())
ENTRY = {
    **dict.fromkeys(["path", "schedule", "column", "by", "name", "worksheet"], "a"),
    **dict.fromkeys(["filler", "frames", "escape", "one_deck"], False),
    **{"handicap": "90:220", "points": "2:1", "establish": 0, "season": 2026, "through": "Week 3"},
    **{"rules": "world", "separator": ";", "encoding": "cp1252", "roles": {"game": ["a", 2]}},
}
LEAGUE = {"handicap": "90:220", "establish": 2, "points": "2:1", "through": 2}
TABLES = ["standings", "matches", "bowlers", "leaders", "odds"]


@pytest.mark.parametrize("name", OFFERED["functions"])
def test_its_functions_take_their_arguments_in_order_and_their_keywords(name):
    arguments, keywords = OFFERED["functions"][name].values()
    signature = inspect.signature(getattr(library, name))
    bound = signature.bind(*arguments, **{keyword: keyword for keyword in keywords})
    assert bound.arguments == {each: each for each in [*arguments, *keywords]}


@pytest.mark.parametrize("command", OFFERED["flags"])
def test_its_flags_and_their_values_are_all_offered(pinset, command):
    words = set(re.findall(r"[\w-]+", pinset(command, "--help").out))
    for flag, *values in map(str.split, OFFERED["flags"][command]):
        assert {flag, *filter(str.islower, values)} <= words


def test_its_config_keys_are_all_taken(snakemake, root, tmp_path):
    layouts = {"games": "ball-rows", "leagues": "series", "triples": "blocks"}
    config = {"rule_sets": []}
    for section, keys in OFFERED["config"].items():
        config[section] = {"a": {key: {**ENTRY, "layout": layouts[section]}[key] for key in keys}}
    (tmp_path / "a").touch()
    (tmp_path / "old.yaml").write_text(yaml.safe_dump(config))
    run = snakemake(tmp_path, "--dry-run", "-s", root / "Snakefile", "--configfile", "old.yaml")
    assert run.status == 0, run.err


@pytest.mark.filterwarnings("ignore:(?s).*'label'")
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
        assert set(columns) <= set(now[name]), name


@pytest.mark.parametrize("ending", ["csv", "parquet", "xlsx"])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_its_scored_sheet_reads_back_with_its_absences_and_its_standings(pinset, ending):
    scored = KEPT / f"scored.{ending}"
    assert pinset("score", scored, "-o", "again.csv").status == 0
    assert_holds(pl.read_csv("again.csv"), pl.read_csv(KEPT / "scored.csv"))
    tables = library.league_tables(scored, KEPT / "schedule.csv", **LEAGUE)
    assert_holds(tables["standings"], pl.read_csv(KEPT / "written/standings.csv"))


def test_its_distribution_is_still_drawn():
    drawn = library.chart(library.distribution(library.Rules(frames=2, pins=3)))
    assert library.chart(KEPT / "distribution.csv").title == drawn.title


def test_its_config_gives_the_same_results(snakemake, root, tmp_path):
    folder = shutil.copytree(KEPT, tmp_path / "copy")
    written = {f"results/leagues/teams/{name}.csv": name for name in TABLES}
    written |= {f"results/games/{name}.csv": name for name in ("liga", "short")}
    written["results/bowlers/liga/bowlers.csv"] = "liga_bowlers"
    run = snakemake(folder, *written, "-s", root / "Snakefile", "--configfile", "config.yaml")
    assert run.status == 0, run.err
    for result, name in written.items():
        assert_holds(*map(without_sentences, [folder / result, KEPT / f"written/{name}.csv"]))


def test_a_leagues_workbook_keeps_its_worksheets(pinset):
    flags = [f"--{name}={value}" for name, value in LEAGUE.items()]
    sheet, schedule = KEPT / "sheet.csv", KEPT / "schedule.csv"
    assert pinset("league", sheet, "--schedule", schedule, *flags, "-o", "now.xlsx").status == 0
    now, then = (pl.read_excel(p, sheet_id=0) for p in ("now.xlsx", KEPT / "written/league.xlsx"))
    for name in then:
        assert_holds(now[name], then[name])
