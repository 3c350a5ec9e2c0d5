"""The weeks to come, bowled many times over through the code that gives the real points.

Who fills a place differs from one simulated season to the next. So a week is played by places:
each takes its occupant's average for the night, and hands back the games that it bowled.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import mode
from typing import NamedTuple

import numpy as np
import polars as pl

from pinset.bowlers.forecast import draw_levels
from pinset.bowlers.handicaps import NONE
from pinset.bowlers.model import Places
from pinset.counting.chances import Floats
from pinset.errors import past_limit
from pinset.leagues.lineups import NO_ODDS, Occupant, Roll, Turnout, roll_in, under_roll
from pinset.leagues.play import Lineups, SoFar, Week, play_week
from pinset.leagues.points import Bools, Ints
from pinset.leagues.season import Season
from pinset.options import Options

SEASONS, SEED = 2_000, 0
MOST_GAMES_TO_COME = 200_000
"""For odds. A league of 240 teams of five has 130,000 games in a season."""
ENTRIES_A_BATCH = 200_000
"""Seasons times a week's entries: few enough to stay in the processor's cache."""


class Choices(NamedTuple):
    """Who may fill each place of a week, by their numbers among the occupants."""

    team: Ints
    """[place]"""
    position: Ints
    """[place], from 0."""
    is_bowled: Bools
    """[place]: someone bowls there in at least one of the team's line-ups."""
    by_lineup: Ints
    """[place, line-up]. A team with fewer line-ups than others has `NONE` for the rest."""
    new_faces: Ints
    new_face_rate: float


class WeekToCome(NamedTuple):
    week: Week
    """Its entries have no scores yet, and the `bowler` of each is the number of its place."""
    choices: Choices


class Occupants(NamedTuple):
    """All who may fill a place, each an item of these arrays."""

    bowler: Ints
    """`NONE` for an absentee or a vacancy, whose games count for no average."""
    handicap: Ints
    score: Ints
    average: Ints


def choices_of(turnout: Turnout, teams: Sequence[str], numbers: dict[Occupant, int]) -> Choices:
    """Return a turnout as arrays. An occupant who is not yet in `numbers` is added there.

    A team's places are those of its latest line-up of the usual size.
    """

    def numbered(occupants: Iterable[Occupant]) -> list[int]:
        return [numbers.setdefault(occupant, len(numbers)) for occupant in occupants]

    most = max(map(len, turnout.lineups.values()), default=1)
    of_team, positions, is_bowled, by_lineup = [], [], [], []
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
            by_lineup.append(numbered(occupants) + [NONE] * (most - len(lineups)))
    return Choices(
        np.array(of_team, np.int32),
        np.array(positions, np.int32),
        np.array(is_bowled, bool),
        np.array(by_lineup, np.int32).reshape(-1, most),
        np.array(numbered(turnout.new_faces), np.int32),
        turnout.new_face_rate,
    )


def entries_of(choices: Choices, games: int) -> Lineups:
    """Return an entry for each game in each place."""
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
    """Return these weeks, each under the roster of its time, and all who may bowl in them."""
    book, weeks = season.book, []
    occupants: dict[Occupant, int] = {}
    by_roll: dict[Roll, Choices] = {}
    for number in numbers:
        roll = roll_in(season, max(number, season.present_week))
        if roll not in by_roll:
            by_roll[roll] = choices_of(under_roll(turnout, roll, season), book.teams, occupants)
        choices, is_playing = by_roll[roll], book.is_playing[number]
        entries = entries_of(choices, season.games_a_night)
        if len(numbers) * len(entries.game) > MOST_GAMES_TO_COME:
            raise past_limit("for odds, the schedule", MOST_GAMES_TO_COME, "games to come", NO_ODDS)
        is_sound = np.isin(np.arange(len(book.teams)), choices.team) & is_playing
        week = Week(entries, book.matches[number], is_sound, is_playing, number in book.restarts)
        weeks.append(WeekToCome(week, choices))
    return weeks, as_arrays(list(occupants), list(book.entering))


