"""The `pinset` command: its arguments, its calls to the library, and its messages.

Start with `main` and `run`, at the end. Each `run_...` function is one command, which takes its
parsed arguments and checked options, and returns the exit status.

Each command imports what it needs, since Polars, NumPy and Altair are slow to load.
"""

import argparse
import errno
import io
import json
import os
import re
import signal
import sys
import textwrap
from argparse import ArgumentParser as Parser
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TextIO

from pinset.bowling.rules import Rules
from pinset.errors import InputError, printable, why_it_failed
from pinset.files.patterns import is_pattern, matches
from pinset.option_values import SWITCH, WHOLE
from pinset.options import FLAG, Declared, Options, declared, options_for

if TYPE_CHECKING:
    import polars as pl

    from pinset.files.ledger import Ledger
    from pinset.files.output import Destination

UNUSABLE = 2
"""The exit status when the call or the file cannot be used at all."""
SIGPIPE = 13
"""Windows has no such signal, but a closed pipe gives the same status there."""
STATUSES = (
    "Exit status: 0 if no row has a problem; 1 if some row has one, and every row was still "
    "written; 2 if the call or the file is unusable."
)
POST_STATUSES = (
    "It writes BOOK-posted.xlsx and BOOK-posted.html beside the book, both or neither. Exit "
    "status: 0 if they are written; 1 if the book has a problem to mend; 2 if the call or a file "
    "is unusable."
)
BUILD_HELP = """\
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
  --cores N, -j N         use N cores
  --configfile FILE       read this config; put targets before it
  -k, --keep-going        after a job fails, still do the others
  --unlock                a build that was killed leaves the folder locked: run
                          `pinset build --unlock`, then `pinset build --rerun-incomplete`

Every option goes to Snakemake, and `python -m snakemake --help` lists them all."""


ASK_FOR_CORES = (
    "from snakemake.cli import parse_args; given = parse_args([])[1]; "
    "raise SystemExit(given.cores is None and given.jobs is None)"
)
"""A program that exits with 0 if Snakemake, given no arguments, finds cores or jobs set."""


def profile_sets_cores() -> bool:
    """Say whether the profile that $SNAKEMAKE_PROFILE names sets the number of cores or jobs.

    If it does, pinset must not add `--cores all`, which would override it. Snakemake is run to find
    out, since it knows where its profiles lie and how to read them.
    """
    if not os.environ.get("SNAKEMAKE_PROFILE"):
        return False
    import subprocess

    command = [sys.executable, "-P", "-c", ASK_FOR_CORES]
    return subprocess.run(command, capture_output=True).returncode == 0


def run_snakemake(arguments: Sequence[str]) -> NoReturn:
    """Run pinset's workflow with these arguments for Snakemake, and end with Snakemake's status.

    It uses all cores, unless the arguments or a profile say how many.
    """
    # A wheel has the workflow beside the package; a checkout has the package inside it.
    beside = Path(__file__).resolve().parents[1]
    packaged = beside / "pinset_pipeline" / "Snakefile"
    snakefile = packaged if packaged.exists() else beside.parent / "Snakefile"
    # Snakemake takes --jobs as the cores only where there is no --cores.
    has_cores = any(re.match(r"-[a-z]*[cj]|--(?:cores|jobs|profile)\b", word) for word in arguments)
    has_cores = has_cores or profile_sets_cores()
    defaults = [*([] if has_cores else ["--cores", "all"]), "--snakefile", str(snakefile)]
    command = [sys.executable, "-m", "snakemake", *defaults, *arguments]
    if sys.platform == "win32":  # where `execv` neither waits for a program nor quotes arguments
        import subprocess

        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches Snakemake too
        # Snakemake writes the names of files in the system's encoding, which lacks most letters.
        sys.exit(subprocess.call(command, env={**os.environ, "PYTHONUTF8": "1"}))
    os.execv(sys.executable, command)


def destination(options: Options) -> "Destination":
    """Return where the options send a command's table: the file of -o, or standard output."""
    from pinset.files.output import Destination

    return Destination(options.output, options.escape)


def report_outcome(*ledgers: "Ledger", notes: Sequence[str] = ()) -> int:
    """Print the notes on a result and then each file's ledger, and return the exit status.

    All of it goes to standard error. The status is 1 if some file has a problem, and otherwise 0.
    """
    sys.stdout.flush()
    for words in filter(None, [*map(printable, notes), *ledgers]):
        print(words, file=sys.stderr)
    return 1 if any(ledger.problems for ledger in ledgers) else 0


