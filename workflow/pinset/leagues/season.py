"""The third step: the real season, as it stands after its latest week.

Games are credited in the order in which they were bowled, and then each week is settled.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
import polars as pl

from pinset.bowlers.forecast import Forecaster
from pinset.bowlers.handicaps import NONE, handicaps_for
from pinset.bowlers.history import Sheet
from pinset.errors import InputError
from pinset.games.settings import Setup
from pinset.leagues.adjustments import by_week_and_team, read_adjustments
from pinset.leagues.audit import (
    audited,
    check_order,
    check_pairs,
    check_season,
    note_unlikely_games,
)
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
from pinset.leagues.honours import Honours, RollOff, honours_of, places_by
from pinset.leagues.order import after, night
from pinset.leagues.play import (
    Credits,
    Lineups,
    Played,
    SoFar,
    Week,
    credits_for,
    pairs_of,
    settled,
    with_games,
)
from pinset.leagues.points import (
    PARTS_OF_A_POINT,
    Ints,
)

week, team, bowler, kind = map(pl.col, ("week", "team", "bowler", "kind"))


@dataclass(frozen=True)
class Season:
    book: Book
    latest: int | None
    """The last week that counts. The pins and points of later ones wait."""
    next_week: int | None
    entries: pl.DataFrame
    """Those bowled by the end of the latest week, in that order, with their `scratch`,
    `average_used`, `handicap_used` and `points`, and whether their team's game `is_played`.
    A roll-off's are not among them."""
    bowled: pl.DataFrame
    """The entries that count for an average, a roll-off's too, in the order of bowling."""
    rolloffs: pl.DataFrame
    """The `week`, `team`, `night` and `pins` with handicap of each team in each roll-off that is
    bowled."""
    adjustments: pl.DataFrame
    """The `week`, `team`, `points` and `reason` of each, whether or not its week has come."""
    matches: pl.DataFrame
    """The schedule, with each place as its team through the next week."""
    results: pl.DataFrame
    """A row for each `week` and `team`: its `opponent`, whether it `has_bye`, `is_filled` in,
    `is_sound`, `waits` and `is_postponed`, its `games`, and any `points`, `points_lost` and
    `games_won`."""
    so_far: SoFar
    forecaster: Forecaster

    @property
    def parts(self) -> list[range]:
        """The weeks of each part that has begun, through the latest."""
        end = 0 if self.latest is None else self.latest + 1
        edges = [0, *(week for week in self.book.restarts if week < end), end]
        return [range(first, stop) for first, stop in pairwise(edges)]

    @property
    def present_week(self) -> int:
        """The next, unless the season is over."""
        is_over = self.next_week is None and self.book.has_schedule
        return (self.latest or 0) if is_over else self.next_week or self.parts[-1].stop

    @cached_property
    def weeks_left(self) -> list[int]:
        """Those of this part that have a match."""
        done = self.parts[-1].stop
        restarts = [number for number in self.book.restarts if number >= max(done, 1)]
        end = min(restarts, default=len(self.book.calendar.names))
        return sorted(set(self.matches.filter(week >= done, week < end)["week"]))

    @cached_property
    def counted_adjustments(self) -> pl.DataFrame:
        """Return the adjustments whose week has come."""
        return self.adjustments.filter(week < self.parts[-1].stop)

    @cached_property
    def adjusted(self) -> Ints:
        """Return the adjustments of all weeks, over [week, team] and in parts of a point."""
        return by_week_and_team(self.adjustments, self.book)

    @cached_property
    def points(self) -> pl.DataFrame:
        """Return all the `points` so far, by `week` and `team`: those won, and the adjustments."""
        tables = self.results, self.counted_adjustments
        return pl.concat(table.select(*SIDE, "points") for table in tables)

    @cached_property
    def honours(self) -> Honours:
        """Return who has won each part, and the season.

        A part is over once it has no match to come and none that waits. Without a schedule, only
        a roll-off after the latest week shows that no match is to come.
        """
        whole = range(self.parts[-1].stop)
        rolloffs = [
            RollOff(
                places_by(rows, "pins"),
                ends_the_season=self.next_week is None and rows["night"][0] >= whole.stop - 1,
                week=rows["week"][0],
            )
            for rows in self.rolloffs.partition_by("week")
        ]
        end_is_known = self.book.has_schedule or any(each.ends_the_season for each in rolloffs)
        has_ended = end_is_known and not self.weeks_left
        ended = self.parts if has_ended else self.parts[:-1]
        if not ended or not self.points["points"].count():
            return honours_of({}, [], [])

        def leaders(weeks: range) -> list[str]:
            places = places_by(self.points.filter(is_in_weeks(weeks)), "points")
            return places[0] if places else []

        waiting = set(self.results.filter("waits")["week"])
        is_over = has_ended and self.next_week is None and not waiting
        honours = honours_of(
            {weeks: leaders(weeks) for weeks in ended}, leaders(whole) if is_over else [], rolloffs
        )
        winners = {
            weeks: teams
            for weeks, teams in honours.winners.items()
            if teams and waiting.isdisjoint(weeks)
        }
        return honours._replace(winners=winners)

    @property
    def firsts(self) -> dict[range, list[str]]:
        """Return the teams in first place in each part that is over. Several are tied."""
        return self.honours.winners

    @property
    def champion(self) -> str | None:
        """Return the team that has won the season, or None while there is none."""
        return self.honours.champion

    @cached_property
    def games_a_night(self) -> int:
        """For most teams, or else most bowlers; 0 before any has bowled."""
        nights = self.entries.group_by("week", "after", "bowler").len()
        return usual(self.results.filter("is_sound")["games"]) or usual(nights["len"])

    @cached_property
    def bowlers(self) -> pl.DataFrame:
        """Each `bowler`'s `team`, whether they are only a `substitute`, have `left` or are
        `to_come`, and the `average_used` for their next `handicap`.

        Where handicaps are recorded, the last stands for the next. Without a roster, a bowler's
        team is the one that they have most games for.
        """
        book, options = self.book, self.book.options
        table = pl.Series("bowler", book.entering.keys(), pl.String).to_frame()
        sides = book.entries.drop_nulls(SIDE).group_by("bowler", "team")
        rows = sides.agg((kind != "blank").sum(), week.max(), pl.col("substitute").all())
        teams = rows.sort(~pl.col("substitute"), "kind", "week", "team").unique(
            "bowler", keep="last"
        )
        teams = teams.select("bowler", "team", "substitute", left=False, to_come=False)
        if book.roster is not None and book.has_teams:
            teams = present_teams(book.roster, self.present_week)
        last_used = pl.coalesce("handicap", "handicap_used").last()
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
            pl.col("left", "to_come").fill_null(False),
            average_used=pl.Series(averages, dtype=pl.Int64).replace(NONE, None),
            handicap=pl.when(pl.Series(is_known)).then(pl.Series(handicaps, dtype=pl.Int64)),
        )


