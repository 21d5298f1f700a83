"""The way between a figure's pixels, in which it stands upright, and page space."""

from dataclasses import dataclass, replace

from rxnlens.engine.document import Arrow, Figure, Item
from rxnlens.engine.drawing import Drawing
from rxnlens.engine.geometry import Box, Point


@dataclass(frozen=True)
class Frame:
    box: Box  # on the page
    scale: float  # pixels to a unit of page space
    turns: int = 0  # quarter turns to the right that set the figure upright: 0, 1 or 3

    def point(self, point: Point) -> Point:
        """From the upright pixels to the page."""
        x, y = point[0] / self.scale, point[1] / self.scale
        if self.turns == 1:
            return self.box.x0 + y, self.box.y1 - x
        return (self.box.x1 - y, self.box.y0 + x) if self.turns else (self.box.x0 + x, self.box.y0 + y)

    def placed(self, box: Box) -> Box:
        return Box.around(Box(*point, *point) for point in (self.point((box.x0, box.y0)), self.point((box.x1, box.y1))))

    def item(self, item: Item) -> Item:
        structure = item.structure and replace(
            item.structure,
            drawing=item.structure.drawing and self._drawing(item.structure.drawing),
            alternatives=tuple(map(self._drawing, item.structure.alternatives)),
        )
        return replace(item, box=self.placed(item.box), structure=structure)

    def arrow(self, arrow: Arrow) -> Arrow:
        return replace(arrow, path=tuple(map(self.point, arrow.path)))

    def figure(self, figure: Figure) -> Figure:
        """For a figure that has no reactions yet."""
        return replace(
            figure,
            items=tuple(map(self.item, figure.items)),
            arrows=tuple(map(self.arrow, figure.arrows)),
            pluses=tuple(map(self.placed, figure.pluses)),
        )

    def _drawing(self, drawing: Drawing) -> Drawing:
        atoms = [
            replace(atom, x=x, y=y, box=atom.box and self.placed(atom.box))
            for atom in drawing.atoms
            for x, y in [self.point((atom.x, atom.y))]
        ]
        return replace(drawing, atoms=tuple(atoms))
