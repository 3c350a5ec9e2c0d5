"""Simulated games of Set, all played at once as arrays.

A game starts with twelve cards on the table. Take one of the board's sets at random, and refill
to twelve. With no set, deal three more. The game ends when the deck is empty and no set is left.

A game is one row of cards: first its board, then its deck. To deal is to count more of the row as
the board, and to take a set is to remove three cards from the row. Each turn takes one set from
every game that goes on, so the rows stay equally long.
"""

from collections import defaultdict
from itertools import combinations
from math import sqrt
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pinset.cards.deals import THIRD, Integers
from pinset.cards.deck import BOARD, DECK, SET_SIZE

Cards = NDArray[np.uint8]
"""A byte to a card, since comparing cards is most of the work."""
THIRD_OF_PAIR = THIRD.astype(np.uint8).ravel()


class Seen(NamedTuple):
    """The boards of one size that were seen while the deck had cards. Each array is over [game]."""

    boards: Integers
    """How many such boards each game had."""
    no_set: Integers
    """How many of those had no set."""
    sets: Integers
    """How many sets they had in all."""


class Played(NamedTuple):
    """What happened in many games."""

    seen: dict[int, Seen]
    """The boards that were seen, by the number of cards on the table."""
    cards_left: Integers
    """The cards that were left when each game ended."""


def find_sets(boards: Cards) -> tuple[Integers, Integers]:
    """Return every set on boards of one size: the number of its board, and its three places.

    `boards` is over [board, place].

    >>> [found.tolist() for found in find_sets(np.array([[0, 1, 3, 4], [0, 1, 5, 2]], np.uint8))]
    [[1], [[0, 1, 3]]]
    """
    by_place = boards.T.copy()
    size = len(by_place)
    triples = np.array(list(combinations(range(size), SET_SIZE)))
    is_set = []  # over [triple, board]
    for first, second in combinations(range(size - 1), 2):
        third = THIRD_OF_PAIR.take(by_place[first].astype(np.uint16) * DECK + by_place[second])
        is_set.append(by_place[second + 1 :] == third)
    triple, board = np.divmod(np.flatnonzero(np.concatenate(is_set)), len(boards))
    return board, triples[triple]


def one_for_each_board(board: Integers, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Choose one set of each board at random, and return true for each set that is chosen.

    `board` has an item for each set that was found: the number of the board that holds it. Every
    set draws a different ticket, and a board's highest ticket wins.
    """
    tickets = rng.permutation(len(board))
    highest = np.zeros(board.max(initial=0) + 1, np.intp)
    np.maximum.at(highest, board, tickets)
    return np.asarray(tickets == highest[board])


def shuffled_decks(games: int, rng: np.random.Generator) -> Cards:
    """Return a shuffled deck for each game, over [game, place]."""
    return rng.permuted(np.tile(np.arange(DECK, dtype=np.uint8), (games, 1)), axis=1)


def play(decks: Cards, rng: np.random.Generator) -> Played:
    """Play a game of Set to its end with each deck, and return what happened.

    `decks` has a row for each game, with its cards in the order of dealing. `rng` chooses which set
    is taken from a board.

    The result has the number of cards left at the end of each game. For each size of board, it also
    counts each game's boards, those with no set, and their sets. A board is counted only while the
    deck still has cards.
    """
    games, deck = decks.shape
    seen: dict[int, Seen] = defaultdict(lambda: Seen(*np.zeros((3, games), np.intp)))
    cards_left = np.zeros(games, np.intp)
    # These three have a row for each game that goes on.
    cards = decks  # the board, and then the rest of the deck
    game = np.arange(games)
    on_table = np.zeros(games, np.intp)

    for left in range(deck, 0, -SET_SIZE):
        refilled = min(BOARD, left)
        on_table = np.maximum(on_table, refilled)
        stays = np.ones(cards.shape, bool)
        # A board with no set gains three cards, and so comes up again with the next size.
        for size in range(refilled, left + 1, SET_SIZE):
            rows = np.flatnonzero(on_table == size)
            if not len(rows):
                continue
            board, places = find_sets(cards[rows, :size])
            chosen = one_for_each_board(board, rng)
            stays[rows[board[chosen], np.newaxis], places[chosen]] = False
            sets = np.bincount(board, minlength=len(rows))
            on_table[rows[sets == 0]] += SET_SIZE
            if size < left:
                seen[size].boards[game[rows]] += 1
                seen[size].no_set[game[rows]] += sets == 0
                seen[size].sets[game[rows]] += sets

        ended = on_table > left  # it needed more cards than the deck had
        cards_left[game[ended]] = left
        stays[ended] = False
        game = game[~ended]
        on_table = on_table[~ended] - SET_SIZE
        cards = cards[stays].reshape(len(game), left - SET_SIZE)

    return Played(dict(sorted(seen.items())), cards_left)


def standard_error(no_set: Integers, boards: Integers) -> float:
    """Return the standard error of the share of simulated boards that had no set.

    For each game of Set, `boards` counts its boards, and `no_set` counts those with no set.

    The boards of one game share cards, so they are not independent, but whole games are. So the
    error is measured from the games: each game's `no_set` is compared with its `boards` times the
    share over all games.

    >>> standard_error(no_set=np.array([0, 0, 5, 5]), boards=np.array([5, 5, 5, 5]))
    0.25
    """
    expected = boards * (no_set.sum() / boards.sum())
    return sqrt(((no_set - expected) ** 2).sum()) / int(boards.sum())


def play_table(played: Played) -> pl.DataFrame:
    """Return how often a board in play had no set, for each number of `cards` on the table.

    The other columns are the `boards` seen, those with `no_set`, and that `probability`.
    """
    rows = []
    for cards, seen in played.seen.items():
        boards, no_set = int(seen.boards.sum()), int(seen.no_set.sum())
        rows.append((cards, boards, no_set, no_set / boards))
    return pl.DataFrame(rows, ["cards", "boards", "no_set", "probability"], orient="row")


def details_table(played: Played) -> pl.DataFrame:
    """Return the precision of the simulation and the mean number of sets, for each size of board.

    `played` records the simulated games of Set. The columns are `cards` on the table, the
    `standard_error` of the probability of no set, and the `mean_sets` on a board.
    """
    rows = [
        (cards, standard_error(seen.no_set, seen.boards), seen.sets.sum() / seen.boards.sum())
        for cards, seen in played.seen.items()
    ]
    return pl.DataFrame(rows, ["cards", "standard_error", "mean_sets"], orient="row")


def endings_table(played: Played) -> pl.DataFrame:
    """Return how many `games` ended with each number of `cards` left, and that `probability`."""
    cards, games = np.unique(played.cards_left, return_counts=True)
    return pl.DataFrame({"cards": cards, "games": games, "probability": games / games.sum()})
