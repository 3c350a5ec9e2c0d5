"""Cells: what one looks like, how to quote it, and how to read a whole column of them quickly."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

import polars as pl

from pinset.errors import STEERING

T = TypeVar("T")

SUM = r"(?:(?:sub)?totals?|averages?|avg|mean|sum|summary|overall|all events|series|scratch|points)"
HANDICAP_WORD = r"(?:handicap|hdcp|hcp|hcap)"
OF_WHAT = r"(?:grand|team|sub|season|game|week|weekly|pins|won|with|w|incl|plus|[0-9]+)"
LABEL = (
    rf"(?i)^\W*(?:{OF_WHAT}\W*)*(?:{SUM}|{HANDICAP_WORD})"
    rf"(?:\W*(?:{SUM}|{HANDICAP_WORD}|{OF_WHAT}))*\W*$"
    r"|\w\s+(?:sub)?totals?\W*$|^\W*team\W*$"
)
"""Of a row that sums up others: Total, Team Scratch, Total w/ Hdcp, or Bowler A Total."""

YEAR = "(?:19|20)[0-9]{2}"
ANY_YEAR, DAY = f"(?:{YEAR}|[0-9]{{2}})", "[0-3]?[0-9]"
NTH = f"{DAY}(?:st|nd|rd|th)?"
MONTHS = (
    "jan january januar, feb february februar, mar march mär märz marz mrz, apr april, may mai, "
    "jun june juni, jul july juli, aug august, sep sept september, oct october okt oktober, "
    "nov november, dec december dez dezember"
)
MONTH = rf"(?:{'|'.join(sorted(re.split(',? ', MONTHS), reverse=True))})\.?"
DATE_FORMS = [
    *(
        f"{DAY}{mark}{DAY}{mark}{ANY_YEAR}|{YEAR}{mark}{DAY}{mark}{DAY}"
        for mark in ("/", "-", "[.]")
    ),
    rf"(?:[^\W\d]+[.,]? +)?(?:{NTH}[-/. ]*{MONTH}|{MONTH}[-/. ]*{NTH})(?:[-/., ]+{ANY_YEAR})?",
    f"{MONTH}[-/. ]+{ANY_YEAR}",
    rf"{DAY}[-/. ]+[^\W\d]{{3,}}[-/. ]+{YEAR}",  # a month in another language
]
TIME_OF_DAY = r"(?i:[ ,T]+(?:at )?[0-9]{1,2}:[0-9].*)"
HOUR = r"[ ,T]+[0-9]{1,2} ?[ap]m"
"""Unlike a time of day it is never cut off a date, since it may be the day, as in Sep 15 PM."""
DATE = rf"(?i)^\s*(?:{'|'.join(DATE_FORMS)})(?:{TIME_OF_DAY}|{HOUR})?\s*$"
"""Python and Polars both read these patterns."""

LONGEST_QUOTE = 40


def is_date(cell: str) -> bool:
    """
    >>> [is_date(cell) for cell in ("2025-03-01", "3/1/25", "19-May", "Tue, May 19", "7/2", "7/9-")]
    [True, True, True, True, False, False]
    """
    return bool(re.match(DATE, cell))


def whole_number(text: str) -> str:
    """`7.0` and `7E+00` as `7`; any other text as it is.

    Only small numbers: a long run of digits that became a float has lost some of them.
    """
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+(?:[eE]\+?[0-9]+)?|[eE]\+[0-9]+)", text):
        number = float(text)
        if number < 10_000 and number.is_integer():
            return str(int(number))
    return text


def quoted(text: pl.Expr) -> pl.Expr:
    """A user's text, short and on one line, to stand in a message."""
    short = text.str.head(LONGEST_QUOTE).str.replace_all(STEERING, " ")
    more = pl.when(text.str.len_chars() > LONGEST_QUOTE).then(pl.lit("...'")).otherwise(pl.lit("'"))
    return pl.concat_str(pl.lit("'"), short, more)


def has_summary_label(cells: Sequence[str]) -> pl.Expr:
    labels = (pl.col(column).str.contains(LABEL) for column in cells)
    return pl.any_horizontal(labels).fill_null(False)


def distinct_places(cells: pl.DataFrame) -> tuple[list[str], pl.DataFrame]:
    """The distinct texts, a missing cell being empty, and each cell's place among them.

    Cells of balls and cards repeat endlessly, so Python need only read each text once.
    """
    codes = pl.Categorical(pl.Categories.random())
    coded = [column.fill_null("").cast(codes) for column in cells]
    return codes.categories.to_series().to_list(), pl.DataFrame([c.to_physical() for c in coded])


def read_distinct(
    cells: pl.DataFrame, read: Callable[[str], T], dtype: type[pl.DataType]
) -> pl.DataFrame:
    """`read` of every cell."""
    texts, places = distinct_places(cells)
    values = pl.Series([read(text) for text in texts], dtype=dtype)
    return pl.DataFrame([values[column].alias(column.name) for column in places])


def repeated(value: object, rows: int, dtype: type[pl.DataType] | None = None) -> pl.Series:
    """One value, repeated. `pl.repeat` would run a whole query to make it."""
    return pl.Series([value], dtype=dtype).new_from_index(0, rows)


def replace_where(
    rows: pl.DataFrame, where: pl.Expr, change: Callable[[pl.DataFrame], pl.DataFrame]
) -> pl.DataFrame:
    """Overwrite the columns that `change` returns, in the rows where `where` holds.

    Unlike `when(...).then(...)`, this spends nothing on the other rows, which are most.
    """
    chosen = rows.select(where).to_series()
    if not chosen.any():
        return rows
    chosen = chosen.fill_null(False)
    changed = change(rows.filter(chosen))
    if chosen.all():
        return rows.with_columns(changed)
    places = chosen.arg_true()
    return rows.with_columns(rows[column.name].scatter(places, column) for column in changed)


def as_text(cells: pl.Series) -> pl.Series:
    """Each cell as a person would write it. A missing cell stays missing.

    >>> as_text(pl.Series([[10, 7, 3], None])).to_list()
    ['10 7 3', None]
    """
    dtype = cells.dtype
    if isinstance(dtype, pl.Datetime):
        return cells.dt.to_string("%F %T%.f%:z" if dtype.time_zone else "%F %T%.f")
    if isinstance(dtype, pl.List | pl.Array) and (
        dtype.inner.is_integer() or dtype.inner == pl.String
    ):
        return cells.cast(pl.List(pl.String)).list.eval(pl.element().fill_null("?")).list.join(" ")
    if dtype.is_numeric() or dtype in (pl.String, pl.Boolean, pl.Date, pl.Categorical, pl.Enum):
        return cells.cast(pl.String)
    texts = [None if cell is None else text_of(cell) for cell in cells.to_list()]
    return pl.Series(cells.name, texts, pl.String)


def text_of(cell: object) -> str:
    match cell:
        case list():
            is_nested = any(isinstance(item, list | dict) for item in cell)
            return (" | " if is_nested else " ").join(map(text_of, cell))
        case dict():
            return ", ".join(f"{k}: {text_of(v)}" for k, v in cell.items() if v is not None)
        case bytes():  # some programs store their text so
            return cell.decode(errors="backslashreplace")
    return "?" if cell is None else str(cell)
