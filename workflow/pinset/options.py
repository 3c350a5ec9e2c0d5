"""Every option, declared once, as a field of `Options`.

The flags, keywords.py, the config's schema and docs/options.md all derive from those fields. The
Snakefile imports this module on every run, so it loads neither Polars nor NumPy. The kinds of
value that options take are in option_values.py.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from difflib import get_close_matches
from fractions import Fraction
from typing import Annotated, Any, NamedTuple, get_args

from pinset.bowling.rules import RULE_SETS, TENPIN, Rules
from pinset.errors import InputError
from pinset.option_values import (
    COLUMN,
    DAY,
    ENCODING,
    FORMULA,
    GAME,
    NAMES,
    NO_POINTS,
    ONE_EACH,
    OUTPUT,
    PATH,
    PINS,
    POINTS,
    RANK_POINTS,
    RATE,
    ROLES,
    RULES,
    SCORES,
    SEPARATOR,
    SPAN,
    SWITCH,
    TABLE,
    TEXT,
    WEEK,
    WEEKS,
    WHOLE,
    Formula,
    Kind,
    Points,
    Roles,
    Span,
    one_of,
    whole_from,
)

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
    "standings",
    "matches",
    "bowlers",
    "leaders",
    "odds",
    "schedule",
    "recap",
    "parts",
    "title",
)
BOWLERS_TABLES = ("bowlers", "spares")
PERIODS = ("month", "year", "season", "game")
USUAL_VACANCY = 120
"""What a vacancy scores in ten-pin, unless the league says otherwise."""

# The ways in which a user can give an option.

FLAG = "flag"  # on the command line
KEYWORD = "keyword"  # to a function of the API
CONFIG = "config"  # in the workflow's config
SETTING = "setting"  # in a row of a book's Settings worksheet
ALL_WAYS = (FLAG, KEYWORD, CONFIG, SETTING)

# The groups of commands that share options.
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
    """The declaration of an option: its kind of value, the commands that take it, and its help."""

    kind: Kind
    commands: Collection[str]
    help: str
    ways: Collection[str] = (FLAG, KEYWORD, CONFIG)
    """The ways in which a user can give it."""
    name: str = ""
    """The keyword and the config's key, if not the name of its field."""
    flags: Sequence[str] = ()
    """Its flags, if they are not just its name with dashes."""
    kind_in: Mapping[str, Kind] = {}
    """A narrower kind for each command that takes fewer values than `kind` allows."""


def setting(kind: Kind, help: str) -> Option:
    """Return the declaration of an option that is a league's rule, such as its handicap.

    It may be given in every way, including on a book's Settings worksheet. `kind` says how to read
    its value, and `help` tells the user what it is for.
    """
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
    """Whether `pinset inspect` is asking, which shows what would stop a run instead of stopping."""

    @property
    def vacancy_score(self) -> int | None:
        """Return what a vacancy scores in a league, or None if that is not known.

        The user's own figure comes first. Without one, it is `USUAL_VACANCY` in ten-pin, including
        no-tap and current-frame scoring. Other rules, such as candlepin's, have no usual score.
        """
        is_like_tenpin = replace(self.rules, no_tap=None, current_frame=False) == TENPIN
        return USUAL_VACANCY if self.vacancy is None and is_like_tenpin else self.vacancy

    @property
    def more_tables(self) -> list[Any]:
        """Return the schedule, roster and adjustments that the user gave, each a path or a frame.

        Any that was not given is left out.
        """
        tables = self.schedule, self.roster, self.adjustments
        return [table for table in tables if table is not None]

    @property
    def outputs(self) -> list[str]:
        """Return the paths of the files that the options ask to have written."""
        paths = [getattr(self, option.field) for option in declared() if option.kind is OUTPUT]
        return [path for path in paths if path is not None]

    def over(self, others: "Options") -> "Options":
        """Return the options that the user gave here, with all the rest taken from `others`.

        >>> both = read_options(establish=3).over(read_options(establish="9", season="2026"))
        >>> both.establish, both.season, sorted(both.stated)
        (3, '2026', ['establish', 'season'])
        """
        values = {name: getattr(self, name) for name in self.stated}
        return replace(others, **values, stated=self.stated | others.stated)


