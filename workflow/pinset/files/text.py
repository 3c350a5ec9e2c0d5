"""Reading delimited text."""

import csv
import io
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain, count, islice, takewhile
from typing import NamedTuple, TextIO

import polars as pl

from pinset.files.cells import filled
from pinset.files.errors import InputError, past_limit
from pinset.files.table import (
    CELLS_A_CHUNK,
    FIRST_ROWS,
    LIKELY_DATA,
    LINES,
    MAX_COLUMNS,
    Chunk,
    Row,
    Start,
    Table,
    TableKind,
    find_start,
    rows_a_chunk,
    table_from,
    too_wide,
)

# From a file's text to numbered records, and from records to cells.
#
# A record is one row as a regular line of CSV. Polars parses those quickly but names no line when
# it fails, so every check is made here first, and the rare odd row is rewritten on the way.


MAX_LINE = 100_000
"""Characters in a row."""
CHARACTERS_A_READ = 1 << 22
BLANK = r'^[\s,;"`]*$'
"""An empty row. Backticks are what is left of the fence around a table copied from a page."""


class Survey(NamedTuple):
    width: int
    blocks: list[int]
    """The lines in each block that `read_block` gives."""


def checked(text: str, line: int) -> str:
    """Text read with `errors="surrogateescape"` from this line on, if it really is text."""
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError as error:
        raise undecodable(line + text.count("\n", 0, error.start)) from None
    if (place := text.find("\0")) >= 0:
        line += text.count("\n", 0, place)
        raise InputError(
            f"line {line} holds a NUL byte, so this is a binary file and not a table of text. "
            "Save it as CSV or .xlsx, or if it is UTF-16 text, add --encoding utf-16"
        )
    return text


def undecodable(line: int | None = None) -> InputError:
    return InputError(
        f"{f'line {line}' if line else 'the file'} is not text in the encoding expected. "
        "Name the right one, such as --encoding cp1252 or --encoding utf-16; "
        "a workbook's name must end in .xlsx, .xls or .ods, and another binary file must be "
        "saved as CSV"
    )


def too_long(line: int) -> InputError:
    return past_limit(f"line {line}", MAX_LINE, "characters")


def read_block(file: TextIO, line: int) -> str:
    """The next whole lines, of which the first is `line`."""
    text = file.read(CHARACTERS_A_READ) + file.readline(MAX_LINE + 1)
    return checked(text.removeprefix("\ufeff") if line == 1 else text, line)


def field_pattern(separator: str) -> str:
    return f'(?:"(?:[^"]|"")*"|[^"{pl.escape_regex(separator)}]*)'


def regular_record(first: str, later: Iterator[str], line: int, separator: str) -> tuple[str, int]:
    """The row that starts with the line `first` as a regular record, and how many lines it took."""
    taken = [first]
    unclosed = InputError(f'line {line} opens a quote (") that is never closed')

    def lines() -> Iterator[str]:
        yield first + "\n"
        size = len(first)
        for text in later:
            taken.append(text)
            if (size := size + len(text) + 1) > MAX_LINE:
                break
            yield text + "\n"
        raise unclosed

    cells = next(csv.reader(lines(), delimiter=separator, skipinitialspace=True))
    if len(taken) > 1:
        # The csv module would let a later row's opening quote close this one, and swallow rows.
        sep = re.escape(separator)
        field = f'(?: *+"(?:[^"]|"")*+" *|(?! *")[^{sep}\n]*+)'
        if not re.fullmatch(f"{field}(?:{sep}{field})*", "\n".join(taken)):
            raise unclosed
    return separator.join('"' + cell.replace('"', '""') + '"' for cell in cells), len(taken)


def regular(lines: pl.Series, file: TextIO, line: int, separator: str) -> pl.Series:
    """The lines as records. One that spans lines leaves empty ones behind, so numbers hold."""
    field = field_pattern(separator)
    odd = (~lines.str.contains(f"^{field}(?:{pl.escape_regex(separator)}{field})*$")).arg_true()
    if odd.is_empty():
        return lines
    texts, end = lines.to_list(), 0
    unread = takewhile(bool, (checked(file.readline(MAX_LINE + 1), n) for n in count(line)))
    beyond = (text.removesuffix("\n") for text in unread)
    for place in odd:
        if place >= end:
            later = chain((texts[n] for n in range(place + 1, len(texts))), beyond)
            texts[place], taken = regular_record(texts[place], later, line + place, separator)
            end = place + taken
            texts[place + 1 : end] = [""] * (taken - 1)
    return pl.Series(texts)


