"""The roles and layouts of a table of games, and the headings that name them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from pinset.bowling.notation import marks_in
from pinset.bowling.rules import Rules
from pinset.files.names import count_named, first_named, key
from pinset.files.roles import IGNORE, Reading, columns_with_examples
from pinset.files.rows import Cells, Row
from pinset.recognition.words import is_total, read_total, totals_range

IN_TURNS = ("frame-rows", "ball-rows")
"""The layouts in which one game takes several rows."""

WHO = ("bowler", "team", "opponent")
WHEN = ("date", "season", "week")
BALL_ROLES = {"frame_ball": "frame-balls", "ball": "balls", "frame": "frames"}
"""The roles of columns that hold a ball or a frame in each cell, each with its layout."""
ONE_COLUMN = (
    "team",
    "opponent",
    *WHEN,
    "score",
    "average",
    "handicap",
    "absent",
    "present",
    "status",
    "substitute",
    "position",
    "game_number",
    "frame_number",
    "ball_number",
    "after_week",
)
"""The roles that only one column can have."""
ROLES = (
    "bowler",
    "game",
    "bowler_game",
    "series",
    "handicap_game",
    "league",
    *ONE_COLUMN,
    *BALL_ROLES,
    "running",
    IGNORE,
)
"""Every role that the user can give to a column of a table of games."""
ROW_ROLES = (
    "team",
    "opponent",
    *WHEN,
    "league",
    "after_week",
    "absent",
    "present",
    "status",
    "game_number",
)
"""The roles that still mean something where a row has games of several bowlers."""


class Basis(Enum):
    """A way in which a sheet may add up a row's games to make its recorded series."""

    SCRATCH = auto()
    """The games alone."""
    HANDICAP_EACH_GAME = auto()
    """The games, and the row's handicap once for each game."""
    HANDICAP_ONCE = auto()
    """The games, and the row's handicap once for the whole series."""
    HANDICAP_GAMES = auto()
    """The columns that repeat each game with its handicap added."""


@dataclass(frozen=True, kw_only=True)
class GameReading(Reading):
    """How a table of games is to be read: its layout and roles, and what its cells are like."""

    headings: tuple[str, ...] = ()
    """The headings as the file has them, so that a row which repeats them is known."""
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
        """Say whether the table's games are mainly recorded as totals, and not ball by ball."""
        return self.mostly_totals or self.layout == "totals"

    @property
    def has_totals(self) -> bool:
        """Say whether the table may have any recorded totals, even if most games are ball by ball.

        A total may stand in place of a game's balls, or beside them as a score or a running total.
        """
        has_totals_beside = "score" in self.places or "running" in self.places
        return self.mostly_totals or self.mixes_totals or has_totals_beside

    @property
    def games_a_row(self) -> int:
        """Return how many games one row of the table has columns for."""
        if self.layout == "bowlers":
            return len(self.places["bowler_game"])
        return len(self.places["game"]) if self.layout == "series" else 1


# What a column's heading says that it holds. Patterns are for headings as `names.key` has them.


FRAME = "(?:frame|frm|fr|f|box)"
BALL = "(?:ball|roll|throw|shot|bowl|b|r|t)"
NUMBER = "[0-9]{1,3}"
FRAME_BALL = f"{FRAME}{NUMBER}(?:{BALL}|_){NUMBER}|{BALL}{NUMBER}_{NUMBER}"
"""Matches such as Frame 1 Ball 2, F1_2 or Roll 1-2."""
NUMBERED_BALL = f"{BALL}{NUMBER}"
NUMBERED_FRAME = f"{FRAME}{NUMBER}"
RUNNING = (
    f"(?:input)?(?:{FRAME}{NUMBER}(?:score|total|running|runningtotal)|running(?:total)?{NUMBER})"
)
"""Matches a running total's heading, such as Frame 3 score or Running 3."""

GAME = "(?:game|gm|g)"
HANDICAP = "(?:handicap|hdcp|hndcp|hdc|hdp|hcp|hcap|hc|hand)"
NUMBERED_GAME = (
    f"(?:scratch|scr)?{GAME}(?:no)?{NUMBER}(?:score|scratch|scr)?",
    f"(?:input)?(?:score|scratch|string|line){NUMBER}|{NUMBER}(?:st|nd|rd|th)(?:game)?|{NUMBER}{GAME}",
)
"""A pattern for such as Game 1, and one for such as Score 1 or 1st, tried in this order."""
HANDICAP_GAME = f"{HANDICAP}{GAME}?{NUMBER}|{GAME}{NUMBER}(?:with|w)?{HANDICAP}"
"""Matches such as Hdcp 1 or Game 1 with handicap."""
SERIES_WORD = "(?:series|ser|total|tot|totals|sum|totalpins|pinfall|pins)"
SCRATCH_SERIES = f"(?:scratch|scr|ss)|(?:scratch|scr|series)?{SERIES_WORD}(?:scratch|scr|score)?"
HANDICAP_SERIES = f"{HANDICAP}{SERIES_WORD}|{SERIES_WORD}(?:with|w|incl)?{HANDICAP}"

