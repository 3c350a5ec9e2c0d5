"""What each earlier release stored still opens whole, and what it offered still works.

Each release wrote its own folder of data/, such as data/first_release. Never regenerate them.
"""

import inspect
import re
import shutil
from pathlib import Path

import openpyxl
import polars as pl
import pytest
import yaml
from polars.testing import assert_frame_equal

import pinset as library
from messages import is_refused, told

DATA = Path(__file__).parent / "data"
FIRST = DATA / "first_release"
SECOND = DATA / "second_release"
"""The release wrote the scored files, and `written/` from the config there."""
THIRD = DATA / "third_release"
"""The book is one that `pinset start` made, after four of its six weeks. Bowler B was absent in
week 2. In week 3 Bowler Z substituted, and Bowler N replaced Bowler F through the Roster."""
FOURTH = DATA / "fourth_release"
"""The book is one that `pinset start` made, after three of its five weeks. Bowler B was absent in
week 2. The roster has a column of its own, `Phone`."""


def assert_holds(now, then):
    """The old columns, by name, have the old values. Later releases may add others."""
    assert_frame_equal(now.select(then.columns), then, check_dtypes=False)


def without_sentences(path):
    """A problem may be worded anew, but stays on its row."""
    table = pl.read_parquet(path) if str(path).endswith(".parquet") else pl.read_csv(path)
    return table.with_columns(pl.col("^problem.*$").is_not_null())


def written(release, name):
    """Return a table that a release wrote from its own book or config."""
    return pl.read_csv(release / f"written/{name}.csv")


# Books and postings

BOOK_TABLES = ["standings", "parts", "matches", "recap", "schedule", "bowlers", "leaders"]
"""The odds are left out, as they are simulated."""
LEAGUE_OPTIONS = {"handicap": "90:220", "establish": 2, "points": "2:1", "through": 2}
"""Those under which the second release ran its league, which had no book."""


@pytest.mark.parametrize("name", BOOK_TABLES)
@pytest.mark.parametrize("release", [THIRD, FOURTH], ids=["third", "fourth"])
def test_a_book_gives_the_same_tables(pinset, release, name):
    run = pinset("league", release / "book.xlsx", "--table", name, "-o", "now.csv")
    assert run.status == 0, run.err
    assert_holds(pl.read_csv("now.csv"), written(release, name))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_third_releases_book_gives_each_bowlers_games_to_the_one_who_bowled_them():
    now = library.bowlers_table(THIRD / "book.xlsx").sort("bowler")
    assert_holds(now, written(THIRD, "bowlers").select("bowler", "games", "average").sort("bowler"))


def test_the_fourth_releases_posting_is_compared_with_the_next(pinset):
    shutil.copyfile(FOURTH / "written/posting.xlsx", "week.xlsx")
    book = openpyxl.load_workbook(FOURTH / "book.xlsx")
    game = book["Scores"]["E2"]
    game.value += 1
    book.save("book.xlsx")
    run = pinset("league", "book.xlsx", "-o", "week.xlsx")
    assert run.status == 0 and told(run.err, f"week 1 ... {game.value - 1} ... {game.value}")
    assert not told(run.err, "week 3 ... position")


def test_the_second_releases_league_workbook_keeps_its_worksheets(pinset):
    flags = [f"--{name}={value}" for name, value in LEAGUE_OPTIONS.items()]
    sheet, schedule = SECOND / "sheet.csv", SECOND / "schedule.csv"
    assert pinset("league", sheet, "--schedule", schedule, *flags, "-o", "now.xlsx").status == 0
    now, then = (pl.read_excel(p, sheet_id=0) for p in ("now.xlsx", SECOND / "written/league.xlsx"))
    for name in then:
        assert_holds(now[name], then[name])


# Scored games, judged cards and a distribution

SCORED_WITH = {"cell": [], "frames": ["--frames"], "series": [], "headerless": []}
"""The flags with which the first release scored each of its files."""


@pytest.mark.parametrize("ending", ["csv", "parquet"])
@pytest.mark.parametrize("name", SCORED_WITH)
def test_the_first_releases_scored_games_read_back_to_the_same_answers(pinset, name, ending):
    path, again = FIRST / f"{name}.{ending}", f"again.{ending}"
    assert pinset("score", path, "-o", again, *SCORED_WITH[name]).status == 1
    then = without_sentences(path)
    now = without_sentences(again).select(then.columns)
    if name == "series":  # a blank game had the figures of a game not begun, and now has none
        figures = pl.col("^(score|strikes|spares|max_possible)_2$")
        then = then.with_columns(pl.when(pl.col("status_2") != "partial").then(figures))
    assert now.rows() == then.rows()
    assert now.schema == then.schema or (name, ending) == ("series", "csv")


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_the_first_releases_scored_series_gives_the_averages(pinset, ending):
    run = pinset("bowlers", FIRST / f"series.{ending}")
    assert run.column("average") == ["186", "148", "109"]


