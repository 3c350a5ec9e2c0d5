"""Recognising a table of cards: its layout, and a role for every column."""

import difflib
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, groupby, pairwise, takewhile

from pinset.cards.deck import ATTRIBUTES, SET_SIZE
from pinset.cards.words import (
    ATTRIBUTE_NAMES,
    MEANINGS,
    could_be_card,
    could_be_row,
    mostly_cards,
    read_claim,
    row_data,
    singular,
    words_in,
)
from pinset.files.errors import InputError
from pinset.files.names import (
    NO_HEADING,
    count_named,
    first_named,
    key,
    listed,
    made_room,
    named,
    numbered,
    own_places,
)
from pinset.files.opening import Source, open_table
from pinset.files.roles import (
    IGNORE,
    UNHEADED,
    Places,
    Reading,
    chosen_places,
    columns_with_examples,
    names_in,
)
from pinset.files.table import (
    LIKELY_DATA,
    MAX_COLUMNS,
    SAMPLE_ROWS,
    Cells,
    Row,
    Table,
    TableKind,
    padded,
)
from pinset.files.tally import counted
from pinset.options import CARD_LAYOUTS, Options


@dataclass(frozen=True, kw_only=True)
class Wanted:
    """What a command looks for in a table of cards, and what it adds."""

    expected: str
    """What the table holds, for a message."""
    groups: Sequence[str]
    """Names for the column that groups one card to a row, the likeliest first."""
    size: int | None = None
    """Cards in a hand, if that is fixed."""
    added: Sequence[str] = ()


TRIPLES = Wanted(
    expected=(
        "a table of Set triples: the columns card1, card2 and card3, twelve columns color1, "
        "number1 ..., or one card to a row in a `card` column (--column names another)"
    ),
    groups=["triple", "board", "hand", "deal", "group", "trio", "set"],
    size=SET_SIZE,
    added=["is_set", "reason", "completes", "problem"],
)
BOARDS = Wanted(
    expected=(
        "a table of Set boards: the columns card1, card2 ..., or one card to a row in a `card` "
        "column (--column names another), perhaps beside a `board` column"
    ),
    groups=["board", "deal", "hand", "group"],
    added=["sets", "found", "problem"],
)
EITHER = Wanted(
    expected=(
        "a table of Set cards: the columns card1, card2 ..., columns color1, number1 ..., "
        "or one card to a row in a `card` column"
    ),
    groups=TRIPLES.groups,
)


# What a column can be in a table of cards, and what such a table is taken to be.


CARD, GROUP, ANSWER = "card", "group", "answer"
ROLES = (CARD, *ATTRIBUTES, GROUP, ANSWER, IGNORE)
"""Those that a user may give."""
MORE_CARDS = "more_cards"
"""The role of a column with no heading into which a long board runs on. A note may stand there."""


def cards_in(places: Mapping[str, tuple[int, ...]]) -> list[tuple[int, ...]]:
    """For each card in a row, the columns that hold its words. None if an attribute is lacking."""
    if places.get(CARD):
        return [(place,) for place in places[CARD]]
    columns = [places.get(attribute, ()) for attribute in ATTRIBUTES]
    return list(zip(*columns, strict=True)) if len(set(map(len, columns))) == 1 else []


@dataclass(frozen=True, kw_only=True)
class CardReading(Reading):
    labels: frozenset[int] = frozenset()
    """Unheaded columns that are full of other things: 1002 is a row's number there, not a code."""

    @property
    def cards(self) -> list[list[str]]:
        """For each card in a row, its columns as a chunk's cells name them."""
        return [list(map(str, places)) for places in cards_in(self.places)]

    @property
    def has_hand_in_a_row(self) -> bool:
        return self.layout in ("cards", "attributes")


# Which columns hold cards, by their headings.


N = "[0-9]{1,2}"
NUMBERED_CARD = f"(?:card|c){N}"
ONE_CARD = ["card", "cards", "code"]
ANSWER_NAMES = ["answer", "claim", "myanswer", "youranswer", "studentanswer"]
GROUP_ENDINGS = ["", "id", "no", "num", "number"]


