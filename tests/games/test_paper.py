"""Tables that are laid out like a paper scoresheet."""

import csv
import io
from pathlib import Path

import pytest
import xlsxwriter

import pinset as api

DATA = Path(__file__).parents[1] / "data" / "paper"
MARKS = {
    "Ann": ["X", "7/", "9-", "X", "-8", "8/", "-6", "X", "X", "X81"],
    "Dave": ["45", "62", "71", "72", "72", "81", "81", "81", "81", "81"],
}
RUNNING = {
    "Ann": ["20", "39", "48", "66", "74", "84", "90", "120", "148", "167"],
    "Dave": ["9", "17", "25", "34", "43", "52", "61", "70", "79", "88"],
}
SCORES = {"Ann": 167, "Dave": 88}
FRAMES = range(1, 11)


def boxes(cells, split=list):
    """Spread each frame over two boxes, and the tenth over three."""
    frames = [[*split(cell), "", ""][: 3 if n == 10 else 2] for n, cell in enumerate(cells, 1)]
    return [box for frame in frames for box in frame]


def merged(heading):
    return boxes([heading.format(n) for n in FRAMES], lambda cell: [cell])


def across(header, marks=list, totals=None, label=""):
    rows = list(header)
    for name in MARKS:
        rows.append([name, *marks(MARKS[name])])
        rows += [[label, *totals(RUNNING[name])]] if totals else []
    return rows


def down(header, cells, frame="{}", foot=()):
    rows = [
        [frame.format(n), *(cell for name in MARKS for cell in cells(name, n - 1))] for n in FRAMES
    ]
    return [*header, *rows, *foot]


def marks(name, frame):
    return [MARKS[name][frame]]


def marks_and_total(name, frame):
    return [MARKS[name][frame], RUNNING[name][frame]]


def three_boxes(name, frame):
    return [*MARKS[name][frame], "", ""][:3]


def in_second_box(totals):
    return boxes(totals, lambda cell: ["", cell])


NAMES = ["Frame", "Ann", "Dave"]
SHAPES = {
    "merged numbers": across([["Name", *merged("{}")]], boxes),
    "merged numbers, no known heading": across([["", *merged("{}")]], boxes),
    "merged, under a title": across([["Friday"], ["Name", *merged("{}. Feld")]], boxes),
    "two rows": across([["Name", *merged("Turno {}")], ["", *["T1", "T2"] * 10, "T3"]], boxes),
    "two rows of numbers": across([["Name", *merged("Frame {}")], ["", *"12" * 10, "3"]], boxes),
    "name in the lower row": across(
        [["", *merged("{}")], ["Name", *["Ball 1", "Ball 2"] * 10, "Ball 3"]], boxes
    ),
    "totals under": across([["Name", *FRAMES]], totals=list),
    "totals labelled": across([["Name", *FRAMES]], totals=list, label="Score"),
    "totals, no header": across([], totals=list),
    "merged, totals under": across([["Name", *merged("Frame {}")]], boxes, in_second_box),
    "down": down([NAMES], marks),
    "down, with totals": down([NAMES], marks, "Frame {}", [["Total", 167, 88]]),
    "down, totals to be filled in": down([NAMES], marks, foot=[["Total", "", ""]]),
    "down, under a title": down([["Game 1", "", ""], NAMES], marks),
    "down, in German": down([["Feld", "Ann", "Dave"]], marks, "{}.", [["Summe", 167, 88]]),
    "down, running beside": down([["Frame", "Ann", "Score", "Dave", "Score"]], marks_and_total),
    "down, two rows": down(
        [["", "Ann", "", "Dave", ""], ["Frame", *["Marks", "Total"] * 2]], marks_and_total
    ),
    "down, in boxes": down([["Frame", "Ann", "", "", "Dave", "", ""]], three_boxes),
    "down, running under": [
        NAMES,
        *(
            row
            for n in range(10)
            for row in (
                [n + 1, MARKS["Ann"][n], MARKS["Dave"][n]],
                ["", RUNNING["Ann"][n], RUNNING["Dave"][n]],
            )
        ),
    ],
}


