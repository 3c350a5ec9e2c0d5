"""Workbooks, Parquet files and frames as input."""

import random
import re
import sys
import zipfile
from datetime import date

import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pinset import score_table

NOTES = [["Fees are due"]]
GAMES = [["bowler", "game"], ["Bowler A", "X" * 12]]
LEAGUE = [
    [],
    ["Tuesday league"],
    [],
    ["Bowler", "Date", "Game 1", "Game 2"],
    ["Zoë", date(2024, 1, 8), 150, 160],
    [],
    ["Bowler B", date(2024, 1, 8), 301, "abs"],
    ["Bowler C", date(2024, 1, 8), "#DIV/0!", 170],
]
"""What the files in data/workbooks hold too."""


def saved(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def edited(source, path, old, new):
    with zipfile.ZipFile(source) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return path


def names(message, *parts):
    return all(part in message for part in parts)


def refusal(run):
    assert (run.status, run.out) == (2, "")
    return run.err


@pytest.fixture(params=["xlsx", "xls", "ods"])
def league(request, data, tmp_path):
    if request.param == "xlsx":
        return saved(tmp_path / "league.xlsx", Notes=NOTES, Scores=LEAGUE)
    return data / "workbooks" / f"league.{request.param}"


def test_the_one_sheet_of_games_is_found_and_named(pinset, league):
    run = pinset("score", league)
    assert run.column("Bowler") == ["Zoë", "Bowler B", "Bowler C"]
    assert run.column("Date") == ["2024-01-08"] * 3
    assert run.column("Game 2") == ["160", "abs", "170"]
    assert run.column("score_2") == ["160", "", "170"]
    assert "'Scores'" in run.err


def test_messages_give_the_rows_of_the_sheet(pinset, league):
    assert re.search("row 7: .*'301'", pinset("score", league).err)
    told = pinset("inspect", league).err
    assert re.search("header.*'Scores', row 4\n", told)
    assert "'Scores', row 2\n" in told


def test_a_formula_that_failed_is_a_problem(pinset, league):
    run = pinset("score", league)
    assert (run.status, run.column("status_1")[2]) == (1, "invalid")
    assert re.search("row 8: .*'#(ERROR|DIV/0!)'", run.err)


def test_a_formula_with_no_stored_value_is_blank(pinset):
    run = pinset("score", saved("in.xlsx", Scores=[*LEAGUE[:5], ["Bowler B", None, "=75*2", 99]]))
    assert run.column("Game 1") == ["150", ""]


def test_several_sheets_of_games_need_a_choice(pinset):
    path = saved("in.xlsx", Notes=NOTES, Spring=GAMES, Autumn=[GAMES[0], ["Bowler B", "9-" * 10]])
    assert names(refusal(pinset("score", path)), "'Spring'", "'Autumn'", "--worksheet")
    assert pinset("score", path, "--worksheet", "autumn").column("score") == ["90"]


def test_a_worksheet_that_is_not_there_is_refused(pinset, league):
    message = refusal(pinset("score", league, "--worksheet", "Week 1"))
    assert names(message, "'Week 1'", "'Notes'", "'Scores'")


def test_only_a_workbook_has_worksheets(pinset):
    assert "--worksheet" in refusal(pinset("score", "--worksheet", "A", text="game\nX\n"))


def test_a_workbook_without_games_says_what_each_sheet_holds(pinset):
    path = saved("in.xlsx", Fruit=[["fruit", "price"], ["apple", 3]], Empty=[])
    message = refusal(pinset("score", path))
    assert names(message, "'Fruit'", "'fruit'", "'price'", "'Empty'")


def test_an_empty_sheet_is_passed_over_unless_it_is_chosen(pinset):
    path = saved("in.xlsx", Empty=[], Scores=GAMES)
    assert pinset("score", path).column("score") == ["300"]
    assert "'Empty'" in refusal(pinset("score", path, "--worksheet", "Empty"))


def test_a_sheet_with_only_a_header_gives_no_rows(pinset):
    run = pinset("score", saved("in.xlsx", Scores=GAMES[:1]))
    assert (run.status, run.rows) == (0, [])
    assert run.out.startswith("bowler,game,score,")


def test_columns_are_numbered_as_in_the_sheet(pinset):
    rows = [[None, "Spieler", "Erstes", "Zweites"], [None, "Bowler A", 150, 160]]
    run = pinset("bowlers", saved("in.xlsx", S=rows), "--role", "bowler=2", "--role", "game=3,4")
    assert (run.column("bowler"), run.column("average")) == (["Bowler A"], ["155"])


def test_a_blank_margin_moves_no_game_and_no_error(pinset):
    run = pinset("score", saved("in.xlsx", Scores=[[None, None, *row] for row in LEAGUE]))
    assert run.column("Game 1") == ["150", "301", "#DIV/0!"]
    assert run.column("score_2") == ["160", "", "170"]


def test_a_failed_formula_that_ods_stores_as_0_is_a_problem(pinset, data):
    text, zero = b'"string" office:string-value=""', b'"float" office:value="0"'
    path = edited(data / "workbooks/league.ods", "in.ods", text, zero)
    assert pinset("score", path).column("Game 1")[2] == "#ERROR"


def test_a_chart_is_passed_over(pinset):
    book = openpyxl.load_workbook(saved("in.xlsx", Scores=GAMES))
    book.create_chartsheet("Chart").add_chart(openpyxl.chart.BarChart())
    book.save("in.xlsx")
    assert pinset("score", "in.xlsx").column("score") == ["300"]


@pytest.mark.parametrize("share", [0, 0.01, 0.3, 0.5])
def test_a_workbook_cut_short_is_refused(pinset, league, tmp_path, share):
    whole, path = league.read_bytes(), tmp_path / f"cut{league.suffix}"
    path.write_bytes(whole[: int(share * len(whole))])
    assert "damaged" in refusal(pinset("score", path))


def test_any_damage_to_a_workbook_is_met_without_a_traceback(pinset, league, tmp_path):
    chance, path, statuses = random.Random(1), tmp_path / f"damaged{league.suffix}", set()
    for _ in range(40):
        damaged = bytearray(league.read_bytes())
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        path.write_bytes(damaged)
        run = pinset("inspect", path)
        assert "panicked" not in run.err
        statuses.add(run.status)
    assert statuses == {0, 2}


def test_text_under_a_workbooks_name_is_refused(pinset, tmp_path):
    (tmp_path / "in.xls").write_text("bowler,game\nA,X\n")
    assert ".csv" in refusal(pinset("score", "in.xls"))


def test_a_damaged_sheet_is_not_passed_over_for_another(pinset):
    path = saved("in.xlsx", Spring=GAMES, Autumn=LEAGUE)
    edited(path, path, b"<v>160</v></c></row>", b"<v>160</w></c></row>")
    assert names(refusal(pinset("score", path)), "'Autumn'", "damaged")
    assert pinset("score", path, "--worksheet", "Spring").column("score") == ["300"]


@pytest.mark.parametrize(
    ("megabytes", "packing"), [(25, zipfile.ZIP_STORED), (250, zipfile.ZIP_DEFLATED)]
)
def test_a_workbook_past_its_size_is_refused(pinset, megabytes, packing):
    path = saved("in.xlsx", Scores=GAMES)
    with (
        zipfile.ZipFile(path, "a", packing, compresslevel=1) as archive,
        archive.open("xl/media/picture.bmp", "w") as picture,
    ):
        picture.writelines([bytes(10**6)] * megabytes)
    assert f" {megabytes},000,000 bytes" in refusal(pinset("score", path))


def test_a_far_cell_is_refused_before_the_sheet_is_loaded(pinset):
    path = edited(saved("in.xlsx", Scores=GAMES), "far.xlsx", b'r="B2"', b'r="XFD1048576"')
    assert "20,000,000 cells" in refusal(pinset("score", path))


def test_only_filled_cells_count_towards_the_limit_in_ods(pinset, data):
    def with_rows_of(cell):
        row = (
            '<table:table-row table:number-rows-repeated="1000000">'
            f'<table:table-cell table:number-columns-repeated="1000"{cell}/></table:table-row>'
        )
        end = b"</table:table>"
        return edited(data / "workbooks/league.ods", "in.ods", end, row.encode() + end)

    assert len(pinset("score", with_rows_of("")).rows) == 3
    filled = with_rows_of(' office:value-type="float" office:value="1"')
    assert "20,000,000 cells" in refusal(pinset("score", filled))


@pytest.mark.parametrize("name", ["stray_cell", "far_cell"])
def test_a_stray_cell_is_pointed_out(pinset, data, name):
    message = refusal(pinset("bowlers", data / "sheets" / f"{name}.xlsx"))
    assert names(message, "row 1,048,576", "stray")


def with_rows(rows):
    """A workbook with this XML below its games."""
    rows = f"{rows}</sheetData>".replace("<x:row", '<x:row xmlns:x="urn:x"')
    return edited(saved("in.xlsx", Scores=GAMES), "more.xlsx", b"</sheetData>", rows.encode())


@pytest.mark.parametrize(
    ("rows", "row", "column"),
    [
        ('<row r="5"><c t="s" r="BAA5"><v>0</v></c></row>', 5, "1,379"),
        ('<x:row><x:c r="BAB3"><x:v>0</x:v></x:c></x:row>', 3, "1,380"),
        ("<x:row><x:c r = 'bab9' t='s'><x:v>0</x:v></x:c></x:row>", 9, "1,380"),
        ('<row r="7"/><row><c r="BAA8"/><c/><c><v>1</v></c></row>', 8, "1,381"),
        ('<row><c r="BAA9"><v>1</v></c></row><row><c r="A3"><v>1</v></c></row>', 9, "1,379"),
    ],
)
def test_a_sheet_is_measured_however_its_tags_are_written(pinset, rows, row, column):
    assert names(refusal(pinset("score", with_rows(rows))), f"row {row} ", f"column {column}")


def test_a_far_cell_with_only_a_style_is_no_part_of_the_sheet(pinset):
    path = with_rows('<row r="999999"><c r="ZZ999999" s="0"/><c r="BAA999999"></c></row>')
    assert pinset("score", path).column("score") == ["300"]


def test_a_sheet_past_a_limit_does_not_stop_another(pinset, data):
    book = data / "sheets/wide_notes_sheet.xlsx"
    for path in (book, edited(book, "in.xlsx", b'"Scores"', b'"Spring"')):  # by name, and by search
        run = pinset("bowlers", path)
        assert (run.status, run.column("games"), run.column("average")) == (0, ["3"], ["160"])
    assert "'Notes'" in run.err


def test_a_vast_sheet_in_ods_does_not_stop_another(pinset, data):
    vast = (
        b'<table:table table:name="Far"><table:table-row table:number-rows-repeated="1000000">'
        b"<table:table-cell table:number-columns-repeated='16000' office:value-type='float' "
        b"office:value='1'/></table:table-row></table:table>"
    )
    end = b"</office:spreadsheet>"
    unnamed = edited(data / "workbooks/league.ods", "spring.ods", b'"Scores"', b'"Spring"')
    run = pinset("score", edited(unnamed, "in.ods", end, vast + end))
    assert run.column("score_2") == ["160", "", "170"]
    assert "'Far'" in run.err


WEEK = [["Bowler", "Game 1", "Game 2"], ["Bowler A", 150, 160]]


def test_a_worksheet_for_each_week_is_one_table(pinset, data):
    run = pinset("score", data / "sheets/worksheet_per_week.xlsx", "--worksheet", "Week *")
    assert run.column("week") == ["Week 1", "Week 1", "Week 2", "Week 2"]
    run = pinset("bowlers", data / "sheets/worksheet_per_week.xlsx", "--worksheet", "Week *")
    assert (run.column("games"), sorted(run.column("average"))) == (["6", "6"], ["160", "165"])


def test_worksheets_are_matched_by_heading_and_problems_name_their_own_row(pinset):
    turned = [["Second night"], ["game 2", "BOWLER", "Game 1"], [301, "Bowler B", 99]]
    totals = [*WEEK, ["Total", 150, 160], WEEK[0]]
    run = pinset("score", saved("in.xlsx", W1=totals, W2=turned, W3=[]), "--worksheet", "w?")
    assert run.column("status_1") == ["total_only", "skipped", "skipped", "total_only"]
    assert (run.column("Bowler")[3], run.column("score_1")[3]) == ("Bowler B", "99")
    assert re.search("'W2', row 3: .*'301'", run.err)


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ([["Bowler", "Game 1", "Avg"], ["B", 1, 2]], "'Game 2', 'Avg'"),
        ([["Bowler", "Game 2", None, "Game 1"], ["B", 1, 2, 3]], "blank"),
    ],
)
def test_worksheets_with_other_columns_are_refused(pinset, other, cause):
    path = saved("in.xlsx", W1=WEEK, W2=other)
    assert cause in refusal(pinset("score", path, "--worksheet", "W*"))


