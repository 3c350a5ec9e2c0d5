"""What a secretary states beside the scores: settings, roster, schedule and adjustments."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from pinset.bowling.faults import Fault
from pinset.errors import InputError, past_limit
from pinset.files.cells import read_distinct
from pinset.files.ledger import ROWS_SHOWN, first_few
from pinset.files.names import (
    NO_HEADING,
    count_named,
    distinct,
    key,
    listed,
    name_key,
    name_keys,
    tidy_name,
)
from pinset.files.opening import Source, as_workbook, open_table, source_name
from pinset.files.roles import IGNORE, Places, Reading, ledger_of
from pinset.files.table import Cells, Row, Table, TableKind, padded
from pinset.options import (
    FORMULA,
    POINTS,
    SETTING,
    Options,
    declared,
    options_for,
    unexpected,
)
from pinset.recognition.headings import (
    AVERAGE,
    ENTERING_AVERAGE,
    NAMES,
    WHEN,
    name_places,
    places_like,
)
from pinset.recognition.words import TEAM_LABEL, read_figure

if TYPE_CHECKING:
    from pinset.files.workbooks import Workbook

MOST_ROWS = 100_000
NO_TEAM = r"(?i)^\W*(?:subs?|substitutes?)?\W*$"
HOW_TO, TEAMS, DATES = "How to", "Teams", "Dates"
"""The worksheets that a new book has for its user, and for its formulas to look up."""
AS_TEXT = "; if the spreadsheet made it a time, format the cell as text and type it again"
PASTED_ROW = r"[;|\t]|,.*,"
"""Separators within one cell. One comma may be a name's, as in Smith, Jo."""


class Form(NamedTuple):
    """A kind of table that is known by its headings alone."""

    worksheet: str
    headings: Mapping[str, Sequence[str]]
    """Patterns for each role, the likeliest first."""
    needs: Sequence[Collection[str]]
    """It has a column for at least one role of each."""
    expected: str


SETTINGS = Form(
    "Settings",
    {"setting": ["setting", "settings"], "value": ["value"], "help": ["help"]},
    [["setting"], ["value"]],
    "the columns Setting and Value",
)
ROSTER = Form(
    "Roster",
    {
        "team": NAMES["team"],
        "bowler": NAMES["bowler"],
        "average": [ENTERING_AVERAGE, AVERAGE],
        "group": ["group", "division"],
        "lineup_position": ["lineupposition"],
        "first_week": ["firstweek", "firstwk"],
        "last_week": ["lastweek", "lastwk"],
    },
    [["team"], ["bowler"]],
    "a roster, with the columns team and bowler",
)
SCHEDULE = Form(
    "Schedule",
    {
        "team": [*NAMES["team"], "home", "hometeam", "team1", "teama"],
        "opponent": [*NAMES["opponent"], "away", "awayteam", "visitor", "team2", "teamb"],
        **{role: NAMES[role] for role in WHEN},
        "lanes": ["lanes", "lane", "lanepair", "pair"],
    },
    [["team"], ["opponent"], ["week", "date"]],
    "a schedule with a row for each match, and the columns week (or date), team and opponent",
)
ADJUSTMENTS = Form(
    "Adjustments",
    {
        "week": [*NAMES["week"], *NAMES["date"]],
        "team": NAMES["team"],
        "points": ["points", "point", "pts", "adjustment"],
        "reason": ["reason", "reasons", "why", "note", "notes", "comment", "comments"],
        "season": NAMES["season"],
    },
    [["week"], ["team"], ["points"]],
    "adjustments, with the columns week, team, points and reason",
)
LEAGUE_FORMS = (ROSTER, SCHEDULE, ADJUSTMENTS)
"""All that a league states, besides its settings."""


class MisplacedError(InputError):
    """A table has its form's headings, but something of it stands where it would not be read."""


class FormTable(NamedTuple):
    rows: pl.DataFrame
    """`line`, a column of tidy text for each role, and then any others."""
    table: Table
    unread: list[str]


class Setup(NamedTuple):
    sources: list[Source]
    """Each workbook among them is open, so that it is loaded only once."""
    options: Options
    """Those that the user gave, over the book's settings."""
    roster: FormTable | None = None
    schedule: FormTable | None = None
    adjustments: FormTable | None = None

    @property
    def entering(self) -> dict[str, int | None]:
        """The roster's averages, under each name's key."""
        rows = (
            self.roster.rows.select("bowler", "average").drop_nulls().rows() if self.roster else []
        )
        return {name_key(name): read_figure(average) for name, average in rows}


