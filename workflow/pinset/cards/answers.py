"""Finding the column in which someone, such as a pupil, said whether each triple is a set."""

import re
from collections.abc import Iterator

from pinset.cards.headings import (
    free_names,
)
from pinset.cards.looks import mostly
from pinset.cards.roles import (
    ANSWER,
    free_places,
)
from pinset.cards.words import read_claim
from pinset.files.names import (
    KEPT,
    key,
    listed,
)
from pinset.files.roles import (
    Places,
)
from pinset.files.rows import Cells
from pinset.files.table import Table

CHOICES = "(?:y(?:es)?(?:or)?no?|t(?:rue)?(?:or)?f(?:alse)?|(?:set)?or(?:not|no)|setnot?set)"
"""What a heading adds to say how to answer, such as yes/no or T or F."""
ANSWER_HEADING = f"(?:my|your|students?)?(?:answers?|claim){CHOICES}?"
"""Matches a heading such as Answer, Your answer or Claim (Y/N)."""
QUESTION = f"(?:{key(KEPT)})?(?:is(?:it|this)?)?a?set{CHOICES}?"
"""Such as Set? or Is it a set (Y/N). A plain Set may instead name each row's triple."""


def holds_yes_and_no(table: Table, place: int) -> bool:
    """Say whether a column is mostly answers such as yes and no.

    A column of digits counts only if it has both 1 and 0.
    """
    cells = table.column(place)
    claims = {cell: read_claim(cell) for cell in cells if read_claim(cell) is not None}
    has_words = any(not cell.strip()[0].isdigit() for cell in claims)
    has_both = len(set(claims.values())) > 1
    return mostly(claims.__contains__, cells) and (has_words or has_both)


def answer_places(table: Table, names: Cells, places: Places) -> tuple[int, ...]:
    """Find the column in which someone answered whether each triple is a set.

    The result holds that column's index, or is empty. `names` are the table's headings. `places`
    has the columns that already have a role, which are passed over.

    The column's heading is like Answer, or asks a question such as "Set?". A plain "Set" may head
    the triples' names or numbers instead. So it counts only if its cells are words such as yes and
    no, and not 1 and 0.
    """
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
    """Yield a note for each unused column of yes and no, which may be answers to "Is this a set?".

    The note says how to have the answers marked, that is, checked as a teacher would. `places` maps
    each role to its columns. If it already has a column of answers, there is no note.
    """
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
