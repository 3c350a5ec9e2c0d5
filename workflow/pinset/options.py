"""Every option, declared once, as a field of `Options`.

The flags, keywords.py, the config's schema and docs/options.md all derive from those fields. The
Snakefile imports this module on every run, so it loads neither Polars nor NumPy.
"""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from difflib import get_close_matches
from fractions import Fraction
from numbers import Integral, Real
from typing import Annotated, Any, NamedTuple, get_args

from pinset.bowling.rules import RULE_SETS, TENPIN, Rules, rule_set
from pinset.errors import InputError

GAME_LAYOUTS = {
    "game": "a game in a cell",
    "frame-balls": "a column for each ball of each frame",
    "frames": "a column for each frame",
    "balls": "numbered balls",
    "series": "a game in each of several columns",
    "bowlers": "a column for each bowler",
    "totals": "totals only",
    "frame-rows": "a row for each frame",
    "ball-rows": "a row for each ball",
    "frames-down": "a row for each frame, and a column for each bowler",
}
CARD_LAYOUTS = {
    "cards": "a column for each card",
    "attributes": "a column for each attribute of each card",
    "rows": "one card to a row",
    "blocks": "one card to a row, and a blank line between hands",
}
LEAGUE_TABLES = (
    *("standings", "matches", "bowlers", "leaders", "odds"),
    *("schedule", "recap", "parts", "title"),
)
BOWLERS_TABLES = ("bowlers", "spares")
PERIODS = ("month", "year", "season", "game")
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "space": " "}
USUAL_VACANCY = 120
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

Roles = dict[str, list[str]]
"""The columns that a user gives each role, by name or by number from 1."""


class Formula(NamedTuple):
    """A handicap is this percent of the base less the average."""

    percent: int
    base: int

    def __str__(self) -> str:
        return f"{self.percent}:{self.base}"


class Points(NamedTuple):
    """What a win is worth."""

    game: Fraction
    series: Fraction

    def __str__(self) -> str:
        return f"{float(self.game):g}:{float(self.series):g}"


class Span(NamedTuple):
    """The whole numbers from `least` to `most`, or from `least` up."""

    least: int
    most: int | None

    def holds(self, number: int) -> bool:
        return self.least <= number and (self.most is None or number <= self.most)


ONE_EACH, NO_POINTS = Points(Fraction(1), Fraction(1)), Points(Fraction(0), Fraction(0))
WORTH = r"([0-9]{1,4}(?:\.[0-9]{1,2})?)"


# A reader takes a value as text, from YAML or from Python, and raises ValueError if it is unfit.


def require(is_fit: object) -> None:
    if not is_fit:
        raise ValueError


def parts_of(value: object, pattern: str) -> tuple[str, ...]:
    if match := re.fullmatch(pattern, str(value).strip()):
        return match.groups()
    raise ValueError


