"""The first step of a league: from its sheets, roster and schedule to a `Book`.

Start with `read_book`. The modules `book_tables`, `book_weeks`, `roster`, `entries` and `schedule`
each do one part of its work. The second step is in `audit`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from pinset.bowlers.calendar import Calendar
from pinset.bowlers.history import Bowlers, History, history_of
from pinset.bowlers.sheets import Sheet
from pinset.errors import InputError, past_limit
from pinset.games.forms import ROSTER, SCHEDULE
from pinset.games.settings import Setup, title_of
from pinset.leagues.book_tables import (
    check_one_league_for_each_team,
    in_one_season,
    listed_rows,
    with_one_spelling,
    with_teams,
)
from pinset.leagues.book_weeks import (
    dates_written_in,
    last_week_wanted,
    restart_weeks,
    rolloff_weeks,
    with_weeks,
)
from pinset.leagues.entries import (
    SIDE,
    after_of_team,
    entries_in,
    sides_in,
    without_games_to_come,
)
from pinset.leagues.findings import SPOT, Findings
from pinset.leagues.order import night, with_after
from pinset.leagues.points import Bools, Ints
from pinset.leagues.roster import (
    averages_on,
    checked_roster,
    in_line_ups,
    weeks_played,
    with_roster_weeks,
)
from pinset.leagues.schedule import (
    matches_in,
    teams_of,
    with_byes,
    with_numbers,
)
from pinset.options import Options

MOST_WEEKS = 1_000
"""The longest schedule that is read, which is far beyond any real season."""

week = pl.col("week")
kind = pl.col("kind")


@dataclass(frozen=True)
class Book:
    """A league as its secretary's tables state it, before any match is scored.

    Every week here is an index into the `calendar`, from 0.
    """

    title: str
    setup: Setup
    sheets: list[Sheet]
    """The sheets of scores, with just the season's rows, through the last week that is wanted."""
    calendar: Calendar
    restarts: list[int]
    """The weeks that begin a new part of the season."""
    rolloffs: list[int]
    """The weeks that only settle a tie, in the order in which they do."""
    is_placed_by_date: bool
    """The sheets have no column After week, and their dates say when each game was bowled."""
    has_teams: bool
    teams: list[str]
    """The teams' names, in alphabetical order."""
    entering: dict[str, int | None]
    """Every bowler's entering average, or None, under their name. A bowler's number is their index
    in this order."""
    roster: pl.DataFrame | None
    """The rows of `settings.read_roster`, with their `source`, each `average` as a number, and
    each `first_week` and `last_week` as a place in the calendar. None if there is no roster."""
    is_playing: Bools
    """Over [week, team]: whether the team has joined, and has not withdrawn."""
    moved: pl.DataFrame
    """The `week`, `team` and `after` of each team's night that is wholly a pre-bowl or a make-up,
    whether or not its games have been typed yet."""
    entries: pl.DataFrame
    """A row for each game of each bowler, with the columns of `entries.ENTRIES`."""
    sides: pl.DataFrame
    """Each team's night that has a place in the season, as `entries.sides_in` gives them."""
    schedule: pl.DataFrame | None
    """A row for each match, in order of weeks: its `source`, `line`, `week`, `day`, `lanes`,
    `team` and `opponent`, which is null for a bye. `home` and `away` number those two:
    the teams from 0, and then the places in the standings, such as 1st."""
    has_schedule: bool
    """The league has a table for its schedule, and not just a column of opponents."""
    findings: Findings
    """The problems and notes found so far. Each later check adds to them."""

    @property
    def options(self) -> Options:
        """Return the options that the user gave, laid over the book's own settings."""
        return self.setup.options

    @cached_property
    def matches(self) -> list[Ints]:
        """Return each week's matches, as an array over [match, home or away].

        The values number the teams, as the schedule's `home` and `away` do. With eight teams, 0 to
        7 are the teams, 8 to 15 are first to eighth place in the standings, and -1 is a bye. A week
        with no matches has an empty array.
        """
        weeks = [np.zeros((0, 2), np.int32)] * len(self.calendar.names)
        if self.schedule is not None:
            for (number,), rows in self.schedule.partition_by("week", as_dict=True).items():
                weeks[number] = rows.select("home", "away").to_numpy()
        return weeks

    @cached_property
    def rounds(self) -> list[int]:
        """Return the weeks of the position rounds, which pair places such as 1st and 2nd."""
        first_place = len(self.teams)  # the places are numbered after the teams
        return [n for n, pairs in enumerate(self.matches) if (pairs >= first_place).any()]

    @property
    def has_recorded_handicaps(self) -> bool:
        """Say whether the sheets record any handicap, or any score with handicap."""
        return bool(self.entries["handicap"].count() or self.entries["handicap_game"].count())

    @property
    def uses_recorded_handicaps(self) -> bool:
        """Say whether handicaps come from the sheets, as they do if no formula is given."""
        return self.has_recorded_handicaps and not self.options.handicap

    @property
    def is_scratch(self) -> bool:
        """Say whether the league has no handicaps, either recorded or by a formula."""
        return not self.has_recorded_handicaps and not self.options.handicap

    def history(self, entries: pl.DataFrame) -> History:
        """Return the bowlers' history, with only the games that were bowled among these entries.

        Forecasts and charts are made from a history. Limiting it to the league's `entries` makes
        them rest on the very games that make each bowler's average.
        """
        bowled = entries.filter(kind == "bowled")
        wanted = [bowled.filter(source=source) for source in range(len(self.sheets))]
        return history_of(self.sheets, self.setup, list(self.entering), wanted)


