"""Who can still win: the rest of this part of the schedule, bowled many times over.

Start reading at `title_table`. The title is first place in the present part of the season.
"""

from itertools import compress, pairwise

import numpy as np
import polars as pl

from pinset.bowlers.calendar import named_week
from pinset.bowlers.handicaps import NONE
from pinset.counting.chances import Floats
from pinset.files.names import in_a_sentence
from pinset.leagues.entries import place_among
from pinset.leagues.levels import beliefs_with_entering_averages
from pinset.leagues.lineups import recorded_turnout
from pinset.leagues.play import Week
from pinset.leagues.points import PARTS_OF_A_POINT, WIN, Bools, Ints, as_parts, total, worth
from pinset.leagues.season import Season
from pinset.leagues.simulation import SEASONS, WeekToCome, simulated, weeks_to_come

TITLE = pl.Schema(
    {
        "team": pl.String(),
        "points": pl.Float64(),  # so far
        "expected_points": pl.Float64(),  # at the end of this part of the season
        "p10": pl.Float64(),  # the 10th and 90th percentiles of those final points
        "p90": pl.Float64(),
        "title_chance": pl.Float64(),
    }
)

week = pl.col("week")


def waiting_results(season: Season) -> pl.DataFrame:
    """Return the rows of `season.results` for this part's matches that have no points yet."""
    return season.results.filter("waits", week >= season.parts[-1].start)


def make_ups(season: Season, template: WeekToCome) -> list[WeekToCome]:
    """Return the make-ups to simulate: the matches of this part that have no points yet.

    The result has an item for each past week with such a match, such as a postponed one. An item is
    a copy of `template`, a week that is ready to be simulated, with just those matches instead of
    its own.
    """
    teams = season.book.teams
    waiting = waiting_results(season).select(
        "week", place_among(pl.col("team"), teams), place_among(pl.col("opponent"), teams)
    )
    weeks = []
    for rows in waiting.partition_by("week", include_key=False):
        # A match has a row for each team. With the higher number first, the two rows are the same,
        # and the `NONE` of a bye comes second.
        higher_first = np.sort(rows.to_numpy())[:, ::-1]
        matches = np.unique(higher_first, axis=0)
        make_up = template.week._replace(matches=matches, is_restart=False, is_make_up=True)
        weeks.append(WeekToCome(make_up, template.choices))
    return weeks


def why_no_odds(season: Season, advice: str = "") -> str | None:
    """Return the reason why title odds cannot be given, or None if they can.

    `advice` is added to the reason if what is missing is the schedule.
    """
    book = season.book
    if book.schedule is None or (season.next_week is None and not book.has_schedule):
        return f"they need the matches to come{advice}"
    if not season.weeks_left and waiting_results(season).is_empty():
        return None
    sound = season.entries.join(season.results.filter("is_sound"), ["week", "team"], "semi")
    with_lineup = set(sound.filter(pl.col("kind") != "forfeit")["team"])
    will_play = np.asarray(book.is_playing[season.present_week :].any(axis=0))
    without_lineup = sorted(set(compress(book.teams, will_play)) - with_lineup)
    if without_lineup:
        return f"there is no line-up yet for {in_a_sentence(without_lineup)}"
    return None


def title_note(season: Season, *, with_advice: bool = True) -> str:
    """Return the sentences that say what the title odds rest on, or why there are none.

    Without `with_advice` they name no command-line flag, as suits a page for the whole league.
    """
    why = why_no_odds(season, "; add --schedule FILE" if with_advice else "")
    if why:
        return f"There are no title odds: {why}."
    has_waiting_match = not waiting_results(season).is_empty()
    if not season.weeks_left and not has_waiting_match:
        firsts = season.firsts.get(season.parts[-1], [])
        if len(firsts) > 1:
            return f"{in_a_sentence(firsts)} are tied for first place, until a roll-off."
        return "The title is settled, as this part of the schedule has no match left."
    last_week = max(season.weeks_left, default=season.latest or 0)
    last = named_week(season.book.calendar.names[last_week])
    note = (
        f"The title odds are for the end of {last}. They come from {SEASONS:,} simulated seasons, "
        "in which each team has absences and substitutes as it has had lately."
    )
    if has_waiting_match:
        note += " A match that waits is simulated too."
    if season.book.uses_recorded_handicaps:
        note += " Handicaps are taken from those recorded on recent nights"
        note += ", unless --handicap gives the formula." if with_advice else "."
    return note


def most_points(season: Season, weeks: list[Week]) -> Ints:
    """Return the points that each team would end with if it won everything in these weeks.

    The points are in parts of a point, and leave out the adjustments still to come.
    """
    options = season.book.options
    most: Ints = season.so_far.points[0].copy()
    teams = np.arange(len(most))
    all_games = np.full_like(most, WIN * season.games_a_night)  # in halves
    for coming in weeks:
        positions = int(coming.lineups.position.max(initial=0)) + 1
        on_offer = worth(all_games, WIN, options.points)
        on_offer += positions * worth(all_games, WIN, options.bowler_points)
        if options.bye == "none":
            home, away = coming.matches.T
            on_offer[np.isin(teams, home[away == NONE])] = 0
        on_offer += max(map(as_parts, options.rank_points), default=0)
        is_position_round = (coming.matches >= len(teams)).any()
        has_match = np.isin(teams, coming.matches) | (is_position_round & coming.is_playing)
        most += on_offer * has_match
    return most


def shares_of_titles(points: Ints) -> Floats:
    """Return the share of the seasons in which each team has the most points.

    `points` is over [season, team]. Teams that tie in a season split that season's title equally.
    """
    is_first = points == points.max(axis=1, keepdims=True)
    return np.asarray((is_first / is_first.sum(axis=1, keepdims=True)).mean(axis=0))


