"""The weeks to come, bowled many times over through the code that gives the real points.

Start reading at `simulated`.

A place is one position in one team's line-up. Who fills it differs from one simulated season to
the next. So `play_week` is given places instead of bowlers. Before a night, each place takes its
occupant's games and pins, and afterwards it hands them back with the night's games added.

The arrays' memory order and types are chosen for speed, as `points` explains.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import mode
from typing import NamedTuple

import numpy as np
import polars as pl

from pinset.bowlers.forecast import draw_levels
from pinset.bowlers.handicaps import NONE
from pinset.bowlers.model import Places
from pinset.counting.chances import Floats
from pinset.errors import past_limit
from pinset.leagues.lineups import (
    NO_ODDS,
    Membership,
    Occupant,
    Turnout,
    membership_in,
    updated_turnout,
)
from pinset.leagues.play import Lineups, SoFar, Week, play_week
from pinset.leagues.points import Bools, Ints
from pinset.leagues.season import Season
from pinset.options import Options

SEASONS = 2_000
"""How many seasons are simulated. A chance then has a standard error of about 0.01 at most."""
SEED = 0
"""It is fixed, so that the same book always gives the same odds."""
MOST_GAMES_TO_COME = 200_000
"""The limit for odds. A league of 240 teams of five has 130,000 games in a season."""
ENTRIES_A_BATCH = 200_000
"""Seasons times a week's entries: few enough to stay in the processor's cache."""


class Choices(NamedTuple):
    """Who may fill each place in a week's line-ups, by their numbers in `Occupants`.

    A place is one position in one team's line-up.
    """

    team: Ints
    """[place]: the number of the team whose place it is."""
    position: Ints
    """[place]: its position in that team's line-up, from 0."""
    is_bowled: Bools
    """[place]: someone bowls there in at least one of the team's line-ups."""
    by_lineup: Ints
    """[place, line-up]: the occupant. A team with fewer line-ups has `NONE` for the rest."""
    new_faces: Ints
    """The occupants who may stand in for any team."""
    new_face_rate: float
    """The chance that a given place is taken by one of those stand-ins."""


class WeekToCome(NamedTuple):
    """A week that is ready to be simulated: its matches, and who may bowl in them."""

    week: Week
    """Its entries have no scores yet, and the `bowler` of each is the number of its place."""
    choices: Choices


class Occupants(NamedTuple):
    """Everyone who may fill a place in a line-up, as arrays with an item for each `Occupant`."""

    bowler: Ints
    """The bowler's number, or `NONE` for an absentee or a vacancy, whose games count for no one."""
    handicap: Ints
    score: Ints
    """What each game counts for if it is not bowled, and otherwise `NONE`."""
    average: Ints
    """What sets the handicap of a game that is not bowled, and otherwise `NONE`."""


def choices_of(turnout: Turnout, teams: Sequence[str], numbers: dict[Occupant, int]) -> Choices:
    """Return who may fill each position of each team, as arrays that a simulation can draw from.

    `turnout` has each team's past line-ups, and any stand-ins. `numbers` gives each occupant's
    number, and is changed in place: an occupant who is not yet in it is added.

    A team's positions are those of its latest line-up of the usual size. If another line-up has no
    one in a position, the occupant from that latest line-up fills it.
    """

    def numbered(occupants: Iterable[Occupant]) -> list[int]:
        """Return each occupant's number. One who has no number yet is given the next."""
        return [numbers.setdefault(occupant, len(numbers)) for occupant in occupants]

    most_lineups = max(map(len, turnout.lineups.values()), default=1)
    of_team = []
    positions = []
    is_bowled = []
    by_lineup = []
    for team, name in enumerate(teams):
        lineups = [lineup.occupants for lineup in turnout.lineups.get(name, [])]
        if not lineups:
            continue
        size = mode(map(len, lineups))
        usual = next(lineup for lineup in lineups if len(lineup) == size)
        for position, regular in usual.items():
            occupants = [lineup.get(position, regular) for lineup in lineups]
            of_team.append(team)
            positions.append(position - 1)
            is_bowled.append(any(occupant.score is None for occupant in occupants))
            by_lineup.append(numbered(occupants) + [NONE] * (most_lineups - len(lineups)))
    return Choices(
        np.array(of_team, np.int32),
        np.array(positions, np.int32),
        np.array(is_bowled, bool),
        np.array(by_lineup, np.int32).reshape(-1, most_lineups),
        np.array(numbered(turnout.new_faces), np.int32),
        turnout.new_face_rate,
    )


