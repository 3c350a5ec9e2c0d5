import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import comb

import numpy as np
import polars as pl
import pytest

from pinset.cards.deals import canonical, classes_up_to, deal_table

# From the output of Knuth's SETSET-ALL program, for 3 to 12 cards.
WITHOUT_A_SET = [
    *(84240, 1579500, 22441536, 247615056, 2144076480, 14587567020),
    *(77541824880, 318294370368, 991227481920, 2284535476080),
]


@pytest.fixture
def read(built):
    return lambda name: pl.read_parquet(built / f"results/set/{name}.parquet")


@pytest.mark.parametrize(("cards", "without"), list(enumerate(WITHOUT_A_SET, 3)))
def test_total_mean_and_deals_without_a_set(read, cards, without):
    table = read("tables/deals").filter(cards=cards)
    deals, total = dict(table.select("sets", "deals").rows()), comb(81, cards)
    assert (sum(deals.values()), deals[0]) == (total, without)
    assert Fraction(sum(sets * n for sets, n in deals.items()), total) == Fraction(
        comb(cards, 3), 79
    )
    assert table["probability"].to_list() == [n / total for n in deals.values()]


def test_twelve_cards_hold_at_most_14_sets(read):
    """As arXiv 2501.12565 proves."""
    assert read("tables/deals").filter(pl.col("deals") > 0, cards=12)["sets"].max() == 14


def test_the_classes_and_the_kinds_of_set(read):
    sizes = Counter(read("classes")["cards"])
    assert [sizes[cards] for cards in range(2, 9)] == [1, 2, 3, 6, 15, 34, 105]
    assert read("tables/triples").rows() == [(1, 108), (2, 324), (3, 432), (4, 216)]


@pytest.mark.parametrize("name", ["deals", "triples"])
def test_csv_holds_what_parquet_holds(built, read, name):
    table = pl.read_csv(built / f"results/set/tables/{name}.csv")
    assert table.to_dicts() == read(f"tables/{name}").to_dicts()


@pytest.mark.parametrize(("classified", "cards"), [(1, 5), (2, 6), (3, 4), (4, 6), (6, 6)])
def test_the_deck_of_27_equals_brute_force(classified, cards):
    deck = list(product(range(3), repeat=3))
    sets = {
        triple
        for triple in combinations(range(27), 3)
        if all(len({deck[card][n] for card in triple}) != 2 for n in range(3))
    }
    hands = combinations(range(27), cards)
    expected = Counter(len(sets.intersection(combinations(hand, 3))) for hand in hands)
    table = deal_table(classes_up_to(classified, 27), [cards], 27)
    assert Counter(dict(table.select("sets", "deals").rows())) == expected


def test_an_affine_map_keeps_the_class():
    rng, deck = random.Random(1), list(product(range(3), repeat=4))
    for _ in range(100):
        *matrix, shift = np.array(rng.choices(deck, k=5))
        if round(np.linalg.det(matrix)) % 3:
            hand = rng.sample(range(rng.choice([9, 27, 81])), rng.randint(1, 8))
            image = [deck.index(tuple((np.dot(matrix, deck[card]) + shift) % 3)) for card in hand]
            assert canonical(tuple(hand)) == canonical(tuple(image))


def test_classes_that_have_lost_hands_fail_the_count():
    with pytest.raises(ArithmeticError, match="there are 17550"):
        deal_table({(0, 1, 2): 117}, [4], 27)
