from itertools import combinations, product

import pytest

import pinset as api
from cards.checks import ATTRIBUTES

HEADER = "card1,card2,card3\n"


def test_every_case_gives_its_expected_answer(pinset, data):
    run = pinset("sets", data / "triples.csv")
    assert run.status == 1
    assert len(run.rows) == 13
    for row in run.rows:
        assert row["is_set"] == row["expected_is_set"], row
        assert bool(row["problem"]) == (row["is_set"] == "")


def test_1080_of_all_85320_triples_are_sets(pinset):
    triples = list(combinations(product(*ATTRIBUTES.values()), 3))
    lines = (",".join(map(" ".join, triple)) for triple in triples)
    run = pinset("sets", text=HEADER + "\n".join(lines))
    expected = [all(len(set(values)) != 2 for values in zip(*t, strict=True)) for t in triples]
    assert (len(triples), sum(expected), run.status) == (85_320, 1080, 0)
    rows = run.rows
    assert [row["is_set"] == "true" for row in rows] == expected
    completed = [set(row["completes"].split()) == set(row["card3"].split()) for row in rows]
    assert completed == [not row["reason"] for row in rows] == expected


def test_the_reason_names_each_attribute_that_fails(pinset):
    (row,) = pinset(
        "sets", text=HEADER + "1 purple full oval,2 purple full oval,2 red full oval"
    ).rows
    assert row["reason"] == "color: two purple, one red; number: two with 2, one with 1"
    assert row["completes"] == "3 purple full oval"


@pytest.mark.parametrize(
    "words",
    [
        "1 blue full oval = One SOLID blue pill = filled, oval, blue, 1.0",
        "2 red lined squiggle = two red striped waves = 2 red shaded squiggles = 2 red lines wave",
        "3 green empty diamond = three open green diamonds = 3 green outlined diamond",
        "3 green empty diamond = {colour: green, count: 3, fill: hollow, symbol: diamond}",
    ],
)
def test_the_words_that_people_use_name_the_same_card(words):
    first, *others = words.split(" = ")
    for other in others:
        assert api.is_set(other, other, first)


@pytest.mark.parametrize(
    ("card", "cause"),
    [
        ("2 gren full oval", "card 3: 'gren'.*'green'"),
        ("2RSO", "card 3: '2RSO'.*letter code"),
        ("102", "card 3: '102'.*zeros"),
        ("2 blue full oval", "blue.*purple"),
    ],
)
def test_an_unreadable_card_is_explained(pinset, card, cause):
    cards = ["1 purple full oval", "1 red full oval", card]
    with pytest.raises(ValueError, match=cause) as error:
        api.is_set(*cards)
    (row,) = pinset("sets", text=HEADER + ",".join(cards)).rows
    assert row["problem"].startswith("line 2")
    assert row["problem"].endswith(str(error.value))


def test_a_repeated_card_is_a_problem_only_with_one_deck(pinset):
    text = HEADER + ",".join(["1 red full oval"] * 3)
    assert pinset("sets", text=text).status == 0
    run = pinset("sets", "--one-deck", text=text)
    assert run.status == 1
    assert run.rows[0]["problem"].startswith("line 2")
