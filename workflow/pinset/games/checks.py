"""Judging games as they were played: what their rows and recorded figures say of them.

Start at `judged`. A game keeps the first fault that is found in it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import polars as pl

from pinset.bowling.faults import fault_columns
from pinset.bowling.notation import marks_in
from pinset.bowling.rules import Rules
from pinset.bowling.tape import BREAK, GAP, UNREADABLE
from pinset.counting.summaries import percentile_by_score
from pinset.files.cells import LABEL, read_distinct, repeated, replace_where
from pinset.files.roles import UNHEADED
from pinset.games.layouts import Scoring, cells_by_game, for_each_game
from pinset.games.schema import GAMES, STATUS, running_names
from pinset.recognition.headings import BALL_ROLES, NAMES, WHEN, WHO, Basis, GameReading
from pinset.recognition.words import (
    FAILED,
    PLACEHOLDER,
    SUB_MARK,
    TEAM_LABEL,
    is_no_figure,
    is_total,
    read_attendance,
    read_figure,
    read_ordinal,
    read_status,
    read_substitute,
    read_total,
    read_totals,
    says_substitute,
)

BOWLER_HEADING = rf"(?i)^\s*(?:{'|'.join(NAMES['bowler'])})(?:[ _]name)?\s*$"
WORD = r"\p{L}{2}|^\s*\p{L}\s*$"
ANY_GAME = -1
"""What `stray_score` gives for a cell that holds a game's balls."""
ATTENDANCE: dict[str, Callable[[str], bool | None]] = {
    "absent": partial(read_attendance, yes_is_absent=True),
    "present": partial(read_attendance, yes_is_absent=False),
    "status": read_status,
}
"""For each role, whether a cell says that the bowler was away; None if it is unclear."""
MISFITS: dict[str, tuple[Callable[[str], bool], str]] = {
    **{
        role: (lambda cell, read=read: read(cell) is None, "attendance; write present or absent")
        for role, read in ATTENDANCE.items()
    },
    "substitute": (
        lambda cell: read_substitute(cell) is None,
        "yes or no; write a substitute's name as the bowler, with (sub)",
    ),
    "average": (is_no_figure, "average; write a number, or leave it blank"),
    "handicap": (is_no_figure, "handicap; write a number, or leave it blank"),
    "position": (
        lambda cell: bool(cell.strip()) and read_ordinal(cell) is None,
        "position; write a number",
    ),
}
"""For each role, whether a cell does not fit it, and what would."""
NO_BALLS = f"^[{BREAK}{GAP}{UNREADABLE}]*$|[{UNREADABLE}].*[{UNREADABLE}]"
"""Among several sums or means of balls, a small one only looks like a ball."""
SEPARATOR = r"[,;|\t]"
MAY_BE_A_ROW = rf"{SEPARATOR}|[0-9] +[0-9]"
"""A quick test, which spares nearly every name the slow one of `is_whole_row`."""

status, ending, score = map(pl.col, ("status", "ending", "score"))
recorded, flaw, begun, absent = map(pl.col, ("recorded", "flaw", "begun", "absent"))
is_sound = pl.col("fault").is_null()
total_text = pl.col("total_text").str.strip_chars()


