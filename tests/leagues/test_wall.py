"""The sheet for the wall, as read back from the workbook."""

import html
import io
import random
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from seasons import as_csv

SCORES = "Week,Team,Bowler,Game 1,Game 2\n1,Team 1,Bowler A,150,161\n1,Team 2,Bowler B,200,100\n"
ROSTER = "Team,Bowler,Entering average\nTeam 1,Bowler A,140\nTeam 2,Bowler B,150\n"
SCHEDULE = """Week,Date,Lanes,Team,Opponent
1,2026-09-08,1-2,Team 1,Team 2
2,2026-09-15,3-4,Team 2,Team 1
"""
USUAL_ROW = 15
LETTER_POINTS, A4_PIXELS, PIXELS_A_CHARACTER = 11 * 72, 8.27 * 96, 7


@pytest.fixture
def post(pinset):
    """The workbook of a small league. A file given as None is left out.

    Its layout takes long to load, and comes only `with_layout`.
    """

    def run(*flags, scores=SCORES, roster=ROSTER, schedule=SCHEDULE, with_layout=False):
        Path("scores.csv").write_text(scores)
        for name, text in {"roster": roster, "schedule": schedule}.items():
            if text:
                Path(f"{name}.csv").write_text(text)
                flags += (f"--{name}", f"{name}.csv")
        run = pinset("league", "scores.csv", *flags, "-o", "week.xlsx")
        assert run.status == 0, run.err
        posted = io.BytesIO(Path("week.xlsx").read_bytes())
        return openpyxl.load_workbook(posted, read_only=not with_layout)

    return run


def lines(book):
    """Each row of the wall, with its cells between bars."""
    rows = book["wall"].iter_rows(values_only=True)
    return ["|".join(str(cell) for cell in row if cell is not None) for row in rows]


def test_the_wall_says_in_words_what_the_bowlers_want_to_know(post):
    book = post("--handicap", "100:200", "--title", "Tuesday Pairs", with_layout=True)
    assert book.sheetnames[:5] == ["standings", "matches", "bowlers", "leaders", "odds"]
    assert book.sheetnames[-1] == book.active.title == "wall"
    assert [sheet.title for sheet in book if sheet.sheet_view.tabSelected] == ["wall"]
    wall = lines(book)
    expected = [
        "Tuesday Pairs",
        "Week 1, 8 September 2026",
        "Standings after week 1",
        "1|Team 1|2|1|1|1|431|311|155|161|311",
        "2|Team 2|1|2|1|1|400|300|150|200|300",
        "Results of week 1, 8 September 2026, with handicap",
        "Team|Game 1|Game 2|Series|Points|Opponent|Game 1|Game 2|Series|Points",
        "Team 1|210|221|431|2|Team 2|250|150|400|1",
        "Lanes for week 2, 15 September 2026",
        "3-4|Team 2|Team 1",
        "Averages, and next week's handicaps",
        "Team 1|Games|Pins|Average|Handicap|High game|High series|Games of week 1",
        "Bowler A|2|311|140*|60|161|311|150  161",
        "Bowler B|2|300|150|50|200|300|200  100",
        "Leaders",
        "High game|200  Bowler B|161  Bowler A",
    ]
    assert [line for line in wall if line in expected] == expected
    assert not [line for line in wall if "_" in line]


def test_a_new_book_shows_the_first_lanes_and_the_entering_averages(post):
    wall = lines(post("--handicap", "100:200", scores=re.sub(r",\d+,\d+\n", ",,\n", SCORES)))
    assert wall[1] == "Before the first night"
    assert {"1-2|Team 1|Team 2", "Bowler A|0|0|140*|60", "Bowler B|0|0|150*|50"} <= set(wall)
    assert not [line for line in wall if line.startswith(("Results", "Leaders"))]


def test_a_scratch_league_has_no_word_of_handicaps(post):
    wall = lines(post())
    assert "Team 1|150|161|311|2|Team 2|200|100|300|1" in wall
    assert "handicap" not in "".join(wall).lower()


