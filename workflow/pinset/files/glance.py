"""A glance at the first rows of a file, which is enough to tell whether pinset wrote it.

The file may be of any size, and the Snakefile looks at each file of a pattern on every run. So
this reads only the start of a file, and never loads Polars.
"""

import csv
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile

from pinset.files.atomic import Pathlike

Rows = list[list[str]]
"""A table's first rows as text, beginning with its headings."""

ROWS_SEEN = 100
CHARACTERS_SEEN = 200_000
"""Twice the limit of one row, so that any table's headings are seen whole."""
SEPARATORS = ",;\t"
"""pinset writes commas, and a spreadsheet may save its file again with one of the others."""
WAYS = ["game"]
RARE_GAMES = ["score", "game", "strikes", "spares"]
"""The headings of pinset's two lists of games. Only their cells tell them from a user's lists."""
SHARED_STRINGS = "xl/sharedStrings.xml"
PROPERTIES = "docProps/core.xml"
DAMAGE = (
    OSError,
    EOFError,
    LookupError,
    ValueError,
    RuntimeError,
    csv.Error,
    BadZipFile,
    zlib.error,
    ElementTree.ParseError,
)
"""The errors that reading a missing, damaged or misnamed file can raise."""


class UnreadableError(Exception):
    """A file cannot be opened, or is not in the format that its name says."""


@contextmanager
def looking() -> Iterator[None]:
    """Turn any error from a missing or damaged file, inside the block, into `UnreadableError`."""
    try:
        yield
    except DAMAGE as error:
        raise UnreadableError from error


def first_rows(path: Pathlike) -> Rows:
    """Return the first rows of a Parquet file or a text file."""
    with looking():
        return parquet_rows(path) if Path(path).suffix.lower() == ".parquet" else text_rows(path)


def text_rows(path: Pathlike) -> Rows:
    """Return the first rows of a text file, cut at the separator that gives the most headings.

    If the file is longer than what is read, the last row is left out, as it may be incomplete.
    """
    with Path(path).open(encoding="utf-8-sig", errors="replace", newline="") as file:
        start = file.read(CHARACTERS_SEEN)
        is_cut = bool(file.read(1))
    first_line = start.partition("\n")[0]
    heading_counts = {each: len(next(cut_at(each, first_line), [])) for each in SEPARATORS}
    separator = max(SEPARATORS, key=lambda each: heading_counts[each])
    rows = list(islice(cut_at(separator, start), ROWS_SEEN + 1))
    return rows[:-1] if is_cut else rows


def cut_at(separator: str, text: str) -> Iterator[list[str]]:
    """Return the rows of some delimited text one by one, each as a list of cells."""
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator)


def parquet_rows(path: Pathlike) -> Rows:
    """Return a Parquet file's headings as a first row, with its first cells only where they help.

    The caller wants to know whether pinset wrote the file, and the headings nearly always settle
    that. But a user's own file may have the headings of the lists that pinset writes for `pinset
    ways` and for the rare games. Under those headings, the first rows follow as text.
    """
    import pyarrow as pa  # slow to load, and most files are text
    import pyarrow.parquet as pq

    try:
        with Path(path).open("rb") as file:
            parquet = pq.ParquetFile(file)
            headings = parquet.schema_arrow.names
            if headings not in (WAYS, RARE_GAMES):  # no cell can stray, so the headings will do
                return [headings]
            batch = next(parquet.iter_batches(ROWS_SEEN), None)
            rows = [] if batch is None else batch.to_pylist()
            texts = [[str(row[heading]) for heading in headings] for row in rows]
            return [headings, *texts]
    except pa.ArrowException as error:
        raise UnreadableError from error


# An .xlsx file is an archive of XML parts. The usual readers load a whole worksheet.


