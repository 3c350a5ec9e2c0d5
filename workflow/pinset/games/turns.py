"""Games that take several rows: a row for each frame or ball, with bowlers taking turns.

Start at `games_in_turns`. It reads each row as a `Turn`, gathers the turns into games, and joins
each game's turns into one tape for the scorer.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import groupby, pairwise
from typing import NamedTuple

import polars as pl

from pinset.bowling.columnar import explained, ruled_out
from pinset.bowling.faults import Fault, fault_columns
from pinset.bowling.machine import play
from pinset.bowling.notation import ball_symbol, frame_symbols
from pinset.bowling.rules import Rules, is_over
from pinset.bowling.tape import BREAK, GAP, STRIKE, TEN, UNREADABLE, Cursor, first_cursor, read
from pinset.errors import past_limit
from pinset.files.cells import read_distinct
from pinset.files.names import name_keys
from pinset.files.table import Table
from pinset.games.checks import judged
from pinset.games.layouts import Scoring, in_grid, with_recorded_totals, without_slashes
from pinset.games.row_kinds import row_kinds
from pinset.recognition.headings import WHEN, GameReading
from pinset.recognition.words import read_figure

MAX_ROWS = 5_000_000
"""Any row may belong to any earlier game, so the whole table is held in memory."""
NO_BALLS_IN_ROW = f"^[{UNREADABLE}{GAP}]*$|[{UNREADABLE}].*[{UNREADABLE}]"
"""Matches the symbols of a row that has no readable ball, or has two unreadable cells."""
TAPE_SCHEMA = {"tape": pl.String, "slip": pl.String, "found": pl.Int32, "due": pl.Int32}
"""A game's tape, and then the fields of its `OrderSlip`."""


class Turn(NamedTuple):
    """One row of the table: a frame or a ball of some bowler's game."""

    row: int
    """The row's index in the table, from 0."""
    who_and_when: str
    """The bowler's name with the date, season and week, as one key."""
    game: str
    """The game's number or name, as a key. It is empty if no column gives one."""
    frame: int | None
    """The frame's number, if the row gives one."""
    ball: int | None
    """The ball's number, if the row gives one."""
    symbols: str
    """The row's balls, as a part of a tape."""
    skipped: bool
    """Whether the row is a label, such as Total, or the header again."""


class OrderSlip(NamedTuple):
    """A frame or a ball whose number is out of order. The fields are None if there is no slip."""

    code: str | None = None
    """The code of the fault."""
    found: int | None = None
    """The number that the row gives."""
    due: int | None = None
    """The number that the row should give."""


@dataclass
class OpenGame:
    """A game whose rows are still being gathered."""

    number: str
    """The `game` key of its first turn."""
    cursor: Cursor | None
    """Where the game stands after its turns so far, or None after a fault."""
    turns: list[Turn] = field(default_factory=list)


def games_in_turns(
    table: Table, reading: GameReading, scoring: Scoring
) -> tuple[pl.DataFrame, pl.Series]:
    """Score a table that has a row for each frame or ball.

    Return the table of games and, for each of the file's rows, the index of that row's game.
    """
    if table.lines > MAX_ROWS:
        raise past_limit("this table, with a row for each frame or ball,", MAX_ROWS, "rows")
    cells = pl.concat(table.walk(lambda chunk: chunk.cells), rechunk=True)
    games = gather_games(turns_of(cells, reading, scoring.rules), reading, scoring.rules)
    played = play_turns(games, cells, reading, scoring)

    game_cells = one_row_for_each_game(games, cells, reading)
    if running := reading.columns("running"):
        framed = reading.layout == "frame-rows"
        totals = running_by_frame(games, cells[running[0]], framed, scoring.rules)
        # The totals become new columns after the table's own, one for each frame.
        places = tuple(range(table.width, table.width + totals.width))
        new_columns = [total.alias(str(place)) for place, total in zip(places, totals, strict=True)]
        game_cells = game_cells.hstack(new_columns)
        reading = replace(reading, places={**reading.places, "running": places})
    played = with_recorded_totals(played, game_cells, reading, scoring)
    return judged(played, game_cells, reading, scoring), game_of_each_row(games, len(cells))


