"""A league's past stays as it was bowled: make-ups, postings, ties and changes of line-up."""

from pathlib import Path

import openpyxl
import polars as pl
import pytest

from messages import is_refused, told
from seasons import as_csv

TEAMS = ["Cats", "Dogs", "Elks", "Fish"]
ROUNDS = [["Cats", "Dogs", "Elks", "Fish"], ["Cats", "Elks", "Dogs", "Fish"]]
ROUNDS += [["Cats", "Fish", "Dogs", "Elks"]]
HEADINGS = {
    "Settings": "Setting,Value",
    "Roster": "Team,Bowler,Entering average,First week,Last week",
    "Schedule": "Week,Date,Team,Opponent",
    "Scores": "Week,Team,Bowler,Game 1,Game 2,Game 3,After week",
}


class Book:
    """Four teams of two, whose bowlers enter at 150. Each worksheet is a list of rows."""

    def __init__(self, pinset, weeks=9):
        self.pinset, self.settings, self.scores = pinset, {"handicap": "100:200"}, []
        self.roster = [[team, f"{team} {seat}", 150, "", ""] for team in TEAMS for seat in "AB"]
        self.schedule = [
            [week, f"2026-09-{week:02}", *ROUNDS[(week - 1) % 3][n : n + 2]]
            for week in range(1, weeks + 1)
            for n in (0, 2)
        ]

    def bowl(self, week, after="", **games):
        """Each team's bowlers have this score in every game. With no team named, all bowl 150."""
        for team, game in (games or dict.fromkeys(TEAMS, 150)).items():
            self.scores += [[week, team, f"{team} {seat}", *[game] * 3, after] for seat in "AB"]

    def row(self, week, bowler):
        return next(row for row in self.scores if (row[0], row[2]) == (week, bowler))

    def save(self, name="book.xlsx"):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        tables = self.settings.items(), self.roster, self.schedule, self.scores
        for (title, headings), rows in zip(HEADINGS.items(), tables, strict=True):
            worksheet = workbook.create_sheet(title)
            for row in [headings.split(","), *rows]:
                worksheet.append([None if cell == "" else cell for cell in row])
        workbook.save(name)
        return name

    def run(self, *flags):
        return self.pinset("league", self.save(), *flags)

    def post(self):
        return self.run("-o", "week.xlsx")

    def table(self, name, *flags):
        return pl.read_csv(self.run("--table", name, *flags).out.encode())

    def points(self, week):
        return dict(self.table("matches").filter(week=week)["team", "points"].rows())


@pytest.fixture
def book(pinset):
    book = Book(pinset)
    book.bowl(1)
    return book


@pytest.fixture
def postponed(book):
    """Week 3 is posted, and the Cats are still to meet the Elks for week 2."""
    book.bowl(2, Dogs=150, Fish=150)
    book.bowl(3, Cats=160, Fish=150, Dogs=150, Elks=150)
    assert book.post().status == 0
    return book


def test_a_make_up_leaves_the_weeks_since_as_they_were(postponed):
    before = postponed.table("recap").filter(week=3)
    postponed.bowl(2, after=3, Cats=250, Elks=100)
    assert postponed.post().status == 0
    assert postponed.table("recap").filter(week=3).equals(before)
    assert postponed.points(3)["Cats"] == 4
    made_up = postponed.table("recap").filter(week=2, team="Cats")
    assert made_up["average", "handicap"].rows() == [(155, 45)] * 2
    assert postponed.table("standings", "--through", 2).filter(team="Cats")["pins"].item() == 900


def test_a_make_up_with_no_after_week_is_not_posted(postponed):
    posted = Path("week.xlsx").read_bytes()
    postponed.bowl(2, Cats=250, Elks=100)
    assert is_refused(postponed.post(), "'Cats' ... week 2 ... After week")
    assert Path("week.xlsx").read_bytes() == posted


