import tomllib
from pathlib import Path

import polars as pl
import pytest

import pinset as api
from messages import told


def test_a_distribution_is_the_published_one_with_its_figures(pinset, data):
    run = pinset("distribution")
    published = pl.read_csv(data / "tenpin_distribution.csv")
    assert list(run.rows[0]) == ["score", "games", "probability", "cumulative", "at_least"]
    assert list(map(int, run.column("games"))) == published[:, 1].to_list()
    assert run.err == "5,726,805,883,325,784,576 tenpin games; mean 79.7439, median 79, mode 77\n"


def test_the_flags_ask_what_the_keywords_do(pinset):
    flags = "--rules candlepin --frames 4 --pins 5 --strikes 1 --spares 2 --balls 8 -o d.parquet"
    assert pinset("distribution", *flags.split()).status == 0
    rules = api.Rules(frames=4, pins=5, balls=3)
    assert pl.read_parquet("d.parquet").equals(
        api.distribution(rules, strikes=1, spares=2, balls=8)
    )


def test_rates_leave_games_blank(pinset):
    run = pinset("distribution", "--strike-rate", 0.5, "--spare-rate", 0.5)
    assert set(run.column("games")) == {""}
    assert float(run.column("probability")[300]) == pytest.approx(0.5**12)


@pytest.mark.parametrize(("name", "opening"), [("c.svg", b"<svg"), ("c.PNG", b"\x89PNG")])
def test_a_chart_comes_beside_the_table(pinset, name, opening):
    assert len(pinset("distribution", "--chart", name).rows) == 301
    assert Path(name).read_bytes().startswith(opening)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--strikes 13", "13 strikes"),
        ("--balls 999999999999", "999,999,999,999 balls"),
        ("--strikes 12 --spares 1", "12 strikes and 1 spare"),
        ("--strike-rate 0 --spare-rate 1 --strikes 1", "rates"),
        ("--strike-rate 0.5", "both"),
        ("--strike-rate 40 --spare-rate 0.5", "from 0 to 1"),
        ("--strike-rate 0.4 --spare-rate nan", "from 0 to 1"),
        ("--frames 0", "from 1 to 100"),
        ("--pins 101", "from 1 to 100"),
        ("--frames 21", "38"),
        ("--frames 21 --strikes 1", "38"),
        ("--frames 100 --pins 100 --strike-rate 0.5 --spare-rate 0.5", "too large"),
        ("--rules notap9 --pins 5", "at least 9 pins"),
        ("--log", "needs --chart"),
        ("--chart c.pdf", ".svg, .png or .html"),
        ("--chart nowhere/c.svg", "no folder"),
    ],
)
def test_a_question_without_an_answer_says_why_and_writes_nothing(pinset, flags, said):
    run = pinset("distribution", *flags.split(), "-o", "d.csv")
    assert (run.status, run.out, list(Path().iterdir())) == (2, "", [])
    assert said in run.err


def test_ways_keeps_the_games_with_those_marks(pinset):
    run = pinset("ways", 200, "--strikes", 5, "--spares", 4, "--limit", 20)
    marks = {(game.count("X"), game.count("/"), api.score(game)) for game in run.column("game")}
    assert (len(run.rows), marks) == (20, {(5, 4, 200)})
    assert "with exactly 5 strikes and 4 spares" in run.err


def test_ways_says_when_no_game_has_the_marks(pinset):
    run = pinset("ways", 200, "--strikes", 13)
    assert run[:2] == (0, "game\n") and told(run.err, "no game ... 13 strikes")


def test_the_version_is_the_projects(pinset, root):
    version = tomllib.loads((root / "pyproject.toml").read_text())["project"]["version"]
    assert pinset("--version") == (0, f"pinset {version}\n", "")


def test_the_help_of_build_explains_pinset_before_snakemake(pinset):
    run = pinset("build", "--help")
    own = run.out[: run.out.index("Snakemake")]
    assert run.status == 0
    assert all(word in own for word in ("results/", "tenpin", "config/config.yaml", "--unlock"))
