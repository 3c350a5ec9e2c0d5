"""Reading delimited text."""

import csv
import io
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain, count, islice, takewhile
from typing import TextIO

import polars as pl

from pinset.errors import InputError, past_limit
from pinset.files.cells import repeated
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

# Polars splits the cells. It names no line when it fails, it refuses `6" tall` and `"Ace" A`, and
# it misreads a quote that follows a space. So the checks are made here first, and such a row is
# rewritten as a record: one row as regular CSV.


MAX_LINE = 100_000
"""Characters in a row."""
CHARACTERS_A_READ = 1 << 22
BLANK = r'^[\s,;"`]*$'
"""An empty row. Backticks are what is left of the fence around a table copied from a page."""
BYTES_LOOKED_AT = 4096
CONTROL_BYTE = rb"[\x00-\x08\x0e-\x19]"
STRAY_BYTES = 2
"""Damaged text may hold this many control bytes. A binary file opens with more."""
UTF_16 = rb"\xff\xfe|\xfe\xff|(?:[\t-~\xa0-\xff]\x00){4}|(?:\x00[\t-~\xa0-\xff]){4}"
"""How such text starts: with its byte-order mark, or with a NUL beside each letter."""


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
            f"line {line} holds a NUL byte, so it is damaged or is not plain text. "
            "Save the table again as CSV or .xlsx, or if it is UTF-16 text, add --encoding utf-16"
        )
    return text


def undecodable(line: int | None = None) -> InputError:
    return InputError(
        f"{f'line {line}' if line else 'the file'} is not text in the encoding expected. "
        'Save it from Excel as "CSV UTF-8", or name its encoding, such as --encoding cp1252 or '
        "--encoding utf-16"
    )


def is_binary(start: bytes) -> bool:
    """Return whether a file's first bytes are text in no encoding, as a picture's are."""
    if re.match(UTF_16, start):
        return False
    return start.startswith(b"%PDF") or len(re.findall(CONTROL_BYTE, start)) > STRAY_BYTES


def first_block(file: TextIO) -> str:
    """Return the file's first lines. If they are no text, only a text's encoding is blamed."""
    try:
        return read_block(file, 1)
    except (InputError, UnicodeError):
        file.buffer.seek(0)
        if not is_binary(file.buffer.read(BYTES_LOOKED_AT)):
            raise
    raise InputError(
        "this is a binary file, such as a picture or a document, and not a table of text. "
        "If it is a workbook, its name must end in .xlsx, .xls or .ods; "
        "if it is Parquet, in .parquet"
    )


def read_block(file: TextIO, line: int) -> str:
    """The next whole lines, each with its end, of which the first is `line`."""
    text = file.read(CHARACTERS_A_READ) + file.readline(MAX_LINE + 1)
    if text and not text.endswith("\n"):
        text += "\n"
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
    lines = pl.Series([text]).str.split("\n")[0].head(-1)
    if (lines.str.len_bytes() > MAX_LINE).any():
        for place in (lines.str.len_chars() > MAX_LINE).arg_true():
            raise past_limit(f"line {line + place}", MAX_LINE, "characters")
    if '"' in text:
        lines = regular(lines, file, line, separator)
    return pl.DataFrame({"text": lines}).with_row_index("line", line)


def plain_lines(text: str, separator: str, width: int) -> int | None:
    """How many lines the text has, if it surely has no quote, no long line and no long row."""
    mark, step = separator.encode(), MAX_LINE // 2
    skeleton = text.encode().translate(None, bytes(set(range(256)) - set(mark + b'"\n')))
    short = all(text.find("\n", n, n + step) >= 0 for n in range(0, len(text) - step, step))
    is_plain = short and b'"' not in skeleton and mark * width not in skeleton
    return skeleton.count(b"\n") if is_plain else None


def survey(file: TextIO, separator: str, first_line: int, width: int) -> tuple[int, list[int]]:
    """The width, and the lines in each block. Any fault of the whole file is raised here."""
    file.seek(0)
    line, blocks = 1, []
    while text := read_block(file, line):
        if (lines := plain_lines(text, separator, width)) is None:
            block = records_in(text, file, line, separator)
            width = widest(block.filter(block["line"] >= first_line), separator, width)
            lines = len(block)
        blocks.append(lines)
        line += lines
    return width, blocks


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


def chunk_of(records: bytes, line: int, separator: str, width: int) -> Chunk:
    """The cells of the records that are not blank, the first record being on `line`."""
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
    # The first column or two nearly always show that no row is blank.
    is_blank = repeated(True, len(cells))
    for column in cells.drop("line"):
        is_blank &= column.str.contains(BLANK).fill_null(True)
        if not is_blank.any():
            return cells
    return cells.filter(~is_blank)


def chunk_loaders(
    file: TextIO, separator: str, first_line: int, width: int, blocks: list[int]
) -> Iterator[Callable[[], Chunk]]:
    file.seek(0)
    line = 1
    for lines in blocks:
        text = read_block(file, line)
        if line >= first_line and '"' not in text and lines * width <= 2 * CELLS_A_CHUNK:
            yield partial(chunk_of, text.encode(), line, separator, width)
        else:
            records = records_in(text, file, line, separator)["text"]
            size = rows_a_chunk(width)
            for place in range(max(0, first_line - line), lines, size) or [lines]:
                part = pl.concat([records.slice(place, size), pl.Series([""])])
                data = part.str.join("\n").cast(pl.Binary)[0]
                yield partial(chunk_of, data, line + place, separator, width)
        line += lines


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
    head = first_block(file)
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
    width, blocks = survey(file, separator, start.first_line, headings)
    loaders = partial(chunk_loaders, file, separator, start.first_line, width, blocks)
    return table_from(start, width, max(0, sum(blocks) + 1 - start.first_line), loaders, LINES)
