"""Who can still win: the rest of this part of the schedule, bowled many times over."""

from itertools import compress, pairwise

import numpy as np
import polars as pl

from pinset.bowlers.calendar import named_week
from pinset.bowlers.handicaps import NONE
from pinset.counting.chances import Floats
from pinset.files.names import in_a_sentence
from pinset.leagues.book import place_among
from pinset.leagues.levels import beliefs_with_entering_averages
from pinset.leagues.lineups import recorded_turnout
from pinset.leagues.play import Week
from pinset.leagues.points import PARTS_OF_A_POINT, WIN, Bools, Ints, as_parts, total, worth
from pinset.leagues.season import Season
from pinset.leagues.simulation import SEASONS, WeekToCome, simulated, weeks_to_come

TITLE = pl.Schema(
    {
        "team": pl.String(),
        **dict.fromkeys(["points", "expected_points", "p10", "p90", "title_chance"], pl.Float64()),
    }
)

week = pl.col("week")


def waiting_results(season: Season) -> pl.DataFrame:
    return season.results.filter("waits", week >= season.parts[-1].start)


def make_ups(season: Season, usual: WeekToCome) -> list[WeekToCome]:
    """Return a week for each that has matches with no points yet, with just those matches."""
    sides = (place_among(pl.col(side), season.book.teams) for side in ("team", "opponent"))
    weeks = waiting_results(season).select("week", *sides).partition_by("week", include_key=False)
    pairs = (np.unique(np.sort(each.to_numpy())[:, ::-1], axis=0) for each in weeks)
    make_up = usual.week._replace(is_restart=False, is_make_up=True)
    return [usual._replace(week=make_up._replace(matches=matches)) for matches in pairs]


def why_no_odds(season: Season, advice: str = "") -> str | None:
    book, is_over = season.book, not season.weeks_left
    if book.schedule is None or (season.next_week is None and not book.has_schedule):
        return f"they need the matches to come{advice}"
    if is_over and waiting_results(season).is_empty():
        return None
    bowled = season.entries.join(season.results.filter("is_sound"), ["week", "team"], "semi")
    playing = compress(book.teams, np.asarray(book.is_playing[season.present_week :].any(axis=0)))
    if new := sorted({*playing} - {*bowled.filter(pl.col("kind") != "forfeit")["team"]}):
        return f"there is no line-up yet for {in_a_sentence(new)}"
    return None


def title_note(season: Season, *, with_advice: bool = True) -> str:
    """What the title odds rest on."""
    if why := why_no_odds(season, "; add --schedule FILE" if with_advice else ""):
        return f"There are no title odds: {why}."
    left, waiting = season.weeks_left, len(waiting_results(season))
    if not left and not waiting:
        if (firsts := season.firsts.get(season.parts[-1], []))[1:]:
            return f"{in_a_sentence(firsts)} are tied for first place, until a roll-off."
        return "The title is settled, as this part of the schedule has no match left."
    last = named_week(season.book.calendar.names[max(left, default=season.latest or 0)])
    note = (
        f"The title odds are for the end of {last}. They come from {SEASONS:,} simulated seasons, "
        "in which each team has absences and substitutes as it has had lately."
    )
    if waiting:
        note += " A match that waits is simulated too."
    if season.book.uses_recorded_handicaps:
        note += " Handicaps are taken from those recorded on recent nights"
        note += ", unless --handicap gives the formula." if with_advice else "."
    return note


def most_points(season: Season, weeks: list[Week]) -> Ints:
    """That each team can end with, if it gets all that is on offer."""
    options, games = season.book.options, season.games_a_night
    most: Ints = season.so_far.points[0].copy()
    for each in weeks:
        positions = int(each.lineups.position.max(initial=0)) + 1
        halves = np.full_like(most, WIN * games)
        on_offer = worth(halves, WIN, options.points)
        on_offer += positions * worth(halves, WIN, options.bowler_points)
        teams, (home, away) = np.arange(len(most)), each.matches.T
        has_bye = np.isin(teams, home[away == NONE])
        on_offer *= ~has_bye | (options.bye != "none")
        on_offer += max(map(as_parts, options.rank_points), default=0)
        is_by_place = (each.matches >= len(teams)).any() & each.is_playing
        most += on_offer * (np.isin(teams, each.matches) | is_by_place)
    return most


