"""Finding the columns of cards by their cells, where no heading says which they are."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, groupby, pairwise, takewhile

from pinset.cards.codes import PLACES, SYMBOL
from pinset.cards.deck import ATTRIBUTES, SET_SIZE, VALUES
from pinset.cards.roles import CARD, TRIPLES, card_columns_in, cards_in, free_places
from pinset.cards.trial import Trial, tried
from pinset.cards.words import (
    ATTRIBUTE_NAMES,
    attribute_of,
    could_be_card,
    has_whole_card,
    words_in,
)
from pinset.files.cells import whole_number
from pinset.files.roles import Places
from pinset.files.table import Cells, Table

MOST_SPARE_COLUMNS = 3
"""Of small numbers beside the cards: a hand's number, a card's position, and a verdict."""
LABELS = {*TRIPLES.groups, "id", "index", "answer", "expected"}
"""Words that show a heading to be no attribute's."""


def mostly(test: Callable[[str], bool], cells: Cells) -> bool:
    return 2 * sum(map(test, cells)) > len(cells)


def is_full(table: Table, place: int) -> bool:
    return 2 * len(table.column(place)) > len(table.sample)


# A column for each card.


def are_serial_numbers(cells: Cells) -> bool:
    """Return whether all are four digits with the same first two, as years and 1001, 1002 are."""
    is_number = all(re.fullmatch("[1-9][0-9]{3}", cell.strip()) for cell in cells)
    return is_number and len({cell.strip()[:2] for cell in cells}) == 1


def counts_up(cells: Cells) -> bool:
    """Return whether numbers rise by one for longer than a code's last digit could."""
    if len(cells) <= VALUES or not all(re.fullmatch("[0-9]{4}", cell.strip()) for cell in cells):
        return False
    return all(int(later) - int(earlier) == 1 for earlier, later in pairwise(cells))


def columns_like_cards(table: Table, among: Sequence[int]) -> list[int]:
    places = [place for place in among if mostly(could_be_card, table.column(place))]
    digits = [n for n in places if all(cell.strip().isdigit() for cell in table.column(n))]
    if are_serial_numbers([cell for place in digits for cell in table.column(place)]):
        return [place for place in places if place not in digits]
    return [n for n in places if not (n in digits and counts_up(table.column(n)))]


def card_columns(table: Table, among: Sequence[int]) -> tuple[int, ...]:
    """Return the columns from the first that holds cards to the last."""
    places = columns_like_cards(table, among)
    full = [place for place in places if is_full(table, place)]
    # A few rows with a second card do not make each of the others a hand of one.
    if len(full) == 1:
        return tuple(full)
    return tuple(place for place in among if places and places[0] <= place <= places[-1])


def headed_card_columns(table: Table, among: Sequence[int]) -> tuple[int, ...]:
    """Return the columns that hold cards, without those of notes such as "two red, one green"."""
    places = columns_like_cards(table, among)
    sure = [place for place in places if any(map(has_whole_card, table.column(place)))]
    return card_columns(table, sure or places)


# A column for each attribute. Other small numbers may stand beside the cards' own.


def keeps_count(table: Table, place: int) -> bool:
    """Return whether a column could number the rows, hands or cards, or be a verdict in digits."""
    cells = [whole_number(cell.strip()) for cell in table.column(place)]
    if not is_full(table, place) or set(cells) <= {"0", "1"}:
        return True
    if cells[0] not in ("0", "1") or not all(re.fullmatch("[0-9]{1,9}", cell) for cell in cells):
        return False
    numbers = [int(cell) - int(cells[0]) for cell in cells]
    goes_round = all(number == row % SET_SIZE for row, number in enumerate(numbers))
    return goes_round or all(later - earlier in (0, 1) for earlier, later in pairwise(numbers))


def heading_merit(table: Table, place: int) -> int:
    """Return 1 for a heading like an attribute's, -1 for one like a label's, and otherwise 0."""
    words = words_in(table.header.cells[place]) if table.header else []
    if any(word.isdigit() for word in words):
        return 1
    return -1 if LABELS.intersection(words) else int(any(w in ATTRIBUTE_NAMES for w in words))


def likeliest(table: Table, readings: Sequence[Places]) -> list[Places]:
    """Return the readings that no other beats. To beat one is to be better in some way, and
    worse in none: in its headings, in leaving out counts, and in having its columns together."""
    columns = {place for places in readings for place in card_columns_in(places)}
    headings = {place: heading_merit(table, place) for place in columns}
    counts = {place for place in columns if keeps_count(table, place)}

    def merits(places: Places) -> tuple[int, int, bool]:
        taken = card_columns_in(places)
        are_together = taken[-1] - taken[0] + 1 == len(taken)
        return sum(headings[n] for n in taken), -len(counts.intersection(taken)), are_together

    found = list(map(merits, readings))
    distinct = set(found)

    def is_beaten(own: tuple[int, ...]) -> bool:
        rivals = (other for other in distinct if other != own)
        return any(all(a >= b for a, b in zip(other, own, strict=True)) for other in rivals)

    best = [places for places, own in zip(readings, found, strict=True) if not is_beaten(own)]
    # With no header to ask, the first column is the likeliest to be a label.
    later = [places for places in best if 0 not in card_columns_in(places)]
    return later if later and not table.header and 0 in counts else best


def is_value_of(attribute: str, cell: str) -> bool:
    return attribute_of(cell) == attribute


def whole_cards(table: Table, places: Places) -> Places:
    """Return the roles less a few stray words beyond the last whole card."""
    whole = min(map(len, places.values()))
    return {
        name: columns[:whole] + tuple(n for n in columns[whole:] if is_full(table, n))
        for name, columns in places.items()
    }


