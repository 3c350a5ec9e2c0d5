import csv
import random
import subprocess
import sys
import tempfile
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import fastexcel
import openpyxl
import polars as pl
import pytest

WIDE_SIGNS = "\uff1d\uff0b\uff0d\uff20"
TYPES = {
    "10 7 3": pl.Series([[10, 7, 3], None]),
    "9 ?": pl.Series([[9, None], None], dtype=pl.Array(pl.Int8, 2)),
    "10 | 7 3": pl.Series([[[10], [7, 3]], None]),
    "pins: 7 3, raw: \\xff": pl.Series([{"pins": [7, 3], "raw": b"\xff"}, None]),
    "a: 1": pl.Series([{"a": 1}, None], dtype=pl.Map(pl.String, pl.Int8)),
    "Zoë": pl.Series(["Zoë".encode(), None]),
    "ok": pl.Series(["ok", None], dtype=pl.Enum(["ok", "=bad"])),
    "lane": pl.Series(["lane", None], dtype=pl.Categorical),
    "1:30:00": pl.Series([timedelta(minutes=90), None]),
    "19:30:00": pl.Series([time(19, 30), None]),
    "2024-01-08 19:30:00+00:00": pl.Series([datetime(2024, 1, 8, 19, 30, tzinfo=UTC), None]),
    str(10**30): pl.Series([10**30, None], dtype=pl.Decimal(38, 0)),
    "NaN": pl.Series([float("nan"), None]),
}
TYPED = pl.DataFrame({f"c{place}": cells for place, cells in enumerate(TYPES.values())})


@pytest.fixture
def score(pinset):
    """Scores a table of any types, with a game added to each row."""

    def run(table, *arguments):
        table.with_columns(game=pl.lit("X")).write_parquet("in.parquet")
        return pinset("score", "in.parquet", "--column", "game", *arguments)

    return run


@pytest.fixture
def save(score):
    def saved(name, table):
        assert score(table, "-o", name).status == 0
        return Path(name)

    return saved


@pytest.fixture
def on_screen(score, monkeypatch):
    def lines(table):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        return score(table).out.splitlines()

    return lines


def csv_rows(path, **dialect):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, **dialect))


def worksheet(path):
    return openpyxl.load_workbook(path).active


@pytest.mark.parametrize(("name", "read"), [("t.csv", pl.read_csv), ("t.parquet", pl.read_parquet)])
def test_a_long_table_is_written_in_order(save, name, read):
    table = pl.DataFrame({"id": range(250_000)})
    assert read(save(name, table))["id"].equals(table["id"])


def test_a_table_of_no_rows_has_its_header(save, on_screen):
    table, names = pl.DataFrame(schema={"a": pl.String}), ["a", "game", "score"]
    assert [row[:3] for row in csv_rows(save("t.csv", table))] == [names]
    assert pl.read_parquet(save("t.parquet", table)).columns[:3] == names
    assert [list(row[:3]) for row in worksheet(save("t.xlsx", table)).values] == [names]
    assert [line.split()[:3] for line in on_screen(table)] == [names]


def test_every_type_is_shown_as_text(save, on_screen):
    rows = [row[: len(TYPES)] for row in csv_rows(save("t.csv", TYPED))]
    assert rows[1:] == [list(TYPES), [""] * len(TYPES)]
    assert list(worksheet(save("t.xlsx", TYPED)).values)[1][: len(TYPES)] == tuple(TYPES)
    assert " ".join(on_screen(TYPED)[1].split()).startswith(" ".join(TYPES))


def test_parquet_keeps_types(save):
    found = pl.read_parquet(save("t.parquet", TYPED))
    kept = TYPED.drop(pl.selectors.enum(), pl.selectors.categorical())
    assert found.select(kept.columns).schema == kept.schema
    assert found.select(kept.columns).equals(kept)
    assert found.schema["status"] == pl.String


