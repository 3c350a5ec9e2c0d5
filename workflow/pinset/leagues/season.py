"""The third step: playing each week in turn.

A week is a pure function of the season so far, and writes no audit. The rules for averages follow
the United States Bowling Congress's playing rules 100, 108 and 112.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from pinset.bowlers.forecast import Forecaster
from pinset.bowlers.handicaps import NONE, averages_in_use, handicaps_for
from pinset.bowlers.history import Sheet, history_of
from pinset.files.errors import InputError, past_limit
from pinset.games.settings import Stated
from pinset.leagues.audit import audited, check_pairs, check_season, note_unlikely_games
from pinset.leagues.book import (
    SIDE,
    Book,
    both_ways,
    is_among,
    place_among,
    read_book,
    sides_in,
    usual,
)
from pinset.leagues.findings import SPOT
from pinset.leagues.points import (
    PARTS_OF_A_POINT,
    Bools,
    Figures,
    Ints,
    Sides,
    Won,
    match_points,
    of_opponents,
    position_scores,
    rank_points,
    team_scores,
    total,
)
from pinset.options import Options

MOST_PLACES = 1_000_000
"""Teams times the longest line-up."""

week, team, bowler, kind = map(pl.col, ("week", "team", "bowler", "kind"))


class Lineups(NamedTuple):
    """A week's entries that count, each an item of these arrays."""

    bowler: Ints
    team: Ints
    position: Ints
    game: Ints
    is_bowled: Bools
    average: Ints
    """As written, for a placeholder."""
    handicap: Ints
    handicap_game: Ints
    score: Ints
    """[season, entry]"""


class Week(NamedTuple):
    lineups: Lineups
    matches: Ints
    """A row for each: two sides, as `book.Book.schedule` numbers them."""
    is_sound: Bools
    """For each team. One that is not waits."""
    is_restart: bool
    is_make_up: bool = False
    """Only the teams in its matches count. The others bowl to give the week's ranks."""


class SoFar(NamedTuple):
    """Over [season, bowler], with one more for `NONE`; then over [season, team], for this part."""

    entering: Ints
    games: Ints
    pins: Ints
    points: Ints
    team_pins: Ints

    def averages_in_use(self, options: Options) -> Ints:
        return averages_in_use(self.entering, self.games, self.pins, options)

    def standings(self) -> Ints:
        """The teams in order: by points, then by pins with handicap, then by name."""
        return np.lexsort((-self.team_pins, -self.points)).astype(np.int32)


class Credits(NamedTuple):
    """What each entry counts for its team, over [season, entry]."""

    scratch: Ints
    average: Ints
    """`NONE` for a vacancy, whose score serves as its average."""
    handicap: Ints


class Played(NamedTuple):
    credits: Credits
    plays: Bools
    """[season, team, game]: it is there, and not forfeited."""
    pairs: Ints
    """[season, match, 2]: its teams."""
    is_decided: Bools
    """[season, team]: it has the points of its match or bye."""
    won: Won
    rank_points: Ints
    so_far: SoFar


def play_week(so_far: SoFar, week: Week, options: Options) -> Played:
    teams = len(week.is_sound)
    pairs = pairs_of(week.matches, so_far)
    opponents, has_match = opponents_in(pairs, teams)

    after = with_games(so_far, week.lineups)
    credits = credits_for(week.lineups, so_far, after, options)
    sides = sides_of(week.lineups, credits, teams)
    positions = position_scores(sides, options)
    won = match_points(sides, positions, opponents, options)

    is_held = np.asarray(sides.is_filled.any(axis=2))
    can_meet = week.is_sound[opponents] & (is_held == of_opponents(is_held, opponents)).all(axis=-1)
    is_ready = has_match & week.is_sound & ((opponents == NONE) | can_meet)
    is_decided = is_ready & ((opponents != NONE) | (options.bye != "none"))
    ours = team_scores(positions)
    series = total(ours.pins) * week.is_sound
    ranked = rank_points(series, week.is_sound & ours.plays.any(axis=-1), options)
    ranked *= is_ready | (len(week.matches) == 0)

    goes_on = not week.is_restart
    if week.is_make_up:
        after, series = so_far, series * has_match
    after = after._replace(
        points=so_far.points * goes_on + won.points * is_decided + ranked,
        team_pins=so_far.team_pins * goes_on + series,
    )
    return Played(credits, ours.plays, pairs, is_decided, won, ranked, after)