def entries_of(choices: Choices, games: int) -> Lineups:
    """Return a night's entries, with no scores yet: one for each of the `games` in each place.

    A place is one position in one team's line-up, and `choices` lists them all. The `bowler` of an
    entry is the number of its place, since who fills it has yet to be drawn.
    """
    place = np.arange(len(choices.team), dtype=np.int32).repeat(games)
    unwritten = np.full_like(place, NONE)
    return Lineups(
        bowler=place,
        team=choices.team[place],
        position=choices.position[place],
        game=np.tile(np.arange(games, dtype=np.int32), len(choices.team)),
        is_bowled=choices.is_bowled[place],
        average=unwritten,
        handicap=np.zeros_like(place),
        handicap_game=unwritten,
        score=unwritten[None],
    )


def weeks_to_come(
    season: Season, turnout: Turnout, numbers: Sequence[int]
) -> tuple[list[WeekToCome], Occupants]:
    """Return some weeks ready to be simulated, and all the occupants of their line-ups.

    `numbers` are the weeks' indexes in the calendar. `turnout` has the line-ups that each team may
    repeat. They are updated for the roster of each week, and a week that is past gets the present
    roster. A schedule with too many games to simulate is refused.
    """
    book = season.book
    weeks = []
    occupants: dict[Occupant, int] = {}
    by_membership: dict[Membership, Choices] = {}
    for number in numbers:
        membership = membership_in(season, max(number, season.present_week))
        if membership not in by_membership:
            updated = updated_turnout(turnout, membership, season)
            by_membership[membership] = choices_of(updated, book.teams, occupants)
        choices = by_membership[membership]
        is_playing = book.is_playing[number]
        entries = entries_of(choices, season.games_a_night)
        if len(numbers) * len(entries.game) > MOST_GAMES_TO_COME:
            raise past_limit("for odds, the schedule", MOST_GAMES_TO_COME, "games to come", NO_ODDS)
        has_lineup = np.isin(np.arange(len(book.teams)), choices.team)
        week = Week(
            lineups=entries,
            matches=book.matches[number],
            is_sound=has_lineup & is_playing,
            is_playing=is_playing,
            is_restart=number in book.restarts,
        )
        weeks.append(WeekToCome(week, choices))
    return weeks, as_arrays(list(occupants), list(book.entering))


def as_arrays(occupants: Sequence[Occupant], bowlers: Sequence[str]) -> Occupants:
    """Return the occupants' fields as arrays, with an item for each occupant in turn.

    A bowler's name becomes its index in `bowlers`. An absentee or a vacancy has `NONE` for its
    bowler, and any missing figure is `NONE` too.
    """

    def column(figures: Iterable[int | None]) -> Ints:
        """Return the figures as an array, with `NONE` for each that is missing."""
        return np.array([NONE if figure is None else figure for figure in figures], np.int32)

    numbers: dict[str | None, int] = {name: number for number, name in enumerate(bowlers)}
    return Occupants(
        bowler=column(numbers[each.bowler] if each.score is None else None for each in occupants),
        handicap=column(each.handicap for each in occupants),
        score=column(each.score for each in occupants),
        average=column(each.average for each in occupants),
    )


def draw_habits(choices: Choices, teams: int, seasons: int, rng: np.random.Generator) -> Floats:
    """Draw how often each team uses each of its past line-ups, in each simulated season.

    `choices` holds those line-ups. The result holds cumulative shares, over [line-up, team,
    season]. So 0.5, 0.8 and 1 mean that a team uses its three line-ups on 50%, 30% and 20% of its
    nights.

    A few nights do not prove a team's habits, so each season draws its own. Every split of the
    nights among the line-ups is equally likely. This method is called the Bayesian bootstrap.
    """
    is_on_record = np.ones((choices.by_lineup.shape[1], teams, 1), bool)
    is_on_record[:, choices.team, 0] = choices.by_lineup.T != NONE
    weights = rng.standard_exponential((len(is_on_record), teams, seasons)) * is_on_record
    running = weights.cumsum(axis=0)
    return np.asarray(running / running[-1])


