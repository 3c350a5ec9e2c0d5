"""The weeks of the real season: who met whom, what each week gave, and which is the latest."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl

from pinset.bowlers.handicaps import NONE
from pinset.leagues.book import Book
from pinset.leagues.crediting import as_lineups, at_the_start, lineup_columns
from pinset.leagues.entries import SIDE, place_among, sides_in
from pinset.leagues.findings import SPOT
from pinset.leagues.order import after, night
from pinset.leagues.play import Credits, Played, SoFar, Week, pairs_of, settle_week
from pinset.leagues.points import Ints

week, team, kind = map(pl.col, ("week", "team", "kind"))


class RealWeeks:
    """The real season's weeks, which can be scored as they stood at the end of any night.

    A match may be bowled late, so a week's results depend on when they are asked for. A position
    round is paired by the results of its own time. Weeks and nights are numbered from 0.
    """

    def __init__(self, book: Book, entries: pl.DataFrame, adjusted: Ints) -> None:
        """Sort the season's entries into their weeks, ready to be scored.

        Each of the `entries` has what it counts for: `scratch`, `average_used` and `handicap_used`.
        `adjusted` holds the adjustments, over [week, team] and in parts of a point.
        """
        self.book = book
        self.start = at_the_start(book)
        self.adjusted = adjusted
        credits = entries.select(
            "week", "scratch", pl.col("average_used").fill_null(NONE), "handicap_used"
        )
        rows = lineup_columns(entries, book).hstack(credits)
        self.rows_by_week = rows.partition_by("week", as_dict=True)
        self.no_rows = rows.clear()
        self.nights = nights_of_bowling(book)
        # Each position round asks for all the weeks before it, so the answers are kept.
        self.pairs = cache(self.find_pairs)
        self.settled = cache(self.settle)

    def find_pairs(self, number: int) -> Ints:
        """Return the teams that meet in the week with this number, over [match, home or away].

        A position round is paired by the points that have been counted when its night begins.
        """
        so_far = self.start
        if number in self.book.rounds:
            so_far = self.totals(stop=number, by_night=number - 1)
        pairs = pairs_of(self.book.matches[number], so_far, self.book.is_playing[number])
        return np.asarray(pairs[0])

    def settle(self, number: int, has_bowled: tuple[bool, ...]) -> Played:
        """Score one week's matches, and return what each team won in that week alone.

        `number` is the week's index in the calendar. `has_bowled` says for each team whether its
        games of that week are to count yet. The points and pins in the result's `so_far` are that
        week's too, and not running totals.
        """
        rows = self.rows_by_week.get((number,), self.no_rows)
        credits = Credits(
            scratch=rows["scratch"].to_numpy()[None],
            average=rows["average_used"].to_numpy()[None],
            handicap=rows["handicap_used"].to_numpy()[None],
        )
        week_alone = Week(
            lineups=as_lineups(rows),
            matches=self.pairs(number),
            is_sound=np.array(has_bowled, bool),
            is_playing=self.book.is_playing[number],
            is_restart=True,
            adjusted=self.adjusted[number],
        )
        return settle_week(self.start, week_alone, credits, self.book.options)

    def played(self, number: int, by_night: int) -> Played:
        """Return the outcome of the week with this `number`, as it stood after a given night.

        Only games that were bowled by the night `by_night` count. So a match that was made up later
        has no points yet.
        """
        has_bowled = self.nights[number] <= by_night
        return self.settled(number, tuple(has_bowled))

    def totals(self, stop: int, by_night: int) -> SoFar:
        """Return the teams' points and pins in the standings before the week numbered `stop`.

        The totals run from the start of the season, or of its last part to begin before that week.
        Only games that were bowled by the night `by_night` count. The result also has fields for
        the bowlers' games and pins, and those are left at 0.
        """
        first = max((number for number in self.book.restarts if number < stop), default=0)
        weekly = [self.played(number, by_night).so_far for number in range(first, stop)]
        summands = [self.start, *weekly]
        return self.start._replace(
            points=np.sum([each.points for each in summands], axis=0, dtype=np.int32),
            team_pins=np.sum([each.team_pins for each in summands], axis=0, dtype=np.int32),
        )


def nights_of_bowling(book: Book) -> Ints:
    """Return when each team really bowled each week's games, as an array over [week, team].

    The value is a league night's index in the calendar. It is the week's own for games that were
    bowled on time, and for a pre-bowl or a make-up it is the last night before they were bowled.
    Games that are missing, have a problem or are a roll-off's get a night past the season's end, so
    that they never count.
    """
    weeks = len(book.calendar.names)
    nights = np.full((weeks, len(book.teams)), fill_value=weeks)
    sound = book.sides.filter("is_sound", ~week.is_in(book.rolloffs))
    figures = sound.select(week, place_among(team, book.teams), night).to_numpy().astype(int)
    week_numbers, team_numbers, bowled_on = figures.T
    nights[week_numbers, team_numbers] = bowled_on
    return nights


def schedule_with_teams(book: Book, pairs_by_week: Sequence[Ints]) -> pl.DataFrame:
    """Return the schedule with each place, such as 1st, replaced by the name of its team.

    `pairs_by_week` holds each week's teams by number, over [match, home or away].
    If no team holds one of a match's places, the other team has a bye: its `opponent` is null.
    If no team holds either place, the match is dropped.
    """
    if book.schedule is None:
        return book.entries.clear().select(*SPOT, *SIDE, "opponent", day=None, lanes=None)
    pairs = np.concatenate([np.zeros((0, 2), np.int32), *pairs_by_week])
    names = pl.Series([*book.teams, None], dtype=pl.String)  # `NONE` reads the null
    home = names[pairs[:, 0]]
    away = names[pairs[:, 1]]
    return book.schedule.with_columns(
        team=home.fill_null(away), opponent=away.set(home.is_null(), None)
    ).drop_nulls("team")


def matches_due_and_done(book: Book, matches: pl.DataFrame) -> tuple[Counter[int], Counter[int]]:
    """Return two counts for each week: the matches due on its night, and those of them filled in.

    `matches` is the schedule. A bye is not due. Nor is a match in which a team has an After week,
    which marks a pre-bowl or a make-up. A match is filled in once both of its teams have an entry
    filled in.
    """
    filled = set(sides_in(book.entries.drop_nulls("week")).select(SIDE).rows())
    moved = set(book.moved.select(SIDE).rows())
    due = Counter[int]()
    done = Counter[int]()
    for number, home, away in matches.select(*SIDE, "opponent").drop_nulls().rows():
        sides = {(number, home), (number, away)}
        if sides.isdisjoint(moved):
            due[number] += 1
            if sides <= filled:
                done[number] += 1
    return due, done


def latest_week(book: Book, matches: pl.DataFrame) -> int | None:
    """Return the number of the last week that the league has reached, or None before the first.

    A week is reached once more than half of its matches are filled in for both teams.
    Exactly half is enough in the first week, or if the week before is reached. So with eight
    teams, three matches always reach week 5, and two reach it if week 4 is reached.

    Byes, pre-bowls and make-ups are left out of that count, so a week may have no match to count.
    Such a week is reached once it has a game bowled on time. It is also reached if it has games,
    and any entry's After week is that week or a later one.

    The book's findings get a note if the latest week's games may only have been bowled ahead.
    """
    entered = book.entries.drop_nulls("week")
    games = entered.filter(kind.is_in(["bowled", "bad"]))
    games_on_time = games.filter(after.is_null())
    begun = set(games["week"]) - set(book.rolloffs)
    on_time = set(games_on_time["week"])
    last_after_week = max(entered.filter(kind != "blank")["after"].drop_nulls(), default=-1)
    due, done = matches_due_and_done(book, matches)
    candidates = begun & set(matches["week"]) if matches["opponent"].count() else begun

    latest: int | None = None
    for number in sorted(candidates):
        follows_latest = number == (0 if latest is None else latest + 1)
        if not due[number]:
            is_reached = number in on_time or last_after_week >= number
        elif follows_latest:
            is_reached = 2 * done[number] >= due[number]
        else:
            is_reached = 2 * done[number] > due[number]
        if is_reached:
            latest = number

    if latest is None or latest not in on_time or not due[latest]:
        return latest
    follows_a_gap = latest > 0 and latest - 1 not in {*begun, *book.rolloffs}
    is_just_half_done = 2 * done[latest] == due[latest]
    if follows_a_gap or is_just_half_done:
        book.findings.note(
            games_on_time.filter(week=latest).head(1),
            "week {week} is taken as the latest; if its games were bowled ahead, give them an "
            "After week",
        )
    return latest
