"""The part of a page that is about one file. It is plain data, which the workflow keeps as JSON."""

import json
from dataclasses import asdict
from datetime import date
from typing import Any, TypedDict

import polars as pl

from pinset.bowlers.calendar import named_week
from pinset.bowlers.figures import bowler_figures
from pinset.bowlers.forecast import Forecaster
from pinset.bowlers.period import days_named
from pinset.bowling.rules import top_score
from pinset.errors import counted
from pinset.files.atomic import Pathlike, write_bytes
from pinset.leagues.book import Book
from pinset.leagues.season import Season
from pinset.leagues.tables import BOWLER_FIGURES, offered, tables_of
from pinset.leagues.wall import FROM_TABLES, NEXT_HANDICAPS, wall_of
from pinset.options import Options
from pinset.pages.mending import left_out, notes_of, remarks_of, to_mend
from pinset.pages.practice import Spares, spares_of
from pinset.pages.tables import TENTHS, PageTable, page_table
from pinset.pages.team_views import statuses_of
from pinset.pages.teams import LeaguePart, league_part
from pinset.pages.views import View, views_of

MOST_BOWLERS = 1_000
"""A page shows at most this many bowlers: those with the most games."""
SERIES_GAMES = 3
"""The games in a forecast series, unless the user or the league gives another number."""
COLUMNS = [
    "rank",
    "bowler",
    "average",
    "status",
    "games",
    "handicap",
    "last_handicap",
    "team",
    "high",
    "high_series",
    "low",
    "long_trend",
    "direction",
    "p10",
    "p50",
    "p90",
    "strike_rate",
    "spare_rate",
    "single_pin_rate",
    "open_rate",
    "double_rate",
    "first_ball_mean",
    "clean_games",
]
"""The columns that the table of bowlers can have, in order."""


class Section(TypedDict):
    """Everything that a page shows about one league, or about one file's bowlers."""

    name: str
    league: LeaguePart | None
    wall: dict[str, Any] | None
    """A league's sheet for the week: a `Printout`, with its fields by name."""
    bowlers: PageTable
    views: list[View]
    """The view of each bowler, in the order of the rows of `bowlers`."""
    spares: list[Spares]
    """The spares of all the file's bowlers together; empty if it has totals alone."""
    ranked: int
    """How many of the file's bowlers have a game, and so a rank."""
    top_score: int
    pins_have_values: bool
    """Whether pins are worth different points, as in five-pin."""
    series_games: int
    """The number of games in a forecast series."""
    period: str
    """A sentence that names the period to which the games are limited; empty if there is none."""
    assumptions: list[str]
    assumed_order: str
    """A warning for the figures that rest on the order of the games; empty if that is stated."""
    figures_note: str
    to_mend: PageTable
    left_out: PageTable
    notes: list[str]


def figures_note(columns: pl.DataFrame) -> str:
    """Return sentences that explain the less obvious columns of a table of bowlers.

    A column is explained only if the table has a value in it.
    """
    meanings = {
        "long_trend": "The long trend is the pins a game gained or lost from the first third of "
        "the games to the last, where that is more than luck explains.",
        "p10": "The bad, usual and good games are a forecast. About one game in ten should be "
        "under the bad game, and one over the good game.",
        "single_pin_rate": "Single pins made is the spare rate with one pin standing.",
        "open_rate": "An open frame has neither a strike nor a spare.",
        "clean_games": "A clean game has a strike or a spare in every frame.",
        "last_handicap": NEXT_HANDICAPS,
    }
    filled = [column.name for column in columns if column.count()]
    return " ".join(meaning for name, meaning in meanings.items() if name in filled)


def bowlers_note(everyone: pl.DataFrame, shown: pl.DataFrame) -> str:
    """Return the note for the table of bowlers: what its columns mean, and who is left out.

    `everyone` has a row for every bowler, and `shown` has the rows that are on the page.
    """
    note = "Ranked by average. " if everyone["rank"].count() > 1 else ""
    note += (
        f"{figures_note(shown)} The recent trend compares the latest games with those before; "
        "steady means no more change than luck explains, which is often 20 pins or more."
    )
    if others := len(everyone) - len(shown):
        most = everyone["games"].sort(descending=True)[len(shown)]
        note += (
            f" The page has the {len(shown):,} bowlers with the most games. It leaves out "
            f"{counted(others, 'other')}, with {counted(most, 'game')} or fewer; "
            "pinset bowlers lists everyone."
        )
    return note


def assumed_order(assumptions: list[str]) -> str:
    """Return a warning that the order of the games was assumed, or "" if nothing was assumed.

    `assumptions` are phrases that say how the games were put in order of time, where the files did
    not settle it.
    """
    if not assumptions:
        return ""
    return (
        f"The trends and the forecast rest on an assumed order: {'; '.join(assumptions)}. "
        "If that is wrong, as when the newest games come first, then up may be down. "
        "Week numbers, or dates with their year, settle the order."
    )