def draw_occupants(choices: Choices, habits: Floats, rng: np.random.Generator) -> Ints:
    """Draw who fills each place in the line-ups on one night of each simulated season.

    The result has their numbers in `Occupants`, over [place, season]. A place is one position in
    one team's line-up. Each team picks one of its line-ups by its `habits`, which are cumulative
    shares over [line-up, team, season]. Then each place in which someone bowls may go to a stand-in
    instead.
    """
    # The number of cumulative shares that a random number reaches is the line-up that it picks.
    lineup = (rng.random(habits.shape[1:]) >= habits).sum(axis=0, dtype=np.int32)
    chosen = np.take_along_axis(choices.by_lineup, lineup[choices.team], axis=1)
    if choices.new_face_rate:
        is_new = rng.random(chosen.shape, np.float32) < choices.new_face_rate
        is_new &= choices.is_bowled[:, None]
        chosen[is_new] = rng.choice(choices.new_faces, is_new.sum())
    return chosen


def simulated(
    season: Season,
    weeks: Sequence[WeekToCome],
    occupants: Occupants,
    beliefs: Floats,
    options: Options,
) -> Ints:
    """Bowl these weeks `SEASONS` times, and return the teams' final points, over [season, team].

    Each simulated season goes on from the real one's totals. The points are in parts of a point.

    `weeks` has each week's matches and possible line-ups. `occupants` lists every bowler, absentee
    and vacancy that may be in those line-ups. `beliefs` has the chance that each bowler has each
    level of skill, over [bowler, level], and each season draws its levels from it.
    """
    rng = np.random.default_rng(SEED)
    entries_a_week = len(weeks[0].week.lineups.bowler)
    seasons_a_batch = max(1, ENTRIES_A_BATCH // max(1, entries_a_week))
    levels = draw_levels(beliefs, SEASONS, rng)
    batches = np.split(levels, range(seasons_a_batch, SEASONS, seasons_a_batch))
    simulate = partial(simulate_batch, season, weeks, occupants, options)
    with ThreadPoolExecutor(pl.thread_pool_size()) as threads:
        return np.concatenate(list(threads.map(simulate, batches, rng.spawn(len(batches)))))


def simulate_batch(
    season: Season,
    weeks: Sequence[WeekToCome],
    occupants: Occupants,
    options: Options,
    levels: Places,
    rng: np.random.Generator,
) -> Ints:
    """Simulate the weeks to come for a batch of seasons, and return the teams' final points.

    The points are in parts of a point, over [season, team], and include those already won. `levels`
    holds each bowler's level of skill in each simulated season, over [season, bowler]. `weeks` has
    each week's matches and possible line-ups. `occupants` lists every bowler, absentee and vacancy
    that may be in those line-ups.

    Each week draws who turns out, draws their scores, and then scores the night with `play_week`.
    That function is given places instead of bowlers. A place is one position in one team's line-up,
    and it has different occupants in different seasons.
    """
    seasons = len(levels)
    real = season.so_far
    really_bowls = occupants.bowler != NONE
    entering = np.where(really_bowls, real.entering[0, occupants.bowler], occupants.average)
    # These three are over [occupant, season], and `take` and `put` index them as flat arrays.
    occupant_levels = np.ascontiguousarray(levels.T[occupants.bowler])
    games = real.games.T[occupants.bowler].repeat(seasons, axis=1)
    pins = real.pins.T[occupants.bowler].repeat(seasons, axis=1)
    # Every season starts from the real totals. Repeating the transpose gives Fortran's order.
    so_far = SoFar._make(totals.T.repeat(seasons, axis=1).T for totals in real)
    habits = draw_habits(weeks[0].choices, len(season.book.teams), seasons, rng)

    for week, choices in weeks:
        # These three are over [place, season]. `np.intp` saves each `take` a conversion.
        chosen = draw_occupants(choices, habits, rng).astype(np.intp)
        cells = chosen * seasons + np.arange(seasons)  # in the flat arrays of occupants
        is_bowler = really_bowls.take(chosen)

        # Draw a score for every entry, and then give absentees and vacancies their fixed ones.
        place = week.lineups.bowler
        scores = season.forecaster.draw_night(occupant_levels.take(cells).T, place, rng)
        np.copyto(scores.T, occupants.score.take(chosen)[place], where=~is_bowler[place])
        entries = week.lineups._replace(score=scores)
        if season.book.uses_recorded_handicaps:
            entries = entries._replace(handicap=occupants.handicap.take(chosen)[place].T)

        # Each place takes its occupant's totals for the night, and hands them back afterwards.
        so_far = so_far._replace(
            entering=entering.take(chosen).T, games=games.take(cells).T, pins=pins.take(cells).T
        )
        so_far = play_week(so_far, week._replace(lineups=entries), options).so_far
        games.put(cells, so_far.games.T * is_bowler)
        pins.put(cells, so_far.pins.T * is_bowler)
    return so_far.points
