"""The second step: playing each week in turn.

A week is a pure function of the season so far, and writes no audit. The rules for averages follow
the United States Bowling Congress's playing rules 100, 108 and 112.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from pinset.bowlers.forecast import Forecaster
from pinset.bowlers.handicaps import average_of, handicap_of
from pinset.bowlers.history import Sheet, history_of
from pinset.files.errors import past_limit
from pinset.files.names import listed
from pinset.leagues.audit import (
    SIDE,
    check_games_of_matches,
    check_matches,
    note_rare_names,
    note_unlikely_games,
    sides_in,
)
from pinset.leagues.book import Book, both_ways, read_book
from pinset.leagues.points import PARTS_OF_A_POINT, Bools, Ints, Sides, Won, match_points
from pinset.options import Options

ABSENCE_PENALTY, VACANCY_SCORE = 10, 120
NONE = -1
"""In an array: no bowler, no team, no score or no average."""
MOST_PLACES = 1_000_000
"""Teams times the longest line-up."""

week, team, bowler, kind = map(pl.col, ("week", "team", "bowler", "kind"))


class Lineups(NamedTuple):
    """A week's entries that count, each an item of these arrays."""

    bowler: Ints
    team: Ints
    game: Ints
    position: Ints
    is_bowled: Bools
    average: Ints
    """As written, for a placeholder."""
    handicap: Ints
    handicap_game: Ints
    score: Ints
    """[season, entry]"""


class SoFar(NamedTuple):
    """Over [season, bowler]."""

    entering: Ints
    games: Ints
    pins: Ints

    def averages_in_use(self, options: Options) -> Ints:
        """Those that set the next handicaps."""
        own = np.where(self.games > 0, average_of(self.pins, np.maximum(self.games, 1)), NONE)
        is_established = self.games >= max(options.establish, 1)
        return np.where(is_established | (self.entering == NONE), own, self.entering)


class Credits(NamedTuple):
    """What each entry counts for its team, over [season, entry]."""

    scratch: Ints
    average: Ints
    """`NONE` for a vacancy, whose score serves as its average."""
    handicap: Ints


class Played(NamedTuple):
    counted: Credits
    is_decided: Bools
    """[season, team]"""
    won: Won
    so_far: SoFar


def with_games(so_far: SoFar, lineups: Lineups) -> SoFar:
    games, pins = so_far.games.copy(), so_far.pins.copy()
    for game in np.unique(lineups.game):  # a bowler has one entry in each
        bowled = lineups.is_bowled & (lineups.game == game)
        games[:, lineups.bowler[bowled]] += 1
        pins[:, lineups.bowler[bowled]] += lineups.score[:, bowled]
    return so_far._replace(games=games, pins=pins)


def count_entries(lineups: Lineups, before: SoFar, after: SoFar, options: Options) -> Credits:
    """A newcomer with no average goes by the night's own."""
    averages = before.averages_in_use(options)
    averages = np.where(averages == NONE, after.averages_in_use(options), averages)
    average = np.where(lineups.bowler == NONE, lineups.average, averages[:, lineups.bowler])
    unwritten = np.where(average == NONE, VACANCY_SCORE, np.maximum(average - ABSENCE_PENALTY, 0))
    scratch = np.where(lineups.score == NONE, unwritten, lineups.score)
    if options.handicap:
        handicap = handicap_of(np.where(average == NONE, scratch, average), options.handicap)
    else:
        is_added = lineups.handicap_game != NONE
        handicap = np.where(is_added, lineups.handicap_game - scratch, lineups.handicap)
    return Credits(scratch, average, handicap)


def sides_of(lineups: Lineups, counted: Credits, teams: int) -> Sides:
    own = lineups.team != NONE
    places = lineups.team[own], lineups.game[own], lineups.position[own]
    games, positions = (place.max(initial=0) + 1 for place in places[1:])
    if teams * positions > MOST_PLACES:
        raise past_limit("a night", MOST_PLACES, "places, as teams times the longest line-up")

    def placed(figures: Ints) -> Ints:
        grid = np.zeros((len(lineups.score), teams, games, positions), np.int32)
        grid[:, *places] = figures[..., own]
        return grid

    is_filled = placed(np.ones_like(lineups.game)) > 0
    return Sides(is_filled, placed(counted.scratch), placed(counted.handicap))


def opponents_in(matches: Ints, teams: int) -> Ints:
    """Each team's opponent, over [season, team]; `NONE` unless two teams play just each other."""
    opponents, times = np.full(teams + 1, NONE, np.int32), np.bincount(matches.ravel() + 1)
    home, away = matches[(times[matches + 1] == 1).all(axis=1) & (matches != NONE).all(axis=1)].T
    opponents[home], opponents[away] = away, home
    return opponents[None, :teams]


