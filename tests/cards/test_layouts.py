import random
from itertools import product

import pytest

from cards.checks import ATTRIBUTES, LONG_NOTE, hands_in, names, readable_runs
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
@pytest.mark.sweep(seeds=15)
def test_every_layout_and_dialect_gives_the_same_verdicts(pinset, layout, has_header, seeds):
    rng = random.Random(layout)
    for _ in seeds:
        text, verdicts = random_file(rng, layout, has_header)
        run = pinset("sets", text=text)
        assert (run.status, run.column("is_set")) == (0, verdicts), (text, run.err)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.sweep(seeds=30)
def test_a_damaged_file_is_refused_or_keeps_its_cards_and_judges_them_rightly(
    pinset, layout, seeds
):
    rng, checked = random.Random(layout), 0
    texts = (damaged(rng, random_file(rng, layout, rng.random() < 0.7)[0]) for _ in seeds)
    for text, run in readable_runs(pinset, "sets", texts, "is_set"):
        for hand, rows in hands_in(run, size=3):
            if hand and len(hand) == 3 and rows[0]["is_set"]:
                assert {row["is_set"] for row in rows} == {str(is_set(hand)).lower()}, text
                checked += 1
    assert checked > len(seeds) / 2


@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_typo_anywhere_spoils_its_own_triple_and_no_other(pinset, layout, has_header):
    rng = random.Random(layout)
    hands = [rng.sample(DECK, 3) for _ in range(40)]
    for spoilt in (0, 1, 39):
        rows, verdicts = [], []
        for number, hand in enumerate(hands):
            cells = LAYOUTS[layout](number + 4, hand)
            if number == spoilt:
                last = list(cells[0])[-1]
                cells[0][last] = cells[0][last][:-1] + "x"
            rows += cells
            verdicts += ["" if number == spoilt else str(is_set(hand)).lower()] * len(cells)
        text = saved(rng, list(rows[0]) * has_header, [list(row.values()) for row in rows])
        run = pinset("sets", text=text)
        assert (run.status, run.column("is_set")) == (1, verdicts), text


@pytest.mark.parametrize("layout", ["grouped rows", "rows of attributes"])
def test_a_triple_may_span_chunks(pinset, layout):
    rng = random.Random(1)
    hands = [rng.sample(DECK, 3) for _ in range(600)]
    rows = [row for number, hand in enumerate(hands) for row in LAYOUTS[layout](number, hand)]
    text = saved(rng, [*rows[0], "note"], [[*row.values(), LONG_NOTE] for row in rows])
    verdicts = [str(is_set(hand)).lower() for hand in hands for _ in hand]
    assert pinset("sets", text=text).column("is_set") == verdicts


def test_a_short_or_long_triple_does_not_shift_the_next(pinset):
    cards = ["a,0000", "a,1111", "b,0000", ",1111", "B.,2222", *["c,0000"] * 4, "d,0000"]
    run = pinset("sets", text="\n".join(["triple,card", *cards]))
    assert run.column("is_set") == ["", "", "true", "true", "true", *[""] * 5]
    assert names(run.rows[0]["problem"], "line 2", "card 3")
    assert names(run.rows[-2]["problem"], "line 7", "4 cards")