def play_turns(
    games: list[list[Turn]], cells: pl.DataFrame, reading: GameReading, scoring: Scoring
) -> pl.DataFrame:
    """Score the games of a table that has a row for each frame or ball, and return a row for each.

    `games` has each game's rows as turns. `cells` has the table's text, so that a fault can quote
    an unreadable cell. The result has the scorer's columns, such as `score` and `fault`.

    A game whose frames or balls are numbered out of order is invalid.
    """
    rows = [tape_and_slip(turns, reading) for turns in games]
    tapes = pl.DataFrame(rows, TAPE_SCHEMA, orient="row").with_columns(framed=is_framed(reading))
    played = play(tapes, scoring.rules, by_frame=scoring.by_frame)
    played = explained(played, first_unreadable_cells(games, cells, reading), scoring.rules)
    fault = fault_columns(pl.col("slip"), written=pl.col("found"), expected=pl.col("due"))
    return ruled_out(played, pl.col("found").is_not_null(), fault)


def one_row_for_each_game(
    games: list[list[Turn]], cells: pl.DataFrame, reading: GameReading
) -> pl.DataFrame:
    """Return the cells of each game's first row, with the recorded score of its last row.

    The first row says who bowled and when, but a score is recorded only when the game ends.
    """
    first_rows = pl.Series([turns[0].row for turns in games], dtype=pl.UInt32)
    last_rows = pl.Series([turns[-1].row for turns in games], dtype=pl.UInt32)
    scores = [cells[name][last_rows] for name in reading.columns("score")]
    return cells[first_rows].with_columns(scores)


def game_of_each_row(games: list[list[Turn]], row_count: int) -> pl.Series:
    """Return, for each row of the table, the index of the game that the row belongs to."""
    indexes = [0] * row_count
    for index, turns in enumerate(games):
        for turn in turns:
            indexes[turn.row] = index
    return pl.Series(indexes, dtype=pl.UInt32)


def is_framed(reading: GameReading) -> bool:
    """Say whether a table in turns shows where each frame ends.

    It does if each row is a frame, or if a column numbers the frames. Only then can a 0 after a
    strike be known for filler.
    """
    return reading.layout == "frame-rows" or "frame_number" in reading.places


@cache
def cursor_after(cursor: Cursor | None, symbols: str, rules: Rules) -> Cursor | None:
    """Return where a game stands once these symbols are read, or None if it has a fault.

    `cursor` is where the game stood before them, or None if it had a fault already.
    """
    if cursor is None:
        return None
    for symbol in symbols:
        step = read(cursor, symbol, rules)
        if isinstance(step, Fault):
            return None
        cursor, _ball = step
    return cursor


def symbols_of_rows(cells: pl.DataFrame, reading: GameReading, rules: Rules) -> pl.Series:
    """Return the balls in each row of a table in turns as a piece of tape, such as `7/`.

    `cells` holds the rows as text, and `reading` says which columns have the frames or balls. Blank
    cells at the end of a row give no symbol.
    """

    def read_ball(cell: str) -> str:
        symbol = ball_symbol(cell, rules)
        return in_grid(symbol) if is_framed(reading) else symbol

    if columns := reading.columns("frame"):
        written = without_slashes(cells, reading, rules).select(columns)
        symbols = read_distinct(written, partial(frame_symbols, rules=rules), pl.String)
    else:
        symbols = read_distinct(cells.select(reading.columns("ball")), read_ball, pl.String)
    return symbols.select(pl.concat_str(pl.all()).str.strip_chars_end(GAP)).to_series()


