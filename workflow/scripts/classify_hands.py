"""Sort the small hands of Set into classes that hold equally many sets."""

import pyarrow as pa
from job_setup import job
from polars import DataFrame

from pinset.cards.deals import classes_up_to
from pinset.pipeline.artifacts import write_artifact
from pinset.pipeline.job import logged

CLASSIFIED = 8
"""The most cards in a hand that is classified. The next job adds the other four by brute force,
and at this size the two jobs take about equally long."""
SCHEMA = {"cards": pa.int64(), "hand": pa.list_(pa.int64()), "deals": pa.int64()}

with logged(job.log[0]):
    rows = [(len(hand), list(hand), hands) for hand, hands in classes_up_to(CLASSIFIED).items()]
    write_artifact(DataFrame(rows, list(SCHEMA), orient="row"), SCHEMA, job.output[0])
