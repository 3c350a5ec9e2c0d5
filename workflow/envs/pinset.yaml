# For `snakemake --sdm conda` in a checkout. Snakemake copies this file to .snakemake/conda/, so
# ../.. is the checkout, and pyproject.toml stays the one list of dependencies.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.14
  - pip
  - pip:
      - --constraint ../../constraints.txt
      - --editable ../..
