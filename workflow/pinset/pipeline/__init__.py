"""The parts of the library that only the Snakemake workflow uses."""
