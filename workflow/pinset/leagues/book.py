"""The first step: reading a league's sheets and its schedule, and auditing their rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

import polars as pl

from pinset.bowlers.calendar import (
    TIME_OF_DAY,
    TIMES,
    Calendar,
    When,
    Whens,
    calendar_of,
    names_a_day,
    number_in_label,
    one_spelling,
    read_dates,
)
from pinset.bowlers.forecast import LONGEST_SERIES
from pinset.bowlers.handicaps import average_of
from pinset.bowlers.history import Bowlers, Sheet
from pinset.bowling.rules import top_score
from pinset.files.cells import read_distinct
from pinset.files.errors import InputError, past_limit
from pinset.files.names import count_named, first_named, listed, name_key, name_keys, tidy_name
from pinset.files.opening import Source, open_table
from pinset.files.roles import Reading
from pinset.files.table import Cells, Table, TableKind
from pinset.games.schema import FINISHED
from pinset.leagues.audit import (
    SIDE,
    SPOT,
    Audit,
    check_unplaced,
    checked_entries,
    checked_sides,
    made_bad,
    sides_in,
    usual,
)
from pinset.options import Options
from pinset.recognition.headings import NAMES

ENTRIES = pl.Schema(
    {
        "source": pl.UInt32(),  # its table, among the audit's
        "line": pl.UInt32(),
        "row": pl.UInt32(),  # in its sheet's table of games
        "week": pl.UInt32(),  # its place in the calendar
        "team": pl.String(),
        "opponent": pl.String(),
        "bowler": pl.String(),  # null for a placeholder, such as Vacant
        "number": pl.Int32(),  # of the game in its night, from 1; 0 if the row fails to say
        "kind": pl.String(),  # bowled, absent, blank or bad
        "score": pl.Int64(),  # as bowled, or as written for an absence
        "average": pl.Int32(),  # these three as recorded
        "handicap": pl.Int32(),
        "handicap_game": pl.Int32(),
        "average_written": pl.String(),  # these two if they are no figures
        "handicap_written": pl.String(),
    }
)
"""An entry is one bowler's game in a week's line-up."""
ENTRY_KINDS = {**dict.fromkeys(FINISHED, "bowled"), "absent": "absent", "blank": "blank"}
"""For each kind of game in the tally. The others are bad."""

SCHEDULE_HEADINGS = {
    "team": [*NAMES["team"], "home", "hometeam", "team1", "teama"],
    "opponent": [*NAMES["opponent"], "away", "awayteam", "visitor", "team2", "teamb"],
    **{role: NAMES[role] for role in TIMES},
}
BYE = r"(?i)^\W*(?:bye|byes|none|n/a)?\W*$"
MOST_ROWS = 100_000
SAID_ONCE = 1 / 3
"""With this share blank, a column is filled in only where it changes, as merged cells are."""

week, team, opponent, bowler, kind = map(pl.col, ("week", "team", "opponent", "bowler", "kind"))


@dataclass(frozen=True)
class Book:
    options: Options
    sheets: list[Sheet]
    """With just the season's rows."""
    calendar: Calendar
    has_teams: bool
    teams: list[str]
    """In order of name."""
    entering: dict[str, int | None]
    """Every bowler, with any entering average."""
    entries: pl.DataFrame
    sides: pl.DataFrame
    """Each team's night that has a place in the season, as `audit.sides_in` gives them."""
    schedule: pl.DataFrame | None
    """A row for each match: where it stands, its `week`, `team` and `opponent`, null for a bye."""
    audit: Audit

    @property
    def has_recorded_handicaps(self) -> bool:
        return bool(self.entries["handicap"].count() or self.entries["handicap_game"].count())

    @property
    def uses_recorded_handicaps(self) -> bool:
        return self.has_recorded_handicaps and not self.options.handicap

    @property
    def is_scratch(self) -> bool:
        return not self.has_recorded_handicaps and not self.options.handicap


