"""An output replaces only what pinset could have written, and results are never read as games."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import polars as pl
import pytest

import pinset as library
from messages import is_refused, told
from pinset import cli
from pinset.files.own_tables import holds_results
from pinset.option_values import OUTPUT
from pinset.options import FLAG, LEAGUE_TABLES, declared
from pinset.replacing import why_not_own

DATA = Path(__file__).parents[1] / "data"
KEPT = DATA / "fourth_release"
POSTING = KEPT / "written/posting.xlsx"
NIGHT = "Bowler,Game 1,Game 2,Game 3\nBowler A,150,160,170\n"
TRIPLE = "card1,card2,card3\n1 red full oval,2 red full ovals,3 red full ovals\n"
LEAGUE = "Week,Team,Bowler,Game 1\n1,Cats,Bowler A,150\n1,Dogs,Bowler B,160\n"
WITH_PASSWORD = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)
"""An encrypted workbook is no archive, but a compound file, which begins like this."""

TABLE_ENDINGS = [".csv", ".xlsx", ".parquet"]
WRITERS = {
    ("score", "-o"): (NIGHT, [], TABLE_ENDINGS),
    ("inspect", "-o"): (NIGHT, [], TABLE_ENDINGS),
    ("bowlers", "-o"): (NIGHT, [], TABLE_ENDINGS),
    ("bowlers", "--forecast"): (NIGHT, [], TABLE_ENDINGS),
    ("league", "-o"): (LEAGUE, [], TABLE_ENDINGS),
    ("report", "-o"): (NIGHT, [], [".html"]),
    ("sets", "-o"): (TRIPLE, [], TABLE_ENDINGS),
    ("boards", "-o"): (TRIPLE, [], TABLE_ENDINGS),
    ("ways", "-o"): (None, ["20", "--frames", "2"], TABLE_ENDINGS),
    ("distribution", "-o"): (None, ["--frames", "1"], TABLE_ENDINGS),
    ("distribution", "--chart"): (None, ["--frames", "1"], [".svg", ".png", ".html"]),
}
"""For each option that writes a file: its command's input, other arguments, and endings."""
WAYS_TO_WRITE = [(*key, ending) for key, (*_, endings) in WRITERS.items() for ending in endings]
EARLIER = {
    ".csv": DATA / "second_release/distribution.csv",
    ".xlsx": DATA / "second_release/written/league.xlsx",
    ".parquet": DATA / "first_release/cell.parquet",
    ".html": DATA / "first_release/report_start.html",
}


