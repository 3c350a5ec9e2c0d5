"""Recognising a table of cards: its layout, and the roles of its columns."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise, takewhile

from pinset.cards.deck import ATTRIBUTES, SET_SIZE
from pinset.cards.words import (
    ATTRIBUTE_NAMES,
    MEANINGS,
    could_be_card,
    could_be_row,
    is_code,
    read_claim,
    row_data,
    singular,
    words_in,
)
from pinset.files.errors import InputError, counted
from pinset.files.names import (
    KEPT,
    NO_HEADING,
    count_named,
    first_named,
    key,
    listed,
    made_room,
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
from pinset.files.table import LIKELY_DATA, Cells, Row, Table, TableKind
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
CHOICES = "(?:y(?:es)?(?:or)?no?|t(?:rue)?(?:or)?f(?:alse)?|(?:set)?or(?:not|no)|setnot?set)"
"""What a heading adds to say how to answer, such as yes/no or T or F."""
ANSWER_HEADING = f"(?:my|your|students?)?(?:answers?|claim){CHOICES}?"
QUESTION = f"(?:{key(KEPT)})?(?:is(?:it|this)?)?a?set{CHOICES}?"
"""Such as Set? or Is it a set (Y/N). A plain Set may instead name each row's triple."""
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


def by_headings(names: Cells) -> Iterator[Places]:
    """Each way that the headings give cards, the likeliest first. It may lack some attribute."""
    yield {CARD: tuple(numbered(names, NUMBERED_CARD).values())}
    yield numbered_attributes(names)
    yield {attribute: all_named(names, names_for(attribute)) for attribute in ATTRIBUTES}
    for heading in ONE_CARD:
        yield {CARD: all_named(names, [heading])}


# Which columns hold cards, by their looks, where there is no heading to say.


def mostly(test: Callable[[str], bool], cells: Cells) -> bool:
    return 2 * sum(map(test, cells)) > len(cells)


def is_full(table: Table, place: int) -> bool:
    return 2 * len(table.column(place)) > len(table.sample)


def card_columns(table: Table, among: Sequence[int]) -> tuple[int, ...]:
    """From the first column of cards to the last."""
    places = [place for place in among if mostly(could_be_card, table.column(place))]
    full = [place for place in places if is_full(table, place)]
    # A few rows with a second card do not make each of the others a hand of one.
    if len(full) == 1:
        return tuple(full)
    return tuple(place for place in among if places and places[0] <= place <= places[-1])


def is_value_of(attribute: str, cell: str) -> bool:
    word = singular(" ".join(words_in(cell)))
    return word in MEANINGS and MEANINGS[word][0] == attribute


def by_looks(table: Table, free: Sequence[int]) -> Places:
    if cards := card_columns(table, free):
        return {CARD: cards}
    places = {
        name: tuple(n for n in free if mostly(partial(is_value_of, name), table.column(n)))
        for name in ATTRIBUTES
    }
    # In a short file, the numbers of the rows or hands pass for a card's number.
    if len(places["number"]) > len(places["color"]) and places["number"][0] == 0:
        places["number"] = places["number"][1:]
    # A few stray words beyond the last whole card do not begin another.
    whole = min(map(len, places.values()))
    return {
        name: columns[:whole] + tuple(n for n in columns[whole:] if is_full(table, n))
        for name, columns in places.items()
    }


def holds_labels(table: Table, place: int) -> bool:
    """Whether most rows have something there that is no card, such as the row's number."""
    return 2 * sum(not could_be_card(cell) for cell in table.column(place)) > len(table.sample)


def names_from(places: Places, width: int) -> list[str]:
    """Headings for a table that has none, under which it would be read in the same way."""
    names = [f"column_{place + 1}" for place in range(width)]
    cards = places.get(CARD, ()) + places.get(MORE_CARDS, ())
    for role in (CARD, *ATTRIBUTES, GROUP, ANSWER):
        columns = cards if role == CARD else places.get(role, ())
        for number, place in enumerate(columns, 1):
            names[place] = f"{role}{number}" if len(columns) > 1 else role
    return names


# A role for each column: from the user first, and then from its heading or its looks.


def taken_in(places: Places) -> set[int]:
    return {place for columns in places.values() for place in columns}


def free_places(table: Table, places: Places) -> list[int]:
    return sorted(set(range(table.width)) - taken_in(places))


def free_names(names: Cells, places: Places) -> list[str]:
    """The names, with one that means nothing for each column that has its role already."""
    taken = taken_in(places)
    return ["taken" if place in taken else name for place, name in enumerate(names)]


