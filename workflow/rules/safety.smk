"""What is checked and cleared before any job starts, and what is told after the last."""

import sys

from pinset.pipeline.checks import read_checks, verdict
from pinset.pipeline.guards import left_over, refuse_held, refuse_outputs_as_inputs


def make_safe(own_rules):
    patterns = [pattern for rule in own_rules for pattern in [*rule.output, *rule.log]]
    with as_workflow_error():
        refuse_outputs_as_inputs(
            all_inputs(), patterns, lambda path: any(each.match(path) for each in patterns)
        )
    # A killed run leaves unfinished files. While any run has a lock, they may be in use.
    is_locked = any(Path(".snakemake/locks").glob("*.lock"))
    if workflow.is_main_process and not workflow.output_settings.dryrun and not is_locked:
        for draft in Path(RESULTS).rglob(".pinset-*.part"):
            draft.unlink(missing_ok=True)


def tell_verdict(own_rules):
    """On the files that this run has checked, or has found to be up to date.

    Snakemake calls its own hooks neither on an idle run nor in a module, and speaks after them.
    """
    if workflow.scheduler is None or workflow.dryrun:
        return
    dag, table = workflow.dag, str(Path(RESULTS, "checks.csv"))
    jobs = [job for job in dag.jobs if dag.finished(job) or not dag.needrun(job)]
    done = {Path(file) for job in jobs for file in job.output if os.path.exists(file)}
    results = set(map(Path, all_results()))
    try:
        checks = read_checks(file for file in all_checks() if Path(file) in done)
    except InputError as error:
        print(f"pinset: {error}", file=sys.stderr)
        return
    is_held = config["strict"] and results <= done
    if Path(table) in done:
        patterns = [pattern for rule in own_rules for pattern in rule.output]
        stale = left_over(patterns, {*results, *all_inputs()}, Path(RESULTS))
        sys.stderr.write(verdict(checks, table, unmatched_tables(), stale, is_strict=is_held))
    else:
        sys.stderr.writelines(f"pinset: {check}\n" for check in checks if check.unusable)
    if any(check.unusable or (is_held and check.problems) for check in checks):
        sys.stderr.flush()
        os._exit(1)  # the only way to change the status, once Python has begun to exit
