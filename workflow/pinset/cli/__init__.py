"""The `pinset` command: arguments and messages."""

import io
import os
import signal
import sys
from collections.abc import Sequence

from pinset.cli import commands
from pinset.cli.arguments import parser
from pinset.files.cells import printable
from pinset.files.errors import InputError

UNUSABLE = 2


def killed_by(number: int) -> int:
    """The exit status that a shell reports for a signal."""
    return 128 + number


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    if argv and argv[0] == "build":  # its arguments are Snakemake's, not ours to parse
        return commands.build(argv[1:])
    arguments = parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack a name's letters
    # As an exception, a request to stop still removes a half-written file.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(killed_by(number)))
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return killed_by(signal.SIGINT)
    except InputError as error:
        message = str(error)
    except OSError as error:
        if error.filename is None:
            # Python flushes standard output on its way out, and would fail again aloud.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return killed_by(signal.SIGPIPE)
        message = f"{error.filename or 'cannot write'}: {error.strerror or error}"
    print(f"pinset: {printable(message)}", file=sys.stderr)
    return UNUSABLE