def test_the_last_week_has_no_word_of_a_next(post):
    wall = "\n".join(lines(post("--handicap", "100:200", schedule=SCHEDULE.rsplit("2,2026")[0])))
    assert "Final averages and handicaps" in wall
    assert "Lanes" not in wall


def test_a_column_of_opponents_does_not_end_the_season(post):
    scores = "Week,Team,Opponent,Bowler,Game 1\n1,T,U,Bowler A,150\n1,U,T,Bowler B,200\n"
    wall = lines(post("--handicap", "100:200", scores=scores, roster=None, schedule=None))
    assert "Averages, and next week's handicaps" in wall


def test_a_recorded_handicap_is_not_called_next_weeks(post):
    scores = "Week,Team,Bowler,Handicap,Game 1\n1,Team 1,Bowler A,31,150\n1,Team 2,Bowler B,9,200\n"
    wall = "\n".join(lines(post(scores=scores)))
    assert "Team 1|Games|Pins|Average|Last handicap" in wall
    assert "Bowler A|1|150|150|31" in wall
    assert "--" not in wall


def test_without_a_schedule_there_are_pins_and_no_points(post):
    wall = "\n".join(lines(post(schedule=None)))
    assert "Team|Game 1|Game 2|Series\nTeam 1|150|161|311\n" in wall
    assert "Points" not in wall


def test_without_teams_there_are_averages_and_leaders(post):
    wall = lines(post(scores=re.sub("Team[ 12]*,", "", SCORES), roster=None, schedule=None))
    assert {"Bowler A|2|311|155|161|311|150  161", "Bowler B|2|300|150|200|300|200  100"} <= {*wall}
    assert "Leaders" in wall
    assert "Standings" not in "".join(wall)


def test_the_known_season_shows_its_part_its_bye_its_substitutes_and_its_groups(post, data):
    files = {
        name: (data / f"season/{name}.csv").read_text() for name in ("scores", "roster", "schedule")
    }
    wall = lines(post("--restart", 5, **files))
    assert {"Leaders: Women", "Leaders: Men", "Team leaders"} <= set(wall) and "part 2" in wall[3]
    assert sum(line.endswith("|Bye") for line in wall) == 1
    spares = [number for number, line in enumerate(wall) if "Spare" in line]
    assert spares[0] == wall.index("Substitutes") + 2


def test_users_text_stays_text_and_a_long_name_gets_more_lines(post):
    long = "Bowler B of the Very Long and Double-Barrelled Name"

    def renamed(text):
        return text.replace("Bowler A", "=1+1").replace("Bowler B", long)

    sheet = post(
        "--title", "{=A1} &P", scores=renamed(SCORES), roster=renamed(ROSTER), with_layout=True
    )["wall"]
    cells = {cell.value: cell for row in sheet.iter_rows() for cell in row}
    assert cells["=1+1"].data_type == cells["{=A1} &P"].data_type == "s"
    assert "&&P" in sheet.oddFooter.left.text
    assert cells[long].alignment.wrap_text
    assert sheet.row_dimensions[cells[long].row].height >= 2 * cells[long].font.size


def test_the_same_league_gives_the_same_bytes(post):
    post()
    first = Path("week.xlsx").read_bytes()
    post()
    assert Path("week.xlsx").read_bytes() == first


