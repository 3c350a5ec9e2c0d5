"""A folder in which some files cannot join the others. One build has every case."""

import csv
import json

import pytest

from browsing import saved_rows
from messages import told

NIGHT = "Week,Bowler,Score\n1,A,150\n1,B,120\n"
FILES = {
    "nights/1.csv": NIGHT,
    "nights/1 copy.csv": f"Tuesday league\n\n{NIGHT}",
    "nights/2.csv": "Week,Who,Score\n2,A,160\n2,B,130\n",
    "nights/3.csv": "Week,Bowler,Score\n3,A,170\n,B,140\n",
    "people/a.csv": "Score\n150\n",
    "people/b.csv": "Score\n120\n",
    "alone/log.csv": "Score\n100\n",
}


@pytest.fixture(scope="module")
def build(snakemake, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("joining")
    games = {name: f"{name}/*.csv" for name in ("nights", "people", "alone")}
    config = json.dumps({"rule_sets": [], "deals": False, "games": games})
    for name, text in {**FILES, "config/config.yaml": config}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder / "results", snakemake(folder, "--snakefile", root / "Snakefile")


def bowlers_of(results, name):
    rows = csv.DictReader((results / f"bowlers/{name}/bowlers.csv").read_text().splitlines())
    return [(row.get("bowler"), row.get("games"), row.get("average")) for row in rows]


def test_a_folder_s_odd_files_are_named_and_the_rest_are_summed_up(build, open_report):
    results, run = build
    assert bowlers_of(results, "nights") == [("A", "2", "160"), ("B", "2", "130")]
    assert run.status == 1
    assert told(run.err, "1 copy.csv ... 1.csv ... 2 of 2 rows")
    assert told(run.err, "nights/2.csv ... 'Who'")

    page = open_report(results / "report.html", 360)
    set_aside, repeated = saved_rows(page.locator("#file-1-to-mend"))[1:]
    assert (set_aside[0], "'Who'" in set_aside[1]) == ("2.csv", True)
    assert told(repeated[1], "1 copy.csv ... 1.csv")
    assert len(saved_rows(page.locator("#file-1-bowlers"))[1:]) == 2
    assert told(page.locator("#file-1 .assumptions").inner_text(), "3.csv ... line 3")

    assert told(run.err, "people/a.csv ... name:")
    assert bowlers_of(results, "people") == [(None, None, None)]
    assert bowlers_of(results, "alone") == [("alone", "1", "100")]
