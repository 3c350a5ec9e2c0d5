"""Measuring the time and memory of whole processes, and making rows of the benchmark's table."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

Row = tuple[str, str, str, str, str]
"""A printed row: what was measured, pinset's figure, the baseline, their ratio, and the goal."""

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
"""The programs' environment. It lets Python keep bytecode, as an installed package does."""


class Cost(NamedTuple):
    """The time and the memory that one run of a program took."""

    seconds: float
    megabytes: float
    """The peak of the largest process."""


def best_of(costs: Sequence[Cost]) -> Cost:
    """Return one cost for repeated runs of a program: their least time, and their most memory."""
    return Cost(min(costs).seconds, max(cost.megabytes for cost in costs))


@dataclass(frozen=True)
class Bench:
    """The settings of one suite of the benchmark, with methods that run and measure programs."""

    folder: Path
    """The scratch folder in which the programs run."""
    scale: float
    """What the sizes of the large files are multiplied by."""
    repeats: int
    """How many times each program is run."""
    games: Path | None
    """A file of real games with their balls, if the user has one."""
    totals: Sequence[Path] = ()
    """Files of real totals, in order of time."""
    left_out: Sequence[tuple[Path, str]] = ()
    """Real totals in no order, each with the name of its rule set."""
    seasons: Sequence[Sequence[str]] = ()
    """Real leagues' finished seasons, each as a path and any `NAME=VALUE` settings."""

    def rows(self, millions: float) -> int:
        """Return the number of rows for a file of so many `millions`, multiplied by `scale`."""
        return round(millions * 1e6 * self.scale)

    def python(
        self,
        *arguments: object,
        status: Container[int] = (0,),
        before: Callable[[], object] = lambda: None,
    ) -> Cost:
        """Run Python with these arguments `repeats` times, and return the best of the costs.

        `before` is called before each run, and is not timed. An exit status that is not in `status`
        stops the benchmark.
        """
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
        """Run each job `repeats` times, and return the best cost of each.

        A job is a function that measures one program on the bench that it is given. The jobs take
        turns, so that a slow minute of the machine falls on all of them.
        """
        rounds = [[job(replace(self, repeats=1)) for job in jobs] for _ in range(self.repeats)]
        return [best_of(costs) for costs in zip(*rounds, strict=True)]

    def against_import(self, what: str, goal: float, *arguments: object) -> Row:
        """Time pinset with these arguments, and return a row that compares it with loading Polars.

        `what` is the row's label. `goal` is the most that the ratio of the two times should be.
        """
        ours, polars = self.in_turns(
            lambda bench: bench.pinset(*arguments, problems=True),
            lambda bench: bench.python("-c", "import polars"),
        )
        return at_most(what, ours, "`import polars`", polars, goal)

    def pinset(self, *arguments: object, problems: bool = False) -> Cost:
        """Run the `pinset` command with these arguments, and return its cost.

        With `problems`, the exit status 1, for rows with problems, is accepted too.
        """
        return self.python("-m", "pinset", *arguments, status=(0, int(problems)))

    def copy(self, path: Path) -> Cost:
        """Return the cost of copying a CSV file through Polars, as a baseline for large files."""
        code = "import polars, sys; polars.scan_csv(sys.argv[1]).sink_csv('copy.csv')"
        return self.python("-c", code, path)


def at_most(what: str, ours: Cost, name: str, other: Cost, goal: float) -> Row:
    """Return a row that says whether pinset takes at most `goal` times as long as a baseline.

    `what` is the row's label, and `ours` is pinset's cost. `name` and `other` are the baseline's
    name and cost.
    """
    ratio = ours.seconds / other.seconds
    verdict = f"at most {goal:g}" + ": MISSED" * (ratio > goal)
    return what, f"{ours.seconds:.2f} s", f"{name}, {other.seconds:.2f} s", f"{ratio:.1f}", verdict


def faster(what: str, ours: Cost, name: str, other: Cost, goal: float) -> Row:
    """Return a row that says whether pinset is at least `goal` times as fast as a baseline.

    `what` is the row's label, and `ours` is pinset's cost. `name` and `other` are the baseline's
    name and cost.
    """
    ratio = other.seconds / ours.seconds
    verdict = f"at least {goal:g}" + ": MISSED" * (ratio < goal)
    return *at_most(what, ours, name, other, goal)[:3], f"{ratio:.2f} times as fast", verdict


def share_within(what: str, share: float, least: float, most: float) -> Row:
    """Return a row, labelled `what`, that says whether a share lies from `least` to `most`."""
    verdict = f"{least:.0%} to {most:.0%}" + ": MISSED" * (not least <= share <= most)
    return what, f"{share:.1%}", "", "", verdict


def memory(what: str, ours: Cost, goal: int) -> Row:
    """Return a row, labelled `what`, that says whether a run's peak is under `goal` megabytes."""
    verdict = f"under {goal:,} MB" + ": MISSED" * (ours.megabytes >= goal)
    return f"{what}, peak memory", f"{ours.megabytes:.0f} MB", "", "", verdict
