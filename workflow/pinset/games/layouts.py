"""The layouts of games. Each turns a chunk's cells into tapes, and has the one scorer play them.

Start at `played`, which chooses the layout. Throughout, `cells` has a text column for each column
of the file, named by its place from 0. To "play" games is to score their tapes, which gives a row
for each game with the columns that `machine.play` describes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate, pairwise, takewhile

import polars as pl

from pinset.bowling.columnar import explained, play_cells, ruled_out
from pinset.bowling.faults import fault_columns
from pinset.bowling.machine import play
from pinset.bowling.notation import (
    ball_symbol,
    frame_symbols,
    is_run_together,
    slashed_pattern,
)
from pinset.bowling.rules import Rules, ball_slots, choices, start
from pinset.bowling.spelling import MARKS, TIMES, ball_pattern
from pinset.bowling.tape import (
    BREAK,
    FILLER,
    GAP,
    MISS,
    PINS,
    STRIKE,
    TEN,
    UNREADABLE,
    has_letters,
    has_teens,
)
from pinset.files.cells import read_distinct, replace_where
from pinset.files.roles import UNHEADED
from pinset.games.series import by_game, cells_by_game
from pinset.recognition.headings import GameReading
from pinset.recognition.words import LONGEST_TOTAL, TOTAL_SCHEMA, read_totals, totals_range


@dataclass(frozen=True)
class Scoring:
    """The choices that say how a file's games are scored, whatever their layout."""

    rules: Rules
    filler: bool | None = None
    """Whether a 0 after a strike, among numbered balls, is filler. None lets each game show it."""
    by_frame: bool = False
    """Whether each frame's points are wanted too, as they are for running totals."""

    def play(self, rows: pl.DataFrame, tape: pl.Expr, *, framed: bool) -> pl.DataFrame:
        """Score the tape that the expression `tape` makes from each of the rows.

        `framed` says whether a break in those tapes ends a frame.
        """
        tapes = rows.select(tape=tape).with_columns(framed=framed)
        return play(tapes, self.rules, by_frame=self.by_frame)


def played(cells: pl.DataFrame, reading: GameReading, scoring: Scoring) -> pl.DataFrame:
    """Score the games in some of a file's rows, and return a row for each game.

    `cells` has those rows as text, with each column named by its place from 0. The result has the
    scorer's columns, such as `score` and `fault`.

    It also has any total that the sheet records. `total_text` is that cell as written, and
    `recorded` is its number. `absent` says that it marks an absence, and `flaw` says why it cannot
    be read.
    """
    if reading.mostly_totals:
        return totals_played(cells_by_game(cells, reading.columns("game")), scoring)
    return with_recorded_totals(balls_played(cells, reading, scoring), cells, reading, scoring)


def balls_played(cells: pl.DataFrame, reading: GameReading, scoring: Scoring) -> pl.DataFrame:
    """Score the balls in some of a file's rows, and return a row for each game.

    `cells` holds those rows as text. `reading` gives their layout, such as a column for each frame,
    and the layout decides how they are scored. Recorded totals are not read here.
    """
    if reading.layout == "totals":
        return no_balls(cells, scoring)
    if reading.layout == "frame-balls":
        return play_grid(cells, scoring, columns_by_frame(reading))
    if reading.layout in ("game", "series"):
        return play_games_in_cells(cells, reading, scoring)
    columns = reading.columns("ball") or reading.columns("frame")
    extras = spill_columns(reading, columns[-1])
    if not come_right_after(extras, columns[-1]):
        extras = []
    cells = without_slashes(cells, reading, scoring.rules)
    if reading.layout == "balls":
        return play_numbered_balls(cells, scoring, columns, extras)
    return play_frame_columns(cells, scoring, columns, extras)


def columns_by_frame(reading: GameReading) -> list[list[str]]:
    """Return the names of a grid's columns of balls, in a list for each frame.

    The last frame takes all the columns that are left over.
    """
    columns = reading.columns("frame_ball")
    starts = accumulate([0, *reading.frame_sizes[:-1]])
    frames = [columns[first:end] for first, end in pairwise([*starts, len(columns)])]
    return [frame for frame in frames if frame]


def come_right_after(extras: Sequence[str], column: str) -> bool:
    """Say whether the first of the columns `extras` is the next one to the right of `column`.

    Columns are named by their places, so "4" comes right after "3".
    """
    return len(extras) > 0 and int(extras[0]) == int(column) + 1


# One game in a row.


