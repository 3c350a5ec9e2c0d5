"""A league's part of a page, in a browser: its teams' views, its weeks, its race and its title."""

import csv
import json
import re
import warnings
from math import ceil, floor
from pathlib import Path

import polars as pl
import pytest
from playwright.sync_api import expect

from benchmarks.title_odds import made_up
from browsing import (
    broken_words,
    faint_marks,
    is_in_sight,
    printed,
    readout,
    saved_rows,
    serious_faults,
)
from messages import told
from pinset import api
from pinset.cli import main
from pinset.pages import page as pages
from pinset.pipeline.report import files_part

SEASON = Path(__file__).parents[1] / "data/season"
HOSTILE = ["</script><img src=x onerror=alert(1)>", "{{ 7*7 }} datum.x' &amp; #at=1&", "=1+1"]
SETTING = ("Setting", "Value")
TEAMS = [f"Team {number}" for number in range(1, 7)]
ROUNDS = [[(0, 1), (2, 3), (4, 5)], [(0, 2), (1, 4), (3, 5)], [(0, 3), (1, 5), (2, 4)]]


def rows_in(name):
    with (SEASON / name).open() as file:
        return list(csv.DictReader(file))


def season_options(through):
    settings = {row["Setting"]: row["Value"] for row in rows_in("settings.csv")}
    tables = {name: SEASON / f"{name}.csv" for name in ("roster", "schedule")}
    return {**settings, **tables, "through": through}


@pytest.fixture(scope="module")
def page_of(tmp_path_factory):
    """Runs `pinset report`. With `twice`, the page is the workflow's report of two such leagues,
    which would otherwise take a build."""
    rendered = pages.rendered

    def as_report(_, vega, section):
        stored = json.loads(json.dumps(section))
        sections = {"leagues/first": stored, "leagues/second": stored}
        own, examples = files_part(sections, sections, []), files_part([], sections, [])
        return rendered(
            "report.html", vega, articles=[], set_results=None, own=own, examples=examples
        )

    def write(sheet, twice=False, **options):
        path = tmp_path_factory.mktemp("teams") / "page.html"
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items() if value]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(pages, "rendered", as_report if twice else rendered)
            assert main(["report", str(sheet), *flags, "-o", str(path)]) in (0, 1)
        return path

    return write


@pytest.fixture(scope="module")
def season_page(page_of):
    """Five teams, so one has a bye, in the second half, with a position round to come."""
    return page_of(SEASON / "scores.csv", **season_options(through=6))


@pytest.fixture(scope="module")
def table():
    """The rows that `pinset league --table` gives for that page."""
    with warnings.catch_warnings(action="ignore"):
        tables = api.league_tables(SEASON / "scores.csv", **season_options(through=6))
    return lambda name, **where: tables[name].filter(True, **where).to_dicts()


@pytest.fixture
def small_league(page_of, open_report, tmp_path):
    """Six teams of one, for three weeks. `nights` has the teams that bowled in each week, and
    a later team always beats an earlier."""

    def open_page(nights, teams=TEAMS, schedule=True, state="", **options):
        scores = [
            (week, teams[team], f"Bowler of {teams[team]}", 150 + 10 * team + week)
            for week, bowled in enumerate(nights, 1)
            for team in bowled
        ]
        tables = {
            "scores": [("week", "team", "bowler", "score"), *scores],
            "roster": [("team", "bowler"), *((team, f"Bowler of {team}") for team in teams)],
            "schedule": [("week", "team", "opponent")]
            + [(n, teams[a], teams[b]) for n, pairs in enumerate(ROUNDS, 1) for a, b in pairs],
        }
        for name, rows in tables.items():
            with (tmp_path / f"{name}.csv").open("w", newline="") as file:
                csv.writer(file).writerows(rows)
        options["schedule"] = tmp_path / "schedule.csv" if schedule else None
        path = page_of(tmp_path / "scores.csv", roster=tmp_path / "roster.csv", **options)
        return open_report(path, state=state)

    return open_page


