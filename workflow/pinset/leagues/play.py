"""Playing one week, in the real season or in many simulated ones at once.

The rules for averages follow the United States Bowling Congress's playing rules 100, 108 and 112.
"""

from typing import NamedTuple

import numpy as np

from pinset.bowlers.handicaps import NONE, averages_in_use, handicaps_for
from pinset.errors import past_limit
from pinset.leagues.points import (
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
    is_playing: Bools
    """For each team. One that is not has no place in a position round."""
    is_restart: bool
    is_make_up: bool = False
    """Only the teams in its matches count. The others bowl to give the week's ranks."""
    adjusted: Ints | int = 0
    """For each team, the week's adjustments in parts of a point. A make-up has none."""


class SoFar(NamedTuple):
    """Over [season, bowler], with one more for `NONE`; then over [season, team], for this part."""

    entering: Ints
    games: Ints
    pins: Ints
    points: Ints
    team_pins: Ints

    def averages_in_use(self, options: Options) -> Ints:
        return averages_in_use(self.entering, self.games, self.pins, options)

    def standings(self, is_playing: Bools | bool = True) -> Ints:
        """The teams in order: by points, then by pins with handicap, then by name. Those that are
        not playing come last, each as `NONE`."""
        is_out = np.broadcast_to(np.logical_not(is_playing), self.points.shape)
        order = np.lexsort((-self.team_pins, -self.points, is_out)).astype(np.int32)
        return np.where(np.take_along_axis(is_out, order, 1), NONE, order)


class Credits(NamedTuple):
    """What each entry counts for its team, over [season, entry]."""

    scratch: Ints
    average: Ints
    """`NONE` for a vacancy, whose score serves as its average."""
    handicap: Ints


class Played(NamedTuple):
    plays: Bools
    """[season, team, game]: it is there, and not forfeited."""
    is_decided: Bools
    """[season, team]: it has the points of its match or bye."""
    won: Won
    rank_points: Ints
    so_far: SoFar


def play_week(so_far: SoFar, week: Week, options: Options) -> Played:
    """A week that is all bowled on its own night."""
    then = with_games(so_far, week.lineups)
    credits = credits_for(week.lineups, so_far, then, options)
    return settled(so_far if week.is_make_up else then, week, credits, options)


def settled(so_far: SoFar, week: Week, credits: Credits, options: Options) -> Played:
    teams = len(week.is_sound)
    opponents, has_match = opponents_in(pairs_of(week.matches, so_far, week.is_playing), teams)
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
    adjusted = 0 if week.is_make_up else week.adjusted
    then = so_far._replace(
        points=so_far.points * goes_on + won.points * is_decided + ranked + adjusted,
        team_pins=so_far.team_pins * goes_on + series * (has_match | (not week.is_make_up)),
    )
    return Played(ours.plays, is_decided, won, ranked, then)


def pairs_of(matches: Ints, so_far: SoFar, is_playing: Bools) -> Ints:
    """A side is a team's number, or else a place in the standings after those, or else a bye.

    With no place among them, one row serves for every season.
    """
    seasons, teams = so_far.points.shape
    if (matches < teams).all():
        return matches[None].astype(np.int32)
    named = np.tile(np.arange(teams, dtype=np.int32), (seasons, 1))
    sides = np.hstack([named, so_far.standings(is_playing), np.full((seasons, 1), NONE, np.int32)])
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


def credits_for(lineups: Lineups, before: SoFar, then: SoFar, options: Options) -> Credits:
    """A newcomer with no average goes by the night's own. An absentee with none is a vacancy."""
    averages = before.averages_in_use(options)
    if (averages[:, lineups.bowler[lineups.is_bowled]] == NONE).any():
        averages = np.where(averages == NONE, then.averages_in_use(options), averages)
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
