"""Figures put together by hand, for the tests of what they mean."""

from dataclasses import replace

from rdkit import Chem

from rxnlens.engine.chemistry.build import (
    drawing_from_molecule,
    molecule_of,
    structure_from_drawing,
    structure_from_text,
)
from rxnlens.engine.document import Document, Figure, Item, Kind, Reaction
from rxnlens.engine.drawing import IN_RING, Atom, Bond, Drawing
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.interpret import interpret


def generic(text):
    """A SMILES with names in braces: `{R1}C(=O)O`. `{~R}` is a group whose bond ends inside its ring."""
    if "<n>" in text:  # brackets with an n around the carbon before it
        structure = generic(text.replace("C<n>", "{CH2}"))
        at = [atom.label for atom in structure.drawing.atoms].index("CH2")
        bonds = [replace(b, bracket="n") if at in (b.begin, b.end) else b for b in structure.drawing.bonds]
        return structure_from_drawing(Drawing(structure.drawing.atoms, tuple(bonds)))
    pieces = text.replace("}", "{").split("{")
    names = pieces[1::2]
    mol = Chem.MolFromSmiles("*".join(pieces[::2]))
    for atom, name in zip((atom for atom in mol.GetAtoms() if not atom.GetAtomicNum()), names, strict=True):
        atom.SetProp("atomLabel", name)
    if "{" not in text:
        return structure_from_text(text)
    drawing = drawing_from_molecule(mol)
    atoms, bonds = list(drawing.atoms), list(drawing.bonds)
    for index, atom in enumerate(drawing.atoms):
        if atom.label.startswith("~") and atom.label[1:]:
            host = mol.GetAtomWithIdx(index).GetNeighbors()[0].GetIdx()
            ring = [atoms[a] for a in next(ring for ring in mol.GetRingInfo().AtomRings() if host in ring)]
            atoms[index] = Atom(atom.x, atom.y, atom.label[1:])
            atoms.append(Atom(sum(a.x for a in ring) / len(ring), sum(a.y for a in ring) / len(ring), IN_RING))
            bonds = [bond for bond in bonds if index not in (bond.begin, bond.end)] + [Bond(index, len(atoms) - 1)]
    return structure_from_drawing(Drawing(tuple(atoms), tuple(bonds)))


def canonical(smiles):
    return Chem.CanonSmiles(smiles)


def reaction_smiles(variant):
    sides = (variant.reactants, variant.products)
    for structure in variant.reactants + variant.products:
        assert canonical(Chem.MolToSmiles(molecule_of(structure))) == canonical(structure.smiles)
    return ">>".join(".".join(canonical(structure.smiles) for structure in side) for side in sides)


def expected(text):
    return ">>".join(".".join(map(canonical, side.split("."))) for side in text.split(">>"))


class Sketch:
    """Molecules are 100 by 80, and letters 6 by 12."""

    def __init__(self, caption="", page=1):
        self.items, self.reactions, self.caption, self.page = [], [], caption, page

    def add(self, kind, box, **content):
        self.items.append(Item(len(self.items) + 1, kind, box, **content))
        return len(self.items)

    def text(self, text, x, y, kind=Kind.TEXT):
        return self.add(kind, Box(x - 3 * len(text), y, x + 3 * len(text), y + 12), text=text)

    def molecule(self, smiles, x, y, note=""):
        """`x` is the middle and `y` the top. A text in quotes stands in the molecule's place."""
        if isinstance(smiles, str) and smiles.startswith('"'):
            return self.text(smiles.strip('"'), x, y + 34)
        structure = generic(smiles) if isinstance(smiles, str) else smiles
        item = self.add(Kind.MOLECULE, Box(x - 50, y, x + 50, y + 80), structure=structure)
        for row, line in enumerate(filter(None, note.split("\n"))):
            self.text(line, x, y + 86 + 15 * row)
        return item

    def reaction(self, reactants, products, conditions="", y=0, notes=(), failed=False):
        notes = iter([*notes, *[""] * 9])
        left = [self.molecule(each, 100 + 220 * n, y, next(notes)) for n, each in enumerate(reactants)]
        middle = [self.text(conditions, 100 + 220 * len(left), y + 20)] if conditions else []
        right = [self.molecule(each, 320 + 220 * (len(left) + n), y, next(notes)) for n, each in enumerate(products)]
        self.reactions.append(
            Reaction(len(self.reactions) + 1, tuple(left), tuple(middle), tuple(right), failed=failed)
        )
        return self

    def gallery(self, *entries, y=250):
        for n, (smiles, note) in enumerate(entries):
            self.molecule(smiles, 100 + 220 * (n % 4), y + 170 * (n // 4), note)
        return self

    def table(self, *rows, y=200, pitch=18):
        """Cells are parted by `|`; one that starts with `!` is drawn."""
        for r, row in enumerate(rows):
            for c, cell in enumerate(row.split("|")):
                if cell.startswith("!"):
                    self.molecule(cell[1:], 60 + 150 * c, y + pitch * r - 34)
                elif cell:
                    self.text(cell, 60 + 150 * c, y + pitch * r)
        return self

    def figure(self):
        return Figure(self.page, Box(0, 0, 1200, 1200), tuple(self.items), tuple(self.reactions), caption=self.caption)

    def read(self, *others):
        return interpret(Document("paper.pdf", figures=tuple(each.figure() for each in (self, *others)))).figures[0]

    def variants(self):
        return self.read().reactions[0].variants