def items_of(value: object) -> list[Any]:
    """One value stands for a list of one."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return list(value)
    return [value]


def read_text(value: object) -> str:
    """A whole number may be a name. A fraction is refused, since 1.10 would come as 1.1."""
    require(isinstance(value, str | Integral) and not isinstance(value, bool))
    return str(value)


def read_names(value: object) -> tuple[str, ...]:
    return tuple(map(read_text, items_of(value)))


def read_week(value: object) -> str | date:
    return value if isinstance(value, date) else read_text(value)


def read_truth(value: object) -> bool:
    word = str(value).strip().lower()
    require(word in TRUTHS)
    return TRUTHS[word]


def read_whole(value: object) -> int:
    return int(parts_of(value, r"([0-9]{1,40})(?:\.0+)?")[0])


def read_span(value: object) -> Span:
    """
    >>> [tuple(read_span(value)) for value in (3, "3-5", "6-", range(3, 6))]
    [(3, 3), (3, 5), (6, None), (3, 5)]
    """
    if isinstance(value, range) and value.step == 1:
        value = f"{value.start}-{value.stop - 1}"
    least, dash, most = parts_of(value, r"([0-9.]+) *([-\u2013]?) *([0-9]*)")
    require(dash or not most)
    span = Span(read_whole(least), read_whole(most or least) if most or not dash else None)
    require(span.holds(span.least))
    return span


def read_scores(value: object) -> tuple[int, ...]:
    scores = value.replace(",", " ").split() if isinstance(value, str) else items_of(value)
    return tuple(map(read_whole, scores))


def read_rate(value: Any) -> float:
    require(isinstance(value, str | Real) and not isinstance(value, bool))
    require(0 <= (float(value) if isinstance(value, str) else value) <= 1)
    return float(value)


def read_table(value: object) -> object:
    require(isinstance(value, str | os.PathLike) or hasattr(value, "columns"))
    return value


def read_encoding(value: object) -> str:
    try:
        "".encode(name := read_text(value))
    except LookupError:
        raise ValueError from None
    return name


def read_separator(value: object) -> str:
    separator = SEPARATOR_NAMES.get(read_text(value).lower(), str(value))
    require(len(separator) == 1 and separator.isascii() and separator not in '"\r\n')
    return separator


def read_roles(value: object) -> Roles:
    """
    >>> read_roles(["game=Spiel 1,Spiel 2", "Bowler=1"]), read_roles({"game": [2, 3]})
    ({'game': ['Spiel 1,Spiel 2'], 'bowler': ['1']}, {'game': ['2', '3']})
    """
    pairs: Iterable[Sequence[object]]
    if isinstance(value, Mapping):
        pairs = value.items()
    else:
        pairs = (parts_of(text, r"(?s)([^=]+)=(.+)") for text in read_names(value))
    roles: dict[str, list[str]] = {}
    for role, columns in pairs:
        roles.setdefault(read_text(role).strip().lower(), []).extend(read_names(columns))
    return roles


def read_rules(value: object) -> Rules:
    return rule_set(value if isinstance(value, Rules) else read_text(value).strip())


def read_formula(value: object) -> Formula:
    formula = Formula(*map(int, parts_of(value, r"([0-9]{1,3})%?:([0-9]{1,3})")))
    require(formula.percent <= 100)
    return formula


def read_points(value: object) -> Points:
    return Points(*map(Fraction, parts_of(value, rf"{WORTH}\s*:\s*{WORTH}")))


def commas_or_list(value: object) -> list[Any]:
    return re.split(r"\s*[,;]\s*", value.strip()) if isinstance(value, str) else items_of(value)


def read_rank_points(value: object) -> tuple[Fraction, ...]:
    return tuple(Fraction(*parts_of(item, WORTH)) for item in commas_or_list(value))


def read_weeks(value: object) -> tuple[str, ...]:
    weeks = tuple(str(read_week(week)) for week in commas_or_list(value))
    require(all(weeks))
    return weeks


def read_day(value: object) -> date:
    return date.fromisoformat(parts_of(value, r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[ T].*)?")[0])


class Kind(NamedTuple):
    """A type of value."""

    read: Callable[[Any], Any]
    placeholder: str
    """For the value in a flag's help."""
    expected: str
    """What a fit value is, in words."""
    annotation: str = "str"
    """The type of its keyword."""
    repeats: bool = False
    """Its flag may be given several times."""

    def checked(self, name: str, value: object) -> Any:
        """The error shows the value as a flag would have it, so it is the same by every way in."""
        try:
            return self.read(value)
        except (TypeError, ValueError):
            items = value if isinstance(value, list | tuple) else [value]
            shown = ",".join(map(str, items))[:60]
            raise InputError(f"{name} must be {self.expected}, and not {shown!r}") from None


def one_of(names: Collection[str]) -> Kind:
    def read(value: object) -> str:
        require((name := read_text(value).strip().lower()) in names)
        return name

    return Kind(read, "NAME", f"one of {', '.join(names)}")


def whole_from(least: int, most: int) -> Kind:
    def read(value: object) -> int:
        require(least <= (number := read_whole(value)) <= most)
        return number

    return Kind(read, "N", f"a whole number from {least} to {most}", "int")


