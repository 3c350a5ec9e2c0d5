"""The rules prove a reading: balls are found under any headings, and nothing else is."""

import csv
import io
import random
import re
import string

import pytest

from messages import is_refused, told
from pinset.errors import InputError
from pinset.games.scoring import open_games
from pinset.options import Options

# Two games, frame by frame, in pins and in marks.
PINS = [
    [[10], [7, 3], [9, 0], [10], [0, 8], [8, 2], [0, 6], [10], [10], [10, 8, 1]],
    [[1, 4], [4, 5], [6, 4], [5, 5], [10], [0, 1], [7, 3], [6, 4], [10], [2, 8, 6]],
]
MARKS = [
    ["X", "7/", "9-", "X", "-8", "8/", "-6", "X", "X", "X81"],
    ["14", "45", "6/", "5/", "X", "-1", "7/", "6/", "X", "2/6"],
]
SCORES = [167, 133]
FRAMES = range(1, 11)


def as_text(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows] if header else rows)
    return text.getvalue()


def padded(cells, width):
    return [*cells, *[""] * (width - len(cells))]


def balls(game):
    return [ball for frame in game for ball in frame]


def boxes(game):
    return balls(padded(frame, 3 if number == 10 else 2) for number, frame in enumerate(game, 1))


def box_headings(heading, names="123"):
    return [heading.format(n, names[ball]) for n in FRAMES for ball in range(3 if n == 10 else 2)]


def a_row_each(cells, games=PINS):
    return [[f"Bowler {'AB'[n]}", n + 1, *cells(game)] for n, game in enumerate(games)]


def frames_in_turn(cells, games=PINS):
    return [[f"Bowler {'AB'[n]}", f, *cells(games[n][f - 1])] for f in FRAMES for n in (0, 1)]


BALL_ROWS = [
    [bowler, frame, number, ball]
    for bowler, frame, *pins in frames_in_turn(list)
    for number, ball in enumerate(pins, 1)
]
IN_A_CELL = a_row_each(lambda game: [" ".join(map(str, balls(game)))])
LISTS = a_row_each(lambda game: padded(balls(game), 21))
BY_FRAME = frames_in_turn(lambda frame: padded(frame, 3))
KINDS = {
    "a cell": (["case", "id", "input"], IN_A_CELL),
    "a cell beside the game's number": (["Name", "Game", "Card"], IN_A_CELL),
    "marks under Score": (["Name", "Lane", "Score"], a_row_each(lambda g: [" ".join(g)], MARKS)),
    "frames": (["名前", "ゲーム", *(f"{n}フレーム" for n in FRAMES)], a_row_each(list, MARKS)),
    "frames as rounds": (["Name", "Lane", *(f"R{n}" for n in FRAMES)], a_row_each(list, MARKS)),
    "boxes": (["Jugador", "Partida", *box_headings("Turno {} Tiro {}")], a_row_each(boxes)),
    "boxes like marks": (["Bowler", "Game", *box_headings("{}-{}")], a_row_each(boxes, MARKS)),
    "boxes like absences": (["Name", "Lane", *box_headings("{}{}", "abc")], a_row_each(boxes)),
    "boxes in words": (
        ["name", "id", *box_headings("frame{}_{}", ["first", "second", "third"])],
        a_row_each(boxes),
    ),
    "an odd last box": (["name", "id", *box_headings("f{}_b{}")[:-1], "bonus"], a_row_each(boxes)),
    "balls": (["Spieler", "Bahn", *(f"Wurf {n + 1}" for n in range(21))], LISTS),
    "balls past the header": (["jugador", "id", "tiros"], a_row_each(balls)),
    "balls after an id": (None, [[n + 1, *balls(game)] for n, game in enumerate(PINS)]),
    "frame rows": (["Spieler", "Runde", "Wurf 1", "Wurf 2", "Wurf 3"], BY_FRAME),
    "an odd fill ball": (["player", "frame", "roll1", "roll2", "bonus"], BY_FRAME),
    "an odd bowler": (["Jugador", "Frame", "Ball 1", "Ball 2", "Ball 3"], BY_FRAME),
    "ball rows": (["jogador", "rodada", "jogada", "pinos"], BALL_ROWS),
    "balls beside their numbers": (["player", "frame", "ball", "hit"], BALL_ROWS),
}


def complete_scores(run):
    """Each complete game's score, once, though a game of several rows has it on each."""
    rows = (row for row in run.rows if row["status"] == "complete")
    return list(dict.fromkeys(int(row["score"]) for row in rows))


@pytest.mark.parametrize("kind", KINDS)
def test_balls_are_found_whatever_their_headings(pinset, kind):
    run = pinset("score", text=as_text(*KINDS[kind]))
    assert (run.status, complete_scores(run)) == (0, SCORES), run.err
    assert told(run.err, "took")


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        ("game_number.csv", [167]),
        ("running_and_boxes.csv", [154, 134, 142]),
        ("trailing_total.csv", [167, 300]),
    ],
)
def test_numbers_beside_the_balls_are_not_scored(pinset, data, name, scores):
    run = pinset("score", data / "sheets" / name)
    assert (run.status, complete_scores(run)) == (0, scores), run.err


