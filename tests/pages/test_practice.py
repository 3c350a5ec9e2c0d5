"""A bowler's view says what to practise and whether they have improved, as the commands do."""

import json
import random
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from browsing import faint_marks, printed, readout, saved_rows, serious_faults, tick
from messages import told
from pinset.cli import main

GAMES_A_NIGHT = 3


def game_of(skill, rng):
    """Ten frames, in which each ball fells each pin with the chance `skill`."""

    def felled(standing):
        return sum(rng.random() < skill for _ in range(standing))

    balls = []
    for _ in range(10):
        frame = [felled(10)]
        if frame != [10]:
            frame.append(felled(10 - frame[0]))
        balls += frame
    if sum(frame) == 10:
        balls.append(felled(10))
    if frame == [10]:
        balls.append(felled(10 - balls[-1] or 10))
    return " ".join(map(str, balls))


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    """Riser improves once and then holds that level. Visitor has no balls."""
    rng = random.Random(1)
    careers = {
        "Riser": [game_of(0.55, rng) for _ in range(30)] + [game_of(0.8, rng) for _ in range(60)],
        "Level": [game_of(0.7, rng) for _ in range(45)],
        "New": [game_of(0.7, rng) for _ in range(2)],
    }
    rows = ["bowler,week,game_number,balls,score", "Visitor,1,1,,150"]
    for name, games in careers.items():
        for place, balls in enumerate(games):
            night, game = divmod(place, GAMES_A_NIGHT)
            rows.append(f"{name},{night + 1},{game + 1},{balls},")
    path = tmp_path_factory.mktemp("practice") / "log.csv"
    path.write_text("\n".join(rows))
    with chdir(path.parent):
        assert main(["report", "log.csv", "-o", "log.html"]) == 0
    return path


@pytest.fixture
def view_of(log, open_report):
    def open_view(name, **device):
        page = open_report(log.with_suffix(".html"), 390, f"bowler={name}", **device)
        return page.locator(".view")

    return open_view


def test_the_spares_are_those_of_bowlers_beside_everyone_elses(log, view_of, pinset):
    table = pinset("bowlers", log, "--table", "spares").rows
    own = [row for row in table if row["bowler"] == "Level"]
    chart = view_of("Level", has_touch=True).locator(".practice figure")
    _, *shown = saved_rows(chart)
    assert [row[:3] for row in shown] == [[r["standing"], r["attempts"], r["made"]] for r in own]
    for (standing, _, _, rate, others_rate), row in zip(shown, own, strict=True):
        others = [r for r in table if r["standing"] == standing and r["bowler"] != "Level"]
        made, attempts = (sum(int(r[name]) for r in others) for name in ("made", "attempts"))
        assert float(rate) == pytest.approx(float(row["rate"]), abs=1e-4)
        assert others_rate == "" if not attempts else float(others_rate) == made / attempts
    expect(chart.locator("figcaption")).to_contain_text(f"{own[0]['made']} of {own[0]['attempts']}")
    chart.page.touchscreen.tap(*tick(chart, 2))
    assert readout(chart)["Attempts"] == own[1]["attempts"]


def test_the_gains_are_those_of_odds_and_few_attempts_are_rough(log, view_of, pinset):
    view = view_of("Riser")
    for name, is_rough in [("Riser", False), ("New", True)]:
        view.locator("select").select_option(name)
        odds = json.loads(pinset("odds", log, name, "--json").out)["bowler"]
        gains = [f"{odds[gain]:.1f} pins a game" for gain in ("spare_gain", "strike_gain")]
        expect(view.locator(".gains b")).to_have_text(gains)
        expect(view.locator(".few-attempts")).to_be_visible(visible=is_rough)
    view.locator("select").select_option("Visitor")
    expect(view.locator(".practice")).to_be_hidden()
    expect(view.locator(".by-game")).to_be_hidden()


def test_the_rates_and_trends_are_those_of_bowlers(log, view_of, pinset):
    figures = {row["bowler"]: row for row in pinset("bowlers", log).rows}
    view = view_of("Riser")
    headings, *rows = saved_rows(view.page.locator("#bowlers"))
    columns = {
        "Long trend": "long_trend",
        "Single pins made": "single_pin_rate",
        "Open frames": "open_rate",
        "Strike after a strike": "double_rate",
    }
    for shown in (dict(zip(headings, row, strict=True)) for row in rows):
        for heading, column in columns.items():
            wanted = figures[shown["Bowler"]][column]
            assert shown[heading] == wanted or float(shown[heading]) == round(float(wanted), 4)
    assert figures["Riser"]["direction"] == "steady"
    expect(view.locator(".overall")).to_contain_text(f"Up {figures['Riser']['long_trend']} pins")
    assert "steady" not in view.inner_text().lower()
    for name, answer in [("Level", "No clear change"), ("New", "Too few")]:
        view.locator("select").select_option(name)
        expect(view.locator(".overall")).to_contain_text(answer)


def test_the_games_of_the_night_are_those_of_bowlers(log, view_of, pinset):
    rows = [r for r in pinset("bowlers", log, "--per", "game").rows if r["bowler"] == "Riser"]
    shown = view_of("Riser").locator(".by-game tbody tr").all_inner_texts()
    assert len(shown) == GAMES_A_NIGHT
    assert shown == [f"Game {row['period']}\t{row['average']}\t30" for row in rows]


def test_it_can_be_read_on_a_dark_phone_and_on_paper(view_of):
    page = view_of("Riser", color_scheme="dark").page
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert serious_faults(page) == [] and faint_marks(page) == set()
    assert any("Whattopractise" in sheet and "Attempts" in sheet for sheet in printed(page))


def test_a_period_of_totals_is_named_and_has_nothing_to_practise(pinset, open_report, tmp_path):
    text = "bowler,week,score\n" + "".join(f"A,{week},{100 + week}\n" for week in range(1, 6))
    assert pinset("report", "-o", "page.html", "--since", 2, "--through", 4, text=text).status == 0
    view = open_report(tmp_path / "page.html").locator(".view")
    assert told(view.locator(".period").inner_text(), "week 2 ... week 4")
    assert saved_rows(view.locator("figure").first)[1:] == [
        [str(game), str(101 + game), f"week {game + 1}"] for game in (1, 2, 3)
    ]
    assert "practise" not in view.text_content()
