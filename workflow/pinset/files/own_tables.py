"""The tables that pinset writes, known by their headings.

Each is a regular expression over the headings, joined by commas. Headings must be spelt just as
pinset spells them, so a user's `Bowler,Score` is none of these. A column that came with a later
release is optional, since what earlier releases wrote is still pinset's own.

tests/files/test_replacing.py fails if a command or a build writes a table that is not here.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from pinset.files import glance
from pinset.files.atomic import Pathlike

GAMES = r"(,game_\d+)*"
STANDINGS = (
    "place,team,points,games_won,games_lost,pins,handicap_pins,high_game,high_series,waiting"
    "(,points_lost,average)?"
)
LEAGUE_BOWLERS = "bowler,team,games,pins,average,handicap,high_game,high_series"
FIGURES = "games,average,mean,high,low,strike_rate,spare_rate,first_ball_mean,clean_games"
MORE_RATES = "single_pin_rate,open_rate,double_rate"

WORKSHEETS = {
    "standings": STANDINGS,
    "parts": f"part,{STANDINGS}",
    "matches": f"week,team,opponent{GAMES},series,points",
    "recap": (
        f"week,team,position,bowler,average,handicap{GAMES},series,points,"
        "absent,substitute,absent_games"
    ),
    "schedule": "week,date,lanes,team,opponent",
    "bowlers": f"{LEAGUE_BOWLERS}(,average_used)?(,substitute)?(,group)?(,left)?",
    "leaders": "award,place,name,value(,group)?",
    "odds": "week,team,opponent,game_chance,expected_points",
    "title": "team,points,expected_points,p10,p90,title_chance",
    "assumptions": "the figures assume",
}
"""A league's tables, each under the name of its worksheet."""
BOWLERS_WITH_ROSTER = f"{LEAGUE_BOWLERS},average_used,substitute,.+"
"""The roster's own columns follow, and may have any headings."""
WALL = "wall"
"""A posting's sheet to print, which has no headings."""
LONE_WORKSHEET = "pinset"
"""The worksheet of a workbook that holds any one table but a league's."""

RESULTS = [
    *WORKSHEETS.values(),
    BOWLERS_WITH_ROSTER,
    # A bowler's figures, those of each period, the spares and the forecast
    f"bowler,{FIGURES},p10,p50,p90(,handicap)?(,expected,high_series,trend)?(,direction)?"
    f"(,{MORE_RATES},long_trend)?",
    f"bowler,period,{FIGURES}(,handicap)?,high_series,{MORE_RATES}",
    "bowler(,period)?,standing,attempts,made,rate",
    "bowler,score,probability(,at_least)?",
    # `pinset inspect`, a build's verdict, and its result for a file that could not be used
    "column,role,example",
    "kind,name,file,rows,problems(,[a-z_]+)*",
    "problem",
    # A rule set's counts
    "score,games,probability,cumulative(,at_least)?",
    "pins,strikes,spares,balls",
    "(carry_in,carry_out,)?score,strikes,spares,balls,games",
    "percentile,score",
    "strikes,spares,games,mean_score,min_score,max_score",
    "score,mean_strikes,mean_spares,mean_balls",
    "balls,games,mean_score,min_score,max_score",
    "kind,outcomes,example(,strikes,spares)?",
    # The odds of Set
    "cards,hand,deals",
    "cards,sets,deals,probability",
    "differing,sets",
    "cards,deals,probability",
    "cards,boards,no_set,probability",
    "cards,standard_error,mean_sets",
    "cards,games,probability",
]
"""The tables that hold no games and no cards, but figures about them."""

SCORED = (
    r"score(_\d+)?,status(_\d+)?,strikes(_\d+)?,spares(_\d+)?,max_possible(_\d+)?,"
    r"percentile(_\d+)?,problem(_\d+)?(,running(_\d+)+)*"
)
ADDED = [SCORED, "is_set,reason,completes,problem", "sets,found,problem"]
"""The columns that `score`, `sets` and `boards` write after those of their input."""


def fits(headings: Sequence[str], *patterns: str) -> bool:
    """Say whether these headings, joined by commas, fit one of the regular expressions."""
    joined = ",".join(re.sub(r"[,\n]", " ", heading) for heading in headings)
    return any(re.fullmatch(pattern, joined) for pattern in patterns)


def is_results(headings: Sequence[str]) -> bool:
    """Say whether these are the headings of one of pinset's tables of results.

    >>> is_results(["bowler", "score", "probability"]), is_results(["bowler", "score"])
    (True, False)
    """
    return fits(headings, *RESULTS)


def ends_in_added_columns(headings: Sequence[str]) -> bool:
    """Say whether these are the headings of a file that pinset has scored or judged."""
    return fits(headings, *(f".*,{added}" for added in ADDED))


def are_rare_games(rows: glance.Rows) -> bool:
    """Say whether these are the first rows of a build's table of rare games.

    The headings alone do not settle this, since a user's own list of games may have the same ones.
    So the first row must also be the one game that scores 0, with which the build's table opens
    under any rules.

    >>> are_rare_games([glance.RARE_GAMES, ["0", "0- --", "0", "0"]])
    True
    >>> are_rare_games([glance.RARE_GAMES, ["9", "9- --", "0", "0"]])
    False
    """
    if len(rows) < 2 or headings_of(rows) != glance.RARE_GAMES:
        return False
    return re.fullmatch("0,0[- ]+,0,0", ",".join(rows[1])) is not None


def headings_of(rows: glance.Rows) -> list[str]:
    """Return the first of a file's rows, or an empty list if the file has no rows."""
    return rows[0] if rows else []


def holds_results(path: Pathlike) -> bool:
    """Say whether a file is a table of results or a posting, and so has no games to read.

    A file that cannot be opened is neither, and its reader will say what is wrong with it.
    """
    try:
        if not Path(path).is_file():  # a pipe can be read only once
            return False
        if Path(path).suffix.lower() == ".xlsx":
            return workbook_holds_results(path)
        return is_results(headings_of(glance.first_rows(path)))
    except (glance.UnreadableError, OSError):
        return False


def workbook_holds_results(path: Pathlike) -> bool:
    """Say whether an .xlsx file is a posting, or has pinset's results in every worksheet.

    A posting is the workbook that goes out to a league each week. It is known by its worksheet
    `wall`, beside at least one worksheet of results.
    """
    names = glance.worksheet_names(path)
    of_results = [
        name
        for name in names
        if name in (*WORKSHEETS, LONE_WORKSHEET)
        and is_results(headings_of(glance.worksheet_rows(path, name)))
    ]
    # A posting stays one when a worksheet is added to it, unless that makes it a book.
    is_posting = WALL in names and not is_book(names)
    return bool(of_results) and (is_posting or of_results == names)


def is_book(worksheets: Sequence[str]) -> bool:
    """Say whether a workbook is a league's book: one of these worksheets is named Scores."""
    return any(name.strip().casefold() == "scores" for name in worksheets)
