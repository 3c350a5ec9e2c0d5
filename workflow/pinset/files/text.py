"""Reading delimited text, such as a CSV file, as a table. Start reading at `read_delimited`.

The file is read twice, some megabytes of whole lines at a time. The first pass checks it and finds
its width, and the second makes its chunks.

Polars splits the cells. But it names no line when it fails, it refuses `6" tall` and `"Ace" A`,
and it misreads a quote that follows a space. So the checks are made here first, and such a row is
rewritten as a record, which here means one row as regular CSV.
"""

import csv
import io
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain, count, islice
from typing import TextIO

import polars as pl

from pinset.errors import InputError, past_limit
from pinset.files.cells import repeated
from pinset.files.rows import LINES, Row
from pinset.files.start import FIRST_ROWS, LIKELY_DATA, Start, TableKind, find_start
from pinset.files.table import (
    CELLS_A_CHUNK,
    MAX_COLUMNS,
    Chunk,
    Table,
    rows_a_chunk,
    table_from,
    too_wide,
)

MAX_LINE = 100_000
"""The most characters that one row may have."""
CHARACTERS_A_READ = 1 << 22
BLANK = r'^[\s,;"`]*$'
"""An empty row. Backticks are what is left of the fence around a table copied from a page."""
BYTES_LOOKED_AT = 4096
"""How much of a file's start is searched for signs that the file is binary."""
CONTROL_BYTE = rb"[\x00-\x08\x0e-\x19]"
STRAY_BYTES = 2
"""Damaged text may hold this many control bytes. A binary file opens with more."""
UTF_16 = rb"\xff\xfe|\xfe\xff|(?:[\t-~\xa0-\xff]\x00){4}|(?:\x00[\t-~\xa0-\xff]){4}"
"""How such text starts: with its byte-order mark, or with a NUL beside each letter."""


def checked(text: str, line: int) -> str:
    """Return the text unchanged, or refuse it if it holds a NUL or bytes that were not decoded.

    The text must have been read with `errors="surrogateescape"`. `line` is the number of its first
    line, for the message.
    """
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError as error:
        raise undecodable(line + text.count("\n", 0, error.start)) from None
    place = text.find("\0")
    if place >= 0:
        line += text.count("\n", 0, place)
        raise InputError(
            f"line {line} holds a NUL byte, so it is damaged or is not plain text. "
            "Save the table again as CSV or .xlsx, or if it is UTF-16 text, add --encoding utf-16"
        )
    return text


def undecodable(line: int | None = None) -> InputError:
    """Return the error for a line, or a whole file, that is not in the expected encoding."""
    what = f"line {line}" if line else "the file"
    return InputError(
        f"{what} is not text in the encoding expected. "
        'Save it from Excel as "CSV UTF-8", or name its encoding, such as --encoding cp1252 or '
        "--encoding utf-16"
    )


def is_binary(start: bytes) -> bool:
    """Say whether a file's first bytes are those of a binary file, such as a picture or a PDF."""
    if re.match(UTF_16, start):
        return False
    return start.startswith(b"%PDF") or len(re.findall(CONTROL_BYTE, start)) > STRAY_BYTES


def read_first_lines(file: TextIO) -> str:
    """Return the file's first lines as one text, or refuse a file that cannot be decoded.

    A binary file gets a message of its own, since advice about encodings would not help.
    """
    try:
        return read_lines(file, 1)
    except (InputError, UnicodeError):
        file.buffer.seek(0)
        if not is_binary(file.buffer.read(BYTES_LOOKED_AT)):
            raise
    raise InputError(
        "this is a binary file, such as a picture or a document, and not a table of text. "
        "If it is a workbook, its name must end in .xlsx, .xls or .ods; "
        "if it is Parquet, in .parquet"
    )


