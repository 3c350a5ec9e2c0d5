"""The commands as functions. A table is a path, or a Polars or pandas frame.

Each function imports what it needs, since NumPy and Altair are slow to load.
"""

import inspect
import os
import warnings
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, Unpack, get_args

import polars as pl

from pinset import keywords
from pinset.bowlers.handicaps import handicap as handicap
from pinset.bowling.rules import Rules as Rules
from pinset.bowling.scoring import ball_scores as ball_scores
from pinset.bowling.scoring import frame_starts as frame_starts
from pinset.bowling.scoring import score as score
from pinset.cards.words import is_set as is_set
from pinset.counting.questions import WaysToScore, question_of
from pinset.errors import InputError, counted, past_limit
from pinset.files.atomic import Pathlike
from pinset.files.ledger import Ledger
from pinset.files.opening import WORKBOOKS, Source
from pinset.files.output import InMemory
from pinset.option_values import SWITCH, TEXT, WHOLE
from pinset.options import KEYWORD, options_for

if TYPE_CHECKING:
    import altair as alt

MAX_GAMES_IN_MEMORY = 1_000_000

Function = TypeVar("Function", bound=Callable[..., Any])


def with_keywords(function: Function) -> Function:
    """Spell out a function's `**options` in its signature, for `help` and for notebooks.

    The function must annotate `**options` with `Unpack` of one of the classes in keywords.py.
    """
    signature = inspect.signature(function)
    *own, options = signature.parameters.values()
    (keyword_class,) = get_args(options.annotation)
    more = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in keyword_class.__annotations__.items()
    ]
    function.__dict__["__signature__"] = signature.replace(parameters=[*own, *more])
    return function


class PandasFrame(Protocol):
    """The type of a pandas frame, told by one method, since pandas need not be installed."""

    def reset_index(self) -> Any:
        """Turn the index into columns, which a pandas frame can do and a Polars frame cannot."""


AnyTable = Pathlike | pl.DataFrame | pl.LazyFrame | PandasFrame


def source_of(table: AnyTable) -> Source:
    """Return a caller's table as the library reads it: as a path or a Polars frame."""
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
    """Return a pandas frame as a Polars frame.

    A named index becomes a column like any other. A column that mixes types becomes text.
    """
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


def warn_of(*ledgers: Ledger, rows_show_problems: bool = False) -> None:
    """Issue a warning for each file whose ledger has remarks or problems.

    A command prints these on standard error, which a program does not read. With
    `rows_show_problems`, problems alone give no warning, since the result has a column for them.
    """
    for ledger in ledgers:
        if ledger.remarks or (ledger.problems and not rows_show_problems):
            warnings.warn(str(ledger), stacklevel=3)


@with_keywords
def score_table(
    table: AnyTable, rules: Rules | str | None = None, **options: Unpack[keywords.Score]
) -> pl.DataFrame:
    """Score a table of games, and return it with the columns that `pinset score` adds.

    A game's cell may hold text such as `X 7/ 9-`, or a list of pins such as `[10, 7, 3]`.

    >>> games = pl.DataFrame({"game": ["X 7/ 9-", "5 6"]})
    >>> score_table(games).select("score", "status").rows()
    [(48, 'partial'), (None, 'invalid')]
    """
    from pinset.games.scoring import score_file

    chosen = options_for("score", KEYWORD, {"rules": rules, **options})
    result = InMemory()
    warn_of(score_file(source_of(table), result, chosen), rows_show_problems=True)
    statuses = pl.selectors.enum() & pl.selectors.starts_with("status")
    return result.table().cast({statuses: pl.String})