def run_score(arguments: Namespace, options: Options) -> int:
    """Run `pinset score`: write a file's games with their scores, or draw their scoresheets."""
    from pinset.games.scoresheet import sheets
    from pinset.games.scoring import score_file

    if not options.sheet:
        return report_outcome(score_file(arguments.file, destination(options), options))

    def draw(games: "pl.DataFrame", rules: Rules) -> None:
        """Print a scoresheet for each of these games."""
        for sheet in sheets(games, rules):
            print(sheet)

    file = destination(options) if options.output else None
    return report_outcome(score_file(arguments.file, file, options, draw))


def run_inspect(arguments: Namespace, options: Options) -> int:
    """Run `pinset inspect`: write the role of each column, and say how the file is read."""
    from pinset.cards.recognise import open_cards
    from pinset.files.output import table_writer
    from pinset.files.roles import Reading, about, role_table
    from pinset.games.scoring import open_games
    from pinset.games.settings import read_setup

    destination(options).check([arguments.file])
    options = replace(options, inspects=True)
    reading: Reading
    if options.cards:
        with open_cards(arguments.file, options) as (table, reading):
            pass
    else:
        setup = read_setup([arguments.file], options)
        (source,) = setup.sources
        options = setup.options
        with open_games(source, options) as file:
            table, reading = file.table, file.reading
    roles = role_table(table, reading)
    with table_writer(destination(options), roles.columns) as write:
        write(roles)
    for line in about(table, reading):
        print(printable(line), file=sys.stderr)
    return 0


def check_chart(options: Options) -> None:
    """Refuse options for a chart that cannot be followed.

    The file of --chart must be .svg, .png or .html, and must not be the file of -o. --log needs
    --chart.
    """
    from pinset.files.atomic import target_of

    if options.chart is None:
        if options.log:
            raise InputError("--log is the scale of a chart, so it needs --chart PATH")
        return
    if Path(options.chart).suffix.lower() not in (".svg", ".png", ".html"):
        raise InputError(f"cannot draw {options.chart}: its name must end in .svg, .png or .html")
    target = target_of(options.chart)
    if options.output is not None and target == target_of(options.output):
        raise InputError("one file cannot hold the table and the chart; name another")


def run_distribution(arguments: Namespace, options: Options) -> int:
    """Run `pinset distribution`: write how many games have each score, and draw any chart."""
    from pinset.counting.questions import centres, question_of, subject
    from pinset.files.output import table_writer

    question = question_of(options)
    destination(options).check([])
    check_chart(options)
    table, remark = question.distribution()
    games = subject(question, (arguments.rules or "tenpin").strip().lower(), table)
    with table_writer(destination(options), table.columns) as write:
        if options.chart is not None:
            from pinset.pages.chart import write_chart

            write_chart(table, options.chart, log=options.log, note=games[0].upper() + games[1:])
        write(table)
    print(f"{games}; {centres(table)}", file=sys.stderr)
    return report_outcome(notes=[remark])


def run_ways(arguments: Namespace, options: Options) -> int:
    """Run `pinset ways`: list games that have a score, and say how many there are in all."""
    from pinset.counting.questions import WaysToScore, question_of

    destination(options).check([])
    listing = WaysToScore(
        question_of(options), WHOLE.checked("score", arguments.score), options.limit
    )
    listing.write(destination(options))
    print(listing, file=sys.stderr)
    return 0


def run_bowlers(arguments: Namespace, options: Options) -> int:
    """Run `pinset bowlers`: write each bowler's figures and forecast."""
    from pinset.bowlers.figures import rough_forecasts, write_bowlers
    from pinset.files.output import Destination

    forecast = None if options.forecast is None else Destination(options.forecast, options.escape)
    table, forecaster = write_bowlers(arguments.files, options, [destination(options)], forecast)
    return report_outcome(*forecaster.history.ledgers, notes=[rough_forecasts(table)])


def run_odds(arguments: Namespace, options: Options) -> int:
    """Run `pinset odds`: print a bowler's chances, in words or as JSON."""
    from pinset.bowlers.history import read_history
    from pinset.bowlers.odds import in_words, odds_of

    history = read_history([arguments.file], options)
    answer = odds_of(history, arguments.bowler, arguments.opponent, options)
    print(json.dumps(asdict(answer), indent=2) if options.json else in_words(answer, history.rules))
    return report_outcome(*history.ledgers)


