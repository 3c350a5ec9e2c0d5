"""A season: the rows of the sheets and of the schedule that count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from pinset.bowlers.forecast import Forecaster
from pinset.bowlers.history import Register, Sheet, history_of
from pinset.bowling.rules import top_score
from pinset.files.errors import InputError
from pinset.files.names import listed
from pinset.leagues.audit import Audit, Spot
from pinset.leagues.entries import Entry, entries_in
from pinset.leagues.labels import commonest_spelling, filled_in, label, label_key, tidied
from pinset.leagues.pairings import Fixture, fixtures_in, with_byes
from pinset.leagues.schedule import SCHEDULE, read_schedule
from pinset.leagues.screening import screened
from pinset.leagues.weeks import Weeks, up_to, weeks_of
from pinset.options import Options

LABELS = ["team", "opponent", "season", "week", "date"]


@dataclass(frozen=True)
class Season:
    has_teams: bool
    forecaster: Forecaster
    weeks: list[str]
    """In order, with those that are only scheduled."""
    entries: list[Entry]
    fixtures: list[Fixture] | None
    """None if nothing names opponents."""


def with_blanks_filled(sheet: Sheet) -> Sheet:
    """A row such as Total says nothing of the team or the week of the rows below it."""
    is_skipped = pl.col("status") == "skipped"
    games = tidied(sheet.games.filter(~is_skipped), LABELS)
    games = games.with_columns(map(filled_in, ["team", "week", "date"]))
    games = pl.concat([games, sheet.games.filter(is_skipped).drop(LABELS)], how="diagonal")
    seasons = pl.col("season").forward_fill().backward_fill()
    return sheet._replace(games=games.sort("line", "place").with_columns(seasons))


def seasons_in(tables: Sequence[pl.DataFrame]) -> dict[str, str]:
    """Each season's name, under its key."""
    names = (name for table in tables for name in table["season"].unique(maintain_order=True))
    return {label_key(name): name for name in names if name}


def in_season(table: pl.DataFrame, season: str | None) -> pl.DataFrame:
    """The rows of the season with this key. A table that names no season is all of it."""
    if season is None or not table["season"].count():
        return table
    names = [name for name in table["season"].unique().drop_nulls() if label_key(name) == season]
    return table.filter(pl.col("season").is_in(pl.Series(names, dtype=pl.String).implode()))


def choose_season(sheets: Sequence[Sheet], wanted: str | int | None) -> str | None:
    """The key of the season to run, or None if the sheets name none."""
    seasons = seasons_in([sheet.games for sheet in sheets])
    found = listed(seasons.values(), most=60) or "no column of seasons"
    if wanted is None and len(seasons) > 1:
        raise InputError(f"the sheet has several seasons ({found}); choose one with --season NAME")
    if wanted is not None and label_key(wanted) not in seasons:
        raise InputError(f"no season is named {label(wanted)!r}; found {found}")
    return next(iter(seasons), None) if wanted is None else label_key(wanted)


def schedule_of(season: str | None, options: Options) -> tuple[pl.DataFrame, Spot]:
    """The season's rows of the schedule, if there is one, and its name for messages."""
    if options.schedule is None:
        return SCHEDULE.to_frame(), Spot("", 0)
    schedule, spot = read_schedule(options.schedule, options.encoding)
    if season is None and len(seasons_in([schedule])) > 1:
        raise InputError(f"{spot.source} has several seasons, and the sheet does not name its own")
    return in_season(schedule, season), spot


def with_nights(sheets: Sequence[Sheet], weeks: Weeks, wanted: list[str]) -> Iterator[Sheet]:
    """The rows of the wanted weeks, and any that have none, with each one's week as `night`."""
    done = 0
    for sheet in sheets:
        games = sheet.games.with_columns(night=weeks.of_games.slice(done, len(sheet.games)))
        done += len(games)
        yield sheet._replace(games=games.filter(pl.col("night").is_in(wanted).fill_null(True)))


def with_refusals(sheet: Sheet, spot: Spot, entries: Sequence[Entry]) -> Sheet:
    """The sheet, marked so that the forecasts rest on just the games that the averages do."""
    counting = {(e.spot, e.place) for e in entries if e.kind == "bowled" and e.week}
    games = sheet.games.select("line", "place").iter_rows()
    refused = [(spot._replace(line=line), place) not in counting for line, place in games]
    return sheet._replace(
        games=sheet.games.with_columns(refused=pl.Series(refused, dtype=pl.Boolean))
    )


def season_of(sheets: Sequence[Sheet], options: Options, audit: Audit) -> Season:
    has_teams = any("team" in sheet.file.reading.places for sheet in sheets)
    if options.schedule is not None and not has_teams:
        raise InputError("a schedule needs teams; name their column with --role team=COLUMN")
    sheets = list(map(with_blanks_filled, sheets))
    season = choose_season(sheets, options.season)
    sheets = [sheet._replace(games=in_season(sheet.games, season)) for sheet in sheets]
    schedule, schedule_spot = schedule_of(season, options)
    times = pl.concat(sheet.games.select("week", "date") for sheet in sheets)
    weeks = weeks_of(times, schedule, audit)
    sheets = list(with_nights(sheets, weeks, up_to(options.through, weeks, times)))

    tables, rules = [schedule, *(sheet.games for sheet in sheets)], sheets[0].file.scoring.rules
    team_name = commonest_spelling([t[role] for t in tables for role in ("team", "opponent")])
    schedule = schedule.with_columns(night=weeks.of_schedule)
    fixtures = list(fixtures_in(schedule, schedule_spot, team_name, audit))
    entries, spots, register = [], [], Register(rules)
    for sheet in sheets:
        table = sheet.file.table
        spots.append(spot := Spot(table.source if len(sheets) > 1 else "", 0, table.line_word))
        entries += entries_in(sheet, spot, register, team_name, audit)
        if options.schedule is None:
            match = ["night", "team", "opponent"]
            rows = sheet.games.drop_nulls(match).unique(match, keep="first", maintain_order=True)
            fixtures += fixtures_in(rows, spot, team_name, audit)
    entries = screened(entries, top_score(rules), audit)

    history = history_of([with_refusals(*own, entries) for own in zip(sheets, spots, strict=True)])
    teams = {entry.team for entry in entries if entry.kind != "blank"}
    has_opponents = options.schedule is not None or bool(fixtures)
    matches = with_byes(fixtures, teams) if has_opponents else None
    return Season(has_teams, Forecaster(history), weeks.order, entries, matches)
