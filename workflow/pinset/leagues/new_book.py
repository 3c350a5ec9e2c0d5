"""Writing the worksheets of a new book, which is the workbook that `pinset start` makes.

A name or a date is typed once, and formulas repeat it. None points at another row: each looks up
a team's number, or the cells of its own row, so rows may be sorted, inserted and deleted.

Start with `write_book`. An argument `book` here is an open workbook of XlsxWriter's.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from string import ascii_uppercase
from textwrap import wrap
from typing import Any, BinaryIO

from pinset.bowling.rules import top_score
from pinset.errors import printable
from pinset.files.worksheets import (
    BOLD,
    MOST_ROWS,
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
from pinset.games.forms import ADJUSTMENTS
from pinset.games.settings import DATES, HOW_TO, TEAMS
from pinset.leagues.new_roster import VACANT, Member, Roster
from pinset.leagues.schedule import BYE
from pinset.options import SETTING, Options, declared
from pinset.recognition.words import ABSENCE, ABSENT_LETTERS

Pair = tuple[int, int]
"""Two teams, by their places on the roster, from 0. One past the last team is the bye."""


@dataclass(frozen=True)
class Plan:
    """All that a new book will hold: its settings, roster, games a night, and schedule."""

    options: Options
    roster: Roster
    games: int
    weeks: list[list[Pair]]
    """Each week's matches, from the lowest lanes up, and then any bye."""
    scores: Mapping[tuple[int, str], Sequence[Value]] = field(default_factory=dict)
    """Games already bowled, by week and bowler."""


Cell = Value | Link

TEXT: Style = {"num_format": "@"}
"""The style of a cell that stays text.

Without it, a spreadsheet takes a typed 90:220 for a time, and 1-2 for a date.
"""
CENTRED: Style = {"align": "center"}
DAY: Style = {"num_format": "yyyy-mm-dd", "align": "center"}
PROSE: Style = {"text_wrap": True, "valign": "top"}
HEADING: Style = {"bold": True, "bg_color": "#DDE5F0", "bottom": 1}
WEEK = SheetColumn("Week", 7, CENTRED)
DATE = SheetColumn("Date", 12, DAY)
NAME_WIDTH = 24
"""The least width of a column of names, in characters."""
PROSE_WIDTH = 80
"""The width of a column of sentences, in characters."""
LINE_HEIGHT = 16
"""The height of a line of text, in points."""
THIN_LINE = 1
THICK_LINE = 5
"""XlsxWriter's numbers for these two styles of border."""
ROOM_ON_ROSTER = 500
"""How many rows below the roster formulas search. Whole columns would make a spreadsheet slow."""
DAY_ZERO = date(1899, 12, 30)
"""A spreadsheet's dates count the days from this."""


def new_worksheet(book: Any, title: str, columns: Sequence[SheetColumn]) -> Worksheet:
    """Add a worksheet with a row of headings to the workbook, set to fit paper, and return it."""
    page = Worksheet(book, title, columns, HEADING)
    page.fit_to_paper()
    return page


def add_prose(page: Worksheet, cells: Sequence[Cell], prose: str) -> None:
    """Add a row of `cells` and then a cell of `prose`, and make the row tall enough for the prose.

    The height is set here because LibreOffice does not heighten a row for text that wraps.
    """
    page.sheet.set_row(page.rows, LINE_HEIGHT * (len(wrap(prose, PROSE_WIDTH)) + 0.3))
    page.add([*cells, prose])


def write_book(file: BinaryIO, plan: Plan) -> None:
    """Write a league's new workbook to an open file, with every worksheet that the plan needs."""
    with open_workbook(file) as book:
        write_scores(book, plan)
        write_teams(book, plan.roster)
        write_roster(book, plan.roster)
        write_schedule(book, plan)
        write_dates(book, plan.options)
        write_adjustments(book, plan.roster)
        write_settings(book, plan.options)
        write_how_to(book)


def team_links(roster: Roster) -> list[Link]:
    """Return a cell for each team, whose formula looks up the team's name on the worksheet Teams.

    A `Link` is a formula with the value that it shows at first. This one finds the name by the
    team's number, so a name that is changed on Teams changes in the whole book. If its row there is
    deleted, the team goes by its number, as in Team 3.
    """
    return [
        Link(f'=IFERROR(VLOOKUP({number},{TEAMS}!$A:$B,2,FALSE),"Team {number}")', team.name)
        for number, team in enumerate(roster.teams, 1)
    ]


