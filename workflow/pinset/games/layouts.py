"""The layouts of games. Each turns a chunk's cells into tapes, and has the one scorer play them.

Start at `played`, which chooses the layout.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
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
from pinset.files.cells import LABEL, read_distinct, replace_where
from pinset.files.roles import UNHEADED
from pinset.recognition.headings import GameReading
from pinset.recognition.words import LONGEST_TOTAL, TOTAL_SCHEMA, read_totals, totals_range


@dataclass(frozen=True)
class Scoring:
    """What every layout needs to know."""

    rules: Rules
    filler: bool | None = None
    by_frame: bool = False

    def play(self, rows: pl.DataFrame, tape: pl.Expr, *, framed: bool) -> pl.DataFrame:
        tapes = rows.select(tape=tape).with_columns(framed=framed)
        return play(tapes, self.rules, by_frame=self.by_frame)


def played(cells: pl.DataFrame, reading: GameReading, scoring: Scoring) -> pl.DataFrame:
    """What `machine.play` gives for each game, beside its recorded total."""
    if reading.mostly_totals:
        return totals_played(cells_by_game(cells, reading.columns("game")), scoring)
    return with_recorded_totals(balls_played(cells, reading, scoring), cells, reading, scoring)


def balls_played(cells: pl.DataFrame, reading: GameReading, scoring: Scoring) -> pl.DataFrame:
    if reading.layout == "totals":
        return no_balls(cells, scoring)
    if reading.layout == "frame-balls":
        columns, edges = reading.columns("frame_ball"), accumulate([0, *reading.frame_sizes[:-1]])
        frames = [columns[first:end] for first, end in pairwise([*edges, len(columns)])]
        return ball_of_each_frame(cells, scoring, list(filter(None, frames)))
    if reading.layout in ("game", "series"):
        return games_in_cells(cells, reading, scoring)
    columns = reading.columns("ball") or reading.columns("frame")
    extras = spill_columns(reading, columns[-1])
    follows = extras[:1] == [str(int(columns[-1]) + 1)]
    layout = numbered_balls if reading.layout == "balls" else frame_in_a_cell
    cells = without_slashes(cells, reading, scoring.rules)
    return layout(cells, scoring, columns, extras if follows else [])


# One game in a row.


def joined_frames(frames: Sequence[Sequence[str | pl.Expr]]) -> pl.Expr:
    """The framed tape for each frame's columns of symbols."""
    parts = [part for frame in frames for part in (*frame, pl.lit(BREAK))]
    return pl.concat_str(parts).str.strip_chars_end(GAP + BREAK)


def with_causes(
    played: pl.DataFrame, cells: pl.DataFrame, symbols: pl.DataFrame, rules: Rules
) -> pl.DataFrame:
    """The games, each unreadable one explained by its first unreadable cell."""
    if not (played["fault"] == "unreadable").any():
        return played
    marked = (pl.when(column == UNREADABLE).then(column.name) for column in symbols)
    return explained(played, cells.select(pl.coalesce(marked)).to_series(), rules)


def spilled(chunk: pl.DataFrame, extras: Sequence[str], pattern: str) -> pl.DataFrame:
    """The cells beyond the header, blanked unless they are more of the game and not a note."""
    more = (pl.when(pl.col(name).str.contains(pattern)).then(name) for name in extras)
    return chunk.with_columns(more)


def one_ball(rules: Rules) -> str:
    return rf"^[\s']*(?:{ball_pattern(rules)}|{TIMES})\s*$"


def one_frame(rules: Rules) -> str:
    mark = ball_pattern(rules) if has_teens(rules) else f"[{MARKS}]"
    return rf"^[\s']*(?:{mark}|{TIMES}){{1,3}}\s*$"