@pytest.mark.parametrize("ending", ["csv", "parquet", "xlsx"])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_second_releases_scored_sheet_keeps_its_absences_and_standings(pinset, ending):
    scored = SECOND / f"scored.{ending}"
    assert pinset("score", scored, "-o", "again.csv").status == 0
    assert_holds(pl.read_csv("again.csv"), pl.read_csv(SECOND / "scored.csv"))
    tables = library.league_tables(scored, SECOND / "schedule.csv", **LEAGUE_OPTIONS)
    assert_holds(tables["standings"], pl.read_csv(SECOND / "written/standings.csv"))


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize("release", [THIRD, FOURTH], ids=["third", "fourth"])
def test_scored_games_read_back_to_the_same_answers_and_bowlers(pinset, release, ending):
    scored = release / f"scored.{ending}"
    run = pinset("score", scored, "--frames", "-o", "again.csv")
    assert run.status == 1 and told(run.err, "7 ... frame 2")
    assert_holds(without_sentences("again.csv"), without_sentences(release / "scored.csv"))
    assert pinset("bowlers", scored, "--handicap", "90:220", "-o", "now.csv").status == 1
    assert_holds(pl.read_csv("now.csv"), written(release, "scored_bowlers"))


def test_the_first_releases_judged_triples_read_back_to_the_same_answers(pinset):
    pinset("sets", FIRST / "triples.csv", "-o", "again.csv")
    assert_holds(without_sentences("again.csv"), without_sentences(FIRST / "triples.csv"))


def test_the_third_releases_judged_triples_read_back_to_the_same_answers(pinset):
    run = pinset("sets", THIRD / "judged.csv", "--role", "answer=claim", "-o", "again.csv")
    assert run.status == 1 and told(run.err, "line 4 ... 'gren'")
    assert_holds(without_sentences("again.csv"), without_sentences(THIRD / "judged.csv"))


@pytest.mark.parametrize(("command", "name"), [("sets", "judged.csv"), ("boards", "boards.csv")])
def test_the_fourth_releases_cards_read_back_to_the_same_answers(pinset, command, name):
    pinset(command, FOURTH / name, "-o", "again.csv")
    assert_holds(without_sentences("again.csv"), without_sentences(FOURTH / name))


def test_the_second_releases_distribution_is_still_drawn():
    drawn = library.chart(library.distribution(library.Rules(frames=2, pins=3)))
    assert library.chart(SECOND / "distribution.csv").title == drawn.title


# Configs

OFFERED = yaml.safe_load((SECOND / "offered.yaml").read_text())
"""The second release's signatures, flags, config keys and columns. More may be added to each."""
VALUE_OF_KEY = {
    **dict.fromkeys(["path", "schedule", "column", "by", "name", "worksheet"], "a"),
    **dict.fromkeys(["filler", "frames", "escape", "one_deck"], False),
    **{"handicap": "90:220", "points": "2:1", "establish": 0, "season": 2026, "through": "Week 3"},
    **{"rules": "world", "separator": ";", "encoding": "cp1252", "roles": {"game": ["a", 2]}},
}


def test_the_first_releases_config_gives_the_same_files(root, snakemake, tmp_path):
    shutil.copytree(root / "examples", tmp_path / "examples")
    results = {"results/games/games.csv": "cell.csv", "results/triples/triples.csv": "triples.csv"}
    run = snakemake(
        tmp_path, *results, "-s", root / "Snakefile", "--configfile", FIRST / "config.yaml"
    )
    assert run.status == 0, run.err
    for result, name in results.items():
        assert_holds(without_sentences(tmp_path / result), without_sentences(FIRST / name))


def test_the_second_releases_config_keys_are_all_taken(snakemake, root, tmp_path):
    layouts = {"games": "ball-rows", "leagues": "series", "triples": "blocks"}
    config = {"rule_sets": []}
    for section, keys in OFFERED["config"].items():
        values = {**VALUE_OF_KEY, "layout": layouts[section]}
        config[section] = {"a": {key: values[key] for key in keys}}
    (tmp_path / "a").touch()
    (tmp_path / "old.yaml").write_text(yaml.safe_dump(config))
    run = snakemake(tmp_path, "--dry-run", "-s", root / "Snakefile", "--configfile", "old.yaml")
    assert run.status == 0, run.err


def test_the_second_releases_config_gives_the_same_results(snakemake, root, tmp_path):
    folder = shutil.copytree(SECOND, tmp_path / "copy")
    tables = ["standings", "matches", "bowlers", "leaders", "odds"]
    results = {f"results/leagues/teams/{name}.csv": name for name in tables}
    results |= {f"results/games/{name}.csv": name for name in ("liga", "short")}
    results["results/bowlers/liga/bowlers.csv"] = "liga_bowlers"
    run = snakemake(folder, *results, "-s", root / "Snakefile", "--configfile", "config.yaml")
    assert run.status == 0, run.err
    for result, name in results.items():
        assert_holds(*map(without_sentences, [folder / result, SECOND / f"written/{name}.csv"]))


