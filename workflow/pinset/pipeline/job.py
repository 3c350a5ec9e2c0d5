"""A job's log."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from pinset.files.atomic import Pathlike
from pinset.files.errors import InputError, printable


@contextmanager
def logged(path: Pathlike) -> Iterator[Callable[[object], None]]:
    """A function that writes to the log. A failure is told both there and on standard error."""
    with Path(path).open("w", encoding="utf-8") as log:
        try:
            yield partial(print, file=log)
        except (InputError, OSError) as error:
            message = f"pinset: {printable(str(error))}"
            print(message, file=log)
            sys.exit(message)
        except Exception:
            traceback.print_exc(file=log)
            raise
