"""From a table's headings and first rows, and the user's choices, to its Reading.

Start at `recognise_games`. It has `propose` give roles to the columns that the user has left free,
by the steps that follow it: who and when, then columns of balls, then columns of totals.
Where the headings fall short, `put_to_the_proof` lets the cells prove a reading.
"""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import dropwhile, groupby, pairwise, takewhile

from pinset.bowling.notation import marks_in
from pinset.bowling.rules import Rules, ball_slots
from pinset.bowling.tape import SPARE
from pinset.files.cells import is_date, whole_number
from pinset.files.errors import InputError, counted
from pinset.files.names import (
    NO_HEADING,
    first_named,
    key,
    listed,
    made_room,
    numbered,
    own_places,
)
from pinset.files.roles import IGNORE, UNHEADED, Places, chosen_places, names_in
from pinset.files.table import Table, TableKind, start_of, table_from
from pinset.options import GAME_LAYOUTS, Options
from pinset.recognition.evidence import Evidence, most
from pinset.recognition.headerless import guessed_headings
from pinset.recognition.headings import (
    ADDED,
    AVERAGE,
    BALL,
    BALL_ROLES,
    BOWLER_GAME_FLAG,
    ENTERING_AVERAGE,
    EXPECTED,
    FRAME_BALL,
    GAME_FLAG,
    GAME_NAMES,
    HANDICAP,
    HANDICAP_GAME,
    HANDICAP_SERIES,
    IN_A_LINE_UP,
    IN_TURNS,
    LEAGUE,
    MERGED_NAMES,
    MORE_ADDED,
    NAMES,
    NUMBERED_BALL,
    NUMBERED_FRAME,
    NUMBERED_GAME,
    ONE_COLUMN,
    OTHER_FIGURES,
    PINS_IN_A_LINE_UP,
    ROLES,
    ROW_ROLES,
    RUNNING,
    SCRATCH_SERIES,
    TEAM_NUMBERS,
    TOTAL_NAMES,
    TURN_NAMES,
    Basis,
    GameReading,
    ask_for,
    could_be_games,
    game_headings_in,
    is_no_frame,
    is_setting,
    marks_in_row,
    name_places,
    places_like,
    spelled_out,
)
from pinset.recognition.proof import Search
from pinset.recognition.ragged import with_totals_lined_up
from pinset.recognition.trial import Candidate, Trial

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

    def listed(self, places: Iterable[int]) -> str:
        """These columns' headings, for a message."""
        return listed(self.given[place] for place in places)

    def asking(self, doubt: str, flags: str) -> str:
        return f"{doubt}. {ask_for(flags, self.given, self.evidence.table.sample)}"