@pytest.mark.parametrize(("teams", "most_pages"), [(20, 4), (70, 12)])
def test_every_page_fits_a4_and_letter_and_no_roster_is_split(post, teams, most_pages):
    rng, names = random.Random(0), [f"Team {n}" for n in range(teams)]
    roster = [[team, f"{team}{seat}", 150, seat in "AB"] for team in names for seat in "ABCD"]
    scores = [[1, team, name, *rng.sample(range(99, 250), 3)] for team, name, *_ in roster]
    schedule = [[week, n, *names[n : n + 2]] for week in (1, 2) for n in range(0, teams, 2)]
    book = post(
        *("--handicap", "90:220"),
        scores=as_csv("Week,Team,Bowler,Game 1,Game 2,Game 3", scores),
        roster=as_csv("Team,Bowler,Entering average,Group", roster),
        schedule=as_csv("Week,Lanes,Team,Opponent", schedule),
        with_layout=True,
    )
    sheet, wall = book["wall"], lines(book)
    margins, breaks = sheet.page_margins, [each.id for each in sheet.row_breaks.brk]
    assert sheet.page_setup.orientation != "landscape"
    width = sum(c.width * (c.max - c.min + 1) for c in sheet.column_dimensions.values())
    assert width * PIXELS_A_CHARACTER <= A4_PIXELS - 96 * (margins.left + margins.right)
    assert len(breaks) < most_pages
    for first, last in zip([0, *breaks], [*breaks, len(wall)], strict=True):
        height = sum(
            sheet.row_dimensions[row + 1].height or USUAL_ROW for row in range(first, last)
        )
        assert height <= LETTER_POINTS - 72 * (margins.top + margins.bottom)
        assert not re.match(r"Team \d+[A-D]\|", wall[first])
        assert re.search(r"(^|\|)\d", wall[last - 1]), "a page ends in a title or headings"
    assert {name for _, name, *_ in roster} <= set("|".join(wall).split("|"))


def announced(wall):
    start = wall.index("Announcements") + 2
    return wall[start : wall.index("", start)]


def teams_in(sentence):
    return re.findall(r"Team \d", sentence)


def singles(*weeks):
    """A game a week for Bowler A of Team 1, Bowler B of Team 2 and so on. None is no row."""
    rows = [
        [week, f"Team {n}", f"Bowler {'ABCDEF'[n - 1]}", game]
        for week, games in enumerate(weeks, 1)
        for n, game in enumerate(games, 1)
        if game is not None
    ]
    return as_csv("Week,Team,Bowler,Game 1", rows)


def pairings(teams, weeks):
    rows = [[w + 1, f"Team {n}", f"Team {n + 1}"] for w in range(weeks) for n in range(1, teams, 2)]
    return as_csv("Week,Team,Opponent", rows)


def test_a_postponed_match_is_told_from_one_with_a_problem(pinset):
    Path("schedule.csv").write_text(pairings(6, 1))
    scores = singles([150, 200, None, None, 150, 999])
    run = pinset("league", "--schedule", "schedule.csv", "-o", "week.xlsx", text=scores)
    wall = lines(openpyxl.load_workbook("week.xlsx"))
    postponed, faulty = announced(wall)
    assert "Postponed" in postponed and teams_in(postponed) == ["Team 3", "Team 4"]
    assert "Postponed" not in faulty and teams_in(faulty) == ["Team 5", "Team 6"]
    assert [teams_in(line) for line in wall if "(postponed)" in line] == [["Team 3", "Team 4"]]
    assert "999" in run.err and "999" not in "".join(wall)


@pytest.mark.parametrize(
    ("rolloffs", "first"),
    [
        ([], ["Team 1", "Team 2"]),
        ([[171, 171]], ["Team 1", "Team 2"]),
        ([[171, 171], [163, 182]], ["Team 2"]),
    ],
)
def test_teams_level_on_points_are_tied_until_a_roll_off_parts_them(post, pinset, rolloffs, first):
    scores, flags = singles([250, 150], [150, 160], *rolloffs), ("--rolloff", "3,4")
    wall = lines(post(*flags, scores=scores, roster=None, schedule=pairings(2, 2)))
    title, *others = announced(wall)
    assert teams_in(title) == first and ("tied" in title) == (len(first) > 1)
    assert [sorted(map(int, re.findall(r"\d{3}", line))) for line in others] == rolloffs
    terminal = pinset("league", "scores.csv", "--schedule", "schedule.csv", *flags).err
    assert all(line in terminal for line in announced(wall))