def as_arrays(occupants: Sequence[Occupant], bowlers: Sequence[str]) -> Occupants:
    def column(figures: Iterable[int | None]) -> Ints:
        return np.array([NONE if figure is None else figure for figure in figures], np.int32)

    numbers: dict[str | None, int] = {name: number for number, name in enumerate(bowlers)}
    return Occupants(
        bowler=column(numbers[each.bowler] if each.score is None else None for each in occupants),
        handicap=column(each.handicap for each in occupants),
        score=column(each.score for each in occupants),
        average=column(each.average for each in occupants),
    )


def draw_habits(choices: Choices, teams: int, seasons: int, rng: np.random.Generator) -> Floats:
    """Return how often each team uses each line-up, as running shares over [line-up, team, season].

    A few nights do not prove a team's habits, so each season draws its own. Any shares are as
    likely as any others, which is the Bayesian bootstrap.
    """
    is_on_record = np.ones((choices.by_lineup.shape[1], teams, 1), bool)
    is_on_record[:, choices.team, 0] = choices.by_lineup.T != NONE
    weights = rng.standard_exponential((len(is_on_record), teams, seasons)) * is_on_record
    running = weights.cumsum(axis=0)
    return np.asarray(running / running[-1])


def draw_occupants(choices: Choices, habits: Floats, rng: np.random.Generator) -> Ints:
    """Return who fills each place on one night, over [place, season]."""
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
    """Return the points at the end of these weeks, over [season, team].

    `beliefs` has the chance of each level, over [bowler, level].
    """
    now, bowls = season.so_far, occupants.bowler != NONE
    entering = np.where(bowls, now.entering[0, occupants.bowler], occupants.average)

    def batch(levels: Places, rng: np.random.Generator) -> Ints:
        seasons = len(levels)
        # These three are over [occupant, season], so that `take` and `put` read them flat.
        own_levels = np.ascontiguousarray(levels.T[occupants.bowler])
        games = now.games.T[occupants.bowler].repeat(seasons, axis=1)
        pins = now.pins.T[occupants.bowler].repeat(seasons, axis=1)
        so_far = SoFar._make(figure.T.repeat(seasons, axis=1).T for figure in now)
        habits = draw_habits(weeks[0].choices, len(season.book.teams), seasons, rng)
        for week, choices in weeks:
            # Each `take` would otherwise convert these numbers again.
            chosen = draw_occupants(choices, habits, rng).astype(np.intp)
            place = week.lineups.bowler
            cells, is_bowler = chosen * seasons + np.arange(seasons), bowls.take(chosen)
            scores = season.forecaster.draw_night(own_levels.take(cells).T, place, rng)
            np.copyto(scores.T, occupants.score.take(chosen)[place], where=~is_bowler[place])
            entries = week.lineups._replace(score=scores)
            if season.book.uses_recorded_handicaps:
                entries = entries._replace(handicap=occupants.handicap.take(chosen)[place].T)
            so_far = so_far._replace(
                entering=entering.take(chosen).T, games=games.take(cells).T, pins=pins.take(cells).T
            )
            so_far = play_week(so_far, week._replace(lineups=entries), options).so_far
            games.put(cells, so_far.games.T * is_bowler)
            pins.put(cells, so_far.pins.T * is_bowler)
        return so_far.points

    rng = np.random.default_rng(SEED)
    size = max(1, ENTRIES_A_BATCH // max(1, len(weeks[0].week.lineups.bowler)))
    levels = np.split(draw_levels(beliefs, SEASONS, rng), range(size, SEASONS, size))
    with ThreadPoolExecutor(pl.thread_pool_size()) as threads:
        return np.concatenate(list(threads.map(batch, levels, rng.spawn(len(levels)))))