def read_lines(file: TextIO, line: int) -> str:
    """Read the next few megabytes of a file, and return them as whole lines, each with its end.

    `line` is the number of the first of these lines. At the end of the file the result is empty.
    """
    text = file.read(CHARACTERS_A_READ) + file.readline(MAX_LINE + 1)
    if text and not text.endswith("\n"):
        text += "\n"
    return checked(text.removeprefix("\ufeff") if line == 1 else text, line)


def field_pattern(separator: str) -> str:
    """Return a pattern for one cell of regular CSV: either wholly in quotes, or with no quote."""
    return f'(?:"(?:[^"]|"")*"|[^"{pl.escape_regex(separator)}]*)'


def regular_record(first: str, later: Iterator[str], line: int, separator: str) -> tuple[str, int]:
    """Rewrite one row as regular CSV, and return it with the number of lines that it took.

    `first` is the text of the row's first line, and `line` is that line's number. If a quoted cell
    runs on, more lines are taken from `later`. A quote that is never closed is refused.

    In regular CSV, a cell is either wholly in quotes or has no quote. For example, the row `Ann,6"
    tall` becomes `"Ann","6"" tall"`, which Polars can read.
    """
    taken = [first]
    unclosed = InputError(f'line {line} opens a quote (") that is never closed')

    def lines() -> Iterator[str]:
        """Yield the row's lines as the csv module asks for them, and record each in `taken`."""
        yield first + "\n"
        size = len(first)
        for text in later:
            taken.append(text)
            size += len(text) + 1
            if size > MAX_LINE:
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
    quoted_cells = ['"' + cell.replace('"', '""') + '"' for cell in cells]
    return separator.join(quoted_cells), len(taken)


def further_lines(file: TextIO, line: int) -> Iterator[str]:
    """Yield the rest of a file's lines, without their ends. Messages number them from `line`."""
    for number in count(line):
        text = checked(file.readline(MAX_LINE + 1), number)
        if not text:
            return
        yield text.removesuffix("\n")


def as_records(lines: pl.Series, file: TextIO, line: int, separator: str) -> pl.Series:
    """Return a file's lines with each oddly quoted row rewritten as regular CSV.

    In regular CSV, a cell is either wholly in quotes or has no quote. `line` is the number of the
    first of `lines`.

    A row that spans several lines takes the place of its first, and the others become empty, so
    that line numbers stay true. If the last row is still inside quotes, the rest of it is read from
    `file`.
    """
    field = field_pattern(separator)
    is_regular = lines.str.contains(f"^{field}(?:{pl.escape_regex(separator)}{field})*$")
    irregular_places = (~is_regular).arg_true()
    if irregular_places.is_empty():
        return lines
    texts = lines.to_list()
    rest_of_file = further_lines(file, line + len(texts))
    end = 0  # the place after the last line that a rewritten row has taken
    for place in irregular_places:
        if place >= end:
            later = chain((texts[n] for n in range(place + 1, len(texts))), rest_of_file)
            texts[place], taken = regular_record(texts[place], later, line + place, separator)
            end = place + taken
            texts[place + 1 : end] = [""] * (taken - 1)
    return pl.Series(texts)


def records_in(text: str, file: TextIO, line: int, separator: str) -> pl.DataFrame:
    """Return the lines just read from `file` as regular CSV, in the columns `line` and `text`.

    The argument `line` is the number of the first line. A line that is too long is refused.

    The argument `text` holds those lines. In regular CSV, a cell is either wholly in quotes or has
    no quote. More is read from `file` only if the last row ends inside quotes.
    """
    lines = pl.Series([text]).str.split("\n")[0].head(-1)
    if (lines.str.len_bytes() > MAX_LINE).any():  # bytes are quicker to count than characters
        too_long = (lines.str.len_chars() > MAX_LINE).arg_true()
        if len(too_long):
            raise past_limit(f"line {line + too_long[0]}", MAX_LINE, "characters")
    if '"' in text:
        lines = as_records(lines, file, line, separator)
    return pl.DataFrame({"text": lines}).with_row_index("line", line)