def joined_frames(frames: Sequence[Sequence[str | pl.Expr]]) -> pl.Expr:
    """Join columns of symbols into one tape for each row, with a break between frames.

    `frames` holds, for each frame, the columns with its symbols. Blanks at the end are dropped.
    """
    parts = [part for frame in frames for part in (*frame, pl.lit(BREAK))]
    return pl.concat_str(parts).str.strip_chars_end(GAP + BREAK)


def with_unreadable_explained(
    played: pl.DataFrame, cells: pl.DataFrame, symbols: pl.DataFrame, rules: Rules
) -> pl.DataFrame:
    """Give each unreadable game a fault that quotes its first unreadable cell, and says why.

    `played` has a row for each scored game, and `cells` holds the text that the games came from.
    `symbols` holds what was read from each of those cells, under the same column names.
    """
    if not (played["fault"] == "unreadable").any():
        return played
    marked = (pl.when(column == UNREADABLE).then(column.name) for column in symbols)
    return explained(played, cells.select(pl.coalesce(marked)).to_series(), rules)


def without_notes(chunk: pl.DataFrame, extras: Sequence[str], pattern: str) -> pl.DataFrame:
    """Blank the notes in the unheaded columns `extras`, so that only balls are left there.

    A long game may run on into those columns. A cell is kept as part of the game if it matches
    `pattern`, and any other cell is taken for a note.
    """
    more = (pl.when(pl.col(name).str.contains(pattern)).then(name) for name in extras)
    return chunk.with_columns(more)


def one_ball_pattern(rules: Rules) -> str:
    """Return the pattern for a cell that holds just one ball, such as `7`, `10` or `X`."""
    return rf"^[\s']*(?:{ball_pattern(rules)}|{TIMES})\s*$"


def one_frame_pattern(rules: Rules) -> str:
    """Return the pattern for a cell that holds one to three marks, as a frame such as `7/` does."""
    mark = ball_pattern(rules) if has_teens(rules) else f"[{MARKS}]"
    return rf"^[\s']*(?:{mark}|{TIMES}){{1,3}}\s*$"


def play_game_with_spill(
    chunk: pl.DataFrame, scoring: Scoring, column: str, extras: Sequence[str], is_last: bool
) -> pl.DataFrame:
    """Score a column of games, where unquoted commas may have cut a game into several cells.

    Read alone, the first cell of such a game would pass for a partial game.
    `extras` names the unheaded columns at the end of the table, which a cut row spills into.
    `is_last` says whether `column` stands right before them. If so, a cut game is joined up again.
    If not, its cells have shifted the later columns, and the game is invalid.
    """
    if not extras:
        return play_cells(chunk[column], scoring.rules, by_frame=scoring.by_frame)
    game = pl.col(column)
    next_cell = pl.col(str(int(column) + 1))
    has_spilled = pl.any_horizontal(pl.col(extras).is_not_null())
    frame = one_frame_pattern(scoring.rules)
    is_cut = has_spilled & game.str.contains(frame) & next_cell.str.contains(frame)
    if is_last:
        whole_game = pl.concat_str(game, *extras, separator=" ", ignore_nulls=True)
        chunk = replace_where(chunk, is_cut, lambda rows: rows.select(whole_game))
        return play_cells(chunk[column], scoring.rules, by_frame=scoring.by_frame)
    played = play_cells(chunk[column], scoring.rules, by_frame=scoring.by_frame)
    return ruled_out(played, pl.lit(chunk.select(is_cut).to_series()), fault_columns("runs_on"))


def in_grid(symbol: str) -> str:
    """Return the tape's symbol for a ball that was read from one box of a scoresheet.

    A 0 or a dash there may only fill an unused box, as after a strike, so it becomes `FILLER`. The
    scorer reads that as a miss where a ball is due, and elsewhere as nothing. Any other symbol is
    unchanged.
    """
    return FILLER if symbol in ("0", MISS) else symbol


def in_list(symbol: str) -> str:
    """Return the tape's symbol for a ball that was read from a column such as Ball 20.

    A 0 there may only pad the row after the game has ended, so it becomes `FILLER`. The scorer
    reads that as a miss where a ball is due, and elsewhere as nothing. Any other symbol is
    unchanged.
    """
    return FILLER if symbol == "0" else symbol


