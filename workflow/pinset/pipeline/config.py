"""The workflow's config: its schema, its checks, and the options that it gives a job.

The Snakefile calls this on every run, so Polars is loaded only to check a defined rule set.
"""

import re
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from datetime import date
from difflib import get_close_matches
from typing import Any

from pinset.bowling.rules import RULE_SETS, Rules
from pinset.errors import InputError
from pinset.options import (
    CONFIG,
    SWITCH,
    TABLE,
    Declared,
    Options,
    declared,
    options_for,
    unexpected,
)

SECTIONS = {"games": ("score", "bowlers"), "leagues": ("league",), "triples": ("sets",)}
"""The keys that name the user's files, each with the commands that its jobs stand for."""
PATH_KEYS = ("path", *(option.name for option in declared(way=CONFIG) if option.kind is TABLE))
SWITCHES = {
    "deals": {"default": True, "description": "count the deals of Set"},
    "strict": {"default": False, "description": "fail the build if any row has a problem"},
}
DEFAULT_RULE_SETS = ["tenpin", "world", "candlepin", "notap9", "fivepin"]
RESERVED = ("all", "set", "bowlers", *SECTIONS)
"""Targets, and folders of results/."""
NOT_ON_WINDOWS = r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[1-9¹²³]) *(?:\..*)?|.*[. ]"
"""The name of a device, with any ending; or one whose last character Windows would drop."""
MOST_FRAMES = MOST_PINS = 20
MOST_FRAMES_TIMES_PINS = 150
"""The joint table, and the joins that make it, grow with both."""

Definitions = dict[str, dict[str, Any]]
"""The keywords of `Rules` under each name that the config defines."""

NAME = {
    "pattern": r"^\w[\w .-]*$",
    "maxLength": 100,
    "description": "A name has letters, digits, _, -, . and spaces",
}
PATH = {
    "type": "string",
    "pattern": "^[^{}]+$",
    "description": "A path is text without braces, which Snakemake would take for a wildcard",
}
JSON_TYPES: dict[object, dict[str, Any]] = {
    int: {"type": "integer"},
    int | None: {"type": ["integer", "null"]},
    bool: {"type": "boolean"},
}
"""For the keywords of `Rules`, which itself checks one of any other type."""
DEFINITION = {
    "additionalProperties": False,
    "required": ["name"],
    "properties": {
        "name": {
            "type": "string",
            "pattern": r"^[a-z][a-z0-9_-]{0,39}$(?!\n)",
            "description": "A rule set's name has up to 40 of a-z, 0-9, _ and -, "
            "and starts with a letter",
        },
        **{each.name: JSON_TYPES.get(each.type, {}) for each in fields(Rules) if each.init},
    },
}
RULE_SET = {
    "if": {"type": "object"},
    "then": DEFINITION,
    "else": {"type": "string", "description": "An item is a name, or a mapping that defines one"},
}


def section_options(section: str) -> dict[str, Declared]:
    return {o.name: o for command in SECTIONS[section] for o in declared(command, CONFIG)}


def section_schema(section: str) -> dict[str, Any]:
    """It states the keys. An option's value is left to its reader, as a flag's is."""
    keys = {
        name: PATH if option.kind is TABLE else {"description": option.description}
        for name, option in section_options(section).items()
    }
    entry = {
        "type": ["object", "string"],
        "additionalProperties": False,
        "required": ["path"],
        "properties": {"path": PATH, **keys},
    }
    return {"type": "object", "propertyNames": NAME, "additionalProperties": entry}


def schema() -> dict[str, Any]:
    rule_sets = {"type": "array", "items": RULE_SET, "uniqueItems": True}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "description": "pinset's config; config/README.md explains each key",
        "type": "object",
        "additionalProperties": False,
        "properties": {
            "rule_sets": rule_sets | {"default": DEFAULT_RULE_SETS},
            **SWITCHES,
            **{section: section_schema(section) for section in SECTIONS},
        },
    }


@contextmanager
def checking(*place: object) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        where = ".".join(map(str, place)) or "the top level"
        raise InputError(f"The config is wrong at {where}: {error}") from None


def check_shape(config: Mapping[str, Any]) -> None:
    from jsonschema import Draft202012Validator  # type: ignore[import-untyped]  # jobs do without

    for fault in Draft202012Validator(schema()).iter_errors(config):
        with checking(*fault.absolute_path):
            keys = fault.schema.get("properties", {})
            if fault.validator == "additionalProperties":
                stray = next(key for key in fault.instance if key not in keys)
                raise unexpected(stray, keys, "keys there")
            hint = f"The keys there are: {', '.join(keys)}" if keys else ""
            hint = hint or fault.schema.get("description")
            raise InputError(f"{fault.message}. {hint}" if hint else fault.message)