def end_in_words(end: str | date) -> str:
    """Return one end of a period in words. A number is a week, unless it is a year.

    >>> [end_in_words(end) for end in ("5", "2025", "2025-03-01")]
    ['week 5', '2025', '2025-03-01']
    """
    text = str(end)
    return text if days_named(text) else named_week(text)


def period_note(options: Options) -> str:
    """Return a sentence that names the period that the options ask for, or nothing if none."""
    limits = []
    if options.season is not None:
        limits.append(f"of season {options.season}")
    if options.since is not None:
        onwards = " onwards" if options.through is None else ""
        limits.append(f"from {end_in_words(options.since)}{onwards}")
    if options.through is not None:
        limits.append(f"through {end_in_words(options.through)}")
    return f"Only the games {' '.join(limits)} are counted." if limits else ""


def bowlers_section(
    name: str,
    figures: pl.DataFrame,
    forecaster: Forecaster,
    series_games: int | None = None,
    book: Book | None = None,
) -> Section:
    """Return the data of a page of bowlers: their table, each one's view, and what to mend.

    `name` is the page's title, and `figures` is the table of `pinset bowlers`. `series_games` is
    the number of games in a forecast series. A league gives its `book`, which adds links to the
    teams and the findings of its audit.
    """
    history = forecaster.history
    series_games = series_games or SERIES_GAMES
    everyone = figures.with_columns(rank=pl.col("mean").rank("min", descending=True))
    shown = everyone.filter(pl.col("games").rank("ordinal", descending=True) <= MOST_BOWLERS)
    shown = shown.sort("rank", nulls_last=True, maintain_order=True)
    findings = book.findings if book else None
    teams = book.teams if book else []
    assumptions = [*remarks_of(history), *history.order]
    rows = shown.select(column for column in COLUMNS if column in shown)
    if everyone["rank"].count() < 2:
        rows = rows.drop("rank")
    order = assumed_order(history.order)
    own_spares, all_spares = spares_of(shown["bowler"], history)
    bowlers = page_table(
        "bowlers",
        "Bowlers",
        rows,
        "bowler",
        f"{bowlers_note(everyone, shown)} {order}".strip(),
        links={"bowler": ("bowler", rows["bowler"]), "team": ("team", teams)},
        headings={"first_ball_mean": ("Pins on first ball", TENTHS)},
    )
    return {
        "name": name,
        "league": None,
        "wall": None,
        "bowlers": bowlers,
        "views": views_of(shown["bowler"], own_spares, forecaster, series_games),
        "spares": all_spares,
        "ranked": everyone["rank"].count(),
        "top_score": top_score(history.rules),
        "pins_have_values": history.rules.values is not None,
        "series_games": series_games,
        "period": "" if book else period_note(history.setup.options),
        "assumptions": [*dict.fromkeys(assumptions)],
        "assumed_order": order,
        "figures_note": figures_note(shown),
        "to_mend": to_mend(history, findings),
        "left_out": left_out(history),
        "notes": [*notes_of(findings)] if findings else [],
    }


def league_section(name: str, league: Season, series_games: int | None = None) -> Section:
    """Return the data of a league's page: its bowlers, its teams and its sheet to print.

    Where the league has its own figure for a bowler, such as the handicap, that figure replaces the
    one from `pinset bowlers`. A forecast series is as long as the league's night, unless
    `series_games` is given or a night has one game.
    """
    forecaster = league.forecaster
    tables = tables_of(league, [name for name in FROM_TABLES if name in offered(league)])
    own = tables["bowlers"].select(BOWLER_FIGURES).rename({"high_game": "high"})
    own = own.with_columns(mean=pl.when(pl.col("games") > 0).then(pl.col("pins") / pl.col("games")))
    if league.book.is_scratch:
        own = own.drop("handicap")
    elif league.book.uses_recorded_handicaps:
        own = own.rename({"handicap": "last_handicap"})
    own_figures = own.drop("bowler").columns
    others = bowler_figures(forecaster).drop("handicap", *own_figures, strict=False)
    figures = own.join(others, "bowler", "left", maintain_order="left")
    figures = figures.join(statuses_of(league), "bowler", "left", maintain_order="left")
    usual_series = league.games_a_night if league.games_a_night > 1 else None
    section = bowlers_section(name, figures, forecaster, series_games or usual_series, league.book)
    section["league"] = league_part(league, tables)
    section["wall"] = asdict(wall_of(league, tables))
    return section


def write_section(section: Section, path: Pathlike) -> None:
    """Write a section as JSON, for the workflow's report to read later."""
    write_bytes(path, json.dumps(section, separators=(",", ":")).encode())
