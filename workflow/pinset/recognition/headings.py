"""The roles and layouts of a table of games, and the headings that name them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from pinset.bowling.notation import marks_in
from pinset.bowling.rules import Rules
from pinset.files.names import count_named, first_named, key
from pinset.files.roles import IGNORE, Reading, columns_with_examples
from pinset.files.table import Cells, Row
from pinset.recognition.words import is_total, read_total, totals_range

IN_TURNS = ("frame-rows", "ball-rows")
"""The layouts in which one game takes several rows."""

WHO, WHEN = ("bowler", "team", "opponent"), ("date", "season", "week")
BALL_ROLES = {"frame_ball": "frame-balls", "ball": "balls", "frame": "frames"}
"""Each with its layout."""
ONE_COLUMN = (
    *("team", "opponent", *WHEN, "score", "average", "handicap", "absent", "present"),
    *("status", "substitute", "position", "game_number", "frame_number", "ball_number"),
    "after_week",
)
ROLES = (
    *("bowler", "game", "bowler_game", "series", "handicap_game", "league"),
    *(*ONE_COLUMN, *BALL_ROLES, "running", IGNORE),
)
ROW_ROLES = (*WHO[1:], *WHEN, "league", "after_week", "absent", "present", "status", "game_number")
"""The roles that still mean something where a row has games of several bowlers."""


class Basis(Enum):
    """What a recorded series adds up."""

    SCRATCH = auto()
    HANDICAP_EACH_GAME = auto()
    HANDICAP_ONCE = auto()
    HANDICAP_GAMES = auto()


@dataclass(frozen=True, kw_only=True)
class GameReading(Reading):
    headings: tuple[str, ...] = ()
    """As the file has them, so that a row which repeats them is known."""
    frame_sizes: tuple[int, ...] = ()
    """How many of the `frame_ball` columns each frame has."""
    mostly_totals: bool = False
    """The `game` columns hold totals rather than balls."""
    mixes_totals: bool = False
    """A number among games in balls is a total, and not a slip."""
    slashes: bool = False
    """In the `frame` columns a slash parts two balls, as in `7 / 3`, and is no spare."""
    bases: tuple[tuple[Basis, ...], ...] = ()
    """For each `series` column, the sums that it may be."""

    @property
    def holds_totals(self) -> bool:
        return self.mostly_totals or self.layout == "totals"

    @property
    def has_totals(self) -> bool:
        return (
            self.mostly_totals or self.mixes_totals or bool({"score", "running"} & {*self.places})
        )

    @property
    def games_a_row(self) -> int:
        if self.layout == "bowlers":
            return len(self.places["bowler_game"])
        return len(self.places["game"]) if self.layout == "series" else 1


# What a column's heading says that it holds. Patterns are for headings as `names.key` has them.


FRAME, BALL = "(?:frame|frm|fr|f|box)", "(?:ball|roll|throw|shot|bowl|b|r|t)"
N = "[0-9]{1,3}"
FRAME_BALL = f"{FRAME}{N}(?:{BALL}|_){N}|{BALL}{N}_{N}"
NUMBERED_BALL = f"{BALL}{N}"
NUMBERED_FRAME = f"{FRAME}{N}"
RUNNING = f"(?:input)?(?:{FRAME}{N}(?:score|total|running|runningtotal)|running(?:total)?{N})"

GAME, HANDICAP = "(?:game|gm|g)", "(?:handicap|hdcp|hndcp|hdc|hdp|hcp|hcap|hc|hand)"
NUMBERED_GAME = (
    f"(?:scratch|scr)?{GAME}(?:no)?{N}(?:score|scratch|scr)?",
    f"(?:input)?(?:score|scratch|string|line){N}|{N}(?:st|nd|rd|th)(?:game)?|{N}{GAME}",
)
"""The first that any column fits is the one used."""
HANDICAP_GAME = f"{HANDICAP}{GAME}?{N}|{GAME}{N}(?:with|w)?{HANDICAP}"
SERIES_WORD = "(?:series|ser|total|tot|totals|sum|totalpins|pinfall|pins)"
SCRATCH_SERIES = f"(?:scratch|scr|ss)|(?:scratch|scr|series)?{SERIES_WORD}(?:scratch|scr|score)?"
HANDICAP_SERIES = f"{HANDICAP}{SERIES_WORD}|{SERIES_WORD}(?:with|w|incl)?{HANDICAP}"

AVERAGE = "(?:average|avg|ave)"
BEFORE = (
    "(?:before|entering|entry|enter|ent|book|bk|starting|start|opening|beginning"
    "|(?:previous|prev|prior|last)(?:seasons?|years?|yr)|previous|prev|prior)"
)
ENTERING_AVERAGE = f"{BEFORE}{AVERAGE}|{AVERAGE}{BEFORE}"
"""Unlike a plain Avg, this cannot be the mean of the row's own games."""
OTHER_FIGURES = (
    f".*(?:average|avg|{HANDICAP}|hndcp|series|lanes?|points|pts|high|low|percent|pct|paid|dues|fees?)"
    f"(?:.*)|.*(?:ave|id|no|num|number)|age|year|rank|place|finish|weight|row|index|book|{SCRATCH_SERIES}"
)
"""Headings of figures that may be as large as a game, and are none."""

