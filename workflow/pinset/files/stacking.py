"""Stacking one or more worksheets, one below another, as a single table.

Start reading at `stacked_table`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

import polars as pl

from pinset.errors import InputError
from pinset.files.names import key, listed
from pinset.files.rows import ROWS, SAMPLE_ROWS, Numbering, padded
from pinset.files.start import FIRST_ROWS, Start, TableKind, find_start
from pinset.files.table import Chunk, Table, rows_a_chunk, rows_of, table_from


@dataclass(frozen=True)
class LoadedSheet:
    """One worksheet's cells, once its header has been found."""

    name: str
    start: Start
    body: pl.DataFrame
    """The cells below the header, and `line`."""

    @property
    def headings(self) -> list[str]:
        """Return the cells of the worksheet's header, or an empty list if it has no header."""
        return self.start.header.cells if self.start.header else []

    @property
    def keys(self) -> list[str]:
        """Return the headings as they are compared, without the blank ones at the end."""
        keys = [heading_key(heading) for heading in self.headings]
        while keys and not keys[-1]:
            keys.pop()
        return keys

    @property
    def last_row(self) -> int:
        """Return the number of the worksheet's last row of data.

        If nothing stands below the header, return the number of the row just below it.
        """
        return int(self.body["line"][-1]) if len(self.body) else self.start.first_line


def heading_key(heading: str) -> str:
    """Return a heading without its case, spacing or punctuation, to compare it with another.

    A heading that is all punctuation, such as `#`, is kept, so that it differs from a blank one.
    """
    return key(heading) or heading.strip()


def sheet_from(name: str, cells: pl.DataFrame, kind: TableKind) -> LoadedSheet:
    """Find a worksheet's header, and return the worksheet's name, its start and its data rows.

    `cells` has the worksheet's rows as text, in columns "0", "1" … and `line`. `kind` says what the
    table's headings and data look like.
    """
    _, start = find_start([rows_of(cells.head(FIRST_ROWS))], kind, ROWS)
    return LoadedSheet(name, start, cells.filter(pl.col("line") >= start.first_line))


def in_columns_of(first: LoadedSheet, sheet: LoadedSheet) -> pl.DataFrame:
    """Return a worksheet's body, with its columns in the order of the first worksheet's headings.

    The worksheet is refused if its columns cannot be paired with those of the first.

    The body is the cells below the header. `first` is the first of the worksheets that are being
    joined into one table, and `sheet` is the one to arrange.
    """
    if sheet.keys == first.keys:
        return sheet.body
    differing = (set(sheet.keys) ^ set(first.keys)) - {""}
    if differing:
        headings = [*first.headings, *sheet.headings]
        unpaired = [heading for heading in headings if heading_key(heading) in differing]
        raise different_columns(first, sheet, f"only one of them has {listed(unpaired)}")

    place_of = {heading: place for place, heading in enumerate(sheet.keys) if heading}
    unheaded = sheet.body.drop("line", *map(str, place_of.values()))
    has_unheaded_cells = any(column.count() for column in unheaded)
    repeats_a_heading = any(
        len([heading for heading in each.keys if heading]) != len(place_of)
        for each in (first, sheet)
    )
    if has_unheaded_cells or repeats_a_heading:
        cause = "their order differs, and some heading is blank or repeated"
        raise different_columns(first, sheet, cause)
    moved = {
        str(place): str(place_of[heading]) for place, heading in enumerate(first.keys) if heading
    }
    return sheet.body.select("line", **moved)


def different_columns(first: LoadedSheet, sheet: LoadedSheet, cause: str) -> InputError:
    """Return the error for two worksheets that cannot be stacked, as their columns differ."""
    return InputError(
        f"the worksheets {listed([first.name])} and {listed([sheet.name])} do not have the same "
        f"columns: {cause}. Give them the same headings, or read them one at a time"
    )


def stacked_table(sheets: Sequence[LoadedSheet], names_as: str | None = None) -> Table:
    """Return one table that holds the rows of these worksheets, one worksheet below another.

    If `names_as` is given, the table gains a last column with that heading, which holds the name of
    each row's worksheet. Each worksheet's row numbers get an offset, so that `line` counts up
    through the whole table.
    """
    first = sheets[0]
    last_rows = [sheet.last_row for sheet in sheets]
    offsets = tuple(accumulate(last_rows[:-1], initial=0))
    bodies = [
        in_columns_of(first, sheet).with_columns(pl.col("line") + offset, name=pl.lit(sheet.name))
        for sheet, offset in zip(sheets, offsets, strict=True)
    ]
    width = max(sheet.body.width for sheet in sheets) - 1
    body = pl.concat(bodies, how="diagonal")
    columns = [str(place) for place in range(width) if str(place) in body.columns]
    header = padded(first.start.header, len(columns)) if first.start.header else None
    if names_as:
        body = body.rename({"name": str(len(columns))})
        columns.append(str(len(columns)))
        if header:
            header = header._replace(cells=[*header.cells, names_as])
    body = body.select(*columns, "line")
    names = tuple(sheet.name for sheet in sheets)
    numbering = Numbering(ROWS.word, names, offsets) if len(sheets) > 1 else ROWS

    def loaders() -> Iterator[Callable[[], Chunk]]:
        """Yield a function for each chunk that makes it. An empty table has one empty chunk."""
        parts = body.iter_slices(rows_a_chunk(len(columns))) if len(body) else [body]
        for part in parts:
            yield partial(Chunk, part, part.drop("line"))

    start = first.start._replace(header=header, rows=rows_of(body.head(SAMPLE_ROWS)))
    return replace(
        table_from(start, len(columns), len(body), loaders, numbering),
        worksheet=first.name if len(sheets) == 1 else None,
        passed_over=[
            row.line + offset
            for sheet, offset in zip(sheets, offsets, strict=True)
            for row in sheet.start.titles
        ],
    )
