import random
from itertools import product

import pytest

from pinset.cards.deck import ATTRIBUTES
from pinset.files import records
from saved import NAMES, damaged, saved

DECK = list(product(*ATTRIBUTES.values()))
HEADINGS = ["colour", "count", "fill", "symbol"]


def code(card):
    return "".join(str(v.index(word)) for v, word in zip(ATTRIBUTES.values(), card, strict=True))


LAYOUTS = {
    "cards": lambda _, hand: [{f"card{n}": " ".join(card) for n, card in enumerate(hand, 1)}],
    "codes": lambda _, hand: [{f"card_{n}": code(card) for n, card in enumerate(hand, 1)}],
    "attributes": lambda _, hand: [
        {
            f"{name}{n}": word
            for n, card in enumerate(hand, 1)
            for name, word in zip(HEADINGS, card, strict=True)
        }
    ],
    "grouped rows": lambda n, hand: [{"triple": n, "card": " ".join(card)} for card in hand],
    "rows of attributes": lambda _, hand: [dict(zip(HEADINGS, card, strict=True)) for card in hand],
}


def is_set(hand):
    return all(len(set(values)) != 2 for values in zip(*hand, strict=True))


def random_file(rng, layout, has_header):
    rows, verdicts = [], []
    for number in range(1, 7):
        first, second, *others = rng.sample(DECK, len(DECK))
        third = next(card for card in others if number % 2 or is_set([first, second, card]))
        cells = LAYOUTS[layout](number, [first, second, third])
        rows += [row | ({"note": rng.choice(NAMES)} if has_header else {}) for row in cells]
        verdicts += [str(is_set([first, second, third])).lower()] * len(cells)
    header = list(rows[0]) if has_header else []
    return saved(rng, header, [list(row.values()) for row in rows]), verdicts


@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_and_dialect_gives_the_same_verdicts(pinset, layout, has_header):
    rng = random.Random(layout)
    for _ in range(15):
        text, verdicts = random_file(rng, layout, has_header)
        run = pinset("sets", text=text)
        assert (run.status, run.column("is_set")) == (0, verdicts), (text, run.err)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_damaged_file_is_judged_or_refused_and_never_crashes(pinset, layout):
    rng = random.Random(layout)
    for _ in range(30):
        text = damaged(rng, random_file(rng, layout, rng.random() < 0.7)[0])
        run = pinset("sets", text=text)
        is_refused = run.status == 2 and not run.out and run.err.startswith("pinset: in.csv")
        assert is_refused or "; layout: " in run.err, text


@pytest.mark.parametrize("layout", ["grouped rows", "rows of attributes"])
def test_a_triple_may_span_chunks(pinset, monkeypatch, layout):
    monkeypatch.setattr(records, "CHARACTERS_A_READ", 110)
    text, verdicts = random_file(random.Random(1), layout, has_header=True)
    assert pinset("sets", text=text).column("is_set") == verdicts


def test_a_short_or_long_triple_does_not_shift_the_next(pinset):
    cards = ["a,0000", "a,1111", "b,0000", ",1111", "B.,2222", *["c,0000"] * 4, "d,0000"]
    run = pinset("sets", text="\n".join(["triple,card", *cards]))
    assert run.column("is_set") == ["", "", "true", "true", "true", *[""] * 5]
    assert "card 3: it is missing" in run.rows[0]["problem"]
    assert "has 4 cards" in run.rows[-2]["problem"]
