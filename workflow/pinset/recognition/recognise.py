"""From a table's headings and first rows, and the user's choices, to its Reading.

Start at `recognise_games`. It has `propose` give roles to the columns that the user has left free,
by the steps that follow it: who and when, then columns of balls, then columns of totals.
"""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby, pairwise, takewhile

from pinset.bowling.notation import marks_in
from pinset.bowling.rules import Rules, ball_slots
from pinset.files.cells import is_date, whole_number
from pinset.files.errors import InputError
from pinset.files.names import (
    NO_HEADING,
    first_named,
    key,
    listed,
    made_room,
    named,
    numbered,
    own_places,
)
from pinset.files.roles import IGNORE, UNHEADED, Places, chosen_places, names_in
from pinset.files.table import Row, Table, TableKind
from pinset.options import GAME_LAYOUTS, Options
from pinset.recognition.evidence import ENOUGH_ROWS, Evidence
from pinset.recognition.headerless import guessed_headings
from pinset.recognition.headings import (
    ADDED,
    AVERAGE,
    BALL_ROLES,
    BOWLER_GAME_FLAG,
    ENTERING_AVERAGE,
    EXPECTED,
    FIRST_NAMES,
    FRAME_BALL,
    GAME_FLAG,
    GAME_NAMES,
    HANDICAP,
    HANDICAP_GAME,
    HANDICAP_SERIES,
    IN_TURNS,
    LAST_NAMES,
    LIKE_AN_AVERAGE,
    MERGED_NAMES,
    MORE_ADDED,
    NAMES,
    NO_AVERAGE,
    NUMBERED_BALL,
    NUMBERED_FRAME,
    NUMBERED_GAME,
    ONE_COLUMN,
    ROLES,
    ROW_ROLES,
    RUNNING,
    SCORE_FLAG,
    SCRATCH_SERIES,
    TEAM_NUMBERS,
    TOTAL_NAMES,
    TURN_NAMES,
    Basis,
    GameReading,
    ask_for,
    ask_for_roles,
    could_be_games,
    game_headings_in,
    is_settings,
    marks_in_row,
    number_in,
    numbered_runs,
    places_like,
    spelled_out,
)
from pinset.recognition.words import read_attendance, read_substitute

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
        self.doubts: list[str] = []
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

    def listed(self, places: Iterable[int]) -> str:
        """These columns' headings, for a message."""
        return listed(self.given[place] for place in places)

    def refusal(self, doubt: str, flags: str) -> InputError:
        return InputError(f"{doubt}. {ask_for(flags, self.given, self.evidence.table.sample)}")


def games_kind(options: Options) -> TableKind:
    rules = options.rules
    return TableKind(
        header=partial(game_headings_in, rules=rules),
        data=partial(marks_in_row, rules=rules),
        resembles=partial(could_be_games, rules=rules),
        is_title=is_settings,
        expected=EXPECTED,
        advice=ask_for_roles,
        wanted=[*filter(None, [options.column]), *names_in(options.roles)],
        forced=bool(options.layout or options.roles),
        keeps_any_header=bool(options.roles),
        worksheet="Scores",
    )


def recognise_games(table: Table, options: Options) -> tuple[Table, GameReading]:
    """The table less pinset's own added columns, and its reading."""
    rules, wanted = options.rules, options.layout
    if wanted is not None and wanted not in GAME_LAYOUTS:
        raise InputError(f"no layout is named {wanted!r}; choose from {', '.join(GAME_LAYOUTS)}")
    if own := own_places(table.names, ADDED, MORE_ADDED):
        table = table.without(own)
    check_names_above_games(table, rules)
    evidence = Evidence(table, rules)
    names = made_room(table.names if table.header else headerless_names(evidence, options), ADDED)
    proposal = Proposal(evidence, names, users_choice(options, names))
    propose(proposal, wanted)
    layout = layout_found(proposal, wanted)
    if layout is None:
        expected = f"{GAME_LAYOUTS[wanted]} (--layout {wanted})" if wanted else EXPECTED
        advice = ask_for_roles([Row(0, 0, names), *table.sample])
        raise InputError(f"found no games in these columns; expected {expected}. {advice}")
    reading = reading_of(proposal, layout, options)
    check_roles_are_used(reading, proposal.chosen, rules)
    return table, reading


