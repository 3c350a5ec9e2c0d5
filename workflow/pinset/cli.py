"""The `pinset` command: its arguments, its calls to the library, and its messages."""

import argparse
import io
import json
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, NoReturn, TextIO

import polars as pl

from pinset.bowling.rules import RULE_SETS, rule_set
from pinset.cards.judge import validate_file
from pinset.cards.recognise import LAYOUTS as CARD_LAYOUTS
from pinset.cards.recognise import open_cards
from pinset.counting.questions import (
    Listing,
    Question,
    conditions_of,
    rates_of,
    resized,
    write_distribution,
)
from pinset.files.cells import printable
from pinset.files.errors import InputError
from pinset.files.output import CLOSED_OUTPUT, Destination, table_writer
from pinset.files.roles import Reading, about, read_role_flags, role_table
from pinset.files.tally import Tally
from pinset.games.scoresheet import sheets
from pinset.games.scoring import open_games, score_file
from pinset.options import Options, read_options
from pinset.recognition.headings import LAYOUTS

# `pinset build`: the workflow, run by Snakemake in the current folder.


HELP = """\
usage: pinset build [TARGET ...] [SNAKEMAKE OPTION ...]

Build results/ in this folder: every game of each rule set counted, with tables and charts; the
odds of Set; your own files scored and judged; and results/report.html, which shows it all.
Only what is missing or out of date is built, on all cores. Logs go to logs/.

targets (default: everything):
  tenpin, world, ...      a rule set that the config lists, into results/NAME/
  set                     the odds of Set, into results/set/
  results/games/NAME.csv  one result, by its path

config:
  pinset reads config/config.yaml in this folder. Without one it builds the examples. The keys
  are rule_sets (a list, [] for none), and games, leagues and triples (your files, by name):

    rule_sets: [tenpin]
    games:
      tuesday: {path: tuesday.csv}

common options:
  -n, --dry-run           say what would be built
  --cores N               use N cores
  --configfile FILE       read this config; put targets before it
  -k, --keep-going        after a job fails, still do the others
  --unlock                a build that was killed leaves the folder locked: run
                          `pinset build --unlock`, then `pinset build --rerun-incomplete`

Every option goes to Snakemake, and `python -m snakemake --help` lists them all."""


def build(arguments: Sequence[str]) -> int:
    if "--help" in arguments or "-h" in arguments:
        print(HELP)
        return 0
    return run_snakemake(arguments)


def run_snakemake(arguments: Sequence[str]) -> NoReturn:
    # A wheel has the workflow beside the package; a checkout has the package inside it.
    beside = Path(__file__).resolve().parents[1]
    packaged = beside / "pinset_pipeline" / "Snakefile"
    snakefile = packaged if packaged.exists() else beside.parent / "Snakefile"
    # Of two --cores the later wins; --snakefile between them ends no list that the user began.
    defaults = ["--cores", "all", "--snakefile", str(snakefile)]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *defaults, *arguments])


# Each command as one call to the library, and what it then says.
#
# Modules that need NumPy are imported by their commands, so that the others start sooner.


TABLES = ("standings", "matches", "bowlers", "leaders", "odds")


def options(arguments: Namespace) -> Options:
    names = {field.name for field in fields(Options)}
    given = {name: value for name, value in vars(arguments).items() if name in names}
    return read_options(**given, roles=read_role_flags(arguments.role))


def destination(arguments: Namespace) -> Destination:
    return Destination(arguments.output, arguments.escape)


def told(*tallies: Tally) -> int:
    """Tell how each file went, and give the exit status."""
    sys.stdout.flush()
    for tally in tallies:
        print(tally, file=sys.stderr)
    return int(any(tally.problems for tally in tallies))


def run_score(arguments: Namespace) -> int:
    chosen = options(arguments)
    if not arguments.sheet:
        return told(score_file(arguments.file, destination(arguments), chosen))

    def draw(games: pl.DataFrame) -> None:
        for sheet in sheets(games, rule_set(chosen.rules)):
            print(sheet)

    file = destination(arguments) if arguments.output else None
    return told(score_file(arguments.file, file, chosen, draw))


def run_inspect(arguments: Namespace) -> int:
    destination(arguments).check([arguments.file])
    reading: Reading
    if arguments.cards:
        with open_cards(arguments.file, options(arguments)) as (table, reading):
            pass
    else:
        with open_games(arguments.file, options(arguments)) as file:
            table, reading = file.table, file.reading
    roles = role_table(table, reading)
    with table_writer(destination(arguments), roles.columns) as write:
        write(roles)
    for line in about(table, reading):
        print(printable(line), file=sys.stderr)
    return 0


