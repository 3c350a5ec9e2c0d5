"""Putting each hand's verdict on the rows that hold the hand.

A verdict is the columns that a command adds, such as `is_set` and `problem`, and a `kind`, such as
"not sets", under which the ledger counts the hand.
"""

import polars as pl

from pinset.cards.grouping import has_card
from pinset.cards.hands import CARD_SCHEMA, HandQuestion, Hands, hands_from
from pinset.cards.roles import ANSWER, CardReading
from pinset.cards.row_cards import is_summary, read_cards, stray_cards
from pinset.cards.words import read_claim
from pinset.files.cells import (
    as_text,
    quoted,
    read_distinct,
)
from pinset.files.rows import Numbering, problem_text
from pinset.files.table import Chunk

SKIPPED = "skipped"
"""The `kind` of a summary row, such as a total, which belongs to no hand."""


def withheld(verdicts: pl.DataFrame, where: pl.Series, kind: str) -> pl.DataFrame:
    """Return the verdicts on some hands, with those erased for which `where` is true.

    Every column of an erased row becomes null, except `kind`, under which the ledger counts the
    row. That column takes the argument `kind`, such as "skipped".
    """
    if not where.any():
        return verdicts
    blanked = verdicts.select(pl.when(~where).then(name) for name in verdicts.columns)
    return blanked.with_columns(pl.col("kind").fill_null(kind))


def withheld_for_strays(
    verdicts: pl.DataFrame, stray: pl.Series, question: HandQuestion
) -> pl.DataFrame:
    """Return the verdicts, made blank for each hand that may have a card in an unread column.

    Such a hand may not be whole, so it gets no answer. `stray` has its problem, or else null.
    """
    if stray.null_count() == len(stray):
        return verdicts
    blanked = withheld(verdicts, stray.is_not_null(), question.faulty)
    return blanked.with_columns(pl.col("problem").fill_null(stray))


def with_claims_checked(
    rows: pl.DataFrame, reading: CardReading, hand: str, numbering: Numbering
) -> pl.DataFrame:
    """Check the yes or no that someone wrote for each triple against the triple's `is_set`.

    `rows` have already been judged. They are returned unchanged if the file has no column of
    answers.

    A wrong or unclear answer becomes the `problem` of its triple, and makes `is_wrong` true. The
    triple keeps its verdict. A blank answer is no problem. `hand` names the column whose value the
    rows of one triple share.
    """
    answer_columns = reading.columns(ANSWER)
    if not answer_columns:
        return rows
    written = as_text(rows[answer_columns[0]]).str.strip_chars()
    claim = pl.lit(read_distinct(written.to_frame(), read_claim, pl.Boolean).to_series())
    is_set = pl.col("is_set")
    article = is_set.replace_strict({True: "a", False: "no"})
    is_unclear = claim.is_null() & (written != "") & is_set.is_not_null()
    fault = (
        pl.when(is_unclear)
        .then(pl.lit(", which is neither yes nor no"))
        .when(claim != is_set)
        .then(pl.format(", but these cards are {} set", article))
    )
    cause = "the answer is " + quoted(pl.lit(written)) + fault
    rows = rows.with_columns(wrong=problem_text(numbering.where(pl.col("line")), cause))
    first_wrong = pl.when(is_set.is_not_null()).then(first_in_hand("wrong", hand))
    return rows.with_columns(
        pl.col("problem").fill_null(first_wrong), is_wrong=first_wrong.is_not_null()
    )


def first_in_hand(column: str, hand: str) -> pl.Expr:
    """Return a column's first value that is not null, among the rows that share `hand`."""
    return pl.col(column).drop_nulls().first().over(hand)


def judge_row_hands(
    chunk: Chunk, reading: CardReading, question: HandQuestion, numbering: Numbering
) -> pl.DataFrame:
    """Judge the hands in a chunk of a file that has a whole hand in each row.

    Return the user's rows, with `line` and the verdict's columns added. `reading` says which
    columns hold the cards, and `question` says what is asked of each hand.

    A summary row, such as a total, gets no verdict. A row that seems to have a card in an unread
    column gets a problem in place of its verdict.
    """
    places = read_cards(chunk.cells, reading)
    hands = hands_from(places, chunk.cells.select("line"), None, numbering, reading.codebook)
    verdicts = question.judge(hands)
    verdicts = withheld_for_strays(verdicts, stray_cards(chunk.cells, reading, numbering), question)
    verdicts = withheld(verdicts, is_summary(chunk.cells, places), SKIPPED)
    return chunk.given.with_columns(*verdicts, chunk.cells["line"])


def hands_of_cards(
    cards: pl.DataFrame,
    size: pl.Series,
    reading: CardReading,
    question: HandQuestion,
    numbering: Numbering,
) -> Hands:
    """Turn a table with a row for each card into `Hands`, which have a row for each hand.

    `cards` has each hand's rows together. Its columns are `line`, the `card` from 0 to 80, the
    `cause` of an unreadable card, and the `word` that tells how a card was written. `size` is the
    number of rows in each hand.

    Only the first `question.most` cards of a hand are kept, since judging it needs no more.

    The hands also keep the codebook of `reading`, and the `numbering` that names lines in messages.
    """
    first_row = size.cum_sum() - size
    longest = min(max(size.unique(), default=1), question.most)
    places = []
    for place in range(max(longest, question.wanted.size or 1)):
        row = pl.when(size > place).then(first_row + place)  # null where a hand is too short
        places.append(cards.select(pl.col("line", *CARD_SCHEMA).gather(row)))
    lines = pl.DataFrame(place["line"].alias(str(n)) for n, place in enumerate(places))
    return hands_from(places, lines, size, numbering, reading.codebook)


def judge_grouped_hands(
    rows: pl.DataFrame, reading: CardReading, question: HandQuestion, numbering: Numbering
) -> pl.DataFrame:
    """Judge hands that have one card to a row. Return the rows, each with its hand's verdict.

    `rows` holds only whole hands. Its cards have already been read, and its column `hand` numbers
    the hands. `question` says what is asked of each hand.

    A summary row, such as a total, gets no verdict. A hand that seems to have a card in an unread
    column gets a problem in place of its verdict.
    """
    cards = rows.select("hand", "line", "summary", *CARD_SCHEMA).filter(has_card)
    runs = cards["hand"].rle().struct.unnest()
    hand_numbers, sizes = runs["value"], runs["len"].cast(pl.Int32)
    hands = hands_of_cards(cards, sizes, reading, question, numbering)
    by_hand = question.judge(hands).with_columns(hand=hand_numbers)
    by_row = rows.select("hand").join(by_hand, on="hand", how="left", maintain_order="left")
    stray = rows["stray"]
    if stray.null_count() < len(stray):
        stray = rows.select(first_in_hand("stray", "hand")).to_series()
    verdicts = withheld_for_strays(by_row.drop("hand"), stray, question)
    return rows.hstack(withheld(verdicts, rows["summary"], SKIPPED))
