"""What is found wrong with a folder's files only when they are read together."""

import polars as pl

from pinset.bowlers.history import History
from pinset.files.rows import problem_text
from pinset.pipeline.checks import Check


def checks_of_joining(name: str, history: History) -> list[Check]:
    """Return checks for the faults that show only when an entry's files are read as one history.

    `name` is the config entry's. A file gets a check if it could not be used with the others, or if
    it repeats an earlier file's night. A row that is faulty in itself is left to the check of the
    job that scored its file.
    """
    checks = [
        Check("games", name, file, rows=0, problems=1, unusable=why)
        for file, why in history.set_aside.items()
    ]
    for ledger in history.ledgers:
        if ledger.repeated_rows:
            nights = ledger.aside.filter(kind="repeated")
            first = nights.select(problem_text(pl.col("where"), pl.col("why"))).item(0, 0)
            problems = ledger.repeated_rows
            checks.append(Check("games", name, ledger.source, ledger.rows, problems, first=first))
    return checks
