"""Comparing a table with one that an earlier release wrote."""

import polars as pl
from polars.testing import assert_frame_equal


def assert_holds(now, then):
    """The old columns, by name, have the old values. Later releases may add others."""
    assert_frame_equal(now.select(then.columns), then, check_dtypes=False)


def without_sentences(path):
    """A problem may be worded anew, but stays on its row."""
    table = pl.read_parquet(path) if str(path).endswith(".parquet") else pl.read_csv(path)
    return table.with_columns(pl.col("^problem.*$").is_not_null())
