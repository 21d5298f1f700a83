"""The order in which reactions are reviewed."""

from collections.abc import Iterable

from rxnlens.engine.document import Status
from rxnlens.engine.editing.findings import Severity
from rxnlens.engine.editing.listing import Entry


def waiting(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.reaction.status is Status.UNREVIEWED]


def sure(entries: Iterable[Entry]) -> list[Entry]:
    """Those that can be accepted unseen."""
    return [entry for entry in waiting(entries) if not entry.findings]


def following(
    entries: Iterable[Entry], current: Entry | None, *, backwards: bool = False, in_page_order: bool = False
) -> Entry | None:
    """The unreviewed reaction after `current`, least sure first, starting over at the end."""

    def rank(entry: Entry) -> tuple:
        gravest = entry.findings[0].severity if entry.findings else len(Severity)
        return (entry.ref,) if in_page_order else (gravest, entry.certainty, entry.ref)

    queue = waiting(entries)
    if current:
        here = rank(current)
        queue = [entry for entry in queue if entry.ref != current.ref] or queue
        queue = [entry for entry in queue if (rank(entry) < here if backwards else rank(entry) > here)] or queue
    return (max if backwards else min)(queue, key=rank, default=None)
