"""The commands as functions. A table is a path, or a Polars or pandas frame."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypedDict, Unpack

import polars as pl

from pinset.bowling.rules import Rules, rule_set
from pinset.cards.judge import validate_file
from pinset.counting.questions import Listing, Question, conditions_of, rates_of
from pinset.files.atomic import Pathlike
from pinset.files.errors import InputError
from pinset.files.opening import WORKBOOKS, Source
from pinset.files.output import InMemory
from pinset.files.tally import Tally
from pinset.games.scoring import score_file
from pinset.options import Roles, read_options

# What a program may pass as a table, and what it gets back.


class PandasFrame(Protocol):
    """Enough to know one by, since pandas need not be installed."""

    def reset_index(self) -> Any: ...


AnyTable = Pathlike | pl.DataFrame | pl.LazyFrame | PandasFrame


def source_of(table: AnyTable) -> Source:
    if isinstance(table, str | os.PathLike | pl.DataFrame):
        return table
    if isinstance(table, pl.LazyFrame):
        return table.collect()
    if hasattr(table, "reset_index") and hasattr(table, "columns"):
        return from_pandas(table)
    raise InputError(
        f"a table is a path, or a Polars or pandas frame, and not a {type(table).__name__}"
    )


def from_pandas(frame: Any) -> pl.DataFrame:
    """A named index is a column like any other. A column that mixes types becomes text."""
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index()
    names = [str(name) for name in frame.columns]
    if len(set(names)) < len(names):
        raise InputError("two columns of the frame have the same name; rename one of them")
    columns = []
    for name, (_, cells) in zip(names, frame.items(), strict=True):
        if cells.dtype == object and len(set(map(type, cells.dropna()))) > 1:
            cells = cells.map(str, na_action="ignore")
        columns.append(pl.Series(name, pl.from_pandas(cells)))
    return pl.DataFrame(columns)


def warn_of(*tallies: Tally, rows_show_problems: bool = False) -> None:
    """A program has no standard error to read, so what its result does not show is a warning."""
    for tally in tallies:
        if tally.doubts or (tally.problems and not rows_show_problems):
            warnings.warn(str(tally), stacklevel=3)


# The commands that read a table, as functions. Each takes a path, or a Polars or pandas frame.


class FileKeywords(TypedDict, total=False):
    roles: Roles | None
    by: str | None
    worksheet: str | None
    separator: str | None
    encoding: str


class CardKeywords(FileKeywords, total=False):
    layout: str | None
    column: str | None


class BowlerKeywords(CardKeywords, total=False):
    filler: bool | None
    name: str | None
    handicap: str | None


class LeagueKeywords(BowlerKeywords, total=False):
    establish: int
    points: str
    season: str | int | None
    through: str | int | date | None


def score_table(
    table: AnyTable,
    rules: Rules | str = "tenpin",
    *,
    layout: str | None = None,
    column: str | None = None,
    filler: bool | None = None,
    frames: bool = False,
    **reading: Unpack[FileKeywords],
) -> pl.DataFrame:
    """The table with the columns that `pinset score` adds. A game may also be a list of pins.

    >>> games = pl.DataFrame({"game": ["X 7/ 9-", "5 6"]})
    >>> score_table(games).select("score", "status").rows()
    [(48, 'partial'), (None, 'invalid')]
    """
    options = read_options(
        rules=rules, layout=layout, column=column, filler=filler, frames=frames, **reading
    )
    result = InMemory()
    warn_of(score_file(source_of(table), result, options), rows_show_problems=True)
    return result.table().cast(
        {pl.selectors.enum() & pl.selectors.starts_with("status"): pl.String}
    )


def bowlers_table(
    table: AnyTable | list[AnyTable],
    rules: Rules | str = "tenpin",
    *,
    games: int = 1,
    **options: Unpack[BowlerKeywords],
) -> pl.DataFrame:
    """What `pinset bowlers` writes. A list of tables is read as one.

    >>> games = pl.DataFrame({"bowler": ["A", "A"], "score": [150, 171]})
    >>> bowlers_table(games, handicap="90:220").select("games", "average", "handicap").rows()
    [(2, 160, 54)]
    """
    from pinset.bowlers.figures import write_bowlers  # NumPy is slow to load

    tables = table if isinstance(table, list) else [table]
    if not tables:
        raise InputError("the list of tables is empty")
    sources = [source_of(one) for one in tables]
    chosen = read_options(rules=rules, **options)
    figures, forecaster = write_bowlers(sources, chosen, [], games=games)
    warn_of(*forecaster.history.tallies)
    return figures


def odds(
    table: AnyTable,
    bowler: str | None = None,
    opponent: str | None = None,
    *,
    rules: Rules | str = "tenpin",
    games: int | None = None,
    target: int | None = None,
    bowled: Sequence[int] = (),
    so_far: str = "",
    opponent_bowled: Sequence[int] = (),
    opponent_so_far: str = "",
    **options: Unpack[BowlerKeywords],
) -> dict[str, Any]:
    """What `pinset odds --json` gives.

    >>> games = pl.DataFrame({"bowler": ["A"], "game": ["9- " * 10]})
    >>> odds(games, "A", so_far="X" * 9)["bowler"]["target_chance"]
    1.0
    """
    from pinset.bowlers.odds import Contender, Contest, odds_in

    ours, theirs = (
        Contender(bowler, bowled, so_far),
        Contender(opponent, opponent_bowled, opponent_so_far),
    )
    contest = Contest(ours, theirs, games, target)
    answer, tally = odds_in(source_of(table), read_options(rules=rules, **options), contest)
    warn_of(tally)
    return asdict(answer)


def league_tables(
    table: AnyTable,
    schedule: AnyTable | None = None,
    *,
    rules: Rules | str = "tenpin",
    **options: Unpack[LeagueKeywords],
) -> dict[str, pl.DataFrame]:
    """The tables of `pinset league`, each under its name. The audit comes as a warning.

    >>> sheet = pl.DataFrame({"week": 1, "team": ["A", "B"], "name": ["C", "D"], "score": [90, 99]})
    >>> schedule = pl.DataFrame({"week": 1, "team": "A", "opponent": "B"})
    >>> league_tables(sheet, schedule)["standings"].select("team", "points").rows()
    [('B', 2.0), ('A', 0.0)]
    """
    from pinset.leagues.posting import offered, read_league, tables_of

    matches = None if schedule is None else source_of(schedule)
    chosen = read_options(rules=rules, schedule=matches, **options)
    league, tally = read_league(source_of(table), chosen)
    warn_of(tally)
    return tables_of(league, offered(league))


def sets_table(
    table: AnyTable, *, one_deck: bool = False, **reading: Unpack[CardKeywords]
) -> pl.DataFrame:
    """The table with the columns that `pinset sets` adds.

    >>> cards = pl.DataFrame({"card": ["1 red full oval", "2 red full ovals", "3 red full ovals"]})
    >>> sets_table(cards)["is_set"].to_list()
    [True, True, True]
    """
    result, options = InMemory(), read_options(one_deck=one_deck, **reading)
    warn_of(validate_file(source_of(table), result, options), rows_show_problems=True)
    return result.table()


def boards_table(table: AnyTable, **reading: Unpack[CardKeywords]) -> pl.DataFrame:
    """The table with the columns that `pinset boards` adds.

    >>> cards = pl.DataFrame({"card": ["1 red full oval", "2 red full ovals", "3 red full ovals"]})
    >>> boards_table(cards)["found"][0]
    '1 2 3'
    """
    from pinset.cards.boards import solve_file

    result = InMemory()
    warn_of(solve_file(source_of(table), result, read_options(**reading)), rows_show_problems=True)
    return result.table()


# A distribution that a program hands over, or that a command wrote to a file.


def read_distribution(table: AnyTable) -> pl.DataFrame:
    source = source_of(table)
    if isinstance(source, pl.DataFrame):
        return source
    from fastexcel import FastExcelError

    path = Path(source)
    try:
        if path.suffix.lower() == ".parquet":
            return pl.read_parquet(path.read_bytes())
        if path.suffix.lower() in WORKBOOKS:
            return pl.read_excel(
                path.read_bytes(), infer_schema_length=None
            )  # as text, it would round
        return pl.read_csv(path.read_bytes(), infer_schema=False)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except (pl.exceptions.PolarsError, FastExcelError):
        raise InputError(f"{path} is not a table that `pinset distribution` wrote") from None


# The exact questions of the library.


if TYPE_CHECKING:
    import altair as alt

MAX_GAMES_IN_MEMORY = 1_000_000


def distribution(
    rules: Rules | str = "tenpin",
    *,
    strikes: int | None = None,
    spares: int | None = None,
    balls: int | None = None,
    strike_rate: float | None = None,
    spare_rate: float | None = None,
) -> pl.DataFrame:
    """`score`, `games`, `probability` and `cumulative` for each score from 0 to the top.

    `strikes`, `spares` and `balls` keep the games with exactly that many. With the two rates the
    probabilities are those of such a bowler, and `games` is null.

    >>> distribution()["games"][280], distribution(strikes=11)["games"][280]
    (26, 10)
    >>> round(1 / distribution(strike_rate=0.5, spare_rate=0.5)["probability"][300])
    4096
    """
    conditions, rates = conditions_of(strikes, spares, balls), rates_of(strike_rate, spare_rate)
    return Question(rule_set(rules), conditions, rates).distribution()


def ways(
    score: int,
    rules: Rules | str = "tenpin",
    *,
    strikes: int | None = None,
    spares: int | None = None,
    limit: int = 100,
) -> pl.DataFrame:
    """The first games with this score, best balls first, in the column `game`.

    >>> ways(299)["game"].to_list()
    ['X X X X X X X X X XX9']
    """
    listing = Listing(Question(rule_set(rules), conditions_of(strikes, spares)), score, limit)
    if listing.listed > MAX_GAMES_IN_MEMORY:
        raise InputError(
            f"the limit is {MAX_GAMES_IN_MEMORY:,} games in memory; `pinset ways` writes more"
        )
    return pl.concat(listing.chunks())


def chart(
    table: AnyTable | None = None, *, log: bool = False, title: str | None = None
) -> "alt.LayerChart":
    """An Altair chart of a table from `distribution`; of all ten-pin games by default.

    >>> chart(distribution(strikes=12)).title.text
    'Every game scores 300'
    """
    from pinset.charts.distribution import distribution_chart  # Altair is slow to load

    rows = distribution() if table is None else read_distribution(table)
    return distribution_chart(rows, log=log, title=title)
