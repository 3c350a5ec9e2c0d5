"""`pinset league`: writing one of a season's tables, or a workbook of them all."""

from pathlib import Path

from pinset.errors import InputError
from pinset.files.atomic import Pathlike
from pinset.files.ledger import Ledger
from pinset.files.output import Destination, table_writer
from pinset.leagues.posted_pairs import check_posted_pairs
from pinset.leagues.tables import BUILDERS, offered, read_league, tables_of
from pinset.leagues.title import title_note
from pinset.leagues.wall import announcements
from pinset.options import Options


def write_league(
    source: Pathlike, options: Options, name: str | None, output: Destination
) -> tuple[Ledger, list[str]]:
    """Write one table, and give any notes on it. With no name, a workbook gets all of them."""
    output.check([source, *options.more_tables])
    season, ledger = read_league(source, options)
    names = offered(season) if name is None else [name]
    if names[0] not in offered(season):
        raise InputError(f"the {name} need teams; name their column with --role team=COLUMN")
    if name in ("odds", "schedule", "title") and season.book.schedule is None:
        raise InputError(f"the table {name} needs a schedule; add --schedule FILE")
    notes = [title_note(season)] if name == "title" else []
    if names[0] in ("standings", "parts"):
        notes = announcements(season)
    if name == "odds" and season.next_week is None:
        notes = ["no odds, as the schedule has no week left; try --through WEEK"]
    notes += check_posted_pairs(source, season)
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
