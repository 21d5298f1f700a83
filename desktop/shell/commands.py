"""Everything that the user can ask for, with its name, its keys and when it applies."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from rxnlens.desktop.page.gestures import Tool
from rxnlens.engine.document import Role, Status

if TYPE_CHECKING:
    from rxnlens.desktop.shell.window import Window


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[[], object]
    keys: str = ""  # alternatives are parted by "; "
    applies: Callable[[], object] = lambda: True
    icon: str = ""
    is_on: Callable[[], bool] | None = None


def commands_of(window: "Window") -> dict[str, Command]:
    return _file(window) | _edit(window) | _boxes(window) | _reactions(window) | _review(window) | _view(window)


def _file(window: "Window") -> dict[str, Command]:
    files, session, desk = window.files, window.session, window.session.desk

    def has_paper() -> object:
        return desk.page

    return {
        "open": Command("Open…", files.choose_files, "Ctrl+O", icon="open"),
        "open_folder": Command("Open Folder…", files.choose_folder, "Ctrl+Shift+O"),
        "sample": Command("Open the Sample", files.open_sample),
        "snip": Command("Snip the Screen", files.snipper.begin, "Ctrl+Shift+X", icon="snip"),
        "save": Command("Save Project", files.save, "Ctrl+S", has_paper),
        "save_as": Command("Save Project As…", files.save_as, "Ctrl+Shift+S", has_paper),
        "export": Command("Export…", window.outlets.export, "Ctrl+E", has_paper),
        "remove": Command("Remove This Paper", session.corrections.remove_paper, "", has_paper),
        "close": Command("Close Project", files.close_project, "Ctrl+W", has_paper),
        "settings": Command("Settings…", window.show_settings, "Ctrl+,"),
        "quit": Command("Quit", window.close, "Ctrl+Q"),
        "shortcuts": Command("Keyboard and Mouse", window.show_shortcuts, "F1; ?"),
        "about": Command("About rxnlens", window.show_about),
    }


def _edit(window: "Window") -> dict[str, Command]:
    desk, fix, outlets = window.session.desk, window.session.corrections, window.outlets

    def has_any() -> object:
        return desk.selection.items or desk.selection.reactions

    return {
        "undo": Command("Undo", fix.undo, "Ctrl+Z", lambda: desk.workspace.undo_name, "undo"),
        "redo": Command("Redo", fix.redo, "Ctrl+Shift+Z; Ctrl+Y", lambda: desk.workspace.redo_name, "redo"),
        "copy": Command("Copy", outlets.copy, "Ctrl+C", has_any),
        "copy_smiles": Command("Copy as SMILES", outlets.copy_smiles, "Ctrl+Shift+C", has_any),
        "paste": Command("Paste", window.files.paste, "Ctrl+V", icon="paste"),
        "delete": Command("Delete", fix.delete, "Del; Backspace", has_any),
        "select_all": Command("Select All Listed", window.review.list.select_all, "Ctrl+A", lambda: desk.page),
        "escape": Command("Deselect", window.escape, "Esc", lambda: desk.page),
        "find": Command("Find", window.review.search.begin, "Ctrl+F", lambda: desk.page),
    }


def _boxes(window: "Window") -> dict[str, Command]:
    desk, fix, pages = window.session.desk, window.session.corrections, window.pages

    def tool(text: str, which: Tool, key: str) -> Command:
        use = partial(pages.set_tool, which)
        return Command(text, use, key, lambda: desk.page, which.name.lower(), lambda: pages.tool is which)

    return {
        "select": tool("Select, or Read a Region", Tool.SELECT, "V"),
        "molecule": tool("Draw a Molecule Box", Tool.MOLECULE, "M"),
        "text": tool("Draw a Text Box", Tool.TEXT, "T"),
        "identifier": tool("Draw an Identifier Box", Tool.IDENTIFIER, "I"),
        "split": tool("Split a Box", Tool.SPLIT, "S"),
        "merge": Command("Merge Boxes", fix.merge_boxes, "J", lambda: len(desk.selection.items) > 1),
        "type": Command("Edit SMILES or Text", window.inspector.begin_typing, "E; F2", lambda: desk.item),
        "read_again": Command("Read Box Again", fix.read_again, "Ctrl+R", lambda: desk.selection.items),
    }


def _reactions(window: "Window") -> dict[str, Command]:
    desk, fix = window.session.desk, window.session.corrections

    def role(text: str, which: Role | None, key: str) -> Command:
        return Command(text, partial(fix.set_role, which), key, lambda: desk.selection.items and (which or desk.entry))

    def has_reaction() -> object:
        return desk.selection.reactions

    def find_again() -> None:
        if desk.selection.figure:
            window.session.reader.find_reactions(desk.selection.figure)

    return {
        "reactant": role("Make Reactant", Role.REACTANT, "R"),
        "condition": role("Make Condition", Role.CONDITION, "C"),
        "product": role("Make Product", Role.PRODUCT, "P"),
        "no_role": role("Take Out of Reaction", None, "U"),
        "add_reaction": Command("New Reaction", fix.add_reaction, "Ctrl+N", lambda: desk.figure),
        "split_reaction": Command("Split Reaction", fix.split_reaction, "Shift+S", lambda: desk.entry),
        "merge_reactions": Command(
            "Merge Reactions", fix.merge_reactions, "Shift+J", lambda: desk.selection.reactions[1:]
        ),
        "reverse": Command("Reverse Reaction", fix.reverse_reactions, "Shift+R", has_reaction),
        "failed": Command(
            "Did Not Work",
            fix.toggle_failed,
            "",
            has_reaction,
            is_on=lambda: bool(desk.entry and desk.entry.reaction.failed),
        ),
        "delete_reaction": Command("Delete Reaction", fix.delete_reactions, "Shift+Del", has_reaction),
        "find_reactions": Command("Find This Figure's Reactions Again", find_again, "", lambda: desk.figure),
        "ask_model": Command(
            "Ask the Model About This Figure",
            lambda: window.asker.ask_about(desk.selection.figure),
            "",
            lambda: desk.figure,
        ),
    }


def _review(window: "Window") -> dict[str, Command]:
    session, desk, review = window.session, window.session.desk, window.session.review
    in_order = partial(session.preferences.flag, "review/in_page_order")

    def verdict(text: str, status: Status, key: str) -> Command:
        return Command(text, partial(review.judge, status), key, lambda: desk.selection.reactions)

    return {
        "next": Command("Next to Review", review.step, "N", lambda: desk.page),
        "previous": Command("Previous to Review", partial(review.step, backwards=True), "Shift+N", lambda: desk.page),
        "accept": verdict("Accept", Status.ACCEPTED, "A"),
        "reject": verdict("Reject", Status.REJECTED, "X"),
        "unreview": verdict("Mark Unreviewed", Status.UNREVIEWED, "Shift+U"),
        "accept_sure": Command("Accept All Sure", review.accept_sure, "Shift+A", lambda: desk.page),
        "finding": Command("Next Finding", review.step_finding, "F", lambda: desk.entry),
        "in_order": Command(
            "Review in Page Order",
            lambda: session.preferences.set("review/in_page_order", not in_order()),
            is_on=in_order,
        ),
        "stop": Command("Stop Reading", session.reader.stop, "Ctrl+.", lambda: session.reader.reading),
        "learn": Command("Learn from Corrections…", window.show_learning),
        "resume": Command("Resume Reading", session.reader.resume, "", session.reader.unread),
    }


def _view(window: "Window") -> dict[str, Command]:
    desk, pages, strip, overlay = window.session.desk, window.pages, window.thumbnails, window.inspector.overlay
    preferences = window.session.preferences

    def has_paper() -> object:
        return desk.page

    def switch(text: str, key: str, is_on: Callable[[], bool], turn: Callable[[bool], object]) -> Command:
        return Command(text, lambda: turn(not is_on()), key, has_paper, is_on=is_on)

    return {
        "zoom_in": Command("Zoom In", partial(pages.zoom_by, 1.25), "Ctrl++; Ctrl+=", has_paper, "zoom_in"),
        "zoom_out": Command("Zoom Out", partial(pages.zoom_by, 0.8), "Ctrl+-", has_paper, "zoom_out"),
        "fit": Command("Fit the Page", pages.fit_width, "Ctrl+0", has_paper, "fit"),
        "zoom_selection": Command(
            "Zoom to Selection", partial(pages.show_selection, zoom=True), "Z", lambda: desk.figure
        ),
        "zoom_follows": switch(
            "Zoom to Each Reaction",
            "",
            partial(preferences.flag, "zoom_follows", True),
            partial(preferences.set, "zoom_follows"),
        ),
        "boxes": switch("Show Boxes", "B", lambda: pages.shows_boxes, pages.show_boxes),
        "overlay": switch("Lay the Reading over the Print", "O", overlay.isChecked, overlay.setChecked),
        "thumbnails": switch("Show Thumbnails", "F9", lambda: not strip.isHidden(), strip.setVisible),
        "describe": switch("Show the Description", "D", window.description.isVisible, window.description.toggle),
    }
