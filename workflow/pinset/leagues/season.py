"""The real season of a league, as it stands after its latest week.

Start reading at `season_of`. It reads and audits the book, credits each game in the order of
bowling (`crediting`), settles each week (`real_weeks`), and makes tables of the `results`.

A week is known here by its place in the calendar, from 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import polars as pl

from pinset.bowlers.forecast import Forecaster
from pinset.bowlers.handicaps import NONE, handicaps_for
from pinset.bowlers.sheets import Sheet
from pinset.games.settings import Setup
from pinset.leagues.adjustments import by_week_and_team, read_adjustments
from pinset.leagues.audit import audited
from pinset.leagues.book import Book, read_book
from pinset.leagues.crediting import check_vacancies, credited, with_rolloff_games
from pinset.leagues.entries import SIDE, usual
from pinset.leagues.honours import Honours, RollOff, honours_of, places_by
from pinset.leagues.likely_slips import note_unlikely_games
from pinset.leagues.match_checks import check_order, check_pairs, check_season
from pinset.leagues.order import night
from pinset.leagues.play import SoFar
from pinset.leagues.points import Ints
from pinset.leagues.real_weeks import RealWeeks, latest_week, schedule_with_teams
from pinset.leagues.results import results_of, rolloffs_of, with_bowler_points
from pinset.leagues.schedule import both_ways

week, team, kind = map(pl.col, ("week", "team", "kind"))


@dataclass(frozen=True)
class Season:
    """A league's season after its latest week. Every table, posting and page is made from it."""

    book: Book
    latest: int | None
    """The last week that counts, or None before the first. Later weeks' pins and points wait."""
    next_week: int | None
    """The first week after the latest that has a match, or None if there is no such week."""
    entries: pl.DataFrame
    """The entries that were bowled by the end of the latest week, in the order of bowling.

    Each has its `scratch`, `average_used`, `handicap_used` and `points`, and says whether its
    team's game `is_played`. A roll-off's entries are not among them.
    """
    bowled: pl.DataFrame
    """The entries that count for an average, a roll-off's too, in the order of bowling."""
    rolloffs: pl.DataFrame
    """The `week`, `team`, `night` and `pins` with handicap of each team in each bowled roll-off."""
    adjustments: pl.DataFrame
    """The `week`, `team`, `points` and `reason` of each adjustment, even in a week to come."""
    matches: pl.DataFrame
    """The schedule. Through the next week, each place such as 1st is replaced by its team."""
    results: pl.DataFrame
    """A row for each `week` and `team`, through the latest week.

    It has the team's `opponent`, its number of `games`, and any `points`, `points_lost`,
    `games_won` and `games_lost`. It says whether the team `has_bye`, whether its night `is_filled`
    in and `is_sound`, and whether its match `waits` for points and `is_postponed`.
    """
    so_far: SoFar
    """The bowlers' totals for the season, and the teams' totals for the latest part."""
    forecaster: Forecaster

    @property
    def weeks_counted(self) -> int:
        """Return the number of weeks through the latest, which is 0 before the first night."""
        return 0 if self.latest is None else self.latest + 1

    @property
    def parts(self) -> list[range]:
        """Return the weeks of each part of the season that has begun, through the latest week.

        After 12 weeks, a season that restarts in its tenth has `[range(0, 9), range(9, 12)]`.
        Before the first night there is one part, with no weeks.
        """
        restarts = [number for number in self.book.restarts if number < self.weeks_counted]
        edges = [0, *restarts, self.weeks_counted]
        return [range(first, stop) for first, stop in pairwise(edges)]

    @property
    def present_week(self) -> int:
        """Return the week whose roster applies now.

        That is the next week with a match, or the latest week once the schedule has run out.
        A league with no schedule goes on, so there it is the week after the latest.
        """
        if self.next_week is not None:
            return self.next_week
        if self.book.has_schedule:
            return self.latest or 0
        return self.weeks_counted

    @cached_property
    def weeks_left(self) -> list[int]:
        """Return the current part's weeks that have a match and are still to be bowled."""
        first = self.weeks_counted
        restarts = [number for number in self.book.restarts if number >= max(first, 1)]
        stop = min(restarts, default=len(self.book.calendar.names))
        return sorted(set(self.matches.filter(week >= first, week < stop)["week"]))

    @cached_property
    def counted_adjustments(self) -> pl.DataFrame:
        """Return the points given or taken in the weeks through the latest.

        A row is one adjustment, with its `week`, `team`, `points` and `reason`.
        """
        return self.adjustments.filter(week < self.weeks_counted)

    @cached_property
    def adjusted(self) -> Ints:
        """Return the points that adjustments give each team in each week, even a week to come.

        The array is over [week, team]. It is in whole 200ths of a point, and points that are taken
        away are negative.
        """
        return by_week_and_team(self.adjustments, self.book)

    @cached_property
    def points(self) -> pl.DataFrame:
        """Return the `week`, `team` and `points` of each result and each adjustment so far."""
        tables = self.results, self.counted_adjustments
        return pl.concat(table.select(*SIDE, "points") for table in tables)

    @cached_property
    def honours(self) -> Honours:
        """Return who has won each part of the season, and who has won the season.

        A part is over once it has no match to come, and no match that waits for its points.
        Without a schedule, only a roll-off after the latest week shows that no match is to come.
        """
        rolloffs = [self.as_rolloff(rows) for rows in self.rolloffs.partition_by("week")]
        end_is_known = self.book.has_schedule or any(each.ends_the_season for each in rolloffs)
        last_part_has_ended = end_is_known and not self.weeks_left
        ended_parts = self.parts if last_part_has_ended else self.parts[:-1]
        if not ended_parts or not self.points["points"].count():
            return honours_of(leaders={}, most_points=[], rolloffs=[])

        waiting_weeks = set(self.results.filter("waits")["week"])
        season_is_over = last_part_has_ended and self.next_week is None and not waiting_weeks
        honours = honours_of(
            leaders={weeks: self.leaders_in(weeks) for weeks in ended_parts},
            most_points=self.leaders_in(range(self.weeks_counted)) if season_is_over else [],
            rolloffs=rolloffs,
        )
        final_winners = {
            weeks: teams
            for weeks, teams in honours.winners.items()
            if teams and waiting_weeks.isdisjoint(weeks)
        }
        return honours._replace(winners=final_winners)

    def as_rolloff(self, rows: pl.DataFrame) -> RollOff:
        """Return one roll-off's week, its teams ranked by pins, and whether it ends the season.

        `rows` has each of its teams' `week`, `team`, `pins` and `night`. It ends the season if no
        match is to come, and it was bowled on or after the latest week's night.
        """
        follows_latest_week = rows["night"][0] >= self.weeks_counted - 1
        return RollOff(
            places_by(rows, "pins"),
            ends_the_season=self.next_week is None and follows_latest_week,
            week=rows["week"][0],
        )

    def leaders_in(self, weeks: range) -> list[str]:
        """Return the team with the most points in these weeks, or all that are tied for most."""
        places = places_by(self.points.filter(is_in_weeks(weeks)), "points")
        return places[0] if places else []

    @property
    def firsts(self) -> dict[range, list[str]]:
        """Return the winner of each part of the season that is over, under the part's weeks.

        A list of several teams means that they are tied for first place.
        """
        return self.honours.winners

    @property
    def champion(self) -> str | None:
        """Return the team that has won the season, or None while there is none."""
        return self.honours.champion

    @cached_property
    def games_a_night(self) -> int:
        """Return how many games the league usually bowls in a night, or 0 before any is bowled.

        That is the commonest number of games in a team's night that has no problem. If there is no
        such night, as in a league with no teams, the bowlers' own nights are counted instead.
        """
        of_teams = self.results.filter("is_sound")["games"]
        of_bowlers = self.entries.group_by("week", "after", "bowler").len()["len"]
        return usual(of_teams) or usual(of_bowlers)

    @cached_property
    def bowlers(self) -> pl.DataFrame:
        """Return a row for each `bowler`, with their present `team` and their next `handicap`.

        `average_used` is the average that sets that handicap. `substitute` says that the bowler is
        only a substitute, `left` that they have left, and `to_come` that they have yet to join.

        If the sheet records handicaps and the league gives no formula, the next handicap cannot be
        worked out. Then `handicap` is the one from the bowler's last game.
        """
        book, options = self.book, self.book.options
        if book.roster is not None and book.has_teams:
            teams = teams_by_roster(book.roster, self.present_week)
            is_substitute_if_unlisted = True
        else:
            teams = teams_by_games(book.entries)
            is_substitute_if_unlisted = False
        last_used = pl.coalesce("handicap", "handicap_used").last()
        recorded = self.entries.filter(kind == "bowled").group_by("bowler").agg(recorded=last_used)
        table = pl.Series("bowler", book.entering.keys(), pl.String).to_frame()
        table = table.join(teams, "bowler", "left", maintain_order="left")
        table = table.join(recorded, "bowler", "left", maintain_order="left")

        averages = self.so_far.averages_in_use(options)[0, :-1]  # without the bowler `NONE`
        handicaps = handicaps_for(averages, table["recorded"].fill_null(0).to_numpy(), options)
        has_handicap = averages != NONE if options.handicap else table["recorded"].is_not_null()
        return table.select(
            "bowler",
            "team",
            pl.col("substitute").fill_null(is_substitute_if_unlisted),
            pl.col("left", "to_come").fill_null(False),
            average_used=pl.Series(averages, dtype=pl.Int64).replace(NONE, None),
            handicap=pl.when(pl.Series(has_handicap)).then(pl.Series(handicaps, dtype=pl.Int64)),
        )


