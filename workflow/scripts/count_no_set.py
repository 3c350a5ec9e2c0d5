"""Count the hands of every size that hold no set."""

import pyarrow as pa
from job_setup import job

from pinset.cards.no_set import no_set_table
from pinset.pipeline.artifacts import Schema, read_artifact, write_artifact
from pinset.pipeline.job import logged

NO_SET: Schema = {"cards": pa.int64(), "deals": pa.int64(), "probability": pa.float64()}

with logged(job.log[0]):
    write_artifact(no_set_table(read_artifact(job.input.deals)), NO_SET, *job.output.no_set)
