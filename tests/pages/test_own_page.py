"""`pinset report`, in a browser."""

import csv
import json
import random
import re
from contextlib import chdir
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import printed, readout, saved, saved_rows, serious_faults, tick
from messages import told
from pinset.cli import main
from pinset.pages import sections

HOSTILE = [
    "</script><img src=x onerror=alert(1)>",
    "{{ 7*7 }} datum.x' &amp; #at=1&",
    '=1+1;@A1 "q"',
    "<!--<script>",
    "W" * 300,
]


@pytest.fixture(scope="module")
def league_page(root, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "league.html"
    flags = ["--schedule", "tuesday_schedule.csv", "--handicap", "90:220", "-o", str(path)]
    with chdir(root / "examples"):
        assert main(["report", "tuesday.csv", *flags]) == 0
    return path


@pytest.fixture
def page_of(pinset, open_report):
    def make(text, *flags, status=0, **options):
        run = pinset("report", "-o", "page.html", *flags, text=text)
        assert run.status == status, run.err
        return open_report(Path("page.html").absolute(), **options)

    return make


def names(page):
    return page.locator("#bowlers tbody th:visible").all_text_contents()


@pytest.mark.parametrize(("width", "scheme"), [(1200, "dark"), (390, "light")])
def test_a_league_opens_on_its_standings_and_is_accessible(league_page, open_report, width, scheme):
    page = open_report(league_page, width, color_scheme=scheme)
    assert page.locator("h2").first.inner_text() == "Standings after week 8"
    expect(page.locator("#standings tbody th").first).to_be_in_viewport()
    assert serious_faults(page) == []


def test_its_tables_are_those_of_the_league_command(league_page, open_report, pinset, root):
    flags = ["--schedule", root / "examples/tuesday_schedule.csv", "--handicap", "90:220"]
    league, page = (
        partial(pinset, "league", root / "examples/tuesday.csv", *flags),
        open_report(league_page),
    )
    shown = [
        (team, float(points)) for _, team, points, *_ in saved_rows(page.locator("#standings"))[1:]
    ]
    assert shown == [(row["team"], float(row["points"])) for row in league().rows]
    shown = {(row[1], row[2], row[4]) for row in saved_rows(page.locator("#bowlers"))[1:]}
    assert shown == {
        (r["bowler"], r["average"], r["handicap"]) for r in league("--table", "bowlers").rows
    }


def test_on_a_phone_names_stay_in_view_and_a_table_says_that_it_scrolls(league_page, open_report):
    page = open_report(league_page, 390)
    expect(page.locator("#standings .more")).to_be_visible()
    page.locator("#standings .scroll").evaluate("frame => frame.scrollTo(9999, 0)")
    for cell in ("th", "td:last-child"):
        expect(page.locator(f"#standings tbody {cell}").first).to_be_in_viewport(ratio=0.95)
    expect(open_report(league_page, 1200).locator("#standings .more")).to_be_hidden()


def test_a_tap_and_a_target_give_the_chances_that_odds_gives(
    league_page, open_report, pinset, root
):
    def chance(*flags):
        run = pinset("odds", root / "examples/tuesday.csv", "Bowler B", "--json", *flags)
        return f"{json.loads(run.out)['bowler']['target_chance']:.1%}"

    page = open_report(league_page, 390, "bowler=Bowler+B", has_touch=True)
    forecast = page.locator(".view figure").last
    page.touchscreen.tap(*tick(forecast, 150))
    assert readout(forecast)["Score"] == "150"
    assert readout(forecast)["This or better"] == chance("--target", 150)
    assert saved_rows(forecast)[1][1] == "0.999999"
    series = [
        (500, chance("--target", 500, "--games", 3)),
        (900, "under 0.1%"),
        (901, "out of reach"),
    ]
    for target, words in [*series, (1, "over 99.9%"), (0, "certain")]:
        page.get_by_label("A 3-game series of").fill(str(target))
        expect(page.locator("output").last).to_have_text(words)


def test_sorting_and_search_are_in_the_address(page_of):
    page = page_of("bowler,game1,game2\nB 10,99,99\nZoë,100,250\nB 9,190,190\nAway,abs,abs\n")
    assert names(page) == ["B 9", "Zoë", "B 10", "Away"]
    for heading, order in [
        ("Bowler", ["Away", "B 9", "B 10", "Zoë"]),
        ("High game", ["Zoë", "B 9", "B 10", "Away"]),
        ("High game", ["B 10", "B 9", "Zoë", "Away"]),
    ]:
        page.locator("#bowlers").get_by_role("button", name=heading).click()
        assert names(page) == order
    page.locator("#bowlers").get_by_label("Search").fill("zoe")
    assert names(page) == ["Zoë"]
    page.locator("#bowlers").get_by_label("Search").fill("b ")
    page.get_by_role("link", name="B 10").click()
    page.reload()
    assert names(page) == ["B 10", "B 9"]
    expect(page.locator(".view .name")).to_have_text("B 10")
    assert "3rd of 3" in page.locator(".view dl").inner_text()


def test_paper_has_every_row_and_column(page_of):
    rng, game = random.Random(0), "X 7/ 9- X -8 8/ -6 X X X81"
    rows = "".join(f"Bowler {n:02},{game},{rng.randint(100, 200)}\n" for n in range(60))
    page = page_of(f"bowler,game1,game2\n{rows}", "--handicap", "90:220", width=390)
    table = page.locator("#bowlers tbody tr").all_text_contents()
    sheets, rows = printed(page), ["".join(row.split()) for row in table]
    assert sum(row in "".join(sheets) for row in rows) == 60
    with_rows = [sheet for sheet in sheets if any(row in sheet for row in rows)]
    assert len(with_rows) > 1 and all("RankBowlerAverage" in sheet for sheet in with_rows)


def test_hostile_names_stay_text(page_of, tmp_path):
    with (tmp_path / "hostile.csv").open("w", newline="") as file:
        rows = [[HOSTILE[0], name, name, 150, 161] for name in HOSTILE]
        csv.writer(file).writerows([["week", "team", "bowler", "game1", "game2"], *rows, rows[0]])
    page = page_of((tmp_path / "hostile.csv").read_text(), status=1, width=360)
    assert names(page) == HOSTILE
    assert page.locator("img").count() == 0
    for name in HOSTILE:
        page.locator(".view select").select_option(name)
        page.reload()
        expect(page.locator(".view .name")).to_have_text(name)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert saved_rows(page.locator("#bowlers"))[3][1] == "'=1+1;'@A1 \"q\""
    page.locator(".view select").select_option(HOSTILE[0])
    assert b"&lt;img src=x" in saved(page.locator(".view figure").first, "SVG")


def test_ones_own_games_have_scoresheets_and_a_list_of_the_rows_left_out(page_of):
    text = "date,game\n2026-01-05,X 7/ 9- X -8 8/ -6 X X X81\n2026-01-05,X 75\n2026-01-12,X X\n"
    page = page_of(text, status=1)
    marks, totals = (
        row.locator("td").all_text_contents() for row in page.locator(".scoresheets tr").all()
    )
    assert (marks[:2], marks[-1]) == (["X", "7 /"], "X 8 1")
    assert totals == ["20", "39", "48", "66", "74", "84", "90", "120", "148", "167"]
    assert page.locator(".scoresheets caption").inner_text() == "Game 1 (2026-01-05): 167"
    ((where, what, effect),) = saved_rows(page.locator("#to-mend"))[1:]
    assert where == "line 3" and told(what, "frame 2 ... 5 ... 3") and told(effect, "1 game")
    assert saved_rows(page.locator("#left-out"))[1:] == [["4", "My games", "1", "unfinished"]]
    assert told(page.locator(".assumptions").inner_text(), "column ... bowler")


def test_past_the_limit_it_says_who_is_left_out(page_of, monkeypatch):
    monkeypatch.setattr(sections, "MOST_BOWLERS", 2)
    page = page_of("bowler,score\nA,200\nB,150\nB,150\nC,120\nC,120\n")
    assert names(page) == ["B", "C"] and "2nd of 3" in page.locator(".view dl").inner_text()
    assert "leaves out 1 other" in page.locator("#bowlers .note").inner_text()


def test_a_file_for_each_week_is_one_league_and_no_folder_is_named(pinset, open_report, tmp_path):
    for week, last in [(1, 150), (2, 999)]:
        rows = f"week,team,opponent,bowler,score\n{week},T,U,A,160\n{week},U,T,B,{last}\n"
        (tmp_path / f"week{week}.csv").write_text(rows)
    assert pinset("report", *sorted(tmp_path.glob("week*")), "-o", "page.html").status == 1
    page = open_report(tmp_path / "page.html")
    assert [row[1:3] for row in saved_rows(page.locator("#standings"))[1:]] == [
        ["T", "2.0"],
        ["U", "0.0"],
    ]
    assert told(page.locator(".announcements").inner_text(), "week 2 ... T against U")
    assert "No match is scheduled" in page.locator("#odds").inner_text()
    assert tmp_path.name not in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("text", ["bowler,score\n", "week,team,bowler,score\n1,T,A,\n1,U,B,abs\n"])
def test_a_file_with_no_game_gives_a_page_that_says_so(page_of, text):
    page = page_of(text)
    assert re.search(r"(?i)\bno (game|week|bowler)", page.locator("main").inner_text())


@pytest.mark.parametrize(
    "flags",
    [["-o", "page.pdf"], ["-o", "page.html", "--games", 13], ["-o", "page.html", "--season", "x"]],
)
def test_a_refusal_leaves_the_old_page(pinset, flags):
    Path("page.html").write_text("old")
    assert pinset("report", *flags, text="bowler,score\nA,150\n").status == 2
    assert Path("page.html").read_text() == "old"


def test_one_bowler_on_two_teams_is_no_league(page_of):
    page = page_of("season,date,team,score\n1,2026-01-05,T,150\n2,2026-01-05,U,160\n")
    assert (
        page.locator("#standings").count() == 0 and "155" in page.locator(".view dl").inner_text()
    )


def test_an_assumed_order_stands_beside_the_figures_that_rest_on_it(page_of):
    days = [f"{month} {day}" for month in ("May", "April") for day in (26, 19, 12, 5)]
    rows = [f"Bowler A,{day}" + f",{200 - 15 * n}" * 3 for n, day in enumerate(days)]
    page = page_of("\n".join(["bowler,date,game1,game2,game3", *rows]), width=390)
    expect(page.locator(".assumptions")).to_be_in_viewport()
    for part in (".assumptions", "#bowlers .note", ".view .order"):
        expect(page.locator(part)).to_contain_text(re.compile("order.* file"))
    expect(page.locator(".view figcaption").first).to_contain_text(
        "down 60 pins a game if the assumed order is right"
    )
    assert "Rank" not in page.locator("main").inner_text()
    assert "of 1" not in page.locator(".view dl").inner_text()


def test_a_name_in_the_address_is_found_as_typed_or_said_to_be_missing(league_page, open_report):
    page = open_report(league_page, state="bowler=bowler+b")
    expect(page.locator(".view .name")).to_have_text("Bowler B")
    expect(page.locator(".view .name")).to_be_in_viewport()
    assert page.locator(".view .order").count() == 0
    page.evaluate("location.hash = 'bowler=Nobody'")
    expect(page.get_by_text("no bowler named “Nobody”")).to_be_in_viewport()
    expect(page.locator(".view dl")).to_be_hidden()
    page.locator(".view select").select_option("Bowler C")
    expect(page.locator(".view .unknown")).to_be_hidden()
    expect(page.locator(".view .chart svg").first).to_be_visible()


def test_a_recorded_handicap_is_headed_as_the_last_one_used(page_of):
    rows = [f"{week},{team},Bowler {team},{40 + week},150" for week in range(1, 7) for team in "AB"]
    page = page_of("\n".join(["week,team,bowler,handicap,score", *rows]), "--through", 5)
    headings, first, _ = saved_rows(page.locator("#bowlers"))
    assert "Handicap" not in headings and first[headings.index("Last handicap")] == "45"
    for part in ("#bowlers", ".view", ".wall"):
        expect(page.locator(part)).to_contain_text("Last handicap")
        expect(page.locator(part)).to_contain_text("last one used")


def test_every_bowler_is_told_whether_they_are_improving(page_of):
    careers = {
        "Up": [140] * 12 + [190] * 12,
        "Down": [180] * 12 + [130] * 12,
        "Level": [148] * 12 + [152] * 12,
        "New": [140] * 14,
    }
    rows = [f"{n},{name},{score}" for name in careers for n, score in enumerate(careers[name], 1)]
    page = page_of("\n".join(["week,bowler,score", *rows]))
    headings, *rows = saved_rows(page.locator("#bowlers"))
    directions = [row[headings.index("Recent trend")] for row in rows]
    assert directions == ["up", "down", "steady", "too few games"]
    answers = [
        "Up. The last 12 games average 50 pins more than the 12 before",
        "Down. The last 12 games average 50 pins less",
        "4 pins more than the 12 before. Luck alone can make a gap of",
        "Too few games to tell",
    ]
    for name, answer in zip(careers, answers, strict=True):
        page.locator("#bowlers").get_by_role("link", name=name).click()
        expect(page.locator(".lately")).to_contain_text(answer)
