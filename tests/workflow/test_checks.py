"""How the checks that the jobs store become one verdict."""

import json

import pytest

from pinset.pipeline.checks import Check, read_checks
from pinset.pipeline.report import write_report

NIGHT = Check("games", "season", "nights/1.csv", rows=10, problems=2, first="line 3")


def stored(path, *checks):
    path.write_text(json.dumps({"checks": [check._asdict() for check in checks]}))
    return path


@pytest.mark.parametrize(
    ("in_folder", "problems", "unusable"),
    [
        (NIGHT._replace(problems=3), 5, None),
        (NIGHT._replace(problems=10), 10, None),
        (NIGHT._replace(rows=0, problems=1, unusable="no bowler"), 1, "no bowler"),
    ],
)
def test_a_file_that_two_jobs_check_counts_once(tmp_path, in_folder, problems, unusable):
    elsewhere = NIGHT._replace(name="another entry")
    paths = stored(tmp_path / "a.json", NIGHT, elsewhere), stored(tmp_path / "b.json", in_folder)
    night, other = read_checks(paths)
    assert (night.problems, night.unusable) == (problems, unusable)
    assert (other.name, other.problems) == ("another entry", 2)


@pytest.mark.parametrize("width", [1200, 360])
def test_the_banner_names_each_file_after_what_is_said_of_it(tmp_path, open_report, width):
    nights = [NIGHT._replace(file=f"nights/{week}.csv") for week in range(1, 5)]
    picture = Check("games", "season", "nights/<i>.csv", 0, 1, unusable="it is a picture")
    checks = stored(tmp_path / "checks.json", *nights, picture)
    write_report(tmp_path / "report.html", stored_checks=[checks])
    page = open_report(tmp_path / "report.html", width)
    unusable, faulty = page.locator("#verdict strong").all_inner_texts()
    assert unusable == "1 file could not be used: <i>.csv."
    assert faulty.endswith("4 of 4 files: 1.csv (2), 2.csv (2), 3.csv (2) and others.")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_the_banner_leaves_out_an_example_unless_it_is_unusable(tmp_path, open_report):
    example = NIGHT._replace(name="example", file="examples/games.csv", problems=7)
    missing = Check("games", "gone", "examples/league.csv", 0, 1, unusable="no such file")
    checks = stored(tmp_path / "checks.json", example, NIGHT, missing)
    report = tmp_path / "report.html"
    write_report(report, stored_checks=[checks], examples=["games/example", "games/gone"])
    page = open_report(report)
    verdict = page.locator("#verdict").inner_text()
    assert "league.csv" in verdict and "(2)" in verdict and "games.csv" not in verdict
    assert page.locator("#example-checks tbody th").all_inner_texts() == ["games.csv"]
