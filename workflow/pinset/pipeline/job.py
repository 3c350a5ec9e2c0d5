"""What every job needs: its log, and the rule sets that the config defines."""

import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from pinset.bowling.rules import Rules
from pinset.counting.blocks import count_type
from pinset.files.atomic import Pathlike
from pinset.files.cells import printable
from pinset.files.errors import InputError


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


# A rule set that the workflow's config defines.


MOST_FRAMES = MOST_PINS = 20
MOST_FRAMES_TIMES_PINS = 150
"""The joint table, and the joins that make it, grow with both."""


def checked_rules(keywords: Mapping[str, Any]) -> Rules:
    """The rules with these keywords, if the workflow can count and draw them in little time."""
    rules = Rules(**keywords)
    if rules.frames == 1:
        raise InputError("a rule set of the workflow needs at least 2 frames")
    if (
        rules.frames > MOST_FRAMES
        or rules.pins > MOST_PINS
        or rules.frames * rules.pins > MOST_FRAMES_TIMES_PINS
    ):
        raise InputError(
            f"{rules.frames} frames of {rules.pins} pins are too many to count and draw; the "
            f"limits are {MOST_FRAMES} frames, {MOST_PINS} pins, and {MOST_FRAMES_TIMES_PINS} "
            "for frames times pins"
        )
    count_type(rules)
    return rules


def with_defined_rules(options: Mapping[str, Any]) -> dict[str, Any]:
    """A config's options, whose `rules` may be the keywords of a rule set of the user's own."""
    rules = options.get("rules", "tenpin")
    return {**options, "rules": Rules(**rules) if isinstance(rules, Mapping) else rules}