def run_distribution(arguments: Namespace) -> int:
    if arguments.log and arguments.chart is None:
        raise InputError("--log is the scale of a chart, so it needs --chart PATH")
    question = Question(
        resized(arguments.rules, arguments.frames, arguments.pins),
        conditions_of(arguments.strikes, arguments.spares, arguments.balls),
        rates_of(arguments.strike_rate, arguments.spare_rate),
    )
    figures = write_distribution(
        question, arguments.rules, destination(arguments), arguments.chart, log=arguments.log
    )
    print(figures, file=sys.stderr)
    return 0


def run_ways(arguments: Namespace) -> int:
    destination(arguments).check([])
    conditions = conditions_of(arguments.strikes, arguments.spares)
    question = Question(rule_set(arguments.rules), conditions)
    listing = Listing(question, arguments.score, arguments.limit)
    listing.write(destination(arguments))
    print(listing, file=sys.stderr)
    return 0


def run_bowlers(arguments: Namespace) -> int:
    from pinset.bowlers.figures import write_bowlers

    chosen, path = options(arguments), arguments.forecast
    forecast = None if path is None else Destination(path, arguments.escape)
    tables = [destination(arguments)]
    _, forecaster = write_bowlers(arguments.files, chosen, tables, forecast, games=arguments.games)
    return told(*forecaster.history.tallies)


def run_odds(arguments: Namespace) -> int:
    from pinset.bowlers.odds import Contender, Contest, in_words, odds_in

    contest = Contest(
        Contender(arguments.bowler, arguments.bowled, arguments.so_far),
        Contender(arguments.opponent, arguments.opponent_bowled, arguments.opponent_so_far),
        arguments.games,
        arguments.target,
    )
    answer, tally = odds_in(arguments.file, options(arguments), contest)
    print(json.dumps(asdict(answer), indent=2) if arguments.json else in_words(answer))
    return told(tally)


def run_league(arguments: Namespace) -> int:
    from pinset.leagues.posting import post

    chosen = options(arguments)
    return told(post(arguments.file, chosen, arguments.table, destination(arguments)))


def run_report(arguments: Namespace) -> int:
    from pinset.pages.page import write_page

    chosen = options(arguments)
    return told(*write_page(arguments.files, chosen, arguments.output, arguments.games))


def run_sets(arguments: Namespace) -> int:
    chosen = options(arguments)
    return told(validate_file(arguments.file, destination(arguments), chosen))


def run_boards(arguments: Namespace) -> int:
    from pinset.cards.boards import solve_file

    return told(solve_file(arguments.file, destination(arguments), options(arguments)))


# The groups of flags that commands take, and the types of their values.


Parser = argparse.ArgumentParser


def natural(text: str) -> int:
    if not text.isascii() or not text.isdigit() or len(text) > 18:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 up")
    return int(text)


def scores(text: str) -> list[int]:
    return [natural(score) for score in text.replace(",", " ").split()]


def add_output(command: Parser) -> None:
    command.add_argument(
        "-o", "--output", metavar="PATH", help="a .csv, .xlsx or .parquet file to write"
    )
    command.add_argument(
        "--no-escape",
        dest="escape",
        action="store_false",
        help="put no ' before a cell that a spreadsheet would run as a formula",
    )


def add_reading(command: Parser, layouts: Iterable[str], column: str) -> None:
    reading = command.add_argument_group("reading the file")
    reading.add_argument(
        "--role",
        action="append",
        default=[],
        metavar="ROLE=COLUMN[,COLUMN...]",
        help="what columns hold, by name or by number from 1, such as game=2,3,4; may be repeated",
    )
    reading.add_argument("--worksheet", metavar="NAME", help="the sheet of a workbook to read")
    reading.add_argument("--layout", choices=list(layouts), help="default: recognised")
    reading.add_argument("--column", metavar="NAME", help=f"the column that holds {column}")
    reading.add_argument("--separator", metavar="CHAR", help="such as ';' or tab")
    reading.add_argument("--encoding", default="utf-8", metavar="NAME", help="default: utf-8")


def add_rules(command: Parser) -> None:
    command.add_argument(
        "--rules", type=str.lower, choices=RULE_SETS, default="tenpin", help="default: tenpin"
    )


def add_games(command: Parser, layouts: Iterable[str] = LAYOUTS) -> None:
    add_rules(command)
    add_reading(command, layouts, "a game in each cell")
    command.add_argument(
        "--filler",
        action=argparse.BooleanOptionalAction,
        help="among numbered balls, a 0 after a strike is filler (--no-filler: it is a miss)",
    )


