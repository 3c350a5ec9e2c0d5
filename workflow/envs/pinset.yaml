# What pinset needs, as in pyproject.toml; a test keeps the two alike. pinset itself is not here:
# a job imports the copy that started the workflow (see scripts/job_setup.py).
channels:
  - conda-forge
dependencies:
  - python >=3.11,<3.14
  - pip
  - pip:
      - altair>=6.4,<7
      - contourpy>=1.3
      - fastexcel>=0.22
      - jinja2>=3.1
      - jsonschema>=4
      - numpy>=2
      - polars>=2.2,<2.3
      - pyarrow>=21
      - python-dateutil>=2.9
      - snakemake>=9.27,<10
      - tqdm>=4.66
      - vl-convert-python>=1.9,<2
      - wcwidth>=0.9
      - xlsxwriter>=3.3.7
