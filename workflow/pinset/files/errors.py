"""The error that users see."""


class InputError(ValueError):
    """A file or a request is unusable. The message says why, and what to do about it."""
