"""A trial: what a table's first rows come to, if some of its columns are taken for balls.

It plays them with the plain scorer, as `games/layouts.py` and `games/turns.py` would play the
whole file, so that readings can be compared before one is chosen.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from math import comb
from typing import NamedTuple

from pinset.bowling.notation import ball_symbol, frame_symbols, play_cell
from pinset.bowling.rules import Rules, ball_slots
from pinset.bowling.tape import BREAK, FILLER, GAP, MISS, SPARE, STRIKE, Replay, play_tape
from pinset.files.roles import Places
from pinset.files.table import SAMPLE_ROWS
from pinset.recognition.evidence import Evidence
from pinset.recognition.headings import BALL_ROLES, IN_TURNS, WHEN
from pinset.recognition.words import read_figure

symbol_of_ball = lru_cache(maxsize=4096)(ball_symbol)
symbols_of_frame = lru_cache(maxsize=4096)(frame_symbols)


class Candidate(NamedTuple):
    """One way to read a table's balls."""

    layout: str
    places: Places

    @property
    def role(self) -> str:
        return next(role for role in (*BALL_ROLES, "game") if role in self.places)

    @property
    def columns(self) -> tuple[int, ...]:
        """The columns that hold the balls."""
        return self.places[self.role]


class Game(NamedTuple):
    rows: tuple[int, ...]
    """Its rows' places in the sample."""
    played: Replay


@dataclass(frozen=True)
class Trial:
    candidate: Candidate
    games: list[Game]
    rules: Rules

    @property
    def complete(self) -> list[Game]:
        return [game for game in self.games if game.played.is_complete]

    @property
    def complete_rows(self) -> int:
        return sum(len(game.rows) for game in self.complete)

    @property
    def faults(self) -> int:
        return sum(game.played.fault is not None for game in self.games)

    @property
    def is_mostly_complete(self) -> bool:
        return 2 * self.complete_rows > sum(len(game.rows) for game in self.games)

    @property
    def has_spare_marks(self) -> bool:
        return any(symbol == SPARE for game in self.games for symbol, _, _ in game.played.balls)

    def differs_from(self, other: "Trial") -> bool:
        """Say whether some row begins a complete game in both trials, with different scores."""
        own, others = self.scores(), other.scores()
        return any(own[row] != others[row] for row in own.keys() & others.keys())

    def scores(self) -> dict[int, int]:
        """Return the score of each complete game, by its first row."""
        return {
            game.rows[0]: sum(ball.score for _, _, ball in game.played.balls)
            for game in self.complete
        }

    def chance(self) -> float:
        """Estimate the chance that numbers like these make so many complete games by accident.

        Ratings from 1 to 5 are always legal, so their chance is 1. Bowlers' first and second balls
        would often add up to more than a rack if they were paired at random, so theirs is small.
        A spare's mark is no accident.
        """
        if self.has_spare_marks:
            return 0
        balls = [ball for game in self.games for ball in game.played.balls]
        firsts = Counter(ball.pins for _, at, ball in balls if at.thrown == 0)
        seconds = Counter(ball.pins for _, at, ball in balls if at.thrown == 1)
        legal_pairs = sum(
            firsts[first] * seconds[second]
            for first in firsts
            for second in seconds
            if first + second <= self.rules.rack
        )
        legal_frame = legal_pairs / max(1, firsts.total() * seconds.total())
        legal_game, games = legal_frame**self.rules.frames, len(self.games)
        return sum(
            comb(games, lucky) * legal_game**lucky * (1 - legal_game) ** (games - lucky)
            for lucky in range(len(self.complete), games + 1)
        )


def try_reading(evidence: Evidence, candidate: Candidate) -> Trial:
    """Play the first rows as a candidate reads them. Rows with no balls are left out."""
    rows = {
        number: cells
        for number, row in enumerate(evidence.table.sample)
        if any(map(str.strip, cells := [row.cells[place] for place in candidate.columns]))
    }
    if candidate.role == "frame" and evidence.has_slashes(candidate.columns):
        rows = {n: [cell.replace("/", " ") for cell in cells] for n, cells in rows.items()}
    if candidate.layout in IN_TURNS:
        games = games_in_turns(evidence, candidate, rows)
    else:
        games = [
            Game((number,), play_row(cells, candidate.role, evidence.rules))
            for number, cells in rows.items()
        ]
    return Trial(candidate, games, evidence.rules)


