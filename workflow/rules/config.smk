"""Finding the config, and having it checked. Polars is not imported, so an idle run is quick."""

import os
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
from pinset.files.errors import InputError
from pinset.pipeline.config import PATH_KEYS, SECTIONS, check_config, checking, entry_options
from pinset.pipeline.folders import files_matching, is_pattern

HOME = workflow.current_basedir.join("../..")  # workflow.basedir is that of whoever includes this
IS_MODULE = not workflow.modifier.is_main_snakefile()
IS_ALONE = not IS_MODULE and Path(workflow.main_snakefile).resolve() in [
    Path(HOME.join(name).get_path_or_uri(secret_free=True)).resolve()
    for name in ("Snakefile", "workflow/Snakefile")
]
HAS_MODULE_CONFIG = workflow.modifier.skip_configfile

# What the command line or the including workflow has set, before a config file is read.
GIVEN = deepcopy(config)
if not HAS_MODULE_CONFIG:
    GIVEN = deepcopy(workflow.config_settings.overwrite_config) | GIVEN
OWN_CONFIG = Path("config/config.yaml")
KINDS = tuple(SECTIONS)
RULE_SETS = list(BUILT_IN)
DEFINED = {}
"""The keywords of `Rules` under each name that the config defines."""
MATCHED = {}
"""Under the kind and the name of each entry whose path is a pattern, its files by their stems."""
RESULTS, LOGS = (str(workflow.modifier.modify_path(folder)) for folder in ("results", "logs"))


def config_file():
    """This folder's config if it has one, and otherwise the one that came with the workflow."""
    if OWN_CONFIG.exists():
        return str(OWN_CONFIG)
    return workflow.source_path("../../config/config.yaml")


def match_patterns():
    for kind, name in [(kind, name) for kind in KINDS for name in config[kind]]:
        path = Path(config[kind][name]["path"]).expanduser()
        with checking(kind, name, "path"):
            if kind == "leagues" and "*" in str(path) and is_pattern(path):
                raise InputError("a league is one file; only games and triples take a pattern")
            if kind != "leagues" and is_pattern(path):
                MATCHED[kind, name] = files_matching(path, [RESULTS, LOGS])


def settle_config():
    """Apply the command line, then check the config and fill in its defaults."""
    if not OWN_CONFIG.exists() and not HAS_MODULE_CONFIG:
        for kind in set(KINDS) - set(GIVEN):
            for name, entry in config[kind].items():
                entry = config[kind][name] = {"path": entry} if isinstance(entry, str) else entry
                for key in entry.keys() & PATH_KEYS:
                    path = HOME.join(entry[key]).get_path_or_uri(secret_free=True)
                    entry[key] = os.path.normpath(path)
    # Snakemake would merge a section into the file's, and leave the examples among a user's files.
    config.update(GIVEN)
    try:
        DEFINED.update(check_config(config, is_shared=not IS_ALONE))
        match_patterns()
    except InputError as error:
        raise WorkflowError(str(error)) from None
    RULE_SETS.extend(DEFINED)
