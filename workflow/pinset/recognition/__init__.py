"""From a table's headings and first rows to the role of each column. All guessing is here."""