def add_bowlers(command: Parser) -> None:
    command.add_argument("--by", metavar="COLUMN", help="the column that names the bowler")
    command.add_argument("--name", help="the bowler of a file that has no such column")
    command.add_argument("--handicap", metavar="PERCENT:BASE", help="such as 90:220")
    add_games(command)


def add_league(command: Parser) -> None:
    league = command.add_argument_group("the league")
    league.add_argument("--schedule", metavar="FILE", help="a table of week, team and opponent")
    league.add_argument(
        "--establish",
        metavar="N",
        type=natural,
        default=Options.establish,
        help="the games that end the use of an entering average; default: %(default)s",
    )
    league.add_argument(
        "--points",
        metavar="GAME:SERIES",
        default="1:1",
        help="what each is worth; default: %(default)s",
    )
    league.add_argument("--season", metavar="NAME", help="for a sheet that has several")
    league.add_argument("--through", metavar="WEEK", help="the last week to count")
    add_bowlers(command)


def add_cards(command: Parser) -> None:
    command.add_argument("file", metavar="FILE", help="a table of cards, or - for standard input")
    add_output(command)
    add_reading(command, CARD_LAYOUTS, "one card in each row")
    command.add_argument("--by", metavar="NAME", help="the column that groups one card to a row")


def add_conditions(command: Parser, *tallies: str) -> None:
    conditions = command.add_argument_group("conditions (fill balls count)")
    for tally in tallies:
        conditions.add_argument(
            f"--{tally}", metavar="N", type=natural, help=f"only games with exactly N {tally}"
        )


def add_distribution(command: Parser) -> None:
    add_output(command)
    command.add_argument("--chart", metavar="PATH", help="a .svg, .png or .html file to draw")
    command.add_argument("--log", action="store_true", help="a log scale, which shows the tails")
    add_rules(command)
    command.add_argument("--frames", metavar="N", type=natural, help="in a game; default: 10")
    command.add_argument("--pins", metavar="N", type=natural, help="in a rack; default: 10")
    add_conditions(command, "strikes", "spares", "balls")
    rates = command.add_argument_group("a bowler's chances in place of counts (give both)")
    rates.add_argument(
        "--strike-rate", metavar="P", type=float, help="strikes for each full rack, from 0 to 1"
    )
    rates.add_argument(
        "--spare-rate", metavar="Q", type=float, help="spares for each second ball, from 0 to 1"
    )


# The commands, each with its arguments and help.


GAMES = "a table of games, or - for standard input"
STATUSES = (
    "Exit status: 0 if no row has a problem; 1 if some row has one, and every row was still "
    "written; 2 if the call or the file is unusable."
)


class ShowVersion(argparse.Action):
    """Looks the version up only when it is asked for, since that is slow."""

    def __call__(self, parser: Parser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"pinset {version('pinset')}")
        parser.exit()


class Command(Parser):
    """Takes names after flags too, as in `odds FILE --json NAME`, though they be optional."""

    is_parsing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self.is_parsing:  # the call below comes back here, once for flags and once for names
            return super().parse_known_args(args, namespace)
        self.is_parsing = True
        return self.parse_known_intermixed_args(args, namespace)


