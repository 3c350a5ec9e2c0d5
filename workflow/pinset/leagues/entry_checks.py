"""The audit's checks of single entries: blanks, impossible figures, totals and repeats."""

import polars as pl

from pinset.bowlers.forecast import LONGEST_SERIES
from pinset.errors import past_limit
from pinset.leagues.book import Book
from pinset.leagues.entries import SIDE, VACANT, made_bad
from pinset.leagues.findings import Findings

UNCALCULATED = (
    "a formula with no stored value is read as blank; if a program has written this workbook, "
    "open it in a spreadsheet and save it"
)
LEAST_HANDICAP = -100
"""A handicap may be below 0, since some leagues take pins from their best bowlers."""

week = pl.col("week")
team = pl.col("team")
bowler = pl.col("bowler")
kind = pl.col("kind")
score = pl.col("score")

GAME_OF_TEAM = [*SIDE, "number"]
"""The columns that name one game of one team."""
SERIES = [*SIDE, "bowler"]
"""The columns that name one bowler's night."""
is_entered = kind != "blank"
has_team_and_score = team.is_not_null() & (score > 0)


def check_length_of_nights(book: Book) -> None:
    """Refuse a book in which a team bowls more games in one night than a series can have."""
    is_extra = (kind != "blank") & team.is_not_null() & (pl.col("number") > LONGEST_SERIES)
    extra_games = book.entries.filter(is_extra)
    if len(extra_games):
        entry = extra_games.row(0, named=True)
        table = book.sheets[entry["source"]].file.table
        night = f"the night of team {entry['team']!r}"
        if entry["week"] is not None:
            night += f" in week {book.findings.weeks[entry['week']]}"
        raise past_limit(
            f"{table.source}, {table.where_is(entry['line'])}: {night}",
            LONGEST_SERIES,
            "games",
            "check that each row has its own week",
        )


def check_blank_teams(entries: pl.DataFrame, book: Book) -> None:
    """Report each entry that has a week but no team.

    If such a row of a workbook has no bowler either, the likely cause is formulas that were never
    calculated, and the ledger says so.
    """
    teamless = entries.filter(is_entered, week.is_not_null(), team.is_null())
    book.findings.problem(teamless, "the team is blank")
    is_from_workbook = any(sheet.file.table.worksheet for sheet in book.sheets)
    if is_from_workbook and len(teamless.filter(bowler.is_null())):
        book.findings.ledger.assume(UNCALCULATED)


def checked_entries(entries: pl.DataFrame, top_score: int, findings: Findings) -> pl.DataFrame:
    """Return the entries with each faulty one marked bad, and report its first fault as a problem.

    A fault is, say, an impossible average or handicap, or a team's total typed as a bowler's row. A
    bowler's game that is entered twice is one too.

    A faulty entry also loses its recorded average. An entry with no week is reported too, but is
    not marked, as it belongs to no match. `top_score` is the score of a perfect game.
    """
    findings.problem(entries.filter(is_entered, week.is_null()), "the week is blank")

    # The tests of `faults_of_entries` need two more columns. `is_sum` marks a score that equals its
    # team-mates' scores together, and `turn` tells apart the rows of one name in a team's game.
    has_several_teammates = has_team_and_score.sum().over(GAME_OF_TEAM) > 2
    equals_the_rest = score.sum().over(GAME_OF_TEAM) == 2 * score
    entries = entries.with_columns(
        is_sum=has_several_teammates & equals_the_rest,
        turn=pl.int_range(pl.len()).over(*GAME_OF_TEAM, "written_name"),
    )
    faults = faults_of_entries(top_score)
    first_fault = pl.coalesce(
        pl.when(is_entered & has_fault).then(n) for n, has_fault in enumerate(faults.values())
    )
    entries = entries.with_columns(fault=first_fault)
    for n, sentence in enumerate(faults):
        findings.problem(entries.filter(fault=n), sentence)

    is_bad = pl.col("fault").is_not_null()
    entries = entries.with_columns(made_bad(is_bad), pl.when(~is_bad).then("average"))
    return checked_for_repeats(entries.drop("fault", "is_sum", "turn"), findings)