def xlsx_parts(archive: ZipFile) -> dict[str, str]:
    """Return the name of the file inside an .xlsx archive that holds each worksheet.

    The keys are the worksheets' names, as in {"Scores": "xl/worksheets/sheet1.xml"}. The file's
    name is empty for a worksheet that the archive lacks.
    """
    # Programs differ in the letter case and the slashes of a part's path.
    part_at = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    path_of_link = {}
    for link in attributes_of(archive.read(part_at["xl/_rels/workbook.xml.rels"]), "Relationship"):
        target = link["Target"].lower().removeprefix("/").removeprefix("xl/")
        path_of_link[link["Id"]] = f"xl/{target}"
    parts = {}
    for sheet in attributes_of(archive.read(part_at["xl/workbook.xml"]), "sheet"):
        path = path_of_link.get(sheet["id"], "")
        parts[sheet["name"]] = part_at.get(path, "")
    return parts


def attributes_of(xml: bytes, tag: str) -> list[dict[str, str]]:
    """Return the attributes of each XML element with this tag, without their namespaces."""
    found = []
    for element in ElementTree.fromstring(xml).iterfind(f".//{{*}}{tag}"):
        # ElementTree writes a name as "{namespace}name".
        found.append({name.rpartition("}")[2]: value for name, value in element.items()})
    return found


def worksheet_names(path: Pathlike) -> list[str]:
    """Return the names of an .xlsx file's worksheets, in order."""
    with looking(), ZipFile(path) as archive:
        return list(xlsx_parts(archive))


def part_names(path: Pathlike) -> list[str]:
    """Return the names of the files inside an .xlsx file, which is a zip archive."""
    with looking(), ZipFile(path) as archive:
        return archive.namelist()


def was_saved_again(path: Pathlike) -> bool:
    """Say whether an .xlsx file may have been saved again since it was made.

    It may have been if the times that it records for its creation and its last change differ, or if
    either time is missing.
    """
    with looking(), ZipFile(path) as archive:
        if PROPERTIES not in archive.namelist():
            return True
        properties = ElementTree.fromstring(archive.read(PROPERTIES))
    created = properties.findtext("{*}created")
    return created is None or created != properties.findtext("{*}modified")


def worksheet_rows(path: Pathlike, name: str) -> Rows:
    """Return the first rows that are not blank in the worksheet `name` of an .xlsx file.

    Only the first row, the headings, is sure to have its text. A spreadsheet may store each text
    once, in a shared list to which cells refer by number. That list can be long, so it is looked up
    for the headings alone. A cell below them may give the number in place of its text.
    """
    with looking(), ZipFile(path) as archive:
        rows: Rows = []
        shared: list[str] = []
        for row in first_elements(archive, xlsx_parts(archive)[name], "row", ROWS_SEEN):
            cells: list[str] = []
            for cell in row.iterfind("{*}c"):
                # A cell has a stored value, text of its own, or only a formula.
                text = cell.findtext("{*}v") or text_of(cell) or cell.findtext("{*}f")
                if not text:
                    continue
                is_shared_string = cell.get("t") == "s"
                if is_shared_string and not rows:
                    if int(text) >= len(shared):
                        shared = shared_strings(archive, 2 * int(text) + 1)
                    text = shared[int(text)]
                cells += [""] * (place_of(cell, len(cells)) - len(cells))
                cells.append(text)
            if cells:
                rows.append(cells)
        return rows


def first_elements(archive: ZipFile, part: str, tag: str, most: int) -> list[ElementTree.Element]:
    """Return the first `most` elements with this tag in one XML part, without reading the rest."""
    with archive.open(part) as file:
        elements = (element for _, element in ElementTree.iterparse(file))
        return list(islice((each for each in elements if each.tag.endswith("}" + tag)), most))


def shared_strings(archive: ZipFile, most: int) -> list[str]:
    """Return the first `most` texts of a workbook's shared list, to which cells refer by number."""
    return [text_of(string) for string in first_elements(archive, SHARED_STRINGS, "si", most)]


def text_of(element: ElementTree.Element) -> str:
    """Return the text of a cell or a shared string, joining the pieces that differ in style."""
    return "".join(piece.text or "" for piece in element.iterfind(".//{*}t"))


def place_of(cell: ElementTree.Element, otherwise: int) -> int:
    """Return a cell's column, counted from 0: the cell at `C7` is in column 2.

    For a cell that gives no address, return `otherwise`.
    """
    number = 0
    for letter in cell.get("r", "").rstrip("0123456789").upper()[:3]:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1 if number else otherwise
