"""The first step: from a league's sheets, roster and schedule to its entries and matches."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl

from pinset.bowlers.calendar import Calendar, When, Whens, calendar_of, read_dates
from pinset.bowlers.forecast import LONGEST_SERIES
from pinset.bowlers.handicaps import NONE
from pinset.bowlers.history import Bowlers, History, Sheet, history_of
from pinset.bowlers.out_of_turn import filled_in
from pinset.bowling.rules import Rules, top_score
from pinset.errors import InputError, past_limit
from pinset.files.cells import TIME_OF_DAY
from pinset.files.names import (
    listed,
    name_key,
    name_keys,
    one_spelling,
)
from pinset.files.table import Table
from pinset.games.schema import FINISHED
from pinset.games.settings import ROSTER, SCHEDULE, Form, FormTable, Setup, tidied, title_of
from pinset.leagues.findings import SPOT, Audit
from pinset.leagues.order import after, league_nights, night, week_named, weeks_in, with_after
from pinset.leagues.points import Bools, Ints
from pinset.options import Options
from pinset.recognition.words import FAILED, PLACEHOLDER, is_no_figure, read_figure

ENTRIES = pl.Schema(
    {
        "source": pl.UInt32(),  # its table, among the audit's
        "line": pl.UInt32(),
        "place": pl.UInt16(),  # in its row's series
        "week": pl.UInt32(),  # its place in the calendar
        "after": pl.Int32(),  # these two as `bowlers.out_of_turn` has them
        "perhaps_after": pl.Int32(),
        "awaits_team": pl.Boolean(),  # it is bowled ahead, and its team-mates are still to bowl
        "team": pl.String(),
        "opponent": pl.String(),
        "bowler": pl.String(),  # null for a placeholder, such as Vacant
        "written_name": pl.String(),
        "substitute": pl.Boolean(),
        "position": pl.Int32(),  # in the line-up, from 1
        "number": pl.Int32(),  # of the game in its night, from 1; 0 if the row fails to say
        "kind": pl.String(),  # bowled, absent, forfeit, blank or bad
        "score": pl.Int64(),  # as bowled, or as written for an absence
        "average": pl.Int32(),  # these three as recorded
        "handicap": pl.Int32(),
        "handicap_game": pl.Int32(),
    }
)
"""An entry is one bowler's game in a week's line-up."""
ENTRY_KINDS = {**dict.fromkeys(FINISHED, "bowled"), "absent": "absent", "blank": "blank"}
"""For each kind of game in the ledger. The others are bad."""

SIDE = ["week", "team"]
"""The columns that name one team's night."""
BYE = "Bye"
NO_OPPONENT = r"(?i)^\W*(?:bye|byes|none|n/a)?\W*$"
VACANT = "(?i)vacan"
PLACE = r"(?i)^([0-9]{1,4}) ?(?:st|nd|rd|th)(?: place)?$"
MOST_WEEKS = 1_000

week, team, opponent, bowler, kind = map(pl.col, ("week", "team", "opponent", "bowler", "kind"))


