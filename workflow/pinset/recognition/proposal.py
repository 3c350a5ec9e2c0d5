"""A role for each column of a table of games, by the user's choices and then by its heading.

Start at `propose`. It gives roles to the columns that the user has left free, by the steps that
follow it: who and when, then columns of balls, then columns of totals.
"""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import takewhile

from pinset.bowling.notation import marks_in
from pinset.bowling.rules import ball_slots
from pinset.errors import InputError
from pinset.files.cells import is_date, whole_number
from pinset.files.names import (
    NO_HEADING,
    first_named,
    key,
    listed,
    made_room,
    numbered,
)
from pinset.files.roles import UNHEADED, Places, chosen_places, names_in
from pinset.options import Options
from pinset.recognition.evidence import Evidence, most
from pinset.recognition.headerless import guessed_headings
from pinset.recognition.headings import (
    ADDED,
    AVERAGE,
    BALL,
    BALL_ROLES,
    BOWLER_GAME_FLAG,
    ENTERING_AVERAGE,
    FRAME_BALL,
    GAME_FLAG,
    GAME_NAMES,
    HANDICAP,
    HANDICAP_GAME,
    HANDICAP_SERIES,
    IN_TURNS,
    LEAGUE,
    MERGED_NAMES,
    NAMES,
    NUMBERED_BALL,
    NUMBERED_FRAME,
    NUMBERED_GAME,
    ONE_COLUMN,
    OTHER_FIGURES,
    ROLES,
    RUNNING,
    SCRATCH_SERIES,
    TEAM_NUMBERS,
    TOTAL_NAMES,
    TURN_NAMES,
    Basis,
    ask_for,
    is_no_frame,
    name_places,
    places_like,
    spelled_out,
)

TAKEN = "?taken"
"""Stands for the heading of a column that has its role, so that no pattern finds it again."""
GAME_NUMBER = r"(?i)(?:game|gm?|no\.?|#)?\s*\d{1,6}"
GAME_ROLES = {"game", "bowler_game", "score", *BALL_ROLES}
BALL_PATTERNS = {
    "frame_ball": FRAME_BALL,
    "ball": NUMBERED_BALL,
    "frame": NUMBERED_FRAME,
}


class Proposal:
    """The roles so far. Each step of `propose` gives some to columns still free."""

    def __init__(self, evidence: Evidence, names: Sequence[str], chosen: Places) -> None:
        self.evidence, self.rules, self.given = evidence, evidence.rules, names
        self.names = spelled_out(names, self.rules)
        self.chosen = chosen
        self.places: Places = {}
        self.assumed: list[str] = []
        self.unsettled: list[str] = []
        for role, places in chosen.items():
            self.give(role, places)

    def give(self, role: str, places: Iterable[int | None]) -> None:
        """Nothing takes a role that is already given, so the user's choice stands."""
        found = tuple(place for place in places if place is not None)
        if found and role not in self.places:
            self.places[role] = found
            for place in found:
                self.names[place] = TAKEN

    def free(self) -> list[int]:
        return [place for place, name in enumerate(self.names) if name != TAKEN]

    def first(self, keys: Iterable[str]) -> int | None:
        return first_named(self.names, keys)

    def like(self, pattern: str) -> list[int]:
        return places_like(self.names, pattern)

    def has_balls(self) -> bool:
        return any(role in self.places for role in ("game", *BALL_ROLES))

    def listed(self, places: Iterable[int], most: int = 8) -> str:
        """These columns' headings, for a message."""
        return listed((self.given[place] for place in places), most)

    def asking(self, doubt: str, flags: str) -> str:
        return f"{doubt}. {ask_for(flags, self.given, self.evidence.table.sample)}"


def proposal_for(evidence: Evidence, options: Options) -> Proposal:
    """Begin a proposal with the roles that the user has given."""
    table = evidence.table
    names = made_room(table.names if table.header else headerless_names(evidence, options), ADDED)
    return Proposal(evidence, names, users_choice(options, names))


def layout_found(proposal: Proposal, wanted: str | None) -> str | None:
    places = proposal.places
    if "bowler_game" in places:
        return "bowlers"
    if is_in_turns(proposal, wanted):
        return "ball-rows" if len(places.get("ball", ())) == 1 else "frame-rows"
    for role, layout in BALL_ROLES.items():
        if role in places:
            return layout
    if games := places.get("game"):
        is_numbered = re.fullmatch("|".join(NUMBERED_GAME), key(proposal.given[games[0]]))
        return "series" if games[1:] or (is_numbered and wanted != "game") else "game"
    has_totals = "score" in places or "running" in places
    return "totals" if has_totals and wanted in (None, "totals") else None