def faults_of_entries(top_score: int) -> dict[str, pl.Expr]:
    """Return the sentence for each fault that an entry can have, with the test that finds it.

    Each key is a format string, which the faulty entry's columns fill in. Each value is an
    expression that is true of such an entry. `top_score` is the score of a perfect game.
    """

    def is_impossible(handicap: pl.Expr) -> pl.Expr:
        """Say whether a handicap is too low or too high for one game."""
        return ~handicap.is_between(LEAST_HANDICAP, top_score)

    return {
        "a vacancy has games; type their bowler's name in place of {written_name!r}": (
            is_vacancy_with_games()
        ),
        "this row adds up the rest of its team; if it is no bowler's, name it Total": (
            is_team_total()
        ),
        "the game's number is blank": (pl.col("number") == 0) & (kind != "forfeit"),
        "the average {average} is not possible": pl.col("average") > top_score,
        "a handicap of {handicap} is not possible for one game. If the column holds something "
        "else, give it --role ignore=COLUMN": is_impossible(pl.col("handicap")),
        "a game of {score} cannot be {handicap_game} with handicap": is_impossible(
            pl.col("handicap_game") - score
        ),
    }


def is_team_total() -> pl.Expr:
    """Return an expression that finds a team's total that was typed as if it were a bowler's row.

    It needs the column `is_sum`, which says whether a score equals the sum of its team-mates' in
    that game. One game may equal that sum by chance, so a row is a total only if all its games do.
    A row with just one game must also have the team's name as its bowler.
    """
    is_always_sum = (pl.col("is_sum") | ~has_team_and_score).all().over(SERIES)
    has_several_games = has_team_and_score.sum().over(SERIES) > 1
    return has_team_and_score & is_always_sum & (has_several_games | (bowler == team))


def is_vacancy_with_games() -> pl.Expr:
    """Say whether each entry is named as a vacancy, but has games that someone really bowled.

    A score that is written for a vacancy is the same in every game, so differing scores show it.
    The column `turn` must tell apart a team's vacancies of the same name, as 0, 1 and so on.
    """
    is_vacancy = bowler.is_null() & pl.col("written_name").str.contains(VACANT) & (kind == "absent")
    different_scores = score.drop_nulls().n_unique().over(*SIDE, "written_name", "turn")
    return is_vacancy & (different_scores > 1)


def checked_for_repeats(entries: pl.DataFrame, findings: Findings) -> pl.DataFrame:
    """Report each game that is entered twice for one bowler, and return the entries marked for it.

    Either row may be the wrong one, so the matches of both rows' teams must wait. The later row is
    marked bad. The first row still counts for the bowler's average. So it stays as it is, and a bad
    copy of it is added, which holds up its team.
    """
    game = ["week", "after", "bowler", "number"]
    can_repeat = is_entered & week.is_not_null() & bowler.is_not_null()
    is_repeat = can_repeat & (can_repeat.cum_sum().over(game) > 1)
    marked = entries.with_columns(is_repeat=is_repeat, row=pl.int_range(pl.len()))
    if not marked["is_repeat"].any():
        return entries
    first_row = pl.when(can_repeat).then("row").min().over(game)
    repeats = marked.with_columns(first_row=first_row).filter("is_repeat")
    originals = entries[repeats["first_row"]]
    also = originals.select(also=findings.where(pl.col("source"), pl.col("line")))
    findings.problem(
        repeats.hstack(also), "{bowler!r} is entered twice in week {week}; see also {also}"
    )
    entries = entries.with_columns(made_bad(pl.lit(marked["is_repeat"])))
    return pl.concat([entries, originals.with_columns(made_bad(pl.lit(True)))])
