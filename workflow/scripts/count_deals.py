"""Count the deals of 3 to 12 cards by the number of sets that they hold."""

import pyarrow as pa
from job_setup import job

from pinset.cards.deals import deal_table, triple_table
from pinset.cards.deck import BOARD, SET_SIZE
from pinset.pipeline.artifacts import Schema, read_artifact, write_artifact
from pinset.pipeline.job import logged

WHOLE = pa.int64()
DEALS: Schema = {"cards": WHOLE, "sets": WHOLE, "deals": WHOLE, "probability": pa.float64()}
TRIPLES: Schema = {"differing": WHOLE, "sets": WHOLE}

with logged(job.log[0]):
    # One hand stands for each class, and its weight is the number of deals in that class.
    classes = read_artifact(job.input.classes).select("hand", "deals")
    weights = {tuple(hand): deals for hand, deals in classes.rows()}
    write_artifact(deal_table(weights, range(SET_SIZE, BOARD + 1)), DEALS, *job.output.deals)
    write_artifact(triple_table(), TRIPLES, *job.output.triples)