def is_in_weeks(weeks: range) -> pl.Expr:
    return week.is_between(weeks.start, weeks.stop - 1)


def present_teams(roster: pl.DataFrame, now: int) -> pl.DataFrame:
    """Of a bowler's rows, the one that holds now, or else the next, or else the last."""
    first, last = pl.col("first_week"), pl.col("last_week")
    rows = roster.with_columns(left=last < now, to_come=first > now, substitute=team.is_null())
    nearest = pl.max_horizontal(now - last, first - now, 0)
    rows = rows.sort("left", nearest, "substitute", maintain_order=True).unique(
        "bowler", keep="first"
    )
    return rows.select("bowler", "team", "substitute", "left", "to_come")


def season_of(sheets: Sequence[Sheet], setup: Setup) -> Season:
    book = audited(read_book(sheets, setup))
    entries, averages = credited(book)
    adjustments = read_adjustments(book)
    weeks = Weeks(book, entries, by_week_and_team(adjustments, book))

    # Which week is the latest can depend on who met in a position round.
    matches = paired(book, [weeks.pairs(number) for number in range(len(book.calendar.names))])
    latest = latest_week(book, matches)
    counted = 0 if latest is None else latest + 1
    next_week = min(matches.filter(week >= counted)["week"], default=None)
    is_known = week <= (counted if next_week is None else next_week)
    to_come = matches.clear() if book.schedule is None else book.schedule.filter(~is_known)
    played = [weeks.played(number, counted - 1) for number in range(counted)]

    is_rolloff = week.is_in(book.rolloffs)
    next_night = len(book.calendar.names) if next_week is None else next_week
    is_bowled = (night < counted) | (is_rolloff & (night < next_night))
    check_order(book, entries.filter(~is_bowled), latest)
    check_vacancies(entries.filter(is_bowled), book)
    rolloffs = rolloffs_of(entries.filter(is_bowled, is_rolloff), book)
    bowled = entries.filter(is_bowled, kind == "bowled")
    so_far = with_rolloffs(averages[counted], bowled.filter(night >= counted), book)
    entries = with_points(entries.filter(is_bowled, ~is_rolloff), book, played)
    totals = weeks.totals(counted, counted - 1)
    season = Season(
        book=book,
        latest=latest,
        next_week=next_week,
        entries=entries,
        bowled=bowled,
        rolloffs=rolloffs,
        adjustments=adjustments,
        matches=pl.concat([matches.filter(is_known), to_come]),
        results=results_of(book, matches.filter(week < counted), entries, played),
        so_far=so_far._replace(points=totals.points, team_pins=totals.team_pins),
        forecaster=Forecaster(book.history(bowled)),
    )
    check_pairs(both_ways(season.matches), book.audit)
    check_season(book, entries, matches, latest)
    note_unlikely_games(entries, season.forecaster, book.audit)
    note_idle_rolloffs(season)
    return season


