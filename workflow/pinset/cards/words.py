"""Reading a card from the words or the code that people write. Start at `read_card`."""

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


class Meaning(NamedTuple):
    """What one of a card's words says: "green" is the value 2 of the attribute "color"."""

    attribute: str
    value: int


MEANINGS = {
    word: Meaning(attribute, value)
    for attribute, words in ATTRIBUTES.items()
    for value, word in enumerate(words)
}
MEANINGS |= {synonym: MEANINGS[word] for synonym, word in SYNONYMS.items()}
FILLERS = {"card", "x", "with", "and", "png", "svg", "jpg", "gif"}
"""Words that say nothing of a card, as in `Card(…)`, `2 x red` and the name of its picture."""
OWN_NUMBER = r"(?i)\b(?:1st|2nd|3rd)\b|\bid\W+[0-9]+"
"""A card's position or id, which is not its number of symbols."""
KNOWN_WORD = f"(?:{'|'.join(sorted(filter(str.isalpha, MEANINGS), key=len, reverse=True))})"
"""Matches any word of `MEANINGS` that is in letters, trying the longest first."""
NEGATIVE = r"(?<![\w\-\u2212\u2013])[\-\u2212\u2013][0-9]"
"""A dash before a digit is a minus sign, unless it joins two words."""


class ReadCard(NamedTuple):
    """The result of reading one cell: its card from 0 to 80, or else why it has none."""

    card: int | None
    cause: str | None = None
    """Why there is no card; None for a blank cell too."""
    word: str | None = None
    """How it was written, where that matters later: "blue", "purple", "code" or OWN_CODE."""


OWN_CODE = "own code"
"""A code in a file's own symbols, which can be compared only with others like it."""


def singular(word: str) -> str:
    """Return a word without its plural "s". A word of three letters or fewer is left alone."""
    return word[:-1] if word.endswith("s") and len(word) > 3 else word


def written_words(cell: str) -> list[str]:
    """Return a cell's runs of letters and its numbers, in their own letter case.

    >>> written_words("2.0 Red-ovals")
    ['2', 'Red', 'ovals']
    """
    text = unicodedata.normalize("NFKC", cell)
    words = re.findall(r"[0-9]+(?:\.[0-9]+)?(?:[eE]\+[0-9]+)?|[^\W\d_]+", text)
    return [whole_number(word) for word in words]


def words_in(cell: str) -> list[str]:
    """Return a cell's runs of letters and its numbers, in lower case."""
    return [word.casefold() for word in written_words(cell)]


@lru_cache(maxsize=4096)
def split_run_together(word: str) -> tuple[str, ...]:
    """Return the known words that are run together in one, or else that word alone.

    >>> split_run_together("tworedsolidovals"), split_run_together("redder")
    (('two', 'red', 'solid', 'oval'), ('redder',))
    """
    if re.fullmatch(f"(?:{KNOWN_WORD}s?){{2,{SET_SIZE * PLACES}}}", word):
        return tuple(re.findall(f"({KNOWN_WORD})s?(?=(?:{KNOWN_WORD}s?)*$)", word))
    return (word,)


def card_words_in(cell: str) -> list[str]:
    """Return the words of a cell that should describe its card, in lower case.

    Three kinds of word are left out: an attribute's name such as "color", a word that says nothing
    such as "card" or "x", and the card's own position or id such as "1st".

    >>> card_words_in("1st card: color Red, 2 x solidovals")
    ['red', '2', 'solid', 'oval']
    """
    without_id = re.sub(OWN_NUMBER, " ", cell)
    words = (part for word in words_in(without_id) for part in split_run_together(word))
    return [word for word in words if singular(word) not in ATTRIBUTE_NAMES and word not in FILLERS]


