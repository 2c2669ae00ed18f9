"""The errors that reach a user as one line."""


class YardwatchError(Exception):
    """Work could not be done. The command exits with status 1."""


class BadInput(YardwatchError):
    """An argument, setting or file is wrong, and nothing was changed. The command exits with status 2."""
