"""Simulate games of Set, and tabulate their boards and endings."""

import numpy as np
import pyarrow as pa
from job_setup import job

from pinset.cards.play import details_table, endings_table, play, play_table, shuffled_decks
from pinset.pipeline.artifacts import Schema, write_artifact
from pinset.pipeline.job import logged

WHOLE, REAL = pa.int64(), pa.float64()
PLAY: Schema = {"cards": WHOLE, "boards": WHOLE, "no_set": WHOLE, "probability": REAL}
DETAILS: Schema = {"cards": WHOLE, "standard_error": REAL, "mean_sets": REAL}
ENDINGS: Schema = {"cards": WHOLE, "games": WHOLE, "probability": REAL}

with logged(job.log[0]):
    rng = np.random.default_rng(job.params.seed)
    played = play(shuffled_decks(job.params.games, rng), rng)
    write_artifact(play_table(played), PLAY, *job.output.play)
    write_artifact(details_table(played), DETAILS, *job.output.details)
    write_artifact(endings_table(played), ENDINGS, *job.output.endings)
