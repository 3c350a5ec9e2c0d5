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
from pinset.leagues.entries import usual
from pinset.leagues.launcher import launcher_beside, write_launcher
from pinset.leagues.new_book import Pair, Plan, write_book
from pinset.leagues.new_roster import VACANT, Roster, final_roster, given_roster, unnamed_roster
from pinset.leagues.season import Season
from pinset.leagues.tables import read_league
from pinset.option_values import whole_from
from pinset.options import SETTING, Options, declared

USUAL_GAMES = 3
MOST_ROWS = 100_000
"""The most rows of scores in a new book. With more formulas, a spreadsheet grows slow."""
YEARS = range(1901, 9990)
"""A season that starts in one of these has only dates that spreadsheets agree on."""


def start_book(path: str, options: Options) -> tuple[list[str], list[Ledger]]:
    """Write a new league's workbook at `path`, and beside it the launcher that posts its weeks.

    Return the lines that tell the user what to do next, and a list of ledgers to show. The list
    has last season's ledger if the book given with --from has problems, and is otherwise empty.
    """
    if Path(path).suffix.lower() != ".xlsx":
        raise InputError(f"cannot write {path}: a book's name must end in .xlsx")
    check_new(path)
    check_flags(options)
    ledgers = []
    if options.last_season is not None:
        season, ledger = read_league(options.last_season, Options())
        if ledger.problems:
            ledgers.append(ledger)
        options = carried_over(season, options)
        roster = final_roster(season, options)
    elif options.roster is not None:
        roster = given_roster(options)
    else:
        roster = unnamed_roster(options.teams or 0, options.bowlers or 0)
    plan = plan_of(roster, options)
    launcher = launcher_beside(path)
    with atomic(path, overwrite=False) as file:
        write_book(file, plan)
    has_launcher = write_launcher(launcher)
    steps = [*first_steps(path, plan), *weekly_steps(path, launcher, has_launcher)]
    if ledgers:
        steps.append("Last season's book has problems, so check the averages that came from it:")
    return steps, ledgers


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
    """Return the lines that tell the user how to post a week of the book at `path`.

    `has_launcher` is false if another file had the launcher's name, so that none was written.
    """
    if has_launcher:
        lines = [f"Each week, type the games on Scores, save, and double-click {launcher}, or run:"]
    else:
        lines = [f"{launcher} exists already, and is left as it is, so no launcher is written."]
        lines.append("Each week, type the games on Scores, save, and run:")
    lines.append(f"  pinset post {as_argument(path, 'BOOK.xlsx')}")
    lines.append("The worksheet 'How to' covers absences, substitutes, forfeits and the rest.")
    return lines


def check_flags(options: Options) -> None:
    """Refuse the flags of `pinset start` if they give the teams twice, or leave out a size.

    --from and --roster each give the teams, so only one is allowed. --weeks is always needed. With
    neither --from nor --roster, --teams and --bowlers are needed too.
    """
    rosters = options.stated & {"roster", "last_season"}
    if len(rosters) > 1:
        raise InputError("--from and --roster each give the teams; leave one of them out")
    needed = ["weeks"] if rosters else ["teams", "bowlers", "weeks"]
    missing = [f"--{name} N" for name in needed if name not in options.stated]
    if missing:
        raise InputError(f"a new book needs {' and '.join(missing)}")


def carried_over(season: Season, options: Options) -> Options:
    """Return the options for a new season: last season's settings, except where a flag is given.

    The number of games a night is last season's usual one. A setting that was blank stays at
    pinset's default, and the weeks of roll-offs are not carried over.
    """
    names = {setting.field for setting in declared("start", SETTING)} - {"rolloff"}
    settings = {name: getattr(season.book.options, name) for name in names}
    games = usual(season.book.entries.group_by("week", "team").agg(pl.max("number"))["number"])
    return options.over(Options(**settings, games=games or None, stated=frozenset(names)))


def plan_of(roster: Roster, options: Options) -> Plan:
    """Return all that a new book will hold: its settings, roster, games a night and schedule.

    The schedule is a round robin, repeated until it fills the weeks. Refuse a book that would be
    too large, or whose settings do not fit its roster.
    """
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
    """Return the options with a new book's defaults for the settings that the user did not state.

    Two defaults follow the USBC's rules. A team with a bye must earn its points. Half of a team's
    `positions`, rounded up, is a legal line-up, so a team of 5 needs 3 bowlers. The vacancy's score
    is filled in too, so that the book shows it.
    """
    defaults = {"bye": "earn", "lineup": (positions + 1) // 2, "vacancy": options.vacancy_score}
    unstated: dict[str, Any] = {name: defaults[name] for name in defaults.keys() - options.stated}
    return replace(options, **unstated)


def check_settings(options: Options, roster: Roster, weeks: int) -> None:
    """Refuse settings that cannot work for this roster in a season of so many weeks."""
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
    """Return the weeks of a round in which each team meets every other team once.

    The teams are numbered from 0, and each week lists its matches from the lowest lanes up. With
    an odd number of teams, a week's last pair is a bye, against the number `teams`.

    The pairs come from the circle method. An odd number of teams stand in a circle: with 8 teams,
    the last stays outside it. Each week the next team round the circle meets that outsider, or has
    the bye if there is none. The others meet across the circle.

    >>> round_robin(3)
    [[(1, 2), (0, 3)], [(2, 0), (1, 3)], [(0, 1), (2, 3)]]
    """
    has_bye = teams % 2 == 1
    circle = teams if has_bye else teams - 1
    weeks = []
    for week in range(circle):
        steps = range(1, circle // 2 + 1)
        across = [((week + step) % circle, (week - step) % circle) for step in steps]
        weeks.append([*across, (week, circle)])
    return weeks if has_bye else with_lanes_shared(weeks, last_team=circle)


def with_lanes_shared(weeks: list[list[Pair]], last_team: int) -> list[list[Pair]]:
    """Return a round robin's weeks, reordered so that `last_team` moves from lane to lane.

    Each week lists its matches from the lowest lanes up. In the `weeks` given, every other team
    bowls at most twice on each pair of lanes, but `last_team` is always on the highest. So each
    week its match swaps lanes with whichever match leaves the lanes most evenly used.
    """
    visits: Counter[tuple[int, int]] = Counter()  # by team and pair of lanes
    for week in weeks:
        for lanes, pair in enumerate(week[:-1]):
            visits.update((team, lanes) for team in pair)

    shared = []
    for week in weeks:
        end = len(week) - 1
        # Try each pair of lanes for the swap. Judge it first by the most visits that any team in
        # the swap has to its new lanes, and then by the last team's own visits there.
        crowding = {}
        for lanes, pair in enumerate(week):
            moving_in = [visits[team, lanes] for team in week[end]]
            moving_out = [visits[team, end] for team in pair]
            crowding[lanes] = (max(moving_in + moving_out), visits[last_team, lanes])
        best = min(crowding, key=crowding.__getitem__)
        if best != end:
            visits.subtract((team, best) for team in week[best])
            visits.update((team, end) for team in week[best])
        visits.update((team, best) for team in week[end])
        swapped = list(week)
        swapped[best], swapped[end] = week[end], week[best]
        shared.append(swapped)
    return shared