def records_in(text: str, file: TextIO, line: int, separator: str) -> pl.DataFrame:
    """The columns `line` and `text` for the block just read, with a row for each line."""
    lines = pl.Series([text.removesuffix("\n")]).str.split("\n")[0]
    if (lines.str.len_bytes() > MAX_LINE).any():
        for place in (lines.str.len_chars() > MAX_LINE).arg_true():
            raise too_long(line + place)
    if '"' in text:
        lines = regular(lines, file, line, separator)
    return pl.DataFrame({"text": lines}).with_row_index("line", line)


def not_blank(block: pl.DataFrame, separator: str) -> pl.DataFrame:
    blank = block["text"].str.contains(BLANK.replace(",", "," + pl.escape_regex(separator)))
    return block.filter(~blank)


def cell_loaders(
    file: TextIO, separator: str, first_line: int, found: Survey
) -> Iterator[Callable[[], pl.DataFrame]]:
    """For each chunk of a file, a function that gives its cells."""
    file.seek(0)
    line, width = 1, found.width
    for lines in found.blocks:
        text = read_block(file, line)
        if line >= first_line and '"' not in text and lines * width <= 2 * CELLS_A_CHUNK:
            yield partial(unquoted_cells, text, line, separator, width)
            line += lines
            continue
        block = records_in(text, file, line, separator)
        line += len(block)
        block = not_blank(block.filter(block["line"] >= first_line), separator)
        for part in block.iter_slices(rows_a_chunk(width)) if len(block) else [block]:
            yield partial(cells_of, part, separator, width)


def plain_lines(text: str, separator: str, width: int) -> int | None:
    """How many lines the text has, if it surely has no quote, no long line and no long row."""
    mark, step = separator.encode(), MAX_LINE // 2
    skeleton = text.encode().translate(None, bytes(set(range(256)) - set(mark + b'"\n')))
    short = all(text.find("\n", n, n + step) >= 0 for n in range(0, len(text) - step, step))
    is_plain = short and b'"' not in skeleton and mark * width not in skeleton
    return skeleton.count(b"\n") + (not text.endswith("\n")) if is_plain else None


def survey(file: TextIO, separator: str, first_line: int, width: int) -> Survey:
    """A first pass over the file. Any fault of the whole file is raised here."""
    file.seek(0)
    line, blocks = 1, []
    while text := read_block(file, line):
        if (lines := plain_lines(text, separator, width)) is None:
            block = records_in(text, file, line, separator)
            width = widest(block.filter(block["line"] >= first_line), separator, width)
            lines = len(block)
        blocks.append(lines)
        line += lines
    return Survey(width, blocks)


def widest(block: pl.DataFrame, separator: str, width: int) -> int:
    """The most cells in any record, blank ones at the end aside; `width` if none has more."""
    sep, text = pl.escape_regex(separator), pl.col("text")
    beyond = rf'^(?:{field_pattern(separator)}{sep}){{{width}}}(?s:.*)[^\s"{sep}]'
    wider = block.filter(block["text"].str.contains(beyond))
    if wider.is_empty():
        return width
    bare = text.str.replace(rf'(?:{sep}(?:""|\s*))+$', "").str.replace_all('"[^"]*"', "")
    widths = wider.select("line", cells=bare.str.count_matches(separator, literal=True) + 1)
    for line in widths.filter(pl.col("cells") > MAX_COLUMNS)["line"]:
        raise too_wide(f"line {line}")
    return max(width, *widths["cells"].unique())


def split_cells(data: bytes, separator: str, width: int) -> pl.DataFrame:
    """A row of text for each line but the first, in columns named "0", "1" …

    The first is empty, or Polars could take a row's first bytes for a compressed file's.
    """
    cells = pl.read_csv(
        data,
        has_header=False,
        separator=separator,
        schema={str(place): pl.String for place in range(width)},
        missing_columns="insert",
        extra_columns="ignore",  # only blank cells lie beyond the width
    )
    return cells.slice(1).rechunk()


def cells_of(block: pl.DataFrame, separator: str, width: int) -> pl.DataFrame:
    """The records' cells, and `line`."""
    empty = pl.Series([""])
    data = pl.concat([empty, block["text"], empty]).str.join("\n").cast(pl.Binary)[0]
    return split_cells(data, separator, width).with_columns(block["line"])


def unquoted_cells(text: str, line: int, separator: str, width: int) -> pl.DataFrame:
    """The cells and `line` of text with no quote in it, where each line is a record as it is."""
    text = f"\n{text}" if text.endswith("\n") else f"\n{text}\n"
    cells = split_cells(text.encode(), separator, width)
    lines = pl.int_range(line, line + len(cells), dtype=pl.UInt32, eager=True)
    cells = cells.hstack([lines.alias("line")])
    # The first column or two nearly always show that no row is blank.
    is_blank = filled(True, len(cells))
    for column in cells.drop("line"):
        is_blank &= column.str.contains(BLANK).fill_null(True)
        if not is_blank.any():
            return cells
    return cells.filter(~is_blank)


