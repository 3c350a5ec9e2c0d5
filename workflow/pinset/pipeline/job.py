"""What every job has: the state of its code, a log, and the earlier jobs' files."""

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
"""Those whose version can change a result."""


def library_state(scripts: Path) -> list[str]:
    """The folder that holds the library, and a digest of it, its adapters and its dependencies."""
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
    """Snakemake gives a shell the path of Python without quotes, which fails if it has a space."""
    python = Path(sys.executable)
    if re.search(r"[^\w./:-]", python.as_posix()):
        os.environ["PATH"] = os.pathsep.join([str(python.parent), *os.get_exec_path()])
        sys.executable = python.name


@contextmanager
def logged(path: Pathlike) -> Iterator[Callable[..., None]]:
    """A function that writes to the log. A failure is told both there and on standard error."""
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
    """Turns a failure to decode this artifact into an error that says how to build it again."""
    try:
        yield
    except failure as error:
        command = f"pinset build --forcerun {as_argument(Path(path).as_posix(), 'THAT_FILE')}"
        raise InputError(f"{path} is cut short or damaged; run: {command}") from error


def read_json(path: Pathlike) -> dict[str, Any]:
    with naming_damage(path):
        return dict(json.loads(Path(path).read_bytes()))
