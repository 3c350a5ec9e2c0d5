import random
from itertools import combinations, product

import pytest

from cards.checks import ATTRIBUTES, hands_in, names, readable_runs
from saved import damaged, saved

DECK = [" ".join(card) for card in product(*ATTRIBUTES.values())]


def by_every_triple(board):
    found = [
        " ".join(str(place + 1) for place in places)
        for places in combinations(range(len(board)), 3)
        if all(
            len(set(values)) != 2
            for values in zip(*(board[p].split() for p in places), strict=True)
        )
    ]
    return str(len(found)), "; ".join(found)


def random_file(rng, in_rows, has_header):
    dealt = [rng.sample(DECK, rng.choice([2, 3, 12, 12, 15, 21])) for _ in range(8)]
    header, rows = [f"card{n + 1}" for n in range(21)], dealt
    answers = list(map(by_every_triple, dealt))
    if in_rows:
        header, rows = ["board", "card"], [[n + 4, c] for n, cs in enumerate(dealt) for c in cs]
        answers = [answers[n - 4] for n, _ in rows]
    return saved(rng, header * has_header, rows), answers


@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("in_rows", [True, False])
@pytest.mark.sweep(seeds=10)
def test_equals_a_check_of_every_triple(pinset, in_rows, has_header, seeds):
    rng = random.Random(1)
    for _ in seeds:
        text, answers = random_file(rng, in_rows, has_header)
        run = pinset("boards", text=text)
        assert [(row["sets"], row["found"]) for row in run.rows] == answers, text
        assert run.status == 0


def test_many_boards_beside_a_long_one_are_solved_in_order(pinset):
    rng = random.Random(3)
    dealt = [DECK[:80], *(rng.sample(DECK, 7) for _ in range(400))]
    run = pinset("boards", text="\n".join(map(",".join, dealt)))
    assert [(row["sets"], row["found"]) for row in run.rows[1:]] == [
        by_every_triple(board) for board in dealt[1:]
    ]


@pytest.mark.parametrize("text", [",".join(DECK), "\n".join(["card", *DECK]), "\n".join(DECK)])
def test_the_whole_deck_has_1080_sets(pinset, text):
    rows = pinset("boards", text=text).rows
    assert {(row["sets"], row["found"]) for row in rows} == {("1080", by_every_triple(DECK)[1])}


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("card1,card2,card3\n0000,0001,0000", ["line 2", "card 3", "card 1"]),
        ("card\n0000\n0001\n0001", ["line 4", "card 3", "card 2"]),
        ("\n".join(["card", *DECK * 3]), ["line 83", "card 82", "card 1"]),
        ("card1,card2,card3\n0000,,0001", ["line 2", "card 2"]),
        ("card1,card2,note\n,,hello", ["line 2", "card 1"]),
        ("card\n0000\n1 red ful oval", ["line 3", "card 2", "ful"]),
    ],
)
def test_a_faulty_board_gets_a_problem_and_no_count(pinset, text, problem):
    run = pinset("boards", text=text)
    assert (run.status, set(run.column("sets") + run.column("found"))) == (1, {""})
    assert names(run.rows[0]["problem"], *problem)


def test_its_own_output_gives_the_same_result_again(pinset, root):
    first = pinset("boards", root / "examples/boards.csv").out
    assert pinset("boards", text=first).out == first


@pytest.mark.parametrize("in_rows", [True, False])
@pytest.mark.sweep
def test_a_damaged_file_is_refused_or_keeps_its_cards_and_solves_them_rightly(pinset, in_rows):
    """It always takes 30 files, because a few leave too little that can be read."""
    rng, checked = random.Random(2), 0
    texts = (damaged(rng, random_file(rng, in_rows, rng.random() < 0.7)[0]) for _ in range(30))
    for text, run in readable_runs(pinset, "boards", texts, "sets"):
        for hand, rows in hands_in(run):
            if hand and rows[0]["sets"]:
                answer = by_every_triple([" ".join(card) for card in hand])
                assert {(row["sets"], row["found"]) for row in rows} == {answer}, text
                checked += 1
    assert checked > 50
