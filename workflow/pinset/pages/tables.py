"""Tables as a page shows them: headings in words, and each figure in its usual form."""

from collections.abc import Callable
from typing import Any, TypedDict

import polars as pl

from pinset.bowlers.odds import percent

Form = Callable[[Any], str]
WHOLE: Form = "{:,}".format
TENTHS: Form = "{:.1f}".format
POINTS: Form = "{:,g}".format

HEADINGS: dict[str, tuple[str, Form]] = {
    "rank": ("Rank", WHOLE),
    "average": ("Average", WHOLE),
    "high": ("High game", WHOLE),
    "low": ("Low game", WHOLE),
    "trend": ("Trend", "{:+}".format),
    "expected": ("Expected", "{:.0f}".format),
    "p10": ("Bad game", WHOLE),
    "p50": ("Usual game", WHOLE),
    "p90": ("Good game", WHOLE),
    "strike_rate": ("Strike rate", percent),
    "spare_rate": ("Spare rate", percent),
    "first_ball_mean": ("First ball", TENTHS),
    "points": ("Points", POINTS),
    "games_won": ("Won", POINTS),
    "games_lost": ("Lost", POINTS),
    "handicap_pins": ("With handicap", WHOLE),
    "waiting": ("Waiting for", str),
    "game_chance": ("Chance in a game", percent),
    "expected_points": ("Expected points", TENTHS),
    "line": ("Line", str),
}
"""Any other column is headed by its name."""


class Column(TypedDict):
    heading: str
    is_number: bool


class PageTable(TypedDict):
    key: str
    """Its name in the page's address."""
    title: str
    note: str
    columns: list[Column]
    name_column: int
    """The column that names each row, and stays in view."""
    rows: list[list[tuple[str, float | None]]]
    """Each cell's text and, if that is not plainly its number, the number."""


def heading_of(column: pl.Series) -> tuple[str, Form]:
    usual = column.name.replace("_", " ").capitalize(), WHOLE if column.dtype.is_numeric() else str
    return HEADINGS.get(column.name, usual)


def cell(value: Any, form: Form) -> tuple[str, float | None]:
    text = "" if value is None else form(value)
    return text, round(value, 4) if isinstance(value, int | float) and text != str(value) else None


def page_table(
    key: str, title: str, rows: pl.DataFrame, name_column: str, note: str = ""
) -> PageTable:
    """Without the columns that have nothing in them."""
    rows = rows.select(
        column.name for column in rows if column.count() or column.name == name_column
    )
    headings, forms = zip(*map(heading_of, rows), strict=True)
    return {
        "key": key,
        "title": title,
        "note": note,
        "columns": [
            {"heading": heading, "is_number": column.dtype.is_numeric()}
            for heading, column in zip(headings, rows, strict=True)
        ],
        "name_column": rows.columns.index(name_column),
        "rows": [list(map(cell, row, forms)) for row in rows.iter_rows()],
    }
