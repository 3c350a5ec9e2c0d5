"""What is checked and cleared before any job starts."""

import glob
import os
import re

WILDCARD = re.compile(r"\{[^{}]*\}")


def as_glob(pattern):
    return "*".join(map(glob.escape, WILDCARD.split(pattern)))


def existing(pattern):
    """The files on disk that a rule's output or log stands for."""
    return filter(pattern.match, glob.glob(as_glob(str(pattern))))


def identity(file):
    status = os.stat(file)
    return status.st_dev, status.st_ino


def refuse_outputs_as_inputs(own_rules):
    """Snakemake deletes a job's outputs before it runs, and knows a file by its spelling alone."""
    patterns = [pattern for rule in own_rules for pattern in [*rule.output, *rule.log]]
    files = (file for pattern in patterns for file in existing(pattern))
    written = {identity(file): [file] for file in files if os.path.exists(file)}
    for kind, name in [(kind, name) for kind in KINDS for name in config[kind]]:
        matched = [("path", path) for path in MATCHED.get((kind, name), {}).values()]
        for key, path in [*user_paths(kind, name).items(), *matched]:
            if path.exists():
                same = written.get(identity(path))
            else:
                whole = [os.path.abspath(path), os.path.realpath(path)]
                spellings = [str(path), *whole, *map(os.path.relpath, whole)]
                same = [way for way in spellings if any(each.match(way) for each in patterns)]
            if same:
                raise WorkflowError(
                    f"The config is wrong at {kind}.{name}.{key}: {path} is a file that the "
                    f"workflow writes ({same[0]}). Copy it out of results/ and logs/, "
                    "and name the copy."
                )


def clear_drafts(own_rules):
    """Remove the unfinished files of a killed run. While any run has a lock, they may be in use."""
    if not workflow.is_main_process or workflow.output_settings.dryrun:
        return
    if any(Path(".snakemake/locks").glob("*.lock")):
        return
    folders = {os.path.dirname(pattern) for rule in own_rules for pattern in rule.output}
    for folder in folders:
        for draft in glob.glob(os.path.join(as_glob(folder), ".pinset-*.part")):
            Path(draft).unlink(missing_ok=True)
