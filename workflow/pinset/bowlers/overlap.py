"""Nights that two files both hold, as when a pattern matches a night and also its mended copy.

Two files overlap in a night if more than half of its bowlers have the same games in both. The
bowlers are counted in the file that has fewer of them that night. The later file's rows for the
night are then a problem, and are not counted.

A file with no weeks or dates is taken as one night. As it may really hold many, it is compared
series by series, and only a run of `CONVINCING_GAMES` shows that it repeats another file.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple

import polars as pl

from pinset.bowlers.calendar import When, Whens, named_week, read_date, week_number
from pinset.errors import counted
from pinset.files.ledger import ASIDE, ROWS_KEPT
from pinset.files.names import keys_of, name_key
from pinset.games.schema import FINISHED
from pinset.games.scoring import GameFile

CONVINCING_GAMES = 3
"""A bowler often repeats one score by chance, and sometimes two, but hardly ever three in order."""
USUAL_SERIES = 3
"""A file with no times and a game to a row is compared in runs of so many games."""
MOST_GAMES_KEPT = 200_000
"""A longer file is read a second time, rather than kept in memory while it is compared."""
SAID_ONCE = ["season", "team"]
"""A sheet may write these on one row, and mean them for the rows below it too."""


@dataclass(eq=False)
class FileNight:
    """One night in one file, to be compared with other files' nights in case it is a copy."""

    source: str
    """The name of the file."""
    file_number: int
    when: When
    series: int = 0
    """How many series it has: one for each bowler, if the file says when they were bowled."""
    is_one_night: bool = True
    """False if the file has no times, and a bowler has several series in it."""


class Series(NamedTuple):
    """A bowler's games in one night, or a run of them in a file with no times."""

    number: int
    """What tells it from the file's other series: the place of its first game in the file."""
    games: int
    scores: int
    """A hash of the bowler and the scores, in any order."""
    scores_in_order: int
    """A hash of the scores, in the order in which they were bowled."""


class Overlap(NamedTuple):
    """A night of one file that repeats a night of an earlier file."""

    night: FileNight
    earlier: FileNight
    shared: list[Series]
    """The night's series that the earlier file has too."""

    @property
    def is_whole(self) -> bool:
        """Say whether all of the later night is left out, and not just the series that it repeats.

        It usually is. The exception is a file with no weeks or dates in which a bowler has several
        series, since that may really hold many nights. If it also has more series than the earlier
        night, its new series still count.
        """
        return self.night.is_one_night or self.night.series <= self.earlier.series


