"""The keywords of each function of the API, for editors and type checkers.

Written from workflow/pinset/options.py by: scripts/run python scripts/dev/document_options.py
"""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import TypedDict

from pinset.bowling.rules import Rules


class Reading(TypedDict, total=False):
    roles: Mapping[str, str | int | Sequence[str | int]] | Sequence[str] | None
    worksheet: str | Sequence[str] | None
    layout: str | None
    column: str | int | None
    by: str | int | None
    separator: str | None
    encoding: str | None


class Score(Reading, total=False):
    filler: bool | None
    frames: bool | None


class Bowlers(Reading, total=False):
    filler: bool | None
    name: str | int | None
    handicap: str | None
    games: int | None
    season: str | int | None
    since: str | int | date | None
    through: str | int | date | None
    per: str | None


class Odds(Reading, total=False):
    rules: Rules | str | None
    filler: bool | None
    name: str | int | None
    handicap: str | None
    games: int | None
    season: str | int | None
    since: str | int | date | None
    through: str | int | date | None
    target: int | None
    bowled: str | int | Sequence[int] | None
    so_far: str | None
    opponent_bowled: str | int | Sequence[int] | None
    opponent_so_far: str | None


class League(Reading, total=False):
    rules: Rules | str | None
    filler: bool | None
    name: str | int | None
    handicap: str | None
    season: str | int | None
    through: str | int | date | None
    title: str | int | None
    establish: int | None
    handicap_cap: int | None
    points: str | None
    bowler_points: str | None
    rank_points: str | float | Sequence[float] | None
    absent_less: int | None
    vacancy: int | None
    lineup: int | None
    earn_less: int | None
    bye: str | None
    restart: str | int | date | Sequence[str | int | date] | None
    rolloff: str | int | date | Sequence[str | int | date] | None


class Sets(Reading, total=False):
    one_deck: bool | None


class Boards(Reading, total=False):
    pass


class Distribution(TypedDict, total=False):
    frames: int | None
    pins: int | None
    strikes: int | range | str | None
    spares: int | range | str | None
    balls: int | range | str | None
    strike_rate: float | None
    spare_rate: float | None


class Ways(TypedDict, total=False):
    frames: int | None
    pins: int | None
    strikes: int | range | str | None
    spares: int | range | str | None
    balls: int | range | str | None
    limit: int | None
