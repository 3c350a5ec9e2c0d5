"""Playing one week, in the real season or in many simulated ones at once.

Start reading at `play_week`. Teams and bowlers are known here by their numbers in the book's
lists, from 0, and `NONE` stands for no team, no bowler or no figure.

The arrays keep Fortran's memory order ("F") and 32-bit integers for speed, as `points` explains.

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
    games_held,
    match_points,
    of_opponents,
    position_scores,
    rank_points,
    team_scores,
    total,
)
from pinset.options import Options

MOST_PLACES = 1_000_000
"""The limit on teams times the longest line-up, which sets the size of a night's arrays."""


class Lineups(NamedTuple):
    """The entries of one week, as arrays with an item for each entry."""

    bowler: Ints
    """`NONE` for a placeholder, such as Vacant."""
    team: Ints
    """`NONE` if the game counts for no team."""
    position: Ints
    """The place in the line-up, from 0."""
    game: Ints
    """The game's number in its night, from 0."""
    is_bowled: Bools
    """False for an absence, a vacancy or a forfeit."""
    average: Ints
    """The average that the sheet records, or `NONE`. Only a placeholder's is used."""
    handicap: Ints
    """The handicap that the sheet records, or 0."""
    handicap_game: Ints
    """The score with handicap that the sheet records, or `NONE`."""
    score: Ints
    """The scratch score, over [season, entry]. It is `NONE` where the sheet gives none."""


class Week(NamedTuple):
    """All that is needed to score one week: its entries, its matches and each team's state."""

    lineups: Lineups
    matches: Ints
    """A row for each match, with its home and away side numbered as `pairs_of` describes."""
    is_sound: Bools
    """[team]: its night is filled in and has no problem. Otherwise its match gets no points."""
    is_playing: Bools
    """[team]: it has joined and not withdrawn. Otherwise it has no place in a position round."""
    is_restart: bool
    """The teams' points and pins start again from 0 in this week."""
    is_make_up: bool = False
    """Only the teams in `matches` gain anything. The others bowl just to give the week's ranks."""
    adjusted: Ints | int = 0
    """[team]: the week's adjustments, in parts of a point. A make-up has none."""


class SoFar(NamedTuple):
    """A league's running totals at one moment: the bowlers' games, and the teams' points.

    The first three arrays are over [season, bowler]. In the real season they have one more column
    at the end, which the bowler `NONE` reads. The last two arrays are over [season, team], and
    cover only the present part of the season.
    """

    entering: Ints
    """Each bowler's entering average, or `NONE`."""
    games: Ints
    pins: Ints
    points: Ints
    """In parts of a point."""
    team_pins: Ints
    """With handicap."""

    def averages_in_use(self, options: Options) -> Ints:
        """Return the average that sets each bowler's next handicap, over [season, bowler].

        It is the entering average until the bowler has enough games, and then the average of this
        season's games. A bowler with no entering average and no games gets `NONE`.
        """
        return averages_in_use(self.entering, self.games, self.pins, options)

    def standings(self, is_playing: Bools | bool = True) -> Ints:
        """Return the teams' numbers from first place down, over [season, place].

        Teams rank by points, then by pins with handicap, and then by name.
        Teams for which `is_playing` is false come last, each as `NONE`.
        """
        is_out = np.broadcast_to(np.logical_not(is_playing), self.points.shape)
        order = np.lexsort((-self.team_pins, -self.points, is_out)).astype(np.int32)
        return np.where(np.take_along_axis(is_out, order, axis=1), NONE, order)


class Credits(NamedTuple):
    """What each entry counts for its team, over [season, entry]."""

    scratch: Ints
    average: Ints
    """`NONE` for a vacancy, whose score serves as its average."""
    handicap: Ints


class Played(NamedTuple):
    """The outcome of one week: what each team won, and the league's totals afterwards."""

    plays: Bools
    """[season, team, game]: the team has entries in this game, and does not forfeit it."""
    is_decided: Bools
    """[season, team]: the team's match or bye gives points. Only then does `won` count."""
    won: Won
    rank_points: Ints
    """[season, team]: the parts of a point for the rank of the team's series in the week."""
    so_far: SoFar


