"""`pinset report`, and filling the templates. A page needs no other file and no network."""

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jinja2
import polars as pl

from pinset.bowlers.figures import bowler_figures
from pinset.bowlers.forecast import Forecaster, check_games
from pinset.bowlers.history import history_of
from pinset.bowlers.sheets import Sheet, held, read_sheets
from pinset.charts.engine import check_address_space
from pinset.errors import InputError
from pinset.files.atomic import Pathlike, write_bytes
from pinset.files.ledger import Ledger
from pinset.files.output import check_not_input
from pinset.games.settings import LEAGUE_FORMS, read_setup, title_of
from pinset.leagues.posted_pairs import check_posted_pairs
from pinset.leagues.season import season_of
from pinset.options import Options
from pinset.pages.sections import Section, bowlers_section, league_section
from pinset.pages.views import PARTS

BUNDLE = "import sys, vl_convert; sys.stdout.buffer.write(vl_convert.javascript_bundle().encode())"
"""A Python program that prints the JavaScript of Vega, the chart library."""


@contextmanager
def vega_script() -> Iterator[Callable[[], str]]:
    """Start packing the chart library, Vega, and yield a function that returns its JavaScript.

    Packing takes as long as all the rest of a page, and holds the GIL. So another process packs the
    library while the caller prepares the page.
    """
    check_address_space()
    with subprocess.Popen([sys.executable, "-P", "-c", BUNDLE], stdout=subprocess.PIPE) as packer:

        def script() -> str:
            """Wait for the packed library, and return it in a form that is safe in a script tag."""
            packed, _ = packer.communicate()
            if packer.returncode:
                raise OSError(0, "the chart library could not be packed", "vl-convert")
            return packed.decode().replace("</script", "<\\/script")

        try:
            yield script
        finally:
            packer.kill()


def rendered(template: str, vega: Callable[[], str], **values: Any) -> bytes:
    """Fill the named template with `values`, and return the page as UTF-8.

    `vega` is the function from `vega_script`, which returns the chart library.
    """
    from pinset.charts import bowlers, race  # Altair is slow to load
    from pinset.charts.theme import IN_THE_DARK

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("pinset.pages", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    pages.globals.update(
        vega=vega,
        in_the_dark=IN_THE_DARK,
        parts_of_a_chance=PARTS,
        race_chart=race.race,
        bowler_charts=[bowlers.in_order(), bowlers.forecast_over_scores()],
        spares_chart=bowlers.spares_by_pins_standing,
    )
    return pages.get_template(f"templates/{template}").render(values).encode()


# `pinset report`: a page of a user's own files.


ANYONE = "My games"
"""The bowler of a file that names none."""


def is_league(sheets: Sequence[Sheet]) -> bool:
    """Say whether the sheets hold a league: several teams and bowlers, with weeks or dates.

    With one team or one bowler, a team is only a label on someone's own games. If only the weeks or
    dates are missing, the last sheet's ledger is told so.
    """
    games = pl.concat(sheet.games.select("bowler", "team", "week", "date") for sheet in sheets)
    if min(games[role].drop_nulls().n_unique() for role in ("bowler", "team")) < 2:
        return False
    has_nights = bool(games["week"].count() or games["date"].count())
    if not has_nights:
        sheets[-1].file.ledger.assume("there are teams, but standings need weeks or dates too")
    return has_nights


def section_of(
    sources: Sequence[Pathlike], options: Options, games: int | None
) -> tuple[Section, list[Ledger]]:
    """Read the user's files, and return the data of their page and the files' ledgers.

    The page is a league's if there is a roster, a schedule or adjustments, or if the games look
    like a league's. Otherwise it is a page of bowlers. `games` is the number of games in a forecast
    series, or None for the usual number.
    """
    setup = read_setup(sources, options, *LEAGUE_FORMS)
    sheets = held(read_sheets(setup, ANYONE))
    ledgers = [sheet.file.ledger for sheet in sheets]
    if setup.roster or setup.schedule or setup.adjustments or is_league(sheets):
        if options.since is not None:
            raise InputError(
                "--since is for a page of bowlers, and this is a league, whose standings count "
                "from its first week; use --restart WEEK, or `pinset bowlers --since`"
            )
        league = season_of(sheets, setup)
        notes = [note for source in sources for note in check_posted_pairs(source, league)]
        section = league_section(league.book.title, league, games)
        audited = league.book.findings.told()
        audited.assume(*notes)
        return section, [*ledgers[:-1], audited]
    forecaster = Forecaster(history_of(sheets, setup))
    title = title_of([sheet.file.table for sheet in sheets], setup.options)
    return bowlers_section(title, bowler_figures(forecaster), forecaster, games), ledgers


def own_page(section: Section, vega: Callable[[], str]) -> bytes:
    """Return the page of one league, or of one file's bowlers.

    The page is HTML in UTF-8. `section` has all the data that it shows, and `vega` is a function
    that returns the chart library's JavaScript.
    """
    return rendered("own_page.html", vega, section=section)


def write_page(
    sources: Sequence[Pathlike], options: Options, path: Pathlike, games: int | None
) -> list[Ledger]:
    """Write the page of `pinset report` for the user's files, and return the files' ledgers.

    `games` is the number of games in a forecast series, or None for the usual number.
    """
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"cannot write {path}: the name of a page must end in .html")
    check_not_input(path, [*sources, *options.more_tables])
    if games is not None:
        check_games(games)
    with vega_script() as vega:
        section, ledgers = section_of(sources, options, games)
        write_bytes(path, own_page(section, vega))
    return ledgers
