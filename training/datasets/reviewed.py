"""What a person confirmed in a project, cut from its papers."""

import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from rxnlens.engine.document import Figure, Item, Kind, Role, Status
from rxnlens.engine.drawing import Drawing
from rxnlens.engine.errors import LockedError
from rxnlens.engine.geometry import Box, Point
from rxnlens.engine.ink import STROKE, cut, to_ink
from rxnlens.engine.pages.source import Source
from rxnlens.engine.structures.reader import PDF_SCALE
from rxnlens.export.project import Project
from rxnlens.training.structures.labelled import Labelled

MARGIN = 3  # in page space
NEAR = 0.15  # of a bond: how far from an atom its ink may be
LEAST_ON_INK = 0.9  # of a drawing's atoms


@dataclass(frozen=True)
class Scheme:
    picture: Image.Image
    figure: Figure  # its items' boxes are in the picture's pixels

    @property
    def molecules(self) -> list[Box]:
        return [item.box for item in self.figure.items if item.kind is Kind.MOLECULE]


def confirmed_molecules(project: Path) -> Iterator[Labelled]:
    """Those that were corrected, or are in an accepted reaction."""
    for source, figure in _figures(project):
        # A figure on its side is left out: its drawings are stored turned.
        for item in () if figure.turns else _confirmed(figure):
            if item.structure and item.structure.smiles:
                picture, scale, origin = _cut(source, figure.page, item.box)
                drawing = item.structure.drawing and item.structure.drawing.mapped(scale, origin)
                name = f"{source.path.stem}-{figure.page}-{round(item.box.x0)}-{round(item.box.y0)}"
                ink = to_ink(picture)
                yield Labelled(name, ink, item.structure.smiles, drawing if drawing and lies_on(drawing, ink) else None)


def lies_on(drawing: Drawing, ink: np.ndarray) -> bool:
    """A molecule that was typed and then edited has a drawing of its own layout, which must not be learned."""
    reach = NEAR * statistics.median(drawing.lengths() or [0])
    places = [atom.box or Box(atom.x, atom.y, atom.x, atom.y).grown(reach) for atom in drawing.atoms]
    return sum(bool((cut(ink, place) > STROKE).any()) for place in places) >= LEAST_ON_INK * len(places)


def confirmed_schemes(project: Path) -> Iterator[Scheme]:
    """The figures whose reactions are all accepted: in any other, a molecule may have a wrong box or none."""
    for source, figure in _figures(project):
        if {reaction.status for reaction in figure.reactions} == {Status.ACCEPTED}:
            picture, scale, origin = _cut(source, figure.page, figure.box)
            items = tuple(replace(item, box=item.box.mapped(scale, origin)) for item in figure.items)
            yield Scheme(picture, replace(figure, items=items))


def _figures(path: Path) -> Iterator[tuple[Source, Figure]]:
    with Project.open(path, read_only=True) as project:
        for document in map(project.document, project.sources()):
            if figures := list(filter(_confirmed, document.figures)):
                try:
                    source = project.open_source(document)
                except LockedError:
                    print(f"rxnlens: {document.source}: left out, because it needs a password", file=sys.stderr)
                    continue
                with source:
                    yield from ((source, figure) for figure in figures)


def _confirmed(figure: Figure) -> list[Item]:
    accepted = [reaction for reaction in figure.reactions if reaction.status is Status.ACCEPTED]
    ids = {item_id for reaction in accepted for role in Role for item_id in reaction.ids(role)}
    return [item for item in figure.items if item.kind is Kind.MOLECULE and (item.corrected or item.id in ids)]


def _cut(source: Source, page: int, box: Box) -> tuple[Image.Image, float, Point]:
    """With the scale and origin that map page space into the picture."""
    scale, (width, height), box = PDF_SCALE if source.in_points else 1, source.page_size(page), box.grown(MARGIN)
    box = Box(max(box.x0, 0), max(box.y0, 0), min(box.x1, width), min(box.y1, height))
    return source.render(page, scale, box), scale, (-box.x0 * scale, -box.y0 * scale)
