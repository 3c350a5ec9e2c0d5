"""Trying a reading on a table's first rows, to see whether it gives hands of cards."""

import re
from dataclasses import dataclass

import polars as pl

from pinset.cards.codes import Codebook
from pinset.cards.deck import DECK, SET_SIZE
from pinset.cards.roles import CARD, cards_in
from pinset.cards.words import ReadCard, codebook_for, read_card
from pinset.files.roles import Places
from pinset.files.table import Table

CARD_ENDS = [
    r"[})\]]+",
    r"[|;\n]",
    r"[/+&]|\s-\s",
    r"(?i),\s*and\b|,|\band\b",
    r"\s+",
    r"-",
    r"(?:[\W_]*[^\W_]+){4}",
]
"""What may end a card in a cell that holds a hand. The last is for words that only run on."""
CUT = "\x1f"
"""Marks where to cut a cell. It is a control character, which users' text does not hold."""
MOST_IN_A_CELL = DECK + 1
"""The most cards read from one cell. So many must include a repeat or an unreadable card."""
CELLS_TRIED = 10
"""How many cells are enough to show what ends a card."""


def cards_in_cell(cell: pl.Expr, card_end: str) -> pl.Expr:
    """Cut each cell that holds a whole hand into a list of its cards' texts.

    `card_end` is the pattern that ends a card, such as a semicolon.
    """
    marked = cell.str.replace_all(card_end, "${0}" + CUT).str.replace(r"\W+$", "")
    return marked.str.split(CUT).list.head(MOST_IN_A_CELL)


@dataclass(frozen=True)
class Trial:
    """A table's first rows, cut into cards under one choice of roles, to test that choice."""

    places: Places
    """The columns of each role."""
    texts: list[list[str]]
    """For each row, the text of each card up to the last that is filled in."""
    card_end: str | None = None
    """The pattern that ends each card, if a whole hand stands in one cell."""

    @property
    def codebook(self) -> Codebook | None:
        """Return the symbols that these rows' codes use, such as R, G and P for the colors.

        Return None unless most of the cards are codes, or if the codes are pinset's digits from 0
        to 2.
        """
        return codebook_for(tuple(text for row in self.texts for text in row if text.strip()))

    @property
    def cards(self) -> list[list[ReadCard]]:
        """Return the result of reading each card's text, in a list for each of the first rows.

        A result has the card's number from 0 to 80, or else the reason why the text is no card.
        """
        codebook = self.codebook
        return [[read_card(text, codebook) for text in row] for row in self.texts]

    @property
    def readable(self) -> int:
        """Return how many cards in these rows can be read."""
        return sum(read.card is not None for row in self.cards for read in row)

    @property
    def is_proof(self) -> bool:
        """Say whether enough rows can be read to trust this choice of columns.

        More than half of the rows must hold cards that can all be read.
        """
        whole = [row for row in self.cards if row and all(read.card is not None for read in row)]
        return 2 * len(whole) > len(self.texts)

    def fits(self, size: int | None) -> bool:
        """Say whether these columns can make hands of `size` cards.

        They can if a row has that many cards, or has just one, since rows can be grouped into
        hands. A `size` of None means that a hand may have any number of cards.
        """
        return size is None or len(cards_in(self.places)) in (1, size)


def cut_into_cards(places: Places, cells: list[str], card_end: str) -> Trial:
    """Split cells that each hold a whole hand into their cards' texts, and return them as a trial.

    `card_end` is the pattern that ends a card, such as a semicolon. `places` maps each role to its
    columns, and is only stored in the trial.
    """
    column = pl.DataFrame({"cell": cells}, {"cell": pl.String})
    texts = column.select(cards_in_cell(pl.col("cell"), card_end)).to_series().to_list()
    return Trial(places, texts, card_end)


def card_end_in(places: Places, cells: list[str]) -> str | None:
    """Return the pattern that parts the cards in a column's cells, if each cell is a whole hand.

    For cells such as "0120; 1201; 2012", it is the pattern that matches a semicolon. Of the
    patterns in `CARD_ENDS`, the one that gives the most readable cards is taken. Return None unless
    most cells then hold several cards. `places` has the columns' roles, and is only passed on to
    each trial.
    """
    cells = [cell for cell in cells if cell.strip()][:CELLS_TRIED]
    if not any(len(re.findall(r"[^\W_]+", cell)) >= SET_SIZE for cell in cells):
        return None  # no cell has words enough for a hand
    uncut = Trial(places, [[cell] for cell in cells])
    if 2 * uncut.readable > len(cells):
        return None  # most cells are one card
    trials = (cut_into_cards(places, cells, card_end) for card_end in CARD_ENDS)
    best = max(trials, key=lambda trial: trial.readable)
    hands = [row for row in best.cards if sum(read.card is not None for read in row) > 1]
    return best.card_end if 2 * len(hands) > len(cells) else None


def tried(table: Table, places: Places) -> Trial:
    """Split a table's first rows into the texts of their cards, to test one choice of columns.

    `places` is the choice, and maps each role to its columns. If just one column has the role
    `card`, and its cells hold whole hands, each cell is split into its cards.
    """
    if len(places.get(CARD, ())) == 1:
        cells = [row.cells[places[CARD][0]] for row in table.sample]
        if card_end := card_end_in(places, cells):
            return cut_into_cards(places, cells, card_end)
    rows = []
    for row in table.sample:
        texts = [" ".join(row.cells[place] for place in card) for card in cards_in(places)]
        while texts and not texts[-1].strip():
            texts.pop()
        rows.append(texts)
    return Trial(places, rows)