class WrittenTables(NamedTuple):
    """One season's tables, whose weeks and teams are still as the secretary wrote them."""

    sheets: list[Sheet]
    roster: pl.DataFrame
    fixtures: pl.DataFrame
    """The schedule's rows. Like the roster, this has no rows if the league has no such table."""


class PlacedTables(NamedTuple):
    """One season's tables, with each week as a place in one calendar, and each team spelt once."""

    calendar: Calendar
    dates: pl.Series
    """The dates as the tables write them, which show whether the day or the month comes first."""
    games: list[pl.DataFrame]
    """A table for each sheet."""
    roster: pl.DataFrame
    fixtures: pl.DataFrame


def read_book(sheets: Sequence[Sheet], setup: Setup) -> Book:
    """Return the book of a league, from its sheets of scores and its settings, roster and schedule.

    A row that cannot be read becomes a problem among the book's findings. Only a fault of the
    whole league raises `InputError`.
    """
    options = setup.options
    findings = no_findings_yet(sheets)
    has_teams = has_role(sheets, "team")
    if setup.schedule and not has_teams:
        raise InputError("a schedule needs teams; name their column with --role team=COLUMN")

    written = tables_of_season(sheets, setup, findings)
    placed = placed_in_calendar(written, findings)
    calendar = placed.calendar
    last_week = last_week_wanted(options, calendar, placed.dates)
    rolloffs = rolloff_weeks(options, calendar, placed.dates)

    by_date = len(placed.dates) > 0 and not has_role(sheets, "after_week")
    games = games_with_after(placed, findings, by_date=by_date)
    entries = entries_through(last_week, games, written.sheets, placed.roster, findings)
    listed_games = games_listed_through(last_week, games)

    matches = matches_of(setup, placed.fixtures, listed_games, entries, findings)
    teams = teams_of(matches, placed.roster, entries) if has_teams else []
    is_playing = weeks_played(placed.roster, teams, len(calendar.names))
    schedule = None
    if matches is not None:
        numbered = with_numbers(matches.filter(~week.is_in(rolloffs)), teams, findings)
        schedule = with_byes(numbered, is_playing)

    return Book(
        title=title_of([sheet.file.table for sheet in sheets], options),
        setup=setup,
        sheets=sheets_through(last_week, games, written.sheets),
        calendar=calendar,
        restarts=restart_weeks(options, calendar, placed.dates),
        rolloffs=rolloffs,
        is_placed_by_date=by_date and any(rows["day"].count() for rows in games),
        has_teams=has_teams,
        teams=teams,
        entering=averages_on(placed.roster),
        roster=placed.roster if setup.roster else None,
        is_playing=is_playing,
        moved=listed_games.group_by(SIDE).agg(after_of_team()).drop_nulls(),
        entries=entries,
        sides=sides_in(entries),
        schedule=schedule,
        has_schedule=bool(setup.schedule),
        findings=findings,
    )


def has_role(sheets: Sequence[Sheet], role: str) -> bool:
    """Say whether any of the sheets has a column with this role, such as "team"."""
    return any(role in sheet.file.reading.places for sheet in sheets)


def no_findings_yet(sheets: Sequence[Sheet]) -> Findings:
    """Return an empty record of findings, which can point to the rows of these sheets.

    A finding names its file only if there are several sheets.
    """
    tables = [sheet.file.table for sheet in sheets]
    sources = [(table.source if len(tables) > 1 else "", table.numbering) for table in tables]
    return Findings(sheets[-1].file.ledger, sources)


def tables_of_season(sheets: Sequence[Sheet], setup: Setup, findings: Findings) -> WrittenTables:
    """Return one season's scores and schedule, with the roster, as the secretary wrote them.

    The season is the one that --season names, or else the only one. Faulty rows of the roster are
    added to `findings`. A team's name that stands under two leagues raises `InputError`.
    """
    files = [sheet.file.table for sheet in sheets]
    schedule_rows = listed_rows(setup.schedule, SCHEDULE, files, findings)
    roster_rows = listed_rows(setup.roster, ROSTER, files, findings)
    roster = checked_roster(roster_rows, setup.options.rules, findings)
    sheets_of_season, fixtures = in_one_season(
        sheets, schedule_rows.select(*SPOT, *SCHEDULE.headings), setup.options.season
    )
    check_one_league_for_each_team(sheets_of_season)
    return WrittenTables(sheets_of_season, roster, fixtures)


