"""Reading a card from the words that people use, and telling text that could be one."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from pinset.cards.codes import PLACES, Code, Codebook, code_of, codebook_of, looks_like_code
from pinset.cards.deck import ATTRIBUTES, SET_SIZE, card_with, third_card
from pinset.files.cells import whole_number
from pinset.files.names import listed
from pinset.files.table import Cells

SYNONYMS = {
    **{"one": "1", "two": "2", "three": "3"},
    **dict.fromkeys(["blue", "violet"], "purple"),
    **dict.fromkeys(["solid", "filled"], "full"),
    **dict.fromkeys(["line", "striped", "stripe", "stripy", "shaded", "hatched"], "lined"),
    **dict.fromkeys(["open", "outlined", "outline", "hollow", "unfilled", "clear"], "empty"),
    **dict.fromkeys(["pill", "capsule", "ellipse"], "oval"),
    **dict.fromkeys(["wave", "squiggly"], "squiggle"),
    "rhombus": "diamond",
}
COLOR_INITIALS = {"r": "red", "g": "green", "p": "purple", "b": "blue"}
SHORTEST_ABBREVIATION = 4
"""Fewer letters begin too many words that are no card's."""
ATTRIBUTE_NAMES = {name: name for name in ATTRIBUTES} | {
    "colour": "color",
    "count": "number",
    "num": "number",
    "fill": "shading",
    "shade": "shading",
    "pattern": "shading",
    "symbol": "shape",
}
MEANINGS = {
    word: (attribute, value)
    for attribute, words in ATTRIBUTES.items()
    for value, word in enumerate(words)
}
MEANINGS |= {synonym: MEANINGS[word] for synonym, word in SYNONYMS.items()}
FILLERS = {"card", "x", "with", "and", "png", "svg", "jpg", "gif"}
"""Words that say nothing of a card, as in `Card(…)`, `2 x red` and the name of its picture."""
OWN_NUMBER = r"(?i)\b(?:1st|2nd|3rd)\b|\bid\W+[0-9]+"
"""A card's position or id, which is not its number of symbols."""
KNOWN_WORD = f"(?:{'|'.join(sorted(filter(str.isalpha, MEANINGS), key=len, reverse=True))})"
NEGATIVE = r"(?<![\w\-\u2212\u2013])[\-\u2212\u2013][0-9]"
"""A dash before a digit is a minus sign, unless it joins two words."""


class ReadCard(NamedTuple):
    card: int | None
    cause: str | None = None
    """Why there is no card; None for a blank cell too."""
    word: str | None = None
    """How it was written, where that matters later: "blue", "purple", "code" or OWN_CODE."""


OWN_CODE = "own code"
"""A code in a file's own symbols, which can be compared only with others like it."""


def singular(word: str) -> str:
    return word[:-1] if word.endswith("s") and len(word) > 3 else word


def written_words(cell: str) -> list[str]:
    text = unicodedata.normalize("NFKC", cell)
    words = re.findall(r"[0-9]+(?:\.[0-9]+)?(?:[eE]\+[0-9]+)?|[^\W\d_]+", text)
    return [whole_number(word) for word in words]


def words_in(cell: str) -> list[str]:
    return [word.casefold() for word in written_words(cell)]


@lru_cache(maxsize=4096)
def parted(word: str) -> tuple[str, ...]:
    """Return the known words that are run together in one, or else that word alone.

    >>> parted("tworedsolidovals"), parted("redder")
    (('two', 'red', 'solid', 'oval'), ('redder',))
    """
    if re.fullmatch(f"(?:{KNOWN_WORD}s?){{2,{SET_SIZE * PLACES}}}", word):
        return tuple(re.findall(f"({KNOWN_WORD})s?(?=(?:{KNOWN_WORD}s?)*$)", word))
    return (word,)


def card_words_in(cell: str) -> list[str]:
    words = (part for word in words_in(re.sub(OWN_NUMBER, " ", cell)) for part in parted(word))
    return [w for w in words if singular(w) not in ATTRIBUTE_NAMES and w not in FILLERS]


@lru_cache(maxsize=4096)
def known_word(word: str) -> str | None:
    """Return the word of `MEANINGS` that a word stands for.

    >>> [known_word(word) for word in ("ovals", "g", "squig", "dia")]
    ['oval', 'green', 'squiggle', None]
    """
    if singular(word) in MEANINGS:
        return singular(word)
    if len(word) < SHORTEST_ABBREVIATION:
        return COLOR_INITIALS.get(word)
    for start in (word, singular(word)):
        begun = [known for known in MEANINGS if known.startswith(start)]
        if len(start) >= SHORTEST_ABBREVIATION and len({MEANINGS[known] for known in begun}) == 1:
            return begun[0]
    return None