def pairs_of(matches: Ints, so_far: SoFar) -> Ints:
    """A side is a team's number, or else a place in the standings after those, or else a bye.

    With no place among them, one row serves for every season.
    """
    seasons, teams = so_far.points.shape
    if (matches < teams).all():
        return matches[None].astype(np.int32)
    named = np.tile(np.arange(teams, dtype=np.int32), (seasons, 1))
    sides = np.hstack([named, so_far.standings(), np.full((seasons, 1), NONE, np.int32)])
    return sides[:, matches]


def opponents_in(pairs: Ints, teams: int) -> tuple[Ints, Bools]:
    """Over [season, team]: its opponent, and whether it has one match, which no one else is in."""
    seasons, (home, away) = np.arange(len(pairs))[:, None], np.moveaxis(pairs, -1, 0)
    opponents, matches = np.full((2, len(pairs), teams + 1), [[[NONE]], [[0]]], np.int32)
    opponents[seasons, home], opponents[seasons, away] = away, home
    np.add.at(matches, (seasons[..., None], pairs), 1)
    matches[:, NONE] = 1
    has_match = (matches == 1) & (matches[seasons, opponents] == 1)
    return np.asfortranarray(opponents[:, :teams]), np.asfortranarray(has_match[:, :teams])


def with_games(so_far: SoFar, lineups: Lineups) -> SoFar:
    games, pins = so_far.games.copy("F"), so_far.pins.copy("F")
    for game in np.unique(lineups.game):  # a bowler has one entry in each
        bowled = lineups.is_bowled & (lineups.game == game)
        games[:, lineups.bowler[bowled]] += 1
        pins[:, lineups.bowler[bowled]] += lineups.score[:, bowled]
    return so_far._replace(games=games, pins=pins)


def credits_for(lineups: Lineups, before: SoFar, after: SoFar, options: Options) -> Credits:
    """A newcomer with no average goes by the night's own. An absentee with none is a vacancy."""
    averages = before.averages_in_use(options)
    if (averages[:, lineups.bowler[lineups.is_bowled]] == NONE).any():
        averages = np.where(averages == NONE, after.averages_in_use(options), averages)
    average, scratch = averages[:, lineups.bowler], lineups.score.copy("F")
    is_placeholder, is_added = lineups.bowler == NONE, lineups.handicap_game != NONE
    average[:, is_placeholder] = lineups.average[is_placeholder]
    is_vacancy, is_unwritten = average == NONE, lineups.score[0] == NONE
    absentee = np.maximum(average[:, is_unwritten] - options.absent_less, 0)
    scratch[:, is_unwritten] = np.where(
        is_vacancy[:, is_unwritten], options.vacancy_score or 0, absentee
    )
    recorded = np.where(is_added, lineups.handicap_game - scratch[0], lineups.handicap)
    handicap = handicaps_for(np.where(is_vacancy, scratch, average), recorded, options)
    return Credits(scratch, average, np.broadcast_to(handicap, scratch.shape))


def sides_of(lineups: Lineups, credits: Credits, teams: int) -> Sides:
    own = np.flatnonzero(lineups.team != NONE)
    places = lineups.team[own], lineups.position[own], lineups.game[own]
    positions, games = (place.max(initial=0) + 1 for place in places[1:])
    if teams * positions > MOST_PLACES:
        raise past_limit("a night", MOST_PLACES, "places, as teams times the longest line-up")
    average = np.where(credits.average == NONE, credits.scratch, credits.average)

    def placed(figures: Figures) -> Figures:
        sides = np.zeros((len(lineups.score), teams, positions, games), figures.dtype, "F")
        sides[:, *places] = figures[:, own]
        return sides

    is_bowled = lineups.is_bowled[None]
    figures = credits.scratch, average, credits.handicap
    return Sides(placed(np.ones_like(is_bowled)), placed(is_bowled), *map(placed, figures))


