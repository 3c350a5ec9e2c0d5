"""Which rows are one hand, in a file that has one card to a row. Start at `grouped_rows`."""

from collections.abc import Iterable, Iterator
from itertools import chain

import polars as pl

from pinset.cards.roles import GROUP, CardReading
from pinset.cards.row_cards import is_summary, read_cards, stray_cards
from pinset.errors import InputError, past_limit
from pinset.files.names import name_keys
from pinset.files.rows import Numbering
from pinset.files.table import Chunk, Table
from pinset.options import Options

MAX_GROUP = 10_000
"""The most rows in one hand. They must all stay in memory until the last of them is read."""
ENDLESS = 2**62
"""More cards than any file has: the size of a hand where the whole file is one board."""
HOW_TO_GROUP = (
    "name the column that groups the cards with --by, "
    "or add --layout blocks if blank lines part the hands"
)
has_card = ~pl.col("summary")


def grouping_clues(cells: pl.DataFrame, reading: CardReading, size: int | None) -> pl.DataFrame:
    """Return each row's `line`, and whatever else is needed to tell which hand the row is in.

    Where a column names the hands, that is its `label`. Where hands are simply `size` rows each,
    nothing more is needed. Otherwise blank lines matter, and `breaks` counts the line breaks inside
    the row's cells, which must not be taken for blank lines.
    """
    if groups := reading.columns(GROUP):
        # A hand's rows repeat its label, so each run of one label is normalised only once.
        labels = cells[groups[0]]
        keys = labels.rle().struct.unnest().select(name_keys(pl.col("value"))).to_series()
        return cells.select("line", label=keys.gather(labels.rle_id()))
    if reading.layout == "rows" and size:
        return cells.select("line")
    breaks = pl.exclude("line").str.count_matches("\n", literal=True)
    return cells.select("line", breaks=pl.sum_horizontal(breaks))


def block_numbers() -> pl.Expr:
    """Return a number for each row that starts at 0, and goes up by one after blank lines.

    The rows need `line`, and `breaks`: the number of line breaks inside their cells.
    """
    lines_skipped = pl.col("line").cast(int).diff() - 1
    breaks_in_row_above = pl.col("breaks").shift()
    follows_blank_line = (lines_skipped > 0) & (lines_skipped != breaks_in_row_above)
    return follows_blank_line.fill_null(False).cum_sum()


def hands_in_a_sheet(reading: CardReading, size: int | None) -> pl.Expr:
    """Return the number of each row's hand, from 0, within one worksheet or text file.

    A new hand starts at a new label, or in the layout `blocks` after a blank line, or else after
    every `size` cards. A blank label continues the hand above.

    The table has one card to a row. A label is the row's cell in the column that names the hands.
    If nothing parts the hands and `size` is None, all the rows are one hand.
    """
    if reading.columns(GROUP):
        return pl.when(has_card & (pl.col("label") != "")).then("label").forward_fill().rle_id()
    if reading.layout == "blocks":
        return block_numbers()
    return (has_card.cum_sum().cast(int) - 1).clip(0) // (size or ENDLESS)


def hand_numbers(reading: CardReading, size: int | None, numbering: Numbering) -> pl.Expr:
    """Return the number of each row's hand, from 0, through all of a table's worksheets.

    `size` is the number of cards in a hand, if that is fixed. No hand spans two worksheets.
    """
    hand = hands_in_a_sheet(reading, size)
    if not numbering.worksheets:
        return hand
    worksheet = numbering.worksheet_of(pl.col("line"))
    return pl.struct(hand=hand.over(worksheet), worksheet=worksheet).rle_id()


def whole_hands(
    chunks: Iterable[pl.DataFrame], hand: pl.Expr, numbering: Numbering
) -> Iterator[pl.DataFrame]:
    """Yield the chunks' rows again, cut so that no hand is split between two chunks.

    `hand` is an expression that gives each row the number of its hand, counting from 0 in whatever
    rows it is applied to. The rows gain a column `hand`, which counts up through the whole file. A
    hand that grows past `MAX_GROUP` rows is refused.
    """
    # A chunk's last hand may go on in the next chunk, so it is held back until then.
    held = None
    for chunk in chunks:
        if held is None:
            rows, hands_before = chunk, None
        else:
            rows = pl.concat([held.drop("hand"), chunk], how="vertical_relaxed")
            hands_before = held["hand"].first()
        rows = rows.with_columns(hand=hand.cast(int) + pl.lit(hands_before or 0))
        last_hand_start = rows["hand"].search_sorted(rows["hand"][-1], "left") if len(rows) else 0
        held = rows[last_hand_start:]
        if len(held) > MAX_GROUP:
            start = numbering.where_is(held["line"][0])
            raise past_limit(f"the hand that starts on {start}", MAX_GROUP, "rows", HOW_TO_GROUP)
        if last_hand_start:
            yield rows[:last_hand_start]
    if held is not None:
        yield held


def refuse_unclear_blank_lines(rows: pl.DataFrame, numbering: Numbering) -> None:
    """Refuse the rows of one board if blank lines among them might part it into several boards.

    A blank line after every card is only spacing, and is allowed.
    """
    cards = rows.with_columns(block=block_numbers()).filter(has_card)
    starts = cards.filter(pl.col("block").is_first_distinct())["line"]
    if 1 < len(starts) < len(cards):
        raise InputError(
            f"the blank line above {numbering.where_is(starts[1])} may start another board. "
            "Add --layout blocks if blank lines part the boards, or --layout rows if all is one"
        )


def with_card_and_clues(
    chunk: Chunk, reading: CardReading, size: int | None, numbering: Numbering
) -> pl.DataFrame:
    """Read the one card in each of a chunk's rows, and add what is needed to group rows in hands.

    The user's rows gain `line`, the `card` from 0 to 80, the `cause` of an unreadable card, and the
    `word` that tells how a card was written. They gain `summary`, which is true for a row such as a
    total, and `stray`, the problem of a card in a column that is not read.

    If a column names the hands, the rows also gain that `label`. If blank lines may part the hands,
    they gain `breaks`, the number of line breaks inside a row's cells.

    `size` is the number of cards in a hand, or None if that is not fixed.
    """
    places = read_cards(chunk.cells, reading)
    return chunk.given.with_columns(
        *places[0],
        *grouping_clues(chunk.cells, reading, size),
        summary=is_summary(chunk.cells, places),
        stray=stray_cards(chunk.cells, reading, numbering),
    )


def grouped_rows(
    table: Table, reading: CardReading, options: Options, size: int | None
) -> Iterator[pl.DataFrame]:
    """Group the rows of a table with one card to a row into hands, and return them in chunks.

    Each row gains its card, and the number of its `hand`. No hand is split between two chunks.
    `size` is the number of cards in a hand, if that is fixed.

    A file of boards is refused if it has blank lines that might part the boards, and neither
    `options` nor a column settles that. The first chunk is read and checked at once, so that this
    refusal comes before any output.
    """
    cards = table.walk(lambda chunk: with_card_and_clues(chunk, reading, size, table.numbering))
    hands = whole_hands(cards, hand_numbers(reading, size, table.numbering), table.numbering)
    first = next(hands)
    if not (size or options.layout or reading.columns(GROUP)):
        for board in first.partition_by("hand"):
            refuse_unclear_blank_lines(board, table.numbering)
    return chain([first], hands)