def joined_key(columns: Iterable[pl.Expr]) -> pl.Expr:
    """Join text columns into one key for each row, so that rows can be compared by them all.

    Cells are compared as names are, so letter case and spacing make no difference. With no columns,
    every row's key is empty.
    """
    keys = (name_keys(column.fill_null("")) for column in columns)
    return pl.concat_str(pl.repeat("", pl.len()), *keys, separator="\n")


def numbers_in_role(cells: pl.DataFrame, reading: GameReading, role: str) -> pl.Expr:
    """Return each row's number in the column that has a role, such as "frame_number".

    The result is null in every row if no column has that role.
    """
    columns = cells.select(reading.columns(role))
    if not columns.width:
        return pl.lit(None)
    return pl.lit(read_distinct(columns, read_figure, pl.Int32).to_series())


def turns_of(cells: pl.DataFrame, reading: GameReading, rules: Rules) -> Iterator[Turn]:
    """Yield a `Turn` for each row of a table that has a row for each frame or ball, in order.

    A turn says who bowled and when, gives any numbers of the game, frame and ball, and has the
    row's balls as symbols. `cells` holds the rows as text, and `reading` gives each column's role.
    """
    symbols = symbols_of_rows(cells, reading, rules)
    has_no_balls = symbols.str.contains(NO_BALLS_IN_ROW)
    facts = pl.DataFrame({"ballless": has_no_balls, "unread": has_no_balls})
    kinds = row_kinds(cells, reading, facts)
    when = [pl.col(name) for role in WHEN for name in reading.columns(role)]
    turns = cells.select(  # in the order of the fields of Turn
        row=pl.int_range(pl.len()),
        who_and_when=joined_key([pl.lit(kinds["bowler"]), *when]),
        game=joined_key(map(pl.col, reading.columns("game_number"))),
        frame=numbers_in_role(cells, reading, "frame_number"),
        ball=numbers_in_role(cells, reading, "ball_number"),
        symbols=symbols,
        skipped=kinds["skipped"],
    )
    return map(Turn._make, turns.iter_rows())


def continues_game(game: OpenGame, turn: Turn, reading: GameReading, rules: Rules) -> bool:
    """Say whether a bowler's next row belongs to this game, rather than starting a new one.

    Where frames are numbered, a return to frame 1 starts a new game.
    Failing that, where games are numbered, another number starts a new game.
    With neither, a ball after the end of the game starts a new game.
    """
    last_frame = game.turns[-1].frame
    if turn.frame is not None and last_frame is not None:
        # With a row for each ball, the first frame itself may take several rows.
        return turn.frame > 1 or (last_frame == 1 and reading.layout == "ball-rows")
    if "game_number" in reading.places:
        return turn.game == game.number
    return not turn.symbols or game.cursor is None or not is_over(game.cursor.at, rules)


def gather_games(turns: Iterable[Turn], reading: GameReading, rules: Rules) -> list[list[Turn]]:
    """Group a table's rows, each a frame or a ball, into games, in the order that the games begin.

    Several bowlers' rows may alternate. Each row continues its bowler's latest game of that week or
    date, or starts a new one. A skipped row, such as a total, becomes a game of its own, so that
    every row has a game.
    """
    games: list[list[Turn]] = []
    open_games: dict[tuple[str, str], OpenGame] = {}
    row_is_a_frame = reading.layout == "frame-rows"
    frames_are_numbered = "frame_number" in reading.places
    for turn in turns:
        if turn.skipped:
            games.append([turn])
            continue
        # With frames to go by, even one bowler's games may take turns.
        key = (turn.who_and_when, turn.game if frames_are_numbered else "")
        game = open_games.get(key)
        if game is None or not continues_game(game, turn, reading, rules):
            game = OpenGame(turn.game, first_cursor(row_is_a_frame, rules))
            open_games[key] = game
            games.append(game.turns)
        game.turns.append(turn)
        game.cursor = cursor_after(game.cursor, turn.symbols + BREAK, rules)
    return games


