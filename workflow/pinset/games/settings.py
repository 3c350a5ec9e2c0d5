"""What a secretary states beside the scores: settings, roster, schedule and adjustments.

Start with `read_setup`. The module `forms` reads each of the tables.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from pinset.errors import InputError
from pinset.files.ledger import ROWS_SHOWN, first_few
from pinset.files.names import (
    key,
    name_key,
)
from pinset.files.opening import Source, as_workbook, source_name
from pinset.files.table import Table
from pinset.games.forms import (
    ADJUSTMENTS,
    ROSTER,
    SCHEDULE,
    SETTINGS,
    Form,
    FormTable,
    MisplacedError,
    is_setting_name,
    read_form,
)
from pinset.option_values import FORMULA, POINTS
from pinset.options import SETTING, Options, declared, options_for, unexpected
from pinset.recognition.words import TEAM_LABEL, read_figure

if TYPE_CHECKING:
    from pinset.files.workbooks import Workbook

NO_TEAM = r"(?i)^\W*(?:subs?|substitutes?)?\W*$"
"""Matches a roster's cell for a team that names none: Subs, Substitute, a dash or nothing."""
HOW_TO, TEAMS, DATES = "How to", "Teams", "Dates"
"""The worksheets that a new book has for its user, and for its formulas to look up."""
AS_TEXT = "; if the spreadsheet made it a time, format the cell as text and type it again"
LEAGUE_FORMS = (ROSTER, SCHEDULE, ADJUSTMENTS)
"""All that a league states, besides its settings."""


class Setup(NamedTuple):
    """All that a command is told besides the games: its options, and a league's other tables."""

    sources: list[Source]
    """The files of games. Each workbook among them is open, so that it is loaded only once."""
    options: Options
    """The options that the user gave, laid over the book's settings."""
    roster: FormTable | None = None
    schedule: FormTable | None = None
    adjustments: FormTable | None = None

    @property
    def entering(self) -> dict[str, int | None]:
        """Return each entering average on the roster, under the `name_key` of its bowler."""
        if not self.roster:
            return {}
        rows = self.roster.rows.select("bowler", "average").drop_nulls().rows()
        return {name_key(name): read_figure(average) for name, average in rows}


def read_setup(sources: Sequence[Source], options: Options, *forms: Form) -> Setup:
    """Return the settings that go with these files of games, and the other tables that are wanted.

    `forms` says which of the roster, the schedule and the adjustments are wanted. Each comes from
    the file that its option names, or else from the first workbook among `sources` that has a
    worksheet of its name. The settings come from such a worksheet too, but `options` win over them.
    """
    books = [as_workbook(source) for source in sources]
    book_having: dict[str, Workbook] = {}  # under each worksheet's `name_key`
    for book in filter(None, books):
        for name in book.names:
            book_having.setdefault(name_key(name), book)

    settings = None
    settings_book = book_having.get(name_key(SETTINGS.worksheet))
    if settings_book:
        settings = read_worksheet(settings_book, SETTINGS, options, is_league_book=False)
    if settings_book and settings:
        options = options.over(options_in(settings))
        settings_book.unread = settings.unread
        if HOW_TO in settings_book.names:
            settings_book.used |= {HOW_TO, TEAMS, DATES}

    def read_if_wanted(form: Form, given: Source | None) -> FormTable | None:
        """Return one table, from the file `given` by its option, or else from its worksheet."""
        if form not in forms:
            return None
        if given is not None:
            return read_table(given, form, options)
        book = book_having.get(name_key(form.worksheet))
        if not book:
            return None
        return read_worksheet(book, form, options, is_league_book=settings is not None)

    return Setup(
        sources=[book or source for book, source in zip(books, sources, strict=True)],
        options=options,
        roster=read_if_wanted(ROSTER, options.roster),
        schedule=read_if_wanted(SCHEDULE, options.schedule),
        adjustments=read_if_wanted(ADJUSTMENTS, options.adjustments),
    )


def read_table(source: Source, form: Form, options: Options) -> FormTable:
    """Read a roster, a schedule, or a table of settings or adjustments, as `form` says which.

    A roster also loses its rows of totals, and has a null `team` for each substitute.
    """
    return read_roster(source, options) if form is ROSTER else read_form(source, form, options)


