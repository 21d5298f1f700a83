"""What a press, a drag and a release on a page mean."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from rxnlens.desktop.look.theme import PAPER
from rxnlens.desktop.look.widgets import pen
from rxnlens.desktop.page.hits import Hit
from rxnlens.desktop.page.layout import Sheet
from rxnlens.desktop.page.overlay import paint_outline
from rxnlens.desktop.state.session import Session
from rxnlens.engine.document import Kind
from rxnlens.engine.editing import boxes
from rxnlens.engine.editing.refs import FigureRef, PageRef, ReactionRef
from rxnlens.engine.editing.selection import Selection
from rxnlens.engine.geometry import Box, Point

SLOP = 5  # pixels that a click may slip, and the least side of a box


class Tool(Enum):
    SELECT = auto()
    MOLECULE = auto()
    TEXT = auto()
    IDENTIFIER = auto()
    SPLIT = auto()


@dataclass
class Gesture:
    """The model is changed once, on release, so one drag is one step of undo. Points are in page space."""

    session: Session
    page: PageRef
    zoom: float
    start: Point
    extend: bool = False  # Shift or Ctrl is down
    is_drag: bool = False

    def __post_init__(self) -> None:
        self.end = self.start

    def move(self, point: Point) -> None:
        self.end = point
        self.is_drag |= math.dist(self.start, point) * self.zoom > SLOP

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        if self.is_drag:
            paint_outline(painter, sheet.shown(self.box()))

    def box(self) -> Box:
        return _ordered(Box(*self.start, *self.end))

    def has_area(self) -> bool:
        return self.is_drag and min(self.box().width, self.box().height) * self.zoom >= SLOP

    def finish(self) -> None:
        raise NotImplementedError


class Sweep(Gesture):
    """From bare paper: reads the region or, with Shift, selects the boxes in it."""

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        if self.is_drag:
            paint_outline(painter, sheet.shown(self.box()), "Select" if self.extend else "Read this region")

    def finish(self) -> None:
        desk = self.session.desk
        if not self.is_drag and not self.extend:
            desk.select(Selection())
        elif self.extend:
            for number, figure in enumerate(desk.workspace.figures(self.page)):
                ref = FigureRef(*self.page, number)
                if inside := tuple(item.id for item in figure.items if self.box().contains(item.box.centre)):
                    base = desk.selection if desk.selection.figure == ref else Selection(ref)
                    return desk.select(replace(base, items=inside, atom=None))
        elif self.has_area():
            self.session.reader.read_region(self.page, self.box())
        return None


@dataclass
class Draw(Gesture):
    kind: Kind = Kind.MOLECULE

    def finish(self) -> None:
        if self.has_area():
            self.session.reader.draw_box(self.page, self.kind, self.box())


@dataclass
class Reshape(Gesture):
    """Moves a box, or the edges that were grabbed."""

    figure: int = 0
    item: int = 0
    edges: tuple[str, ...] = ()
    original: Box = Box(0, 0, 0, 0)  # noqa: RUF009

    def box(self) -> Box:
        shift = {"x": self.end[0] - self.start[0], "y": self.end[1] - self.start[1]}
        moved = {edge: getattr(self.original, edge) + shift[edge[0]] for edge in self.edges or Box._fields}
        return _ordered(self.original._replace(**moved))

    def finish(self) -> None:
        desk, ref = self.session.desk, FigureRef(*self.page, self.figure)
        if self.has_area() and desk.selection.figure == ref and self.item in desk.selection.items:
            name = "Resize Box" if self.edges else "Move Box"
            desk.edit(name, lambda figure: boxes.move_box(figure, self.item, self.box()), ref)


class Cut(Gesture):
    """A stroke through a box splits it along the stroke; a click splits it across its longer side."""

    def paint(self, painter: QPainter, sheet: Sheet) -> None:
        painter.setPen(pen(PAPER.error, 2))
        painter.drawLine(QPointF(*sheet.shown_point(self.start)), QPointF(*sheet.shown_point(self.end)))

    def finish(self) -> None:
        desk, stroke = self.session.desk, self.box()
        crossed = [
            (item.box.shared_area(stroke.grown(0.5)), number, item)
            for number, figure in enumerate(desk.workspace.figures(self.page))
            for item in figure.items
        ]
        share, number, item = max(crossed, key=lambda each: each[0], default=(0, 0, None))
        if not (share and item):
            desk.said.emit("To split a box, drag a line through it.")
            return
        x, y = stroke.centre
        is_upright = stroke.height > stroke.width if self.is_drag else item.box.width > item.box.height
        cut = {"x": x} if is_upright else {"y": y}
        desk.edit("Split Box", lambda figure: boxes.split_box(figure, item.id, **cut), FigureRef(*self.page, number))


def begin(
    session: Session, tool: Tool, page: PageRef, zoom: float, point: Point, hit: Hit | None, *, extend: bool
) -> Gesture | None:
    if tool is Tool.SPLIT:
        return Cut(session, page, zoom, point)
    if tool is not Tool.SELECT:
        return Draw(session, page, zoom, point, kind=Kind[tool.name])
    if hit is None:
        return Sweep(session, page, zoom, point, extend)
    desk, ref = session.desk, FigureRef(*page, hit.figure)
    if hit.reaction is not None:
        desk.select(Selection(ref, (ReactionRef(ref, hit.reaction),)))
    if hit.item is None:
        return None
    desk.select(desk.selection.picking(desk.workspace, ref, hit.item, extend=extend))
    box = desk.workspace.figure(ref).item(hit.item).box
    if extend:
        return None
    return Reshape(session, page, zoom, point, figure=hit.figure, item=hit.item, edges=hit.edges, original=box)


def _ordered(box: Box) -> Box:
    return Box(min(box.x0, box.x1), min(box.y0, box.y1), max(box.x0, box.x1), max(box.y0, box.y1))
