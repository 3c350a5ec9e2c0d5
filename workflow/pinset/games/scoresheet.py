"""Drawing a game in text as the familiar scoresheet, with a box for each frame."""

from collections.abc import Iterator

import polars as pl

from pinset.bowling.rules import Rules, ball_slots
from pinset.bowling.tape import FIRST_BALLS, FOUL, mark, replay
from pinset.errors import printable
from pinset.games.schema import running_names


def frame_marks(tape: str, framed: bool, rules: Rules) -> list[list[str]]:
    """Return the marks of each frame of a game, up to its first fault.

    `framed` says whether a break in the tape ends a frame. A foul or a five-pin letter is kept as
    it was written, since it says more than the pins do.

    >>> frame_marks("T 7 3 9", False, Rules(frames=4))
    [['X'], ['7', '/'], ['9'], []]
    """
    marks: list[list[str]] = [[] for _ in range(rules.frames)]
    for symbol, at, ball in replay(tape, framed, rules):
        says_more = symbol == FOUL or symbol in FIRST_BALLS
        marks[at.frame].append(symbol if says_more else mark(ball.pins, at, rules))
    return marks


def boxes(tape: str, framed: bool, totals: list[int | None], rules: Rules) -> Iterator[str]:
    """Yield the four lines of text that draw a game's frames as a row of boxes.

    Each box has the frame's number on its top edge, then its marks, then its running total.
    `totals` has the running total of each frame, or None where there is none to show.
    """
    marks = [" ".join(frame) for frame in frame_marks(tape, framed, rules)]
    # A box has room for all the balls that its frame can hold, with a space between each two.
    least_widths = [2 * balls - 1 for balls in ball_slots(rules)]
    widths = [max(least, len(text)) for least, text in zip(least_widths, marks, strict=True)]

    def line(texts: list[str], align: str) -> str:
        """Return a line with one text in each box. `align` is < for left, or > for right."""
        cells = (f"{text:{align}{width}}" for text, width in zip(texts, widths, strict=True))
        return f"│ {' │ '.join(cells)} │"

    numbers = (f"{frame:─^{width + 2}}" for frame, width in enumerate(widths, 1))
    yield f"┌{'┬'.join(numbers)}┐"
    yield line(marks, "<")
    yield line(["" if total is None else str(total) for total in totals], ">")
    yield f"└{'┴'.join('─' * (width + 2) for width in widths)}┘"


def sheets(games: pl.DataFrame, rules: Rules) -> Iterator[str]:
    """Yield the text of a scoresheet for each game: a title, the boxes, and any problem.

    The title gives the bowler, the row, the status and the score. `games` is a table of games with
    running totals, and with the columns `where` (such as "line 7") and `problem`.
    """
    for game in games.iter_rows(named=True):
        bowler, where, status = game["bowler"], game["where"], game["status"]
        title = f"{bowler} ({where})" if bowler else where[0].upper() + where[1:]
        title += f": {status}"
        if game["score"] is not None:
            title += f", {game['score']}"
        if status == "partial":
            title += f" so far, {game['max_possible']} at best"
        lines = [printable(title)]
        if game["begun"] != 0 and status not in ("skipped", "absent"):
            totals = [game[name] for name in running_names(rules)]
            lines += boxes(game["tape"], game["framed"], totals, rules)
        if game["problem"]:
            lines.append(game["problem"])
        yield "\n".join(lines) + "\n"
