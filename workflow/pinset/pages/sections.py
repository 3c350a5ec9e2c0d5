"""The part of a page that is about one file. It is plain data, which the workflow keeps as JSON."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NotRequired, TypedDict

import numpy as np
import polars as pl

from pinset.bowlers.figures import bowler_figures
from pinset.bowlers.forecast import FEW_GAMES, Forecaster
from pinset.bowlers.history import MOST_LEFT_OUT, Bowlers, History, games_left_out
from pinset.bowling.machine import play
from pinset.bowling.rules import top_score
from pinset.counting.chances import Floats
from pinset.files.atomic import Pathlike, write_bytes
from pinset.files.names import listed
from pinset.files.table import problem_text
from pinset.files.tally import Tally, counted
from pinset.games.checks import with_running_totals
from pinset.games.schema import running_names
from pinset.games.scoresheet import frame_marks
from pinset.leagues.audit import Audit
from pinset.leagues.season import Season
from pinset.leagues.tables import league_bowlers_table
from pinset.pages.tables import PageTable, page_table
from pinset.pages.teams import team_tables

# What a page does not count, and what its reader should know of the file.


MOST_FINDINGS = 200


def left_out(history: History) -> PageTable:
    """A page is for sharing, so it names a file without its folders."""
    games = games_left_out(sum((tally.kinds for tally in history.tallies), Counter[str]()))
    note = f"The averages and forecasts leave out {games}." if games else "Every game counts."
    if len(history.left_out) == MOST_LEFT_OUT:
        note += f" These are the first {MOST_LEFT_OUT} rows; pinset score marks them all."
    if titles := sum(len(tally.passed_over) for tally in history.tallies):
        note += f" Above the table, {counted(titles, 'line')} had no game."
    rows = history.left_out.select("line", "bowler", "games", "why")
    if len(history.tallies) > 1:
        files = [Path(source).name for source in history.left_out["source"]]
        rows = rows.insert_column(0, pl.Series("file", files, pl.String))
    return page_table("left-out", "Rows left out", rows, "line", note)


def findings(audit: Audit) -> Iterator[str]:
    yield from audit.assumptions
    found = audit.without_folders().findings()
    for is_note, where, text in found.select("is_note", "where", "text")[:MOST_FINDINGS].rows():
        yield f"{'Note' if is_note else 'Problem'} at {where}: {text}"
    if more := len(found[MOST_FINDINGS:]):
        yield f"There are {more:,} more."


def checked_files(league: Season, tally: Tally) -> Iterator[tuple[str, int, int, str | None]]:
    """The sheet, and any schedule or roster: its name, rows, faulty rows and first problem."""
    book, line = league.book, pl.col("line")
    found = book.audit.findings().filter(is_note=False)
    games = Bowlers().in_games(book.sheets[0].games)
    # Weeks after the last that counts have no entries, and are not checked.
    is_checked = line.is_in(book.entries["line"].implode()) | (pl.col("status") == "skipped")
    faulty = games.filter(is_checked, pl.col("fault").is_not_null())["line"]
    problems = len({*faulty, *found.filter(source=0)["line"]})
    yield tally.source, games["line"].n_unique(), problems, next(iter(tally.shown), None)
    for source, (file, numbering) in list(enumerate(book.audit.sources))[1:]:
        own = found.filter(source=source)
        stated = [rows for rows in (book.schedule, book.roster) if rows is not None]
        lines = {line for rows in stated for line in rows.filter(source=source)["line"]}
        first = own.select(problem_text(numbering.where(line), pl.col("text"))).to_series()
        yield (
            file or f"{tally.source}, worksheet {listed(numbering.worksheets)}",
            len({*lines, *own["line"]}),
            own["line"].n_unique(),
            next(iter(first), None),
        )


# What each bowler's view shows beside their row of figures.


MOST_SCORES, MOST_SCORESHEETS = 500, 20
"""Of each bowler, the latest."""
PARTS = 1_000_000


class Chances(TypedDict):
    """Of each score, in whole `PARTS`, without the ends where that is 0."""

    first: int
    parts: list[int]


class Scoresheet(TypedDict):
    game: int
    marks: list[str]
    totals: list[int]


class View(TypedDict):
    name: str
    games: int
    is_rough: bool
    scores: list[int]
    nights: list[tuple[str | None, int]]
    """Each date or week in turn, with how many of those scores it has."""
    scoresheets: list[Scoresheet]
    game: NotRequired[Chances]
    series: NotRequired[Chances]


def in_parts(chances: Floats) -> Chances:
    parts = np.rint(chances * PARTS).astype(int)
    return {"first": int(np.flatnonzero(parts)[0]), "parts": np.trim_zeros(parts).tolist()}


def scoresheets(games: pl.DataFrame, history: History) -> Mapping[int, list[Scoresheet]]:
    sheets, rules = defaultdict(list), history.rules
    with_balls = games.drop_nulls("clean").group_by("bowler").tail(MOST_SCORESHEETS)
    if "tape" not in games.columns or with_balls.is_empty():
        return {}
    played = play(with_balls.select("bowler", "game", "tape", "framed"), rules, by_frame=True)
    for game in with_running_totals(played, rules).iter_rows(named=True):
        marks = map(" ".join, frame_marks(game["tape"], game["framed"], rules))
        totals = [game[name] for name in running_names(rules)]
        sheets[game["bowler"]].append(Scoresheet(game=game["game"], marks=[*marks], totals=totals))
    return sheets


def views_of(names: pl.Series, forecaster: Forecaster, series_games: int) -> list[View]:
    history = forecaster.history
    numbers = pl.Series(map(history.find, names), dtype=pl.UInt32)
    is_shown = pl.col("bowler").is_in(numbers.implode())
    games = history.games.filter(is_shown)
    games = games.with_columns(game=pl.int_range(1, pl.len() + 1).over("bowler"))
    latest = games.group_by("bowler").tail(MOST_SCORES).partition_by("bowler", as_dict=True)
    sheets, views = scoresheets(games, history), {}
    for name, number in zip(names, numbers, strict=True):
        own, count = latest.get((number,), games.clear()), int(forecaster.games_bowled[number])
        nights = own["when"].rle().struct.unnest()["value", "len"].rows() if "when" in own else []
        views[number] = View(
            name=name,
            games=count,
            is_rough=count < FEW_GAMES,
            scores=own["score"].to_list(),
            nights=nights,
            scoresheets=sheets.get(number, []),
        )
    for some in forecaster.prospects(forecaster.games.filter(is_shown)):
        both = some.chances(), some.chances(series_games)
        for number, game, series in zip(some.bowlers, *both, strict=True):
            views[number]["game"], views[number]["series"] = in_parts(game), in_parts(series)
    return list(views.values())


# The section


MOST_BOWLERS, SERIES_GAMES = 1_000, 3
COLUMNS = [
    *("rank", "bowler", "average", "games", "handicap", "team", "high", "high_series", "low"),
    *("trend", "p10", "p50", "p90", "strike_rate", "spare_rate", "first_ball_mean", "clean_games"),
]


class Section(TypedDict):
    name: str
    teams: list[PageTable]
    bowlers: PageTable
    views: list[View]
    """One for each row of `bowlers`."""
    ranked: int
    """The file's bowlers who have a game."""
    top_score: int
    series_games: int
    left_out: PageTable
    notes: list[str]


