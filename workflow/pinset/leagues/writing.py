"""`pinset league`: writing one of a season's tables, or a workbook of them all."""

from pathlib import Path

from pinset.errors import InputError
from pinset.files.atomic import Pathlike
from pinset.files.ledger import Ledger
from pinset.files.output import Destination, table_writer
from pinset.leagues.posted_pairs import check_posted_pairs
from pinset.leagues.season import Season
from pinset.leagues.tables import BUILDERS, offered, read_league, tables_of
from pinset.leagues.title import title_note
from pinset.leagues.wall import announcements
from pinset.options import Options


def write_league(
    source: Pathlike, options: Options, name: str | None, output: Destination
) -> tuple[Ledger, list[str]]:
    """Read a league, write its table called `name`, and return the ledger and any notes to print.

    If `name` is None, what is written depends on the `output`. A workbook gets all of the league's
    tables, and the sheet for the wall. Any other output gets the standings, or the table of bowlers
    if the league has no teams.
    """
    output.check([source, *options.more_tables])
    season, ledger = read_league(source, options)
    if name is not None:
        check_table_is_possible(season, name)
    names = offered(season) if name is None else [name]
    notes = notes_on_table(season, names[0]) + check_posted_pairs(source, season)
    if output.path and Path(output.path).suffix.lower() == ".xlsx":
        from pinset.leagues.postings import changes_since, write_workbook  # slow to load

        tables = tables_of(season, names)
        notes += changes_since(output.path, season, tables)
        write_workbook(tables, season, output.path, is_posted=name is None)
    else:
        table = BUILDERS[names[0]](season)
        with table_writer(output, table.columns) as write:
            write(table)
    return ledger, notes


def check_table_is_possible(season: Season, name: str) -> None:
    """Refuse the table called `name` if it needs teams or a schedule that the league lacks."""
    if name not in offered(season):
        raise InputError(f"the {name} need teams; name their column with --role team=COLUMN")
    if name in ("odds", "schedule", "title") and season.book.schedule is None:
        raise InputError(f"the table {name} needs a schedule; add --schedule FILE")


def notes_on_table(season: Season, name: str) -> list[str]:
    """Return the sentences to print beside the league's table called `name`.

    For "title", they say how the title odds were made, or why there are none. For "standings" and
    "parts", they are the league's news, such as who has won. For "odds", one says so if the
    schedule has no week left. Any other table gets none.
    """
    if name == "title":
        return [title_note(season)]
    if name in ("standings", "parts"):
        return announcements(season)
    if name == "odds" and season.next_week is None:
        return ["no odds, as the schedule has no week left; try --through WEEK"]
    return []
