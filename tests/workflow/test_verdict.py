"""A build's verdict is true wherever it runs, and whatever happens to the files meanwhile."""

import csv
import os
import shutil

import pytest
import yaml

from messages import told
from pinset.files.atomic import atomic, is_same_file
from pinset.pipeline import guards
from pinset.pipeline.checks import clear_departed

NIGHT = "bowler,score\nBowler A,150\nBowler B,160\n"
CHECKS, SCORED = "results/checks.csv", "results/games/mine.csv"
NO_FILE_NUMBERS = """
import os

def without_number(stat):
    def status_of(*arguments, **keywords):
        _, (fields, named) = stat(*arguments, **keywords).__reduce__()
        return os.stat_result((fields[0], 0, *fields[2:]), named)
    return status_of

os.stat = without_number(os.stat)
"""


def configure(folder, files, **sections):
    config = {"rule_sets": [], "deals": False, "games": {}, **sections}
    for name, text in {"config/config.yaml": yaml.safe_dump(config), **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def checks_in(folder):
    rows = csv.DictReader((folder / CHECKS).read_text().splitlines())
    return {row["file"]: row for row in rows}


@pytest.fixture
def build(snakemake, root, tmp_path):
    return lambda *arguments: snakemake(tmp_path, "--snakefile", root / "Snakefile", *arguments)


@pytest.mark.parametrize("option", ["--lint", "--summary", "--dag", "--keep-going"])
def test_no_run_deletes_the_file_that_a_command_is_writing(build, tmp_path, option):
    configure(tmp_path, {"results/mine.csv": "earlier"})
    with atomic(tmp_path / "results/mine.csv") as file:
        file.write(b"whole")
        run = build(CHECKS, option)
        assert run.status == 0, run.err
    assert (tmp_path / "results/mine.csv").read_text() == "whole"


def test_a_build_in_another_folder_tells_its_verdict_and_fails(snakemake, build, root, tmp_path):
    folder = tmp_path / "league"
    configure(folder, {"cards.csv": "fruit,price\napple,3\n"}, triples={"mine": "cards.csv"})
    (tmp_path / "parent.smk").write_text(f"workdir: 'league'\ninclude: {str(root / 'Snakefile')!r}")
    for run in (
        build(CHECKS, "--directory", folder),
        snakemake(tmp_path, CHECKS, "-s", "parent.smk"),
    ):
        assert run.status == 1
        assert told(run.err, f"1 file ... {folder / CHECKS}")
        assert run.err.splitlines()[-1].startswith("  cards.csv: ")


def test_a_missing_file_is_one_unusable_file_until_it_appears(build, tmp_path):
    files = {"here.csv": NIGHT, "league.csv": "week,team,bowler,game 1\n1,T1,A,150\n1,T2,B,140\n"}
    configure(
        tmp_path,
        files,
        games={"here": "here.csv", "mine": "late.csv"},
        leagues={"league": {"path": "league.csv", "schedule": "schedule.csv"}},
        triples={"class": "cards.csv", "unopened": "here.csv/cards.csv"},
    )
    run = build(CHECKS)
    assert (run.status, "Traceback" in run.err) == (1, False)
    checks = checks_in(tmp_path)
    missing = {file for file, check in checks.items() if "no such file" in check["unusable"]}
    assert missing == {"late.csv", "schedule.csv", "cards.csv"}
    assert checks["here.csv/cards.csv"]["unusable"]
    assert checks["here.csv"]["rows"] == "2"

    (tmp_path / "late.csv").write_text(NIGHT)
    os.utime(tmp_path / "late.csv", (10**9, 10**9))  # a copy may be older than the result
    assert build(SCORED).status == 0
    assert "Bowler B,160" in (tmp_path / SCORED).read_text()
    (tmp_path / "late.csv").unlink()
    assert build(SCORED).status == 1


def test_a_pattern_passes_over_a_forecast_and_says_so(build, pinset, tmp_path):
    configure(tmp_path, {"2025/night.csv": NIGHT}, games={"season": "*/*.csv"})
    (tmp_path / "saved").mkdir()
    assert pinset("bowlers", "2025/night.csv", "--forecast", "saved/next.csv").status == 0
    run = build(CHECKS, "results/report.html")
    assert run.status == 0, run.err
    assert list(checks_in(tmp_path)) == ["2025/night.csv"]
    bowlers = (tmp_path / "results/bowlers/season/bowlers.csv").read_text()
    assert [row["games"] for row in csv.DictReader(bowlers.splitlines())] == ["1", "1"]
    assert "  saved/next.csv" in run.err.splitlines()
    assert "are not read: next.csv" in (tmp_path / "results/report.html").read_text("utf-8")


@pytest.mark.unix
def test_a_file_that_arrives_during_a_clusters_build_waits_for_the_next(build, tmp_path):
    arrive = 'cp class/a.csv class/b.csv\nsh "$1" >&2\necho done\n'
    files = {"class/a.csv": "card1,card2,card3\n1111,2222,3333\n", "submit": arrive}
    configure(tmp_path, files, triples={"class": "class/*.csv"})
    executor = ["--executor", "cluster-generic", "--cluster-generic-submit-cmd", "sh submit"]
    run = build(CHECKS, "--jobs", "2", *executor, "--seconds-between-status-checks", "1")
    assert run.status == 0, run.err
    assert list(checks_in(tmp_path)) == ["class/a.csv"]
    assert "class/b.csv" in build(CHECKS, "--dry-run").out


def test_a_drive_that_numbers_no_file_tells_inputs_from_outputs(snakemake, root, tmp_path):
    parent = f"{NO_FILE_NUMBERS}\ninclude: {str(root / 'Snakefile')!r}"
    configure(tmp_path, {"Snakefile": parent, "mine.csv": NIGHT}, games={"mine": "mine.csv"})
    (tmp_path / SCORED).parent.mkdir(parents=True)
    shutil.copy2(tmp_path / "mine.csv", tmp_path / SCORED)  # of the same size and time
    run = snakemake(tmp_path, SCORED, "--dry-run")
    assert run.status == 0, run.err
    configure(tmp_path, {}, games={"mine": f"config/../{SCORED}"})
    assert told(snakemake(tmp_path, SCORED, "--dry-run").out, f"writes ... {SCORED}")


def test_the_guard_compares_no_two_files_that_differ_in_size(tmp_path, monkeypatch):
    paths = [tmp_path / f"{size}.csv" for size in range(50)]
    for size, path in enumerate(paths):
        path.write_text("x" * size)
    compared = []

    def counting(path, other):
        compared.append(path)
        return is_same_file(path, other)

    monkeypatch.setattr(guards, "is_same_file", counting)
    assert guards.same_files(paths, paths) == {path: path for path in paths}
    assert len(compared) == len(paths)


@pytest.mark.unix
def test_a_file_renamed_to_another_case_keeps_its_result_where_case_is_ignored(build, tmp_path):
    files = {"class/Week1.csv": "card1,card2,card3\n1111,2222,3333\n"}
    configure(tmp_path, files, triples={"class": "class/*.csv"})
    assert build(CHECKS).status == 0
    (tmp_path / "class/Week1.csv").rename(tmp_path / "class/week1.csv")
    for result in list(tmp_path.glob("results/**/Week1.*")):
        if not result.with_stem("week1").exists():  # as on macOS, both names now lead to one file
            result.with_stem("week1").symlink_to(result.name)
    stored = tmp_path / "results/_stored"
    clear_departed([stored / "triples/class/week1.json"], stored.parent, ["triples/class"])
    assert (tmp_path / "results/triples/class/week1.csv").exists()
    wanted = {tmp_path / "results/triples/class/week1.csv"}
    assert guards.left_over([f"{stored.parent}/triples/{{file}}.csv"], wanted, stored.parent) == []
    run = build(CHECKS)
    assert run.status == 0, run.err
    assert "1111" in (tmp_path / "results/triples/class/week1.csv").read_text()
    assert list(checks_in(tmp_path)) == ["class/week1.csv"]


def test_the_docs_name_the_python_that_the_windows_launcher_is_to_run(root):
    text = "\n".join(
        path.read_text("utf-8") for path in [root / "README.md", *root.glob("docs/*.md")]
    )
    assert r"py -3 scripts\run" in text
    assert r"py scripts\run" not in text