def shares_of_titles(points: Ints) -> Floats:
    """Return each team's share of the titles, from points over [season, team]. A tie shares one."""
    is_first = points == points.max(axis=1, keepdims=True)
    return np.asarray((is_first / is_first.sum(axis=1, keepdims=True)).mean(axis=0))


def apportioned(shares: Floats, whole: int) -> Ints:
    """Whole numbers that add up to `whole`: the largest fractions round up."""
    exact = whole * shares / shares.sum()
    parts: Ints = exact.astype(np.int32)
    parts[np.argsort(parts - exact, kind="stable")[: whole - parts.sum()]] += 1
    return parts


def rounded_chances(shares: Floats, can_win: Bools) -> Floats:
    """To the digits that the simulation supports, and so that they add up to 1.

    A long shot has one more digit than the rest, and is never 0. The favourite has what is over.
    """
    whole = 10 ** max(3, len(str(len(shares))) + 1)
    is_long_shot = (shares < 10 / whole) & (shares < shares.max())
    parts = np.maximum(np.rint(shares * whole), can_win) * is_long_shot
    tens = round((whole - parts.sum()) / 10)
    parts += 10 * apportioned(shares * ~is_long_shot, tens)
    parts = np.maximum(parts, can_win)
    parts[shares.argmax()] += whole - parts.sum()
    return np.asarray(parts / whole)


def adjustments_to_come(season: Season) -> list[Ints]:
    """Return each team's adjustments in each week that is left.

    Those of a week with no match count with the next week that has one.
    """
    stops = [season.parts[-1].stop, *(number + 1 for number in season.weeks_left)]
    return [total(season.adjusted[first:stop], axis=0) for first, stop in pairwise(stops)]


def rest_of_the_part(season: Season) -> tuple[Ints, Bools]:
    """Return the simulated final points, over [season, team], and which teams can still win."""
    numbers = [season.latest or 0, *season.weeks_left]
    (usual, *weeks), occupants = weeks_to_come(season, recorded_turnout(season), numbers)
    adjustments = adjustments_to_come(season)
    weeks = [
        each._replace(week=each.week._replace(adjusted=adjusted))
        for each, adjusted in zip(weeks, adjustments, strict=True)
    ]
    weeks = [*make_ups(season, usual), *weeks]
    beliefs = beliefs_with_entering_averages(season)
    ends = simulated(season, weeks, occupants, beliefs, season.book.options)
    most = most_points(season, [each.week for each in weeks])
    certain = sum(adjustments, np.zeros_like(most))
    return ends, most + certain >= (season.so_far.points[0] + certain).max()


def title_table(season: Season) -> pl.DataFrame:
    """A row for each team, the favourite first. `title_note` says why any figures are blank."""
    book, now = season.book, season.so_far
    if book.schedule is None:
        return TITLE.to_frame()
    order = pl.Series(now.standings()[0])
    table = pl.DataFrame(
        [book.teams, now.points[0] / PARTS_OF_A_POINT], TITLE.names()[:2], orient="col"
    )
    table = table[order]
    if why_no_odds(season) or not book.teams:
        return table.match_to_schema(TITLE, missing_columns="insert")
    ends, chances = now.points, shares_of_titles(now.points)
    if firsts := season.firsts.get(season.parts[-1]):
        chances = np.isin(book.teams, firsts) / len(firsts)
    if season.weeks_left or len(waiting_results(season)):
        ends, can_win = rest_of_the_part(season)
        chances = rounded_chances(shares_of_titles(ends), can_win)
    points = ends / PARTS_OF_A_POINT
    low, high = np.quantile(points, [0.1, 0.9], axis=0, method="inverted_cdf")
    is_certain = points.min(axis=0) == points.max(axis=0)
    expected = np.where(is_certain, points[0], points.mean(axis=0).round(1))
    forecast = pl.DataFrame([expected, low, high, chances], TITLE.names()[2:], orient="col")
    table = table.hstack(forecast[order])
    return table.sort("title_chance", "expected_points", descending=True, maintain_order=True)