def as_text(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def scores_in(output):
    rows = list(csv.DictReader(io.StringIO(output)))
    names = [name for name in rows[0] if name.startswith("status")]
    scores = (row[name.replace("status", "score")] for row in rows for name in names)
    return list(dict.fromkeys(int(score) for score in scores if score))


@pytest.mark.parametrize(
    ("name", "scores", "rows"),
    [
        ("merged_headings", [111, 151, 123], 3),
        ("two_header_rows", [69, 112, 87, 129], 4),
        ("frames_down", [79, 136, 95], 10),
        ("running_rows", [255, 194, 243], 6),
    ],
)
@pytest.mark.filterwarnings("ignore:not read")
def test_a_scoresheet_keeps_its_rows_and_gets_its_scores(pinset, name, scores, rows):
    run = pinset("score", text=(DATA / f"{name}.csv").read_text())
    assert (run.status, scores_in(run.out)) == (0, scores), run.err
    assert len(run.out.splitlines()) == rows + 1
    assert len(api.score_table(DATA / f"{name}.csv")) == rows


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_scored_reads_back_and_names_its_bowlers(pinset, shape):
    text = as_text(SHAPES[shape])
    run = pinset("score", text=text)
    assert (run.status, scores_in(run.out)) == (0, [167, 88]), run.err
    assert pinset("score", text=run.out).out == run.out
    bowlers = pinset("bowlers", text=text)
    figures = dict(zip(bowlers.column("bowler"), map(int, bowlers.column("high")), strict=True))
    assert figures == SCORES


@pytest.mark.parametrize("shape", [name for name in SHAPES if "148" in as_text(SHAPES[name])])
def test_a_wrong_running_total_is_a_mismatch(pinset, shape):
    run = pinset("score", text=as_text(SHAPES[shape]).replace("148", "149"))
    assert run.status == 1
    assert all(part in run.err for part in ("frame 9", "'149'", "148", "1 mismatch", "1 complete"))


def test_a_wrong_total_at_the_foot_names_its_bowler(pinset):
    run = pinset("score", text=as_text(down([NAMES], marks, foot=[["Summe", 167, 98]])))
    assert run.status == 1
    assert all(part in run.err for part in ("Dave", "'98'", "88"))


def test_a_later_sheet_may_have_other_bowlers_and_a_row_that_is_not_read_is_named(pinset):
    first = down([NAMES], marks, foot=[["Handicap", 20, 30]])
    text = as_text(first + down([["Frame", "Cy", "Ann"]], marks))
    run = pinset("bowlers", text=text)
    figures = dict(zip(run.column("bowler"), run.column("mean"), strict=True))
    assert figures == {"Ann": "127.5", "Dave": "88.0", "Cy": "167.0"}
    assert "line 12" in run.err
    assert pinset("score", text=text).column("status_1")[10] == "skipped"


def test_a_column_of_frames_own_scores_is_no_bowler(pinset):
    def cells(name, frame):
        totals = [0, *map(int, RUNNING[name])]
        return [MARKS[name][frame], totals[frame + 1] - totals[frame]]

    run = pinset("score", text=as_text(down([["Frame", "Ann", "Pts", "Dave", "Pts"]], cells)))
    assert (run.status, scores_in(run.out)) == (0, [167, 88])
    assert "not read: columns 'Pts', 'Pts'" in run.err


def test_many_sheets_in_digits_are_read_and_a_lane_is_no_bowler(pinset):
    header, *rows = down([NAMES], marks)
    text = as_text([["Lane", *header], *([12, *row] for row in rows * 12)])
    run = pinset("bowlers", text=text)
    assert (run.column("bowler"), run.column("games")) == (["Ann", "Dave"], ["12", "12"])


def test_games_stay_with_their_totals_from_one_chunk_to_the_next(pinset, chunks_of):
    chunks_of(700)
    header, *rows = SHAPES["totals under"]
    rows = (rows + rows[:1]) * 30  # some games have no totals
    run = pinset("score", text=as_text([header, *rows]))
    assert (run.status, run.column("score")) == (0, ["167", "167", "88", "88", "167"] * 30)


def test_rising_numbers_that_are_not_the_games_totals_stay_a_problem(pinset):
    rows = across([["Name", *FRAMES]], totals=lambda _: range(101, 111))
    assert pinset("score", text=as_text(rows)).column("status") == ["complete", "invalid"] * 2


def test_a_workbook_with_merged_cells_is_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "sheet.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range(0, 0, 1, 0, "Bowler")
        for n in FRAMES:
            sheet.merge_range(0, 2 * n - 1, 0, 2 * n + (n == 10), f"Frame {n}")
        sheet.write_row(1, 1, [1, 2] * 10 + [3])
        for row, name in ((2, "Ann"), (4, "Dave")):
            sheet.merge_range(row, 0, row + 1, 0, name)
            sheet.write_row(row, 1, boxes(MARKS[name]))
            for n, total in enumerate(RUNNING[name], 1):
                sheet.merge_range(row + 1, 2 * n - 1, row + 1, 2 * n + (n == 10), int(total))
    assert api.score_table(tmp_path / "sheet.xlsx")["score"].to_list() == [167, 167, 88, 88]
