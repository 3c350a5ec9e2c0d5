"""The config's checks, called as the Snakefile calls them."""

import subprocess
import sys
from datetime import date

import pytest
import yaml

from messages import told
from pinset.bowling.rules import Rules
from pinset.pipeline.config import check_config, entry_options, job_options


@pytest.mark.parametrize(
    ("items", "message"),
    [
        ([{"name": "a", "pin": 3}], "'pin' ... pins ... frames"),
        ([{"name": "a", "balls": 4}], "balls ... 2 ... 3"),
        ([{"name": "a", "frames": 5.0}], "frames ... whole"),
        ([{"name": "../a"}], "name"),
        ([{"name": "games"}], "'games'"),
        ([{"name": "world"}], "'world'"),
        ([{"name": "a"}, {"name": "a", "pins": 3}], "rule_sets.1 ... 'a'"),
        ([{"name": "a", "frames": 1}], "2 frames"),
        ([{"name": "a", "frames": 16}], "150"),
        ([{"name": "a", "frames": 20, "pins": 7, "balls": 3}], "38"),
        (["tenpins"], "'tenpins'"),
        ("tenpin", "array"),
    ],
)
def test_a_bad_rule_set_is_refused(items, message):
    with pytest.raises(ValueError, match="rule_sets") as refusal:
        check_config({"rule_sets": items})
    assert told(str(refusal.value), message)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game: {}", "'game'.* games"),
        ("triples: {a: {path: a, onedeck: true}}", "triples.a: 'onedeck' .* mean one_deck?"),
        ("triples: {a: {path: a, rules: world}}", "triples.a: 'rules'"),
        ("games: {a: {frames: true}}", "games.a: 'path'"),
        ("games: {a: [a.csv]}", "games.a: .* is not of type 'object', 'string'"),
        ("games: {a: '{b}.csv'}", "games.a.path: .* without braces"),
        ("strict: very", "strict: .*true or false"),
        ("games: [a.csv]", "games: .* is not of type 'object'"),
        ("games: {../a: {path: a}}", "games: .* name"),
        ("leagues: {a: {path: a, schedule: '{b}'}}", "leagues.a.schedule: .* without braces"),
        ("leagues:\n a:\n  path: a\n  points: 2:1", "leagues.a: points .*in quotes"),
        ("games: {a: {path: a, rules: {frames: 3}}}", "games.a: rules must be one of tenpin"),
        ("{rule_sets: [{name: b}], games: {a: {path: a, rules: c}}}", "games.a: .*, b, and not"),
    ],
)
def test_a_fault_is_named_with_its_place(text, message):
    with pytest.raises(ValueError, match=message):
        check_config(yaml.safe_load(text))


def test_defaults_are_filled_in_and_a_number_is_a_name_and_a_path_is_an_entry():
    config = {"games": {2026: "a.csv"}, "triples": None}
    assert check_config(config) == {}
    assert config == {
        "rule_sets": ["tenpin", "world", "candlepin", "notap9", "fivepin"],
        "games": {"2026": {"path": "a.csv"}},
        "leagues": {},
        "triples": {},
        "deals": True,
        "strict": False,
    }


def test_another_workflows_keys_are_left_alone_unless_much_like_ours():
    config = {"samples": "samples.tsv"}
    check_config(config, is_shared=True)
    assert config["samples"] == "samples.tsv"
    with pytest.raises(ValueError, match="rule_sets"):
        check_config({"rule_set": []}, is_shared=True)


def test_a_job_gets_just_its_own_options_as_plain_values():
    entry = {"path": "a.csv", "rules": "short", "frames": True, "handicap": "90:220", "name": None}
    config = {"rule_sets": ["short", {"name": "short", "frames": 5}], "games": {"a": entry}}
    defined = check_config(config)
    assert config["rule_sets"] == ["short"]
    assert entry_options(entry, "score", defined) == {"rules": {"frames": 5}, "frames": True}
    options = job_options("bowlers", entry_options(entry, "bowlers", defined), name="a")
    assert (options.rules, options.handicap, options.name) == (Rules(frames=5), (90, 220), "a")
    league = {"path": "a.csv", "schedule": "b.csv", "through": date(2026, 9, 8)}
    assert entry_options(league, "league", {}) == {"through": "2026-09-08"}


def test_checking_the_projects_config_loads_neither_polars_nor_numpy(root):
    code = (
        "import sys, yaml, pinset.cli, pinset.pipeline.config as own;"
        "own.check_config(yaml.safe_load(sys.stdin)); print({'polars', 'numpy'} & set(sys.modules))"
    )
    text = (root / "config/config.yaml").read_text()
    assert subprocess.check_output([sys.executable, "-c", code], input=text, text=True) == "set()\n"
