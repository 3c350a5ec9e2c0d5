"""How many deals hold each number of sets."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, combinations
from math import comb

import numpy as np
import polars as pl

from pinset.cards.deck import DECK, SET_SIZE, third_cards, values_of
from pinset.cards.symmetry import Hand, Integers

THIRD = np.reshape(third_cards(), (DECK, DECK))
HELD = 1000
"""Added to the count for a card that the hand holds already; no deal has so many sets."""


def sets_in(cards: Integers) -> Integers:
    """The sets in each column of cards."""
    sets = np.zeros(cards.shape[1], np.intp)
    for first, second, third in combinations(cards, SET_SIZE):
        sets += THIRD[first, second] == third
    return sets


def extended(classes: dict[Hand, int], more: int, deck: int) -> Counter[int]:
    """The deals by their sets, from every way to add `more` cards to hands of one size."""
    choices = chain.from_iterable(combinations(range(deck), more))
    added = np.fromiter(choices, np.intp).reshape(comb(deck, more), more).T.copy()
    among_added = sets_in(added).astype(np.int16)
    thirds = [THIRD[first, second] for first, second in combinations(added, 2)]
    ways: Counter[int] = Counter()
    for hand, hands in classes.items():
        held = np.bincount(hand, minlength=deck).astype(np.int16)
        pairs = np.bincount([THIRD[pair] for pair in combinations(hand, 2)], minlength=deck)
        completed = (pairs + HELD * held).astype(np.int16)
        # A set has none, one, two or three of the added cards.
        sets = among_added + np.int16(pairs @ held // SET_SIZE)
        for cards in added:
            sets += completed.take(cards)
        for cards in thirds:
            sets += held.take(cards)
        ways.update({n: hands * int(found) for n, found in enumerate(np.bincount(sets)[:HELD])})
    # Any `more` of a deal's cards may have been the added ones.
    return +Counter({n: total // comb(len(hand) + more, more) for n, total in ways.items()})


def deal_table(classes: dict[Hand, int], sizes: Iterable[int], deck: int = DECK) -> pl.DataFrame:
    """`cards`, `sets`, `deals` and `probability`, from no set to the most that a size can hold."""
    rows = []
    for cards in sizes:
        known = min(cards, max(map(len, classes)))
        largest = {hand: hands for hand, hands in classes.items() if len(hand) == known}
        deals, total = extended(largest, cards - known, deck), comb(deck, cards)
        if deals.total() != total:
            raise ArithmeticError(f"{deals.total()} deals of {cards} cards, but there are {total}")
        rows += [(cards, n, deals[n], deals[n] / total) for n in range(max(deals) + 1)]
    return pl.DataFrame(rows, ["cards", "sets", "deals", "probability"], orient="row")


def triple_table() -> pl.DataFrame:
    """The sets by how many attributes differ. Any two of a set's cards differ in those."""
    differing = Counter(
        sum(a != b for a, b in zip(values_of(first), values_of(second), strict=True))
        for first, second in combinations(range(DECK), 2)
        if THIRD[first, second] > second
    )
    return pl.DataFrame(sorted(differing.items()), ["differing", "sets"], orient="row")