def bowlers_note(everyone: pl.DataFrame, shown: pl.DataFrame) -> str:
    note = (
        "Ranked by average. About one game in ten should be under the bad game, and one over the "
        "good game. A trend is a recent change in pins, shown when it is more than luck explains."
    )
    if others := len(everyone) - len(shown):
        most = everyone["games"].sort(descending=True)[len(shown)]
        note += (
            f" The page has the {len(shown):,} bowlers with the most games. It leaves out "
            f"{counted(others, 'other')}, with {counted(most, 'game')} or fewer; "
            "pinset bowlers lists everyone."
        )
    return note


def bowlers_section(
    name: str, figures: pl.DataFrame, forecaster: Forecaster, series_games: int | None = None
) -> Section:
    """`figures` is the table of `pinset bowlers`."""
    history, series_games = forecaster.history, series_games or SERIES_GAMES
    everyone = figures.with_columns(rank=pl.col("mean").rank("min", descending=True))
    shown = everyone.filter(pl.col("games").rank("ordinal", descending=True) <= MOST_BOWLERS)
    shown = shown.sort("rank", nulls_last=True, maintain_order=True)
    doubts = [doubt for tally in history.tallies for doubt in tally.doubts]
    rows = shown.select(column for column in COLUMNS if column in shown)
    return {
        "name": name,
        "teams": [],
        "bowlers": page_table("bowlers", "Bowlers", rows, "bowler", bowlers_note(everyone, shown)),
        "views": views_of(shown["bowler"], forecaster, series_games),
        "ranked": everyone["rank"].count(),
        "top_score": top_score(history.rules),
        "series_games": series_games,
        "left_out": left_out(history),
        "notes": [*dict.fromkeys([*doubts, *history.assumptions])],
    }


def league_section(name: str, league: Season, series_games: int | None = None) -> Section:
    """Where the league has a figure of its own, such as the handicap, that one stands."""
    forecaster = league.forecaster
    own = league_bowlers_table(league)[:, :8].rename({"high_game": "high"})
    own = own.with_columns(mean=pl.when(pl.col("games") > 0).then(pl.col("pins") / pl.col("games")))
    if league.book.is_scratch:
        own = own.drop("handicap")
    others = bowler_figures(forecaster, None).drop(own.columns[1:], strict=False)
    figures = own.join(others, on="bowler", how="left", maintain_order="left")
    usual_series = league.games_a_night if league.games_a_night > 1 else None
    section = bowlers_section(name, figures, forecaster, series_games or usual_series)
    section["teams"] = team_tables(league)
    section["notes"] = [*dict.fromkeys([*section["notes"], *findings(league.book.audit)])]
    if league.book.uses_recorded_handicaps:
        section["bowlers"]["note"] += " A handicap is the latest that the sheet records."
    return section


def write_section(section: Section, path: Pathlike) -> None:
    write_bytes(path, json.dumps(section, separators=(",", ":")).encode())