SWITCH = Kind(read_truth, "", "true or false", "bool")
TEXT = Kind(read_text, "NAME", "text", "str | int")
NAMES = Kind(read_names, "NAME", "a name or a list of names", "str | Sequence[str]", repeats=True)
COLUMN = Kind(read_text, "COLUMN", "the name of a column", "str | int")
WEEK = Kind(read_week, "WEEK", "a week or a date", "str | int | date")
GAME = Kind(read_text, "GAME", 'text, such as "X 7/ 9"')
WHOLE = Kind(read_whole, "N", "a whole number from 0 up", "int")
SPAN = Kind(read_span, "N", "a whole number, or a range such as 3-5 or 6-", "int | range | str")
SCORES = Kind(read_scores, "SCORES", "whole numbers, such as 180,205", "str | int | Sequence[int]")
RATE = Kind(read_rate, "RATE", "from 0 to 1 (0.4 for 40%)", "float")
PATH = Kind(read_text, "PATH", "a path")
OUTPUT = Kind(read_text, "PATH", "the path of a file to write")
"""The command checks what each option of this kind would replace."""
TABLE = Kind(read_table, "FILE", "a table's path, or in Python a frame")
ENCODING = Kind(read_encoding, "NAME", "the name of an encoding, such as cp1252")
SEPARATOR = Kind(read_separator, "CHAR", "one character, or tab, comma, semicolon or space")
RULES = Kind(read_rules, "NAME", f"one of {', '.join(RULE_SETS)}", "Rules | str")
FORMULA = Kind(read_formula, "PERCENT:BASE", "PERCENT:BASE, such as 90:220")
POINTS = Kind(read_points, "GAME:SERIES", "GAME:SERIES, such as 2:1 (in quotes in a config)")
RANK_POINTS = Kind(
    read_rank_points,
    "POINTS",
    "points from first place down, such as 3,2,1",
    "str | float | Sequence[float]",
)
WEEKS = Kind(
    read_weeks,
    "WEEKS",
    "weeks, such as 17 or 12,23",
    "str | int | date | Sequence[str | int | date]",
)
DAY = Kind(read_day, "DATE", "a date such as 2026-09-08")
PINS = whole_from(0, 999)
ROLES = Kind(
    read_roles,
    "ROLE=COLUMN[,COLUMN...]",
    "columns under each role (--role takes ROLE=COLUMN[,COLUMN...])",
    "Mapping[str, str | int | Sequence[str | int]] | Sequence[str]",
    repeats=True,
)


# The ways in, and the commands that share options.

FLAG, KEYWORD, CONFIG, SETTING = "flag", "keyword", "config", "setting"
ALL_WAYS = (FLAG, KEYWORD, CONFIG, SETTING)
"""A setting is a row of a book's Settings worksheet."""

OF_LEAGUES = ("league", "report", "post")
OF_BOOKS = (*OF_LEAGUES, "start")
OF_BOWLERS = ("bowlers", "odds", *OF_LEAGUES)
OF_GAMES = ("score", "inspect", *OF_BOWLERS)
OF_CARDS = ("sets", "boards")
OF_FILES = (*OF_GAMES, *OF_CARDS)
OF_COUNTS = ("distribution", "ways")
WRITING_TABLES = ("score", "inspect", "bowlers", "league", *OF_CARDS, *OF_COUNTS)
WRITING_FILES = (*WRITING_TABLES, "report")


class Option(NamedTuple):
    kind: Kind
    commands: Collection[str]
    help: str
    ways: Collection[str] = (FLAG, KEYWORD, CONFIG)
    name: str = ""
    """The keyword and the config's key, if not the name of its field."""
    flags: Sequence[str] = ()
    """If not the name with dashes."""
    kind_in: Mapping[str, Kind] = {}
    """For the commands that take fewer values."""


def setting(kind: Kind, help: str) -> Option:
    return Option(kind, OF_BOOKS, help, ALL_WAYS)