def is_in_weeks(weeks: range) -> pl.Expr:
    """Return an expression that says whether a row's `week` is one of these weeks."""
    return week.is_between(weeks.start, weeks.stop - 1)


def teams_by_roster(roster: pl.DataFrame, now: int) -> pl.DataFrame:
    """Return each `bowler`'s `team` in the week `now`, as the roster has it.

    A bowler who changes teams has several rows on the roster. The row that covers this week is
    taken, or else the next to begin, or else the last to have ended. The columns `substitute`,
    `left` and `to_come` say whether that row has no team, has ended, or has yet to begin.
    """
    first, last = pl.col("first_week"), pl.col("last_week")
    rows = roster.with_columns(left=last < now, to_come=first > now, substitute=team.is_null())
    weeks_from_now = pl.max_horizontal(now - last, first - now, 0)
    best_first = rows.sort("left", weeks_from_now, "substitute", maintain_order=True)
    chosen = best_first.unique("bowler", keep="first")
    return chosen.select("bowler", "team", "substitute", "left", "to_come")


def teams_by_games(entries: pl.DataFrame) -> pl.DataFrame:
    """Return each `bowler` with the `team` for which they have the most games.

    This is for a league with no roster. A team for which the bowler was only a substitute is taken
    only if there is no other, and then the column `substitute` is true. Of teams with equal games,
    the one that the bowler was in last is taken. The columns `left` and `to_come` are always false,
    as only a roster says who has left or has yet to join.
    """
    rows = (
        entries.drop_nulls(SIDE)
        .group_by("bowler", "team")
        .agg(
            games=(kind != "blank").sum(),
            last_week=week.max(),
            substitute=pl.col("substitute").all(),
        )
    )
    best_last = rows.sort(~pl.col("substitute"), "games", "last_week", "team")
    chosen = best_last.unique("bowler", keep="last")
    return chosen.select("bowler", "team", "substitute", left=False, to_come=False)


