"""Whole processes, timed."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

Row = tuple[str, str, str, str, str]

# A child's peak memory starts from its parent's, so a small parent does the measuring.
MEASURE = """
import json, resource, subprocess, sys, time
began = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
megabytes = peak / 1e6 * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([done.returncode, time.perf_counter() - began, megabytes]))
"""
AS_INSTALLED = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
"""An installed package has its bytecode, and is not compiled at every start."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""


def best_of(costs: Sequence[Cost]) -> Cost:
    """The least time and the most memory."""
    return Cost(min(costs).seconds, max(cost.megabytes for cost in costs))


@dataclass(frozen=True)
class Bench:
    folder: Path
    scale: float
    repeats: int
    games: Path | None
    """Real games, if the user has some."""
    totals: Sequence[Path] = ()
    """Real histories of totals."""
    left_out: Sequence[tuple[Path, str]] = ()
    """Real totals in no order, each with the name of its rule set."""
    seasons: Sequence[Sequence[str]] = ()
    """Real leagues' finished seasons, each as a path and any `NAME=VALUE` settings."""

    def rows(self, millions: float) -> int:
        return round(millions * 1e6 * self.scale)

    def python(
        self,
        *arguments: object,
        status: Container[int] = (0,),
        before: Callable[[], object] = lambda: None,
    ) -> Cost:
        costs = []
        for _ in range(self.repeats):
            before()
            command = [sys.executable, "-c", MEASURE, sys.executable, *map(str, arguments)]
            done = subprocess.run(
                command, cwd=self.folder, env=AS_INSTALLED, capture_output=True, text=True
            )
            returned, *cost = json.loads(done.stdout)
            if returned not in status:
                sys.exit(f"{arguments} exited with {returned}:\n{done.stderr}")
            costs.append(Cost(*cost))
        return best_of(costs)

    def in_turns(self, *jobs: Callable[["Bench"], Cost]) -> list[Cost]:
        """Each job's cost. They take turns, so that a slow minute falls on all of them."""
        rounds = [[job(replace(self, repeats=1)) for job in jobs] for _ in range(self.repeats)]
        return [best_of(costs) for costs in zip(*rounds, strict=True)]

    def against_import(self, what: str, goal: float, *arguments: object) -> Row:
        """A short command, beside the time that Polars takes to load."""
        ours, polars = self.in_turns(
            lambda bench: bench.pinset(*arguments, problems=True),
            lambda bench: bench.python("-c", "import polars"),
        )
        return at_most(what, ours, "`import polars`", polars, goal)

    def pinset(self, *arguments: object, problems: bool = False) -> Cost:
        return self.python("-m", "pinset", *arguments, status=(0, int(problems)))

    def copy(self, path: Path) -> Cost:
        code = "import polars, sys; polars.scan_csv(sys.argv[1]).sink_csv('copy.csv')"
        return self.python("-c", code, path)


def at_most(what: str, ours: Cost, name: str, other: Cost, goal: float) -> Row:
    ratio = ours.seconds / other.seconds
    verdict = f"at most {goal:g}" + ": MISSED" * (ratio > goal)
    return what, f"{ours.seconds:.2f} s", f"{name}, {other.seconds:.2f} s", f"{ratio:.1f}", verdict


def faster(what: str, ours: Cost, name: str, other: Cost, goal: float) -> Row:
    ratio = other.seconds / ours.seconds
    verdict = f"at least {goal:g}" + ": MISSED" * (ratio < goal)
    return *at_most(what, ours, name, other, goal)[:3], f"{ratio:.2f} times as fast", verdict


def share_within(what: str, share: float, least: float, most: float) -> Row:
    verdict = f"{least:.0%} to {most:.0%}" + ": MISSED" * (not least <= share <= most)
    return what, f"{share:.1%}", "", "", verdict


def memory(what: str, ours: Cost, goal: int) -> Row:
    verdict = f"under {goal:,} MB" + ": MISSED" * (ours.megabytes >= goal)
    return f"{what}, peak memory", f"{ours.megabytes:.0f} MB", "", "", verdict
