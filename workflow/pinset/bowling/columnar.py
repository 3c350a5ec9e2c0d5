"""Reading and scoring a column that has a whole game in each cell. Start at `play_cells`.

A "clean" cell is a tape as it stands, and Polars can tell so at once. Any other goes to the plain
parser in `notation`, which is the definition: all that is here must give the same answers.

The steps pass along a table with these columns:
- `cell` is the text as it was written.
- `tape` is that text on its way to becoming a tape.
- `clean` says that `tape` is finished.
- `framed` says that a break in the tape ends a frame.
- `culprit` is the piece of text that could not be read, if there is one.

A "piece" is what stands between two separators: a ball, a frame or a whole game.
"""

from collections.abc import Sequence
from functools import partial

import polars as pl

from pinset.bowling.faults import FAULT_SCHEMA, fault_columns
from pinset.bowling.machine import ENDING, play
from pinset.bowling.notation import (
    DIGITS_ALONE,
    FILLER_OF_A_STRIKE,
    between_dashes,
    dashed_pattern,
    frame_symbols,
    is_run_together,
    parse,
    why_unreadable,
)
from pinset.bowling.rules import Rules
from pinset.bowling.spelling import (
    BALL,
    IGNORED,
    LONG_LETTERS,
    LOOKALIKES,
    MARKS,
    SEP,
    SPLIT_STAR,
    WORD,
    any_framing,
    framings,
    list_opening,
    marks_of,
)
from pinset.bowling.tape import BREAK, GAP, SEPARATORS, TEENS, TEN, UNREADABLE, has_teens
from pinset.files.cells import DATE, distinct_places, replace_where

CLEAN_LIST = f"^(?:{BALL}(?:{SEP}+{BALL})*)?$"
"""Matches single balls with separators between them, such as `10 7 3`, or an empty cell."""
CLEAN_RUN = f"^(?:[{MARKS}]{{11,}}|[{MARKS}]{{1,7}})$"
"""Matches marks run together, too many or too few for a date such as `7/2/2026`."""
TWO_OR_THREE = f"(?:[{MARKS}]{{3}}|[[{MARKS}]--1][{MARKS}]|1[[{MARKS}]--0])"
"""Matches two or three marks that can only be a frame, which `10` need not be."""
NEXT_FRAME = f"(?:{SEP}+(?:{TWO_OR_THREE}|[{MARKS}]))"
CLEAN_FRAMES = f"^(?:(?:[Xx9]{SEP}+)+{TWO_OR_THREE}|{TWO_OR_THREE}{NEXT_FRAME}){NEXT_FRAME}*$"
"""Matches frames such as `X 7/ 9-`, where one of several marks shows that they are frames."""
STRAY_PIECE = f"[{MARKS}]*[^{MARKS}{SEPARATORS}][^{SEPARATORS}]*"
"""Matches a piece that is not all marks."""
SEVERAL_MARKS = f"{SEP}{TWO_OR_THREE}"
LONE_TEN = f"(?:^|{SEP})10(?:{SEP}|$)"
FOR_THE_PARSER = r"[^ -~]|\.|[eE]\+"
"""Matches a wide digit, a tab, `7.0` or `7E+00`, where tidying does more than drop letters."""
PARSED_SCHEMA = pl.Schema({"tape": pl.String(), "framed": pl.Boolean(), "culprit": pl.String()})

cell = pl.col("cell")
tape = pl.col("tape")
clean = pl.col("clean")
culprit = pl.col("culprit")