def play_grid(
    chunk: pl.DataFrame, scoring: Scoring, frames: Sequence[Sequence[str]]
) -> pl.DataFrame:
    """Score a grid: a table with a column for each box of each frame, as on a scoresheet.

    `frames` holds the names of each frame's columns.
    """
    cells = chunk.select(name for frame in frames for name in frame)
    symbols = read_distinct(
        cells, lambda cell: in_grid(ball_symbol(cell, scoring.rules)), pl.String
    )
    played = scoring.play(symbols, joined_frames(frames), framed=True)
    # Many scoresheets have a strike's X in the frame's second box.
    moved = pl.col("tape").str.replace_all(f"(^|{BREAK}){GAP}{STRIKE}", f"${{1}}{STRIKE}")
    has_gap = pl.col("fault") == "blank_ball"
    played = replace_where(played, has_gap, lambda rows: scoring.play(rows, moved, framed=True))
    return with_unreadable_explained(played, cells, symbols, scoring.rules)


def play_frame_columns(
    chunk: pl.DataFrame, scoring: Scoring, columns: Sequence[str], extras: Sequence[str]
) -> pl.DataFrame:
    """Score a table that has a column for each frame, with cells such as `X`, `7/` or `7,2`.

    `extras` names the unheaded columns right after `columns`, which may hold more balls.
    """
    rules = scoring.rules
    cells = without_notes(chunk, extras, one_ball_pattern(rules)).select(*columns, *extras)
    symbols = read_distinct(cells, partial(frame_symbols, rules=rules), pl.String)
    symbols = with_unclear_tens_unreadable(symbols, cells, rules)
    played = scoring.play(symbols, joined_frames([[name] for name in cells.columns]), framed=True)
    return with_unreadable_explained(played, cells, symbols, rules)


def with_unclear_tens_unreadable(
    symbols: pl.DataFrame, cells: pl.DataFrame, rules: Rules
) -> pl.DataFrame:
    """Mark a frame written as `10` as unreadable, in each game whose other frames are in marks.

    Beside frames in pins, such as `7,2`, a lone 10 is a strike. Beside `72` or `9-` it may as well
    be `1-`. `symbols` holds what was read from each of the `cells`, which are frames.
    """
    has_ten = symbols.select(pl.any_horizontal(pl.all() == TEN)).to_series()
    if not has_ten.any() or has_teens(rules):
        return symbols
    in_marks = read_distinct(cells, partial(is_run_together, rules=rules), pl.Boolean)
    is_unclear = has_ten & in_marks.select(pl.any_horizontal(pl.all())).to_series()
    return symbols.select(
        pl.when((pl.col(name) == TEN) & is_unclear)
        .then(pl.lit(UNREADABLE))
        .otherwise(name)
        .alias(name)
        for name in symbols.columns
    )


def without_slashes(cells: pl.DataFrame, reading: GameReading, rules: Rules) -> pl.DataFrame:
    """Replace the slashes of frames such as `7 / 3` with spaces, so that none is read as a spare.

    The cells change only if the reading says that this table's slashes separate balls.
    """
    if not reading.slashes:
        return cells
    slashed = slashed_pattern(rules)
    return cells.with_columns(
        pl.when(frame.str.contains(slashed)).then(frame.str.replace_all("/", " ")).otherwise(frame)
        for frame in map(pl.col, reading.columns("frame"))
    )


def list_as_grid(rules: Rules) -> pl.Expr:
    """Return the column `tape`, a plain list of balls, cut into frames of a fixed length.

    Every frame but the last takes the same number of symbols: two in ten-pin, even for a strike. So
    the balls 10, 0, 7, 2 become the frames 10, 0 and 7, 2, and that 0 is filler.
    """
    tape = pl.col("tape").str.replace_all(MISS, FILLER, literal=True)
    last_start = (rules.frames - 1) * rules.balls
    frames = [tape.str.slice(first, rules.balls) for first in range(0, last_start, rules.balls)]
    frames.append(tape.str.slice(last_start))
    return joined_frames([[frame] for frame in frames])


def may_hold_filler(rules: Rules) -> pl.Expr:
    """Say for each game in the column `tape` whether some of its zeros or blanks could be filler.

    Each tape is a plain list of balls, which may really be a grid with a symbol for every box. Two
    things must hold for that. The tape must be as long as a grid that reaches the last frame. It
    must also have a zero or a blank in a box that a grid leaves unused, as after a strike.
    """
    striking = {ball.pins for ball in choices(start(rules), rules) if ball.strike}
    strikes = [symbol for symbol, pins in PINS.items() if pins in striking]
    early_end = f"[{STRIKE}{''.join(strikes)}]"
    if rules.balls > 2:
        early_end += "|.."  # a spare
    earlier_frames = f"(?:.{{{rules.balls}}}){{0,{rules.frames - 1}}}"
    shape = f"^{earlier_frames}(?:{early_end})[{MISS}{FILLER}{GAP}]"
    regular_cells = (rules.frames - 1) * rules.balls
    tape = pl.col("tape")
    is_as_long = tape.str.len_bytes().is_between(regular_cells + 1, sum(ball_slots(rules)))
    return is_as_long & tape.str.contains(shape)


