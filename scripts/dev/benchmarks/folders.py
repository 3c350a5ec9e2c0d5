"""Timing the workflow on a folder that has a file of games for each night."""

import json
import random
import shutil
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from benchmarks.timing import Bench, Cost, Row, at_most

FEW, BOWLERS = 20, 24
CONFIG = {"rule_sets": [], "deals": False, "games": {"season": "nights/*.csv"}}


def write_nights(folder: Path, nights: int) -> None:
    """Make a folder to build in: a file of random totals for each night, and a config for them."""
    chance = random.Random(nights)
    for part in ("nights", "config"):
        (folder / part).mkdir(parents=True)
    (folder / "config/config.yaml").write_text(json.dumps(CONFIG))
    for night in range(nights):
        day, rows = date(2026, 1, 6) + timedelta(weeks=night), ["date,bowler,game 1,game 2,game 3"]
        for bowler in range(BOWLERS):
            series = ",".join(str(chance.randint(110, 230)) for _ in range(3))
            rows.append(f"{day},Bowler {bowler + 1},{series}")
        (folder / f"nights/night {night + 1}.csv").write_text("\n".join(rows) + "\n")


def build(bench: Bench, folder: Path, *, is_clean: bool = False) -> Cost:
    """Run `pinset build` in a folder, and return its time and memory.

    With `is_clean`, any earlier results are removed first.
    """
    if is_clean:
        shutil.rmtree(folder / "results", ignore_errors=True)
    return replace(bench, folder=folder).pinset("build")


def folders(bench: Bench) -> Iterator[Row]:
    """Yield the benchmark's rows on how the workflow's time grows with the number of files.

    One row compares clean builds of many files and of a tenth as many. The other compares runs that
    have nothing to do, for the many files and for the default config.
    """
    count = max(1, round(FEW * bench.scale))
    few, many, default = (bench.folder / name for name in ("few", "many", "default"))
    write_nights(few, count)
    write_nights(many, 10 * count)
    default.mkdir()
    build(replace(bench, repeats=1), default)
    small, large = bench.in_turns(*(partial(build, folder=f, is_clean=True) for f in (few, many)))
    yield at_most(f"a clean build of {10 * count} files", large, f"{count} files", small, 10)
    idle, usual = bench.in_turns(*(partial(build, folder=f) for f in (many, default)))
    yield at_most(f"nothing to do for {10 * count} files", idle, "the default config", usual, 3)
