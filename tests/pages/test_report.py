"""The workflow's report, in a browser."""

import re
from fractions import Fraction

import polars as pl
import pytest
from playwright.sync_api import expect

from browsing import (
    cut_figures,
    faint_marks,
    printed,
    readout,
    saved,
    saved_rows,
    serious_faults,
    tick,
    x_labels,
)

GAMES = "5,726,805,883,325,784,576"


@pytest.fixture
def report(built, open_report):
    return lambda *more, **options: open_report(built / "results/report.html", *more, **options)


def figure(page, words):
    return page.locator("figure:visible").filter(has_text=words).first


def show_values(chart):
    chart.get_by_role("button", name="Show values").click()
    return chart.locator(".values")


@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (360, "dark")])
def test_it_opens_on_the_number_of_games_fits_the_screen_and_is_accessible(report, width, scheme):
    page = report(width, color_scheme=scheme)
    expect(page.locator("dd").filter(has_text=GAMES)).to_be_in_viewport(ratio=1)
    assert page.locator("[data-rule-set=tenpin] .chart svg").count() == 7
    assert page.locator("#tenpin-marks small").count() == 87
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    show_values(figure(page, "The mean score runs"))
    assert serious_faults(page) == []
    assert faint_marks(page) == set()
    for label in page.locator("#counts .role-legend-label text:visible").all():
        box = label.bounding_box()
        assert box["x"] + box["width"] < width - 20, label.text_content()
    is_dark = scheme == "dark"
    paper, ink = (
        ("rgb(23, 25, 28)", "rgb(232, 234, 237)")
        if is_dark
        else ("rgb(255, 255, 255)", "rgb(34, 34, 34)")
    )
    expect(page.locator("body")).to_have_css("background-color", paper)
    expect(page.locator(".role-axis-title text").first).to_have_css("fill", ink)


def test_the_pointer_reads_the_score_under_it(report):
    page = report()
    curve = figure(page, "Nine in ten")
    (left, y), (right, _) = tick(curve, 60), tick(curve, 80)
    for off in (-0.3, 0, 0.3):
        page.mouse.move(left + (right - left) * (17 + off) / 20, y)
        assert (readout(curve)["Score"], readout(curve)["Games"]) == (
            "77",
            "172,542,309,343,731,946",
        )


def test_the_keyboard_reads_the_far_tails_truly(report):
    curve = figure(report(), "matches or beats")
    for key, share in [
        ("Home", f"1 in {GAMES}"),
        ("End", "100%"),
        ("ArrowLeft", f"all but 1 in {GAMES}"),
    ]:
        curve.locator(".chart").press(key)
        assert readout(curve)["This or less"] == share


def test_long_odds_have_no_false_digit_in_any_rule_set(report, built):
    means = figure(report(), "The mean score runs")
    values, rows = show_values(means), saved_rows(means)[1:]
    means.locator(".chart").press("Home")
    assert readout(means)["Share in ten-pin"] == f"1 in {GAMES}"
    for column, name in enumerate(["tenpin", "world", "candlepin", "notap9", "fivepin"], 1):
        table = pl.read_csv(built / f"results/{name}/tables/distribution.csv", infer_schema=False)
        counts = [int(games) for games in table["games"]]
        shown = values.locator(f"tbody td:nth-child({column + 1})").all_text_contents()
        for games, text, row in zip(counts[:20], shown, rows, strict=False):
            odds = f"1 in {round(Fraction(sum(counts), games)):,}" if games else "0%"
            assert text == odds
            assert float(row[column]) == pytest.approx(games / sum(counts), rel=1e-5, abs=0)


