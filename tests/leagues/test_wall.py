"""The sheet for the wall, as read back from the workbook."""

import random
import re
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
    """The workbook of a small league. A file given as None is left out."""

    def run(*flags, scores=SCORES, roster=ROSTER, schedule=SCHEDULE):
        Path("scores.csv").write_text(scores)
        for name, text in {"roster": roster, "schedule": schedule}.items():
            if text:
                Path(f"{name}.csv").write_text(text)
                flags += (f"--{name}", f"{name}.csv")
        run = pinset("league", "scores.csv", *flags, "-o", "week.xlsx")
        assert run.status == 0, run.err
        return openpyxl.load_workbook("week.xlsx")

    return run


def lines(book):
    """Each row of the wall, with its cells between bars."""
    rows = book["wall"].iter_rows(values_only=True)
    return ["|".join(str(cell) for cell in row if cell is not None) for row in rows]


def test_the_wall_says_in_words_what_the_bowlers_want_to_know(post):
    book = post("--handicap", "100:200", "--title", "Tuesday Pairs")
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
        "Bowler A|2|140*|60|161|311|Bowler B|2|150|50|200|300",
        "Leaders",
        "High game|200  Bowler B|161  Bowler A",
    ]
    assert [line for line in wall if line in expected] == expected
    assert not [line for line in wall if "_" in line]


def test_a_new_book_shows_the_first_lanes_and_the_entering_averages(post):
    wall = lines(post("--handicap", "100:200", scores=re.sub(r",\d+,\d+\n", ",,\n", SCORES)))
    assert wall[1] == "Before the first night"
    assert {"1-2|Team 1|Team 2", "Bowler A|0|140*|60|Bowler B|0|150*|50"} <= set(wall)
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
    assert "Team 1|Games|Average|Last handicap" in wall
    assert "Bowler A|1|150|31" in wall
    assert "--handicap" in wall


def test_without_a_schedule_there_are_pins_and_no_points(post):
    wall = "\n".join(lines(post(schedule=None)))
    assert "Team|Game 1|Game 2|Series\nTeam 1|150|161|311\n" in wall
    assert "Points" not in wall


def test_without_teams_there_are_averages_and_leaders(post):
    wall = lines(post(scores=re.sub("Team[ 12]*,", "", SCORES), roster=None, schedule=None))
    assert "Bowler A|2|155|161|311|Bowler B|2|150|200|300" in wall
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
    assert spares == [wall.index("Substitutes") + 2]


def test_users_text_stays_text_and_a_long_name_gets_more_lines(post):
    long = "Bowler B of the Very Long and Double-Barrelled Name"

    def renamed(text):
        return text.replace("Bowler A", "=1+1").replace("Bowler B", long)

    sheet = post("--title", "{=A1} &P", scores=renamed(SCORES), roster=renamed(ROSTER))["wall"]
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


@pytest.mark.parametrize(("teams", "most_pages"), [(20, 3), (70, 9)])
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
    assert {name for _, name, *_ in roster} <= set("|".join(wall).split("|"))


def test_the_standings_name_the_teams_whose_match_has_no_points_yet(post):
    schedule = "Week,Team,Opponent\n1,Team 1,Team 2\n1,Team 3,Team 4\n"
    scores = "Week,Team,Bowler,Game 1\n1,Team 1,Bowler A,150\n1,Team 2,Bowler B,200\n"
    wall = lines(post(scores=scores, roster=None, schedule=schedule))
    note = wall[wall.index("Standings after week 1") + 1]
    assert re.findall(r"Team \d", note) == ["Team 3", "Team 4"]
