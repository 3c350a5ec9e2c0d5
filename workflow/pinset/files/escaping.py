"""Keeping a spreadsheet from running the text of a CSV file as a formula.

Such text is escaped by a `'` before it, which a spreadsheet takes as the sign of plain text.
"""

import re

import polars as pl

DASHES = r"\-\uff0d\ufe63"
OTHER_SIGNS = r"=+@\uff1d\uff0b\uff20\ufe66\ufe62\ufe6b"
SIGNS = DASHES + OTHER_SIGNS
"""The signs -, =, + and @ open a formula, and in some spreadsheets so do their full-width and
small forms."""
BLANK = r"\s\p{Cc}\p{Cf}"
FORMULA = rf"^(?:[{BLANK}]*[{SIGNS}]|[\t\r])"
HARMLESS = r"^ *(?:[-+]?(?:[0-9]+[.,]?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|-)? *$"
"""Matches a plain number, or a dash alone."""
IS_SUSPECT = pl.Series([not bytes([byte]).isalnum() for byte in range(256)])
"""For each first byte, whether text that opens with it could be a formula."""

BREAKS = r";\t\r\n"
"""A spreadsheet set to semicolons or tabs starts a new cell after these, even inside quotes."""
AFTER_BREAK = rf'[{BREAKS}][{BLANK}"]*'
MARKS = r"\p{N}\p{Pd}XxFfGgSs\u00d7\uff38\uff58\uff0f/|,.()\[\] "
"""A dash before these alone is a miss among marks, and can call nothing."""
INNER_FORMULA = rf"{AFTER_BREAK}(?:[{OTHER_SIGNS}]|[{DASHES}][{MARKS}]*[^{MARKS}{BREAKS}])"


def escape_openings(cells: pl.Series) -> pl.Series:
    """Return a column of text with a `'` before each cell that opens as a formula does.

    >>> escape_openings(pl.Series(["=A1", "-5", "Ann"])).to_list()
    ["'=A1", '-5', 'Ann']
    """
    # A look at the first byte is far quicker than a match, and clears nearly every cell.
    first_bytes = cells.cast(pl.Binary).bin.get(0, null_on_oob=True)
    suspect = IS_SUSPECT[first_bytes].arg_true()
    if suspect.is_empty():
        return cells
    cell = pl.first()
    risky = cell.str.contains(FORMULA) & ~cell.str.contains(HARMLESS)
    escaped = cells[suspect].to_frame().select(pl.when(risky).then("'" + cell).otherwise(cell))
    return cells.clone().scatter(suspect, escaped.to_series())


def escape_after_breaks(cell: pl.Expr) -> pl.Expr:
    """Return text with a `'` before each formula that follows a semicolon, a tab or a line break.

    A spreadsheet may split the cell there, and the formula would then open a cell of its own.
    """
    escaped = cell.str.replace_all(rf"({AFTER_BREAK})([{SIGNS}])", "${1}'${2}")
    return pl.when(cell.str.contains(INNER_FORMULA)).then(escaped).otherwise(cell)


def unescaped(text: str) -> str:
    """Return a cell of pinset's own CSV without the `'` that kept it from running as a formula.

    >>> unescaped("'=a;'=b"), unescaped("'t Hart")
    ('=a;=b', "'t Hart")
    """
    text = re.sub(rf"""([{BREAKS}][\s"]*)'(?=[{SIGNS}])""", r"\1", text)
    return re.sub(rf"^'(?=\s*[{SIGNS}]|[\t\r])", "", text)