def count_plain_lines(text: str, separator: str, width: int) -> int | None:
    """Return how many lines some delimited text has, or None if it needs a closer check.

    A count is returned only if the text surely has no quote, no line that is too long, and no row
    of more than `width` cells. Most text is like that, and is spared the slower check of each row.
    """
    separator_bytes = separator.encode()
    other_bytes = bytes(set(range(256)) - set(separator_bytes + b'"\n'))
    # The skeleton keeps only the separators, the quotes and the line ends.
    skeleton = text.encode().translate(None, other_bytes)
    # No line is past the limit if each stretch of half the limit holds a line's end.
    stretch = MAX_LINE // 2
    are_lines_short = all(
        text.find("\n", start, start + stretch) >= 0
        for start in range(0, len(text) - stretch, stretch)
    )
    if not are_lines_short or b'"' in skeleton or separator_bytes * width in skeleton:
        return None
    return skeleton.count(b"\n")


def survey(file: TextIO, separator: str, first_line: int, width: int) -> tuple[int, list[int]]:
    """Check that a whole text file can be read, and measure the table that it holds.

    Return the table's width, and a list of numbers of lines. The file is read a few megabytes at a
    time, and the list has a number for each of those parts.

    The table's rows start on `first_line`. The argument `width` is the header's number of cells.
    The width that is returned is greater if some row is longer.

    The file is refused for a fault such as bytes that are not text, a quote that is never closed,
    or a row that is too long.
    """
    file.seek(0)
    line = 1
    line_counts = []
    while text := read_lines(file, line):
        line_count = count_plain_lines(text, separator, width)
        if line_count is None:
            records = records_in(text, file, line, separator)
            width = widest(records.filter(records["line"] >= first_line), separator, width)
            line_count = len(records)
        line_counts.append(line_count)
        line += line_count
    return width, line_counts


def widest(records: pl.DataFrame, separator: str, width: int) -> int:
    """Return the most cells that any of these rows has, or `width` if none has more.

    `records` has the columns `line` and `text`, which is regular CSV. Blank cells at the end of a
    row do not count. A row with more than `MAX_COLUMNS` cells is refused.
    """
    sep = pl.escape_regex(separator)
    text_beyond_width = rf'^(?:{field_pattern(separator)}{sep}){{{width}}}(?s:.*)[^\s"{sep}]'
    wider = records.filter(records["text"].str.contains(text_beyond_width))
    if wider.is_empty():
        return width
    without_blank_end = pl.col("text").str.replace(rf'(?:{sep}(?:""|\s*))+$', "")
    outside_quotes = without_blank_end.str.replace_all('"[^"]*"', "")
    cell_count = outside_quotes.str.count_matches(separator, literal=True) + 1
    widths = wider.select("line", cells=cell_count)
    lines_past_limit = widths.filter(pl.col("cells") > MAX_COLUMNS)["line"]
    if len(lines_past_limit):
        raise too_wide(f"line {lines_past_limit[0]}")
    return max(width, *widths["cells"].unique())


def chunk_of(records: bytes, line: int, separator: str, width: int) -> Chunk:
    """Split rows of regular CSV into `width` cells each, and return them as a chunk.

    `line` is the number of the first row. Blank rows are left out.
    """
    cells = pl.read_csv(
        b"\n" + records,  # or Polars could take a row's first bytes for a compressed file's
        has_header=False,
        separator=separator,
        schema={str(place): pl.String for place in range(width)},
        missing_columns="insert",
        extra_columns="ignore",  # only blank cells lie beyond the width
    )
    cells = cells.slice(1).rechunk()
    lines = pl.int_range(line, line + len(cells), dtype=pl.UInt32, eager=True)
    cells = without_blank_rows(cells.hstack([lines.alias("line")]))
    return Chunk(cells, cells.drop("line"))


def without_blank_rows(cells: pl.DataFrame) -> pl.DataFrame:
    """Return a chunk's cells without the rows in which every cell is blank."""
    # The first column or two nearly always show that no row is blank.
    is_blank = repeated(True, len(cells))
    for column in cells.drop("line"):
        is_blank &= column.str.contains(BLANK).fill_null(True)
        if not is_blank.any():
            return cells
    return cells.filter(~is_blank)


