"""The workflow's config: its schema, its checks, and the options that it gives a job.

Start at `check_config`. A section is one of the keys games, leagues and triples, and an entry is
one named file or pattern under it. The Snakefile imports this module on every run, so Polars is
loaded only to check a rule set that the config defines.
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
from pinset.option_values import SWITCH, TABLE
from pinset.options import CONFIG, Declared, Options, declared, options_for, unexpected

SECTIONS = {"games": ("score", "bowlers"), "leagues": ("league",), "triples": ("sets",)}
"""The keys that name the user's files, each with the commands that its jobs stand for."""
PATH_KEYS = ("path", *(option.name for option in declared(way=CONFIG) if option.kind is TABLE))
SWITCHES = {
    "deals": {"default": True, "description": "count the deals of Set"},
    "strict": {"default": False, "description": "fail the build if any row has a problem"},
}
DEFAULT_RULE_SETS = ["tenpin", "world", "candlepin", "notap9", "fivepin"]
RESERVED = ("all", "set", "bowlers", *SECTIONS)
"""Names that a new rule set cannot have, since they are targets or folders of results/."""
NOT_ON_WINDOWS = r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[1-9¹²³]) *(?:\..*)?|.*[. ]"
"""The name of a device, with any ending; or one whose last character Windows would drop."""
MOST_FRAMES = MOST_PINS = 20
MOST_FRAMES_TIMES_PINS = 150
"""A block, and the joins that make it, grow with both the frames and the pins."""
NEARLY_THE_SAME = 0.85
"""The likeness, from 0 to 1, at which another workflow's key is taken for a misspelling."""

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
"""The schema for each type of keyword of `Rules`. A keyword of another type is left to `Rules`."""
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
    """Return the options that an entry in this section of the config may have, by name."""
    commands = SECTIONS[section]
    return {option.name: option for command in commands for option in declared(command, CONFIG)}


def section_schema(section: str) -> dict[str, Any]:
    """Return the JSON schema of one section of the config, such as games.

    It says which keys an entry may have, but not their values. Each option's own reader checks its
    value, just as it does for a flag.
    """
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
    """Return the JSON schema of the whole config."""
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
    """Add the place in the config to any ValueError raised inside, as an InputError.

    The place is given as its keys, so `checking("games", "tuesday")` names games.tuesday.
    """
    try:
        yield
    except ValueError as error:
        where = ".".join(map(str, place)) or "the top level"
        raise InputError(f"The config is wrong at {where}: {error}") from None


def check_shape(config: Mapping[str, Any]) -> None:
    """Refuse a config that does not fit the schema, and name the first place that is wrong."""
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
    """Refuse a rule set that is too small to convolve, or too large to count and draw quickly."""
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
    """Check the items of the config's `rule_sets`, and return the rule sets that they define.

    An item is either a name, or a mapping that defines a new rule set. A name may come before its
    definition.
    """
    defined: Definitions = {}
    for number, item in enumerate(items):
        if isinstance(item, dict):
            with checking("rule_sets", number):
                name = item["name"]
                taken = [*RULE_SETS, *defined, *RESERVED]
                if name in taken:
                    in_use = ", ".join(taken)
                    raise InputError(f"the name {name!r} is taken. These are in use: {in_use}")
                defined[name] = {key: value for key, value in item.items() if key != "name"}
                check_countable(Rules(**defined[name]))
    names = [*RULE_SETS, *defined]
    for number, item in enumerate(items):
        if isinstance(item, str) and item not in names:
            with checking("rule_sets", number):
                raise InputError(f"{item!r} is not one of {', '.join(names)}")
    return defined


def entry_options(entry: Mapping[str, Any], command: str, defined: Definitions) -> dict[str, Any]:
    """Return the options of a config entry that a command takes, as a job's parameter.

    The values stay plain numbers and text, so that Snakemake can tell when one has changed. For the
    same reason, the name of a rule set that the config has `defined` is replaced by its definition.
    """
    names = {option.name for option in declared(command, CONFIG)} - set(PATH_KEYS)
    given = {k: str(v) if isinstance(v, date) else v for k, v in entry.items() if k in names}
    if isinstance(rules := given.get("rules"), str) and rules in defined:
        given["rules"] = defined[rules]
    return given


def job_options(command: str, given: Mapping[str, Any], **more: Any) -> Options:
    """Return the checked `Options` for a job that does the work of `command`.

    `given` are the config entry's options, as `entry_options` made them. `more` are further options
    that the job supplies itself. Where both have an option, `given` wins.
    """
    given = {**more, **{name: value for name, value in given.items() if value is not None}}
    if isinstance(rules := given.get("rules"), Mapping):
        given = {**given, "rules": Rules(**rules)}
    return options_for(command, CONFIG, given)


def check_entry(entry: Mapping[str, Any], section: str, defined: Definitions) -> None:
    """Refuse an entry of the config if one of its options has a bad value.

    `section` is the entry's section, such as games. `defined` has the rule sets that the config
    itself defines. The entry's option `rules` may name one of those, as well as a built-in one.
    """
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
    """Refuse names that cannot each be a folder of results/ on this system.

    Windows reserves some names. Neither Windows nor macOS tells letter cases apart.
    """
    folders: dict[str, str] = {}
    for name in names:
        if sys.platform == "win32" and re.fullmatch(NOT_ON_WINDOWS, name):
            raise InputError(f"Windows allows no folder named {name!r}; choose another name")
        twin = folders.setdefault(name.casefold(), name)
        if sys.platform != "linux" and twin != name:
            raise InputError(f"{twin!r} and {name!r} would share a folder; rename one of them")


def check_config(config: dict[str, Any], *, is_shared: bool = False) -> Definitions:
    """Check the config, put it in its standard form, and return the rule sets that it defines.

    The config is changed in place. Its defaults are filled in, each entry becomes a mapping with a
    `path`, and `rule_sets` becomes a list of names.

    A config that `is_shared` with another workflow may have that workflow's keys too. Only a key
    that is nearly one of pinset's is then refused, as a misspelling.
    """
    config.setdefault("rule_sets", DEFAULT_RULE_SETS)
    for section in SECTIONS:
        if isinstance(files := config.get(section) or {}, dict):  # a name such as 2026 is text
            config[section] = {
                str(name): {"path": entry} if isinstance(entry, str) else entry
                for name, entry in files.items()
            }
    ours = ["rule_sets", *SECTIONS]
    keys = list(config)
    if is_shared:
        keys = [key for key in keys if get_close_matches(str(key), ours, cutoff=NEARLY_THE_SAME)]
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