def play_week(
    so_far: SoFar, lineups: Lineups, matches: Ints, is_sound: Bools, options: Options
) -> Played:
    """`matches` has a row for each pair of teams. A team that is not sound waits."""
    after = with_games(so_far, lineups)
    counted = count_entries(lineups, so_far, after, options)
    opponents = opponents_in(matches, len(is_sound))
    ours = sides_of(lineups, counted, len(is_sound))
    theirs = ours.of(opponents)
    same_games = (ours.is_filled.any(axis=-1) == theirs.is_filled.any(axis=-1)).all(axis=-1)
    is_decided = (opponents != NONE) & is_sound & is_sound[opponents] & same_games
    return Played(counted, is_decided, match_points(ours, theirs, options), after)


# The real season


@dataclass(frozen=True)
class Season:
    book: Book
    entries: pl.DataFrame
    """Those that count, with their `scratch`, `average_used` and `handicap_used`."""
    results: pl.DataFrame
    """A row for each `week` and `team`: its `opponent`, whether its night `is_sound` and whether
    it `waits`, and any `points`, `games_won` and `games_lost`."""
    so_far: SoFar
    latest: int | None
    forecaster: Forecaster

    @property
    def upcoming(self) -> pl.DataFrame:
        """The matches of the schedule's next week."""
        schedule = self.book.schedule
        if schedule is None:
            return self.results.clear()
        later = schedule if self.latest is None else schedule.filter(week > self.latest)
        return later.filter(week == week.min())


def place_among(names: pl.Expr, known: Sequence[str]) -> pl.Expr:
    return names.cast(pl.Enum(known), strict=False).to_physical().cast(pl.Int32).fill_null(NONE)


def lineups_of(entries: pl.DataFrame, book: Book) -> dict[int, Lineups]:
    """For each week that has entries."""
    columns = entries.select(
        "week",
        bowler=place_among(bowler, list(book.entering)),
        team=place_among(team, book.teams),
        game=pl.col("number") - 1,
        position=pl.int_range(pl.len(), dtype=pl.Int32).over(*SIDE, "number"),
        is_bowled=kind == "bowled",
        average=pl.col("average").fill_null(NONE),
        handicap=pl.col("handicap").fill_null(0),
        handicap_game=pl.col("handicap_game").fill_null(NONE),
        score=pl.col("score").fill_null(NONE).cast(pl.Int32),
    )
    weeks = {}
    for (number,), rows in columns.partition_by("week", as_dict=True, include_key=False).items():
        lineups = Lineups._make(column.to_numpy() for column in rows)
        weeks[number] = lineups._replace(score=lineups.score[None])
    return weeks


def play_season(book: Book) -> tuple[pl.DataFrame, pl.DataFrame, SoFar]:
    """The entries as they count, what each team won in each week, and the bowlers' totals."""
    entries = book.entries.filter(kind.is_in(["bowled", "absent"]), week.is_not_null())
    entries = entries.sort("week", maintain_order=True)
    # One more place in each array serves for `NONE`.
    entering = np.array(
        [[average or NONE for average in [*book.entering.values(), None]]], np.int32
    )
    so_far = SoFar(entering, np.zeros_like(entering), np.zeros_like(entering))
    schedule = book.entries.clear() if book.schedule is None else book.schedule
    pairs = schedule.select("week", place_among(pl.col("team", "opponent"), book.teams)).to_numpy()
    is_sound = np.zeros((len(book.calendar.names), len(book.teams)), bool)
    sound = book.sides.filter("is_sound").select("week", place_among(team, book.teams)).to_numpy()
    is_sound[*sound.T] = True
    counted, won = [np.zeros((3, 0), np.int32)], [np.zeros((5, 0), np.int32)]
    for number, lineups in lineups_of(entries, book).items():
        matches = pairs[pairs[:, 0] == number, 1:]
        played = play_week(so_far, lineups, matches, is_sound[number], book.options)
        so_far, (decided,) = played.so_far, np.nonzero(played.is_decided[0])
        counted.append(np.concatenate(played.counted))
        games = np.full_like(decided, 0)
        won.append(np.array([games + number, decided, *(f[0, decided] for f in played.won), games]))
    scratch, average, handicap = np.concatenate(counted, axis=1)
    entries = entries.with_columns(scratch=scratch, average_used=average, handicap_used=handicap)
    weeks, teams, points, half_games, _ = np.concatenate(won, axis=1)
    decided_matches = pl.DataFrame(
        {
            "week": pl.Series(weeks, dtype=pl.UInt32),
            "team": pl.Series(book.teams, dtype=pl.String)[teams],
            "points": points / PARTS_OF_A_POINT,
            "games_won": half_games / 2,
        }
    )
    return entries, decided_matches, so_far


