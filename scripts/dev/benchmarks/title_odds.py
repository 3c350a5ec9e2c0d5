"""Testing the title odds, by comparing forecasts from mid-season with the teams' final points."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from benchmarks.timing import Row, share_within
from pinset import league_tables

TEAMS, WEEKS, LEAGUES = [f"Team {n}" for n in range(1, 9)], 21, 30
POINTS_A_MATCH = 4
KINDS: dict[str, dict[str, str]] = {
    "scratch": {},
    "with handicap": {"handicap": "90:220"},
    "with handicap and bowler points": {"handicap": "90:220", "bowler_points": "1:1"},
}


def made_up(seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the sheet of scores and the schedule of a random league's whole season.

    There are eight teams of four, with averages from 105 to 215, in a round robin. The scores are
    drawn from normal curves, and so not from pinset's own model.
    """
    rng = np.random.default_rng(seed)
    # The arrays are over [team, seat], then [week, team, seat], then [week, team, seat, game].
    averages = rng.uniform(105, 215, (len(TEAMS), 4))
    nights = averages + rng.normal(0, 6, (WEEKS, *averages.shape))
    scores = rng.normal(nights[..., None], 8 + 0.11 * nights[..., None], (*nights.shape, 3))
    sheet = [
        (week + 1, TEAMS[team], f"Bowler {team}{'ABCD'[seat]}", *games.tolist())
        for week, team, seat in np.ndindex(nights.shape)
        for games in [scores[week, team, seat].clip(20, 290).astype(int)]
    ]
    schedule = []
    for week in range(WEEKS):
        # The first team stays put while the others rotate, and the two ends are paired inwards.
        turn = week % (len(TEAMS) - 1)
        order = [TEAMS[0], *TEAMS[1:][turn:], *TEAMS[1:][:turn]]
        schedule += [(week + 1, order[n], order[-1 - n]) for n in range(len(TEAMS) // 2)]
    return (
        pl.DataFrame(sheet, ["week", "team", "bowler", "game1", "game2", "game3"], orient="row"),
        pl.DataFrame(schedule, ["week", "team", "opponent"], orient="row"),
    )


def quietly(tables: Sequence[Any], **settings: Any) -> dict[str, pl.DataFrame]:
    """Return what `league_tables` gives for these arguments, without its warning of problems.

    `tables` are the sheet of scores and any schedule.
    """
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return league_tables(*tables, **settings)


def odds_and_ends(tables: Sequence[Any], through: int | str, **settings: Any) -> pl.DataFrame:
    """Return each team's title odds after the week `through`, with its final points as `end`.

    `tables` and `settings` are the arguments of `league_tables` for a finished season.
    """
    title = quietly(tables, through=through, **settings)["title"]
    ends = quietly(tables, **settings)["standings"].select("team", end="points")
    return title.join(ends, "team")


def a_third_of_the_way(leagues: int, **settings: str) -> pl.DataFrame:
    """Return the title odds from a third of the way through so many made-up `leagues`.

    Each team has a row, with its final points as `end` and its league's number as `seed`.
    """
    return pl.concat(
        odds_and_ends(made_up(seed), WEEKS // 3, **settings).with_columns(seed=seed)
        for seed in range(leagues)
    )


def share_inside(teams: pl.DataFrame) -> float:
    """Return the share of teams whose final points, `end`, fell in their 80% intervals."""
    return len(teams.filter(pl.col("end").is_between("p10", "p90"))) / len(teams)


def errors(teams: pl.DataFrame) -> tuple[float, float]:
    """Return the mean errors of two forecasts of the teams' final points: pinset's, and a baseline.

    `teams` comes from `a_third_of_the_way`, for leagues with `POINTS_A_MATCH`. The baseline gives
    each team half the points of every match that is left.
    """
    even = pl.col("points") + POINTS_A_MATCH / 2 * (WEEKS - WEEKS // 3)
    said = teams.select("expected_points", even=even)
    return said.select((pl.all() - teams["end"]).abs().mean()).row(0)


def made_up_leagues() -> Iterator[Row]:
    """Yield the benchmark's rows on the title odds, for made-up leagues of each of `KINDS`.

    Each kind gets the share of teams that ended inside their 80% intervals. Scratch leagues also
    get the error of the expected points.
    """
    for kind, settings in KINDS.items():
        teams = a_third_of_the_way(LEAGUES, **settings)
        what = f"{LEAGUES} made-up leagues, {kind}: final points inside the 80% interval"
        yield share_within(what, share_inside(teams), 0.74, 0.9)
        if not settings:
            (ours, even), goal = errors(teams), 0.3
            yield (
                "the same: the error of `expected_points`",
                f"{ours:.2f}",
                f"every match even, {even:.2f}",
                f"{ours / even:.2f}",
                f"at most {goal}" + ": MISSED" * (ours > goal * even),
            )


class RealSeason(NamedTuple):
    """A real league's finished season, in which the standings never restarted."""

    scores: Path
    settings: dict[str, Any]
    """Keywords of `league_tables`, such as `schedule`, `season` and `points`."""


def seasons_named(words: Sequence[str]) -> list[RealSeason]:
    """Return the seasons that a path and its `NAME=VALUE` settings name.

    The setting `season` may list several, as in `season=15,19`, and `ignore` lists columns that
    are not to be read.
    """
    path, *pairs = words
    if unread := [pair for pair in pairs if "=" not in pair]:
        raise SystemExit(f"--season: {unread[0]!r} is no setting; write NAME=VALUE")
    settings: dict[str, Any] = dict(pair.split("=", 1) for pair in pairs)
    if "ignore" in settings:
        settings["roles"] = {"ignore": settings.pop("ignore").split(",")}
    if "season" not in settings:
        return [RealSeason(Path(path), settings)]
    names = settings["season"].split(",")
    return [RealSeason(Path(path), {**settings, "season": name}) for name in names]


def at_each_third(season: RealSeason) -> pl.DataFrame:
    """Return the title odds from a third and from two thirds of the way through a real season.

    Each team has a row for each, with its final points as `end`. A team with a match that never got
    its points has no final points, and is left out.
    """
    tables = quietly([season.scores], **season.settings)
    if tables["parts"]["part"].n_unique() > 2 or len(tables["odds"]):
        raise SystemExit(
            f"{season.scores}: the title odds are tested on a finished season with no restart"
        )
    weeks = tables["matches"]["week"].unique(maintain_order=True)
    stops = [weeks[len(weeks) * thirds // 3 - 1] for thirds in (1, 2)]
    teams = pl.concat(odds_and_ends([season.scores], stop, **season.settings) for stop in stops)
    return teams.join(tables["standings"].drop_nulls("waiting"), "team", "anti")


def real_seasons(seasons: Sequence[RealSeason]) -> Iterator[Row]:
    """Yield the benchmark's rows on the title odds, for each real season and then for all together.

    Each gets the share of 80% intervals that held the team's final points. The last rows give the
    intervals' mean width, and the error of the expected points.
    """
    forecasts = []
    for season in seasons:
        forecasts.append(teams := at_each_third(season))
        name = f"{season.scores.name} {season.settings.get('season', '')}".strip()
        what = f"{name}: final points inside {len(teams)} 80% intervals"
        yield what, f"{share_inside(teams):.1%}", "", "", ""
    if not forecasts:
        return
    teams = pl.concat(forecasts)
    what = f"all real seasons: final points inside {len(teams)} 80% intervals"
    yield share_within(what, share_inside(teams), 0.77, 0.85)
    width, error = (teams["p90"] - teams["p10"]), (teams["expected_points"] - teams["end"]).abs()
    yield "the same: the mean width of an interval", f"{width.to_numpy().mean():.1f}", "", "", ""
    yield "the same: the error of `expected_points`", f"{error.to_numpy().mean():.2f}", "", "", ""