def test_worksheets_with_dates_get_no_week(pinset):
    run = pinset("score", saved("in.xlsx", W1=LEAGUE, W2=LEAGUE), "--worksheet", "W*")
    assert len(run.rows) == 6
    assert "week" not in run.rows[0]


def test_worksheets_with_no_header_get_their_weeks(pinset):
    path = saved("in.xlsx", W1=GAMES[1:], W2=[["Bowler B", "9-" * 10]])
    run = pinset("score", path, "--worksheet", "W*")
    assert (run.column("week"), run.column("score")) == (["W1", "W2"], ["300", "90"])


def test_an_exact_name_wins_over_a_pattern(pinset):
    path = edited(saved("in.xlsx", W1=WEEK, W2=GAMES), "odd.xlsx", b'name="W2"', b'name="W?"')
    assert pinset("score", path, "--worksheet", "W?").column("score") == ["300"]


@pytest.mark.parametrize("label", [[], ["board"]])
def test_no_hand_runs_on_into_another_worksheet(pinset, label):
    rows = [["card", *label], *([f"{n} red full oval", *label] for n in "123")]
    run = pinset("boards", saved("in.xlsx", T1=rows, T2=rows[:3]), "--worksheet", "T*")
    assert run.column("sets") == ["1", "1", "1", "0", "0"]


