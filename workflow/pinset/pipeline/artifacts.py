"""Writing and reading artifacts: the tables that one job of the workflow leaves for the next."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from pinset.files.atomic import Pathlike, atomic
from pinset.pipeline.job import naming_damage, read_json

Schema = Mapping[str, pa.DataType]


def write_artifact(table: pl.DataFrame, schema: Schema, *paths: Pathlike) -> None:
    """Write a table to each of `paths`, as CSV or Parquet by the path's ending.

    Only the columns of `schema` are written. In Parquet they get its types, and a value that its
    type cannot hold is an error, never a rounding.
    """
    table = table.select(list(schema)).cast({pl.Int128: pl.Decimal(scale=0)})
    for path in paths:
        with atomic(path) as file:
            if Path(path).suffix == ".csv":
                table.write_csv(file)
            else:
                arrow = table.rechunk().to_arrow().cast(pa.schema(schema.items()))
                pq.write_table(arrow, file, compression="zstd")


def read_artifact(path: Pathlike) -> pl.DataFrame:
    """Read a Parquet table that an earlier job wrote.

    Counts too large for Int64 are stored as decimals, and come back as Int128.
    """
    with naming_damage(path, pl.exceptions.PolarsError):
        table = pl.read_parquet(Path(path), glob=False)
    return table.cast({pl.selectors.decimal(): pl.Int128})


def read_results(summary: Pathlike) -> dict[str, Any]:
    """Read a rule set's summary and tables, and return them by name, ready for `Counted(**...)`.

    `summary` is the path of the rule set's summary.json, and the tables are found from its folder.
    In the result, `name` is the rule set's name and `summary` is what that file holds. The other
    keys are tables, such as `distribution`.
    """
    folder = Path(summary).parent
    names = [
        "distribution",
        "percentiles",
        "strikes_spares",
        "by_score",
        "by_balls",
        "last_frame",
        "rare_games",
    ]
    tables = {name: read_artifact(folder / "tables" / f"{name}.parquet") for name in names}
    return {"name": folder.name, "summary": read_json(summary), **tables}