def test_without_that_column_a_make_up_is_placed_by_its_date(pinset):
    nights = [(1, 7, 150), (2, 23, 250), (3, 21, 160), (4, 28, 170)]
    rows = [[w, f"2026-09-{day}", "Cats", "Bowler A", game] for w, day, game in nights]
    rows += [[w, f"2026-09-{7 * w}", t, t, 150] for w in range(1, 5) for t in TEAMS[1:]]
    text = as_csv("Week,Date,Team,Bowler,Score", rows)
    run = pinset("league", "--handicap", "100:200", "--establish", 1, "--table", "recap", text=text)
    averages = [row["average"] for row in run.rows if row["team"] == "Cats"]
    assert averages == ["150", "155", "150", "186"]


def test_a_substitute_may_bowl_a_week_and_its_make_up(postponed):
    postponed.bowl(2, after=3, Cats=150, Elks=150)
    postponed.row(2, "Dogs B")[2] = postponed.row(2, "Cats B")[2] = "Spare S (sub)"
    assert postponed.run().status == 0 and sum(postponed.points(2).values()) == 8
    assert postponed.table("bowlers").filter(bowler="Spare S")["games"].item() == 6


def test_one_team_may_bowl_later_and_its_match_waits(book):
    book.bowl(2, Cats=160, Dogs=150, Fish=150)
    assert told(book.run().err, "'Elks' ... week 2") and book.run().status == 1
    book.bowl(2, after=4, Elks="")
    assert book.run().status == 0 and book.points(2)["Cats"] is None
    assert book.table("standings").filter(team="Cats")["pins"].item() == 900 + 960


def test_a_team_has_one_after_week_a_night(postponed):
    postponed.bowl(2, after=3, Cats=150, Elks=150)
    postponed.row(2, "Cats B")[-1] = 2
    assert postponed.run().status == 1 and postponed.points(2)["Elks"] is None


@pytest.mark.parametrize(("after", "status"), [("", 1), (2, 0)])
def test_one_match_far_ahead_waits(book, after, status):
    book.bowl(2)
    standings = book.run().out
    book.bowl(7, after=after, Cats=200, Dogs=100)
    run = book.run()
    assert (run.status, run.out) == (status, standings)
    assert bool(told(run.err, "week 7 ... type 2 under After week")) == bool(status)


def test_a_posting_lists_what_has_changed_since_the_last(book):
    book.bowl(2)
    assert not told(book.post().err + book.post().err, "week 1")
    book.row(1, "Cats A")[3] = 151
    book.row(1, "Elks B")[2] = "Bowler Z (sub)"
    run = book.post()
    assert run.status == 0 and told(run.err, "week 1 ... Cats A 150 150 150 ... Cats A 151 150 150")
    assert told(run.err, "week 1 ... Elks B ... Bowler Z")
    assert told(run.err, "week 1, Dogs, points ... 2 is now 1")
    assert not told(book.post().err, "Cats A")


def test_a_bowled_position_round_is_not_paired_anew(book):
    book.schedule[2][2:], book.schedule[3][2:] = ["1st", "2nd"], ["3rd", "4th"]
    book.row(1, "Cats A")[3], book.row(1, "Elks A")[3] = 170, 160
    book.bowl(2)
    assert book.post().status == 0
    posted = Path("week.xlsx").read_bytes()
    book.row(1, "Cats A")[3] = 107
    assert is_refused(book.post(), "week 2 ... Cats against Elks")
    assert Path("week.xlsx").read_bytes() == posted
    book.schedule[2][2:], book.schedule[3][2:] = ["Cats", "Elks"], ["Dogs", "Fish"]
    assert book.post().status == 0


def test_another_leagues_book_is_never_written_over(book):
    before = Path(book.save("other.xlsx")).read_bytes()
    assert is_refused(book.run("-o", "other.xlsx"), "other.xlsx")
    assert Path("other.xlsx").read_bytes() == before