def read_book(sheets: Sequence[Sheet], options: Options) -> Book:
    audit = Audit()
    for file, _ in sheets:
        audit.sources.append((file.table.source if sheets[1:] else "", file.table.numbering))
    has_teams = any("team" in sheet.file.reading.places for sheet in sheets)
    if options.schedule is not None and not has_teams:
        raise InputError("a schedule needs teams; name their column with --role team=COLUMN")
    sheets, fixtures = in_one_season(sheets, read_schedule(options, audit), options.season)

    tables = [*(said(sheet.games) for sheet in sheets), fixtures]
    calendar, tables = with_weeks(tables, audit)
    *scores, fixtures = with_one_spelling(tables)
    last, bowlers = last_week(options.through, calendar, tables), Bowlers()
    entries = pl.concat(
        entries_in(rows.filter((week <= last).fill_null(True)), source, sheet, bowlers, audit)
        for source, (rows, sheet) in enumerate(zip(scores, sheets, strict=True))
    )
    entries = without_games_to_come(entries)
    entries = checked_entries(entries, top_score(options.rules), audit)
    if has_teams:
        blank = entries.filter(kind != "blank", week.is_not_null(), team.is_null())
        audit.problem(blank, "the team is blank")

    if options.schedule is None:
        fixtures = entries.drop_nulls([*SIDE, "opponent"])
    schedule = None
    if options.schedule is not None or len(fixtures):
        schedule = matches_in(fixtures, entries, audit)
    sides = sides_in(entries)
    placed = sides if schedule is None else both_ways(schedule)
    teams = sorted(set(placed["team"]))
    unplaced = sides.join(placed, SIDE, "anti")
    check_unplaced(unplaced, teams, audit, has_schedule=options.schedule is not None)
    sides = checked_sides(entries, placed, audit)
    entering = entering_averages(entries)
    return Book(
        options, sheets, calendar, has_teams, teams, entering, entries, sides, schedule, audit
    )


# Tables with headings of their own


def read_columns(
    source: Source, headings: dict[str, list[str]], expected: str, options: Options
) -> tuple[pl.DataFrame, Table]:
    """The `line`, and a tidy column for each role. A role that has no heading is all null."""

    def known_headings(cells: Cells) -> int:
        known = count_named(cells, "|".join(name for names in headings.values() for name in names))
        return known if known > 1 else 0

    def recognise(table: Table) -> tuple[Table, Reading]:
        found = {role: first_named(table.names, keys) for role, keys in headings.items()}
        places = {role: (place,) for role, place in found.items() if place is not None}
        if not {"team", "opponent"} <= set(places) or not {"week", "date"} & set(places):
            raise InputError(
                f"found the columns {listed(table.names, 30)}, but expected {expected}"
            )
        if table.lines > MOST_ROWS:
            raise past_limit("it", MOST_ROWS, "rows")
        names, line = tuple(table.names), table.header and table.header.line
        return table, Reading(
            header_line=line, layout="", description="", names=names, places=places
        )

    advice = "Give it those headings"
    of_table = TableKind(
        header=known_headings, data=lambda _: 0, expected=expected, advice=lambda _: advice
    )
    with open_table(source, of_table, Options(encoding=options.encoding), recognise) as opened:
        table, reading = opened
        cells = pl.concat(table.walk(lambda chunk: chunk.cells))
    columns = dict.fromkeys(headings, pl.lit(None, pl.String))
    columns |= {role: pl.col(reading.columns(role)) for role in reading.places}
    rows = tidied(cells.select("line", **columns), list(headings))
    repeats_header = pl.all_horizontal(
        name_keys(pl.col(role)).eq_missing(name_key(table.names[place]))
        for role, (place,) in reading.places.items()
    )
    return rows.filter(~repeats_header), table


def read_schedule(options: Options, audit: Audit) -> pl.DataFrame:
    """A row that names no team is a heading, or a week off."""
    if options.schedule is None:
        schema = dict.fromkeys(SPOT, pl.UInt32()) | dict.fromkeys(SCHEDULE_HEADINGS, pl.String())
        return pl.DataFrame(schema=schema)
    expected = "a schedule, with the columns week (or date), team and opponent"
    rows, table = read_columns(options.schedule, SCHEDULE_HEADINGS, expected, options)
    name = "the schedule" if isinstance(options.schedule, pl.DataFrame) else table.source
    audit.sources.append((name, table.numbering))
    return rows.with_columns(
        pl.col("season").forward_fill(), source=pl.lit(len(audit.sources) - 1, pl.UInt32)
    )


# Names, seasons and weeks


