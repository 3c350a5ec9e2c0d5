"""How the checks that the jobs store become one verdict."""

import json

import pytest

from pinset.pipeline.checks import Check, read_checks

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
