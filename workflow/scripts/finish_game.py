"""Add the last frames to the longest block, to make the whole game's."""

from pathlib import Path

from job_setup import job

from pinset.pipeline.job import logged
from pinset.pipeline.stages import rules_of, write_game

with logged(job.log[0]):
    rules = rules_of(job.wildcards.rule_set, job.params.keywords)
    given = job.input
    block = given.blocks[-1] if given.blocks else None
    write_game(block, given.regular, given.last, job.output[0], rules)
    # Remove any blocks left from when this rule set had another number of frames.
    own = {*map(Path, given.blocks), Path(job.output[0])}
    for old in set(Path(job.output[0]).parent.glob("*.parquet")) - own:
        if old.stem == "game" or old.stem.isdecimal():
            old.unlink()
