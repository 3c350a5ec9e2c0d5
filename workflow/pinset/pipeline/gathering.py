"""The bowlers of a folder: each file's games are stored once, and gathered without the files."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from pinset.bowlers.calendar import When, Whens
from pinset.bowlers.history import LEFT_OUT, Gathered, History, Register, tell_assumptions
from pinset.files.atomic import Pathlike, atomic
from pinset.files.ledger import Ledger
from pinset.options import Options
from pinset.pipeline.artifacts import naming_damage

KEY = "pinset"
"""In a Parquet file of games, the metadata that holds all else that is known of their file."""
SHOTS = pl.Schema({"bowler": pl.UInt32(), "shot": pl.UInt16(), "balls": pl.Int64()})


def store_games(source: Pathlike, options: Options, path: Pathlike) -> None:
    register = Register(options.rules)
    register.read(source, options)
    (file,) = register.files
    facts = {
        "names": register.bowlers.names,
        "shots": pl.concat(register.shots).sort("bowler", "shot").rows(),
        "left_out": register.left_out.rows(),
        "rows_taken": register.rows_taken,
        "whens": list(file.whens.numbers),
        "has_blanks": file.whens.has_blanks,
        "ledger": vars(file.ledger) | {"kinds": dict(sorted(file.ledger.kinds.items()))},
        "numbers_games": file.numbers_games,
    }
    with atomic(path) as stored:
        file.games.rechunk().write_parquet(stored, metadata={KEY: json.dumps(facts)})


def enter_stored(register: Register, games: pl.DataFrame, facts: dict[str, Any]) -> None:
    """A file numbers its own bowlers, so they take their numbers in the register."""
    numbers = register.bowlers.enrol(pl.Series(facts["names"], dtype=pl.String))
    bowler = pl.lit(numbers).gather(pl.col("bowler")).alias("bowler")
    shots = pl.DataFrame(facts["shots"], SHOTS, orient="row")
    register.add_shots(shots.with_columns(bowler))
    register.left_out.extend(pl.DataFrame(facts["left_out"], LEFT_OUT, orient="row"))
    register.rows_taken += facts["rows_taken"]
    whens = Whens({When(*when): n for n, when in enumerate(facts["whens"])})
    whens.has_blanks = facts["has_blanks"]
    ledger = Ledger(**facts["ledger"] | {"kinds": Counter(facts["ledger"]["kinds"])})
    games = register.slimmed(games.with_columns(bowler))
    register.files.append(Gathered(games, whens, ledger, facts["numbers_games"]))


def gather_history(stored: Sequence[Any], options: Options) -> History:
    """What `read_history` gives for the files whose games are stored at these paths."""
    register = Register(options.rules)
    for path in map(Path, stored):
        with naming_damage(path), path.open("rb") as file:
            facts = json.loads(pl.read_parquet_metadata(file)[KEY])
            games = pl.read_parquet(path, glob=False)
        enter_stored(register, games, facts)
    history = register.history("in order of name")
    tell_assumptions(history)
    return history
