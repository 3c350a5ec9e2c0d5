"""Moved to `pinset.files.table`."""

from pinset.files.table import TableKind as TableKind
