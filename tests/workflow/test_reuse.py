"""The workflow from another Snakefile, from a wheel, and in Snakemake's own report."""

import compileall
import os
import subprocess
import sys
import tomllib
import zipfile

import polars as pl
import pytest
import yaml

CONFIG = {"rule_sets": [], "games": {"mine": {"path": "mine.csv"}}, "samples": ["theirs"]}
MAKE_GAMES = """
rule make_games:
    output: "mine.csv"
    shell: "printf 'game\\\\nXXXXXXXXXXXX\\\\n' > {output}"
"""


@pytest.mark.parametrize(("snakefile", "prefix"), [("Snakefile", ""), ("workflow/Snakefile", "a/")])
def test_a_module_scores_a_file_that_its_user_makes(snakemake, root, tmp_path, snakefile, prefix):
    (tmp_path / "Snakefile").write_text(
        f"module pinset:\n    snakefile: {str(root / snakefile)!r}\n    config: {CONFIG}\n"
        + (f"    prefix: {prefix!r}\n" if prefix else "")
        + f"use rule * from pinset as pinset_*\n{MAKE_GAMES}"
    )
    scored = f"{prefix}results/games/mine.csv"
    run = snakemake(tmp_path, scored)
    assert run.status == 0, run.err
    assert pl.read_csv(tmp_path / scored)["score"].to_list() == [300]
    plan = snakemake(tmp_path, "--dry-run").out
    assert "pinset_write_report" in plan
    assert "pinset_score_games" not in plan


def test_an_include_leaves_room_for_another_all(snakemake, root, tmp_path):
    (tmp_path / "Snakefile").write_text(
        f"config.update({CONFIG})\ninclude: {str(root / 'Snakefile')!r}\n"
        f"rule all:\n    input: 'results/games/mine.csv'\n{MAKE_GAMES}"
    )
    run = snakemake(tmp_path)
    assert run.status == 0, run.err
    assert {path.name for path in tmp_path.glob("results/*")} == {"games", "_stored"}


def test_a_wheel_builds_the_same_bytes_in_an_empty_folder(root, built, tmp_path, open_report):
    hatch = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(hatch, cwd=root, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    compileall.compile_dir(tmp_path / "site/pinset", quiet=1)  # as an installer does
    (folder := tmp_path / "empty").mkdir()
    build = [sys.executable, "-m", "pinset", "build", "--config", "rule_sets=[]"]
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    run = subprocess.run(build, cwd=folder, env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert str(tmp_path / "site/pinset_pipeline/examples/league.csv") in run.stderr
    made = [path.relative_to(folder) for path in folder.glob("results/[a-z]*/**/*.*")]
    assert {path.parts[1] for path in made} == {"games", "bowlers", "leagues", "triples", "set"}
    assert [p for p in made if (folder / p).read_bytes() != (built / p).read_bytes()] == []
    page = open_report(folder / "results/report.html")
    assert page.locator("#counts, [href='#counts']").count() == 0
    assert page.locator(".bowlers").count() == 3


def test_snakemakes_report_holds_the_results(snakemake, project):
    run = snakemake(project, "--report", "all.zip")
    assert run.status == 0, run.err
    with zipfile.ZipFile(project / "all.zip") as report:
        names = {name.rsplit("/", 1)[-1] for name in report.namelist()}
        page = report.read("all/report.html").decode()
    assert {"distribution.svg", "deals.csv", "league.csv", "bowlers.csv", "triples.csv"} <= names
    assert "All games: tenpin" in page
    assert "Each sequence of balls counts once" in page


def test_the_conda_environment_has_what_pinset_needs(root):
    environment = yaml.safe_load((root / "workflow/envs/pinset.yaml").read_text())
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    assert environment["dependencies"][-1]["pip"] == project["dependencies"]