def name_columns(roster: Roster) -> tuple[SheetColumn, SheetColumn]:
    """Return the columns Team and Bowler, each wide enough for the roster's longest name."""
    teams = max(NAME_WIDTH, width_for(team.name for team in roster.teams))
    names = (member.name for team in roster.teams for member in team.members)
    bowlers = max(NAME_WIDTH, width_for(names))
    return SheetColumn("Team", teams, TEXT), SheetColumn("Bowler", bowlers, TEXT)


def bowler_formula(row: int, games: int) -> str:
    """Return the formula for the bowler's name in a row of the worksheet Scores.

    `row` is counted from 1, and has cells for so many `games`. The formula finds the one bowler on
    Roster who has the row's team and position in its week. If there is none, it gives Vacant, or an
    error if the row has games. If there are two, it gives an error.
    """
    # On Scores, column A is the week, B the team and C the position. The games start in E.
    # `holds` is 1 for each row of Roster that fits, and 0 for the rest: `*` is and, and `+` is or.
    # RosterTeam and the like are names that `write_roster` gives to that worksheet's columns.
    holds = (
        f'(RosterTeam=$B{row})*(RosterPosition=$C{row})*(RosterBowler<>"")'
        f'*(RosterFirst<=$A{row})*((RosterLast>=$A{row})+(RosterLast="")>0)'
    )
    cells = f"$E{row}:${ascii_uppercase[3 + games]}{row}"
    no_one = f'IF(COUNTA({cells})>0,NA(),"{VACANT}")'
    bowler = f"INDEX(Roster!$B:$B,SUMPRODUCT({holds}*ROW(RosterBowler)))"
    return f"=CHOOSE(SUMPRODUCT({holds})+1,{no_one},{bowler})"


def date_formula(row: int) -> str:
    """Return the formula for the date in a row of the worksheet Schedule, counted from 1.

    It finds the latest week on the worksheet Dates that is not after this row's week, and adds
    seven days for each week since. It is blank unless each week on Dates has a date.
    """
    weeks = f"{DATES}!$A:$A"
    days = f"{DATES}!$B:$B"
    week = f"$A{row}"
    # If n of the weeks on Dates are later than this one, the (n + 1)th largest is the one to use.
    given = f'LARGE({weeks},COUNTIF({weeks},">"&{week})+1)'
    day = f"VLOOKUP({given},{DATES}!$A:$B,2,FALSE)+7*({week}-{given})"
    return f'=IFERROR(IF(COUNT({weeks})=COUNT({days}),{day},""),"")'


def game_rule(cell: str, top: int) -> str:
    """Return the formula with which a spreadsheet checks what is typed as a game in a cell, as E2.

    It allows a whole score from 0 to `top`, a word for an absence such as abs, or a letter of
    absence before a score, as in a150.
    """
    marks = "|".join([*re.findall("[a-z]+", ABSENCE), *ABSENT_LETTERS])
    is_score = f"AND({cell}=INT({cell}),{cell}>=0,{cell}<={top})"
    is_mark = f'ISNUMBER(FIND("|"&LOWER(TRIM({cell}))&"|","|{marks}|"))'
    is_marked = f'ISNUMBER(FIND(LOWER(LEFT({cell})),"{"".join(ABSENT_LETTERS)}")+MID({cell},2,9))'
    return f"=IF(ISNUMBER({cell}),{is_score},OR({is_mark},{is_marked}))"


def allow_whole_numbers(page: Worksheet, first: int, last: int, least: int) -> None:
    """Make the spreadsheet accept only whole numbers from `least` up in some of a page's columns.

    They are the columns `first` to `last`, counted from 0, below their headings.
    """
    advice = f"Type a whole number from {least} up, or leave it blank."
    rule = {"validate": "integer", "criteria": ">=", "value": least, "error_message": advice}
    page.sheet.data_validation(1, first, MOST_ROWS, last, rule)


def write_scores(book: Any, plan: Plan) -> None:
    """Add the worksheet Scores, with a row for each position of each team in each week.

    Formulas give the names, and the games are left to type. The book opens at the first game.
    """
    team_column, bowler_column = name_columns(plan.roster)
    games = [SheetColumn(f"Game {n + 1}", 9, CENTRED) for n in range(plan.games)]
    columns = [WEEK, team_column, SheetColumn("Position", 9, CENTRED), bowler_column, *games]
    page = new_worksheet(book, "Scores", [*columns, SheetColumn("After week", 0, CENTRED)])
    for week in range(1, len(plan.weeks) + 1):
        add_week_of_scores(page, plan, week)
    top = top_score(plan.options.rules)
    advice = f"Type a whole number from 0 to {top}, or abs for an absence."
    rule = {"validate": "custom", "value": game_rule("E2", top), "error_message": advice}
    first_game = len(columns) - len(games)
    after_week = len(columns)
    page.sheet.data_validation(1, first_game, MOST_ROWS, after_week - 1, rule)
    allow_whole_numbers(page, first=after_week, last=after_week, least=0)
    page.sheet.set_selection("E2")
    page.sheet.activate()


