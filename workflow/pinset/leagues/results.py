"""The results of the real season's matches and roll-offs, turned from arrays into tables.

Wherever a function takes `played`, it holds the outcome of each week through the latest.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from pinset.bowlers.handicaps import NONE
from pinset.leagues.book import Book
from pinset.leagues.crediting import as_lineups, lineup_columns
from pinset.leagues.entries import SIDE, is_among, sides_in
from pinset.leagues.order import night
from pinset.leagues.play import Played
from pinset.leagues.points import PARTS_OF_A_POINT, WIN
from pinset.leagues.schedule import both_ways

week, team, kind = map(pl.col, ("week", "team", "kind"))


def with_bowler_points(entries: pl.DataFrame, book: Book, played: Sequence[Played]) -> pl.DataFrame:
    """Return the entries with the bowler's own `points`, and whether the team's game `is_played`.

    `played` holds the outcome of each week through the latest. The points are null until the
    match is decided. A game that is bowled ahead for a later week is not yet played for its team.
    """
    lineups = as_lineups(lineup_columns(entries, book))
    week_numbers = entries["week"].to_numpy()
    is_played = np.zeros(len(entries), bool)
    points = np.full(len(entries), NONE)
    for number, outcome in enumerate(played):
        rows = np.flatnonzero((week_numbers == number) & (lineups.team != NONE))
        teams = lineups.team[rows]
        games = lineups.game[rows]
        is_played[rows] = outcome.plays[0, teams, games]
        won = outcome.won.by_position[0, teams, lineups.position[rows], games]
        points[rows] = np.where(outcome.is_decided[0, teams], won, NONE)
    return entries.with_columns(
        is_played=is_played, points=pl.Series(points).replace(NONE, None) / PARTS_OF_A_POINT
    )


def rolloffs_of(entries: pl.DataFrame, book: Book) -> pl.DataFrame:
    """Return the `week`, `team`, `pins` with handicap and `night` of each team in each roll-off.

    `entries` are the roll-offs' entries, each with its `scratch` and `handicap_used`. The roll-offs
    come in the order in which they settle ties, each with its winner first. A team that forfeits
    has 0 pins.

    A roll-off is left out while one of its teams has a problem or has yet to bowl.
    So is a roll-off with just one team, which gets a note among the book's findings.
    """
    forfeits = (kind == "forfeit").any()
    pins = ((pl.col("scratch") + pl.col("handicap_used")) * ~forfeits).sum()
    team_pins = entries.group_by(SIDE).agg(pins=pins)
    sides = book.sides.filter(week.is_in(book.rolloffs)).join(team_pins, SIDE, "left")
    teams_in_rolloff = pl.len().over("week")
    book.findings.note(
        sides.filter(teams_in_rolloff == 1),
        "the roll-off of week {week} has only {team!r}, and waits",
    )
    have_all_bowled = (pl.col("is_sound") & pl.col("pins").is_not_null()).all().over("week")
    turn = week.replace_strict(book.rolloffs, range(len(book.rolloffs)), default=0)
    sides = sides.filter(have_all_bowled & (teams_in_rolloff > 1)).sort(turn, -pl.col("pins"), team)
    return sides.select(*SIDE, "pins", night=night.max().over("week"))


def results_of(
    book: Book, matches: pl.DataFrame, entries: pl.DataFrame, played: Sequence[Played]
) -> pl.DataFrame:
    """Return a row for each team in each week so far, with its opponent, points and games won.

    `matches` is the schedule, `entries` are the games, and `played` has each week's outcome, all
    through the latest week.

    A row has the `week`, `team`, `opponent`, number of `games`, `points`, `points_lost`,
    `games_won` and `games_lost`. It says whether the team `has_bye`, and whether its night
    `is_filled` in and `is_sound`.

    A match `waits` until it has its points. A match that waits `is_postponed` in two cases: neither
    team's night is filled in, or the match was moved to another night and a team has yet to bowl.
    """
    rows = team_nights(book, matches, entries, weeks=len(played))
    rows = rows.join(winnings(book, played), SIDE, "left", maintain_order="left")
    is_filled, is_sound, is_decided = pl.col("is_filled"), pl.col("is_sound"), pl.col("is_decided")

    match = week, pl.min_horizontal(team, "opponent")  # the same in both teams' rows
    is_moved = pl.col("is_moved").any().over(match)
    is_unbowled = ~is_filled.any().over(match) | (is_moved & ~is_filled.all().over(match))
    has_no_opponent = pl.col("has_bye") | (book.schedule is None)
    # With no opponent there is no one to wait for, unless the team's own games have a problem.
    is_done = is_decided | (has_no_opponent & (is_sound | ~is_filled))
    has_points = is_decided | (is_done & is_sound & bool(book.options.rank_points))
    return rows.with_columns(
        pl.when(has_points).then("points"),
        pl.when(is_decided).then(pl.col("points_lost", "games_won", "games_lost")),
        waits=~is_done,
        is_postponed=~is_done & is_unbowled,
    ).sort("week", maintain_order=True)


def team_nights(
    book: Book, matches: pl.DataFrame, entries: pl.DataFrame, weeks: int
) -> pl.DataFrame:
    """Return a row for each team that was scheduled, or bowled, in each of the first `weeks` weeks.

    `matches` is the schedule for those weeks. A row has the `week`, `team` and `opponent`, and the
    number of `games` in the team's `entries`.

    Four columns are true or false. `has_bye`: the team is scheduled with no opponent. `is_filled`:
    at least one of its entries is filled in. `is_sound`: it is filled in, and has no bad entry.
    `is_moved`: its games are a pre-bowl or a make-up.
    """
    has_come = (week < weeks) & (night < weeks) & ~week.is_in(book.rolloffs)
    filled = sides_in(book.entries).filter(is_among(team, book.teams), has_come)
    has_bye = pl.col("opponent").is_null().all().over(SIDE)
    scheduled = both_ways(matches).select(*SIDE, "opponent", has_bye=has_bye)
    unscheduled = filled.select(*SIDE, opponent=pl.lit(None, pl.String), has_bye=False)
    rows = pl.concat([scheduled, unscheduled]).unique(SIDE, keep="first", maintain_order=True)
    for more_columns in (
        filled.select(*SIDE, is_filled=True),
        book.sides.filter(has_come).select(*SIDE, "is_sound"),
        book.moved.select(*SIDE, is_moved=True),
        entries.group_by(SIDE).agg(games=pl.n_unique("number")),
    ):
        rows = rows.join(more_columns, SIDE, "left", maintain_order="left")
    return rows.with_columns(pl.col("is_filled", "is_sound", "is_moved").fill_null(False))


def winnings(book: Book, played: Sequence[Played]) -> pl.DataFrame:
    """Return a row for each `week` and `team`, with the points and games that it won and lost.

    `played` has the outcome of each week, from the first. `points` has those from the match, and
    any that the league gives for how the team's series ranks among all teams that week. Adjustments
    are not included.

    `points_lost`, `games_won` and `games_lost` mean something only where `is_decided` is true,
    which says that the match or bye has given its points.
    """

    def column(weekly: Sequence[np.ndarray]) -> np.ndarray:
        """Join the weeks' arrays over [season, team] into one column, by week and then by team."""
        return np.concatenate([np.zeros((1, 0), np.int32), *weekly], axis=1).ravel()

    is_decided = column([outcome.is_decided for outcome in played])
    for_rank = column([outcome.rank_points for outcome in played])
    for_match = column([outcome.won.points for outcome in played])
    on_offer = column([outcome.won.on_offer for outcome in played])
    games_won = column([outcome.won.half_games for outcome in played]) / WIN
    games = column([outcome.won.games for outcome in played])
    return pl.DataFrame(
        {
            "week": np.repeat(np.arange(len(played), dtype=np.uint32), len(book.teams)),
            "team": pl.Series(book.teams * len(played), dtype=pl.String),
            "is_decided": is_decided > 0,
            "points": (for_match * is_decided + for_rank) / PARTS_OF_A_POINT,
            "points_lost": (on_offer - for_match) / PARTS_OF_A_POINT,
            "games_won": games_won,
            "games_lost": games - games_won,
        }
    )