def reading_of(proposal: Proposal, layout: str, options: Options) -> GameReading:
    evidence, places, header = proposal.evidence, proposal.places, proposal.evidence.table.header
    games = places.get("game") or places.get("bowler_game", ())
    has_several = layout in ("series", "bowlers")
    mostly_totals = bool(games) and not any(map(evidence.has_games, games))
    mostly_totals = mostly_totals and (has_several or evidence.holds_totals(games[0]))
    series = places.get("series", ()) if games else ()
    return GameReading(
        header_line=header.line if header else None,
        layout=layout,
        description=described(layout, proposal, mostly_totals),
        names=tuple(proposal.given),
        places=places,
        doubts=tuple(proposal.doubts),
        headings=tuple(header.cells) if header else (),
        frame_sizes=frame_sizes(proposal),
        mostly_totals=mostly_totals,
        mixes_totals=has_several or "game" in (options.roles or {}),
        slashes=evidence.has_slashes(places.get("frame", ())),
        bases=tuple(evidence.bases(place, places) or (Basis.SCRATCH,) for place in series),
        maybe_averages=maybe_averages(proposal),
    )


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


def described(layout: str, proposal: Proposal, mostly_totals: bool) -> str:
    def names(role: str) -> str:
        return proposal.listed(proposal.places[role])

    description = f"{layout} ({GAME_LAYOUTS[layout]})"
    if layout == "game":
        description += f", {'totals' if mostly_totals else 'games'} in {names('game')}"
    if layout == "series" and not proposal.evidence.table.header:
        columns = ",".join(str(place + 1) for place in proposal.places["game"])
        description += f", no header, so read as --role game={columns}"
    if "score" in proposal.places:
        description += f", totals in {names('score')}"
    return description


# What the user has said.


def users_choice(options: Options, names: Sequence[str]) -> Places:
    """The roles that `--role`, `--by` and `--column` give."""
    chosen = chosen_places(options.roles, names, ROLES)

    def short_for(role: str, flag: str, name: str) -> None:
        places = (named(names, name),)
        if chosen.setdefault(role, places) != places:
            raise InputError(f"{flag} and --role {role}= name different columns; give only one")

    if options.by:
        short_for("bowler", "--by", options.by)
    if options.column:
        if options.layout not in (None, "game", "totals"):
            layout = options.layout
            raise InputError(f"--column goes with the layouts game and totals, not {layout}")
        short_for("score" if options.layout == "totals" else "game", "--column", options.column)
    for role in ONE_COLUMN:
        if len(chosen.get(role, ())) > 1:
            raise InputError(f"the role {role} takes one column; for several games, use game")
    if len(kinds := sorted(chosen.keys() & GAME_ROLES - {"score"})) > 1:
        raise InputError(f"the roles {' and '.join(kinds)} do not go together; choose one")
    return chosen


def check_roles_are_used(reading: GameReading, chosen: Places, rules: Rules) -> None:
    """A role that a layout ignored would let the user believe that its column was checked."""
    layout, games = reading.layout, reading.places.get("game", ())
    has_one_game = reading.games_a_row == 1 and not reading.mostly_totals
    is_used = {
        "score": has_one_game,
        "running": has_one_game,
        "series": bool(games),
        "frame_number": layout in IN_TURNS,
    }
    if layout == "bowlers":
        is_used = {role: role in (*ROW_ROLES, "bowler_game", IGNORE) for role in chosen}
    for role in chosen:
        if not is_used.get(role, True):
            raise InputError(f"the role {role} has no use in the layout {reading.description}")
    if len(reading.places.get("handicap_game", ())) not in (0, max(1, len(games))):
        raise InputError("the role handicap_game takes one column for each game")
    running = len(chosen.get("running", ()))
    if layout in IN_TURNS and running > 1:
        raise InputError(f"the role running takes one column where there is {GAME_LAYOUTS[layout]}")
    if layout not in IN_TURNS and running not in (0, rules.frames):
        raise InputError(f"the role running takes {rules.frames} columns, one for each frame")


