"""The one way by which the tests of the forecast's model reach a history, which is not public."""

from pinset.bowlers.history import read_history
from pinset.options import read_options


def history_of(table, **options):
    return read_history([table], read_options(**options))
