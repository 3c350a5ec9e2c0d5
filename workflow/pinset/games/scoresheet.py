"""A game as the familiar scoresheet."""

from collections.abc import Iterator

import polars as pl

from pinset.bowling.rules import Rules, ball_slots
from pinset.bowling.tape import FIRST_BALLS, FOUL, mark, replay
from pinset.errors import printable
from pinset.games.schema import running_names


def frame_marks(tape: str, framed: bool, rules: Rules) -> list[list[str]]:
    marks: list[list[str]] = [[] for _ in range(rules.frames)]
    for symbol, at, ball in replay(tape, framed, rules):
        says_more = symbol == FOUL or symbol in FIRST_BALLS
        marks[at.frame].append(symbol if says_more else mark(ball.pins, at, rules))
    return marks


def boxes(tape: str, framed: bool, totals: list[int | None], rules: Rules) -> Iterator[str]:
    """The lines of a box for each frame: its number, its marks and its running total."""
    marks, slots = frame_marks(tape, framed, rules), ball_slots(rules)
    widths = [max(2 * n - 1, len(" ".join(m))) for n, m in zip(slots, marks, strict=True)]

    def line(texts: list[str], align: str) -> str:
        cells = (f"{text:{align}{width}}" for text, width in zip(texts, widths, strict=True))
        return f"│ {' │ '.join(cells)} │"

    numbers = (f"{frame:─^{width + 2}}" for frame, width in enumerate(widths, 1))
    yield f"┌{'┬'.join(numbers)}┐"
    yield line([" ".join(frame) for frame in marks], "<")
    yield line(["" if total is None else str(total) for total in totals], ">")
    yield f"└{'┴'.join('─' * (width + 2) for width in widths)}┘"


def sheets(games: pl.DataFrame, rules: Rules) -> Iterator[str]:
    """A sheet for each game, under its bowler, line, status and score."""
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
