"""Finding the sets on boards. This needs NumPy, so it is kept apart from `pinset sets`."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pinset.cards.deck import DECK, third_cards
from pinset.cards.hand_files import judge_file
from pinset.cards.hands import ONE_OF_EACH, HandQuestion, Hands, repeat_text
from pinset.cards.roles import BOARDS
from pinset.files.ledger import Ledger
from pinset.files.opening import Source
from pinset.files.output import Destination
from pinset.options import Options

FAULTY = "faulty"
NO_CARD = DECK
THIRD = np.pad(np.reshape(third_cards(), (DECK, DECK)), (0, 1), constant_values=NO_CARD)
"""The card that completes a set, over [first card, second card]. `NO_CARD` gives `NO_CARD`."""
PAIRS_A_BATCH = 1_000_000
"""About how many pairs of cards are looked at together, which bounds the memory."""
Cards = NDArray[np.uint8]
"""Cards over [board, place], with `NO_CARD` in an empty place."""


def first_places(cards: Cards) -> Cards:
    """Return where each card of the deck first lies on each board, over [board, card].

    Positions count from 1, and 0 means that the card is not on the board.

    `cards` is over [board, place], and holds cards' numbers from 0 to 80. For the board 7, 2, 7,
    the result has 1 for card 7, and 2 for card 2.
    """
    places, boards = np.zeros((len(cards), NO_CARD + 1), np.uint8), np.arange(len(cards))
    for place in reversed(range(cards.shape[1])):
        places[boards, cards[:, place]] = place + 1
    places[:, NO_CARD] = 0
    return places


def sets_on_boards(cards: Cards) -> pl.DataFrame:
    """Return a row for each board: its number of `sets`, and which cards make them, as `found`.

    `found` is text such as "1 2 3; 1 4 5", which numbers the board's cards from 1. Each pair of
    cards has just one card that completes it, so a set is found from its first two cards.

    `cards` is over [board, place], and holds cards' numbers from 0 to 80.
    """
    first, second = np.triu_indices(cards.shape[1], 1)  # the places of every pair, from 0
    completing = THIRD[cards[:, first], cards[:, second]]  # over [board, pair]
    third_position = np.take_along_axis(first_places(cards), completing, 1)
    # Each set is kept once: for the pair whose completing card lies after both of them.
    boards, pairs = np.nonzero(third_position > second + 1)
    positions = pl.DataFrame(
        [first[pairs] + 1, second[pairs] + 1, third_position[boards, pairs]], orient="col"
    )
    each_set = pl.select(board=boards, found=pl.concat_str(positions, separator=" "))
    found = each_set.group_by("board").agg(pl.col("found").str.join("; "))
    counts = pl.DataFrame(
        {"board": np.arange(len(cards)), "sets": np.bincount(boards, minlength=len(cards))}
    )
    return counts.join(found, on="board", how="left", maintain_order="left").drop("board")


def repeat_problems(cards: Cards, hands: Hands) -> pl.Series:
    """Return the problem of each board that holds a card twice, or else null.

    The problem names the board's first repeat. `hands` holds the same boards, with their lines.

    `cards` is over [board, place]. A problem reads "line 7, card 3 repeats card 1, but a deck has
    one of each".
    """
    earlier = np.take_along_axis(first_places(cards), cards, 1)
    # `earlier` counts from 1 and places from 0, so `<=` means that the card lay further left.
    is_repeat = (earlier > 0) & (earlier <= np.arange(cards.shape[1]))
    boards, place = np.arange(len(cards)), is_repeat.argmax(axis=1)
    rows = pl.DataFrame({"place": place, "earlier": earlier[boards, place]})
    cause = pl.format("card {} repeats card {}" + ONE_OF_EACH, pl.col("place") + 1, "earlier")
    problem = repeat_text(hands.where(rows["place"]), cause)
    return rows.select(pl.when(pl.Series(is_repeat[boards, place])).then(problem)).to_series()


def judge_boards(hands: Hands) -> pl.DataFrame:
    """Find the sets on each board, and return a row for each board.

    `sets` is how many it has, and `found` lists their cards, as in "1 2 3; 1 4 5". Both are null if
    the board has a `problem`, such as a repeated card. `kind` is what the ledger counts the board
    as: "with a set", "with none" or "faulty".
    """
    # A board longer than the deck has shown its problem by the card after that.
    width = min(max(hands.size.unique(), default=1) or 1, DECK + 1)
    cards = hands.cards[:, :width].fill_null(NO_CARD).to_numpy(order="c")
    problem = hands.unreadable(1).fill_null(repeat_problems(cards, hands))
    pairs = len(cards) * width**2 // 2
    batches = np.array_split(cards, pairs // PAIRS_A_BATCH + 1)
    answers = pl.concat(map(sets_on_boards, batches)).select(
        pl.when(problem.is_null()).then(pl.all())
    )
    has_set = pl.when(pl.col("sets") > 0).then(pl.lit("with a set"))
    kind = has_set.when(pl.col("sets") == 0).then(pl.lit("with none")).otherwise(pl.lit(FAULTY))
    return answers.with_columns(problem=problem, kind=kind)


def solve_file(source: Source, destination: Destination, options: Options) -> Ledger:
    """Copy a file of boards to `destination`, adding the sets on each. Return the ledger."""
    question = HandQuestion(wanted=BOARDS, judge=judge_boards, faulty=FAULTY, most=DECK + 1)
    return judge_file(source, destination, options, question)
