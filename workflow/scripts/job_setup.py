"""Prepare Python for one job, and give the job's inputs, outputs and parameters as `job`.

Every script in this folder imports this before pinset, since Polars fixes its number of threads as
it loads.
"""

import atexit
import gc
import os
import sys
from pathlib import Path

job = sys.modules["__main__"].snakemake  # Snakemake puts it at the top of the job's script

os.environ["POLARS_MAX_THREADS"] = str(job.threads)

# Most of a small job is loading libraries, whose objects live to the end. Python would search them
# for garbage after every 700 new ones, and again as it exits.
gc.set_threshold(200_000)
atexit.register(gc.freeze)

# A conda environment holds only what pinset needs, and not pinset itself.
sys.path.append(str(Path(job.params.library[0]).absolute()))