AVERAGE = "(?:average|avg|ave)"
BEFORE = (
    "(?:before|entering|entry|enter|ent|book|bk|starting|start|opening|beginning"
    "|(?:previous|prev|prior|last)(?:seasons?|years?|yr)|previous|prev|prior)"
)
ENTERING_AVERAGE = f"{BEFORE}{AVERAGE}|{AVERAGE}{BEFORE}"
"""Matches such as Book avg. Unlike a plain Avg, this cannot be the mean of the row's own games."""
OTHER_FIGURES = (
    f".*(?:average|avg|{HANDICAP}|hndcp|series|lanes?|points|pts|high|low|percent|pct|paid|dues|fees?)"
    f"(?:.*)|.*(?:ave|id|no|num|number)|age|year|rank|place|finish|weight|row|index|book|{SCRATCH_SERIES}"
)
"""Matches the headings of figures that may be as large as a game's score, but are not games."""

GAME_NAMES = ["game", "rolls", "balls", "frames", "throws", "marks", "pins", "notation", "line"]
"""The headings of a column that may hold a whole game's balls in each cell."""
TOTAL_NAMES = [
    "scratchscore",
    "scratch",
    "inputscore",
    "score",
    "finalscore",
    "gamescore",
    "totalscore",
    "recordedscore",
    "total",
    "gametotal",
    "final",
    "totalpins",
    "pinfall",
    "scores",
    "expectedscore",
]
"""The headings of a game's recorded score, the likeliest first."""
MERGED_NAMES = ["scores", "games"]
"""The headings that a spreadsheet may merge across all the games of a series."""
ONE_BALL_NAMES = ["pinsdown", "pinsknocked", "pinsknockeddown", "knocked", "knockeddown"]
TURN_NAMES = [*ONE_BALL_NAMES, *GAME_NAMES[1:], "pinfall", "inputscore", "result", "roll", "ball"]
"""The headings of a column that holds one ball or one frame in each row, the likeliest first."""
TWO_NAMES = [
    (["firstname", "first"], ["lastname", "surname", "last"]),
    (["name"], ["lastname", "surname"]),
]
"""Where a name takes two columns: the headings of its first part, and those of its second."""
BOWLER_NAMES = ["bowler", "bowlername", "player", "playername"]
"""The headings that surely stand over a bowler's whole name. A plain Name may be a first name."""
TEAM_NUMBERS = ["teamno", "teamnum", "teamnumber", "teamid"]
NAMES = {
    "bowler": [*BOWLER_NAMES, "name", "fullname"],
    "team": ["team", "teamname", *TEAM_NUMBERS],
    "opponent": [
        "opponent",
        "opponentname",
        "opponentteam",
        "opponents",
        "opp",
        "vs",
        "versus",
        "against",
        "opponentno",
        "oppno",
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
"""For each role that a heading alone can give, its headings, the likeliest first."""
LEAGUE = "(?:league|conference|division|flight)(?:name|id|no)?"
PERSON = "(?:bowler|player|name)(?:name)?"
WHICH = f"(?:{NUMBER}|[a-f])"
IN_A_LINE_UP = f"(?:home|away|visiting|visitor)?{PERSON}{WHICH}?(?:name)?|p{NUMBER}(?:name)?"
"""Such as Player 1, Bowler B or Home player: a row may have several of these."""
PINS_IN_A_LINE_UP = (
    f"(?:score|pins|total){WHICH}|(?:{PERSON}{WHICH}|p{NUMBER}|home|away)(?:score|pins|total)"
)
"""Such as Pins 1 or Player 1 score. Beside a line-up, each is one bowler's."""
ADDED = ["score", "status", "strikes", "spares", "max_possible", "percentile", "problem"]
"""The columns that `pinset score` adds to a table."""
MORE_ADDED = f"running{NUMBER}(?:_{NUMBER})?|(?:{'|'.join(map(key, ADDED))}){NUMBER}"
"""Matches the further columns that it may add: running totals, and those of each game in a row."""

NUMBER_WORDS = ["one|first", "two|second", "three|third", "four|fourth", "five|fifth", "six|sixth"]
SETTING = (
    r"(?i).*(?::|\b(?:base|basis|percent|of|handicap|lanes?|week|season|league|team|no\.?))\s*"
)
"""Matches a title's cell that says what the number after it is, such as `Week` or `Base:`."""

MARKS_IN_A_TOTAL = 5
"""How many marks a total is worth, as evidence that a row is data.

A title may well hold one such number, but hardly two.
"""

GAME_FLAG = "--role game=COLUMN[,COLUMN...]"
BOWLER_GAME_FLAG = "--role bowler_game=COLUMN[,COLUMN...]"
EXPECTED = "a table of games, such as a `game` column with X 7/ 9- ..., or a `score` column"


def spelled_out(names: Cells, rules: Rules) -> list[str]:
    """Return the headings, with the short or wordy ones respelt in a form that pinset knows.

    `Game One` becomes `game1`, and `Team #` becomes `Team no`.
    Bare numbers in a run become numbered games, frames or balls.

    >>> from pinset.bowling.rules import TENPIN
    >>> spelled_out(["Bowler", "1", "2", "3"], TENPIN)
    ['Bowler', 'game1', 'game2', 'game3']
    """
    headings = list(names)
    for number, words in enumerate(NUMBER_WORDS, 1):
        for place in places_like(headings, f"game(?:{words})|(?:{words})game"):
            headings[place] = f"game{number}"
    for place in places_like(headings, f"team|opponent|opp|{GAME}"):
        headings[place] = re.sub(r"#\s*$", " no", headings[place])

    run = run_of_bare_numbers(names)
    if stem := what_numbers_count(len(run), headings, rules):
        for number, place in enumerate(run, 1):
            headings[place] = f"{stem}{number}"
    return headings


def run_of_bare_numbers(names: Cells) -> range:
    """Return the places of the headings that count 1, 2, 3 … or, as pandas does, 0, 1, 2 …

    >>> run_of_bare_numbers(["Bowler", "1", "2", "3", "Total"])
    range(1, 4)
    """
    keys = [key(name) for name in names]
    start = keys.index("1") if "1" in keys else len(keys)
    end = start
    while end < len(keys) and keys[end] == str(end - start + 1):
        end += 1
    counts_from_zero = start > 0 and keys[start - 1] == "0"
    return range(start - 1 if counts_from_zero else start, end)


def what_numbers_count(length: int, headings: Cells, rules: Rules) -> str | None:
    """Say whether bare headings 1, 2, 3 … up to `length` number the games, frames or balls.

    The answer is "frame" if there are as many as a game has frames, and "ball" if there are more.

    With fewer, the answer is "game" if there are at least two, one of the table's `headings` is the
    bowler's, and none of them numbers a game, a frame or a ball in words. Otherwise it is None.
    """
    has_bowler = first_named(headings, NAMES["bowler"]) is not None
    patterns = [FRAME_BALL, NUMBERED_BALL, NUMBERED_FRAME, NUMBERED_GAME[0]]
    has_other_numbers = count_named(headings, "|".join(patterns)) > 0
    shortest = 2 if has_bowler and not has_other_numbers else rules.frames
    if length < shortest:
        return None
    if length < rules.frames:
        return "game"
    return "frame" if length == rules.frames else "ball"


def places_like(names: Cells, pattern: str) -> list[int]:
    """Return the places of the headings, `names`, that match a regular expression.

    Each heading is first spelt as a key, so `GAME-2` is matched as `game2`.

    >>> places_like(["Bowler", "Game 1", "GAME-2"], "game[0-9]")
    [1, 2]
    """
    return [place for place, name in enumerate(names) if re.fullmatch(pattern, key(name))]


def name_places(names: Cells) -> list[int]:
    """Return the column of the bowler's name, or the two columns of a first and a last name.

    >>> name_places(["Week", "Bowler"]), name_places(["Last name", "First name"])
    ([1], [1, 0])
    """
    if first_named(names, BOWLER_NAMES) is None:
        for first_name_keys, last_name_keys in TWO_NAMES:
            first_name = first_named(names, first_name_keys)
            last_name = first_named(names, last_name_keys)
            if first_name is not None and last_name is not None:
                return [first_name, last_name]
    whole_name = first_named(names, NAMES["bowler"])
    return [] if whole_name is None else [whole_name]


def game_headings_in(cells: Cells, rules: Rules) -> int:
    """Return how many of a row's cells are headings of games or bowlers, to help find the header.

    The count is 0 for a row that looks more like data than like a header.
    """
    names = spelled_out(cells, rules)
    numbered = count_named(
        names, "|".join([FRAME_BALL, NUMBERED_BALL, NUMBERED_FRAME, *NUMBERED_GAME])
    )
    single = count_named(names, "|".join([*GAME_NAMES, *TOTAL_NAMES, *ONE_BALL_NAMES]))
    has_several_cells = sum(map(bool, cells)) > 1
    bowlers = count_named(names, "|".join(NAMES["bowler"])) if has_several_cells else 0
    known = numbered + single + bowlers
    if counts_off_frames(cells, rules):
        return max(known, rules.frames)
    # A foul (F7), a round (R1) or a Total is spelt like a heading, but has games beside it.
    data = sum(bool(marks_in(name, rules)) or holds_a_game(name, rules) for name in names)
    if data > known:
        return 0
    if not bowlers and any(holds_a_game(name, rules) for name in names):
        return 0
    return known


def is_no_frame(cell: str, rules: Rules) -> bool:
    """Say whether a cell can only be a game's total, and not a frame's balls.

    In ten-pin, `150` can only be a total, but `72` may be a 7 and a 2.
    """
    return is_total(cell, rules) and cell.strip().isdigit() and len(cell.strip()) > rules.balls


def counts_off_frames(cells: Cells, rules: Rules) -> bool:
    """Say whether a row is a header that numbers the frames, as 1-1, 1-2, 2-1 … or V1, V2 … do.

    Such headings could pass for marks or absences. But no real game's balls count 1, 2, 3 … up to a
    whole rack. With fewer frames than pins one might, so the answer is then False.
    """
    if rules.frames < rules.rack or len(cells) < rules.frames:
        return False
    frames = [str(frame + 1) for frame in range(rules.frames)]
    boxes = [frame for frame in frames for _ in range(rules.balls)]
    numbers_by_cell = [re.findall("[0-9]+", cell) or [""] for cell in cells]
    first_numbers = [numbers[0] for numbers in numbers_by_cell]
    last_numbers = [numbers[-1] for numbers in numbers_by_cell]
    # Somewhere along the row, one of these must count 1, 2, 3 … or 1, 1, 2, 2 …
    return any(
        numbers[start : start + len(expected)] == expected
        for numbers in (first_numbers, last_numbers)
        for expected in (frames, boxes)
        for start in range(len(cells))
    )


def holds_a_game(cell: str, rules: Rules) -> bool:
    """Say whether a cell holds a whole game, as its total or as enough marks for one."""
    return is_score(cell, rules) or marks_in(cell, rules) >= rules.frames


def is_score(cell: str, rules: Rules) -> bool:
    """Say whether a cell has a number in the range of a game's total: 31 to 300 in ten-pin.

    An absentee's score, such as `a150`, counts. `a1` does not, since it is more likely a heading.
    """
    return (read_total(cell).recorded or 0) in totals_range(rules)


def marks_in_row(cells: Cells, rules: Rules) -> int:
    """Return how many marks a row has, as evidence that it is a row of games and not a title.

    `X 7/ 9-` has five marks. A game's total, such as 187, counts as `MARKS_IN_A_TOTAL`. A cell that
    follows a label such as `Week` is not counted. A row with many words and hardly any marks is a
    header, and gives 0.
    """
    amount = 0
    for before, cell in zip(["", *cells], cells, strict=False):
        if not re.fullmatch(SETTING, before):
            amount += MARKS_IN_A_TOTAL if is_score(cell, rules) else marks_in(cell, rules)
    # Among the many words of a header, a heading such as f or x is no ball.
    words = sum(any(map(str.isalpha, cell)) and not marks_in(cell, rules) for cell in cells)
    return 0 if words >= rules.frames and amount < MARKS_IN_A_TOTAL else amount


def is_setting(cells: Cells) -> bool:
    """Say whether a row is a title that opens with a label and its number.

    >>> is_setting(["Handicap", "90%", "of", "220"]), is_setting(["Bowler A", "190"])
    (True, False)
    """
    second_cell = cells[1] if len(cells) > 1 else ""
    return bool(re.fullmatch(SETTING, cells[0])) and second_cell[:1].isdigit()


def could_be_games(cells: Cells, below: Cells, rules: Rules) -> bool:
    """Say whether a row just above the first games could be a row of games too, and no title.

    `cells` is the row in doubt, and `below` is a row that surely holds games. `cells` must have a
    number, an absence or a dash above each game of `below`.
    """
    above = [cell for cell, game in zip(cells, below, strict=False) if holds_a_game(game, rules)]
    is_full = len(above) == sum(holds_a_game(game, rules) for game in below)
    are_totals = all(cell.strip() and not read_total(cell).flaw for cell in above)
    return bool(above) and is_full and are_totals and not is_setting(cells)


def ask_for(flags: str, names: Cells, rows: Sequence[Row]) -> str:
    """Return advice that asks the user to give roles with `flags`, and lists the table's columns.

    The columns are shown by their headings, `names`, with examples from `rows`.
    The advice suggests no column, since a wrong guess would give wrong figures in silence.
    """
    columns = columns_with_examples(names, rows)
    return f"Say what the columns hold, with {flags}. A COLUMN is a heading or a number: {columns}"
