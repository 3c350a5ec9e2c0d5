"""Starting a league: planning its settings, roster and schedule for a new book."""

from collections import Counter
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

import polars as pl

from pinset.bowlers.forecast import LONGEST_SERIES
from pinset.errors import InputError, as_argument, past_limit
from pinset.files.atomic import atomic, check_new
from pinset.files.ledger import Ledger
from pinset.leagues.book import usual
from pinset.leagues.launcher import launcher_beside, write_launcher
from pinset.leagues.new_book import Pair, Plan, write_book
from pinset.leagues.new_roster import VACANT, Roster, final_roster, given_roster, unnamed_roster
from pinset.leagues.season import Season
from pinset.leagues.tables import read_league
from pinset.options import SETTING, Options, declared, whole_from

USUAL_GAMES = 3
MOST_ROWS = 100_000
"""Of scores. A spreadsheet grows slow with more formulas than these hold."""
YEARS = range(1901, 9990)
"""A season that starts in one of these has only dates that spreadsheets agree on."""


def start_book(path: str, options: Options) -> tuple[list[str], list[Ledger]]:
    """Write a new book and its launcher.

    Return what to do with them, and last season's ledger if that has problems.
    """
    if Path(path).suffix.lower() != ".xlsx":
        raise InputError(f"cannot write {path}: a book's name must end in .xlsx")
    check_new(path)
    check_flags(options)
    ledgers = []
    if options.last_season is not None:
        season, ledger = read_league(options.last_season, Options())
        options, ledgers = carried_over(season, options), [ledger] if ledger.problems else []
        roster = final_roster(season, options)
    elif options.roster is not None:
        roster = given_roster(options)
    else:
        roster = unnamed_roster(options.teams or 0, options.bowlers or 0)
    plan, launcher = plan_of(roster, options), launcher_beside(path)
    with atomic(path, overwrite=False) as file:
        write_book(file, plan)
    steps = [*first_steps(path, plan), *weekly_steps(path, launcher, write_launcher(launcher))]
    doubts = ["Last season's book has problems, so check the averages that came from it:"]
    return steps + (doubts if ledgers else []), ledgers


def first_steps(path: str, plan: Plan) -> list[str]:
    """Return the lines that say what the new book holds, and what to type before week 1."""
    roster, options = plan.roster, plan.options
    size = f"{len(roster.teams)} teams of {roster.positions}, weeks 1 to {len(plan.weeks)}"
    lines = [f"{path}: a new book for {size}"]
    if options.last_season is not None:
        lines.append("Check Settings, and Roster, which has the teams and averages as they ended.")
    elif options.roster is not None:
        if "bowlers" not in options.stated:
            lines.append("That line-up is the roster's usual size; --bowlers N gives another.")
        lines.append("Check Settings, and each team's line-up on Roster.")
    else:
        lines.append(
            "Type the names on Teams and Roster, with any entering averages, and check Settings."
        )
    if options.handicap is None:
        lines.append("The league is scratch until Settings has a handicap, such as 90:220.")
    return lines


def weekly_steps(path: str, launcher: Path, has_launcher: bool) -> list[str]:
    """Return the lines that say how to post a week."""
    if has_launcher:
        lines = [f"Each week, type the games on Scores, save, and double-click {launcher}, or run:"]
    else:
        lines = [f"{launcher} exists already, and is left as it is, so no launcher is written."]
        lines.append("Each week, type the games on Scores, save, and run:")
    lines.append(f"  pinset post {as_argument(path, 'BOOK.xlsx')}")
    lines.append("The worksheet 'How to' covers absences, substitutes, forfeits and the rest.")
    return lines


def check_flags(options: Options) -> None:
    rosters = options.stated & {"roster", "last_season"}
    if len(rosters) > 1:
        raise InputError("--from and --roster each give the teams; leave one of them out")
    needed = ["weeks"] if rosters else ["teams", "bowlers", "weeks"]
    if missing := [f"--{name} N" for name in needed if name not in options.stated]:
        raise InputError(f"a new book needs {' and '.join(missing)}")


def carried_over(season: Season, options: Options) -> Options:
    """The flags over last season's settings, of which a blank one stays at its default."""
    names = {setting.field for setting in declared("start", SETTING)} - {"rolloff"}
    settings = {name: getattr(season.book.options, name) for name in names}
    games = usual(season.book.entries.group_by("week", "team").agg(pl.max("number"))["number"])
    return options.over(Options(**settings, games=games or None, stated=frozenset(names)))


def plan_of(roster: Roster, options: Options) -> Plan:
    weeks = options.weeks or 0
    games = USUAL_GAMES if options.games is None else options.games
    whole_from(1, LONGEST_SERIES).checked("games", games)
    if len(roster.teams) * roster.positions * weeks > MOST_ROWS:
        raise past_limit("the book", MOST_ROWS, "rows of scores", "start one for each division")
    options = with_usual_settings(options, roster.positions)
    check_settings(options, roster, weeks)
    rounds = cycle(round_robin(len(roster.teams)))
    return Plan(options, roster, games, [next(rounds) for _ in range(weeks)])


def with_usual_settings(options: Options, positions: int) -> Options:
    """The USBC's own defaults: a bye is earned, and half of a team is a legal line-up."""
    defaults = {"bye": "earn", "lineup": (positions + 1) // 2, "vacancy": options.vacancy_score}
    unstated: dict[str, Any] = {name: defaults[name] for name in defaults.keys() - options.stated}
    return replace(options, **unstated)


def check_settings(options: Options, roster: Roster, weeks: int) -> None:
    if options.lineup > roster.positions:
        raise InputError(
            f"with --lineup {options.lineup}, teams of {roster.positions} would forfeit every game"
        )
    for week in options.restart:
        whole_from(1, weeks).checked("each week of --restart", week)
    if options.first_night and options.first_night.year not in YEARS:
        raise InputError(f"--first-night must be in a year from {YEARS[0]} to {YEARS[-1]}")
    has_vacancy = any(each.name == VACANT for team in roster.teams for each in team.members)
    if has_vacancy and options.vacancy_score is None:
        raise InputError("a team is short, so give a vacancy's score with --vacancy N")


def round_robin(teams: int) -> list[list[Pair]]:
    """A round in which each team meets each other once, by the circle method.

    All stand in a circle, but for the last of an even number. Each week one of the circle meets
    that last team or has the bye, and the others meet across it. That puts each team twice on each
    pair of lanes, but would leave the last team on a pair of its own. So each week its match
    changes lanes with whichever match leaves the lanes most evenly used.

    >>> round_robin(3)
    [[(1, 2), (0, 3)], [(2, 0), (1, 3)], [(0, 1), (2, 3)]]
    """
    circle = teams if teams % 2 else teams - 1
    steps = range(1, circle // 2 + 1)
    weeks = [
        [*(((week + step) % circle, (week - step) % circle) for step in steps), (week, circle)]
        for week in range(circle)
    ]
    if teams % 2:
        return weeks
    visits = Counter(
        (team, lanes) for week in weeks for lanes, pair in enumerate(week[:-1]) for team in pair
    )
    end = len(steps)
    for week in weeks:
        crowding = [
            max(*(visits[team, lanes] for team in week[end]), *(visits[team, end] for team in pair))
            for lanes, pair in enumerate(week)
        ]
        _, _, lanes = min((most, visits[circle, at], at) for at, most in enumerate(crowding))
        if lanes != end:
            visits.subtract((team, lanes) for team in week[lanes])
            visits.update((team, end) for team in week[lanes])
        visits.update((team, lanes) for team in week[end])
        week[lanes], week[end] = week[end], week[lanes]
    return weeks