def headerless_names(evidence: Evidence, options: Options) -> list[str]:
    """The guess leaves alone the columns that the user has given a role by number."""
    roles, width = options.roles or {}, evidence.table.width
    by_number = {role: text for role, text in roles.items() if not names_in({role: text})}
    chosen = chosen_places(by_number, [f"column_{n + 1}" for n in range(width)], ROLES)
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


# Shapes that no role can read.


def check_names_above_games(table: Table, rules: Rules) -> None:
    is_game = [marks_in(" ".join(row.cells), rules) >= rules.frames for row in table.sample]
    names = [row for row, game in zip(table.sample, is_game, strict=True) if not game]
    alternates = len(is_game) > 2 and all(a != b for a, b in pairwise(is_game))
    if not table.header and alternates and all(row.filled == 1 for row in names):
        raise InputError(
            f"{table.where_is(names[0].line)} looks like a name on the line above its game, which "
            "pinset does not read. Put each name and its game on one line, with a comma between"
        )


def check_tables_side_by_side(proposal: Proposal) -> None:
    """The bowler's heading and the one after it come twice, over different names."""
    keys, column = [key(name) for name in proposal.given], proposal.evidence.table.column
    for first, second in pairwise(places_like(proposal.given, "|".join(NAMES["bowler"]))):
        if keys[first : first + 2] == keys[second : second + 2] and column(first) != column(second):
            raise InputError(
                f"columns {first + 1} and {second + 1} both hold bowlers, so these are tables side "
                "by side, which pinset does not read. Put one below the other"
            )


# Proposing a role for each column that is still free.


def propose(proposal: Proposal, layout: str | None) -> None:
    """The first layout that fits is used."""
    games_chosen = bool(GAME_ROLES & proposal.places.keys())
    if not games_chosen:
        check_tables_side_by_side(proposal)
    people_and_times(proposal)
    if "bowler_game" in proposal.places or layout == "bowlers":
        propose_bowlers(proposal)
        the_rest(proposal, games_chosen=games_chosen)
        return
    balls_in_columns(proposal, layout)
    ball_in_each_row(proposal, layout)
    if not proposal.has_balls():
        propose_games(proposal, layout)
    if len(proposal.places.get("game", ())) > 1:
        recorded_series(proposal)
        drop_the_nights_own_mean(proposal)
    elif not is_in_turns(proposal, layout):
        propose_score(proposal, layout)
    if not games_chosen and not BALL_ROLES.keys() & proposal.places.keys():
        check_games_left_out(proposal)
    the_rest(proposal, games_chosen=games_chosen)


def propose_games(proposal: Proposal, layout: str | None) -> None:
    """For a table whose cells hold whole games, as their balls or their totals."""
    series = numbered_games(proposal)
    series = series or games_under_one_heading(proposal)
    has_score = "score" in proposal.places
    has_total = has_score or proposal.first(TOTAL_NAMES) is not None
    if layout in (None, "game"):
        game_in_a_cell(proposal, alone=layout == "game" or not (has_total or series))
    if layout in (None, "series") and not has_score:
        proposal.give("game", series)
        games_in_other_words(proposal)
        games_in_a_sum(proposal)


def propose_score(proposal: Proposal, layout: str | None) -> None:
    """For a table with one game in each row."""
    games = proposal.places.get("game", ())
    is_total = bool(games) and proposal.evidence.holds_totals(games[0])
    if is_total or not games:
        game_beside_its_handicap(proposal)
    if not is_total:
        recorded_score(proposal)
    if layout is None and not proposal.has_balls() and "score" in proposal.places:
        late_games(proposal)