def shown(part, *headings):
    """The text of these columns, for each row of a table."""
    head, *rows = part.locator("tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )
    return [tuple(row[head.index(heading)] for heading in headings) for row in rows]


def figures(view):
    return dict(zip(*(view.locator(tag).all_inner_texts() for tag in ("dt", "dd")), strict=True))


def test_a_teams_view_has_its_whole_season(season_page, open_report, table):
    page = open_report(season_page, state="team=TEAM++2")
    view = page.locator("#team")
    expect(view.locator("h2")).to_have_text("Team 2")
    expect(view.locator("h2")).to_be_in_viewport()

    assert shown(page.locator("#roster"), "Bowler", "Average", "Next week's handicap") == [
        (row["bowler"], str(row["average"]), str(row["handicap"]))
        for row in table("bowlers", team="Team 2")
    ]
    results = shown(page.locator("#team-results"), "Week", "Opponent", "Points")
    known = [row for row in rows_in("expected_matches.csv") if row["team"] == "Team 2"]
    assert results == [(row["week"], row["opponent"], row["points"]) for row in known[:6]]
    to_come = shown(page.locator("#team-schedule"), "Week", "Opponent", "Lanes")
    assert to_come == [("7", "Team 5", "3-4"), ("8", "Position round", "")]

    (odds,), (title,), (standing,) = (
        table(name, team="Team 2") for name in ("odds", "title", "standings")
    )
    expect(view.locator(".next")).to_contain_text("week 7, against Team 5 on lanes 3-4")
    assert view.locator(".next b").all_inner_texts()[1:] == [
        f"{odds['game_chance']:.1%}",
        f"{odds['expected_points']:.1f}",
    ]
    boxes = figures(view)
    assert (boxes["Place in part 2"], standing["place"]) == ("2nd of 5", 2)
    assert boxes["Title chance in part 2"] == f"{title['title_chance']:.0%}"
    assert (
        boxes["Likely final points in part 2"] == f"{floor(title['p10'])} to {ceil(title['p90'])}"
    )


def test_an_unknown_team_or_week_gets_a_message_and_the_choosers_go_on(season_page, open_report):
    page = open_report(season_page, state="team=Nobody&week=99")
    for view, wanted, choice in [("#team", "Nobody", "Team 4"), ("#matches", "99", "3")]:
        expect(page.locator(f"{view} .warning")).to_contain_text(wanted)
        expect(page.locator(f"{view} table:visible")).to_have_count(0)
        page.locator(f"{view} select").select_option(choice)
        expect(page.locator(f"{view} .warning")).to_be_hidden()
        expect(page.locator(f"{view} h2")).to_contain_text(choice)
    page.reload()
    expect(page.locator("#team h2")).to_have_text("Team 4")
    expect(page.locator("#matches h2")).to_have_text("Matches of week 3")
    page.go_back()
    expect(page.locator("#matches .warning")).to_contain_text("99")


def test_the_chooser_gives_every_weeks_results_and_recaps(season_page, open_report, table):
    page, known = open_report(season_page), rows_in("expected_matches.csv")
    expect(page.locator("#matches h2")).to_have_text("Matches of week 6")
    for week in range(1, 7):
        page.get_by_label("Week", exact=True).select_option(str(week))
        assert sorted(shown(page.locator("#results"), "Team", "Opponent", "Points")) == sorted(
            (row["team"], row["opponent"], row["points"])
            for row in known
            if row["week"] == str(week)
        )
        recaps = page.locator(".recaps table").all()
        lines = [line for recap in recaps for line in shown(recap, "Avg", "Hcp", "Series")]
        assert [line for line in lines if line[0]] == [
            (str(row["average"]), str(row["handicap"]), str(row["series"]))
            for row in table("recap", week=week)
        ]
    page.get_by_label("Week", exact=True).select_option("2")
    page.get_by_text("Team 2 against Team 3").click()
    recap = page.get_by_label("Recap of Team 2")
    expect(recap.locator("caption")).to_have_text("Team 2: 0 points, forfeit")
    expect(recap.get_by_role("row", name="Bowler 2B")).to_contain_text("absent")


def test_every_name_is_a_link_and_a_week_leads_to_its_recap(season_page, open_report):
    page = open_report(season_page, state="week=1")
    cells = page.locator(".league :is(tbody th, td, caption)")
    names = cells.filter(has_text=re.compile(r"^(Team|Bowler|Spare) \d"))
    assert names.count() > 100 and names.filter(has_not=page.locator("a")).count() == 0

    page.locator("#standings").get_by_role("link", name="Team 3").click()
    expect(page.locator("#team h2")).to_have_text("Team 3")
    page.locator("#team .next").get_by_role("link", name="Team 4").click()
    page.get_by_role("link", name="Week 5: recap").click()
    expect(page.locator("#matches h2")).to_have_text("Matches of week 5")
    expect(page.locator("details[open] summary")).to_have_text("Team 4 against Team 2, lanes 3-4")
    expect(page.locator("details[open] summary")).to_be_in_viewport()
    page.locator("details[open]").get_by_role("link", name="Bowler 2A").click()
    expect(page.locator("#view .name")).to_have_text("Bowler 2A")


def test_a_bye_is_called_one(season_page, open_report):
    page = open_report(season_page, state="team=Team+1")
    assert ("Team 3", "Bye") in shown(page.locator("#results"), "Team", "Opponent")
    assert ("Team 1", "Bye") in shown(page.locator("#odds"), "Team", "Opponent")
    expect(page.locator("#team .next")).to_have_text("Next: week 7: Bye.")
    assert page.get_by_role("link", name="Bye").count() == 0


def test_the_race_picks_out_the_open_team_and_is_read_by_keys(season_page, open_report, table):
    page = open_report(season_page, state="team=Team+2")
    figure, (leader, second, *_) = page.locator("#race figure"), table("standings")
    behind = f"{leader['points'] - second['points']:g}"
    expect(figure.locator("h3")).to_have_text(
        f"Team 2 is 2nd of 5 in part 2, {behind} points behind Team 5"
    )
    assert set(figure.locator(".role-mark text").all_text_contents()) == {"Team 2", "Team 5"}
    figure.locator(".chart").focus()
    now = {"Team": "Team 2", "Place": "2", "Points": f"{second['points']:g}"}
    assert readout(figure) == {"Week": "6", **now, "Points behind": behind}
    page.keyboard.press("ArrowLeft")
    assert [readout(figure)[name] for name in ("Week", "Team", "Points")] == ["5", "Team 2", "11"]
    page.get_by_label("Pick out").select_option("Team 5")
    expect(figure.locator("h3")).to_have_text(
        f"Team 5 is 1st of 5 in part 2, {behind} points ahead"
    )
    assert len(saved_rows(figure)) == 1 + 5 * 2
    page.get_by_label("Pick out").select_option("Team 2")
    figure.locator("h3").get_by_role("link", name="Team 5").click()
    expect(page.locator("#team h2")).to_have_text("Team 5")


def test_the_settings_parts_and_leaders_are_stated_in_plain_cells(season_page, open_report, table):
    page = open_report(season_page)
    stated = {name.lower(): value for name, value in shown(page.locator("#settings"), *SETTING)}
    known = {row["Setting"].replace("_", " "): row["Value"] for row in rows_in("settings.csv")}
    assert stated.items() >= {**known, "rules": "tenpin", "vacancy": "120"}.items()

    leaders = [
        row
        for block in page.locator("[id$=leaders]").all()
        for row in saved_rows(block)
        if row != ["Award", "Place", "Name", "Value"]
    ]
    assert sorted(row[1:] for row in leaders) == sorted(
        [str(row["place"]), row["name"], str(row["value"])] for row in table("leaders")
    )
    assert page.locator(".league h2").all_inner_texts() == [
        *("Standings after week 6, in part 2 of the season", "Title odds for part 2"),
        *("The race, week by week", "Matches of week 6", "Odds for week 7", "Team 5"),
        *("Leaders", "Leaders: Men", "Leaders: Women", "Team leaders"),
        *("Final standings of part 1", "All parts together", "Settings"),
    ]
    for block, part in [("#part-1", "1"), ("#standings", "2"), ("#season", "season")]:
        assert shown(page.locator(block), "Team", "Points won") == [
            (row["team"], f"{row['points']:g}") for row in table("parts", part=part)
        ]


def test_it_is_accessible_on_a_phone_in_the_dark(season_page, open_report):
    page = open_report(season_page, 390, "team=Team+2&week=2", color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert serious_faults(page) == [] and faint_marks(page) == set()


def test_the_open_team_prints_alone(season_page, open_report):
    text = "".join(printed(open_report(season_page, state="team=Team+2")))
    assert "Bowler2A" in text and "Resultssofar" in text and "Positionround" in text
    assert "Bowler1A" not in text and "Standings" not in text


def test_each_league_in_a_report_has_its_own_address(page_of, open_report):
    path = page_of(SEASON / "scores.csv", twice=True, **season_options(through=3))
    page = open_report(path, state="file-2-week=1")
    leader = page.locator("#file-1-standings tbody th").first.inner_text()
    page.locator("#file-2-results tbody th").get_by_role("link", name="Team 3").click()
    expect(page.locator(".team-view .name")).to_have_text([leader, "Team 3"])
    expect(page.locator(".week-view .name")).to_have_text([f"Matches of week {n}" for n in (3, 1)])
    assert leader != "Team 3"
    assert shown(page.locator("#file-2-team-schedule"), "Week", "Note")[0] == (
        "4",
        "Position round",
    )


def test_a_match_bowled_early_leaves_the_results_and_the_others_odds(small_league):
    page = small_league([range(6), [0, 2]], state="team=Team+1")
    expect(page.locator("#matches h2")).to_have_text("Matches of week 1")
    assert shown(page.locator("#results"), "Points") == [("0",), ("2",)] * 3
    odds = dict(shown(page.locator("#odds"), "Team", "Chance in a game"))
    assert all(odds[f"Team {number}"].endswith("%") for number in (2, 4, 5, 6))
    assert odds["Team 1"] == odds["Team 3"] == ""
    expect(page.locator("#team .next")).to_have_text("Next: week 2, against Team 3 (bowled ahead).")
    assert shown(page.locator("#team-schedule"), "Week", "Note")[0] == ("2", "Bowled ahead")


def test_a_match_that_one_team_bowled_ahead_has_no_odds_for_the_other(small_league):
    page = small_league([range(6), [0]], state="team=Team+3")
    assert ("Team 3", "", "Opponent bowled ahead") in shown(
        page.locator("#odds"), "Team", "Chance in a game", "Note"
    )
    assert "%" not in page.locator("#team .next").inner_text()


def test_a_match_that_waits_says_so(small_league):
    page = small_league([range(4), range(5), range(6)], state="week=1")
    assert shown(page.locator("#results"), "Points", "Note")[4:] == [("", "Postponed")] * 2
    page.get_by_label("Week", exact=True).select_option("2")
    assert shown(page.locator("#results"), "Points", "Note")[4:] == [("", "Waiting for scores")] * 2
    said = page.locator(".announcements").inner_text()
    assert told(said, "Postponed ... week 1 ... Team 5 ... Team 6") and told(
        said, "week 2 ... Team 4 ... Team 6"
    )
    waiting = dict(shown(page.locator("#standings"), "Team", "Waiting for"))
    assert waiting["Team 6"] == "week 1 against Team 5; week 2 against Team 4"
    page.locator("#standings td").get_by_role("link", name="Team 4").click()
    expect(page.locator("#team h2")).to_have_text("Team 4")


def test_still_to_bowl_begins_with_the_postponed_matches(small_league):
    page = small_league([range(4), range(6)], state="team=Team+5")
    assert shown(page.locator("#team-schedule"), "Week", "Opponent", "Note") == [
        ("1", "Team 6", "Postponed"),
        ("3", "Team 3", ""),
    ]
    expect(page.locator("#team .next")).to_contain_text("week 3, against Team 3")
    page = small_league([range(4), range(6), range(6)], state="team=Team+5")
    assert shown(page.locator("#team-schedule"), "Week", "Opponent") == [("1", "Team 6")]
    expect(page.locator("#team .next")).to_contain_text("postponed")


@pytest.mark.parametrize(("through", "weeks_left"), [(7, ["8", "9"]), (10, [])])
def test_a_team_that_withdraws_has_no_later_position_round(
    page_of, open_report, through, weeks_left
):
    """Team 6 bowls through week 9, and week 12 is a position round."""
    folder = SEASON.with_name("make_ups")
    tables = {name: folder / f"{name}.csv" for name in ("roster", "schedule")}
    page = open_report(
        page_of(folder / "scores.csv", through=through, **tables), state="team=Team+6"
    )
    assert [week for (week,) in shown(page.locator("#team-schedule"), "Week")] == weeks_left
    for part in ("#team .next", ".announcements"):
        said = "".join(page.locator(part).all_inner_texts())
        assert ("Team 6 withdrew after week 9" in said) == (not weeks_left)
    page.locator("#team select").select_option("Team 1")
    assert shown(page.locator("#team-schedule"), "Week", "Opponent")[-1] == ("12", "Position round")


def test_adjustments_are_listed_with_their_reasons_as_text(small_league, tmp_path):
    reasons = [*HOSTILE, "A protest was upheld, as an ineligible bowler had bowled. " * 3 + "End"]
    rows = [
        (1, "Team 1", points, why) for points, why in zip([3, -1.5, 1, 2], reasons, strict=True)
    ]
    with (path := tmp_path / "adjustments.csv").open("w", newline="") as file:
        headings = "Week", "Team", "Points", "Reason"
        csv.writer(file).writerows([headings, *rows, (3, "Team 2", 9, "Still to come")])
    page = small_league([range(6)], adjustments=path)
    page.set_viewport_size({"width": 360, "height": 800})
    assert shown(page.locator("#adjustments"), "Points", "Reason") == [
        *zip(["+3", "-1.5", "+1", "+2"], reasons, strict=True)
    ]
    assert shown(page.locator("#standings"), "Team", "Points won")[0] == ("Team 1", "4.5")
    assert "'=1+1" in [row[-1] for row in saved_rows(page.locator("#adjustments"))]
    assert page.locator("img").count() == 0 and "Still to come" not in page.content()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_names_in_a_sentence_have_no_quotes(small_league):
    page = small_league([range(4)], teams=[*TEAMS[:4], "Jo's Team", "The " + "Long " * 9 + "Name"])
    expect(page.locator("#title .note")).to_contain_text(f"Jo's Team and The {'Long ' * 9}Name")


def test_a_team_named_in_two_matches_is_listed_once(page_of, open_report, tmp_path):
    rows = "week,team,opponent,bowler,score\n1,T,U,A,150\n1,U,T,B,160\n1,V,U,C,170\n"
    (sheet := tmp_path / "slip.csv").write_text(rows)
    page = open_report(page_of(sheet))
    assert shown(page.locator("#results"), "Team") == [("T",), ("U",), ("V",)]


def test_only_a_settled_title_is_all_or_nothing(small_league):
    chances = shown(small_league([range(6)]).locator("#title"), "Title chance")
    assert all(re.fullmatch(r"(under |over )?[1-9][0-9]?%", chance) for (chance,) in chances)
    page = small_league([range(6)] * 3)
    assert shown(page.locator("#title"), "Team", "Title chance")[:2] == [
        ("Team 6", "100%"),
        ("Team 5", "0%"),
    ]
    expect(page.locator("#team .next a, #team-schedule:visible")).to_have_count(0)


def test_with_no_schedule_the_race_is_for_places(small_league):
    page = small_league([range(6)] * 2, schedule=False)
    expect(page.locator("#race h3")).to_have_text("Team 6 is 1st of 6")
    assert shown(page.locator("#team-results"), "Week", "Series") == [("1", "201"), ("2", "202")]
    expect(page.locator("#odds")).to_contain_text("no schedule")
    expect(page.locator("#title, #team-schedule:visible")).to_have_count(0)


def test_before_the_first_night_a_team_has_its_roster_and_schedule(small_league):
    page = small_league([], state="team=team+3")
    expect(page.locator("#standings, #race, #matches")).to_have_count(0)
    assert shown(page.locator("#roster"), "Bowler") == [("Bowler of Team 3",)]
    assert shown(page.locator("#team-schedule"), "Opponent") == [(f"Team {n}",) for n in (4, 1, 5)]


def test_a_league_without_teams_has_leaders_and_settings(page_of, open_report, tmp_path):
    (sheet := tmp_path / "singles.csv").write_text("week,bowler,score\n1,A,150\n1,B,160\n2,A,170\n")
    (roster := tmp_path / "roster.csv").write_text("team,bowler\n,A\n,B\n")
    page = open_report(page_of(sheet, roster=roster, through=2, handicap="80:200"))
    assert page.locator(".league h2").all_inner_texts() == ["Leaders", "Settings"]
    assert ("Handicap", "80:200") in shown(page.locator("#settings"), *SETTING)


def test_recorded_handicaps_do_not_pass_for_next_weeks(page_of, open_report, tmp_path):
    rows = "week,team,bowler,handicap,score\n1,T,A,40,150\n1,U,B,30,160\n"
    (sheet := tmp_path / "recorded.csv").write_text(rows)
    page = open_report(page_of(sheet), state="team=U")
    assert shown(page.locator("#roster"), "Last handicap used") == [("30",)]
    expect(page.locator("#roster .note")).to_contain_text("last one used")
    assert ("Handicap", "as recorded") in shown(page.locator("#settings"), *SETTING)


def test_names_stay_text(small_league):
    teams = [*HOSTILE, "W" * 300, "Bye", "__proto__"]
    page = small_league([range(6)] * 2, teams)
    page.set_viewport_size({"width": 390, "height": 800})
    for team in teams:
        page.locator("#results tbody th").get_by_role("link", name=team, exact=True).click()
        expect(page.locator("#team h2")).to_have_text(team)
        expect(page.locator("#race h3")).to_contain_text(team)
        assert shown(page.locator("#roster"), "Bowler") == [(f"Bowler of {team}",)]
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert "'=1+1" in [row[0] for row in saved_rows(page.locator("#results"))]


def test_only_a_word_wider_than_a_phone_is_broken(small_league):
    teams = ["Splitsville Pinpunishers", "Gutterballextraordinaires", "W" * 300, *TEAMS[:3]]
    page = small_league([range(6)] * 2, teams, state=f"team={teams[1]}&bowler=Bowler of {teams[1]}")
    for width in (360, 390):
        page.set_viewport_size({"width": width, "height": 800})
        assert set(broken_words(page)) == {"W" * 300}
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.locator("#standings .scroll").evaluate("frame => frame.scrollTo(9999, 0)")
    last = page.locator("#standings tbody td:last-child").first
    page.wait_for_selector("#standings .crowded")
    assert is_in_sight(last)


def test_on_a_phone_the_menu_stays_in_reach_and_back_returns_to_the_place(season_page, open_report):
    page = open_report(season_page, 360)
    assert broken_words(page) == []
    for link in reversed(page.locator("nav a").all()):
        expect(page.locator("nav")).to_be_in_viewport(ratio=1)
        link.click()
        assert is_in_sight(page.locator("h2:focus"))
    for view, link in [("#view", "#leaders tbody a"), ("#team", "#bowlers td a")]:
        link = page.locator(link).last
        link.evaluate("link => link.scrollIntoView({block: 'center'})")
        top = link.bounding_box()["y"]
        link.click()
        expect(page.locator(f"{view} h2")).to_be_in_viewport()
        page.go_back()
        expect(link).to_be_focused()
        expect(link).to_be_in_viewport()
        assert link.bounding_box()["y"] == pytest.approx(top, abs=2)
        page.go_forward()
        expect(page.locator(f"{view} h2")).to_be_in_viewport()


def test_the_race_on_the_page_is_the_standings_of_each_week(page_of, open_report, tmp_path):
    sheet, schedule = made_up(1)
    schedule.write_csv(tmp_path / "schedule.csv")
    sheet.filter(pl.col("week") <= 4).write_csv(tmp_path / "scores.csv")
    page = open_report(page_of(tmp_path / "scores.csv", schedule=tmp_path / "schedule.csv"))
    _, *race = saved_rows(page.locator("#race figure"))
    for week in range(1, 5):
        with warnings.catch_warnings(action="ignore"):
            standings = api.league_tables(sheet, schedule, through=week)["standings"]
        assert {(row[1], int(row[2]), float(row[3])) for row in race if row[0] == str(week)} == {
            *standings["team", "place", "points"].rows()
        }


@pytest.mark.parametrize(
    ("rolloff", "places"),
    [("", ["tied for 1st", "tied for 1st"]), ("3,T,A,190\n3,U,B,180\n", ["1st", "2nd"])],
)
def test_a_tie_for_first_is_one_until_a_rolloff(page_of, open_report, tmp_path, rolloff, places):
    rows = "week,team,bowler,score\n1,T,A,160\n1,U,B,150\n2,T,A,150\n2,U,B,200\n"
    (sheet := tmp_path / "scores.csv").write_text(rows + rolloff)
    (schedule := tmp_path / "schedule.csv").write_text("week,team,opponent\n1,T,U\n2,T,U\n")
    page = open_report(page_of(sheet, schedule=schedule, rolloff=rolloff[:1]))
    assert told(
        page.locator(".announcements").inner_text(), "T won" if rolloff else "T ... U ... tied"
    )
    for team, place in zip("TU", places, strict=True):
        page.locator("#team select").select_option(team)
        assert figures(page.locator("#team"))["Place"] == f"{place} of 2"
        expect(page.locator("#race h3")).to_contain_text(f"{team} is {place} of 2")


@pytest.fixture(scope="module")
def slips(tmp_path_factory):
    """Week 9 has a wrong series, a mistyped team and a very unlikely game. Bowler A2 has left."""
    folder = tmp_path_factory.mktemp("private")
    rows = [
        f"{week},{team},Bowler {team[0]}{n},{140 + week},{160 - week},300"
        for week in range(1, 10)
        for team in ("Aces", "Kings")
        for n in (1, 3 if team == "Aces" and week > 2 else 2)
    ]
    rows[2] = "1,Kings,Bowler K1,abs,abs,"
    rows[7] = "2,Kings,Spare 1,150,150,300"
    rows[-4:-1] = [
        "9,Aces,Bowler A1,150,150,317",
        "9,Aces,Bowler A3,298,150,448",
        "9,Knigs,Bowler K1,150,150,300",
    ]
    members = [
        "Aces,Bowler A1,,",
        "Aces,Bowler A2,,2",
        "Aces,Bowler A3,3,",
        "Kings,Bowler K1,,",
        "Kings,Bowler K2,,",
        ",Spare 1,,",
    ]
    for name, lines in {
        "scores": ["week,team,bowler,game1,game2,series", *rows],
        "roster": [
            "team,bowler,first week,last week,Telephone",
            *(f"{row},555-0199" for row in members),
        ],
        "schedule": ["week,team,opponent", *(f"{week},Aces,Kings" for week in range(1, 11))],
    }.items():
        (folder / f"{name}.csv").write_text("\n".join(lines))
    return {"sheet": folder / "scores.csv"} | {
        name: folder / f"{name}.csv" for name in ("roster", "schedule")
    }


def test_a_leagues_page_marks_its_bowlers_and_holds_nothing_private(
    slips, page_of, open_report, capsys
):
    path = page_of(**slips)
    said, source = capsys.readouterr().err, path.read_text()
    source = source[: source.index("<script>")]  # what follows is the same on every page
    for words in ("very unlikely", "Knigs", "--handicap", slips["sheet"].parent.name):
        assert words in said and words not in source
    assert not re.search(r"Telephone|555-0199|\.csv|line \d", source)

    page = open_report(path, state="team=Aces")
    assert told(page.locator(".announcements").inner_text(), "week 9 ... Aces ... Kings")
    assert not re.search("--[a-z]", page.locator("main").inner_text())
    marked = {
        name: status
        for name, status in shown(page.locator("#bowlers"), "Bowler", "Status")
        if status
    }
    assert marked == {"Bowler A2": "left", "Spare 1": "substitute"}
    assert shown(page.locator("#roster"), "Bowler") == [("Bowler A1",), ("Bowler A3",)]


def test_the_workflows_report_has_the_slips_in_one_list_apart_from_absences(
    slips, page_of, open_report
):
    path = page_of(**slips, twice=True)
    page = open_report(path)
    page.locator("#file-1 .notices").get_by_role("link", name="to mend").click()
    expect(page.locator("#file-1-to-mend")).to_be_in_viewport()
    what = {where: what for where, what, _ in saved_rows(page.locator("#file-1-to-mend"))[1:]}
    assert "317" in what["line 34"] and "298" in what["line 35"] and "'Knigs'" in str(what)
    left_out = page.locator("#file-1-left-out").inner_text()
    assert "absent" in left_out and "317" not in left_out
    expect(page.locator("#file-1 .assumptions")).to_contain_text("--handicap")
    assert slips["sheet"].parent.name not in path.read_text()