def add_week_of_scores(page: Worksheet, plan: Plan, week: int) -> None:
    """Add one week's rows to the worksheet Scores: one for each position of each team.

    `week` is counted from 1. A thick line starts the week, a thin line starts each later team, and
    every second team's rows are shaded.
    """
    roster = plan.roster
    for number, (team, link) in enumerate(zip(roster.teams, team_links(roster), strict=True)):
        shade = {"bg_color": "#F2F2F2"} if number % 2 else {}
        line_above_team = {"top": THIN_LINE if number else THICK_LINE}
        for position in range(1, roster.positions + 1):
            line = line_above_team if position == 1 else {}
            name = team.bowler_at(position, week)
            bowler = Link(bowler_formula(page.rows + 1, plan.games), name)
            bowled = plan.scores.get((week, name), ())
            page.add([week, link, position, bowler, *bowled], {**shade, **line})


def write_teams(book: Any, roster: Roster) -> None:
    """Add the worksheet Teams, where each team's name is typed once beside its number."""
    team_column, _ = name_columns(roster)
    page = new_worksheet(book, TEAMS, [SheetColumn("Number", 9, CENTRED), team_column])
    for number, team in enumerate(roster.teams, 1):
        page.add([number, team.name])


def write_roster(book: Any, roster: Roster) -> None:
    """Add the worksheet Roster, and name its columns for the formulas on Scores to search."""
    columns = [*name_columns(roster), SheetColumn("Entering average", 0, CENTRED)]
    columns += [SheetColumn("Group", 12, TEXT)]
    columns += [
        SheetColumn(name, 0, CENTRED) for name in ("Line-up position", "First week", "Last week")
    ]
    columns += [SheetColumn(printable(heading), 16, TEXT) for heading in roster.other_headings]
    page = new_worksheet(book, "Roster", columns)

    def add(team: Cell, each: Member) -> None:
        """Add one bowler's row to the worksheet, with `team` as its first cell."""
        average = from_text(each.average or "")
        weeks = [each.first_week, each.last_week]
        page.add([team, each.name, average, each.group, each.position, *weeks, *each.others])

    for team, link in zip(roster.teams, team_links(roster), strict=True):
        for member in team.members:
            add(link, member)
    for member in roster.spares:
        add("Subs", member)  # once sorted, a blank could be taken to be as the row above
    allow_whole_numbers(page, first=4, last=6, least=1)  # the position and the two weeks
    # From the heading down, so that a row inserted at the top is inside.
    searched = {"Team": "A", "Bowler": "B", "Position": "E", "First": "F", "Last": "G"}
    for name, column in searched.items():
        cells = f"${column}$1:${column}${page.rows + ROOM_ON_ROSTER}"
        book.define_name(f"Roster{name}", f"=Roster!{cells}")


def write_schedule(book: Any, plan: Plan) -> None:
    """Add the worksheet Schedule, with a row for each match or bye, and its date and lanes."""
    team_column, _ = name_columns(plan.roster)
    columns = [WEEK, DATE, SheetColumn("Lanes", 9, {**TEXT, **CENTRED}), team_column]
    page = new_worksheet(book, "Schedule", [*columns, team_column._replace(heading="Opponent")])
    teams = team_links(plan.roster)
    first_night = plan.options.first_night
    for week, pairs in enumerate(plan.weeks):
        for place, (team, opponent) in enumerate(pairs):
            days = (first_night - DAY_ZERO).days + 7 * week if first_night else ""
            day = Link(date_formula(page.rows + 1), days)
            lane = plan.options.first_lane + 2 * place
            match: list[Cell] = [None, teams[team], BYE]
            if opponent < len(teams):
                match = [f"{lane}-{lane + 1}", teams[team], teams[opponent]]
            page.add([week + 1, day, *match], PLAIN if place else {"top": THIN_LINE})


def write_dates(book: Any, options: Options) -> None:
    """Add the worksheet Dates, with the date of week 1, from which the schedule's dates follow."""
    page = new_worksheet(book, DATES, [WEEK, DATE])
    page.add([1, (options.first_night - DAY_ZERO).days if options.first_night else None])