@dataclass
class CountedNights:
    """The nights of the files read so far, with which each new file is compared.

    A night is found by its scores, so the time to look up a new file does not grow with the number
    of files.
    """

    by_scores: dict[int, list[tuple[FileNight, int]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """Under each `Series.scores`, the nights that have it, each with its `scores_in_order`."""
    files: int = 0

    def only_new(
        self, file: GameFile, read: Callable[[], Iterator[pl.DataFrame]]
    ) -> Iterable[pl.DataFrame]:
        """Return a file's games in chunks, without the nights that an earlier file already has.

        Calling `read` reads the file's games from the start, and a long file is read twice. The
        file's ledger is told what is left out, and what only looks like a repeat. The games that
        stay are remembered, so that later files are compared with them.
        """
        self.files += 1
        whens = Whens()
        outline, kept = outline_of(read(), whens)
        is_timed = whens.has_weeks or whens.has_dates
        outline = with_series(outline, file, is_timed=is_timed)
        nights = [FileNight(file.ledger.source, self.files, when) for when in whens.numbers]
        left_out = []
        doubtful: list[int] = []
        for number, own in series_by_night(outline).items():
            night = nights[number]
            night.series = len(own)
            if not is_timed:
                bowlers = outline.filter("counts", night=number)["bowler"].n_unique()
                night.is_one_night = bowlers == len(own)
            overlaps, alike = self.compare(night, own)
            if overlaps:
                left_out.append((number, overlaps))
                own = not_repeated(own, overlaps)
            else:
                doubtful += alike
            self.remember(night, own)
        if doubtful:
            lines = outline.filter(pl.col("series").is_in(doubtful))["line"]
            file.assume("the same games as in an earlier file, and counted again", lines)
        if kept is None:
            file.ledger.rows = 0  # the second reading counts them again
        parts = read() if kept is None else kept
        if not left_out:
            return parts
        return without_lines(parts, account_for(left_out, outline, file))

    def remember(self, night: FileNight, own: list[Series]) -> None:
        """Record a night's series, so that later files are compared with them."""
        for series in own:
            self.by_scores[series.scores].append((night, series.scores_in_order))

    def shared_series(self, night: FileNight, own: list[Series]) -> dict[FileNight, list[Series]]:
        """Find the earlier files' nights that have some of the same series as this `night`.

        `own` has this night's series. The result maps each such earlier night to the series in
        common. A night that is known to be a different one is passed over. If the two files do not
        tell whether the night is the same, the scores must be in the same order too.
        """
        shared: dict[FileNight, list[Series]] = defaultdict(list)
        for series in own:
            for earlier, in_order in dict.fromkeys(self.by_scores.get(series.scores, ())):
                if earlier.file_number == night.file_number:
                    continue
                is_same = is_same_night(night.when, earlier.when)
                if is_same or (is_same is None and in_order == series.scores_in_order):
                    shared[earlier].append(series)
        return shared

    def compare(self, night: FileNight, own: list[Series]) -> tuple[list[Overlap], list[int]]:
        """Find the nights in earlier files that this `night` repeats. `own` has its series.

        The first result has an overlap for each such earlier night. The two nights must share more
        than half of the series of the smaller one. They must also be known to be the same night, or
        else share at least `CONVINCING_GAMES` games.

        The second result has the numbers of the series that look like repeats, where too little is
        shared to be sure.
        """
        overlaps, alike = [], []
        for earlier, both in self.shared_series(night, own).items():
            is_same = is_same_night(night.when, earlier.when)
            is_most = 2 * len(both) > min(night.series, earlier.series)
            is_convincing = sum(series.games for series in both) >= CONVINCING_GAMES
            if is_most and (is_same or is_convincing):
                overlaps.append(Overlap(night, earlier, both))
            elif is_same or len(both) == night.series == earlier.series:
                alike += [series.number for series in both]
            else:
                alike += [series.number for series in both if series.games >= CONVINCING_GAMES]
        return overlaps, alike


def not_repeated(own: list[Series], overlaps: list[Overlap]) -> list[Series]:
    """Return the series of a night that still count, once the repeated ones are left out.

    `own` has all the night's series, and `overlaps` has what it shares with earlier files. No
    series counts if an overlap leaves out the whole night.
    """
    if any(overlap.is_whole for overlap in overlaps):
        return []
    repeated = {series for overlap in overlaps for series in overlap.shared}
    return [series for series in own if series not in repeated]


# Whether two files speak of the same night


def is_same_night(one: When, other: When) -> bool | None:
    """Say whether two times are one night, however they are spelt; None if they do not tell.

    >>> is_same_night(When("", "Wk 2", ""), When("", "2", "2026-09-15"))
    True
    >>> is_same_night(When("", "2", ""), When("", "", "2026-09-15")) is None
    True
    """
    if one.season and other.season and name_key(one.season) != name_key(other.season):
        return False
    same_day = is_same_day(one.date, other.date)
    if not (one.week and other.week):
        return same_day
    weeks = {week_number(when.week) or name_key(when.week) for when in (one, other)}
    if len(weeks) > 1:
        return False
    # One week on two dates is either a mended date, or that week of another season.
    return None if same_day is False else True


def possible_days(text: str) -> set[date]:
    """Return the days that a date may mean: two for 1/2/2024, and none if it is not whole."""
    readings = read_date(text, day_first=False), read_date(text, day_first=True)
    return {day for day in readings if day}


def is_same_day(one: str, other: str) -> bool | None:
    """Say whether two dates are one day; None if either is missing or too unclear."""
    if not (one and other):
        return None
    if name_key(one) == name_key(other):
        return True
    days, other_days = possible_days(one), possible_days(other)
    if bool(days) != bool(other_days):  # just one of them has its year
        return None
    if not days & other_days:
        return False
    return True if 1 in (len(days), len(other_days)) else None


# A file's nights and series


def outline_of(
    parts: Iterable[pl.DataFrame], whens: Whens
) -> tuple[pl.DataFrame, list[pl.DataFrame] | None]:
    """Read a file's games, and return their outline: just the columns by which files are compared.

    Each game has its `line`, its `score`, a hash of its `bowler`, and whether it `counts` and
    `is_faulty`. Its season, week and date are added to `whens`, and its `night` is their number
    there.

    The second result is the chunks that were read from `parts`, or None if they have too many games
    to keep in memory.
    """
    outlines, kept, size = [], [], 0
    for part in parts:
        size += len(part)
        kept.append(part)
        if size > MOST_GAMES_KEPT:
            kept.clear()
        games = part.filter(pl.col("kind") != "skipped")
        names = games["bowler"].fill_null("")
        written = names.unique()
        keys = pl.Series(keys_of(written), dtype=pl.String).hash()
        outlines.append(
            games.select(
                "line",
                pl.col("score").cast(pl.Int16),
                bowler=names.replace_strict(written, keys, return_dtype=pl.UInt64),
                night=whens.of(games),
                counts=pl.col("kind").is_in(FINISHED),
                is_faulty=pl.col("fault").is_not_null(),
            )
        )
    return pl.concat(outlines), kept if size <= MOST_GAMES_KEPT else None


def with_series(outline: pl.DataFrame, file: GameFile, *, is_timed: bool) -> pl.DataFrame:
    """Add the column `series`, which groups a file's games for comparison with other files.

    `outline` has each game's `line`, `bowler` and `night`. If the file has weeks or dates, as
    `is_timed` says, a series is a bowler's night. If not, it is a row where rows hold several
    games, and otherwise a run of `USUAL_SERIES` of a bowler's games. A series is numbered by the
    index of its first game in `outline`.
    """
    part = pl.col("night")
    if not is_timed and file.reading.games_a_row > 1:
        part = pl.col("line")
    elif not is_timed:
        part = pl.int_range(pl.len()).over("bowler") // USUAL_SERIES
    outline = outline.with_row_index("series").with_columns(part=part)
    return outline.with_columns(pl.col("series").min().over("bowler", "night", "part")).drop("part")


def series_by_night(outline: pl.DataFrame) -> dict[int, list[Series]]:
    """Return each night's series of finished games, keyed by the night's number.

    `outline` has a row for each game of one file, with its `series`, `night`, `bowler`, `score`,
    and whether it `counts`. Each series carries hashes of its scores, by which a copy of it can be
    found.
    """
    rows = (
        outline.filter("counts")
        .group_by("series", maintain_order=True)
        .agg(pl.first("night", "bowler"), "score")
    )
    nights = defaultdict(list)
    for number, night, bowler, scores in rows.iter_rows():
        in_any_order = hash((bowler, *sorted(scores)))
        in_order = hash(tuple(scores))
        nights[night].append(Series(number, len(scores), in_any_order, in_order))
    return nights


# Leaving a night out


def account_for(
    left_out: list[tuple[int, list[Overlap]]], outline: pl.DataFrame, file: GameFile
) -> pl.Series:
    """Report each night that repeats an earlier file's, and return the lines to leave out.

    Each such night becomes a problem in the file's ledger, which also counts its games as repeated.
    `left_out` has the number of each such night, with what it shares with earlier files. `outline`
    has the `line`, `night`, `series` and `is_faulty` of each of the file's games.
    """
    ledger, by_night = file.ledger, outline.partition_by("night", as_dict=True)
    lines, aside, problems = [], [], []
    for number, overlaps in left_out:
        games = by_night[(number,)]
        if not any(overlap.is_whole for overlap in overlaps):
            shared = [series.number for overlap in overlaps for series in overlap.shared]
            repeated = games.filter(pl.col("series").is_in(shared))["line"]
            games = games.filter(pl.col("line").is_in(repeated.implode()))
        own = games["line"].unique(maintain_order=True)
        where = file.table.where_is(own[0])
        closest = max(overlaps, key=lambda overlap: len(overlap.shared))
        problems.append(f"{where}: {in_words(closest, len(own), tell_apart=True)}")
        why = in_words(closest, len(own), tell_apart=False)
        aside.append((own[0], where, None, "repeated", why, len(games)))
        lines.append(own)
        ledger.kinds["repeated"] += len(games)
        ledger.faulty_rows += len(own)
        ledger.repeated_rows += len(own) - games.filter("is_faulty")["line"].n_unique()
    ledger.add(pl.Series(dtype=pl.String), pl.Series(problems))
    ledger.aside = ledger.aside.vstack(pl.DataFrame(aside[:ROWS_KEPT], ASIDE, orient="row"))
    return pl.concat(lines)


def in_words(overlap: Overlap, rows: int, *, tell_apart: bool) -> str:
    """Return the sentences that tell the user that a file repeats a night of an earlier file.

    `rows` is the number of rows that are not counted. Files are named without their folders, since
    a page may show the text. But with `tell_apart`, two files of one name are given by their whole
    paths.
    """
    nights = overlap.night, overlap.earlier
    later, earlier = (Path(night.source).name for night in nights)
    if later == earlier and tell_apart:
        later, earlier = (f"{night.source} (number {night.file_number})" for night in nights)
    when = overlap.night.when
    night = named_week(when.week) or when.date
    advice = "Keep each night in one file only"
    if not is_same_night(when, overlap.earlier.when):
        advice += ", or give both files dates if these are different nights"
    what = f"the games of {night} in {earlier}" if night else f"games of {earlier}"
    return f"{later} repeats {what}, so it has {counted(rows, 'row')} not counted. {advice}"


def without_lines(parts: Iterable[pl.DataFrame], lines: pl.Series) -> Iterator[pl.DataFrame]:
    """Yield the chunks of a file's games, without the games on these `lines`.

    A sheet may write a season or a team once, and mean it for the rows below. If that row is left
    out, its value is written in the next row that stays.
    """
    is_left_out = pl.col("line").is_in(lines.implode())
    follows_a_gap = is_left_out.shift(fill_value=True)
    above: dict[str, str | None] = dict.fromkeys(SAID_ONCE)
    for games in parts:
        for name in SAID_ONCE:
            said = pl.when(pl.col(name).str.strip_chars() != "").then(name)
            meant = games.select(said.forward_fill().fill_null(pl.lit(above[name]))).to_series()
            above[name] = meant[-1] if len(meant) else above[name]
            games = games.with_columns(pl.when(follows_a_gap).then(meant).otherwise(name))
        yield games.filter(~is_left_out)
