"""Reading a figure's parts into items."""

import re
from dataclasses import replace

import numpy as np
from scipy.special import logit

from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.graph_check import split_at_label, split_by_graph, unexplained
from rxnlens.engine.boxes.molecules import Group, is_convincing, rename_as_text
from rxnlens.engine.boxes.neighbours import split_by_boxes
from rxnlens.engine.boxes.parts import Parts
from rxnlens.engine.boxes.pluses import rename_lone_cross, split_sums
from rxnlens.engine.boxes.strokes import box_of, picture_of, pieces_of
from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.chemistry.labels import is_known
from rxnlens.engine.document import SURE, Item, Kind, Structure
from rxnlens.engine.geometry import Box
from rxnlens.engine.structures.reader import WITH_PROBLEMS, StructureReader
from rxnlens.engine.structures.strays import ION, net_charge
from rxnlens.engine.text.blocks import TextRun, find_blocks
from rxnlens.engine.text.items import as_typed, read_texts
from rxnlens.engine.text.lines import Line, LineReader

_Read = tuple[Group, Structure]

_DOUBTFUL = 0.6  # the confidence of a reading that may be of two molecules
_MODEL = re.compile(r"x-?ray|ortep|ccdc|crystal structure", re.IGNORECASE)


class ItemReader:
    def __init__(self, structures: StructureReader, lines: LineReader) -> None:
        self._structures, self._lines = structures, lines

    def read(self, sight: Sight, parts: Parts) -> tuple[list[Item], list[Box]]:
        """The items, not yet numbered, and the plus signs, in the pixels of the sight's ink."""
        read = self._checked(sight, self._read_each(sight, parts.molecules))
        blocks = find_blocks(sight, parts.pieces, parts.arrows)
        molecules = [self._with_counter_ion(sight, *each, blocks) for each in read]
        blocks, pluses = split_sums([block for block in blocks if block], parts.arrows, sight.bond)
        pluses += [piece.box for piece in parts.pieces if piece.family is Mark.PLUS]
        texts = read_texts(self._lines, sight, blocks, parts.arrows, [item.box for item in molecules])
        # A sign of a few pixels has no shape to test. One in a molecule's box is its charge.
        signs = [text for text in texts if text.text == "+"]
        pluses += [sign.box for sign in signs if all(sign.box.share_in(each.box) < 0.5 for each in molecules)]
        texts = [text for text in texts if text.text != "+"]
        return [item for item in molecules if not _is_a_model(item, texts, sight.bond)] + texts, pluses

    def _read_each(self, sight: Sight, groups: list[Group]) -> list[_Read]:
        return [(group, self._structure_of(sight, group)) for group in groups]

    def _checked(self, sight: Sight, read: list[_Read]) -> list[_Read]:
        return [each for pieces, structure in read for each in self._molecules(sight, pieces, structure)]

    def _molecules(self, sight: Sight, pieces: Group, structure: Structure) -> list[_Read]:
        """Pieces that turn out to be no part of a molecule are renamed as text."""
        box, drawing = box_of(pieces), structure.drawing
        is_doubtful = structure.confidence < _DOUBTFUL or ("." in structure.smiles and "+" not in structure.smiles)
        if is_doubtful and len(groups := split_by_boxes(sight, pieces)) > 1:
            apart = self._read_each(sight, groups)
            if _are_whole([part for _, part in apart], structure):
                parted = self._checked(sight, apart)
                # The stump of a stroke that was cut in two may pass for a bond.
                most = WITH_PROBLEMS if sum(map(len, groups)) > len(pieces) else 1
                return [(group, replace(each, confidence=min(each.confidence, most))) for group, each in parted]
        if is_doubtful and drawing and len(groups := split_at_label(pieces, drawing)) > 1:
            # The lesser half may be two molecules again.
            apart = self._read_each(sight, groups)
            lesser, surer = sorted(part.confidence for _, part in apart)
            if surer >= SURE and lesser >= structure.confidence > 0:
                return self._checked(sight, apart)
        is_words = box.height < 1.1 * sight.bond and structure.confidence < 0.3 and sight.score_of(box) < 0.6
        if not drawing or not drawing.bonds or is_words:
            # What is too large to be text stays, as a molecule that could not be read.
            strays = [] if min(box.width, box.height) > 2 * sight.bond and is_convincing(sight, pieces) else pieces
        elif len(groups := split_by_graph(pieces, drawing, sight.bond)) > 1:
            return self._checked(sight, self._read_each(sight, groups))
        else:
            strays = unexplained(pieces, drawing, min(sight.bond, float(np.median(drawing.lengths()))))
        rename_as_text(strays, sight.bond)
        rename_lone_cross(strays, sight.bond)
        kept = [piece for piece in pieces if piece not in strays]
        return [(kept, structure)] if kept else []

    def _structure_of(self, sight: Sight, pieces: Group) -> Structure:
        return self.structure(picture_of(pieces, sight.ink), box_of(pieces))

    def _with_counter_ion(self, sight: Sight, pieces: Group, structure: Structure, blocks: list[list[TextRun]]) -> Item:
        """A word beside an ion is taken out of `blocks` if the two read as a salt."""
        box = box_of(pieces)
        for block in blocks if net_charge(structure.smiles) else ():
            for run in [run for run in block if len(run.pieces) < 9 and run.box.distance(box) < 1.1 * sight.bond]:
                if ION.fullmatch(self._lines.read([run.picture(sight.ink)])[0].text):
                    salt = self._structure_of(sight, pieces + run.pieces)
                    if salt.smiles and abs(net_charge(salt.smiles)) < abs(net_charge(structure.smiles)):
                        pieces, structure = pieces + run.pieces, salt
                        block.remove(run)
        return Item(0, Kind.MOLECULE, box_of(pieces), structure=structure)

    def structure(self, ink: np.ndarray, box: Box) -> Structure:
        """`ink` is what lies in `box`. The margin tells the reader that nothing was cut off."""
        margin = 8
        structure, origin = self._structures.read(np.pad(ink, margin)), (box.x0 - margin, box.y0 - margin)
        return replace(
            structure,
            drawing=structure.drawing and structure.drawing.mapped(origin=origin),
            alternatives=tuple(drawing.mapped(origin=origin) for drawing in structure.alternatives),
        )

    def is_upside_down(self, sight: Sight) -> bool:
        """By which way up its longest lines of text read better."""
        runs = sorted(
            (run for block in find_blocks(sight, pieces_of(sight)) for run in block), key=lambda run: run.box.width
        )
        pictures = [run.picture(sight.ink) for run in runs[-12:]]
        readings = (self._lines.read([np.rot90(each, turns).copy() for each in pictures]) for turns in (0, 2))
        as_seen, turned = (sum(map(_legibility, lines)) for lines in readings)
        return turned > as_seen + 2

    def all_as_text(self, sight: Sight) -> Line:
        pieces = [replace(piece, family=Mark.TEXT) for piece in pieces_of(sight)]
        runs = sorted((run for block in find_blocks(sight, pieces) for run in block), key=lambda run: run.box.centre[1])
        lines = [line for line in self._lines.read([run.picture(sight.ink) for run in runs]) if line.text]
        return Line(
            "\n".join(as_typed(line.text) for line in lines), min((line.confidence for line in lines), default=1)
        )


def _legibility(line: Line) -> float:
    """In log odds. PCC upside down reads as OOd nine times out of ten, so a word that is a formula counts too."""
    formulas = sum(len(word) > 2 and is_known(word, 0) for word in re.split("[ ,;/]", line.text))
    return logit(np.clip(line.confidence, 0.01, 0.999)) + 2 * formulas


def _are_whole(parts: list[Structure], together: Structure) -> bool:
    """Whether the parts are molecules in their own right, and no salt's ions or one molecule's halves."""
    charges = [net_charge(part.smiles) for part in parts]
    margin = 0 if "." in together.smiles else 0.15  # a reading in several pieces already speaks for parting them
    is_better = np.median([part.confidence for part in parts]) > together.confidence + margin
    is_joined = together.smiles and "." not in together.smiles and together.confidence > 0.25
    return bool(is_better) and not is_joined and not min(charges) < 0 < max(charges)


def _is_a_model(molecule: Item, texts: list[Item], bond: float) -> bool:
    """A crystal structure says so, and reads as nothing much."""
    is_unread = not molecule.structure or molecule.structure.confidence < 0.15
    return is_unread and any(_MODEL.search(text.text) and text.box.distance(molecule.box) < 2 * bond for text in texts)