def word_columns(table: Table, chosen: Places) -> list[Places]:
    """Return the likeliest ways to give each attribute the columns that hold its words.

    There is at least one, which may fall short of a card.
    """
    free = free_places(table, chosen)
    places = {
        name: chosen.get(name)
        or tuple(n for n in free if mostly(partial(is_value_of, name), table.column(n)))
        for name in ATTRIBUTES
    }
    cards = min(len(places[name]) for name in ATTRIBUTES if name != "number")
    spare = len(places["number"]) - cards
    if not cards or "number" in chosen or not 0 < spare <= MOST_SPARE_COLUMNS:
        return [whole_cards(table, places)]
    choices = combinations(places["number"], cards)
    readings = [whole_cards(table, places | {"number": numbers}) for numbers in choices]
    return likeliest(table, readings) if cards_in(readings[0]) else readings[:1]


def is_symbol(cell: str) -> bool:
    text = whole_number(cell.strip(" \t[](){}'\""))
    return bool(re.fullmatch(SYMBOL, text)) and (text.isalpha() or int(text) <= VALUES)


def shared_start(texts: Cells) -> int:
    """Return how many characters all the texts begin with."""
    letters = map(set, zip(*texts, strict=False))
    return len(list(takewhile(lambda seen: len(seen) == 1, letters)))


def go_by_attribute(headings: Cells) -> bool:
    """Return whether headings run as `f1, f2, f3, n1 …` do, and not card by card."""
    cards = len(headings) // PLACES
    for texts in (list(headings), [heading[::-1] for heading in headings]):
        groups = [texts[start : start + cards] for start in range(0, len(texts), cards)]
        if all(shared_start(group) > shared_start(texts) for group in groups):
            return cards not in (1, 2, PLACES)  # two or four may as well be parts of a card
    return False


def as_attributes(table: Table, columns: Sequence[int]) -> Places:
    """Return roles for columns of symbols. Which attribute is which changes no verdict."""
    cards = len(columns) // PLACES
    if table.header and go_by_attribute([table.header.cells[place] for place in columns]):
        groups = [columns[n * cards : (n + 1) * cards] for n in range(PLACES)]
    else:
        groups = [columns[n::PLACES] for n in range(PLACES)]
    return dict(zip(ATTRIBUTES, map(tuple, groups), strict=True))


def symbol_columns(table: Table, free: Sequence[int]) -> list[Places]:
    """Return the likeliest ways to read neighboring columns of digits or letters as cards."""
    symbols = {place for place in free if mostly(is_symbol, table.column(place))}
    runs = [list(run) for is_in, run in groupby(range(table.width), symbols.__contains__) if is_in]
    run = max(runs, key=len, default=[])
    width = len(run) - len(run) % PLACES
    readings = []
    for start in range(len(run) - width + 1 if width else 0):
        columns = run[start : start + width]
        places = as_attributes(table, columns)
        # Ones and zeros alone are some other table, and so are digits that nothing explains.
        values = {cell.strip() for place in columns for cell in table.column(place)}
        others = [place for place in run if place not in columns]
        if len(values) >= VALUES and all(is_aside(table, place) for place in others):
            readings.append(places)
    return likeliest(table, [places for places in readings if tried(table, places).is_proof])


def is_aside(table: Table, place: int) -> bool:
    """Return whether a column of symbols has some reason to stand beside the cards."""
    has_letters = any(cell.strip().isalpha() for cell in table.column(place))
    return has_letters or keeps_count(table, place) or heading_merit(table, place) < 0


# All of those together.


def by_looks(table: Table, chosen: Places) -> list[Trial]:
    """Return the readings that the cells suggest, in the columns that the user has left free.

    There is at least one, which may be unproved or fall short of a card. If there are several,
    they all give cards and nothing tells which is right.
    """
    free = free_places(table, chosen)
    words = [tried(table, places | chosen) for places in word_columns(table, chosen)]
    if chosen.keys() & ATTRIBUTES.keys():
        return distinct(words)
    columns = headed_card_columns(table, free) if table.header else card_columns(table, free)
    if columns:
        cards = tried(table, {CARD: columns} | chosen)
        if not words[0].is_proof:
            return [cards]
        if cards.is_proof:  # as many cards again are the same cards, written another way
            is_twice = len(columns) == len(cards_in(words[0].places))
            return [cards] if is_twice else [*words, cards]
    if cards_in(words[0].places):
        return distinct(words)
    return distinct([tried(table, p | chosen) for p in symbol_columns(table, free)]) or words


def distinct(trials: Sequence[Trial]) -> list[Trial]:
    """Return the first trial, and those that read other cards than it does."""
    return [*trials[:1], *(trial for trial in trials[1:] if trial.texts != trials[0].texts)]


def hand_labels(table: Table, free: Sequence[int], size: int | None) -> int | None:
    """Return the first column whose cells run in hands, under a heading that pinset does not know.

    A blank continues the run above. A run of six is two triples, so its label is no triple's.
    """
    for place in free:
        runs, label = list[int](), None
        for cell in (row.cells[place].strip() for row in table.sample):
            if not runs or cell not in ("", label):
                runs.append(0)
                label = cell
            runs[-1] += 1
        if size is None:
            hands = [run for run in runs if run >= SET_SIZE]
        elif any(run > size and run % size == 0 for run in runs):
            continue
        else:
            hands = [run for run in runs if run == size]
        if len(runs) > 1 and 2 * len(hands) >= len(runs) and not is_remark(table, place):
            return place
    return None


def is_remark(table: Table, place: int) -> bool:
    """Return whether a column is no label, since its first row is blank or a cell comes back."""
    labels = [label for label, _ in groupby(cell.strip() for cell in table.column(place))]
    return not table.sample[0].cells[place].strip() or len(set(labels)) < len(labels)
