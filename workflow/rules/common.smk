"""The rules' functions: a rule set's files, and the user's files and options."""

from functools import cache

from pinset.pipeline.config import entry_options
from pinset.pipeline.examples import are_examples
from pinset.pipeline.folders import fingerprint_of, is_large, results_passed_over, tables_beside
from pinset.pipeline.guards import same_files
from pinset.pipeline.job import let_jobs_find_python, library_state

ENVIRONMENT = "../envs/pinset.yaml"
LIBRARY = library_state(HOME / "workflow/scripts")
"""Every job has this as a parameter, and so reruns when the code or a dependency changes."""

workflow.source_path("../scripts/job_setup.py")  # fetched beside the adapters of a remote module
let_jobs_find_python()


def rule_keywords(wildcards):
    """As a parameter, these rerun a job when its definition changes. None for a built-in name."""
    return DEFINED.get(wildcards.rule_set)


def blocks_of(rule_set):
    """Each multiple of three frames before the last, and then the whole game. Unless that has ten
    frames, its number could be mistaken for a block of regular frames."""
    frames = DEFINED.get(rule_set, {}).get("frames", 10)
    lengths = [*range(3, frames, 3), 10 if frames == 10 else "game"]
    return expand(rules.convolve_blocks.output, rule_set=rule_set, frames=lengths)


def results_of(rule_set):
    """Snakemake remakes a missing file only if a target asks for it, so these are all of them."""
    steps = rules.enumerate_frames, rules.derive_tables, rules.plot_charts
    files = [file for step in steps for file in step.output]
    return [*blocks_of(rule_set), *expand(files, rule_set=rule_set, kind=["regular", "last"])]


def files_of(kind, *names):
    """The wildcard `file` for each file of these entries, or else of all."""
    return [file for name in names or config[kind] for file in FILES[kind][name]]


def entry_name(wildcards):
    return wildcards.get("name") or wildcards.file.partition("/")[0]


def user_paths(kind, wildcards, key="path"):
    name = entry_name(wildcards)
    try:
        entry, files = config[kind][name], FILES[kind][name]
        if key != "path":
            return [Path(entry[key]).expanduser()] if key in entry else []
        return list(files.values()) if wildcards.get("name") else [files[wildcards.file]]
    except KeyError as unknown:
        raise WorkflowError(f"The config has no file {unknown} under {kind}.") from None


def every_path(kind, wildcards):
    return [path for key in PATH_KEYS for path in user_paths(kind, wildcards, key)]


def example_entries():
    """The entries of the config that read only the shipped examples, as KIND/NAME."""
    return [
        f"{kind}/{name}"
        for kind in SECTIONS
        for name in config[kind]
        if are_examples(every_path(kind, {"name": name}), HOME)
    ]


def named_files(kind, key="path"):
    """The paths that a job is to read, as a parameter, whether or not the files are there."""
    return lambda wildcards: [path.as_posix() for path in user_paths(kind, wildcards, key)]


def user_files(kind, key="path"):
    """Those of a job's files that are there, or that a rule of the user's own can make.

    Snakemake would stop the whole build for a missing input. Left out here, the file is reported
    by its own job, which reruns when the file appears.
    """

    def inputs(wildcards):
        return [
            local(path)  # keeps a module's prefix off the path
            for path in named_files(kind, key)(wildcards)
            if os.path.exists(path) or any(each.is_producer(path) for each in workflow.rules)
        ]

    return inputs


def user_options(kind, command):
    return lambda wildcards: entry_options(config[kind][entry_name(wildcards)], command, DEFINED)


def by_size(kind, small, large):
    """A small file gains nothing from threads, and shares a cluster's submission with others."""
    return lambda wildcards: large if any(map(is_large, every_path(kind, wildcards))) else small


def fingerprint(kind):
    return lambda wildcards: list(map(fingerprint_of, every_path(kind, wildcards)))


def all_checks():
    return [
        *expand(rules.score_games.output.check, file=files_of("games")),
        *expand(rules.summarise_bowlers.output.check, name=config["games"]),
        *expand(rules.run_league.output.check, name=config["leagues"]),
        *expand(rules.validate_triples.output.check, file=files_of("triples")),
    ]


@cache
def renamed_checks():
    """The checks that are stored under another spelling, as `Week1.json` for `week1.json`."""
    wanted = set(map(Path, all_checks()))
    others = set(Path(RESULTS, "_stored").rglob("*.json")) - wanted
    return set(same_files(others, wanted).values()) if others else set()


def rerun_if_renamed(kind):
    """An input that is newer than any result, for a file whose name has changed only in its case.

    Where case is ignored, Snakemake finds the old result under the new name. It has no record of
    that name, and so would keep the result even after a change to the options.
    """

    def inputs(wildcards):
        check = Path(RESULTS, "_stored", kind, f"{wildcards.file}.json")
        return [local(SHARED_WITH_JOBS.as_posix())] if check in renamed_checks() else []

    return inputs


def all_inputs():
    """Each of the user's files, with its place in the config."""
    places = [(kind, name, key) for kind in SECTIONS for name in config[kind] for key in PATH_KEYS]
    return {
        path: f"{kind}.{name}.{key}"
        for kind, name, key in places
        for path in user_paths(kind, {"name": name}, key)
    }


def passed_over():
    """The tables of pinset's results that a pattern matches, and that no entry reads."""
    paths = [Path(entry["path"]).expanduser() for kind in SECTIONS for entry in config[kind].values()]
    return results_passed_over(paths, [RESULTS, LOGS], all_inputs())


def unmatched_tables():
    """The other tables that are beside a pattern's files, and that no entry reads."""
    files = [pair for kind in FILES.values() for entry in kind.values() for pair in entry.items()]
    matched = [path for file, path in files if "/" in file]
    return tables_beside(matched, [*all_inputs(), *passed_over()])
