from job_setup import job

from pinset.charts.deals import Dealt, sets_on_a_board
from pinset.pipeline.artifacts import read_artifact
from pinset.pipeline.job import logged

with logged(job.log[0]):
    sets_on_a_board(Dealt(read_artifact(job.input.deals))).write(job.output)
