"""One file gives the same figures by every way in."""

import csv
import json
import warnings
from pathlib import Path

import fastexcel
import pytest
import xlsxwriter

import pinset as api
from messages import is_refused, told

A, B = "Bowler A", "Bowler B"
BOOK = {
    "Scores": [
        ["Week", "Team", "Bowler", "Game 1", "Game 2"],
        [1, "Owls", A, 350, 260],
        [1, "Foxes", B, 240, 230],
        [2, "Owls", A, 255, 271],
        [2, "Foxes", B, 199, "abs"],
    ],
    "Roster": [["Team", "Bowler", "Entering average"], ["Owls", A, 270], ["Foxes", B, 150]],
    "Schedule": [["Week", "Team", "Opponent"], *([week, "Owls", "Foxes"] for week in (1, 2, 3))],
    "Settings": [
        ["Setting", "Value"],
        *map(
            list,
            {
                "rules": "fivepin",
                "handicap": "80:300",
                "establish": "4",
                "handicap_cap": "110",
            }.items(),
        ),
    ],
}
TRUTH = {A: (4, 284, 12, 610), B: (3, 223, 110, 470)}
"""Games, average, handicap and high series. B is not established, and is past the cap."""


def save(path, sheets):
    with xlsxwriter.Workbook(path) as workbook:
        for title, rows in sheets.items():
            worksheet = workbook.add_worksheet(title)
            for number, row in enumerate(rows):
                worksheet.write_row(number, 0, row)


def shared(rows):
    figures = ("games", "average", "handicap", "high_series")
    return {row["bowler"]: tuple(int(row[name]) for name in figures) for row in rows}


def rows_of(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def on_page(page, name):
    """A bowler's row of the page's table, under its headings."""
    table = page.locator("table").filter(has_text="Usual game").first
    headings = table.locator("thead th").all_inner_texts()
    cells = table.locator("tbody tr").filter(has_text=name).locator("th, td").all_inner_texts()
    return dict(zip([heading.strip() for heading in headings], cells, strict=True))


def test_every_way_in_gives_the_same_figures(pinset, snakemake, open_report, tmp_path):
    save("book.xlsx", BOOK)
    Path("config").mkdir()
    config = {
        "rule_sets": [],
        "deals": False,
        "games": {"g": "book.xlsx"},
        "leagues": {"l": "book.xlsx"},
    }
    Path("config/config.yaml").write_text(json.dumps(config))
    built = snakemake(tmp_path, "--snakefile", Path(__file__).parents[1] / "Snakefile")
    assert built.status == 0, built.err
    with warnings.catch_warnings(action="ignore"):
        bowlers = api.bowlers_table("book.xlsx").to_dicts()
        league = api.league_tables("book.xlsx")["bowlers"].to_dicts()
        scored, odds = api.score_table("book.xlsx"), api.odds("book.xlsx", A, B)
    forecasts = [
        bowlers,
        pinset("bowlers", "book.xlsx").rows,
        rows_of("results/bowlers/g/bowlers.csv"),
    ]
    leagues = [league, pinset("league", "book.xlsx", "--table", "bowlers").rows]
    for rows in (*forecasts, *leagues, rows_of("results/leagues/l/bowlers.csv")):
        assert shared(rows) == TRUTH
    for rows in (
        scored.to_dicts(),
        pinset("score", "book.xlsx").rows,
        rows_of("results/games/g.csv"),
    ):
        assert [int(row["score_1"]) for row in rows] == [350, 240, 255, 199]

    assert json.loads(pinset("odds", "book.xlsx", A, B, "--json").out) == odds
    assert pinset("report", "book.xlsx", "-o", "page.html").status == 0
    page = open_report(tmp_path / "page.html")
    for n, outlook in enumerate([odds["bowler"], odds["opponent"]]):
        spread = [outlook[name] for name in ("p10", "p50", "p90")]
        assert all(
            [int(rows[n][name]) for name in ("p10", "p50", "p90")] == spread for rows in forecasts
        )
        shown = on_page(page, outlook["name"])
        assert [int(shown[f"{name} game"]) for name in ("Bad", "Usual", "Good")] == spread
        figures = tuple(
            int(shown[name]) for name in ("Games", "Average", "Handicap", "High series")
        )
        assert figures == TRUTH[outlook["name"]]
        assert (outlook["games"], outlook["handicap"]) == (figures[0], figures[2])


def test_a_game_bowled_ahead_is_in_every_forecast(pinset, open_report, tmp_path):
    rows = ["1,Owls,Foxes,A,150", "1,Foxes,Owls,B,140", "2,Owls,Foxes,A,290,1", "2,Foxes,Owls,B,"]
    header = "Week,Team,Opponent,Bowler,Score,After week"
    pinset("report", "-o", "page.html", text="\n".join([header, *rows]))
    odds = json.loads(pinset("odds", "in.csv", "A", "--json").out)["bowler"]
    assert int(on_page(open_report(tmp_path / "page.html"), "Owls")["Usual game"]) == odds["p50"]


def test_a_blank_name_is_a_problem_and_a_file_of_none_is_refused(pinset, snakemake, tmp_path):
    Path("config").mkdir()
    Path("a.csv").write_text("bowler,score\nA,150\n,160\n")
    Path("b.csv").write_text("score\n170\n")
    snakefile = Path(__file__).parents[1] / "Snakefile"
    for path, status, facts in [("a.csv", 0, "a.csv ... line 3"), ("*.csv", 1, "b.csv ... --name")]:
        config = {"rule_sets": [], "deals": False, "games": {"g": path}}
        Path("config/config.yaml").write_text(json.dumps(config))
        built = snakemake(tmp_path, "--snakefile", snakefile)
        assert (built.status, bool(told(built.err, facts))) == (status, True), built.err
    assert told(pinset("bowlers", "a.csv").err, "line 3")
    assert is_refused(pinset("bowlers", "a.csv", "b.csv"), "b.csv ... --name")
    assert is_refused(pinset("report", "b.csv", "a.csv", "-o", "page.html"), "b.csv ... --name")


@pytest.mark.parametrize("command", ["score", "inspect", "bowlers", "league"])
def test_a_workbook_is_opened_once(pinset, monkeypatch, command):
    opened, read = [], fastexcel.read_excel
    monkeypatch.setattr(fastexcel, "read_excel", lambda data: opened.append(1) or read(data))
    save("book.xlsx", BOOK)
    assert (pinset(command, "book.xlsx").status, len(opened)) == (0, 1)
