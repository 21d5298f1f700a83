"""Looking at what was read."""

from dataclasses import replace

from drawn_paper import write_pdf
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from window_user import CONTROL

from rxnlens.desktop.cards.spots import Part
from rxnlens.desktop.inspector.crop import turned
from rxnlens.desktop.look.theme import PAPER
from rxnlens.engine.editing.refs import PageRef


def colours_near(place, reach=4):
    widget, point = place
    image = widget.grab().toImage()
    span = range(-reach, reach + 1)
    return [image.pixelColor(point + QPoint(x, y)) for x in span for y in span]


def test_thumbnails_count_reactions_and_turn_the_page(user):
    assert [user.window.thumbnails.counts(PageRef(1, page))[0] for page in (1, 2, 3)] == [2, 0, 1]
    user.click(user.on_thumbnail(3))
    assert user.window.status.zoom.text().strip().startswith("Page 3 of 3")
    user.click(user.on_box(4, page=3))
    assert user.current() == (3, 1)


def test_a_box_has_the_colour_of_its_role_in_the_selected_reaction(user):
    box = user.figure().item(3).box
    for arrow_x, colour in ((190, PAPER.products), (390, PAPER.reactants)):
        user.click(user.on_page(arrow_x, 130))
        assert QColor(colour) in colours_near(user.on_page(box.x0 + 2, box.y0 - 5))


def test_selection_is_linked_both_ways(user):
    user.click(user.on_row(2, Part.COMPOUND, item=2))
    viewport, point = user.on_box(2, page=3)
    assert viewport.rect().contains(point)
    assert user.inspector.title.text() == "Reactant 2"
    user.click(user.on_thumbnail(1))
    user.click(user.on_box(1))
    assert user.current() == (1, 1)
    assert user.cards.place_of(user.cards.index_of_selection()).top() >= 0


def test_zooming_keeps_the_spot_under_the_pointer(user):
    viewport, point = user.on_box(5)
    before = user.window.pages.pages.zoom
    user.wheel((viewport, point), 5, CONTROL)
    assert user.window.pages.pages.zoom > 2 * before
    assert (user.on_box(5)[1] - point).manhattanLength() <= 3
    user.press("Ctrl+0")
    assert abs(user.window.pages.pages.zoom - before) < 0.01


def test_an_unsure_atom_is_lit_beside_the_print_and_over_it(user):
    def is_lit(atom):
        return any(c.red() > 240 and c.blue() < 170 and c.green() > 180 for c in colours_near(user.on_atom(atom), 8))

    user.click(user.on_box(5))
    for _ in range(2):
        user.wait()
        assert is_lit(2) and not is_lit(0)
        user.press("O")


def test_a_figure_on_its_side_is_corrected_upright(launch, engine, tmp_path):
    upright = engine.pages[1][0]
    item = replace(turned(-1), box=upright.box._replace(x0=0, y1=600)).item(upright.item(1))
    engine.pages = {1: (replace(upright, items=(item,), reactions=(), arrows=(), box=item.box, turns=1),)}
    user = launch()
    user.drop(write_pdf(tmp_path / "sideways.pdf", engine.pages))
    user.wait()
    user.window.pages.show_box(1, item.box)
    user.click(user.on_box(1))
    assert user.inspector.reading.box.width > user.inspector.reading.box.height
    user.click(user.on_atom(0))
    user.type("Br")
    user.press("Return")
    fixed = user.figure().item(1).structure
    assert fixed.smiles == "BrCc1ccccc1"
    assert all(item.box.contains((atom.x, atom.y)) for atom in fixed.drawing.atoms)


def test_conditions_are_shown_as_they_were_understood(user):
    user.click(user.on_box(2))
    user.press("E")
    user.type("Zzq(OAc)2, THF, 2 h")
    user.press("Return")
    user.wait()
    facts = [fact[:2] for fact in user.inspector.understood.facts]
    assert facts == [("Zzq(OAc)2", "no structure known"), ("THF", "solvent"), ("2 h", "time")]


def test_the_queue_zooms_to_small_print(user):
    user.window.resize(1000, 738)
    user.wait()
    before = user.window.pages.pages.zoom
    user.press("N")
    user.wait()
    assert user.window.pages.pages.zoom > 1.3 * before
    for viewport, point in (user.on_box(3), user.on_box(5)):
        assert viewport.rect().contains(point)