def either_reading(listed: pl.DataFrame, scoring: Scoring) -> pl.DataFrame:
    """Decide for each game if a 0 after a strike is a miss or filler, and return it scored so.

    `listed` holds the games as they were scored with each such 0 as a miss. They are scored again
    with it as filler, as in a grid. That second result is kept only if it is a complete game and
    the first is not. A game that is complete both ways, with different scores, is invalid.
    """
    grid = scoring.play(listed, list_as_grid(scoring.rules), framed=True)
    list_is_complete = listed["ending"] == "complete"
    grid_is_complete = grid["ending"] == "complete"
    takes_grid = grid_is_complete & ~list_is_complete
    chosen = pl.DataFrame(column.zip_with(takes_grid, listed[column.name]) for column in grid)
    unsure = pl.lit(list_is_complete & grid_is_complete & (listed["score"] != grid["score"]))
    scores = chosen.with_columns(as_list=listed["score"], as_grid=grid["score"])
    fault = fault_columns("unclear_filler", written=pl.col("as_list"), expected=pl.col("as_grid"))
    return ruled_out(scores, unsure, fault).select(chosen.columns)


def play_numbered_balls(
    chunk: pl.DataFrame, scoring: Scoring, columns: Sequence[str], extras: Sequence[str]
) -> pl.DataFrame:
    """Score a table that has a column for each ball of the game: ball 1, ball 2 and so on.

    `extras` names the unheaded columns right after `columns`, which may hold more balls.

    A 0 after a strike may be a miss or filler, and `scoring.filler` may say which. If it does not,
    a game that could be either is scored both ways, and keeps the one that makes it complete. It is
    invalid if both do, with different scores.
    """
    cells = without_notes(chunk, extras, one_ball_pattern(scoring.rules)).select(*columns, *extras)
    symbols = read_distinct(
        cells, lambda cell: in_list(ball_symbol(cell, scoring.rules)), pl.String
    )
    tapes = symbols.select(tape=pl.concat_str(pl.all()).str.strip_chars_end(GAP))
    # Padding fills a row to its last column. In a shorter row, a last zero is a ball.
    tape = pl.col("tape")
    ends_in_a_miss = (tape.str.len_bytes() < len(columns)) & tape.str.ends_with(FILLER)
    tapes = replace_where(tapes, ends_in_a_miss, lambda rows: rows.select(tape.str.head(-1) + MISS))
    if scoring.filler:
        played = scoring.play(tapes, list_as_grid(scoring.rules), framed=True)
    else:
        played = scoring.play(tapes, pl.col("tape"), framed=False)
    if scoring.filler is None:
        unsure = may_hold_filler(scoring.rules)
        played = replace_where(played, unsure, lambda rows: either_reading(rows, scoring))
    return with_unreadable_explained(played, cells, symbols, scoring.rules)


@cache
def empty_game(scoring: Scoring) -> pl.DataFrame:
    """Return the one row that the scorer gives for a game with no balls."""
    return scoring.play(pl.DataFrame({"tape": [""]}), pl.col("tape"), framed=False)


def no_balls(chunk: pl.DataFrame, scoring: Scoring) -> pl.DataFrame:
    """Return a scored game with no balls for each row of the chunk.

    A table that records only totals, such as `187`, starts from these, as it has no balls to score.
    """
    game = empty_game(scoring)
    return pl.DataFrame([column.new_from_index(0, len(chunk)) for column in game])


# Several games in a row, and totals in place of balls or beside them.


def spill_columns(reading: GameReading, after: str) -> list[str]:
    """Return the unheaded columns at the table's right edge, which a long game may have run into.

    Columns are named by their places, as "0", "1" and so on. Only those to the right of the column
    named `after` are returned, from left to right.
    """
    unheaded = reading.places.get(UNHEADED, ())
    from_the_right = range(len(reading.names) - 1, int(after), -1)
    at_the_edge = takewhile(lambda place: place in unheaded, from_the_right)
    return [str(place) for place in sorted(at_the_edge)]


def play_games_in_cells(
    cells: pl.DataFrame, reading: GameReading, scoring: Scoring
) -> pl.DataFrame:
    """Score a table that has a whole game in a cell, with one game or several in each row.

    The result has a row for each game: those of the first row of `cells`, then those of the second,
    and so on. A game that unquoted commas cut into several cells is joined up again if its column
    is the last with a heading, and is otherwise invalid.
    """
    columns = reading.columns("game")
    if not spill_columns(reading, columns[-1]):
        return play_cells(cells_by_game(cells, columns), scoring.rules, by_frame=scoring.by_frame)
    games = []
    for column in columns:
        extras = spill_columns(reading, column)
        is_last = come_right_after(extras, column)
        games.append(play_game_with_spill(cells, scoring, column, extras, is_last))
    return by_game(games)


