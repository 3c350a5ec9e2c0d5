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
"""Matches the label of a row that sums up others, such as Total, Team Scratch, Total w/ Hdcp or
Bowler A Total."""

YEAR = "(?:19|20)[0-9]{2}"
ANY_YEAR = f"(?:{YEAR}|[0-9]{{2}})"
DAY = "[0-3]?[0-9]"
NTH = f"{DAY}(?:st|nd|rd|th)?"
MONTHS = (
    "jan january januar, feb february februar, mar march mär märz marz mrz, apr april, may mai, "
    "jun june juni, jul july juli, aug august, sep sept september, oct october okt oktober, "
    "nov november, dec december dez dezember"
)
"""The English and German spellings of each month. Commas part one month from the next."""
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
"""Matches an hour after a date, such as 7 pm. Unlike `TIME_OF_DAY` it is never cut off a date,
since its number may be the day, as in Sep 15 PM."""
DATE = rf"(?i)^\s*(?:{'|'.join(DATE_FORMS)})(?:{TIME_OF_DAY}|{HOUR})?\s*$"
"""Matches a cell that is a date, perhaps with a time. Python and Polars both read these patterns.
"""

LONGEST_QUOTE = 40
"""The most characters of a user's cell that a message repeats."""


def is_date(cell: str) -> bool:
    """Say whether a cell is written as a date.

    >>> [is_date(cell) for cell in ("2025-03-01", "3/1/25", "19-May", "Tue, May 19", "7/2", "7/9-")]
    [True, True, True, True, False, False]
    """
    return bool(re.match(DATE, cell))


def whole_number(text: str) -> str:
    """Rewrite a whole number such as "7.0" as plain digits, and return other text as it is.

    Only numbers below 10,000 are changed, since a long run of digits may have lost some of them
    when it became a float.

    >>> [whole_number(text) for text in ("7.0", "7E+00", "7.5", "Ann")]
    ['7', '7', '7.5', 'Ann']
    """
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+(?:[eE]\+?[0-9]+)?|[eE]\+[0-9]+)", text):
        number = float(text)
        if number < 10_000 and number.is_integer():
            return str(int(number))
    return text


def quoted(text: pl.Expr) -> pl.Expr:
    """Return a user's text in quotes, cut short and on one line, to stand in a message."""
    short = text.str.head(LONGEST_QUOTE).str.replace_all(STEERING, " ")
    is_cut = text.str.len_chars() > LONGEST_QUOTE
    ending = pl.when(is_cut).then(pl.lit("...'")).otherwise(pl.lit("'"))
    return pl.concat_str(pl.lit("'"), short, ending)


def has_summary_label(cells: Sequence[str]) -> pl.Expr:
    """Say for each row whether it has a label such as "Total" or "Team Average".

    `cells` names the columns to look in.
    """
    labels = (pl.col(column).str.contains(LABEL) for column in cells)
    return pl.any_horizontal(labels).fill_null(False)


def distinct_places(cells: pl.DataFrame) -> tuple[list[str], pl.DataFrame]:
    """Return a frame's distinct texts, and a frame that has each cell's index among those texts.

    A missing cell counts as empty text. Cells of balls and cards repeat endlessly, so with this
    Python need only read each text once.
    """
    codes = pl.Categorical(pl.Categories.random())
    coded = [column.fill_null("").cast(codes) for column in cells]
    texts = codes.categories.to_series().to_list()
    return texts, pl.DataFrame([column.to_physical() for column in coded])


def read_distinct(
    cells: pl.DataFrame, read: Callable[[str], T], dtype: type[pl.DataType]
) -> pl.DataFrame:
    """Return a frame in which each cell is replaced by `read(cell)`, a value of type `dtype`.

    `read` is called only once for each distinct text. A missing cell is read as empty text.
    """
    texts, places = distinct_places(cells)
    values = pl.Series([read(text) for text in texts], dtype=dtype)
    return pl.DataFrame([values[column].alias(column.name) for column in places])


def repeated(value: object, rows: int, dtype: type[pl.DataType] | None = None) -> pl.Series:
    """Return a column that holds one value `rows` times.

    This is quicker than `pl.repeat`, which would run a whole query to make it.
    """
    return pl.Series([value], dtype=dtype).new_from_index(0, rows)


def replace_where(
    rows: pl.DataFrame, where: pl.Expr, change: Callable[[pl.DataFrame], pl.DataFrame]
) -> pl.DataFrame:
    """Return a frame in which `change` has rewritten only the rows where `where` is true.

    `change` is given those rows alone, and returns new values for some of their columns. Unlike
    `when(...).then(...)`, this spends no time on the other rows, which are usually the most.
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
    """Return a column of any type as text, as a person would write it.

    A missing cell stays missing.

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
    """Return one Python value from a typed column as text, even a list, a dict or bytes.

    >>> text_of([[10], [7, None]]), text_of({"color": "red", "number": 2})
    ('10 | 7 ?', 'color: red, number: 2')
    """
    match cell:
        case list():
            is_nested = any(isinstance(item, list | dict) for item in cell)
            return (" | " if is_nested else " ").join(map(text_of, cell))
        case dict():
            return ", ".join(
                f"{name}: {text_of(value)}" for name, value in cell.items() if value is not None
            )
        case bytes():  # some programs store their text so
            return cell.decode(errors="backslashreplace")
    return "?" if cell is None else str(cell)