def read_setup(sources: Sequence[Source], options: Options, *forms: Form) -> Setup:
    """The settings, and these forms. Each comes from its option, or else from the first workbook
    with a worksheet of its name."""
    books = [as_workbook(source) for source in sources]
    having = {name_key(name): book for book in filter(None, books[::-1]) for name in book.names}
    settings = None

    def found(form: Form, given: Source | None = None) -> FormTable | None:
        book = having.get(name_key(form.worksheet)) if given is None else None
        if (source := book or given) is None or form not in (SETTINGS, *forms):
            return None
        if book and form is ADJUSTMENTS and is_empty_worksheet(book, form):
            return None
        try:
            return (
                read_roster(source, options) if form is ROSTER else read_form(source, form, options)
            )
        except InputError as error:
            if settings or not book or isinstance(error, MisplacedError):
                raise
            if form is SETTINGS and names_a_setting(book):
                raise
            # This may be no book, and its worksheet not meant for pinset.
            book.refusals[form.worksheet.casefold()] = str(error).removeprefix(
                f"{source_name(book)}: "
            )
            return None

    if settings := found(SETTINGS):
        options = options.over(options_in(settings))
        having["settings"].unread = settings.unread
        if HOW_TO in having["settings"].names:
            having["settings"].used |= {HOW_TO, TEAMS, DATES}
    opened = [book or source for book, source in zip(books, sources, strict=True)]
    return Setup(
        opened,
        options,
        roster=found(ROSTER, options.roster),
        schedule=found(SCHEDULE, options.schedule),
        adjustments=found(ADJUSTMENTS, options.adjustments),
    )


def is_empty_worksheet(book: "Workbook", form: Form) -> bool:
    return book.cells(book.matching(form.worksheet)[0]).is_empty()


def read_form(source: Source, form: Form, options: Options) -> FormTable:
    """A role that has no heading is all null."""

    def known_headings(cells: Cells) -> int:
        known = count_named(cells, "|".join(n for names in form.headings.values() for n in names))
        return known if known > 1 else 0

    def recognise(table: Table) -> tuple[Table, Reading]:
        places: Places = {}
        for role, patterns in form.headings.items():
            if found := [n for pattern in patterns for n in places_like(table.names, pattern)]:
                places[role] = (found[0],)
        if "bowler" in form.headings and (names := name_places(table.names)):
            places["bowler"] = tuple(names)
        if not all(places.keys() & roles for roles in form.needs):
            raise InputError(
                f"found the columns {listed(table.names, 30)}, but expected {form.expected}"
            )
        if table.lines > MOST_ROWS:
            raise past_limit(f"the {form.worksheet.lower()}", MOST_ROWS, "rows")
        line = table.header and table.header.line
        return table, Reading(header_line=line, layout="", description="", names=(), places=places)

    kind = TableKind(
        header=known_headings,
        expected=form.expected,
        worksheet=form.worksheet,
    )
    with open_table(source, kind, Options(encoding=options.encoding), recognise) as opened:
        table, reading = opened
        cells = pl.concat(table.walk(lambda chunk: chunk.cells))
    if isinstance(source, pl.DataFrame):
        table = replace(table, source=f"the {form.worksheet.lower()}")
    own = [n for n in range(table.width) if reading.role(n) == IGNORE]
    names = distinct(["line", *form.headings, *(table.names[n].strip() for n in own)])
    columns = dict.fromkeys(form.headings, pl.lit(None, pl.String))
    columns |= {
        role: pl.concat_str(reading.columns(role), separator=" ", ignore_nulls=True)
        for role in reading.places
    }
    columns |= {
        name: pl.col(str(n)) for name, n in zip(names[len(columns) + 1 :], own, strict=True)
    }
    rows = tidied(cells.select("line", *(c.alias(name) for name, c in columns.items())), names[1:])
    repeats_header = pl.all_horizontal(
        name_keys(pl.col(role)).eq_missing(name_key(" ".join(table.names[n] for n in places)))
        for role, places in reading.places.items()
    )
    check_rows_above(table, reading, rows)
    check_pasted_rows(table, cells)
    if form is SETTINGS:
        check_values_beside(table, reading)
    above = [
        f"{table.numbering.word} {row.line} ({listed([row.text])}), above its header"
        for row in table.above
    ]
    whose = form.worksheet.lower() + ("'" if form.worksheet.endswith("s") else "'s")
    unread = [f"the {whose} {what}" for what in [*ledger_of(table, reading).unread, *above]]
    return FormTable(rows.filter(~repeats_header), table, unread)


# What stands where it would not be read.


def misplaced(table: Table, line: int, cause: str) -> MisplacedError:
    return MisplacedError(f"{table.source}: {table.where_is(line)}: {cause}")


