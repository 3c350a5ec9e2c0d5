"""A baseline for pinset's speed: the scorer that one would write in five minutes.

It reads only games in marks, and checks nothing.
"""

import csv
import sys
from pathlib import Path


def score(game: str) -> int:
    """Return the score of a complete ten-pin game that is written in marks, such as `X 7/ 9- …`."""
    balls: list[int] = []
    for symbol in game.replace(" ", ""):
        if symbol == "/":
            balls.append(10 - balls[-1])
        else:
            balls.append(10 if symbol == "X" else 0 if symbol == "-" else int(symbol))
    total = first = 0
    for _ in range(10):
        frame = balls[first] + balls[first + 1]
        total += frame + balls[first + 2] if frame >= 10 else frame
        first += 1 if balls[first] == 10 else 2
    return total


def main(source: Path, target: Path) -> None:
    """Copy a CSV file, and add a column `computed` with the score of each row's `game`."""
    with source.open(newline="") as games, target.open("w", newline="") as scored:
        rows, writer = csv.reader(games), csv.writer(scored)
        header = next(rows)
        place = header.index("game")
        writer.writerow([*header, "computed"])
        writer.writerows([*row, score(row[place])] for row in rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