def propose_bowlers(proposal: Proposal) -> None:
    """For a table with a column for each bowler, which only the user can say that it is."""
    header, games = proposal.evidence.table.header, proposal.places.get("bowler_game")
    if not games:
        raise proposal.refusal("no column is known to be a bowler's", BOWLER_GAME_FLAG)
    if not header:
        raise InputError("found no header; give --role bowler_game= the bowlers' headings by name")
    for place in games:
        if not header.cells[place].strip():
            raise InputError(f"column {place + 1} needs its bowler's name as a heading")
    for role in proposal.places.keys() - {*ROW_ROLES, *proposal.chosen}:
        del proposal.places[role]


# Who and when, and what else a row says of its games.


def people_and_times(proposal: Proposal) -> None:
    if (last := proposal.first(LAST_NAMES)) is not None:
        first = proposal.first(FIRST_NAMES)
        if (
            first is not None
            and proposal.first(["bowler", "bowlername", "player", "playername"]) is None
        ):
            proposal.give("bowler", [first, last])
    opponent = proposal.first(NAMES["opponent"])
    if opponent is not None and proposal.evidence.holds_numbers(opponent):
        proposal.give("team", [proposal.first(TEAM_NUMBERS)])  # or no opponent would be a team
    for role, keys in NAMES.items():
        place = proposal.first(keys)
        if place is not None and suits(proposal, role, place):
            proposal.give(role, [place])
    proposal.give("average", [*proposal.like(ENTERING_AVERAGE), *proposal.like(AVERAGE)][:1])
    handicaps = proposal.like(f"[0-9_]*{HANDICAP}")
    proposal.give("handicap", handicaps[:1])
    proposal.give(
        "date", [n for n in proposal.like(NO_HEADING) if proposal.evidence.holds(n, is_date)][:1]
    )
    if proposal.evidence.table.header and proposal.like(NO_HEADING)[:1] == [0]:
        proposal.give("bowler", [0] if proposal.evidence.holds_text(0) else [])


def suits(proposal: Proposal, role: str, place: int) -> bool:
    """Whether a column's cells bear out its heading."""
    evidence = proposal.evidence
    cells = evidence.cells(place)
    match role:
        case "absent" | "present":
            says = {read_attendance(cell, yes_is_absent=True) for cell in cells}
            return says != {None} and (role == "absent" or bool(cells))
        case "substitute":
            return set(map(read_substitute, cells)) != {None}
        case "position":  # with no teams, it is where a bowler finished
            return "team" in proposal.places and not evidence.holds_text(place)
        case "game_number":
            return key(proposal.names[place]) != "gm" or not evidence.holds_totals(place)
        case "frame_number":
            return evidence.holds_numbers(place)
    return True


def drop_the_nights_own_mean(proposal: Proposal) -> None:
    """A plain Avg that is the mean of its row's games is no entering average."""
    if "average" not in proposal.places or "average" in proposal.chosen:
        return
    evidence, (place,) = proposal.evidence, proposal.places["average"]
    is_plain = re.fullmatch(AVERAGE, key(proposal.given[place]))
    if is_plain and evidence.is_mean(place, proposal.places["game"]):
        del proposal.places["average"]
        if len(evidence.cells(place)) < ENOUGH_ROWS:
            proposal.doubts.append(
                f"{proposal.listed([place])} is the mean of its row's games, so it is not taken "
                f"as an entering average; if it is one, add --role average={place + 1}"
            )


def maybe_averages(proposal: Proposal) -> tuple[str, ...]:
    """The columns left out that could hold an entering average, by heading or else by figures."""
    evidence, found = proposal.evidence, []
    roles = (proposal.places | proposal.chosen).items()
    used = {place for role, places in roles if role != UNHEADED for place in places}
    for place, heading in enumerate(proposal.given):
        if place in used:
            continue
        if re.fullmatch(LIKE_AN_AVERAGE, key(heading)):
            could_be = evidence.holds_averages(place) or not evidence.cells(place)
        else:
            is_unknown = not re.fullmatch(NO_AVERAGE, key(heading))
            is_wanted = "average" not in proposal.places
            could_be = is_unknown and is_wanted and evidence.holds_averages(place)
        if could_be:
            found.append(heading.strip() or f"column {place + 1}")
    return tuple(found)


