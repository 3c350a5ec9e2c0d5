"""Codes such as `1231` and `3REO`, which are judged place by place.

`S` may be solid, striped or squiggle, but a verdict needs only to know which places are equal.
So a file's first codes give each place its three symbols, and their meaning is never asked.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations, product

from pinset.cards.deck import ATTRIBUTES, VALUES, card_with, values_of
from pinset.files.cells import YEAR

Code = tuple[str, ...]
"""The symbol in each of a card's four places."""

PLACES = len(ATTRIBUTES)

# An alphabet is the characters with which the symbols of one place may begin.
FROM_ZERO = "012"
FROM_ONE = "123"
FROM_A = "abc"
LETTERS = {"color": "rgpbvu", "number": "", "shading": "sfeohltpzcbun", "shape": "odsqwpcetr"}
"""What each attribute's symbols may begin with: T is stripe, Q is squiggle, and V is violet.

They show when a code is in another order than the rest, and tell a code from a label.
"""
SYMBOL = r"[0-9]|[A-Za-z]{1,3}"
"""Matches one symbol of a code. Four letters would be a word, which pinset must know."""
UNSEEN = "?"
"""Stands for the third symbol of a place in which the first codes have only two."""
NUMBERED_WORD = r"(?:pos|row|[A-Z][a-z]{2})\W?[0-9]"
"""A heading or a label such as `Pos1`, which could be a purple open squiggle."""


def code_of(words: Sequence[str]) -> Code | None:
    """Return the four symbols of the code that some words spell, or None if they spell none.

    >>> code_of(["3", "REO"]), code_of(["2", "RStOv"]), code_of(["10", "21"])
    (('3', 'R', 'E', 'O'), ('2', 'R', 'St', 'Ov'), None)
    """
    text = "".join(words)
    if len(words) == PLACES:
        symbols = list(words)
    elif text.isdigit() and len(words) > 1:  # a date or a time
        return None
    elif len(text) == PLACES:
        symbols = list(text)
    else:
        symbols = re.findall("[A-Z][a-z]*|.", text)
    is_code = len(symbols) == PLACES and all(re.fullmatch(SYMBOL, symbol) for symbol in symbols)
    return tuple(symbols) if is_code else None


def looks_like_code(code: Code) -> bool:
    """Say whether four symbols, with no other codes to compare, are likely to be a card.

    Four digits are likely if none is above 3. But digits with a 3 must not look like a year, as
    2023 does. Where there are letters, each symbol must fit a different attribute, as in `2RSO`.
    """
    text = "".join(code)
    if text.isdigit():
        return max(text) <= "2" or (max(text) == "3" and not re.fullmatch(YEAR, text))
    if re.fullmatch(NUMBERED_WORD, text):
        return False
    initials = [symbol[0].lower() for symbol in code]
    alphabets = [letters or FROM_ZERO + FROM_ONE for letters in LETTERS.values()]
    return any(
        all(initial in alphabet for initial, alphabet in zip(initials, order, strict=True))
        for order in permutations(alphabets)
    )


@dataclass(frozen=True)
class Codebook:
    """The symbols that one file has in each place of its codes."""

    symbols: tuple[tuple[str, ...], ...]
    """For each place, the symbols of the values 0, 1 and 2."""
    keeps_case: bool
    """Whether `S` and `s` are two symbols."""
    place_names: tuple[str, ...] = tuple(f"place {n + 1}" for n in range(PLACES))

    def spelt(self, code: Code) -> Code:
        """Return a code with its symbols in the letter case that this codebook stores.

        Each symbol is capitalised, unless the file uses `S` and `s` as two different symbols.
        """
        return code if self.keeps_case else tuple(symbol.capitalize() for symbol in code)

    def fault(self, code: Code) -> str | None:
        """Return why a code is no card of this file, or None if it is one."""
        places = zip(self.place_names, self.spelt(code), self.symbols, strict=True)
        for name, symbol, known in places:
            if symbol not in known:
                others = ", ".join(other for other in known if other != UNSEEN)
                usual = f"where the first codes have {others}" if others else "which fits no card"
                return f"has {symbol} for {name}, {usual}; write all codes alike, in one order"
        return None

    def card(self, code: Code) -> int:
        """Return the card, from 0 to 80, that a code stands for.

        Each of the code's symbols must be one that this codebook has for that place.
        """
        places = zip(self.spelt(code), self.symbols, strict=True)
        return card_with([known.index(symbol) for symbol, known in places])

    def code(self, card: int) -> str:
        """Return a card's code in this file's symbols, with spaces if any has several letters."""
        places = zip(values_of(card), self.symbols, strict=True)
        symbols = [known[value] for value, known in places]
        return ("" if max(map(len, symbols)) == 1 else " ").join(symbols)


