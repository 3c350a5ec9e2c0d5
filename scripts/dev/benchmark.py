"""Print pinset's speed and memory as ratios measured in one run. See docs/benchmarks.md."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks import suites
from benchmarks.timing import Bench


def main() -> None:
    """Run the suites that the command line names, and print their rows as a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "suites", nargs="*", help=f"any of {', '.join(suites.SUITES)}; default: all"
    )
    parser.add_argument("--scale", type=float, default=1, help="multiplies the files' rows")
    parser.add_argument("--repeats", type=int, default=3, help="the best of these runs counts")
    parser.add_argument(
        "--games", metavar="PATH", type=Path, help="real games with their balls, for the backtest"
    )
    parser.add_argument(
        "--totals",
        metavar="PATH",
        type=Path,
        action="append",
        default=[],
        help="real totals in order of time, for the backtest; may be repeated",
    )
    parser.add_argument(
        "--left-out",
        nargs=2,
        metavar=("PATH", "RULES"),
        action="append",
        default=[],
        help="real totals and their rule set: forecast each game from the others",
    )
    parser.add_argument(
        "--season",
        nargs="+",
        metavar=("PATH", "NAME=VALUE"),
        action="append",
        default=[],
        help="a real league's finished season, for the title odds, with any settings, such as "
        "schedule=PATH points=2:0 season=15,19; may be repeated",
    )
    arguments = parser.parse_args()
    totals = [path.resolve() for path in arguments.totals]
    left_out = [(Path(path).resolve(), rules) for path, rules in arguments.left_out]
    games = arguments.games.resolve() if arguments.games else None
    if unknown := set(arguments.suites) - set(suites.SUITES):
        parser.error(f"no suite is named {unknown.pop()!r}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| measure | pinset | against | ratio | goal |\n|---|---|---|---|---|")
    for name in arguments.suites or suites.SUITES:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(
                Path(folder),
                arguments.scale,
                arguments.repeats,
                games=games,
                totals=totals,
                left_out=left_out,
                seasons=arguments.season,
            )
            for row in suites.SUITES[name](bench):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
