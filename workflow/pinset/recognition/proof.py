"""The rules prove a reading: which columns hold the games, whatever their headings say.

Few tables make whole, legal games by accident. `Search` lists the ways in which the columns could
hold balls, tries each on the first rows, and keeps those that are no accident.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, product

from pinset.bowling.notation import marks_in
from pinset.bowling.rules import ball_slots
from pinset.bowling.tape import SPARE, STRIKE, UNREADABLE
from pinset.files.names import NO_HEADING, key
from pinset.files.roles import Places
from pinset.recognition.evidence import Evidence, most
from pinset.recognition.headerless import FILL_BALLS
from pinset.recognition.headings import IN_TURNS, is_no_frame
from pinset.recognition.trial import Candidate, Trial, symbols_of_frame, try_reading

BY_CHANCE = 0.002
"""The greatest chance of an accident at which bare numbers are taken for balls."""
BY_CHANCE_IF_NUMBERED = 0.1
"""The same under headings that are numbered alike. One game of numbers can seldom do better."""
FEWEST_VALUES = 3
"""A column of dues that are all 10, or of crosses for attendance, would be perfect games."""
MOST_BESIDE = 3
"""How many small numbers, such as an id or a lane, may stand on each side of a row's balls."""
MOST_TRIED = 8
"""Where a game takes several rows, the most columns that are tried as balls, and as keys."""


def shape_of(heading: str) -> str:
    """Return what a heading has in common with others that are numbered like it.

    >>> shape_of("Turno 10 Tiro 2"), shape_of("3a") == shape_of("10c"), shape_of("Notes")
    ('turno#tiro#', True, 'notes')
    """
    return re.sub("[0-9]+", "#", re.sub("(?<=[0-9])[a-c]$", "_0", key(heading)))