def names_for(attribute: str) -> list[str]:
    return [name for name, meant in ATTRIBUTE_NAMES.items() if meant == attribute]


def attribute_pattern(names: Sequence[str]) -> str:
    name = f"(?:{'|'.join(names)})"
    return f"(?:card|c)?{N}{name}|(?:card)?{name}(?:card)?{N}"


KNOWN = "|".join(
    [NUMBERED_CARD, attribute_pattern([*ATTRIBUTE_NAMES]), *ONE_CARD, *ATTRIBUTE_NAMES]
)


def headings_known(cells: Cells) -> int:
    """None in a row that is rather a card beside its label, as in `card 1,2 red full ovals`."""
    known, cards = count_named(cells, KNOWN), sum(map(could_be_card, cells))
    holds_a_card = cards > 0 or row_data(cells) >= LIKELY_DATA
    return 0 if holds_a_card and known <= max(1, cards) else known


def is_unheaded(name: str) -> bool:
    return bool(re.fullmatch(NO_HEADING, key(name)))


def is_beyond_header(name: str) -> bool:
    return bool(re.fullmatch("extra_[0-9]+", name))


def speaks_of_cards(name: str) -> bool:
    """Whether a heading is one that pinset knows, or a slip such as `crad3`."""
    stem = re.fullmatch(f"([a-z]{{3,5}}){N}", key(name))
    is_slip = stem and difflib.get_close_matches(stem[1], ["card"], cutoff=0.75)
    return bool(is_slip or re.fullmatch(KNOWN, key(name)))


def all_named(names: Cells, keys: Sequence[str]) -> tuple[int, ...]:
    """The columns with the first of these keys that any has."""
    first = first_named(names, keys)
    if first is None:
        return ()
    return tuple(place for place, name in enumerate(names) if key(name) == key(names[first]))


def numbered_attributes(names: Cells) -> Places:
    """Each attribute's columns, or none if some card lacks it."""
    found = {name: numbered(names, attribute_pattern(names_for(name))) for name in ATTRIBUTES}
    numbers = sorted({number for places in found.values() for number in places})
    return {
        name: tuple(places.values()) if list(places) == numbers else ()
        for name, places in found.items()
    }


def by_headings(names: Cells) -> Iterator[tuple[str, Places]]:
    """Each layout that the headings suggest, the likeliest first. It may lack some attribute."""
    if cards := numbered(names, NUMBERED_CARD):
        yield "cards", {CARD: tuple(cards.values())}
    if any(re.fullmatch(attribute_pattern([*ATTRIBUTE_NAMES]), key(name)) for name in names):
        yield "attributes", numbered_attributes(names)
    attributes = {attribute: all_named(names, names_for(attribute)) for attribute in ATTRIBUTES}
    if any(attributes.values()):
        yield "attributes" if min(map(len, attributes.values())) > 1 else "rows", attributes
    for heading in ONE_CARD:
        if places := all_named(names, [heading]):
            yield "cards" if len(places) > 1 else "rows", {CARD: places}


def group_column(names: Cells, groups: Sequence[str]) -> int | None:
    return first_named(names, [stem + ending for stem in groups for ending in GROUP_ENDINGS])


# Which columns hold cards, by what their first cells hold.


def columns_of(rows: Sequence[Row], width: int, taken: Collection[int] = ()) -> list[Cells]:
    """Each column's cells, blank ones included. A column that is taken shows none."""
    cells = [padded(row, width).cells for row in rows]
    return [[] if place in taken else [row[place] for row in cells] for place in range(width)]


def written_cells(cells: Cells) -> Cells:
    return [cell for cell in cells if cell.strip()]


def holds_labels(cells: Cells) -> bool:
    """Whether most rows have something there that is no card, such as the row's number."""
    return 2 * sum(not could_be_card(cell) for cell in written_cells(cells)) > len(cells)


