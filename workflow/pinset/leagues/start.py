"""A new book: planning a league's roster, schedule and settings, and writing them as worksheets."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import accumulate, cycle
from pathlib import Path
from shlex import quote
from statistics import multimode
from string import ascii_uppercase
from textwrap import wrap
from typing import Any, BinaryIO, NamedTuple

from pinset.bowlers.forecast import LONGEST_SERIES
from pinset.bowling.rules import top_score
from pinset.files.atomic import atomic, check_new
from pinset.files.errors import InputError, past_limit, printable
from pinset.files.names import key, keys_of, listed
from pinset.files.worksheets import (
    PLAIN,
    Link,
    SheetColumn,
    Style,
    Value,
    Worksheet,
    from_text,
    open_workbook,
    width_for,
)
from pinset.games.settings import REPLACEMENT, read_roster
from pinset.leagues.book import BYE, NO_OPPONENT, PLACE
from pinset.options import FLAG, SETTING, Options, declared, whole_from
from pinset.recognition.words import ABSENCE, ABSENT_LETTERS

VACANT = "Vacant"
USUAL_GAMES = 3
MOST_ROWS = 100_000
"""Of scores. A spreadsheet grows slow with more formulas than these hold."""
YEARS = range(1901, 9990)
"""A season that starts in one of these has only dates that spreadsheets agree on."""


class Member(NamedTuple):
    name: str
    average: str | None = None
    group: str | None = None
    others: Sequence[str | None] = ()


class Team(NamedTuple):
    name: str
    members: list[Member]
    """The line-up in its order, and then any more."""


class Roster(NamedTuple):
    teams: list[Team]
    positions: int
    spares: Sequence[Member] = ()
    other_headings: Sequence[str] = ()


Pair = tuple[int, int]
"""Two teams, by their places on the roster, from 0. One past the last team is the bye."""


@dataclass(frozen=True)
class Plan:
    """All that a book holds."""

    options: Options
    roster: Roster
    games: int
    weeks: list[list[Pair]]
    """Each week's matches, from the lowest lanes up, and then any bye."""
    scores: Mapping[tuple[int, str], Sequence[Value]] = field(default_factory=dict)
    """Games already bowled, by week and bowler."""


def start_book(path: str, options: Options) -> str:
    """Write a new book, and say what to do with it."""
    if Path(path).suffix.lower() != ".xlsx":
        raise InputError(f"cannot write {path}: a book's name must end in .xlsx")
    check_new(path)
    plan = plan_of(options)
    with atomic(path, overwrite=False) as file:
        write_book(file, plan)
    return next_steps(path, plan)


def next_steps(path: str, plan: Plan) -> str:
    roster, options = plan.roster, plan.options
    size = f"{len(roster.teams)} teams of {roster.positions}, weeks 1 to {len(plan.weeks)}"
    lines = [f"{printable(path)}: a new book for {size}"]
    if options.roster is None:
        lines.append("Type the names and entering averages on Roster, and check Settings.")
    else:
        if "bowlers" not in options.stated:
            lines.append("That line-up is the roster's usual size; --bowlers N gives another.")
        lines.append("Check Settings, and Roster, where a team's first rows are its line-up.")
    if options.handicap is None:
        lines.append("The league is scratch until Settings has a handicap, such as 90:220.")
    lines.append("Each week, type the games on Scores, save, and run:")
    lines.append(f"  pinset league {printable(quote(path))} -o week.xlsx")
    lines.append("The worksheet 'How to' covers absences, substitutes, forfeits and the rest.")
    return "\n".join(lines)


# The plan


def plan_of(options: Options) -> Plan:
    needed = ["weeks"] if options.roster is not None else ["teams", "bowlers", "weeks"]
    if missing := [f"--{name} N" for name in needed if name not in options.stated]:
        raise InputError(f"a new book needs {' and '.join(missing)}")
    weeks = options.weeks or 0
    games = USUAL_GAMES if options.games is None else options.games
    whole_from(1, LONGEST_SERIES).checked("games", games)
    if options.roster is None:
        roster = unnamed_roster(options.teams or 0, options.bowlers or 0)
    else:
        roster = given_roster(options)
    if len(roster.teams) * roster.positions * weeks > MOST_ROWS:
        raise past_limit("the book", MOST_ROWS, "rows of scores", "start one for each division")
    options = with_usual_settings(options, roster.positions)
    check_settings(options, roster, weeks)
    rounds = cycle(round_robin(len(roster.teams)))
    return Plan(options, roster, games, [next(rounds) for _ in range(weeks)])


