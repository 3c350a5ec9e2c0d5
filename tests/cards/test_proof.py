"""The cells prove what the headings do not say, however the cards are written."""

import csv
import io
import json
import random
from itertools import product

import pytest

import pinset as api
from cards.checks import is_refused, names

DECK = list(product(range(3), repeat=4))
KEYS = ["number", "color", "shading", "shape"]
WORDS = ["1 2 3", "red green purple", "solid striped open", "oval diamond squiggle"]
SET = ["1 red full oval", "2 red full ovals", "3 red full ovals"]


def spelt(*alphabets):
    return lambda card: [a.split()[value] for a, value in zip(alphabets, card, strict=True)]


words = spelt(*WORDS)
letters = spelt("1 2 3", "R G P", "S T O", "O D S")
from_zero, from_one = spelt(*["0 1 2"] * 4), spelt(*["1 2 3"] * 4)


def cells(spell, between=""):
    return lambda hand: [[between.join(spell(card)) for card in hand]]


def columns(spell):
    return lambda hand: [[part for card in hand for part in spell(card)]]


def one_cell(spell, between, inside=" "):
    return lambda hand: [[between.join(inside.join(spell(card)) for card in hand)]]


def as_map(spell, card):
    return dict(zip(KEYS, spell(card), strict=True))


SHAPES = {
    "dashes": cells(words, "-"),
    "camel case": cells(lambda card: map(str.title, spelt("one two three", *WORDS[1:])(card))),
    "abbreviations": cells(lambda card: [word[:4] for word in words(card)], " "),
    "pictures": cells(lambda card: [*words(card), "png"], "."),
    "maps with ids": lambda hand: [[json.dumps({"id": 7} | as_map(words, c)) for c in hand]],
    "letter codes": cells(letters),
    "color first": cells(spelt("r g p", "1 2 3", "f h e", "o d w")),
    "S and s": cells(spelt("1 2 3", "R G P", "S s O", "O D Q")),
    "pairs of letters": cells(spelt("1 2 3", "R G P", "So St Op", "Ov Di Sq")),
    "codes from one": cells(from_one),
    "only the number from one": cells(spelt("1 2 3", *["0 1 2"] * 3)),
    "twelve words": columns(words),
    "twelve letters": columns(letters),
    "twelve digits": columns(from_zero),
    "words in a cell": one_cell(words, "; "),
    "a sentence in a cell": one_cell(words, ", and "),
    "codes in a cell": one_cell(letters, " ", ""),
    "lists in a cell": lambda hand: [[str([list(card) for card in hand])]],
    "a card to a row": lambda hand: [[" ".join(words(card))] for card in hand],
    "four words to a row": lambda hand: list(map(words, hand)),
    "four digits to a row": lambda hand: list(map(from_one, hand)),
}
HEADINGS = [
    *("Karte", "cardA", "First card", "Carte 1", "input", "Anzahl", "色", "x", "Left", "Q", "1-1"),
    *("card1", "card2", "card", "c1", "color", "number", "shape2", "Notes", "1st", "Pos1", ""),
]


def random_hands(rng, count=6):
    """Return hands, of which every other one is a set."""
    hands = [rng.sample(DECK, 3) for _ in range(count)]
    for hand in hands[::2]:
        hand[2] = tuple(-(a + b) % 3 for a, b in zip(*hand[:2], strict=True))
    return hands


def verdict(hand):
    return str(all(len(set(values)) != 2 for values in zip(*hand, strict=True))).lower()


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def numbered_rows(shape, hands):
    """Return the rows, each after its hand's number, and the verdict for each."""
    numbered = [(n, hand, row) for n, hand in enumerate(hands, 1) for row in SHAPES[shape](hand)]
    return [[n, *row] for n, _, row in numbered], [verdict(hand) for _, hand, _ in numbered]


@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_way_to_write_cards_needs_no_known_heading(pinset, shape, has_header):
    rows, verdicts = numbered_rows(shape, random_hands(random.Random(shape)))
    header = ["Nr", *(f"Spalte {letter}" for letter in "ABCDEFGHIJKL")][: len(rows[0])]
    run = pinset("sets", text=as_csv([header] * has_header + rows))
    assert (run.status, run.column("is_set")) == (0, verdicts), run.err
    assert names(run.err, "found by their cells", "'Spalte A'") == has_header
    assert pinset("sets", text=run.out).column("is_set") == verdicts


@pytest.mark.sweep
def test_random_headings_give_the_same_verdicts_or_a_refusal(pinset):
    rng, read = random.Random(1), 0
    for shape in [*SHAPES] * 4:
        rows, verdicts = numbered_rows(shape, random_hands(rng))
        text = as_csv([["Nr", *rng.sample(HEADINGS, len(rows[0]) - 1)], *rows])
        if not is_refused(run := pinset("sets", text=text)):
            assert (run.status, run.column("is_set")) == (0, verdicts), text
            read += 1
    assert read > 3 * len(SHAPES)