def test_a_split_season_shows_the_earlier_parts_winner_and_the_totals(post):
    scores = singles([200, 150], [200, 150], [150, 160])
    wall = lines(post("--restart", 3, scores=scores, roster=None, schedule=pairings(2, 4)))
    (winner,) = announced(wall)
    assert teams_in(winner) == ["Team 1"] and "part 1" in winner
    assert wall[6].startswith("1|Team 2|2|0|")
    assert wall[wall.index("All parts together") + 2].startswith("1|Team 1|4|2|2|1|550|")


def test_the_wall_has_the_present_line_ups_and_a_withdrawn_team_is_a_bye(post):
    roster = """Team,Bowler,First week,Last week
Team 1,Bowler A,,1
Team 1,Bowler G,2,2
Team 1,Bowler H,3,
Team 2,Bowler B,,
Team 3,Bowler C,,
Team 4,Bowler D,,1
"""
    wall = lines(post(scores=singles([150, 160, 170, 180]), roster=roster, schedule=pairings(4, 3)))
    assert [line[7] for line in wall if line.startswith("Bowler ")] == ["G", "B", "C"]
    assert "Team 3|Bye" in wall and any(line.startswith("1|Team 4|2|") for line in wall)


def test_the_posted_workbook_holds_nothing_private(pinset, tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Secret debts"
    book.active.append(["Secret sum"])
    weeks = [[140 + week, 150 - week] for week in range(11)]
    scores = singles(*weeks, [298, 150]).replace("Game 1", "Game 1,Secret remark")
    roster = """Team,Bowler,Entering average,Phone,Born,Notes,left
Team 1,Bowler A,140,555-0142,1961-03-04,Secret illness,Secret hand
Team 2,Bowler B,,555-0143,1961-05-06,,
"""
    scores = scores.replace(",298", ",298,Secret doubt")
    for name, text in {"Scores": scores, "Roster": roster, "Schedule": pairings(2, 13)}.items():
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append(line.split(","))
    path = tmp_path / "Secret folder" / "book.xlsx"
    path.parent.mkdir()
    book.save(path)
    run = pinset("league", path, "--handicap", "90:220", "-o", "week.xlsx")
    assert run.status == 0 and "unlikely" in run.err and "Secret" in run.err
    posted = openpyxl.load_workbook("week.xlsx")
    texts = [str(cell) for sheet in posted for row in sheet.values for cell in row]
    assert "Bowler A" in texts
    with zipfile.ZipFile("week.xlsx") as parts:
        texts += [parts.read(name).decode() for name in parts.namelist() if "docProps" in name]
    private = "Secret|555-|1961|Phone|Born|unlikely|--[a-z]|" + re.escape(tmp_path.name)
    assert [text for text in texts if re.search(private, text)] == []


@pytest.mark.parametrize(
    ("weeks", "said"), [(1, []), (2, ["Team 4 withdrew after week 2."])], ids=["before", "after"]
)
def test_a_withdrawal_is_announced_once_the_team_has_bowled_its_last_week(post, weeks, said):
    roster = "Team,Bowler,First week,Last week\n" + "".join(
        f"Team {n},Bowler {letter},,{2 if n == 4 else 3}\n" for n, letter in enumerate("ABCD", 1)
    )
    scores = singles(*[[150, 160, 170, 180]] * weeks)
    wall = lines(post(scores=scores, roster=roster, schedule=pairings(4, 3)))
    assert [line for line in wall if "withdrew" in line] == said


@pytest.mark.parametrize("schedule", [pairings(2, 2), None], ids=["schedule", "none"])
def test_a_team_that_bowls_to_the_end_has_not_withdrawn(post, schedule):
    roster = "Team,Bowler,Last week\nTeam 1,Bowler A,2\nTeam 2,Bowler B,30\n"
    wall = lines(post(scores=singles([150, 160], [150, 160]), roster=roster, schedule=schedule))
    assert "Standings after week 2" in wall and "withdrew" not in "".join(wall)


def test_the_lanes_mark_each_match_that_will_not_be_bowled_as_usual(post):
    def night(week, team, games=(150, 160), after=""):
        return [
            [week, f"Team {team}", f"Bowler {team}{seat}", game, after]
            for seat, game in zip("AB", games, strict=True)
        ]

    rows = [row for team in range(1, 13) for row in night(1, team)]
    rows += [row for team in (1, 2, 4) for row in night(2, team, after=1)]
    rows += night(2, 5, (150, ""), after=1)[:1] + night(2, 5, ("", ""))[1:]
    rows += night(2, 7, ("", ""), after=3)
    rows += [[2, "Team 9", "Forfeit", "", ""]]
    scores = as_csv("Week,Team,Bowler,Game 1,After week", rows)
    wall = lines(post(scores=scores, roster=None, schedule=pairings(12, 3)))
    start = wall.index("Matches for week 2") + 1
    assert wall[start : start + 7] == [
        "Team|Opponent|Note",
        "Team 1|Team 2|Bowled ahead",
        "Team 3|Team 4|Team 4 bowled ahead",
        "Team 5|Team 6|Team 5 partly bowled ahead",
        "Team 7|Team 8|Team 7 will bowl later",
        "Team 9|Team 10|Team 9 will forfeit",
        "Team 11|Team 12",
    ]


@pytest.mark.parametrize(
    "title", ["Bar&Grill", "A&&G &[Picture] &P", "&G" * 60, "\N{BOWLING}&" * 60], ids=range(4)
)
def test_any_title_is_the_footers_text(post, title):
    post("--title", title)  # a warning would be an error
    with zipfile.ZipFile("week.xlsx") as parts:
        worksheets = "".join(parts.read(n).decode() for n in parts.namelist() if "sheets/s" in n)
    (footer,) = map(html.unescape, re.findall("<oddFooter>(&amp;L.*?)</oddFooter>", worksheets))
    codes = {"&&": "&", "&L": "", "&B": "", "&R": "|", "&P": "1"}
    text, page = re.sub("&.", lambda code: codes[code[0]], footer).split("|")
    assert f"Week 1, 8 September 2026: {title}".startswith(text) and title[:40] in text
    assert page == "Page 1 of 1"


def test_the_wall_lists_the_adjustments_whose_week_has_come_as_text(post):
    Path("adjustments.csv").write_text(
        "Week,Team,Points,Reason\n1,Team 2,2.5,=1+1\n1,Team 1,-1,\n2,Team 1,4,Still to come\n"
    )
    book = post("--adjustments", "adjustments.csv", with_layout=True)
    wall = lines(book)
    start = wall.index("Adjustments") + 2
    assert wall[start : wall.index("", start)] == [
        "Week|Team|Points|Reason",
        "1|Team 2|2.5|=1+1",
        "1|Team 1|-1",
    ]
    assert wall[6].startswith("1|Team 2|3.5|")
    assert "f" not in {cell.data_type for row in book["wall"].iter_rows() for cell in row}


@pytest.mark.parametrize(
    ("weeks", "ending", "first"),
    [
        ([[200, 150], [200, 150], [200, 150]], "Team 1 is the champion", "Team 1"),
        ([[200, 150], [200, 150], [150, 200]], "Team 1 has the most points", "Team 1"),
        ([[200, 150], [200, 150], [150, 200], [170, 170]], "Team 1 has the most points", "Team 1"),
        ([[200, 150], [200, 150], [150, 200], [160, 170]], "Team 2 is the champion", "Team 2"),
    ],
    ids=["both parts", "no playoff", "level playoff", "playoff"],
)
def test_a_split_season_has_its_parts_winners_and_perhaps_a_champion(post, weeks, ending, first):
    flags = "--restart", 3, "--rolloff", 4
    wall = lines(post(*flags, scores=singles(*weeks), roster=None, schedule=pairings(2, 3)))
    part_1, part_2, season, *rolloffs = announced(wall)
    assert part_1 == "Team 1 won part 1."
    assert part_2 == f"Team {1 if weeks[2][0] == 200 else 2} won part 2."
    assert season.startswith(ending) and len(rolloffs) == len(weeks) - 3
    assert wall[wall.index("All parts together") + 3].startswith(f"1|{first}|")
