"""Noticing that a file was bowled under other rules."""

import polars as pl

from pinset.bowling.rules import RULE_SETS, Rules
from pinset.bowling.tape import ALIASES, Fault, Mode, first_cursor, read

SAMPLE = 50
MENDS = 4
"""Other rules must leave at most one problem in this many, since any file has its slips."""


def fits(tape: str, framed: bool, recorded: int | None, rules: Rules) -> bool:
    """In Python, as compiling a column scorer for each rule set would slow a small file."""
    cursor, score = first_cursor(framed, rules), 0
    for letter in tape:
        step = read(cursor, ALIASES.get(letter, letter), rules)
        if isinstance(step, Fault) or step[0].mode is Mode.OVERLONG:
            return False
        cursor, ball = step
        score += ball.score if ball else 0
    return recorded in (None, score)


def rules_hints(games: pl.DataFrame, rules: Rules) -> list[str]:
    """A hint for each rule set under which these judged games would be legal."""
    is_first = pl.int_range(pl.len()) < SAMPLE
    has_problem = pl.col("problem").is_not_null()
    sample = games.filter(is_first | (has_problem & (has_problem.cum_sum() <= SAMPLE))).filter(
        ~pl.col("tape").str.contains("^[0-9]{0,3}$"), pl.col("status") != "skipped"
    )
    rows = sample.select("tape", "framed", "recorded").rows()
    names = {other: name for name, other in reversed(RULE_SETS.items())}
    misfits = {
        other: sum(not fits(tape, framed, total, other) for tape, framed, total in rows)
        for other in {*names, rules}
    }
    return [
        f"hint: these games fit the rules of {name} better; try --rules {name}"
        for other, name in reversed(names.items())
        if misfits[rules] >= max(1, MENDS * misfits[other])
    ]
