"""Each game's number in its night."""

import polars as pl

from pinset.errors import InputError
from pinset.files.ledger import Ledger

LONGEST_USUAL_NIGHT = 12
"""If most games have a higher number, the numbers count a whole log, and not a night."""
BY_ROW = "the games are not numbered, so each night's are taken in the order of their rows"
NOT_NUMBERED = (
    "--per game needs each game's number in its night, but the games are not so numbered, and "
    "no date or week has several of them; if a column holds the numbers, name it with "
    "--role game_number=COLUMN"
)

number = pl.col("game_number")


def has_series(games: pl.DataFrame) -> bool:
    """Say whether any bowler has several games in one night."""
    return games.select("bowler", "night").n_unique() < len(games)


def place_in_the_night() -> pl.Expr:
    """Return an expression that numbers a bowler's games of a night from 1, in order of row."""
    return pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over("bowler", "night")


def with_game_numbers(games: pl.DataFrame) -> pl.DataFrame:
    """Replace the column `written_number` with `game_number`, each game's number in its night.

    The games must be in order of time. The written numbers are kept, unless most are above
    `LONGEST_USUAL_NIGHT`. Numbers such as 41, 42, 43 count all of a bowler's games, and not one
    night's. Then each night's games are numbered anew from 1, or get null if no night has several.
    """
    games = games.rename({"written_number": "game_number"})
    if games.select((number > LONGEST_USUAL_NIGHT).mean() > 1 / 2).item():
        in_night = place_in_the_night() if has_series(games) else pl.lit(None, pl.Int32)
        return games.with_columns(game_number=in_night)
    return games


def numbers_for_periods(games: pl.DataFrame, ledger: Ledger) -> pl.Series:
    """Return each game's number in its night, by which `--per game` groups the games.

    If no game has a number, each night's games are numbered in the order of their rows, and the
    ledger notes this. If no night has several games either, an `InputError` is raised.
    """
    if games.is_empty() or games["game_number"].count():
        return games["game_number"]
    if not has_series(games):
        raise InputError(NOT_NUMBERED)
    ledger.assume(BY_ROW)
    return games.select(place_in_the_night()).to_series()
