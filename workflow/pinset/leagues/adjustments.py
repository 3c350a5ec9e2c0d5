"""Adjustments: points that the secretary gives or takes away, outside any match.

They settle a protest, or bring in the points of a season that began elsewhere.
"""

import re

import numpy as np
import polars as pl

from pinset.bowlers.calendar import weeks_around
from pinset.errors import past_limit
from pinset.files.names import listed, name_key
from pinset.games.forms import ADJUSTMENTS
from pinset.leagues.book import Book
from pinset.leagues.book_tables import listed_rows
from pinset.leagues.order import NAMES_SHOWN
from pinset.leagues.points import PARTS_OF_A_POINT, Ints

ADJUSTMENT = pl.Schema(
    {
        "source": pl.UInt32(),  # the number of its table, in `Findings.sources`
        "line": pl.UInt32(),
        "week": pl.UInt32(),  # its place in the calendar
        "team": pl.String(),
        "points": pl.Float64(),
        "reason": pl.String(),
    }
)
MOST_POINTS = 1_000_000
"""The limit on all adjustments together. Points are kept in 32 bits, which hold ten times this."""
MINUS_SIGNS = "[\N{MINUS SIGN}\N{EN DASH}]"


class BadRowError(Exception):
    """An adjustment cannot be used. The message says why, and how to mend it."""


def read_adjustments(book: Book) -> pl.DataFrame:
    """Return the book's usable adjustments, in order of weeks.

    Each row has a `week`, `team`, `points` and `reason`, and the `source` and `line` where it is
    written. A row that cannot be used is reported among the book's findings, and counts for
    nothing.
    """
    if book.setup.adjustments is None:
        return ADJUSTMENT.to_frame()
    files = [sheet.file.table for sheet in book.sheets]
    rows = listed_rows(book.setup.adjustments, ADJUSTMENTS, files, book.findings)
    rows = rows.filter(pl.any_horizontal(pl.col("week", "team", "points", "reason").is_not_null()))
    rows = of_the_season(rows, book)
    teams = {name_key(name): name for name in book.teams}

    sound = []
    for row in rows.iter_rows(named=True):
        spot = {"source": row["source"], "line": row["line"]}
        try:
            team = team_named(row["team"], teams)
            points = read_points(row["points"])
            number, remark = week_of(row["week"], book)
        except BadRowError as error:
            book.findings.problem(pl.DataFrame(spot | {"text": str(error)}), "{text}")
            continue
        if remark:
            book.findings.note(pl.DataFrame(spot | {"text": remark}), "{text}")
        if number is not None:
            sound.append(
                spot | {"week": number, "team": team, "points": points, "reason": row["reason"]}
            )

    adjustments = pl.DataFrame(sound, ADJUSTMENT).sort("week", maintain_order=True)
    if adjustments["points"].abs().sum() > MOST_POINTS:
        raise past_limit("the table of adjustments", MOST_POINTS, "points in all")
    is_repeated = ~pl.struct("week", "team", "points", "reason").is_first_distinct()
    book.findings.doubt(
        adjustments.filter(is_repeated),
        "{team!r} has this same adjustment twice in week {week}, and both count",
    )
    return adjustments


def of_the_season(rows: pl.DataFrame, book: Book) -> pl.DataFrame:
    """Return the rows of adjustments that belong to the season that --season chose.

    A row that names no season belongs to any. If no season was chosen and the rows name several,
    each row that names one is a problem.
    """
    seasons = {name: name_key(name) for name in rows["season"].drop_nulls().unique()}
    season = pl.col("season")
    if book.options.season is not None:
        others = [name for name, key in seasons.items() if key != name_key(book.options.season)]
        return rows.filter(~season.is_in(others).fill_null(False)) if others else rows
    if len(set(seasons.values())) > 1:
        book.findings.problem(
            rows.drop("week").drop_nulls("season"),
            "the adjustments are of several seasons; keep only this season's rows",
        )
        return rows.filter(season.is_null())
    return rows


def team_named(text: str | None, teams: dict[str, str]) -> str:
    """Return the league's own spelling of the team in an adjustment's cell, or raise `BadRowError`.

    `teams` has the name of each of the league's teams under its `name_key`.
    """
    if text is None:
        raise BadRowError("the adjustment's team is blank")
    if name_key(text) not in teams:
        known = f"; the teams are {listed(teams.values())}" if teams else ""
        raise BadRowError(f"the league has no team {text!r} to adjust{known}")
    return teams[name_key(text)]


def read_points(text: str | None) -> float:
    """Return the points in a cell, which may have a sign and up to two decimals.

    Three digits after a comma or a point might be thousands, and so are not read.

    >>> read_points("+2"), read_points("-1,5"), read_points(".25")
    (2.0, -1.5, 0.25)
    """
    if text is None:
        raise BadRowError("the adjustment's points are blank")
    number = re.sub(MINUS_SIGNS, "-", text).replace(",", ".")
    if not re.fullmatch(r"(?:[-+] ?)?(?:[0-9]{1,6}|[0-9]{0,6}\.[0-9]{1,2})", number):
        raise BadRowError(
            f"{text!r} is no number of points; write one such as 2 or -1.5, to two decimals at most"
        )
    return float(number.replace(" ", ""))


def week_of(text: str | None, book: Book) -> tuple[int | None, str | None]:
    """Return the week in which an adjustment counts, and any remark on it for the secretary.

    `text` is the adjustment's cell under Week, and the week that comes back is an index into the
    calendar. Points from before the book's first week, such as those of week 0, count in that first
    week. In a league with no schedule, a week beyond the calendar gives None, and the adjustment
    waits. Raise `BadRowError` for a roll-off's week, or any other that cannot be used.
    """
    if text is None:
        raise BadRowError("the adjustment's week is blank")
    names = book.calendar.names
    around = weeks_around(text, book.calendar)
    if around is None:
        raise BadRowError(f"{text!r} is no week; write its number")
    up_to, from_on = around
    if up_to == from_on and up_to in book.rolloffs:
        raise BadRowError(f"week {text} is a roll-off, which has no points; give another week")
    if up_to == from_on:
        return up_to, None
    if up_to < 0 and names:
        return 0, f"week {text} is before the first, so this adjustment counts in week {names[0]}"
    if from_on == len(names) and not book.has_schedule:
        return None, f"this adjustment waits for week {text}"
    raise BadRowError(f"the league has no week {text}; its weeks are {listed(names, NAMES_SHOWN)}")


def by_week_and_team(adjustments: pl.DataFrame, book: Book) -> Ints:
    """Return the sum of each team's adjustments in each week, as an array over [week, team].

    The sums are whole numbers, of which `PARTS_OF_A_POINT` make one point.
    """
    sums = np.zeros((len(book.calendar.names), len(book.teams)), np.int32)
    places = {name: place for place, name in enumerate(book.teams)}
    for number, team, points in adjustments.select("week", "team", "points").rows():
        sums[number, places[team]] += round(points * PARTS_OF_A_POINT)
    return sums