def games_kind(options: Options) -> TableKind:
    rules = options.rules
    column = names_in({"game": [options.column]}) if options.column else []
    return TableKind(
        header=partial(game_headings_in, rules=rules),
        data=partial(marks_in_row, rules=rules),
        resembles=partial(could_be_games, rules=rules),
        is_title=is_setting,
        expected=EXPECTED,
        wanted=[*column, *names_in(options.roles)],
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
    table = with_totals_lined_up(table, rules)
    evidence = Evidence(table, rules)
    proposal = proposal_for(evidence, options)
    games_chosen = bool(GAME_ROLES & proposal.chosen.keys())
    if not games_chosen:
        check_tables_side_by_side(proposal)
    check_one_bowler_in_a_row(proposal)
    if wanted is None and not games_chosen:
        proposal, wanted = put_to_the_proof(proposal, options)
    else:
        propose(proposal, wanted)
    layout = layout_found(proposal, wanted)
    if layout is None:
        raise no_games(proposal, options)
    drop_unused_roles(proposal, layout)
    return table, reading_of(proposal, layout, options)


def proposal_for(evidence: Evidence, options: Options) -> Proposal:
    """Begin a proposal with the roles that the user has given."""
    table = evidence.table
    names = made_room(table.names if table.header else headerless_names(evidence, options), ADDED)
    return Proposal(evidence, names, users_choice(options, names))


def no_games(proposal: Proposal, options: Options) -> InputError:
    """Return the refusal of a table in which no column is known to hold games."""
    evidence, wanted = proposal.evidence, options.layout
    if wanted:
        seen = f"found no games in the layout {wanted} ({GAME_LAYOUTS[wanted]})"
        return InputError(proposal.asking(seen, GAME_FLAG))
    if reads_with_spaces(evidence.table, options):
        return InputError(
            "found no games, but spaces seem to part the cells; add --separator space"
        )
    flags = f"--role bowler=COLUMN {GAME_FLAG}"
    totals = [place for place in proposal.free() if evidence.holds_totals(place)]
    if not totals:
        return InputError(proposal.asking("found no games in these columns", flags))
    if len(totals) > 1 and "bowler" not in proposal.places:
        flags += f", or if each bowler has a column {BOWLER_GAME_FLAG}"
    seen = f"found no games, as no heading says that {proposal.listed(totals)} holds scores"
    return InputError(proposal.asking(seen, flags))


def reads_with_spaces(table: Table, options: Options) -> bool:
    """Say whether a table of one column would have games if spaces parted its cells."""
    rows = [row for row in [*table.above, table.header, *table.sample] if row]
    rows = [row._replace(cells=row.text.split()) for row in rows]
    if table.width > 1 or not most(len(row.cells) > 1 for row in rows):
        return False
    start, width = start_of(rows, games_kind(options)), max(len(row.cells) for row in rows)
    try:
        recognise_games(
            table_from(start, width, len(rows), table.loaders, table.numbering), options
        )
    except InputError:
        return False
    return True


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
        assumed=tuple(proposal.assumed),
        data=next(
            places[role]
            for role in (*BALL_ROLES, "bowler_game", "game", "score", "running")
            if role in places
        ),
        unsettled=(*proposal.unsettled, *unread_games(proposal)),
        headings=tuple(header.cells) if header else (),
        frame_sizes=frame_sizes(proposal),
        mostly_totals=mostly_totals,
        mixes_totals=has_several or "game" in (options.roles or {}),
        slashes=evidence.has_slashes(places.get("frame", ())),
        bases=tuple(evidence.bases(place, places) or (Basis.SCRATCH,) for place in series),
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


# Where the headings fall short, the rules may prove a reading.


def put_to_the_proof(proposal: Proposal, options: Options) -> tuple[Proposal, str | None]:
    """Propose roles by the headings, unless the cells prove a better reading.

    Returns the proposal, and the layout if one was proved.
    """
    evidence, refusal = proposal.evidence, None
    try:
        propose(proposal, None)
    except InputError as error:
        refusal = error
    headed = None if refusal else candidate_of(proposal)
    search = search_beside(proposal)
    unread = [
        place
        for place in (*search.like_balls, *search.like_games)
        if evidence.cells(place) and not (headed and place in headed.columns)
    ]
    trial = search.tried(headed) if headed else None
    trials = rival_trials(search, trial, proposal)
    if proved := search.proved(trials):
        best, *rivals = (each.candidate for each in proved)
        if rivals:
            ways = " or ".join(flags_for(candidate) for candidate in (best, rivals[0]))
            seen = f"the games under {proposal.listed(best.columns)} are not the only reading"
            raise InputError(f"{seen}, and the scores differ. Say which is meant, with {ways}")
        best = Candidate(best.layout, search.only_name(best) | best.places)
        return proved_proposal(proposal, best, options), best.layout
    if refusal:
        raise refusal
    if not (trial and trial.complete):
        check_no_balls_are_left(proposal, search, unread, trials)
    return proposal, None


def candidate_of(proposal: Proposal) -> Candidate | None:
    """Return how a proposal reads balls; None if it has no games, or only totals."""
    layout, places = layout_found(proposal, None), proposal.places
    if layout is None or not proposal.has_balls():
        return None
    candidate = Candidate(layout, places)
    if candidate.role == "game" and proposal.evidence.holds_totals(candidate.columns[0]):
        return candidate if proposal.evidence.has_games(candidate.columns[0]) else None
    return candidate


def search_beside(proposal: Proposal) -> Search:
    """Begin a search of every column but those that say who, when and the like."""
    about_games = {*GAME_ROLES, "series", "running", "handicap_game", UNHEADED}
    known = {
        role: places
        for role, places in proposal.places.items()
        if role not in about_games or role in proposal.chosen
    }
    for place in places_like(proposal.given, "game") if proposal.evidence.table.header else []:
        if proposal.evidence.holds(place, is_game_number):
            known.setdefault("game_number", (place,))
    taken = {place for places in known.values() for place in places}
    free = [place for place in range(len(proposal.given)) if place not in taken]
    return Search(proposal.evidence, free, known)


def rival_trials(search: Search, headed: Trial | None, proposal: Proposal) -> list[Trial]:
    """Return the trials that may take the place of `headed`, the reading by the headings."""
    if headed is None:
        return search.trials(in_turns=len(proposal.places.get("game", ())) < 2)
    role, columns = headed.candidate.role, headed.candidate.columns
    runs_past_header = columns[-1] + 1 == search.table.headed_width < search.table.width
    if role == "game" and (headed.complete or runs_past_header):
        return []
    # Ball may head each ball's number, and 1, 2, 1, 2 … makes legal games.
    is_doubtful = headed.candidate.layout == "ball-rows" and headed.chance() == 1
    if len(headed.complete) == len(headed.games) > 0 and not is_doubtful:
        return []
    if role == "game" or len(columns) == 1:
        trials = search.trials(in_turns=True)
    else:
        # No ball may be dropped, or an overlong game would pass. With no header, an id may be.
        if not search.table.header:
            columns = tuple(dropwhile(search.evidence.numbers_rows, columns))
        trials = search.trials(in_turns=headed.candidate.layout in IN_TURNS or not headed.complete)
        trials = [trial for trial in trials if set(columns) <= set(trial.candidate.columns)]
        # The layout of numbered balls settles each row's filler for itself.
        as_grid = Candidate("frame-balls", {"frame_ball": headed.candidate.columns})
        trials = [trial for trial in trials if trial.candidate != as_grid]
    return [trial for trial in trials if is_doubtful or trial.complete_rows > headed.complete_rows]


def roles_by_number(places: Places) -> dict[str, list[str]]:
    return {role: [str(place + 1) for place in columns] for role, columns in places.items()}


def flags_for(candidate: Candidate) -> str:
    """Return the flags with which a user asks for this reading."""
    roles = roles_by_number(candidate.places)
    return " ".join(f"--role {role}={','.join(columns)}" for role, columns in roles.items())


def proved_proposal(headed: Proposal, proved: Candidate, options: Options) -> Proposal:
    """Propose roles as if the user had named the proved columns, and say so in the ledger."""
    roles = {**(options.roles or {}), **roles_by_number(proved.places)}
    proposal = proposal_for(headed.evidence, replace(options, roles=roles))
    propose(proposal, proved.layout)
    taken = "; ".join(
        f"{listed((proposal.given[place] for place in places), most=3)} as {role}"
        for role, places in proved.places.items()
    )
    proposal.assumed.append(f"took {taken}, since the first rows then make complete games")
    return proposal


def check_no_balls_are_left(
    proposal: Proposal, search: Search, unread: Sequence[int], trials: Sequence[Trial]
) -> None:
    """Refuse a reading that finishes no game with balls, and leaves columns of balls unread."""
    evidence, places = proposal.evidence, proposal.places
    unread = [place for place in unread if place in search.like_balls]
    unread = sorted(set(unread) - set(places_like(proposal.given, OTHER_FIGURES)))
    has_spares = any(search.has_marks(place, SPARE) for place in unread)
    games = places.get("game", ())
    is_game_numbers = len(games) == 1 and not evidence.holds_totals(games[0])
    is_game_numbers = is_game_numbers and evidence.holds(games[0], is_game_number)
    is_wrong = (
        (len(unread) > 1 and has_spares)
        or (is_game_numbers and any(place < evidence.table.headed_width for place in unread))
        or ("frame_number" in places and len(unread) > 1 and not BALL_ROLES.keys() & places.keys())
    )
    if not is_wrong and layout_found(proposal, None):
        return
    # Advice is tried first: under it, the first rows have marks, and not one problem.
    legal = [t for t in trials if t.games and not t.faults and t.chance() == 0]
    if legal:
        best = max(legal, key=lambda trial: len(trial.candidate.columns)).candidate
        raise InputError(
            f"there are balls under {proposal.listed(best.columns)}, but too few complete games "
            f"to be sure of them. If those are the games, add {flags_for(best)}"
        )
    if is_wrong:
        seen = f"there seem to be balls under {proposal.listed(unread)}, but no complete games"
        flags = "--role ball=COLUMN,... or --role frame=COLUMN,..., or --role ignore=COLUMN"
        raise InputError(proposal.asking(seen, flags))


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


def drop_unused_roles(proposal: Proposal, layout: str) -> None:
    """A role that the layout ignored would let the user believe that its column was checked."""
    places, frames, games = proposal.places, proposal.rules.frames, proposal.places.get("game", ())
    has_one_game = not games[1:] and not any(map(proposal.evidence.holds_totals, games))
    unused = set() if has_one_game else {"score", "running"}
    unused |= set() if games else {"series"}
    unused |= set() if layout in IN_TURNS else {"frame_number"}
    unused |= set() if layout == "ball-rows" else {"ball_number"}
    if layout == "bowlers":
        unused = places.keys() - {*ROW_ROLES, "bowler_game", IGNORE, UNHEADED}
    for role in sorted(unused & places.keys()):
        if role in proposal.chosen:
            raise InputError(f"the role {role} has no use in the layout {layout}")
        for place in places.pop(role):
            proposal.names[place] = proposal.given[place]
    if len(places.get("handicap_game", ())) not in (0, max(1, len(games))):
        raise InputError("the role handicap_game takes one column for each game")
    running = 1 if layout in IN_TURNS else frames
    if len(places.get("running", ())) not in (0, running):
        raise InputError(
            f"the role running takes {counted(running, 'column')} in the layout {layout}"
        )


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


# Shapes that no role can read.


def check_names_above_games(table: Table, rules: Rules) -> None:
    """A lone name above a row that opens with a ball; a few such rows are titles, or slips."""
    lone = [
        row
        for row, below in pairwise(table.sample)
        if row.filled == 1
        and not marks_in(row.cells[0], rules)
        and marks_in(below.cells[0], rules)
        and marks_in(" ".join(below.cells), rules) >= rules.frames
    ]
    if lone and table.passed_over and not table.header and 4 * len(lone) >= len(table.sample):
        raise InputError(
            f"{table.where_is(lone[0].line)} looks like a name on the line above its game, which "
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


def check_one_bowler_in_a_row(proposal: Proposal) -> None:
    """Refuse a table whose rows hold several bowlers, each with games of their own.

    Several columns of names are one bowler's only if they share their games, as a first and a last
    name do. Games on both sides of a name, or Pins 1 and Pins 2 beside two players, are not shared.
    """
    evidence, chosen = proposal.evidence, proposal.chosen
    line_up = [
        place
        for place in places_like(proposal.given, IN_A_LINE_UP)
        if place not in chosen.get(IGNORE, ()) and evidence.holds_text(place)
    ]
    names = set(chosen.get("bowler", ()))
    if names <= set(line_up):
        names |= {place for place in line_up if place in proposal.free()}
    if len(names) < 2:
        return
    games = [place for role in GAME_ROLES for place in chosen.get(role, ())]
    if not games:
        unknown = set(proposal.free()) - set(proposal.like(OTHER_FIGURES))
        games = [n for n in unknown if evidence.holds_totals(n) or evidence.has_games(n)]
    is_parted = len({bisect(sorted(names), place) for place in games}) > 1
    own_games = set(games) & set(places_like(proposal.given, PINS_IN_A_LINE_UP))
    players = names & set(line_up) - set(places_like(proposal.given, "name[0-9]*"))
    if is_parted or 1 < len(players) <= len(own_games):
        raise InputError(
            f"a row holds several bowlers, under {proposal.listed(sorted(names))}, which pinset "
            "does not read. Give each bowler a row of their own, with one column for the name. "
            "If a column of names is no bowler's, add --role ignore=COLUMN"
        )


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
    proposal.give(UNHEADED, sorted({*unseen, *(n for n in unheaded if not evidence.counts(n))}))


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


def unread_games(proposal: Proposal) -> Iterator[str]:
    """Of the columns that are not read, but hold marks or likely totals."""
    evidence, places = proposal.evidence, proposal.places
    if not evidence.table.header or GAME_ROLES & proposal.chosen.keys():
        return
    games = places.get("game") or places.get("score", ())
    has_balls = BALL_ROLES.keys() & places.keys()
    beside_totals = not has_balls and not any(map(evidence.has_games, games))

    def could_be_games(place: int) -> bool:
        if evidence.holds_marks(place):
            return not has_balls
        heading = key(proposal.given[place])
        if re.fullmatch(OTHER_FIGURES, heading) and heading not in (*GAME_NAMES, *TOTAL_NAMES):
            return False
        with_handicap = [*games, *places.get("handicap", ())]
        if evidence.is_sum(place, games) or evidence.is_sum(place, with_handicap):
            return False
        return beside_totals and evidence.holds_totals(place) and not evidence.counts(place)

    if found := list(filter(could_be_games, proposal.free())):
        doubt = f"there could be games under {proposal.listed(found)}, which would not be read"
        flags = f"{GAME_FLAG} for all the games, --role average=COLUMN for an entering average"
        yield proposal.asking(doubt, f"{flags}, or --role ignore=COLUMN")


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
