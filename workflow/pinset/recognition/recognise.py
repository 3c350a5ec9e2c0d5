"""From a table's headings and first rows, and the user's choices, to its Reading.

Start at `recognise_games`. The headings give a proposal (`proposal.py`), which the cells may
overrule (`overrule.py`). What is left here refuses what cannot be read, and describes the rest.
"""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, pairwise

from pinset.bowling.notation import marks_in
from pinset.bowling.rules import Rules, ball_slots
from pinset.errors import InputError, counted
from pinset.files.names import (
    key,
    listed,
    numbered,
    own_places,
)
from pinset.files.roles import IGNORE, UNHEADED, names_in
from pinset.files.table import Table, TableKind, start_of, table_from
from pinset.options import GAME_LAYOUTS, Options
from pinset.recognition.evidence import Evidence, most
from pinset.recognition.headings import (
    ADDED,
    BALL_ROLES,
    BOWLER_GAME_FLAG,
    EXPECTED,
    GAME_FLAG,
    GAME_NAMES,
    IN_A_LINE_UP,
    IN_TURNS,
    MORE_ADDED,
    NAMES,
    OTHER_FIGURES,
    PINS_IN_A_LINE_UP,
    ROW_ROLES,
    TOTAL_NAMES,
    Basis,
    GameReading,
    could_be_games,
    game_headings_in,
    is_setting,
    marks_in_row,
    places_like,
    spelled_out,
)
from pinset.recognition.overrule import put_to_the_proof
from pinset.recognition.proposal import (
    BALL_PATTERNS,
    GAME_ROLES,
    Proposal,
    layout_found,
    proposal_for,
    propose,
)
from pinset.recognition.ragged import with_totals_lined_up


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
        seen = "found no games: no column holds whole games, or has a heading such as `game`"
        return InputError(proposal.asking(seen, flags))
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