@with_keywords
def bowlers_table(
    source: AnyTable | list[AnyTable] | None = None,
    /,
    rules: Rules | str | None = None,
    *,
    table: AnyTable | list[AnyTable] | None = None,
    **options: Unpack[keywords.Bowlers],
) -> pl.DataFrame:
    """Return each bowler's figures and forecast, as `pinset bowlers` writes them.

    `source` is the table of games, or a list of tables that are read as one.

    `table` has two uses. `bowlers_table(games, table="spares")` returns the table of spares, as
    `--table` does. With no `source`, `bowlers_table(table=games)` gives the games by keyword.

    >>> games = pl.DataFrame({"bowler": ["A", "A"], "score": [150, 171]})
    >>> bowlers_table(games, handicap="90:220").select("games", "average", "handicap").rows()
    [(2, 160, 54)]
    """
    from pinset.bowlers.figures import write_bowlers

    games = table if source is None else source
    result = None if source is None else table
    if games is None:
        raise InputError("bowlers_table needs a table of games")
    chosen = options_for("bowlers", KEYWORD, {"rules": rules, "table": result, **options})
    sources = [source_of(one) for one in (games if isinstance(games, list) else [games])]
    if not sources:
        raise InputError("the list of tables is empty")
    figures, forecaster = write_bowlers(sources, chosen, [])
    warn_of(*forecaster.history.ledgers)
    return figures


@with_keywords
def odds(
    table: AnyTable,
    bowler: str | None = None,
    opponent: str | None = None,
    **options: Unpack[keywords.Odds],
) -> dict[str, Any]:
    """Return a bowler's chances, alone or against an opponent, as `pinset odds --json` gives them.

    >>> games = pl.DataFrame({"bowler": ["A"], "game": ["9- " * 10]})
    >>> odds(games, "A", so_far="X" * 9)["bowler"]["target_chance"]
    1.0
    """
    from pinset.bowlers.history import read_history
    from pinset.bowlers.odds import odds_of

    chosen = options_for("odds", KEYWORD, options)
    if bowler is not None:
        bowler = TEXT.checked("a bowler", bowler)
    if opponent is not None:
        opponent = TEXT.checked("a bowler", opponent)
    history = read_history([source_of(table)], chosen)
    answer = odds_of(history, bowler, opponent, chosen)
    warn_of(*history.ledgers)
    return asdict(answer)


@with_keywords
def league_tables(
    table: AnyTable,
    schedule: AnyTable | None = None,
    *,
    roster: AnyTable | None = None,
    adjustments: AnyTable | None = None,
    **options: Unpack[keywords.League],
) -> dict[str, pl.DataFrame]:
    """Return the tables of `pinset league`, such as the standings, each under its name.

    `table` has the league's scores. Any problems or likely slips in them come as a warning.

    >>> sheet = pl.DataFrame({"team": ["A", "B"], "name": ["C", "D"], "score": [140, 150]})
    >>> sheet = sheet.with_columns(week=1, entering_avg=pl.Series([130, 160]))
    >>> schedule = pl.DataFrame({"week": 1, "team": "A", "opponent": "B"})
    >>> league_tables(sheet, schedule, handicap="90:220")["standings"]["team", "points"].rows()
    [('A', 2.0), ('B', 0.0)]
    """
    from pinset.leagues.tables import offered, read_league, tables_of

    tables = {"schedule": schedule, "roster": roster, "adjustments": adjustments}
    sources = {name: source_of(given) for name, given in tables.items() if given is not None}
    chosen = options_for("league", KEYWORD, {**sources, **options})
    league, ledger = read_league(source_of(table), chosen)
    warn_of(ledger)
    return tables_of(league, offered(league))


@with_keywords
def sets_table(table: AnyTable, **options: Unpack[keywords.Sets]) -> pl.DataFrame:
    """Judge triples of Set cards, and return the table with the columns that `pinset sets` adds.

    >>> cards = pl.DataFrame({"card": ["1 red full oval", "2 red full ovals", "3 red full ovals"]})
    >>> sets_table(cards)["is_set"].to_list()
    [True, True, True]
    """
    from pinset.cards.judge import validate_file

    chosen = options_for("sets", KEYWORD, options)
    result = InMemory()
    warn_of(validate_file(source_of(table), result, chosen), rows_show_problems=True)
    return result.table()


