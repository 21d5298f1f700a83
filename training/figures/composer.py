"""Putting the parts of a scheme on a sheet: molecules with their trimmings, and blocks of text."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

import cv2
import numpy as np

from rxnlens.engine.arrows.paths import normal, resampled
from rxnlens.engine.boxes.vocabulary import Area, Mark
from rxnlens.engine.geometry import Box
from rxnlens.training.drawing import phrases
from rxnlens.training.figures.arrows import draw_head
from rxnlens.training.figures.kit import Kit
from rxnlens.training.figures.sheet import Place, Sheet, Sprite, curve, dashes, ellipse, outline


class Composer:
    def __init__(self, sheet: Sheet, kit: Kit, rng: Random) -> None:
        self.sheet, self.kit, self.rng = sheet, kit, rng
        self.bond = kit.bond
        self.pitch = kit.text_size * rng.uniform(0.98, 1.4)
        self.clearance = rng.choice((2, 2, 0))  # in a cramped figure, text touches its neighbours
        self._colourful = rng.random() < 0.3

    def bonds(self, low: float, high: float) -> float:
        return self.bond * self.rng.uniform(low, high)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def strength(self) -> float:
        """How dark a stroke is: coloured ones come out paler."""
        return self.rng.uniform(0.55, 1) if self._colourful and self.chance(0.4) else 1.0

    def conditions(self, width: float = 1e9) -> list[Sprite]:
        if self.chance(0.1):
            return [self.kit.text(phrases.step_letter)]
        count = self.rng.choice((1, 1, 1, 1, 2, 2, 2, 3, 4))
        return [self.kit.text(phrases.condition, width) for _ in range(count)]

    def block(
        self, lines: Sequence[Sprite], at: Place, side: Place, mark: Mark = Mark.TEXT, align: float | None = None
    ) -> Box | None:
        """Sets the lines on the `side` of `at`, such as (0, -1) for above, if they fit there."""
        align = self.rng.choice((0, 0.5, 0.5)) if align is None else align
        pitch = max(self.pitch, 1.75 * lines[0].spine_width, 0.9 * max(line.height for line in lines))
        width = max(line.width for line in lines)
        tops = [row * pitch - line.spine[0, 0, 1] for row, line in enumerate(lines)]
        height = tops[-1] + lines[-1].height - tops[0]
        x, y = at[0] + (side[0] - 1) * width / 2, at[1] + (side[1] - 1) * height / 2
        corners = [(x + (width - line.width) * align, y + top - tops[0]) for line, top in zip(lines, tops, strict=True)]
        if not all(self.sheet.fits(line, corner, self.clearance) for line, corner in zip(lines, corners, strict=True)):
            return None
        strength = self.strength()
        boxes = [self.sheet.put(line, corner, mark, strength) for line, corner in zip(lines, corners, strict=True)]
        for upper, lower in pairwise(boxes):
            between = Box(max(upper.x0, lower.x0), upper.centre[1], min(upper.x1, lower.x1), lower.centre[1])
            self.sheet.cover(Area.BLOCK, outline(between))
        return Box.around(boxes)

    def slanted(self, line: Sprite, centre: Place, angle: float, may_touch: bool = False) -> None:
        turn = cv2.getRotationMatrix2D((line.width / 2, line.height / 2), -math.degrees(angle), 1)
        size = (np.abs(turn[:, :2]) @ (line.width, line.height)).astype(int) + 2
        turn[:, 2] += (size - (line.width, line.height)) / 2
        ink, footprint = (cv2.warpAffine(layer, turn, size.tolist()) for layer in (line.ink, line.footprint))
        turned = replace(line, ink=ink, footprint=footprint, spine=cv2.transform(line.spine, turn))
        corner = centre[0] - size[0] / 2, centre[1] - size[1] / 2
        is_clear = may_touch and self.sheet.is_free(resampled(turned.spine[0] + corner, 2))
        if is_clear or self.sheet.fits(turned, corner, self.clearance):
            self.sheet.put(turned, corner, Mark.TEXT)

    def species(self, width: float = 1e9, height: float = 1e9) -> tuple[Sprite, Mark]:
        """A molecule, or now and then the text that stands for one."""
        if self.chance(0.86):
            return self.kit.molecule(width, height), Mark.MOLECULE
        if self.chance(0.4):
            return self.kit.text(phrases.identifier), Mark.IDENTIFIER
        return self.kit.text(phrases.species, width), Mark.TEXT

    def place(self, sprite: Sprite, mark: Mark, at: Place, side: Place = (0, 0)) -> Box | None:
        corner = at[0] + (side[0] - 1) * sprite.width / 2, at[1] + (side[1] - 1) * sprite.height / 2
        if not self.sheet.fits(sprite, corner, self.bond * 0.2):
            return None
        box = self.sheet.put(sprite, corner, mark, self.strength())
        if mark in (Mark.TEXT, Mark.IDENTIFIER) and self.chance(0.12):
            return self.enclose(box)
        if mark == Mark.MOLECULE and len(sprite.spine) > 3:
            self._annotate(sprite.spine.reshape(-1, 2) + box[:2], box)
        return box

    def name(self, box: Box) -> Box:
        """Sets an identifier or a label by a molecule, as often as not tucked into a corner of its box."""
        if self.chance(0.6):
            lines, mark = [self.kit.text(phrases.identifier)], Mark.IDENTIFIER
        else:
            maker = self.rng.choice((phrases.label, phrases.label, phrases.legend, phrases.outcome))
            count = self.rng.choice((1, 1, 1, 2, 2, 3, 4))
            lines, mark = [self.kit.text(maker, box.width + 2 * self.bond) for _ in range(count)], Mark.TEXT
        if self.chance(0.08):
            at = box.x0 - self.bonds(0.1, 0.7), box.centre[1] + box.height * self.rng.uniform(-0.1, 0.35)
            self.block([self.kit.text(phrases.prefix)], at, (-1, 0))
        if self.chance(0.12):
            y = self.rng.uniform(box.y0, box.y1)
            return Box.around([box, self.block(lines, (box.x1 + self.bonds(0.2, 0.9), y), (1, 0), mark) or box])
        x = box.centre[0] + box.width * self.rng.gauss(0, 0.17)
        y = box.y1 + self.bonds(-1.3, 0.9)
        for _ in range(6):
            roomy = Box(x - lines[0].width / 2, y, x + lines[0].width / 2, y + lines[0].height).grown(0.17 * self.bond)
            is_clear = self.sheet.is_free(dashes(outline(roomy), 2).reshape(-1, 2))
            if is_clear and (label := self.block(lines, (x, y), (0, 1), mark)):
                if mark == Mark.TEXT and self.chance(0.08):
                    label = self.enclose(label)
                if mark == Mark.IDENTIFIER and self.chance(0.2):
                    more = [self.kit.text(phrases.outcome)]
                    label = self.block(more, (x, label.y1 + self.bonds(0.15, 0.4)), (0, 1)) or label
                return Box.around([box, label])
            y += 0.3 * self.bond
        return box

    def enclose(self, box: Box) -> Box:
        """Draws brackets or a frame."""
        box = box.grown(self.bonds(0.2, 0.7))
        corners, lip = outline(box), np.array((self.bonds(0.15, 0.5), 0))
        if box.height < 2.5 * self.bond and self.chance(0.3):
            lines = ellipse(box.centre, (box.width * 0.6, box.height * 0.65))
        elif self.chance(0.1):
            top, bottom = corners[[0, 3]] + lip
            tip = (top + bottom) / 2 - 2 * lip
            brace = (top, top - lip + lip[::-1], tip + lip - lip[::-1], tip, tip + lip + lip[::-1])
            lines = np.array((*brace, bottom - lip - lip[::-1], bottom))
        elif self.chance(0.5):
            left = (corners[0] + lip, corners[0], corners[3], corners[3] + lip)
            lines = np.array((left, (corners[1] - lip, corners[1], corners[2], corners[2] - lip)))
        else:
            lines = self.frame(box)
        if self.sheet.is_free(dashes(corners, 2).reshape(-1, 2)):
            self.sheet.stroke(lines, self.kit.line_width * self.rng.choice((1, 1, 1, 1.6, 3)), strength=self.strength())
        return box

    def rule(self, at: Place, axis: int) -> None:
        """A line or a bar that parts panels, along the x or the y axis."""
        path = np.array(at) + np.outer((-self.bonds(3, 25), self.bonds(3, 25)), np.eye(2)[axis])
        if self.sheet.is_free(dashes(path, 3).reshape(-1, 2)):
            width = self.rng.choice((self.kit.line_width,) * 3 + (self.bonds(0.05, 0.2), self.bonds(0.1, 0.5)))
            lines = dashes(path, self.bonds(0.08, 0.3)) if width < 3 and self.chance(0.4) else path
            self.sheet.stroke(lines, width, strength=self.rng.choice((1, self.rng.uniform(0.4, 1))))
            if self.chance(0.3):  # a panel's edge runs beside it
                self.sheet.stroke(path + np.eye(2)[1 - axis] * self.bonds(0.15, 0.45), 2, strength=self.strength())

    def icon(self, centre: Place) -> None:
        """A lamp, an electrode or a flask, as far as a network can tell."""
        size = self.bonds(0.5, 1.1)
        if not self.sheet.is_free(dashes(outline(Box(*centre, *centre).grown(size)), 2).reshape(-1, 2)):
            return
        if self.chance(0.4):
            wire = outline(Box(*centre, *centre).grown(0.6 * size))[[3, 0, 1, 2]]
            self.sheet.stroke(wire, self.kit.pen.width * self.rng.uniform(1, 1.8))
            for foot in wire[[0, 3]]:
                plate = foot + outline(Box(-0.17, -0.6, 0.17, 0.3)) * size
                self.sheet.fill(plate) if self.chance(0.6) else self.sheet.stroke(plate, self.kit.pen.width)
            return
        for _ in range(self.rng.randint(2, 5)):
            middle = centre[0] + size * self.rng.uniform(-0.5, 0.5), centre[1] + size * self.rng.uniform(-0.3, 0.3)
            radii = size * self.rng.uniform(0.1, 0.6), size * self.rng.uniform(0.2, 0.7)
            shape = ellipse(middle, radii, math.pi / 4, math.pi * 9 / 4, self.rng.choice((5, 5, 20)))
            self.sheet.fill(shape, strength=self.strength()) if self.chance(0.4) else self.sheet.stroke(shape, 2)

    def frame(self, box: Box) -> np.ndarray:
        radius = min(self.bonds(0.2, 1), box.width / 2, box.height / 2) * self.chance(0.5)
        centres = outline(box.grown(-radius))[[2, 3, 0, 1]]
        arcs = [ellipse(c, (radius, radius), n * math.pi / 2, (n + 1) * math.pi / 2, 5) for n, c in enumerate(centres)]
        path = np.concatenate((*arcs, arcs[0][:1]))
        return dashes(path, self.bonds(0.1, 0.3)) if self.chance(0.3) else path

    def _annotate(self, atoms: np.ndarray, box: Box) -> None:
        """What authors draw over a molecule: discs, circles, electron-pushing arrows and stray letters."""
        atom = atoms[self.rng.randrange(len(atoms))]
        if self.chance(0.06):
            radius = round(self.bonds(0.2, 0.55))
            disc = np.zeros((2 * radius + 3,) * 2, np.uint8)
            thickness = self.rng.choice((cv2.FILLED, cv2.FILLED, 1))
            cv2.circle(disc, (radius + 1,) * 2, radius, self.rng.randint(50, 255), thickness, cv2.LINE_AA)
            self.sheet.blend(disc, atom - radius - 1, Mark.MOLECULE)
        if self.chance(0.07):
            for _ in range(self.rng.randint(1, 3)):
                start = atoms[self.rng.randrange(len(atoms))] + self.bonds(-0.3, 0.3)
                angle = self.rng.uniform(0, math.tau)
                reach = np.array((math.cos(angle), math.sin(angle))) * self.bonds(0.6, 1.8)
                path = curve(start, start + reach / 2 + normal(reach) * self.bonds(0.6, 1.5), start + reach)
                self.sheet.stroke(path, self.kit.line_width)
                draw_head(self.sheet, replace(self.kit.pen, head_length=self.bonds(0.2, 0.35)), path, Mark.OTHER)
        for _ in range(self.rng.choices((0, 1, 8), (88, 8, 4))[0]):
            note, atom = self.kit.text(phrases.atom_note), atoms[self.rng.randrange(len(atoms))]
            corner = atom + np.array((self.bonds(-0.9, 0.5), self.bonds(-0.9, 0.5)))
            covered = self.sheet.ink[max(int(corner[1]), 0) :, max(int(corner[0]), 0) :][: note.height, : note.width]
            if box.contains(corner) and box.contains(corner + note.ink.shape[::-1]) and not covered.any():
                self.sheet.blend(note.ink, corner, Mark.MOLECULE)