def chunk_loaders(
    file: TextIO, separator: str, first_line: int, width: int, line_counts: list[int]
) -> Iterator[Callable[[], Chunk]]:
    """Read a text file from its start, and yield a function for each chunk of its table.

    Calling the function splits that chunk's text into `width` columns, so another thread can do
    that work. The table's rows start on `first_line`. The file is read a few megabytes at a time,
    and `line_counts` has the number of lines in each of those parts, as `survey` counted them.
    """
    file.seek(0)
    line = 1
    for line_count in line_counts:
        text = read_lines(file, line)
        is_small = line_count * width <= 2 * CELLS_A_CHUNK
        if line >= first_line and '"' not in text and is_small:
            # Most text needs no rewriting or cutting, and goes straight to Polars.
            yield partial(chunk_of, text.encode(), line, separator, width)
        else:
            records = records_in(text, file, line, separator)["text"]
            size = rows_a_chunk(width)
            lines_above_rows = max(0, first_line - line)
            # Text with no row still gives an empty chunk, so that every table has a chunk.
            starts = range(lines_above_rows, line_count, size) or [line_count]
            for start in starts:
                # The empty text gives the last record its line end.
                part = pl.concat([records.slice(start, size), pl.Series([""])])
                data = part.str.join("\n").cast(pl.Binary)[0]
                yield partial(chunk_of, data, line + start, separator, width)
        line += line_count


# Lines that are lists of maps, such as `[{:color :red …} {…} {…}]`. Each map is one cell.


LIST_OF_MAPS = r"(?m)^[ \t\[]*\{.*\}[ \t,]*\{.*\}[ \t]*\][ \t\],]*$"
"""Matches a line that holds two or more maps in braces, and closes a square bracket."""
BRACKETS = r"(?m)^[ \t\[]+(?=\{)|(?<=\})[ \t\],]+$"
"""Matches what stands before a line's first map, or after its last."""
BETWEEN_MAPS = r"(?<=\})[ ,]*(?=\{)"


def has_lists_of_maps(head: str) -> bool:
    """Say whether a file's first text has lines such as `[{:color :red …} {…} {…}]`.

    Only a few lines are looked at, and only their starts, so that no file is slow to refuse.

    Some programs print a hand of Set cards so, with each card's attributes in braces.
    """
    most_lines = 5
    most_characters = 10_000
    lines = head.split("\n", most_lines)[:most_lines]
    return any(re.match(LIST_OF_MAPS, line[:most_characters]) for line in lines)


def copy_as_cells(file: TextIO, copy: TextIO) -> None:
    """Copy a file whose lines are lists of maps to `copy`, as tab-separated text.

    A map is some attributes in braces, such as a card's `{:color :red …}`. The line `[{…} {…} {…}]`
    becomes three cells, with one map in each. `copy` is then rewound for reading.
    """
    file.seek(0)
    line = 1
    while text := read_lines(file, line):
        maps = re.sub(BRACKETS, "", text.replace("\t", " "))
        copy.write(re.sub(BETWEEN_MAPS, "\t", maps))
        line += text.count("\n")
    copy.seek(0)


# Finding the separator, and with it the table.


SEPARATORS = "\t;,"
"""Most telling first: a cell is far more likely to hold a comma than a tab."""
WHOLE_LINE = "\x1f"
"""A separator that text does not hold."""
DECLARED_SEPARATOR = r'(?i)"?sep=([ -~\t])"?[ ,;\t]*\n'
"""Matches a first line such as `sep=;`, by which a file tells Excel its separator."""
JSON = r'\s*(?:\{\s*"|\[\s*[\[{"]|\[ *\n)'
"""Matches the opening of a JSON document."""