def game_with_its_spill(
    chunk: pl.DataFrame, scoring: Scoring, column: str, extras: Sequence[str], is_last: bool
) -> pl.DataFrame:
    if not extras:
        return play_cells(chunk[column], scoring.rules, by_frame=scoring.by_frame)
    # Unquoted commas cut a game into cells. Read alone, its first would pass for a partial game.
    game, following = pl.col(column), pl.col(str(int(column) + 1))
    is_long = pl.any_horizontal(pl.col(extras).is_not_null())
    frame = one_frame(scoring.rules)
    cut = is_long & game.str.contains(frame) & following.str.contains(frame)
    if is_last:
        whole = pl.concat_str(game, *extras, separator=" ", ignore_nulls=True)
        chunk = replace_where(chunk, cut, lambda rows: rows.select(whole))
        return game_with_its_spill(chunk, scoring, column, [], is_last)
    played = game_with_its_spill(chunk, scoring, column, [], is_last)
    return ruled_out(played, pl.lit(chunk.select(cut).to_series()), fault_columns("runs_on"))


def in_grid(symbol: str) -> str:
    return FILLER if symbol in ("0", MISS) else symbol


def in_list(symbol: str) -> str:
    """Zeros after the end of the game are padding."""
    return FILLER if symbol == "0" else symbol


def ball_of_each_frame(
    chunk: pl.DataFrame, scoring: Scoring, frames: Sequence[Sequence[str]]
) -> pl.DataFrame:
    cells = chunk.select(name for frame in frames for name in frame)
    symbols = read_distinct(
        cells, lambda cell: in_grid(ball_symbol(cell, scoring.rules)), pl.String
    )
    played = scoring.play(symbols, joined_frames(frames), framed=True)
    # Many scoresheets have a strike's X in the frame's second box.
    moved = pl.col("tape").str.replace_all(f"(^|{BREAK}){GAP}{STRIKE}", f"${{1}}{STRIKE}")
    has_gap = pl.col("fault") == "blank_ball"
    played = replace_where(played, has_gap, lambda rows: scoring.play(rows, moved, framed=True))
    return with_causes(played, cells, symbols, scoring.rules)


def frame_in_a_cell(
    chunk: pl.DataFrame, scoring: Scoring, columns: Sequence[str], extras: Sequence[str]
) -> pl.DataFrame:
    cells = spilled(chunk, extras, one_ball(scoring.rules)).select(*columns, *extras)
    symbols = read_distinct(cells, partial(frame_symbols, rules=scoring.rules), pl.String)
    # Beside frames in pins a lone 10 is a strike; beside `72` or `9-` it may as well be `1-`.
    ten = symbols.select(pl.any_horizontal(pl.all() == TEN)).to_series()
    if ten.any() and not has_teens(scoring.rules):
        run_together = read_distinct(
            cells, partial(is_run_together, rules=scoring.rules), pl.Boolean
        )
        unsure = ten & run_together.select(pl.any_horizontal(pl.all())).to_series()
        symbols = symbols.select(
            pl.when((pl.col(name) == TEN) & unsure)
            .then(pl.lit(UNREADABLE))
            .otherwise(name)
            .alias(name)
            for name in symbols.columns
        )
    played = scoring.play(symbols, joined_frames([[name] for name in cells.columns]), framed=True)
    return with_causes(played, cells, symbols, scoring.rules)


def without_slashes(cells: pl.DataFrame, reading: GameReading, rules: Rules) -> pl.DataFrame:
    """`7 / 3` as `7   3`, in a table whose slashes only part the balls."""
    if not reading.slashes:
        return cells
    slashed = slashed_pattern(rules)
    return cells.with_columns(
        pl.when(frame.str.contains(slashed)).then(frame.str.replace_all("/", " ")).otherwise(frame)
        for frame in map(pl.col, reading.columns("frame"))
    )


def list_as_grid(rules: Rules) -> pl.Expr:
    """A tape of numbered balls, read with the same number of cells for every frame."""
    tape = pl.col("tape").str.replace_all(MISS, FILLER, literal=True)
    firsts = range(0, rules.frames * rules.balls, rules.balls)
    frames = [tape.str.slice(first, rules.balls) for first in firsts[:-1]]
    return joined_frames([[frame] for frame in [*frames, tape.str.slice(firsts[-1])]])


