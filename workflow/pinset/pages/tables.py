"""Tables as a page shows them: headings in words, and each figure in its usual form."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict

import polars as pl

from pinset.bowlers.odds import percent
from pinset.errors import counted
from pinset.leagues.wall import as_heading

Text = str | list[str]
"""A cell's text. A list is a sentence in pieces, so that a name in it can be a link."""
Form = Callable[[Any], Text]
"""A function that writes a cell's value as text."""
WHOLE: Form = "{:,}".format
TENTHS: Form = "{:.1f}".format
POINTS: Form = "{:,g}".format


def up_or_down(pins: int) -> str:
    """Write a change in a bowler's average, such as "up 5 pins" or "down 1 pin"."""
    return f"{'up' if pins > 0 else 'down'} {counted(abs(pins), 'pin')}"


HEADINGS: dict[str, tuple[str, Form]] = {
    "high": ("High game", WHOLE),
    "low": ("Low game", WHOLE),
    "trend": ("Trend", "{:+}".format),
    "long_trend": ("Long trend", up_or_down),
    "direction": ("Recent trend", str),
    "expected": ("Expected", "{:.0f}".format),
    "p10": ("Bad game", WHOLE),
    "p50": ("Usual game", WHOLE),
    "p90": ("Good game", WHOLE),
    "strike_rate": ("Strike rate", percent),
    "spare_rate": ("Spare rate", percent),
    "single_pin_rate": ("Single pins made", percent),
    "open_rate": ("Open frames", percent),
    "double_rate": ("Strike after a strike", percent),
    "first_ball_mean": ("First ball", TENTHS),
    "waiting_for": ("Waiting for", list),
    "game_chance": ("Chance in a game", percent),
    "expected_points": ("Expected points", TENTHS),
    "line": ("Line", str),
}
"""The heading and the form of each column, by name. Any other column is headed by its name."""


View = Literal["team", "bowler"]


class Column(TypedDict):
    """What a page needs to know of one column of a table."""

    heading: str
    is_number: bool
    links: dict[str, View]
    """The names in the column that are links, each with the kind of view that it opens."""


class PageTable(TypedDict):
    """A table as plain data, ready for a page's template to show."""

    key: str
    """The table's name in the page's address."""
    title: str
    note: str
    columns: list[Column]
    name_column: int
    """The index of the column that names each row, and stays in view as the table scrolls."""
    rows: list[list[tuple[Text, float | None]]]
    """Each cell's text and, if that is not plainly its number, the number."""


def heading_of(column: pl.Series) -> tuple[str, Form]:
    """Return a column's heading, and the function that writes its values as text.

    A column that `HEADINGS` lacks is headed by its name, and written according to its type.
    """
    form: Form
    if column.dtype.is_float():
        form = POINTS
    elif column.dtype.is_numeric():
        form = WHOLE
    else:
        form = str
    return HEADINGS.get(column.name, (as_heading(column.name), form))


def cell(value: Any, form: Form) -> tuple[Text, float | None]:
    """Return a cell's text, written by `form`, and the number by which a page sorts and saves it.

    The number is None if the value is not a number, or if the text is already the bare number. For
    example, 1234 gives ("1,234", 1234) and 12 gives ("12", None).
    """
    text = "" if value is None else form(value)
    if not isinstance(value, int | float) or text == str(value):
        return text, None
    rounded = round(value, 4)
    return text, value if rounded in (0, 1) else rounded  # no chance is rounded to a certainty


def links_of(column: pl.Series, view: View, names: Iterable[str]) -> dict[str, View]:
    """Return the names in a column that should be links, each with the kind of view that it opens.

    `names` are all the teams or bowlers that have a view. A cell may hold a name or a list of
    names.
    """
    present = set(column.explode(empty_as_null=False) if column.dtype == pl.List else column)
    return {name: view for name in names if name in present}


def page_table(
    key: str,
    title: str,
    rows: pl.DataFrame,
    name_column: str,
    note: str = "",
    *,
    links: Mapping[str, tuple[View, Iterable[str]]] = {},
    headings: Mapping[str, tuple[str, Form]] = {},
) -> PageTable:
    """Turn a data frame into a table for a page, leaving out the columns that are all null.

    `key` is the table's name in the page's address. `name_column` is the column that names each
    row, and is always kept.

    `links` says which names become links. For example, `{"opponent": ("team", teams)}` links each
    opponent that is among `teams` to that team's view.

    `headings` gives a column another heading than its usual one, with the function that writes its
    values as text.
    """
    rows = rows.select(
        column.name for column in rows if column.count() or column.name == name_column
    )
    columns: list[Column] = []
    forms = []
    for column in rows.iter_columns():
        heading, form = headings.get(column.name) or heading_of(column)
        linked = links_of(column, *links[column.name]) if column.name in links else {}
        columns.append(
            {"heading": heading, "is_number": column.dtype.is_numeric(), "links": linked}
        )
        forms.append(form)
    return {
        "key": key,
        "title": title,
        "note": note,
        "columns": columns,
        "name_column": rows.columns.index(name_column),
        "rows": [list(map(cell, row, forms)) for row in rows.iter_rows()],
    }
