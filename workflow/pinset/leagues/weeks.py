"""A league's nights: one name for each, whichever way the sheet and the schedule spell it."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from math import inf
from typing import NamedTuple

import polars as pl

from pinset.bowlers.calendar import TIME_OF_DAY, read_dates
from pinset.files.cells import is_date
from pinset.files.errors import InputError
from pinset.files.names import listed
from pinset.leagues.audit import Audit
from pinset.leagues.labels import label, label_key

Names = dict[str, str]
"""The name of the night that each text means, with dates in order of time."""

NUMBERED = re.compile(r"(\D*)(\d{1,4})(\D*)")
WORDS_FOR_WEEK = {"", "week", "wk", "w"}


def texts_in(*columns: pl.Series) -> list[str]:
    return pl.concat(columns).drop_nulls().unique(maintain_order=True).to_list()


def as_written(texts: Iterable[str]) -> Names:
    names: Names = {}
    return {text: names.setdefault(label_key(text), text) for text in texts}


def date_names(texts: Sequence[str], audit: Audit) -> Names:
    days = {text: re.sub(TIME_OF_DAY, "", text) for text in texts}
    dates = read_dates(list(dict.fromkeys(days.values())))
    if isinstance(dates, str):
        audit.assumptions.append(f"the nights are in the order of the sheet, as {dates}")
        names = as_written(days.values())
        return {text: names[day] for text, day in days.items()}
    in_order = sorted(texts, key=lambda text: dates[days[text]])
    return {text: dates[days[text]].isoformat() for text in in_order}


def week_names(texts: Sequence[str]) -> Names:
    """Week 3 and 03 (position) are 3. A name such as Playoff 1 follows the numbered weeks."""
    parts = {text: found for text in texts if (found := NUMBERED.fullmatch(text))}
    words = {text: re.sub(r"\W", "", p[1]).casefold() for text, p in parts.items()}
    in_use = set(words.values())
    usual = in_use if len(in_use) == 1 else WORDS_FOR_WEEK  # one word is Week, in any language
    numbers = {text: int(found[2]) for text, found in parts.items() if words[text] in usual}
    numbered = {text: str(number) for text, number in numbers.items()}
    return numbered | as_written(text for text in texts if text not in numbers)


def as_week_numbers(dates: Names) -> Names:
    """The dates as weeks 1, 2, 3 …"""
    numbers = {day: str(number) for number, day in enumerate(dict.fromkeys(dates.values()), 1)}
    return {text: numbers[day] for text, day in dates.items()}


def names_a_day(text: str) -> bool:
    """With or without its year."""
    return any(is_date(text + year) for year in ("", " 2000", "/2000"))


def times_in(table: pl.DataFrame) -> dict[str, pl.Series]:
    """The table's `week` and `date`, where it has them. Weeks may be written as dates."""
    times = {role: table[role] for role in ("week", "date") if table[role].count()}
    if "week" in times and all(map(names_a_day, texts_in(times["week"]))):
        return {"date": times["week"]}
    return times


class Weeks(NamedTuple):
    order: list[str]
    of_games: pl.Series
    of_schedule: pl.Series
    """Each row's week, or null if it does not say."""


def weeks_of(games: pl.DataFrame, schedule: pl.DataFrame, audit: Audit) -> Weeks:
    """A night is a week, or else a date."""
    ours, theirs = times_in(games), times_in(schedule)
    if len(games) and not ours:
        raise InputError(
            "a league's sheet needs a column of weeks or of dates; "
            "name it with --role week=COLUMN or --role date=COLUMN"
        )
    telling = [times for times in (ours, theirs) if times]
    if shared := [role for role in ("week", "date") if all(role in times for times in telling)]:
        role = shared[0]
        columns = [ours.get(role, games[role]), theirs.get(role, schedule[role])]
        texts = texts_in(*columns)
        names = week_names(texts) if role == "week" else date_names(texts, audit)
    else:  # one has weeks alone, and the other dates alone
        columns, times = [*ours.values(), *theirs.values()], ours | theirs
        names = as_week_numbers(date_names(texts_in(times["date"]), audit))
        names |= week_names(texts_in(times["week"]))
        whose = "sheet" if "date" in ours else "schedule"
        audit.assumptions.append(f"the {whose}'s dates are taken in turn as weeks 1, 2, 3 ...")
    order = sorted(dict.fromkeys(names.values()), key=lambda n: int(n) if n.isdecimal() else inf)
    weeks = (c.replace_strict(names, default=None, return_dtype=pl.String) for c in columns)
    return Weeks(order, *weeks)


def up_to(wanted: str | int | date | None, weeks: Weeks, games: pl.DataFrame) -> list[str]:
    """The weeks through the one with this name, or the last that was bowled by this date."""
    if wanted is None:
        return weeks.order
    text = re.sub(TIME_OF_DAY, "", label(wanted))
    name = label_key(re.sub(r"(?i)^(?:week|wk)\W*(?=\d)", "", text))
    meant = [week for week in weeks.order if label_key(week) == name]
    if names_a_day(text) and (written := times_in(games).get("date")) is not None:
        days = zip(written.str.replace(TIME_OF_DAY, ""), weeks.of_games, strict=True)
        dated = {day: week for day, week in days if day and week}
        dates = read_dates(list(dict.fromkeys([*dated, text])))
        if isinstance(dates, dict):
            meant = [week for day, week in dated.items() if dates[day] <= dates[text]]
        else:
            meant = [week for day, week in dated.items() if label_key(day) == label_key(text)]
    if not meant:
        raise InputError(
            f"--through takes a date or one of {listed(weeks.order, 60)}, not {text!r}"
        )
    return weeks.order[: max(map(weeks.order.index, meant)) + 1]
