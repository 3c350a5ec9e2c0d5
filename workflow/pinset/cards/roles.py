"""The roles that a column can have in a table of cards, and the reading of such a table.

Throughout, `places` maps each role to its columns, counted from 0, as `{"card": (1, 2, 3)}` does.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pinset.cards.codes import Codebook
from pinset.cards.deck import ATTRIBUTES, SET_SIZE
from pinset.files.roles import IGNORE, Places, Reading
from pinset.files.table import Table


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """What a command looks for in a table of cards, and what it adds."""

    hand: str
    """What a hand is called."""
    groups: Sequence[str]
    """Names for the column that groups one card to a row, the likeliest first."""
    size: int | None = None
    """Cards in a hand, if that is fixed."""
    added: Sequence[str] = ()
    """The columns that the command adds."""

    @property
    def expected(self) -> str:
        """Return the words that follow "expected" in a message about a file that has no cards."""
        return f"a table of Set {self.hand}s, with cards such as '2 red striped ovals'"


TRIPLES = Wanted(
    hand="triple",
    groups=["triple", "board", "hand", "deal", "group", "trio", "set"],
    size=SET_SIZE,
    added=["is_set", "reason", "completes", "problem"],
)
BOARDS = Wanted(
    hand="board", groups=["board", "deal", "hand", "group"], added=["sets", "found", "problem"]
)
EITHER = Wanted(hand="hand", groups=TRIPLES.groups)

CARD, GROUP, ANSWER = "card", "group", "answer"
ROLES = (CARD, *ATTRIBUTES, GROUP, ANSWER, IGNORE)
"""The roles that a user may give."""
MORE_CARDS = "more_cards"
"""The role of a column with no heading into which a long board runs on. A note may stand there."""


def cards_in(places: Mapping[str, tuple[int, ...]]) -> list[tuple[int, ...]]:
    """Return the columns of each card in a row, given the columns of each role.

    A card has one column, or one for each attribute. There are no cards unless all four attributes
    have equally many columns.

    >>> cards_in({"card": (1, 2)})
    [(1,), (2,)]
    >>> cards_in({"color": (0,), "number": (1,), "shading": (2,), "shape": (3,)})
    [(0, 1, 2, 3)]
    """
    if places.get(CARD):
        return [(place,) for place in places[CARD]]
    columns = [places.get(attribute, ()) for attribute in ATTRIBUTES]
    return list(zip(*columns, strict=True)) if len(set(map(len, columns))) == 1 else []


def card_columns_in(places: Places) -> list[int]:
    """Return all the columns that hold a card or one of its attributes, from left to right."""
    return sorted(place for card in cards_in(places) for place in card)


def taken_in(places: Places) -> set[int]:
    """Return the columns that have any role in `places`."""
    return {place for columns in places.values() for place in columns}


def free_places(table: Table, places: Places) -> list[int]:
    """Return the table's columns that have no role in `places`, from left to right."""
    return sorted(set(range(table.width)) - taken_in(places))


@dataclass(frozen=True, kw_only=True)
class CardReading(Reading):
    """How a table holds its cards: its layout and roles, and how the cards are written."""

    labels: frozenset[int] = frozenset()
    """Unheaded columns that are full of other things: 1002 is a row's number there, not a code."""
    card_end: str | None = None
    """The pattern that ends each card, if a whole hand stands in one cell."""
    codebook: Codebook | None = None
    """The file's own symbols, if its cards are codes other than digits from 0 to 2."""

    @property
    def cards(self) -> list[list[str]]:
        """Return the columns of each card in a row, by their names in a chunk: "0", "1" and on."""
        return [list(map(str, places)) for places in cards_in(self.places)]

    @property
    def has_hand_in_a_row(self) -> bool:
        """Say whether each row holds a whole hand, and not just one card."""
        return self.layout in ("cards", "attributes")