@dataclass(frozen=True)
class Book:
    title: str
    setup: Setup
    sheets: list[Sheet]
    """With just the season's rows, through the last week that is wanted."""
    calendar: Calendar
    restarts: list[int]
    """The weeks that begin a new part of the season."""
    rolloffs: list[int]
    """The weeks that only settle a tie, in the order in which they do."""
    is_placed_by_date: bool
    """The sheets have no column After week, and their dates say when each game was bowled."""
    has_teams: bool
    teams: list[str]
    """In order of name."""
    entering: dict[str, int | None]
    """Every bowler, with any entering average."""
    roster: pl.DataFrame | None
    """As `settings.read_roster` gives it, with its `source`, each `average` as a number, and each
    `first_week` and `last_week` as a place in the calendar."""
    is_playing: Bools
    """[week, team]: it has joined, and has not withdrawn."""
    moved: pl.DataFrame
    """The `week`, `team` and `after` of each whole night that is out of turn, filled in or not."""
    entries: pl.DataFrame
    sides: pl.DataFrame
    """Each team's night that has a place in the season, as `audit.sides_in` gives them."""
    schedule: pl.DataFrame | None
    """A row for each match, in order of weeks: where it stands, its `week`, `day`, `lanes`, `team`
    and `opponent`, which is null for a bye. `home` and `away` number those two: the teams from 0,
    and then the places."""
    has_schedule: bool
    """One of its own, and not just a column of opponents."""
    audit: Audit

    @property
    def options(self) -> Options:
        return self.setup.options

    @cached_property
    def matches(self) -> list[Ints]:
        """For each week, the `home` and `away` of its matches."""
        weeks = [np.zeros((0, 2), np.int32)] * len(self.calendar.names)
        if self.schedule is not None:
            for (number,), rows in self.schedule.partition_by("week", as_dict=True).items():
                weeks[number] = rows.select("home", "away").to_numpy()
        return weeks

    @cached_property
    def rounds(self) -> list[int]:
        """The weeks of the position rounds."""
        return [n for n, pairs in enumerate(self.matches) if (pairs >= len(self.teams)).any()]

    @property
    def has_recorded_handicaps(self) -> bool:
        return bool(self.entries["handicap"].count() or self.entries["handicap_game"].count())

    @property
    def uses_recorded_handicaps(self) -> bool:
        return self.has_recorded_handicaps and not self.options.handicap

    @property
    def is_scratch(self) -> bool:
        return not self.has_recorded_handicaps and not self.options.handicap

    def history(self, entries: pl.DataFrame) -> History:
        """Return the history of the games bowled among these entries, and of no others.

        So a bowler's chart and forecast rest on the very games that make their average.
        """
        bowled = entries.filter(kind == "bowled")
        wanted = [bowled.filter(source=source) for source in range(len(self.sheets))]
        return history_of(self.sheets, self.setup, list(self.entering), wanted)


