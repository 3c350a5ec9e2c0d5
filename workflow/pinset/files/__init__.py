"""Users' tables in and out: their formats, header rows and worksheets, and the ledger."""
