from typing import TYPE_CHECKING

import job_setup  # noqa: F401

from pinset.charts.deals import read_dealt, sets_on_a_board
from pinset.charts.pictures import write_figure
from pinset.pipeline.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    write_figure(sets_on_a_board(read_dealt(snakemake.input.deals)), snakemake.output)
