"""Running a season: handicaps week by week, then the matches, and the audit of both."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pinset.bowlers.history import Sheet
from pinset.leagues import slips
from pinset.leagues.audit import Audit
from pinset.leagues.averages import Averages, Credit
from pinset.leagues.entries import usual
from pinset.leagues.matches import Result, results_of, unscheduled
from pinset.leagues.pairings import (
    Opponents,
    check_fixtures,
    check_sides,
    opponents_of,
    so_far_and_next,
)
from pinset.leagues.seasons import Season, season_of
from pinset.leagues.sides import hold_back_short_sides, note_odd_sides, sides_of
from pinset.options import Options, Points


@dataclass(frozen=True)
class League:
    season: Season
    points: Points
    averages: Averages
    results: list[Result]
    """In order of weeks. Empty if the sheet has no teams."""
    upcoming: Opponents
    """The schedule's next week."""
    audit: Audit

    @property
    def games_a_night(self) -> int:
        """For most teams; 0 before any has bowled."""
        return usual(len(result.side.games) for result in self.results if result.side)


def count_games(season: Season, averages: Averages) -> list[Credit]:
    by_week = defaultdict(list)
    for entry in season.entries:
        by_week[entry.week].append(entry)
    return [game for week in season.weeks for game in averages.count_week(by_week[week])]


def run_league(sheets: Sequence[Sheet], options: Options) -> League:
    audit, points, formula = Audit(), options.points, options.handicap
    season = season_of(sheets, options, audit)
    entries, order = season.entries, {week: index for index, week in enumerate(season.weeks)}
    is_recorded = any(e.handicap is not None or e.handicap_game is not None for e in entries)
    averages = Averages(formula, options.establish, is_recorded, audit)
    sides = sides_of(entries, count_games(season, averages))
    if formula and any(entry.kind == "bad" for entry in entries):
        audit.assumptions.append("mending a bad row may change the handicaps of later weeks too")

    opponents, upcoming, results = None, Opponents(), list[Result]()
    if season.fixtures is not None:
        scheduled = opponents_of(season.fixtures)
        opponents, upcoming = so_far_and_next(scheduled, sides, order)
        check_sides(scheduled, sides, audit, has_schedule=options.schedule is not None)
        check_fixtures(opponents, sides, audit)
        results += unscheduled(sides, scheduled)
    placed = [side for when, side in sides.items() if opponents is None or when in opponents]
    note_odd_sides(placed, audit)
    hold_back_short_sides(placed, entries)
    results = [*results_of(sides, opponents, points, audit), *results]
    results.sort(key=lambda result: order[result.week])

    slips.note_names(entries, audit, of_teams=False)
    if options.schedule is None:
        slips.note_names(entries, audit, of_teams=True)
    slips.note_unlikely_games(entries, season.forecaster, audit)
    return League(season, points, averages, results, upcoming, audit)
