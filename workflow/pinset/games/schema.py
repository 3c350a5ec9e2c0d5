"""The table of games: one row for each game, whatever file it came from."""

import polars as pl

from pinset.bowling.faults import FAULT_SCHEMA, frame_text, sentences
from pinset.bowling.rules import Rules
from pinset.files.cells import repeated
from pinset.files.rows import LINES, Numbering, problem_text

STATUS = pl.Enum(
    ["skipped", "absent", "invalid", "overlong", "total_only", "mismatch", "partial", "complete"]
)
FINISHED = ["complete", "total_only"]
"""The statuses of the games that count."""

GAMES = pl.Schema(
    {
        "line": pl.UInt32(),  # of its row, or of its first row
        "place": pl.UInt16(),  # in its row's series, from 1
        # Who and when, as written. Each is null if no column has that role.
        "bowler": pl.String(),  # less any mark of a substitute
        "team": pl.String(),
        "opponent": pl.String(),
        "date": pl.String(),
        "season": pl.String(),
        "week": pl.String(),
        "after_week": pl.String(),
        "league": pl.String(),  # with its division, if it has one
        # The balls, as `bowling.tape` has them, and how many frames they begin.
        "tape": pl.String(),
        "framed": pl.Boolean(),
        "begun": pl.Int16(),
        # What the sheet records. For an absence, `recorded` is the score written for it.
        "recorded": pl.Int32(),
        "game_number": pl.Int32(),  # where each row is one game
        "average": pl.Int32(),
        "handicap": pl.Int32(),  # for one game
        "handicap_game": pl.Int32(),
        "position": pl.Int32(),  # in the line-up, from 1
        "substitute": pl.Boolean(),  # never null
        "placeholder": pl.Boolean(),  # the name is such as Vacant, and no bowler's
        # What pinset makes of it; docs/games.md defines these.
        "status": STATUS,
        "score": pl.Int64(),
        "strikes": pl.Int64(),
        "spares": pl.Int64(),
        "max_possible": pl.Int64(),
        "percentile": pl.Float64(),
        **FAULT_SCHEMA,
    }
)
"""The columns of the table of games. With running totals, those of `running_names` follow."""


def running_names(rules: Rules) -> list[str]:
    """Return the names of the columns of running totals: `running_1`, `running_2` and so on."""
    return [f"running_{frame + 1}" for frame in range(rules.frames)]


def is_blank() -> pl.Expr:
    """Say whether each game is blank: its cell or row holds no ball, no total and no absence."""
    return (pl.col("status") == "partial") & (pl.col("begun") == 0)


def problems(games: pl.DataFrame, numbering: Numbering = LINES, *, in_series: bool) -> pl.Series:
    """Return each game's problem as users see it, or null for a game with no fault.

    An example is "game 2, line 7, frame 3: …". `numbering` says how the file's rows are named, as
    lines or otherwise. `in_series` adds the game's place among the games of its row.
    """
    texts = repeated(None, len(games), pl.String).alias("problem")
    is_faulty = games["fault"].is_not_null()
    if not is_faulty.any():
        return texts
    faulty = games.select("line", "place", *FAULT_SCHEMA).filter(is_faulty)
    where = numbering.where(pl.col("line"))
    if in_series:
        where = pl.format("game {}, {}", "place", where)
    text = problem_text(where, pl.lit(sentences(faulty)), frame_text(faulty))
    return texts.scatter(is_faulty.arg_true(), faulty.select(text).to_series())
