"""Reading what people write in a sheet beside balls: totals, absences, labels, and yes or no."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import polars as pl

from pinset.bowling.rules import Rules, top_score
from pinset.files.cells import (
    HANDICAP_WORD,
    LABEL,
    distinct_places,
    repeated,
    replace_where,
    whole_number,
)

NOTHING = r"[-\u2010-\u2015\u2212]*|n/?a|nan|null|none"
"""Matches a cell that says nothing: a blank, dashes, or a word such as n/a."""
FAILED = r"^(?:#[A-Z/0_]+[!?]|#N/A|#ERROR|Err:[0-9]+)$"
"""What a formula that failed leaves in its cell."""
ABSENCE = r"(?:abs|absent|absentee|bl|blind|vac|vacant|dnb|dnp|dns)\.?"
ABSENT_LETTERS = ("a", "b", "v")
ABSENT_SCORE = (
    rf"(?:[abv]|{ABSENCE})[ :]*\(?([0-9]{{1,3}})\)?|([0-9]{{1,3}}) *\(?(?:[abv]|{ABSENCE})\)?"
)
"""Matches an absentee's score, such as `a150` or `150 (blind)`. One group holds the number."""
THOUSANDS = r"[1-9][0-9]?[,.' ][0-9]{3}"
"""Matches a number with its thousands set apart, such as `1,234`."""
LONGEST_TOTAL = 14
"""The most bytes in a total's cell. A cell with a whole game in it is longer, or is all strikes."""

TEAM_LABEL = rf"{LABEL}|\w\s+{HANDICAP_WORD}\W*$"
"""Matches the label of a team's total row, such as Total or Cats Handicap, in place of a name.

It is only for the bowler's column: in another, Cats Handicap may be a league's name.
"""
SUB = r"sub(?:stitute)?\b\.?"
SUB_MARK = (
    rf"(?i)(\S)\s*[(\[]\s*{SUB}(?: for [^)\]]*)?\s*[)\]]|(\S)\s+[-\u2013\u2014]\s*{SUB}\s*$"
    rf"|^\s*(?:[(\[]{SUB}[)\]]|{SUB}\s*(?::|[-\u2013\u2014]\s))\s*(\S)"
)
"""Matches the word that marks a substitute, as in Bowler A (sub), Bowler A - sub or Sub: Bowler A.

The match takes in the nearest letter of the name, and a group holds that letter.
"""
NO_ONE = "(?:vacant|vacancy|blind|absent|absentee|penalty|forfeit|forfeited)"
PLACEHOLDER = rf"(?i)^\W*{NO_ONE}(?:\W*[0-9]*|\W+score|\s+-\s.*|\s*\(.*\))\W*$|\({NO_ONE}\)\s*$"
"""Matches a name of no one, such as Vacant 2, Blind score, Vacant - A or Bowler A (blind)."""

YES = {"true", "t", "yes", "y", "1", "x", "✓", "✔"}
NO = {"false", "f", "no", "n", "0"}


class Total(NamedTuple):
    """What a cell says where a recorded score belongs: a number, an absence, both or neither."""

    recorded: int | None = None
    absent: bool = False
    flaw: str | None = None
    """The code of the fault, if the cell is no total."""


TOTAL_SCHEMA = pl.Schema({"recorded": pl.Int32(), "absent": pl.Boolean(), "flaw": pl.String()})


def plain(cell: str) -> str:
    """Return a cell in lower case and plain characters, less outer spaces and a leading quote.

    >>> plain(" 'ABS ")
    'abs'
    """
    return unicodedata.normalize("NFKC", cell).strip().lstrip("'").strip().lower()


@lru_cache(maxsize=4096)
def read_total(cell: str) -> Total:
    """Read a cell as a recorded score: its number, and whether it marks an absence.

    A cell that says nothing, such as `n/a`, has neither. Any other text has a `flaw`.

    >>> read_total("150.0").recorded, read_total("1,234").recorded, read_total("n/a").recorded
    (150, 1234, None)
    >>> read_total("abs")
    Total(recorded=None, absent=True, flaw=None)
    >>> read_total("a150")
    Total(recorded=150, absent=True, flaw=None)
    """
    without_decimal_comma = re.sub(r"^([0-9]+),00?$", r"\1", plain(cell))  # as in 150,00
    text = whole_number(without_decimal_comma)
    if re.fullmatch(NOTHING, text):
        return Total()
    if re.fullmatch(f"[+]?[0-9]{{1,5}}|{THOUSANDS}", text):
        return Total(int(re.sub(r"\D", "", text)))
    if re.fullmatch(ABSENCE, text):
        return Total(absent=True)
    if marked := re.fullmatch(ABSENT_SCORE, text):
        return Total(int(marked[1] or marked[2]), absent=True)
    if re.fullmatch(r"[(\[] *[0-9]{1,3} *[)\]]", text):
        return Total(flaw="bracketed_total")
    return Total(flaw="impossible_total")


