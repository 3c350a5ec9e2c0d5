"""A path that is a pattern, and the verdict on every file."""

import csv
import re
import shutil

import pytest
import yaml

from browsing import saved_rows, serious_faults
from messages import told

NIGHTS = {
    "week 2.csv": "Wer,score\nBowler A,300\nBowler B,150\nBowler B,abs\n",
    "week 10, it's [late].csv": "Wer,game\nbowler b,9-9-9-9-9-9-9-9-9-9-\nBowler C,75 X\n",
}
HOMEWORK = """card1,card2,card3,claim
1 red full oval,2 green lined squiggles,3 purple empty diamonds,yes
1 purple empty oval,2 purple empty oval,3 red empty oval,yes
1 red full oval,2 gren full ovals,3 purple full ovals,yes
1 red full oval,2 red full ovals,2 red full diamonds,no
"""
CONFIG = {
    "rule_sets": [],
    "deals": False,
    "games": {"season": {"path": "my nights/*.csv", "roles": {"bowler": "Wer"}}},
    "triples": {"class": {"path": "**/Pupil*.csv", "roles": {"answer": "claim"}}},
}
LAST_LINES = [
    "pinset: 3 rows have problems, in 2 of 3 files; see results/checks.csv",
    "  my nights/week 10, it's [late].csv: 1 of 2 rows; first at line 3, frame 1: 5 pins down",
    "  Pupil A.csv: 2 of 4 rows; first at line 3",
]


@pytest.fixture(scope="session")
def with_folders(build_once, root):
    def prepare(folder):
        (folder / "my nights").mkdir(parents=True)
        for name, text in {**NIGHTS, "~$week 2.csv": "a lock", ".hidden.csv": "?"}.items():
            (folder / "my nights" / name).write_text(text)
        (folder / "Pupil A.csv").write_text(HOMEWORK)
        (folder / "config").mkdir()
        (folder / "config/config.yaml").write_text(yaml.safe_dump(CONFIG))
        everything = "rule all:\n    input: rules.pinset_all.input\n"
        (folder / "Snakefile").write_text(f"include: {str(root / 'Snakefile')!r}\n{everything}")

    return build_once("with_folders", prepare)


@pytest.fixture
def folder(with_folders, tmp_path):
    return shutil.copytree(with_folders, tmp_path / "copy")


def rows_of(path):
    return list(csv.reader(path.read_text().splitlines()))


def jobs_in(run):
    counts = dict(re.findall(r"(?m)^([a-z_]+) +(\d+)$", run.out + run.err))
    return {rule: int(n) for rule, n in counts.items() if rule not in ("all", "total")}


def ends_with_the_verdict(run):
    last = run.err.splitlines()[-len(LAST_LINES) :]
    return all(line.startswith(start) for line, start in zip(last, LAST_LINES, strict=True))


def test_a_first_build_has_a_result_and_a_check_for_each_file(with_folders, pinset):
    results = with_folders / "results"
    assert {path.name for path in results.glob("games/season/*")} == set(NIGHTS)
    assert [row[:5] for row in rows_of(results / "checks.csv")] == [
        ["kind", "name", "file", "rows", "problems"],
        ["games", "season", "my nights/week 2.csv", "3", "0"],
        ["games", "season", "my nights/week 10, it's [late].csv", "2", "1"],
        ["triples", "class", "Pupil A.csv", "4", "2"],
    ]
    files = [with_folders / "my nights" / name for name in NIGHTS]
    direct = pinset("bowlers", *files, "--role", "bowler=Wer").out
    assert (results / "bowlers/season/bowlers.csv").read_text() == direct
    assert told((with_folders / "logs/bowlers/season.log").read_text(), "files ... order")
    assert (results / "triples/class/Pupil A.csv").exists()
    assert not (results / "set").exists()


def test_an_idle_run_takes_in_no_result_and_ends_with_the_verdict(snakemake, folder):
    run = snakemake(folder)
    assert (run.status, "Nothing to be done" in run.err) == (0, True)
    assert ends_with_the_verdict(run), run.err


