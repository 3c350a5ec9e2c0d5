"""How many hands of each size hold no set, counted exactly.

Sort the deck by its first attribute into three layers. A set lies within one layer, or has a card
in each. So a hand has no set when its part in each layer has none, and no card of its third part
completes a card of the first and a card of the second.

Within a layer the first attribute says nothing, so each layer's cards are numbered from 0.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, permutations
from math import comb

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pinset.cards.deals import POINTS, THIRD, Hand, Integers, from_digits, grown, sets_in
from pinset.cards.deck import DECK, SET_SIZE, VALUES

Flags = NDArray[np.bool_]


def hands_with_no_set(allowed: Flags) -> Iterator[Integers]:
    """Yield all the hands with no set that some cards can make, in one array for each size.

    The sizes go up from 0. Each array has a row for each hand, which lists that hand's cards.

    `allowed` has a column for each card, and a row for each pool of cards to draw from. It is true
    where the pool has the card. A hand is drawn from one pool, and the hands of all the pools are
    yielded together.

    In the example, the one pool has the cards 0, 1 and 2. They are a set, so no hand of three is
    yielded.

    >>> [hands.tolist() for hands in hands_with_no_set(np.array([[True, True, True]]))]
    [[[]], [[0], [1], [2]], [[0, 1], [0, 2], [1, 2]]]
    """
    choices, cards = allowed.shape
    is_later = np.triu(np.ones((cards, cards), bool), 1)
    hands = np.empty((choices, 0), np.intp)
    while len(hands):
        yield hands
        # Each hand grows in one way for each card that it is allowed.
        parent, added = allowed.nonzero()
        held = hands[parent]
        hands = np.column_stack([held, added])
        # Cards are added in rising order, so that no hand is made twice.
        allowed = allowed[parent] & is_later[added]
        completing = THIRD[held, added[:, np.newaxis]]
        np.put_along_axis(allowed, completing, False, axis=1)


def first_parts(layer: int, most: int) -> dict[Hand, int]:
    """Return the classes of hands with no set that lie within one layer, of up to `most` cards.

    `layer` is the number of cards in a layer. The result maps one hand of each class to the number
    of hands in the class.
    """
    classes: dict[Hand, int] = {(): 1}
    found = dict(classes)
    for _ in range(most):
        classes = {
            hand: hands
            for hand, hands in grown(classes, layer).items()
            if not sets_in(np.array([hand]).T).any()
        }
        found |= classes
    return found


def one_of_each_shift(hands: Integers, layer: int) -> Integers:
    """Return one hand from each family of hands that are shifts of each other.

    A shift adds the same card to every card, attribute by attribute. The hand that is kept is
    the least of its family, read as a number with a bit for each card.

    `hands` is over [hand, place], and so is the result. Their cards lie in one layer, which is the
    cards of one color, and `layer` is the number of those cards.
    """
    bits = 1 << np.arange(layer)
    for shift in POINTS[:layer]:
        shifted_bits = bits[from_digits(POINTS[:layer] + shift)]
        hands = hands[bits[hands].sum(axis=1) <= shifted_bits[hands].sum(axis=1)]
    return hands


def left_for_the_third(first: Hand, seconds: Integers, layer: int) -> Flags:
    """Return which cards of the third layer would complete no set, over [second part, card].

    `first` is a hand's cards in the first layer. `seconds` has the choices for its cards in the
    second layer, over [second part, place]. `layer` is the number of cards in a layer.
    """
    allowed = np.ones((len(seconds), layer), bool)
    for card in first:
        np.put_along_axis(allowed, THIRD[card, seconds], False, axis=1)
    return allowed


def count_no_set(deck: int = DECK) -> Counter[int]:
    """Return the number of hands with no set, by their number of cards.

    `deck` is the number of cards in the deck. The deck is sorted by color into three layers, so a
    hand has three parts: its cards of each color. For each choice of the first two parts, the third
    parts that complete no set are counted.

    Parts that a symmetry of the deck turns into each other give the same count. So only one of them
    is tried, and its count is multiplied by their number.

    >>> dict(count_no_set(deck=9))
    {0: 1, 1: 9, 2: 36, 3: 72, 4: 54}
    """
    layer = deck // VALUES
    whole_layer = np.ones((1, layer), bool)
    second_parts = [one_of_each_shift(hands, layer) for hands in hands_with_no_set(whole_layer)]
    counts: Counter[int] = Counter()
    # The layers can change places, so count only the hands whose parts fall in size.
    for first, in_its_class in first_parts(layer, most=len(second_parts) - 1).items():
        for second_size, seconds in enumerate(second_parts[: len(first) + 1]):
            # Each shift gives another hand: one that a shift left the same would hold a set.
            shifts = layer if second_size else 1
            third_parts = hands_with_no_set(left_for_the_third(first, seconds, layer))
            for third_size, thirds in enumerate(islice(third_parts, second_size + 1)):
                sizes = (len(first), second_size, third_size)
                arrangements = len(set(permutations(sizes)))
                counts[sum(sizes)] += in_its_class * shifts * len(thirds) * arrangements
    return counts


def no_set_table(deals: pl.DataFrame, deck: int = DECK) -> pl.DataFrame:
    """Return how many deals hold no set, for each number of cards from three upwards.

    The columns are `cards`, `deals` and `probability`. The last row is for the fewest cards that
    always hold a set. `deck` is the number of cards in the deck.

    The argument `deals` is only a cross-check. It has the number of `deals` by `cards` and `sets`
    for the smaller hands, counted by another method. An error is raised if the two counts disagree.
    """
    counts = count_no_set(deck)
    for cards, expected in deals.filter(sets=0).select("cards", "deals").rows():
        if counts[cards] != expected:
            raise ArithmeticError(
                f"{counts[cards]} hands of {cards} cards have no set when counted by layers, "
                f"but {expected} when counted by classes"
            )
    always_a_set = max(counts) + 1
    rows = [
        (cards, counts[cards], counts[cards] / comb(deck, cards))
        for cards in range(SET_SIZE, always_a_set + 1)
    ]
    return pl.DataFrame(rows, ["cards", "deals", "probability"], orient="row")
