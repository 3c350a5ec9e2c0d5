from collections import Counter
from itertools import combinations, product
from math import comb

import numpy as np
import polars as pl
import pytest

from pinset.cards.deals import classes_up_to, deal_table
from pinset.cards.no_set import count_no_set, first_parts, hands_with_no_set, no_set_table

# For 13 to 21 cards, from a separate program. Twenty is the most: OEIS A090245.
PAST_TWELVE = [
    *(3764369026080, 4217827554720, 2970003246912, 1141342138404, 176310866160),
    *(6482268000, 13646880, 682344, 0),
]


def test_the_full_deck_is_counted_to_21_cards(built):
    table = pl.read_parquet(built / "results/set/tables/no_set.parquet")
    assert table.columns == ["cards", "deals", "probability"]
    assert table["cards"].to_list() == list(range(3, 22))
    assert table.filter(pl.col("cards") > 12)["deals"].to_list() == PAST_TWELVE
    assert all(chance == deals / comb(81, cards) for cards, deals, chance in table.rows())


def test_the_deck_of_27_equals_brute_force():
    deck = list(product(range(3), repeat=3))
    third = {
        (first, second): last
        for first, second, last in combinations(range(27), 3)
        if all(len({deck[first][n], deck[second][n], deck[last][n]}) != 2 for n in range(3))
    }
    expected = Counter()

    def visit(hand, later_cards):
        expected[len(hand)] += 1
        for place, card in enumerate(later_cards):
            banned = {third.get((held, card)) for held in hand}
            visit([*hand, card], [each for each in later_cards[place + 1 :] if each not in banned])

    visit([], list(range(27)))
    assert count_no_set(27) == expected


def test_a_layer_has_367525_hands_in_17_classes():
    classes = first_parts(27, most=9)
    assert (len(classes), sum(classes.values())) == (17, 367_525)
    assert sum(map(len, hands_with_no_set(np.ones((1, 27), bool)))) == 367_525


def test_the_count_fails_unless_it_agrees_with_the_count_by_classes():
    deals = deal_table(classes_up_to(5, 27), [3, 4, 5], 27)
    assert no_set_table(deals, 27).row(-1) == (10, 0, 0)
    one_more = deals.with_columns(pl.col("deals") + (pl.col("cards") == 5))
    with pytest.raises(ArithmeticError, match="5 cards"):
        no_set_table(one_more, 27)
