"""An option is declared once, and is the same as a flag, a keyword and a key of the config."""

import inspect
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import Annotated

import numpy as np
import pytest

import pinset as api
from document_options import COMMAND, generated
from pinset import cli, options
from pinset.options import CONFIG, FLAG, KEYWORD, Option, declared, options_for, read_options
from pinset.pipeline.config import SECTIONS, check_config, schema

FUNCTIONS = {
    "score": (api.score_table, ["absent.csv"]),
    "bowlers": (api.bowlers_table, ["absent.csv"]),
    "odds": (api.odds, ["absent.csv"]),
    "league": (api.league_tables, ["absent.csv"]),
    "sets": (api.sets_table, ["absent.csv"]),
    "boards": (api.boards_table, ["absent.csv"]),
    "distribution": (api.distribution, []),
    "ways": (api.ways, [300]),
}
SECTION_OF = {command: name for name, commands in SECTIONS.items() for command in commands}


def test_the_schema_and_the_docs_have_not_drifted():
    stale = [path.name for path, text in generated().items() if path.read_text() != text]
    assert not stale, f"run: {COMMAND}"


def test_one_declaration_makes_a_flag_a_keyword_a_key_and_a_row_of_the_docs(monkeypatch):
    @dataclass(frozen=True, kw_only=True)
    class More(options.Options):
        lane_fee: Annotated[int, Option(options.WHOLE, ["league"], "a made-up option")] = 4

    monkeypatch.setattr(options, "Options", More)
    argv = ["league", "a.csv", "--lane-fee", "7"]
    assert cli.parser(argv).parse_args(argv).lane_fee == "7"
    assert options_for("league", KEYWORD, {"lane_fee": "7"}).lane_fee == 7
    with pytest.raises(ValueError, match="lane_fee must be a whole number"):
        api.league_tables("absent.csv", lane_fee="x")
    with pytest.raises(ValueError, match="lane_fee must be a whole number"):
        check_config({"leagues": {"a": {"path": "a.csv", "lane_fee": "x"}}})
    assert "lane_fee" in schema()["properties"]["leagues"]["additionalProperties"]["properties"]
    *described, keywords = generated().values()
    assert "lane_fee: int" in keywords
    assert all("a made-up option; default: 4" in text for text in described)


def test_every_option_is_of_real_commands_and_has_one_name_in_each():
    taken = {option.field for command in cli.COMMANDS for option in declared(command)}
    assert taken == {option.field for option in declared()}
    for command in cli.COMMANDS:
        names = [option.name for option in declared(command)]
        assert len(set(names)) == len(names)


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_a_commands_help_has_its_flags(pinset, command):
    words = pinset(command, "--help").out.replace(",", " ").split()
    assert {flag for option in declared(command, FLAG) for flag in option.flags} <= set(words)


@pytest.mark.parametrize("command", FUNCTIONS)
def test_a_functions_signature_has_its_keywords(command):
    parameters = set(inspect.signature(FUNCTIONS[command][0]).parameters)
    keywords = {option.name for option in declared(command, KEYWORD)}
    arguments = {"source", "table", "bowler", "opponent", "score"}
    assert parameters - (arguments - keywords) == keywords


@pytest.mark.parametrize(
    ("command", "name", "value", "expected"),
    [
        ("league", "establish", -1, "a whole number"),
        ("league", "establish", 2.5, "a whole number"),
        ("league", "points", 2, "GAME:SERIES"),
        ("bowlers", "handicap", "101:220", "PERCENT:BASE"),
        ("bowlers", "games", "many", "a whole number"),
        ("score", "rules", "skittles", "one of tenpin"),
        ("score", "layout", "blocks", "one of game"),
        ("sets", "layout", "series", "one of cards"),
        ("score", "separator", ";;", "one character"),
        ("score", "encoding", "klingon", "the name of an encoding"),
        ("score", "encoding", "hex", "the name of an encoding"),
        ("score", "roles", "game", "columns under each role"),
        ("odds", "target", -5, "a whole number"),
        ("odds", "bowled", "180,x", "whole numbers"),
        ("distribution", "frames", "ten", "a whole number"),
        ("distribution", "strike_rate", 40, "from 0 to 1"),
        ("ways", "limit", -1, "a whole number"),
    ],
)
def test_a_bad_value_gets_one_error_by_every_way_in(pinset, command, name, value, expected):
    function, arguments = FUNCTIONS[command]
    with pytest.raises(ValueError, match=f"^{name} must be {expected}.*not '{value}'$") as refusal:
        function(*arguments, **{name: value})
    (flag,) = next(option.flags for option in declared(command) if option.name == name)
    assert pinset(command, *arguments, f"{flag}={value}") == (2, "", f"pinset: {refusal.value}\n")
    if command in SECTION_OF and name in {option.name for option in declared(command, CONFIG)}:
        section = SECTION_OF[command]
        with pytest.raises(ValueError) as in_config:
            check_config({section: {"a": {"path": "absent.csv", name: value}}})
        assert str(in_config.value) == f"The config is wrong at {section}.a: {refusal.value}"


