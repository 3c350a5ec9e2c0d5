"""The deck of Set, and its one rule.

A card is a number from 0 to 80, whose four digits in base 3 are its attributes.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product

ATTRIBUTES = {
    "color": ("red", "purple", "green"),
    "number": ("1", "2", "3"),
    "shading": ("empty", "lined", "full"),
    "shape": ("squiggle", "oval", "diamond"),
}
VALUES = 3
SET_SIZE = VALUES
DECK = VALUES ** len(ATTRIBUTES)
BOARD = 12
"""The cards on the table when a game starts."""


def values_of(card: int) -> list[int]:
    """Return a card's color, number, shading and shape, each as a value from 0 to 2.

    >>> values_of(5)
    [0, 0, 1, 2]
    """
    return [card // VALUES**place % VALUES for place in reversed(range(len(ATTRIBUTES)))]


def card_with(values: Sequence[int]) -> int:
    """Return the card, from 0 to 80, that has these four values. This undoes `values_of`."""
    return int("".join(map(str, values)), VALUES)


def third_value(first: int, second: int) -> int:
    """Return the value of one attribute that a third card needs to make a set with two others.

    `first` and `second` are those two cards' values, from 0 to 2. The three must be all alike or
    all different, which is so just when they add up to a multiple of 3.
    """
    return -(first + second) % VALUES


def third_card(first: int, second: int) -> int:
    """Return the one card that makes a set with these two."""
    return card_with(list(map(third_value, values_of(first), values_of(second))))


@cache
def third_cards() -> list[int]:
    """Return the card that completes each pair, in a list indexed by `first * DECK + second`."""
    return [third_card(*pair) for pair in product(range(DECK), repeat=2)]


def card_words(card: int) -> str:
    """Return a card's name in words.

    >>> card_words(0)
    '1 red empty squiggle'
    """
    values = zip(ATTRIBUTES.values(), values_of(card), strict=True)
    color, number, shading, shape = (words[value] for words, value in values)
    return f"{number} {color} {shading} {shape}"


def card_code(card: int) -> str:
    """Return a card's code of four digits from 0 to 2, such as `0012`."""
    return "".join(map(str, values_of(card)))