@pytest.mark.parametrize(
    ("cell", "field"),
    [
        ("a;=1+1", '"a;\'=1+1"'),
        ("a\t=1+1", '"a\t\'=1+1"'),
        ("a\n@b", '"a\n\'@b"'),
        ("a; -cmd()", '"a; \'-cmd()"'),
        ("\t=1", "\"'\t'=1\""),
        *((f"{sign}1+1", f"'{sign}1+1") for sign in WIDE_SIGNS),
        ("9-;X", '"9-;X"'),
        ("X;-/;--;-9", '"X;-/;--;-9"'),
        ("X\t-/\tX", '"X\t-/\tX"'),
        ("O'Neil-Ray", "O'Neil-Ray"),
    ],
)
def test_csv_cells_and_names_are_escaped(score, cell, field):
    for dtype in (pl.String, pl.Enum([cell])):
        written = score(pl.Series(cell, [cell], dtype=dtype).to_frame()).out
        assert written.startswith(f"{field},game,")
        assert f"\n{field},X,10," in written


def test_an_escaped_heading_is_known_by_its_own_name(pinset):
    scored = pinset("score", "--column", "=a;=b", text='id,"=a;=b"\n1,X\n').out
    assert pinset("score", "--column", "=a;=b", text=scored).column("score") == ["10"]


@pytest.mark.parametrize("separator", ";\t\r\n")
def test_one_formula_far_down_a_column_is_found(save, separator):
    path = save("t.csv", pl.DataFrame({"a": ["a,b", ""] * 500 + [f"a{separator}=1"]}))
    assert [row[0] for row in csv_rows(path)] == ["a", *["a,b", ""] * 500, f"a{separator}'=1"]


def test_no_separator_uncovers_a_formula_and_escaping_twice_changes_nothing(save):
    pick = random.Random(0)
    pieces = [*'=+@;\t\r\n", a', "-cmd", *WIDE_SIGNS.replace("\uff0d", "")]
    cells = ["".join(pick.choices(pieces, k=pick.randint(1, 6))) for _ in range(4000)]
    path = save("t.csv", pl.DataFrame({"a": cells[::2], "b": cells[1::2]}))
    for separator in ",;\t":
        found = [cell for row in csv_rows(path, delimiter=separator) for cell in row]
        assert not [cell for cell in found if cell.lstrip().startswith((*"=+-@", *WIDE_SIGNS))]
    rows = [row[:2] for row in csv_rows(path)[1:]]
    assert [cell.replace("'", "") for row in rows for cell in row] == cells
    again = save("again.csv", pl.DataFrame(rows, ["a", "b"], orient="row"))
    assert again.read_bytes() == path.read_bytes()


def test_a_workbook_takes_text_as_a_number_or_date_only_if_it_comes_back(save):
    numbers = {"150": 150, "12.5": 12.5, "-9": -9, "0": 0, "9" * 15: 10**15 - 1}
    dates = {
        "2024-01-08 00:00:00": datetime(2024, 1, 8),
        "2024-01-08 19:30:07": datetime(2024, 1, 8, 19, 30, 7),
    }
    texts = ["007", "1e5", "+1", "-0", "1.50", "9" * 16, "1\n", "2024-02-30", "1899-01-01", "7/2"]
    texts += ["=1+1", "{=1+1}", "https://example.org", "<r><t>a</t></r>", " Zoë ", "true"]
    cells = [*numbers, *dates, *texts]
    path = save("t.xlsx", pl.DataFrame({"=a": cells}))
    column = worksheet(path)["A"]
    assert [cell.value for cell in column] == ["=a", *numbers.values(), *dates.values(), *texts]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in column)
    back = fastexcel.read_excel(path).load_sheet(0, dtypes="string").to_polars()
    assert back.to_series().to_list() == cells


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (2**53, 2**53),
        (2**53 + 1, "9007199254740993"),
        (-(2**53) - 1, "-9007199254740993"),
        (1e-20, 1e-20),
        (float("inf"), "inf"),
        (Decimal("12.50"), 12.5),
        (Decimal("100.00"), 100),
        (True, True),
        ("2024-01-08", datetime(2024, 1, 8)),
        (date(2024, 1, 8), datetime(2024, 1, 8)),
        (datetime(2024, 1, 8, 19, 30), datetime(2024, 1, 8, 19, 30)),
    ],
)
def test_a_workbook_keeps_each_value_exactly(save, value, expected):
    found = worksheet(save("t.xlsx", pl.DataFrame({"a": [value]})))["A2"].value
    assert (found, type(found)) == (expected, type(expected))