def tidied(table: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """Each cell as a tidy name, or null if it is blank."""
    if table.is_empty():
        return table
    read = partial(read_distinct, read=lambda cell: tidy_name(cell) or None, dtype=pl.String)
    return table.with_columns(read(table.select(columns)))


def filled_in(column: pl.Expr) -> pl.Expr:
    """A blank is as the row above, if that is the column's habit or the row below agrees."""
    above, below = column.forward_fill(), column.backward_fill()
    is_habit = column.is_null().mean() >= SAID_ONCE
    return pl.when(is_habit | (above == below) | column.is_not_null()).then(above)


def said(games: pl.DataFrame) -> pl.DataFrame:
    """A row such as Total says nothing of the team or the week of the rows below it."""
    games = games.with_row_index("row").filter(pl.col("status") != "skipped")
    return tidied(games, ["team", "opponent", "week", "date"]).with_columns(filled_in(team))


def with_one_spelling(tables: Sequence[pl.DataFrame]) -> list[pl.DataFrame]:
    """Each team as the tables most often spell it."""
    names = pl.concat(table[role] for table in tables[::-1] for role in ("team", "opponent"))
    spelling = one_spelling(names.drop_nulls())
    return [table.with_columns(pl.col("team", "opponent").replace(spelling)) for table in tables]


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

    seasons = seasons_in(*tables)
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
        Sheet(sheet.file, of_season(games)) for sheet, games in zip(sheets, tables, strict=True)
    ]
    return kept, of_season(schedule)


def as_week_numbers(whens: Whens, whose: str, audit: Audit) -> Whens:
    """For a table with dates alone, where the other has weeks alone."""
    calendar = calendar_of([whens])
    audit.assumptions += calendar.assumptions
    audit.assumptions.append(f"the {whose}'s dates are taken in turn as weeks 1, 2, 3 ...")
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
        raise InputError(
            "a league's sheet needs a column of weeks or of dates; "
            "name it with --role week=COLUMN or --role date=COLUMN"
        )
    by_weeks = has_weeks or not has_dates
    if not has_dates and has_weeks and schedule.has_dates and not schedule.has_weeks:
        whens[-1] = as_week_numbers(schedule, "schedule", audit)
    elif not by_weeks and schedule.has_weeks and not schedule.has_dates:
        whens[:-1], by_weeks = [as_week_numbers(own, "sheet", audit) for own in sheets], True
    calendar = calendar_of(whens, by_weeks=by_weeks)
    audit.weeks = calendar.names
    audit.assumptions += [text for text in calendar.assumptions if text not in audit.assumptions]
    says_when = week.is_not_null() | pl.col("date").is_not_null()
    return calendar, [
        table.with_columns(week=filled_in(pl.when(says_when).then(times["night"][own])))
        for table, times, own in zip(tables, calendar.tables, numbers, strict=True)
    ]


def last_week(wanted: str | date | None, calendar: Calendar, tables: Sequence[pl.DataFrame]) -> int:
    """The week with this name, or the last that began by this date."""
    if wanted is None:
        return len(calendar.names)
    text = re.sub(TIME_OF_DAY, "", str(wanted))
    names = [name_key(text)]
    if not names_a_day(text) and (number := number_in_label(text)):
        names.append(str(number[1]))
    keys = list(map(name_key, calendar.names))
    if found := [keys.index(name) for name in names if name in keys]:
        return found[0]
    written = pl.concat(table["date"] for table in tables).str.replace(TIME_OF_DAY, "").drop_nulls()
    for dates in (read_dates([*written.unique(), text]), read_dates([text])):
        if isinstance(dates, dict):
            begun = [n for n, day in enumerate(calendar.days) if day and day <= dates[text]]
            if begun:
                return max(begun)
    raise InputError(f"--through takes a date or one of {listed(calendar.names, 60)}, not {text!r}")


# Entries


