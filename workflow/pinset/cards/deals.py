"""How many deals of Set hold each number of sets, counted exactly. Start at `deal_table`.

There are too many deals to list. So small hands are sorted into classes, whose hands differ only
by a symmetry of the deck. Then one hand of each class is filled up to a deal in every way.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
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
"""Each card's values from 0 to 2, over [card, attribute]."""


def from_digits(digits: Integers) -> Integers:
    """Return the numbers whose digits in base 3 lie along the last axis, each taken modulo 3.

    This turns the values of a card's attributes into the card's number.
    """
    place_values = VALUES ** np.arange(digits.shape[-1])[::-1]
    return np.asarray((digits % VALUES) @ place_values)


@cache
def corner_weights(corners: int) -> tuple[Integers, Integers]:
    """Return the coordinates of every point in the space that some corner cards span.

    Two corners span a line of 3 points, three span a plane of 9, and so on. Each point is a
    weighted sum of the corners, with weights that add up to 1 modulo 3. A point's number is its
    weights after the first, read in base 3.

    The first array is the weights, over [point, corner]. The second is the number that each point
    has when the corners are taken in another order, over [order, point].

    A card is seen here as a point with four coordinates modulo 3, and `corners` is the number of
    corner cards. For two corners, the weights are (1, 0), (0, 1) and (-1, 2): the first card, the
    second, and the card that completes their set.
    """
    dimensions = corners - 1
    later_weights = POINTS[: VALUES**dimensions, POINTS.shape[1] - dimensions :]
    weights = np.column_stack([1 - later_weights.sum(axis=1), later_weights])
    renumberings = [from_digits(weights[:, order[1:]]) for order in permutations(range(corners))]
    return weights, np.array(renumberings, dtype=np.intp)


def canonical(hand: Hand) -> Hand:
    """Return the one hand that stands for a hand's class. A hand is up to nine cards' numbers.

    Two hands are in one class if a symmetry of the deck takes one to the other, and they then give
    the same result here. A card is a point with four coordinates modulo 3, and a symmetry is an
    affine map of those points.

    The method has three steps. First, find every smallest choice of the hand's cards, called
    corners, whose line, plane or larger space holds the whole hand. Next, for each choice and each
    order of its corners, renumber the hand's cards by their coordinates relative to those corners.
    Last, take the least of these renumbered hands. A symmetry keeps such coordinates, so the least
    is the same throughout a class.
    """
    is_held = np.bincount(hand, minlength=DECK) > 0
    for corners in count(1):
        if VALUES ** (corners - 1) < len(hand):  # so few corners span too few points
            continue
        weights, renumberings = corner_weights(corners)
        choices = POINTS[np.array(list(combinations(hand, corners)))]  # [choice, corner, attribute]
        covered = is_held[from_digits(weights @ choices)]  # over [choice, point]
        spanning = covered[covered.sum(axis=1) == len(hand)]
        if len(spanning):
            break
    _, points = spanning.nonzero()
    coordinates = points.reshape(-1, len(hand))  # over [choice, card]
    renumbered = np.sort(renumberings[:, coordinates]).reshape(-1, len(hand))
    # Each hand is compared as one number in base 81. Nine such digits fit in 64 bits.
    as_numbers = renumbered @ (DECK ** np.arange(len(hand)))
    return tuple(renumbered[np.argmin(as_numbers)].tolist())


