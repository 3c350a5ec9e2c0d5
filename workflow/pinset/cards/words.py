"""Reading a card from the words that people use, and telling text that could be one."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from pinset.cards.deck import ATTRIBUTES, SET_SIZE, card_with, third_card
from pinset.files.cells import whole_number
from pinset.files.names import listed
from pinset.files.table import Cells

SYNONYMS = {
    **{"one": "1", "two": "2", "three": "3", "blue": "purple"},
    **dict.fromkeys(["solid", "filled"], "full"),
    **dict.fromkeys(["line", "striped", "stripe", "shaded"], "lined"),
    **dict.fromkeys(["open", "outlined", "outline", "hollow"], "empty"),
    **{"pill": "oval", "wave": "squiggle"},
}
ATTRIBUTE_NAMES = {name: name for name in ATTRIBUTES} | {
    "colour": "color",
    "count": "number",
    "fill": "shading",
    "symbol": "shape",
}
MEANINGS = {
    word: (attribute, value)
    for attribute, words in ATTRIBUTES.items()
    for value, word in enumerate(words)
}
MEANINGS |= {synonym: MEANINGS[word] for synonym, word in SYNONYMS.items()}
LETTER_CODE = r"[1-3rgpbsoedflwh]{4}"
NEGATIVE = r"(?<![\w\-\u2212\u2013])[\-\u2212\u2013][0-9]"
"""A dash before a digit is a minus sign, unless it joins two words."""


class ReadCard(NamedTuple):
    card: int | None
    cause: str | None = None
    """Why there is no card; None for a blank cell too."""
    word: str | None = None
    """How it was written, where that matters later: "blue", "purple" or "code"."""


def singular(word: str) -> str:
    return word[:-1] if word.endswith("s") and len(word) > 3 else word


def words_in(cell: str) -> list[str]:
    text = unicodedata.normalize("NFKC", cell).casefold()
    words = re.findall(r"[0-9]+(?:\.[0-9]+)?(?:e\+[0-9]+)?|[^\W\d_]+", text)
    return [whole_number(word) for word in words]


def card_words_in(cell: str) -> list[str]:
    return [word for word in words_in(cell) if singular(word) not in ATTRIBUTE_NAMES]


@lru_cache(maxsize=4096)
def unknown_word(word: str) -> str:
    if word.isdigit():
        return f"a card has 1, 2 or 3 symbols, not {word[:9]}"
    nearest = difflib.get_close_matches(word[:40], [w for w in MEANINGS if w.isalpha()], n=1)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
    return f"{listed([word])} is no color, number, shading or shape{hint}"


def read_code(code: str) -> ReadCard:
    if re.fullmatch("[0-2]{4}", code):
        return ReadCard(card_with(list(map(int, code))), word="code")
    lost = "; a spreadsheet may have dropped its leading zeros" if len(code) < 4 else ""
    return ReadCard(None, f"{listed([code])} is no code of four digits from 0 to 2{lost}")


@lru_cache(maxsize=1 << 16)
def read_card(cell: str) -> ReadCard:
    words = card_words_in(cell)
    if not cell.strip():
        return ReadCard(None)
    if re.search(NEGATIVE, unicodedata.normalize("NFKC", cell)):
        mend = "in a code, write 2 for every -1" if "".join(words).isdigit() else "remove it"
        return ReadCard(None, f"{listed([cell])} has a minus sign; {mend}")
    letters = "".join(words)
    if letters.isdigit() and len(words) in (1, len(ATTRIBUTES)):
        return read_code(letters)
    if re.fullmatch(LETTER_CODE, letters) and not any(w in MEANINGS for w in words if w.isalpha()):
        return ReadCard(
            None,
            f"{listed([cell])} is a letter code, and those differ from place to place "
            "(S is solid, striped or squiggle); write the words",
        )
    found: dict[str, list[tuple[int, str]]] = {attribute: [] for attribute in ATTRIBUTES}
    for word in words:
        if singular(word) not in MEANINGS:
            return ReadCard(None, unknown_word(word))
        attribute, value = MEANINGS[singular(word)]
        found[attribute].append((value, singular(word)))
    for attribute, values in found.items():
        if not values:
            return ReadCard(None, f"{listed([cell])} has no {attribute}")
        if len(values) > 1:
            return ReadCard(
                None, f"it has more than one {attribute}: {listed(w for _, w in values)}"
            )
    color = found["color"][0][1]
    card = card_with([values[0][0] for values in found.values()])
    return ReadCard(card, word=color if color in ("blue", "purple") else None)


BLUE_AND_PURPLE = "blue is read as purple, so the two cannot both be here; one may be another color"


Card = str | Mapping[str, object] | Sequence[object]
"""Its words, or its attributes, such as `{"color": "red", "number": 3, …}`."""


def read_claim(cell: str) -> bool | None:
    """Whether someone's answer says that three cards are a set; None if it says neither."""
    text = " ".join(cell.casefold().split()).strip(".!")
    if re.fullmatch(r"y|yes|t|true|1(?:\.0)?|(?:a |is a )?set|✓|✔", text):
        return True
    return False if re.fullmatch(r"n|no|f|false|0(?:\.0)?|not?[ -](?:a )?set|✗|✘", text) else None


