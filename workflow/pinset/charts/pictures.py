"""The former name of `picture_bytes`."""

from pinset.charts.theme import picture_bytes

rendered = picture_bytes
