"""Whether three cards are a set, and if not, why."""

from collections import Counter
from functools import partial
from itertools import product

import polars as pl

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
from pinset.cards.hands import ONE_OF_EACH, Hands, Question, judge_file
from pinset.cards.layouts import CardOptions
from pinset.files.atomic import Pathlike
from pinset.files.output import Destination
from pinset.files.tally import Tally, on_line

ADDED = ["is_set", "reason", "completes", "problem"]
EXPECTED = (
    "a table of Set triples: the columns card1, card2 and card3, twelve columns color1, number1 "
    "..., or one card to a row in a `card` column (--column names another)"
)
GROUPS = ["triple", "board", "hand", "deal", "group", "trio", "set"]
first, second, third = (pl.col(str(place)).cast(pl.UInt32) for place in range(SET_SIZE))


def failure(attribute: str, values: tuple[int, ...]) -> str | None:
    """How an attribute is neither all alike nor all different."""
    if third_value(*values[:2]) == values[2]:
        return None
    twice, once = (ATTRIBUTES[attribute][value] for value, _ in Counter(values).most_common())
    has = "with " if attribute == "number" else ""
    return f"{attribute}: two {has}{twice}, one {has}{once}"


def failures() -> list[pl.Expr]:
    """For each attribute, its failure or null."""
    found = []
    for place, attribute in enumerate(ATTRIBUTES):
        table = [failure(attribute, values) for values in product(range(VALUES), repeat=SET_SIZE)]
        unit = VALUES ** (len(ATTRIBUTES) - 1 - place)
        a, b, c = (card // unit % VALUES for card in (first, second, third))
        found.append(pl.lit(pl.Series(table)).gather((a * VALUES + b) * VALUES + c))
    return found


def repeat() -> pl.Expr:
    return (
        pl.when((first == second) & (second == third))
        .then(pl.lit("one card is repeated three times"))
        .when(first == second)
        .then(pl.lit("card 2 repeats card 1"))
        .when(first == third)
        .then(pl.lit("card 3 repeats card 1"))
        .when(second == third)
        .then(pl.lit("card 3 repeats card 2"))
    )


def judge_triples(hands: Hands, one_deck: bool) -> pl.DataFrame:
    size, problem = pl.col("size"), pl.col("problem")
    completing = pl.lit(pl.Series(third_cards(), dtype=pl.UInt32)).gather(first * DECK + second)
    # A code's digits mean different things to different people, so codes are answered in kind.
    in_code = (hands.words["0"] == "code") & (hands.words["1"] == "code")
    names = pl.Series([*map(card_words, range(DECK)), *map(card_code, range(DECK))])
    rows = hands.cards.with_columns(
        problem=hands.unreadable(SET_SIZE), size=hands.size, line=hands.lines.to_series()
    )
    if (hands.size > SET_SIZE).any():
        too_many = on_line(pl.format("this triple has {} cards", size))
        rows = rows.with_columns(problem=pl.when(size > SET_SIZE).then(too_many).otherwise(problem))
    unsure = (hands.says("blue") & hands.says("purple")) | (size > SET_SIZE)
    reason = pl.concat_str(*failures(), repeat(), separator="; ", ignore_nulls=True)
    is_set = pl.when(problem.is_null()).then(completing == third)
    name = completing + in_code.fill_null(False).cast(pl.UInt32) * DECK
    rows = rows.with_columns(
        is_set=is_set,
        reason=pl.when(problem.is_null()).then(reason).replace("", None),
        completes=pl.when(~unsure).then(pl.lit(names).gather(name)),
    )
    if one_deck:
        rows = rows.with_columns(problem.fill_null(on_line(repeat() + ONE_OF_EACH)))
    kind = pl.col("is_set").replace_strict({True: "sets", False: "not sets"}, default="unreadable")
    return rows.select(*ADDED, kind=kind)


def validate_file(source: Pathlike, destination: Destination, options: CardOptions) -> Tally:
    judge = partial(judge_triples, one_deck=options.one_deck)
    return judge_file(
        source, destination, options, Question(ADDED, judge, EXPECTED, GROUPS, SET_SIZE, SET_SIZE)
    )