def entries_in(
    games: pl.DataFrame, source: int, sheet: Sheet, bowlers: Bowlers, audit: Audit
) -> pl.DataFrame:
    """A 0 only marks an absence or a lack, and is no score and no average."""
    is_vacant = pl.col("placeholder") & bowler.str.contains("(?i)vacan")
    games = bowlers.in_games(games.with_columns(is_vacant=is_vacant, source=pl.lit(source)))
    audit.problem(games.filter(kind="partial"), "the game is unfinished")
    numbers = games.filter(kind != "blank")["game_number"]
    in_series = sheet.file.reading.layout == "series" and sheet.file.reading.games_a_row > 1
    # Some sheets number all the games of the file, and not each night's.
    is_numbered = 2 * numbers.count() > len(numbers) and numbers.is_between(1, LONGEST_SERIES).all()
    written = pl.when(pl.col("recorded") > 0).then("recorded")
    is_bare_vacancy = pl.col("is_vacant") & written.is_null()
    is_added = (pl.col("handicap_game") > 0) & pl.col("recorded").ne_missing(0)
    entries = games.with_columns(
        bowler=pl.Series(bowlers.names, dtype=pl.String).gather(games["bowler"]),
        number=pl.col("game_number" if is_numbered and not in_series else "place").fill_null(0),
        kind=kind.replace_strict(ENTRY_KINDS, default="bad"),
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
    is_short = team.is_not_null() & (has < games) & (kind != "blank").any().over(night)
    audit.problem(
        entries.filter(is_short)
        .unique(night, keep="first")
        .with_columns(bowler.fill_null("the vacancy")),
        "{bowler!r} has {has} of the night's {games} games, and nothing says which. "
        "Give each game a row, or number them in a column 'Game No'",
    )
    if len(entries.filter(has > 1)):
        audit.assumptions.append("a bowler's rows of one night are taken as games 1, 2, 3 ...")
    number = pl.int_range(pl.len()).over(night) % games + 1
    return (
        entries.with_columns(made_bad(is_short), number=number)
        .select(ENTRIES.names())
        .cast(ENTRIES)
    )


def without_games_to_come(entries: pl.DataFrame) -> pl.DataFrame:
    """A sheet may list its vacancies and absences ahead, for games that no one has bowled."""
    is_bowled, game = kind.is_in(["bowled", "bad"]), ["week", "number"]
    is_begun = week.is_in(entries.filter(is_bowled)["week"].unique().implode())
    is_written = is_begun & pl.col("score").is_not_null()
    is_held = (is_bowled | is_written).any().over(game)
    return entries.with_columns(kind=pl.when(is_held).then(kind).otherwise(pl.lit("blank")))


def entering_averages(entries: pl.DataFrame) -> dict[str, int | None]:
    """A bowler's earliest recorded average, unless it is only that of their games before it."""
    average, is_bowled = pl.col("average"), kind == "bowled"
    rows = entries.drop_nulls(["week", "bowler"]).filter((kind != "blank") | (average > 0))
    weeks = rows.group_by("bowler", "week", maintain_order=True).agg(
        average.max(), pins=pl.col("score").filter(is_bowled).sum(), games=is_bowled.sum()
    )
    pins, games = (pl.col(figure).cum_sum().shift() for figure in ("pins", "games"))
    is_running = average.eq_missing(average_of(pins, games))
    first = pl.when(~is_running).then(average).filter(average.is_not_null()).first()
    found = dict(weeks.sort("week").group_by("bowler").agg(entering=first).iter_rows())
    return {name: found[name] for name in weeks["bowler"]}


# Matches


def matches_in(fixtures: pl.DataFrame, entries: pl.DataFrame, audit: Audit) -> pl.DataFrame:
    """Each match once. Bye is no team, unless the sheet has games for it. Nor is a remark that
    stands alone in its row."""
    bowling, names = entries.filter(kind != "blank")["team"], pl.col("team", "opponent")
    is_bye = ~names.is_in(bowling.implode()) & names.str.contains(BYE)
    rows = fixtures.select(*SPOT, "week", pl.when(~is_bye).then(names))
    rows = rows.with_columns(
        team=pl.coalesce(names), opponent=pl.when(team.is_not_null()).then(opponent)
    )
    pairs = rows.drop_nulls("opponent")
    rows = rows.filter(team.is_in(pl.concat([bowling, pairs["team"], pairs["opponent"]]).implode()))
    audit.problem(rows.filter(week.is_null()), "the week is blank")
    pair = pl.struct(
        week, a=pl.min_horizontal(names), b=pl.max_horizontal(names), bye=opponent.is_null()
    )
    return (
        rows.drop_nulls("week").filter(pair.is_first_distinct()).sort("week", maintain_order=True)
    )


def both_ways(schedule: pl.DataFrame) -> pl.DataFrame:
    """A row for each team in each match."""
    rows = schedule.with_row_index("match")
    away = rows.with_columns(team=opponent, opponent=team).filter(team != opponent)
    return pl.concat([rows, away]).sort("match", maintain_order=True).drop("match")