def the_rest(proposal: Proposal, *, games_chosen: bool) -> None:
    """A `Game` that only numbers the games, and the columns that nothing explains."""
    evidence = proposal.evidence
    proposal.give(
        "game_number", [n for n in proposal.like("game") if evidence.holds(n, is_game_number)]
    )
    is_settled = games_chosen and not evidence.table.header
    unheaded = [
        place
        for place in proposal.like(NO_HEADING)
        if not (evidence.cells(place) and (is_settled or evidence.is_counter(place)))
    ]
    proposal.give(UNHEADED, unheaded)
    proposal.places.pop(IGNORE, None)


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
        is_allowed = layout in (None, BALL_ROLES[role], "frame-rows")
        if len(places) > 1 and is_allowed and not proposal.has_balls():
            are_games = (
                all(map(proposal.evidence.holds_large_totals, places.values())) and not layout
            )
            proposal.give("game" if are_games else role, places.values())


def ball_in_each_row(proposal: Proposal, layout: str | None) -> None:
    evidence, is_numbered = proposal.evidence, "frame_number" in proposal.places
    is_long = len(evidence.rows) > proposal.rules.frames
    if proposal.has_balls() or layout not in (None, *IN_TURNS):
        return
    for place in (proposal.first([name]) for name in TURN_NAMES):
        if place is None or not (is_numbered or is_long or layout):
            continue
        if evidence.holds_balls(place) and layout != "frame-rows":
            proposal.give("ball", [place])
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


def game_in_a_cell(proposal: Proposal, alone: bool) -> None:
    """`alone` if nothing else could be read."""
    evidence, named = proposal.evidence, proposal.like("|".join(GAME_NAMES))
    numbers = [n for n in named if evidence.holds(n, is_game_number)]
    others = [place for place in named if place not in numbers]
    games = [n for n in others if any(marks_in(c, proposal.rules) for c in evidence.cells(n))]
    if len(games) > 1 and len({key(proposal.names[place]) for place in games}) > 1:
        both = proposal.listed(games)
        raise proposal.refusal(f"more than one column holds games ({both})", GAME_FLAG)
    if "score" in proposal.chosen:  # the user has said where the totals are
        games = [place for place in games if not evidence.holds_totals(place)]
    if games:
        proposal.give("game", games)
    elif alone:
        # Bad games are reported as such, but a column that counts 1, 2 … is not of games.
        counting = [n for n in numbers if {"1", "2"} <= set(map(key, evidence.cells(n)))]
        uncounted = [place for place in others + numbers if place not in counting]
        totals = [place for place in uncounted if evidence.holds_totals(place)]
        proposal.give(
            "game", [n for n in totals if key(proposal.names[n]) == "game"] or uncounted[:1]
        )


def late_games(proposal: Proposal) -> None:
    """A column for balls may be blank in all the first rows."""
    named = proposal.like("|".join(GAME_NAMES))
    proposal.give("game", [place for place in named if not proposal.evidence.cells(place)][:1])


def check_sequence(names: Sequence[str], numbers: Sequence[int], what: str) -> None:
    """No numbered column may be missing: later balls would slide into its place."""
    for expected, number in enumerate(numbers, min(numbers[0], 1)):
        if number != expected:
            raise InputError(f"there is no column for {what} {expected}; found {listed(names)}")


