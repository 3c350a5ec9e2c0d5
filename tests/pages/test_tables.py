"""Searching a page's tables, and moving through them by keyboard."""

import polars as pl
import pytest

from browsing import is_in_sight
from pinset.cli import main
from pinset.pages.tables import page_table

NAMES = ["Bowler O\N{RIGHT SINGLE QUOTATION MARK}B", "Bowler D'C", "Bowler (007)"]
NAMES += [f"Bowler {n}" for n in range(100, 157)]


@pytest.fixture(scope="module")
def sixty_bowlers(tmp_path_factory):
    """In twenty teams of three."""
    folder = tmp_path_factory.mktemp("tables")
    rows = [f"1,{name},Team {n // 3 + 1},{200 - n},150\n" for n, name in enumerate(NAMES)]
    (folder / "in.csv").write_text("".join(["week,bowler,team,game1,game2\n", *rows]), "utf-8")
    assert main(["report", str(folder / "in.csv"), "-o", str(folder / "page.html")]) == 0
    return folder / "page.html"


def test_a_search_takes_a_number_whole_and_any_apostrophe(sixty_bowlers, open_report):
    table = open_report(sixty_bowlers).locator("#bowlers")
    for wanted, found in [
        ("Team 1", NAMES[:3]),
        (" team  12", NAMES[33:36]),
        ("eam 2", NAMES[3:6]),
        ("Bowler 15", NAMES[-7:]),
        ("O'B", NAMES[:1]),
        ("d\N{RIGHT SINGLE QUOTATION MARK}c", NAMES[1:2]),
        ("(7", NAMES[2:3]),
        ("(00", NAMES[2:3]),
        (".*", []),
        ("Tea", NAMES),
    ]:
        table.get_by_label("Search").fill(wanted)
        assert table.locator("tbody th:visible").all_text_contents() == found, wanted


def test_focus_never_hides_under_the_heading_or_the_names(sixty_bowlers, open_report):
    page = open_report(sixty_bowlers, 390)
    table = page.locator("#bowlers")
    for last, steps in [("tbody a", 50), ("thead button", table.locator("thead th").count() - 1)]:
        table.locator(last).last.focus()
        for _ in range(steps):
            page.keyboard.press("Shift+Tab")
            assert is_in_sight(table.locator(":focus")), table.locator(":focus").inner_text()


def test_a_saved_chance_is_not_rounded_to_a_certainty():
    chances = [0.00002, 0.432149, 0.99999]
    rows = pl.DataFrame({"team": ["A", "B", "C"], "game_chance": chances})
    assert [row[1] for row in page_table("odds", "Odds", rows, "team")["rows"]] == [
        ("under 0.1%", 0.00002),
        ("43.2%", 0.4321),
        ("over 99.9%", 0.99999),
    ]
