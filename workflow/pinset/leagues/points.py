"""The points of a week's matches, as the United States Bowling Congress's playing rules have them.

Start reading at `match_points`.

Every array has a leading axis for seasons, so that one statement of the rules serves the real
season and any number of simulated ones. For the real season, that axis has a length of 1.

The axis of seasons runs fastest in memory (Fortran's order, "F"), because NumPy is several times
slower along an axis as short as a night's games. The 32-bit integers are there for speed too. Keep
both the order and the types when you change a function.
"""

from fractions import Fraction
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from pinset.option_values import Points
from pinset.options import Options

Ints = NDArray[np.int32]
Bools = NDArray[np.bool_]
Figures = TypeVar("Figures", Ints, Bools)

PARTS_OF_A_POINT = 200
"""Points are counted in 200ths, so that half of a hundredth is whole, and ties are exact."""
WIN = 2
"""A game or a series is counted in halves: 2 for a win, 1 for a tie and 0 for a loss."""

POSITION_AXIS = 2
GAME_AXIS = -1
"""These two are axes of an array over [season, team, position, game]."""


class Sides(NamedTuple):
    """Every team's games in one week, as arrays over [season, team, position, game].

    A position is a place in the line-up. Where a team has no entry, each array has 0 or False.
    """

    is_filled: Bools
    """The team has an entry here: a bowler's, an absentee's or a vacancy's."""
    is_bowled: Bools
    """The game was really bowled, and is not an absentee's or a vacancy's."""
    scratch: Ints
    average: Ints
    handicap: Ints


class Scores(NamedTuple):
    """The scores that whole teams, or their single positions, bring to their matches.

    The arrays are over [season, team, game] for teams, and [season, team, position, game] for
    positions. To "earn" a game is to win it with no opponent, by bowling close to one's average.
    """

    plays: Bools
    """The game has an entry, and is not forfeited."""
    pins: Ints
    """The pins with handicap, or 0 for a game that is not played."""
    margin: Ints
    """The scratch pins less those needed to earn the game. At 0 or more, they are enough."""
    may_earn: Bools
    """The game can be earned at all. An absentee or a vacancy cannot earn a position's game."""


class Won(NamedTuple):
    """What each team got from its match, as arrays over [season, team].

    All points are in parts of a point.
    """

    points: Ints
    on_offer: Ints
    """The points that the team would have got by winning everything."""
    half_games: Ints
    """The team's games won, in halves: 2 for each win, and 1 for each tie."""
    games: Ints
    """The number of games in the team's night."""
    by_position: Ints
    """The bowlers' own points, over [season, team, position, game].

    The points for a bowler's series are added to those of the position's last game.
    """


def as_parts(points: Fraction) -> int:
    """Return a number of points in parts of a point, the unit in which points are added up.

    >>> as_parts(Fraction(1, 2))
    100
    """
    return int(points * PARTS_OF_A_POINT)


def total(figures: Ints | Bools, axis: int | tuple[int, int] = -1) -> Ints:
    """Return the sum along an axis, by default the last, as 32-bit integers. A True counts 1."""
    return np.asarray(figures.sum(axis, np.int32))


def halves_won(ours: Ints, theirs: Ints | int) -> Ints:
    """Compare scores, and return 2 for each of ours that wins, 1 for a tie and 0 for a loss.

    >>> halves_won(np.array([190, 180, 170]), 180).tolist()
    [2, 1, 0]
    """
    return np.add(ours > theirs, ours >= theirs, dtype=np.int32)


def of_opponents(figures: Figures, opponents: Ints) -> Figures:
    """Return an array like `figures`, in which each team has its opponent's figures.

    `figures` is over [season, team, ...]. `opponents` holds each team's opponent's number, over
    [season, team]. It has just one row if the opponents are the same in every season, as they are
    outside a position round. A team with a bye gets figures that mean nothing.
    """
    if len(opponents) == 1:
        # Taking from the transpose is fast, and keeps Fortran's order.
        return np.asarray(figures.T.take(opponents[0], axis=-2).T)
    seasons = np.arange(len(opponents))[:, None]
    return np.asfortranarray(figures[seasons, opponents])


def position_scores(sides: Sides, options: Options) -> Scores:
    """Return the score of each position in each game, over [season, team, position, game].

    The result has the pins with handicap, and how far the scratch score is above that needed to
    earn a game with no opponent. `sides` holds the week's entries, over the same axes.

    A team with fewer bowlers present than `options.lineup` forfeits the game, at every position.
    """
    bowlers_present = total(sides.is_bowled, POSITION_AXIS)[:, :, None]
    plays = sides.is_filled & (bowlers_present >= options.lineup)
    needed_to_earn = sides.average - options.earn_less
    return Scores(
        plays=plays,
        pins=plays * (sides.scratch + sides.handicap),
        margin=plays * (sides.scratch - needed_to_earn),
        may_earn=sides.is_bowled,
    )


def team_scores(positions: Scores) -> Scores:
    """Add up the positions' scores into each team's, over [season, team, game]."""
    plays = np.asarray(positions.plays.any(axis=POSITION_AXIS))
    return Scores(
        plays=plays,
        pins=total(positions.pins, POSITION_AXIS),
        margin=total(positions.margin, POSITION_AXIS),
        may_earn=plays,
    )


def games_held(sides: Sides) -> Bools:
    """Say which games are part of each team's night, over [season, team, game].

    A game is part of the night if the team has any entry in it, even if the game is forfeited.
    """
    return np.asarray(sides.is_filled.any(axis=POSITION_AXIS))