# Lines that are lists of maps, such as `[{:color :red …} {…} {…}]`. Each map is one cell.


LIST_OF_MAPS = r"(?m)^[ \t\[]*\{.*\}[ \t,]*\{.*\}[ \t]*\][ \t\],]*$"
BRACKETS = r"(?m)^[ \t\[]+(?=\{)|(?<=\})[ \t\],]+$"
BETWEEN_MAPS = r"(?<=\})[ ,]*(?=\{)"


def has_lists_of_maps(head: str) -> bool:
    """Only a few lines are looked at, and only their starts, so that no file is slow to refuse."""
    return any(re.match(LIST_OF_MAPS, line[:10_000]) for line in head.split("\n", 5)[:5])


def copy_as_cells(file: TextIO, copy: TextIO) -> None:
    """The same lines, with a tab between one map and the next."""
    file.seek(0)
    line = 1
    while text := read_block(file, line):
        copy.write(re.sub(BETWEEN_MAPS, "\t", re.sub(BRACKETS, "", text.replace("\t", " "))))
        line += text.count("\n")
    copy.seek(0)


# Finding the separator, and with it the table.


SEPARATORS = "\t;,"
"""Most telling first: a cell is far more likely to hold a comma than a tab."""
WHOLE_LINE = "\x1f"
"""A separator that text does not hold."""
DECLARED_SEPARATOR = r'(?i)"?sep=([ -~\t])"?[ ,;\t]*\n'
JSON = r'\s*(?:\{\s*"|\[\s*[\[{"]|\[ *\n)'


def first_rows(text: str, separator: str) -> list[Row]:
    def rows() -> Iterator[Row]:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        line = 1
        with suppress(csv.Error):  # an endless quote, which the full reading reports
            for cells in reader:
                if not re.match(BLANK, "".join(cells)):
                    yield Row(line, reader.line_num, cells)
                line = reader.line_num + 1

    return list(islice(rows(), FIRST_ROWS))


def is_one_column(start: Start, kind: TableKind) -> bool:
    if start.header:
        return len(start.header.cells) == 1
    # Where some lines are whole without it, the separator only parts the pieces of others.
    whole = [row for row in start.rows if len(row.cells) == 1]
    parted = [row for row in start.rows if len(row.cells) > 1]
    return any(kind.data(row.cells) >= LIKELY_DATA for row in whole) and all(
        kind.data(row.cells[:1]) for row in parted
    )


def cut(text: str, kind: TableKind, separator: str | None) -> tuple[str, Start]:
    """The separator under which a file's first text best fits the kind, and how it then starts."""
    if declared := re.match(DECLARED_SEPARATOR, text):
        separator, text = separator or declared[1], text[declared.end() - 1 :]
    options = separator or [sep for sep in SEPARATORS if sep in text] or WHOLE_LINE
    best, start = find_start([first_rows(text, sep) for sep in options], kind, LINES)
    if separator or not is_one_column(start, kind):
        return options[best], start
    rows = [row for row in first_rows(text, WHOLE_LINE) if row.line >= start.first_line]
    return WHOLE_LINE, start._replace(rows=rows)


def read_delimited(file: TextIO, kind: TableKind, separator: str | None, stack: ExitStack) -> Table:
    head = read_block(file, 1)
    if kind.reads_json and separator is None and has_lists_of_maps(head):
        copy = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8"))
        copy_as_cells(file, copy)
        return read_delimited(copy, kind, "\t", stack)
    if not kind.reads_json and re.match(JSON, head):
        raise InputError(f"this is JSON, which pinset does not read; expected {kind.expected}")
    try:
        separator, start = cut(head, kind, separator)
    except InputError:
        # An endless line or quote is the likelier cause, so it is the one to report.
        records_in(head, file, 1, separator or max(SEPARATORS, key=head.count))
        raise
    headings = len(start.header.cells) if start.header else 1
    if start.header and headings > MAX_COLUMNS:
        raise too_wide(f"line {start.header.line}")

    # A first pass finds the longest row, and any fault of the whole file, before output starts.
    found = survey(file, separator, start.first_line, headings)

    def chunk(load: Callable[[], pl.DataFrame]) -> Chunk:
        cells = load()
        return Chunk(cells, cells.drop("line"))

    def loaders() -> Iterator[Callable[[], Chunk]]:
        for load in cell_loaders(file, separator, start.first_line, found):
            yield partial(chunk, load)

    lines = max(0, sum(found.blocks) + 1 - start.first_line)
    return table_from(start, found.width, lines, loaders, LINES)