def frame_sizes(proposal: Proposal) -> tuple[int, ...]:
    """How many `frame_ball` columns each frame has. Numbered headings must have no gap."""
    rules, chosen = proposal.rules, proposal.chosen
    spelled = spelled_out(proposal.given, rules)
    for role in BALL_ROLES.keys() & proposal.places.keys() - chosen.keys():
        names = [spelled[place] for place in proposal.places[role]]
        numbers = list(numbered(names, BALL_PATTERNS[role]))
        if role == "frame_ball":
            frames = {n: [b for _, b in balls] for n, balls in groupby(numbers, lambda n: n[0])}
            check_sequence(names, list(frames), "frame")
            for frame, balls in frames.items():
                check_sequence(names, balls, f"frame {frame}, ball")
            return tuple(map(len, frames.values()))
        if numbers:
            check_sequence(names, [number for (number,) in numbers], role)
    slots = ball_slots(rules)
    is_even = len(chosen.get("frame_ball", ())) == rules.frames * slots[-1]
    return tuple([slots[-1]] * rules.frames if is_even else slots)


# Columns of totals: of games, of a series, and with a handicap.


def numbered_games(proposal: Proposal) -> list[int]:
    """Such as Game 1 and Game 2. A lone Game 1 beside a score may number the games instead."""
    has_total = proposal.first(TOTAL_NAMES) is not None
    for pattern in NUMBERED_GAME:
        try:
            places = list(numbered(proposal.names, pattern).values())
        except InputError:
            twins = proposal.listed(proposal.like(pattern))
            raise proposal.refusal(f"two columns mean the same game ({twins})", GAME_FLAG) from None
        if places and (places[1:] or not has_total or proposal.evidence.holds_totals(places[0])):
            return places
    return []


def games_under_one_heading(proposal: Proposal) -> list[int]:
    """A heading that is repeated, or merged across its games."""
    evidence = proposal.evidence
    for name in [*MERGED_NAMES, "game", *TOTAL_NAMES]:
        first = proposal.first([name])
        if first is None or not evidence.holds_totals(first):
            continue
        rest = [place for place in continuation(proposal, first) if not evidence.holds_text(place)]
        games = [first, *rest]
        if len(rest) > 1 and evidence.is_sum(games[-1], games[:-1]):
            games.pop()
        is_merged = name in MERGED_NAMES or len(rest) > 1
        if rest and (is_merged or proposal.names[rest[0]].strip()):
            return games
    return []


def continuation(proposal: Proposal, first: int) -> list[int]:
    """The columns straight after this one whose headings are blank, or the same as its own."""
    keys = [key(name) for name in proposal.names]
    after = range(first + 1, proposal.evidence.table.headed_width)
    return list(takewhile(lambda place: keys[place] in ("", keys[first]), after))


def games_in_other_words(proposal: Proposal) -> None:
    """Totals under Spiel 1, Spiel 2 … are games if a column adds them up, and else a doubt."""
    evidence = proposal.evidence
    sums = proposal.like("|".join([SCRATCH_SERIES, *TOTAL_NAMES]))
    for run in numbered_runs(proposal.names):
        if proposal.has_balls() or not all(map(evidence.holds_large_totals, run)):
            continue
        as_games = proposal.places | {"game": tuple(run)}
        if any(evidence.is_series(total, as_games) for total in sums):
            proposal.give("game", run)
        elif sums and len(run) != proposal.rules.frames:  # that many are running totals
            raise proposal.refusal(
                f"{proposal.listed(run)} could be games, but {proposal.listed(sums[:1])} is not "
                "their sum",
                f"{GAME_FLAG}, or if a row is one game {SCORE_FLAG}",
            )


def games_in_a_sum(proposal: Proposal) -> None:
    """Arithmetic shows which columns are games, whatever their headings."""
    sums = [*proposal.places.get("series", ()), *proposal.like(SCRATCH_SERIES)]
    for total in [*sums, proposal.first(TOTAL_NAMES)]:
        if total is None or proposal.has_balls():
            continue
        parts = proposal.evidence.parts_of(total, proposal.free())
        scores = [n for n in parts if key(proposal.names[n]) in ("game", *TOTAL_NAMES)]
        if len(parts) == 2 and len(scores) == 1:  # the other is a handicap by another name
            proposal.give("handicap", [place for place in parts if place not in scores])
        elif parts:
            proposal.give("game", parts)
            proposal.give("series", [total])