def read_score(cell: str) -> Total:
    """Read a cell of a column that is known to hold scores: its number, and any absence.

    A cell that says nothing, such as `n/a`, has neither, and unreadable text has a `flaw`. The one
    difference from `read_total` is that a bare `a`, `b` or `v` is an absence here. In another
    column it may be a name.
    """
    return Total(absent=True) if plain(cell) in ABSENT_LETTERS else read_total(cell)


def read_totals(cells: pl.Series) -> pl.DataFrame:
    """Read a whole column of recorded scores, such as `150`, `abs` or `a150`.

    The result has a row for each cell. `recorded` is its number, if it has one. `absent` says
    whether it marks an absence. `flaw` is a code for why it cannot be read, or null.
    """

    def read_each(rows: pl.DataFrame) -> pl.DataFrame:
        """Read these rows' cells in Python, going through each different text only once."""
        texts, places = distinct_places(rows.select("cell"))
        totals = pl.DataFrame(list(map(read_score, texts)), TOTAL_SCHEMA, orient="row")
        return totals[places.to_series()]

    # Nearly every cell is plain digits, which a cast reads far more quickly.
    rows = pl.DataFrame(
        {
            "cell": cells,
            "recorded": cells.cast(pl.UInt16, strict=False).cast(pl.Int32),
            "absent": repeated(False, len(cells)),
            "flaw": repeated(None, len(cells), pl.String),
        }
    )
    if rows["recorded"].null_count() > cells.null_count():
        is_odd = pl.col("recorded").is_null() & pl.col("cell").is_not_null()
        rows = replace_where(rows, is_odd, read_each)
    return rows.drop("cell")


def read_figure(cell: str) -> int | None:
    """Return the average or handicap in a cell, without its fraction, or None if it has none.

    A book average may be marked as such, as in `bk180`.

    >>> read_figure("172.9"), read_figure("bk180"), read_figure("new")
    (172, 180, None)
    """
    figure = re.fullmatch(
        r"(?:bk|[be*])? ?([-+]?[0-9]{1,4})(?:[.,][0-9]*)? ?(?:bk|[be*])?", plain(cell)
    )
    return int(figure[1]) if figure else None


def is_no_figure(cell: str) -> bool:
    """Say whether a cell that should hold an average or a handicap has unreadable text instead.

    A cell that says nothing, such as a blank or `n/a`, gives False.
    """
    return read_figure(cell) is None and not re.fullmatch(NOTHING, plain(cell))


def read_ordinal(cell: str) -> int | None:
    """Return the one number in a cell such as `2`, `2nd` or `Game 2`, or else None."""
    number = re.fullmatch(r"\D*([0-9]{1,9})(?:\.0)?\D*", cell)
    return int(number[1]) if number else None


def says_substitute(cell: str) -> bool:
    """Say whether a whole cell is a word for a substitute, such as `Sub` or `(sub for Ann)`."""
    return bool(re.fullmatch(rf"\W*{SUB}(?: for .*)?\W*", plain(cell)))


def read_substitute(cell: str) -> bool | None:
    """Say whether a cell under Substitute marks the bowler as one; None if it cannot be read.

    A blank, a no or `regular` means that the bowler is no substitute.
    """
    text = whole_number(plain(cell))
    if text in YES or text == "s" or says_substitute(text):
        return True
    return False if text in NO or re.fullmatch(f"{NOTHING}|r|reg|regular", text) else None


def read_status(cell: str) -> bool | None:
    """Say whether a cell under Status marks an absence.

    A lone A, B or V gives None, since A may as well mean Active as Absent.
    """
    text = plain(cell)
    return None if text in ABSENT_LETTERS else bool(re.fullmatch(ABSENCE, text))


def read_attendance(cell: str, *, yes_is_absent: bool) -> bool | None:
    """Say whether a cell under Absent or Present marks an absence; None if it does not say.

    `yes_is_absent` is true under Absent, where a yes is an absence and a blank is not.
    Under Present, a no is an absence, and a blank does not say.
    """
    text = whole_number(plain(cell))
    if re.fullmatch(ABSENCE, text) or text in ABSENT_LETTERS:
        return True
    if text in ("present", "p"):
        return False
    if text in YES:
        return yes_is_absent
    if text in NO:
        return not yes_is_absent
    return False if yes_is_absent and re.fullmatch(NOTHING, text) else None


@cache
def totals_range(rules: Rules) -> range:
    """Return the numbers that are too large for one frame's score, but not for a game's.

    In ten-pin they are 31 to 300.
    """
    top = top_score(rules)
    return range(top // rules.frames + 1, top + 1)


def is_total(cell: str, rules: Rules) -> bool:
    """Say whether a cell looks like a game's total, or is an absence in place of one.

    A total must be too large to be one frame's score. In ten-pin it is from 31 to 300.
    """
    total = read_total(cell)
    return total.absent or (total.recorded or 0) in totals_range(rules)
