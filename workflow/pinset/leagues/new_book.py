"""Writing a new book's worksheets.

A name or a date is typed once, and formulas repeat it. None points at another row: each looks up
a team's number, or the cells of its own row, so rows may be sorted, inserted and deleted.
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
from pinset.games.settings import ADJUSTMENTS, DATES, HOW_TO, TEAMS
from pinset.leagues.book import BYE
from pinset.leagues.new_roster import VACANT, Member, Roster
from pinset.options import SETTING, Options, declared
from pinset.recognition.words import ABSENCE, ABSENT_LETTERS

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


Cell = Value | Link

TEXT: Style = {"num_format": "@"}
"""Or else a spreadsheet takes a typed 90:220 for a time, and 1-2 for a date."""
CENTRED: Style = {"align": "center"}
DAY: Style = {"num_format": "yyyy-mm-dd", "align": "center"}
PROSE: Style = {"text_wrap": True, "valign": "top"}
HEADING: Style = {"bold": True, "bg_color": "#DDE5F0", "bottom": 1}
WEEK, DATE = SheetColumn("Week", 7, CENTRED), SheetColumn("Date", 12, DAY)
NAME_WIDTH, PROSE_WIDTH = 24, 80
"""In characters."""
LINE_HEIGHT = 16
"""In points."""
ROOM_ON_ROSTER = 500
"""The rows to spare that formulas search. Whole columns would make a spreadsheet slow."""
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
        write_teams(book, plan.roster)
        write_roster(book, plan.roster)
        write_schedule(book, plan)
        write_dates(book, plan.options)
        write_adjustments(book, plan.roster)
        write_settings(book, plan.options)
        write_how_to(book)


def team_links(roster: Roster) -> list[Link]:
    """A team whose row is deleted goes by its number."""
    return [
        Link(f'=IFERROR(VLOOKUP({number},{TEAMS}!$A:$B,2,FALSE),"Team {number}")', team.name)
        for number, team in enumerate(roster.teams, 1)
    ]


def name_columns(roster: Roster) -> tuple[SheetColumn, SheetColumn]:
    teams = max(NAME_WIDTH, width_for(team.name for team in roster.teams))
    names = (member.name for team in roster.teams for member in team.members)
    bowlers = max(NAME_WIDTH, width_for(names))
    return SheetColumn("Team", teams, TEXT), SheetColumn("Bowler", bowlers, TEXT)


def bowler_formula(row: int, games: int) -> str:
    """The one bowler who has this row's team and position in its week.

    If there are two it fails, and so it does if there is none and the row has games.
    """
    holds = (
        f'(RosterTeam=$B{row})*(RosterPosition=$C{row})*(RosterBowler<>"")'
        f'*(RosterFirst<=$A{row})*((RosterLast>=$A{row})+(RosterLast="")>0)'
    )
    cells = f"$E{row}:${ascii_uppercase[3 + games]}{row}"
    no_one = f'IF(COUNTA({cells})>0,NA(),"{VACANT}")'
    bowler = f"INDEX(Roster!$B:$B,SUMPRODUCT({holds}*ROW(RosterBowler)))"
    return f"=CHOOSE(SUMPRODUCT({holds})+1,{no_one},{bowler})"


def date_formula(row: int) -> str:
    """Week by week from the latest date that is given up to this row's week."""
    weeks, days, week = f"{DATES}!$A:$A", f"{DATES}!$B:$B", f"$A{row}"
    given = f'LARGE({weeks},COUNTIF({weeks},">"&{week})+1)'
    day = f"VLOOKUP({given},{DATES}!$A:$B,2,FALSE)+7*({week}-{given})"
    return f'=IFERROR(IF(COUNT({weeks})=COUNT({days}),{day},""),"")'


def game_rule(cell: str, top: int) -> str:
    """A score, a mark of absence, or a letter of absence before a score, as in a150."""
    marks = "|".join([*re.findall("[a-z]+", ABSENCE), *ABSENT_LETTERS])
    is_score = f"AND({cell}=INT({cell}),{cell}>=0,{cell}<={top})"
    is_mark = f'ISNUMBER(FIND("|"&LOWER(TRIM({cell}))&"|","|{marks}|"))'
    is_marked = f'ISNUMBER(FIND(LOWER(LEFT({cell})),"{"".join(ABSENT_LETTERS)}")+MID({cell},2,9))'
    return f"=IF(ISNUMBER({cell}),{is_score},OR({is_mark},{is_marked}))"


def allow_whole_numbers(page: Worksheet, first: int, last: int, least: int) -> None:
    """In these columns."""
    advice = f"Type a whole number from {least} up, or leave it blank."
    rule = {"validate": "integer", "criteria": ">=", "value": least, "error_message": advice}
    page.sheet.data_validation(1, first, MOST_ROWS, last, rule)


