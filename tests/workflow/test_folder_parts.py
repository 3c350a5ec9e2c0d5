"""What the jobs of a folder call, without Snakemake."""

from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

from pinset.bowlers.history import read_history
from pinset.cards.judge import validate_file
from pinset.files.errors import InputError
from pinset.files.output import Destination
from pinset.games.scoring import score_file
from pinset.leagues.tables import read_league
from pinset.options import read_options
from pinset.pages import triples
from pinset.pages.mending import checked_files
from pinset.pipeline.checks import check_of_games
from pinset.pipeline.folders import files_matching, is_pattern
from pinset.pipeline.gathering import gather_history, store_games
from pinset.pipeline.report import triples_tables


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, text=""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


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
        (["a/x.csv", "b/X.xlsx"], "a/x.csv and b/X.xlsx would both give the result"),
        (["a/{x}.csv"], "has a brace"),
        (["a/x\ny.csv"], "cannot be printed"),
        (["results/x.csv"], "no file matches .* outside results, which the workflow writes"),
    ],
)
def test_a_pattern_is_refused_with_the_cause(names, message):
    for name in names:
        saved(name)
    with pytest.raises(InputError, match=message):
        files_matching(Path("*/*"), ["results"])


FOLDERS = {
    "dates that settle one another": [
        "bowler,date,game\nB,13/2/2026,XXXXXXXXXXXX\nA,,abs\n,,XXXXXXXXXXXX\nTotal,,300\n",
        "bowler,date,game\nC,3/2/2026,9-9-9-9-9-9-9-9-9-9-\nb,3/2/2026,7/ 8\nb,3/2/2026,0\n",
    ],
    "series in weeks": [
        "name,week,game 1,game 2\nA,Wk 2,150,160\nA,Wk 2,170,400\nB,Wk 2,abs,99\n",
        "name,week,game 1,game 2\nB,Wk 1,101,102\n",
    ],
    "no times, and an empty file": ["score\n120\n130\n", "game\n", "bowler,score\nA,140\n"],
}


@pytest.mark.parametrize("texts", FOLDERS.values(), ids=FOLDERS)
def test_stored_games_give_the_history_of_the_files_themselves(texts):
    options = read_options(name="Bowler Z")
    files = [saved(f"{n}.csv", text) for n, text in enumerate(texts)]
    direct = read_history(files, options)
    for file in files:
        store_games(file, options, f"{file}.parquet")
        Path(file).unlink()
    gathered = gather_history([f"{file}.parquet" for file in files], options)
    assert gathered.names.to_list() == direct.names.to_list()
    for table in ("games", "balls", "left_out"):
        assert_frame_equal(getattr(gathered, table), getattr(direct, table))
    told = [
        str(tally).replace("in order of name", "in the order given") for tally in gathered.tallies
    ]
    assert told == list(map(str, direct.tallies))


def test_a_row_of_several_games_is_checked_as_one_row():
    file = saved("a.csv", "name,game 1,game 2,game 3\nA,150,160,170\nB,400,401,100\nC,90,80,70\n")
    tally = score_file(file, Destination("out.csv"), read_options())
    assert check_of_games("a", tally, "out.csv")[3:5] == (3, 1)


def test_a_league_and_its_schedule_each_have_their_own_problems():
    rows = "1,T1,A,150,160\n1,T2,B,400,401\n1,T3,C,120,130\n1,T4,D,110,100\n"
    sheet = saved("a.csv", f"week,team,bowler,game 1,game 2\n{rows}")
    schedule = saved("b.csv", "week,team,opponent\n1,T1,T2\n1,T3,T4\n1,T1,T4\n")
    scores, matches = checked_files(*read_league(sheet, read_options(schedule=schedule)))
    assert (scores[:3], matches[:3]) == (("a.csv", 4, 1), ("b.csv", 3, 1))
    assert matches[3].startswith("line 4: 'T1' plays twice")


def reviewed(text):
    validate_file(saved("a.csv", text), Destination("out.csv"), read_options())
    return triples.review("a.csv", read_options(), "out.csv")


def test_a_triple_down_three_rows_is_listed_once():
    review = reviewed("card,reason\n1111,a\n2222,b\n0000,c\n\n1111,d\n1112,e\n1121,f\n")
    assert review["counts"] == [2, 1, 1, 0, 0]
    assert [row[:3] for row in review["listed"]] == [("6", "1111;\n1112;\n1121", "no set")]


def test_a_file_with_no_triples_has_counts_of_nought():
    assert reviewed("card1,card2,card3\n") == {"counts": [0] * 5, "to_list": 0, "listed": []}


def test_a_long_list_keeps_its_problems_and_says_what_it_leaves_out(monkeypatch):
    monkeypatch.setattr(triples, "MOST_OF_A_FILE", 2)
    review = reviewed("card1,card2,card3\n" + "1111,1112,1121\n" * 3 + "1111,2222,what\n")
    assert [row[0] for row in review["listed"]] == ["2", "5"]
    assert "These are 2 of 4" in triples_tables([("a.csv", review)])[1]["note"]