# The real season


@dataclass(frozen=True)
class Season:
    book: Book
    latest: int | None
    """The last week that counts. Later rows are bowled ahead, and wait."""
    next_week: int | None
    entries: pl.DataFrame
    """Those that count, with their `scratch`, `average_used`, `handicap_used` and `points`, and
    whether their game `is_played` by their team."""
    matches: pl.DataFrame
    """The schedule, with each place as its team through the next week."""
    results: pl.DataFrame
    """A row for each `week` and `team`: its `opponent`, whether it `has_bye`, `is_filled` in,
    `is_sound` and `waits`, its `games`, and any `points`, `points_lost` and `games_won`."""
    so_far: SoFar
    forecaster: Forecaster

    @property
    def parts(self) -> list[range]:
        """The weeks of each part that has begun, through the latest."""
        end = 0 if self.latest is None else self.latest + 1
        edges = [0, *(week for week in self.book.restarts if week < end), end]
        return [range(first, stop) for first, stop in pairwise(edges)]

    @cached_property
    def games_a_night(self) -> int:
        """For most teams, or else most bowlers; 0 before any has bowled."""
        nights = self.entries.group_by("week", "bowler").len()
        return usual(self.results.filter("is_sound")["games"]) or usual(nights["len"])

    @cached_property
    def bowlers(self) -> pl.DataFrame:
        """Each `bowler`'s `team`, whether they are only a `substitute`, and the `average_used` for
        their next `handicap`. Where handicaps are recorded, the last stands for the next.

        Without a roster, a bowler's team is the one that they have most games for.
        """
        book, options = self.book, self.book.options
        table = pl.Series("bowler", book.entering.keys(), pl.String).to_frame()
        sides = book.entries.drop_nulls(SIDE).group_by("bowler", "team")
        rows = sides.agg((kind != "blank").sum(), week.max(), pl.col("substitute").all())
        teams = rows.sort(~pl.col("substitute"), "kind", "week", "team").unique(
            "bowler", keep="last"
        )
        teams = teams.select("bowler", "team", "substitute")
        if book.roster is not None and book.has_teams:
            listed = book.roster.select("bowler", "team", substitute=team.is_null())
            teams = listed.sort("substitute", maintain_order=True).unique("bowler", keep="first")
        last_used = pl.coalesce("handicap", "handicap_used").sort_by("week", "number").last()
        recorded = self.entries.filter(kind == "bowled").group_by("bowler").agg(recorded=last_used)
        for more in (teams, recorded):
            table = table.join(more, "bowler", "left", maintain_order="left")
        averages = self.so_far.averages_in_use(options)[0, :-1]
        handicaps = handicaps_for(averages, table["recorded"].fill_null(0).to_numpy(), options)
        is_known = averages != NONE if options.handicap else table["recorded"].is_not_null()
        return table.select(
            "bowler",
            "team",
            pl.col("substitute").fill_null(book.roster is not None and book.has_teams),
            average_used=pl.Series(averages, dtype=pl.Int64).replace(NONE, None),
            handicap=pl.when(pl.Series(is_known)).then(pl.Series(handicaps, dtype=pl.Int64)),
        )