def tells_by_case(codes: Sequence[Code]) -> bool:
    """Say whether some codes use `S` and `s` as two symbols, as for solid and striped.

    They do if one place has both, while each other place keeps to one letter case.
    """
    symbols_by_place = [set(symbols) for symbols in zip(*codes, strict=True)]
    in_both_cases = [
        symbols
        for symbols in symbols_by_place
        if any(map(str.isupper, symbols)) and any(map(str.islower, symbols))
    ]
    return len(in_both_cases) == 1 and {"S", "s"} <= in_both_cases[0]


def symbols_in_alphabet(counts: Counter[str], alphabet: str) -> Counter[str]:
    """Return the counts of the symbols that begin with a character of an alphabet.

    `counts` says how often each symbol stands in one place of a file's codes. `alphabet` is a
    string of initials in lower case: "rgp" keeps `R` and `Gr`, and drops `X`.
    """
    return Counter({symbol: n for symbol, n in counts.items() if symbol[0].lower() in alphabet})


def alphabets_of(counts: Sequence[Counter[str]]) -> list[str]:
    """Return the alphabet that each place of a file's codes uses: digits, or certain initials.

    `counts` says, for each place, how often each symbol stands there. Every order of the four
    attributes is tried, and the order that fits the most symbols is taken.

    An alphabet is a string of the characters with which a place's symbols may begin. For codes such
    as `2RSO`, the result is "123" and then the initials of the colors, the shadings and the shapes.
    """
    seen = {symbol for place in counts for symbol in place}
    # Where a place has only 1 and 2, the other places say whether the file counts from 0.
    counts_from_zero = "0" in seen or seen <= set(FROM_ZERO)
    digits = [FROM_ZERO, FROM_ONE] if counts_from_zero else [FROM_ONE, FROM_ZERO]
    best_alphabet = {}
    symbols_fitted = {}
    for place, attribute in product(range(PLACES), ATTRIBUTES):
        fits = {
            alphabet: symbols_in_alphabet(counts[place], alphabet).total()
            for alphabet in [*digits, LETTERS[attribute], FROM_A]
        }
        best_alphabet[place, attribute] = max(fits, key=lambda alphabet: fits[alphabet])
        symbols_fitted[place, attribute] = max(fits.values())

    def total_fit(order: Sequence[str]) -> int:
        """Return how many symbols fit if the places hold the attributes in this order."""
        return sum(symbols_fitted[place, attribute] for place, attribute in enumerate(order))

    best_order = max(permutations(ATTRIBUTES), key=total_fit)
    return [best_alphabet[place, attribute] for place, attribute in enumerate(best_order)]


def symbols_of(counts: Counter[str], alphabet: str) -> tuple[str, ...]:
    """Return the three symbols that a file uses in one place of its codes, such as G, P and R.

    `counts` says how often each symbol stands in that place. `alphabet` holds the characters with
    which a symbol may begin there. If it is digits, such as "123", those are the symbols.

    Otherwise the three commonest symbols that fit the alphabet are kept. A fourth is taken for a
    typing slip, and so is any that is as rare. `UNSEEN` stands for each symbol that is lacking.
    """
    if alphabet.isdigit():
        return tuple(alphabet)
    ranked = symbols_in_alphabet(counts, alphabet).most_common()
    count_of_a_slip = max((count for _, count in ranked[VALUES:]), default=0)
    symbols = sorted(symbol for symbol, count in ranked if count > count_of_a_slip)
    return tuple(symbols + [UNSEEN] * (VALUES - len(symbols)))


def codebook_of(codes: Sequence[Code]) -> Codebook | None:
    """Work out from some codes which three symbols a file uses in each of a code's four places.

    A "?" stands for a symbol that the codes do not show. Return None if the codes are pinset's own
    digits from 0 to 2, which need no codebook.

    >>> codebook_of([tuple("1RSO"), tuple("2GSD"), tuple("3PSS")]).symbols
    (('1', '2', '3'), ('G', 'P', 'R'), ('S', '?', '?'), ('D', 'O', 'S'))
    """
    keeps_case = tells_by_case(codes)
    counts = [
        Counter(symbols if keeps_case else map(str.capitalize, symbols))
        for symbols in zip(*codes, strict=True)
    ]
    alphabets = alphabets_of(counts)
    if set(alphabets) == {FROM_ZERO}:
        return None
    return Codebook(tuple(map(symbols_of, counts, alphabets)), keeps_case)
