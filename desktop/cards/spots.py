"""Where each part of a row lies. Painting and clicking both go by these spots."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QRectF

from rxnlens.desktop.cards import rows
from rxnlens.desktop.cards.rows import Card, Molecules, Row, VariantRow
from rxnlens.engine.document import Item, Kind, Role, Structure
from rxnlens.engine.editing.findings import Finding

PLUS, ARROW = 14, 44  # widths


class Part(Enum):
    FRAME = auto()
    ZONE = auto()  # where a box is dropped to give it `role`
    ARROW = auto()
    PLUS = auto()
    COMPOUND = auto()
    TEXT = auto()
    FINDING = auto()
    ACCEPT = auto()
    REJECT = auto()
    FOLD = auto()
    DELETE = auto()


@dataclass(frozen=True)
class Spot:
    part: Part
    place: QRectF
    item: Item | None = None
    role: Role | None = None
    structure: Structure | None = None
    finding: Finding | None = None


def spots_of(row: Row, place: QRectF) -> list[Spot]:
    """From the back to the front."""
    if isinstance(row, Card):
        return list(_card(row, place.adjusted(8.5, rows.MARGIN + 0.5, -2.5, -rows.MARGIN - 0.5)))
    if isinstance(row, VariantRow):
        return list(_variant(row, place.adjusted(26.5, 1.5, -2.5, -2.5)))
    if isinstance(row, Molecules):
        return list(_molecules(row, place.adjusted(8.5, 3.5, -2.5, -3.5)))
    return []


def _card(row: Card, frame: QRectF) -> Iterator[Spot]:
    entry = row.entry
    yield Spot(Part.FRAME, frame)
    yield Spot(Part.ACCEPT, QRectF(frame.right() - 58, frame.top() + 4, 25, 23))
    yield Spot(Part.REJECT, QRectF(frame.right() - 31, frame.top() + 4, 25, 23))
    yield from _scheme(row, QRectF(frame.left() + 6, frame.top() + rows.HEADER, frame.width() - 12, rows.SCHEME - 2))
    line = QRectF(frame.left() + 6, frame.top() + rows.HEADER + rows.SCHEME, frame.width() - 12, rows.LINE)
    for item in entry.condition_texts:
        yield Spot(Part.ZONE, line, role=Role.CONDITION)
        yield Spot(Part.TEXT, line, item, Role.CONDITION)
        line = line.translated(0, rows.LINE)
    for finding in entry.open_findings[: rows.MOST_FINDINGS]:
        yield Spot(Part.FINDING, line, finding=finding)
        line = line.translated(0, rows.LINE)
    if entry.reaction.variants:
        yield Spot(Part.FOLD, line)


def _scheme(row: Card, place: QRectF) -> Iterator[Spot]:
    """Each molecule's share of the width is its share on the page, so that all come out at much the same scale."""
    entry = row.entry
    reactants, conditions, products = (entry.figure.members(entry.reaction, role) for role in Role)
    agents = [item for item in conditions if item.kind is Kind.MOLECULE]
    drawn = [item.box.width for item in entry.items if item.kind is Kind.MOLECULE]
    usual = max(sum(drawn) / len(drawn), 1) if drawn else 1

    def weights(items: Sequence[Item]) -> list[float]:
        return [max(item.box.width / usual, 0.55) if item.kind is Kind.MOLECULE else 0.7 for item in items]

    left, middle, right = sum(weights(reactants)) or 0.7, 0.6 * sum(weights(agents)), sum(weights(products)) or 0.7
    unit = (place.width() - ARROW) / (left + middle + right)
    before = QRectF(place.left(), place.top(), left * unit, place.height())
    between = QRectF(before.right(), place.top(), ARROW + middle * unit, place.height())
    after = QRectF(between.right(), place.top(), right * unit, place.height())
    over = between.adjusted(0, 0, 0, -place.height() * (0.3 if agents else 0.5))
    yield Spot(Part.ARROW, QRectF(between.left() + 5, over.bottom() - 5, between.width() - 10, 14 if agents else 10))
    for role, zone, room, items in (
        (Role.REACTANT, before, before, reactants),
        (Role.CONDITION, between, over, agents),
        (Role.PRODUCT, after, after, products),
    ):
        yield Spot(Part.ZONE, zone, role=role)
        gap = 0 if role is Role.CONDITION else PLUS
        for index, (item, cell) in enumerate(zip(items, _cells(room, weights(items), gap), strict=True)):
            if index and gap:
                yield Spot(Part.PLUS, QRectF(cell.left() - gap, cell.top(), gap, cell.height()))
            yield Spot(Part.COMPOUND, cell, item, role, item.structure)


def _variant(row: VariantRow, frame: QRectF) -> Iterator[Spot]:
    variant = row.entry.reaction.variants[row.index]
    yield Spot(Part.FRAME, frame)
    for part, inset in ((Part.DELETE, 86), (Part.ACCEPT, 56), (Part.REJECT, 29)):
        yield Spot(part, QRectF(frame.right() - inset, frame.top() + 2, 22, 20))
    structures = (*variant.reactants, *variant.products)
    weights = [max(len(structure.smiles), 4) ** 0.5 for structure in structures]
    for index, cell in enumerate(_cells(frame.adjusted(6, 22, -6, -2), weights, 22)):
        if index:
            sign = Part.ARROW if index == len(variant.reactants) else Part.PLUS
            yield Spot(sign, QRectF(cell.left() - 21, cell.center().y() - 7, 20, 14))
        yield Spot(Part.COMPOUND, cell, structure=structures[index])


def _molecules(row: Molecules, place: QRectF) -> Iterator[Spot]:
    for item, cell in zip(row.items, _cells(place, [1] * rows.PER_ROW, 6), strict=False):
        yield Spot(Part.FRAME, cell, item)
        yield Spot(Part.COMPOUND, cell.adjusted(3, 3, -3, -3), item, structure=item.structure)


def _cells(room: QRectF, weights: Sequence[float], gap: float) -> Iterator[QRectF]:
    left = room.left()
    for weight in weights:
        width = max((room.width() - gap * (len(weights) - 1)) * weight / sum(weights), 4)
        yield QRectF(left, room.top(), width, room.height())
        left += width + gap
