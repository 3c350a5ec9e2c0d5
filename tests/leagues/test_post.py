"""`pinset post`, and the checks against an earlier posting."""

import errno
import shutil
from pathlib import Path

import openpyxl
import pytest

from messages import is_refused, told

SCHEDULE = "Week,Team,Opponent\n1,Team 1,Team 4\n1,Team 2,Team 3\n2,1st,2nd\n2,3rd,4th\n"
TYPED_OVER = SCHEDULE.replace("1st,2nd", "Team 1,Team 2").replace("3rd,4th", "Team 3,Team 4")
WEEK_1, MENDED, WEEK_2 = (200, 180, 170, 100), (200, 180, 190, 100), (200, 150, 160, 120)
"""Each team's one game. As first typed, week 1 pairs 1 with 2. Once mended, it pairs 1 with 3."""
POSTED_PAIRS = "week 2 ... Team 1 against Team 2 ... Team 3 against Team 4"
WORKBOOK, PAGE = Path("in-posted.xlsx"), Path("in-posted.html")


def scores(*weeks):
    rows = [
        f"{week},Team {team},Bowler {team},{game}\n"
        for week, games in enumerate(weeks, 1)
        for team, game in enumerate(games, 1)
    ]
    return "Week,Team,Bowler,Game 1\n" + "".join(rows)


@pytest.fixture
def run(pinset):
    def command(name, text, *flags, schedule=SCHEDULE):
        Path("schedule.csv").write_text(schedule)
        return pinset(name, "--schedule", "schedule.csv", *flags, text=text)

    return command


@pytest.fixture
def posted(run):
    """Week 1 is posted, with week 2's lanes, and the page is an empty file."""
    assert run("league", scores(WEEK_1), "-o", WORKBOOK).status == 0
    PAGE.touch()
    return files()


def files():
    """Every file but the inputs, so that a draft left behind is noticed."""
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.suffix != ".csv"}


def test_it_writes_what_league_and_report_do_and_no_tally(run):
    done = run("post", scores(WEEK_1))
    assert done.status == 0 and told(done.err, "week 1") and not told(done.err, "layout")
    assert told(done.err, WORKBOOK.name) and told(done.err, PAGE.name)
    assert told(run("league", scores(WEEK_1), "-o", "week.xlsx").err, "layout")
    run("report", scores(WEEK_1), "-o", "week.html")
    assert WORKBOOK.read_bytes() == Path("week.xlsx").read_bytes()
    assert PAGE.read_bytes() == Path("week.html").read_bytes()


def test_with_a_problem_nothing_is_posted(run, posted):
    done = run("post", scores(WEEK_1, (200, 350, 160, 120)))
    assert done.status == 1 and told(done.err, "line 7 ... 350") and files() == posted
    assert not told(done.err, "layout")


@pytest.mark.parametrize("held", [WORKBOOK, PAGE])
@pytest.mark.parametrize("is_first", [True, False])
def test_if_one_file_cannot_be_replaced_neither_is(run, posted, monkeypatch, held, is_first):
    def replace(draft, target, really=Path.replace):
        if target.name == held.name:
            raise PermissionError(errno.EACCES, "Access is denied", str(draft))
        return really(draft, target)

    if is_first:
        WORKBOOK.unlink()
        PAGE.unlink()
    monkeypatch.setattr(Path, "replace", replace)
    assert is_refused(run("post", scores(WEEK_1, WEEK_2)), held.name)
    assert files() == ({} if is_first else posted)


@pytest.mark.parametrize("path", [WORKBOOK, PAGE])
def test_a_users_file_is_replaced_only_by_force(run, path):
    path.write_text("my own")
    assert is_refused(run("post", scores(WEEK_1)), f"{path} ... --force")
    assert files() == {path.name: b"my own"}
    done = run("post", scores(WEEK_1), "--force")
    assert done.status == 0 and files().keys() == {WORKBOOK.name, PAGE.name}
    assert bool(told(done.err, "not compared")) == (path == WORKBOOK)


def test_force_replaces_no_book(run, root):
    shutil.copy(root / "examples/tuesday.xlsx", WORKBOOK)
    before = files()
    assert is_refused(run("post", scores(WEEK_1), "--force"), f"{WORKBOOK} ... book")
    assert files() == before