def with_rolloffs(so_far: SoFar, games: pl.DataFrame, book: Book) -> SoFar:
    """Return the bowlers' games with those of the roll-offs that follow the latest week."""
    for rolloff in games.partition_by("week"):
        so_far = with_games(so_far, as_arrays(lineups_of(rolloff, book)))
    return so_far


def note_idle_rolloffs(season: Season) -> None:
    """Tell of each roll-off that settles nothing, as when a mended score has undone its tie."""
    if season.rolloffs.is_empty():
        return
    sides = season.book.sides.filter(week.is_in(season.honours.idle_rolloffs))
    season.book.audit.note(
        sides.unique("week", keep="first"),
        "the roll-off of week {week} settles nothing: its teams are not tied for a part that is "
        "over, and no championship is open",
    )


def at_the_start(book: Book) -> SoFar:
    entering = np.array([[avg or NONE for avg in [*book.entering.values(), None]]], np.int32)
    none_yet, no_points = np.zeros_like(entering), np.zeros((1, len(book.teams)), np.int32)
    return SoFar(entering, none_yet, none_yet, no_points, no_points)


def credited(book: Book) -> tuple[pl.DataFrame, list[SoFar]]:
    """The sound entries in the order in which they were bowled, each with what it counts for; and
    the bowlers' games as they stood before each night.

    A week's own night comes first, and then the games bowled after it, a week at a time.
    """
    entries = book.entries.filter(~kind.is_in(["blank", "bad"])).drop_nulls("week")
    entries = entries.sort(night, after.is_not_null(), week, "number", maintain_order=True)
    lineups, so_far, before = lineups_of(entries, book), at_the_start(book), list[SoFar]()
    credits, done = [np.zeros((3, 0), np.int32)], 0
    sessions = entries.group_by(night.alias("night"), "after", "week", maintain_order=True).len()
    for bowled_on, size in sessions.select("night", "len").rows():
        before += [so_far] * (bowled_on + 1 - len(before))
        own = as_arrays(lineups.slice(done, size))
        done += size
        then = with_games(so_far, own)
        credits.append(np.concatenate(credits_for(own, so_far, then, book.options)))
        so_far = then
    before += [so_far] * (len(book.calendar.names) + 1 - len(before))
    scratch, average, handicap = np.concatenate(credits, axis=1)
    used = pl.Series(average).replace(NONE, None)
    return entries.with_columns(scratch=scratch, average_used=used, handicap_used=handicap), before


