"""Judge a table of Set triples; the same as `pinset sets`."""

import sys

from pinset.cli import main

if __name__ == "__main__":
    sys.exit(main(["sets", *sys.argv[1:]]))
