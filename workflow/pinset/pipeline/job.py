"""What every job of the workflow needs: the state of its code, a log, and earlier jobs' JSON."""

import json
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pinset.errors import InputError, as_argument, printable, why_it_failed
from pinset.files.atomic import Pathlike

DEPENDENCIES = [
    "altair",
    "fastexcel",
    "numpy",
    "polars",
    "pyarrow",
    "vl-convert-python",
    "xlsxwriter",
]
"""The libraries whose version can change a result."""


def library_state(scripts: Path) -> list[str]:
    """Return the folder that holds the pinset package, and a hash of all that a job runs.

    The hash covers the package, the jobs' own scripts in the folder `scripts`, and the versions of
    `DEPENDENCIES`. Every rule has this as a parameter, so a change of code reruns its jobs.
    """
    library, here = Path(__file__).resolve().parents[1], Path.cwd().resolve()
    digest = sha256(" ".join(map(version, DEPENDENCIES)).encode())
    for file in sorted(
        [*library.rglob("*.*"), *scripts.glob("*.py")], key=lambda file: file.parts[-2:]
    ):
        if file.suffix in (".py", ".html", ".css", ".js") and not file.name.startswith("."):
            digest.update(file.read_bytes())
    # A relative path leaves a moved checkout up to date.
    folder = (
        library.parent.relative_to(here) if library.parent.is_relative_to(here) else library.parent
    )
    return [str(folder), digest.hexdigest()]


def let_jobs_find_python() -> None:
    """Make Snakemake able to start this Python for its jobs, even from a path with a space.

    Snakemake gives a shell the path of Python without quotes. So such a folder is put on PATH, and
    Python is then called by its bare name.
    """
    python = Path(sys.executable)
    if re.search(r"[^\w./:-]", python.as_posix()):
        os.environ["PATH"] = os.pathsep.join([str(python.parent), *os.get_exec_path()])
        sys.executable = python.name


@contextmanager
def logged(path: Pathlike) -> Iterator[Callable[..., None]]:
    """Open a job's log, and give a function like `print` that writes to it.

    If the job fails for a cause that the user can mend, the message goes to both the log and
    standard error, with no traceback. Any other failure leaves its traceback in the log.
    """
    with Path(path).open("w", encoding="utf-8", newline="\n") as log:
        try:
            yield partial(print, file=log)
        except (InputError, OSError) as error:
            cause = why_it_failed(error) if isinstance(error, OSError) else str(error)
            message = f"pinset: {printable(cause)}"
            print(message, file=log)
            sys.exit(message)
        except Exception:
            traceback.print_exc(file=log)
            raise


@contextmanager
def naming_damage(path: Pathlike, failure: type[Exception] = ValueError) -> Iterator[None]:
    """Turn a `failure` to decode the result at `path` into an error that says how to rebuild it."""
    try:
        yield
    except failure as error:
        command = f"pinset build --forcerun {as_argument(Path(path).as_posix(), 'THAT_FILE')}"
        raise InputError(f"{path} is cut short or damaged; run: {command}") from error


def read_json(path: Pathlike) -> dict[str, Any]:
    """Read a JSON file that an earlier job wrote."""
    with naming_damage(path):
        return dict(json.loads(Path(path).read_bytes()))