# What the user has said.


def users_choice(options: Options, names: Sequence[str]) -> Places:
    """The roles that `--role`, `--by` and `--column` give."""
    if options.column and options.layout not in (None, "game", "totals"):
        raise InputError(f"--column goes with the layouts game and totals, not {options.layout}")
    column = "score" if options.layout == "totals" else "game"
    chosen = chosen_places(options, names, ROLES, by="bowler", column=column)
    for role in ONE_COLUMN:
        if len(chosen.get(role, ())) > 1:
            raise InputError(f"the role {role} takes one column; for several games, use game")
    if len(kinds := sorted(chosen.keys() & GAME_ROLES - {"score"})) > 1:
        raise InputError(f"the roles {' and '.join(kinds)} do not go together; choose one")
    return chosen


def headerless_names(evidence: Evidence, options: Options) -> list[str]:
    """The guess leaves alone the columns that the user has given a role by number."""
    roles, width = options.roles or {}, evidence.table.width
    short = {
        "bowler": options.by,
        "score" if options.layout == "totals" else "game": options.column,
    }
    roles = {**{role: [text] for role, text in short.items() if text}, **roles}
    by_number = {role: text for role, text in roles.items() if not names_in({role: text})}
    chosen = users_choice(Options(roles=by_number), [f"column_{n + 1}" for n in range(width)])
    taken = {
        place: role if len(places) == 1 else f"{role}{number}"
        for role, places in chosen.items()
        for number, place in enumerate(places, 1)
    }
    games_chosen = bool(chosen.keys() & GAME_ROLES - {"score"}) or (
        "score" in chosen and width < evidence.rules.frames
    )
    names = guessed_headings(evidence, options.layout, taken, games_chosen=games_chosen)
    for place, name in taken.items():
        names[place] = f"column_{place + 1}" if name.startswith("ignore") else name
    return names


# Proposing a role for each column that is still free.


def propose(proposal: Proposal, layout: str | None) -> None:
    """The first layout that fits is used."""
    evidence, games_chosen = proposal.evidence, bool(GAME_ROLES & proposal.places.keys())
    people_and_times(proposal)
    if "bowler_game" in proposal.places or layout == "bowlers":
        check_bowlers_columns(proposal)
    else:
        balls_in_columns(proposal, layout)
        ball_in_each_row(proposal, layout)
        if not proposal.has_balls():
            games_in_cells(proposal, layout)
        if len(proposal.places.get("game", ())) > 1:
            recorded_series(proposal)
            drop_the_nights_own_mean(proposal)
        elif not is_in_turns(proposal, layout):
            recorded_score(proposal)
    proposal.give(
        "game_number", [n for n in proposal.like("game") if evidence.holds(n, is_game_number)]
    )
    # What the first rows cannot show to be harmless is watched on every row.
    unheaded = [] if games_chosen and not evidence.table.header else proposal.like(NO_HEADING)
    unseen = [
        n
        for n in proposal.free()
        if not evidence.cells(n) and n not in proposal.like(OTHER_FIGURES)
    ]
    # Past the header's end, 7, 8, 8 is more of a long game, and does not number the rows.
    reach = evidence.table.headed_width or evidence.table.width
    unheaded = [n for n in unheaded if n >= reach or not evidence.counts(n)]
    proposal.give(UNHEADED, sorted({*unseen, *unheaded}))


def check_bowlers_columns(proposal: Proposal) -> None:
    """For a table with a column for each bowler, which only the user can say that it is."""
    header, games = proposal.evidence.table.header, proposal.places.get("bowler_game")
    if not games:
        raise InputError(proposal.asking("no column is known to be a bowler's", BOWLER_GAME_FLAG))
    if not header:
        raise InputError("found no header; give --role bowler_game= the bowlers' headings by name")
    for place in games:
        if not header.cells[place].strip():
            raise InputError(f"column {place + 1} needs its bowler's name as a heading")


# Who and when, and what else a row says of its games.


