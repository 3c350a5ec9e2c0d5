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
    return [card // VALUES**place % VALUES for place in reversed(range(len(ATTRIBUTES)))]


def card_with(values: Sequence[int]) -> int:
    return int("".join(map(str, values)), VALUES)


def third_value(first: int, second: int) -> int:
    """The value that makes an attribute all alike or all different: the three sum to 0 modulo 3."""
    return -(first + second) % VALUES


def third_card(first: int, second: int) -> int:
    """The one card that makes a set with these two."""
    return card_with(list(map(third_value, values_of(first), values_of(second))))


@cache
def third_cards() -> list[int]:
    """The third card of each pair, at `first * DECK + second`."""
    return [third_card(*pair) for pair in product(range(DECK), repeat=2)]


def card_words(card: int) -> str:
    """
    >>> card_words(0)
    '1 red empty squiggle'
    """
    color, number, *rest = map(tuple.__getitem__, ATTRIBUTES.values(), values_of(card))
    return " ".join([number, color, *rest])


def card_code(card: int) -> str:
    return "".join(map(str, values_of(card)))