def run_start(arguments: Namespace, options: Options) -> int:
    """Run `pinset start`: make a new league's book, and say what to do next."""
    from pinset.leagues.start import start_book

    steps, ledgers = start_book(arguments.book, options)
    return report_outcome(*ledgers, notes=steps)


def run_league(arguments: Namespace, options: Options) -> int:
    """Run `pinset league`: write a league's standings, or another of its tables."""
    from pinset.leagues.writing import write_league

    ledger, notes = write_league(arguments.file, options, options.table, destination(options))
    return report_outcome(ledger, notes=notes)


def run_post(arguments: Namespace, options: Options) -> int:
    """Run `pinset post`: write a league's sheet and page, or say what must be mended first."""
    from pinset.post import post

    outcome = post(arguments.book_to_post, options)
    report_outcome(notes=outcome.lines)
    return 0 if outcome.is_posted else 1


def run_report(arguments: Namespace, options: Options) -> int:
    """Run `pinset report`: write one HTML page of a league or of some bowlers."""
    from pinset.pages.page import write_page

    if options.output is None:
        raise InputError("a page needs a name; add -o PAGE.html")
    return report_outcome(*write_page(arguments.files, options, options.output, options.games))


def run_sets(arguments: Namespace, options: Options) -> int:
    """Run `pinset sets`: write each triple of cards with whether it is a set."""
    from pinset.cards.judge import validate_file

    return report_outcome(validate_file(arguments.file, destination(options), options))


def run_boards(arguments: Namespace, options: Options) -> int:
    """Run `pinset boards`: write each board of cards with the sets that it holds."""
    from pinset.cards.boards import solve_file

    return report_outcome(solve_file(arguments.file, destination(options), options))


class Command(NamedTuple):
    """One of pinset's commands: the function that runs it, its arguments, and its help."""

    run: Callable[[Namespace, Options], int]
    arguments: Sequence[str]
    """Its positional arguments, as keys of `ARGUMENTS`."""
    summary: str
    statuses: str = STATUSES
    """The end of its help, which explains its exit statuses."""


ARGUMENTS: dict[str, dict[str, Any]] = {
    "file": {"metavar": "FILE", "help": "a table, or - for standard input"},
    "files": {"metavar": "FILE", "nargs": "+", "help": "tables, or - for standard input"},
    "book": {"metavar": "BOOK.xlsx", "help": "the workbook to make, which must not exist"},
    "book_to_post": {"metavar": "BOOK.xlsx", "help": "the league's book, or a sheet of scores"},
    "score": {"metavar": "SCORE"},
    "bowler": {"metavar": "BOWLER", "nargs": "?", "help": "if the file has several"},
    "opponent": {"metavar": "OPPONENT", "nargs": "?"},
}
COMMANDS = {
    "score": Command(run_score, ["file"], "score and check a table of bowling games"),
    "inspect": Command(run_inspect, ["file"], "show what pinset takes each column to hold"),
    "distribution": Command(run_distribution, [], "count the games that have each score"),
    "ways": Command(run_ways, ["score"], "list the games that have a score"),
    "bowlers": Command(run_bowlers, ["files"], "give each bowler's figures and forecast"),
    "odds": Command(
        run_odds,
        ["file", "bowler", "opponent"],
        "give a bowler's chances, alone or against another",
    ),
    "start": Command(run_start, ["book"], "make a new league's book, ready for its scores"),
    "post": Command(
        run_post,
        ["book_to_post"],
        "post a league's week: a sheet to print, and a page to share",
        POST_STATUSES,
    ),
    "league": Command(run_league, ["file"], "give a league's standings, handicaps and leaders"),
    "report": Command(run_report, ["files"], "make one page of a league or of bowlers, to share"),
    "sets": Command(run_sets, ["file"], "say whether each triple of Set cards is a set, and why"),
    "boards": Command(run_boards, ["file"], "find the sets on each board of Set cards"),
}


class Script(NamedTuple):
    """A program, such as score_games.py, that runs one of pinset's commands under its own name.

    The `description` is the text that opens its help.
    """

    name: str
    command: str
    description: str