class Declared(NamedTuple):
    """An option as one command takes it, with its name, flags and default filled in."""

    field: str
    """The field of `Options` that holds its value."""
    name: str
    """Its name for users: the keyword, and the key in a config."""
    flags: Sequence[str]
    kind: Kind
    default: Any
    help: str

    def as_written(self, value: Any) -> str:
        """Return a value of this option as a user would write it, such as 90:220 for a formula.

        The text is empty for a switch, or if there is no value.
        """
        if self.kind is SWITCH or value in (None, ()):
            return ""
        if self.kind is RULES:
            return next((name for name, rules in RULE_SETS.items() if rules == value), str(value))
        if self.kind is RANK_POINTS:
            return ",".join(f"{float(points):g}" for points in value)
        return ",".join(value) if self.kind is WEEKS else str(value)

    @property
    def description(self) -> str:
        """Return the option's whole help: what it is for, what values it takes, and its default."""
        parts = [self.help]
        kinds_that_need_no_words = (
            SWITCH,
            TEXT,
            NAMES,
            COLUMN,
            WHOLE,
            PINS,
            PATH,
            OUTPUT,
            TABLE,
            ROLES,
        )
        if self.kind not in kinds_that_need_no_words:
            parts.append(self.kind.expected)
        default = self.as_written(self.default)
        if default:
            parts.append(f"default: {default}")
        return "; ".join(parts)


def declared(command: str | None = None, way: str | None = None) -> list[Declared]:
    """Return the declarations of the options that `command` accepts in a given `way`.

    A way is how the user gives an option, such as `FLAG` on the command line or `KEYWORD` in
    Python. If `command` is None, every command counts. If `way` is None, every way counts.
    """
    found = []
    for each in fields(Options):
        if each.name in ("stated", "inspects"):  # these fields are not options
            continue
        option: Option
        _, option = get_args(each.type)
        if command in (None, *option.commands) and way in (None, *option.ways):
            name = option.name or each.name
            prefix = "--no-" if each.default is True else "--"
            found.append(
                Declared(
                    field=each.name,
                    name=name,
                    flags=option.flags or [prefix + name.replace("_", "-")],
                    kind=option.kind_in.get(command or "", option.kind),
                    default=each.default,
                    help=option.help,
                )
            )
    return found


def unexpected(name: object, known: Collection[str], what: str = "options") -> InputError:
    """Return the error for an unknown name, which suggests the nearest and lists the `known` ones.

    `what` says in the plural what the names are.
    """
    nearest = get_close_matches(str(name).lower(), known, n=1)
    guess = f"; did you mean {nearest[0]}?" if nearest else "."
    return InputError(f"{name!r} was unexpected{guess} The {what} are: {', '.join(known)}")


def read_given(given: Mapping[str, Any], known: Mapping[str, Declared]) -> Options:
    """Check the values that were `given` by name, and return them as `Options`.

    `known` has the declaration of each name that may be given. A value of None counts as not given.
    """
    values = {}
    for name, value in given.items():
        if name not in known:
            raise unexpected(name, known)
        if value is not None:
            values[known[name].field] = known[name].kind.checked(name, value)
    return Options(**values, stated=frozenset(values))


def options_for(command: str, way: str, given: Mapping[str, Any]) -> Options:
    """Check the options that a user gave to a command, and return them as `Options`.

    `way` is how they were given, such as `FLAG` on the command line or `KEYWORD` in Python. `given`
    has each value under the name that users know, which may differ from its field in `Options`. A
    value of None counts as not given.
    """
    return read_given(given, {option.name: option for option in declared(command, way)})


def read_options(**given: Any) -> Options:
    """Check options that are given under their fields' names, and return them as `Options`.

    This is for the library's own calls, which may set the options of any command.
    """
    return read_given(given, {option.field: option for option in declared()})
