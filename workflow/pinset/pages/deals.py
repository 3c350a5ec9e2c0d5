"""What the report says of Set: two example triples, and the results of the counts and games."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from pinset.cards.deck import ATTRIBUTES, DECK, card_with, card_words, third_card, values_of
from pinset.charts.deals import (
    MARGIN,
    Dealt,
    Estimate,
    chances_in_play,
    chances_of_endings,
    fresh_chances,
    set_charts,
)
from pinset.charts.theme import Figure, Shown


class Triple(NamedTuple):
    """Three cards to draw, and how the rule judges them."""

    cards: list[dict[str, str]]
    """Each card's attributes by name, and its `words`."""
    attributes: dict[str, str]
    """How the three cards compare in each attribute."""
    failing: list[str]
    """The attributes that are neither all alike nor all different."""

    @property
    def is_set(self) -> bool:
        """Say whether the three cards are a set, which they are if no attribute fails."""
        return not self.failing


class SetResults(NamedTuple):
    """Everything that the report's section on Set shows."""

    deck: int
    """The number of cards in the deck."""
    examples: list[Triple]
    charts: dict[str, Figure]
    dealt: Dealt
    sets_by_differing: dict[int, int]
    """How many sets there are, by the number of attributes in which their cards differ."""
    fresh: dict[int, Shown]
    """The chance that a fresh deal has no set, by its number of cards."""
    games: int
    """The number of games that were simulated."""
    in_play: dict[int, Estimate]
    """The share of those games' boards that had no set, by the board's number of cards."""
    mean_sets_in_play: dict[int, float]
    endings: dict[int, Estimate]
    """The share of those games that ended with each number of cards left."""
    standard_errors_in_margin: int


TWO_ALIKE = "two alike, one not"
COMPARISONS = {1: "all alike", 2: TWO_ALIKE, 3: "all different"}
"""What to say of an attribute, by how many of its values three cards show."""


def card_named(*words: str) -> int:
    """Return the number of the card with this color, number, shading and shape, in that order.

    An example is `card_named("red", "1", "full", "oval")`.
    """
    values = zip(ATTRIBUTES.values(), words, strict=True)
    return card_with([names.index(word) for names, word in values])


def attributes_of(card: int) -> dict[str, str]:
    """Return the word for each attribute of a card."""
    values = zip(ATTRIBUTES, values_of(card), strict=True)
    return {attribute: ATTRIBUTES[attribute][value] for attribute, value in values}


def judged_triple(first: int, second: int, third: int) -> Triple:
    """Return three cards, given by their numbers in the deck, with how each attribute compares."""
    cards = [{**attributes_of(card), "words": card_words(card)} for card in (first, second, third)]
    attributes = {name: COMPARISONS[len({card[name] for card in cards})] for name in ATTRIBUTES}
    failing = [name for name, comparison in attributes.items() if comparison == TWO_ALIKE]
    return Triple(cards, attributes, failing)


def examples() -> list[Triple]:
    """Return the report's two example triples: a set, and the same cards with one change.

    The change spoils the set. It is a change of shading, so that it can be seen without colour.
    """
    first = card_named("red", "1", "full", "oval")
    second = card_named("purple", "2", "lined", "diamond")
    spoiler = card_named("green", "3", "full", "squiggle")
    return [judged_triple(first, second, third) for third in (third_card(first, second), spoiler)]


def set_results(tables: Mapping[str, pl.DataFrame]) -> SetResults:
    """Return everything that the report's section on Set shows.

    `tables` has the tables of `results/set/tables`, each under the name of its file.
    """
    return SetResults(
        deck=DECK,
        examples=examples(),
        charts=set_charts(tables),
        dealt=Dealt(tables["deals"]),
        sets_by_differing=dict(tables["triples"].select("differing", "sets").rows()),
        fresh=fresh_chances(tables["no_set"]),
        games=sum(tables["endings"]["games"]),
        in_play=chances_in_play(tables["play"], tables["play_details"]),
        mean_sets_in_play=dict(tables["play_details"].select("cards", "mean_sets").rows()),
        endings=chances_of_endings(tables["endings"]),
        standard_errors_in_margin=MARGIN,
    )