def placed_in_calendar(written: WrittenTables, findings: Findings) -> PlacedTables:
    """Return the league's tables with one calendar for all of them, and one spelling of a team.

    `written` has the weeks as the secretary typed them, such as "7" or a date. In the result, each
    week is an index into the calendar. What cannot be read is added to `findings`.
    """
    calendar, games, fixtures = with_weeks(
        [with_teams(sheet) for sheet in written.sheets],
        written.fixtures.with_columns(after_week=pl.lit(None, pl.String)),
        findings,
    )
    roster, respelt = with_one_spelling(
        with_roster_weeks(written.roster, calendar, findings), [*games, fixtures]
    )
    *respelt_games, respelt_fixtures = respelt
    return PlacedTables(
        calendar=calendar,
        dates=dates_written_in([*games, fixtures]),
        games=respelt_games,
        roster=in_line_ups(roster),
        fixtures=respelt_fixtures,
    )


def games_with_after(
    placed: PlacedTables, findings: Findings, *, by_date: bool
) -> list[pl.DataFrame]:
    """Return each sheet's games with the sheet's number as `source`, and with their `after`.

    `placed` holds the league's tables, with each week as an index into the calendar.

    `after` is the last league night before a pre-bowl or a make-up was bowled, and is null for a
    game bowled on time. With `by_date` it comes from the games' dates, and otherwise from the
    column After week. A date or an After week that cannot be used is added to `findings`.
    """
    games = []
    for source, rows in enumerate(placed.games):
        with_source = rows.with_columns(source=pl.lit(source, pl.UInt32))
        games.append(with_after(with_source, placed.calendar, findings, by_date=by_date))
    return games


def is_bowled_by(last_week: int) -> pl.Expr:
    """Return an expression that says whether each game was really bowled by the week `last_week`.

    A pre-bowl or a make-up goes by the league night after which it was bowled, and not by the week
    that it counts for. A game with no week passes, so that it is kept and reported.
    """
    return (night <= last_week).fill_null(True)


def entries_through(
    last_week: int,
    games: Sequence[pl.DataFrame],
    sheets: Sequence[Sheet],
    roster: pl.DataFrame,
    findings: Findings,
) -> pl.DataFrame:
    """Return one table of the entries of all the sheets that were bowled by `last_week`.

    `games` has a table for each sheet. A bowler who is on the roster is spelt as they are there.
    Faults, such as an unfinished game, are added to `findings`. An absence or a vacancy that is
    listed for a game still to come becomes a blank entry.
    """
    bowlers = Bowlers()
    bowlers.enrol(roster["bowler"])
    entries = pl.concat(
        entries_in(rows.filter(is_bowled_by(last_week)), sheet, bowlers, findings)
        for rows, sheet in zip(games, sheets, strict=True)
    )
    return without_games_to_come(entries)


def games_listed_through(last_week: int, games: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Return the week, team, opponent and `after` of each game that is listed through `last_week`.

    `games` has a table for each sheet, and a game that is still blank is listed too. A game is
    included if it counts for one of those weeks, even as a later make-up, or if it was bowled by
    then, even as a pre-bowl for a later week. Each row keeps its `source` and `line`.
    """
    is_listed = is_bowled_by(last_week) | (week <= last_week)
    return pl.concat(
        rows.filter(is_listed).select(*SPOT, *SIDE, "opponent", "after") for rows in games
    )


def sheets_through(
    last_week: int, games: Sequence[pl.DataFrame], sheets: Sequence[Sheet]
) -> list[Sheet]:
    """Return the sheets without the rows that were bowled after `last_week`.

    `last_week` is an index into the calendar. `games` has a table for each sheet, whose `week` and
    `after` say when the games of each `line` were really bowled.
    """
    kept = []
    for rows, sheet in zip(games, sheets, strict=True):
        later = rows.filter(~is_bowled_by(last_week))
        earlier = sheet.games.join(later, "line", "anti", maintain_order="left")
        kept.append(Sheet(sheet.file, [earlier]))
    return kept


def matches_of(
    setup: Setup,
    fixtures: pl.DataFrame,
    listed_games: pl.DataFrame,
    entries: pl.DataFrame,
    findings: Findings,
) -> pl.DataFrame | None:
    """Return a row for each of the league's matches, or None if nothing names opponents.

    They come from `fixtures`, the schedule's rows, if the league has a schedule. Otherwise they
    come from the column `opponent` of `listed_games`, which has a row for each game on the sheets.
    Faulty rows are added to `findings`.
    """
    if setup.schedule:
        if fixtures["week"].n_unique() > MOST_WEEKS:
            raise past_limit("the schedule", MOST_WEEKS, "weeks")
        return matches_in(fixtures, entries, findings)
    paired = listed_games.drop_nulls([*SIDE, "opponent"]).with_columns(day=None, lanes=None)
    return matches_in(paired, entries, findings) if len(paired) else None
