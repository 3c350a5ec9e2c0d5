"""The messages that refuse a table with no hands: what was seen, and then the likeliest mend."""

import re
from collections.abc import Sequence

from pinset.cards.deck import ATTRIBUTES, SET_SIZE
from pinset.cards.roles import CARD, Wanted, card_columns_in, cards_in, free_places
from pinset.cards.trial import Trial
from pinset.errors import counted
from pinset.files.names import key, listed
from pinset.files.roles import Places
from pinset.files.rows import Cells
from pinset.files.table import Table

USUAL_WORDS = {
    "number": "1, 2, 3",
    "color": "red, green, purple",
    "shading": "solid, striped, open",
    "shape": "oval, diamond, squiggle",
}
KNOWN_WORDS = (
    f"pinset knows cards in English words ({'; '.join(USUAL_WORDS.values())}), "
    "and codes such as 0120 or 2RSO"
)
CELLS_SHOWN = 5
"""The most cells that a message quotes: enough for a label and one card's attributes."""


def columns_named(table: Table, names: Cells, places: Sequence[int]) -> str:
    """Return some columns for a message: by their headings, or else by their numbers."""
    if table.header and all(names[place].strip() for place in places):
        shown = listed((names[place] for place in places), most=12)
    else:
        shown = ", ".join(str(place + 1) for place in places)
    return f"columns {shown}" if len(places) > 1 else f"column {shown}"


def as_flags(places: Places) -> str:
    """Return the flags with which a user would give the cards' columns these roles.

    >>> as_flags({"card": (1, 2, 3)})
    '--role card=2,3,4'
    """
    flags = []
    for role in (CARD, *ATTRIBUTES):
        if places.get(role):
            numbers = ",".join(str(place + 1) for place in places[role])
            flags.append(f"--role {role}={numbers}")
    return " ".join(flags)


def several_readings(first: Trial, second: Trial) -> str:
    """Return the message that asks the user to choose between two readings that both give cards."""

    def flags(own: Places, other: Places) -> str:
        """Return the flags for the roles in which one reading differs from the other."""
        return as_flags({role: own[role] for role in own if own[role] != other.get(role)})

    return (
        "the cards can be read in more than one way; "
        f"add either {flags(first.places, second.places)} or {flags(second.places, first.places)}"
    )


def no_cards(table: Table, names: Cells, places: Places, wanted: Wanted) -> str:
    """Return the message for a table whose columns give no whole card.

    If at least two of color, shading and shape have columns, the message names the attribute that
    has the fewest. Otherwise it quotes the table's first cells.

    `names` are the table's headings, and `places` maps each attribute to the columns that were
    found for it.
    """
    counts = {attribute: len(places.get(attribute, ())) for attribute in ATTRIBUTES}
    if sum(bool(count) for name, count in counts.items() if name != "number") > 1:
        scarce, most = min(counts, key=counts.__getitem__), max(counts, key=counts.__getitem__)
        return (
            f"found the {most} in {columns_named(table, names, places[most])}, but the {scarce} "
            f"({USUAL_WORDS[scarce]}) in {counted(counts[scarce], 'column')}; "
            "each card needs one column for each"
        )
    if not table.sample:
        return f"found only {listed(names, most=CELLS_SHOWN)}; expected {wanted.expected}"
    row = table.sample[0]
    cells = listed(filter(str.strip, row.cells), most=CELLS_SHOWN)
    below = f", below {listed(names, most=CELLS_SHOWN)}" if table.header else ""
    return f"found no cards: {table.where_is(row.line)} has {cells}{below}. {KNOWN_WORDS}"


def unreadable_cards(table: Table, trial: Trial) -> str:
    """Return the message for columns that look like cards, but mostly cannot be read.

    It quotes the first card that fails.
    """
    for row, texts, cards in zip(table.sample, trial.texts, trial.cards, strict=True):
        for text, read in zip(texts, cards, strict=True):
            if read.cause:
                cause = read.cause if read.cause.endswith("?") else f"{read.cause}."
                return (
                    f"most rows have a card that cannot be read, such as {listed([text])} on "
                    f"{table.where_is(row.line)}: {cause} {KNOWN_WORDS}"
                )
    return f"most rows lack a card. {KNOWN_WORDS}"


def wrong_size(table: Table, names: Cells, places: Places) -> str:
    """Return the message for a table whose rows have more or fewer cards than a triple.

    It picks no column to leave out, since only the user knows which cards are extra.
    """
    cards = len(cards_in(places))
    columns = columns_named(table, names, card_columns_in(places))
    seen = f"found {counted(cards, 'card')} in a row, in {columns}, but a triple has {SET_SIZE}"
    if cards < SET_SIZE:
        return seen
    return f"{seen}. Run `pinset boards` for a board, or leave a column out with --role ignore=..."


def cards_down_columns(table: Table, places: Places) -> str | None:
    """Return a refusal if a table's hands seem to run down its columns, or else None.

    They do if a column with no role begins Card 1, Card 2, Card 3, or Card A, Card B, Card C.
    `places` maps each role to its columns.
    """
    for place in free_places(table, places):
        labels = table.column(place)[:SET_SIZE]
        keys = " ".join(map(key, labels))
        if re.fullmatch("card1 card2 card3|carda cardb cardc", keys):
            return (
                f"the rows are labelled {listed(labels)}, so each hand seems to run down a column; "
                "transpose the table, so that a hand is a row"
            )
    return None