def read_book(sheets: Sequence[Sheet], setup: Setup) -> Book:
    options, files = setup.options, [sheet.file.table for sheet in sheets]
    sources = [(table.source if files[1:] else "", table.numbering) for table in files]
    audit = Audit(sheets[-1].file.ledger, sources)
    has_teams = any("team" in sheet.file.reading.places for sheet in sheets)
    if setup.schedule and not has_teams:
        raise InputError("a schedule needs teams; name their column with --role team=COLUMN")
    fixtures = listed_rows(setup.schedule, SCHEDULE, files, audit).select(*SPOT, *SCHEDULE.headings)
    roster = checked_roster(listed_rows(setup.roster, ROSTER, files, audit), options.rules, audit)
    sheets, fixtures = in_one_season(sheets, fixtures, options.season)
    check_one_league_for_each_team(sheets)

    calendar, tables = with_weeks(
        [*map(with_teams, sheets), fixtures.with_columns(after_week=pl.lit(None, pl.String))], audit
    )
    roster, *scores, fixtures = with_one_spelling(
        [with_roster_weeks(roster, calendar, audit), *tables]
    )
    roster = in_line_ups(roster)
    dates = (
        pl.concat(table["date"] for table in tables)
        .str.replace(TIME_OF_DAY, "")
        .drop_nulls()
        .unique()
    )
    named = partial(week_named, calendar=calendar, dates=dates)
    last = len(calendar.names)
    if options.through is not None:
        last, next_ = named("--through", options.through)
        if last < 0 or (last != next_ and str(options.through).isdecimal()):
            weeks = listed(calendar.names, 60)
            raise InputError(f"--through is {options.through}, but the weeks are {weeks}")
    rolloffs = [
        up_to for text in options.rolloff for up_to, on in [named("rolloff", text)] if up_to == on
    ]
    by_date = len(dates) > 0 and not any("after_week" in s.file.reading.places for s in sheets)
    scores = [
        with_after(
            rows.with_columns(source=pl.lit(source, pl.UInt32)), calendar, audit, by_date=by_date
        )
        for source, rows in enumerate(scores)
    ]
    is_wanted = (night <= last).fill_null(True)
    listed_games = pl.concat(
        rows.filter(is_wanted | (week <= last)).select(*SPOT, *SIDE, "opponent", "after")
        for rows in scores
    )

    bowlers = Bowlers()
    bowlers.enrol(roster["bowler"])
    both = list(zip(scores, sheets, strict=True))
    entries = pl.concat(
        entries_in(rows.filter(is_wanted), sheet, bowlers, audit) for rows, sheet in both
    )
    entries = without_games_to_come(entries)
    if not setup.schedule:
        fixtures = listed_games.drop_nulls([*SIDE, "opponent"]).with_columns(day=None, lanes=None)
    elif fixtures["week"].n_unique() > MOST_WEEKS:
        raise past_limit("the schedule", MOST_WEEKS, "weeks")
    schedule = matches_in(fixtures, entries, audit) if setup.schedule or len(fixtures) else None
    teams = teams_of(schedule, roster, entries) if has_teams else []
    is_playing = weeks_played(roster, teams, len(calendar.names))
    if schedule is not None:
        schedule = with_numbers(schedule.filter(~week.is_in(rolloffs)), teams, audit)
        schedule = with_byes(schedule, teams, is_playing)
    on_roster = roster.drop_nulls("bowler").group_by("bowler", maintain_order=True)
    return Book(
        title=title_of(files, options),
        setup=setup,
        sheets=[without_rows(sheet, rows.filter(~is_wanted)) for rows, sheet in both],
        calendar=calendar,
        restarts=sorted(
            {named("restart", text)[1] for text in options.restart} - {0, len(calendar.names)}
        ),
        rolloffs=rolloffs,
        is_placed_by_date=by_date and any(rows["day"].count() for rows in scores),
        has_teams=has_teams,
        teams=teams,
        entering=dict(on_roster.agg(pl.col("average").max()).iter_rows()),
        roster=roster if setup.roster else None,
        is_playing=is_playing,
        moved=listed_games.group_by(SIDE).agg(after_of_team()).drop_nulls(),
        entries=entries,
        sides=sides_in(entries),
        schedule=schedule,
        has_schedule=bool(setup.schedule),
        audit=audit,
    )


def without_rows(sheet: Sheet, rows: pl.DataFrame) -> Sheet:
    return Sheet(sheet.file, [sheet.games.join(rows, "line", "anti", maintain_order="left")])


def usual(counts: pl.Series) -> int:
    """The commonest, or of several the largest; 0 if there are none."""
    return max(counts.drop_nulls().mode(), default=0)


def after_of_team() -> pl.Expr:
    """Return when a team's night was complete. It is on time if any of its bowlers was."""
    return pl.when(after.null_count() == 0).then(after.max()).alias("after")


def sides_in(entries: pl.DataFrame) -> pl.DataFrame:
    """A row for each team's night, with its first row, and whether it `is_sound`."""
    rows = entries.filter(kind != "blank", ~pl.col("awaits_team")).drop_nulls(SIDE).sort(SPOT)
    return rows.group_by(SIDE, maintain_order=True).agg(
        pl.first(*SPOT), after_of_team(), is_sound=(kind != "bad").all()
    )


def both_ways(matches: pl.DataFrame) -> pl.DataFrame:
    """A row for each team in each match."""
    rows = matches.with_row_index("match")
    away = rows.with_columns(team=opponent, opponent=team).filter(team != opponent)
    return pl.concat([rows, away]).sort("match", maintain_order=True).drop("match")


def is_among(column: pl.Expr, names: Iterable[str | None]) -> pl.Expr:
    return column.is_in(pl.Series(list(names), dtype=pl.String).implode())


def made_bad(where: pl.Expr) -> pl.Expr:
    return pl.when(where).then(pl.lit("bad")).otherwise(kind).alias("kind")


