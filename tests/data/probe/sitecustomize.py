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
    modules = [module for name, module in sys.modules.items() if name.startswith("pinset.")]
    facts = {
        "rule": job.rule,
        "threads": job.threads,
        "pool": sys.modules["polars"].thread_pool_size(),
        "resources": {name: job.resources.get(name) for name in ("mem_mb", "runtime")},
        "code": [str(path) for path in job.input.code],
        "loaded": [os.path.relpath(module.__file__) for module in modules],
    }
    Path("jobs").mkdir(exist_ok=True)
    Path(f"jobs/{os.getpid()}.json").write_text(json.dumps(facts))
