"""Which files a pattern takes, and what one build makes of several kinds of folder."""

import csv
from pathlib import Path

import pytest
import yaml

from browsing import saved_rows
from messages import told
from pinset.files.patterns import is_pattern
from pinset.pipeline.folders import files_matching


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, text=""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


@pytest.mark.unix
def test_a_pattern_matches_data_alone_in_order_of_name():
    for name in ["w 10.csv", "W 9.csv", "~$w.csv", ".w.csv", "results/games/a.csv", ".git/b.csv"]:
        saved(name)
    Path("folder.csv").mkdir()
    Path("link.csv").symlink_to("results/games/a.csv")
    assert list(files_matching(Path("**/*.csv"), ["results"])) == ["W 9", "w 10"]


def test_what_exists_as_written_is_no_pattern():
    saved("games [1]/a [2].csv")
    assert not is_pattern(Path("games [1]/a [2].csv"))
    assert list(files_matching(Path("games [1]/*.csv"), [])) == ["a [2]"]


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["a/x.csv", "b/X.xlsx"], "a.x.csv.*b.X.xlsx"),
        (["a/{x}.csv"], "brace"),
        (["a/x\x7fy.csv"], "printed"),
        (["results/x.csv"], "outside results"),
    ],
)
def test_a_pattern_is_refused_with_the_cause(names, message):
    for name in names:
        saved(name)
    with pytest.raises(ValueError, match=message):
        files_matching(Path("*/*"), ["results"])


FOLDERS = {
    "dates": [
        "bowler,date,game\nB,13/2/2026,XXXXXXXXXXXX\nA,,abs\n,,XXXXXXXXXXXX\nTotal,,300\n",
        "bowler,date,game\nC,3/2/2026,9-9-9-9-9-9-9-9-9-9-\nb,3/2/2026,7/ 8\nb,3/2/2026,0\n",
    ],
    "weeks": [
        "name,week,game 1,game 2\nA,Wk 2,150,160\nA,Wk 2,170,400\nB,Wk 2,abs,99\n",
        "name,week,game 1,game 2\nB,Wk 1,101,102\n",
    ],
    "untimed": ["score\n120\n130\n", "game\n", "bowler,score\nA,140\n"],
}
"""Dates that settle one another; series in weeks; and no times, with an empty file."""
FILES = {
    "series.csv": "name,game 1,game 2,game 3\nA,150,160,170\nB,400,401,100\nC,90,80,70\n",
    "league.csv": "week,team,bowler,game 1,game 2\n"
    "1,T1,A,150,160\n1,T2,B,400,401\n1,T3,C,120,130\n1,T4,D,110,100\n",
    "schedule.csv": "week,team,opponent\n1,T1,T2\n1,T3,T4\n1,T1,T4\n",
    "down.csv": "card,answer\n1111,y\n2222,\n0000,\n\n1111,\n1112,y\n1121,\n",
    "none.csv": "card1,card2,card3\n",
    "long.csv": "card1,card2,card3\n" + "1111,1112,1121\n" + "1111,2222,what\n" * 601,
}
CONFIG = {
    "rule_sets": [],
    "deals": False,
    "games": {name: {"path": f"{name}/*.csv", "name": "Bowler Z"} for name in FOLDERS}
    | {"series": "series.csv"},
    "leagues": {"league": {"path": "league.csv", "schedule": "schedule.csv"}},
    "triples": {name: f"{name}.csv" for name in ("down", "none", "long")},
}


@pytest.fixture(scope="session")
def with_parts(build_once, root):
    def prepare(folder):
        for name, texts in FOLDERS.items():
            for number, text in enumerate(texts):
                saved(folder / name / f"{number}.csv", text)
        for name, text in FILES.items():
            saved(folder / name, text)
        saved(folder / "config/config.yaml", yaml.safe_dump(CONFIG, sort_keys=False))
        everything = "rule all:\n    input: rules.pinset_all.input\n"
        saved(folder / "Snakefile", f"include: {str(root / 'Snakefile')!r}\n{everything}")

    return build_once("with_parts", prepare)


@pytest.fixture
def checks(with_parts):
    rows = csv.DictReader((with_parts / "results/checks.csv").read_text().splitlines())
    return {row["file"]: (int(row["rows"]), int(row["problems"])) for row in rows}


@pytest.fixture
def report(with_parts, open_report):
    return open_report(with_parts / "results/report.html")


@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_gives_the_bowlers_of_the_files_themselves(with_parts, pinset, name):
    direct = pinset("bowlers", *sorted(with_parts.glob(f"{name}/*.csv")), "--name", "Bowler Z")
    assert len(direct.rows) >= 2
    assert (with_parts / f"results/bowlers/{name}/bowlers.csv").read_text() == direct.out
    log = (with_parts / f"logs/bowlers/{name}.log").read_text()
    for word in ("line ", "left out"):
        assert len(told(log, word)) == len(told(direct.err, word))


def test_a_row_of_several_games_is_checked_as_one_row(checks):
    assert checks["series.csv"] == (3, 1)


def test_a_league_and_its_schedule_each_have_their_own_problems(checks, with_parts):
    assert (checks["league.csv"], checks["schedule.csv"]) == ((4, 1), (3, 1))
    log = (with_parts / "logs/leagues/league.log").read_text()
    assert told(log, "schedule.csv ... line 4 ... 'T1'")


def test_a_triple_down_three_rows_is_listed_once(report):
    assert saved_rows(report.locator("#triples-1-counts"))[1] == ["down.csv", *"11021101"]
    _, *listed = saved_rows(report.locator("#triples-1-listed"))
    assert [row[:4] for row in listed] == [["6", "1111;\n1112;\n1121", "y", "no set"]]


def test_a_file_with_no_triples_has_counts_of_nought(report):
    assert saved_rows(report.locator("#triples-2-counts"))[1] == ["none.csv", *"00000"]
    assert report.locator("#triples-2-listed tbody tr").count() == 0


def test_a_long_list_keeps_its_problems_and_says_what_it_leaves_out(report):
    _, *listed = saved_rows(report.locator("#triples-3-listed"))
    assert (len(listed), listed[0][0], listed[-1][0]) == (500, "3", "502")
    assert told(report.locator("#triples-3-listed .note").inner_text(), "500 ... 601")
