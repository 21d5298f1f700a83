"""A figure measured in bond lengths, so that the parser's rules hold at any size."""

import math
import re
from dataclasses import replace
from statistics import median

from rxnlens.engine.document import Figure, Item, Kind
from rxnlens.engine.drawing import CUT
from rxnlens.engine.geometry import Box
from rxnlens.engine.nearby import Nearby

_NO_SPECIES = re.compile(
    r"^\W*(or|and|then|vs\.?|via|\d{1,2} ?[x×]|(?i:scheme|figure|fig\.|table|entry|-?continued)\b.*"
    r"|\([\d.]+ ?(eq|m?mol).*|\d+\.\d+( ?k.*)?)?\W*$"
)
_FORMULA = re.compile(r"(?=.*[A-Z][a-z]?\)?\d)(?=.*[A-Z].*[A-Z])(?!.*[A-Za-z][a-z]{5})(?!.*\d{3})(?!.*[A-Z]{7})\S{3,}")
_NAME = re.compile(r"^\W{0,2}\d{1,3}[a-z]{0,2}\b|[A-Z].?[A-Z]|(ol|[aeiy]ne|one|al|ate|ide|ose|in|acid|yde|er|ole)s?\b")
_NOT_FORMED = re.compile(r"^[^,;]{0,10}[ ,(]*\bnot (observed|formed|detected|obtained)", re.IGNORECASE)
_NO_NAME = re.compile(r"[A-Z]{7}|°|%|\bcat\b|\d ?(h|min)\b|^\(?\w[.)] ")


def bond_length(figure: Figure) -> float:
    """From the structures if they were read, else from the height of the text."""
    drawings = [item.structure.drawing for item in figure.items if item.structure and item.structure.drawing]
    ends = [(each.atoms[bond.begin], each.atoms[bond.end]) for each in drawings for bond in each.bonds]
    lengths = [math.hypot(one.x - other.x, one.y - other.y) for one, other in ends]
    if len(lengths) < 5:
        texts = [item for item in figure.items if item.kind is not Kind.MOLECULE]
        lengths = [1.6 * item.box.height / (item.text.count("\n") + 1) for item in texts]
    return median(lengths or [math.sqrt(item.box.area) / 4 for item in figure.items] or [1.0]) or 1.0


class Scene:
    def __init__(self, figure: Figure) -> None:
        self.bond = bond_length(figure)
        self.items = [replace(item, box=item.box.mapped(1 / self.bond)) for item in figure.items]
        self.pluses = [box.mapped(1 / self.bond) for box in figure.pluses]
        self.molecules = [item for item in self.items if item.kind is Kind.MOLECULE]
        self.texts = [item for item in self.items if item.kind is not Kind.MOLECULE]
        self.near = Nearby(self.items)
        self.definitions = {item.id for item in self.items if self._is_definition(item)}
        for first in (text.box for text in self.texts if text.text.lower().startswith("entry")):
            # A table's headings define its columns, however close under the arrow they stand.
            row = self.near(Box(first.x0, first.centre[1], math.inf, first.centre[1]), 0)
            headings = [item.id for item in row if item.kind is not Kind.MOLECULE]
            self.definitions.update(headings if len(row) == len(headings) > 2 else ())
        self.owners: dict[int, Item] = {}  # the molecule that each label stands under
        for text in sorted(self.texts, key=lambda text: text.box.y0) if self.molecules else ():
            if owner := self._owner(text):
                self.owners[text.id] = owner

    def was_not_formed(self, molecule: Item) -> bool:
        labels = (text for text in self.near(molecule.box, 6) if self.owners.get(text.id) is molecule)
        return any(_NOT_FORMED.search(label.text) for label in labels)

    def _is_definition(self, item: Item) -> bool:
        """`R =` and the drawing after it take no part in a reaction."""
        if item.kind is not Kind.MOLECULE:
            return item.text.endswith("=")
        drawing = item.structure and item.structure.drawing
        labels = [atom.label for atom in drawing.atoms] if drawing else []
        before = (text for text in self.near(item.box, 1.2) if text.box.centre[0] < item.box.centre[0])
        return labels.count(CUT) == 1 or any(text.text.endswith("=") for text in before)

    def _owner(self, text: Item) -> Item | None:
        (x, y), under = text.box.centre, []
        for item in self.near(text.box, 2.1):
            owner, reach = (item, 2.1) if item.kind is Kind.MOLECULE else (self.owners.get(item.id), 0.7)
            box = item.box
            if owner and box.x0 - 0.5 < x < box.x1 + 0.5 and y > box.centre[1] and box.distance(text.box) < reach:
                under.append((box.distance(text.box) + 0.1 * abs(x - box.centre[0]), owner))
        return min(under, key=lambda pair: pair[0])[1] if under else None


def may_be_species(item: Item) -> bool:
    is_prose = len(re.findall(r"\b[a-z]{2,} ", item.text.partition("\n")[0])) > 3
    return item.kind is Kind.MOLECULE or not item.text or not (is_prose or _NO_SPECIES.match(item.text))


def is_chemical(item: Item) -> bool:
    """A molecule or a formula, as opposed to the words in a flow chart."""
    return item.kind is Kind.MOLECULE or bool(_FORMULA.fullmatch(item.text.partition("\n")[0].replace(" ", "")))


def names_a_species(text: Item) -> bool:
    """An identifier, a formula or a name, as opposed to conditions or a remark."""
    first = text.text.partition("\n")[0]
    return text.kind is Kind.IDENTIFIER or is_chemical(text) or bool(_NAME.search(first) and not _NO_NAME.search(first))