def play_week(so_far: SoFar, week: Week, options: Options) -> Played:
    """Score a week whose games are all bowled on one night, and return its outcome.

    `so_far` holds the league's totals before that night. The outcome has what each team won, and
    the totals afterwards.

    A week with `is_make_up` simulates a postponed match. Its games are not added to the bowlers'
    totals.
    """
    after_night = with_games(so_far, week.lineups)
    credits = credits_for(week.lineups, so_far, after_night, options)
    return settle_week(so_far if week.is_make_up else after_night, week, credits, options)


def settle_week(so_far: SoFar, week: Week, credits: Credits, options: Options) -> Played:
    """Decide a week's matches, and return what each team won, with the league's totals afterwards.

    `so_far` holds the totals to which the teams' points and pins are added. `credits` has the
    scratch score, average and handicap of each of the week's entries.

    A match is decided only if both teams' nights are sound and have the same games. A bye is
    decided only if the league gives points for byes.
    """
    teams = len(week.is_sound)
    pairs = pairs_of(week.matches, so_far, week.is_playing)
    opponents, has_match = opponents_in(pairs, teams)
    sides = sides_of(week.lineups, credits, teams)
    positions = position_scores(sides, options)
    won = match_points(sides, positions, opponents, options)

    is_held = games_held(sides)
    has_same_games = (is_held == of_opponents(is_held, opponents)).all(axis=-1)
    is_opponent_ready = week.is_sound[opponents] & has_same_games
    has_bye = opponents == NONE
    is_ready = has_match & week.is_sound & (has_bye | is_opponent_ready)
    is_decided = is_ready & (~has_bye | (options.bye != "none"))

    scores = team_scores(positions)
    series = total(scores.pins) * week.is_sound
    is_ranked = week.is_sound & scores.plays.any(axis=-1)
    points_for_rank = rank_points(series, is_ranked, options)
    # A team whose match waits must wait for these points too, unless the week has no matches.
    points_for_rank *= is_ready | (len(week.matches) == 0)

    # Multiplying a figure by one of these flags keeps it where the flag is true, and else gives 0.
    keeps_totals = not week.is_restart
    adjusted = 0 if week.is_make_up else week.adjusted
    series_counts = has_match | (not week.is_make_up)
    after_week = so_far._replace(
        points=so_far.points * keeps_totals + won.points * is_decided + points_for_rank + adjusted,
        team_pins=so_far.team_pins * keeps_totals + series * series_counts,
    )
    return Played(scores.plays, is_decided, won, points_for_rank, after_week)


def pairs_of(matches: Ints, so_far: SoFar, is_playing: Bools) -> Ints:
    """Return the two teams of each match, over [season, match, home or away].

    `matches` has a row of two numbers for each match. With eight teams, 0 to 7 are the teams,
    8 to 15 are first to eighth place in the standings of `so_far`, and `NONE` is a bye. Each place
    is replaced by the team that holds it, among the teams for which `is_playing` is true.

    If no match names a place, the result has one row, which serves for every season.
    """
    seasons, teams = so_far.points.shape
    if (matches < teams).all():
        return matches[None].astype(np.int32)
    named_teams = np.tile(np.arange(teams, dtype=np.int32), (seasons, 1))
    bye = np.full((seasons, 1), NONE, np.int32)
    team_by_number = np.hstack([named_teams, so_far.standings(is_playing), bye])
    return team_by_number[:, matches]


def opponents_in(pairs: Ints, teams: int) -> tuple[Ints, Bools]:
    """Return each team's opponent, and whether the team has a proper match, over [season, team].

    `pairs` holds the two teams' numbers in each match, over [season, match, home or away], and
    `teams` is the number of teams. The opponent is `NONE` for a team with a bye or no match. A
    match or a bye is proper if no team in it is in another match too.
    """
    seasons = np.arange(len(pairs))[:, None]
    home, away = np.moveaxis(pairs, -1, 0)
    shape = (len(pairs), teams + 1)  # `NONE` reads and writes the extra column
    opponents = np.full(shape, NONE, np.int32)
    opponents[seasons, home] = away
    opponents[seasons, away] = home
    appearances = np.zeros(shape, np.int32)
    np.add.at(appearances, (seasons[..., None], pairs), 1)
    appearances[:, NONE] = 1  # any number of teams may have a bye
    has_match = (appearances == 1) & (appearances[seasons, opponents] == 1)
    return np.asfortranarray(opponents[:, :teams]), np.asfortranarray(has_match[:, :teams])