def contest(ours: Scores, opponents: Ints, is_held: Bools, is_given: Bools) -> tuple[Ints, Ints]:
    """Decide a week's games and series, and return what was won in each game and in the series.

    Both results are in halves: 2 for a win, 1 for a tie and 0 for a loss.

    `ours` holds the scores of all teams, or of all their positions. The result for the games has
    the same axes, and that for the series lacks the axis of games. `is_held` says which games are
    part of each team's night. `opponents` holds each team's opponent's number, over [season, team],
    and is below 0 for a bye.

    Against an opponent who plays, the higher score with handicap wins. With no one to beat, as in a
    bye or a forfeit, a game or a whole series must be earned by bowling close enough to one's
    average. `is_given`, over [season, team], marks the teams that need not earn it, because the
    league gives a bye as a win.
    """
    # Give the arrays over [season, team] axes of length 1, so that they broadcast against `ours`.
    further_axes = (1,) * (ours.pins.ndim - 2)
    shape_by_team = opponents.shape + further_axes
    has_opponent = (opponents >= 0).reshape(shape_by_team)
    is_given = is_given.reshape(shape_by_team)
    they_play = of_opponents(ours.plays, opponents) & has_opponent
    their_pins = of_opponents(ours.pins, opponents)

    earns_game = is_given | (ours.may_earn & (ours.margin >= 0))
    games = ours.plays * np.where(
        they_play, halves_won(ours.pins, their_pins), np.int32(WIN) * earns_game
    )

    bowls_every_game = ((ours.plays & ours.may_earn) | ~is_held).all(axis=GAME_AXIS)
    earns_series = is_given[..., 0] | (bowls_every_game & (total(ours.margin) >= 0))
    series = ours.plays.any(axis=GAME_AXIS) * np.where(
        they_play.any(axis=GAME_AXIS),
        halves_won(total(ours.pins), total(their_pins)),
        np.int32(WIN) * earns_series,
    )
    return np.asarray(games, np.int32), np.asarray(series, np.int32)


def worth(game_halves: Ints, series_halves: Ints | int, points: Points) -> Ints:
    """Return what some games and series are worth, in parts of a point.

    The games and series are counted in halves: 2 for a win, and 1 for a tie. `points` says what
    the league gives for a whole game and for a whole series.
    """
    return (game_halves * as_parts(points.game) + series_halves * as_parts(points.series)) // WIN


def match_points(sides: Sides, positions: Scores, opponents: Ints, options: Options) -> Won:
    """Return the points that each team won in one week's match, and those that were on offer.

    They are the points for the team's games and series, and any that its bowlers win against the
    same positions in the other line-up. All are in parts of a point.

    `sides` has the teams' entries, and `positions` has the score that each position brings to the
    match. Both are over [season, team, position, game]. `opponents` holds each team's opponent's
    number, over [season, team], and is below 0 for a bye.
    """
    is_given = (opponents < 0) & (options.bye == "win")
    is_held = games_held(sides)
    games, series = contest(team_scores(positions), opponents, is_held, is_given)
    points = worth(total(games), series, options.points)
    on_offer = worth(WIN * total(is_held), WIN, options.points)

    by_position = np.zeros_like(sides.scratch)
    if any(options.bowler_points):
        own_games, own_series = contest(positions, opponents, is_held[:, :, None], is_given)
        series_by_game = np.multiply(own_series[..., None], is_last_game(sides), order="F")
        by_position = worth(own_games, series_by_game, options.bowler_points)
        points = points + total(by_position, (POSITION_AXIS, GAME_AXIS))
        on_offer = on_offer + bowler_points_on_offer(sides, opponents, options)
    return Won(
        points=points,
        on_offer=on_offer,
        half_games=total(games),
        games=total(is_held),
        by_position=by_position,
    )


def is_last_game(sides: Sides) -> Bools:
    """Mark the last game for which each position has an entry, over [team, position, game]."""
    is_filled = sides.is_filled[0]  # the same in every season
    entries_from_here_on = is_filled[..., ::-1].cumsum(GAME_AXIS)[..., ::-1]
    return np.asarray(is_filled & (entries_from_here_on == 1))


def bowler_points_on_offer(sides: Sides, opponents: Ints, options: Options) -> Ints:
    """Return the most that a team's bowlers could win, in parts of a point, over [season, team].

    A position's game is on offer if either team of the match has an entry for it.
    """
    has_opponent = (opponents >= 0)[..., None, None]
    either_has_entry = sides.is_filled | (of_opponents(sides.is_filled, opponents) & has_opponent)
    games = total(either_has_entry, (POSITION_AXIS, GAME_AXIS))
    series = total(total(either_has_entry) > 0)
    return worth(WIN * games, WIN * series, options.bowler_points)


def rank_points(series: Ints, is_ranked: Bools, options: Options) -> Ints:
    """Return the points that each team gets for the rank of its series among the week's series.

    All arrays are over [season, team], and the points are in parts of a point.
    A team for which `is_ranked` is false takes no rank, and gets nothing.
    Teams that tie share the better rank: with awards of 3, 2 and 1, two tied leaders both get 3.
    """
    series = np.where(is_ranked, series, np.iinfo(np.int32).min)
    best_first = np.sort(series, axis=1)[:, ::-1]
    teams = series.shape[1]
    awards = options.rank_points[:teams]
    points = np.zeros_like(series)
    for rank in reversed(range(len(awards))):  # a better rank overwrites a worse one
        points[series == best_first[:, rank, None]] = as_parts(awards[rank])
    return points * is_ranked