def season_of(sheets: Sequence[Sheet], stated: Stated) -> Season:
    book = audited(read_book(sheets, stated))
    entries = book.entries.filter(~kind.is_in(["blank", "bad"])).drop_nulls("week")
    entries = entries.sort("week", maintain_order=True)
    weeks = weeks_of(entries, book)

    entering = np.array([[avg or NONE for avg in [*book.entering.values(), None]]], np.int32)
    none_yet, no_points = np.zeros_like(entering), np.zeros((1, len(book.teams)), np.int32)
    first, played = SoFar(entering, none_yet, none_yet, no_points, no_points), list[Played]()
    for each in weeks:
        played.append(play_week(played[-1].so_far if played else first, each, book.options))

    # Which week is the latest can depend on who met in a position round.
    matches = paired(book, played)
    latest = latest_week(book, matches)
    counted = 0 if latest is None else latest + 1
    next_week = min(matches.filter(week >= counted)["week"], default=None)
    is_known = week <= (counted if next_week is None else next_week)
    to_come = matches.clear() if book.schedule is None else book.schedule.filter(~is_known)
    entries = with_credits(entries.filter(week < counted), weeks[:counted], played[:counted])
    check_vacancies(entries, book)
    season = Season(
        book=book,
        latest=latest,
        next_week=next_week,
        entries=entries,
        matches=pl.concat([matches.filter(is_known), to_come]),
        results=results_of(book, matches.filter(week < counted), entries, played[:counted]),
        so_far=played[counted - 1].so_far if counted else first,
        forecaster=Forecaster(history_of(book.sheets, stated, list(book.entering))),
    )
    check_pairs(both_ways(season.matches), book.audit)
    check_season(book, entries, matches, latest)
    note_unlikely_games(entries, season.forecaster, book.audit)
    return season


def lineups_of(entries: pl.DataFrame, book: Book) -> pl.DataFrame:
    """The columns of `Lineups`. In a night that is forfeited, no bowler's game is the team's."""
    is_forfeit = kind == "forfeit"
    is_teams = is_forfeit | ~is_forfeit.any().over(SIDE)
    return entries.select(
        bowler=place_among(bowler, list(book.entering)),
        team=pl.when(is_teams).then(place_among(team, book.teams)).otherwise(NONE),
        position=pl.col("position").fill_null(1) - 1,
        game=pl.col("number") - 1,
        is_bowled=kind == "bowled",
        average=pl.col("average").fill_null(NONE),
        handicap=pl.col("handicap").fill_null(0),
        handicap_game=pl.col("handicap_game").fill_null(NONE),
        score=pl.col("score").fill_null(NONE).cast(pl.Int32),
    )


def as_arrays(rows: pl.DataFrame) -> Lineups:
    lineups = Lineups._make(column.to_numpy() for column in rows)
    return lineups._replace(score=lineups.score[None])


def weeks_of(entries: pl.DataFrame, book: Book) -> list[Week]:
    """Every week of the calendar. The entries are in order of weeks."""
    numbers, lineups = range(len(book.calendar.names)), lineups_of(entries, book)
    starts = np.searchsorted(entries["week"].to_numpy(), range(len(numbers) + 1))
    is_sound = np.zeros((len(numbers), len(book.teams)), bool)
    sound = book.sides.filter("is_sound").select("week", place_among(team, book.teams))
    is_sound[*sound.to_numpy().astype(int).T] = True
    return [
        Week(
            as_arrays(lineups[starts[number] : starts[number + 1]]),
            book.matches_of(number),
            is_sound[number],
            number in book.restarts,
        )
        for number in numbers
    ]


def paired(book: Book, played: Sequence[Played]) -> pl.DataFrame:
    """The schedule, with the teams that each week paired."""
    if book.schedule is None:
        return book.entries.clear().select(*SPOT, *SIDE, "opponent", day=None, lanes=None)
    pairs = np.concatenate([np.zeros((0, 2), np.int32), *(each.pairs[0] for each in played)])
    names = pl.Series([*book.teams, None], dtype=pl.String)
    return book.schedule.with_columns(team=names[pairs[:, 0]], opponent=names[pairs[:, 1]])


def latest_week(book: Book, matches: pl.DataFrame) -> int | None:
    """The last in which half the matches are filled in for both teams."""
    matches = matches.drop_nulls("opponent")
    if matches.is_empty():
        return max(
            book.entries.filter(kind.is_in(["bowled", "bad"]))["week"].drop_nulls(), default=None
        )
    filled = sides_in(book.entries).select(SIDE)
    both = matches.join(filled, SIDE, "semi")
    both = both.join(filled.rename({"team": "opponent"}), ["week", "opponent"], "semi")
    weeks = matches.group_by("week").len().join(both.group_by("week").len("filled"), "week")
    return max(weeks.filter(2 * pl.col("filled") >= pl.col("len"))["week"], default=None)