def test_a_sheet_that_is_too_wide_is_refused(pinset):
    path = saved("in.xlsx", Scores=[GAMES[0], ["a"] * 1001])
    assert names(refusal(pinset("score", path)), "1,000 columns", "row 2 ", "column 1,001")


def test_parquet_has_no_encoding_to_get_wrong(pinset):
    pl.DataFrame({"bowler": ["Zoë"], "game": ["X"]}).write_parquet("in.parquet")
    assert pinset("score", "in.parquet", "--encoding", "cp1252").column("bowler") == ["Zoë"]


def test_parquet_keeps_its_types_and_may_hold_lists_of_pins(pinset):
    given = pl.DataFrame(
        {"lane": [7, None], "date": [date(2024, 1, 8)] * 2, "game": [[10] * 12, [10, 7, 3]]},
        schema_overrides={"lane": pl.Int8},
    )
    given.write_parquet("in.parquet")
    assert pinset("score", "in.parquet", "-o", "out.parquet").status == 0
    scored = pl.read_parquet("out.parquet")
    assert scored.select(given.columns).schema == given.schema
    assert scored.select(given.columns).rows() == given.rows()
    assert scored["score"].to_list() == [300, 30]
    assert pinset("score", "in.parquet").column("game")[1] == "10 7 3"