def parser() -> Parser:
    root = Parser(
        prog="pinset",
        description="Count every bowling game exactly, score real ones, and judge Set cards.",
        epilog=STATUSES,
    )
    root.add_argument("--version", action=ShowVersion, nargs=0, help="show the version and exit")
    subparsers = root.add_subparsers(
        title="commands", metavar="COMMAND", required=True, parser_class=Command
    )

    def command(name: str, run: Callable[[argparse.Namespace], int], summary: str) -> Parser:
        added = subparsers.add_parser(name, help=summary, description=summary, epilog=STATUSES)
        added.set_defaults(run=run)
        return added

    subparsers.add_parser("build", help="build results/ in this folder; takes Snakemake's options")

    score = command("score", run_score, "score and check a table of bowling games")
    score.add_argument("file", metavar="FILE", help=GAMES)
    add_output(score)
    score.add_argument("--frames", action="store_true", help="add each frame's running total")
    score.add_argument("--sheet", action="store_true", help="draw each game as a scoresheet")
    add_games(score)

    inspect = command("inspect", run_inspect, "show what pinset takes each column to hold")
    inspect.add_argument("file", metavar="FILE", help="a table, or - for standard input")
    inspect.add_argument("--cards", action="store_true", help="the file holds Set cards")
    inspect.add_argument("--by", metavar="COLUMN", help="the column of the bowler, or of the hand")
    add_output(inspect)
    add_games(inspect, [*LAYOUTS, *CARD_LAYOUTS])

    add_distribution(
        command("distribution", run_distribution, "count the games that have each score")
    )

    ways = command("ways", run_ways, "list the games that have a score")
    ways.add_argument("score", metavar="SCORE", type=natural)
    ways.add_argument("--limit", metavar="N", type=natural, default=100, help="default: 100")
    add_output(ways)
    add_rules(ways)
    add_conditions(ways, "strikes", "spares")

    bowlers = command("bowlers", run_bowlers, "give each bowler's figures and forecast")
    bowlers.add_argument("files", metavar="FILE", nargs="+", help=GAMES)
    add_output(bowlers)
    bowlers.add_argument("--forecast", metavar="PATH", help="write the chance of each score here")
    bowlers.add_argument(
        "--games", metavar="N", type=natural, default=1, help="forecast the sum of N games"
    )
    add_bowlers(bowlers)

    odds = command("odds", run_odds, "give a bowler's chances, alone or against another")
    odds.add_argument("file", metavar="FILE", help=GAMES)
    odds.add_argument("bowler", metavar="BOWLER", nargs="?", help="if the file has several")
    odds.add_argument("opponent", metavar="OPPONENT", nargs="?")
    odds.add_argument("--target", metavar="SCORE", type=natural, help="default: 200 a game")
    odds.add_argument("--games", metavar="N", type=natural, help="forecast the sum of N games")
    odds.add_argument(
        "--bowled", metavar="SCORES", type=scores, default=[], help="finished games, as 180,205"
    )
    odds.add_argument("--so-far", metavar="GAME", default="", help="the game under way: 'X 7/ 9'")
    odds.add_argument("--opponent-bowled", metavar="SCORES", type=scores, default=[])
    odds.add_argument("--opponent-so-far", metavar="GAME", default="")
    odds.add_argument("--json", action="store_true", help="answer for a program")
    add_bowlers(odds)

    league = command("league", run_league, "give a league's standings, handicaps and leaders")
    league.add_argument("file", metavar="FILE", help=GAMES)
    add_output(league)
    league.add_argument(
        "--table",
        type=str.lower,
        choices=TABLES,
        help="default: standings, or all of them in a workbook",
    )
    add_league(league)

    report = command("report", run_report, "make one page of a league or of bowlers, to share")
    report.add_argument("files", metavar="FILE", nargs="+", help=GAMES)
    report.add_argument(
        "-o", "--output", metavar="PATH", required=True, help="a .html file to write"
    )
    report.add_argument(
        "--games", metavar="N", type=natural, help="in a series; default: 3, or the league's"
    )
    add_league(report)

    sets = command("sets", run_sets, "say whether each triple of Set cards is a set, and why")
    add_cards(sets)
    sets.add_argument("--one-deck", action="store_true", help="a repeated card is a problem")

    add_cards(command("boards", run_boards, "find the sets on each board of Set cards"))
    return root


# The `pinset` command: arguments and messages.


UNUSABLE = 2


def killed_by(number: int) -> int:
    """The exit status that a shell reports for a signal."""
    return 128 + number


class ClosedOutput(io.TextIOBase):
    """Stands in for a closed standard output, so that only a command that needs it fails."""

    def write(self, text: str) -> NoReturn:
        raise InputError(CLOSED_OUTPUT)

    @property
    def buffer(self) -> NoReturn:
        raise InputError(CLOSED_OUTPUT)


def set_up_streams() -> None:
    if sys.stderr is None:  # `print` would send the messages to standard output, into the table
        sys.stderr = open(os.devnull, "w", errors="replace")  # noqa: PTH123
    if sys.stdout is None:
        sys.stdout = ClosedOutput()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack a name's letters


def finish(stream: TextIO, last_words: str = "") -> None:
    """Flush a stream that may be broken. Python flushes on its way out, and would fail aloud."""
    try:
        if last_words:
            print(last_words, file=stream)
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def parse(argv: Sequence[str]) -> Namespace:
    arguments, unknown = parser().parse_known_args(argv)
    if unknown:  # often the names of files, which argparse would print as they are
        parser().error(printable(f"unrecognized arguments: {' '.join(unknown)}"))
    return arguments


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    set_up_streams()
    # As an exception, a request to stop still removes a half-written file.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(killed_by(number)))
    message = ""
    try:
        if argv and argv[0] == "build":  # its arguments are Snakemake's, not ours to parse
            status = build(argv[1:])
        else:
            arguments = parse(argv)
            status = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return killed_by(signal.SIGINT)
    except BrokenPipeError:
        return killed_by(signal.SIGPIPE)
    except InputError as error:
        message = f"pinset: {error}"
    except OSError as error:
        message = f"pinset: {error.filename or 'cannot write'}: {error.strerror or error}"
    finally:
        finish(sys.stdout)
        finish(sys.stderr, printable(message))
    return UNUSABLE