def first_rows(text: str, separator: str) -> list[Row]:
    """Cut a file's first text at a separator, and return its first rows that are not blank."""

    def rows() -> Iterator[Row]:
        """Yield each row that is not blank, with the numbers of its first and last lines."""
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        line = 1
        with suppress(csv.Error):  # an endless quote, which the full reading reports
            for cells in reader:
                if not re.match(BLANK, "".join(cells)):
                    yield Row(line, reader.line_num, cells)
                line = reader.line_num + 1

    return list(islice(rows(), FIRST_ROWS))


def is_one_column(start: Start, kind: TableKind) -> bool:
    """Say whether a file has only one column, so that its separators are part of the cells.

    For example, a list of games may have `X 7/ 9-` on one line and `10,7,3,9,0` on the next.

    `start` is the file's first rows, cut at the likeliest separator, and `kind` says what counts as
    data. A file with a header has one column if the header is a single cell. A file with no header
    has one column if some line with no separator holds data, and each line with a separator opens
    with data.
    """
    if start.header:
        return len(start.header.cells) == 1
    # Where some lines are whole without it, the separator only parts the pieces of others.
    whole = [row for row in start.rows if len(row.cells) == 1]
    parted = [row for row in start.rows if len(row.cells) > 1]
    return any(kind.data(row.cells) >= LIKELY_DATA for row in whole) and all(
        kind.data(row.cells[:1]) for row in parted
    )


def find_separator(text: str, kind: TableKind, separator: str | None) -> tuple[str, Start]:
    """Return a file's separator, and its first rows parted into titles, header and data.

    `text` is the start of the file. `kind` says what the table's headings and data look like.

    A `separator` that the user gave is always taken. Next comes one that the file declares, in a
    first line such as `sep=;`. Otherwise tab, semicolon and comma are tried, and the best fit is
    taken. A file of one column then gets `WHOLE_LINE`, a separator that text does not hold.
    """
    if declared := re.match(DECLARED_SEPARATOR, text):
        separator = separator or declared[1]
        text = text[declared.end() - 1 :]  # the line's end stays, so that line numbers hold
    present = [candidate for candidate in SEPARATORS if candidate in text]
    candidates = separator or present or WHOLE_LINE
    cuts = [first_rows(text, candidate) for candidate in candidates]
    best, start = find_start(cuts, kind, LINES)
    if separator or not is_one_column(start, kind):
        return candidates[best], start
    rows = [row for row in first_rows(text, WHOLE_LINE) if row.line >= start.first_line]
    return WHOLE_LINE, start._replace(rows=rows)


def read_delimited(file: TextIO, kind: TableKind, separator: str | None, stack: ExitStack) -> Table:
    """Return a file of delimited text, such as CSV, as a `Table`, or refuse an unreadable one.

    The whole file is checked first, for faults such as a quote that is never closed. `kind` says
    what the table's headings and data look like. If `separator` is None, it is found from the first
    lines. `stack` keeps any temporary copy open for as long as the table is in use.
    """
    head = read_first_lines(file)
    if kind.reads_json and separator is None and has_lists_of_maps(head):
        copy = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8"))
        copy_as_cells(file, copy)
        return read_delimited(copy, kind, "\t", stack)
    if not kind.reads_json and re.match(JSON, head):
        raise InputError(f"this is JSON, which pinset does not read; expected {kind.expected}")
    try:
        separator, start = find_separator(head, kind, separator)
    except InputError:
        # An endless line or quote is the likelier cause, so it is the one to report.
        records_in(head, file, 1, separator or max(SEPARATORS, key=head.count))
        raise
    headings = len(start.header.cells) if start.header else 1
    if start.header and headings > MAX_COLUMNS:
        raise too_wide(f"line {start.header.line}")

    # A first pass finds the longest row, and any fault of the whole file, before output starts.
    width, line_counts = survey(file, separator, start.first_line, headings)
    loaders = partial(chunk_loaders, file, separator, start.first_line, width, line_counts)
    lines_of_rows = max(0, sum(line_counts) + 1 - start.first_line)
    return table_from(start, width, lines_of_rows, loaders, LINES)
