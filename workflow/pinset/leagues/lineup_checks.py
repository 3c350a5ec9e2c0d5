"""The audit's work on line-ups: giving positions, spelling out forfeits, and finding gaps."""

import polars as pl

from pinset.errors import counted
from pinset.leagues.book import Book
from pinset.leagues.entries import ENTRIES, SIDE, is_in_lineup, made_bad, sides_in, usual
from pinset.leagues.findings import SPOT, Findings
from pinset.options import Options

LONGEST_LINEUP = 99
"""The highest number that is taken for a position in a line-up."""

week = pl.col("week")
team = pl.col("team")
bowler = pl.col("bowler")
kind = pl.col("kind")
position = pl.col("position")
takes_position = kind.is_in(["bowled", "absent"]) & team.is_not_null()
side_forfeits = (kind == "forfeit").any().over(SIDE)


def checked_line_ups(entries: pl.DataFrame, findings: Findings) -> pl.DataFrame:
    """Report each bowler whose blank row leaves a team short, and mark that row's entries bad.

    All the entries are returned. For example, if most teams have four bowlers, a team with three
    bowlers' games and a fourth bowler's empty row has this problem. The row was probably forgotten.
    A team that forfeits is not short.
    """
    rows = entries.with_columns(size=is_in_lineup.sum().over(*SIDE, "number"))
    usual_size = usual(rows.filter(is_in_lineup).unique([*SIDE, "number"])["size"])
    has_no_games = bowler.is_not_null() & (kind == "blank").all().over(*SIDE, "bowler")
    is_short = pl.col("size").is_between(1, usual_size - 1)
    rows = rows.with_columns(
        is_left_out=has_no_games & ~pl.col("awaits_team") & is_short & ~side_forfeits
    )
    findings.problem(
        rows.filter("is_left_out"),
        "{bowler!r} has no games, and {team!r} is short; type them, or abs, or Vacant as the name",
    )
    return rows.with_columns(made_bad(pl.col("is_left_out"))).select(entries.columns)


def with_positions(entries: pl.DataFrame, options: Options, findings: Findings) -> pl.DataFrame:
    """Return the entries with each one's `position` in its team's line-up, from 1.

    The sheet's own positions are used for a side in which every bowler has a different one. Any
    other side goes by the order of its rows. In a league with points for each position, an entry
    whose position is unclear is a problem.
    """
    game = [*SIDE, "number"]
    is_in_range = position.is_between(1, LONGEST_LINEUP).fill_null(False)
    is_unshared = takes_position.sum().over(*game, "position") == 1
    rows = entries.with_columns(
        turn=takes_position.cum_sum().over(*game, "bowler"),
        row=pl.when(takes_position).then(pl.int_range(pl.len())),
        has_own_position=is_in_range & is_unshared,
        size=takes_position.sum().over(game),
    )
    # By row order, a bowler's position follows from their first row of the night. Vacancies all
    # have a null bowler, so `turn` tells a team's first vacancy from its second.
    first_row = pl.min("row").over(*SIDE, "bowler", "turn")
    rows = rows.with_columns(first_row=pl.when(takes_position).then(first_row))
    rows = rows.with_columns(
        position_by_row=pl.col("first_row").rank("dense").over(SIDE).cast(pl.Int32),
        is_stated=(pl.col("has_own_position") | ~takes_position).all().over(SIDE),
    )
    if any(options.bowler_points):
        rows = checked_positions(rows, findings)
    chosen = pl.when("is_stated").then(position).otherwise("position_by_row")
    return rows.with_columns(position=chosen).select(ENTRIES.names())


def checked_positions(rows: pl.DataFrame, findings: Findings) -> pl.DataFrame:
    """Report each entry whose line-up position is unclear, and return all with those marked bad.

    Where the sheet gives a team's positions, one that is blank or shared is unclear. Where it gives
    none, the position of a bowler who comes in during the series is unclear.

    `rows` are entries with three more columns. `has_own_position` says that the sheet gives a
    position that no team-mate shares, `position_by_row` is the position by the order of the rows,
    and `size` is the number of bowlers in the team's game.
    """
    side_gives_positions = position.is_not_null().any().over(SIDE)
    is_unfit = takes_position & side_gives_positions & ~pl.col("has_own_position")
    findings.problem(rows.filter(is_unfit), "its position is blank, or is another bowler's too")
    is_beyond_lineup = pl.col("position_by_row") > pl.max("size").over(SIDE)
    is_extra = takes_position & ~side_gives_positions & is_beyond_lineup
    findings.problem(
        rows.filter(is_extra),
        "{team!r} changes a bowler in mid-series in week {week}, so bowler points need a "
        "column 'Position' that says whose place it is",
    )
    if len(rows.filter(takes_position, ~side_gives_positions)):
        findings.ledger.assume("a team's positions are taken from the order of its rows")
    return rows.with_columns(made_bad(is_unfit | is_extra))