def workbook(**worksheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, text in worksheets.items():
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def users_file(ending):
    if ending == ".xlsx":
        return workbook(standings="Place,Team,Points\n1,Cats,4")
    if ending == ".parquet":
        pl.DataFrame({"bowler": ["A"], "score": [150]}).write_parquet(saved := io.BytesIO())
        return saved.getvalue()
    return b"<!doctype html><h1>Our club</h1>" if ending == ".html" else NIGHT.encode()


def test_the_matrix_has_every_option_that_writes():
    options = {
        (command, option.flags[0])
        for command in cli.COMMANDS
        for option in declared(command, FLAG)
        if option.kind is OUTPUT
    }
    assert options == WRITERS.keys()


@pytest.mark.parametrize(("command", "flag", "ending"), WAYS_TO_WRITE)
def test_each_option_meets_each_kind_of_file(pinset, command, flag, ending):
    text, arguments, _ = WRITERS[command, flag]
    out = Path("out" + ending)

    def write(*more):
        return pinset(command, *arguments, flag, out, *more, text=text)

    def is_replaced(content, *more):
        out.write_bytes(content)
        return write(*more).status == 0 and out.read_bytes() != content

    def is_kept(content, *more, why="--force"):
        out.write_bytes(content)
        return is_refused(write(*more), f"{out} ... {why}") and out.read_bytes() == content

    assert is_replaced(b"")
    assert write().status == 0  # over its own output
    if ending in EARLIER:
        assert is_replaced(EARLIER[ending].read_bytes())
    assert is_kept(users_file(ending))
    assert is_kept(WITH_PASSWORD)
    assert is_replaced(users_file(ending), "--force")
    book = (KEPT / "book.xlsx").read_bytes()
    assert is_kept(book, why="book") and is_kept(book, "--force", why="book")
    if text:
        out.write_bytes(before := users_file(ending))
        run = pinset(command, out, flag, out, "--force")
        assert is_refused(run, "is the input") and out.read_bytes() == before


@pytest.mark.parametrize("table", LEAGUE_TABLES)
@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_each_table_of_a_league_is_known_for_results(pinset, table, ending):
    out = "out" + ending
    assert pinset("league", KEPT / "book.xlsx", "--table", table, "-o", out).status == 0
    assert why_not_own(out) is None and holds_results(out)


def test_each_table_and_page_of_a_build_is_known(built):
    endings = (".csv", ".parquet", ".xlsx", ".html", ".svg", ".png")
    files = [path for path in (built / "results").rglob("*") if path.suffix in endings]
    # A list of bowlers and scores holds games, and could as well be a user's.
    files = [f for f in files if f.name != "scores.parquet" and "_stored" not in f.parts]
    assert len(files) > 30 and [file for file in files if why_not_own(file)] == []


def test_the_outputs_of_earlier_releases_are_pinsets_own():
    patterns = ["*_release/written/*", "*_release/scored.*", "first_release/*.parquet"]
    files = [file for pattern in patterns for file in DATA.glob(pattern)]
    files += DATA.glob("first_release/*.csv")
    assert len(files) > 40 and [file for file in files if why_not_own(file)] == []


@pytest.mark.parametrize(
    "flags", [["--rules=fivepin"], ["--rules=candlepin"], ["--rules=world"], ["--pins=4"], []]
)
def test_a_list_of_ways_is_known_under_any_rules(pinset, flags):
    assert pinset("ways", 12, "--frames=3", *flags, "-o", "ways.csv").status == 0
    assert len(pl.read_csv("ways.csv")) > 1 and why_not_own("ways.csv") is None


@pytest.mark.parametrize(
    "text",
    [
        "bowler,score\nA,150\n",
        "bowler,game,score,status\nA,X,10,partial\n",
        "Bowler,Score,Probability\nA,150,0.1\n",
        "bowler,score,probability,note\nA,150,0.1,mine\n",
        "bowler,score,probability\nA,150,0.1,mine\n",
        "game,score,status,strikes,spares,max_possible,percentile,problem,paid\n",
        "game\n150\n160\n",
        "game\nX X X X X X X X X XXX\n9- 9- 9- 9- 9- 9- 9- 9- 9- 9-\n",
        "Our night\n" + "x" * 300_000,
    ],
    ids=lambda text: text[:40],
)
def test_a_table_that_only_resembles_pinsets_is_kept(pinset, text):
    Path("mine.csv").write_text(text)
    assert is_refused(pinset("ways", 300, "-o", "mine.csv"), "mine.csv ... --force")
    assert Path("mine.csv").read_text() == text


def test_a_forecast_taken_for_a_switch_spares_the_first_night(pinset):
    for name in ("1.csv", "2.csv"):
        Path(name).write_text(NIGHT)
    assert is_refused(pinset("bowlers", "--forecast", "1.csv", "2.csv"), "1.csv")
    assert Path("1.csv").read_text() == NIGHT


def test_a_book_over_the_size_limit_is_still_a_book(pinset, monkeypatch):
    monkeypatch.setattr("pinset.files.workbooks.MAX_BYTES", 100)
    shutil.copyfile(KEPT / "book.xlsx", "big.xlsx")
    assert is_refused(pinset("league", "-o", "big.xlsx", "--force", text=LEAGUE), "book")


def add_worksheet(book):
    book.create_sheet("Prize fund").append(["Cats", 120])


def add_column(book):
    book["bowlers"].cell(1, book["bowlers"].max_column + 1, "Paid")


def add_note(book):
    book["standings"]["T3"] = "owes 20"


def add_comment(book):
    book["standings"]["B2"].comment = openpyxl.comments.Comment("owes 20", "")


def empty(name):
    return lambda book: book[name].delete_rows(1, book[name].max_row)


def posting_after(change):
    book = openpyxl.load_workbook(POSTING)
    change(book)
    book.save("week.xlsx")
    return Path("week.xlsx").read_bytes()


@pytest.mark.parametrize(
    "change", [add_worksheet, add_column, add_note, add_comment, empty("recap")]
)
def test_a_posting_that_someone_has_worked_on_is_kept(pinset, change):
    before = posting_after(change)
    post = "league", KEPT / "book.xlsx", "-o", "week.xlsx"
    assert is_refused(pinset(*post), "week.xlsx") and Path("week.xlsx").read_bytes() == before
    assert pinset(*post, "--force").status == 0


@pytest.mark.parametrize("change", [lambda book: None, empty("wall")])
def test_a_posting_that_was_saved_again_is_replaced(pinset, change):
    posting_after(change)
    assert pinset("league", KEPT / "book.xlsx", "-o", "week.xlsx").status == 0


def test_a_week_of_twenty_digits_is_posted_as_text(pinset):
    week = "12345678901234567890"
    run = pinset("league", "-o", "week.xlsx", text=LEAGUE.replace("\n1,", f"\n{week},"))
    assert run.status == 0 and openpyxl.load_workbook("week.xlsx")["matches"]["A2"].value == week


def test_where_files_have_no_numbers_only_the_input_is_the_input(pinset, monkeypatch):
    stat = os.stat

    def without_number(*arguments, **keywords):
        mode, _, *rest = stat(*arguments, **keywords)
        return os.stat_result([mode, 0, *rest])

    Path("out.csv").touch()
    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", without_number)
        assert Path("out.csv").stat().st_ino == 0
        assert pinset("score", "-o", "out.csv", text=NIGHT).status == 0
        assert is_refused(pinset("score", "out.csv", "-o", "./out.csv"), "is the input")


@pytest.mark.parametrize(("profile", "has_flag"), [("cores: 1", False), ("retries: 1", True)])
def test_a_build_leaves_the_cores_to_a_profile_that_has_them(
    pinset, monkeypatch, profile, has_flag
):
    Path("mine").mkdir()
    Path("mine/config.yaml").write_text(profile)
    monkeypatch.setenv("SNAKEMAKE_PROFILE", str(Path("mine").resolve()))
    commands = []
    monkeypatch.setattr(os, "execv", lambda _, command: sys.exit(commands.append(command)))
    monkeypatch.setattr(subprocess, "call", lambda command, env: commands.append(command))
    pinset("build")
    assert ("--cores" in commands[0]) == has_flag


# Results are not games.


@pytest.mark.parametrize("ending", TABLE_ENDINGS)
@pytest.mark.parametrize("is_expanded", [False, True])
def test_a_pattern_passes_over_a_forecast(pinset, ending, is_expanded):
    forecast = "forecast" + ending
    first = pinset("bowlers", "--forecast", forecast, text=NIGHT)
    files = [forecast, "in.csv"] if is_expanded else ["*.*"]
    again = pinset("bowlers", *files, "--forecast", forecast)
    assert (again.status, again.out, again.column("games")) == (0, first.out, ["3"])
    assert told(again.err, f"{forecast} ... not read")


@pytest.mark.parametrize("command", ["score", "inspect", "bowlers", "odds", "league"])
@pytest.mark.parametrize("name", ["forecast.parquet", "recap.csv", "posting.xlsx"])
def test_results_given_alone_are_refused(pinset, command, name):
    assert is_refused(pinset(command, KEPT / "written" / name), f"{name} ... results")


def test_results_are_known_after_a_spreadsheet_has_saved_them(pinset):
    text = "\ufeffbowler;score;probability\r\nA;150;0,1\r\n"
    assert is_refused(pinset("bowlers", text=text), "results") and holds_results("in.csv")
    assert is_refused(pinset("bowlers", text="My forecast\n" + text[1:]), "results")


def test_the_api_reads_no_results():
    forecast = KEPT / "written/forecast.parquet"
    for table in (forecast, pl.read_parquet(forecast)):
        with pytest.raises(ValueError, match="results"):
            library.bowlers_table(table)


def test_a_scored_file_is_read_and_a_leagues_own_schedule_serves_as_one(pinset):
    assert pinset("score", "-o", "scored.csv", text=NIGHT).status == 0
    assert pinset("bowlers", "scored.csv").column("games") == ["3"]
    schedule = KEPT / "written/schedule.csv"
    assert pinset("league", KEPT / "book.xlsx", "--schedule", schedule).status == 0


def test_telling_results_loads_no_polars():
    files = [str(POSTING), str(KEPT / "written/recap.csv"), str(KEPT / "written/forecast.parquet")]
    program = (
        "import sys; from pinset.files.own_tables import holds_results; "
        f"assert all(map(holds_results, {files})) and 'polars' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
