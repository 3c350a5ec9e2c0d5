"""Which files a command's output may replace: only those that pinset could have written, whole.

Everything else is refused, so a kind of file that nobody has thought of is safe.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pinset.bowling.rules import RULE_SETS, TENPIN, Rules, is_over
from pinset.errors import InputError
from pinset.files import glance, own_tables
from pinset.files.atomic import Pathlike, target_of
from pinset.files.opening import Source
from pinset.files.output import check_not_input
from pinset.files.own_tables import LONE_WORKSHEET, WALL, WORKSHEETS, fits, headings_of

BYTES_SEEN = 4_096
"""How much of a page or a picture is read, since what identifies it is all at its start."""
PICTURE = rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|(?s:.*?)<svg[\s>]"
"""How a PNG, JPEG, GIF or SVG file begins."""
PAGE_MARKS = [
    # A report, a page or a chart
    b'img-src data: blob:">\n<link rel="icon" href="data:,">\n<title>',
    # The first release's report
    b"<title>pinset: every possible game, counted</title>",
    # A chart of the releases up to the fourth
    b"<head>\n    <style>\n        vega-chart.vega-embed {",
]
"""Bytes that stand near the start of a page that pinset wrote."""
USERS_PARTS = ("xl/comments", "xl/media/", "xl/charts/")
"""Where a workbook keeps comments, pictures and charts. pinset writes none of them."""


def check_outputs(
    paths: Sequence[Pathlike],
    inputs: Sequence[Source],
    *,
    force: bool,
    advice: str = "name another file to write",
) -> None:
    """Refuse, before any work, to write over an input, or a file that is not pinset's to replace.

    `paths` are the files that a command is about to write, and `inputs` are those that it reads.
    `force` is the flag `--force`, which lets any file be replaced but an input or a league's book.
    `advice` goes into the message, and tells the user what to do instead.
    """
    for path in paths:
        check_not_input(path, inputs)
        check_replaceable(path, force=force, advice=advice)


def check_replaceable(path: Pathlike, *, force: bool, advice: str) -> None:
    """Refuse to write to `path` if that would replace a user's file.

    An empty file may be replaced, and so may one that pinset wrote. With `force`, any file may be
    replaced but a league's book. `advice` goes into the message, and tells the user what to do
    instead.
    """
    target = target_of(path)
    if not target.exists() or target.stat().st_size == 0:
        return
    with suppress(glance.UnreadableError):
        if own_tables.is_book(glance.worksheet_names(target)):
            raise InputError(f"{path} is a league's book, and is left as it is; {advice}")
    if not force and (reason := why_not_own(path)):
        raise InputError(
            f"{path} is left as it is, because {reason}; {advice}, or add --force to "
            "replace this one"
        )


def why_not_own(path: Pathlike) -> str | None:
    """Return the reason to think that a file holds a user's work, or None if it is all pinset's.

    The reason is a clause for a message, such as "it is not one of pinset's tables". A file that
    cannot be read gets a reason too, except that a PermissionError is raised as it is.
    """
    ending = Path(path).suffix.lower()
    try:
        if ending == ".xlsx":
            return why_not_own_workbook(path)
        if ending in (".svg", ".png"):
            return None if re.match(PICTURE, start_of(path)) else "it is not a picture"
        if ending in (".html", ".htm"):
            start = start_of(path).replace(b"\r\n", b"\n")
            is_own = any(mark in start for mark in PAGE_MARKS)
            return None if is_own else "it is not one of pinset's pages"
        return None if is_own_table(glance.first_rows(path)) else "it is not one of pinset's tables"
    except glance.UnreadableError as error:
        if isinstance(error.__cause__, PermissionError):  # as when Excel holds it: no use to force
            raise error.__cause__ from None
        return "it cannot be opened to see what it holds"


def start_of(path: Pathlike) -> bytes:
    """Return the first `BYTES_SEEN` bytes of a file."""
    with glance.looking(), Path(path).open("rb") as file:
        return file.read(BYTES_SEEN)


def why_not_own_workbook(path: Pathlike) -> str | None:
    """Return the reason to think that a workbook holds a user's work, or None if it is pinset's.

    In a workbook of pinset's, every worksheet has a name and headings that pinset writes. No
    comment, picture or chart has been added.
    """
    names = glance.worksheet_names(path)
    parts = glance.part_names(path)
    # A posting has none of the roster's own columns, but the third release's had them. No one can
    # have added such a column to a workbook that has never been saved again.
    may_have_roster = WALL not in names or not glance.was_saved_again(path)
    for name in names:
        if name == WALL:
            is_own = len(names) > 1  # pinset never writes the sheet for the wall alone
        elif name == LONE_WORKSHEET:
            is_own = is_own_table(glance.worksheet_rows(path, name))
        elif name in WORKSHEETS:
            rows = glance.worksheet_rows(path, name)
            patterns = [WORKSHEETS[name]]
            if name == "bowlers" and may_have_roster:
                patterns.append(own_tables.BOWLERS_WITH_ROSTER)
            is_own = fits(headings_of(rows), *patterns) and not has_stray_cell(rows)
        else:
            is_own = False
        if not is_own:
            return f"its worksheet {name!r} is not as pinset writes it"
    if any(part.startswith(USERS_PARTS) for part in parts):
        return "it has a comment, a picture or a chart that pinset did not write"
    return None


def is_own_table(rows: glance.Rows) -> bool:
    """Say whether a table's first rows are as pinset writes them, with nothing typed beside."""
    headings = headings_of(rows)
    if has_stray_cell(rows):
        return False
    if headings == glance.WAYS:
        return are_ways_to_one_score([row[0] for row in rows[1:] if row])
    if own_tables.are_rare_games(rows):
        return True
    return own_tables.is_results(headings) or own_tables.ends_in_added_columns(headings)


def has_stray_cell(rows: glance.Rows) -> bool:
    """Say whether someone has typed beside the table, under no heading."""
    width = len(headings_of(rows))
    return any(any(row[width:]) for row in rows)


def are_ways_to_one_score(cells: Sequence[str]) -> bool:
    """Say whether `pinset ways` could have listed these games, under any of its rules.

    A user's own games may have the same one heading, but they do not all have one score.

    `cells` has a game in each cell, such as "X 7/ 9- …". Every rule set is tried, with each number
    of pins up to ten, since the file does not say which was used.
    """
    games = [cell.removeprefix("'") for cell in cells]
    if len(set(games)) < len(games):
        return False
    if not games:
        return True
    frames = len(games[0].split())
    for usual in RULE_SETS.values():
        for pins in range(TENPIN.pins, 0, -1):
            with suppress(ValueError):  # there are no such rules, or a game breaks them
                if have_one_score(games, replace(usual, frames=frames, pins=pins)):
                    return True
    return False


def have_one_score(games: Sequence[str], rules: Rules) -> bool:
    """Say whether these games are all finished, with the same score."""
    from pinset.bowling.scoring import balls_of, standing_after  # slow to load

    ends = [standing_after(balls_of(game, rules), rules) for game in games]
    scores = {score for _, score in ends}
    return len(scores) == 1 and all(is_over(position, rules) for position, _ in ends)
