"""One drawing style, with shelves of molecules and lines of text that are already drawn in it."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from random import Random

import cv2
import numpy as np
from rdkit import Chem

from rxnlens.engine.boxes.vocabulary import BOND
from rxnlens.engine.drawing import BondKind
from rxnlens.training.drawing import group_labels, lettering, phrases
from rxnlens.training.drawing.depict import depict
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.drawing.restyle import restyled
from rxnlens.training.drawing.style import random_style
from rxnlens.training.figures.arrows import Pen
from rxnlens.training.figures.sheet import FINENESS, Sprite

# Collections of compounds lack the tiny reagents and the metal complexes that schemes are full of.
_SMALL = """
    CBr CI CO CN CS C[Mg] CB(O)O CC=O C=CC C=CBr CC#C CC#CC C#C[Si] CC#N CN=C=O CC(C)=O CC(=O)Cl CC(=O)O CNC COC CC=CC
    CC=NC C=CC=O C=CCBr C1CO1 CC1CO1 C1CCNC1 C1CCOC1 BrCCBr OCCO CS(=O)(=O)Cl CP(C)C CP(=O)(O)O C[Si](C)(C)Cl CSSC NN
    C=C=CC c1ccccc1 Ic1ccccc1 C[Pd]Br C[Pd](P)(P)I C[Ni](N)(N)Cl C[Cu]C C=C[Rh](C)Cl N1CCN[Pd]1(C)Br P1CCP[Ni]1(C)Cl
    c1ccc2c(c1)C=N[Rh]2(C)O C1C[Ru](Cl)(Cl)C1 O1CCO[B]1C C[Ir](P)(P)(Cl)([H])C CC(=O)[Pd]I C=C[Au]P C[Zn]Br
    CCC CCC CCCC CC
    IC#CI FC#C[Si] BrC#CCO ClP(Cl)(Cl)=O CN(C)C=O II BrBr OO NO [Mg]Br N=[N+]=[N-] C[N+]#[C-] O=C=O B[SiH3]"""
_SHORT_ENDS = ("R", "Ar", "Ar", "R^{1}", "R^{2}", "Ph", "TMS", "X", "H", "Br", "I", "N_{3}", "NH_{2}", "OH", "Bpin")
_LINKING = ("O", "S", "N", "C", "Pd", "Zn", "M", "CH_{2}")
_SHELF = 40