def clean_tapes(rows: pl.DataFrame) -> pl.DataFrame:
    """Find the rows whose text, in the column `tape`, can be scored without further parsing.

    Three forms of text can: frames (`X 7/ 9-`), a list of balls (`10 7 3`) and a run of marks
    (`X7/9-`). In a list, each 10 is replaced with its one-letter symbol.

    The column `clean` is set to true for these rows, and `framed` for those in frames. Both are
    false for the other rows.
    """

    def list_or_run(rows: pl.DataFrame) -> pl.DataFrame:
        """Return `tape` and `clean` for rows that are not frames, but may be a list or a run."""
        with_tens = tape.str.replace_all("10", TEN, literal=True)
        is_run = tape.str.contains(CLEAN_RUN)
        rows = rows.select(tape, clean=tape.str.contains(CLEAN_LIST))
        rows = replace_where(rows, clean, lambda lists: lists.select(with_tens))
        return replace_where(rows, ~clean, lambda others: others.select(clean=is_run))

    framed = rows["tape"].str.contains(CLEAN_FRAMES)
    return replace_where(rows.with_columns(framed=framed, clean=framed), ~clean, list_or_run)


def cut_at(rows: pl.DataFrame, piece: str) -> pl.DataFrame:
    """Cut each `tape` short before the first match of the pattern `piece`.

    Return the columns `tape` and `culprit`, which is the piece that matched. A row with no match
    keeps the culprit that it had.
    """
    place = pl.col("place")  # in bytes, which are letters as the text is ASCII
    return rows.with_columns(place=tape.str.find(piece)).select(
        tape=tape.str.slice(0, place).str.strip_chars(SEPARATORS),
        culprit=pl.when(place.is_null())
        .then(culprit)
        .otherwise(tape.str.slice(place).str.extract(f"[^{SEPARATORS}]+", 0)),
    )


