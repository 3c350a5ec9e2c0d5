"""Finding the config, and having it checked. Polars is not imported, so an idle run is quick."""

import os
from contextlib import contextmanager
from copy import deepcopy
from importlib.util import find_spec
from pathlib import Path

from snakemake.exceptions import WorkflowError

if find_spec("pinset") is None:
    raise WorkflowError(
        "pinset is not installed; install it beside Snakemake, "
        "or in its own folder run: scripts/run snakemake --cores all"
    )

from pinset.bowling.rules import RULE_SETS as BUILT_IN
from pinset.errors import InputError
from pinset.pipeline.config import PATH_KEYS, SECTIONS, check_config
from pinset.pipeline.folders import files_of_this_build

# The folder that holds workflow/. `workflow.basedir` would be that of a workflow that includes it.
HOME = Path(str(workflow.current_basedir)).absolute().parents[1]
# Another workflow may use this one as a module, or include it. Otherwise it runs alone.
IS_MODULE = not workflow.modifier.is_main_snakefile()
IS_ALONE = not IS_MODULE and Path(workflow.main_snakefile).resolve() in [
    (HOME / name).resolve() for name in ("Snakefile", "workflow/Snakefile")
]
HAS_MODULE_CONFIG = workflow.modifier.skip_configfile

# What the command line or the including workflow has set, before a config file is read.
GIVEN = deepcopy(config)
if not HAS_MODULE_CONFIG:
    GIVEN = deepcopy(workflow.config_settings.overwrite_config) | GIVEN
OWN_CONFIG = Path("config/config.yaml")
MISPLACED = ["config.yaml", "config.yml", "config/config.yml"]
RULE_SETS = list(BUILT_IN)
DEFINED = {}
"""The keywords of `Rules` under each name that the config defines."""
FILES = {kind: {} for kind in SECTIONS}
"""The user's paths, as FILES[section][entry name][value of the wildcard `file`]."""
RESULTS, LOGS = (str(workflow.modifier.modify_path(folder)) for folder in ("results", "logs"))
SHARED_WITH_JOBS = Path(workflow.sourcecache.runtime_cache_path)
"""Snakemake makes this folder for each run, names it to the run's jobs, and then removes it."""


@contextmanager
def as_workflow_error():
    """Turn pinset's InputError into Snakemake's own error, which it shows with no traceback."""
    try:
        yield
    except InputError as error:
        raise WorkflowError(str(error)) from None


def config_file():
    """Return the path of the config: this folder's own, or else the one that came with pinset.

    A config.yaml that is nearly in the right place is refused, or the build would ignore it in
    silence.
    """
    if OWN_CONFIG.exists():
        return str(OWN_CONFIG)
    for name in filter(os.path.exists, MISPLACED):
        if IS_ALONE and not GIVEN.keys() & SECTIONS.keys() and not workflow.overwrite_configfiles:
            raise WorkflowError(f"{name} is not read. Move it to {OWN_CONFIG}, or add --configfile {name}")
    return str(HOME / OWN_CONFIG)


def settle_config():
    """Apply the command line to the config, check it, and fill in `DEFINED` and `FILES`.

    The paths in the config that came with pinset are made absolute, so that the examples are found
    from any folder.
    """
    if not OWN_CONFIG.exists() and not HAS_MODULE_CONFIG:
        for kind in SECTIONS.keys() - GIVEN.keys():
            for name, entry in config[kind].items():
                entry = config[kind][name] = {"path": entry} if isinstance(entry, str) else entry
                for key in entry.keys() & PATH_KEYS:
                    entry[key] = str(HOME / entry[key])
    # Snakemake would merge a section into the file's, and leave the examples among a user's files.
    config.update(GIVEN)
    with as_workflow_error():
        DEFINED.update(check_config(config, is_shared=not IS_ALONE))
        for kind in SECTIONS:
            for name, entry in config[kind].items():
                FILES[kind][name] = files_of_this_build(
                    kind, name, entry["path"], [RESULTS, LOGS], SHARED_WITH_JOBS
                )
    RULE_SETS.extend(DEFINED)
