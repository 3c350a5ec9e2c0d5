"""The names of teams, weeks and seasons, as a sheet or a schedule writes them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import polars as pl

from pinset.files.cells import read_distinct, whole_number
from pinset.files.names import name_key, tidy_name

SAID_ONCE = 1 / 3
"""With this share blank, a column is filled in only where it changes, as merged cells are."""

Spelling = Callable[[str | None], str | None]


def label(cell: object) -> str:
    """A spreadsheet may have made 7 into 7.0."""
    return whole_number(tidy_name(str(cell)))


def label_key(cell: object) -> str:
    """
    >>> label_key("TEAM  01"), label_key("09/08/2026")
    ('team 1', '9/8/2026')
    """
    return re.sub(r"(?<!\d)0+(?=\d)", "", name_key(label(cell)))


def commonest_spelling(columns: Sequence[pl.Series]) -> Spelling:
    commonest: dict[str, str] = {}
    for name, _ in Counter(pl.concat(columns).drop_nulls()).most_common():
        commonest.setdefault(label_key(name), name)
    return cache(lambda name: name and commonest[label_key(name)])


def tidied(table: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """Each cell as its label, or null if it is blank."""
    if table.is_empty():
        return table
    return table.with_columns(
        read_distinct(table.select(columns), lambda cell: label(cell) or None, pl.String)
    )


def filled_in(name: str) -> pl.Expr:
    """A blank is as the row above, if that is the column's habit or the row below agrees."""
    above, below = pl.col(name).forward_fill(), pl.col(name).backward_fill()
    is_habit = pl.col(name).is_null().mean() >= SAID_ONCE
    return pl.when(is_habit | (above == below) | pl.col(name).is_not_null()).then(above)
