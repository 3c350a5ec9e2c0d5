"""Charts: tables in, pictures out."""
