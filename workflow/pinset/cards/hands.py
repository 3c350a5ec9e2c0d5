"""Many hands of cards held as tables, and what a command asks about each hand.

A hand is a triple or a board. A place is a card's position in its hand, counted from 0.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from pinset.cards.codes import Codebook
from pinset.cards.roles import Wanted
from pinset.cards.words import BLUE_AND_PURPLE, CODES_AND_WORDS, OWN_CODE
from pinset.files.cells import (
    repeated,
)
from pinset.files.rows import Numbering, problem_text

ONE_OF_EACH = ", but a deck has one of each"
CARD_SCHEMA: dict[str, pl.DataType] = {
    "card": pl.UInt8(),
    "cause": pl.String(),
    "word": pl.Enum(["blue", "purple", "code", OWN_CODE]),
}
"""The columns that describe one written card. They are the fields of `ReadCard`."""


@dataclass(frozen=True)
class Hands:
    """Many hands of cards, as tables that each have one row for each hand.

    `cards`, `causes` and `words` have a column for each place in a hand, named "0", "1" and so on.
    """

    cards: pl.DataFrame
    """Each card's number from 0 to 80, or null if it is blank or unreadable."""
    causes: pl.DataFrame
    """Why each unreadable card cannot be read."""
    words: pl.DataFrame
    """How each card was written, where that matters: with "blue" or "purple", or as a code."""
    lines: pl.DataFrame
    """The line of each place, or one column if a hand is on one line."""
    size: pl.Series
    """The number of places in each hand, up to the last that is filled in."""
    numbering: Numbering
    codebook: Codebook | None

    def says(self, word: str) -> pl.Series:
        """Say for each hand whether any of its cards was written in the way that `word` names.

        `word` is "blue" or "purple" for a card with that color's name, "code" for a code of digits
        from 0 to 2, or `OWN_CODE` for a code in the file's own symbols.
        """
        return self.words.select(pl.any_horizontal(pl.all() == word).fill_null(False)).to_series()

    def mixture(self) -> pl.Series:
        """Return why each hand's cards cannot be compared with each other, or null if they can.

        A hand may not have both blue and purple, since blue is read as purple. Nor may it have
        codes in the file's own symbols beside cards that are written in another way.
        """
        cause = pl.when(self.says("blue") & self.says("purple")).then(pl.lit(BLUE_AND_PURPLE))
        if self.codebook is None:
            return pl.select(cause).to_series()
        in_words = pl.any_horizontal(
            card.is_not_null() & word.ne_missing(OWN_CODE)
            for card, word in zip(self.cards, self.words, strict=True)
        )
        with_codes = cause.when(self.says(OWN_CODE) & in_words).then(pl.lit(CODES_AND_WORDS))
        return pl.select(with_codes).to_series()

    def unreadable(self, least: int) -> pl.Series:
        """Return the problem of each hand whose cards cannot all be read, or else null.

        The problem names the first card that is unreadable or missing. `least` is the fewest cards
        that a hand may have.

        A hand also has a problem if its cards cannot be compared. That is so if it has both blue
        and purple, which pinset takes for one color. It is also so if it mixes codes such as `2RSO`
        with cards in words.
        """
        size = self.size.clip(lower_bound=least)
        places_with_no_card = [
            pl.when(card.is_null() & (size > place)).then(place)
            for place, card in enumerate(self.cards)
        ]
        first_bad = pl.select(pl.coalesce(places_with_no_card)).to_series()
        mixture = self.mixture()
        if first_bad.null_count() == mixture.null_count() == len(first_bad):
            return repeated(None, len(first_bad), pl.String)
        why_bad = picked(self.causes, first_bad).fill_null("it is missing")
        cause = pl.when(first_bad.is_not_null()).then(why_bad).otherwise(mixture)
        card = pl.format("card {}", first_bad + 1)
        return pl.select(problem_text(self.where(first_bad), cause, card)).to_series()

    def where(self, places: pl.Series) -> pl.Expr:
        """Return where one card of each hand is in the file, as text such as "line 7".

        `places` says which card of each hand is meant. A null means the start of the hand.
        """
        lines = picked(self.lines, places).fill_null(self.lines.to_series())
        return self.numbering.where(pl.lit(lines))


def repeat_text(where: pl.Expr, repeat: pl.Expr) -> pl.Expr:
    """Return the problem of a repeated card, such as "line 7, card 3 repeats card 1".

    `where` gives the first part, "line 7", and `repeat` gives the rest. They are joined by a comma,
    where other problems have a colon.
    """
    return pl.concat_str(where, repeat, separator=", ")


def picked(columns: pl.DataFrame, places: pl.Series) -> pl.Series:
    """Return one cell from each row. `places` gives each row's column, counted from 0.

    >>> picked(pl.DataFrame({"a": [1, 2], "b": [3, 4]}), pl.Series([1, 0])).to_list()
    [3, 2]
    """
    chosen = (pl.when(places == place).then(name) for place, name in enumerate(columns.columns))
    return columns.select(pl.coalesce(chosen)).to_series()


def hands_from(
    places: Sequence[pl.DataFrame],
    lines: pl.DataFrame,
    size: pl.Series | None,
    numbering: Numbering,
    codebook: Codebook | None,
) -> Hands:
    """Build `Hands` from a table of all the first cards, a table of the second cards, and so on.

    Each table of `places` has a row for each hand, and the columns of `CARD_SCHEMA`. If `size` is
    None, each hand ends at its last place that is not blank.

    `size` has each hand's number of cards. `lines` has the line of each card in the file, or a
    single column if each hand is on one line. `numbering` and `codebook` are passed on unchanged.
    """

    def side_by_side(column: str) -> pl.DataFrame:
        """Return one column from the table of every place."""
        return pl.DataFrame(place[column].alias(str(n)) for n, place in enumerate(places))

    if size is None:
        filled = (place["card"].is_not_null() | place["cause"].is_not_null() for place in places)
        positions = (is_filled.cast(pl.Int32) * n for n, is_filled in enumerate(filled, 1))
        size = pl.select(pl.max_horizontal(positions)).to_series()
    return Hands(
        cards=side_by_side("card"),
        causes=side_by_side("cause"),
        words=side_by_side("word"),
        lines=lines,
        size=size,
        numbering=numbering,
        codebook=codebook,
    )


@dataclass(frozen=True, kw_only=True)
class HandQuestion:
    """What a command asks about each hand: whether it is a set, or which sets it holds."""

    wanted: Wanted
    judge: Callable[[Hands], pl.DataFrame]
    """Gives a row for each hand: the columns to add, and the `kind` that the ledger counts."""
    faulty: str
    """The `kind` of a hand that gets no answer."""
    most: int
    """The most cards of one hand that `judge` needs to see."""