def attribute_of(cell: str) -> str | None:
    """Return the attribute of which a cell holds one value, and nothing else."""
    known = known_word(" ".join(words_in(cell)))
    return MEANINGS[known][0] if known else None


@lru_cache(maxsize=1 << 16)
def code_in(cell: str) -> Code | None:
    """Return a cell's four symbols. Those that follow their attributes' names are put in order."""
    words = written_words(cell)
    words = words[1:] if words[1:] and words[0].casefold() == "card" else words
    attributes = [ATTRIBUTE_NAMES.get(word.casefold()) for word in words[::2]]
    if len(words) == 2 * PLACES and set(attributes) == set(ATTRIBUTES):
        symbols = dict(zip(attributes, words[1::2], strict=True))
        return code_of([symbols[attribute] for attribute in ATTRIBUTES])
    return code_of([word for word in words if word.casefold() not in ATTRIBUTE_NAMES])


@lru_cache(maxsize=16)
def codebook_for(cards: tuple[str, ...]) -> Codebook | None:
    """Return the symbols of some cards, if most are codes, and not digits from 0 to 2."""
    codes = [code for code in map(code_in, cards) if code]
    return codebook_of(codes) if 2 * len(codes) > len(cards) else None


@lru_cache(maxsize=4096)
def unknown_word(word: str) -> str:
    if word.isdigit():
        return f"a card has 1, 2 or 3 symbols, not {word[:9]}"
    nearest = difflib.get_close_matches(word[:40], [w for w in MEANINGS if w.isalpha()], n=1)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
    return f"{listed([word])} is no color, number, shading or shape{hint}"


def read_digits(digits: str) -> ReadCard:
    if re.fullmatch("[0-2]{4}", digits):
        return ReadCard(card_with(list(map(int, digits))), word="code")
    if len(digits) < PLACES:
        lost = "a spreadsheet may have dropped its leading zeros"
        return ReadCard(None, f"{listed([digits])} is no code of four digits; {lost}")
    return ReadCard(None, f"{listed([digits])} is no code of four digits from 0 to 2")


def read_words(cell: str) -> ReadCard:
    found: dict[str, list[str]] = {attribute: [] for attribute in ATTRIBUTES}
    for word in card_words_in(cell):
        if (known := known_word(word)) is None:
            return ReadCard(None, unknown_word(word))
        found[MEANINGS[known][0]].append(known)
    for attribute, words in found.items():
        if not words:
            return ReadCard(None, f"{listed([cell])} has no {attribute}")
        if len(words) > 1:
            return ReadCard(None, f"it has more than one {attribute}: {listed(words)}")
    color = found["color"][0]
    card = card_with([MEANINGS[words[0]][1] for words in found.values()])
    return ReadCard(card, word={"blue": "blue", "purple": "purple", "violet": "purple"}.get(color))


@lru_cache(maxsize=1 << 16)
def read_card(cell: str, codebook: Codebook | None = None) -> ReadCard:
    """Return the card that a cell names, or else the cause. `codebook` is the file's own."""
    if not cell.strip():
        return ReadCard(None)
    words, code = card_words_in(cell), code_in(cell)
    is_digits = "".join(words).isdigit()
    if re.search(NEGATIVE, unicodedata.normalize("NFKC", cell)):
        mend = "in a code, write 2 for every -1" if is_digits else "remove it"
        return ReadCard(None, f"{listed([cell])} has a minus sign; {mend}")
    if code and codebook:
        if fault := codebook.fault(code):
            return ReadCard(None, f"{listed([cell])} {fault}")
        return ReadCard(codebook.card(code), word=OWN_CODE)
    if is_digits and len(words) in (1, PLACES):
        return read_digits("".join(code or words))
    if code and len("".join(code)) == PLACES and looks_like_code(code):
        return ReadCard(
            None,
            f"{listed([cell])} is a letter code, which can be compared only with others like it "
            "(S is solid, striped or squiggle); write the words",
        )
    return read_words(cell)