class ShowVersion(argparse.Action):
    """The action of --version. It looks the version up only when asked, since that is slow."""

    def __call__(self, parser: Parser, *_: object, **__: object) -> None:
        """Print pinset's version, and exit."""
        from importlib.metadata import version

        print(f"pinset {version('pinset')}")
        parser.exit()


class CommandParser(Parser):
    """A command's parser, which takes optional names after flags too: `odds FILE --json NAME`."""

    is_parsing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Parse flags and names in any order, and return them with the unknown arguments."""
        if self.is_parsing:  # the call below comes back here, once for flags and once for names
            return super().parse_known_args(args, namespace)
        self.is_parsing = True
        return self.parse_known_intermixed_args(args, namespace)


def add_flag(command: Parser, option: Declared) -> None:
    """Add an option's flag to a command's parser.

    The flag only gathers text, and is None if it is absent. The option's own reader checks the text
    later.
    """
    settings: dict[str, Any] = {"metavar": option.kind.placeholder}
    words = option.description.replace("%", "%%")
    if option.kind.repeats:
        settings["action"] = "append"
        words = f"{words}; may be repeated"
    elif option.kind is SWITCH and option.default is None:
        settings = {"action": argparse.BooleanOptionalAction}
    elif option.kind is SWITCH:
        settings = {"action": "store_const", "const": not option.default}
    command.add_argument(*option.flags, dest=option.name, help=words, **settings)


def parser(argv: Sequence[str]) -> Parser:
    """Return the parser of the `pinset` command, for the arguments `argv`.

    Only a command that is named in `argv` gets its flags, since adding them all is slow.
    """
    root = Parser(
        prog="pinset",
        description="Count every bowling game exactly, score real ones, and judge Set cards.",
        epilog=STATUSES,
    )
    root.add_argument("--version", action=ShowVersion, nargs=0, help="show the version and exit")
    commands = root.add_subparsers(
        title="commands", metavar="COMMAND", required=True, parser_class=CommandParser
    )
    commands.add_parser("build", help="build results/ in this folder; takes Snakemake's options")
    for name, command in COMMANDS.items():
        command_parser = commands.add_parser(
            name, help=command.summary, description=command.summary, epilog=command.statuses
        )
        add_arguments(command_parser, name, with_flags=name in argv)
    return root


def add_arguments(command: Parser, name: str, *, with_flags: bool = True) -> None:
    """Add to a parser the positional arguments and the flags of the command with this `name`."""
    command.set_defaults(command=name)
    for argument in COMMANDS[name].arguments:
        command.add_argument(argument, **ARGUMENTS[argument])
    if with_flags:
        for option in declared(name, FLAG):
            add_flag(command, option)


def script_parser(script: Script) -> Parser:
    """Return the parser of a script, whose help shows its description line for line."""
    command = CommandParser(
        prog=script.name,
        usage="%(prog)s [OPTION ...] FILE",
        description=script.description,
        epilog=textwrap.fill(STATUSES),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add_arguments(command, script.command)
    return command


def files_named(name: str) -> list[str]:
    """Return the files that an argument names: itself, or the matches of a pattern such as *.csv.

    The shells of Windows leave a pattern for the program to expand.
    """
    if not is_pattern(Path(name)):
        return [name]
    files = matches(Path(name))
    if not files:
        raise InputError(f"no file matches {name}")
    return list(map(str, files))


def without_results(files: list[str]) -> list[str]:
    """Return the files to read, less any that hold pinset's own results.

    A pattern such as *.csv may match an earlier run's output. A shell may have expanded the pattern
    already, so every list of several files is checked. Each file that is left out is named on
    standard error.

    If all the files are results, none is left out. Reading the first then says why it cannot be
    used.
    """
    from pinset.files.own_tables import holds_results

    results = list(filter(holds_results, files)) if len(files) > 1 else []
    if len(results) == len(files):
        return files
    for file in results:
        print(printable(f"{file}: not read, as it is a table of pinset's results"), file=sys.stderr)
    return [file for file in files if file not in results]


def expand_inputs(arguments: Namespace, program: str) -> list[str]:
    """Return the files that a command is to read, with each pattern replaced by its matches.

    `arguments.file` or `arguments.files` is changed to match. If the command takes one file and
    several match, it is refused, and the message calls the command `program`.
    """
    if "files" in arguments:
        inputs = without_results([file for name in arguments.files for file in files_named(name)])
        arguments.files = inputs
        return inputs
    if "file" in arguments:
        name = arguments.file
        inputs = without_results(files_named(name))
        if len(inputs) > 1:
            raise InputError(f"{name} matches {len(inputs)} files, and {program} takes one")
        (arguments.file,) = inputs
        return inputs
    return []


def run(argv: Sequence[str], script: Script | None) -> int:
    """Parse the arguments, check the files to be written, run the command and return its status.

    With a `script`, the command is the one that the script stands for, and `argv` does not name it.
    """
    if not script and argv and argv[0] == "build":
        # Its arguments are Snakemake's, and not ours to parse.
        if not {"--help", "-h"} & set(argv):
            run_snakemake(argv[1:])
        print(BUILD_HELP)
        return 0
    reader = script_parser(script) if script else parser(argv)
    arguments, unknown = reader.parse_known_args(argv)
    if unknown:  # often the names of files, which argparse would print as they are
        reader.error(printable(f"unrecognized arguments: {' '.join(unknown)}"))
    command = arguments.command
    inputs = expand_inputs(arguments, program=script.name if script else command)
    given = {option.name: getattr(arguments, option.name) for option in declared(command, FLAG)}
    options = options_for(command, FLAG, given)
    if options.outputs:
        from pinset.replacing import check_outputs

        check_outputs(options.outputs, [*inputs, *options.more_tables], force=options.force)
    return COMMANDS[command].run(arguments, options)


def killed_by(number: int) -> int:
    """Return the exit status that a shell reports for a program killed by the signal `number`."""
    return 128 + number


def is_closed_pipe(error: OSError) -> bool:
    """Say whether an error means that the output's reader has gone, as after `| head`.

    Windows reports that as an invalid argument.
    """
    number = errno.EINVAL if sys.platform == "win32" else errno.EPIPE
    return error.errno in (errno.EPIPE, number) and error.filename is None


class ClosedOutput(io.TextIOBase):
    """Stands in for a closed standard output, so that only a command that needs it fails."""

    def write(self, text: str) -> NoReturn:
        """Refuse to write, and tell the user that standard output is closed."""
        from pinset.files.output import CLOSED_OUTPUT

        raise InputError(CLOSED_OUTPUT)

    @property
    def buffer(self) -> NoReturn:
        """Refuse to give the stream of bytes, just as `write` refuses text."""
        self.write("")


def set_up_streams() -> None:
    """Make standard output and standard error safe to print to, whatever they are connected to.

    A closed stream gets a stand-in. A file or a pipe gets UTF-8, and a terminal keeps its encoding.
    """
    if sys.stderr is None:  # `print` would send the messages to standard output, into the table
        sys.stderr = open(os.devnull, "w", errors="replace")  # noqa: PTH123
    if sys.stdout is None:
        sys.stdout = ClosedOutput()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.isatty():
            stream.reconfigure(errors="replace")  # a terminal may lack a name's letters
        elif isinstance(stream, io.TextIOWrapper):  # the same bytes on every system
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")


def flush_quietly(stream: TextIO, last_words: str = "") -> None:
    """Print any `last_words` to a stream and flush it, without an error if the stream is broken.

    A broken stream is pointed at the null device, since Python flushes it again on its way out and
    would print an error.
    """
    try:
        if last_words:
            print(printable(last_words), file=stream)
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def exit_cleanly_on_signals() -> None:
    """Turn a request to stop into an exception, so that a half-written file is still removed."""
    for stop in filter(None, [signal.SIGTERM, getattr(signal, "SIGHUP", None)]):
        if signal.getsignal(stop) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(stop, lambda number, _: sys.exit(killed_by(number)))


def main(argv: Sequence[str] | None = None, script: Script | None = None) -> int:
    """Run the `pinset` command, and return its exit status.

    `argv` defaults to the program's own arguments. With a `script`, the command is the one that the
    script stands for. An error that the user can mend is printed as a message, with no traceback.
    """
    program = script.name if script else "pinset"
    set_up_streams()
    exit_cleanly_on_signals()
    message = ""
    try:
        status = run(sys.argv[1:] if argv is None else argv, script)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return killed_by(signal.SIGINT)
    except InputError as error:
        message = f"{program}: {error}"
    except OSError as error:
        if is_closed_pipe(error):
            return killed_by(SIGPIPE)
        message = f"{program}: {why_it_failed(error)}"
    finally:
        flush_quietly(sys.stdout)
        flush_quietly(sys.stderr, message)
    return UNUSABLE