def write_adjustments(book: Any, roster: Roster) -> None:
    """Add the worksheet Adjustments, empty but for its headings, for points to give or take."""
    team_column, _ = name_columns(roster)
    points = SheetColumn("Points", 9, CENTRED)
    reason = SheetColumn("Reason", PROSE_WIDTH, TEXT)
    new_worksheet(book, ADJUSTMENTS.worksheet, [WEEK, team_column, points, reason])


def write_settings(book: Any, options: Options) -> None:
    """Add the worksheet Settings, with each of the league's settings, its value and its help."""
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
    """Add the worksheet How to, which tells the secretary what to do for each of the `TASKS`."""
    columns = [SheetColumn("Task", 26, PROSE), SheetColumn("What to do", PROSE_WIDTH, PROSE)]
    page = new_worksheet(book, HOW_TO, columns)
    for task, words in TASKS.items():
        prose, *commands = words.split("\n")
        add_prose(page, [task], prose)
        for command in commands:  # in a cell of its own, to be copied whole
            page.add([None, command], BOLD)


TASKS = {
    "To post a week": "Save the book, and double-click the launcher beside it, which has the "
    "book's name and then -post. It writes BOOK-posted.xlsx to print and BOOK-posted.html to "
    "share, and opens that page. Its window lists what has changed in the weeks already posted.",
    "Before the first night": "Type the teams' names on Teams, and the bowlers' on Roster, with "
    "any entering averages. Type Vacant for an empty place. A Group, such as Women, gets leaders "
    "of its own. Then check Settings against the league's rules.",
    "Each week": "On Scores, type the games as bowled, without handicap. Type abs for each game "
    "that a bowler missed, and leave a vacancy's games blank.",
    "If nothing is posted": "The window lists each problem, with its row. Mend them, save, and "
    "double-click again. Close last week's posting first, if it is still open.",
    "With no launcher": "Copy another book's launcher, and name it after this book. If you rename "
    "or move the book, do the same to its launcher and its posted files. Or run this with the "
    "book's name, in double quotes if it has spaces.\n"
    "pinset post BOOK.xlsx",
    "A substitute": "On Scores, type over that week's name, as in: Bowler Z (sub). For an "
    "entering average, give them a row on Roster, with Subs as the team.",
    "A change in mid-series": "On Scores, insert a row with the same Week, Team and Position, and "
    "the name of the one who came in. Each row gets only the games that its bowler bowled.",
    "A forfeit": "On Scores, type Forfeit over one of the team's names, and leave the games blank.",
    "A make-up": "Leave the postponed match blank. Once it is bowled, type the games in the rows "
    "of its own week. On one row of each team, type under After week the last league night before "
    "they were bowled.",
    "A pre-bowl": "Type the games in the week that they count for. On each row that was bowled "
    "ahead, After week is the last league night before then, or 0 before the first. If team-mates "
    "bowl on the night, type that week's own number under After week on their rows.",
    "A line-up change": "On Roster, give the bowler who leaves a Last week. Add a row for the "
    "newcomer, with Team, Bowler, the same Line-up position, and First week. A bowler who changes "
    "team or position gets a new row too. To fill a vacancy, type over Vacant, and give a First "
    "week. Never type over a bowler: the old games would go to the new name.",
    "A team withdraws": "On Roster, give each of its bowlers a Last week. After that its "
    "opponents have byes.",
    "A team joins late": "On Roster, give each of its bowlers a First week. If the book lacks the "
    "team, also type its name over Bye on Schedule. Then on Scores, copy another team's blank "
    "rows to the bottom, and type its name in them.",
    "A night off": "On Dates, add a row with the week that moves and its new date. Later weeks "
    "follow.",
    "A position round": "On Schedule, type 1st, 2nd, 3rd and so on over that week's teams. "
    "If a mended score would pair a bowled round anew, pinset gives the posted pairs to type.",
    "A protest or a penalty": "On Adjustments, add a row with the Week, the Team, the Points, "
    "which may be negative, and the Reason, which the league will see. The points of a season "
    "that began elsewhere come in the same way, as week 0.",
    "A tie for first": "It stands until a roll-off. On Scores, copy a week's rows of the tied "
    "teams to the bottom, give them the week after the schedule's last, and type the games. On "
    "Settings, type that week beside rolloff. In mid-season, give it an After week too.",
    "Mending a name": "Change it on Teams or Roster, and wherever else you typed it.",
    "An error for a name": "Roster has two bowlers for that team, position and week, or it has "
    "none and the row has games. Mend Roster, where a bowler who has left must keep their row.",
    "Next season": "Run this with the books' names and the number of weeks. It takes the settings, "
    "and the teams and averages as they ended.\n"
    "pinset start NEW.xlsx --from BOOK.xlsx --weeks 30",
}
"""What to do for each task. A line after the first is a command to copy."""
