"""A build harms no input, leaves no stale result, and recovers from being killed."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time

import polars as pl
import pytest
import yaml

from messages import told
from pinset import Rules
from pinset.pipeline.report import Count, write_report

PERFECT, GUTTER = "game\nX X X X X X X X X X X X\n", "game\n" + "-- " * 10 + "\n"
SCORED = "results/games/mine.csv"


def configure(folder, path, **more):
    config = {"rule_sets": [], "games": {"mine": {"path": str(path)}}, **more}
    (folder / "config").mkdir(exist_ok=True)
    (folder / "config/config.yaml").write_text(yaml.safe_dump(config))


@pytest.fixture
def build(snakemake, root, tmp_path):
    return lambda *arguments: snakemake(tmp_path, "--snakefile", root / "Snakefile", *arguments)


@pytest.mark.parametrize(
    ("place", "path"),
    [
        (SCORED, "{folder}/" + SCORED),
        (SCORED, "config/../results//games/mine.csv"),
        (SCORED, "link.csv"),
        ("results/triples/other.csv", "results/triples/other.csv"),
        ("logs/games/mine.log", "logs/games/mine.log"),
    ],
)
def test_an_input_that_is_an_output_is_refused(build, tmp_path, place, path):
    file = tmp_path / place
    file.parent.mkdir(parents=True)
    file.write_text(PERFECT)
    (tmp_path / "link.csv").symlink_to(file)
    configure(tmp_path, path.format(folder=tmp_path), triples={"other": {"path": "cards.csv"}})
    run = build("--forceall", SCORED)
    assert run.status != 0
    assert "games.mine.path" in run.err
    assert told(run.err, f"writes ... {place}")
    assert file.read_text() == PERFECT


def test_an_output_that_is_not_yet_built_is_refused_too(build, tmp_path):
    configure(tmp_path, tmp_path / "results/set/tables/deals.csv")
    assert told(build().err, "writes ... deals.csv")


@pytest.mark.parametrize("padding", [0, 5_000_000], ids=["small", "large"])
def test_an_older_file_of_the_same_size_and_time_is_scored_anew(build, tmp_path, padding):
    (tmp_path / "results").mkdir()
    mine, older = tmp_path / "results/mine.csv", tmp_path / "older.csv"  # beside outputs is fine
    for file, game in [(mine, "9-" * 10), (older, "8-" * 10)]:
        file.write_text("game,note\n" + f"{game},{'x' * 999}\n" * (1 + padding // 1000))
        os.utime(file, (10**9, 10**9))
    configure(tmp_path, mine)
    assert build(SCORED).status == 0
    assert "Nothing to be done" in build(SCORED).err
    older.replace(mine)
    assert build(SCORED).status == 0
    assert set(pl.read_csv(tmp_path / SCORED)["score"]) == {80}


@pytest.mark.unix
def test_a_killed_build_is_unlocked_and_its_drafts_are_cleared(build, root, tmp_path):
    (tmp_path / "mine.csv").write_text(PERFECT + "X X 9/ 8\n" * 2_000_000)
    configure(tmp_path, "mine.csv")
    command = [sys.executable, "-m", "snakemake", "-c1", "-s", root / "Snakefile", SCORED]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as killed:
        while killed.poll() is None and not list(tmp_path.glob("results/games/.*.part")):
            time.sleep(0.005)
        os.killpg(killed.pid, signal.SIGKILL)
    (tmp_path / "mine.csv").write_text(GUTTER)
    assert "--unlock" in build(SCORED).err
    (draft,) = tmp_path.glob("results/games/.*.part")
    two_days_ago = time.time() - 2 * 24 * 60 * 60
    os.utime(draft, (two_days_ago, two_days_ago))
    assert build("--unlock").status == 0
    assert build(SCORED, "--rerun-incomplete").status == 0
    assert [path.name for path in tmp_path.glob("results/games/*")] == ["mine.csv"]


def test_a_truncated_artifact_names_the_command_that_mends_it(snakemake, project):
    artifact, target = "results/tenpin/blocks/10.parquet", "results/tenpin/summary.json"
    os.truncate(project / artifact, 100)
    shutil.rmtree(project / "results/tenpin/tables")
    (project / target).unlink()
    run = snakemake(project, target)
    assert "Traceback" not in run.err
    command = run.err.split("pinset build ")[1].splitlines()[0]
    assert snakemake(project, target, *shlex.split(command)).status == 0


@pytest.mark.parametrize("artifact", ["tenpin/summary.json", "bowlers/league/section.json"])
def test_the_report_names_a_truncated_artifact(project, monkeypatch, artifact):
    monkeypatch.chdir(project)
    os.truncate(f"results/{artifact}", 20)
    frames = (f"results/tenpin/frames/{kind}.parquet" for kind in ("regular", "last"))
    count = Count(
        Rules(), "results/tenpin/summary.json", *frames, ["results/tenpin/blocks/10.parquet"]
    )
    sections = {"games/league": "results/bowlers/league/section.json"}
    with pytest.raises(ValueError, match=f"run: pinset build --forcerun results/{artifact}"):
        write_report("results/report.html", counts=[count], stored_sections=sections)
