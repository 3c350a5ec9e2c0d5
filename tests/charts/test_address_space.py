import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")

CAUSE = "cannot draw charts while `ulimit -v` limits the address space to 16.0 GiB"
CURE = "ulimit -v unlimited"


def limited(gibibytes, folder, *arguments):
    shell = ["sh", "-c", f'ulimit -v {gibibytes * 2**20} && exec "$@"', "sh"]
    command = [*shell, sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def assert_refused(run):
    assert CAUSE in run.stderr and CURE in run.stderr
    assert "Traceback" not in run.stderr and "Fatal" not in run.stderr


@pytest.mark.parametrize("chart", ["chart.png", "chart.html"])
def test_a_chart_under_a_low_limit_is_refused_and_nothing_is_written(tmp_path, chart):
    arguments = ["distribution", "--frames", "1", "--chart", chart, "-o", "table.csv"]
    run = limited(16, tmp_path, "-m", "pinset", *arguments)
    assert_refused(run)
    assert run.returncode == 2
    assert list(tmp_path.iterdir()) == []


def test_a_report_under_a_low_limit_is_refused(root, tmp_path):
    games = root / "examples/league.csv"
    run = limited(16, tmp_path, "-m", "pinset", "report", games, "-o", "page.html")
    assert_refused(run)
    assert run.returncode == 2
    assert list(tmp_path.iterdir()) == []


def test_the_workflow_names_the_limit_in_its_output_and_in_the_log(project):
    (project / "results/world/charts/whale.svg").unlink()
    run = limited(16, project, "-m", "snakemake", "--cores", "1", "world")
    assert_refused(run)
    assert run.returncode == 1
    assert CAUSE in (project / "logs/world/charts.log").read_text()


def test_a_limit_that_is_high_enough_lets_one_chart_follow_another(tmp_path):
    program = (
        "from pinset.charts.theme import picture_bytes\n"
        "for _ in range(2): print(picture_bytes({'mark': 'point'}, '.svg')[:4].decode())"
    )
    run = limited(72, tmp_path, "-c", program)
    assert run.stdout.split() == ["<svg", "<svg"], run.stderr
