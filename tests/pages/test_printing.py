"""What a league's page gives on paper."""

import io
import random
from contextlib import chdir
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from pinset.cli import main
from seasons import as_csv

TEAMS, WEEKS = 20, 4


def squeezed(text):
    return "".join(text.split())


def sheets_of(page, paper="A4"):
    sheets = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
    return [squeezed(sheet.extract_text()) for sheet in sheets]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The page and the workbook of 20 teams of four."""
    folder, rng = tmp_path_factory.mktemp("printing"), random.Random(0)
    rows = [
        [week, f"Team {n // 4 + 1}", f"Bowler {n + 1} Long-Surname"]
        + [rng.randint(110 + n, 150 + n) for _ in range(3)]
        for week in range(1, WEEKS + 1)
        for n in range(4 * TEAMS)
    ]
    matches = [
        [week, f"Team {n + 1}", f"Team {11 + (n + week) % 10}", f"{2 * n + 1}-{2 * n + 2}"]
        for week in range(1, WEEKS + 3)
        for n in range(TEAMS // 2)
    ]
    for name, headings, table in [
        ("league.csv", "week,team,bowler,game1,game2,game3", rows),
        ("schedule.csv", "week,team,opponent,lanes", matches),
    ]:
        lines = [headings, *(",".join(map(str, row)) for row in table)]
        (folder / name).write_text("\n".join(lines))
    flags = ["league.csv", "--schedule", "schedule.csv", "--handicap", "90:220", "-o"]
    with chdir(folder):
        assert main(["report", *flags, "page.html"]) == main(["league", *flags, "book.xlsx"]) == 0
    return folder


def test_a_league_prints_as_the_workbooks_sheet_on_three_pages(folder, open_report):
    page = open_report(folder / "page.html", 390, color_scheme="dark")
    expect(page.locator("#printing .if-none-open")).to_be_visible()
    cells = openpyxl.load_workbook(folder / "book.xlsx")["wall"].iter_rows(values_only=True)
    posted = [squeezed(str(cell)) for row in cells for cell in row if cell is not None]
    assert len(posted) > 800
    for paper in ("A4", "Letter"):
        sheets = sheets_of(page, paper)
        text = "".join(sheets)
        assert len(sheets) <= 3
        assert sorted(text.lower()) == sorted("".join(posted).lower())
        assert [cell for cell in posted[1:] if cell not in text] == []


def test_values_that_are_shown_print_with_no_view_open(folder, open_report):
    page = open_report(folder / "page.html")
    page.locator("#race").get_by_role("button", name="Show values").click()
    text = "".join(sheets_of(page))
    assert text.index("Standings") < text.index("Leaders") < text.index("WeekTeamPlacePoints")
    assert "Titleodds" not in text
    page.locator(".view").get_by_role("button", name="Show values").first.click()
    assert "GameScoreWhen" in "".join(sheets_of(page))


def test_the_open_view_prints_alone_until_one_goes_back(folder, open_report):
    page = open_report(folder / "page.html", state="bowler=bowler+2+long-surname")
    text = "".join(sheets_of(page))
    assert "Bowler2Long-Surname" in text and "Goodgame" in text
    assert "Bowler3" not in text and "Standings" not in text and "Printing" not in text

    page.locator(".view dl").get_by_role("link", name="Team 1").click()
    text = "".join(sheets_of(page))
    assert "Bowler3Long-Surname" in text and "Bowler5" not in text and "Goodgame" not in text

    expect(page.locator(".view .printing")).to_have_text(
        "Open this view, to print it alone.", use_inner_text=True
    )
    page.locator("#team").get_by_role("link", name="Go back to printing the week's").click()
    expect(page.locator("#printing .if-none-open")).to_be_in_viewport()
    assert "Standings" in sheets_of(page)[0]


@pytest.mark.parametrize("name", ["Bowler 2 Long-Surname", "Team 1"])
def test_the_top_of_the_page_prints_the_page_after_a_visit_to_a_view(folder, open_report, name):
    page = open_report(folder / "page.html")
    page.locator("#bowlers").get_by_role("link", name=name, exact=True).first.click()
    expect(page.locator(".open")).to_be_in_viewport()
    in_the_view = page.evaluate("scrollY")

    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#printing .if-none-open")).to_be_in_viewport()
    assert "Standings" in sheets_of(page)[0]

    page.evaluate("place => scrollTo(0, place)", in_the_view)
    text = "".join(sheets_of(page))
    assert squeezed(name) in text and "Standings" not in text
    expect(page.locator(".open")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("restart", "in_the_book", "on_the_page"), [([], 5, 4), (["--restart", 2], 6, 5)]
)
def test_twenty_teams_with_groups_and_substitutes_take_the_pages_that_the_docs_give(
    pinset, open_report, tmp_path, restart, in_the_book, on_the_page
):
    """There are two groups, and 30 substitutes who each bowled in week 1."""
    rng, teams = random.Random(0), [f"Team {n + 1}" for n in range(TEAMS)]
    regulars = [(teams[n // 4], f"Bowler {n + 1} Long-Surname") for n in range(4 * TEAMS)]
    spares = {regulars[2 * n]: f"Spare {n + 1} Long-Surname" for n in range(30)}
    roster = [[*regular, 150, ("Women", "Men")[n % 2]] for n, regular in enumerate(regulars)]
    roster += [["Subs", spare, 150, ""] for spare in spares.values()]
    scores = [
        [
            week,
            team,
            spares.get((team, name), name) if week == 1 else name,
            *rng.sample(range(120, 220), 3),
        ]
        for week in (1, 2, 3)
        for team, name in regulars
    ]
    matches = [
        [week, f"{n + 1}-{n + 2}", *teams[n : n + 2]]
        for week in (1, 2, 3, 4)
        for n in range(0, TEAMS, 2)
    ]
    Path("scores.csv").write_text(as_csv("Week,Team,Bowler,Game 1,Game 2,Game 3", scores))
    Path("roster.csv").write_text(as_csv("Team,Bowler,Entering average,Group", roster))
    Path("schedule.csv").write_text(as_csv("Week,Lanes,Team,Opponent", matches))
    flags = ["--roster=roster.csv", "--schedule=schedule.csv", "--handicap=90:220", *restart]
    assert pinset("league", "scores.csv", *flags, "-o", "week.xlsx").status == 0
    assert pinset("report", "scores.csv", *flags, "-o", "week.html").status == 0
    book_pages = len(openpyxl.load_workbook("week.xlsx")["wall"].row_breaks.brk) + 1
    page = open_report(tmp_path / "week.html")
    on_paper = max(len(sheets_of(page, paper)) for paper in ("A4", "Letter"))
    assert (book_pages, on_paper) == (in_the_book, on_the_page)
