"""Games that take several rows: a row for each frame or ball, with bowlers taking turns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import groupby, pairwise
from typing import NamedTuple

import polars as pl

from pinset.bowling.columnar import explained, ruled_out
from pinset.bowling.faults import fault_columns
from pinset.bowling.machine import play
from pinset.bowling.notation import ball_symbol, frame_symbols
from pinset.bowling.rules import Rules, is_over
from pinset.bowling.tape import BREAK, GAP, STRIKE, TEN, UNREADABLE, Cursor, first_cursor, read
from pinset.errors import past_limit
from pinset.files.cells import read_distinct
from pinset.files.names import name_keys
from pinset.files.table import Table
from pinset.games.checks import judged, row_kinds
from pinset.games.layouts import Scoring, in_grid, with_recorded_totals, without_slashes
from pinset.recognition.headings import WHEN, GameReading
from pinset.recognition.words import read_figure

MAX_ROWS = 5_000_000
"""Any row may belong to any earlier game, so the whole table is held in memory."""


class Turn(NamedTuple):
    row: int
    who: str
    """The bowler, and when."""
    game: str
    frame: int | None
    ball: int | None
    symbols: str
    skipped: bool


@dataclass
class OpenGame:
    number: str
    cursor: Cursor | None
    """None after a fault."""
    turns: list[Turn] = field(default_factory=list)


def games_in_turns(
    table: Table, reading: GameReading, scoring: Scoring
) -> tuple[pl.DataFrame, pl.Series]:
    """The table of games, and for each of the file's rows the index of its game."""
    if table.lines > MAX_ROWS:
        raise past_limit("this table, with a row for each frame or ball,", MAX_ROWS, "rows")
    cells = pl.concat(table.walk(lambda chunk: chunk.cells), rechunk=True)
    games = gathered(turns_of(cells, reading, scoring.rules), reading, scoring.rules)
    schema = {"tape": pl.String, "slip": pl.String, "found": pl.Int32, "due": pl.Int32}
    tapes = pl.DataFrame([written_out(turns, reading) for turns in games], schema, orient="row")
    tapes = tapes.with_columns(framed=is_framed(reading))
    played = play(tapes, scoring.rules, by_frame=scoring.by_frame)
    played = explained(played, culprits(games, cells, reading), scoring.rules)
    fault = fault_columns(pl.col("slip"), written=pl.col("found"), expected=pl.col("due"))
    played = ruled_out(played, pl.col("found").is_not_null(), fault)

    # A game's first row speaks for it, but its score is recorded when it ends.
    firsts, lasts = (pl.Series([g[n].row for g in games], dtype=pl.UInt32) for n in (0, -1))
    own = cells[firsts].with_columns(cells[name][lasts] for name in reading.columns("score"))
    if running := reading.columns("running"):
        by_frame = reading.layout == "frame-rows"
        totals = running_by_frame(games, cells[running[0]], by_frame, scoring.rules)
        places = tuple(range(table.width, table.width + totals.width))
        own = own.hstack([total.alias(str(n)) for n, total in zip(places, totals, strict=True)])
        reading = replace(reading, places={**reading.places, "running": places})
    played = with_recorded_totals(played, own, reading, scoring)
    game_of_row = [0] * len(cells)
    for number, turns in enumerate(games):
        for turn in turns:
            game_of_row[turn.row] = number
    return judged(played, own, reading, scoring), pl.Series(game_of_row, dtype=pl.UInt32)


def is_framed(reading: GameReading) -> bool:
    """Return whether the table says where each frame ends, so that a 0 can be known for filler."""
    return reading.layout == "frame-rows" or "frame_number" in reading.places


@cache
def after(cursor: Cursor | None, symbols: str, rules: Rules) -> Cursor | None:
    for symbol in symbols:
        step = cursor and read(cursor, symbol, rules)
        cursor = step[0] if step and isinstance(step[0], Cursor) else None
    return cursor


def turns_of(cells: pl.DataFrame, reading: GameReading, rules: Rules) -> Iterator[Turn]:
    def tidied(columns: Iterable[pl.Expr]) -> pl.Expr:
        words = (name_keys(column.fill_null("")) for column in columns)
        return pl.concat_str(pl.repeat("", pl.len()), *words, separator="\n")

    def read_ball(cell: str) -> str:
        symbol = ball_symbol(cell, rules)
        return in_grid(symbol) if is_framed(reading) else symbol

    if columns := reading.columns("frame"):
        written = without_slashes(cells, reading, rules).select(columns)
        symbols = read_distinct(written, partial(frame_symbols, rules=rules), pl.String)
    else:
        symbols = read_distinct(cells.select(reading.columns("ball")), read_ball, pl.String)
    tapes = symbols.select(pl.concat_str(pl.all()).str.strip_chars_end(GAP)).to_series()
    unread = tapes.str.contains(f"^[{UNREADABLE}{GAP}]*$|[{UNREADABLE}].*[{UNREADABLE}]")
    kinds = row_kinds(cells, reading, pl.DataFrame({"ballless": unread, "unread": unread}))

    def numbers(role: str) -> pl.Expr:
        columns = cells.select(reading.columns(role))
        return pl.lit(
            read_distinct(columns, read_figure, pl.Int32)[:, 0] if columns.width else None
        )

    when = [pl.col(name) for role in WHEN for name in reading.columns(role)]
    turns = cells.select(
        row=pl.int_range(pl.len()),
        who=tidied([pl.lit(kinds["bowler"]), *when]),
        game=tidied(map(pl.col, reading.columns("game_number"))),
        frame=numbers("frame_number"),
        ball=numbers("ball_number"),
        symbols=tapes,
        skipped=kinds["skipped"],
    )
    return map(Turn._make, turns.iter_rows())