def with_forfeits(entries: pl.DataFrame) -> pl.DataFrame:
    """Return the entries with each row named Forfeit spelt out as a whole line-up's night.

    The row becomes an entry of 0 pins for each position in each game. The line-up has the league's
    usual size, and as many games as most teams bowled that week.
    """
    forfeits = entries.filter(kind == "forfeit").unique(SIDE, keep="first", maintain_order=True)
    if forfeits.is_empty():
        return entries
    games = entries.filter(kind.is_in(["bowled", "absent"])).group_by(*SIDE, "number").len()
    nights = games.group_by(SIDE).len()
    size = usual(games["len"]) or 1
    lengths = [
        usual(nights.filter(week == n)["len"]) or usual(nights["len"]) or 1
        for n in forfeits["week"]
    ]
    forfeits = forfeits.with_columns(
        number=pl.int_ranges(1, pl.Series(lengths) + 1),
        position=pl.int_ranges(1, size + 1),
        score=0,
    )
    for column in ("number", "position"):
        forfeits = forfeits.explode(column, empty_as_null=False)
    return pl.concat([entries.filter(kind != "forfeit"), forfeits.cast(ENTRIES)])


def checked_sides(entries: pl.DataFrame, expected: pl.DataFrame, book: Book) -> pl.DataFrame:
    """Return a row for each team's night that belongs to the season, and say whether it is sound.

    A row has the `week` and `team`, the `source` and `line` of the night's first row, its `after`,
    and `is_sound`. `expected` has each `week` and `team` that belongs to the season. An entry
    outside them is astray, perhaps through a slip in its week or team.

    A night is not sound if it has a bad entry. Nor is it sound if it is a bowler short and a stray
    entry could be its own: one with the same week, or the same team, or with both blank.

    A night with an unusual number of bowlers or games gets a note in the book's findings.
    """
    sides = sides_in(entries).join(expected, SIDE, "semi", maintain_order="left")
    bowlers = entries.filter(kind.is_in(["bowled", "absent"]), ~side_forfeits)
    games = bowlers.group_by(*SIDE, "number").len("size").join(sides, SIDE).sort(*SPOT, "number")
    usual_size = usual(games["size"])
    note_odd_sides(games.filter(~week.is_in(book.rolloffs)), usual_size, book.findings)

    astray = entries.filter(kind != "blank", ~pl.col("awaits_team")).join(sides, SIDE, "anti")
    one_could_be_anywhere = len(astray.filter(week.is_null(), team.is_null())) > 0
    could_own_one = (
        week.is_in(astray["week"].implode())
        | team.is_in(astray["team"].implode())
        | one_could_be_anywhere
    )
    short_games = games.filter(pl.col("size") < usual_size, could_own_one)
    short_sides = short_games.select(*SIDE, is_short=True).unique()
    sides = sides.join(short_sides, SIDE, "left", maintain_order="left")
    return sides.with_columns(pl.col("is_sound") & pl.col("is_short").is_null()).drop("is_short")


def note_odd_sides(games: pl.DataFrame, usual_size: int, findings: Findings) -> None:
    """Add a note for each sound side that has more or fewer games, or bowlers, than most have.

    `games` has a row for each game of each side, with its `number` and its `size` in bowlers.
    """
    games = games.with_columns(games=pl.len().over(SIDE))
    usual_length = usual(games.unique(SIDE)["games"])
    sound = games.filter("is_sound")

    odd_lengths = sound.filter(pl.col("games") != usual_length)
    in_words = [counted(length, "game") for length in odd_lengths["games"]]
    findings.note(
        odd_lengths.with_columns(has=pl.Series(in_words, dtype=pl.String)),
        f"{{team!r}} has {{has}} in week {{week}}, where most nights have {usual_length}",
    )

    odd_sizes = sound.filter(pl.col("size") != usual_size)
    for row in odd_sizes.group_by(*SIDE, *SPOT, "size", "games").agg("number").iter_slices(1):
        side = row.row(0, named=True)
        which = ""
        if len(side["number"]) != side["games"]:
            which = f"game {' and '.join(map(str, side['number']))} of "
        direction = "short" if side["size"] < usual_size else "over"
        gap = f"{counted(abs(usual_size - side['size']), 'bowler')} {direction}"
        has = f"it has {side['size']}, where most teams have {usual_size}"
        findings.note(row, f"{{team!r}} is {gap} in {which}week {{week}}: {has}")