def test_parquet_may_have_metadata_that_is_not_text(pinset):
    pq.write_table(pa.table({"game": ["X" * 12]}, metadata={b"\xff": b"\xfe"}), "in.parquet")
    assert pinset("score", "in.parquet").column("score") == ["300"]


def test_a_missing_ball_in_a_list_is_a_problem(pinset):
    pl.DataFrame({"game": [[10, None, 3]]}).write_parquet("in.parquet")
    assert pinset("score", "in.parquet").column("status") == ["invalid"]


def test_parquet_with_no_rows_gives_a_header(pinset):
    pl.DataFrame(schema={"game": pl.String}).write_parquet("in.parquet")
    run = pinset("score", "in.parquet")
    assert (run.status, run.rows) == (0, [])
    assert run.out.startswith("game,score,")


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: whole[:-20],
        lambda whole: whole[:4] + b"\xff" * 30 + whole[34:],
        lambda whole: whole.replace(b"XX", b"\xff\xff"),
        lambda whole: whole.replace(b"game", b"g\xffme"),
    ],
    ids=["empty", "cut short", "overwritten", "in a cell", "in a name"],
)
def test_damaged_parquet_is_refused(pinset, tmp_path, damage):
    path = tmp_path / "in.parquet"
    pl.DataFrame({"game": ["X" * 12] * 50}).write_parquet(path, compression="uncompressed")
    path.write_bytes(damage(path.read_bytes()))
    assert "Parquet" in refusal(pinset("score", path))


def test_closed_standard_input_is_refused(pinset, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert names(refusal(pinset("score", "-")), "standard input", "closed")


@pytest.mark.parametrize("games", [["Erstes", "Zweites"], [2, 3], "Erstes,3"])
def test_a_frame_takes_roles_by_name_or_number(games):
    table = pl.DataFrame({"Wer": ["Bowler A"], "Erstes": [150], "Zweites": [160], "Summe": [311]})
    scored = score_table(table, roles={"bowler": "Wer", "game": games, "series": 4})
    assert scored.select("score_1", "score_2", "status_1").rows() == [(150, 160, "mismatch")]


def test_an_unknown_role_is_a_value_error():
    with pytest.raises(ValueError, match="'gaem'"):
        score_table(pl.DataFrame({"a": [150]}), roles={"gaem": "a"})