def listed_rows(
    listing: FormTable | None, form: Form, files: Sequence[Table], audit: Audit
) -> pl.DataFrame:
    """Its rows with their `source`, which joins the audit's; no rows if it is not there."""
    if listing is None:
        schema = dict.fromkeys(SPOT, pl.UInt32()) | dict.fromkeys(form.headings, pl.String())
        return pl.DataFrame(schema=schema)
    rows, table, unread = listing
    audit.ledger.unread += unread
    is_in_the_book = len(files) == 1 and table.source == files[0].source
    audit.sources.append(("" if is_in_the_book else table.source, table.numbering))
    if "source" in rows.columns:
        rows = rows.rename({"source": "source_"})
    return rows.with_columns(source=pl.lit(len(audit.sources) - 1, pl.UInt32))


def checked_roster(rows: pl.DataFrame, rules: Rules, audit: Audit) -> pl.DataFrame:
    """With each `average` as a number, and whether its row `is_sound`. Vacant is no bowler."""
    rows = without_failures(rows, ["team", "bowler"], audit)
    written = rows["average"].fill_null("")
    figures = pl.Series(map(read_figure, written), dtype=pl.Int32)
    is_unread = pl.Series(map(is_no_figure, written), dtype=pl.Boolean)
    is_unfit = is_unread | ~figures.is_between(0, top_score(rules)).fill_null(True)
    audit.problem(rows.filter(is_unfit), "{average!r} is no average; write one, or leave it blank")
    names = rows.select(pl.when(~bowler.str.contains(PLACEHOLDER)).then(bowler)).to_series()
    rows = rows.with_columns(
        bowler=names.replace(one_spelling(names.drop_nulls())),
        average=pl.when(~is_unfit & (figures > 0)).then(figures),
    )
    differs = bowler.is_not_null() & (pl.col("average").drop_nulls().n_unique().over("bowler") > 1)
    audit.problem(rows.filter(differs), "{bowler!r} has two entering averages")
    return rows.with_columns(is_sound=~differs & ~is_unfit)


def without_failures(rows: pl.DataFrame, names: Sequence[str], audit: Audit) -> pl.DataFrame:
    """A formula that failed names no team and no bowler."""
    failure = pl.coalesce(pl.when(pl.col(name).str.contains(FAILED)).then(name) for name in names)
    failed = rows.with_columns(failure=failure).drop_nulls("failure")
    audit.problem(failed, "a name here is {failure!r}, from a formula that failed")
    return rows.filter(failure.is_null())


def with_roster_weeks(rows: pl.DataFrame, calendar: Calendar, audit: Audit) -> pl.DataFrame:
    """A blank is the season's start, or its end."""
    first = weeks_in(rows["first_week"], calendar, is_first=True)
    last = weeks_in(rows["last_week"], calendar)
    for weeks in (first, last):
        unread = rows.filter(weeks.is_null(), pl.col(weeks.name).is_not_null())
        audit.problem(
            unread.with_columns(text=pl.col(weeks.name)), "{text!r} is no week; write its number"
        )
    audit.problem(
        rows.filter(first > last, first < len(calendar.names)), "the last week is before the first"
    )
    return rows.with_columns(first.fill_null(0), last.fill_null(len(calendar.names)))


def in_line_ups(roster: pl.DataFrame) -> pl.DataFrame:
    """Where a roster gives positions, the order of its rows says nothing."""
    if not roster["lineup_position"].count():
        return roster
    position = pl.col("lineup_position").cast(pl.Int32, strict=False)
    return roster.sort(team, position, "first_week", bowler, nulls_last=True)


def weeks_played(roster: pl.DataFrame, teams: Sequence[str], weeks: int) -> Bools:
    """A team plays from its bowlers' first week to their last."""
    spans = (
        roster.drop_nulls("bowler").group_by("team").agg(pl.min("first_week"), pl.max("last_week"))
    )
    span = spans.rows_by_key("team", unique=True)
    first, last = np.array([span.get(name, (0, weeks)) for name in teams], int).reshape(-1, 2).T
    each = np.arange(weeks)[:, None]
    return np.asarray((first <= each) & (each <= last))