def card_text(card: object) -> str:
    if isinstance(card, str):
        return card
    if isinstance(card, tuple | list):
        return " ".join(map(str, card))
    if not isinstance(card, Mapping):
        raise ValueError(f"a card is text, a tuple, a list or a mapping, and not {card!r}")
    # Other keys, such as an id, are the user's own.
    attributes = (name for name in card if "".join(words_in(str(name))) in ATTRIBUTE_NAMES)
    return " ".join(str(card[name]) for name in attributes)


def is_set(
    first: Card | Iterable[Card], second: Card | None = None, third: Card | None = None
) -> bool:
    """Whether three cards, or one list of three, are a set. Raises ValueError for a bad card.

    >>> is_set("one red solid oval", "two green striped squiggles", "3 purple open diamonds")
    True
    >>> card = {"color": "red", "number": 3, "shading": "solid", "shape": "oval"}
    >>> is_set([card, card | {"number": 2}, "1 green solid oval"])
    False
    """
    given: list[object] = [card for card in (first, second, third) if card is not None]
    if len(given) == 1 and isinstance(first, Iterable) and not isinstance(first, str | Mapping):
        given = list(first)
    if len(given) != SET_SIZE:
        raise ValueError(f"a set has {SET_SIZE} cards, and not {len(given)}")
    readings, cards = [read_card(card_text(card)) for card in given], []
    for number, (card, cause, _) in enumerate(readings, 1):
        if card is None:
            raise ValueError(f"card {number}: {cause or 'it is missing'}")
        cards.append(card)
    if {"blue", "purple"} <= {reading.word for reading in readings}:
        raise ValueError(BLUE_AND_PURPLE)
    return third_card(cards[0], cards[1]) == cards[2]


# Whether text could be a card, however badly it is written. Such text is never passed over.


WORDS = [word for word, (attribute, _) in MEANINGS.items() if attribute != "number"]
RUN_TOGETHER = re.compile("|".join(WORDS))
CLOSE = 0.75
"""How alike a misspelling is to its word: one wrong letter in four."""
CODE = r"^\W*(?:[0-2](?:\.0)?\W*){4}$"
DAMAGED_CODE = r"[0-9]{1,2}|(?=(?:.*[0-9]){3})\w{3,5}"
"""Such as `102`, which has lost a zero, or `01x2`."""


def is_code(cell: str) -> bool:
    """Four digits, or a number among three letters."""
    if re.match(CODE, cell):
        return True
    letters = "".join(words_in(cell))
    return bool(re.fullmatch(LETTER_CODE, letters) and re.fullmatch(r"\D*\d\D*", cell))


def is_number(word: str) -> bool:
    return word in MEANINGS and word not in WORDS


@lru_cache(maxsize=1 << 16)
def values_in(word: str) -> int:
    """How many colors, shadings and shapes a word could be: `ovl` is one, and `redoval` two."""
    if not word.isalpha() or is_number(word):
        return 0
    if len(parts := RUN_TOGETHER.findall(word)) > 1:
        return len(parts)
    return len(difflib.get_close_matches(singular(word)[:40], WORDS, n=1, cutoff=CLOSE))


@lru_cache(maxsize=1 << 16)
def could_be_words(cell: str) -> bool:
    """Whether two of its words, and at least half, could be a card's.

    >>> could_be_words("1 rd fll ovl"), could_be_words("the red team won game 1")
    (True, False)
    """
    words = card_words_in(cell)
    values, numbers = sum(map(values_in, words)), sum(map(is_number, words))
    return values > 0 and values + numbers >= max(2, len(words) / 2)


@lru_cache(maxsize=1 << 16)
def could_be_card(cell: str) -> bool:
    return is_code(cell) or could_be_words(cell) or read_card(cell).card is not None


def words_known(cell: str) -> int:
    """How many of a card's words a cell holds; a code counts for all four."""
    if read_card(cell).card is not None or is_code(cell):
        return len(ATTRIBUTES)
    words = words_in(cell)
    known = sum(singular(word) in MEANINGS for word in words)
    return min(known, len(ATTRIBUTES) - 1) if 2 * known > len(words) else 0


def row_data(cells: Cells) -> int:
    """Numbers alone are no cards, and a cell with the words of two is wrongly cut."""
    amount = sum(map(words_known, cells))
    numbers = sum(cell.strip() in ATTRIBUTES["number"] for cell in cells)
    return amount if amount > numbers else 0


def could_be_row(cells: Cells, below: Cells) -> bool:
    """Whether a row could hold cards, in a table whose first sure row is `below`."""
    above_codes = (cell for cell, card in zip(cells, below, strict=False) if is_code(card))
    if any(re.fullmatch(DAMAGED_CODE, cell.strip()) for cell in above_codes):
        return True
    return any(map(could_be_card, cells)) or could_be_words(" ".join(cells))
