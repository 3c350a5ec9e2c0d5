"""Trials: what a table's first rows come to, if some of its columns are taken for balls.

Start at `try_reading`. It plays the rows with the plain scorer, as `games/layouts.py` and
`games/turns.py` would play the whole file, so that readings can be compared before one is chosen.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from math import comb
from typing import NamedTuple

from pinset.bowling.notation import ball_symbol, frame_symbols, play_cell
from pinset.bowling.rules import Rules, ball_slots
from pinset.bowling.tape import BREAK, FILLER, GAP, MISS, SPARE, STRIKE, Replay, play_tape
from pinset.files.roles import Places
from pinset.files.rows import SAMPLE_ROWS, Row
from pinset.recognition.evidence import Evidence
from pinset.recognition.headings import BALL_ROLES, IN_TURNS, WHEN
from pinset.recognition.words import read_figure

symbol_of_ball = lru_cache(maxsize=4096)(ball_symbol)
symbols_of_frame = lru_cache(maxsize=4096)(frame_symbols)


class Candidate(NamedTuple):
    """One way in which a table might hold its balls: a layout, and the columns of each role."""

    layout: str
    places: Places

    @property
    def role(self) -> str:
        """Return the role of the columns that hold the balls, such as "frame" or "game"."""
        return next(role for role in (*BALL_ROLES, "game") if role in self.places)

    @property
    def columns(self) -> tuple[int, ...]:
        """Return the places of the columns that hold the balls."""
        return self.places[self.role]


class Game(NamedTuple):
    """One game of a trial: the rows that it was read from, and how it played out."""

    rows: tuple[int, ...]
    """Its rows' places among the table's first rows."""
    played: Replay


def score_of(played: Replay) -> int:
    """Return the score of the balls of a game that has been played, with their bonuses."""
    return sum(ball.score for _, _, ball in played.balls)


@dataclass(frozen=True)
class Trial:
    """The games that a table's first rows make, when they are read as one candidate says."""

    candidate: Candidate
    games: list[Game]
    rules: Rules

    @property
    def complete(self) -> list[Game]:
        """Return the games that were legal, and were bowled to their end."""
        return [game for game in self.games if game.played.is_complete]

    @property
    def complete_rows(self) -> int:
        """Return how many of the table's first rows belong to complete games."""
        return sum(len(game.rows) for game in self.complete)

    @property
    def faults(self) -> int:
        """Return how many of the games have a fault, such as an impossible ball."""
        return sum(game.played.fault is not None for game in self.games)

    @property
    def is_mostly_complete(self) -> bool:
        """Say whether more than half of the rows that were played belong to complete games."""
        return 2 * self.complete_rows > sum(len(game.rows) for game in self.games)

    @property
    def has_spare_marks(self) -> bool:
        """Say whether any game has a spare written as a mark, `/`, and not as a number."""
        return any(symbol == SPARE for game in self.games for symbol, _, _ in game.played.balls)

    def differs_from(self, other: "Trial") -> bool:
        """Say whether two trials disagree about the score of a game that is complete in both.

        Games are paired by the row in which they begin.
        """
        own = self.scores()
        others = other.scores()
        return any(own[row] != others[row] for row in own.keys() & others.keys())

    def scores(self) -> dict[int, int]:
        """Return the score of each complete game, keyed by the place of the game's first row."""
        return {game.rows[0]: score_of(game.played) for game in self.complete}

    def chance_of_legal_frame(self) -> float:
        """Return the chance that a first and a second ball, drawn at random, fit in one rack.

        The balls are drawn from all the games of this trial.
        """
        balls = [ball for game in self.games for ball in game.played.balls]
        firsts = Counter(ball.pins for _, position, ball in balls if position.thrown == 0)
        seconds = Counter(ball.pins for _, position, ball in balls if position.thrown == 1)
        legal_pairs = sum(
            firsts[first] * seconds[second]
            for first in firsts
            for second in seconds
            if first + second <= self.rules.rack
        )
        return legal_pairs / max(1, firsts.total() * seconds.total())

    def chance(self) -> float:
        """Estimate the chance that numbers like these make so many complete games by accident.

        Ratings from 1 to 5 are always legal, so their chance is 1. Bowlers' first and second balls
        would often add up to more than a rack if they were paired at random, so theirs is small.
        A spare's mark is no accident, so with one the chance is 0.
        """
        if self.has_spare_marks:
            return 0
        legal_game = self.chance_of_legal_frame() ** self.rules.frames
        games = len(self.games)
        # The binomial chance of at least as many legal games as are complete.
        return sum(
            comb(games, lucky) * legal_game**lucky * (1 - legal_game) ** (games - lucky)
            for lucky in range(len(self.complete), games + 1)
        )


