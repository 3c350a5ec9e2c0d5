"""Hands of cards, up to the symmetries of the deck.

Cards are points over three values and sets are lines, so an affine map keeps a hand's sets. A
smaller deck, of fewer attributes, is the first cards of the full one.
"""

from collections import Counter
from functools import cache
from itertools import combinations, count, permutations

import numpy as np
from numpy.typing import NDArray

from pinset.cards.deck import DECK, VALUES, values_of

Hand = tuple[int, ...]
Integers = NDArray[np.intp]
POINTS = np.array([values_of(card) for card in range(DECK)])


def numbered(digits: Integers) -> Integers:
    """The number with these digits in base 3."""
    return np.asarray(digits % VALUES @ VALUES ** np.arange(digits.shape[-1])[::-1])


@cache
def mixtures(corners: int) -> tuple[Integers, Integers]:
    """Each point that so many corners span, as weights on them that sum to 1; and the number
    that each point has under each other order of the corners."""
    rest = POINTS[: VALUES ** (corners - 1), POINTS.shape[1] - corners + 1 :]
    weights = np.column_stack([1 - rest.sum(axis=1), rest])
    orders = permutations(range(corners))
    return weights, np.array([numbered(weights[:, order[1:]]) for order in orders], dtype=np.intp)


def canonical(hand: Hand) -> Hand:
    """The one hand that stands for all those to which an affine map takes this one.

    Any of its cards that just span it can be the corners of a system of coordinates. A map takes
    such systems to each other, so the least reading of the hand in any of them is the same.
    A reading is compared as one number, which has room for nine cards.
    """
    held = np.isin(np.arange(DECK), hand)
    for corners in count(1):
        weights, renumberings = mixtures(corners)
        bases = POINTS[np.array(list(combinations(hand, corners)))]
        covered = held[numbered(weights @ bases)]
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
