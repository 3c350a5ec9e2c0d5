from collections import Counter
from itertools import combinations, product

import numpy as np
import polars as pl
import pytest

from pinset.cards import play as playing
from pinset.cards.play import one_for_each_board, play, shuffled_decks, standard_error

CARDS = list(product(range(3), repeat=4))


def played(games, seed):
    rng = np.random.default_rng(seed)
    return play(shuffled_decks(games, rng), rng)


def is_set(triple):
    return all(len(set(values)) != 2 for values in zip(*(CARDS[n] for n in triple), strict=True))


def plain_game(deck):
    """Take each board's first set. Return the boards seen, by size and sets, and the cards left."""
    board, deck, seen = deck[:12], deck[12:], []
    while True:
        sets = list(filter(is_set, combinations(board, 3)))
        if deck:
            seen.append((len(board), len(sets)))
        elif not sets:
            return seen, len(board)
        if sets:
            board = [card for card in board if card not in sets[0]]
        if not sets or len(board) < 12:
            board, deck = board + deck[:3], deck[3:]


def test_the_arrays_play_as_a_plain_player_does(monkeypatch):
    def first_of_each_board(board, rng):
        return np.isin(np.arange(len(board)), np.unique(board, return_index=True)[1])

    monkeypatch.setattr(playing, "one_for_each_board", first_of_each_board)
    decks = shuffled_decks(60, np.random.default_rng(1))
    games = play(decks, None)
    assert 18 in games.seen
    for game, deck in enumerate(decks.tolist()):
        seen, left = plain_game(deck)
        assert games.cards_left[game] == left
        for size, tally in games.seen.items():
            sets = [sets for cards, sets in seen if cards == size]
            found = tally.boards[game], tally.no_set[game], tally.sets[game]
            assert found == (len(sets), sets.count(0), sum(sets))


def test_each_set_of_a_board_is_as_likely_to_be_taken():
    board = np.tile(np.arange(3000), 3)
    chosen = one_for_each_board(board, np.random.default_rng(1)).reshape(3, 3000)
    assert (chosen.sum(axis=0) == 1).all()
    assert chosen.sum(axis=1) == pytest.approx([1000] * 3, abs=80)


def test_a_seed_gives_the_same_games():
    first, again, other = (played(50, seed).cards_left.tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_the_standard_error_is_the_spread_between_batches_of_games():
    """Boards that were taken as independent would give an error that is too small."""
    batches = 1000
    seen = played(10_000, seed=1).seen[12]
    shares = seen.no_set.reshape(batches, -1).sum(1) / seen.boards.reshape(batches, -1).sum(1)
    error = standard_error(seen.no_set, seen.boards)
    assert error == pytest.approx(shares.std() / batches**0.5, rel=0.07)
    assert error > 1.2 * np.sqrt(shares.mean() * (1 - shares.mean()) / seen.boards.sum())


def test_the_results_agree_with_a_separate_simulation(built):
    """That one played 150,000 games, so it has an error too, and its figures are rounded."""
    table, details, endings = (
        pl.read_parquet(built / f"results/set/tables/{name}.parquet")
        for name in ("play", "play_details", "endings")
    )
    assert table.columns == ["cards", "boards", "no_set", "probability"]
    assert endings.columns == ["cards", "games", "probability"]
    for cards, expected in {12: 0.0667, 15: 0.0108}.items():
        error = details.filter(cards=cards)["standard_error"].item()
        found = table.filter(cards=cards)["probability"].item()
        assert found == pytest.approx(expected, abs=4 * error)
    games = Counter(dict(endings.select("cards", "games").rows()))
    assert (games.total(), games[3]) == (100_000, 0)
    assert games[0] == pytest.approx(1200, abs=180)
    assert [games[6], games[9], games[12]] == pytest.approx([46_700, 44_700, 7400], abs=600)