def may_hold_filler(rules: Rules) -> pl.Expr:
    """Whether a row is as long as a grid, with a zero or a blank where a grid has filler."""
    striking = {ball.pins for ball in choices(start(rules), rules) if ball.strike}
    strikes = [symbol for symbol, pins in PINS.items() if pins in striking]
    early_end = f"[{STRIKE}{''.join(strikes)}]"
    if rules.balls > 2:
        early_end += "|.."  # a spare
    shape = f"^(?:.{{{rules.balls}}}){{0,{rules.frames - 1}}}(?:{early_end})[{MISS}{FILLER}{GAP}]"
    regular_cells = (rules.frames - 1) * rules.balls
    tape = pl.col("tape")
    is_as_long = tape.str.len_bytes().is_between(regular_cells + 1, sum(ball_slots(rules)))
    return is_as_long & tape.str.contains(shape)


def either_reading(listed: pl.DataFrame, scoring: Scoring) -> pl.DataFrame:
    """Each game as a list, or as a grid with filler where only that gives a complete game."""
    grid = scoring.play(listed, list_as_grid(scoring.rules), framed=True)
    as_list, as_grid = listed["ending"] == "complete", grid["ending"] == "complete"
    chosen = pl.DataFrame(c.zip_with(as_grid & ~as_list, listed[c.name]) for c in grid)
    unsure = pl.lit(as_list & as_grid & (listed["score"] != grid["score"]))
    scores = chosen.with_columns(as_list=listed["score"], as_grid=grid["score"])
    fault = fault_columns("unclear_filler", written=pl.col("as_list"), expected=pl.col("as_grid"))
    return ruled_out(scores, unsure, fault).select(chosen.columns)


def numbered_balls(
    chunk: pl.DataFrame, scoring: Scoring, columns: Sequence[str], extras: Sequence[str]
) -> pl.DataFrame:
    cells = spilled(chunk, extras, one_ball(scoring.rules)).select(*columns, *extras)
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
    return with_causes(played, cells, symbols, scoring.rules)


@cache
def empty_game(scoring: Scoring) -> pl.DataFrame:
    return scoring.play(pl.DataFrame({"tape": [""]}), pl.col("tape"), framed=False)


def no_balls(chunk: pl.DataFrame, scoring: Scoring) -> pl.DataFrame:
    """A game not yet begun for each row."""
    game = empty_game(scoring)
    return pl.DataFrame([column.new_from_index(0, len(chunk)) for column in game])


# Several games in a row, and totals in place of balls or beside them.