def apportioned(shares: Floats, whole: int) -> Ints:
    """Split `whole` into integers that are in proportion to the shares, and add up to it.

    Each part is rounded down, and then those with the largest fractions are rounded up instead.

    >>> apportioned(np.array([0.46, 0.33, 0.21]), 10).tolist()
    [5, 3, 2]
    """
    exact = whole * shares / shares.sum()
    parts: Ints = exact.astype(np.int32)
    largest_fraction_first = np.argsort(parts - exact, kind="stable")
    left_over = whole - parts.sum()
    parts[largest_fraction_first[:left_over]] += 1
    return parts


def rounded_chances(shares: Floats, can_win: Bools) -> Floats:
    """Round the teams' title chances to the digits that the simulation supports.

    `shares` has the share of the simulated seasons that each team won. With fewer than 100 teams,
    a share is rounded to two decimal places, or to three if it is under 0.01. More teams get more
    places. A team for which `can_win` is true never gets 0. The favourite's chance is then raised
    or lowered, so that the chances add up to 1.

    >>> rounded_chances(np.array([0.704, 0.296, 0]), np.array([True, True, True])).tolist()
    [0.699, 0.3, 0.001]
    """
    # A chance is counted in units of its last digit. More teams need finer units.
    # With fewer than 100 teams a unit is 0.001, and all but the long shots get whole tens of units.
    digits = max(3, len(str(len(shares))) + 1)
    whole = 10**digits
    is_long_shot = (shares < 10 / whole) & (shares < shares.max())
    units = np.maximum(np.rint(shares * whole), can_win) * is_long_shot
    tens_left = round((whole - units.sum()) / 10)
    units += 10 * apportioned(shares * ~is_long_shot, tens_left)
    units = np.maximum(units, can_win)
    units[shares.argmax()] += whole - units.sum()
    return np.asarray(units / whole)


def adjustments_to_come(season: Season) -> list[Ints]:
    """Return the teams' adjustments for each week with a match that is left in this part.

    Each item is an array over the teams, in parts of a point. The adjustments of a week with no
    match count with the next week that has one.
    """
    stops = [season.weeks_counted, *(number + 1 for number in season.weeks_left)]
    return [total(season.adjusted[first:stop], axis=0) for first, stop in pairwise(stops)]


def rest_of_the_part(season: Season) -> tuple[Ints, Bools]:
    """Simulate the rest of this part of the season, and return the points and who can still win.

    Any past matches that have no points yet are simulated too. The first result has the final
    points, over [season, team] and in parts of a point.

    The second says for each team whether it can still win. It can if winning everything would bring
    it at least level with today's leader, once the adjustments to come are counted.
    """
    # The latest week is prepared only as a template for the make-ups.
    numbers = [season.latest or 0, *season.weeks_left]
    prepared, occupants = weeks_to_come(season, recorded_turnout(season), numbers)
    template, *scheduled = prepared
    weeks = make_ups(season, template)
    adjustments = adjustments_to_come(season)
    for coming, adjusted in zip(scheduled, adjustments, strict=True):
        weeks.append(WeekToCome(coming.week._replace(adjusted=adjusted), coming.choices))
    beliefs = beliefs_with_entering_averages(season)
    final_points = simulated(season, weeks, occupants, beliefs, season.book.options)

    most = most_points(season, [coming.week for coming in weeks])
    all_adjustments = sum(adjustments, np.zeros_like(most))
    least = season.so_far.points[0] + all_adjustments
    return final_points, most + all_adjustments >= least.max()


def title_forecast(season: Season) -> pl.DataFrame:
    """Return each team's chance to win this part of the season, and its likely final points.

    There is a row for each team, in the order of the book's teams. The columns are `title_chance`,
    `expected_points`, and `p10` and `p90`, which are the 10th and 90th percentiles of the final
    points. If no match is left to bowl, the figures are the final ones, and nothing is simulated.
    """
    firsts = season.firsts.get(season.parts[-1])
    final_points = season.so_far.points
    if season.weeks_left or len(waiting_results(season)):
        final_points, can_win = rest_of_the_part(season)
        chances = rounded_chances(shares_of_titles(final_points), can_win)
    elif firsts:
        chances = np.isin(season.book.teams, firsts) / len(firsts)
    else:
        chances = shares_of_titles(final_points)
    points = final_points / PARTS_OF_A_POINT
    low, high = np.quantile(points, [0.1, 0.9], axis=0, method="inverted_cdf")
    is_certain = points.min(axis=0) == points.max(axis=0)
    expected = np.where(is_certain, points[0], points.mean(axis=0).round(1))
    return pl.DataFrame(
        {"expected_points": expected, "p10": low, "p90": high, "title_chance": chances}
    )


def title_table(season: Season) -> pl.DataFrame:
    """Return each team's chance to win this part of the season, and its likely final points.

    A row has the `team`, its `points` so far and its `title_chance`. Its final points have a mean
    in `expected_points`, and 10th and 90th percentiles in `p10` and `p90`. The favourite comes
    first.

    Without a schedule there are no rows. If no forecast can be made, as when a team has no line-up
    yet, only `team` and `points` are filled in.
    """
    book = season.book
    if book.schedule is None:
        return TITLE.to_frame()
    order = pl.Series(season.so_far.standings()[0])
    points = season.so_far.points[0] / PARTS_OF_A_POINT
    table = pl.DataFrame({"team": pl.Series(book.teams, dtype=pl.String), "points": points})[order]
    if why_no_odds(season) or not book.teams:
        return table.match_to_schema(TITLE, missing_columns="insert")
    table = table.hstack(title_forecast(season)[order])
    return table.sort("title_chance", "expected_points", descending=True, maintain_order=True)
