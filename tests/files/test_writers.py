import csv
import io
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import fastexcel
import openpyxl
import polars as pl
import pytest

from pinset.files import worksheets as workbook
from pinset.files.cells import quoted
from pinset.files.errors import InputError, printable
from pinset.files.output import Destination, table_writer
from pinset.files.writers import terminal_writer, unescaped

WIDE_SIGNS = "\uff1d\uff0b\uff0d\uff20"
TYPES = {
    "10 7 3": pl.Series([[10, 7, 3], None]),
    "9 ?": pl.Series([[9, None], None], dtype=pl.Array(pl.Int8, 2)),
    "10 | 7 3": pl.Series([[[10], [7, 3]], None]),
    "pins: 7 3, raw: 0xff": pl.Series([{"pins": [7, 3], "raw": b"\xff"}, None]),
    "key: a, value: 1": pl.Series([{"a": 1}, None], dtype=pl.Map(pl.String, pl.Int8)),
    "Zoë": pl.Series(["Zoë".encode(), None]),
    "ok": pl.Series(["ok", None], dtype=pl.Enum(["ok", "=bad"])),
    "lane": pl.Series(["lane", None], dtype=pl.Categorical),
    "1h 30m": pl.Series([timedelta(minutes=90), None]),
    "19:30:00": pl.Series([time(19, 30), None]),
    "2024-01-08 19:30:00+00:00": pl.Series([datetime(2024, 1, 8, 19, 30, tzinfo=UTC), None]),
    str(10**30): pl.Series([10**30, None], dtype=pl.Int128),
    "NaN": pl.Series([float("nan"), None]),
}
TYPED = pl.DataFrame({f"c{place}": cells for place, cells in enumerate(TYPES.values())})


def save(path, table, names=None):
    with table_writer(Destination(path), names or table.columns) as writer:
        writer(table)
    return path


def csv_rows(path, **dialect):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, **dialect))


def worksheet(path):
    return openpyxl.load_workbook(path).active


def on_screen(*chunks):
    screen = io.StringIO()
    with terminal_writer(screen, chunks[0].columns) as writer:
        for chunk in chunks:
            writer(chunk)
    return screen.getvalue().splitlines()


@pytest.mark.parametrize(
    ("name", "read"),
    [("t.csv", pl.read_csv), ("t.parquet", pl.read_parquet), ("t.xlsx", pl.read_excel)],
)
def test_chunks_prepared_on_threads_are_written_in_order(tmp_path, name, read):
    table = pl.DataFrame({"n": range(500), "bowler": [f"Bowler {n}" for n in range(500)]})
    with table_writer(Destination(tmp_path / name), table.columns) as writer:
        with ThreadPoolExecutor(4) as pool:
            prepared = list(pool.map(writer.prepare, reversed(list(table.iter_slices(7)))))
        for write in reversed(prepared):
            write()
    assert read(tmp_path / name).equals(table)


def test_a_table_of_no_chunks_has_its_header(tmp_path):
    for name in ("t.csv", "t.parquet", "t.xlsx"):
        with table_writer(Destination(tmp_path / name), ["a", "b"]):
            pass
    assert csv_rows(tmp_path / "t.csv") == [["a", "b"]]
    assert pl.read_parquet(tmp_path / "t.parquet").columns == ["a", "b"]
    assert list(worksheet(tmp_path / "t.xlsx").values) == [("a", "b")]


def test_every_type_is_shown_as_text(tmp_path):
    assert csv_rows(save(tmp_path / "t.csv", TYPED))[1:] == [list(TYPES), [""] * len(TYPES)]
    assert list(worksheet(save(tmp_path / "t.xlsx", TYPED)).values)[1] == tuple(TYPES)
    assert on_screen(TYPED)[1].split() == " ".join(TYPES).split()


def test_parquet_keeps_types_and_an_enum_becomes_text(tmp_path):
    expected = TYPED.cast({pl.selectors.enum(): pl.String, pl.Int128: pl.Decimal(38, 0)})
    found = pl.read_parquet(save(tmp_path / "t.parquet", TYPED))
    assert found.schema == expected.schema
    assert found.equals(expected)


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
def test_csv_cells_and_names_are_escaped_and_can_be_restored(tmp_path, cell, field):
    for dtype in (pl.String, pl.Enum([cell])):
        path = save(tmp_path / "t.csv", pl.Series([cell], dtype=dtype).to_frame("c"), [cell])
        assert path.read_bytes().decode() == f"{field}\n{field}\n"
    assert unescaped(csv_rows(path)[1][0]) == cell


@pytest.mark.parametrize("separator", ";\t\r\n")
def test_one_formula_far_down_a_column_is_found(tmp_path, separator):
    path = save(tmp_path / "t.csv", pl.DataFrame({"a": ["a,b", ""] * 500 + [f"a{separator}=1"]}))
    assert path.read_bytes().decode() == "a\n" + '"a,b"\n""\n' * 500 + f'"a{separator}\'=1"\n'


