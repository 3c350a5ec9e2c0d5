"""`python -m pinset` is the `pinset` command."""

import sys

from pinset.cli import main

if __name__ == "__main__":
    sys.exit(main())