def place_among(names: pl.Expr, known: Sequence[str]) -> pl.Expr:
    return names.cast(pl.Enum(known), strict=False).to_physical().cast(pl.Int32).fill_null(NONE)


# Names, seasons and weeks


def with_teams(sheet: Sheet) -> pl.DataFrame:
    """A row such as Total says nothing of the team or the week of the rows below it."""
    games = tidied(
        sheet.games.filter(pl.col("status") != "skipped"),
        ["team", "opponent", "week", "date", "after_week"],
    )
    filled = games.with_columns(filled_in(team))
    lines = games.filter(team.is_null(), filled["team"].is_not_null())["line"]
    sheet.file.assume("with no team, taken to be as the row above", lines)
    return filled


def with_one_spelling(tables: Sequence[pl.DataFrame]) -> list[pl.DataFrame]:
    """Each team as the first table, the roster, spells it; or else as the others most often do."""
    roles = pl.col("^(team|opponent)$")
    names = pl.concat(column for table in tables[::-1] for column in table.select(roles))
    spelling = one_spelling(names.drop_nulls())
    setup = {spelling[name]: name for name in tables[0]["team"].drop_nulls().reverse()}
    spelling = {name: setup.get(usual, usual) for name, usual in spelling.items()}
    return [table.with_columns(roles.replace(spelling)) for table in tables]


def in_one_season(
    sheets: Sequence[Sheet], schedule: pl.DataFrame, wanted: str | None
) -> tuple[list[Sheet], pl.DataFrame]:
    """A table that names no season is all of the one wanted."""
    season = pl.col("season")
    of_games = pl.when(pl.col("status") != "skipped").then(season).forward_fill().backward_fill()
    tables = [tidied(sheet.games, ["season"]).with_columns(of_games) for sheet in sheets]

    def seasons_in(*tables: pl.DataFrame) -> dict[str, str]:
        names = pl.concat(table["season"] for table in tables).drop_nulls()
        return {name_key(name): name for name in names.unique(maintain_order=True)}

    seasons, schedule = seasons_in(*tables), schedule.with_columns(season.forward_fill())
    found = listed(seasons.values(), most=60) or "no column of seasons"
    if wanted is None and len(seasons) > 1:
        raise InputError(f"the sheet has several seasons ({found}); choose one with --season NAME")
    if wanted is not None and name_key(wanted) not in seasons:
        raise InputError(f"no season is named {wanted!r}; found {found}")
    if not seasons and len(seasons_in(schedule)) > 1:
        raise InputError("the schedule has several seasons, and the sheet does not name its own")
    chosen = next(iter(seasons), None) if wanted is None else name_key(wanted)

    def of_season(table: pl.DataFrame) -> pl.DataFrame:
        names = [name for name in table["season"].unique() if name and name_key(name) == chosen]
        if chosen and table["season"].count():
            table = table.filter(season.is_in(pl.Series(names, dtype=pl.String).implode()))
        return table.with_columns(season=pl.lit(None, pl.String))

    kept = [
        Sheet(sheet.file, [of_season(games)]) for sheet, games in zip(sheets, tables, strict=True)
    ]
    return kept, of_season(schedule)


def check_one_league_for_each_team(sheets: Sequence[Sheet]) -> None:
    """Refuse a team's name that stands under two leagues, as two teams would be added up."""
    first_league: dict[str, str] = {}  # under each team's key
    for sheet in sheets:
        if "league" not in sheet.file.reading.places:
            continue
        games = tidied(sheet.games.filter(pl.col("status") != "skipped"), ["team", "league"])
        rows = games.select("line", filled_in(team), filled_in(pl.col("league"))).drop_nulls()
        rows = rows.with_columns(team_key=name_keys(team), league_key=name_keys(pl.col("league")))
        firsts = rows.unique(["team_key", "league_key"], keep="first", maintain_order=True)
        for row in firsts.iter_rows(named=True):
            first = first_league.setdefault(row["team_key"], row["league"])
            if name_key(first) == row["league_key"]:
                continue
            table, places = sheet.file.table, sheet.file.reading.places["league"]
            columns = ",".join(str(place + 1) for place in places)
            raise InputError(
                f"{table.source}: {table.where_is(row['line'])}: the team {listed([row['team']])} "
                f"is under two leagues, {listed([first])} and {listed([row['league']])}. Give each "
                "league a sheet of its own, or each team a name of its own. If it is one team, add "
                f"--role ignore={columns}, or give that column another heading"
            )