def by_game(columns: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """A frame for each place in the series, as one frame that goes row by row."""
    if len(columns) == 1:
        return columns[0]
    rows, game = len(columns[0]), pl.int_range(sum(map(len, columns)), eager=True)
    return pl.concat(columns, rechunk=True)[game % len(columns) * rows + game // len(columns)]


def cells_by_game(cells: pl.DataFrame, columns: Sequence[str]) -> pl.Series:
    return by_game([cells[name].to_frame("cell") for name in columns]).to_series()


def for_each_game(by_row: pl.DataFrame, size: int) -> pl.DataFrame:
    """A row's values, repeated for each of its games."""
    if size == 1:
        return by_row
    return by_row[pl.int_range(len(by_row) * size, dtype=pl.UInt32, eager=True) // size]


def spill_columns(reading: GameReading, after: str) -> list[str]:
    """The unheaded columns at the end, into which a long game may have run."""
    unheaded = reading.places.get(UNHEADED, ())
    last = takewhile(unheaded.__contains__, range(len(reading.names) - 1, int(after), -1))
    return [str(place) for place in sorted(last)]


def games_in_cells(cells: pl.DataFrame, reading: GameReading, scoring: Scoring) -> pl.DataFrame:
    columns = reading.columns("game")
    if not spill_columns(reading, columns[-1]):
        return play_cells(cells_by_game(cells, columns), scoring.rules, by_frame=scoring.by_frame)
    games = []
    for column in columns:
        extras = spill_columns(reading, column)
        is_last = extras[:1] == [str(int(column) + 1)]
        games.append(game_with_its_spill(cells, scoring, column, extras, is_last))
    return by_game(games)


def totals_played(written: pl.Series, scoring: Scoring) -> pl.DataFrame:
    """Games that are totals, all but any cell that is long enough to be a game's balls."""
    games = no_balls(written.to_frame(), scoring).with_columns(total_text=written)
    games = games.hstack(read_totals(written))

    def play(rows: pl.DataFrame) -> pl.DataFrame:
        played = play_cells(rows["total_text"], scoring.rules, by_frame=scoring.by_frame)
        return played.with_columns(no_totals())

    is_long = pl.col("total_text").str.len_bytes() >= scoring.rules.frames
    return replace_where(games, pl.col("flaw").is_not_null() & is_long, play)


def no_totals() -> list[pl.Expr]:
    nothing = {"total_text": pl.String(), **TOTAL_SCHEMA}
    return [pl.lit(False if n == "absent" else None, t).alias(n) for n, t in nothing.items()]


ABSENCE_OR_ACES = "^(?:A|A ?[2-4][0-9]{2}|[2-4][0-9]{2} ?A)$"
"""In five-pin these are also the start of a game, but nobody means `a200` so."""
FRAME_OF_ACES = r"^\s*[Aa][0-9]{2}\s*$"
"""And nobody means `A22` for an absentee's 22."""


def with_totals_among_balls(
    games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading, scoring: Scoring
) -> pl.DataFrame:
    """Where balls should stand there may be a mark of absence instead, or in a series a total."""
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
    """The games with `total_text` and the columns that `read_totals` gives."""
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


COLUMN_LABEL = r"^\W*(?:(?:high|low|best|worst|max|min)(?:est)?(?: game| score)?|games|count)\W*$"
"""Where a row has no bowler's name, these can only be labels."""


def a_row_for_each_game(
    cells: pl.DataFrame, reading: GameReading
) -> tuple[pl.DataFrame, GameReading]:
    """From a column for each bowler, adds a bowler and a game. A row to skip is named Total."""
    columns, bowler, game = reading.columns("bowler_game"), cells.width - 1, cells.width
    headings = pl.Series([reading.headings[int(name)].strip() for name in columns])
    names = headings.gather(pl.int_range(len(cells) * len(columns), eager=True) % len(columns))
    is_header = pl.all_horizontal(
        pl.col(name).str.strip_chars().eq_missing(heading)
        for name, heading in zip(columns, headings, strict=True)
    )
    is_label = cells.select(is_header | is_summing_up(cells, columns))
    rows = for_each_game(cells.drop(columns), len(columns)).with_columns(
        names.set(for_each_game(is_label, len(columns)).to_series(), "Total").alias(str(bowler)),
        cells_by_game(cells, columns).alias(str(game)),
    )
    places = {**reading.places, "bowler": (bowler,), "game": (game,)}
    return rows, replace(reading, layout="game", places=places, headings=())


def plain_cells(name: str) -> pl.Expr:
    """A column's text, or null where it is blank."""
    return pl.col(name).str.normalize("NFKC").str.strip_chars().replace("", None)


def is_summing_up(cells: pl.DataFrame, columns: list[str]) -> pl.Expr:
    """Whether a row has a label, or holds the means of the games above it."""
    others = [
        plain_cells(name) for name in cells.drop("line", *columns).columns if cells[name].count()
    ]
    has_label = pl.any_horizontal(
        False, *(other.str.contains(f"{LABEL}|{COLUMN_LABEL}") for other in others)
    )
    numbers = [plain_cells(n).str.replace(",", ".").cast(pl.Float64, strict=False) for n in columns]
    is_mean = [(number - mean_above(number)).abs() < 1 for number in numbers]
    is_last = pl.int_range(pl.len()) == pl.len() - 1
    # Any one sign may be chance or a slip, so it takes two.
    signs = [
        pl.any_horizontal(is_mean) & pl.all_horizontal(fits.fill_null(True) for fits in is_mean),
        pl.any_horizontal(number.is_finite() & (number % 1 > 0) for number in numbers),
        is_last & pl.all_horizontal(bool(others), *(other.is_null() for other in others)),
    ]
    return has_label.fill_null(False) | (pl.sum_horizontal(signs) > 1)


def mean_above(number: pl.Expr) -> pl.Expr:
    return (number.fill_null(0).cum_sum() / number.cum_count()).shift()