@dataclass(frozen=True, kw_only=True)
class Options:
    """What a user asked for, checked. An option that was not given has its default."""

    # Reading a file
    roles: Annotated[
        Roles | None,
        Option(
            ROLES,
            OF_FILES,
            "what columns hold, by name or by number from 1, such as game=2,3,4",
            flags=["--role"],
        ),
    ] = None
    worksheet: Annotated[
        tuple[str, ...], Option(NAMES, OF_FILES, 'the worksheets to read, such as "Week *"')
    ] = ()
    layout: Annotated[
        str | None,
        Option(
            one_of([*GAME_LAYOUTS, *CARD_LAYOUTS]),
            OF_FILES,
            "the table's layout, if it is not recognised",
            kind_in=dict.fromkeys(["score", *OF_BOWLERS], one_of(GAME_LAYOUTS))
            | dict.fromkeys(OF_CARDS, one_of(CARD_LAYOUTS)),
        ),
    ] = None
    column: Annotated[
        str | None, Option(COLUMN, OF_FILES, "the column with a game, or a card, in each cell")
    ] = None
    by: Annotated[
        str | None, Option(COLUMN, OF_FILES, "the column that names the bowler, or groups cards")
    ] = None
    separator: Annotated[
        str | None, Option(SEPARATOR, OF_FILES, "what parts the cells, if it is not recognised")
    ] = None
    encoding: Annotated[str, Option(ENCODING, OF_FILES, "how a text file is encoded")] = "utf-8"
    cards: Annotated[bool, Option(SWITCH, ["inspect"], "the file holds Set cards", [FLAG])] = False

    # Games and bowlers
    rules: Annotated[
        Rules, Option(RULES, [*OF_GAMES, *OF_COUNTS, "start"], "the rule set", ALL_WAYS)
    ] = TENPIN
    filler: Annotated[
        bool | None,
        Option(SWITCH, OF_GAMES, "among numbered balls, a 0 after a strike is filler, not a miss"),
    ] = None
    frames: Annotated[bool, Option(SWITCH, ["score"], "add each frame's running total")] = False
    name: Annotated[
        str | None, Option(TEXT, OF_BOWLERS, "the bowler of a file that has no such column")
    ] = None
    handicap: Annotated[
        Formula | None,
        Option(FORMULA, [*OF_BOWLERS, "start"], "a percent of a base less the average", ALL_WAYS),
    ] = None
    games: Annotated[
        int | None,
        Option(
            WHOLE,
            ["bowlers", "odds", "report", "start"],
            "the games of the series to forecast: unless given, 1 for bowlers, one more than "
            "those bowled for odds, and 3 or the league's for report. For start, the games of a "
            "night: unless given, 3",
            [FLAG, KEYWORD],
        ),
    ] = None
    bowlers_table: Annotated[
        str,
        Option(
            one_of(BOWLERS_TABLES),
            ["bowlers"],
            "the table to write: each bowler's figures, or their spares by the pins that stood",
            name="table",
        ),
    ] = "bowlers"

    # A period
    season: Annotated[
        str | None, Option(TEXT, OF_BOWLERS, "the season, of a sheet that has several")
    ] = None
    since: Annotated[
        str | date | None,
        Option(WEEK, ["bowlers", "odds", "report"], "the first date or week of a bowler's games"),
    ] = None
    through: Annotated[
        str | date | None, Option(WEEK, OF_BOWLERS, "the last date or week to count")
    ] = None
    per: Annotated[
        str | None,
        Option(
            one_of(PERIODS),
            ["bowlers"],
            "give a row for each bowler and period, where game is a game's number in its night",
        ),
    ] = None

    # Odds
    target: Annotated[
        int | None,
        Option(
            WHOLE,
            ["odds"],
            "the score to reach: unless given, two thirds of a perfect game for each",
        ),
    ] = None
    bowled: Annotated[tuple[int, ...], Option(SCORES, ["odds"], "the finished games")] = ()
    so_far: Annotated[str, Option(GAME, ["odds"], "the game under way")] = ""
    opponent_bowled: Annotated[
        tuple[int, ...], Option(SCORES, ["odds"], "the opponent's finished games")
    ] = ()
    opponent_so_far: Annotated[str, Option(GAME, ["odds"], "the opponent's game under way")] = ""

    # A league
    schedule: Annotated[Any, Option(TABLE, OF_LEAGUES, "a table of week, team and opponent")] = None
    roster: Annotated[
        Any, Option(TABLE, OF_BOOKS, "a table of team, bowler and entering average")
    ] = None
    adjustments: Annotated[
        Any, Option(TABLE, OF_LEAGUES, "a table of week, team, points and reason")
    ] = None
    title: Annotated[str | None, setting(TEXT, "the league's name")] = None
    establish: Annotated[
        int, setting(WHOLE, "the games that end the use of an entering average")
    ] = 3
    handicap_cap: Annotated[
        int | None, setting(PINS, "the most handicap that a bowler gets in a game")
    ] = None
    points: Annotated[Points, setting(POINTS, "what a game and the series are worth")] = ONE_EACH
    bowler_points: Annotated[
        Points, setting(POINTS, "the same, between two bowlers in one position")
    ] = NO_POINTS
    rank_points: Annotated[
        tuple[Fraction, ...], setting(RANK_POINTS, "for the week's best team series")
    ] = ()
    absent_less: Annotated[int, setting(PINS, "an absentee scores their average less this")] = 10
    vacancy: Annotated[
        int | None, setting(PINS, "a vacancy's score and average; 120 in ten-pin unless given")
    ] = None
    lineup: Annotated[
        int, setting(whole_from(1, 99), "with fewer bowlers present, a team forfeits the game")
    ] = 1
    earn_less: Annotated[
        int, setting(PINS, "to earn a forfeit, reach the averages less this for each bowler")
    ] = 10
    bye: Annotated[
        str, setting(one_of(["none", "earn", "win"]), "how a team with a bye gets points")
    ] = "none"
    restart: Annotated[tuple[str, ...], setting(WEEKS, "when the standings start again")] = ()
    rolloff: Annotated[
        tuple[str, ...], setting(WEEKS, "the weeks whose games only settle a tie")
    ] = ()

    # A new book
    last_season: Annotated[
        str | None,
        Option(
            PATH,
            ["start"],
            "last season's book, for its settings, and its teams and averages as they ended",
            [FLAG],
            name="from",
        ),
    ] = None
    teams: Annotated[int | None, Option(whole_from(2, 200), ["start"], "the teams", [FLAG])] = None
    bowlers: Annotated[
        int | None, Option(whole_from(1, 20), ["start"], "the bowlers in a line-up", [FLAG])
    ] = None
    weeks: Annotated[int | None, Option(whole_from(1, 104), ["start"], "the weeks", [FLAG])] = None
    first_night: Annotated[date | None, Option(DAY, ["start"], "the date of week 1", [FLAG])] = None
    first_lane: Annotated[int, Option(whole_from(1, 999), ["start"], "the lowest lane", [FLAG])] = 1

    # Set
    one_deck: Annotated[bool, Option(SWITCH, ["sets"], "a repeated card is a problem")] = False

    # Exact questions
    frame_count: Annotated[
        int | None, Option(WHOLE, OF_COUNTS, "play the rules over N frames", name="frames")
    ] = None
    pins: Annotated[int | None, Option(WHOLE, OF_COUNTS, "play them with N pins")] = None
    strikes: Annotated[
        Span | None, Option(SPAN, OF_COUNTS, "only games with N strikes, fill balls too")
    ] = None
    spares: Annotated[
        Span | None, Option(SPAN, OF_COUNTS, "only games with N spares, fill balls too")
    ] = None
    balls: Annotated[Span | None, Option(SPAN, OF_COUNTS, "only games with N balls")] = None
    strike_rate: Annotated[
        float | None, Option(RATE, ["distribution"], "a bowler's strikes for each full rack")
    ] = None
    spare_rate: Annotated[
        float | None, Option(RATE, ["distribution"], "that bowler's spares for each second ball")
    ] = None
    limit: Annotated[int, Option(WHOLE, ["ways"], "the most games to list")] = 100

    # Writing
    output: Annotated[
        str | None,
        Option(
            OUTPUT,
            WRITING_FILES,
            "the file to write: .csv, .xlsx or .parquet, and for report .html",
            [FLAG],
            flags=["-o", "--output"],
        ),
    ] = None
    force: Annotated[
        bool,
        Option(
            SWITCH,
            [*WRITING_FILES, "post"],
            "replace a file that pinset did not write, unless it is an input or a league's book",
            [FLAG],
        ),
    ] = False
    escape: Annotated[
        bool,
        Option(
            SWITCH,
            WRITING_TABLES,
            "unless turned off, a ' goes before a cell that a spreadsheet would run as a formula",
            [FLAG, CONFIG],
        ),
    ] = True
    sheet: Annotated[bool, Option(SWITCH, ["score"], "draw each game's scoresheet", [FLAG])] = False
    forecast: Annotated[
        str | None, Option(OUTPUT, ["bowlers"], "write the chance of each score here", [FLAG])
    ] = None
    json: Annotated[bool, Option(SWITCH, ["odds"], "answer for a program", [FLAG])] = False
    table: Annotated[
        str | None,
        Option(
            one_of(LEAGUE_TABLES),
            ["league"],
            "the table to write: unless given, the standings, or all of them in a workbook",
            [FLAG],
        ),
    ] = None
    chart: Annotated[
        str | None, Option(OUTPUT, ["distribution"], "a .svg, .png or .html file to draw", [FLAG])
    ] = None
    log: Annotated[
        bool, Option(SWITCH, ["distribution"], "a log scale, which shows the tails", [FLAG])
    ] = False

    stated: frozenset[str] = field(default=frozenset(), compare=False)
    """The fields that the user really gave."""
    inspects: bool = False
    """What would stop a run is only to be shown."""

    @property
    def vacancy_score(self) -> int | None:
        """Only a game that scores as ten-pin does has a usual one."""
        is_like_tenpin = replace(self.rules, no_tap=None, current_frame=False) == TENPIN
        return USUAL_VACANCY if self.vacancy is None and is_like_tenpin else self.vacancy

    @property
    def more_tables(self) -> list[Any]:
        """The inputs that options name."""
        tables = self.schedule, self.roster, self.adjustments
        return [table for table in tables if table is not None]

    @property
    def outputs(self) -> list[str]:
        """The files that options name, to be written."""
        paths = [getattr(self, option.field) for option in declared() if option.kind is OUTPUT]
        return [path for path in paths if path is not None]

    def over(self, others: "Options") -> "Options":
        """These options where they are stated, and the others elsewhere.

        >>> both = read_options(establish=3).over(read_options(establish="9", season="2026"))
        >>> both.establish, both.season, sorted(both.stated)
        (3, '2026', ['establish', 'season'])
        """
        values = {name: getattr(self, name) for name in self.stated}
        return replace(others, **values, stated=self.stated | others.stated)