class Kit:
    def __init__(self, pool: MoleculePool, rng: Random) -> None:
        self._pool, self._rng = pool, rng
        # A few are far off the usual scale, so that the network can say how far off a picture is.
        self.bond = BOND * FINENESS * math.exp(rng.gauss(0, 0.14) if rng.random() < 0.9 else rng.uniform(-0.7, 0.8))
        style = random_style(rng, self.bond)
        family = lettering.random_family(rng)
        size = max(round(self.bond * rng.triangular(0.38, 0.95, 0.7)), 7)
        face = rng.choices(family, (85, 14, 1))[0]
        self._style = replace(style, pen=replace(style.pen, face=face, size=size))
        self.text_size = max(round(size * rng.choice((1, 1, rng.uniform(0.8, 1.2)))), 7)
        self._pens = [replace(self._style.pen, face=each, size=self.text_size) for each in (face, *family[1:])]
        self._body_pen = lettering.random_pen(rng, round(size * rng.uniform(0.9, 1.6)), lettering.random_family(rng)[0])
        self.line_width = max(style.line * rng.uniform(0.9, 1.3), 0.9)
        self.pen = Pen.random(rng, self.bond, self.line_width)
        self.plus = self._line("+", replace(rng.choice(self._pens[:2]), size=round(size * rng.uniform(0.8, 1.7))))
        self._molecules = [self._draw_molecule(atoms) for atoms in (0, 0, 10, 10, 14, 14, 20, 20, 20, 30, 30, 45)]
        self._lines: dict[object, list[Sprite]] = defaultdict(list)

    def restock(self) -> None:
        atoms = self._rng.choices((0, 10, 14, 20, 30, 45, 70), (13, 8, 15, 22, 22, 13, 7))[0]
        drawn = self._draw_on_one_line() if self._rng.random() < 0.07 else self._draw_molecule(atoms)
        self._molecules = [*self._molecules[-_SHELF:], drawn]
        if self._rng.random() < 0.3:
            self.pen = Pen.random(self._rng, self.bond, self.line_width)

    def molecule(self, width: float = 1e9, height: float = 1e9) -> Sprite:
        """A molecule that fits, a large one by preference, or else the nearest to fitting."""
        fitting = [sprite for sprite in self._molecules if sprite.width <= width and sprite.height <= height]
        if not fitting:
            return min(self._molecules, key=lambda sprite: max(sprite.width / width, sprite.height / height))
        return self._rng.choices(fitting, [sprite.ink.size**0.6 for sprite in fitting])[0]

    def text(self, maker: Callable[[Random], str], width: float = 1e9) -> Sprite:
        shelf = self._lines[maker]
        if len(shelf) < 6 or self._rng.random() < 0.25:
            pen = self._rng.choices(self._pens, (15, 83, 2) if maker is phrases.identifier else (84, 9, 7))[0]
            is_aside = maker in (phrases.caption, phrases.heading) and self._rng.random() < 0.5
            markup = maker(self._rng)
            if maker is phrases.atom_note:
                pen = replace(pen, size=max(round(pen.size * 0.75), 6))
            shelf[:] = [*shelf[-_SHELF:], self._line(markup, self._body_pen if is_aside else pen)]
        choices = self._rng.choices(shelf, k=6)
        return next((line for line in choices if line.width <= width), min(choices, key=lambda line: line.width))

    def body(self, width: float) -> Sprite:
        """A full line of a paragraph."""
        shelf = self._lines["body"]
        if len(shelf) < 4 or self._rng.random() < 0.05:
            shelf[:] = [*shelf[-_SHELF:], self._line(phrases.prose(self._rng, 16), self._body_pen)]
        line = self._rng.choice(shelf)
        end = max(min(round(width), line.width), 8)
        return Sprite(line.ink[:, :end], line.footprint[:, :end], np.minimum(line.spine, (end, 999)), line.spine_width)

    def _line(self, markup: str, pen: lettering.Pen) -> Sprite:
        ink = lettering.line_picture(markup, pen)
        middle = -lettering.extent(lettering.typeset(markup, pen)).y0 - 0.33 * pen.size
        spine = np.array([((0, middle), (ink.shape[1], middle))])
        return Sprite(ink, cv2.dilate((ink > 40).view(np.uint8), np.ones((1, 9), np.uint8)), spine, 0.3 * pen.size)

    def _draw_molecule(self, most_atoms: int) -> Sprite:
        rng = self._rng
        mol = self._pool.pick(rng, most_atoms) if most_atoms else Chem.MolFromSmiles(rng.choice(_SMALL.split()))
        sketch = restyled(mol, rng)
        if not most_atoms and rng.random() < 0.5:
            # Long labels on a few bonds are the molecules that look most like text.
            for node in sketch.nodes:
                if len(node.links) == 1 and node.links[0].kind is BondKind.SINGLE and not node.end:
                    node.tokens, node.hydrogens = group_labels.end_group(rng), 0
        picture = depict(sketch, self._style, rng)
        x, y, width, height = cv2.boundingRect(picture.ink)
        if not picture.drawing.bonds or min(width, height) < 3:
            return self._draw_molecule(most_atoms)
        ink, atoms = picture.ink[y : y + height, x : x + width].copy(), picture.drawing.atoms
        spine = [[(atoms[end].x, atoms[end].y) for end in (bond.begin, bond.end)] for bond in picture.drawing.bonds]
        spine += [[(atom.box.x0 + 3, atom.y), (atom.box.x1 - 3, atom.y)] for atom in atoms if atom.box]
        footprint = cv2.dilate((ink > 40).view(np.uint8), np.ones((5, 5), np.uint8))
        for centre in picture.ring_centres:
            cv2.circle(footprint, (round(centre.real - x), round(centre.imag - y)), round(self.bond * 0.7), 1, -1)
        if rng.random() < 0.12:
            self._letter_rings(ink, [centre - complex(x, y) for centre in picture.ring_centres])
        return Sprite(ink, footprint, np.array(spine) - (x, y), self.bond * 0.28)

    def _draw_on_one_line(self) -> Sprite:
        """Such as `TMS—N3`: only the length of its bonds tells it from text."""
        rng = self._rng
        ends = [rng.choice((group_labels.end_group(rng), (rng.choice(_SHORT_ENDS),))) for _ in range(2)]
        labels = ["".join(ends[0][::-1]), *rng.sample(_LINKING, rng.random() < 0.25), "".join(ends[1])]
        words = [self._line(label, self._style.pen) for label in labels]
        reach, room = round(self.bond * rng.uniform(0.5, 1.1)), max(round(self.bond * rng.uniform(0.03, 0.12)), 1)
        middle, x = 2 * self._style.pen.size, 0
        ink = np.zeros((2 * middle, sum(word.width + reach + 2 * room for word in words)), np.uint8)
        for word in words:
            if x:
                for level in rng.choices(((0,), (-0.08, 0.08), (-0.15, 0, 0.15)), (8, 1, 1))[0]:
                    y = round(middle + level * self.bond)
                    cv2.line(ink, (x - reach - room, y), (x - room - 1, y), 255, max(round(self.line_width - 0.3), 1))
            lettering.paste(ink, word.ink, x, middle - word.spine[0, 0, 1])
            x += word.width + reach + 2 * room
        left, top, width, height = cv2.boundingRect(ink)
        ink = ink[top : top + height, left : left + width].copy()
        spine = np.array([((3, middle - top), (width - 3, middle - top))], float)
        return Sprite(ink, np.ones_like(ink), spine, self.bond * 0.28)

    def _letter_rings(self, ink: np.ndarray, centres: list[complex]) -> None:
        for centre in centres[: self._rng.randint(1, 4)]:
            name = lettering.line_picture(self._rng.choice(("A", "B", "Ar", "Ar^{1}", "Het", "+")), self._pens[0])
            lettering.paste(ink, name, centre.real - name.shape[1] / 2, centre.imag - name.shape[0] / 2)