def as_week_numbers(whens: Whens, whose: str, audit: Audit) -> Whens:
    """For a table with dates alone, where the other has weeks alone."""
    calendar = calendar_of([whens])
    audit.ledger.assume(*calendar.assumptions)
    audit.ledger.assume(f"the {whose}'s dates are taken in turn as weeks 1, 2, 3 ...")
    nights = zip(whens.numbers, calendar.tables[0]["night"], strict=True)
    weeks = (When("", "" if night is None else str(night + 1), when.date) for when, night in nights)
    return Whens({when: number for number, when in enumerate(weeks)})


def with_weeks(tables: Sequence[pl.DataFrame], audit: Audit) -> tuple[Calendar, list[pl.DataFrame]]:
    """The tables, of which the last is the schedule, with each `week` as its place in the calendar.

    The calendar takes any blank to be as the row above. A league does so only where that is sure.
    """
    whens = [Whens() for _ in tables]
    numbers = [own.of(table) for own, table in zip(whens, tables, strict=True)]
    *sheets, schedule = whens
    has_weeks, has_dates = any(s.has_weeks for s in sheets), any(s.has_dates for s in sheets)
    if any(map(len, tables[:-1])) and not (has_weeks or has_dates):
        advice = "--role week=COLUMN or --role date=COLUMN"
        if len(tables[-1]):
            raise InputError(
                f"with a schedule, a sheet needs weeks or dates; name them with {advice}"
            )
        audit.ledger.assume(f"no column has weeks or dates, so all is one night; see {advice}")
        return with_weeks([table.with_columns(week=pl.lit("1")) for table in tables], audit)
    by_weeks = has_weeks or not has_dates
    if not has_dates and has_weeks and schedule.has_dates and not schedule.has_weeks:
        whens[-1] = as_week_numbers(schedule, "schedule", audit)
    elif not by_weeks and schedule.has_weeks and not schedule.has_dates:
        whens[:-1], by_weeks = [as_week_numbers(own, "sheet", audit) for own in sheets], True
    calendar = calendar_of(whens, by_weeks=by_weeks)
    audit.weeks = calendar.names
    audit.ledger.assume(*calendar.assumptions)
    if schedule.blanks:
        audit.ledger.assume("a match with no week and no date is taken to be as the row above")
    if schedule.has_weeks and schedule.has_dates and not calendar.tables[-1]["day"].count():
        why = read_dates(when.date for when in schedule.numbers)
        audit.ledger.assume(f"the schedule's dates are left out, as {why}")
    says_when = week.is_not_null() | pl.col("date").is_not_null()
    placed = [
        table.with_columns(
            week=filled_in(pl.when(says_when).then(times["night"][own])), day=times["day"][own]
        )
        for table, times, own in zip(tables, calendar.tables, numbers, strict=True)
    ]
    nights = zip(league_nights(placed, len(calendar.names)), calendar.days, strict=True)
    return calendar._replace(days=[own or first for own, first in nights]), placed


# Entries


