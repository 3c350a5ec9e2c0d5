from typing import TYPE_CHECKING

from pinset.counting.stages import write_game
from pinset.files.job import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    given = snakemake.input
    write_game(
        given.block, given.regular, given.last, snakemake.output[0], snakemake.wildcards.rule_set
    )