class Search:
    """A search for games in the `free` columns. Others have the `known` roles, such as bowler."""

    def __init__(self, evidence: Evidence, free: Sequence[int], known: Places) -> None:
        self.evidence, self.rules, self.table = evidence, evidence.rules, evidence.table
        self.free, self.known = free, known

    # What the columns look like.

    @cached_property
    def like_balls(self) -> list[int]:
        """The columns whose cells are mostly one ball or one frame, and those that are blank."""
        most_balls = ball_slots(self.rules)[-1]

        def is_frame(cell: str) -> bool:
            symbols = symbols_of_frame(cell, self.rules)
            is_legible = UNREADABLE not in symbols and len(symbols) <= most_balls
            return is_legible and not is_no_frame(cell, self.rules)

        columns = {place: self.table.column(place) for place in self.free}
        return [n for n, cells in columns.items() if not cells or most(map(is_frame, cells))]

    @cached_property
    def like_games(self) -> list[int]:
        """The columns in which some cell has marks enough for a game."""
        return [
            place
            for place in self.free
            if any(marks_in(c, self.rules) >= self.rules.frames for c in self.table.column(place))
        ]

    @cached_property
    def families(self) -> list[tuple[int, ...]]:
        """The groups of columns whose headings differ only in their numbers."""
        by_shape = defaultdict(list)
        for place in self.free if self.table.header else []:
            heading = self.table.names[place]
            if "#" in shape_of(heading) and not re.fullmatch(NO_HEADING, key(heading)):
                by_shape[shape_of(heading)].append(place)
        return [tuple(places) for places in by_shape.values() if len(places) > 1]

    def has_marks(self, place: int, marks: str = STRIKE + SPARE) -> bool:
        symbols = "".join(symbols_of_frame(cell, self.rules) for cell in self.table.column(place))
        return any(mark in symbols for mark in marks)

    def runs(self) -> list[tuple[int, ...]]:
        """Return each unbroken run of columns that are like balls."""
        grouped = groupby(range(self.table.width), set(self.like_balls).__contains__)
        return [tuple(run) for is_like_balls, run in grouped if is_like_balls]

    def with_next_columns(self, columns: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """Yield these columns, and then with those after them: a fill ball's heading may differ."""
        yield columns
        for _ in range(MOST_BESIDE):
            if columns[-1] + 1 not in self.like_balls:
                return
            columns = (*columns, columns[-1] + 1)
            yield columns

    # The candidates.

    def spans(self) -> Iterator[tuple[int, ...]]:
        """Yield the groups of columns that may hold one game in each row."""
        families = [
            family
            for family in self.families
            if len(family) >= self.rules.frames - 1 and most(n in self.like_balls for n in family)
        ]
        for family in families:
            yield from self.with_next_columns(family)
        if len(families) > 1:  # such as Frame 1 first, Frame 1 second, Frame 2 first …
            yield from self.with_next_columns(tuple(sorted(chain(*families))))
        for run in [] if families else self.runs():
            for before, after in product(range(MOST_BESIDE + 1), repeat=2):
                span = run[before : max(0, len(run) - after)]
                if not any(self.has_marks(place) for place in run if place not in span):
                    yield span

    def in_one_row(self) -> Iterator[Candidate]:
        frames, slots = self.rules.frames, ball_slots(self.rules)
        for place in self.like_games:
            yield Candidate("game", {"game": (place,)})
        for span in self.spans():
            if frames <= len(span) <= frames + FILL_BALLS:
                yield Candidate("frames", {"frame": span})
            if len(span) in (sum(slots) - 1, sum(slots), frames * slots[-1]):
                yield Candidate("frame-balls", {"frame_ball": span})
            if len(span) > frames:
                yield Candidate("balls", {"ball": span})

    def numbers_frames(self, place: int) -> bool:
        numbers = {number for (number,) in self.evidence.numbers(place)}
        frames = self.rules.frames
        return set(range(1, frames + 1)) <= numbers <= set(range(1, frames + FILL_BALLS + 1))

    def groupings(self, others: Sequence[int]) -> Iterator[Places]:
        """Yield the ways in which other columns may say whose game a row is, likeliest first."""
        most_games = len(self.table.sample) // self.rules.frames + 1
        keys = [n for n in others if 1 < len(set(self.table.column(n))) <= most_games][:MOST_TRIED]
        keys = [n for n in keys if len(self.table.column(n)) == len(self.table.sample)]
        texts = [place for place in keys if self.evidence.holds_text(place)]
        numbers = [place for place in keys if place not in texts]
        frames = [place for place in others if self.numbers_frames(place)][:1]
        options: dict[str, list[int | None]] = {
            "frame_number": [*frames] or [None],
            "bowler": [*texts, None, *numbers],
            "game_number": [*numbers, None, *texts],
        }
        options = {role: places for role, places in options.items() if role not in self.known}
        for choice in product(*options.values()):
            found: Places = {r: (n,) for r, n in zip(options, choice, strict=True) if n is not None}
            if len(set(found.values())) == len(found):
                yield found

    def in_turns(self) -> Iterator[Candidate]:
        if len(self.table.sample) < self.rules.frames:
            return
        firsts = [place for place in self.like_balls if self.could_open_frames(place)]
        for first in firsts[:MOST_TRIED]:
            for columns in self.with_next_columns((first,)):
                if len(columns) > ball_slots(self.rules)[-1]:
                    break
                for keys in self.groupings([n for n in self.free if n not in columns]):
                    if len(columns) > 1:
                        yield Candidate("frame-rows", keys | {"ball": columns})
                    elif self.evidence.holds_balls(first):
                        yield Candidate("ball-rows", keys | {"ball": columns})
                    else:
                        yield Candidate("frame-rows", keys | {"frame": columns})

    def could_open_frames(self, place: int) -> bool:
        """Say whether a column is full enough, and varied enough, for each row's first ball."""
        cells = self.table.column(place)
        is_full = 2 * len(cells) > len(self.table.sample)
        is_varied = len(set(cells)) >= FEWEST_VALUES or "frame_number" in self.known
        return is_full and is_varied

    # The trials.

    def tried(self, candidate: Candidate) -> Trial:
        trial = try_reading(
            self.evidence, Candidate(candidate.layout, self.known | candidate.places)
        )
        return Trial(candidate, trial.games, self.rules)

    def trials(self, *, in_turns: bool) -> list[Trial]:
        """Try each candidate; those with several rows to a game only if no row holds a game."""
        trials = list(map(self.tried, self.in_one_row()))
        if in_turns and not any(trial.complete for trial in trials):
            trials += map(self.tried, self.in_turns())
        return trials

    def is_numbered(self, trial: Trial) -> bool:
        """Say whether numbered headings, frames or games bear a trial out."""
        columns, roles = trial.candidate.columns, self.known | trial.candidate.places
        if trial.candidate.layout == "ball-rows":
            ends_with_games = "game_number" in roles and len(trial.complete) == len(trial.games) > 1
            return "frame_number" in roles or ends_with_games
        is_family = any(
            columns[0] in family and {*family} <= {*columns} for family in self.families
        )
        return is_family and ("frame_number" in roles or trial.candidate.layout not in IN_TURNS)

    def has_recorded_scores(self, trial: Trial) -> bool:
        """Say whether some column has most of a trial's scores, and not just the sums of pins."""
        scores = trial.scores()
        earned_bonuses = [
            game
            for game in trial.complete
            if scores[game.rows[0]] > sum(ball.pins for _, _, ball in game.played.balls)
        ]
        return any(
            most(
                self.evidence.totals[game.rows[-1]][place].recorded == scores[game.rows[0]]
                for game in earned_bonuses
            )
            for place in self.free
            if self.evidence.holds_totals(place)
        )

    def is_no_accident(self, trial: Trial) -> bool:
        layout = trial.candidate.layout
        if layout == "game" or (layout == "frame-rows" and "frame_number" in self.known):
            return True
        values = {ball.pins for game in trial.games for _, _, ball in game.played.balls}
        limit = BY_CHANCE_IF_NUMBERED if self.is_numbered(trial) else BY_CHANCE
        is_unlikely = len(values) >= FEWEST_VALUES and trial.chance() <= limit
        return is_unlikely or self.has_recorded_scores(trial)

    def proved(self, trials: Sequence[Trial]) -> list[Trial]:
        """Return the best of the trials that the rules prove, and then any rivals to it.

        A rival also makes most rows complete games, and gives different scores. Columns of whole
        games that are numbered alike are no rivals, but one series.
        """
        complete = [trial for trial in trials if trial.is_mostly_complete]
        sure = list(filter(self.is_no_accident, complete))
        if not sure:
            return []
        best = max(sure, key=lambda t: (t.complete_rows, -t.faults, len(t.candidate.columns)))
        if best.candidate.layout == "game":
            for family in self.families:
                if best.candidate.columns[0] in family:
                    return [Trial(Candidate("series", {"game": family}), best.games, self.rules)]
        # Less its first strike, a game may still be whole. That is no rival if it works less often.
        others = [
            trial
            for trial in complete
            if trial.complete_rows >= best.complete_rows
            or not set(trial.candidate.columns) < set(best.candidate.columns)
        ]
        if best.candidate.layout in IN_TURNS:
            # Frames are legal in any order, so a worse way to gather the rows is no rival.
            others = [trial for trial in sure if trial.complete_rows == best.complete_rows]
        return [best, *(trial for trial in others if trial.differs_from(best))]

    def only_name(self, candidate: Candidate) -> Places:
        """Return the bowler's role for the one column of text before a row's game, if any."""
        before = (place for place in self.free if place < candidate.columns[0])
        texts = [place for place in before if self.evidence.holds_text(place)]
        is_needed = "bowler" not in self.known and candidate.layout not in IN_TURNS
        if is_needed and len(texts) == 1:
            is_full = len(self.table.column(texts[0])) == len(self.table.sample)
            return {"bowler": (texts[0],)} if is_full else {}
        return {}