def tape_and_slip(turns: list[Turn], reading: GameReading) -> tuple[str | int | None, ...]:
    """Join one game's rows into a tape, and find any frame or ball that is numbered out of order.

    The result is a row of `TAPE_SCHEMA`: the tape, the code of the fault, the number that was found
    and the number that was due. The last three are None if the rows are in order.
    """
    if reading.layout == "ball-rows":
        frames = [list(balls) for _, balls in groupby(turns, lambda turn: turn.frame)]
    else:
        frames = [[turn] for turn in turns]
    frame_tapes = ["".join(turn.symbols or GAP for turn in frame) for frame in frames]
    tape = BREAK.join(frame_tapes).rstrip(GAP + BREAK)
    slip = frame_out_of_order(frames) or ball_out_of_order(turns) or OrderSlip()
    return tape, slip.code, slip.found, slip.due


def frame_out_of_order(frames: list[list[Turn]]) -> OrderSlip | None:
    """Return the first frame whose number breaks the count 1, 2, 3 …, if there is one.

    `frames` holds the turns of each frame of one game. A frame with no number is no slip.
    """
    for due, turns in enumerate(frames, 1):
        found = turns[0].frame
        if found is not None and found != due:
            return OrderSlip("frame_out_of_order", found, due)
    return None


def ball_out_of_order(turns: list[Turn]) -> OrderSlip | None:
    """Return the first ball of a game whose number does not follow the one before, if any.

    The count may start again from 0 or 1, as it does with each frame in some tables.
    It may also skip the empty box after a strike.
    """
    for last, turn in pairwise(turns):
        if last.ball is None or turn.ball is None:
            continue
        due = last.ball + 1
        skips_a_box = last.symbols in (STRIKE, TEN) and turn.ball == due + 1
        if turn.ball not in (due, 0, 1) and not skips_a_box:
            return OrderSlip("ball_out_of_order", turn.ball, due)
    return None


def running_by_frame(
    games: list[list[Turn]], running: pl.Series, framed: bool, rules: Rules
) -> pl.DataFrame:
    """Return the recorded running totals of a table in turns, laid out as on a scoresheet.

    The result is text, with a row for each game and a column for each frame. `games` has each
    game's rows as turns. `running` is the table's column of running totals. `framed` says whether
    each row is a frame. Where several rows of one frame have a total, the last one counts.
    """
    written = running.to_list()
    # Indexed by frame, and then by game.
    totals: list[list[str | None]] = [[None] * len(games) for _ in range(rules.frames)]
    for game, turns in enumerate(games):
        cursor: Cursor | None = first_cursor(framed, rules)
        for turn in turns:
            total = written[turn.row]
            if cursor and total and total.strip():
                frame = cursor.at.frame if turn.frame is None else max(turn.frame - 1, 0)
                totals[min(frame, rules.frames - 1)][game] = total
            cursor = cursor_after(cursor, turn.symbols + BREAK, rules)
    columns = [pl.Series(str(frame), texts, pl.String) for frame, texts in enumerate(totals)]
    return pl.DataFrame(columns)


def first_unreadable_cells(
    games: list[list[Turn]], cells: pl.DataFrame, reading: GameReading
) -> pl.Series:
    """Return the text of each game's first unreadable cell, or null for a game that has none.

    `games` has each game's rows as turns, and `cells` has the text of the whole table. Only the
    columns of frames and balls are searched.
    """
    columns = [cells[name] for name in reading.columns("frame") + reading.columns("ball")]

    def first_unreadable(turns: list[Turn]) -> str | None:
        for turn in turns:
            if UNREADABLE in turn.symbols:
                # A column of balls gives one symbol. A column of frames may give several.
                place = min(turn.symbols.index(UNREADABLE), len(columns) - 1)
                text: str | None = columns[place][turn.row]
                return text
        return None

    return pl.Series([first_unreadable(turns) for turns in games], dtype=pl.String)