def attribute_in(cells: Cells) -> str | None:
    """The attribute that most of a column's cells are a value of."""
    words = [singular(" ".join(words_in(cell))) for cell in written_cells(cells)]
    meant = [MEANINGS[word][0] for word in words if word in MEANINGS]
    return next((name for name in ATTRIBUTES if 2 * meant.count(name) > len(words)), None)


def card_columns(columns: Sequence[Cells]) -> tuple[int, ...]:
    """From the first column of cards to the last."""
    places = [place for place, cells in enumerate(columns) if mostly_cards(written_cells(cells))]
    if not places:
        return ()
    # A few rows with a second card do not make each of the others a hand of one.
    later = zip(*(columns[place] for place in places[1:]), strict=True)
    if 2 * sum(bool(written_cells(cells)) for cells in later) < len(columns[places[0]]):
        return (max(places, key=lambda place: len(written_cells(columns[place]))),)
    return tuple(place for place in range(places[0], places[-1] + 1) if columns[place])


def attribute_columns(columns: Sequence[Cells]) -> Places:
    """The longest run of columns in which each four are the four attributes."""
    attributes, size = list(map(attribute_in, columns)), len(ATTRIBUTES)
    whole = [set(attributes[n : n + size]) == set(ATTRIBUTES) for n in range(len(columns))]
    runs = [len(list(takewhile(bool, whole[n::size]))) for n in range(len(columns))]
    # Of runs that are equally long the last is right: row numbers pass for a card's number.
    first = max(range(len(columns)), key=lambda n: (runs[n], n), default=0)
    run = range(first, first + size * max(runs, default=0))
    return {name: tuple(n for n in run if attributes[n] == name) for name in ATTRIBUTES if run}


def by_contents(columns: Sequence[Cells]) -> Places:
    cards = card_columns(columns)
    return {CARD: cards} if cards else attribute_columns(columns)


def first_is_group(columns: Sequence[Cells]) -> bool:
    """Whether the first column repeats itself, as the names of hands do."""
    return bool(columns[0]) and 2 * len(set(columns[0])) <= len(columns[0])


def names_from(places: Places, width: int) -> list[str]:
    """Headings for a table that has none, under which it would be read in the same way."""
    names = [f"column_{place + 1}" for place in range(width)]
    is_one = len(cards_in(places)) == 1 and not places.get(MORE_CARDS)
    named = {role: places.get(role, ()) for role in ATTRIBUTES}
    named[CARD] = places.get(CARD, ()) + places.get(MORE_CARDS, ())
    for role, columns in named.items():
        for number, place in enumerate(columns, 1):
            names[place] = role if is_one else f"{role}{number}"
    for role in (GROUP, ANSWER):
        for place in places.get(role, ()):
            names[place] = role
    return names


def roles_to_fill_in(names: Cells, rows: Sequence[Row]) -> str:
    """Advice that names no column: cards under a heading such as `guess` are no part of a hand."""
    places = by_contents(columns_of(rows[:SAMPLE_ROWS], min(len(names), MAX_COLUMNS)))
    flags = " ".join(f"--role {role}=COLUMN" for role in places or [CARD])
    return (
        f"Say which columns hold the cards with {flags}, where COLUMN is a name, a number, or "
        f"several with commas between. The columns are {columns_with_examples(names, rows)}"
    )


# What a user should know of a reading of cards that is likely, but not the only one.


def unread_cards(columns: Sequence[Cells], names: Cells, own: Collection[int]) -> Iterator[str]:
    for place in own:
        if mostly_cards(columns[place]):
            yield (
                f"the cards in column {place + 1}, {listed([names[place]])}, are not read; "
                f"give it the role {CARD}, or confirm with --role {IGNORE}={place + 1}"
            )