def read_worksheet(
    book: "Workbook", form: Form, options: Options, *, is_league_book: bool
) -> FormTable | None:
    """Read a workbook's worksheet for one form, such as Roster, or return None to pass over it.

    Any workbook may have a worksheet of that name which holds something else. So one that cannot be
    read is passed over, and the reason is kept in `book.refusals`. An empty worksheet of
    adjustments is passed over too.

    The error is raised instead if the worksheet is plainly meant for pinset. That is so if it has
    the right headings but something is misplaced, or if it is Settings and names a setting. It is
    also so if `is_league_book`, which says that a league's settings were found.
    """
    if form is ADJUSTMENTS and is_empty_worksheet(book, form):
        return None
    try:
        return read_table(book, form, options)
    except InputError as error:
        if is_league_book or isinstance(error, MisplacedError):
            raise
        if form is SETTINGS and names_a_setting(book):
            raise
        reason = str(error).removeprefix(f"{source_name(book)}: ")
        book.refusals[form.worksheet.casefold()] = reason
        return None


def is_empty_worksheet(book: "Workbook", form: Form) -> bool:
    """Say whether the worksheet that is named after a form has no cells at all."""
    return book.cells(book.matching(form.worksheet)[0]).is_empty()


def names_a_setting(book: "Workbook") -> bool:
    """Say whether any cell of a workbook's worksheet Settings is the name of one of the settings.

    Such a worksheet is meant for pinset, even if it has no header. To pass over it would run the
    league under other rules than its own.
    """
    cells = book.cells(book.matching(SETTINGS.worksheet)[0]).drop("line")
    return any(is_setting_name(cell) for column in cells for cell in column.drop_nulls().unique())


def read_roster(source: Source, options: Options) -> FormTable:
    """Read a roster, in which a substitute's `team` is null.

    A team named Subs means a substitute, and a blank team usually does too. But some rosters name
    each team only on its first bowler's row, with blanks between the teams. There a blank takes the
    team of the row above. Rows of totals are left out.
    """
    roster = read_form(source, ROSTER, options)
    rows = roster.rows
    unread = roster.unread
    is_total = rows["bowler"].str.contains(TEAM_LABEL).fill_null(False)
    if is_total.any():
        lines = rows["line"].filter(is_total).head(ROWS_SHOWN + 1)
        places = [roster.table.where_is(line) for line in lines]
        unread = [*unread, f"the roster's totals at {first_few(places)}"]
        rows = rows.filter(~is_total)

    team = pl.col("team")
    has_gaps = (rows["team"].is_null() & rows["team"].backward_fill().is_not_null()).any()
    if has_gaps and rows["team"].drop_nulls().is_unique().all():
        rows = rows.with_columns(team.forward_fill())
    rows = rows.with_columns(pl.when(~team.str.contains(NO_TEAM)).then(team))
    return FormTable(rows, roster.table, unread)


def options_in(settings: FormTable) -> Options:
    """Return the options that a book's worksheet Settings states, in its rows of name and value.

    A blank value leaves a setting at its default. So does "none", for a setting that is off by
    default. Refuse an unknown setting, a bad value or a setting that is given twice, with its row.
    """
    known = {key(option.name): option for option in declared("league", SETTING)}
    given: dict[str, str | None] = {}
    for line, name, value in settings.rows.select("line", "setting", "value").iter_rows():
        if name is None and value is None:
            continue
        option = known.get(key(name or ""))
        try:
            if option is None:
                raise unexpected(name or "", [each.name for each in known.values()], "settings")
            if option.name in given:
                raise InputError(f"{option.name} is set twice; delete one of its rows")
            is_blank = value is None or (value.lower() == "none" and not option.default)
            given[option.name] = None if is_blank else value
            options_for("league", SETTING, {option.name: given[option.name]})
        except InputError as error:
            # A spreadsheet turns a typed 90:220 or 3:6 into a time of day.
            may_be_a_time = option and option.kind in (FORMULA, POINTS) and option.name in given
            where = f"{settings.table.source}: {settings.table.where_is(line)}"
            advice = AS_TEXT if may_be_a_time else ""
            raise InputError(f"{where}: {error}{advice}") from None
    return options_for("league", SETTING, given)


def title_of(tables: Sequence[Table], options: Options) -> str:
    """Return the title for a league or a page that is made from these tables.

    It is the option `title`, or else the title line of a lone table, or else the files' names.
    """
    if options.title:
        return options.title
    if len(tables) == 1 and tables[0].titles:
        return tables[0].titles[0]
    names = [Path(table.source).stem.replace("_", " ") for table in tables]
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more"