def results_of(book: Book, entries: pl.DataFrame, won: pl.DataFrame, latest: int) -> pl.DataFrame:
    filled = sides_in(book.entries).filter(
        team.is_in(pl.Series(book.teams, dtype=pl.String).implode())
    )
    rows = filled.select(*SIDE, opponent=pl.lit(None, pl.String), has_bye=book.schedule is None)
    if book.schedule is not None:
        has_bye = pl.col("opponent").is_null().all().over(SIDE)
        matches = both_ways(book.schedule).select(*SIDE, "opponent", has_bye=has_bye)
        rows = pl.concat([matches.filter(week <= latest), rows])
    rows = rows.unique(SIDE, keep="first", maintain_order=True).sort("week", maintain_order=True)
    games = entries.group_by(SIDE).agg(games=pl.n_unique("number"))
    for more in (
        filled.select(*SIDE, is_filled=True),
        book.sides.select(*SIDE, "is_sound"),
        games,
        won,
    ):
        rows = rows.join(more, SIDE, "left", maintain_order="left")
    rows = rows.with_columns(pl.col("is_filled", "is_sound").fill_null(False))
    is_mended = pl.col("is_sound") | ~pl.col("is_filled")
    return rows.with_columns(
        waits=pl.col("points").is_null() & ~(pl.col("has_bye") & is_mended),
        games_lost=pl.col("games") - pl.col("games_won"),
    )


def forecaster_of(book: Book, entries: pl.DataFrame) -> Forecaster:
    """From just the games that the averages rest on."""
    sheets = []
    for source, (file, games) in enumerate(book.sheets):
        row = pl.int_range(pl.len(), dtype=pl.UInt32)
        is_read, counts = (
            row.is_in(some.filter(source=source)["row"].implode())
            for some in (book.entries, entries)
        )
        games = games.with_columns(refused=~counts).filter(
            is_read | (pl.col("status") == "skipped")
        )
        sheets.append(Sheet(file, games))
    return Forecaster(history_of(sheets))


def season_of(sheets: Sequence[Sheet], options: Options) -> Season:
    book = read_book(sheets, options)
    entries, won, so_far = play_season(book)
    latest = max((book.sides if book.has_teams else entries)["week"], default=None)
    results = results_of(book, entries, won, NONE if latest is None else latest)
    season = Season(book, entries, results, so_far, latest, forecaster_of(book, entries))
    audit_season(season)
    return season


def audit_season(season: Season) -> None:
    """What only the weeks played can show."""
    book, entries = season.book, season.entries
    options, audit = book.options, book.audit
    if book.schedule is not None and season.latest is not None:
        matches = both_ways(book.schedule).filter(week <= season.latest)
        check_matches(season.results, matches, audit)
        check_games_of_matches(book.sides, entries, matches, audit)
    in_teams = entries.drop_nulls("team")
    uses_average = pl.col("score").is_null() | bool(options.handicap)
    audit.note(
        in_teams.filter(bowler.is_not_null(), pl.col("average_used") == NONE, uses_average),
        "{bowler!r} is absent with no average, and counts as a vacancy",
    )
    if book.uses_recorded_handicaps:
        lacking = entries.filter(pl.col("handicap").is_null(), pl.col("handicap_game").is_null())
        audit.note(lacking, "no handicap is recorded, so this row counts without one")
    note_rare_names(book.entries, "bowler", audit)
    if options.schedule is None:
        note_rare_names(book.entries, "team", audit)
    note_unlikely_games(entries, season.forecaster, audit)
    audit.assumptions += assumptions_of(book)


def assumptions_of(book: Book) -> list[str]:
    """What the figures rest on, beside the order of the weeks."""
    assumed, formula = [], book.options.handicap
    newcomers = [name for name, average in book.entering.items() if average is None]
    if formula and newcomers:
        who = listed(newcomers) if len(newcomers) < len(book.entering) else "every bowler"
        assumed.append(f"with no entering average, the first night sets the handicap of {who}")
    left_out = [name for sheet in book.sheets for name in sheet.file.reading.maybe_averages]
    if left_out and (newcomers or not book.entering) and not book.uses_recorded_handicaps:
        assumed.append(
            f"{listed(left_out)} is not read as the entering average; "
            "if a column holds that, add --role average=COLUMN"
        )
    if formula and len(book.entries.filter(kind="bad")):
        assumed.append("mending a bad row may change the handicaps of later weeks too")
    if len(book.sides) and book.is_scratch:
        assumed.append(
            "the league is scratch; for handicaps, add --handicap 90:220 or --role handicap=COLUMN"
        )
    if book.uses_recorded_handicaps:
        assumed.append(
            "the handicaps are as recorded, so each bowler's is the last one used; "
            "to compute next week's, add --handicap PERCENT:BASE"
        )
    if len(book.sides) and book.schedule is None:
        assumed.append("nothing names opponents, so teams rank by pins; add --schedule FILE")
    return assumed
