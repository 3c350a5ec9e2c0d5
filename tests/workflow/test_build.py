import json
import re
import shutil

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


PAGE, PICTURES = {"write_report"}, {"plot_charts", "plot_deals"}
COUNTS = {"enumerate_frames", "build_block", "convolve_blocks", "finish_game", "derive_tables"}
DEALS = {"classify_hands", "count_deals"}
VERDICT = {"write_checks", "write_report"}
GAMES = {"score_games", "summarise_bowlers", "run_league", *VERDICT}


@pytest.mark.parametrize(
    ("path", "text", "jobs"),
    [
        ("examples/tuesday.xlsx", "\n", {"run_league", *VERDICT}),
        ("examples/triples.csv", "a,b,c\n", {"validate_triples", *VERDICT}),
        ("config/config.yaml", "    one_deck: true\n", {"validate_triples", *VERDICT}),
        ("workflow/pinset/charts/theme.py", "#\n", PICTURES | PAGE),
        ("workflow/pinset/pages/templates/page.css", "\n", PAGE),
        ("workflow/pinset/cards/deals.py", "#\n", {*DEALS, "plot_deals", *PAGE}),
        ("workflow/pinset/pipeline/stages.py", "#\n", {*COUNTS, "plot_charts", *PAGE}),
        ("workflow/pinset/counting/summaries.py", "#\n", {*COUNTS, "plot_charts", *GAMES, *PAGE}),
        ("workflow/pinset/files/text.py", "#\n", {*GAMES, "validate_triples", *PAGE}),
        ("workflow/pinset/options.py", "#\n", {*GAMES, "validate_triples", *PAGE}),
        ("workflow/scripts/plot_deals.py", "#\n", {"plot_deals"}),
        ("workflow/pinset/cli.py", "#\n", set()),
    ],
)
def test_a_change_reruns_what_depends_on_it_and_no_more(snakemake, project, path, text, jobs):
    append(project / path, text)
    assert would_run(snakemake, project) == jobs


def test_a_change_to_the_rules_of_bowling_recounts_and_rescores(snakemake, project):
    append(project / "workflow/pinset/bowling/rules.py", "# edited\n")
    jobs = would_run(snakemake, project)
    assert {"enumerate_frames", "finish_game", "score_games", "write_report"} <= jobs
    assert not DEALS & jobs


def test_every_module_that_a_job_loads_is_one_of_its_inputs(built):
    for job in jobs_of(built):
        loaded = {path for path in job["loaded"] if not path.endswith("__init__.py")}
        assert loaded and loaded <= set(job["code"]), job["rule"]


def test_every_job_has_its_resources_and_keeps_to_one_thread(built):
    jobs = jobs_of(built)
    scripts = {path.stem for path in built.glob("workflow/scripts/*.py")}
    assert len({job["rule"] for job in jobs}) == len(scripts - {"job_setup", "enforce_checks"})
    for job in jobs:
        assert (job["threads"], job["pool"]) == (1, 1), job["rule"]
        assert job["resources"]["mem_mb"] in (1000, 2000, 4000), job["rule"]
        assert job["resources"]["runtime"] in (5, 10, 60), job["rule"]


def test_polars_takes_the_threads_that_a_job_is_given(snakemake, project):
    shutil.rmtree(project / "jobs")
    threads = ["--force", "--cores", "5", "--set-threads", "validate_triples=3"]
    assert snakemake(project, "results/triples/triples.csv", *threads).status == 0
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


def test_an_unusable_file_stops_the_build_without_a_traceback(snakemake, project):
    (project / "examples/triples.csv").write_text("fruit,price\napple,3\n")
    run = snakemake(project)
    assert run.status != 0
    assert re.search("examples/triples.csv: .*'fruit', 'price'", run.err)
    assert "Traceback" not in run.err


def test_a_mistyped_key_is_named_with_the_right_ones(snakemake, project):
    append(project / "config/config.yaml", "    onedeck: true\n")
    run = snakemake(project)
    assert run.status != 0
    assert re.search("at triples.triples: .*'onedeck' was unexpected.*one_deck", run.err)
    assert "Traceback" not in run.err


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