def check_countable(rules: Rules) -> None:
    """Refuse rules that the workflow cannot count and draw in little time."""
    from pinset.counting.blocks import count_type

    if rules.frames == 1:
        raise InputError("a rule set of the workflow needs at least 2 frames")
    if (
        rules.frames > MOST_FRAMES
        or rules.rack > MOST_PINS
        or rules.frames * rules.rack > MOST_FRAMES_TIMES_PINS
    ):
        raise InputError(
            f"{rules.frames} frames of {rules.rack} pins are too many to count and draw; the "
            f"limits are {MOST_FRAMES} frames, {MOST_PINS} pins, and {MOST_FRAMES_TIMES_PINS} "
            "for frames times pins"
        )
    count_type(rules)


def definitions_in(items: list[Any]) -> Definitions:
    """Check the items of `rule_sets`. A name may come before its definition."""
    defined: Definitions = {}
    for number, item in enumerate(items):
        if isinstance(item, dict):
            with checking("rule_sets", number):
                if (name := item["name"]) in (taken := [*RULE_SETS, *defined, *RESERVED]):
                    in_use = ", ".join(taken)
                    raise InputError(f"the name {name!r} is taken. These are in use: {in_use}")
                defined[name] = {key: value for key, value in item.items() if key != "name"}
                check_countable(Rules(**defined[name]))
    for number, item in enumerate(items):
        if isinstance(item, str) and item not in (names := [*RULE_SETS, *defined]):
            with checking("rule_sets", number):
                raise InputError(f"{item!r} is not one of {', '.join(names)}")
    return defined


def entry_options(entry: Mapping[str, Any], command: str, defined: Definitions) -> dict[str, Any]:
    """What a file's job takes from its entry. The values are plain, so that Snakemake can tell
    when one changes, and a defined rule set stands as its keywords for the same reason."""
    names = {option.name for option in declared(command, CONFIG)} - set(PATH_KEYS)
    given = {k: str(v) if isinstance(v, date) else v for k, v in entry.items() if k in names}
    if isinstance(rules := given.get("rules"), str) and rules in defined:
        given["rules"] = defined[rules]
    return given


def job_options(command: str, given: Mapping[str, Any], **more: Any) -> Options:
    """The options that `entry_options` gave a job, read, over any more that the job supplies."""
    given = {**more, **{name: value for name, value in given.items() if value is not None}}
    if isinstance(rules := given.get("rules"), Mapping):
        given = {**given, "rules": Rules(**rules)}
    return options_for(command, CONFIG, given)


def check_entry(entry: Mapping[str, Any], section: str, defined: Definitions) -> None:
    for name, option in section_options(section).items():
        value = entry.get(name)
        if name == "rules" and defined:
            if str(value) in defined:
                continue
            choices = ", ".join([option.kind.expected, *defined])
            option = option._replace(kind=option.kind._replace(expected=choices))
        if value is not None:
            option.kind.checked(name, value)


def check_folders(names: Collection[str]) -> None:
    """Each name becomes a folder of results/. A config that Linux takes stays good there."""
    folders: dict[str, str] = {}
    for name in names:
        if sys.platform == "win32" and re.fullmatch(NOT_ON_WINDOWS, name):
            raise InputError(f"Windows allows no folder named {name!r}; choose another name")
        if sys.platform != "linux" and (twin := folders.setdefault(name.casefold(), name)) != name:
            raise InputError(f"{twin!r} and {name!r} would share a folder; rename one of them")


def check_config(config: dict[str, Any], *, is_shared: bool = False) -> Definitions:
    """Check the config, fill in its defaults, and leave only names in its `rule_sets`.

    A config that `is_shared` with another workflow may have other keys, but one much like ours is
    a slip.
    """
    config.setdefault("rule_sets", DEFAULT_RULE_SETS)
    for section in SECTIONS:
        if isinstance(files := config.get(section) or {}, dict):  # a name such as 2026 is text
            config[section] = {
                str(name): {"path": entry} if isinstance(entry, str) else entry
                for name, entry in files.items()
            }
    ours = ["rule_sets", *SECTIONS]
    keys = [k for k in config if not is_shared or get_close_matches(str(k), ours, cutoff=0.85)]
    check_shape({key: config[key] for key in keys})
    for key, switch in SWITCHES.items():
        with checking(key):
            config[key] = SWITCH.checked(key, config.get(key, switch["default"]))
    defined = definitions_in(config["rule_sets"])
    names = [item if isinstance(item, str) else item["name"] for item in config["rule_sets"]]
    config["rule_sets"] = list(dict.fromkeys(names))
    for section in ("rule_sets", *SECTIONS):
        with checking(section):
            check_folders(config[section])
    for section in SECTIONS:
        for name, entry in config[section].items():
            with checking(section, name):
                check_entry(entry, section, defined)
    return defined
