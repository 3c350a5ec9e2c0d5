"""The benchmark's suites. Each takes a `Bench`, and yields rows of the table that is printed.

A suite is called by its function's name on the command line. The bare numbers passed to `at_most`,
`faster` and `against_import` are goals for a ratio of times, and those passed to `memory` are goals
in megabytes.
"""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.backtest import backtest
from benchmarks.directions import direction
from benchmarks.folders import folders
from benchmarks.left_out import left_out
from benchmarks.samples import write_cards, write_games, write_league
from benchmarks.six_games import six_games
from benchmarks.timing import Bench, Row, at_most, faster, memory
from benchmarks.title_odds import made_up_leagues, real_seasons, seasons_named
from pinset.bowlers.history import read_history
from pinset.options import read_options

COPY = "a Polars copy"


def build(bench: Bench) -> Iterator[Row]:
    """Yield the times of the workflow's clean and idle runs, and the memory of its largest job."""
    (bench.folder / "empty.smk").touch()
    empty = bench.python("-m", "snakemake", "--cores", "all", "--snakefile", "empty.smk")
    clear = partial(shutil.rmtree, bench.folder / "results", ignore_errors=True)
    builds = partial(bench.python, "-m", "pinset", "build", before=clear)
    tenpin, clean = builds("--config", "rule_sets=[tenpin]"), builds()
    snakefile = Path(__file__).parents[3] / "Snakefile"
    idle = bench.python("-m", "snakemake", "--cores", "all", "--snakefile", snakefile)
    yield at_most("a run with nothing to do", idle, "an empty Snakefile", empty, 2)
    yield at_most(
        "a clean build with ten-pin as the only rule set", tenpin, "nothing to do", idle, 15
    )
    yield at_most("a clean build of everything", clean, "nothing to do", idle, 18)
    yield memory("its largest job", clean, 1000)


def start(bench: Bench) -> Iterator[Row]:
    """Yield the times of two tiny commands, which show how long pinset takes to start."""
    conditions = ("--strikes", 3, "--spares", 4)
    yield bench.against_import("`distribution` with two conditions", 4, "distribution", *conditions)
    three = write_games("marks", 3, bench.folder / "three.csv")
    yield bench.against_import("`score`, 3 rows", 2.5, "score", three)


def score(bench: Bench) -> Iterator[Row]:
    """Yield the times of `pinset score` on millions of games, in several layouts and with faults.

    Good games are compared with a Polars copy of their file, and faulty games with good ones.
    """
    rows, path = bench.rows(5), bench.folder / "games.csv"
    run = partial(bench.pinset, "score", path, "-o", "out.csv")
    write_games("marks", rows, path)
    what, good = f"`score`, {rows:,} games in marks", run()
    loop = bench.python(Path(__file__).with_name("csv_loop.py"), path, "out.csv")
    yield faster(what, good, "a `csv` loop with no checks", loop, 6)
    yield at_most(what, good, COPY, bench.copy(path), 10)
    for layout in ("impossible", "unreadable"):
        write_games(layout, rows, path)
        yield at_most(f"the same, every game {layout}", run(problems=True), "good games", good, 3)
    for layout in ("pins", "frame-balls", "frames", "balls"):
        write_games(layout, rows, path)
        cost = run(problems=layout == "balls")  # a few of those may be read with filler too
        yield at_most(f"the same games as {layout}", cost, COPY, bench.copy(path), 12)


def bowlers(bench: Bench) -> Iterator[Row]:
    """Yield the times of `pinset odds` and `pinset bowlers` on games recorded ball by ball.

    `odds` reads the real file of --games if there is one, and otherwise random games.
    """
    club = bench.games or write_games("frame-balls", 250, bench.folder / "club.csv", bowlers=16)
    history = read_history([club], read_options())
    names = history.names[history.balls["bowler"].unique().head(2)]
    what = f"`odds`, {len(history.games):,} games with balls"
    yield bench.against_import(what, 5, "odds", club, *names, "--so-far", "X 7")
    many = write_games("marks", 30_000, bench.folder / "many.csv", bowlers=1000)
    what = "`bowlers --forecast`, 1,000 bowlers of 30 games"
    yield bench.against_import(what, 30, "bowlers", many, "--forecast", "out.csv")


