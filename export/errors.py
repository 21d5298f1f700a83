"""The failures of exports and projects."""

from rxnlens.engine.errors import InputError, RxnlensError


class ExportError(RxnlensError):
    """A file could not be written. What was at its path before is still there."""


class InUseError(InputError):
    """Another window is editing the project."""