def boxes(cells: Sequence[str], rules: Rules) -> str:
    """Return the symbols in a scoresheet's boxes, where a zero may only fill an unused box."""
    symbols = (symbol_of_ball(cell, rules) for cell in cells)
    return "".join(FILLER if symbol in ("0", MISS) else symbol for symbol in symbols)


def play_frames(frames: Sequence[str], rules: Rules) -> Replay:
    return play_tape(BREAK.join(frames).rstrip(GAP + BREAK), True, rules)


def play_row(cells: Sequence[str], role: str, rules: Rules) -> Replay:
    """Play the one game in a row, from the cells that have this role."""
    if role == "game":
        return play_cell(cells[0], rules)
    if role == "frame":
        return play_frames([symbols_of_frame(cell, rules) for cell in cells], rules)
    if role == "ball":
        tape = "".join(symbol_of_ball(cell, rules) for cell in cells)
        return play_tape(tape.replace("0", FILLER).rstrip(GAP), False, rules)
    most_boxes = ball_slots(rules)[-1]
    size = most_boxes if len(cells) == rules.frames * most_boxes else rules.balls
    tape, last = boxes(cells, rules), (rules.frames - 1) * size
    frames = [*(tape[first : first + size] for first in range(0, last, size)), tape[last:]]
    return play_frames([STRIKE if frame == GAP + STRIKE else frame for frame in frames], rules)


class Turn(NamedTuple):
    row: int
    game: str
    frame: int | None
    symbols: str


def play_turns(turns: Sequence[Turn], layout: str, rules: Rules) -> Replay:
    """Play the rows of one game. It is complete only if its frames are numbered in order."""
    if layout == "frame-rows":
        frames = [(turn.frame, turn.symbols) for turn in turns]
    else:
        by_frame = groupby(turns, lambda turn: turn.frame)
        frames = [(frame, "".join(turn.symbols for turn in own)) for frame, own in by_frame]
        if turns[0].frame is None:
            return play_tape("".join(symbols for _, symbols in frames), False, rules)
    played = play_frames([symbols for _, symbols in frames], rules)
    in_order = all(frame in (None, due) for due, (frame, _) in enumerate(frames, 1))
    return played if in_order else played._replace(is_complete=False)


def games_in_turns(
    evidence: Evidence, candidate: Candidate, rows: dict[int, list[str]]
) -> list[Game]:
    """Gather rows into games, and play them. A game that the sample cuts short is left out."""
    layout, places, rules = candidate.layout, candidate.places, evidence.rules

    def text(row: int, *roles: str) -> str:
        cells = evidence.table.sample[row].cells
        return "\n".join(cells[n].strip().casefold() for r in roles for n in places.get(r, ()))

    def goes_on(turns: list[Turn], turn: Turn) -> bool:
        if turn.frame is not None:
            return turn.frame > 1 or (turns[-1].frame == 1 and layout == "ball-rows")
        if "game_number" in places:
            return turn.game == turns[-1].game
        return len(turns) < rules.frames or not play_turns(turns, layout, rules).is_complete

    gathered: list[list[Turn]] = []
    open_games: dict[tuple[str, str], list[Turn]] = {}
    for row, cells in rows.items():
        if candidate.role == "frame":
            symbols = symbols_of_frame(cells[0], rules)
        else:
            symbols = boxes(cells, rules).rstrip(GAP)
        turn = Turn(row, text(row, "game_number"), read_figure(text(row, "frame_number")), symbols)
        whose = text(row, "bowler", *WHEN), turn.game if "frame_number" in places else ""
        if whose not in open_games or not goes_on(open_games[whose], turn):
            open_games[whose] = []
            gathered.append(open_games[whose])
        open_games[whose].append(turn)

    games = [Game(tuple(t.row for t in own), play_turns(own, layout, rules)) for own in gathered]
    if len(evidence.table.sample) < SAMPLE_ROWS:
        return games
    last_begun = {turns[0].row for turns in open_games.values()}
    return [
        game
        for game in games
        if game.played.is_complete or game.played.fault or game.rows[0] not in last_begun
    ]
