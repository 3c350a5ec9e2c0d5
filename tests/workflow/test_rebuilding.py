"""After any change, results/ is that of a clean build; and a class is always marked."""

import csv
import re
import shutil
from pathlib import Path

import pytest
import yaml

from browsing import saved_rows, serious_faults
from messages import told

ROOT = Path(__file__).parents[2]
SET, NO_SET = "1111,2222,0000", "1111,1112,1121"
ALL_BUT_CHARTS = ["results/checks.csv", "results/report.html"]
"""The targets that need every job except those that draw a rule set's charts, which are slow."""


def homework(*answers):
    rows = zip([SET, NO_SET, SET], answers, strict=True)
    return "card1,card2,card3,answer\n" + "".join(f"{cards},{said}\n" for cards, said in rows)


def lay_out(folder, config, files):
    for name, text in {
        "config/config.yaml": yaml.safe_dump({"deals": False, **config}),
        **files,
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.fixture(scope="module")
def build(snakemake):
    return lambda folder, *targets: snakemake(folder, *targets, "--snakefile", ROOT / "Snakefile")


def results(folder):
    files = (path for path in (folder / "results").rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_a_second_build_is_a_clean_one_but_for_what_it_names(build, tmp_path):
    night = "bowler,week,score\nBowler A,{0},15{0}\n".format
    mine, other = (
        {"name": "mine", "frames": 10, "pins": 2},
        {"name": "gone", "frames": 2, "pins": 1},
    )
    files = {f"nights/{week}.csv": night(week) for week in (1, 2)} | {
        "a.csv": homework("y", "n", "y")
    }
    before = {
        "rule_sets": [mine, other],
        "games": {"season": "nights/*.csv"},
        "triples": {"old": "a.csv"},
    }
    lay_out(used := tmp_path / "used", before, files)
    assert build(used, *ALL_BUT_CHARTS).status == 0

    (used / "nights/1.csv").unlink()
    (used / "results/mine/blocks/notes.txt").write_text("the user's own")
    after = before | {"rule_sets": [mine | {"frames": 5}], "triples": {"new": "a.csv"}}
    files = {"nights/2.csv": night(4), "nights/3.csv": night(3), "a.csv": homework("y", "y", "")}
    for folder in (used, clean := tmp_path / "clean"):
        lay_out(folder, after, files)
    run = build(used, *ALL_BUT_CHARTS)
    assert (run.status, build(clean, *ALL_BUT_CHARTS).status) == (0, 0)

    named = set(map(Path, re.findall(r"(?m)^  (results/\S+)$", run.err)))
    assert named == {
        *map(Path, ["results/gone", "results/triples/old.csv", "results/_stored/triples/old.json"])
    }
    assert all((used / path).exists() for path in named)
    (used / "results/mine/blocks/notes.txt").unlink()
    kept = {path: data for path, data in results(used).items() if not named & {path, *path.parents}}
    assert kept.keys() == results(clean).keys()
    assert [path for path, data in results(clean).items() if kept[path] != data] == []
    assert {path.name for path in used.glob("results/mine/blocks/*")} == {
        "3.parquet",
        "game.parquet",
    }


def test_a_class_is_marked_though_a_file_is_unusable(build, tmp_path, open_report):
    files = {
        "class/Right.csv": homework("yes", "no", "yes"),
        "class/Wrong.CSV": homework("yes", "yes", "no"),
        "class/Silent.csv": homework("", "", ""),
        "class/Unusable.csv": homework("sí", "no", "sí").encode("cp1252"),
    }
    lay_out(tmp_path, {"rule_sets": [], "triples": {"class": "class/*.csv"}}, files)
    shutil.copy(ROOT / "examples/tuesday.xlsx", tmp_path / "class/three.xlsx")
    for _ in range(2):
        run = build(tmp_path)
        assert (run.status, bool(told(run.err, "class/three.xlsx"))) == (1, True)
        assert told(run.err.splitlines()[-1], "class/Unusable.csv: ... --encoding")
    assert len(run.err.splitlines()) <= 10

    marks = {
        "Right.csv": [*"300"],
        "Silent.csv": [*"003"],
        "Unusable.csv": [""] * 3,
        "Wrong.CSV": [*"120"],
    }
    rows = list(csv.DictReader((tmp_path / "results/checks.csv").read_text().splitlines()))
    assert {Path(r["file"]).name: [r["right"], r["wrong"], r["blank"]] for r in rows} == marks
    assert ["--encoding" in row["unusable"] for row in rows] == [False, False, True, False]

    page = open_report(tmp_path / "results/report.html", 390)
    _, *book = saved_rows(page.locator("#triples-1-counts"))
    assert {row[0]: row[1:4] for row in book} == marks
    assert "--encoding" in book[2][-1]
    assert "three.xlsx" in page.locator("#verdict").inner_text()
    _, *listed = saved_rows(page.locator("#triples-1-listed"))
    assert [(row[0], row[1], row[3]) for row in listed] == [
        ("Wrong.CSV", "3", "yes"),
        ("Wrong.CSV", "4", "no"),
    ]
    assert serious_faults(page) == []