class Weeks:
    """The real season's matches, as they stood at the end of any night."""

    def __init__(self, book: Book, entries: pl.DataFrame, adjusted: Ints) -> None:
        self.book, self.start = book, at_the_start(book)
        self.adjusted = adjusted
        """[week, team]: the adjustments, in parts of a point."""
        credits = entries.select("scratch", pl.col("average_used").fill_null(NONE), "handicap_used")
        rows = lineups_of(entries, book).hstack(credits.with_columns(entries["week"]))
        self.entries, self.none = (
            rows.partition_by("week", as_dict=True, include_key=False),
            rows.drop("week").clear(),
        )
        never = len(book.calendar.names)
        self.nights = np.full((never, len(book.teams)), never)
        """[week, team]: when it bowled, if its night is sound."""
        sound = book.sides.filter("is_sound", ~week.is_in(book.rolloffs))
        numbers, teams, nights = (
            sound.select(week, place_among(team, book.teams), night).to_numpy().astype(int).T
        )
        self.nights[numbers, teams] = nights
        self.pairs, self.settled = cache(self.paired), cache(self.settle)

    def paired(self, number: int) -> Ints:
        """A position round goes by what has been counted when its night begins."""
        so_far = self.totals(number, number - 1) if number in self.book.rounds else self.start
        return np.asarray(
            pairs_of(self.book.matches[number], so_far, self.book.is_playing[number])[0]
        )

    def settle(self, number: int, is_bowled: tuple[bool, ...]) -> Played:
        rows = self.entries.get((number,), self.none)
        lineups, credits = (
            as_arrays(rows[:, :-3]),
            Credits._make(c.to_numpy()[None] for c in rows[:, -3:]),
        )
        is_sound, is_playing = np.array(is_bowled, bool), self.book.is_playing[number]
        alone = Week(
            lineups,
            self.pairs(number),
            is_sound,
            is_playing,
            is_restart=True,
            adjusted=self.adjusted[number],
        )
        return settled(self.start, alone, credits, self.book.options)

    def played(self, number: int, by_night: int) -> Played:
        return self.settled(number, tuple(self.nights[number] <= by_night))

    def totals(self, stop: int, by_night: int) -> SoFar:
        """The points and pins of the part that holds the week before `stop`, up to there."""
        first = max((number for number in self.book.restarts if number < stop), default=0)
        weeks = [self.start, *(self.played(n, by_night).so_far for n in range(first, stop))]
        return self.start._replace(
            points=np.sum([each.points for each in weeks], 0, np.int32),
            team_pins=np.sum([each.team_pins for each in weeks], 0, np.int32),
        )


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


def paired(book: Book, weeks: Sequence[Ints]) -> pl.DataFrame:
    """The schedule, with the teams that each week paired. Two places left over are no match."""
    if book.schedule is None:
        return book.entries.clear().select(*SPOT, *SIDE, "opponent", day=None, lanes=None)
    pairs, names = (
        np.concatenate([np.zeros((0, 2), np.int32), *weeks]),
        pl.Series([*book.teams, None], dtype=pl.String),
    )
    home, away = names[pairs[:, 0]], names[pairs[:, 1]]
    return book.schedule.with_columns(
        team=home.fill_null(away), opponent=away.set(home.is_null(), None)
    ).drop_nulls("team")


def latest_week(book: Book, matches: pl.DataFrame) -> int | None:
    """The last with more than half of its matches filled in for both teams.

    Byes, and matches with an After week, are left out of the count.
    """
    entered, is_game = book.entries.drop_nulls("week"), kind.is_in(["bowled", "bad"])
    begun = set(entered.filter(is_game)["week"]) - set(book.rolloffs)
    on_time = set(entered.filter(is_game, after.is_null())["week"])
    passed = max(entered.filter(kind != "blank")["after"].drop_nulls(), default=-1)
    filled, moved = (set(sides.select(SIDE).rows()) for sides in (sides_in(entered), book.moved))
    due, done = Counter[int](), Counter[int]()
    for number, *teams in matches.select(*SIDE, "opponent").drop_nulls().rows():
        if not any((number, name) in moved for name in teams):
            due[number] += 1
            done[number] += all((number, name) in filled for name in teams)

    latest: int | None = None
    for number in sorted(begun & set(matches["week"]) if matches["opponent"].count() else begun):
        is_next = number == (0 if latest is None else latest + 1)
        if not due[number]:
            is_reached = number in on_time or passed >= number
        else:
            is_reached = 2 * done[number] > due[number] or (
                2 * done[number] == due[number] and is_next
            )
        latest = number if is_reached else latest
    if latest is None or latest not in on_time or not due[latest]:
        return latest
    follows_a_gap = latest > 0 and latest - 1 not in {*begun, *book.rolloffs}
    if follows_a_gap or 2 * done[latest] == due[latest]:
        book.audit.note(
            entered.filter(is_game, after.is_null(), week=latest).head(1),
            "week {week} is taken as the latest; if its games were bowled ahead, give them an "
            "After week",
        )
    return latest