@with_keywords
def boards_table(table: AnyTable, **options: Unpack[keywords.Boards]) -> pl.DataFrame:
    """Find the sets on each board, and return the table with the columns of `pinset boards`.

    >>> cards = pl.DataFrame({"card": ["1 red full oval", "2 red full ovals", "3 red full ovals"]})
    >>> boards_table(cards)["found"][0]
    '1 2 3'
    """
    from pinset.cards.boards import solve_file

    chosen = options_for("boards", KEYWORD, options)
    result = InMemory()
    warn_of(solve_file(source_of(table), result, chosen), rows_show_problems=True)
    return result.table()


@with_keywords
def distribution(
    rules: Rules | str | None = None, **options: Unpack[keywords.Distribution]
) -> pl.DataFrame:
    """Return how many games have each score, with a row for every score up to the top.

    The columns are `score`, `games`, `probability`, `cumulative` and `at_least`.

    `strikes`, `spares` and `balls` keep only the games with that many. With `strike_rate` and
    `spare_rate`, the probabilities are those of such a bowler, and `games` is null. If you give
    both, as in `strikes=5` with the rates, a warning says how likely the bowler is to bowl such a
    game.

    >>> distribution()["games"][280], distribution(strikes=11)["games"][280]
    (26, 10)
    >>> round(1 / distribution(strike_rate=0.5, spare_rate=0.5)["probability"][300])
    4096
    """
    chosen = options_for("distribution", KEYWORD, {"rules": rules, **options})
    table, remark = question_of(chosen).distribution()
    if remark:
        warnings.warn(remark, stacklevel=2)
    return table


@with_keywords
def ways(
    score: int, rules: Rules | str | None = None, **options: Unpack[keywords.Ways]
) -> pl.DataFrame:
    """Return a table of the games that have this score, written as marks in the column `game`.

    Games with a better first ball come first, then those with a better second ball, and so on. At
    most `limit` games are listed, and a warning says so if there are more.

    >>> ways(299)["game"].to_list()
    ['X X X X X X X X X XX9']
    """
    chosen = options_for("ways", KEYWORD, {"rules": rules, **options})
    listing = WaysToScore(question_of(chosen), WHOLE.checked("score", score), chosen.limit)
    if listing.listed > MAX_GAMES_IN_MEMORY:
        raise past_limit("the list", MAX_GAMES_IN_MEMORY, "games", "`pinset ways` writes more")
    if listing.listed < listing.games:
        part = f"{listing.listed:,} of {counted(listing.games, 'game')}"
        warnings.warn(f"listed the first {part}, and `limit` lists more", stacklevel=2)
    return pl.concat(listing.chunks())


def read_distribution(table: AnyTable) -> pl.DataFrame:
    """Return a table of `pinset distribution` as a frame, reading it from its file if need be."""
    source = source_of(table)
    if isinstance(source, pl.DataFrame):
        return source
    from fastexcel import FastExcelError

    path = Path(source)
    try:
        if path.suffix.lower() == ".parquet":
            return pl.read_parquet(path.read_bytes())
        if path.suffix.lower() in WORKBOOKS:
            # Read as text, its numbers would be rounded.
            return pl.read_excel(path.read_bytes(), infer_schema_length=None)
        return pl.read_csv(path.read_bytes(), infer_schema=False)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None
    except (pl.exceptions.PolarsError, FastExcelError):
        raise InputError(f"{path} is not a table that `pinset distribution` wrote") from None


def chart(
    table: AnyTable | None = None, *, log: bool = False, title: str | None = None
) -> "alt.LayerChart":
    """Return an Altair chart of a table from `distribution`, or of all ten-pin games by default.

    >>> chart(distribution(strikes=12)).title.text
    'Every game scores 300'
    """
    from pinset.charts.distribution import distribution_chart

    rows = distribution() if table is None else read_distribution(table)
    title = None if title is None else TEXT.checked("title", title)
    return distribution_chart(rows, log=SWITCH.checked("log", log or False), title=title)