@pytest.mark.parametrize(
    "value", [object(), {"a": None}, [[1]], [None], b"x", 1.125, float("nan"), 1j, len], ids=type
)
def test_a_value_of_the_wrong_type_is_a_value_error_that_names_the_option(value):
    for command, (function, arguments) in FUNCTIONS.items():
        for option in declared(command, KEYWORD):
            with pytest.raises(ValueError, match=f"^({option.name} must be|a table is a path)"):
                function(*arguments, **{option.name: value})


@pytest.mark.parametrize(
    ("name", "values", "meant"),
    [
        ("establish", [9, "9", " 9 ", 9.0, np.int64(9)], 9),
        ("worksheet", [1, "1", ["1"], (1,)], ("1",)),
        ("worksheet", [["Week 1", 2]], ("Week 1", "2")),
        ("filler", [False, "no", "FALSE", 0, np.False_], False),
        ("bowled", ["180,205", "180 205", [180, "205"], np.array([180.0, 205.0])], (180, 205)),
        ("points", ["2:0.5", " 2 : 0.50 "], (2, Fraction(1, 2))),
        ("handicap", ["90:220", "90%:220"], (90, 220)),
        ("separator", ["tab", "TAB", "\\t", "\t"], "\t"),
        ("rules", ["World", api.Rules(current_frame=True)], api.Rules(current_frame=True)),
        ("roles", [{"game": [2, "3"]}, ["game=2", "Game=3"]], {"game": ["2", "3"]}),
        ("through", [date(2026, 9, 8)], date(2026, 9, 8)),
        ("strike_rate", ["0.25", 0.25, Fraction(1, 4)], 0.25),
    ],
)
def test_a_value_is_read_from_text_or_from_python(name, values, meant):
    assert [getattr(read_options(**{name: v}), name) for v in values] == [meant] * len(values)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_number_as_text_gives_the_same_league(data):
    sheet, schedule = data / "league/sheet.csv", data / "league/schedule.csv"
    as_text, as_number, other = (
        api.league_tables(sheet, schedule, handicap="90:220", establish=games)["matches"]
        for games in ("9", 9, 0)
    )
    assert as_text.equals(as_number)
    assert not as_text.equals(other)


def test_frames_is_a_switch_for_score_and_a_number_for_distribution():
    assert options_for("score", KEYWORD, {"frames": "yes"}).frames is True
    assert sum(api.distribution(frames=2, pins=3)["games"]) == 310


def test_an_unknown_keyword_is_refused_with_the_nearest():
    with pytest.raises(ValueError, match=r"'handicaps' was unexpected; did you mean handicap\?"):
        api.league_tables("absent.csv", handicaps="90:220")
    with pytest.raises(ValueError, match="'one_deck' was unexpected"):
        api.boards_table("absent.csv", one_deck=True)


def test_only_what_was_given_is_stated_though_it_be_the_default(monkeypatch):
    seen = []
    command = cli.COMMANDS["league"]._replace(run=lambda _, chosen: seen.append(chosen))
    monkeypatch.setitem(cli.COMMANDS, "league", command)
    cli.run(["league", "a.csv", "--establish", "3", "--worksheet", "A", "--worksheet", "B"], None)
    assert seen[0].stated == {"establish", "worksheet"}
    both = seen[0].over(read_options(establish="9", points="2:1", handicap=None))
    assert (both.establish, both.points, both.worksheet) == (3, (2, 1), ("A", "B"))
    assert both.stated == {"establish", "worksheet", "points"}


def test_the_package_offers_its_names_and_no_others():
    assert set(api.__all__) <= set(dir(api))
    assert all(callable(getattr(api, name)) for name in api.__all__)
    assert not hasattr(api, "source_of")