def goes_on(game: OpenGame, turn: Turn, reading: GameReading, rules: Rules) -> bool:
    """Whether a bowler's next row is more of this game."""
    last = game.turns[-1].frame
    if turn.frame is not None and last is not None:
        return turn.frame > 1 or (last == 1 and reading.layout == "ball-rows")
    if "game_number" in reading.places:
        return turn.game == game.number
    return not turn.symbols or game.cursor is None or not is_over(game.cursor.at, rules)


def gathered(turns: Iterable[Turn], reading: GameReading, rules: Rules) -> list[list[Turn]]:
    """Each game's rows, in the order in which the games begin."""
    games: list[list[Turn]] = []
    open_games: dict[tuple[str, str], OpenGame] = {}
    by_frame, has_frames = reading.layout == "frame-rows", "frame_number" in reading.places
    for turn in turns:
        if turn.skipped:
            games.append([turn])
            continue
        # With frames to go by, even one bowler's games may take turns.
        key = turn.who, turn.game if has_frames else ""
        game = open_games.get(key)
        if game is None or not goes_on(game, turn, reading, rules):
            game = open_games[key] = OpenGame(turn.game, first_cursor(by_frame, rules))
            games.append(game.turns)
        game.turns.append(turn)
        game.cursor = after(game.cursor, turn.symbols + BREAK, rules)
    return games


def written_out(turns: list[Turn], reading: GameReading) -> tuple[str | int | None, ...]:
    """A game's tape and, if its rows are out of order, the fault with its two numbers."""
    if reading.layout == "ball-rows":
        frames = [(n, list(balls)) for n, balls in groupby(turns, lambda turn: turn.frame)]
    else:
        frames = [(turn.frame, [turn]) for turn in turns]
    tape = BREAK.join("".join(turn.symbols or GAP for turn in balls) for _, balls in frames)
    numbers = [number for number, _ in frames]
    wrong = [
        ("frame_out_of_order", n, due) for due, n in enumerate(numbers, 1) if n not in (None, due)
    ]
    for last, turn in pairwise(turns):
        if last.ball is not None and turn.ball is not None:
            # The count may start again with each frame, or skip the box after a strike.
            skipped = last.ball + 2 if last.symbols in (STRIKE, TEN) else None
            if turn.ball not in (last.ball + 1, skipped, 0, 1):
                wrong.append(("ball_out_of_order", turn.ball, last.ball + 1))
    return tape.rstrip(GAP + BREAK), *(wrong[0] if wrong else (None, None, None))


def running_by_frame(
    games: list[list[Turn]], running: pl.Series, by_frame: bool, rules: Rules
) -> pl.DataFrame:
    """Each game's recorded running totals, a column for each frame. A frame's last one counts."""
    cells = running.to_list()
    frames: list[list[str | None]] = [[None] * len(games) for _ in range(rules.frames)]
    for number, turns in enumerate(games):
        cursor: Cursor | None = first_cursor(by_frame, rules)
        for turn in turns:
            if cursor and (cells[turn.row] or "").strip():
                frame = cursor.at.frame if turn.frame is None else max(turn.frame - 1, 0)
                frames[min(frame, rules.frames - 1)][number] = cells[turn.row]
            cursor = after(cursor, turn.symbols + BREAK, rules)
    return pl.DataFrame([pl.Series(str(n), frame, pl.String) for n, frame in enumerate(frames)])


def culprits(games: list[list[Turn]], cells: pl.DataFrame, reading: GameReading) -> pl.Series:
    """The text of each game's first unreadable cell."""
    columns = [cells[name] for name in reading.columns("frame") + reading.columns("ball")]

    def culprit(turns: list[Turn]) -> str | None:
        turn = next((turn for turn in turns if UNREADABLE in turn.symbols), None)
        return turn and columns[min(turn.symbols.index(UNREADABLE), len(columns) - 1)][turn.row]

    return pl.Series(list(map(culprit, games)), dtype=pl.String)
