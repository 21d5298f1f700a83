"""What to export, and how."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from rxnlens.engine.document import Document, Reaction, Status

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

    def takes(self, source: str, figure: int, reaction: Reaction) -> bool:
        if self.which == Which.ACCEPTED:
            return reaction.status == Status.ACCEPTED
        chosen = self.which == Which.ALL or (source, figure, reaction.id) in self.selected
        return chosen and reaction.status != Status.REJECTED
