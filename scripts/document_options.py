"""Write the files that derive from the options: the typed keywords, the schema and the docs."""

import json
from pathlib import Path
from typing import Any

import yaml  # type: ignore[import-untyped]

from pinset import api
from pinset.cli import COMMANDS
from pinset.options import FLAG, KEYWORD, OF_FILES, SWITCH, Declared, declared
from pinset.pipeline.config import SECTIONS, schema, section_options

ROOT = Path(__file__).resolve().parents[1]
COMMAND = "scripts/run python scripts/document_options.py"
NOTICE = f"Written from workflow/pinset/options.py by: {COMMAND}"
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


def fields_of(command: str, way: str) -> set[str]:
    return {option.field for option in declared(command, way)}


def flag_cell(option: Declared) -> str:
    flags = [f"{flag} {option.kind.placeholder}".strip() for flag in option.flags]
    if option.kind is SWITCH and option.default is None:
        flags.append(flags[0].replace("--", "--no-"))
    return ", ".join(f"`{flag}`" for flag in flags)


def row(option: Declared) -> str:
    commands = [command for command in COMMANDS if option.field in fields_of(command, FLAG)]
    sections = [
        section
        for section in SECTIONS
        if option.field in {each.field for each in section_options(section).values()}
    ]
    is_keyword = any(option.field in fields_of(command, KEYWORD) for command in commands)
    key = f"`{option.name}` in {', '.join(sections)}" if sections else ""
    keyword = f"`{option.name}`" if is_keyword else ""
    cells = [flag_cell(option), keyword, key, ", ".join(commands), option.description]
    return f"| {' | '.join(cells)} |"


def typed(name: str, base: str, options: list[Declared]) -> str:
    lines = [f"{option.name}: {option.kind.annotation} | None" for option in options] or ["pass"]
    return "\n    ".join([f"\n\nclass {name}({base}, total=False):", *lines]) + "\n"


def keywords() -> str:
    """A class for each function, with the options that are not among its own parameters."""
    reading = declared("boards", KEYWORD)
    text = KEYWORDS + typed("Reading", "TypedDict", reading)
    for command, function in FUNCTIONS.items():
        code = function.__code__
        own = {*code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]}
        base = "Reading" if command in OF_FILES else "TypedDict"
        own |= {option.name for option in reading}
        text += typed(
            command.title(), base, [o for o in declared(command, KEYWORD) if o.name not in own]
        )
    return text


def generated() -> dict[Path, str]:
    """What each file should hold."""
    docs, marker = ROOT / "docs/options.md", f"<!-- {NOTICE} -->\n"
    heading = ["| flag | keyword | config key | commands | meaning |", "|---|---|---|---|---|"]
    table = "\n".join([*heading, *map(row, declared())])
    plain = json.loads(json.dumps(schema()))  # or YAML would write a repeated part as an alias
    text = yaml.safe_dump(plain, sort_keys=False, width=100)
    return {
        docs: f"{docs.read_text().partition(marker)[0]}{marker}\n{table}\n",
        ROOT / "workflow/schemas/config.schema.yaml": f"# {NOTICE}\n{text}",
        ROOT / "workflow/pinset/keywords.py": keywords(),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text)
