"""The line at the bottom that says what can be done now."""

from rxnlens.desktop.page.gestures import Tool
from rxnlens.desktop.state.desk import Desk


def hint_for(desk: Desk, tool: Tool) -> str:
    selection = desk.selection
    if desk.page is None:
        return ""
    if tool is Tool.SPLIT:
        return "Drag a line through a box to split it. Esc cancels."
    if tool is not Tool.SELECT:
        return f"Drag a box around the {tool.name.lower()}. Esc cancels."
    if len(selection.items) > 1:
        return "J merges these boxes · R, C or P gives them a role · Del deletes them"
    if selection.variant is not None:
        return "A accepts this variant · X rejects it · Esc selects the whole reaction · F1 lists all keys"
    if selection.items:
        verdicts = "A accepts the reaction · " if selection.reactions else ""
        return f"{verdicts}R, C or P makes this box a reactant, condition or product · E edits it · F1 lists all keys"
    if selection.reactions:
        return "A accepts · X rejects · N goes to the next · click a molecule to check it · F1 lists all keys"
    return "Press N to review, least sure first · click a box to check it · drag over anything missed to read it"