class Declared(NamedTuple):
    """An option as one command takes it."""

    field: str
    name: str
    flags: Sequence[str]
    kind: Kind
    default: Any
    help: str

    def as_written(self, value: Any) -> str:
        """A checked value as a user would write it. Empty for a switch, or for no value."""
        if self.kind is SWITCH or value in (None, ()):
            return ""
        if self.kind is RULES:
            return next((name for name, rules in RULE_SETS.items() if rules == value), str(value))
        if self.kind is RANK_POINTS:
            return ",".join(f"{float(points):g}" for points in value)
        return ",".join(value) if self.kind is WEEKS else str(value)

    @property
    def description(self) -> str:
        default = (text := self.as_written(self.default)) and f"; default: {text}"
        plain_kinds = (SWITCH, TEXT, NAMES, COLUMN, WHOLE, PINS, PATH, OUTPUT, TABLE, ROLES)
        is_plain = self.kind in plain_kinds
        return f"{self.help}{'' if is_plain else f'; {self.kind.expected}'}{default}"


def declared(command: str | None = None, way: str | None = None) -> list[Declared]:
    """The options that a command takes by this way in; without either, all of them."""
    found = []
    for each in fields(Options):
        if each.name in ("stated", "inspects"):
            continue
        option: Option = get_args(each.type)[1]
        if command in (None, *option.commands) and way in (None, *option.ways):
            name = option.name or each.name
            flag = ("--no-" if each.default is True else "--") + name.replace("_", "-")
            kind = option.kind_in.get(command or "", option.kind)
            found.append(
                Declared(each.name, name, option.flags or [flag], kind, each.default, option.help)
            )
    return found


def unexpected(name: object, known: Collection[str], what: str = "options") -> InputError:
    nearest = get_close_matches(str(name).lower(), known, n=1)
    guess = f"; did you mean {nearest[0]}?" if nearest else "."
    return InputError(f"{name!r} was unexpected{guess} The {what} are: {', '.join(known)}")


def read_given(given: Mapping[str, Any], known: Mapping[str, Declared]) -> Options:
    values = {}
    for name, value in given.items():
        if name not in known:
            raise unexpected(name, known)
        if value is not None:
            values[known[name].field] = known[name].kind.checked(name, value)
    return Options(**values, stated=frozenset(values))


def options_for(command: str, way: str, given: Mapping[str, Any]) -> Options:
    """Check what a user gave a command, under the options' names. None is not given."""
    return read_given(given, {option.name: option for option in declared(command, way)})


def read_options(**given: Any) -> Options:
    """The same for the library's own calls, which may set any field."""
    return read_given(given, {option.field: option for option in declared()})