def card_layout(places: Places) -> str:
    if len(cards_in(places)) == 1:
        return "rows"
    return "cards" if CARD in places else "attributes"


def proposals(table: Table, names: Cells, chosen: Places) -> Iterator[Places]:
    """Each way to find cards in the columns that the user has left free, the likeliest first."""
    if not table.header:
        yield by_looks(table, free_places(table, chosen))
        return
    free = free_names(names, chosen)
    for places in filter(taken_in, by_headings(free)):
        if len(places.get(CARD, ())) == 1:
            # A merged heading is saved as one heading, and blanks after it.
            first = places[CARD][0]
            covered = takewhile(lambda n: is_unheaded(free[n]), range(first + 1, table.width))
            last = max(card_columns(table, [first, *covered]), default=first)
            yield {CARD: tuple(range(first, last + 1))}
        yield places


def card_places(table: Table, names: Cells, chosen: Places, layout: str | None) -> Places:
    """The user's roles with those of the cards. These may fall short of a card."""
    if cards_in(chosen):
        return dict(chosen)
    found = [places | chosen for places in proposals(table, names, chosen)]
    if chosen.keys() & ATTRIBUTES.keys():
        found = [places for places in found if CARD not in places]
    shape = "rows" if layout == "blocks" else layout
    fitting = [places for places in found if shape in (None, card_layout(places))]
    return next(filter(cards_in, fitting), fitting[0] if fitting else dict(chosen))


def group_places(table: Table, names: Cells, places: Places, groups: Sequence[str]) -> Places:
    """With no header, the first column names the hands if it repeats itself."""
    if table.header:
        headings = [stem + ending for stem in groups for ending in GROUP_ENDINGS]
        place = first_named(free_names(names, places), headings)
        return {} if place is None else {GROUP: (place,)}
    labels = [row.cells[0] for row in table.sample]
    repeats = 2 * len(set(labels)) <= len(labels)
    return {GROUP: (0,)} if repeats and 0 not in taken_in(places) else {}


def holds_yes_and_no(table: Table, place: int) -> bool:
    """Return whether a column is mostly claims. Digits count only if both 1 and 0 are there."""
    cells = table.column(place)
    claims = {cell: read_claim(cell) for cell in cells if read_claim(cell) is not None}
    has_words = any(not cell.strip()[0].isdigit() for cell in claims)
    has_both = len(set(claims.values())) > 1
    return mostly(claims.__contains__, cells) and (has_words or has_both)


def answer_places(table: Table, names: Cells, places: Places) -> tuple[int, ...]:
    """Return the column of a class's answers, if a heading says which it is."""
    free = free_names(names, places)
    for place, name in enumerate(free):
        if re.fullmatch(ANSWER_HEADING, key(re.sub(r"\(.*\)", "", name))):
            return (place,)
    for place, name in enumerate(free):
        if re.fullmatch(QUESTION, key(name)):
            asks = "?" in name or re.search(f"{CHOICES}$", key(name))
            in_words = not any(cell.strip()[0].isdigit() for cell in table.column(place))
            # A plain is_set is pinset's own heading, so it may hold an earlier verdict.
            is_own = key(name).endswith("isset")
            if asks or (in_words and not is_own and holds_yes_and_no(table, place)):
                return (place,)
    return ()


def unmarked_answers(table: Table, names: Cells, places: Places) -> Iterator[str]:
    """Say that nothing was marked, if a column that is not read could hold the answers."""
    if places.get(ANSWER):
        return
    for place in free_places(table, places):
        if holds_yes_and_no(table, place):
            heading = f", {listed([table.names[place]])}," if table.header else ""
            yield (
                f"nothing was marked, but column {place + 1}{heading} holds yes and no. "
                f"To mark it, head it Answer, or add --role {ANSWER}={place + 1} "
                f"(in a workflow's config, roles: {{{ANSWER}: {place + 1}}})"
            )


def proposed_names(table: Table) -> list[str]:
    """The names by which a user can speak of the columns of a table that has no header."""
    places = by_looks(table, range(table.width))
    if card_layout(places) == "rows":
        places |= group_places(table, [], places, [])
    return names_from(places, table.width)


def run_on_places(table: Table, names: Cells, places: Places) -> tuple[int, ...]:
    """The unheaded columns in which a board that outgrows its own may go on."""
    later = [place for place in free_places(table, places) if place > max(places[CARD])]
    if not table.header:
        return tuple(place for place in later if not table.column(place))
    return tuple(n for n in later if is_unheaded(names[n]) and not holds_labels(table, n))