def game_beside_its_handicap(proposal: Proposal) -> None:
    """A column that is another and the handicap is not the game; that other is."""
    handicap = proposal.places.get("handicap", ())
    columns = [n for n in proposal.free() if handicap and proposal.evidence.holds_totals(n)]
    likely = proposal.like("|".join(["game", *TOTAL_NAMES]))
    for game in [*proposal.places.get("score", ()), *proposal.places.get("game", ()), *columns]:
        for total in columns:
            is_likely = game not in columns or game in likely or total in likely
            if is_likely and total != game and proposal.evidence.is_sum(total, [game, *handicap]):
                proposal.give("handicap_game", [total])
                proposal.give("score", [game] if game in columns else [])
                return


def recorded_score(proposal: Proposal) -> None:
    if not proposal.has_balls() and "score" not in proposal.places:
        check_rival_scores(proposal)
    proposal.give("score", [proposal.first(TOTAL_NAMES)])
    running = numbered(proposal.names, RUNNING).values()
    proposal.give("running", running if len(running) == proposal.rules.frames else [])


def check_rival_scores(proposal: Proposal) -> None:
    evidence = proposal.evidence
    total, game = proposal.first(TOTAL_NAMES), proposal.first(["game"])
    if total is None or game is None or evidence.is_sum(total, [game]):
        return
    if evidence.holds_totals(game) and not evidence.counts(game):
        both = proposal.listed([game, total])
        raise proposal.refusal(f"two columns could hold the score ({both}), and differ", SCORE_FLAG)


def recorded_series(proposal: Proposal) -> None:
    evidence, games = proposal.evidence, proposal.places["game"]
    columns = list(numbered(proposal.names, HANDICAP_GAME).values())
    if len(columns) == len(games):
        rows = evidence.numbers(columns[0], games[0])
        are_games = not rows or 2 * sum(more >= game for more, game in rows) > len(rows)
        proposal.give("handicap_game", columns if are_games else [])
    named = proposal.like("|".join([SCRATCH_SERIES, *TOTAL_NAMES]))
    others = [*proposal.like(HANDICAP_SERIES), *proposal.like(NO_HEADING)]
    sums = [n for n in named if not evidence.holds_text(n) and evidence.bases(n, proposal.places)]
    for place in others:
        bases = evidence.bases(place, proposal.places)
        if any(any(evidence.fits(place, basis, proposal.places)) for basis in bases):
            sums.append(place)
    if named and not sums and "series" not in proposal.places:
        proposal.doubts.append(
            f"{proposal.listed(named[:1])} is not the sum of the games on most rows, so it "
            f"is not checked; --role series={named[0] + 1} would check it"
        )
    proposal.give("series", sums)


def check_games_left_out(proposal: Proposal) -> None:
    """A column of totals is not the user's own if its heading is a game's, repeated or misspelt."""
    games = proposal.places.get("game") or proposal.places.get("score", ())
    taken = {key(proposal.given[place]) for place in games} - {""}
    numbers = {number_in(name) for name in taken}
    missing = set(range(1, len(games) + 2)) - numbers if None not in numbers else set()
    left_out = []
    for place in proposal.free():
        name, is_beside = key(proposal.given[place]), place - 1 in games or place + 1 in games
        is_like_a_game = name in taken or (is_beside and number_in(name) in missing)
        if is_like_a_game and proposal.evidence.holds_large_totals(place):
            left_out.append(place)
    if left_out and not any(proposal.evidence.is_sum(left_out[0], [game]) for game in games):
        column = f"column {left_out[0] + 1} ({proposal.listed(left_out[:1])})"
        raise proposal.refusal(f"{column} could hold games too", GAME_FLAG)