@pytest.mark.parametrize("name", ["week 3.csv", "week 2.csv"], ids=["added", "changed"])
def test_a_new_night_scores_one_file(snakemake, folder, name):
    (folder / "my nights" / name).write_text("Wer,score\nBowler A,100\n")
    run = snakemake(folder, "--dry-run")
    once = ["score_games", "summarise_bowlers", "write_checks", "write_report"]
    assert jobs_in(run) == dict.fromkeys(once, 1)
    assert "pinset:" not in run.err


def test_a_file_that_is_taken_away_leaves_every_result(snakemake, folder):
    (folder / "my nights/week 10, it's [late].csv").unlink()
    (folder / "results/games/season/my own.csv").touch()
    run = snakemake(folder, "results/checks.csv", "results/bowlers/season/bowlers.csv")
    assert jobs_in(run) == {"summarise_bowlers": 1, "write_checks": 1}
    assert run.err.splitlines()[-2].startswith("pinset: 2 rows have problems, in 1 of 2 files")
    bowlers = rows_of(folder / "results/bowlers/season/bowlers.csv")
    assert [row[:3] for row in bowlers[1:]] == [["Bowler A", "1", "300"], ["Bowler B", "1", "150"]]
    assert "late" not in (folder / "results/checks.csv").read_text()
    left = {path.name for path in folder.glob("results/games/season/*")}
    assert left == {"week 2.csv", "my own.csv"}


def test_an_unusable_night_leaves_the_others_in_the_figures_and_fails_the_build(snakemake, folder):
    bowlers = (folder / "results/bowlers/season/bowlers.csv").read_text()
    (folder / "my nights/shopping list.csv").write_text("fruit,price\napple,3\n")
    for targets in (["results/checks.csv"], ["results/games/season/shopping list.csv"]):
        run = snakemake(folder, *targets)
        assert (run.status, "Traceback" in run.err) == (1, False)
        assert told(run.err.splitlines()[-1], "my nights/shopping list.csv: ... 'fruit'")
    assert (folder / "results/bowlers/season/bowlers.csv").read_text() == bowlers


def test_a_pattern_that_matches_nothing_is_refused_before_any_job(snakemake, folder):
    shutil.rmtree(folder / "my nights")
    run = snakemake(folder)
    assert run.status != 0
    assert told(run.err, "games.season.path ... my nights/*.csv")
    assert jobs_in(run) == {}


def test_a_strict_build_fails_after_writing_everything_until_the_rows_are_mended(snakemake, folder):
    (folder / "results/report.html").unlink()
    for _ in range(2):
        run = snakemake(folder, "--config", "strict=true")
        assert run.status != 0
        assert ends_with_the_verdict(run), run.err
        assert (folder / "results/report.html").exists()
    (folder / "my nights/week 10, it's [late].csv").unlink()
    run = snakemake(folder, "--config", "strict=true", "triples={}")
    assert run.status == 0, run.err
    assert told(run.err.splitlines()[-1], "3 rows ... 1 file")


@pytest.mark.parametrize("width", [1200, 360])
def test_the_report_shows_a_wrong_answer_and_a_misspelt_card(with_folders, open_report, width):
    page = open_report(with_folders / "results/report.html", width)
    verdict = page.locator("#verdict")
    assert verdict.bounding_box()["y"] < 400
    assert "3 rows have problems" in verdict.inner_text()
    assert "Pupil A.csv (2)" in verdict.inner_text()
    assert saved_rows(page.locator("#triples-1-counts"))[1] == ["Pupil A.csv", *"21041212"]
    _, wrong, misspelt = saved_rows(page.locator("#triples-1-listed"))
    cards = "1 purple empty oval;\n2 purple empty oval;\n3 red empty oval"
    assert wrong[:5] == ["3", cards, "yes", "no set", "color: two purple, one red"]
    assert (misspelt[0], misspelt[3]) == ("4", "unreadable")
    assert "'green'" in misspelt[5]
    assert page.locator("#set, [href='#set']").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert serious_faults(page) == []
