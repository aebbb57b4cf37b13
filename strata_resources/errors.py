"""The one exception that users are meant to read."""


class StrataError(Exception):
    """Says what went wrong, where, and what to do. The CLI prints it without a traceback."""
