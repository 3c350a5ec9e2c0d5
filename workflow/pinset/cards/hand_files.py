"""Reading a file of hands, and writing its rows back with verdicts. Start at `judge_file`."""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from pinset.cards.grouping import grouped_rows, has_card
from pinset.cards.hands import HandQuestion
from pinset.cards.recognise import open_cards, parted_triple_notes
from pinset.cards.roles import ANSWER, GROUP, CardReading, Wanted
from pinset.cards.row_cards import joined
from pinset.cards.trial import cards_in_cell
from pinset.cards.verdicts import (
    SKIPPED,
    first_in_hand,
    judge_grouped_hands,
    judge_row_hands,
    with_claims_checked,
)
from pinset.files.cells import (
    as_text,
)
from pinset.files.ledger import Ledger
from pinset.files.names import made_room
from pinset.files.opening import Source
from pinset.files.output import Destination, table_writer
from pinset.files.roles import ledger_of
from pinset.files.rows import Numbering
from pinset.files.table import Table, map_in_order
from pinset.options import Options


class Judged(NamedTuple):
    """One chunk of rows that has been judged, and waits for its turn to be written."""

    write: Callable[[], None]
    """Writes the chunk to the output."""
    problems: pl.Series
    """One for each hand that has a problem."""
    rows: pl.DataFrame
    """The rows with their verdicts."""


def hand_column(reading: CardReading) -> str:
    """Return the name of the column whose value all the rows of one hand share.

    That is `line` if each row holds a whole hand, and `hand` if the file has one card to a row.
    """
    return "line" if reading.has_hand_in_a_row else "hand"


Listener = Callable[[pl.DataFrame], None]
"""Is given the hands of each chunk in turn: `line`, a list of `cards`, and the verdict."""


def hands_as_written(
    rows: pl.DataFrame, reading: CardReading, wanted: Wanted, numbering: Numbering
) -> pl.DataFrame:
    """Turn judged rows into a row for each hand, with its cards as the user wrote them.

    The result has `line`, the verdict, and `cards` as a list of texts. If the file has a column of
    answers, the result also has `answer` and `is_wrong`.
    """
    rows = rows.filter(pl.col("kind") != SKIPPED)
    rows = rows.with_columns(as_text(rows[column]) for card in reading.cards for column in card)
    texts = [joined(columns).str.strip_chars() for columns in reading.cards]
    line = pl.col("line")
    where = numbering.where(line).alias("line") if numbering.worksheets else line.cast(str)
    verdict = [where, *map(pl.col, wanted.added), pl.col("kind")]
    for column in reading.columns(ANSWER):
        answer = pl.lit(as_text(rows[column])).str.strip_chars().replace("", None)
        rows = rows.with_columns(answer=answer)
        # Any one of a hand's rows may have the answer.
        verdict += [first_in_hand("answer", hand_column(reading)), pl.col("is_wrong")]
    if reading.card_end:  # a whole hand stands in one cell
        cards = cards_in_cell(texts[0], reading.card_end)
        return rows.select(*verdict, cards=cards.list.eval(pl.element().str.strip_chars(" ,;|\n")))
    if reading.has_hand_in_a_row:
        return rows.select(*verdict, cards=pl.concat_list(texts))
    hands = rows.select("hand", *verdict, cards=texts[0]).group_by("hand", maintain_order=True)
    return hands.agg(pl.exclude("cards").first(), "cards")


def kinds_of_hands(rows: pl.DataFrame, reading: CardReading) -> pl.Series:
    """Return the `kind` of each hand in some judged rows, such as "sets", for the ledger to count.

    A hand that takes several rows gives its kind only once. A summary row, such as a total, gives
    its own kind, "skipped".
    """
    if reading.has_hand_in_a_row:
        return rows["kind"]
    hand = pl.when(has_card).then("hand").forward_fill()
    return rows.select(pl.col("kind").filter(~has_card | hand.ne_missing(hand.shift())))["kind"]


def opening_ledger(table: Table, reading: CardReading, options: Options, wanted: Wanted) -> Ledger:
    """Return a new ledger for a file of cards, before any of its hands is judged.

    The ledger counts rows. If the file has one card to a row, it counts triples or boards instead.

    It starts with a note of each thing that was assumed in order to read the file. If the rows are
    simply taken in threes, it also notes a blank line that falls inside a triple.
    """
    ledger = ledger_of(table, reading)
    if table.sample and not reading.has_hand_in_a_row:
        ledger.unit = wanted.hand
    is_grouping_stated = options.layout or reading.columns(GROUP)
    if wanted.size and reading.layout == "rows" and not is_grouping_stated:
        ledger.assume(*parted_triple_notes(table))
    return ledger


def output_columns(
    table: Table, reading: CardReading, options: Options, wanted: Wanted
) -> tuple[list[str], list[str | pl.Expr]]:
    """Return the output's headings, and the column of the judged rows that goes under each.

    The user's columns come first, and the verdict's columns, which `wanted` names, come last.

    With `--layout blocks`, a column `group` between them numbers the hands. Blank lines parted the
    hands in the input, but the output has no blank lines.
    """
    is_numbered = options.layout == reading.layout == "blocks"
    group = {GROUP: pl.col("hand") + 1} if is_numbered else {}
    headings = [*made_room(reading.names, list(group)), *group, *wanted.added]
    users_columns = [str(place) for place in range(table.width)]
    return headings, [*users_columns, *group.values(), *wanted.added]


def distinct_problems(rows: pl.DataFrame) -> pl.Series:
    """Return each hand's `problem` once, though all the rows of the hand carry it."""
    problems = rows["problem"].drop_nulls()
    return problems.filter(problems.ne_missing(problems.shift()))


def judge_file(
    source: Source,
    destination: Destination,
    options: Options,
    question: HandQuestion,
    listener: Listener | None = None,
) -> Ledger:
    """Copy a file of cards to `destination`, adding to each row the verdict on its hand.

    Return the ledger of the run. A `listener` is shown the hands of each chunk as it is written.

    `question` says what is asked of each hand: whether it is a set, or which sets it holds.
    """
    destination.check([source])
    wanted = question.wanted
    with open_cards(source, options, wanted) as (table, reading):
        destination.check_room(table.count_rows)
        ledger = opening_ledger(table, reading, options, wanted)
        headings, columns = output_columns(table, reading, options, wanted)
        if not reading.has_hand_in_a_row:
            # This may refuse the file, so it comes before the output is opened.
            hands = grouped_rows(table, reading, options, wanted.size)
        numbering = table.numbering
        with table_writer(destination, headings) as writer:

            def prepared(rows: pl.DataFrame) -> Judged:
                """Mark any answers in some judged rows, and make the rows ready to write."""
                rows = with_claims_checked(rows, reading, hand_column(reading), numbering)
                return Judged(writer.prepare(rows.select(columns)), distinct_problems(rows), rows)

            if reading.has_hand_in_a_row:
                parts = table.walk(
                    lambda chunk: prepared(judge_row_hands(chunk, reading, question, numbering))
                )
            else:
                parts = map_in_order(
                    lambda rows: prepared(judge_grouped_hands(rows, reading, question, numbering)),
                    hands,
                )
            for write, problems, rows in parts:
                write()
                ledger.add(kinds_of_hands(rows, reading), problems)
                ledger.rows += len(rows)
                if listener:
                    listener(hands_as_written(rows, reading, wanted, numbering))
    ledger.faulty_rows = ledger.problems
    return ledger
