# snakemake --profile workflow/profiles/slurm; docs/cluster.md explains it.
executor: slurm
jobs: 50  # submissions in the queue at once
cores: 2  # the most that one submission asks for, so that it fits any node

# The rules name their groups. Jobs that do not wait for each other are packed by number.
group-components:
  files: 50
  report: 50

latency-wait: 60  # seconds for a node's results to show on a shared disk
slurm-init-seconds-before-status-checks: 10  # the plugin's 40 is longer than most submissions run