def entries_in(games: pl.DataFrame, sheet: Sheet, bowlers: Bowlers, audit: Audit) -> pl.DataFrame:
    """A 0 only marks an absence or a lack, and is no score and no average."""
    is_vacant = pl.col("placeholder") & bowler.str.contains(VACANT)
    is_forfeit = pl.col("placeholder") & bowler.str.contains("(?i)forfeit")
    games = games.with_columns(
        bowlers.in_games(games),
        is_vacant=is_vacant,
        is_forfeit=is_forfeit,
        written_name=bowler,
        awaits_team=False,
    )
    audit.problem(games.filter(kind="partial"), "the game is unfinished")
    numbers = games.filter(kind != "blank", ~pl.col("is_forfeit"))["game_number"]
    in_series = sheet.file.reading.layout == "series" and sheet.file.reading.games_a_row > 1
    # Some sheets number all the games of the file, and not each night's.
    is_numbered = 2 * numbers.count() > len(numbers) and numbers.is_between(1, LONGEST_SERIES).all()
    written = pl.when(pl.col("recorded") > 0).then("recorded")
    is_bare_vacancy = pl.col("is_vacant") & written.is_null()
    is_added = (pl.col("handicap_game") > 0) & pl.col("recorded").ne_missing(0)
    of_kind = kind.replace_strict(ENTRY_KINDS, default="bad")
    entries = games.with_columns(
        bowler=pl.Series(bowlers.names, dtype=pl.String).gather(games["bowler"]),
        number=pl.col("game_number" if is_numbered and not in_series else "place").fill_null(0),
        kind=pl.when("is_forfeit").then(pl.lit("forfeit")).otherwise(of_kind),
        score=pl.when(kind != "blank").then(pl.coalesce("score", written)),
        average=pl.when((pl.col("average") > 0) & ~is_bare_vacancy).then("average"),
        handicap_game=pl.when(is_added).then("handicap_game"),
    )
    entries = entries.select(ENTRIES.names()).cast(ENTRIES)
    return entries if in_series or is_numbered else numbered_in_turn(entries, audit)


def numbered_in_turn(entries: pl.DataFrame, audit: Audit) -> pl.DataFrame:
    """Where each row is one game and has no number, a bowler's rows are the games in turn."""
    night = [*SIDE, "bowler"]
    rows = entries.drop_nulls(["team", "bowler"]).group_by(night).len()
    lengths = {own["week"][0]: usual(own["len"]) for own in rows.partition_by("week")}
    # A week with twice as many games as most has been entered twice.
    most = min(pl.Series(lengths.values(), dtype=pl.UInt32).mode(), default=0)
    lengths = {week: most if games == 2 * most else games for week, games in lengths.items()}
    has, games = pl.col("has"), pl.col("games")
    entries = entries.with_columns(has=pl.len().over(night)).with_columns(
        games=week.replace_strict(lengths, default=has, return_dtype=pl.UInt32)
    )
    is_entered = ~kind.is_in(["blank", "forfeit"])
    is_short = team.is_not_null() & (has < games) & is_entered.any().over(night)
    audit.problem(
        entries.filter(is_short)
        .unique(night, keep="first")
        .with_columns(bowler.fill_null("the vacancy")),
        "{bowler!r} has {has} of the night's {games} games, and nothing says which. "
        "Give each game a row, or number them in a column 'Game No'",
    )
    if len(entries.filter(has > 1)):
        audit.ledger.assume("a bowler's rows of one night are taken as games 1, 2, 3 ...")
    number = pl.int_range(pl.len()).over(night) % games + 1
    return (
        entries.with_columns(made_bad(is_short), number=number)
        .select(ENTRIES.names())
        .cast(ENTRIES)
    )


def without_games_to_come(entries: pl.DataFrame) -> pl.DataFrame:
    """A sheet may list its vacancies and absences ahead.

    In a week that has begun, those of a game after the last that anyone has bowled are blanks. A
    bare vacancy counts only in a game for which its team has some other entry.
    """
    is_bowled, is_written = kind.is_in(["bowled", "bad"]), pl.col("score").is_not_null()
    is_begun = week.is_in(entries.filter(is_bowled)["week"].unique().implode())
    last_game = (pl.col("number") * (is_bowled | is_written)).max().over("week")
    is_held = (pl.col("number") <= last_game) | ~is_begun
    is_bare = bowler.is_null() & ~is_written & pl.col("written_name").str.contains(VACANT)
    is_filled = ((kind != "blank") & ~is_bare).any().over(*SIDE, "number")
    is_to_come = (kind == "absent") & ~(is_held & is_filled)
    return entries.with_columns(kind=pl.when(is_to_come).then(pl.lit("blank")).otherwise(kind))


