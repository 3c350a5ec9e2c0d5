"""Telling whether text could be a card, however badly it is written.

Such text is never passed over in silence. Start at `could_be_card`.
"""

import difflib
import re
from functools import lru_cache

from pinset.cards.codes import PLACES, looks_like_code
from pinset.cards.deck import ATTRIBUTES, SET_SIZE
from pinset.cards.words import (
    ATTRIBUTE_NAMES,
    COLOR_INITIALS,
    MEANINGS,
    card_words_in,
    code_in,
    known_word,
    read_card,
    singular,
    words_in,
    written_words,
)
from pinset.files.rows import Cells

WORDS = [word for word, meaning in MEANINGS.items() if meaning.attribute != "number"]
"""Every word for a color, a shading or a shape."""
RUN_TOGETHER = re.compile("|".join(WORDS))
CLOSE = 0.75
"""How alike a misspelling is to its word: one wrong letter in four."""
DAMAGED_CODE = r"[0-9]{1,2}|(?=(?:.*[0-9]){3})\w{3,5}"
"""Such as `102`, which has lost a zero, or `01x2`."""


@lru_cache(maxsize=1 << 16)
def is_code(cell: str) -> bool:
    """Say whether a cell, by itself, looks like a card's code, as `0120` and `2RSO` do."""
    code = code_in(cell)
    return code is not None and looks_like_code(code)


def codes_among(parts: Cells) -> int:
    """Return how many codes a run of cells or words holds. A code may fill one of them, or four.

    >>> codes_among(["7", "2RSO", "1GEO"]), codes_among("7 0 1 2 0 1 1 2 2".split())
    (2, 2)
    """
    codes = 0
    place = 0
    while place < len(parts):
        four = [part for part in parts[place : place + PLACES] if len(written_words(part)) == 1]
        is_spread = len(four) == PLACES and is_code(" ".join(four))
        if is_spread or is_code(parts[place]):
            codes += 1
        place += PLACES if is_spread else 1
    return codes


def holds_codes(cell: str) -> bool:
    """Return whether a cell is a whole hand of codes, such as `2RSO 1GEO 3PFO`."""
    parts = re.findall(r"[^\W_]+", cell)
    parts = [part for part in parts if part.casefold() not in ATTRIBUTE_NAMES][: SET_SIZE * PLACES]
    return len(parts) >= SET_SIZE and codes_among(parts) >= SET_SIZE


def is_number(word: str) -> bool:
    """Say whether a word is a card's number of symbols: 1, 2, 3, one, two or three."""
    return word in MEANINGS and word not in WORDS


@lru_cache(maxsize=1 << 16)
def values_resembled(word: str) -> int:
    """Return how many colors, shadings and shapes a word seems to spell, however badly.

    That is 1 for a word that is close to one of them, and more for several that are run together. A
    number counts for none.

    >>> values_resembled("ovl"), values_resembled("redoval"), values_resembled("two")
    (1, 2, 0)
    """
    if not word.isalpha() or is_number(word):
        return 0
    parts = RUN_TOGETHER.findall(word)
    if len(parts) > 1:
        return len(parts)
    return len(difflib.get_close_matches(singular(word)[:40], WORDS, n=1, cutoff=CLOSE))


@lru_cache(maxsize=1 << 16)
def could_be_words(cell: str) -> bool:
    """Say whether a cell could be a card in words, however badly they are spelt.

    At least two of its words must resemble a color, number, shading or shape, and so must at least
    half of all its words. One of those must be something other than a number.

    >>> could_be_words("1 rd fll ovl"), could_be_words("the red team won game 1")
    (True, False)
    """
    words = card_words_in(cell)
    values, numbers = sum(map(values_resembled, words)), sum(map(is_number, words))
    return values > 0 and values + numbers >= max(2, len(words) / 2)


@lru_cache(maxsize=1 << 16)
def could_be_card(cell: str) -> bool:
    """Say whether a cell could be a card in words or in code, or a whole hand of codes."""
    is_card = is_code(cell) or could_be_words(cell) or read_card(cell).card is not None
    return is_card or holds_codes(cell)


@lru_cache(maxsize=1 << 16)
def words_known(cell: str) -> int:
    """Return a score for how much a cell looks like a card, by counting the card's words in it.

    A readable card or a code scores 4, and part of a card scores up to 3. A cell with a whole hand
    scores 11, and not 12. Its row may have been split at the wrong separator, so three cards in
    three cells must score more.
    """
    if read_card(cell).card is not None or is_code(cell):
        return PLACES
    words = card_words_in(cell)
    # An initial is as likely to be a heading, and so are numbers such as Card 1 and 1-2.
    known = [word for word in words if known_word(word) and word not in COLOR_INITIALS]
    if holds_codes(cell) or len(known) >= SET_SIZE * PLACES:
        return SET_SIZE * PLACES - 1
    if all(map(is_number, known)) and (known != words_in(cell) or len(known) == 2):
        return 0
    is_mostly_known = 2 * len(known) > len(words)
    return min(len(known), PLACES - 1) if is_mostly_known else 0


def has_whole_card(cell: str) -> bool:
    """Say whether a cell holds at least one whole card, and not just a few of a card's words."""
    return words_known(cell) >= PLACES


def numbers_the_columns(cells: Cells) -> bool:
    """Return whether a row is 0, 1, 2, 3 … or 1, 2, 3, 4 …, as some programs head a table."""
    texts = [cell.strip() for cell in cells if cell.strip()]
    counts = ([str(first + n) for n in range(len(texts))] for first in (0, 1))
    return len(texts) >= PLACES and texts in counts


def card_words_in_row(cells: Cells) -> int:
    """Return a score for how much a row looks like cards, and not like a header or a title.

    The score is about the number of colors, numbers, shadings and shapes that the row names, so one
    card scores 4, in words or as a code. A row with only numbers scores 0, unless they make codes.
    """
    amount = sum(map(words_known, cells))
    numbers = sum(cell.strip() in ATTRIBUTES["number"] for cell in cells)
    in_codes = 0 if numbers_the_columns(cells) else PLACES * codes_among(cells)
    return max(in_codes, amount if amount > numbers else 0)


def could_be_row(cells: Cells, below: Cells) -> bool:
    """Say whether a doubtful row could hold cards, and so must not be passed over as a title.

    `cells` is the doubtful row. `below` is the first row under it that surely holds cards.

    The row could hold cards if a cell, or all its cells together, resemble a card. It also could if
    it has a damaged code in a column where `below` has a code. An example is `102`, which has lost
    a leading zero.
    """
    pairs = [(cell.strip(), card.strip()) for cell, card in zip(cells, below, strict=False)]
    if any(re.fullmatch(DAMAGED_CODE, cell) for cell, card in pairs if is_code(card)):
        return True
    # The codes of `below` may be spread out, with one symbol in each column.
    codes_are_spread = codes_among(below) and not any(map(is_code, below))
    if codes_are_spread and not numbers_the_columns(cells):
        above_digits = [cell for cell, card in pairs if card.isdigit()]
        if 2 * sum(cell.lstrip("-").isdigit() for cell in above_digits) > len(above_digits):
            return True
    return any(map(could_be_card, cells)) or could_be_words(" ".join(cells))