def test_a_tie_for_first_stands_until_a_roll_off_is_won(pinset):
    book = Book(pinset, weeks=1)
    book.bowl(1, Cats=200, Dogs=150, Elks=160, Fish=150)

    def firsts():
        title = book.table("title").filter(pl.col("title_chance") > 0)
        chances = dict(title["team", "title_chance"].rows())
        assert {*book.table("standings").filter(place=1)["team"]} == chances.keys()
        return chances

    assert firsts() == {"Cats": 0.5, "Elks": 0.5}
    before = [book.table(name) for name in ("standings", "bowlers", "leaders")]
    book.settings["rolloff"] = "2,3"
    book.bowl(2, Cats=200, Elks=160)  # level, with handicap
    assert firsts() == {"Cats": 0.5, "Elks": 0.5}
    book.bowl(3, Cats=210, Elks=171)
    assert firsts() == {"Elks": 1} and book.run().status == 0
    assert book.table("standings").drop("place").sort("team").equals(before[0][:, 1:].sort("team"))
    assert book.table("leaders").equals(before[2])
    assert book.table("bowlers").filter(team="Elks")["games", "pins"].rows() == [(9, 1473)] * 2


def test_a_team_that_has_withdrawn_is_a_bye_and_keeps_its_line(book):
    for row in book.roster[-2:]:
        row[-1] = 1
    book.bowl(2, Cats=150, Elks=150, Dogs=150)
    assert book.run().status == 0 and sorted(book.run().column("team")) == TEAMS
    assert book.table("matches").filter(week=2, team="Dogs")["opponent"].item() == "Bye"
    book.bowl(2, Fish=150)
    assert book.run().status == 1 and told(book.run().err, "'Fish' ... week 2 ... Last week")


def test_a_bowler_is_listed_with_their_present_team(book):
    book.roster[0][-1] = book.roster[2][-1] = 1
    book.roster += [["Dogs", "Cats A", "", 2, ""], ["Cats", "Bowler N", 170, 2, ""]]
    book.bowl(2)
    book.row(2, "Cats A")[2] = "Bowler N"
    book.row(2, "Dogs A")[2] = "Cats A"
    bowlers = book.table("bowlers").rows_by_key("bowler", named=True, unique=True)
    assert book.run().status == 0 and not book.table("recap")["substitute"].any()
    assert [bowlers["Cats A"][name] for name in ("team", "games", "left")] == ["Dogs", 6, False]
    assert bowlers["Dogs A"]["left"]


@pytest.mark.parametrize(
    ("cells", "facts"),
    [
        (["Vacant", 201, 188, 215], "row 2 ... 'Vacant'"),
        (["Cats A", "", "", ""], "row 2 ... 'Cats A'"),
        (["Spare Smiht (sub)", 200, 200, 200], "row 2 ... 'Spare Smith'"),
        (["Spare Smiht", 200, 200, 200], "row 2 ... 'Spare Smith'"),
    ],
)
def test_a_row_in_doubt_is_a_problem_and_its_match_waits(book, cells, facts):
    book.roster.append(["", "Spare Smith", 200, "", ""])
    book.row(1, "Cats A")[2:6] = cells
    run = book.run()
    assert run.status == 1 and told(run.err, facts)
    assert book.points(1) == {"Cats": None, "Dogs": None, "Elks": 2, "Fish": 2}


@pytest.mark.parametrize(("bowlers", "weeks", "limit"), [(31, 2, "30"), (20, 1001, "1,000")])
def test_odds_past_their_limits_are_refused(pinset, bowlers, weeks, limit):
    rows = [[1, team, f"{team} {n}", 150] for team in TEAMS[:2] for n in range(bowlers)]
    meetings = [[week + 1, *TEAMS[:2]] for week in range(weeks)]
    Path("schedule.csv").write_text(as_csv("Week,Team,Opponent", meetings))
    flags = "--schedule", "schedule.csv", "--table", "title"
    assert is_refused(pinset("league", *flags, text=as_csv("Week,Team,Bowler,Score", rows)), limit)