def with_points(entries: pl.DataFrame, book: Book, played: Sequence[Played]) -> pl.DataFrame:
    """The game of a week to come is not yet its team's."""
    lineups, numbers = as_arrays(lineups_of(entries, book)), entries["week"].to_numpy()
    is_played, points = np.zeros(len(entries), bool), np.full(len(entries), NONE)
    for number, each in enumerate(played):
        own = np.flatnonzero((numbers == number) & (lineups.team != NONE))
        teams, positions, games = lineups.team[own], lineups.position[own], lineups.game[own]
        is_played[own] = each.plays[0, teams, games]
        points[own] = np.where(
            each.is_decided[0, teams], each.won.by_position[0, teams, positions, games], NONE
        )
    return entries.with_columns(
        is_played=is_played, points=pl.Series(points).replace(NONE, None) / PARTS_OF_A_POINT
    )


def rolloffs_of(entries: pl.DataFrame, book: Book) -> pl.DataFrame:
    """One with a problem, or with just one team, waits."""
    pins = ((pl.col("scratch") + pl.col("handicap_used")) * ~(kind == "forfeit").any()).sum()
    sides = book.sides.filter(week.is_in(book.rolloffs)).join(
        entries.group_by(SIDE).agg(pins=pins), SIDE, "left"
    )
    is_whole = (pl.col("is_sound") & pl.col("pins").is_not_null()).all().over("week") & (
        pl.len().over("week") > 1
    )
    book.audit.note(
        sides.filter(pl.len().over("week") == 1),
        "the roll-off of week {week} has only {team!r}, and waits",
    )
    turn = week.replace_strict(book.rolloffs, range(len(book.rolloffs)), default=0)
    sides = sides.filter(is_whole).sort(turn, -pl.col("pins"), team)
    return sides.select(*SIDE, "pins", night=night.max().over("week"))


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
    has_come = (week < len(played)) & (night < len(played)) & ~week.is_in(book.rolloffs)
    filled = sides_in(book.entries).filter(is_known, has_come)
    has_bye = pl.col("opponent").is_null().all().over(SIDE)
    scheduled = both_ways(matches).select(*SIDE, "opponent", has_bye=has_bye)
    others = filled.select(*SIDE, opponent=pl.lit(None, pl.String), has_bye=False)
    rows = pl.concat([scheduled, others]).unique(SIDE, keep="first", maintain_order=True)
    for more in (
        filled.select(*SIDE, is_filled=True),
        book.sides.filter(has_come).select(*SIDE, "is_sound"),
        book.moved.select(*SIDE, is_moved=True),
        entries.group_by(SIDE).agg(games=pl.n_unique("number")),
        winnings(book, played),
    ):
        rows = rows.join(more, SIDE, "left", maintain_order="left")
    rows = rows.with_columns(pl.col("is_filled", "is_sound", "is_moved").fill_null(False))
    match = week, pl.min_horizontal(team, "opponent")
    is_filled, is_moved = pl.col("is_filled"), pl.col("is_moved").any().over(match)
    is_postponed = ~is_filled.any().over(match) | (is_moved & ~is_filled.all().over(match))
    is_alone = pl.col("has_bye") | (book.schedule is None)
    is_done = pl.col("is_decided") | (is_alone & (pl.col("is_sound") | ~pl.col("is_filled")))
    has_points = pl.col("is_decided") | (
        is_done & pl.col("is_sound") & bool(book.options.rank_points)
    )
    return rows.with_columns(
        pl.when(has_points).then("points"),
        pl.when("is_decided").then(pl.col("points_lost", "games_won", "games_lost")),
        waits=~is_done,
        is_postponed=~is_done & is_postponed,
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