def judged(
    games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading, scoring: Scoring
) -> pl.DataFrame:
    """The table of games, from games as they were played and the cells of their rows."""
    rules, size, shared = scoring.rules, reading.games_a_row, recorded_by_row(cells, reading)
    place = pl.int_range(len(games), dtype=pl.UInt32, eager=True) % size + 1
    games = games.with_columns(*for_each_game(shared, size), place=place.cast(pl.UInt16))
    handicap_games = pl.lit(None, pl.Int32)
    if columns := reading.columns("handicap_game"):
        handicap_games = pl.lit(read_totals(cells_by_game(cells, columns))["recorded"])
    games = games.with_columns(handicap_game=handicap_games)
    if scoring.by_frame:
        games = with_running_totals(games, rules)

    if reading.has_totals:
        games = check_lone_totals(games, rules)
    if running := reading.columns("running"):
        games = check_running(games, cells.select(running), rules)
    if (column := reading.columns("score")) and size == 1 and not reading.mostly_totals:
        games = check_score(games, cells[column[0]])
    games = with_absences(with_row_kinds(games, cells, reading), cells, reading)
    games = with_misfits(games, cells, reading, rules)
    games = check_pasted_rows(games, cells, reading, rules)
    if reading.bases:
        games = check_series(games, cells, shared.get_column("handicap", default=None), reading)
    if (Basis.HANDICAP_ONCE,) in reading.bases:
        games = games.with_columns(pl.col("handicap") // size)

    no_problem = (pl.col("skipped") | absent) & pl.col("fault").is_not_null()
    games = with_fault(games, no_problem, fault_columns(None)).with_columns(status=status_of())
    return as_table_of_games(
        games.with_columns(game_figures(rules, scoring.by_frame, size > 1 or reading.holds_totals)),
        scoring,
    )


def with_running_totals(games: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    total, totals = pl.zeros(len(games), pl.Int64, eager=True), []
    for frame, name in enumerate(running_names(rules), 1):
        total = total + games[f"frame_{frame}"]
        totals.append(total.alias(name))
    return games.with_columns(totals)


def recorded_by_row(cells: pl.DataFrame, reading: GameReading) -> pl.DataFrame:
    """The columns of the table of games that a row's games share, its bowler aside."""
    columns = [cells["line"]]
    for role in (*WHO[1:], *WHEN, "after_week"):
        columns += [cells[name].alias(role) for name in reading.columns(role)]
    if names := reading.columns("league"):
        league = pl.concat_str(names, separator=" ", ignore_nulls=True)
        columns.append(cells.select(league=league).to_series())
    for role in ("average", "handicap"):
        for name in reading.columns(role):
            columns.append(
                read_distinct(cells.select(name), read_figure, pl.Int32)[name].alias(role)
            )
    for role in ("game_number", "position"):
        for name in reading.columns(role):
            number = cells[name].str.extract(r"^\D*([0-9]{1,9})(?:\.0)?\D*$")
            columns.append(number.cast(pl.Int32).alias(role))
    return pl.DataFrame(columns)


def has_game() -> pl.Expr:
    return recorded.is_not_null() | (begun > 0)


def row_sums(games: pl.DataFrame, size: int, /, **figures: pl.Expr) -> pl.DataFrame:
    """Each figure, summed over each row's games."""
    columns = games.select(figure.cast(pl.Int32).alias(name) for name, figure in figures.items())
    return pl.DataFrame(column.rechunk().reshape((-1, size)).arr.sum() for column in columns)


def pins() -> pl.Expr:
    return pl.when(begun > 0).then("score").otherwise(recorded)


def with_fault(
    games: pl.DataFrame, where: pl.Expr, fault: list[pl.Expr], *, invalid: bool = False
) -> pl.DataFrame:
    """An invalid game has no figures; a game with any other fault is a mismatch."""
    if invalid:
        fault = [*fault, pl.lit("invalid", games["ending"].dtype).alias("ending")]
    names = [column.meta.output_name() for column in fault]
    return replace_where(games, where, lambda rows: rows.with_columns(fault).select(names))


def percentile_of(scores: pl.Expr, rules: Rules) -> pl.Expr:
    """Null for a score that no game has."""
    table = percentile_by_score(rules)
    return pl.lit(table).gather(pl.when(scores.is_between(0, len(table) - 1)).then(scores))


# A sheet's recorded figures, against its games.


def check_lone_totals(games: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    if games["begun"].min():
        return games
    impossible = flaw.is_not_null() | (
        recorded.is_not_null() & percentile_of(recorded, rules).is_null()
    )
    fault = fault_columns(flaw.fill_null("impossible_total"), written=total_text)
    return with_fault(games, (begun == 0) & is_sound & impossible, fault, invalid=True)


def check_score(games: pl.DataFrame, written: pl.Series) -> pl.DataFrame:
    differs = (recorded != pl.col("score")).fill_null(False) | flaw.is_not_null()
    fault = fault_columns("score_differs", written=total_text, expected=pl.col("score"))
    return with_fault(games, (begun > 0) & is_sound & differs & written.is_not_null(), fault)


def check_running(games: pl.DataFrame, cells: pl.DataFrame, rules: Rules) -> pl.DataFrame:
    """The first frame whose recorded running total is wrong."""
    wrong = []
    for frame, (name, column) in enumerate(zip(running_names(rules), cells, strict=False)):
        totals = read_totals(column)
        total = totals.select(pl.when(flaw.is_null()).then(recorded).otherwise(-1)).to_series()
        # A 0 under a frame not yet bowled is a blank.
        differs = (pl.col(name) != total) & ((begun > frame) | (total != 0))
        wrong.append(pl.when(differs).then(frame))
    first = pl.col("wrong_frame")
    fault = fault_columns(
        "running_differs",
        frame=first + 1,
        written=pl.concat_arr(cells.columns).arr.get(first).str.strip_chars(),
        expected=pl.concat_arr(running_names(rules)).arr.get(first),
    )
    games = games.with_columns(*cells, wrong_frame=pl.coalesce(wrong))
    return with_fault(games, (begun > 0) & is_sound & first.is_not_null(), fault)


def series_sum(basis: Basis, *, with_absent: bool) -> pl.Expr:
    """From the columns that `check_series` gathers for a row."""
    if basis is Basis.HANDICAP_GAMES:
        return pl.col("handicap_pins")
    scratch, games = pl.col("pins"), pl.col("games")
    if with_absent:
        scratch, games = scratch + pl.col("absent_pins"), games + pl.col("absent_games")
    times = {
        Basis.SCRATCH: pl.lit(0),
        Basis.HANDICAP_EACH_GAME: games,
        Basis.HANDICAP_ONCE: pl.lit(1),
    }
    return scratch + pl.col("handicap").fill_null(0) * times[basis]


def check_series(
    games: pl.DataFrame, cells: pl.DataFrame, handicaps: pl.Series | None, reading: GameReading
) -> pl.DataFrame:
    """A series may count its absent games or not. With a game unknown, it cannot be checked."""
    size = reading.games_a_row
    sums = row_sums(
        games,
        size,
        pins=pl.when(~absent).then(pins()),
        games=~absent & pins().is_not_null(),
        absent_pins=pl.when(absent).then(recorded),
        absent_games=absent,
        handicap_pins=pl.col("handicap_game"),
        unknown=~is_sound,
        unwritten=absent & recorded.is_null(),
    ).with_columns(handicap=pl.lit(handicaps).cast(pl.Int32))
    row = pl.int_range(len(games), dtype=pl.UInt32, eager=True) // size
    for column, bases in zip(reading.columns("series"), reading.bases, strict=False):
        series = sums.hstack(read_totals(cells[column]).drop("absent"))
        options = [series_sum(b, with_absent=a) for b in bases for a in (False, True)]
        fits = pl.any_horizontal(recorded == option for option in options)
        # A blind score that is not written may still be in the series.
        fits |= (pl.col("unwritten") > 0) & (recorded > options[0])
        # Where formulas were never calculated, the games with handicap are 0 too, and would fit.
        is_zero = (recorded == 0) & (pl.col("pins") > 0)
        is_checked = (pl.col("unknown") == 0) & (pl.col("games") > 0)
        differs = (flaw.is_not_null() | ~fits | is_zero) & is_checked
        wrong = series.select(
            differs=differs.fill_null(False),
            is_zero=is_zero,
            sum=pl.when(is_zero).then("pins").otherwise(options[0]),
        )
        if wrong["differs"].any():
            games = games.with_columns(*wrong[row], series_text=cells[column][row])
            fault = fault_columns(
                pl.when("is_zero").then(pl.lit("series_zero")).otherwise(pl.lit("series_differs")),
                written=pl.col("series_text").str.strip_chars(),
                expected=pl.col("sum"),
            )
            games = with_fault(games, pl.col("differs") & is_sound & pins().is_not_null(), fault)
    return games


# What a whole row says of its games: that it is a label or an absence, or does not fit.


def bowler_names(cells: pl.DataFrame, reading: GameReading) -> pl.Series:
    """A name may take several columns, as of first and last names."""
    columns = reading.columns("bowler")
    if len(columns) == 1:
        return cells[columns[0]]
    if not columns:
        return repeated(None, len(cells), pl.String)
    return cells.select(pl.concat_str(columns, separator=" ", ignore_nulls=True)).to_series()


def matching(names: pl.Series, *patterns: str) -> list[pl.Series]:
    """For each pattern, which names match. Names repeat, so each is looked at once."""
    distinct, none = names.unique(), repeated(False, len(names))
    found = [distinct.filter(distinct.str.contains(pattern)) for pattern in patterns]
    return [names.is_in(some.implode()).fill_null(False) if len(some) else none for some in found]


def only_text_is_label(rows: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    labels = [matching(rows[name], LABEL)[0] for name in columns]
    if not any(label.any() for label in labels):
        return rows.select("label")
    words = [rows[name].str.contains(WORD).fill_null(False) for name in columns]
    others = [word & ~label for word, label in zip(words, labels, strict=True)]
    return pl.select(label=pl.any_horizontal(labels) & ~pl.any_horizontal(others))


def has_bowler_heading(rows: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """In any column, since another table may have its columns in another order."""
    found = pl.any_horizontal(pl.col(columns).str.contains(BOWLER_HEADING))
    return rows.select(heading=found.fill_null(False))


def is_header_again(rows: pl.DataFrame, reading: GameReading) -> pl.DataFrame:
    """Compared by the bowler's column and the first that holds games."""
    games = [name for role in ("game", *BALL_ROLES, "score") for name in reading.columns(role)]
    same = [
        pl.col(name).fill_null("").str.strip_chars().str.to_lowercase()
        == reading.headings[int(name)].strip().lower()
        for name in games[:3] + reading.columns("bowler")
    ]
    return rows.select(header=pl.all_horizontal(True, *same))


def row_kinds(cells: pl.DataFrame, reading: GameReading, rows: pl.DataFrame) -> pl.DataFrame:
    """Each row's `bowler`, and if it is `skipped`, a `placeholder`, `substitute` or `second_table`.

    `rows` says whether each is `ballless`, and whether it is `unread`: it has no legal game.
    """
    names, columns = bowler_names(cells, reading), cells.drop("line").columns
    (substitute,) = matching(names, SUB_MARK)
    if substitute.any():
        names = names.str.replace(SUB_MARK, "${1}${2}${3}")
    for role, read in (("substitute", read_substitute), ("status", says_substitute)):
        for name in reading.columns(role):
            substitute |= read_distinct(cells.select(name), read, pl.Boolean)[name].fill_null(False)
    label, placeholder, heading = matching(names, TEAM_LABEL, PLACEHOLDER, BOWLER_HEADING)
    rows = cells.with_columns(
        *rows, bowler=names, label=label, placeholder=placeholder, heading=heading, header=False
    )
    is_nameless = pl.col("bowler").fill_null("") == ""
    only_text = partial(only_text_is_label, columns=columns)
    rows = replace_where(rows, is_nameless & pl.col("ballless"), only_text)
    is_words = pl.col("unread") & pl.col("ballless")
    rows = replace_where(rows, is_words, partial(has_bowler_heading, columns=columns))
    if reading.headings:
        suspect = pl.col("heading") | is_words
        rows = replace_where(rows, suspect, partial(is_header_again, reading=reading))
    second_table = pl.col("heading") & pl.col("unread") & ~pl.col("header")
    return rows.select(
        "bowler",
        "placeholder",
        substitute=substitute,
        skipped=(pl.col("label") & pl.col("ballless") & ~second_table) | pl.col("header"),
        second_table=second_table,
    )


def stray_score(cell: str, rules: Rules, has_balls: bool) -> int | None:
    """The score of a cell that could be a game. Beside balls, two digits are a frame."""
    if marks_in(cell, rules) >= rules.frames:
        return ANY_GAME
    if is_total(cell, rules) and not (has_balls and len(cell.strip()) < 3):
        return read_total(cell).recorded
    return None


def stray_games(
    cells: pl.DataFrame, reading: GameReading, pins: pl.Series, rules: Rules
) -> pl.DataFrame | None:
    """Each row's first cell that could be a game but is not read as one, and its column's number.

    A cell that equals the row's `pins` is their sum, and no game.
    """
    read = partial(stray_score, rules=rules, has_balls=not reading.holds_totals)
    found = []
    for name in reading.columns(UNHEADED) + reading.columns("game_number"):
        column = cells[name]
        if name in reading.columns("game_number"):
            column = column.set(column.str.len_bytes() < rules.frames, None)
        if column.count():
            scores = read_distinct(column.to_frame(), read, pl.Int32).to_series()
            stray = pl.struct(stray=pl.col(name), stray_column=pl.lit(int(name) + 1))
            found.append(pl.when(scores != pins).then(stray))
    return cells.select(pl.coalesce(found).struct.unnest()) if found else None


def with_row_kinds(games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading) -> pl.DataFrame:
    size = reading.games_a_row
    no_balls = pl.col("tape").str.contains(NO_BALLS) | (pl.col("fault") == "digits_alone")
    games = replace_where(
        games.with_columns(has_balls=begun > 0, unread=ending == "invalid"),
        pl.col("unread"),
        lambda unread: unread.select(has_balls=~no_balls),
    )
    facts = games.select("has_balls", read=~pl.col("unread"))
    if size > 1:
        is_read = pl.col("read") & pl.lit(games.select(has_game()).to_series())
        facts = row_sums(facts, size, has_balls=pl.col("has_balls"), read=is_read) > 0
    facts = facts.select(ballless=~pl.col("has_balls"), unread=~pl.col("read"))
    return games.with_columns(for_each_game(row_kinds(cells, reading, facts), size))


def absent_by_series(games: pl.DataFrame, is_zero: pl.Series, size: int) -> pl.Series:
    """Return which games a series of 0 shows to be absences. `is_zero` is over the rows.

    It takes several scores that are all equal, as blind scores are. One score alone may well have
    been bowled. A game of 0 is no score, and beside a series of 0 it is always an absence.
    """
    firsts = is_zero.arg_true() * size
    places = pl.concat([firsts + game for game in range(size)]).sort()
    rows = games.select("begun", "score", "recorded")[places].with_columns(row=places // size)
    scores = pins().filter(pins() > 0)
    is_blind = ((scores.len() > 1) & (scores.min() == scores.max())).over("row")
    is_absent = rows.select(has_game() & (is_blind | (recorded == 0))).to_series()
    return repeated(False, len(games)).scatter(places, is_absent.fill_null(False))


def with_absences(games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading) -> pl.DataFrame:
    """Beside the marks in its own cell, a game is absent for what the rest of its row says."""
    size = reading.games_a_row
    signs = [absent, pl.col("placeholder")]
    for role, read in ATTENDANCE.items():
        for name in reading.columns(role):
            away = read_distinct(cells.select(name), read, pl.Boolean)
            signs.append(pl.lit(for_each_game(away, size).to_series()))
    for name in reading.columns("series"):
        is_zero = read_totals(cells[name])["recorded"] == 0
        if is_zero.any():
            signs.append(pl.lit(absent_by_series(games, is_zero, size)))
    if size > 1 and (games["recorded"] == 0).any():
        has_others = row_sums(games, size, games=has_game()) > 1
        signs.append((recorded == 0) & for_each_game(has_others, size).to_series())
    return games.with_columns(absent=pl.any_horizontal(signs).fill_null(False))


def unfit_cells(
    cells: pl.DataFrame, reading: GameReading
) -> Iterator[tuple[str, pl.Series, str, str]]:
    """A column, which of its cells do not fit its role, and their fault's code and particulars."""
    for role, (is_unfit, expected) in MISFITS.items():
        for name in reading.columns(role):
            yield (
                name,
                read_distinct(cells.select(name), is_unfit, pl.Boolean)[name],
                "misfit",
                expected,
            )
    for role in (*WHO, *WHEN, "game_number", "status"):
        for name in reading.columns(role):
            yield name, cells[name].str.contains(FAILED), "failed_formula", role.replace("_", " ")


def with_misfits(
    games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading, rules: Rules
) -> pl.DataFrame:
    """A row that does not fit the table gives no one a game."""
    size = reading.games_a_row
    for name, is_unfit, code, expected in unfit_cells(cells, reading):
        if is_unfit.any():
            cell = cells.select(unfit=pl.when(is_unfit).then(pl.col(name).fill_null("")))
            games = games.with_columns(for_each_game(cell, size))
            is_faulty = pl.col("unfit").is_not_null() & (has_game() | absent)
            fault = fault_columns(
                code, written=pl.col("unfit").str.strip_chars(), expected=expected
            )
            games = with_fault(games, is_faulty, fault, invalid=True)
            games = games.with_columns(absent & ~is_faulty)
    if UNHEADED in reading.places or "game_number" in reading.places:
        found = stray_games(cells, reading, row_sums(games, size, pins=pins())["pins"], rules)
        if found is not None:
            games = games.with_columns(for_each_game(found, size))
            stray, column = pl.col("stray").str.strip_chars(), pl.col("stray_column")
            fault = fault_columns("unheaded_game", written=stray, expected=column)
            games = with_fault(games, stray.is_not_null() & ~absent, fault, invalid=True)
    return with_fault(games, pl.col("second_table"), fault_columns("second_table"), invalid=True)


def is_whole_row(text: str, rules: Rules) -> bool:
    """Return whether a text holds games after its first words, as `Bowler A;250;260` does.

    A name or a date may hold a number, as in `Team 101` or `Jan 5, 2025`. So it takes two totals
    among spaces, and among commas a total, a whole game, or two cells of balls or absences.
    """

    def is_score(piece: str) -> bool:
        return is_total(piece, rules) and any(map(str.isdigit, piece))

    if sum(map(is_score, text.split()[1:])) > 1:
        return True
    pieces = [piece.strip(' "') for piece in re.split(SEPARATOR, text)[1:]]
    if any(is_score(piece) or marks_in(piece, rules) >= rules.frames for piece in pieces):
        return True
    parts_of_games = [p for p in pieces if marks_in(p, rules) or read_total(p).absent]
    return len(parts_of_games) > (1 if "," in text else 0)


def check_pasted_rows(
    games: pl.DataFrame, cells: pl.DataFrame, reading: GameReading, rules: Rules
) -> pl.DataFrame:
    """Give a fault to each row that was pasted with another separator than its file's.

    Such a row lands in the columns before the games, where it would pass for a name or a date.
    """
    size, leading = reading.games_a_row, [str(place) for place in range(min(reading.data))]
    is_filled = games.select(has_game() | absent).to_series()
    if not leading or is_filled.all():
        return games
    has_no_game = row_sums(games, size, filled=pl.lit(is_filled))["filled"] == 0
    # Each cell is tried alone: a lane beside an average would pass for two games.
    first_cells = cells.filter(has_no_game).select(leading)
    texts = pl.concat(first_cells.get_columns())
    suspects = texts.filter(texts.str.contains(MAY_BE_A_ROW)).unique()
    whole_rows = [text for text in suspects if is_whole_row(text, rules)]
    if not whole_rows:
        return games
    whole_row = pl.coalesce(pl.when(pl.col(name).is_in(whole_rows)).then(name) for name in leading)
    pasted = repeated(None, len(cells), pl.String).scatter(
        has_no_game.arg_true(), first_cells.select(whole_row).to_series()
    )
    games = games.with_columns(for_each_game(pasted.to_frame("pasted"), size))
    is_pasted = pl.col("pasted").is_not_null()
    # What it has under Bowler or Week is no one's name, and no week.
    roles = [role for role in (*WHO, *WHEN, "league") if role in games.columns]
    games = games.with_columns(pl.when(~is_pasted).then(role) for role in roles)
    fault = fault_columns("other_separator", written=pl.col("pasted"))
    return with_fault(games, is_pasted, fault, invalid=True)


# Each game's status and figures.


@cache
def status_of() -> pl.Expr:
    """The first status that fits."""
    cases = {
        "skipped": pl.col("skipped"),
        "absent": absent,
        "invalid": ending == "invalid",
        "overlong": ending == "overlong",
        "mismatch": pl.col("fault").is_not_null(),
        "total_only": (begun == 0) & recorded.is_not_null(),
        "partial": ending == "partial",
    }
    chosen = pl.lit("complete", STATUS)
    for name, fits in reversed(cases.items()):
        chosen = pl.when(fits).then(pl.lit(name, STATUS)).otherwise(chosen)
    return chosen


@cache
def game_figures(rules: Rules, by_frame: bool, among_totals: bool) -> list[pl.Expr]:
    """`among_totals`, a blank has no score, which a spreadsheet would average."""
    is_scored = ~status.is_in(["skipped", "absent", "invalid"]) & (has_game() | (not among_totals))
    is_total = (begun == 0) & recorded.is_not_null()
    has_balls = is_scored & ~is_total
    final = pl.when(has_balls).then(score).when(is_scored).then(recorded)
    running = enumerate(running_names(rules) if by_frame else [])
    return [
        final.alias("score"),
        pl.when(has_balls).then("strikes"),
        pl.when(has_balls).then("spares"),
        pl.when(has_balls).then(score + pl.col("to_come")).alias("max_possible"),
        percentile_of(pl.when(is_total | (ending != "partial")).then(final), rules).alias(
            "percentile"
        ),
        *(pl.when(has_balls & (begun > frame)).then(name) for frame, name in running),
    ]


def as_table_of_games(games: pl.DataFrame, scoring: Scoring) -> pl.DataFrame:
    """Just the columns of the table of games."""
    running = running_names(scoring.rules) if scoring.by_frame else []
    present = set(games.columns)
    columns = (
        name if name in present else pl.lit(None, t).alias(name) for name, t in GAMES.items()
    )
    return games.select(*columns, *running)
