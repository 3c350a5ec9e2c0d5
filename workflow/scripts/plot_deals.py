"""Draw the charts of Set."""

from pathlib import Path

from job_setup import job

from pinset.charts.deals import set_charts
from pinset.pipeline.artifacts import read_artifact
from pinset.pipeline.job import logged

with logged(job.log[0]):
    tables = {Path(path).stem: read_artifact(path) for path in job.input}
    for name, figure in set_charts(tables).items():
        figure.write(job.output[name])
