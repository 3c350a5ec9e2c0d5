import json
import os
import re
import shutil
import subprocess
import sys

import polars as pl
import pytest


def would_run(snakemake, folder):
    run = snakemake(folder, "--dry-run")
    assert run.status == 0, run.err
    return set(re.findall(r"(?m)^([a-z_]+) +\d+$", run.out + run.err)) - {"all", "total"}


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def results(folder):
    files = (path for path in (folder / "results").rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def jobs_of(folder):
    """What data/probe recorded of each job."""
    return [json.loads(path.read_text()) for path in folder.glob("jobs/*.json")]


def test_a_second_run_does_nothing_and_compiled_files_are_no_input(snakemake, project):
    (project / "workflow/pinset/files/__pycache__/table.cpython-399.pyc").touch()
    assert would_run(snakemake, project) == set()


VERDICT = {"write_checks", "write_report"}


@pytest.mark.parametrize(
    ("path", "text", "jobs"),
    [
        ("examples/tuesday.xlsx", "\n", {"run_league", *VERDICT}),
        ("examples/triples.csv", "a,b,c\n", {"validate_triples", *VERDICT}),
        ("config/config.yaml", "    one_deck: true\n", {"validate_triples", *VERDICT}),
        ("examples/games.csv", "a,X\n", {"score_games", "summarise_bowlers", *VERDICT}),
    ],
)
def test_a_change_reruns_what_depends_on_it_and_no_more(snakemake, project, path, text, jobs):
    append(project / path, text)
    assert would_run(snakemake, project) == jobs


@pytest.mark.parametrize(
    "path", ["pinset/bowling/rules.py", "pinset/pages/templates/page.css", "scripts/job_setup.py"]
)
def test_a_change_to_the_code_reruns_every_job_even_if_the_file_is_older(snakemake, project, path):
    append(project / "workflow" / path, "\n")
    os.utime(project / "workflow" / path, (10**9, 10**9))
    assert would_run(snakemake, project) == {job["rule"] for job in jobs_of(project)}


def test_each_kind_of_result_is_remade_once_it_is_deleted(snakemake, project):
    """A kind is a file's folder and ending, in one rule set."""
    files = [
        path
        for path in results(project)
        if not {"world", "candlepin", "notap9", "fivepin"} & {*path.parts}
    ]
    kinds = {(path.parent, path.suffix): path for path in files}
    assert {"frames", "blocks", "charts", "tables", "set"} <= {folder.name for folder, _ in kinds}
    for path in kinds.values():
        (project / path).rename(project / "aside")
        plan = snakemake(project, "--dry-run").out
        assert re.search(f"Missing output files: .*{re.escape(path.as_posix())}", plan), path
        (project / "aside").rename(project / path)


def test_every_job_has_its_resources_and_keeps_to_one_thread(built):
    jobs = jobs_of(built)
    scripts = {path.stem for path in built.glob("workflow/scripts/*.py")}
    assert len({job["rule"] for job in jobs}) == len(scripts - {"job_setup"})
    for job in jobs:
        assert (job["threads"], job["pool"]) == (1, 1), job["rule"]
        assert job["resources"]["mem_mb"] in (1000, 2000, 4000), job["rule"]
        assert job["resources"]["runtime"] in (5, 10, 60), job["rule"]


def test_polars_takes_the_threads_that_a_job_is_given(snakemake, project):
    shutil.rmtree(project / "jobs")
    threads = ["--force", "--cores", "5", "--set-threads", "validate_triples=3"]
    assert snakemake(project, "results/triples/triples.csv", *threads, forks_jobs=False).status == 0
    assert [job["pool"] for job in jobs_of(project)] == [3]


def test_the_config_gives_a_workbook_its_worksheet_and_roles(built_to_order):
    scored = pl.read_csv(built_to_order / "results/games/liga.csv")
    bowlers = pl.read_csv(built_to_order / "results/bowlers/liga/bowlers.csv")
    assert scored.select("score_1", "score_2").rows() == [(150, 161)]
    assert bowlers.select("bowler", "average").rows() == [("Zoë", 155)]


def test_a_rule_set_and_the_report_are_the_same_bytes_on_every_run(snakemake, built, project):
    """The test of the wheel builds all the other results again."""
    shutil.rmtree(project / "results/tenpin")
    assert snakemake(project).status == 0
    first, second = results(built), results(project)
    assert [path for path in first if first[path] != second[path]] == []


def test_a_rule_set_is_a_target(snakemake, project):
    for name in ("tenpin", "world"):
        shutil.rmtree(project / "results" / name)
    plan = snakemake(project, "--dry-run", "world").out
    assert "world: plot the charts" in plan
    assert "tenpin" not in plan


def test_bad_rows_are_in_the_output_and_the_log(built):
    problem = "line 7, frame 2"
    assert problem in (built / "results/games/games.csv").read_text()
    assert problem in (built / "logs/games/games.log").read_text()


def test_an_idle_build_is_a_few_lines(snakemake, project):
    run = snakemake(project)
    assert (run.status, "Nothing to be done" in run.err) == (0, True)
    assert len((run.out + run.err).splitlines()) <= 8


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "cores"), [(["-j", "1"], "1"), ([], str(os.cpu_count()))])
def test_build_takes_the_cores_that_it_is_given(tmp_path, flags, cores):
    """With no file of the user's, the verdict is the one job."""
    nothing = ["--config", "games={}", "leagues={}", "triples={}"]
    command = [sys.executable, "-m", "pinset", "build", "results/checks.csv", *flags, *nothing]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode, re.findall(r"Provided cores: (\d+)", run.stderr)) == (0, [cores])


def test_a_config_in_the_wrong_folder_is_named(snakemake, root, tmp_path):
    (tmp_path / "config.yaml").write_text("rule_sets: [world]\ngames: {}\n")
    dry_run = ["--snakefile", root / "Snakefile", "--dry-run"]
    run = snakemake(tmp_path, *dry_run)
    assert (run.status, "--configfile config.yaml" in run.out + run.err) == (1, True)
    plan = snakemake(tmp_path, *dry_run, "--configfile", "config.yaml").out
    assert ("world:" in plan, "tenpin:" in plan) == (True, False)


def test_a_mistyped_key_is_named_with_the_right_ones(snakemake, project):
    append(project / "config/config.yaml", "    onedeck: true\n")
    run = snakemake(project)
    assert run.status != 0
    assert re.search("at triples.triples: .*'onedeck' was unexpected.*one_deck", run.err)
    assert "Traceback" not in run.err


@pytest.mark.unix
def test_each_file_is_a_job_on_a_cluster_executor(snakemake, built, project):
    (project / "results/triples/triples.csv").unlink()
    submit = project / "submit"
    submit.write_text('#!/bin/sh\necho "$1" >>submitted\nsh "$1" >&2\necho done\n')
    submit.chmod(0o755)
    executor = ["--executor", "cluster-generic", "--cluster-generic-submit-cmd", submit]
    often = ["--seconds-between-status-checks", "1"]
    run = snakemake(project, "results/triples/triples.csv", "--jobs", "2", *executor, *often)
    assert run.status == 0, run.err
    assert "validate_triples" in (project / "submitted").read_text()
    assert results(project) == results(built)
