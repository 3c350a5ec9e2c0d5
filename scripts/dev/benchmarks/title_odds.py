"""The title odds from part of a season, against the points with which that season ended."""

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
    """Eight teams of four, with averages from 105 to 215: the sheet and the schedule.

    The scores are normal, and so not from pinset's own model.
    """
    rng = np.random.default_rng(seed)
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
        turn = week % (len(TEAMS) - 1)
        order = [TEAMS[0], *TEAMS[1:][turn:], *TEAMS[1:][:turn]]
        schedule += [(week + 1, order[n], order[-1 - n]) for n in range(len(TEAMS) // 2)]
    return (
        pl.DataFrame(sheet, ["week", "team", "bowler", "game1", "game2", "game3"], orient="row"),
        pl.DataFrame(schedule, ["week", "team", "opponent"], orient="row"),
    )


def quietly(tables: Sequence[Any], **settings: Any) -> dict[str, pl.DataFrame]:
    """Return a league's tables, without the audit's warning."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return league_tables(*tables, **settings)


def odds_and_ends(tables: Sequence[Any], through: int | str, **settings: Any) -> pl.DataFrame:
    """The title odds after that week, with the points that each team had at the `end`."""
    title = quietly(tables, through=through, **settings)["title"]
    ends = quietly(tables, **settings)["standings"].select("team", end="points")
    return title.join(ends, "team")


def a_third_of_the_way(leagues: int, **settings: str) -> pl.DataFrame:
    """`odds_and_ends` of so many made-up leagues, each with its `seed`."""
    return pl.concat(
        odds_and_ends(made_up(seed), WEEKS // 3, **settings).with_columns(seed=seed)
        for seed in range(leagues)
    )


def share_inside(teams: pl.DataFrame) -> float:
    return len(teams.filter(pl.col("end").is_between("p10", "p90"))) / len(teams)


def errors(teams: pl.DataFrame) -> tuple[float, float]:
    """In made-up leagues, the mean error of `expected_points`, and of calling each match even."""
    even = pl.col("points") + POINTS_A_MATCH / 2 * (WEEKS - WEEKS // 3)
    said = teams.select("expected_points", even=even)
    return said.select((pl.all() - teams["end"]).abs().mean()).row(0)


def made_up_leagues() -> Iterator[Row]:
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
    """A real league's finished season of one part."""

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
    """Return `odds_and_ends` from a third and from two thirds of the way through a season.

    A team with a match that never got its points has no final points, and is left out.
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
    """Yield the share of ranges that held in each season, and then the figures of all together."""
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