def test_a_workbook_has_a_bold_frozen_header_and_columns_that_fit(save):
    table = pl.DataFrame({"n": [1], "marks": ["X " * 12], "note": ["long " * 100]})
    sheet = worksheet(save("t.xlsx", table))
    assert (sheet.freeze_panes, sheet["A1"].font.b, sheet["A2"].font.b) == ("A2", True, False)
    assert [int(sheet.column_dimensions[column].width) for column in "ABC"] == [6, 26, 62]


@pytest.mark.parametrize(
    ("cells", "parts"),
    [
        (["a"] * 4, ["3 rows"]),
        (["x" * 32_767, "🎳" * 16_384], ["32,767 characters", "row 3, column 1"]),
    ],
    ids=["rows", "characters"],
)
def test_what_a_worksheet_cannot_hold_is_refused_and_leaves_no_file(
    score, tmp_path, monkeypatch, cells, parts
):
    monkeypatch.setattr("pinset.files.worksheets.MOST_ROWS", 3)  # a million take a minute
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    run = score(pl.DataFrame({"a": cells}), "-o", "t.xlsx")
    assert run.status == 2
    assert all(part in run.err for part in parts)
    assert [path.name for path in tmp_path.iterdir()] == ["in.parquet"]


def test_writing_csv_loads_no_other_formats_library(root):
    command = [sys.executable, "-X", "importtime", "-m", "pinset", "score", "examples/games.csv"]
    loaded = subprocess.run(command, cwd=root, capture_output=True, text=True).stderr
    assert "polars" in loaded
    assert "xlsxwriter" not in loaded


def test_a_terminal_aligns_wide_characters_and_numbers(on_screen):
    family = "👩\u200d👩\u200d👧"
    names = ["Bowler A", "山田", family, "q\u0301", "\uff21"]
    lines = on_screen(pl.DataFrame({"bowler": names, "lane": [12, 9, None, 1, 3]}))
    assert [line.partition("  X")[0] for line in lines[1:]] == [
        "Bowler A    12",
        "山田         9",
        family + " " * 12,
        "q\u0301            1",
        "\uff21           3",
    ]
    assert lines[0].startswith("bowler    lane  game")


def test_a_long_table_on_a_terminal_has_one_header_and_keeps_its_widths(on_screen):
    lines = on_screen(pl.DataFrame({"bowler": ["Bowler A"] * 60_000 + ["B"]}))
    assert len(lines) == 60_002
    assert {line.index("X") for line in lines[1:]} == {lines[0].index("game")}


def test_no_control_reaches_a_terminal(pinset, on_screen):
    text = "a\x1b\x9b\u061c\u200f\u2028\u202a\u202e\u2066\u2069\ufff9b"
    shown = "a" + " " * 10 + "b"
    told = pinset("score", text="game\nX\n" + "".join(f"Q{c}Q\n" for c in text[1:-1])).err
    assert told.count("'Q Q'") >= 9  # the separator of lines only parts two balls
    assert told.replace("\n", "").isprintable()
    assert [line[:12] for line in on_screen(pl.DataFrame({text: [text]}))] == [shown, shown]


def test_joiners_in_names_and_emoji_survive(pinset, on_screen):
    text = "\u0645\u06cc\u200c\u0631👩\u200d🚀🏴\U000e0067\U000e0062\U000e007f"
    assert f"'{text}'" in pinset("score", text=f"bowler,game 1\nA,150\nB,99\nC,{text}").err
    assert on_screen(pl.DataFrame({"a": [text]}))[1].startswith(text)


@pytest.mark.parametrize(
    ("command", "heading", "cell"), [("score", "game", "X 7/"), ("sets", "card", "1 red full oval")]
)
def test_rows_are_counted_before_a_worksheet_is_begun(
    pinset, monkeypatch, chunks_of, command, heading, cell
):
    chunks_of(20)
    monkeypatch.setattr("pinset.files.worksheets.MOST_ROWS", 30)
    text = f"{heading}\n" + f"{cell}\n" * 30 + "\n" * 9
    assert pinset(command, "-o", "t.xlsx", text=text).status == 0
    assert pl.read_excel("t.xlsx")[heading].to_list() == [cell] * 30

    monkeypatch.delattr("pinset.files.worksheets.workbook_writer")
    run = pinset(command, "-o", "t.xlsx", text=text + f"{cell}\n" * 3)
    assert run.status == 2
    assert "30 rows" in run.err
