"""Finding the columns of cards by their headings. Start at `by_headings`.

Headings are compared in lower case, without spaces or punctuation: "Card 1" is card1.
"""

from collections.abc import Iterator, Sequence

from pinset.cards.deck import ATTRIBUTES
from pinset.cards.resemblance import (
    card_words_in_row,
    could_be_card,
)
from pinset.cards.roles import (
    CARD,
    taken_in,
)
from pinset.cards.words import ATTRIBUTE_NAMES
from pinset.files.names import (
    count_named,
    first_named,
    key,
    numbered,
)
from pinset.files.roles import (
    Places,
)
from pinset.files.rows import Cells
from pinset.files.start import LIKELY_DATA

N = "[0-9]{1,2}"
"""Matches a card's number in a heading."""
NUMBERED_CARD = f"(?:card|c){N}"
ONE_CARD = ["card", "cards", "code"]


def headings_for(attribute: str) -> list[str]:
    """Return the headings that mean an attribute, such as "color" and "colour"."""
    return [name for name, meant in ATTRIBUTE_NAMES.items() if meant == attribute]


def attribute_pattern(names: Sequence[str]) -> str:
    """Return a pattern for an attribute's numbered headings, such as color1 or card1color.

    `names` are the words for the attribute, such as "color" and "colour". The number says which
    card of the hand is meant.
    """
    name = f"(?:{'|'.join(names)})"
    return f"(?:card|c)?{N}{name}|(?:card)?{name}(?:card)?{N}"


KNOWN = "|".join(
    [NUMBERED_CARD, attribute_pattern([*ATTRIBUTE_NAMES]), *ONE_CARD, *ATTRIBUTE_NAMES]
)
"""Matches any heading that names a card or an attribute."""


def headings_known(cells: Cells) -> int:
    """Return how many of a row's cells are headings of cards, to tell whether it is the header.

    Such headings are "Card 1" and "Color". A row of data may have a label that is spelt like one,
    as in `card 1,2 red full ovals`. So the result is 0 for a row that holds cards, unless it has at
    least two headings, and more headings than cards.
    """
    known = count_named(cells, KNOWN)
    cards = sum(map(could_be_card, cells))
    holds_a_card = cards > 0 or card_words_in_row(cells) >= LIKELY_DATA
    return 0 if holds_a_card and known <= max(1, cards) else known


def columns_headed(names: Cells, keys: Sequence[str]) -> tuple[int, ...]:
    """Return the indexes of all the columns that share one heading, or none if no heading fits.

    `names` are the table's headings. `keys` are the headings to look for, in order of preference,
    and only the first that is present is used. With the keys "color" and "colour", the headings
    Color, Shape, Color give (0, 2).
    """
    first = first_named(names, keys)
    if first is None:
        return ()
    return tuple(place for place, name in enumerate(names) if key(name) == key(names[first]))


def numbered_attributes(names: Cells) -> Places:
    """Return each attribute's columns, in the cards' order, from headings such as color1, color2.

    An attribute gets no columns unless every card has a heading for it. For example, color1 and
    color2 give none if there is a shape3 but no color3.
    """
    found = {name: numbered(names, attribute_pattern(headings_for(name))) for name in ATTRIBUTES}
    numbers = sorted({number for places in found.values() for number in places})
    return {
        name: tuple(places.values()) if list(places) == numbers else ()
        for name, places in found.items()
    }


def by_headings(names: Cells) -> Iterator[Places]:
    """Yield each choice of the cards' columns that the headings `names` allow, likeliest first.

    A choice maps roles to columns, as `{"card": (1, 2, 3)}` does. It may lack an attribute, or have
    no columns at all.

    The first choice uses numbered cards, such as card1 and card2. The next uses numbered
    attributes, such as color1 and shape1. Then come plain attributes, such as color. The last three
    use the heading card, cards or code.
    """
    yield {CARD: tuple(numbered(names, NUMBERED_CARD).values())}
    yield numbered_attributes(names)
    yield {attribute: columns_headed(names, headings_for(attribute)) for attribute in ATTRIBUTES}
    for heading in ONE_CARD:
        yield {CARD: columns_headed(names, [heading])}


def free_names(names: Cells, places: Places) -> list[str]:
    """Return the headings, with a meaningless one for each column that has a role already.

    A search of the result can then find only columns that are still free.
    """
    taken = taken_in(places)
    return ["taken" if place in taken else name for place, name in enumerate(names)]