def test_the_third_releases_config_gives_the_same_results(snakemake, root, tmp_path):
    folder = shutil.copytree(THIRD, tmp_path / "copy")
    league, bowlers = "results/leagues/monday/standings.csv", "results/bowlers/scored/bowlers.csv"
    triples = "results/triples/judged.csv"
    flags = "--snakefile", root / "Snakefile", "--configfile", "config.yaml"
    run = snakemake(folder, league, bowlers, triples, *flags)
    assert run.status == 0, run.err
    assert_holds(pl.read_csv(folder / league), written(THIRD, "standings"))
    assert_holds(pl.read_csv(folder / bowlers), written(THIRD, "scored_bowlers"))
    assert_holds(without_sentences(folder / triples), without_sentences(THIRD / "judged.csv"))


# Functions and flags

FIRST_SIGNATURES = {
    "score": "game rules",
    "ball_scores": "game rules",
    "frame_starts": "game rules",
    "score_table": "table rules * layout column filler frames",
    "distribution": "rules",
    "handicap": "average percent base",
    "is_set": "first second third",
    "Rules": "* frames pins balls no_tap current_frame",
}
OUTPUT = "-o a.csv --output a.parquet --no-escape"
READING = "--column a --separator tab --encoding cp1252"
GAMES = f"{READING} --filler --no-filler " + " ".join(
    [f"--rules {name}" for name in ("tenpin", "world", "candlepin", "duckpin", "notap9")]
    + [
        f"--layout {name}"
        for name in ("game", "frame-balls", "frames", "balls", "series", "totals")
    ]
)
LEAGUE = f"{GAMES} --by a --name a --handicap 90:220"
CARDS = f"{OUTPUT} {READING} --by a " + " ".join(
    f"--layout {name}" for name in ("cards", "attributes", "rows", "blocks")
)
FIRST_COMMANDS = {
    "score": f"missing.csv {OUTPUT} {GAMES} --frames --sheet",
    "bowlers": f"missing.csv missing.csv {OUTPUT} {LEAGUE} --forecast b.csv",
    "odds": f"missing.csv A B {LEAGUE} --target 1 --so-far X --opponent-so-far X --json",
    "sets": f"missing.csv {CARDS} --one-deck",
    "boards": f"missing.csv {CARDS}",
}


@pytest.mark.parametrize(("name", "arguments"), FIRST_SIGNATURES.items())
def test_the_first_releases_functions_keep_their_arguments_and_need_no_more(name, arguments):
    in_order, _, keywords = (part.split() for part in arguments.partition("*"))
    signature = inspect.signature(getattr(library, name))
    bound = signature.bind(*in_order, **{keyword: keyword for keyword in keywords})
    assert bound.arguments == {each: each for each in [*in_order, *keywords]}


@pytest.mark.parametrize("command", FIRST_COMMANDS)
def test_the_first_releases_flags_are_all_taken(pinset, command):
    """The flags are checked before any file is opened, so the refusal is of the missing file."""
    run = pinset(command, *FIRST_COMMANDS[command].split())
    assert is_refused(run, "missing.csv"), run.err


def test_the_first_releases_flags_of_ways_give_a_game(pinset):
    assert (
        pinset("ways", 300, "-o", "a.csv", "--no-escape", "--limit", 1, "--rules", "world")[0] == 0
    )
    assert pl.read_csv("a.csv")["game"].str.count_matches("X").to_list() == [10]


@pytest.mark.parametrize("name", OFFERED["functions"])
def test_the_second_releases_functions_keep_their_arguments_and_keywords(name):
    arguments, keywords = OFFERED["functions"][name].values()
    signature = inspect.signature(getattr(library, name))
    bound = signature.bind(*arguments, **{keyword: keyword for keyword in keywords})
    expected = {each: each for each in [*arguments, *keywords]}
    if name == "bowlers_table":  # the next test shows that `table=` still takes the games too
        expected["source"] = expected.pop("table")
    assert bound.arguments == expected


def test_bowlers_table_takes_its_games_by_position_or_as_table():
    games = pl.DataFrame({"bowler": ["A", "A"], "score": [150, 171]})
    for bowlers in (library.bowlers_table(games), library.bowlers_table(table=games)):
        assert bowlers.select("games", "average").rows() == [(2, 160)]


@pytest.mark.parametrize("command", OFFERED["flags"])
def test_the_second_releases_flags_and_their_values_are_all_offered(pinset, command):
    words = set(re.findall(r"[\w-]+", pinset(command, "--help").out))
    for flag, *values in map(str.split, OFFERED["flags"][command]):
        assert {flag, *filter(str.islower, values)} <= words


@pytest.mark.filterwarnings("ignore:(?s).*'label'")
def test_the_second_releases_results_keep_their_columns(root):
    examples = root / "examples"
    odds = library.odds(examples / "league.csv", "Bowler A", "Bowler B")
    now = {
        "score_table": library.score_table(examples / "games.csv", frames=True).columns,
        "bowlers_table": library.bowlers_table(examples / "league.csv", handicap="90:220").columns,
        "sets_table": library.sets_table(examples / "triples.csv").columns,
        "boards_table": library.boards_table(examples / "boards.csv").columns,
        "distribution": library.distribution().columns,
        "ways": library.ways(300).columns,
        "odds": odds,
        "outlook": odds["bowler"],
    }
    for name, columns in OFFERED["columns"].items():
        assert set(columns) <= set(now[name]), name
