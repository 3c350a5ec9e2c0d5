"""Draw a rule set's charts."""

from pathlib import Path

from job_setup import job

from pinset.charts.counted import Counted
from pinset.charts.scores import CHARTS
from pinset.pipeline.artifacts import read_results
from pinset.pipeline.job import logged

with logged(job.log[0]):
    counted = Counted(**read_results(job.input.summary))
    for name, draw in CHARTS.items():
        draw(counted).write(path for path in job.output.charts if Path(path).stem == name)