def cells_by_role(row: Row, table: Table, reading: Reading) -> dict[str, str]:
    """Return the row's cell for each role, leaving out the blank ones."""
    cells = padded(row, table.width).cells
    found = {role: cells[places[0]].strip() for role, places in reading.places.items()}
    return {role: cell for role, cell in found.items() if cell}


def is_setting_name(cell: str) -> bool:
    return key(cell) in {key(option.name) for option in declared("league", SETTING)}


def names_a_setting(book: "Workbook") -> bool:
    """Say whether a workbook's worksheet of settings is meant for pinset, though it has no header.

    To pass over such a worksheet would run the league under other rules than its own.
    """
    cells = book.cells(book.matching(SETTINGS.worksheet)[0]).drop("line")
    return any(is_setting_name(cell) for column in cells for cell in column.drop_nulls().unique())


def check_rows_above(table: Table, reading: Reading, rows: pl.DataFrame) -> None:
    """Refuse a row of the table that stands above its header, as after a careless sort.

    It is known from a title by a setting's name, an average, or a team that the table has.
    """
    sides = [role for role in ("team", "opponent") if role in reading.places]
    teams = {name_key(name) for role in sides for name in rows[role].drop_nulls().unique()}
    for row in table.above:
        cells = cells_by_role(row, table, reading)
        is_setting = "value" in cells and is_setting_name(cells.get("setting", ""))
        has_average = "bowler" in cells and read_figure(cells.get("average", "")) is not None
        has_team = len(cells) > 1 and any(name_key(cells.get(role, "")) in teams for role in sides)
        if is_setting or has_average or has_team:
            cause = f"{listed([row.text])} stands above the header. Move it below, or delete it"
            raise misplaced(table, row.line, cause)


def check_pasted_rows(table: Table, cells: pl.DataFrame) -> None:
    """Refuse a row that is all in its first cell, since it has another separator."""
    first, *others = cells.drop("line").columns
    is_alone = pl.all_horizontal(pl.col(others).fill_null("").str.strip_chars() == "")
    pasted = cells.filter(is_alone, pl.col(first).str.contains(PASTED_ROW))
    if len(pasted):
        raise misplaced(
            table, pasted["line"][0], str(Fault("other_separator", written=pasted[first][0]))
        )


def check_values_beside(table: Table, reading: Reading) -> None:
    """Refuse a setting whose value is blank, but which has a figure under no heading."""
    unheaded = places_like(table.names, NO_HEADING)
    for row in table.sample:
        cells = cells_by_role(row, table, reading)
        figures = [row.cells[n] for n in unheaded if re.match(r"\s*[0-9]", row.cells[n])]
        if figures and "setting" in cells and "value" not in cells:
            cause = (
                f"{listed([cells['setting']])} has no value, but {listed(figures[:1])} stands "
                "beside it under no heading. Move that under Value, or delete it"
            )
            raise misplaced(table, row.line, cause)


# Each form's own rules.


def tidied(table: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """Each cell as a tidy name, or null if it is blank."""
    if table.is_empty():
        return table
    cells = pl.DataFrame([table[name] for name in columns])
    return table.with_columns(read_distinct(cells, lambda text: tidy_name(text) or None, pl.String))


def read_roster(source: Source, options: Options) -> FormTable:
    """A spare has no team, unless the roster names each team just on its first row."""
    rows, table, unread = read_form(source, ROSTER, options)
    team, is_label = pl.col("team"), rows["bowler"].str.contains(TEAM_LABEL).fill_null(False)
    if labels := [table.where_is(line) for line in rows["line"].filter(is_label)[: ROWS_SHOWN + 1]]:
        rows, unread = (
            rows.filter(~is_label),
            [*unread, f"the roster's totals at {first_few(labels)}"],
        )
    has_gaps = (rows["team"].is_null() & rows["team"].backward_fill().is_not_null()).any()
    if has_gaps and rows["team"].drop_nulls().is_unique().all():
        rows = rows.with_columns(team.forward_fill())
    return FormTable(
        rows.with_columns(pl.when(~team.str.contains(NO_TEAM)).then(team)), table, unread
    )


def options_in(settings: FormTable) -> Options:
    """A blank value, or "none", leaves a setting at its default."""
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
            is_a_time = option and option.kind in (FORMULA, POINTS) and option.name in given
            where = f"{settings.table.source}: {settings.table.where_is(line)}"
            raise InputError(f"{where}: {error}{AS_TEXT if is_a_time else ''}") from None
    return options_for("league", SETTING, given)


def title_of(tables: Sequence[Table], options: Options) -> str:
    """As stated, or else the sheet's title line, or else its file's name."""
    if options.title or (len(tables) == 1 and tables[0].titles):
        return options.title or tables[0].titles[0]
    names = [Path(table.source).stem.replace("_", " ") for table in tables]
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more"
