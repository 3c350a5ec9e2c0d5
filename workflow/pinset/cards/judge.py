"""Judging whether three cards are a set, and if not, why. Start at `validate_file`."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import product

import polars as pl

from pinset.cards.codes import Codebook
from pinset.cards.deck import (
    ATTRIBUTES,
    DECK,
    SET_SIZE,
    VALUES,
    card_code,
    card_words,
    third_cards,
    third_value,
)
from pinset.cards.hand_files import Listener, judge_file
from pinset.cards.hands import (
    ONE_OF_EACH,
    HandQuestion,
    Hands,
    repeat_text,
)
from pinset.cards.roles import TRIPLES
from pinset.cards.words import OWN_CODE
from pinset.files.ledger import Ledger
from pinset.files.opening import Source
from pinset.files.output import Destination
from pinset.files.rows import problem_text
from pinset.options import Options

UNREADABLE = "unreadable"
REPEATS = [
    None,
    "one card is repeated three times",
    "card 2 repeats card 1",
    "card 3 repeats card 1",
    "card 3 repeats card 2",
]
"""The ways in which a triple can repeat a card. None is for three different cards."""

# A triple's three cards, as numbers from 0 to 80, in the columns of `Hands.cards`.
first, second, third = (pl.col(str(place)).cast(pl.UInt32) for place in range(SET_SIZE))
is_thrice = (first == second) & (second == third)


def failure(name: str, words: Sequence[str], values: tuple[int, ...]) -> str | None:
    """Return how one attribute keeps three cards from being a set, or None if it does not.

    `values` holds each card's value of the attribute, from 0 to 2, and `words` names the values.

    >>> failure("color", ["red", "purple", "green"], (1, 1, 0))
    'color: two purple, one red'
    """
    first_value, second_value, last_value = values
    if third_value(first_value, second_value) == last_value:
        return None
    twice, once = (words[value] for value, _ in Counter(values).most_common())
    link = "with " if twice.isdigit() else ""
    return f"{name}: two {link}{twice}, one {link}{once}"


def failures(name: str, words: Sequence[str]) -> list[str | None]:
    """Return how one attribute spoils a set, for each of the 27 ways that three cards can have it.

    `name` is the attribute, and `words` names its three values. The list runs through the cards'
    values in order: (0, 0, 0), (0, 0, 1) and so on. An item is a text such as "color: two purple,
    one red", or None if the values are all alike or all different.
    """
    return [failure(name, words, values) for values in product(range(VALUES), repeat=SET_SIZE)]


def repeat_index() -> pl.Expr:
    """Return a number for each triple that says which of its cards are the same card.

    The number is an index into `REPEATS`, which has the words for each case. It is 0 if the three
    cards differ. `first`, `second` and `third` are the columns of the triples' cards.
    """
    return (
        pl.when(is_thrice)
        .then(1)
        .when(first == second)
        .then(2)
        .when(first == third)
        .then(3)
        .when(second == third)
        .then(4)
        .otherwise(0)
    )


@lru_cache(maxsize=16)
def reason(codebook: Codebook | None) -> pl.Expr:
    """Return the text that says why each triple is no set, and names any card that it repeats.

    An example is "color: two purple, one red". The text is null for a set of three different cards.

    With a `codebook`, the text speaks of the places and symbols of the file's own codes.

    Every possible text is listed once, and each triple works out its index in that list. That is
    quicker than joining the parts of a text on each row.
    """
    attributes = (
        zip(codebook.place_names, codebook.symbols, strict=True) if codebook else ATTRIBUTES.items()
    )
    texts_by_attribute = []
    index = pl.lit(0, pl.UInt32)  # it gains one digit for each attribute, in the order of `product`
    for place, (name, words) in enumerate(attributes):
        text_by_values = failures(name, words)
        texts = list(dict.fromkeys(text_by_values))
        texts_by_attribute.append(texts)
        digit_by_values = pl.Series([texts.index(text) for text in text_by_values], dtype=pl.UInt32)
        index = index * len(texts) + pl.lit(digit_by_values).gather(values_index(place))
    reasons = [
        "; ".join(filter(None, parts)) or None for parts in product(*texts_by_attribute, REPEATS)
    ]
    return pl.lit(pl.Series(reasons)).gather(index * len(REPEATS) + repeat_index())


def values_index(attribute: int) -> pl.Expr:
    """Return each triple's three values of one attribute, read as a number in base 3.

    `attribute` is 0 for color, 1 for number, 2 for shading or 3 for shape. The result runs from 0
    to 26, and serves as an index into a list of all 27 cases.

    For example, cards whose colors have the values 1, 1 and 0 give 9 + 3 + 0 = 12.
    """
    unit = VALUES ** (len(ATTRIBUTES) - 1 - attribute)
    of_first, of_second, of_third = (card // unit % VALUES for card in (first, second, third))
    index: pl.Expr = (of_first * VALUES + of_second) * VALUES + of_third
    return index


def card_name(card: pl.Expr, as_code: pl.Expr | pl.Series, codebook: Codebook | None) -> pl.Expr:
    """Return the text for each card from 0 to 80: a code where `as_code` is true, or else words."""
    write_code = codebook.code if codebook else card_code
    words_then_codes = pl.Series([*map(card_words, range(DECK)), *map(write_code, range(DECK))])
    return pl.lit(words_then_codes).gather(card + as_code.fill_null(False).cast(pl.UInt32) * DECK)


def repeat_problem(where: pl.Expr) -> pl.Expr:
    """Return a problem for each triple that has the same card more than once, or else null.

    One deck could not deal such a triple. `where` is the triple's place in the file, such as "line
    7".
    """
    cause = pl.lit(pl.Series(REPEATS)).gather(repeat_index()) + ONE_OF_EACH
    return pl.when(is_thrice).then(problem_text(where, cause)).otherwise(repeat_text(where, cause))


def judge_triples(hands: Hands, one_deck: bool) -> pl.DataFrame:
    """Judge whether each triple is a set, and return a row with the verdict on each.

    Beside `is_set`, `reason` says why a triple is no set, and `completes` is the card that makes a
    set with its first two. `problem` says why a triple cannot be judged. `kind` is what the ledger
    counts the triple as: "sets", "not sets" or "unreadable".

    With `one_deck`, a repeated card is a problem too.
    """
    size, problem = pl.col("size"), pl.col("problem")
    where = hands.numbering.where(pl.col("line"))
    rows = hands.cards.with_columns(
        problem=hands.unreadable(SET_SIZE), size=hands.size, line=hands.lines.to_series()
    )
    if (hands.size > SET_SIZE).any():
        too_many = problem_text(where, pl.format("this triple has {} cards", size))
        rows = rows.with_columns(problem=pl.when(size > SET_SIZE).then(too_many).otherwise(problem))

    # A code's digits mean different things to different people, so codes are answered with codes.
    code = OWN_CODE if hands.codebook else "code"
    is_in_code = (hands.words["0"] == code) & (hands.words["1"] == code)
    why_no_set = reason(None)
    if hands.codebook:
        why_no_set = pl.when(is_in_code).then(reason(hands.codebook)).otherwise(why_no_set)
    completing = pl.lit(pl.Series(third_cards(), dtype=pl.UInt32)).gather(first * DECK + second)
    is_unsure = hands.mixture().is_not_null() | (size > SET_SIZE)
    rows = rows.with_columns(
        is_set=pl.when(problem.is_null()).then(completing == third),
        reason=pl.when(problem.is_null()).then(why_no_set),
        completes=pl.when(~is_unsure).then(card_name(completing, is_in_code, hands.codebook)),
    )
    if one_deck:
        rows = rows.with_columns(problem.fill_null(repeat_problem(where)))
    kind = pl.col("is_set").replace_strict({True: "sets", False: "not sets"}, default=UNREADABLE)
    return rows.select(*TRIPLES.added, kind=kind)


def validate_file(
    source: Source, destination: Destination, options: Options, listener: Listener | None = None
) -> Ledger:
    """Copy a file of triples to `destination`, adding whether each is a set. Return the ledger.

    This is `pinset sets`. A `listener` is shown the judged triples, a chunk at a time.
    """
    judge = partial(judge_triples, one_deck=options.one_deck)
    question = HandQuestion(wanted=TRIPLES, judge=judge, faulty=UNREADABLE, most=SET_SIZE)
    return judge_file(source, destination, options, question, listener)