def unused_groups(columns: Sequence[Cells], names: Cells, unread: Collection[int]) -> Iterator[str]:
    """Columns in which runs of rows share a value, and no value comes back."""
    for place in unread:
        runs = [cell for cell, _ in groupby(columns[place])]
        if 1 < len(runs) == len(set(runs)) <= len(columns[place]) / 2 and all(runs):
            yield (
                f"column {place + 1}, {listed([names[place]])}, may name the hands; "
                f"add --role group={place + 1} if it does, or --layout rows if not"
            )


def parted_triples(blocks: Sequence[int], size: int | None) -> Iterator[str]:
    if size and any(rows % size for rows in accumulate(blocks[:-1])):
        yield (
            "a blank line falls inside a triple; "
            "add --layout blocks if blank lines part the triples, or --layout rows if not"
        )


# A role for each column: from the user first, then from its heading, or else from its cells.


def taken_in(places: Places) -> set[int]:
    return {place for columns in places.values() for place in columns}


def free_names(names: Cells, places: Places) -> list[str]:
    """The names, with one that means nothing for each column that has its role already."""
    taken = taken_in(places)
    return ["taken" if place in taken else name for place, name in enumerate(names)]


def unheaded_after(place: int, names: Cells) -> tuple[int, ...]:
    """The columns that a merged heading would cover."""
    return tuple(takewhile(lambda n: is_unheaded(names[n]), range(place + 1, len(names))))


def card_layout(places: Places) -> str:
    if len(cards_in(places)) == 1:
        return "rows"
    return "cards" if CARD in places else "attributes"


def proposals(table: Table, names: Cells, chosen: Places) -> Iterator[tuple[str, Places]]:
    """Each way to find cards in the columns that the user has left free, the likeliest first."""
    columns = columns_of(table.sample, table.width, taken_in(chosen))
    if not table.header:
        places = by_contents(columns)
        yield card_layout(places), places
        return
    free = free_names(names, chosen)
    for layout, places in by_headings(free):
        if len(places.get(CARD, ())) == 1:
            covered = places[CARD] + unheaded_after(places[CARD][0], free)
            if len(covered) > 1 and mostly_cards(columns[covered[1]]):
                cards = card_columns([columns[place] for place in covered])
                yield "cards", {CARD: covered[: max(cards) + 1]}
        yield layout, places


def card_places(
    table: Table, names: Cells, chosen: Places, layout: str | None
) -> tuple[str, Places]:
    """The layout, and the user's roles with those of the cards. These may fall short of a card."""
    if cards_in(chosen):
        return layout or card_layout(chosen), dict(chosen)
    by_attribute = bool(chosen.keys() & ATTRIBUTES.keys())
    nearest = dict(chosen)
    for found, proposed in proposals(table, names, chosen):
        places = proposed | chosen
        if by_attribute and CARD in proposed:
            continue
        found = card_layout(places) if by_attribute else found
        fits = layout in (None, found) or (layout, found) == ("blocks", "rows")
        if cards_in(places) and fits:
            return layout or found, places
        if not cards_in(places) and len(taken_in(places)) > len(taken_in(nearest)):
            nearest = places
    return layout or "rows", nearest


def group_places(table: Table, names: Cells, places: Places, groups: Sequence[str]) -> Places:
    if table.header:
        place = group_column(free_names(names, places), groups)
    else:
        columns = columns_of(table.sample, table.width, taken_in(places))
        place = 0 if first_is_group(columns) else None
    return {} if place is None else {GROUP: (place,)}


def answer_places(table: Table, names: Cells, places: Places) -> Places:
    """A column headed Answer may hold something else, such as the card that completes a set."""
    place = first_named(free_names(names, places), ANSWER_NAMES)
    cells = [] if place is None else table.column(place)
    are_claims = 2 * sum(read_claim(cell) is not None for cell in cells) > len(cells)
    return {ANSWER: (place,)} if place is not None and are_claims else {}


def proposed_names(table: Table) -> list[str]:
    """The names by which a user can speak of the columns of a table that has no header."""
    layout, places = card_places(table, [], {}, None)
    if layout == "rows":
        places |= group_places(table, [], places, [])
    return names_from(places, table.width)