def test_every_saved_figure_is_a_plain_number_in_a_cell_of_its_own(report):
    page = report()
    of_figures = ":is(figure, .block:has(table)):not(#file-1-settings):visible"
    parts = page.locator(f":is(#counts, #set, #file-1) {of_figures}").all()
    assert len(parts) > 15
    for part in parts:
        page.wait_for_timeout(100)  # Chromium allows ten downloads a second
        headings, *rows = saved_rows(part)
        for heading, cells in zip(headings, zip(*rows, strict=True), strict=True):
            with_digits = [cell for cell in cells if re.search(r"\d", cell)]
            worded = [cell for cell in with_digits if not re.fullmatch(r"-?\d+(\.\d+)?", cell)]
            assert heading in ("When", "Date", "Lanes") or worded == [], headings
    assert saved_rows(page.locator("#tenpin-marks"))[-1] == ["12", "0", "300", "300.0", "300", "1"]
    assert saved_rows(page.locator("#set-chances"))[1] == ["3", "0", "84240", "0.9873418"]


def test_a_phone_shows_each_figure_whole_or_not_at_all_and_says_that_there_are_more(report):
    page = report(390, state="rules=fivepin")
    curve = figure(page, "Nine in ten")
    expect(curve.locator(".more")).to_be_hidden()
    values = show_values(curve)
    expect(curve.locator(".more")).to_be_visible()
    for frame in (page.locator("#set-chances .scroll"), values):
        for left in range(0, 700, 70):
            frame.evaluate("(frame, left) => frame.scrollTo(left, 0)", left)
            assert cut_figures(frame) == []
    last = values.locator("tbody td").nth(2)
    expect(last).to_be_in_viewport(ratio=0.99)
    expect(last).not_to_have_css("-webkit-text-fill-color", "rgba(0, 0, 0, 0)")


def test_the_keyboard_goes_on_from_the_section_that_a_link_leads_to(report):
    page = report()
    page.get_by_role("link", name="The game of Set").press("Enter")
    expect(page.locator("#set h2")).to_be_focused()
    expect(page.locator("#set h2")).to_be_in_viewport()
    page.keyboard.press("Tab")
    expect(page.locator("#set .chart").first).to_be_focused()


def test_large_and_small_numbers_are_in_plain_words(report):
    page = report()
    tails = figure(page, "A score of 77 is about 170 quadrillion times as likely as one of 300")
    assert {"1 in 1,000", "1 in 1 quintillion"} <= set(tails.locator("text").all_text_contents())
    words = page.locator("main :is(h2, h3, h4, p, dd, td, text)").all_text_contents()
    assert [
        text for text in words if re.search(r"\de[-+\N{MINUS SIGN}]\d|undefined|NaN", text)
    ] == []


def test_a_tap_on_any_chart_gives_its_values(report):
    page = report(390, has_touch=True)
    for each in page.locator("figure:visible").all():
        each.locator(".chart").tap()
        assert len(readout(each)) > 1
    cells = figure(page, "A first strike")
    page.touchscreen.tap(*tick(cells, 12))
    assert int(readout(cells)["Strikes"]) > 6
    cells.get_by_role("button", name="Show values").tap()
    assert cells.locator(".values tbody tr").count() == 87


def test_a_rule_set_and_a_bowler_are_in_the_address(report):
    page = report()
    page.select_option("#rule-set", label="World Bowling")
    page.select_option("#file-2-bowler", "Bowler D")
    sent = report(state=page.url.partition("#")[2])
    expect(sent.locator("#file-2-view .name").filter(has_text="Bowler D")).to_be_in_viewport()
    page.reload()
    assert "1,568,336,880,910,795,776" in page.locator(".answer:visible").inner_text()
    expect(page.locator("#file-2-view figcaption h4").first).to_have_text(
        "The average is 98, and the high game 119"
    )
    page.go_back()
    expect(page.locator("#file-2-view .name")).to_have_text("Bowler A")


def test_three_games_have_three_ticks_and_a_warning(report):
    view = report().locator("#file-3-view")
    assert x_labels(view.locator("figure").first) == ["1", "2", "3"]
    expect(view.locator(".rough")).to_have_text("With only 3 games, the forecast below is rough.")


