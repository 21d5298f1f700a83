"""What to export, and how."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from rxnlens.engine.document import Document, Status

if TYPE_CHECKING:
    from rxnlens.engine.pages.source import Source

Opener = Callable[[Document], "Source"]  # opens a document's file, for the formats with pictures; the export closes it


class Which(StrEnum):
    """Rejected reactions are in none of these."""

    ALL = "all"
    ACCEPTED = "accepted"
    SELECTED = "selected"


class ReactionKey(NamedTuple):
    source: str  # `Document.source`
    figure: int  # an index into `Document.figures`
    reaction: int  # `Reaction.id`


@dataclass(frozen=True)
class Options:
    which: Which = Which.ALL
    selected: frozenset[ReactionKey] = frozenset()  # for `Which.SELECTED`
    v3000: bool = False  # otherwise V2000, and V3000 only for what V2000 cannot hold
    superatoms: bool = True  # abbreviations stay labelled groups; all their atoms are written either way

    def takes(self, key: ReactionKey, status: Status) -> bool:
        """`status` is that of the reaction, or of one of its variants."""
        if self.which == Which.ACCEPTED:
            return status == Status.ACCEPTED
        return (self.which == Which.ALL or key in self.selected) and status != Status.REJECTED
