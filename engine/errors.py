"""The failures that a user can act on. Their text is one line, fit to show as it is."""


class RxnlensError(Exception):
    pass


class InputError(RxnlensError):
    """A file cannot be read."""

    def __init__(self, source: str, cause: str) -> None:
        super().__init__(source, cause)
        self.source = source
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


class LockedError(InputError):
    """A PDF needs a password."""


class WeightsError(RxnlensError):
    """A weights file is missing, or was made for another version of the engine."""
