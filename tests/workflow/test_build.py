import re
import shutil
from dataclasses import fields

import openpyxl
import polars as pl
import pytest
import yaml

from pinset.bowling.rules import RULE_SETS
from pinset.cards import recognise as layouts
from pinset.options import Options
from pinset.recognition import headings as roles


def would_run(snakemake, folder):
    run = snakemake(folder, "--dry-run")
    assert run.status == 0, run.err
    return set(re.findall(r"(?m)^([a-z_]+) +\d+$", run.out + run.err)) - {"all", "total"}


def append(path, text):
    path.write_text(path.read_text() + text)


def results(folder):
    files = (path for path in (folder / "results").rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_a_second_run_does_nothing(snakemake, built):
    assert would_run(snakemake, built) == set()


@pytest.mark.parametrize(
    ("path", "text", "jobs"),
    [
        ("examples/tuesday_schedule.csv", "\n", {"run_league", "write_report"}),
        ("examples/triples.csv", "a,b,c\n", {"validate_triples"}),
        ("config/config.yaml", "    one_deck: true\n", {"validate_triples"}),
        (
            "workflow/pinset/charts/theme.py",
            "# edited\n",
            {"plot_charts", "plot_deals", "write_report"},
        ),
    ],
)
def test_a_change_reruns_what_depends_on_it_and_no_more(snakemake, project, path, text, jobs):
    append(project / path, text)
    assert would_run(snakemake, project) == jobs


def test_a_change_to_the_rules_of_bowling_recounts_and_rescores(snakemake, project):
    append(project / "workflow/pinset/bowling/rules.py", "# edited\n")
    jobs = would_run(snakemake, project)
    assert {"enumerate_frames", "finish_game", "score_games", "write_report"} <= jobs
    assert "validate_triples" not in jobs


def test_a_change_in_a_folder_of_a_package_rescores(snakemake, project):
    append(project / "workflow/pinset/files/text.py", "# edited\n")
    assert {"score_games", "validate_triples"} <= would_run(snakemake, project)


def test_compiled_files_are_no_input(snakemake, project):
    cache = project / "workflow/pinset/files/__pycache__"
    cache.mkdir(exist_ok=True)
    (cache / "table.cpython-399.pyc").touch()
    assert would_run(snakemake, project) == set()


def test_the_config_gives_a_workbook_its_worksheet_and_roles(snakemake, project):
    book = openpyxl.Workbook()
    for name, first in [("Herbst", 100), ("Winter", 150)]:
        sheet = book.create_sheet(name)
        sheet.append(["Wer", "Erstes", "Zweites"])
        sheet.append(["Zoë", first, 161])
    book.save(project / "liga.xlsx")
    roles = {"bowler": "Wer", "game": ["Erstes", 3]}
    entry = {"path": "liga.xlsx", "worksheet": "Winter", "roles": roles}
    (project / "config/config.yaml").write_text(yaml.safe_dump({"games": {"liga": entry}}))
    scored, bowlers = "results/games/liga.csv", "results/bowlers/liga/bowlers.csv"
    run = snakemake(project, scored, bowlers)
    assert run.status == 0, run.err
    assert pl.read_csv(project / scored).select("score_1", "score_2").rows() == [(150, 161)]
    assert pl.read_csv(project / bowlers).select("bowler", "average").rows() == [("Zoë", 155)]


def test_outputs_are_the_same_bytes_on_every_run(snakemake, built, project):
    for part in ("tenpin", "games", "bowlers", "triples", "set/tables"):
        shutil.rmtree(project / "results" / part)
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
    problem = "line 7, frame 2: 5 pins down with only 3 standing"
    assert problem in (built / "results/games/games.csv").read_text()
    assert problem in (built / "logs/games/games.log").read_text()


def test_an_unusable_file_stops_the_build_without_a_traceback(snakemake, project):
    (project / "examples/triples.csv").write_text("fruit,price\napple,3\n")
    run = snakemake(project)
    assert run.status != 0
    assert "examples/triples.csv: found 'fruit', 'price'" in run.err
    assert "Traceback" not in run.err


def test_a_mistyped_key_is_named_with_the_right_ones(snakemake, project):
    append(project / "config/config.yaml", "    onedeck: true\n")
    run = snakemake(project)
    assert run.status != 0
    assert re.search("at triples.triples: .*'onedeck' was unexpected.*one_deck", run.err)


def test_each_file_is_a_job_on_a_cluster_executor(snakemake, built, project):
    (project / "results/triples/triples.csv").unlink()
    submit = project / "submit"
    submit.write_text('#!/bin/sh\necho "$1" >>submitted\nsh "$1" >&2\necho done\n')
    submit.chmod(0o755)
    executor = ["--executor", "cluster-generic", "--cluster-generic-submit-cmd", submit]
    run = snakemake(project, "results/triples/triples.csv", "--jobs", "2", *executor)
    assert run.status == 0, run.err
    assert "validate_triples" in (project / "submitted").read_text()
    assert results(project) == results(built)


def test_the_schema_offers_what_the_library_takes(root):
    schema = yaml.safe_load((root / "workflow/schemas/config.schema.yaml").read_text())
    assert set(schema["$defs"]["rule_set"]["enum"]) == set(RULE_SETS)
    for kind, options, names in [
        ("games", Options, roles.LAYOUTS),
        ("leagues", Options, roles.LAYOUTS),
        ("triples", layouts.Options, layouts.LAYOUTS),
    ]:
        keys = schema["properties"][kind]["additionalProperties"]["properties"]
        layout = schema["$defs"]["layout"] if "$ref" in keys["layout"] else keys["layout"]
        assert layout["enum"] == list(names)
        assert {field.name for field in fields(options)} <= {*keys, "frames"}