def grown(classes: dict[Hand, int], deck: int) -> dict[Hand, int]:
    """Return the classes of the hands that have one card more than those of `classes`.

    Both map the hand that stands for a class to the number of hands in the class. `deck` is the
    number of cards in the deck.
    """
    ways: Counter[Hand] = Counter()
    for hand, hands in classes.items():
        for card in set(range(deck)) - set(hand):
            ways[canonical((*hand, card))] += hands
    # Any one of a hand's cards may have been the last.
    return {hand: ways[hand] // len(hand) for hand in sorted(ways)}


def classes_up_to(cards: int, deck: int = DECK) -> dict[Hand, int]:
    """Return a hand for each class of 1 to `cards` cards, with the number of hands in the class.

    A class is all the hands that the deck's symmetries turn into each other.
    """
    levels: list[dict[Hand, int]] = [{(): 1}]
    for _ in range(cards):
        levels.append(grown(levels[-1], deck))
    return {hand: hands for level in levels[1:] for hand, hands in level.items()}


# How many deals hold each number of sets.


THIRD = np.reshape(third_cards(), (DECK, DECK))
"""The card that completes a set, over [first card, second card]."""
HELD = 1000
"""Marks a deal that repeats a card, by being added to its sets. No real deal has so many."""
BATCH = 8192
"""The ways to add cards that are tried at once: few enough to stay in the processor's cache."""


def sets_in(cards: Integers) -> Integers:
    """Return the number of sets in each hand. `cards` is over [place, hand]."""
    sets = np.zeros(cards.shape[1], np.intp)
    for first, second, third in combinations(cards, SET_SIZE):
        sets += THIRD[first, second] == third
    return sets


def copies_by_card(card_lists: Iterable[Sequence[int]], deck: int) -> NDArray[np.int16]:
    """Return how often each card of the deck is in each of some lists, over [card, list]."""
    return np.array([np.bincount(cards, minlength=deck) for cards in card_lists], np.int16).T.copy()


def deals_by_sets(classes: dict[Hand, int], more: int, deck: int) -> Counter[int]:
    """Return how many deals hold each number of sets, by adding `more` cards to smaller hands.

    `classes` has one hand for each class of one size, with the number of hands in the class. The
    cards are added to each of those hands in every way.

    `deck` is the number of cards in the deck. The result maps a number of sets to the number of
    deals that hold exactly so many.
    """
    choices = chain.from_iterable(combinations(range(deck), more))
    added = np.fromiter(choices, np.intp).reshape(comb(deck, more), more).T.copy()  # [card, choice]
    # The next arrays are over [card, hand], so that one look-up serves all hands.
    held = copies_by_card(classes, deck)
    thirds = ([THIRD[pair] for pair in combinations(hand, 2)] for hand in classes)
    pairs_completed = copies_by_card(thirds, deck)
    # A card that the hand already holds adds `HELD`, which drops that choice from the count.
    sets_gained = pairs_completed + HELD * held
    sets_in_hand = (pairs_completed * held).sum(axis=0, dtype=np.int16) // SET_SIZE
    found = np.zeros((len(classes), HELD), np.int64)  # the choices, over [hand, number of sets]
    for start in range(0, comb(deck, more), BATCH):
        batch = added[:, start : start + BATCH]
        # `sets` is over [choice, hand]. A set has none or three of the added cards,
        sets = sets_in_hand + sets_in(batch).astype(np.int16)[:, np.newaxis]
        for cards in batch:  # or one,
            sets += sets_gained.take(cards, axis=0)
        for first, second in combinations(batch, 2):  # or two.
            sets += held.take(THIRD[first, second], axis=0)
        found += [np.bincount(column, minlength=HELD)[:HELD] for column in sets.T]
    ways = np.array(list(classes.values()), object) @ found  # Python integers never wrap
    # Any `more` of a deal's cards may have been the added ones.
    hand_size = len(next(iter(classes)))
    times_counted = comb(hand_size + more, more)
    deals = (total // times_counted for total in ways)
    return Counter({sets: number for sets, number in enumerate(deals) if number > 0})


def deal_table(classes: dict[Hand, int], sizes: Iterable[int], deck: int = DECK) -> pl.DataFrame:
    """Return how many deals of each size hold each number of sets, from none to the most.

    The columns are `cards`, `sets`, `deals` and `probability`. `sizes` gives the numbers of cards
    in a deal, and `deck` is the number of cards in the deck.

    `classes` maps one hand of each class to the number of hands in that class, for every size up to
    some limit. Larger deals are counted by adding cards to the largest of those hands. An error is
    raised if the counts do not add up to all possible deals.
    """
    rows = []
    for cards in sizes:
        hand_size = min(cards, max(map(len, classes)))
        largest = {hand: hands for hand, hands in classes.items() if len(hand) == hand_size}
        deals = deals_by_sets(largest, cards - hand_size, deck)
        total = comb(deck, cards)
        if deals.total() != total:
            raise ArithmeticError(f"{deals.total()} deals of {cards} cards, but there are {total}")
        rows += [(cards, sets, deals[sets], deals[sets] / total) for sets in range(max(deals) + 1)]
    return pl.DataFrame(rows, ["cards", "sets", "deals", "probability"], orient="row")


def triple_table() -> pl.DataFrame:
    """Count the deck's sets by how many attributes differ among their cards, from 1 to 4.

    The columns are `differing` and `sets`. In a set, an attribute is all alike or all different, so
    it is enough to compare the first two cards.
    """
    differing = Counter(
        sum(a != b for a, b in zip(values_of(first), values_of(second), strict=True))
        for first, second in combinations(range(DECK), 2)
        if THIRD[first, second] > second
    )
    return pl.DataFrame(sorted(differing.items()), ["differing", "sets"], orient="row")
