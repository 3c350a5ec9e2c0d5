"""What each row of a file holds: its cards, a card in the wrong column, or only a summary."""

from collections.abc import Sequence

import polars as pl

from pinset.cards.deck import (
    SET_SIZE,
)
from pinset.cards.hands import CARD_SCHEMA
from pinset.cards.resemblance import could_be_card, could_be_words
from pinset.cards.roles import MORE_CARDS, CardReading
from pinset.cards.trial import cards_in_cell
from pinset.cards.words import read_card
from pinset.files.cells import (
    distinct_places,
    has_summary_label,
    quoted,
    repeated,
    replace_where,
)
from pinset.files.roles import UNHEADED
from pinset.files.rows import Numbering, problem_text

SEVERAL_WORDS = r"\pL\PL+\pL|[1-3]\PL*\pL{3}|\pL{3}\PL*[1-3]\b|\pL{7}"
"""Matches two words, a small number beside a word, or a word long enough to be several."""
SHORT_CODE = r"^\W*(?:[0-3](?:\.0)?\W*){4}$|^\W*\pL*[1-3]\pL*\W*$"
"""Matches four small digits, such as `0 1 2 0`, or one among letters, such as `2RSO`."""


def could_be_cards(texts: pl.Series, are_labels: bool = False) -> pl.Series:
    """Say whether each text could be a card, however badly it is written.

    With `are_labels`, the texts are from a column of labels, where 1002 is no code: only words
    count. Most texts that are no card fail a quick pattern, and so are spared the slow test.
    """
    pattern = SEVERAL_WORDS if are_labels else f"{SEVERAL_WORDS}|{SHORT_CODE}"
    suspects = texts.filter(texts.str.contains(pattern)).unique()
    cards = filter(could_be_words if are_labels else could_be_card, suspects)
    return texts.is_in(list(cards)).fill_null(False)


def joined(columns: Sequence[str]) -> pl.Expr:
    """Return the text of some columns, joined by spaces, leaving out missing cells."""
    if len(columns) == 1:
        return pl.col(columns[0])
    return pl.concat_str(columns, separator=" ", ignore_nulls=True)


def card_texts(cells: pl.DataFrame, reading: CardReading) -> pl.DataFrame:
    """Return the text of each row's cards, in a column for each card: "0", "1" and so on."""
    if reading.card_end:  # a whole hand stands in one cell
        hands = cells.select(cards_in_cell(joined(reading.cards[0]), reading.card_end)).to_series()
        width = max([SET_SIZE, *hands.list.len().drop_nulls().unique()])
        return pl.DataFrame(hands.list.get(n, null_on_oob=True).alias(str(n)) for n in range(width))
    columns_by_card = reading.cards + [[column] for column in reading.columns(MORE_CARDS)]
    return cells.select(joined(columns).alias(str(n)) for n, columns in enumerate(columns_by_card))


def read_cards(cells: pl.DataFrame, reading: CardReading) -> list[pl.DataFrame]:
    """Read a chunk's cards. Return a table of first cards, one of second cards, and so on.

    `reading` says which columns of `cells` hold the cards. Each table has a row for each row of
    `cells`. Its columns are the `card` from 0 to 80, the `cause` of an unreadable card, and the
    `word` that tells how a card was written, such as "blue" or "code".
    """
    texts = card_texts(cells, reading)
    distinct_texts, text_indexes = distinct_places(texts)
    readings = [read_card(text, reading.codebook) for text in distinct_texts]
    distinct_cards = pl.DataFrame(readings, CARD_SCHEMA, orient="row")
    cards = [distinct_cards[indexes] for indexes in text_indexes]
    # In the unheaded columns that a long board may reach, text unlike a card is only a note.
    first_unheaded = len(cards) - len(reading.columns(MORE_CARDS))
    for place in range(first_unheaded, len(cards)):
        cause_unless_note = pl.when(could_be_cards(texts[:, place])).then("cause")
        cards[place] = cards[place].with_columns(cause_unless_note)
    return cards


def stray_cards(cells: pl.DataFrame, reading: CardReading, numbering: Numbering) -> pl.Series:
    """Return a problem for each row that seems to have a card in an unread column, or else null.

    Only the columns that `reading` lists as unheaded are searched. Those have no role, and either
    have no heading or are blank in the table's first rows. `numbering` names the row's line in the
    problem.
    """
    unheaded = reading.places[UNHEADED]
    causes = []
    # A card may stand in one cell, or have its attributes in several.
    column_groups: list[tuple[int, ...]] = [(place,) for place in unheaded]
    if len(unheaded) > 1:
        column_groups.append(unheaded)
    for places in column_groups:
        texts = cells.select(joined(list(map(str, places)))).to_series()
        is_card = could_be_cards(texts, are_labels=not reading.labels.isdisjoint(places))
        if is_card.any():
            causes.append(pl.when(is_card).then(stray_cause(pl.lit(texts), places)))
    if not causes:
        return repeated(None, len(cells), pl.String)
    return cells.select(
        problem_text(numbering.where(pl.col("line")), pl.coalesce(causes))
    ).to_series()


def stray_cause(text: pl.Expr, places: Sequence[int]) -> pl.Expr:
    """Return the message for `text` that could be a card, found in the unread columns `places`."""
    numbers = ",".join(str(place + 1) for place in places)
    return quoted(text.str.strip_chars()) + (
        f" could be a card, but no card is read from column {numbers}; move it, "
        f"name all the cards' columns with --role, or add --role ignore={numbers}"
    )


def is_summary(cells: pl.DataFrame, places: Sequence[pl.DataFrame]) -> pl.Series:
    """Say for each row whether it sums up others: it has a label such as Total, and no card.

    `cells` is a chunk's cells. `places` is what `read_cards` gave for them: a table of the rows'
    first cards, a table of their second cards, and so on. A row with anything that could be a card,
    however badly written, is no summary.
    """
    columns = cells.drop("line").columns

    def summary(rows: pl.DataFrame) -> pl.DataFrame:
        """Return the column `summary` for rows that have no readable card."""
        has_label = rows.select(has_summary_label(columns)).to_series()
        labelled_rows = rows.filter(has_label).select(columns).fill_null("").iter_rows()
        cardless = [not any(map(could_be_card, [*row, " ".join(row)])) for row in labelled_rows]
        flags = has_label.scatter(has_label.arg_true(), pl.Series(cardless, dtype=pl.Boolean))
        return flags.to_frame("summary")

    has_no_card = pl.all_horizontal(place["card"].is_null() for place in places)
    return replace_where(cells.with_columns(summary=False), has_no_card, summary)["summary"]
