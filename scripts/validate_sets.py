"""Say whether each triple of Set cards in a CSV file is a set, and why.

A card is its number, color, shading and shape. Given this triples.csv,

    card1,card2,card3
    1 red full oval,2 red full ovals,3 red full ovals
    1 red full oval,2 red full ovals,3 green full ovals

`validate_sets.py triples.csv > judged.csv` writes

    card1,card2,card3,is_set,reason,completes,problem
    1 red full oval,2 red full ovals,3 red full ovals,true,,3 red full oval,
    1 red full oval,2 red full ovals,3 green full ovals,false,"color: two red, one green",3 red full oval,

It does the same as `pinset sets`, which docs/set.md describes.
"""  # noqa: E501

import sys

NOT_INSTALLED = """\
validate_sets.py needs the pinset package, which this Python cannot load. In pinset's folder, run

    scripts/run python scripts/validate_sets.py FILE

which sets up all that it needs. On Windows, write `py -3 scripts\\run` for `scripts/run`.
Or install pinset for Python 3.11 or newer, with `pip install .` in that folder."""

if __name__ == "__main__":
    try:
        from pinset.cli import Script, main
    except ImportError:
        print(NOT_INSTALLED, file=sys.stderr)
        sys.exit(2)
    sys.exit(main(script=Script("validate_sets.py", "sets", __doc__)))