def try_reading(evidence: Evidence, candidate: Candidate) -> Trial:
    """Play the table's first rows as a candidate reads them, and return the games that they make.

    Rows with nothing in the candidate's columns of balls are left out.
    """
    columns = candidate.columns
    slashes_part_balls = candidate.role == "frame" and evidence.has_slashes(columns)
    rows = {}
    for number, row in enumerate(evidence.table.sample):
        cells = [row.cells[place] for place in columns]
        if any(map(str.strip, cells)):
            rows[number] = (
                [cell.replace("/", " ") for cell in cells] if slashes_part_balls else cells
            )
    if candidate.layout in IN_TURNS:
        games = games_in_turns(evidence, candidate, rows)
    else:
        games = [
            Game((number,), play_row(cells, candidate.role, evidence.rules))
            for number, cells in rows.items()
        ]
    return Trial(candidate, games, evidence.rules)


def join_boxes(symbols: Iterable[str]) -> str:
    """Join the symbols of a scoresheet's boxes into one text, with `FILLER` for each 0 or dash.

    A 0 or a dash may be a miss, or may just fill the unused box after a strike. The scorer reads
    `FILLER` as a miss where a ball is due, and otherwise passes over it.
    """
    return "".join(FILLER if symbol in ("0", MISS) else symbol for symbol in symbols)


def join_frames(frames: Iterable[str]) -> str:
    """Join the symbols of a game's frames into its tape, without any blank frames at the end."""
    return BREAK.join(frames).rstrip(GAP + BREAK)


def symbols_in_boxes(cells: Sequence[str], rules: Rules) -> str:
    """Return a symbol for each of these cells, which are a scoresheet's boxes of one ball each."""
    return join_boxes(symbol_of_ball(cell, rules) for cell in cells)


def play_frames(frames: Sequence[str], rules: Rules) -> Replay:
    """Play a game that is given as the symbols of each of its frames."""
    return play_tape(join_frames(frames), True, rules)


def play_row(cells: Sequence[str], role: str, rules: Rules) -> Replay:
    """Play the one game in a row, given the row's cells of balls and the role of their columns.

    The role is "game" for a whole game in one cell, "frame" for a frame in each cell,
    "ball" for a list of balls, or "frame_ball" for a scoresheet's boxes.
    """
    if role == "game":
        return play_cell(cells[0], rules)
    if role == "frame":
        return play_frames([symbols_of_frame(cell, rules) for cell in cells], rules)
    if role == "ball":
        tape = "".join(symbol_of_ball(cell, rules) for cell in cells)
        return play_tape(tape.replace("0", FILLER).rstrip(GAP), False, rules)
    return play_frames(frames_in_boxes(cells, rules), rules)


def frames_in_boxes(cells: Sequence[str], rules: Rules) -> list[str]:
    """Return the symbols of each frame of a game, from a cell for each box of its scoresheet.

    In ten-pin, a frame has two boxes and the last has three. With exactly 30 cells, though, every
    frame has three.
    """
    most_boxes = ball_slots(rules)[-1]
    size = most_boxes if len(cells) == rules.frames * most_boxes else rules.balls
    symbols = symbols_in_boxes(cells, rules)
    last_frame = (rules.frames - 1) * size
    frames = [symbols[first : first + size] for first in range(0, last_frame, size)]
    frames.append(symbols[last_frame:])
    # A strike is often written in its frame's second box.
    return [STRIKE if frame == GAP + STRIKE else frame for frame in frames]


class Turn(NamedTuple):
    """One row of a table in which a game takes several rows. It holds a ball or a frame."""

    row: int
    """Its place among the table's first rows."""
    game: str
    """The text of its game number, which is empty if it has none."""
    frame: int | None
    """Its frame number, if it has one."""
    symbols: str
    """Its balls, as on a tape."""