def people_and_times(proposal: Proposal) -> None:
    evidence = proposal.evidence
    proposal.give("bowler", name_places(proposal.names))
    opponent = proposal.first(NAMES["opponent"])
    if opponent is not None and evidence.holds_numbers(opponent):
        proposal.give("team", [proposal.first(TEAM_NUMBERS)])  # or no opponent would be a team
    for role, keys in NAMES.items():
        if role != "position" or "team" in proposal.places:  # else it is where a bowler finished
            proposal.give(role, [proposal.first(keys)])
    if "team" in proposal.places:  # a league's name matters only for telling teams apart
        leagues = [n for n in proposal.like(LEAGUE) if not evidence.holds_totals(n)]
        proposal.give("league", leagues)
    proposal.give("average", [*proposal.like(ENTERING_AVERAGE), *proposal.like(AVERAGE)][:1])
    proposal.give("handicap", proposal.like(f"(?!hand$)[0-9_]*{HANDICAP}")[:1])
    proposal.give("date", [n for n in proposal.like(NO_HEADING) if evidence.holds(n, is_date)][:1])
    if evidence.table.header and proposal.like(NO_HEADING)[:1] == [0]:
        proposal.give("bowler", [0] if evidence.holds_text(0) else [])


def drop_the_nights_own_mean(proposal: Proposal) -> None:
    """A plain Avg that is the mean of its row's games is no entering average."""
    for place in () if "average" in proposal.chosen else proposal.places.get("average", ()):
        is_plain = re.fullmatch(AVERAGE, key(proposal.given[place]))
        if is_plain and proposal.evidence.is_mean(place, proposal.places["game"]):
            del proposal.places["average"]
            proposal.assumed.append(
                f"{proposal.listed([place])} is the mean of its row's games, so it is not taken "
                f"as an entering average; if it is one, add --role average={place + 1}"
            )


def is_game_number(cell: str) -> bool:
    return bool(re.fullmatch(GAME_NUMBER, whole_number(cell.strip())))


# Columns of balls: one in a cell, a frame's, or a whole game's.


def are_pins_standing(proposal: Proposal, balls: Iterable[int]) -> bool:
    """Some apps write each frame's pins felled, and then for each ball the pins left standing."""
    evidence, frames = proposal.evidence, proposal.like(NUMBERED_FRAME)
    has_frames = bool(frames) and all(map(evidence.holds_frames, frames[:-1]))
    return evidence.has_slashes(frames) or (has_frames and any(map(evidence.lists_pins, balls)))


def balls_in_columns(proposal: Proposal, layout: str | None) -> None:
    for role, pattern in BALL_PATTERNS.items():
        places = numbered(proposal.names, pattern)
        if role == "frame_ball" and not layout and are_pins_standing(proposal, places.values()):
            continue
        if len(places) < 2 or proposal.has_balls():
            continue
        first = [*places.values()][:2]
        is_totals = all(
            proposal.evidence.holds(n, partial(is_no_frame, rules=proposal.rules)) for n in first
        )
        if layout == "series" and not proposal.like("|".join(NUMBERED_GAME)):
            proposal.give("game", places.values())
        elif layout in (None, BALL_ROLES[role], "frame-rows"):
            proposal.give(role, places.values())
            if is_totals and not layout:
                doubt = f"{proposal.listed(first)} hold totals, and not balls"
                proposal.unsettled.append(f"{doubt}; if they are games, add --layout series")


def is_score_of_games(proposal: Proposal, place: int) -> bool:
    """Say whether a column is the score of whole games beside it, however low its numbers are."""
    games = proposal.like("|".join(GAME_NAMES))
    return place == proposal.first(TOTAL_NAMES) and any(map(proposal.evidence.holds_marks, games))


def ball_in_each_row(proposal: Proposal, layout: str | None) -> None:
    evidence, is_numbered = proposal.evidence, "frame_number" in proposal.places
    is_long = len(evidence.rows) > proposal.rules.frames
    if proposal.has_balls() or layout not in (None, *IN_TURNS):
        return
    for place in (proposal.first([name]) for name in TURN_NAMES):
        if place is None or not (is_numbered or is_long or layout):
            continue
        if not (is_numbered or layout) and is_score_of_games(proposal, place):
            continue
        if evidence.holds_balls(place) and layout != "frame-rows":
            proposal.give("ball", [place])
            proposal.give("ball_number", proposal.like(BALL)[:1])
            return
        if (is_numbered or layout) and evidence.holds_frames(place):
            proposal.give("frame", [place])
            return


def is_in_turns(proposal: Proposal, layout: str | None) -> bool:
    """Whether a row holds too few balls for a game, in a table long enough to hold one."""
    places, rules = proposal.places, proposal.rules
    balls, frames = len(places.get("ball", ())), len(places.get("frame", ()))
    if layout is not None or 1 in (balls, frames):
        return layout in (None, *IN_TURNS) and bool(balls or frames)
    is_long = "frame_number" in places or len(proposal.evidence.rows) >= rules.frames
    return is_long and 0 < balls <= max(ball_slots(rules)) < rules.frames


