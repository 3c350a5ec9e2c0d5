"""The rules' functions: the library as an input, the user's files and options, and the verdict."""

import re
import sys
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

ENVIRONMENT = "../envs/pinset.yaml"
LARGE_FILE = 4_000_000  # bytes
IMPORT = re.compile(r"^ *from pinset\.([\w.]+) import (\([^)]*|.*)", re.MULTILINE)

workflow.source_path("../scripts/job_setup.py")  # fetched beside the adapters of a remote module


@cache
def library():
    root = Path(find_spec("pinset").origin).parent
    # A relative path leaves a moved checkout up to date.
    return root.relative_to(Path.cwd()) if root.is_relative_to(Path.cwd()) else root


@cache
def imported_by(file):
    """The modules that a file names, as `from pinset.a.b import c` or `from pinset.a import b`.

    Parsing the library would slow an idle run. A test holds this to what each job really loads.
    """
    modules = set()
    for source, names in IMPORT.findall(file.read_text(encoding="utf-8")):
        place = library().joinpath(*source.split("."))
        places = [place / name for name in re.findall(r"\w+", names)] if place.is_dir() else [place]
        modules |= {each.with_suffix(".py") for each in places}
    return {module for module in modules if module.is_file()}


def code_of(adapter, *patterns):
    """The modules that an adapter imports, directly or not, and the library's files that match.

    Only as an input does an edit to one rerun a rule.
    """
    modules, new = set(), imported_by(Path(workflow.source_path(f"../scripts/{adapter}.py")))
    while new:
        modules |= new
        new = set().union(*map(imported_by, new)) - modules
    others = (file for pattern in patterns for file in library().glob(pattern))
    # `local` keeps a module's prefix off a path. job_setup.py finds pinset by the first file.
    return [local(str(file)) for file in [library() / "__init__.py", *sorted([*modules, *others])]]


@cache
def code_digest(adapter):
    """For the jobs of a pattern. With each module as an input of each, an idle run would be slow."""
    return sha256(b"".join(Path(file).read_bytes() for file in code_of(adapter))).hexdigest()


def each_file(kind, of_a_file, of_a_match):
    """The outputs for every file of this kind, from those of its two rules."""
    outputs = []
    for name in config[kind]:
        if (kind, name) in MATCHED:
            outputs += expand(of_a_match, name=name, stem=MATCHED[kind, name])
        else:
            outputs += expand(of_a_file, name=name)
    return outputs


def user_paths(kind, name, stem=None):
    """An entry's `path`, and any `schedule` and `roster`. A pattern has a path for each stem."""
    if stem is not None:
        if stem not in MATCHED.get((kind, name), ()):
            raise WorkflowError(f"No file of {kind}.{name} in the config has the stem {stem!r}.")
        return {"path": MATCHED[kind, name][stem]}
    if (kind, name) in MATCHED:
        return {}
    entry = config[kind][name]
    return {key: Path(entry[key]).expanduser() for key in PATH_KEYS if key in entry}


def user_file(kind, key="path"):
    def of_entry(wildcards):
        path = user_paths(kind, **wildcards).get(key)
        return local(str(path)) if path else []

    return of_entry


def is_large(path):
    return path.is_file() and path.stat().st_size > LARGE_FILE


def by_size(kind, small, large):
    """A small file gains nothing from threads, and shares a cluster's submission with others."""

    def of_file(wildcards):
        return large if any(map(is_large, user_paths(kind, **wildcards).values())) else small

    return of_file


def fingerprint(kind):
    """A parameter that changes with the files. Snakemake itself notices only a newer one."""

    def of_file(path):
        if is_large(path):  # no program can set ctime back, as `cp -p` does the time of writing
            status = path.stat()
            return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return sha256(path.read_bytes()).hexdigest() if path.is_file() else None

    def of_entry(wildcards):
        paths = user_paths(kind, **wildcards) or MATCHED[kind, wildcards.name]
        return [of_file(path) for path in paths.values()]

    return of_entry


def user_options(kind, command):
    return lambda wildcards: entry_options(config[kind][wildcards.name], command, DEFINED)


def games_files(wildcards):
    matched = MATCHED.get(("games", wildcards.name))
    return [local(str(path)) for path in (matched or user_paths("games", wildcards.name)).values()]


def all_checks():
    return [
        *each_file("games", rules.score_games.output.check, rules.score_matched.output.check),
        *expand(rules.run_league.output.check, name=config["leagues"]),
        *each_file(
            "triples", rules.validate_triples.output.check, rules.validate_matched.output.check
        ),
    ]


def tell_verdict(path):
    """Only a verdict that this run has made, or has found to be up to date."""
    if workflow.scheduler is None or workflow.dryrun:
        return
    dag = workflow.dag
    for job in dag.jobs:
        if path in job.output and (dag.finished(job) or not dag.needrun(job)):
            if os.path.exists(path):
                sys.stderr.write(Path(path).read_text(encoding="utf-8"))
