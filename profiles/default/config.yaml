# The workflow's profile, which Snakemake finds beside the Snakefile.

# A cluster's scheduler gets these, unless a rule asks for its own by the size of its file.
default-resources:
  mem_mb: 2000
  runtime: 10  # minutes

quiet: [host]  # no banner
