"""Write the files that derive from the options: the typed keywords, the schema and the docs."""

import json
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped]

from pinset import api
from pinset.cli import COMMANDS
from pinset.option_values import SWITCH
from pinset.options import CONFIG, FLAG, KEYWORD, OF_FILES, Declared, declared
from pinset.pipeline.config import schema

ROOT = Path(__file__).resolve().parents[2]
COMMAND = "scripts/run python scripts/dev/document_options.py"
NOTICE = f"Written from workflow/pinset/options.py by: {COMMAND}"
FOR_EDITORS = """\
# This schema is for editors that check and complete a config as you type. The workflow never loads
# it: it checks its config against the same schema, as pipeline/config.py builds it.
"""
LACKS = {KEYWORD: " (no keyword)", CONFIG: " (no config key)"}
"""What the docs say of an option that cannot be given in each of these ways."""
FUNCTIONS: dict[str, Any] = {
    "score": api.score_table,
    "bowlers": api.bowlers_table,
    "odds": api.odds,
    "league": api.league_tables,
    "sets": api.sets_table,
    "boards": api.boards_table,
    "distribution": api.distribution,
    "ways": api.ways,
}
KEYWORDS = f'''"""The keywords of each function of the API, for editors and type checkers.

{NOTICE}
"""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import TypedDict

from pinset.bowling.rules import Rules
'''


def is_taken(option: Declared, command: str | None, way: str) -> bool:
    """Say whether a command takes an option in one `way`, such as `FLAG` or `KEYWORD`.

    If `command` is None, say whether any command does.
    """
    return option.field in {each.field for each in declared(command, way)}


def item(option: Declared) -> str:
    """Return an option's item in the Markdown list of docs/options.md: its flags and its help.

    The item also says if the option cannot be given as a keyword, or in the config.
    """
    flags = [f"{flag} {option.kind.placeholder}".strip() for flag in option.flags]
    if option.kind is SWITCH and option.default is None:
        flags.append(flags[0].replace("--", "--no-"))
    lacks = [words for way, words in LACKS.items() if not is_taken(option, None, way)]
    remark = " (flag only)" if len(lacks) == len(LACKS) else "".join(lacks)
    return f"- {', '.join(f'`{flag}`' for flag in flags)}{remark}: {option.description}"


def reference() -> str:
    """Return the Markdown list of all the options, for docs/options.md.

    Each option is listed once, under a heading that names the commands that take it.
    """
    groups: dict[str, list[str]] = {}
    for option in declared():
        commands = ", ".join(command for command in COMMANDS if is_taken(option, command, FLAG))
        groups.setdefault(commands, []).append(item(option))
    return "\n\n".join("\n".join([f"### {title}\n", *items]) for title, items in groups.items())


def typed(name: str, base: str, options: list[Declared]) -> str:
    """Return the Python source of a TypedDict class, with an optional key for each of `options`.

    The class is called `name`, and inherits from the class called `base`.
    """
    lines = [f"{option.name}: {option.kind.annotation} | None" for option in options] or ["pass"]
    return "\n    ".join([f"\n\nclass {name}({base}, total=False):", *lines]) + "\n"


def keywords() -> str:
    """Return the source of keywords.py, which types the `**options` of each function of the API.

    Each function gets a class, which leaves out the function's own named parameters. The options
    for reading a file are in one base class, `Reading`.
    """
    reading = declared("boards", KEYWORD)  # this command's only keywords are those for reading
    text = KEYWORDS + typed("Reading", "TypedDict", reading)
    for command, function in FUNCTIONS.items():
        code = function.__code__
        parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        base = "Reading" if command in OF_FILES else "TypedDict"
        left_out = {*parameters, *(option.name for option in reading)}
        options = [option for option in declared(command, KEYWORD) if option.name not in left_out]
        text += typed(command.title(), base, options)
    return text


def generated() -> dict[Path, str]:
    """Return the text that each generated file should hold, under the file's path.

    In docs/options.md, the text above the line with `NOTICE` is kept as it is.
    """
    docs, marker = ROOT / "docs/options.md", f"<!-- {NOTICE} -->\n"
    plain = json.loads(json.dumps(schema()))  # or YAML would write a repeated part as an alias
    text = yaml.safe_dump(plain, sort_keys=False, width=100)
    return {
        docs: f"{docs.read_text('utf-8').partition(marker)[0]}{marker}\n{reference()}\n",
        ROOT / "workflow/schemas/config.schema.yaml": f"{FOR_EDITORS}# {NOTICE}\n{text}",
        ROOT / "workflow/pinset/keywords.py": keywords(),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_bytes(text.encode())