def write_scores(book: Any, plan: Plan) -> None:
    roster = plan.roster
    team_column, bowler_column = name_columns(roster)
    games = [SheetColumn(f"Game {n + 1}", 9, CENTRED) for n in range(plan.games)]
    columns = [WEEK, team_column, SheetColumn("Position", 9, CENTRED), bowler_column, *games]
    page = new_worksheet(book, "Scores", [*columns, SheetColumn("After week", 0, CENTRED)])
    teams = list(zip(roster.teams, team_links(roster), strict=True))
    for week in range(1, len(plan.weeks) + 1):
        for number, (team, link) in enumerate(teams):
            shade = {"bg_color": "#F2F2F2"} if number % 2 else {}
            for position in range(1, roster.positions + 1):
                line = {} if position > 1 else {"top": 1 if number else 5}  # 5 is thick
                name = team.bowler_at(position, week)
                bowler = Link(bowler_formula(page.rows + 1, plan.games), name)
                bowled = plan.scores.get((week, name), ())
                page.add([week, link, position, bowler, *bowled], {**shade, **line})
    top = top_score(plan.options.rules)
    advice = f"Type a whole number from 0 to {top}, or abs for an absence."
    rule = {"validate": "custom", "value": game_rule("E2", top), "error_message": advice}
    page.sheet.data_validation(1, 4, MOST_ROWS, len(columns) - 1, rule)
    allow_whole_numbers(page, len(columns), len(columns), 0)
    page.sheet.set_selection("E2")
    page.sheet.activate()


def write_teams(book: Any, roster: Roster) -> None:
    team_column, _ = name_columns(roster)
    page = new_worksheet(book, TEAMS, [SheetColumn("Number", 9, CENTRED), team_column])
    for number, team in enumerate(roster.teams, 1):
        page.add([number, team.name])


def write_roster(book: Any, roster: Roster) -> None:
    columns = [*name_columns(roster), SheetColumn("Entering average", 0, CENTRED)]
    columns += [SheetColumn("Group", 12, TEXT)]
    columns += [
        SheetColumn(name, 0, CENTRED) for name in ("Line-up position", "First week", "Last week")
    ]
    columns += [SheetColumn(printable(heading), 16, TEXT) for heading in roster.other_headings]
    page = new_worksheet(book, "Roster", columns)

    def add(team: Cell, each: Member) -> None:
        average, weeks = from_text(each.average or ""), [each.first_week, each.last_week]
        page.add([team, each.name, average, each.group, each.position, *weeks, *each.others])

    for team, link in zip(roster.teams, team_links(roster), strict=True):
        for member in team.members:
            add(link, member)
    for member in roster.spares:
        add("Subs", member)  # once sorted, a blank could be taken to be as the row above
    allow_whole_numbers(page, 4, 6, 1)
    # From the heading down, so that a row inserted at the top is inside.
    searched = {"Team": "A", "Bowler": "B", "Position": "E", "First": "F", "Last": "G"}
    for name, column in searched.items():
        cells = f"${column}$1:${column}${page.rows + ROOM_ON_ROSTER}"
        book.define_name(f"Roster{name}", f"=Roster!{cells}")


def write_schedule(book: Any, plan: Plan) -> None:
    team_column, _ = name_columns(plan.roster)
    columns = [WEEK, DATE, SheetColumn("Lanes", 9, {**TEXT, **CENTRED}), team_column]
    page = new_worksheet(book, "Schedule", [*columns, team_column._replace(heading="Opponent")])
    teams, first_night = team_links(plan.roster), plan.options.first_night
    for week, pairs in enumerate(plan.weeks):
        for place, (team, opponent) in enumerate(pairs):
            days = (first_night - DAY_ZERO).days + 7 * week if first_night else ""
            day = Link(date_formula(page.rows + 1), days)
            lane = plan.options.first_lane + 2 * place
            match: list[Cell] = [None, teams[team], BYE]
            if opponent < len(teams):
                match = [f"{lane}-{lane + 1}", teams[team], teams[opponent]]
            page.add([week + 1, day, *match], PLAIN if place else {"top": 1})


def write_dates(book: Any, options: Options) -> None:
    page = new_worksheet(book, DATES, [WEEK, DATE])
    page.add([1, (options.first_night - DAY_ZERO).days if options.first_night else None])


def write_adjustments(book: Any, roster: Roster) -> None:
    team_column, _ = name_columns(roster)
    points, reason = SheetColumn("Points", 9, CENTRED), SheetColumn("Reason", PROSE_WIDTH, TEXT)
    new_worksheet(book, ADJUSTMENTS.worksheet, [WEEK, team_column, points, reason])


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