def with_credits(
    entries: pl.DataFrame, weeks: Sequence[Week], played: Sequence[Played]
) -> pl.DataFrame:
    parts = [np.zeros((5, 0), np.int32)]
    for (lineups, *_), each in zip(weeks, played, strict=True):
        own, of_teams = lineups.team != NONE, np.full((2, len(lineups.team)), [[0], [NONE]])
        teams, positions, games = lineups.team[own], lineups.position[own], lineups.game[own]
        points = each.won.by_position[0, teams, positions, games]
        of_teams[:, own] = (
            each.plays[0, teams, games],
            np.where(each.is_decided[0, teams], points, NONE),
        )
        parts.append(np.concatenate([*each.credits, of_teams]))
    scratch, average, handicap, is_played, points = np.concatenate(parts, axis=1)
    return entries.with_columns(
        scratch=scratch,
        average_used=pl.Series(average).replace(NONE, None),
        handicap_used=handicap,
        is_played=is_played > 0,
        points=pl.Series(points).replace(NONE, None) / PARTS_OF_A_POINT,
    )


def check_vacancies(entries: pl.DataFrame, book: Book) -> None:
    vacant = entries.filter(
        kind == "absent", pl.col("score").is_null(), pl.col("average_used").is_null()
    )
    if book.options.vacancy_score is None and len(vacant := vacant.drop_nulls("team")):
        where = vacant.select(book.audit.where(*map(pl.col, SPOT)))[0, 0]
        raise InputError(
            f"{where}: this counts as a vacancy, which has no usual score under these rules; "
            "give it with --vacancy N, or as the setting vacancy"
        )


def results_of(
    book: Book, matches: pl.DataFrame, entries: pl.DataFrame, played: Sequence[Played]
) -> pl.DataFrame:
    is_known = is_among(team, book.teams)
    filled = sides_in(book.entries).filter(is_known, week < len(played))
    has_bye = pl.col("opponent").is_null().all().over(SIDE)
    scheduled = both_ways(matches).select(*SIDE, "opponent", has_bye=has_bye)
    others = filled.select(*SIDE, opponent=pl.lit(None, pl.String), has_bye=False)
    rows = pl.concat([scheduled, others]).unique(SIDE, keep="first", maintain_order=True)
    for more in (
        filled.select(*SIDE, is_filled=True),
        book.sides.select(*SIDE, "is_sound"),
        entries.group_by(SIDE).agg(games=pl.n_unique("number")),
        winnings(book, played),
    ):
        rows = rows.join(more, SIDE, "left", maintain_order="left")
    rows = rows.with_columns(pl.col("is_filled", "is_sound").fill_null(False))
    is_alone = pl.col("has_bye") | (book.schedule is None)
    is_done = pl.col("is_decided") | (is_alone & (pl.col("is_sound") | ~pl.col("is_filled")))
    has_points = pl.col("is_decided") | (
        is_done & pl.col("is_sound") & bool(book.options.rank_points)
    )
    return rows.with_columns(
        pl.when(has_points).then("points"),
        pl.when("is_decided").then(pl.col("points_lost", "games_won", "games_lost")),
        waits=~is_done,
    ).sort("week", maintain_order=True)


def winnings(book: Book, played: Sequence[Played]) -> pl.DataFrame:
    """A row for every team in every week."""
    figures = [np.zeros((6, 0), np.int32)]
    figures += [np.concatenate([p.is_decided, p.rank_points, *p.won[:4]]) for p in played]
    is_decided, ranked, points, on_offer, half_games, games = np.concatenate(figures, axis=1)
    return pl.DataFrame(
        {
            "week": np.repeat(np.arange(len(played), dtype=np.uint32), len(book.teams)),
            "team": pl.Series(book.teams * len(played), dtype=pl.String),
            "is_decided": is_decided > 0,
            "points": (points * is_decided + ranked) / PARTS_OF_A_POINT,
            "points_lost": (on_offer - points) / PARTS_OF_A_POINT,
            "games_won": half_games / 2,
            "games_lost": games - half_games / 2,
        }
    )