def play_turns(turns: Sequence[Turn], layout: str, rules: Rules) -> Replay:
    """Play the rows of one game, in the layout "frame-rows" or "ball-rows".

    Each of `turns` is a row, with its balls and perhaps its frame's number. If the frames are
    numbered, the game is complete only if they run 1, 2, 3 … in order.
    """
    if layout == "frame-rows":
        frames = [(turn.frame, turn.symbols) for turn in turns]
    elif turns[0].frame is None:
        return play_tape("".join(turn.symbols for turn in turns), False, rules)
    else:
        by_frame = groupby(turns, lambda turn: turn.frame)
        frames = [(frame, "".join(turn.symbols for turn in balls)) for frame, balls in by_frame]
    played = play_frames([symbols for _, symbols in frames], rules)
    in_order = all(frame in (None, due) for due, (frame, _) in enumerate(frames, 1))
    return played if in_order else played._replace(is_complete=False)


def text_of_roles(row: Row, places: Places, *roles: str) -> str:
    """Return a row's cells that have these roles as one text, by which rows can be compared.

    Letter case, and spaces around a cell, make no difference to the text.
    """
    cells = [row.cells[place] for role in roles for place in places.get(role, ())]
    return "\n".join(cell.strip().casefold() for cell in cells)


def continues_game(turn: Turn, earlier: list[Turn], candidate: Candidate, rules: Rules) -> bool:
    """Say whether a row, `turn`, belongs to the game that the same bowler's `earlier` rows began.

    If the row has a frame number, a new game starts when frame 1 does. Otherwise, if `candidate`
    has a column of game numbers, a new game starts when that number changes. With neither, a game
    runs until it is complete.
    """
    if turn.frame is not None:
        is_more_of_first_frame = earlier[-1].frame == 1 and candidate.layout == "ball-rows"
        return turn.frame > 1 or is_more_of_first_frame
    if "game_number" in candidate.places:
        return turn.game == earlier[-1].game
    if len(earlier) < rules.frames:
        return True
    return not play_turns(earlier, candidate.layout, rules).is_complete


def games_in_turns(
    evidence: Evidence, candidate: Candidate, rows: dict[int, list[str]]
) -> list[Game]:
    """Gather the table's first rows into games, where a game takes several rows, and play each.

    `candidate` says which columns tell the bowler, the game and the frame. `rows` gives each row's
    cells of balls, by the row's place among the first rows.

    In a longer file, a bowler's latest game may go on past the first rows. So that game is left
    out, unless it is complete or has a fault.
    """
    places = candidate.places
    rules = evidence.rules
    gathered: list[list[Turn]] = []
    latest_games: dict[tuple[str, str], list[Turn]] = {}
    for number, cells in rows.items():
        row = evidence.table.sample[number]
        if candidate.role == "frame":
            symbols = symbols_of_frame(cells[0], rules)
        else:
            symbols = symbols_in_boxes(cells, rules).rstrip(GAP)
        turn = Turn(
            row=number,
            game=text_of_roles(row, places, "game_number"),
            frame=read_figure(text_of_roles(row, places, "frame_number")),
            symbols=symbols,
        )
        # Bowlers' rows may be mixed together. With numbered frames, so may one bowler's games.
        bowler_and_time = text_of_roles(row, places, "bowler", *WHEN)
        whose = (bowler_and_time, turn.game if "frame_number" in places else "")
        earlier = latest_games.get(whose)
        if earlier is None or not continues_game(turn, earlier, candidate, rules):
            latest_games[whose] = []
            gathered.append(latest_games[whose])
        latest_games[whose].append(turn)

    games = [
        Game(tuple(turn.row for turn in turns), play_turns(turns, candidate.layout, rules))
        for turns in gathered
    ]
    has_seen_every_row = len(evidence.table.sample) < SAMPLE_ROWS
    if has_seen_every_row:
        return games
    last_begun = {turns[0].row for turns in latest_games.values()}
    return [
        game
        for game in games
        if game.played.is_complete or game.played.fault or game.rows[0] not in last_begun
    ]
