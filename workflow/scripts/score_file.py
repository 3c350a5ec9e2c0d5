from typing import TYPE_CHECKING

import job_setup  # noqa: F401

from pinset.files.output import Destination
from pinset.games.scoring import score_file
from pinset.options import read_options
from pinset.pipeline.job import logged, with_defined_rules

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]) as log:
    options = with_defined_rules(snakemake.params.options)
    destination = Destination(snakemake.output[0], options.pop("escape", True))
    log(score_file(snakemake.input.file, destination, read_options(**options)))
