import random

import polars as pl
import pytest

import pinset
from messages import told
from pinset.bowling.columnar import play_cells
from pinset.bowling.faults import FAULT_SCHEMA
from pinset.bowling.notation import marks_in, play_cell
from pinset.bowling.rules import RULE_SETS, TENPIN, Rules
from pinset.bowling.tape import replay
from plain import in_marks, plain_score, random_game

TIMES = "\u00d7"
SLIPS = [
    *("null", ", null", " strike", '"', "),(", "7-2"),
    *"XxFfGgSsQT/-0179 ,;|()[]{}*+'.?~_o\t\né\u2013\uff17\u00a0",
    *(TIMES, "", "10", " 10 ", " 01 ", " 167", ".0", "E+00", " note", "-Feb", " " * 90, "0" * 90),
]
ODD_CELLS = [
    "",
    " ",
    "7/2/2026",
    "7 sep",
    "7-2-2026 Q",
    "7.0",
    "1E+01",
    "[]",
    "145",
    "10",
    "(10)",
    "]",
]


def frame_by_frame(rng, balls, rules):
    frames = [[str(pins) for pins, _ in frame] for frame in plain_score(balls, rules).frames]
    padding = rng.choice([[], [], ["0"], ["null"]])
    inner, outer = rng.choice([",", ", ", " ", "-", "+"]), rng.choice([",", ", ", " ", "|", " ; "])
    shape = rng.choice(["{}", "{}", "({})", "[{}]", '"{}"'])
    padded = (frame + padding if len(frame) == 1 else frame for frame in frames)
    return outer.join(shape.format(inner.join(frame)) for frame in padded)


def written_roughly(rng, rules):
    balls = random_game(rng, rules)
    pieces = rng.choice([in_marks(balls, rules), None]) or list(map(str, balls))
    pieces = pieces[: rng.choice([None, None, rng.randint(1, 4)])]
    cell = rng.choice(["", " ", " ", "|", ", ", "-"]).join(pieces)
    cell = rng.choice([cell, cell.replace("-", "0"), "-".join(p.replace("-", "0") for p in pieces)])
    cell = rng.choice([cell, cell, frame_by_frame(rng, balls, rules)])
    for _ in range(rng.choice([0, 0, 1, 1, 2, 4])):
        place = rng.randint(0, len(cell))
        cell = cell[:place] + rng.choice(SLIPS) + cell[place + rng.randint(0, 1) :]
    return rng.choice([cell, cell, cell, f"[{cell}]", f"'{cell} "])


@pytest.mark.parametrize("rules", [*RULE_SETS.values(), Rules(frames=2, pins=4)], ids=str)
@pytest.mark.sweep
def test_a_column_is_read_as_the_plain_parser_reads_each_cell(rules):
    rng = random.Random(str(rules))
    cells = [*ODD_CELLS, *(written_roughly(rng, rules) for _ in range(3000))]
    played = play_cells(pl.Series(cells), rules)
    assert played["fault"].n_unique() > 10
    for cell, row in zip(cells, played.iter_rows(named=True), strict=True):
        game = play_cell(cell, rules)
        assert tuple(row[name] for name in FAULT_SCHEMA) == (game.fault or (None,) * 4), cell
        assert (row["ending"] == "complete") == game.is_complete, cell
        assert row["score"] == sum(ball.score for _, _, ball in game.balls), cell
        assert replay(row["tape"], row["framed"], rules) == game.balls, cell


@pytest.mark.parametrize(
    ("rules", "cell", "score"),
    [
        ("tenpin", "X 7/ 9G X g8 8/ G6 X X X81".replace("X", TIMES), 167),
        ("tenpin", "G / 5 g", 20),
        ("tenpin", "X-7/-90-X-08-8/-06-X-X-X81", 167),
        ("tenpin", "-".join("X" * 12), 300),
        ("tenpin", "9-" * 10, 90),
        ("tenpin", "9-" * 9 + "9", 90),
        ("candlepin", "72X " * 10, 100),
        ("candlepin", "--X 5", 15),
    ],
)
def test_other_ways_to_write_a_game(rules, cell, score):
    assert pinset.score(cell, rules) == score
    assert play_cells(pl.Series([cell]), RULE_SETS[rules])["score"].item() == score


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("X 78", "frame 2: 8 .* 3"),
        ("7X", "frame 1: X .* 7/"),
        ("X /", "frame 2: .*spare"),
        ("72 7 81", "frame 2: .*missing"),
        ("72 811", "frame 2: .*over"),
        ("72 10 81", "frame 2: '10' among frames"),
        ("7 2 01 4", "frame 2: '01' .*zero"),
        ("7 2 11", "frame 2: '11' .* 10"),
        ("7 2 8/", "frame 2: '8/'"),
        ("7-Feb", "frame 1: '7-Feb' .*date"),
        ("78 Q", "frame 1: 8 pins down"),
        ("X " + "Q" * 99, r"frame 2: 'Q{40}\.\.\.'"),
        ("X-7/-90-X", "frame 3"),
        ("X-7/-10-X-08-8/-06-X-X-X81", "frame 3"),
    ],
)
def test_the_first_slip_is_named(cell, cause):
    with pytest.raises(ValueError, match=cause):
        pinset.score(cell)


@pytest.mark.parametrize("cell", ["G", "G1", "Gg", "Greg", "G10G", "G1 G2 G3", "GGG1234567"])
def test_a_g_does_not_make_a_name_or_a_code_a_game(cell):
    assert marks_in(cell, TENPIN) == 0


def test_a_whole_game_may_be_full_of_gutter_balls():
    assert marks_in("GG G1 " * 5, TENPIN) == 20


@pytest.mark.parametrize("cell", ["May 19", "19-May", "7/2/2026", "2 Sept 2025", "7.2.26"])
def test_a_date_is_no_game(cell):
    (row,) = pinset.score_table(pl.DataFrame({"game": [cell]})).rows(named=True)
    assert row["status"] == "invalid" and told(row["problem"], f"'{cell}' ... date")


@pytest.mark.parametrize("cell", ["7/9-", "7/2", "7/2/26", "9-9-72", "7/9-81"])
def test_marks_stay_marks_however_like_a_date(cell):
    assert play_cell(cell, TENPIN).fault is None