CODES_AND_WORDS = "these codes can be compared only with each other; write all the cards alike"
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
    return " ".join(f"{name} {card[name]}" for name in attributes)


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
    texts = tuple(map(card_text, given))
    readings, cards = [read_card(text, codebook_for(texts)) for text in texts], []
    for number, (card, cause, _) in enumerate(readings, 1):
        if card is None:
            raise ValueError(f"card {number}: {cause or 'it is missing'}")
        cards.append(card)
    if {"blue", "purple"} <= {reading.word for reading in readings}:
        raise ValueError(BLUE_AND_PURPLE)
    if len({reading.word == OWN_CODE for reading in readings}) > 1:
        raise ValueError(CODES_AND_WORDS)
    return third_card(cards[0], cards[1]) == cards[2]


# Whether text could be a card, however badly it is written. Such text is never passed over.


WORDS = [word for word, (attribute, _) in MEANINGS.items() if attribute != "number"]
RUN_TOGETHER = re.compile("|".join(WORDS))
CLOSE = 0.75
"""How alike a misspelling is to its word: one wrong letter in four."""
DAMAGED_CODE = r"[0-9]{1,2}|(?=(?:.*[0-9]){3})\w{3,5}"
"""Such as `102`, which has lost a zero, or `01x2`."""


@lru_cache(maxsize=1 << 16)
def is_code(cell: str) -> bool:
    """Return whether a cell is four small digits, or a number among an attribute's letters."""
    code = code_in(cell)
    return code is not None and looks_like_code(code)


def codes_among(parts: Cells) -> int:
    """Return how many codes some cells or words hold, as one part each or as four.

    >>> codes_among(["7", "2RSO", "1GEO"]), codes_among("7 0 1 2 0 1 1 2 2".split())
    (2, 2)
    """
    codes = place = 0
    while place < len(parts):
        four = [part for part in parts[place : place + PLACES] if len(written_words(part)) == 1]
        is_spread = len(four) == PLACES and is_code(" ".join(four))
        codes += is_spread or is_code(parts[place])
        place += PLACES if is_spread else 1
    return codes


def holds_codes(cell: str) -> bool:
    """Return whether a cell is a whole hand of codes, such as `2RSO 1GEO 3PFO`."""
    parts = re.findall(r"[^\W_]+", cell)
    parts = [part for part in parts if part.casefold() not in ATTRIBUTE_NAMES][: SET_SIZE * PLACES]
    return len(parts) >= SET_SIZE and codes_among(parts) >= SET_SIZE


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
    is_card = is_code(cell) or could_be_words(cell) or read_card(cell).card is not None
    return is_card or holds_codes(cell)


@lru_cache(maxsize=1 << 16)
def words_known(cell: str) -> int:
    """Return how many of a card's words a cell holds. A code counts for all four.

    A cell with several cards may be wrongly cut, so it counts for less than they would apart.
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
    return min(len(known), PLACES - 1) if 2 * len(known) > len(words) else 0


def has_whole_card(cell: str) -> bool:
    return words_known(cell) >= PLACES


def numbers_the_columns(cells: Cells) -> bool:
    """Return whether a row is 0, 1, 2, 3 … or 1, 2, 3, 4 …, as some programs head a table."""
    texts = [cell.strip() for cell in cells if cell.strip()]
    counts = ([str(first + n) for n in range(len(texts))] for first in (0, 1))
    return len(texts) >= PLACES and texts in counts


def row_data(cells: Cells) -> int:
    """Return how many of a card's words a row holds. Numbers alone count only as codes."""
    amount = sum(map(words_known, cells))
    numbers = sum(cell.strip() in ATTRIBUTES["number"] for cell in cells)
    in_codes = 0 if numbers_the_columns(cells) else PLACES * codes_among(cells)
    return max(in_codes, amount if amount > numbers else 0)


def could_be_row(cells: Cells, below: Cells) -> bool:
    """Whether a row could hold cards, in a table whose first sure row is `below`."""
    pairs = [(cell.strip(), card.strip()) for cell, card in zip(cells, below, strict=False)]
    if any(re.fullmatch(DAMAGED_CODE, cell) for cell, card in pairs if is_code(card)):
        return True
    if codes_among(below) and not any(map(is_code, below)) and not numbers_the_columns(cells):
        above_digits = [cell for cell, card in pairs if card.isdigit()]
        if 2 * sum(cell.lstrip("-").isdigit() for cell in above_digits) > len(above_digits):
            return True
    return any(map(could_be_card, cells)) or could_be_words(" ".join(cells))