def run_on_places(table: Table, names: Cells, places: Places) -> tuple[int, ...]:
    """The unheaded columns in which a board that outgrows its own may go on."""
    columns = columns_of(table.sample, table.width)
    last, taken = max(places[CARD]), taken_in(places)
    if not table.header:
        later = range(last + 1, table.width)
        return tuple(takewhile(lambda n: n not in taken and not table.column(n), later))
    free = free_names(names, places)
    beside = takewhile(lambda n: not holds_labels(columns[n]), unheaded_after(last, free))
    beyond = (place for place, name in enumerate(free) if is_beyond_header(name))
    return tuple(sorted({*beside, *beyond}))


def other_places(table: Table, names: Cells, places: Places, trusts_headings: bool) -> Places:
    """The columns that are left: the user's own, and those that are watched for stray cards."""
    taken = taken_in(places)
    left = [place for place in range(table.width) if place not in taken]
    if not table.header:
        return {IGNORE: places.get(IGNORE, ()), UNHEADED: tuple(left)}
    # As many cards again under other headings are the same cards, as `code` is beside `card`.
    again = {
        place
        for _, others in by_headings(free_names(names, places))
        if len(cards_in(others)) == len(cards_in(places))
        for place in taken_in(others)
    }
    watched = tuple(
        place
        for place in left
        if is_unheaded(names[place])
        or (speaks_of_cards(names[place]) and place not in again and not trusts_headings)
    )
    own = tuple(place for place in left if place not in watched)
    return {IGNORE: places.get(IGNORE, ()) + own, UNHEADED: watched}


# All of those in turn, from a file to its reading.


def open_cards(
    source: Source, options: Options, wanted: Wanted = EITHER
) -> AbstractContextManager[tuple[Table, CardReading]]:
    kind = TableKind(
        header=headings_known,
        data=row_data,
        resembles=could_be_row,
        expected=wanted.expected,
        advice=lambda rows: roles_to_fill_in(rows[0].cells, rows[1:]),
        wanted=[*filter(None, [options.column]), *names_in(options.roles)],
        forced=options.layout is not None or bool(options.roles),
        keeps_any_header=bool(options.roles),
        reads_json=True,
        worksheet_roles=(),
    )
    return open_table(
        source, kind, options, partial(recognise_cards, options=options, wanted=wanted)
    )


def recognise_cards(table: Table, options: Options, wanted: Wanted) -> tuple[Table, CardReading]:
    table = without_added(table, wanted)
    cells = columns_of(table.sample, table.width)
    names = made_room(table.names, wanted.added) if table.header else proposed_names(table)
    chosen = users_places(names, options)
    layout, places = card_places(table, names, chosen, users_layout(options, chosen))
    check_cards(table, names, layout, places, wanted)
    if layout in ("rows", "blocks") and GROUP not in places:
        group = group_places(table, names, places, wanted.groups)
        blocks = block_sizes(table.sample)
        # Output made from blocks has no blank lines, but a column that says what they said.
        if group and (layout == "rows" or (table.header and len(blocks) == 1)):
            layout, places = "rows", places | group
        elif not options.layout and are_hands(blocks, wanted.size):
            layout = "blocks"
    if layout == "cards" and wanted.size is None:
        places[MORE_CARDS] = run_on_places(table, names, places)
    if wanted is not BOARDS:
        places = answer_places(table, names, places) | places
    elif ANSWER in places:
        raise InputError(f"the role {ANSWER} is for `pinset sets`, and boards have none")
    places |= other_places(table, names, places, trusts_headings=bool(options.column))

    if not (table.header or options.by):
        names = names_from(places, table.width)
    own = [place for place in places[IGNORE] if place not in chosen.get(IGNORE, ())]
    notes = list(unread_cards(cells, names, own))
    if layout == "rows" and GROUP not in places and not options.layout:
        notes += unused_groups(cells, names, [*own, *places[UNHEADED]])
        notes += parted_triples(block_sizes(table.sample), wanted.size)
    grouping = "".join(f", grouped by {listed([names[n]])}" for n in places.get(GROUP, ()))
    answers = "".join(f", answers in {listed([names[n]])}" for n in places.get(ANSWER, ()))
    return table, CardReading(
        header_line=table.header.line if table.header else None,
        layout=layout,
        description=f"{layout} ({CARD_LAYOUTS[layout]}){grouping}{answers}",
        names=tuple(names),
        places=places,
        labels=frozenset(n for n in places[UNHEADED] if holds_labels(cells[n])),
        doubts=tuple(notes),
    )


