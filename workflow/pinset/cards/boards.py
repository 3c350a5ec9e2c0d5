"""The sets on a board. This alone needs NumPy, which `pinset sets` is spared from loading."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pinset.cards.deck import DECK, third_cards
from pinset.cards.judge import ONE_OF_EACH, HandQuestion, Hands, judge_file, repeat_text
from pinset.cards.roles import BOARDS
from pinset.files.ledger import Ledger
from pinset.files.opening import Source
from pinset.files.output import Destination
from pinset.options import Options

FAULTY = "faulty"
NO_CARD = DECK
THIRD = np.pad(np.reshape(third_cards(), (DECK, DECK)), (0, 1), constant_values=NO_CARD)
PAIRS_A_BATCH = 1_000_000
Cards = NDArray[np.uint8]
"""A row for each board."""


def first_places(cards: Cards) -> Cards:
    """For each board and card of the deck, where the card first lies, from 1; 0 if nowhere."""
    places, boards = np.zeros((len(cards), NO_CARD + 1), np.uint8), np.arange(len(cards))
    for place in reversed(range(cards.shape[1])):
        places[boards, cards[:, place]] = place + 1
    places[:, NO_CARD] = 0
    return places


def solved(cards: Cards) -> pl.DataFrame:
    """`sets` and `found`. Each pair has one third card, so a set is found from its first two."""
    first, second = np.triu_indices(cards.shape[1], 1)
    third = np.take_along_axis(first_places(cards), THIRD[cards[:, first], cards[:, second]], 1)
    boards, pairs = np.nonzero(third > second + 1)
    places = pl.DataFrame([first[pairs] + 1, second[pairs] + 1, third[boards, pairs]], orient="col")
    found = pl.select(board=boards, found=pl.concat_str(places, separator=" "))
    lists = found.group_by("board").agg(pl.col("found").str.join("; "))
    return (
        pl.DataFrame(
            {"board": np.arange(len(cards)), "sets": np.bincount(boards, None, len(cards))}
        )
        .join(lists, on="board", how="left", maintain_order="left")
        .drop("board")
    )


def repeats(cards: Cards, hands: Hands) -> pl.Series:
    """The problem with each board's first card that is there twice, if any."""
    earlier = np.take_along_axis(first_places(cards), cards, 1)
    is_repeat = (earlier > 0) & (earlier <= np.arange(cards.shape[1]))
    boards, place = np.arange(len(cards)), is_repeat.argmax(axis=1)
    rows = pl.DataFrame({"place": place, "earlier": earlier[boards, place]})
    cause = pl.format("card {} repeats card {}" + ONE_OF_EACH, pl.col("place") + 1, "earlier")
    problem = repeat_text(hands.where(rows["place"]), cause)
    return rows.select(pl.when(pl.Series(is_repeat[boards, place])).then(problem)).to_series()


def judge_boards(hands: Hands) -> pl.DataFrame:
    # A board longer than the deck has shown its problem by the card after that.
    width = min(max(hands.size.unique(), default=1) or 1, DECK + 1)
    cards = hands.cards[:, :width].fill_null(NO_CARD).to_numpy(order="c")
    problem = hands.unreadable(1).fill_null(repeats(cards, hands))
    batches = np.array_split(cards, len(cards) * width**2 // 2 // PAIRS_A_BATCH + 1)
    answers = pl.concat(map(solved, batches)).select(pl.when(problem.is_null()).then(pl.all()))
    has_set = pl.when(pl.col("sets") > 0).then(pl.lit("with a set"))
    kind = has_set.when(pl.col("sets") == 0).then(pl.lit("with none")).otherwise(pl.lit(FAULTY))
    return answers.with_columns(problem=problem, kind=kind)


def solve_file(source: Source, destination: Destination, options: Options) -> Ledger:
    question = HandQuestion(wanted=BOARDS, judge=judge_boards, faulty=FAULTY, most=DECK + 1)
    return judge_file(source, destination, options, question)