@lru_cache(maxsize=4096)
def known_word(word: str) -> str | None:
    """Return the card's word that a word is, or is a plural or an abbreviation of, or else None.

    An abbreviation needs at least four letters and just one meaning, or must be a color's initial.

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
    """Return the attribute that a cell gives one value of, such as "color" for "Red", or None."""
    known = known_word(" ".join(words_in(cell)))
    return MEANINGS[known].attribute if known else None


@lru_cache(maxsize=1 << 16)
def code_in(cell: str) -> Code | None:
    """Return the four symbols of the code that a cell holds, or None if it holds no code.

    A leading "card" is ignored. If each symbol follows its attribute's name, as in "shape O,
    color R …", the symbols are put in the order of `ATTRIBUTES`.
    """
    words = written_words(cell)
    if len(words) > 1 and words[0].casefold() == "card":
        words = words[1:]
    attributes = [ATTRIBUTE_NAMES.get(word.casefold()) for word in words[::2]]
    if len(words) == 2 * PLACES and set(attributes) == set(ATTRIBUTES):
        symbols = dict(zip(attributes, words[1::2], strict=True))
        return code_of([symbols[attribute] for attribute in ATTRIBUTES])
    return code_of([word for word in words if word.casefold() not in ATTRIBUTE_NAMES])


@lru_cache(maxsize=16)
def codebook_for(cards: tuple[str, ...]) -> Codebook | None:
    """Return the symbols that some cards use in each place of their codes, such as R, G and P.

    `cards` are the cards' texts. Return None unless most of them are codes. Also return None if the
    codes are pinset's own digits from 0 to 2, which need no codebook.
    """
    codes = [code for code in map(code_in, cards) if code]
    return codebook_of(codes) if 2 * len(codes) > len(cards) else None


@lru_cache(maxsize=4096)
def unknown_word_cause(word: str) -> str:
    """Return the message for a word that no card has, with the nearest word that is known."""
    if word.isdigit():
        return f"a card has 1, 2 or 3 symbols, not {word[:9]}"
    nearest = difflib.get_close_matches(word[:40], [w for w in MEANINGS if w.isalpha()], n=1)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
    return f"{listed([word])} is no color, number, shading or shape{hint}"


def read_digits(digits: str) -> ReadCard:
    """Read a code of four digits from 0 to 2 as a card, or say why the digits are no such code."""
    if re.fullmatch("[0-2]{4}", digits):
        return ReadCard(card_with(list(map(int, digits))), word="code")
    if len(digits) < PLACES:
        lost = "a spreadsheet may have dropped its leading zeros"
        return ReadCard(None, f"{listed([digits])} is no code of four digits; {lost}")
    return ReadCard(None, f"{listed([digits])} is no code of four digits from 0 to 2")


def read_words(cell: str) -> ReadCard:
    """Read a card that is written in words, or say why the cell is no card.

    The cell needs just one word for each attribute, in any order, and no unknown word.
    """
    found: dict[str, list[str]] = {attribute: [] for attribute in ATTRIBUTES}
    for word in card_words_in(cell):
        known = known_word(word)
        if known is None:
            return ReadCard(None, unknown_word_cause(word))
        found[MEANINGS[known].attribute].append(known)
    for attribute, words in found.items():
        if not words:
            return ReadCard(None, f"{listed([cell])} has no {attribute}")
        if len(words) > 1:
            return ReadCard(None, f"it has more than one {attribute}: {listed(words)}")
    color = found["color"][0]
    card = card_with([MEANINGS[words[0]].value for words in found.values()])
    return ReadCard(card, word={"blue": "blue", "purple": "purple", "violet": "purple"}.get(color))


@lru_cache(maxsize=1 << 16)
def read_card(cell: str, codebook: Codebook | None = None) -> ReadCard:
    """Read the card that a cell names in words or as a code, or say why the cell is no card.

    `codebook` has the symbols of the file's own codes. Without one, only a code of digits from 0 to
    2 can be read.

    The result has the `card`, from 0 to 80, or else the `cause` of the failure. A blank cell has
    neither.
    """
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
    """Read someone's answer to "Is this a set?" as True or False, or None if it is neither."""
    text = " ".join(cell.casefold().split()).strip(".!")
    if re.fullmatch(r"y|yes|t|true|1(?:\.0)?|(?:a |is a )?set|✓|✔", text):
        return True
    if re.fullmatch(r"n|no|f|false|0(?:\.0)?|not?[ -](?:a )?set|✗|✘", text):
        return False
    return None


def card_text(card: object) -> str:
    """Return the text for a card that a program gave as text, a tuple, a list or a mapping."""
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
    """Say whether three cards, or one list of three, are a set. Raise ValueError for a bad card.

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
    readings = [read_card(text, codebook_for(texts)) for text in texts]
    cards = []
    for number, (card, cause, _) in enumerate(readings, 1):
        if card is None:
            raise ValueError(f"card {number}: {cause or 'it is missing'}")
        cards.append(card)
    if {"blue", "purple"} <= {reading.word for reading in readings}:
        raise ValueError(BLUE_AND_PURPLE)
    if len({reading.word == OWN_CODE for reading in readings}) > 1:
        raise ValueError(CODES_AND_WORDS)
    return third_card(cards[0], cards[1]) == cards[2]