GAME_NAMES = ["game", "rolls", "balls", "frames", "throws", "marks", "pins", "notation", "line"]
TOTAL_NAMES = [
    *("scratchscore", "scratch", "inputscore", "score", "finalscore", "gamescore", "totalscore"),
    *("recordedscore", "total", "gametotal", "final", "totalpins", "pinfall", "scores"),
    "expectedscore",
]
MERGED_NAMES = ["scores", "games"]
ONE_BALL_NAMES = ["pinsdown", "pinsknocked", "pinsknockeddown", "knocked", "knockeddown"]
TURN_NAMES = [*ONE_BALL_NAMES, *GAME_NAMES[1:], "pinfall", "inputscore", "result", "roll", "ball"]
"""Of the column that holds a row's ball or frame, the likeliest first."""
TWO_NAMES = [
    (["firstname", "first"], ["lastname", "surname", "last"]),
    (["name"], ["lastname", "surname"]),
]
TEAM_NUMBERS = ["teamno", "teamnum", "teamnumber", "teamid"]
NAMES = {
    "bowler": ["bowler", "bowlername", "player", "playername", "name", "fullname"],
    "team": ["team", "teamname", *TEAM_NUMBERS],
    "opponent": [
        *("opponent", "opponentname", "opponentteam", "opponents", "opp", "vs", "versus"),
        *("against", "opponentno", "oppno"),
    ],
    "date": ["date", "datum", "gamedate", "datebowled", "dateplayed", "datetime", "timestamp"],
    "season": ["season"],
    "week": ["week", "wk", "weekno", "weeknum", "weeknumber"],
    "after_week": ["afterweek", "afterwk", "bowledafterweek"],
    "absent": ["absent", "isabsent", "absence", "absentee", "blind"],
    "present": ["present", "ispresent", "attended", "attendance"],
    "status": ["status", "inputstatus", "bowlerstatus"],
    "substitute": ["substitute", "sub", "issubstitute", "issub"],
    "position": ["lineupposition", "lineuppos", "lineup", "position", "pos", "bowlingorder"],
    "game_number": ["gameno", "gamenum", "gamenumber", "gameid", "gmno", "gno", "gm"],
    "ball_number": ["ballno", "rollno", "ballnumber", "rollnumber", "throwno", "thrownumber"],
    "frame_number": ["frame", "box", "frameno", "framenum", "framenumber"],
}
"""For the roles of one column, the likeliest first."""
LEAGUE = "(?:league|conference|division|flight)(?:name|id|no)?"
PERSON = "(?:bowler|player|name)(?:name)?"
WHICH = f"(?:{N}|[a-f])"
IN_A_LINE_UP = f"(?:home|away|visiting|visitor)?{PERSON}{WHICH}?(?:name)?|p{N}(?:name)?"
"""Such as Player 1, Bowler B or Home player: a row may have several of these."""
PINS_IN_A_LINE_UP = (
    f"(?:score|pins|total){WHICH}|(?:{PERSON}{WHICH}|p{N}|home|away)(?:score|pins|total)"
)
"""Such as Pins 1 or Player 1 score. Beside a line-up, each is one bowler's."""
ADDED = ["score", "status", "strikes", "spares", "max_possible", "percentile", "problem"]
MORE_ADDED = f"running{N}(?:_{N})?|(?:{'|'.join(map(key, ADDED))}){N}"

NUMBER_WORDS = ["one|first", "two|second", "three|third", "four|fourth", "five|fifth", "six|sixth"]
SETTING = (
    r"(?i).*(?::|\b(?:base|basis|percent|of|handicap|lanes?|week|season|league|team|no\.?))\s*"
)
"""A title's cell that says what the number after it is."""

MARKS_IN_A_TOTAL = 5
"""As evidence that a row is data: a title may well hold one such number, but hardly two."""

GAME_FLAG = "--role game=COLUMN[,COLUMN...]"
BOWLER_GAME_FLAG = "--role bowler_game=COLUMN[,COLUMN...]"
EXPECTED = "a table of games, such as a `game` column with X 7/ 9- ..., or a `score` column"


def spelled_out(names: Cells, rules: Rules) -> list[str]:
    """The names, with Game One as game1, Team # as Team no, and 1, 2, 3 … as games or frames."""
    names, keys = list(names), [key(name) for name in names]
    for number, words in enumerate(NUMBER_WORDS, 1):
        for place in places_like(names, f"game(?:{words})|(?:{words})game"):
            names[place] = f"game{number}"
    for place in places_like(names, f"team|opponent|opp|{GAME}"):
        names[place] = re.sub(r"#\s*$", " no", names[place])
    run, first = 0, keys.index("1") if "1" in keys else len(keys)
    least = 0 if keys[first - 1 : first] == ["0"] else 1  # pandas counts from 0
    first -= 1 - least
    while keys[first + run : first + run + 1] == [str(run + least)]:
        run += 1
    is_titled = first_named(names, NAMES["bowler"]) is not None
    numbered = [FRAME_BALL, NUMBERED_BALL, NUMBERED_FRAME, NUMBERED_GAME[0]]
    is_alone = not count_named(names, "|".join(numbered))
    if run < (2 if is_titled and is_alone else rules.frames):
        return names
    stem = "game" if run < rules.frames else "frame" if run == rules.frames else "ball"
    return [*names[:first], *(f"{stem}{n + 1}" for n in range(run)), *names[first + run :]]