def test_a_recorded_score_is_checked_against_proved_balls(pinset, data):
    run = pinset("score", data / "sheets/marks_beside_score.csv")
    assert run.column("status") == ["complete", "mismatch"]


def test_a_wrong_total_at_the_end_of_a_short_row_is_a_mismatch(pinset):
    rows = [[*balls(game), score] for game, score in zip(PINS, SCORES, strict=True)]
    run = pinset("score", text=as_text(None, [*rows, [10] * 12 + [290]]))
    assert run.column("status") == ["complete", "complete", "mismatch"]


def test_no_ball_is_dropped_to_make_an_overlong_game_complete(pinset):
    header = [f"Wurf {n + 1}" for n in range(20)]
    assert is_refused(pinset("score", text=as_text(header, [[10, *balls(PINS[1])]] * 3)))


def test_unfinished_games_are_refused_with_advice_that_reads_them(pinset):
    header = ["Name", "Game", *(f"Runde {n}" for n in FRAMES)]
    text = as_text(header, a_row_each(lambda game: padded(game[:4], 10), MARKS))
    refused = pinset("score", text=text)
    assert is_refused(refused, "'Runde 1'")
    run = pinset("score", *re.findall(r"--role|\w+=[0-9,]+", refused.err), text=text)
    assert (run.status, run.column("score")) == (0, ["58", "39"])


def test_two_readings_with_different_scores_are_refused(pinset):
    text = as_text(["Ann", "Bob"], [[" ".join(game) for game in MARKS]])
    assert is_refused(pinset("score", text=text), "'Ann' ... 'Bob' ... bowler_game=1,2")


def test_a_separator_is_advised_only_if_it_finds_games(pinset):
    assert is_refused(pinset("score", text="Bowler Score\nAnn 150\n"), "--separator space")
    assert "--separator" not in pinset("score", text="dear diary\nno bowling today\n").err


def test_by_takes_a_number_where_there_is_no_header(pinset):
    run = pinset("bowlers", "--by", "2", text="Cats,Ann,150,160\nDogs,Bob,170,180\n")
    assert (run.status, sorted(run.column("bowler"))) == (0, ["Ann", "Bob"])


def random_heading(rng):
    word = "".join(rng.choices(string.ascii_lowercase + "äñж", k=rng.randint(1, 7)))
    return word + rng.choice(["", "", str(rng.randint(1, 21)), f" {rng.randint(1, 3)}"])


def test_renamed_headings_give_the_same_scores_or_a_refusal(pinset):
    rng, read = random.Random(1), 0
    tables = [table for table in KINDS.values() if table[0]] * 3
    for header, rows in tables:
        text = as_text([random_heading(rng) for _ in header], rows)
        run = pinset("score", text=text)
        if not is_refused(run):
            assert (run.status, complete_scores(run)) == (0, SCORES), text
            read += 1
    assert read > len(tables) / 2


def random_column(rng, rows):
    most = rng.choice([1, 3, 4, 5, 6, 9, 10])
    draw = rng.choice(
        [
            lambda row: rng.randint(0, most),
            lambda row: rng.randint(1, 24),  # a lane
            lambda row: row % 10 + 1,  # a week
            lambda row: row // 10 + 1,  # a team
            lambda row: 10,  # dues
            lambda row: rng.randint(60, 280),
            lambda row: f"{rng.randint(1, 9)}/{rng.randint(1, 28)}/25",
        ]
    )
    return [draw(row) for row in range(rows)]


def random_table(rng):
    """Columns of mixed kinds, or else many of one kind, as ratings are."""
    rows, width = rng.choice([2, 3, 10, 20, 40]), rng.choice([2, 3, 4, 6, 10, 12, 20, 21, 23])
    if rng.random() < 0.5:
        columns = [random_column(rng, rows) for _ in range(width)]
    else:
        cells = random_column(rng, rows * width)
        rng.shuffle(cells)
        columns = [cells[first::width] for first in range(width)]
    is_numbered = rng.random() < 0.5
    header = [f"item {n + 1}" if is_numbered else f"zz{random_heading(rng)}" for n in range(width)]
    return as_text(header, zip(*columns, strict=True))


@pytest.mark.sweep(seeds=150)
def test_random_numbers_under_unknown_headings_are_never_games(tmp_path, seeds):
    rng, path = random.Random(1), tmp_path / "in.csv"
    for _ in seeds:
        path.write_text(random_table(rng), encoding="utf-8")
        with pytest.raises(InputError), open_games(path, Options()):
            pass


def test_balls_past_the_header_are_not_taken_to_number_the_rows(pinset):
    rows = [["Ann", 1, second, *[0] * 18] for second in (6, 7, 8)]
    run = pinset("score", text=as_text(["name", "rolls"], rows))
    assert (run.status, complete_scores(run)) == (0, [7, 8, 9])


def test_a_space_after_a_rows_total_does_not_hide_it(pinset):
    strikes = "Bowler B," + "10," * 12 + "300"
    rows = ["Bowler A,10,7,3,9,0,10,0,8,8,2,0,6,10,10,10,8,1,167", f"{strikes}, ", strikes]
    run = pinset("score", text="\n".join(rows))
    assert (run.status, run.column("score")) == (0, ["167", "300", "300"])
