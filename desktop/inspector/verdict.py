"""What the inspector's heading says of a box."""

from rxnlens.engine.document import Item, Kind
from rxnlens.engine.editing.findings import ROLE_NAMES, Severity, check_item, percent
from rxnlens.engine.editing.listing import Entry
from rxnlens.engine.editing.reactions import role_in


def title_of(item: Item, entry: Entry | None) -> str:
    role = entry and role_in(entry.reaction, item.id)
    title = f"{ROLE_NAMES[role] if role else item.kind.title()} {item.id}"
    return f"{title} ({item.label[:12]})" if item.label else title


def verdict_on(item: Item) -> tuple[str, str]:
    """The words, and the kind of label that shows them."""
    if item.unread:
        return "Reading…", "faint"
    if findings := list(check_item(item)):
        words = " ".join(finding.message.partition(": ")[2] for finding in findings)
        return words[:1].upper() + words[1:], "error" if findings[0].severity is Severity.ERROR else "warning"
    if item.corrected:
        return "Corrected by you", "good"
    if item.kind is Kind.MOLECULE and item.structure:
        return f"Sure ({percent(item.structure.confidence)})", "faint"
    return "", "faint"
