"""Picking one number of spares out of the whale."""

import pytest
from playwright.sync_api import expect

from browsing import faint_marks, readout, saved


@pytest.fixture
def whale_of(open_report):
    def open_whale(folder, *arguments, **device):
        page = open_report(folder / "results/report.html", *arguments, **device)
        return page.locator("figure:visible").filter(has=page.get_by_label("Spares to pick out"))

    return open_whale


def strong_lines(whale):
    return whale.locator(".mark-line path[opacity='1']")


def in_the_key(whale, spares):
    return whale.locator(".role-legend-label text").nth(spares)


def test_the_keyboard_picks_one_out_and_reads_it_alone(built, whale_of):
    whale = whale_of(built)
    keyboard = whale.page.keyboard
    expect(strong_lines(whale)).to_have_count(33)
    whale.get_by_label("Spares to pick out").focus()
    keyboard.press("ArrowDown")
    expect(strong_lines(whale)).to_have_count(3)
    for key in ("Tab", *["ArrowRight"] * 8):
        keyboard.press(key)
    read = readout(whale)
    headings = ["Strikes", "Spares", "Least score", "Greatest score"]
    assert [read[heading] for heading in headings] == ["8", "0", "90", "246"]
    assert b">0 spares<" in saved(whale, "SVG")


def test_a_finger_picks_one_from_the_key_and_then_shows_all_again(built, whale_of):
    whale = whale_of(built, 390, has_touch=True, color_scheme="dark")
    assert faint_marks(whale.page) == set()
    title = whale.locator(".role-legend-title text").bounding_box()
    assert title["y"] >= whale.locator(".chart").bounding_box()["y"]
    for value, lines in [("7", 3), ("", 33)]:
        in_the_key(whale, 7).tap(force=True)
        expect(whale.get_by_label("Spares to pick out")).to_have_value(value)
        expect(strong_lines(whale)).to_have_count(lines)


def test_a_pointer_picks_one_out_of_a_small_rule_set(built_to_order, whale_of):
    whale = whale_of(built_to_order)
    expect(whale.locator(".role-legend-label text")).to_have_text(["0", "1", "2"])
    in_the_key(whale, 1).click(force=True)
    expect(whale.locator(".mark-text.role-mark text")).to_have_text("1 spare")
    whale.locator(".chart").hover()
    assert readout(whale)["Spares"] == "1"