def unexplained(table: Table, names: Cells, places: Places) -> list[int]:
    """The columns with no role, but for those whose headings say why they may hold cards.

    These are what `pinset sets` adds, and as many cards again, as `code` is beside `card`.
    """
    explained = set[int]()
    for others in by_headings(free_names(names, places)):
        if table.header and len(cards_in(others)) == len(cards_in(places)):
            explained |= taken_in(others)
    added = f"(?:{key(KEPT)})*(?:{'|'.join(map(key, TRIPLES.added))})"
    left = (place for place in free_places(table, places) if place not in explained)
    return [place for place in left if not re.fullmatch(added, key(names[place]))]


def unread_cards(table: Table, names: Cells, places: Places) -> Iterator[str]:
    """Four digits are a card only beside codes: elsewhere 2021 is a year."""
    in_code = any(mostly(is_code, table.column(place)) for place in places.get(CARD, ()))

    def is_card(cell: str) -> bool:
        return (in_code or not is_code(cell)) and row_data([cell]) >= LIKELY_DATA

    for place in unexplained(table, names, places):
        if mostly(is_card, table.column(place)):
            yield (
                f"the cards in column {place + 1}, {listed([names[place]])}, are not read; "
                f"name all the cards' columns with --role {CARD}=..., "
                f"or add --role {IGNORE}={place + 1}"
            )


def roles_to_fill_in(names: Cells, rows: Sequence[Row]) -> str:
    """Advice that names no column: cards under a heading such as `guess` are no part of a hand."""
    return (
        f"Say which columns hold the cards with --role {CARD}=COLUMN, or with the roles "
        f"{', '.join(ATTRIBUTES)}, where COLUMN is a name, a number, or several with commas "
        f"between. The columns are {columns_with_examples(names, rows)}"
    )


# All of those in turn, from a file to its reading.


def open_cards(
    source: Source, options: Options, wanted: Wanted = EITHER
) -> AbstractContextManager[tuple[Table, CardReading]]:
    kind = TableKind(
        header=headings_known,
        data=row_data,
        resembles=could_be_row,
        expected=wanted.expected,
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
    table = without_added(table, options, wanted)
    names = made_room(table.names, wanted.added) if table.header else proposed_names(table)
    chosen = users_places(names, options)
    layout = users_layout(options, chosen)
    places = card_places(table, names, chosen, layout)
    layout = layout or card_layout(places)
    check_cards(table, names, layout, places, wanted)
    if wanted is not BOARDS and ANSWER not in places:  # before Set? is taken to name the triples
        places[ANSWER] = answer_places(table, names, places)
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
    if wanted is BOARDS and ANSWER in places:
        raise InputError(f"the role {ANSWER} is for `pinset sets`, and boards have none")
    if not (table.header or options.by):
        names = names_from(places, table.width)
    unmarked = () if wanted is BOARDS else tuple(unmarked_answers(table, names, places))
    left = unexplained(table, names, places)
    places[UNHEADED] = tuple(n for n in left if is_unheaded(names[n]) or not table.column(n))

    grouping = "".join(f", grouped by {listed([names[n]])}" for n in places.get(GROUP, ()))
    answers = "".join(f", answers in {listed([names[n]])}" for n in places.get(ANSWER, ()))
    return table, CardReading(
        header_line=table.header.line if table.header else None,
        layout=layout,
        description=f"{layout} ({CARD_LAYOUTS[layout]}){grouping}{answers}",
        names=tuple(names),
        places=places,
        assumed=unmarked,
        labels=frozenset(n for n in places[UNHEADED] if holds_labels(table, n)),
        data=tuple(place for card in cards_in(places) for place in card),
        unsettled=() if cards_in(chosen) else tuple(unread_cards(table, names, places)),
    )


def without_added(table: Table, options: Options, wanted: Wanted) -> Table:
    """The table less the columns that an earlier run added, unless a role names one of them."""
    rest = table
    for command in (TRIPLES, BOARDS) if wanted is EITHER else (wanted,):
        if own := own_places(rest.names, command.added):
            rest = rest.without(own)
    try:
        # In pinset's output the user's `is_set` is `input_is_set`, and a role still means that.
        users_places(rest.names, options)
    except InputError:
        return table
    return rest


def users_places(names: Cells, options: Options) -> Places:
    """The user's roles. `--column` and `--by` are other ways to give two of them."""
    chosen = chosen_places(options, names, ROLES, by=GROUP, column=CARD)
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


def parted_triples(table: Table) -> Iterator[str]:
    if any(rows % SET_SIZE for rows in accumulate(block_sizes(table.sample)[:-1])):
        yield (
            "a blank line falls inside a triple; "
            "add --layout blocks if blank lines part the triples, or --layout rows if not"
        )
