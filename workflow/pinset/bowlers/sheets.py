"""Open files of games, and give every game its bowler's name."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import polars as pl

from pinset.bowlers.overlap import CountedNights
from pinset.errors import InputError, past_limit
from pinset.files.names import listed
from pinset.files.opening import source_name
from pinset.games.scoring import GameFile, open_games
from pinset.games.settings import Setup

MOST_GAMES_HELD = 1_000_000
"""A league or a page keeps all its games in memory, and so takes no more than this."""
NO_BOWLER = "no column names the bowler, so all games are those of {!r}; see --by and --name"
ASK_FOR_A_BOWLER = (
    "Choose one with --by COLUMN or --role bowler=COLUMN, or give all its games to one bowler "
    "with --name NAME"
)
ASK_IN_A_FOLDER = (
    "Give the file a column headed Bowler. Or, if every file without one is the same bowler's, "
    "say whose with `name:` in the config, which is --name in a command"
)


class Sheet(NamedTuple):
    """An opened file with its table of games, in which each game has its `kind`."""

    file: GameFile
    parts: Iterable[pl.DataFrame]
    """The games, a chunk at a time. A long file is streamed, and so gives its parts only once."""

    @property
    def games(self) -> pl.DataFrame:
        """Return all the sheet's games as one table."""
        return pl.concat(self.parts)


def read_sheets(
    setup: Setup, anyone: str | None = None, set_aside: dict[str, str] | None = None
) -> Iterator[Sheet]:
    """Yield the games of each file in `setup`, without the nights that an earlier file has.

    If no file names its bowlers and the user gives no `--name`, all the games go to a bowler called
    `anyone`. Without `anyone`, or beside a file that does name its bowlers, such a file is refused.

    A refused file raises an `InputError`, unless `set_aside` is given. Then the reason is put there
    under the file's name, and the reading goes on.
    """
    options = setup.options
    some_file_names_bowlers = False
    nameless: GameFile | None = None  # the first file whose bowler is not known
    nights = CountedNights()
    for source in setup.sources:
        try:
            with open_games(source, options) as file:
                some_file_names_bowlers |= file.names_bowlers
                if not file.names_bowlers and options.name is None:
                    nameless = nameless or file
                    file.ledger.assume(NO_BOWLER.format(anyone))
                if not nameless or (anyone and not some_file_names_bowlers):
                    read = partial(named_games, file, options.name or anyone)
                    is_alone = len(setup.sources) == 1
                    yield Sheet(file, read() if is_alone else nights.only_new(file, read))
                    continue
            raise no_column_of_bowlers(nameless, in_a_folder=set_aside is not None)
        except InputError as error:
            if set_aside is None:
                raise
            name = source_name(source)
            set_aside[name] = str(error).removeprefix(f"{name}: ")
            nameless = None


def no_column_of_bowlers(file: GameFile, *, in_a_folder: bool) -> InputError:
    """Return the refusal of a file that does not say whose games it holds."""
    return InputError(
        f"{file.table.source}: found the columns {listed(file.reading.names, 30)}, "
        "and none named bowler, name or player. "
        f"{ASK_IN_A_FOLDER if in_a_folder else ASK_FOR_A_BOWLER}"
    )


def named_games(file: GameFile, name: str | None) -> Iterator[pl.DataFrame]:
    """Yield a file's games in chunks. If the file names no bowlers, all get this `name`."""
    not_needed = ["strikes", "spares", "max_possible", "percentile"]
    for games in file.walk(lambda batch: file.with_kinds(batch.games.drop(not_needed))):
        yield games if file.names_bowlers else games.with_columns(bowler=pl.lit(name))


def held(sheets: Iterable[Sheet]) -> list[Sheet]:
    """Return the sheets with all their games read into memory, or refuse if there are too many.

    A league or a page needs this, since it goes through the games more than once.
    """
    in_memory = []
    games_read = 0
    for sheet in sheets:
        parts = []
        for games in sheet.parts:
            games_read += len(games)
            if games_read > MOST_GAMES_HELD:
                raise past_limit("a league or a page", MOST_GAMES_HELD, "games")
            parts.append(games)
        in_memory.append(Sheet(sheet.file, [pl.concat(parts)]))
    return in_memory