def forecasts(bench: Bench) -> Iterator[Row]:
    """Yield the times of `pinset bowlers` and `pinset odds` on each real file of --totals."""
    for path in bench.totals:
        name = read_history([path], read_options(name="alone")).names[0]
        what = f"`bowlers --forecast`, {path.name}"
        yield bench.against_import(what, 20, "bowlers", path, "--forecast", "out.csv")
        what = f"`odds --games 3`, {path.name}"
        yield bench.against_import(what, 8, "odds", path, name, "--games", 3)


def accuracy(bench: Bench) -> Iterator[Row]:
    """Yield how well the real files of --games, --totals and --left-out are forecast."""
    if bench.games:
        yield from six_games(bench.games)
    for path in bench.totals:
        yield from backtest(path)
    for path, rules in bench.left_out:
        yield from left_out(path, rules)


def title(bench: Bench) -> Iterator[Row]:
    """Yield how well the title odds foretell the final points of made-up leagues."""
    yield from made_up_leagues()


def seasons(bench: Bench) -> Iterator[Row]:
    """Yield how well the title odds foretell the final points of the real seasons of --season."""
    yield from real_seasons([season for words in bench.seasons for season in seasons_named(words)])


def league(bench: Bench) -> Iterator[Row]:
    """Yield the times of `pinset league` and `pinset report`, and the size of a league's page."""
    book = write_league(24, 36, bench.folder / "book.xlsx")
    what = "`league`, 24 teams of five for 36 weeks, every table"
    yield bench.against_import(what, 10, "league", book, "-o", "out.xlsx")
    what = "the same with a week left, and so with odds"
    yield bench.against_import(what, 10, "league", book, "--through", 35, "-o", "out.xlsx")
    larger = write_league(240, 36, bench.folder / "larger.xlsx")
    large, small = bench.in_turns(
        lambda bench: bench.pinset("league", larger, "-o", "out.xlsx"),
        lambda bench: bench.pinset("league", book, "-o", "out.xlsx"),
    )
    yield at_most("`league`, 240 teams", large, "24 teams", small, 10)
    write_league(24, 12, book)
    what = "`report` of the 24 teams at week 12 of 36"
    yield bench.against_import(what, 20, "report", book, "-o", "out.html")
    size, goal = (bench.folder / "out.html").stat().st_size / 1e6, 3
    verdict = f"under {goal} MB" + (": MISSED" if size >= goal else "")
    yield "that page's size", f"{size:.1f} MB", "", "", verdict


def sets(bench: Bench) -> Iterator[Row]:
    """Yield the times of `pinset sets` on millions of rows, in three layouts and misspelt."""
    rows, path = 3 * (bench.rows(5) // 3), bench.folder / "cards.csv"
    run, costs = partial(bench.pinset, "sets", path, "-o", "out.csv"), {}
    for layout in ("cards", "attributes", "rows"):
        write_cards(layout, rows, path)
        costs[layout] = run()
        what = f"`sets`, {rows:,} rows, layout {layout}"
        yield at_most(what, costs[layout], COPY, bench.copy(path), 12)
    write_cards("misspelt", rows, path)
    yield at_most(
        "`sets`, every triple misspelt", run(problems=True), "good ones", costs["cards"], 3
    )


def boards(bench: Bench) -> Iterator[Row]:
    """Yield the time of `pinset boards` on many boards, against a Polars copy of their file."""
    rows = bench.rows(1)
    path = write_cards("boards", rows, bench.folder / "boards.csv")
    cost = bench.pinset("boards", path, "-o", "out.csv")
    yield at_most(f"`boards`, {rows:,} boards of 12 cards", cost, COPY, bench.copy(path), 25)


def peak(bench: Bench) -> Iterator[Row]:
    """Yield the peak memory of commands on a large file, and on one ten times as long."""
    path = bench.folder / "rows.csv"
    for command, layout, write in [
        ("score", "marks", write_games),
        ("score", "frame-balls", write_games),
        ("bowlers", "marks", write_games),
        ("sets", "cards", write_cards),
    ]:
        for rows in (bench.rows(1), bench.rows(10)):
            cost = bench.pinset(command, write(layout, rows, path), "-o", "out.csv")
            yield memory(f"`{command}`, {rows:,} rows as {layout}", cost, 500)


SUITES: dict[str, Callable[[Bench], Iterator[Row]]] = {
    suite.__name__: suite
    for suite in (
        build,
        folders,
        start,
        score,
        bowlers,
        forecasts,
        league,
        sets,
        boards,
        peak,
        accuracy,
        title,
        seasons,
        direction,
    )
}