def with_games(so_far: SoFar, lineups: Lineups) -> SoFar:
    """Return the totals with these entries' bowled games added to the bowlers' games and pins."""
    games = so_far.games.copy("F")
    pins = so_far.pins.copy("F")
    # `+=` adds only once to a repeated index. Within one game, no bowler is repeated.
    for game in np.unique(lineups.game):
        bowled = lineups.is_bowled & (lineups.game == game)
        games[:, lineups.bowler[bowled]] += 1
        pins[:, lineups.bowler[bowled]] += lineups.score[:, bowled]
    return so_far._replace(games=games, pins=pins)


def credits_for(lineups: Lineups, before: SoFar, after: SoFar, options: Options) -> Credits:
    """Return the scratch score, average and handicap that each entry of a night counts with.

    `before` and `after` are the bowlers' totals without and with the night's games.

    An absentee with no written score gets their average less `options.absent_less`.
    An absentee with no average is a vacancy, and gets the vacancy score unless one is written.
    The handicap comes from the league's formula, or else from what the sheet records.
    """
    average = averages_for(lineups, before, after, options)
    is_vacancy = average == NONE

    scratch = lineups.score.copy("F")
    is_unwritten = lineups.score[0] == NONE
    absentee_score = np.maximum(average[:, is_unwritten] - options.absent_less, 0)
    scratch[:, is_unwritten] = np.where(
        is_vacancy[:, is_unwritten], options.vacancy_score or 0, absentee_score
    )

    # A sheet records a handicap either by itself, or within a score with handicap.
    has_handicap_game = lineups.handicap_game != NONE
    recorded = np.where(has_handicap_game, lineups.handicap_game - scratch[0], lineups.handicap)
    handicap = handicaps_for(np.where(is_vacancy, scratch, average), recorded, options)
    return Credits(scratch, average, np.broadcast_to(handicap, scratch.shape))


def averages_for(lineups: Lineups, before: SoFar, after: SoFar, options: Options) -> Ints:
    """Return the average that applies to each entry of a night, over [season, entry].

    `lineups` holds the entries. `before` and `after` are the bowlers' totals without and with the
    night's games. A bowler goes by their average before the night. A newcomer has none, and goes by
    the one after it. A placeholder, such as Vacant, goes by the average on the sheet. An entry with
    no average gets `NONE`.
    """
    by_bowler = before.averages_in_use(options)
    has_newcomer = (by_bowler[:, lineups.bowler[lineups.is_bowled]] == NONE).any()
    if has_newcomer:
        by_bowler = np.where(by_bowler == NONE, after.averages_in_use(options), by_bowler)
    by_entry = by_bowler[:, lineups.bowler]
    is_placeholder = lineups.bowler == NONE
    by_entry[:, is_placeholder] = lineups.average[is_placeholder]
    return by_entry


def sides_of(lineups: Lineups, credits: Credits, teams: int) -> Sides:
    """Arrange a week's entries and their credits in arrays over [season, team, position, game].

    `teams` is the number of teams. An entry that counts for no team is left out.
    """
    counted = np.flatnonzero(lineups.team != NONE)
    team = lineups.team[counted]
    position = lineups.position[counted]
    game = lineups.game[counted]
    positions = position.max(initial=0) + 1
    games = game.max(initial=0) + 1
    if teams * positions > MOST_PLACES:
        raise past_limit("a night", MOST_PLACES, "places, as teams times the longest line-up")
    seasons = len(lineups.score)

    def arranged(by_entry: Figures) -> Figures:
        """Spread figures over [season, entry] out to [season, team, position, game]."""
        grid = np.zeros((seasons, teams, positions, games), by_entry.dtype, "F")
        grid[:, team, position, game] = by_entry[:, counted]
        return grid

    is_bowled = lineups.is_bowled[None]
    return Sides(
        is_filled=arranged(np.ones_like(is_bowled)),
        is_bowled=arranged(is_bowled),
        scratch=arranged(credits.scratch),
        average=arranged(np.where(credits.average == NONE, credits.scratch, credits.average)),
        handicap=arranged(credits.handicap),
    )
