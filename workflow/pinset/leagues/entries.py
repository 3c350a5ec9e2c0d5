"""From the table of games to entries: each one bowler's game in a week's line-up."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import multimode
from typing import Literal, NamedTuple

import polars as pl

from pinset.bowlers.forecast import LONGEST_SERIES
from pinset.bowlers.history import Register, Sheet, with_kinds
from pinset.games.schema import FINISHED
from pinset.leagues.audit import Audit, Spot
from pinset.leagues.labels import Spelling


class Entry(NamedTuple):
    spot: Spot
    place: int
    """In its row, from 1."""
    week: str | None
    team: str | None
    bowler: str | None
    """None for a placeholder, such as Vacant."""
    number: int
    """Of the game in its night, from 1; 0 if the row fails to say."""
    kind: Literal["bowled", "absent", "blank", "bad"]
    score: int | None
    """As bowled, or as written for an absence."""
    average: int | None
    handicap: int | None
    handicap_game: int | None


ENTRY_KINDS = {**dict.fromkeys(FINISHED, "bowled"), "absent": "absent", "blank": "blank"}
"""For each kind of game in the tally. The others are bad."""


def usual(counts: Iterable[int]) -> int:
    """The commonest, or of several the largest."""
    return max(multimode(counts), default=0)


def is_numbered(games: pl.DataFrame) -> bool:
    """Whether the rows number each night's games, and not all the games of the file."""
    numbers = games.filter(pl.col("kind") != "blank")["game_number"]
    return 2 * numbers.count() > len(numbers) and numbers.is_between(1, LONGEST_SERIES).all()


def figures() -> dict[str, pl.Expr]:
    """A 0 only marks an absence or a lack, and is no score and no average."""
    written = pl.when(pl.col("recorded") > 0).then("recorded")
    is_bare_vacancy = pl.col("is_vacant") & written.is_null()
    is_added = (pl.col("handicap_game") > 0) & pl.col("recorded").ne_missing(0)
    return {
        "score": pl.when(pl.col("kind") != "blank").then(pl.coalesce("score", written)),
        "average": pl.when((pl.col("average") > 0) & ~is_bare_vacancy).then("average"),
        "handicap": pl.col("handicap"),
        "handicap_game": pl.when(is_added).then("handicap_game"),
    }


def games_by_week(turns: dict[tuple[str | None, ...], list[Entry]]) -> dict[str | None, int]:
    """How many games each week has. One with twice as many as most has been entered twice."""
    lengths = defaultdict(list)
    for (week, team, bowler), own in turns.items():
        if team and bowler:
            lengths[week].append(len(own))
    games = {week: usual(counts) for week, counts in lengths.items()}
    most = min(multimode(games.values()), default=0)
    return {week: most if count == 2 * most else count for week, count in games.items()}


def numbered_in_turn(entries: Sequence[Entry], audit: Audit) -> list[Entry]:
    """Where each row is one game and has no number, a bowler's rows are the games in turn."""
    turns: dict[tuple[str | None, ...], list[Entry]] = defaultdict(list)
    for entry in entries:
        turns[entry.week, entry.team, entry.bowler].append(entry)
    games_in, numbered = games_by_week(turns), []
    for (week, team, bowler), own in turns.items():
        games = games_in.get(week, len(own))
        if team and len(own) < games and any(entry.kind != "blank" for entry in own):
            audit.problem(
                own[0].spot,
                f"{bowler or 'the vacancy'!r} has {len(own)} of the night's {games} games, and "
                "nothing says which. Give each game a row, or number them in a column 'Game No'",
            )
            own = [entry._replace(kind="bad") for entry in own]
        numbered += [entry._replace(number=n % games + 1) for n, entry in enumerate(own)]
    return sorted(numbered, key=lambda entry: entry.spot)


def entries_in(
    sheet: Sheet, spot: Spot, register: Register, team_name: Spelling, audit: Audit
) -> list[Entry]:
    """The sheet's `night` column has each game's week, and `spot` says which file it is."""
    is_vacant = pl.col("placeholder") & pl.col("bowler").str.contains("(?i)vacan")
    games = sheet.games.filter(pl.col("status") != "skipped").with_columns(is_vacant=is_vacant)
    games = with_kinds(register.numbered(games))
    for line in games.filter(kind="partial")["line"]:
        audit.problem(spot._replace(line=line), "the game is unfinished")
    in_series = sheet.file.reading.games_a_row > 1
    has_numbers = not in_series and is_numbered(games)
    rows = games.select(
        "line",
        "place",
        week="night",
        team=pl.Series(map(team_name, games["team"]), dtype=pl.String),
        bowler=pl.Series(register.names, dtype=pl.String).gather(games["bowler"]),
        number=pl.col("game_number" if has_numbers else "place").fill_null(0),
        kind=pl.col("kind").replace_strict(ENTRY_KINDS, default="bad"),
        **figures(),
    )
    entries = [Entry(spot._replace(line=row.pop("line")), **row) for row in rows.to_dicts()]
    return entries if in_series or has_numbers else numbered_in_turn(entries, audit)