def places_like(names: Cells, pattern: str) -> list[int]:
    return [place for place, name in enumerate(names) if re.fullmatch(pattern, key(name))]


def name_places(names: Cells) -> list[int]:
    """The column of the bowler's name, or those of the first and the last name."""
    for halves in TWO_NAMES if first_named(names, NAMES["bowler"][:4]) is None else []:
        places = [n for keys in halves if (n := first_named(names, keys)) is not None]
        if places[1:]:
            return places
    return [n for n in [first_named(names, NAMES["bowler"])] if n is not None]


def game_headings_in(cells: Cells, rules: Rules) -> int:
    """How many cells are headings that matter, if the row could be a header at all."""
    names = spelled_out(cells, rules)
    numbered = count_named(
        names, "|".join([FRAME_BALL, NUMBERED_BALL, NUMBERED_FRAME, *NUMBERED_GAME])
    )
    single = count_named(names, "|".join([*GAME_NAMES, *TOTAL_NAMES, *ONE_BALL_NAMES]))
    bowlers = count_named(names, "|".join(NAMES["bowler"])) if sum(map(bool, cells)) > 1 else 0
    # A foul (F7), a round (R1) or a Total is spelt like a heading, but has games beside it.
    data = sum(bool(marks_in(name, rules)) or holds_a_game(name, rules) for name in names)
    known = numbered + single + bowlers
    if counts_off_frames(cells, rules):
        return max(known, rules.frames)
    return (
        0 if data > known or (not bowlers and any(holds_a_game(n, rules) for n in names)) else known
    )


def is_no_frame(cell: str, rules: Rules) -> bool:
    """Whether a cell is a total that no frame is spelt like, as `72` is."""
    return is_total(cell, rules) and cell.strip().isdigit() and len(cell.strip()) > rules.balls


def counts_off_frames(cells: Cells, rules: Rules) -> bool:
    """Say whether a row's cells are numbered in order, as 1-1, 1-2, 2-1 … or V1, V2 … are.

    Such headings look like marks or absences, but no game counts up to a whole rack.
    """
    if rules.frames < rules.rack or len(cells) < rules.frames:
        return False
    frames = [str(frame + 1) for frame in range(rules.frames)]
    boxes = [frame for frame in frames for _ in range(rules.balls)]
    numbers = [re.findall("[0-9]+", cell) or [""] for cell in cells]
    firsts, lasts = [own[0] for own in numbers], [own[-1] for own in numbers]
    return any(
        row[start : start + len(expected)] == expected
        for row in (firsts, lasts)
        for expected in (frames, boxes)
        for start in range(len(cells))
    )


def holds_a_game(cell: str, rules: Rules) -> bool:
    return is_score(cell, rules) or marks_in(cell, rules) >= rules.frames


def is_score(cell: str, rules: Rules) -> bool:
    """Say whether a cell has a game's total. `a150` has an absentee's, but `a1` is a heading."""
    return (read_total(cell).recorded or 0) in totals_range(rules)


def marks_in_row(cells: Cells, rules: Rules) -> int:
    """How much of a row reads as games."""
    amount = 0
    for before, cell in zip(["", *cells], cells, strict=False):
        if not re.fullmatch(SETTING, before):
            amount += MARKS_IN_A_TOTAL if is_score(cell, rules) else marks_in(cell, rules)
    # Among the many words of a header, a heading such as f or x is no ball.
    words = sum(any(map(str.isalpha, cell)) and not marks_in(cell, rules) for cell in cells)
    return 0 if words >= rules.frames and amount < MARKS_IN_A_TOTAL else amount


def is_setting(cells: Cells) -> bool:
    """Whether a row opens with a word and its number, as in: Handicap, 90%, of, 220."""
    return bool(re.fullmatch(SETTING, cells[0])) and "".join(cells[1:2])[:1].isdigit()


def could_be_games(cells: Cells, below: Cells, rules: Rules) -> bool:
    """Whether a row has an absence, a dash or a number above each game of a row of data."""
    above = [cell for cell, game in zip(cells, below, strict=False) if holds_a_game(game, rules)]
    is_full = len(above) == sum(holds_a_game(game, rules) for game in below)
    are_totals = all(cell.strip() and not read_total(cell).flaw for cell in above)
    return bool(above) and is_full and are_totals and not is_setting(cells)


def ask_for(flags: str, names: Cells, rows: Sequence[Row]) -> str:
    """Advice that names no column, since a wrong guess would give wrong figures in silence."""
    columns = columns_with_examples(names, rows)
    return f"Say what the columns hold, with {flags}. A COLUMN is a heading or a number: {columns}"