def test_a_chart_is_saved_in_its_light_colours_with_its_title_and_exact_counts(report):
    curve = figure(report(390, color_scheme="dark"), "Nine in ten")
    svg = saved(curve, "SVG").decode()
    assert "Nine in ten possible games" in svg and 'fill="white"' in svg
    assert saved(curve, "PNG").startswith(b"\x89PNG")
    assert saved_rows(curve)[281][:2] == ["280", "26"]


def test_paper_has_the_last_row_and_each_heading_with_its_chart(report):
    page = report()
    show_values(figure(page, "Games are longest"))
    sheets = printed(page)
    assert [any(row in sheet for sheet in sheets) for row in ("8320.72", "30012.00")] == [True] * 2
    assert any("12300.0300\N{EN DASH}300" in sheet for sheet in sheets)
    assert not any("Ruleset" in sheet or "SaveCSV" in sheet for sheet in sheets)
    for heading, label in [
        ("matchesorbeats99%", "90thpercentile"),
        ("Afirststrike", "Strikesinthegame"),
        ("With12cards", "Setsontheboard"),
    ]:
        assert [label in sheet for sheet in sheets if heading in sheet] == [True]


def test_the_deals_of_set_have_a_section(report):
    section = report().locator("#set")
    words = ["one fresh deal in 31", "70,724,320,184,700", "1,080 sets"]
    assert [word for word in words if word not in section.inner_text()] == []
    assert section.locator("figure").first.locator(".mark-rect path").count() == 15


def test_a_file_with_no_games_still_gets_a_section(built_to_order, open_report):
    page = open_report(built_to_order / "results/report.html")
    assert "no games" in page.locator("#file-1").inner_text()


def cells(table):
    """The text of each cell, row by row, without the table's headings."""
    rows = table.locator(":is(tbody, tfoot) tr").all()
    return [
        [" ".join(text.split()) for text in row.locator("th, td").all_inner_texts()] for row in rows
    ]


def test_the_article_shows_how_the_count_is_reached(report):
    method = report().locator("#tenpin-method")
    assert cells(method.locator(".triangle"))[-1][-1] == "66"
    assert [row[-1] for row in cells(method.locator(".kinds"))] == [
        "1",
        "10",
        "10",
        "55",
        "10",
        "100",
        "55",
        "241",
    ]
    assert (
        method.locator(".equation")
        .inner_html()
        .startswith("66<sup>9</sup> \N{MULTIPLICATION SIGN} 241")
    )
    assert len(cells(method.locator(".carries"))) == 4
    assert re.findall(r"\d+", cells(method.locator(".join"))[-1][-1]) == ["18", "155"]
    blocks = cells(method.locator(".blocks"))
    assert [row[-1] for row in blocks] == [*(f"{66**frames:,}" for frames in (3, 6, 9)), GAMES]
    assert blocks[-1][1] == "26,880"


def test_the_article_has_the_short_games_the_rare_games_and_the_dips(report):
    page = report()
    assert saved_rows(page.locator("#tenpin-lengths"))[1] == ["11", "240", "255.0", "267", "55"]
    assert page.locator("#tenpin-rare li").count() == 187
    assert page.locator("#tenpin-rare li:visible").count() == 26 + 15
    assert page.locator("#tenpin-rare p b").all_inner_texts() == ["10.38", "10.00"]
    assert [row[0] for row in cells(page.locator("#tenpin-dips"))] == ["260", "270", "280"]


def test_a_rule_set_with_no_carries_is_told_of_none(report):
    page = report()
    page.locator("#other-rules").get_by_role("link", name="World Bowling").click()
    expect(page.locator("[data-rule-set=world] .answer")).to_be_in_viewport()
    assert page.locator("#world-method :is(.carries, .carry)").count() == 0
    assert "290 to 299" in page.locator("#world-scores").inner_text()


def test_the_examples_go_last_and_raise_no_banner(report):
    page = report()
    assert page.locator("#verdict").count() == 0
    order = page.locator("main > section").evaluate_all("parts => parts.map(part => part.id)")
    assert order == ["counts", "set", "examples", "file-1", "file-2", "file-3", "triples-1"]
    assert "games.csv" in page.locator("#example-checks").inner_text()
