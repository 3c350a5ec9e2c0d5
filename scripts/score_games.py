"""Score a table of bowling games; the same as `pinset score`."""

import sys

from pinset.cli import main

if __name__ == "__main__":
    sys.exit(main(["score", *sys.argv[1:]]))
