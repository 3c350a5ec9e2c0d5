"""The functions that the rules share: a rule set's files, and the user's files and options.

`kind` is a section of the config: games, leagues or triples. `key` is a key of an entry that holds a
path: `path` itself, or such as `schedule`. A job on one file has the wildcard `file`, which is the
entry's NAME, or NAME/STEM for one of a pattern's files. A job on a whole entry has `name`.
"""

from functools import cache

from pinset.pipeline.config import entry_options
from pinset.pipeline.examples import are_examples
from pinset.pipeline.folders import fingerprint_of, is_large, results_passed_over, tables_beside
from pinset.pipeline.guards import same_files
from pinset.pipeline.job import let_jobs_find_python, library_state

ENVIRONMENT = "../envs/pinset.yaml"
LIBRARY = library_state(HOME / "workflow/scripts")
"""Every job has this as a parameter, and so reruns when the code or a dependency changes."""

workflow.source_path("../scripts/job_setup.py")  # fetched beside the scripts of a remote module
let_jobs_find_python()


def rule_keywords(wildcards):
    """Return the config's definition of a job's rule set, or None if it is built in.

    As a parameter of the job, this makes it rerun when the definition changes.
    """
    return DEFINED.get(wildcards.rule_set)


def blocks_of(rule_set):
    """Return the paths of a rule set's blocks of 3, 6, 9 … frames, and of the whole game.

    The whole game's block is named 10 if it has ten frames, and otherwise `game`. A number such as
    6 could be mistaken for a block of regular frames.
    """
    frames = DEFINED.get(rule_set, {}).get("frames", 10)
    lengths = [*range(3, frames, 3), 10 if frames == 10 else "game"]
    return expand(rules.convolve_blocks.output, rule_set=rule_set, frames=lengths)


def results_of(rule_set):
    """Return the path of every result of a rule set.

    Even the frames and blocks are listed, since Snakemake remakes a missing file only if a target
    asks for it.
    """
    steps = rules.enumerate_frames, rules.derive_tables, rules.plot_charts
    files = [file for step in steps for file in step.output]
    return [*blocks_of(rule_set), *expand(files, rule_set=rule_set, kind=["regular", "last"])]


def files_of(kind, *names):
    """Return the value of the wildcard `file` for each file of these entries, or of all entries."""
    return [file for name in names or config[kind] for file in FILES[kind][name]]


def entry_name(wildcards):
    """Return the name of the config entry that a job serves."""
    return wildcards.get("name") or wildcards.file.partition("/")[0]


def user_paths(kind, wildcards, key="path"):
    """Return the paths that a job's entry has under `key`: one file's, a pattern's, or none."""
    name = entry_name(wildcards)
    try:
        entry, files = config[kind][name], FILES[kind][name]
        if key != "path":
            return [Path(entry[key]).expanduser()] if key in entry else []
        return list(files.values()) if wildcards.get("name") else [files[wildcards.file]]
    except KeyError as unknown:
        raise WorkflowError(f"The config has no file {unknown} under {kind}.") from None


def every_path(kind, wildcards):
    """Return all the user's paths that a job reads, a league's schedule and roster included."""
    return [path for key in PATH_KEYS for path in user_paths(kind, wildcards, key)]


def example_entries():
    """Return the entries of the config that read only the shipped examples, as KIND/NAME."""
    return [
        f"{kind}/{name}"
        for kind in SECTIONS
        for name in config[kind]
        if are_examples(every_path(kind, {"name": name}), HOME)
    ]


def named_files(kind, key="path"):
    """Return a parameter function that lists a job's paths, whether or not the files exist."""
    return lambda wildcards: [path.as_posix() for path in user_paths(kind, wildcards, key)]


def user_files(kind, key="path"):
    """Return an input function that lists a job's files that exist, or that another rule can make.

    Snakemake would stop the whole build for a missing input. Left out here, the file is reported by
    its own job, which reruns when the file appears.
    """

    def inputs(wildcards):
        return [
            local(path)  # keeps a module's prefix off the path
            for path in named_files(kind, key)(wildcards)
            if os.path.exists(path) or any(each.is_producer(path) for each in workflow.rules)
        ]

    return inputs


def user_options(kind, command):
    """Return a parameter function that gives the options of a job's entry for this command."""
    return lambda wildcards: entry_options(config[kind][entry_name(wildcards)], command, DEFINED)


def by_size(kind, small, large):
    """Return a function that gives `large` if any of a job's files is large, and otherwise `small`.

    The rules choose their threads, memory and group in this way. A small file gains nothing from
    threads, and shares a cluster's submission with others.
    """
    return lambda wildcards: large if any(map(is_large, every_path(kind, wildcards))) else small


def fingerprint(kind):
    """Return a parameter function whose value changes whenever one of a job's files does."""
    return lambda wildcards: list(map(fingerprint_of, every_path(kind, wildcards)))


def all_checks():
    """Return the path of every check that the jobs on the user's files will store."""
    return [
        *expand(rules.score_games.output.check, file=files_of("games")),
        *expand(rules.summarise_bowlers.output.check, name=config["games"]),
        *expand(rules.run_league.output.check, name=config["leagues"]),
        *expand(rules.validate_triples.output.check, file=files_of("triples")),
    ]


@cache
def renamed_checks():
    """Return the checks that are stored under another spelling, as `Week1.json` for `week1.json`."""
    wanted = set(map(Path, all_checks()))
    others = set(Path(RESULTS, "_stored").rglob("*.json")) - wanted
    return set(same_files(others, wanted).values()) if others else set()


def rerun_if_renamed(kind):
    """Return an input function that makes a job rerun if its file was renamed only in letter case.

    Where case is ignored, Snakemake finds the old result under the new name. It has no record of
    that name, and so would keep the result even after a change to the options. The function then
    gives a folder that was made for this run, and so is newer than any result.
    """

    def inputs(wildcards):
        check = Path(RESULTS, "_stored", kind, f"{wildcards.file}.json")
        return [local(SHARED_WITH_JOBS.as_posix())] if check in renamed_checks() else []

    return inputs


def all_inputs():
    """Return each of the user's paths, with its place in the config, such as games.tuesday.path."""
    places = [(kind, name, key) for kind in SECTIONS for name in config[kind] for key in PATH_KEYS]
    return {
        path: f"{kind}.{name}.{key}"
        for kind, name, key in places
        for path in user_paths(kind, {"name": name}, key)
    }


def passed_over():
    """Return the tables of pinset's results that a pattern matches, and that no entry reads."""
    paths = [Path(entry["path"]).expanduser() for kind in SECTIONS for entry in config[kind].values()]
    return results_passed_over(paths, [RESULTS, LOGS], all_inputs())


def unmatched_tables():
    """Return the other tables that are beside a pattern's files, and that no entry reads."""
    files = [pair for kind in FILES.values() for entry in kind.values() for pair in entry.items()]
    matched = [path for file, path in files if "/" in file]
    return tables_beside(matched, [*all_inputs(), *passed_over()])
