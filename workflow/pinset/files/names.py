"""Names: when two people's or two columns' are the same, and how columns make room for more."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

import polars as pl

from pinset.errors import InputError, printable
from pinset.files.cells import whole_number
from pinset.files.writers import unescaped

KEPT = "input_"
NO_HEADING = "(?:(?:extra|column|unnamed)[0-9]+)?"
"""The key of a blank heading, or of what pinset and other programs write in place of one."""


def tidy_name(cell: str) -> str:
    """Without stray spaces, the `.0` that a spreadsheet adds, or the quote that guards it."""
    return whole_number(" ".join(unicodedata.normalize("NFC", unescaped(cell)).split()))


def name_keys(names: pl.Expr) -> pl.Expr:
    """Two bowlers, teams, seasons or hands are the same if their names have the same key.

    Case, spacing, apostrophes, a last full stop and a number's spare zeros make no difference.
    """
    folded = names.str.normalize("NFKC").str.to_lowercase()
    folded = folded.str.replace_many({"ß": "ss", "ς": "\u03c3", "'": "", "\u2019": ""})
    spaced = folded.str.replace_all(r"\s{2,}|[^\S ]", " ").str.strip_chars()
    unpadded = spaced.str.replace_all(r"(^|[^0-9.])0+([0-9])", "${1}${2}")
    return unpadded.str.replace(r"(\w)\.0*$", "${1}")


def keys_of(names: Iterable[str | None]) -> list[str]:
    """Each name's key, which is empty for a blank.

    >>> keys_of(["TEAM  01", "O'Brien", "7.0", None])
    ['team 1', 'obrien', '7', '']
    """
    cells = pl.DataFrame({"name": list(names)}, {"name": pl.String})
    return cells.select(name_keys(pl.col("name").fill_null("")))["name"].to_list()


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    return keys_of([name])[0]


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A name without its case, spacing or punctuation. Two numbers stay apart.

    >>> key("Frame 1 - Ball 2"), key("F1_2")
    ('frame1ball2', 'f1_2')
    """
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())
    return re.sub(r"(?<!\d)_|_(?!\d)", "", "_".join(words))


def listed(names: Iterable[str], most: int = 8) -> str:
    """Users' words, for a message."""
    shown = [repr(printable(name.strip())[:40]) for name in names]
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def in_a_sentence(names: Sequence[str]) -> str:
    """Return names as a sentence for readers has them: whole, and with no quotes.

    >>> in_a_sentence(["Aces", "Jo's Team", "Kings"])
    "Aces, Jo's Team and Kings"
    """
    *others, last = map(printable, names)
    return f"{', '.join(others)} and {last}" if others else last


def first_named(names: Sequence[str], keys: Iterable[str]) -> int | None:
    """The place of the column with the first of these keys that any has."""
    present = [key(name) for name in names]
    return next((present.index(wanted) for wanted in keys if wanted in present), None)


def named(names: Sequence[str], wanted: str) -> int:
    """The place of the column that the user asked for."""
    place = first_named(names, [key(wanted), key(KEPT + wanted)])
    if place is None:
        raise InputError(f"no column is named {wanted!r}; found {listed(names, most=30)}")
    return place


def numbered(names: Sequence[str], pattern: str) -> dict[tuple[int, ...], int]:
    """The places of the columns whose keys match, in the order of the numbers in them."""
    places: dict[tuple[int, ...], int] = {}
    for place, name in enumerate(names):
        if re.fullmatch(pattern, key(name)):
            numbers = tuple(int(digits[:9]) for digits in re.findall("[0-9]+", key(name)))
            if places.setdefault(numbers, place) != place:
                twins = listed([names[places[numbers]], name])
                raise InputError(f"two columns mean the same ({twins}); rename one of them")
    return dict(sorted(places.items()))


def count_named(names: Iterable[str], pattern: str) -> int:
    return sum(bool(re.fullmatch(pattern, key(name))) for name in names)


def own_places(names: Sequence[str], added: Sequence[str], optional: str = "(?!)") -> set[int]:
    """Where pinset's added columns stand, if this is its own output."""
    keys, run = [key(name) for name in names], [key(name) for name in added]
    first_of_several = [f"{name}1" for name in run]
    for first in range(len(keys)):
        if run and keys[first : first + len(run)] in (run, first_of_several):
            end = first + len(run)
            while end < len(keys) and re.fullmatch(optional, keys[end]):
                end += 1
            return set(range(first, end))
    return set()


def made_room(names: Sequence[str], added: Sequence[str]) -> list[str]:
    """The input's names, with `input_` before those that an added column takes."""
    present, taken = {key(name) for name in names}, {key(name) for name in added}
    moved = set()
    for name in taken:
        while name in present:  # `input_score` in turn makes room for `score`
            moved.add(name)
            name = key(KEPT + name)
    return [KEPT + name.strip() if key(name) in moved else name for name in names]


def distinct(names: Sequence[str]) -> list[str]:
    """Names for a format that needs each to be there, and to be unique."""
    taken, result = {name.casefold() for name in names}, list[str]()
    used = set[str]()
    for place, name in enumerate(names, 1):
        if not name.strip() or name.casefold() in used:
            name = f"{name.strip() or 'column'}_{place}"
            while name.casefold() in taken:
                name += "_"
        result.append(name)
        used.add(name.casefold())
        taken.add(name.casefold())
    return result


def one_spelling(names: Iterable[str]) -> dict[str, str]:
    """For each name, the commonest of its spellings; of equally common ones, the first."""
    spellings, commonest = [name for name, _ in Counter(names).most_common()], dict[str, str]()
    keys = keys_of(spellings)
    return {n: commonest.setdefault(key, n) for n, key in zip(spellings, keys, strict=True)}
