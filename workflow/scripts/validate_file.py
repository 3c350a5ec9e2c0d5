from typing import TYPE_CHECKING

import job_setup  # noqa: F401

from pinset.cards.judge import validate_file
from pinset.files.output import Destination
from pinset.options import read_options
from pinset.pipeline.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]) as log:
    options = dict(snakemake.params.options)
    destination = Destination(snakemake.output[0], options.pop("escape", True))
    log(validate_file(snakemake.input.file, destination, read_options(**options)))