# Matches


def matches_in(fixtures: pl.DataFrame, entries: pl.DataFrame, audit: Audit) -> pl.DataFrame:
    """Each match once. Bye is no team, unless the sheet has games for it. Nor is a remark that
    stands alone in its row."""
    fixtures = without_failures(fixtures, ["team", "opponent"], audit)
    bowling, names = entries.filter(kind != "blank")["team"], pl.col("team", "opponent")
    is_bye = ~names.is_in(bowling.implode()) & names.str.contains(NO_OPPONENT)
    says_bye = pl.any_horizontal(names.str.contains("(?i)^bye$"))
    rows = fixtures.select(
        *SPOT, "week", "day", "lanes", pl.when(~is_bye).then(names), says_bye=says_bye
    )
    rows = rows.with_columns(
        team=pl.coalesce(names), opponent=pl.when(team.is_not_null()).then(opponent)
    )
    pairs = rows.drop_nulls("opponent")
    known = pl.concat([bowling, pairs["team"], pairs["opponent"]]).implode()
    rows = rows.filter(team.is_in(known) | team.str.contains(PLACE) | pl.col("says_bye"))
    audit.problem(rows.filter(week.is_null()), "the week is blank")
    pair = pl.struct(
        week, a=pl.min_horizontal(names), b=pl.max_horizontal(names), bye=opponent.is_null()
    )
    return (
        rows.drop_nulls(SIDE)
        .drop("says_bye")
        .filter(pair.is_first_distinct())
        .sort("week", maintain_order=True)
    )


def teams_of(
    schedule: pl.DataFrame | None, roster: pl.DataFrame, entries: pl.DataFrame
) -> list[str]:
    """Those that the schedule names. If it names none, those of the roster and the scores."""
    playing = {*roster["team"].drop_nulls(), *sides_in(entries)["team"]}
    names = set() if schedule is None else set(both_ways(schedule)["team"])
    named = {name for name in names if name in playing or not re.match(PLACE, name)}
    return sorted(named or playing)


def with_numbers(schedule: pl.DataFrame, teams: Sequence[str], audit: Audit) -> pl.DataFrame:
    """With `home` and `away`. A place that no team holds is a problem, and its match is dropped."""

    def number(side: pl.Expr) -> pl.Expr:
        own, place = place_among(side, teams), side.str.extract(PLACE).cast(pl.Int32)
        held = pl.when(place.is_between(1, len(teams))).then(len(teams) + place - 1)
        return pl.when((own != NONE) | side.is_null()).then(own).otherwise(held)

    schedule = schedule.with_columns(home=number(team), away=number(opponent))
    audit.problem(
        schedule.filter(pl.any_horizontal(pl.col("home", "away").is_null())),
        f"the league has {len(teams)} teams, so no team holds such a place",
    )
    return schedule.drop_nulls(["home", "away"])


def with_byes(schedule: pl.DataFrame, teams: Sequence[str], is_playing: Bools) -> pl.DataFrame:
    """Outside its weeks, a team is a bye for its opponent."""
    if is_playing.all():
        return schedule
    # A place is no team yet, and a bye, which is the last, is none.
    plays = np.hstack([is_playing, np.ones_like(is_playing), np.zeros((len(is_playing), 1), bool)])
    home, away = (pl.Series(plays[schedule["week"], schedule[side]]) for side in ("home", "away"))
    return schedule.with_columns(
        team=pl.when(home).then(team).otherwise(opponent),
        opponent=pl.when(home & away).then(opponent),
        home=pl.when(home).then("home").otherwise("away"),
        away=pl.when(home & away).then("away").otherwise(NONE),
    ).filter(home | away)