def with_usual_settings(options: Options, positions: int) -> Options:
    """The USBC's own defaults: a bye is earned, and half of a team is a legal line-up."""
    usual = {"bye": "earn", "lineup": (positions + 1) // 2, "vacancy": options.vacancy_score}
    unstated: dict[str, Any] = {name: usual[name] for name in usual.keys() - options.stated}
    return replace(options, **unstated)


def check_settings(options: Options, roster: Roster, weeks: int) -> None:
    if options.lineup > roster.positions:
        raise InputError(
            f"with --lineup {options.lineup}, teams of {roster.positions} would forfeit every game"
        )
    for week in options.restart:
        whole_from(1, weeks).checked("each week of restart", week)
    if options.first_night and options.first_night.year not in YEARS:
        raise InputError(f"--first-night must be in a year from {YEARS[0]} to {YEARS[-1]}")
    has_vacancy = any(Member(VACANT) in team.members for team in roster.teams)
    if has_vacancy and options.vacancy is None:
        raise InputError("a team is short, so give a vacancy's score with --vacancy N")


def unnamed_roster(teams: int, positions: int) -> Roster:
    def team(number: int) -> Team:
        letters = ascii_uppercase[:positions]
        return Team(f"Team {number}", [Member(f"Bowler {number}{letter}") for letter in letters])

    return Roster([team(number) for number in range(1, teams + 1)], positions)


def given_roster(options: Options) -> Roster:
    rows, table, _ = read_roster(options.roster, options)
    more = [name for name in rows.columns[7:] if key(name) not in map(key, REPLACEMENT)]
    # A past season's book has these columns, and its replacements must not happen again.
    if any(rows[name].str.strip_chars().ne("").any() for name in {*rows.columns[7:]} - {*more}):
        raise InputError(
            f"{table.source} has bowlers who were replaced; in a copy of it, remove those who "
            f"left, and empty the columns {listed(REPLACEMENT)}"
        )
    teams: dict[str, Team] = {}
    spares: list[Member] = []
    cells = rows.select("team", "bowler", "average", "group", *(rows[name] for name in more)).rows()
    for team_key, (team, name, average, group, *others) in zip(
        keys_of(rows["team"]), cells, strict=True
    ):
        if team and (re.match(NO_OPPONENT, team) or re.match(PLACE, team)):
            raise InputError(f"{table.source}: a schedule cannot have a team named {team!r}")
        members = teams.setdefault(team_key, Team(team, [])).members if team else spares
        if name:
            members.append(Member(name, average, group, others))

    sizes = [len(team.members) for team in teams.values()]
    kinds = {option.name: option.kind for option in declared("start", FLAG)}
    kinds["teams"].checked(f"the number of teams in {table.source}", len(teams))
    if options.teams not in (None, len(teams)):
        raise InputError(f"--teams is {options.teams}, but {table.source} has {len(teams)} teams")
    positions = options.bowlers or max(multimode(sizes))
    kinds["bowlers"].checked(f"without --bowlers, a team's size in {table.source}", positions)
    if 0 < max(sizes) < positions:
        raise InputError(
            f"--bowlers is {positions}, but no team in {table.source} has more than {max(sizes)}"
        )
    for _, members in teams.values():
        members += [Member(VACANT)] * (positions - len(members))
    return Roster(list(teams.values()), positions, spares, more)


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


# The worksheets


Cell = Value | Link

TEXT: Style = {"num_format": "@"}
"""Or else a spreadsheet takes a typed 90:220 for a time, and 1-2 for a date."""
CENTRED: Style = {"align": "center"}
DAY: Style = {"num_format": "yyyy-mm-dd", "align": "center"}
PROSE: Style = {"text_wrap": True, "valign": "top"}
HEADING: Style = {"bold": True, "bg_color": "#DDE5F0", "bottom": 1}
NAME_WIDTH, PROSE_WIDTH = 24, 80
"""In characters."""
LINE_HEIGHT = 16
"""In points."""
DAY_ZERO = date(1899, 12, 30)
"""A spreadsheet's dates count the days from this."""


def new_worksheet(book: Any, title: str, columns: Sequence[SheetColumn]) -> Worksheet:
    page = Worksheet(book, title, columns, HEADING)
    page.fit_to_paper()
    return page


def add_prose(page: Worksheet, cells: Sequence[Cell], prose: str) -> None:
    """LibreOffice does not heighten a row for text that wraps."""
    page.sheet.set_row(page.rows, LINE_HEIGHT * (len(wrap(prose, PROSE_WIDTH)) + 0.3))
    page.add([*cells, prose])


def write_book(file: BinaryIO, plan: Plan) -> None:
    with open_workbook(file) as book:
        write_scores(book, plan)
        write_roster(book, plan)
        write_schedule(book, plan)
        write_settings(book, plan.options)
        write_how_to(book)


def team_starts(roster: Roster) -> list[int]:
    """The row of the Roster at which each team begins."""
    return list(accumulate((len(team.members) for team in roster.teams[:-1]), initial=2))


def team_links(roster: Roster) -> list[Link]:
    rows = zip(team_starts(roster), roster.teams, strict=True)
    return [Link(f"=Roster!$A${row}", team.name) for row, team in rows]


def name_columns(roster: Roster) -> tuple[SheetColumn, SheetColumn]:
    teams = max(NAME_WIDTH, width_for(team.name for team in roster.teams))
    names = (member.name for team in roster.teams for member in team.members)
    bowlers = max(NAME_WIDTH, width_for(names))
    return SheetColumn("Team", teams, TEXT), SheetColumn("Bowler", bowlers, TEXT)


def bowler_link(name: str, roster_row: int, scores_row: int) -> Link:
    """Without a week to start from, a newcomer gets no row, and so none of the old scores."""
    bowler, newcomer, since = (f"Roster!${column}${roster_row}" for column in "BEF")
    is_replaced = f'AND({newcomer}<>"",ISNUMBER({since}),$A{scores_row}>={since})'
    return Link(f'=IF({is_replaced},{newcomer},{bowler})&""', name)


def game_rule(cell: str, top: int) -> str:
    """A score, a mark of absence, or a letter of absence before a score, as in a150."""
    marks = "|".join([*re.findall("[a-z]+", ABSENCE), *ABSENT_LETTERS])
    is_score = f"AND({cell}=INT({cell}),{cell}>=0,{cell}<={top})"
    is_mark = f'ISNUMBER(FIND("|"&LOWER(TRIM({cell}))&"|","|{marks}|"))'
    is_marked = f'ISNUMBER(FIND(LOWER(LEFT({cell})),"{"".join(ABSENT_LETTERS)}")+MID({cell},2,9))'
    return f"=IF(ISNUMBER({cell}),{is_score},OR({is_mark},{is_marked}))"


def write_scores(book: Any, plan: Plan) -> None:
    roster = plan.roster
    team_column, bowler_column = name_columns(roster)
    columns = [SheetColumn("Week", 7, CENTRED), team_column, SheetColumn("Position", 9, CENTRED)]
    columns += [
        bowler_column,
        *(SheetColumn(f"Game {n + 1}", 9, CENTRED) for n in range(plan.games)),
    ]
    page = new_worksheet(book, "Scores", columns)
    teams = list(zip(roster.teams, team_links(roster), team_starts(roster), strict=True))
    for week in range(1, len(plan.weeks) + 1):
        for number, (team, link, first_row) in enumerate(teams):
            shade = {"bg_color": "#F2F2F2"} if number % 2 else {}
            for place, member in enumerate(team.members[: roster.positions]):
                line = {} if place else {"top": 1 if number else 5}  # 5 is thick, for a new week
                bowler = bowler_link(member.name, first_row + place, page.rows + 1)
                games = plan.scores.get((week, member.name), ())
                page.add([week, link, place + 1, bowler, *games], {**shade, **line})
    top = top_score(plan.options.rules)
    advice = f"Type a whole number from 0 to {top}, or abs for an absence."
    rule = {"validate": "custom", "value": game_rule("E2", top), "error_message": advice}
    page.sheet.data_validation(1, 4, page.rows - 1, len(columns) - 1, rule)
    page.sheet.set_selection("E2")
    page.sheet.activate()


def write_roster(book: Any, plan: Plan) -> None:
    roster, (newcomer, since) = plan.roster, REPLACEMENT
    columns = [*name_columns(roster), SheetColumn("Entering average", 0, CENTRED)]
    columns += [SheetColumn("Group", 12, TEXT), SheetColumn(newcomer, NAME_WIDTH, TEXT)]
    columns += [SheetColumn(since, 0, CENTRED)]
    columns += [SheetColumn(printable(heading), 16, TEXT) for heading in roster.other_headings]
    page = new_worksheet(book, "Roster", columns)

    def add(team: Cell, member: Member, style: Style = PLAIN) -> None:
        average = from_text(member.average or "")
        page.add([team, member.name, average, member.group, None, None, *member.others], style)

    for team, link in zip(roster.teams, team_links(roster), strict=True):
        add(team.name, team.members[0], {"top": 1})
        for member in team.members[1:]:
            add(link, member)
    for number, member in enumerate(roster.spares):
        add(None, member, PLAIN if number else {"top": 1})
    advice = "Type the number of the newcomer's first week."
    rule = {"validate": "integer", "criteria": ">=", "value": 1, "error_message": advice}
    page.sheet.data_validation(1, 5, page.rows - 1, 5, rule)


def write_schedule(book: Any, plan: Plan) -> None:
    team_column, _ = name_columns(plan.roster)
    columns = [SheetColumn("Week", 7, CENTRED), SheetColumn("Date", 12, DAY)]
    columns += [SheetColumn("Lanes", 9, {**TEXT, **CENTRED}), team_column]
    page = new_worksheet(book, "Schedule", [*columns, team_column._replace(heading="Opponent")])
    teams, first_night = team_links(plan.roster), plan.options.first_night
    for week, pairs in enumerate(plan.weeks):
        for place, (team, opponent) in enumerate(pairs):
            # Each date follows from the one above, so that a night off moves all the rest.
            day: Cell = None
            if first_night:
                days = (first_night - DAY_ZERO).days + 7 * week
                formula = f"=B{page.rows}" if place else f"=B{page.rows}+7"
                day = Link(formula, days) if week or place else days
            lane = plan.options.first_lane + 2 * place
            match: list[Cell] = [None, teams[team], BYE]
            if opponent < len(teams):
                match = [f"{lane}-{lane + 1}", teams[team], teams[opponent]]
            page.add([week + 1, day, *match], PLAIN if place else {"top": 1})


def write_settings(book: Any, options: Options) -> None:
    widths = {"Setting": 16, "Value": 24, "Help": PROSE_WIDTH}
    columns = [SheetColumn(name, width, {**TEXT, **PROSE}) for name, width in widths.items()]
    page = new_worksheet(book, "Settings", columns)
    for setting in declared("start", SETTING):
        value = setting.as_written(getattr(options, setting.field))
        # A blank cell has pinset's default, and a book has no need of a config's quotes.
        words = setting.description.replace("; default:", "; if blank:")
        words = words.replace(" (in quotes in a config)", "")
        add_prose(page, [setting.name, value], words)


def write_how_to(book: Any) -> None:
    columns = [SheetColumn("Task", 26, PROSE), SheetColumn("What to do", PROSE_WIDTH, PROSE)]
    page = new_worksheet(book, "How to", columns)
    for task, words in HOW_TO.items():
        add_prose(page, [task], words)


HOW_TO = {
    "Before the first night": "On Roster, type each team's name in its first row, and each "
    "bowler's name and entering average. Type Vacant for an empty place. A Group, such as Women "
    "or Juniors, gets leaders of its own. Then check Settings against the league's rules.",
    "Each week": "On Scores, type the games as bowled, without handicap. Save the book, run "
    "pinset league BOOK.xlsx -o week.xlsx with this book's name, and print week.xlsx.",
    "An absence": "Type abs for each game that the bowler missed. Leave a vacancy's games blank.",
    "A substitute": "On Scores, type over that week's name, as in: Bowler Z (sub)",
    "A change in mid-series": "On Scores, insert a row below the bowler who left, with the same "
    "Week, Team and Position, and the name of the one who came in. Each row gets only the games "
    "that its bowler bowled; leave the others blank.",
    "A forfeit": "On Scores, type Forfeit over one of the team's names that week, and leave the "
    "games blank. A team with fewer bowlers than the setting lineup forfeits a game by itself.",
    "Bowling ahead": "Type the games in the rows of the week that they count for. They wait there "
    "until that week is bowled.",
    "Postponing a match": "Leave both teams' rows blank, and fill them in once it is bowled.",
    "A night off": "On Schedule, type the new date in the first row of the week that moves. If "
    "the book was started with a first night, the later dates follow.",
    "A position round": "On Schedule, type 1st, 2nd, 3rd and so on over that week's teams. Once "
    "it is bowled, type in the teams that met, so that mending an old score cannot change them.",
    "Renaming": "Change the name on Roster: a team's in its first row, a bowler's in their own. "
    "Every week follows, past weeks too, except where you typed a name yourself.",
    "Replacing a bowler": "Do not type over the name on Roster: that would give the old scores to "
    "the newcomer. In that row, fill in both Replaced by and From week. Then give the newcomer a "
    "row of their own at the bottom of Roster, with team, name and entering average. Fill a "
    "vacancy in the same way.",
    "Replacing a newcomer": "Replaced by works once for each place in a line-up. The next time, "
    "add the row at the bottom of Roster, and type the name on Scores in the weeks to come.",
    "Never sort the Roster": "Scores and Schedule point at its rows. Sorting or deleting them "
    "would give scores to the wrong bowlers.",
}