def test_no_separator_uncovers_a_formula_and_escaping_twice_changes_nothing(tmp_path):
    pick = random.Random(0)
    pieces = [*'=+@;\t\r\n", a', "-cmd", *WIDE_SIGNS.replace("\uff0d", "")]
    cells = ["".join(pick.choices(pieces, k=pick.randint(1, 6))) for _ in range(4000)]
    path = save(tmp_path / "t.csv", pl.DataFrame({"a": cells[::2], "b": cells[1::2]}))
    for separator in ",;\t":
        found = [cell for row in csv_rows(path, delimiter=separator) for cell in row]
        assert not [cell for cell in found if cell.lstrip().startswith((*"=+-@", *WIDE_SIGNS))]
    rows = csv_rows(path)[1:]
    assert [unescaped(cell) for row in rows for cell in row] == cells
    again = save(tmp_path / "again.csv", pl.DataFrame(rows, ["a", "b"], orient="row"))
    assert again.read_bytes() == path.read_bytes()


def test_a_workbook_takes_text_as_a_number_or_date_only_if_it_comes_back(tmp_path):
    numbers = {"150": 150, "12.5": 12.5, "-9": -9, "0": 0, "9" * 15: 10**15 - 1}
    dates = {
        "2024-01-08 00:00:00": datetime(2024, 1, 8),
        "2024-01-08 19:30:07": datetime(2024, 1, 8, 19, 30, 7),
    }
    texts = ["007", "1e5", "+1", "-0", "1.50", "9" * 16, "1\n", "2024-02-30", "1899-01-01", "7/2"]
    texts += ["=1+1", "{=1+1}", "https://example.org", "<r><t>a</t></r>", " Zoë ", "true"]
    cells = [*numbers, *dates, *texts]
    path = save(tmp_path / "t.xlsx", pl.DataFrame({"=a": cells}))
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
def test_a_workbook_keeps_each_value_exactly(tmp_path, value, expected):
    found = worksheet(save(tmp_path / "t.xlsx", pl.DataFrame({"a": [value]})))["A2"].value
    assert (found, type(found)) == (expected, type(expected))


def test_a_workbook_has_a_bold_frozen_header_and_columns_that_fit(tmp_path):
    table = pl.DataFrame({"n": [1], "game": ["X " * 12], "note": ["long " * 100]})
    sheet = worksheet(save(tmp_path / "t.xlsx", table))
    assert (sheet.freeze_panes, sheet["A1"].font.b, sheet["A2"].font.b) == ("A2", True, False)
    assert [int(sheet.column_dimensions[column].width) for column in "ABC"] == [6, 26, 62]


def test_what_a_worksheet_cannot_hold_is_refused_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    path = tmp_path / "t.xlsx"
    with pytest.raises(InputError, match="1,048,575 rows"):
        table_writer(Destination(path), ["a"], rows=1_048_576).__enter__()
    with pytest.raises(InputError, match=r"32,767 characters.* row 3, column 1"):
        save(path, pl.DataFrame({"a": ["x" * 32_767, "🎳" * 16_384]}))
    monkeypatch.setattr(workbook, "MOST_ROWS", 3)
    with (
        pytest.raises(InputError, match="3 rows"),
        table_writer(Destination(path), ["a"]) as writer,
    ):
        writer(pl.DataFrame({"a": [1, 2, 3]}))
        writer(pl.DataFrame({"a": [4]}))
    assert not list(tmp_path.iterdir())


def test_writing_csv_loads_no_other_formats_library():
    program = "import sys, pinset.files.output; print('xlsxwriter' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program]) == b"False\n"


def test_a_terminal_has_one_header_and_keeps_its_widths(monkeypatch):
    monkeypatch.setattr("pinset.files.writers.ROWS_MEASURED", 3)
    family = "👩\u200d👩\u200d👧"
    first = pl.DataFrame({"bowler": ["Bowler A", "山田", family], "score": [300, 9, None]})
    later = pl.DataFrame({"bowler": ["q\u0301", "A longer name", "\uff21"], "score": [1, 2, 3]})
    assert on_screen(first.clear(), first, later) == [
        "bowler    score",
        "Bowler A    300",
        "山田          9",
        family,
        "q\u0301             1",
        "A longer name      2",
        "\uff21            3",
    ]
    assert on_screen(first.clear()) == ["bowler  score"]


@pytest.mark.parametrize("control", "\x1b\x9b\u061c\u200f\u2028\u202a\u202e\u2066\u2069\ufff9")
def test_no_control_reaches_a_terminal(control):
    text = f"a{control}b"
    assert printable(text) == "a b"
    assert pl.select(quoted(pl.lit(text))).item() == "'a b'"
    assert on_screen(pl.DataFrame({text: [text]})) == ["a b", "a b"]


@pytest.mark.parametrize(
    "text", ["\u0645\u06cc\u200c\u0631", "👩\u200d🚀", "🏴\U000e0067\U000e0062\U000e007f"]
)
def test_joiners_in_names_and_emoji_survive(text):
    assert printable(text) == text
    assert pl.select(quoted(pl.lit(text))).item() == f"'{text}'"
