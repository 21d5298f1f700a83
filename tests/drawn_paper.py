"""A small paper drawn here together with its right reading, and an engine that gives that reading."""

import threading
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import pymupdf
from rdkit import Chem

from rxnlens.engine.chemistry.build import drawing_from_molecule, structure_from_drawing
from rxnlens.engine.document import Arrow, Figure, Item, Kind, Reaction, Structure
from rxnlens.engine.drawing import BondKind
from rxnlens.engine.editing.sketching import ends, set_label
from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.engine.reactions.continuation import continued

BOND = 15


@cache
def _drawing(smiles):
    return drawing_from_molecule(Chem.MolFromSmiles(smiles), BOND)


def molecule(item_id, smiles, x, y, unsure=""):
    """Centred on (x, y). The atom labelled `unsure` is in doubt, with sulfur as the runner-up."""
    drawing = _drawing(smiles)
    width, height = max(atom.x for atom in drawing.atoms), max(atom.y for atom in drawing.atoms)
    drawing = drawing.mapped(origin=(x - width / 2, y - height / 2))
    others = tuple(
        set_label(drawing, i, "SH") for i, atom in enumerate(drawing.atoms) if unsure and atom.label == unsure
    )
    atoms = tuple(replace(atom, confidence=0.6) if unsure and atom.label == unsure else atom for atom in drawing.atoms)
    structure = replace(structure_from_drawing(replace(drawing, atoms=atoms)), alternatives=others)
    box = Box(x - width / 2 - 10, y - height / 2 - 6, x + width / 2 + 12, y + height / 2 + 6)
    return Item(item_id, Kind.MOLECULE, box, structure=structure)


def text(item_id, words, x, y, kind=Kind.TEXT):
    half = pymupdf.get_text_length(words, fontsize=9) / 2 + 1
    return Item(item_id, kind, Box(x - half, y - 6, x + half, y + 6), words)


def figure(page, items, reactions, name=""):
    arrows = tuple(reaction.arrow for reaction in reactions)
    return Figure(page, Box.around(item.box for item in items), tuple(items), tuple(reactions), arrows, name=name)


def arrow(left, right, y):
    return Arrow(((left, y), (right, y)))


def two_steps(page, y=130):
    items = [
        molecule(1, "OCc1ccccc1", 85, y),
        text(2, "PCC, CH2Cl2", 185, y - 14),
        molecule(3, "O=Cc1ccccc1", 290, y),
        text(4, "MeMgBr", 390, y - 14),
        molecule(5, "CC(O)c1ccccc1", 495, y, unsure="OH"),
        text(6, "3a", 495, y + 42, Kind.IDENTIFIER),
        text(7, "THF", 390, y + 14),
    ]
    reactions = [Reaction(1, (1,), (2,), (3,), arrow(150, 225, y)), Reaction(2, (3,), (4, 7), (5,), arrow(355, 430, y))]
    return figure(page, items, reactions, "Scheme 1")


def coupling(page, y=130):
    items = [
        molecule(1, "Brc1ccccc1", 75, y),
        molecule(2, "OB(O)c1ccncc1", 195, y),
        text(3, "Pd(PPh3)4", 310, y - 14),
        molecule(4, "c1ccc(cc1)-c1ccncc1", 430, y),
        molecule(5, "CC(=O)OCC", 430, y + 90),
    ]
    return figure(page, items, [Reaction(1, (1, 2), (3,), (4,), arrow(270, 350, y))], "Scheme 2")


def small_paper():
    """Three pages, of which the second has no chemistry."""
    return {1: (two_steps(1),), 2: (), 3: (coupling(3),)}


def write_pdf(path, pages, password=None, note=""):
    with pymupdf.open() as pdf:
        for number, figures in pages.items():
            page = pdf.new_page()
            page.insert_text((50, 40), f"Page {number} {note}", fontsize=11)
            shape = page.new_shape()
            for each in figures:
                _draw(shape, each)
            shape.commit()
        pdf.save(path, **({"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password} if password else {}))
    return path


def _draw(shape, drawn):
    for each in drawn.arrows:
        tail, (x, y) = each.path
        shape.draw_line(tail, (x, y))
        shape.draw_polyline([(x - 6, y - 3), (x, y), (x - 6, y + 3)])
    for item in drawn.items:
        if item.kind is not Kind.MOLECULE:
            shape.insert_text((item.box.x0 + 1, item.box.y1 - 3), item.text, fontsize=9)
            continue
        drawing = item.structure.drawing
        for bond in drawing.bonds:
            begin, end = (complex(*point) for point in ends(drawing, bond))
            unit = (end - begin) / abs(end - begin)
            begin += 5 * unit * bool(drawing.atoms[bond.begin].label)
            end -= 5 * unit * bool(drawing.atoms[bond.end].label)
            for shift in (1.2j * unit, -1.2j * unit) if bond.kind is BondKind.DOUBLE else (0,):
                shape.draw_line(*(((point + shift).real, (point + shift).imag) for point in (begin, end)))
        for atom in drawing.atoms:
            shape.insert_text((atom.x - 3.3, atom.y + 3.2), atom.label, fontsize=9)
    shape.finish(width=0.7, closePath=False)


class FakeEngine:
    """Knows `pages`, whatever the file. It overlooks the pages in `missed`, and waits while `gate` is shut."""

    runtime = SimpleNamespace(provider_in_use=lambda: "CPUExecutionProvider")

    def __init__(self, pages):
        self.pages = pages
        self.missed, self.damaged = set(), set()
        self.calls = []
        self.gate = threading.Event()
        self.gate.set()

    def read_page(self, source, page):
        self._note("page", page)
        if page in self.damaged:
            raise InputError(str(source.path), f"page {page} is cut off or damaged")
        return () if page in self.missed else self.pages.get(page, ())

    def joined(self, figures):
        return continued(figures)

    def read_region(self, source, page, box):
        self._note("region", page)
        for known in self.pages.get(page, ()):
            if items := tuple(item for item in known.items if box.contains(item.box.centre)):
                return self.parse(replace(known, box=box, items=items))
        return Figure(page, box)

    def read_item(self, source, page, item):
        self._note("item", item.id)
        twin = self._twin(page, item)
        if twin is None:
            return replace(item, structure=Structure() if item.kind is Kind.MOLECULE else None)
        return replace(item, text=twin.text, structure=twin.structure)

    def parse(self, given):
        ids = {twin.id: item.id for item in given.items if (twin := self._twin(given.page, item))}
        reactions = []
        for reaction in self.pages[given.page][0].reactions if ids else ():
            roles = [
                tuple(ids[i] for i in each if i in ids)
                for each in (reaction.reactants, reaction.conditions, reaction.products)
            ]
            if roles[0] and roles[2]:
                reactions.append(Reaction(len(reactions) + 1, *roles, reaction.arrow))
        return replace(given, reactions=tuple(reactions))

    def _twin(self, page, item):
        known = (each for drawn in self.pages.get(page, ()) for each in drawn.items)
        return next((each for each in known if each.kind is item.kind and each.box.iou(item.box) > 0.4), None)

    def _note(self, *call):
        self.calls.append(call)
        assert self.gate.wait(30)
