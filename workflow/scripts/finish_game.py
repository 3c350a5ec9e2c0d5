from typing import TYPE_CHECKING

import job_setup  # noqa: F401

from pinset.pipeline.job import logged, rules_of
from pinset.pipeline.stages import write_game

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    rules = rules_of(snakemake.wildcards.rule_set, snakemake.params.keywords)
    given = snakemake.input
    block = given.block[0] if given.block else None
    write_game(block, given.regular, given.last, snakemake.output[0], rules)