# Columns with a whole game in a cell, and the totals that are recorded beside games.


def games_in_cells(proposal: Proposal, layout: str | None) -> None:
    """Game may head a game's balls, its total or its number, and only the cells tell which."""
    evidence, named = proposal.evidence, proposal.like("|".join(GAME_NAMES))
    series = [] if "score" in proposal.places else series_of_games(proposal)
    if layout in (None, "game"):
        words = [n for n in named if not evidence.holds(n, is_game_number)]
        marks = [n for n in words if any(marks_in(c, proposal.rules) for c in evidence.cells(n))]
        proposal.give("game", [n for n in marks if proposal.names[n] == proposal.names[marks[0]]])
    if layout in (None, "series"):
        proposal.give("game", series)
    if layout in (None, "game") and "score" not in proposal.places:
        totals = [n for n in proposal.like("game") if evidence.holds_totals(n)]
        proposal.give("game", [n for n in totals if not evidence.counts(n)][:1])
        # Bad games are reported as such, and a column for balls may be blank in all the first rows.
        is_alone = layout or proposal.first(TOTAL_NAMES) is None
        counting = [n for n in named if {"1", "2"} <= set(map(key, evidence.cells(n)))]
        others = [n for n in named if n not in counting and (is_alone or not evidence.cells(n))]
        proposal.give("game", others[:1])


def series_of_games(proposal: Proposal) -> list[int]:
    """Such as Game 1 and Game 2; a heading that is repeated; or Scores, merged across its games."""
    keys, width = [key(name) for name in proposal.names], proposal.evidence.table.headed_width
    for pattern in NUMBERED_GAME:
        try:
            places = list(numbered(proposal.names, pattern).values())
        except InputError as twins:
            raise InputError(proposal.asking(str(twins), GAME_FLAG)) from None
        # A lone Game 1 beside a score may number the games instead.
        if places[1:] or (places and proposal.first(TOTAL_NAMES) is None):
            return places
        if places and proposal.evidence.holds_totals(places[0]):
            return places
    for name in [*MERGED_NAMES, "game", *TOTAL_NAMES]:
        if name in keys:
            covered = {name, ""} if name in MERGED_NAMES else {name}
            games = [*takewhile(lambda n: keys[n] in covered, range(keys.index(name), width))]  # noqa: B023
            if games[1:]:
                return (
                    games[:-1]
                    if games[2:] and proposal.evidence.is_sum(games[-1], games[:-1])
                    else games
                )
    return []


def recorded_score(proposal: Proposal) -> None:
    proposal.give("score", [proposal.first(TOTAL_NAMES)])
    running = numbered(proposal.names, RUNNING).values()
    proposal.give("running", running if len(running) == proposal.rules.frames else [])


def recorded_series(proposal: Proposal) -> None:
    evidence, places, games = proposal.evidence, proposal.places, proposal.places["game"]
    columns = list(numbered(proposal.names, HANDICAP_GAME).values())
    # Such columns may also hold each game's handicap alone.
    if len(columns) == len(games) and not most(
        a < b for a, b in evidence.numbers(columns[0], games[0])
    ):
        proposal.give("handicap_game", columns)
    sums = proposal.like("|".join([SCRATCH_SERIES, *TOTAL_NAMES]))
    if {"handicap", "handicap_game"} & places.keys():
        sums += proposal.like(HANDICAP_SERIES)
        sums += proposal.like("hs") if proposal.like("ss") else []  # alone, it is the high series
    for place in proposal.like(NO_HEADING):
        if any(
            most(evidence.fits(place, basis, places)) for basis in evidence.bases(place, places)
        ):
            sums.append(place)
    if "series" not in places and (odd := [n for n in sums if not evidence.bases(n, places)]):
        doubt = f"{proposal.listed(odd)} is not the sum of the games on most rows"
        flags = f"{GAME_FLAG} if a game is missing, or --role ignore=COLUMN if it is no series"
        proposal.unsettled.append(proposal.asking(doubt, flags))
    proposal.give("series", sums)
    if any(evidence.bases(n, places) == (Basis.HANDICAP_ONCE,) for n in places.get("series", ())):
        proposal.assumed.append("the handicap is for the whole series, as its sums show")
