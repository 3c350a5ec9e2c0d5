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
"""A character that text does not hold."""
MOST_IN_A_CELL = DECK + 1
"""A longer hand has shown its problem by then."""
CELLS_TRIED = 10
"""Enough to show what ends a card."""


def cards_in_cell(cell: pl.Expr, card_end: str) -> pl.Expr:
    """Return the list of the cards' texts in a cell that holds a whole hand."""
    marked = cell.str.replace_all(card_end, "${0}" + CUT).str.replace(r"\W+$", "")
    return marked.str.split(CUT).list.head(MOST_IN_A_CELL)


@dataclass(frozen=True)
class Trial:
    """The first rows, as one reading sees them."""

    places: Places
    texts: list[list[str]]
    """For each row, the text of each card up to the last that is filled in."""
    card_end: str | None = None

    @property
    def codebook(self) -> Codebook | None:
        return codebook_for(tuple(text for row in self.texts for text in row if text.strip()))

    @property
    def cards(self) -> list[list[ReadCard]]:
        codebook = self.codebook
        return [[read_card(text, codebook) for text in row] for row in self.texts]

    @property
    def readable(self) -> int:
        """How many cards can be read."""
        return sum(read.card is not None for row in self.cards for read in row)

    @property
    def is_proof(self) -> bool:
        """Whether most rows hold cards, all of which can be read."""
        whole = [row for row in self.cards if row and all(read.card is not None for read in row)]
        return 2 * len(whole) > len(self.texts)

    def fits(self, size: int | None) -> bool:
        """Return whether a row has one card, or a hand of the size that is wanted."""
        return size is None or len(cards_in(self.places)) in (1, size)


def cut_into_cards(places: Places, cells: list[str], card_end: str) -> Trial:
    column = pl.DataFrame({"cell": cells}, {"cell": pl.String})
    texts = column.select(cards_in_cell(pl.col("cell"), card_end)).to_series().to_list()
    return Trial(places, texts, card_end)


def card_end_in(places: Places, cells: list[str]) -> str | None:
    """Return what ends each card, if most of a column's cells hold several."""
    cells = [cell for cell in cells if cell.strip()][:CELLS_TRIED]
    with_room = [cell for cell in cells if len(re.findall(r"[^\W_]+", cell)) >= SET_SIZE]
    if not with_room or 2 * Trial(places, [[cell] for cell in cells]).readable > len(cells):
        return None
    best = max((cut_into_cards(places, cells, end) for end in CARD_ENDS), key=lambda t: t.readable)
    hands = [row for row in best.cards if sum(read.card is not None for read in row) > 1]
    return best.card_end if 2 * len(hands) > len(cells) else None


def tried(table: Table, places: Places) -> Trial:
    """Return the first rows as they are read with these roles."""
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
