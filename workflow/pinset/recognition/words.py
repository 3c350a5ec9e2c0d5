"""What people write in a sheet beside balls: totals, absences, labels, and yes or no."""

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
FAILED = r"^(?:#[A-Z/0_]+[!?]|#N/A|#ERROR|Err:[0-9]+)$"
"""What a formula that failed leaves in its cell."""
ABSENCE = r"(?:abs|absent|absentee|bl|blind|vac|vacant|dnb|dnp|dns)\.?"
ABSENT_LETTERS = ("a", "b", "v")
ABSENT_SCORE = (
    rf"(?:[abv]|{ABSENCE})[ :]*\(?([0-9]{{1,3}})\)?|([0-9]{{1,3}}) *\(?(?:[abv]|{ABSENCE})\)?"
)
THOUSANDS = r"[1-9][0-9]?[,.' ][0-9]{3}"
LONGEST_TOTAL = 14
"""Bytes; a cell with a whole game in it is longer, or is all strikes."""

TEAM_LABEL = rf"{LABEL}|\w\s+{HANDICAP_WORD}\W*$"
"""In place of a name, also such as Cats Handicap. In another column that may be a league's name."""
SUB = r"sub(?:stitute)?\b\.?"
SUB_MARK = (
    rf"(?i)(\S)\s*[(\[]\s*{SUB}(?: for [^)\]]*)?\s*[)\]]|(\S)\s+[-\u2013\u2014]\s*{SUB}\s*$"
    rf"|^\s*(?:[(\[]{SUB}[)\]]|{SUB}\s*(?::|[-\u2013\u2014]\s))\s*(\S)"
)
"""Such as Bowler A (sub), Bowler A - sub or Sub: Bowler A. A group holds the name's next letter."""
NO_ONE = "(?:vacant|vacancy|blind|absent|absentee|penalty|forfeit|forfeited)"
PLACEHOLDER = rf"(?i)^\W*{NO_ONE}(?:\W*[0-9]*|\W+score|\s+-\s.*|\s*\(.*\))\W*$|\({NO_ONE}\)\s*$"
"""Such as Vacant 2, Blind score, Vacant - A, or Bowler A (blind)."""

YES = {"true", "t", "yes", "y", "1", "x", "✓", "✔"}
NO = {"false", "f", "no", "n", "0"}


class Total(NamedTuple):
    """A cell that should hold a recorded score."""

    recorded: int | None = None
    absent: bool = False
    flaw: str | None = None
    """The code of the fault, if the cell is no total."""


TOTAL_SCHEMA = pl.Schema({"recorded": pl.Int32(), "absent": pl.Boolean(), "flaw": pl.String()})


def plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().lstrip("'").strip().lower()


@lru_cache(maxsize=4096)
def read_total(cell: str) -> Total:
    """
    >>> [read_total(cell)[:2] for cell in ("150.0", "1,234", "n/a", "abs", "a150")]
    [(150, False), (1234, False), (None, False), (None, True), (150, True)]
    """
    text = whole_number(re.sub(r"^([0-9]+),00?$", r"\1", plain(cell)))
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
    """Where a score is known to belong, a bare `a` is an absence. Elsewhere it may be a name."""
    return Total(absent=True) if plain(cell) in ABSENT_LETTERS else read_total(cell)


def read_totals(cells: pl.Series) -> pl.DataFrame:
    """`read_score` of each cell."""

    def read_each(rows: pl.DataFrame) -> pl.DataFrame:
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
    """An average or a handicap, with its fraction dropped. A book average may be marked: bk180."""
    figure = re.fullmatch(
        r"(?:bk|[be*])? ?([-+]?[0-9]{1,4})(?:[.,][0-9]*)? ?(?:bk|[be*])?", plain(cell)
    )
    return int(figure[1]) if figure else None


def is_no_figure(cell: str) -> bool:
    return read_figure(cell) is None and not re.fullmatch(NOTHING, plain(cell))


def read_ordinal(cell: str) -> int | None:
    """The one number in such as `2`, `2nd` or `Game 2`."""
    number = re.fullmatch(r"\D*([0-9]{1,9})(?:\.0)?\D*", cell)
    return int(number[1]) if number else None


def says_substitute(cell: str) -> bool:
    return bool(re.fullmatch(rf"\W*{SUB}(?: for .*)?\W*", plain(cell)))


def read_substitute(cell: str) -> bool | None:
    """Whether a cell under Substitute says that the bowler is one; None if it does not say."""
    text = whole_number(plain(cell))
    if text in YES or text == "s" or says_substitute(text):
        return True
    return False if text in NO or re.fullmatch(f"{NOTHING}|r|reg|regular", text) else None


def read_status(cell: str) -> bool | None:
    """Whether a cell under Status is an absence. A lone A may as well be Active: that is None."""
    text = plain(cell)
    return None if text in ABSENT_LETTERS else bool(re.fullmatch(ABSENCE, text))


def read_attendance(cell: str, *, yes_is_absent: bool) -> bool | None:
    """Whether the cell says that the bowler was absent; None if it does not say."""
    text = whole_number(plain(cell))
    if re.fullmatch(ABSENCE, text) or text in (*ABSENT_LETTERS, "present", "p"):
        return not text.startswith("p")
    if text in YES or text in NO:
        return (text in YES) == yes_is_absent
    return False if yes_is_absent and re.fullmatch(NOTHING, text) else None


@cache
def totals_range(rules: Rules) -> range:
    """The numbers that are too large for a frame's worth, but not for a game's."""
    top = top_score(rules)
    return range(top // rules.frames + 1, top + 1)


def is_total(cell: str, rules: Rules) -> bool:
    """Whether a cell can hardly be anything but a game's total, or an absence in its place."""
    total = read_total(cell)
    return total.absent or (total.recorded or 0) in totals_range(rules)
