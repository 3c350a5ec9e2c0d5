"""On a build's PYTHONPATH, this records in `jobs/` what each job was given and what it used."""

import atexit
import json
import os
import sys
from pathlib import Path


@atexit.register
def record():
    if "job_setup" not in sys.modules:
        return
    job = sys.modules["job_setup"].job
    facts = {
        "rule": job.rule,
        "threads": job.threads,
        "pool": sys.modules["polars"].thread_pool_size(),
        "resources": {name: job.resources.get(name) for name in ("mem_mb", "runtime")},
    }
    Path("jobs").mkdir(exist_ok=True)
    Path(f"jobs/{os.getpid()}.json").write_text(json.dumps(facts))
