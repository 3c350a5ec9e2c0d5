"""All that must be done before a stage can declare its rules. This file declares none."""

from snakemake.utils import min_version

min_version("9.27")


include: "config.smk"
include: "common.smk"
include: "captions.smk"


configfile: config_file()


settle_config()

earlier_rules = list(workflow.rules)
"""The rules of a workflow that includes this one. pinset's own are those that come after."""


if IS_ALONE:

    report: "../report/workflow.rst"
