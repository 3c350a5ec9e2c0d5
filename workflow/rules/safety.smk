"""What is checked before any job starts, and what is cleared and told after the last.

The Snakefile includes this file last, since its checks cover every rule.
"""

import atexit
import sys
from contextlib import chdir

from pinset.pipeline.checks import read_checks, verdict
from pinset.pipeline.guards import (
    clear_abandoned_drafts,
    left_over,
    refuse_held,
    refuse_outputs_as_inputs,
)


def make_safe(own_rules):
    """Refuse a config that names a result or a log as an input, since its job would delete it."""
    patterns = [pattern for rule in own_rules for pattern in [*rule.output, *rule.log]]
    with as_workflow_error():
        refuse_outputs_as_inputs(
            all_inputs(), patterns, lambda path: any(each.match(path) for each in patterns)
        )


def finish_build(own_rules):
    """Tidy up after a build, tell its verdict, and fail it if the verdict is bad.

    This runs as Python exits, since Snakemake calls its own hooks neither on an idle run nor in a
    module, and speaks after them. A run that builds nothing, such as `--lint`, has no scheduler.
    """
    if workflow.scheduler is None or workflow.dryrun:
        return
    # By now Snakemake has left the folder of `--directory` or `workdir:`, which holds .snakemake/.
    folder = workflow.persistence.path.parent
    table = Path(RESULTS, "checks.csv")
    table_as_shown = table if folder == Path.cwd() else folder / table
    with chdir(folder):
        clear_abandoned_drafts(Path(RESULTS))
        has_failed = tell_verdict(own_rules, table, table_as_shown)
    if has_failed:
        sys.stderr.flush()
        os._exit(1)  # the only way to change the status, once Python has begun to exit


def tell_verdict(own_rules, table, table_as_shown):
    """Print the verdict, and say whether it fails the build.

    It covers the files that this run has checked, or has found to be up to date.
    """
    dag = workflow.dag
    jobs = [job for job in dag.jobs if dag.finished(job) or not dag.needrun(job)]
    done = {Path(file) for job in jobs for file in job.output if os.path.exists(file)}
    results = set(map(Path, all_results()))
    try:
        checks = read_checks(file for file in all_checks() if Path(file) in done)
    except InputError as error:
        print(f"pinset: {error}", file=sys.stderr)
        return True
    # `strict` applies only to a build of everything.
    is_strict = config["strict"] and results <= done
    if table in done:
        patterns = [pattern for rule in own_rules for pattern in rule.output]
        stale = left_over(patterns, {*results, *all_inputs()}, Path(RESULTS))
        sys.stderr.write(
            verdict(
                checks, table_as_shown, unmatched_tables(), passed_over(), stale, is_strict=is_strict
            )
        )
    else:
        sys.stderr.writelines(f"pinset: {check}\n" for check in checks if check.unusable)
    return any(check.unusable or (is_strict and check.problems) for check in checks)


own_rules = [each for each in workflow.rules if each not in earlier_rules]
make_safe(own_rules)
if workflow.is_main_process:
    atexit.register(finish_build, own_rules)

if IS_ALONE:

    onstart:
        if sys.platform == "win32":
            with as_workflow_error():
                refuse_held(file for job in workflow.dag.needrun_jobs() for file in job.output)