def season_of(sheets: Sequence[Sheet], setup: Setup) -> Season:
    """Read a league's sheets, and return its season as it stands after the latest week.

    `sheets` are the files of scores. `setup` has the user's options, and any roster, schedule and
    adjustments.

    Problems and notes are added to the book's findings along the way.
    """
    book = audited(read_book(sheets, setup))
    all_entries, totals_before_night = credited(book)
    adjustments = read_adjustments(book)
    weeks = RealWeeks(book, all_entries, by_week_and_team(adjustments, book))
    weeks_in_calendar = len(book.calendar.names)

    # Pair every week first, since which week is the latest can depend on a position round's pairs.
    pairs = [weeks.pairs(number) for number in range(weeks_in_calendar)]
    matches = schedule_with_teams(book, pairs)
    latest = latest_week(book, matches)
    weeks_counted = 0 if latest is None else latest + 1
    last_night = weeks_counted - 1
    next_week = min(matches.filter(week >= weeks_counted)["week"], default=None)
    played = [weeks.played(number, last_night) for number in range(weeks_counted)]

    # Past the next week the pairs are not known yet, so the schedule keeps its places there.
    has_known_pairs = week <= (weeks_counted if next_week is None else next_week)
    to_come = matches.clear() if book.schedule is None else book.schedule.filter(~has_known_pairs)

    # A roll-off counts even after the latest week, if it comes before the next.
    is_rolloff = week.is_in(book.rolloffs)
    next_night = weeks_in_calendar if next_week is None else next_week
    has_come = (night < weeks_counted) | (is_rolloff & (night < next_night))
    check_order(book, all_entries.filter(~has_come), latest)
    entries_so_far = all_entries.filter(has_come)
    check_vacancies(entries_so_far, book)
    rolloffs = rolloffs_of(entries_so_far.filter(is_rolloff), book)
    bowled = entries_so_far.filter(kind == "bowled")
    entries = with_bowler_points(entries_so_far.filter(~is_rolloff), book, played)

    # Of the games that count, only a roll-off's can come after the latest week. Add those too.
    bowler_totals = with_rolloff_games(
        totals_before_night[weeks_counted], bowled.filter(night >= weeks_counted), book
    )
    team_totals = weeks.totals(stop=weeks_counted, by_night=last_night)
    season = Season(
        book=book,
        latest=latest,
        next_week=next_week,
        entries=entries,
        bowled=bowled,
        rolloffs=rolloffs,
        adjustments=adjustments,
        matches=pl.concat([matches.filter(has_known_pairs), to_come]),
        results=results_of(book, matches.filter(week < weeks_counted), entries, played),
        so_far=bowler_totals._replace(points=team_totals.points, team_pins=team_totals.team_pins),
        forecaster=Forecaster(book.history(bowled)),
    )
    check_pairs(both_ways(season.matches), book.findings)
    check_season(book, entries, matches, latest)
    note_unlikely_games(entries, season.forecaster, book.findings)
    note_idle_rolloffs(season)
    return season


def note_idle_rolloffs(season: Season) -> None:
    """Add a note to the findings for each roll-off that settles nothing.

    That happens, for example, when a mended score has undone the tie that it was bowled for.
    """
    if season.rolloffs.is_empty():
        return
    sides = season.book.sides.filter(week.is_in(season.honours.idle_rolloffs))
    season.book.findings.note(
        sides.unique("week", keep="first"),
        "the roll-off of week {week} settles nothing: its teams are not tied for a part that is "
        "over, and no championship is open",
    )