@pytest.mark.sweep(seeds=60)
def test_tables_of_numbers_dates_and_years_are_not_cards(pinset, seeds):
    rng = random.Random(2)
    kinds = [
        lambda row: row,
        lambda row: 1000 + row,
        lambda _: rng.randint(0, 10),
        lambda _: rng.randint(0, 1),
        lambda _: rng.randint(1, 5),
        lambda _: rng.randint(0, 300),
        lambda _: rng.choice([2001, 2010, 2012, 2020, 2021, 2022, 2023]),
        lambda _: f"{rng.randint(1, 3)}/{rng.randint(1, 3)}/{rng.randint(20, 23)}",
        lambda _: f"{rng.randint(10, 12)}:{rng.randint(10, 22)}",
    ]
    for _ in seeds:
        chosen = rng.choices(rng.sample(kinds, rng.randint(1, 3)), k=rng.choice([1, 3, 4, 5, 12]))
        rows = [[kind(row) for kind in chosen] for row in range(1, rng.choice([7, 13, 31]))]
        text = as_csv([[f"Spalte {letter}" for letter in "ABCDEFGHIJKL"[: len(chosen)]], *rows])
        assert is_refused(pinset("sets", text=text)), text


@pytest.mark.parametrize(
    ("file", "verdicts"),
    [
        ("first_card", "t"),
        ("triple_in_a_cell", "t"),
        ("codes_from_one", "ttf"),
        ("letter_codes", "ttfftf"),
        ("color_initials", "fttftftf"),
        ("json_in_a_cell", "tftf"),
    ],
)
def test_a_newcomers_file_needs_no_flag(pinset, data, file, verdicts):
    run = pinset("sets", data / f"cards/{file}.csv")
    assert (run.status, "".join(cell[:1] for cell in run.column("is_set"))) == (0, verdicts)


@pytest.mark.parametrize(
    ("file", "word"), [("german_words", "gestreift"), ("french_words", "ovales")]
)
def test_words_in_another_language_are_told_the_words_that_are_known(pinset, data, file, word):
    run = pinset("sets", data / f"cards/{file}.csv")
    assert run.status == 2 and names(run.err, word, "English", "striped")
    assert not names(run.err, "column") and "--role" not in run.err


@pytest.mark.parametrize("odd", ["R3SO", "3SRO", "3RDS", "3RXO", "3 red solid ovals"])
def test_a_code_that_is_unlike_the_others_is_a_problem(pinset, odd):
    run = pinset("sets", text=f"card1,card2,card3\n1RSO,2GED,3PFS\n1RSO,2RSO,{odd}\n")
    assert (run.status, run.column("is_set")) == (1, ["true", ""])
    with pytest.raises(ValueError, match="alike"):
        api.is_set("1RSD", "2GED", odd)


def test_codes_are_answered_in_their_own_symbols(pinset):
    run = pinset("sets", text="1RSO,2GED,3PFS\n1RSO,2GSO,3GSO\n")
    assert run.column("completes") == ["3PFS", "3PSO"]
    assert run.column("reason") == ["", "place 2: two G, one R"]


def test_maps_of_digits_are_read_by_their_keys():
    cards = [dict(zip(KEYS, [0, 1, 2, n], strict=True)) for n in range(3)]
    assert api.is_set(cards[0], cards[1], dict(reversed(cards[2].items())))


def test_digits_may_go_attribute_by_attribute(pinset):
    hands = random_hands(random.Random(3))
    header = [f"{stem}{card}" for stem in ("f", "n", "m", "s") for card in (1, 2, 3)]
    rows = [[card[place] for place in range(4) for card in hand] for hand in hands]
    assert pinset("sets", text=as_csv([header, *rows])).column("is_set") == [*map(verdict, hands)]


def test_two_columns_that_could_be_the_number_are_settled_by_the_user(pinset):
    text = "A,B,C,D,E\n2,red,full,oval,3\n1,red,full,oval,3\n3,red,full,oval,2\n"
    run = pinset("sets", text=text)
    assert is_refused(run) and names(run.err, "--role number=1", "--role number=5")
    assert pinset("sets", "in.csv", "--role", "number=1").column("is_set") == ["true"] * 3
    assert pinset("sets", "in.csv", "--role", "number=5").column("is_set") == ["false"] * 3


def test_triples_that_run_down_the_columns_are_refused(pinset):
    rows = [[f"Card {n}", *[card] * 3] for n, card in enumerate(SET, 1)]
    run = pinset("sets", text=as_csv([["", "Eins", "Zwei", "Drei"], *rows]))
    assert is_refused(run) and names(run.err, "transpose")


def test_a_short_triple_under_an_unknown_label_does_not_shift_the_next(pinset):
    rows = zip("aabbbccc", [*SET[:2], *SET, *SET], strict=True)
    run = pinset("sets", text=as_csv([["Runde", "Karte"], *rows]))
    assert run.column("is_set") == ["", ""] + ["true"] * 6


def test_a_cell_may_hold_too_few_cards_or_too_many(pinset):
    text = as_csv([["cards"], *([" | ".join(cards)] for cards in (SET, SET[:2], SET * 2, SET))])
    assert pinset("sets", text=text).column("is_set") == ["true", "", "", "true"]
    assert pinset("boards", text=text).column("sets") == ["1", "0", "", "1"]


def test_the_tally_counts_a_triple_once(pinset):
    assert names(pinset("sets", text="\n".join(SET)).err, "1 triple", "1 set")