def totals_played(written: pl.Series, scoring: Scoring) -> pl.DataFrame:
    """Return a scored game for each cell of a column that should hold totals, such as `187`.

    A total becomes a game with no balls and a `recorded` score.
    A cell that is no total, but is long enough to be a game's balls, is scored as balls.
    """
    games = no_balls(written.to_frame(), scoring).with_columns(total_text=written)
    games = games.hstack(read_totals(written))

    def play_as_balls(rows: pl.DataFrame) -> pl.DataFrame:
        played = play_cells(rows["total_text"], scoring.rules, by_frame=scoring.by_frame)
        return played.with_columns(no_totals())

    is_long = pl.col("total_text").str.len_bytes() >= scoring.rules.frames
    return replace_where(games, pl.col("flaw").is_not_null() & is_long, play_as_balls)


def no_totals() -> list[pl.Expr]:
    """Return the columns that describe a recorded total, for games that have no such total.

    `absent` is false, and `total_text`, `recorded` and `flaw` are null.
    """
    schema = {"total_text": pl.String(), **TOTAL_SCHEMA}
    return [
        pl.lit(False if name == "absent" else None, dtype).alias(name)
        for name, dtype in schema.items()
    ]


ABSENCE_OR_ACES = "^(?:A|A ?[2-4][0-9]{2}|[2-4][0-9]{2} ?A)$"
"""Matches the tape of an absence such as `a200`. In five-pin, where A is aces, that is also the
start of a game, but nobody means it so.
"""
FRAME_OF_ACES = r"^\s*[Aa][0-9]{2}\s*$"
"""Matches a five-pin frame such as `A22`, which nobody writes for an absentee's 22."""


def with_totals_among_balls(
    games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading, scoring: Scoring
) -> pl.DataFrame:
    """Read each invalid game again, in case its cell holds an absence or a total, and no balls.

    `games` are the scored games, and `cells` the file's rows that they came from. A game whose cell
    is accepted is replaced by one with no balls, and with what the cell records.

    A mark of absence, such as `abs` or `a150`, is always accepted. A plain total is accepted only
    if the reading says that the table mixes totals with balls.
    """
    is_invalid = games["ending"] == "invalid"
    if has_letters(scoring.rules) and reading.columns("game"):
        is_invalid |= games["tape"].str.contains(ABSENCE_OR_ACES)
    if not is_invalid.any():
        return games
    if columns := reading.columns("game"):
        written = cells_by_game(cells, columns)
    else:
        columns = reading.columns("frame_ball") + reading.columns("ball") + reading.columns("frame")
        written = cells[columns[0]]
        written = written.set(written.str.len_chars() == 1, None)  # one letter is a mistyped ball
    if has_letters(scoring.rules):
        is_invalid &= ~written.str.contains(FRAME_OF_ACES)
    places = (is_invalid & (written.str.len_bytes() <= LONGEST_TOTAL)).arg_true()
    totals = read_totals(written.gather(places))
    is_total = totals["absent"]
    if reading.mixes_totals:
        is_total |= totals["recorded"] >= totals_range(scoring.rules).start
    places = places.filter(is_total)
    found = totals_played(written.gather(places), scoring)
    return games.with_columns(games[column.name].scatter(places, column) for column in found)


def with_recorded_totals(
    games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading, scoring: Scoring
) -> pl.DataFrame:
    """Add to each scored game the total that the sheet records for it.

    `cells` holds the file's rows that the games came from. The games gain `total_text`, which is
    the total's cell as written, and `recorded`, which is its number. They also gain `absent`, which
    says that the cell marks an absence, and `flaw`, which says why it cannot be read.
    """
    # The last running total stands in for a missing score.
    sources = reading.columns("score") + reading.columns("running")[-1:]
    if sources and reading.games_a_row == 1:
        written = cells.select(total_text=pl.coalesce(sources)).to_series()
        games = games.with_columns(written, *read_totals(written))
        if not reading.holds_totals:  # beside no balls yet, a 0 is the score so far
            is_unbowled = (pl.col("recorded") == 0) & (pl.col("tape") == "")
            games = games.with_columns(pl.when(~is_unbowled).then("recorded"))
    else:
        games = games.with_columns(no_totals())
    return with_totals_among_balls(games, cells, reading, scoring)
