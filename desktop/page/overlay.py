"""Painting boxes, numbers and arrows over a page."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from rxnlens.desktop.look.theme import ARROW, PAPER, UNSURE, tint
from rxnlens.desktop.look.widgets import BADGE, badge, disc, pen, rect_of, rounded, sized
from rxnlens.desktop.page.layout import Sheet
from rxnlens.engine.document import SURE, Figure, Item, Kind, Reaction, Role, Status
from rxnlens.engine.editing.findings import check_item, vouched_for
from rxnlens.engine.editing.reactions import reaction_of, role_in
from rxnlens.engine.editing.selection import Selection
from rxnlens.engine.editing.variants import molecules_in_variants
from rxnlens.engine.geometry import Box, Point

ROOM_FOR_ROLE = 96  # pixels


def paint_figure(painter: QPainter, sheet: Sheet, figure: Figure, selection: Selection, hovered: int | None) -> None:
    """`selection` is empty unless it is in this figure."""
    current = reaction_of(figure, selection.reaction.id) if selection.reaction else None
    roles, seen = _usual_roles(figure), vouched_for(figure)
    painter.setFont(sized(painter.font(), 9, bold=True))
    row = current.variants[selection.variant].box if current and selection.variant is not None else None
    if row:
        rounded(painter, rect_of(sheet.shown(row).grown(5)), tint(PAPER.accent, 0.1), pen(PAPER.accent, 1.5))
    paths = {arrow.path for arrow in figure.arrows} | {each.arrow.path for each in figure.reactions if each.arrow}
    used = {each.arrow.path for each in figure.reactions if each.arrow}
    for path in paths - {path[::-1] for path in used} | used:
        is_current = bool(current and current.arrow and current.arrow.path == path)
        colour = tint(ARROW if path in used else PAPER.faint, 0.85 if is_current else 0.4)
        paint_arrow(painter, [sheet.shown_point(point) for point in path], colour, 3 if is_current else 2.5)
    for item in sorted(figure.items, key=lambda item: item.id in selection.items):
        role = role_in(current, item.id) if current else None
        is_chosen = item.id in selection.items
        painter.setOpacity(1.0 if role or is_chosen or item.id == hovered or not current else 0.4)
        is_lit = is_chosen or item.id == hovered
        number = _paint_item(painter, sheet, item, role or roles.get(item.id), bool(role), is_lit)
        if number and item.kind is Kind.MOLECULE and item.id not in seen and next(check_item(item), None):
            badge(painter, number.topRight() + QPointF(1, 0), "?", UNSURE, PAPER.text)
        if is_chosen:
            _paint_handles(painter, sheet.shown(item.box).grown(2))
    painter.setOpacity(1.0)


def paint_arrow(painter: QPainter, points: Sequence[Point], colour: QColor, width: float) -> None:
    head = complex(*points[-1])
    along = head - complex(*points[-2])
    unit = along / abs(along) if along else 1
    neck = head - unit * width * 3.4
    painter.setPen(pen(colour, width))
    painter.drawPolyline([*(QPointF(*point) for point in points[:-1]), QPointF(neck.real, neck.imag)])
    corners = head, neck + unit * 1j * width * 1.7, neck - unit * 1j * width * 1.7
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([QPointF(corner.real, corner.imag) for corner in corners]))


def paint_outline(painter: QPainter, box: Box, note: str = "") -> None:
    """A region that is being dragged out or read."""
    rounded(painter, rect_of(box), tint(PAPER.accent, 0.08), pen(PAPER.accent, 1.5, Qt.PenStyle.DashLine), 3)
    if note:
        painter.setFont(sized(painter.font(), 10, bold=True))
        badge(painter, QPointF(box.x0, box.y0 - 15), note, PAPER.accent, "white")


def _usual_roles(figure: Figure) -> dict[int, Role]:
    """With no reaction selected, an intermediate has the colour of a product."""
    standing: list[Reaction] = [each for each in figure.reactions if each.status is not Status.REJECTED]
    roles = dict.fromkeys(molecules_in_variants(figure, standing), Role.PRODUCT)
    order = Role.CONDITION, Role.REACTANT, Role.PRODUCT
    return roles | {item_id: role for role in order for reaction in standing for item_id in reaction.ids(role)}


def _paint_item(
    painter: QPainter, sheet: Sheet, item: Item, role: Role | None, is_member: bool, is_lit: bool
) -> QRectF | None:
    """Gives the place of its number, if that is shown."""
    colour = PAPER.role(role)
    box = sheet.shown(item.box).grown(2)
    style = Qt.PenStyle.DashLine if item.unread else Qt.PenStyle.SolidLine
    fill = tint(colour, 0.1 if is_lit else 0.05 if is_member else 0)
    is_molecule = item.kind is Kind.MOLECULE
    is_plain = role is None and not is_molecule and not is_lit
    edge = pen(tint(colour, 0.3 if is_plain else 1), 1.6 if is_lit or is_member else 1, style)
    rounded(painter, rect_of(box), fill, edge, 3)
    if is_molecule and item.structure and item.structure.drawing and (is_member or is_lit):
        for atom in item.structure.drawing.atoms:
            if atom.confidence < SURE:
                disc(painter, QPointF(*sheet.shown_point((atom.x, atom.y))), 6, tint(UNSURE, 0.4))
    # Numbers keep their size at any zoom, so on small print they would bury what they mark.
    if not (is_molecule or is_lit or (is_member and box.height >= BADGE + 4)):
        return None
    has_room = role and is_member and is_molecule and box.width >= ROOM_FOR_ROLE
    text = f"{item.id} {role.name.lower()}" if role and has_room else str(item.id)
    width = max(painter.fontMetrics().horizontalAdvance(text) + 7, BADGE)
    corner = QPointF(box.x0, box.y0 - BADGE + 1) if is_molecule else QPointF(box.x0 - width, box.y0)
    return badge(painter, corner, text, colour, "white")


def _paint_handles(painter: QPainter, box: Box) -> None:
    for x in (box.x0, box.x1):
        for y in (box.y0, box.y1):
            rounded(painter, rect_of(Box(x, y, x, y).grown(3)), "white", pen(PAPER.text, 1), 1.5)