def without_added(table: Table, wanted: Wanted) -> Table:
    """The table less the columns that an earlier run added."""
    for command in (TRIPLES, BOARDS) if wanted is EITHER else (wanted,):
        if own := own_places(table.names, command.added):
            table = table.without(own)
    return table


def users_places(names: Cells, options: Options) -> Places:
    """The user's roles. `--column` and `--by` are other ways to give two of them."""
    roles = dict(options.roles or {})
    for role, flag, name in ((CARD, "--column", options.column), (GROUP, "--by", options.by)):
        if name and role in roles:
            raise InputError(f"{flag} and --role {role} say the same thing; give one of them")
        if name:
            roles[role] = [str(named(names, name) + 1)]
    chosen = {role: ns for role, ns in chosen_places(roles, names, ROLES).items() if ns}
    if CARD in chosen and chosen.keys() & ATTRIBUTES.keys():
        raise InputError(f"give either the role {CARD} or the roles {', '.join(ATTRIBUTES)}")
    for role in (GROUP, ANSWER):
        if len(chosen.get(role, ())) > 1:
            raise InputError(f"the role {role} takes one column")
    return chosen


def users_layout(options: Options, chosen: Places) -> str | None:
    if options.layout not in (None, *CARD_LAYOUTS):
        raise InputError(f"choose a layout from {', '.join(CARD_LAYOUTS)}")
    if GROUP in chosen and options.layout not in (None, "rows"):
        raise InputError(f"--by and the role {GROUP} need rows as the layout")
    if options.column and options.layout not in (None, "rows", "blocks"):
        raise InputError("--column needs rows or blocks as the layout")
    return options.layout or ("rows" if GROUP in chosen or options.column else None)


def check_cards(table: Table, names: Cells, layout: str, places: Places, wanted: Wanted) -> None:
    """Refuse a table whose columns do not make the hands that are wanted."""
    cards = len(cards_in(places))
    counts = {attribute: len(places.get(attribute, ())) for attribute in ATTRIBUTES}
    if not cards and sum(map(bool, counts.values())) > 1:
        scarce = min(counts, key=counts.__getitem__)
        fault = f"some card has no column for its {scarce} (--role {scarce}=... names them)"
    elif not cards:
        fault = f"expected {wanted.expected}"
    elif layout in ("rows", "blocks") and cards > 1:
        fault = f"{cards} cards in a row do not fit the layout {layout}, --by or the role {GROUP}"
    elif layout in ("cards", "attributes") and wanted.size not in (None, cards):
        fault = f"they hold {counted(cards, 'card')}; expected {wanted.expected}"
    else:
        return
    to_try = roles_to_fill_in(names, table.sample)
    raise InputError(f"found the columns {listed(names, most=30)}, but {fault}. {to_try}")


def block_sizes(rows: Sequence[Row]) -> list[int]:
    """How many rows stand between one blank line and the next."""
    starts = [n for n, (a, b) in enumerate(pairwise(rows), 1) if b.line > a.last_line + 1]
    return [end - start for start, end in pairwise([0, *starts, len(rows)])]


def are_hands(blocks: Sequence[int], size: int | None) -> bool:
    """Whether blank lines part most of the rows into hands of the right size."""
    return len(blocks) > 1 and 2 * sum(block for block in blocks if block == size) > sum(blocks)