@pytest.mark.parametrize("book", ["-", "missing.xlsx", ".", "no folder/a.xlsx"])
def test_what_is_no_book_is_refused(pinset, book):
    assert pinset("post", book).status == 2 and files() == {}


@pytest.mark.parametrize(
    "call", [["post"], ["post", "--force"], ["league"], ["report", "-o", "page.html"]]
)
def test_pairs_posted_as_next_weeks_lanes_stand(run, posted, call):
    assert is_refused(run(call[0], scores(MENDED, WEEK_2), *call[1:]), POSTED_PAIRS)
    assert files() == posted


def test_the_posted_pairs_once_typed_are_scored_and_the_mend_is_listed(run, posted):
    done = run("post", scores(MENDED, WEEK_2), schedule=TYPED_OVER)
    assert done.status == 0 and told(done.err, "week 1 ... Bowler 3 170 ... Bowler 3 190")
    matches = openpyxl.load_workbook(WORKBOOK)["matches"].values
    assert [(*row[1:3], row[-1]) for row in matches if row[0] == 2 and row[-1]] == [
        ("Team 1", "Team 2", 2),
        ("Team 3", "Team 4", 2),
    ]


def test_a_problem_does_not_hide_the_posted_pairs(run, posted):
    done = run("post", scores(MENDED, (200, 350, 160, 120)))
    assert done.status == 1 and told(done.err, POSTED_PAIRS) and files() == posted


def test_a_round_with_no_games_may_be_paired_anew_and_that_is_told(run, posted):
    done = run("league", scores(MENDED), "-o", WORKBOOK)
    assert done.status == 0 and told(done.err, f"{POSTED_PAIRS} ... Team 1 against Team 3")
    assert run("league", scores(MENDED, WEEK_2)).status == 0


def test_the_same_pairs_in_another_order_are_no_change(run, posted):
    assert run("league", scores((175, 180, 170, 100), WEEK_2)).status == 0


def test_a_new_title_does_not_hide_a_posting(run):
    assert run("league", scores(WEEK_1), "-o", "week.xlsx", "--title", "Old").status == 0
    done = run("league", scores(MENDED, WEEK_2), "-o", "week.xlsx", "--title", "New")
    assert is_refused(done, POSTED_PAIRS)


def test_renamed_teams_are_known_by_their_bowlers(run, posted):
    def renamed(text):
        return text.replace("Team 2", "Cats").replace("Team 3", "Dogs")

    done = run("league", renamed(scores(MENDED, WEEK_2)), schedule=renamed(SCHEDULE))
    assert is_refused(done, "Team 1 against Cats ... Dogs against Team 4")
    flags = "-o", WORKBOOK
    done = run("league", renamed(scores(WEEK_1, WEEK_2)), *flags, schedule=renamed(SCHEDULE))
    assert told(done.err, "is now") == [
        "the team Team 2 is now Cats",
        "the team Team 3 is now Dogs",
    ]


def test_another_leagues_posting_is_not_compared_and_that_is_told(run, posted):
    others = scores(MENDED, WEEK_2).replace(",Bowler ", ",Player ")
    assert told(run("league", others).err, f"not checked ... {WORKBOOK} ... bowlers")
    done = run("league", others, "-o", WORKBOOK)
    assert done.status == 0 and told(done.err, f"{WORKBOOK} ... not compared ... bowlers")


@pytest.mark.parametrize(("month", "status"), [("2026-09-1", 0), ("2025-09-0", 2)])
def test_a_posting_is_known_by_its_dates_though_a_night_moves(run, month, status):
    def dated(first, second):
        text = SCHEDULE.replace("Week,", "Week,Date,")
        return text.replace("\n1,", f"\n1,{first},").replace("\n2,", f"\n2,{second},")

    run("league", scores(WEEK_1), "-o", WORKBOOK, schedule=dated("2025-09-01", "2025-09-08"))
    later = dated(f"{month}2", f"{month}9")
    done = run("league", scores(MENDED, WEEK_2), "-o", WORKBOOK, schedule=later)
    assert done.status == status and bool(told(done.err, "not compared ... weeks")) == (not status)
