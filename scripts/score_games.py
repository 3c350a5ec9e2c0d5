"""Score and check a CSV file of bowling games.

A game may be marks or pins: in one cell, or with a column or a row for each
ball or frame. Given this games.csv,

    bowler,game
    A,X 7/ 9- X -8 8/ -6 X X X81
    B,10 7 3 9 0

`score_games.py games.csv > scored.csv` writes

    bowler,game,score,status,strikes,spares,max_possible,percentile,problem
    A,X 7/ 9- X -8 8/ -6 X X X81,167,complete,5,2,167,99.99990707992819,
    B,10 7 3 9 0,48,partial,1,1,258,,

It does the same as `pinset score`, which docs/games.md describes.
"""

import sys

NOT_INSTALLED = """\
score_games.py needs the pinset package, which this Python cannot load. In pinset's folder, run

    scripts/run python scripts/score_games.py FILE

which sets up all that it needs. On Windows, write `py -3 scripts\\run` for `scripts/run`.
Or install pinset for Python 3.11 or newer, with `pip install .` in that folder."""

if __name__ == "__main__":
    try:
        from pinset.cli import Script, main
    except ImportError:
        print(NOT_INSTALLED, file=sys.stderr)
        sys.exit(2)
    sys.exit(main(script=Script("score_games.py", "score", __doc__)))
