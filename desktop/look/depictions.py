"""Molecules drawn by RDKit, in the orientation in which the paper drew them."""

import re
import time
from collections import OrderedDict

from PySide6.QtCore import QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from rxnlens.desktop.look import theme
from rxnlens.desktop.look.widgets import write_wrapped
from rxnlens.desktop.work.lane import Lane
from rxnlens.engine.document import Structure
from rxnlens.engine.errors import RxnlensError

MOST_KEPT = 400
MARGIN = 4  # pixels
BUDGET = 0.015  # seconds of drawing in one turn of the event loop; the rest waits for the next
LONGEST_BOND = 24  # pixels to RDKit's unit, of which a bond has 1.5


class Depictions(QObject):
    ready = Signal()  # paint again: there is more to show

    def __init__(self) -> None:
        super().__init__()
        self._kept: OrderedDict[tuple, QPixmap] = OrderedDict()
        self._spent = 0.0
        self._is_loaded = self._has_postponed = False
        self._next_turn = QTimer(self, singleShot=True, interval=0)
        self._next_turn.timeout.connect(self._renew)

    @property
    def is_idle(self) -> bool:
        return not self._has_postponed

    def load(self, lane: Lane) -> None:
        """RDKit takes a while to load, so the window starts without it."""

        def loaded(_: object) -> None:
            self._is_loaded = True
            self._renew()

        lane.submit(lambda: _svg(Structure("C"), 10, 10, expanded=False), loaded, loaded)

    def paint(self, painter: QPainter, place: QRectF, structure: Structure, *, expanded: bool = False) -> None:
        width, height, ratio = int(place.width()), int(place.height()), painter.device().devicePixelRatioF()
        key = structure.molblock or structure.smiles, width, height, ratio, expanded, theme.current().is_dark
        if key not in self._kept:
            if not self._is_loaded or self._spent > BUDGET:
                self._has_postponed = True
                return
            began = time.perf_counter()
            self._kept[key] = _pixmap(structure, width, height, ratio, expanded=expanded)
            self._spent += time.perf_counter() - began
            self._next_turn.start()
            if len(self._kept) > MOST_KEPT:
                self._kept.popitem(last=False)
        self._kept.move_to_end(key)
        painter.drawPixmap(place.topLeft().toPoint(), self._kept[key])

    def _renew(self) -> None:
        self._spent = 0.0
        if self._has_postponed:
            self._has_postponed = False
            self.ready.emit()


def _pixmap(structure: Structure, width: int, height: int, ratio: float, *, expanded: bool) -> QPixmap:
    pixmap = QPixmap(max(round(width * ratio), 1), max(round(height * ratio), 1))
    pixmap.fill(Qt.GlobalColor.transparent)
    pixmap.setDevicePixelRatio(ratio)
    # RDKit lets labels that it has kept from shrinking hang over the edge.
    width, height = max(width - 2 * MARGIN, 10), max(height - MARGIN, 10)
    place = QRectF(MARGIN, MARGIN / 2, width, height)
    with QPainter(pixmap) as painter:
        try:
            QSvgRenderer(_svg(structure, width, height, expanded=expanded).encode()).render(painter, place)
        except (RxnlensError, ValueError, RuntimeError):  # one such molecule must not blank the whole list
            write_wrapped(painter, place, "cannot be drawn", theme.current().faint)
    return pixmap


def _svg(structure: Structure, width: int, height: int, *, expanded: bool) -> str:
    from rdkit import Chem, rdBase
    from rdkit.Chem import rdAbbreviations
    from rdkit.Chem.Draw import rdMolDraw2D

    from rxnlens.engine.chemistry.build import molecule_of

    molecule = molecule_of(structure)
    drawer = rdMolDraw2D.MolDraw2DSVG(width, height)
    options = drawer.drawOptions()
    ink = QColor(theme.current().text).getRgbF()[:3]  # type: ignore[index]
    if theme.current().is_dark:
        rdMolDraw2D.SetDarkMode(options)
    options.updateAtomPalette({-1: ink, 0: ink, 1: ink, 6: ink} | _ELEMENTS[theme.current().is_dark])
    options.clearBackground = False
    options.fixedBondLength = LONGEST_BOND if expanded else LONGEST_BOND / 1.5
    options.bondLineWidth = 1.15
    options.minFontSize = 8
    options.baseFontSize = 0.75
    options.padding = 0.01
    options.singleColourBonds = options.singleColourWedgeBonds = True
    options.addStereoAnnotation = expanded
    if not expanded and "SUP" in structure.molblock:
        for group in Chem.GetMolSubstanceGroups(molecule):
            if len(group.GetBonds()) != 1:  # RDKit fails on some groups inside a chain, so those are spelt out
                group.SetProp("TYPE", "GEN")
        with rdBase.BlockLogs():
            molecule = rdAbbreviations.CondenseAbbreviationSubstanceGroups(molecule)
    for atom in molecule.GetAtoms() if "SUP" in structure.molblock or structure.generic_names else ():
        if atom.HasProp("atomLabel"):
            atom.SetProp("_displayLabel", _typeset(atom.GetProp("atomLabel")))
    with rdBase.BlockLogs():
        drawer.DrawMolecule(molecule)
    drawer.FinishDrawing()
    return drawer.GetDrawingText()


def _typeset(label: str) -> str:
    raised = re.sub(r"(?<=R)\d+", r"<sup>\g<0></sup>", label.replace("<", "‹"))
    return re.sub(r"(?<=[A-Za-z)\]])\d+", r"<sub>\g<0></sub>", raised)


# RDKit's own yellow, cyan and light green are hard to read, and so is its blue on a dark ground.
_ELEMENTS = {
    False: {7: (0.1, 0.25, 0.8), 8: (0.8, 0.1, 0.1), 9: (0, 0.5, 0.5), 16: (0.6, 0.45, 0), 17: (0, 0.5, 0.1)},
    True: {7: (0.55, 0.7, 1), 8: (1, 0.5, 0.5), 35: (0.9, 0.6, 0.4), 53: (0.85, 0.55, 1)},
}
