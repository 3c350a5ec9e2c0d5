"""How many deals hold each number of sets, from the classes of small hands."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain, combinations, count, permutations
from math import comb

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pinset.cards.deck import DECK, SET_SIZE, VALUES, third_cards, values_of

# Hands of cards, up to the symmetries of the deck.
#
# Cards are points over three values and sets are lines, so an affine map keeps a hand's sets. A
# smaller deck, of fewer attributes, is the first cards of the full one.


Hand = tuple[int, ...]
Integers = NDArray[np.intp]
POINTS = np.array([values_of(card) for card in range(DECK)])


def from_digits(digits: Integers) -> Integers:
    """The number with these digits in base 3."""
    return np.asarray(digits % VALUES @ VALUES ** np.arange(digits.shape[-1])[::-1])


@cache
def mixtures(corners: int) -> tuple[Integers, Integers]:
    """Each point that so many corners span, as weights on them that sum to 1; and the number
    that each point has under each other order of the corners."""
    rest = POINTS[: VALUES ** (corners - 1), POINTS.shape[1] - corners + 1 :]
    weights = np.column_stack([1 - rest.sum(axis=1), rest])
    orders = permutations(range(corners))
    return weights, np.array(
        [from_digits(weights[:, order[1:]]) for order in orders], dtype=np.intp
    )


def canonical(hand: Hand) -> Hand:
    """The one hand that stands for all those to which an affine map takes this one.

    Any of its cards that just span it can be the corners of a system of coordinates. A map takes
    such systems to each other, so the least reading of the hand in any of them is the same.
    A reading is compared as one number, which has room for nine cards.
    """
    held = np.bincount(hand, minlength=DECK) > 0
    for corners in count(1):
        if VALUES ** (corners - 1) < len(hand):  # so few corners span too few points
            continue
        weights, renumberings = mixtures(corners)
        bases = POINTS[np.array(list(combinations(hand, corners)))]
        covered = held[from_digits(weights @ bases)]
        spanning = covered[covered.sum(axis=1) == len(hand)]
        if len(spanning):
            break
    coordinates = spanning.nonzero()[1].reshape(-1, len(hand))
    readings = np.sort(renumberings[:, coordinates]).reshape(-1, len(hand))
    return tuple(readings[np.argmin(readings @ DECK ** np.arange(len(hand)))].tolist())


def grown(classes: dict[Hand, int], deck: int) -> dict[Hand, int]:
    """The classes of hands with one card more, each with the number of hands in it."""
    ways: Counter[Hand] = Counter()
    for hand, hands in classes.items():
        for card in set(range(deck)) - set(hand):
            ways[canonical((*hand, card))] += hands
    # Any one of a hand's cards may have been the last.
    return {hand: ways[hand] // len(hand) for hand in sorted(ways)}


def classes_up_to(cards: int, deck: int = DECK) -> dict[Hand, int]:
    """A hand for each class of 1 to `cards` cards, with the number of hands in the class."""
    levels: list[dict[Hand, int]] = [{(): 1}]
    for _ in range(cards):
        levels.append(grown(levels[-1], deck))
    return {hand: hands for level in levels[1:] for hand, hands in level.items()}


# How many deals hold each number of sets.


THIRD = np.reshape(third_cards(), (DECK, DECK))
HELD = 1000
"""Added to the count for a card that the hand holds already; no deal has so many sets."""
BATCH = 8192
"""The ways to add cards that are tried at once: few enough to stay in the processor's cache."""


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
    # These have a row for each card and a column for each hand, so one look-up serves all hands.
    held = np.array([np.bincount(hand, minlength=deck) for hand in classes], np.int16).T.copy()
    thirds = ([THIRD[pair] for pair in combinations(hand, 2)] for hand in classes)
    pairs = np.array([np.bincount(cards, minlength=deck) for cards in thirds], np.int16).T.copy()
    within = (pairs * held).sum(axis=0, dtype=np.int16) // SET_SIZE
    completed = pairs + HELD * held
    found = np.zeros((len(classes), HELD), np.int64)
    for start in range(0, comb(deck, more), BATCH):
        batch = added[:, start : start + BATCH]
        # A set has none, one, two or three of the added cards.
        sets = within + sets_in(batch).astype(np.int16)[:, np.newaxis]
        for cards in batch:
            sets += completed.take(cards, axis=0)
        for first, second in combinations(batch, 2):
            sets += held.take(THIRD[first, second], axis=0)
        found += [np.bincount(column, minlength=HELD)[:HELD] for column in sets.T]
    ways = np.array(list(classes.values()), object) @ found  # Python integers never wrap
    # Any `more` of a deal's cards may have been the added ones.
    orders = comb(len(next(iter(classes))) + more, more)
    return +Counter({n: total // orders for n, total in enumerate(ways)})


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