def cut_at_a_slip(rows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Cut short each game that mixes single balls with frames, at the first piece out of place.

    In a list of balls, that piece has several marks, as the 81 in `7 2 81`. Among frames it is a
    lone 10, which could be X or 1-. `notation.legible` does the same for one cell.

    The game's text is in the column `tape`, and the piece goes to `culprit`. The columns `clean`
    and `framed` are then set anew: whether the text that is left is ready to score, and whether it
    is in frames.
    """
    is_list = pl.lit(rows["tape"].str.contains(list_opening(rules)))
    rows = replace_where(rows, is_list, lambda lists: cut_at(lists, SEVERAL_MARKS))
    return clean_tapes(replace_where(rows, ~is_list, lambda frames: cut_at(frames, LONE_TEN)))


def nearly_clean_tapes(rows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Make tapes of the cells that need only a little tidying, without the slow plain parser.

    Signs that the notation ignores are dropped from each `cell`, so `[X, S7/]` gives the `tape` `X,
    7/`. A tape ends at its first unreadable piece, which becomes the row's `culprit`.

    This is only a short cut, for a file in which every game has brackets, a note or the same slip.
    `clean` stays false for a cell that it cannot finish, which then goes to the plain parser.
    """
    rows = replace_where(
        rows.with_columns(tape=cell.str.replace_all(IGNORED, "")),
        cell.str.len_bytes() > cell.str.len_chars(),
        lambda not_ascii: not_ascii.select(tape.str.replace_many(LOOKALIKES)),
    )
    without_stars = tape.str.replace_all(SPLIT_STAR, "${1}${2}${3}${4}${5}")
    has_star = tape.str.contains("*", literal=True)
    rows = replace_where(rows, has_star, lambda starred: starred.select(without_stars))

    def short_cut(rows: pl.DataFrame) -> pl.DataFrame:
        """End each tape at its first bad piece, if any, with the symbol for unreadable text."""
        rows = clean_tapes(cut_at(rows, STRAY_PIECE))
        rows = replace_where(rows, ~clean, partial(cut_at_a_slip, rules=rules))
        ending = pl.when(culprit.is_not_null()).then(pl.lit(BREAK + UNREADABLE))
        return rows.with_columns(pl.concat_str(tape, ending, ignore_nulls=True))

    is_plain = ~tape.str.contains(FOR_THE_PARSER) & ~cell.str.contains(f"(?:{DATE})|{WORD}")
    return replace_where(rows, is_plain, short_cut)


def clean_values(rows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Make tapes of the cells that hold only marks, under rules such as five-pin's.

    Under those rules a number from 10 to 15 is one ball, and becomes its one-letter symbol. The
    columns `cell` and `tape` both come in as the written text. The rows are returned with `tape`,
    `framed` and `clean` set. `clean` is false where the tape is not ready to score, and the cell
    needs the slower `notation.parse`.
    """
    piece = f"[{marks_of(rules)}]+"
    pieces = tape.str.to_uppercase().str.replace_many(TEENS).str.replace_all(f"{SEP}+", BREAK)
    framed = tape.str.contains(BREAK) & tape.str.contains("[^ ]{2}")
    is_marks = cell.str.contains(f"^{piece}(?:{SEP}+{piece})*$") & ~cell.str.contains(DATE)
    is_marks &= ~cell.str.contains_any(list(LONG_LETTERS), ascii_case_insensitive=True)
    has_slip = framed & tape.str.contains(list_opening(rules))
    return rows.with_columns(pieces).with_columns(framed=framed, clean=is_marks & ~has_slip)


def tapes_of_frames(rows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Make a tape of each row's `cell`, whose frames are set apart as in `[[10],[7,3]]`.

    Return the columns `tape`, `framed` (always true), `culprit` (always null) and `clean`, which
    says whether the tape is ready to score. It is not ready if a frame is unreadable, or if a frame
    `10` could be X or 1-. The caller gives those cells to the slower `notation.parse`.

    For speed, each distinct frame is read only once.
    """
    frames = pl.col("frames")
    found = []
    for framing in framings(rules):
        has_sign = rows["cell"].str.contains(framing.sign)
        if has_sign.any():
            found.append(pl.when(has_sign).then(cell.str.extract_all(framing.frame)))
    rows = rows.select(frames=pl.coalesce(found))
    texts = rows["frames"].explode(empty_as_null=False).unique()
    symbols = {text: frame_symbols(text, rules) for text in texts}
    run_together = [text for text in texts if is_run_together(text, rules)]
    rows = rows.select(
        frames.list.eval(pl.element().replace_strict(symbols, return_dtype=pl.String)),
        has_marks=frames.list.eval(pl.element().is_in(run_together)).list.any(),
    )
    has_unclear_ten = pl.col("has_marks") & frames.list.contains(TEN) & (not has_teens(rules))
    joined = frames.list.join(BREAK).str.strip_chars_end(GAP + BREAK)
    return rows.select(
        tape=joined.str.replace_all(FILLER_OF_A_STRIKE, "${1}" + BREAK),
        framed=True,
        culprit=pl.lit(None, pl.String),
        clean=(frames.list.len() > 0) & ~frames.list.contains(UNREADABLE) & ~has_unclear_ten,
    )


def tapes_of_pieces(rows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Make tapes of cells in which separators part the balls or the frames, as in `X 7/ 9-`.

    `cell` and `tape` both begin as the written text. The column `clean` becomes true where `tape`
    is finished. It stays false for a cell that these quick steps cannot read, which then goes to
    the plain parser.
    """
    if has_teens(rules):
        return clean_values(rows, rules)
    return replace_where(clean_tapes(rows), ~clean, partial(nearly_clean_tapes, rules=rules))


def parsed_tapes(rows: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """Read each row's `cell` with the plain parser, and return its `tape`, `framed` and `culprit`.

    The parser is slow, so it reads each distinct text only once.
    """
    texts, places = distinct_places(rows.select(cell))
    parsed = [tuple(parse(text, rules)) for text in texts]
    return pl.DataFrame(parsed, PARSED_SCHEMA, orient="row")[places.to_series()]


def cell_tapes(cells: pl.Series, rules: Rules) -> pl.DataFrame:
    """Turn each cell's game into a tape, and return the columns `tape`, `framed` and `culprit`.

    `framed` says whether a break ends a frame, and `culprit` is any text that could not be read.
    The answers are the same as `notation.parse` gives. That function is slow, so it is called only
    for the cells that Polars expressions cannot read.
    """
    rows = pl.DataFrame({"cell": cells.fill_null("")})
    rows = rows.with_columns(tape=cell, culprit=pl.lit(None, pl.String), framed=False, clean=False)
    is_set_apart = pl.lit(rows["cell"].str.contains(any_framing(rules)))
    rows = replace_where(rows, is_set_apart, partial(tapes_of_frames, rules=rules))
    rows = replace_where(rows, ~is_set_apart, partial(tapes_of_pieces, rules=rules))
    rows = replace_where(rows, ~clean, lambda others: parsed_tapes(others, rules))
    return rows.select(PARSED_SCHEMA.names())


def explained(played: pl.DataFrame, culprits: pl.Series, rules: Rules) -> pl.DataFrame:
    """Replace each plain `unreadable` fault with one that quotes the text and says what is wrong.

    `played` holds scored games. `culprits` has, for each game, the text that could not be read, or
    null. A fault keeps its frame.
    """

    def particulars(rows: pl.DataFrame) -> pl.DataFrame:
        """Return the fault, less its frame, for each row's `culprit`."""
        texts, places = distinct_places(rows.select(culprit))
        faults = [tuple(why_unreadable(text, rules)) for text in texts]
        return pl.DataFrame(faults, FAULT_SCHEMA, orient="row").drop("frame")[places.to_series()]

    if not culprits.is_not_null().any():
        return played
    rows = played.with_columns(culprit=culprits)
    return replace_where(rows, pl.col("fault") == "unreadable", particulars).drop("culprit")


def ruled_out(played: pl.DataFrame, where: pl.Expr, fault: Sequence[pl.Expr]) -> pl.DataFrame:
    """Make invalid the scored games for which `where` holds, and give them this fault.

    This is for a fault that playing the tape does not find, as when `145` may be a total. `fault`
    has the new values of the columns `fault`, `frame`, `written` and `expected`.
    """
    invalid = pl.lit("invalid", ENDING).alias("ending")
    changed = [*FAULT_SCHEMA, "ending"]
    return replace_where(
        played, where, lambda rows: rows.with_columns(*fault, invalid).select(changed)
    )


def play_cells(cells: pl.Series, rules: Rules, *, by_frame: bool = False) -> pl.DataFrame:
    """Score a column that holds a whole game in each cell, such as `X 7/ 9- …`.

    The result has a row for each cell. It has the game's `tape`, `score`, `strikes` and `spares`,
    any `fault`, and its `ending`: complete, partial, overlong or invalid. `machine.play` lists the
    remaining columns. `by_frame` adds each frame's points.
    """

    def dashes_as_breaks(rows: pl.DataFrame) -> pl.DataFrame:
        """Score the games again, with their dashes as separators where they must be."""
        texts, places = distinct_places(rows.select(tape))
        parted = [tuple(between_dashes(text, rules) or (text, False, None)) for text in texts]
        tapes = pl.DataFrame(parted, PARSED_SCHEMA, orient="row").drop("culprit")
        tapes = tapes[places.to_series()]
        return play(tapes, rules, by_frame=by_frame)

    def second_thoughts(rows: pl.DataFrame) -> pl.DataFrame:
        """Read again the games that are not complete and have no frames set apart.

        Their dashes may be separators. Digits alone, such as `145`, may be a total and are refused.
        """
        rows = replace_where(rows, tape.str.contains(dashed_pattern(rules)), dashes_as_breaks)
        is_digits = tape.str.contains(DIGITS_ALONE)
        digits = tape.str.replace_many(list(TEENS.values()), list(TEENS))
        return ruled_out(rows, is_digits, fault_columns("digits_alone", written=digits))

    tapes = cell_tapes(cells, rules)
    played = play(tapes.drop("culprit"), rules, by_frame=by_frame)
    is_doubtful = ~pl.col("framed") & (pl.col("ending") != "complete")
    played = replace_where(played, is_doubtful, second_thoughts)
    return explained(played, tapes["culprit"], rules)
