"""Finding which columns hold the games, whatever their headings say, by the rules of bowling.

Few tables make whole, legal games by accident. `Search.trials` lists the ways in which the columns
could hold balls, and tries each on the first rows. `Search.proved` keeps those that are no
accident.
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
from pinset.recognition.trial import Candidate, Trial, score_of, symbols_of_frame, try_reading

BY_CHANCE = 0.002
"""The greatest chance of an accident at which bare numbers are taken for balls."""
BY_CHANCE_IF_NUMBERED = 0.1
"""That limit under headings that are numbered alike. One game of numbers can seldom do better."""
FEWEST_VALUES = 3
"""The fewest different values that balls must show.

A column of dues that are all 10, or of crosses for attendance, would otherwise be perfect games.
"""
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


def merit(trial: Trial) -> tuple[int, int, int]:
    """Return a key by which the better of two trials is the greater.

    The better trial has more rows in complete games, or else fewer faults, or else reads more
    columns as balls.
    """
    return trial.complete_rows, -trial.faults, len(trial.candidate.columns)


def is_lesser_part(trial: Trial, best: Trial) -> bool:
    """Say whether a trial reads only some of the columns of `best`, and does worse for it.

    To do worse is to have fewer rows in complete games. Such a trial may complete some games by
    luck: one that skips a game's first strike may still find ten frames. So it casts no doubt on
    `best`.
    """
    is_part = set(trial.candidate.columns) < set(best.candidate.columns)
    return is_part and trial.complete_rows < best.complete_rows


class Search:
    """A search for the columns of a table that hold its balls, by playing its first rows."""

    def __init__(self, evidence: Evidence, free: Sequence[int], known: Places) -> None:
        """Begin a search of the columns `free`. Others have the roles `known`, such as bowler."""
        self.evidence = evidence
        self.rules = evidence.rules
        self.table = evidence.table
        self.free = free
        self.known = known

    # What the columns look like.

    @cached_property
    def like_balls(self) -> list[int]:
        """Return the columns without a role that look as if they held balls.

        Most cells of such a column are one ball or one frame, such as `7` or `9/`. A blank column
        is returned too.
        """
        most_balls = ball_slots(self.rules)[-1]

        def is_frame(cell: str) -> bool:
            """Say whether a cell reads as the balls of at most one frame, and not as a total."""
            symbols = symbols_of_frame(cell, self.rules)
            is_legible = UNREADABLE not in symbols and len(symbols) <= most_balls
            return is_legible and not is_no_frame(cell, self.rules)

        columns = {place: self.table.column(place) for place in self.free}
        return [
            place for place, cells in columns.items() if not cells or most(map(is_frame, cells))
        ]

    @cached_property
    def like_games(self) -> list[int]:
        """Return the free columns in which some cell has enough marks for a whole game."""
        places = []
        for place in self.free:
            cells = self.table.column(place)
            if any(marks_in(cell, self.rules) >= self.rules.frames for cell in cells):
                places.append(place)
        return places

    @cached_property
    def families(self) -> list[tuple[int, ...]]:
        """Return the groups of free columns whose headings differ only in their numbers.

        For example, the columns `Tiro 1`, `Tiro 2` and `Tiro 3` are one family.
        """
        if not self.table.header:
            return []
        by_shape = defaultdict(list)
        for place in self.free:
            heading = self.table.names[place]
            if "#" in shape_of(heading) and not re.fullmatch(NO_HEADING, key(heading)):
                by_shape[shape_of(heading)].append(place)
        return [tuple(places) for places in by_shape.values() if len(places) > 1]

    def has_marks(self, place: int, marks: str = STRIKE + SPARE) -> bool:
        """Say whether a column has any of the symbols `marks`: by default a strike or a spare."""
        symbols = "".join(symbols_of_frame(cell, self.rules) for cell in self.table.column(place))
        return any(mark in symbols for mark in marks)

    def runs(self) -> list[tuple[int, ...]]:
        """Return each run of neighbouring columns that all look as if they held balls."""
        like_balls = set(self.like_balls)
        grouped = groupby(range(self.table.width), lambda place: place in like_balls)
        return [tuple(run) for is_like_balls, run in grouped if is_like_balls]

    def with_next_columns(self, columns: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """Yield these columns, then the same with the next one to the right added, and so on.

        At most `MOST_BESIDE` are added, and only while they look like balls. They are worth trying
        because a fill ball's heading may be unlike the others, as in `Ball 20, Extra`.
        """
        yield columns
        for _ in range(MOST_BESIDE):
            if columns[-1] + 1 not in self.like_balls:
                return
            columns = (*columns, columns[-1] + 1)
            yield columns

    # The candidates.

    def spans(self) -> Iterator[tuple[int, ...]]:
        """Yield the groups of columns across which each row may spread one game.

        Columns with headings that are numbered alike are used if there are enough of them.
        Otherwise the groups come from runs of neighbouring columns that look like balls.
        """
        families = [
            family
            for family in self.families
            if len(family) >= self.rules.frames - 1
            and most(place in self.like_balls for place in family)
        ]
        for family in families:
            yield from self.with_next_columns(family)
        if len(families) > 1:  # such as Frame 1 first, Frame 1 second, Frame 2 first …
            yield from self.with_next_columns(tuple(sorted(chain(*families))))
        if not families:
            for run in self.runs():
                yield from self.trimmed(run)

    def trimmed(self, run: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """Yield a run of neighbouring columns, whole and with columns cut from its ends.

        Ids or lanes beside the balls are small numbers too, so they may have joined the run. Up to
        `MOST_BESIDE` columns are cut from each end. A column with a strike or a spare is never cut.
        """
        for before, after in product(range(MOST_BESIDE + 1), repeat=2):
            span = run[before : max(0, len(run) - after)]
            if not any(self.has_marks(place) for place in run if place not in span):
                yield span

    def in_one_row(self) -> Iterator[Candidate]:
        """Yield each candidate in which a row holds a whole game, in one cell or across many."""
        frames = self.rules.frames
        boxes = ball_slots(self.rules)
        # A scoresheet has all its boxes, or lacks the last, or gives each frame the last one's.
        grid_widths = (sum(boxes), sum(boxes) - 1, frames * boxes[-1])
        for place in self.like_games:
            yield Candidate("game", {"game": (place,)})
        for span in self.spans():
            if frames <= len(span) <= frames + FILL_BALLS:
                yield Candidate("frames", {"frame": span})
            if len(span) in grid_widths:
                yield Candidate("frame-balls", {"frame_ball": span})
            if len(span) > frames:
                yield Candidate("balls", {"ball": span})

    def numbers_frames(self, place: int) -> bool:
        """Say whether a column holds the frames' numbers: in ten-pin, every number from 1 to 10.

        It may also have 11 and 12, as some files number the fill balls so. It may have no other
        number.
        """
        numbers = set(self.evidence.column_numbers(place))
        frames = self.rules.frames
        return set(range(1, frames + 1)) <= numbers <= set(range(1, frames + FILL_BALLS + 1))

    def key_columns(self, places: Sequence[int]) -> list[int]:
        """Return those of the columns `places` that could say which game a row belongs to.

        This is for a table in which a game takes several rows. Such a column, of names or of game
        numbers, is filled on every row. It has at least two different values, and at most about one
        for every ten rows, since a game takes a row or more for each frame. At most `MOST_TRIED`
        columns are returned.
        """
        rows = len(self.table.sample)
        most_games = rows // self.rules.frames + 1
        varied = [place for place in places if 1 < len(set(self.table.column(place))) <= most_games]
        return [place for place in varied[:MOST_TRIED] if len(self.table.column(place)) == rows]

    def groupings(self, others: Sequence[int]) -> Iterator[Places]:
        """Yield the guesses at which columns say whose game and which frame a row belongs to.

        This is for a table in which a game takes several rows. Each guess gives the roles
        `frame_number`, `bowler` and `game_number`, unless they are already known. Each role goes to
        a different one of the columns `others`, or to none.

        The likeliest guess comes first: text for the bowler, and numbers for the game.
        """
        keys = self.key_columns(others)
        texts = [place for place in keys if self.evidence.holds_text(place)]
        numbers = [place for place in keys if place not in texts]
        frame = next(filter(self.numbers_frames, others), None)
        choices: dict[str, list[int | None]] = {
            "frame_number": [frame],
            "bowler": [*texts, None, *numbers],
            "game_number": [*numbers, None, *texts],
        }
        choices = {role: places for role, places in choices.items() if role not in self.known}
        for choice in product(*choices.values()):
            roles: Places = {
                role: (place,)
                for role, place in zip(choices, choice, strict=True)
                if place is not None
            }
            if len(set(roles.values())) == len(roles):
                yield roles

    def in_turns(self) -> Iterator[Candidate]:
        """Yield each candidate in which a game takes several rows, of a ball or a frame each."""
        if len(self.table.sample) < self.rules.frames:
            return
        firsts = [place for place in self.like_balls if self.could_open_frames(place)]
        for first in firsts[:MOST_TRIED]:
            for columns in self.with_next_columns((first,)):
                if len(columns) > ball_slots(self.rules)[-1]:
                    break
                others = [place for place in self.free if place not in columns]
                for keys in self.groupings(others):
                    if len(columns) > 1:
                        yield Candidate("frame-rows", keys | {"ball": columns})
                    elif self.evidence.holds_balls(first):
                        yield Candidate("ball-rows", keys | {"ball": columns})
                    else:
                        yield Candidate("frame-rows", keys | {"frame": columns})

    def could_open_frames(self, place: int) -> bool:
        """Say whether a column could hold each row's first ball, where a game takes several rows.

        More than half its cells must be filled. It must also have at least `FEWEST_VALUES`
        different values, unless a column is known to number the frames.
        """
        cells = self.table.column(place)
        is_full = 2 * len(cells) > len(self.table.sample)
        is_varied = len(set(cells)) >= FEWEST_VALUES or "frame_number" in self.known
        return is_full and is_varied

    # The trials.

    def try_candidate(self, candidate: Candidate) -> Trial:
        """Score the table's first rows, taking the balls from the columns that a candidate names.

        Roles that are already known, such as the bowler's, help to gather the rows into games. The
        trial that is returned has the candidate as it was given, without those roles.
        """
        with_known_roles = Candidate(candidate.layout, self.known | candidate.places)
        trial = try_reading(self.evidence, with_known_roles)
        return Trial(candidate, trial.games, self.rules)

    def trials(self, *, in_turns: bool) -> list[Trial]:
        """Return a trial of each way in which the free columns could hold the balls.

        Ways in which a game takes several rows are tried only if `in_turns` allows it, and only
        if no way with a game in each row makes a complete game.
        """
        trials = list(map(self.try_candidate, self.in_one_row()))
        if in_turns and not any(trial.complete for trial in trials):
            trials += map(self.try_candidate, self.in_turns())
        return trials

    def is_numbered(self, trial: Trial) -> bool:
        """Say whether the table's own numbering supports a trial, so that less proof is needed.

        With a game in each row, the balls must stand under headings that are numbered alike, such
        as `Tiro 1` and `Tiro 2`.

        With a frame in each row, they must too, and a column must number the frames.

        With a ball in each row, a column must number the frames. A column that numbers the games
        will do instead, if there are several games and all are complete.
        """
        layout = trial.candidate.layout
        columns = trial.candidate.columns
        roles = self.known | trial.candidate.places
        if layout == "ball-rows":
            all_are_complete = len(trial.games) > 1 and len(trial.complete) == len(trial.games)
            return "frame_number" in roles or ("game_number" in roles and all_are_complete)
        is_family = any(
            columns[0] in family and set(family) <= set(columns) for family in self.families
        )
        return is_family and ("frame_number" in roles or layout not in IN_TURNS)

    def has_recorded_scores(self, trial: Trial) -> bool:
        """Say whether a column without a role has the right score for most of a trial's games.

        The score is looked for on each game's last row. Only complete games that earned a bonus
        count. A game with no bonus scores just the sum of its balls, and any row of numbers may
        have its sum beside it.
        """
        scores_by_last_row = {}
        for game in trial.complete:
            score = score_of(game.played)
            if score > sum(ball.pins for _, _, ball in game.played.balls):
                scores_by_last_row[game.rows[-1]] = score
        totals = self.evidence.totals
        return any(
            most(totals[row][place].recorded == score for row, score in scores_by_last_row.items())
            for place in self.free
            if self.evidence.holds_totals(place)
        )

    def is_no_accident(self, trial: Trial) -> bool:
        """Say whether a trial's games are real, and not numbers that happen to be legal.

        Whole games in a cell are always trusted, and so are rows under a heading such as Frame.
        Other games must be unlikely to arise by chance, or have their scores recorded beside them.
        """
        layout = trial.candidate.layout
        if layout == "game" or (layout == "frame-rows" and "frame_number" in self.known):
            return True
        values = {ball.pins for game in trial.games for _, _, ball in game.played.balls}
        limit = BY_CHANCE_IF_NUMBERED if self.is_numbered(trial) else BY_CHANCE
        is_unlikely = len(values) >= FEWEST_VALUES and trial.chance() <= limit
        return is_unlikely or self.has_recorded_scores(trial)

    def proved(self, trials: Sequence[Trial]) -> list[Trial]:
        """Return the trial that best shows where the balls are, then any that disagree with it.

        The best trial must make complete games of most of its rows, and not by accident. The list
        is empty if no trial does. The later trials make complete games too, but with other scores,
        so the user must choose.

        Columns of whole games under numbered headings, such as `Partie 1` and `Partie 2`, are one
        bowler's series. They need no choice, and are returned as a single trial.
        """
        complete = [trial for trial in trials if trial.is_mostly_complete]
        sure = list(filter(self.is_no_accident, complete))
        if not sure:
            return []
        best = max(sure, key=merit)
        if best.candidate.layout == "game":
            for family in self.families:
                if best.candidate.columns[0] in family:
                    return [Trial(Candidate("series", {"game": family}), best.games, self.rules)]
        if best.candidate.layout in IN_TURNS:
            # Frames are legal in any order, so a worse way to gather the rows is no rival.
            others = [trial for trial in sure if trial.complete_rows == best.complete_rows]
        else:
            others = [trial for trial in complete if not is_lesser_part(trial, best)]
        rivals = [trial for trial in others if trial.differs_from(best)]
        return [best, *rivals]

    def bowler_beside(self, candidate: Candidate) -> Places:
        """Guess which column names the bowlers: the one column of text before the balls.

        The result gives that column the role `bowler`. It is empty if the bowler's column is known,
        if a game takes several rows, if several columns hold text, or if the one column has a
        blank.
        """
        if "bowler" in self.known or candidate.layout in IN_TURNS:
            return {}
        before = (place for place in self.free if place < candidate.columns[0])
        texts = [place for place in before if self.evidence.holds_text(place)]
        if len(texts) == 1 and len(self.table.column(texts[0])) == len(self.table.sample):
            return {"bowler": (texts[0],)}
        return {}
