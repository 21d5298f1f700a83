"""Whole schemes with their reactions and words known, in the four layouts. They are saved as a labelled set."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
from PIL import Image
from tqdm import tqdm

from rxnlens.engine.document import Kind
from rxnlens.engine.geometry import Box, Point
from rxnlens.training.datasets.rxnscribe import CATEGORIES
from rxnlens.training.drawing import lettering, phrases
from rxnlens.training.drawing.depict import depict
from rxnlens.training.drawing.molecules import MoleculePool
from rxnlens.training.drawing.restyle import restyled
from rxnlens.training.drawing.style import random_style
from rxnlens.training.drawing.wear import worn
from rxnlens.training.figures import arrows
from rxnlens.training.figures.sheet import Sheet

Cell = tuple[int, int]  # row and column
Link = tuple[Cell, Cell]
Layout = Callable[[Random], list[Link]]
_MOLECULE, _TEXT, _IDENTIFIER = (CATEGORIES[kind] for kind in (Kind.MOLECULE, Kind.TEXT, Kind.IDENTIFIER))
_FINENESS = 2  # drawn this much larger, and shrunk for smooth lines
_MARGIN = 30


def _line(rng: Random) -> list[Link]:
    return list(pairwise([(0, column) for column in range(rng.choice((2, 2, 3, 4)))]))


def _lines(rng: Random) -> list[Link]:
    """Separate rows, rows that wrap, or a route that snakes."""
    rows = [
        [(row, column) for column in range(width)] for width in [rng.randint(2, 3)] for row in range(rng.randint(2, 3))
    ]
    way = rng.choice(("separate", "wrapped", "snake"))
    if way == "separate":
        return [link for row in rows for link in pairwise(row)]
    return list(
        pairwise([cell for n, row in enumerate(rows) for cell in row[:: -1 if way == "snake" and n % 2 else 1]])
    )


def _tree(rng: Random) -> list[Link]:
    leaves = rng.sample([(0, 1), (1, 0), (1, 2), (2, 1)], rng.randint(2, 4))
    links = [((1, 1), leaf) if rng.random() < 0.75 else (leaf, (1, 1)) for leaf in sorted(leaves)]
    return links + [(leaf, (leaf[0], 2)) for leaf in leaves if leaf[1] == 1 and rng.random() < 0.3]


def _cycle(rng: Random) -> list[Link]:
    columns = range(rng.randint(2, 3))
    ring = [*((0, column) for column in columns), *((1, column) for column in reversed(columns)), (0, 0)]
    return list(pairwise(ring[:: rng.choice((1, 1, -1))]))


LAYOUTS = _line, _lines, _tree, _cycle


@dataclass(frozen=True)
class _Part:
    ink: np.ndarray
    category: int
    text: str = ""

    @property
    def size(self) -> Point:
        return self.ink.shape[1], self.ink.shape[0]


class _Scheme:
    """Species stand in the cells of a grid, and the arrows run in the lanes between them."""

    def __init__(self, pool: MoleculePool, rng: Random, links: list[Link]) -> None:
        self._pool, self._rng, self._bond = pool, rng, _FINENESS * rng.uniform(18, 32)
        self._style = random_style(rng, self._bond)
        self._pen = arrows.Pen.random(rng, self._bond, self._style.line)
        self._is_numbered = rng.random() < 0.7
        self.boxes: list[dict[str, Any]] = []
        self.reactions: list[dict[str, list[int]]] = []

        cells = sorted({cell for link in links for cell in link})
        cells += [(cells[-1][0] + 1, column) for column in range(rng.choice((0, 0, 0, 1, 2)))]  # in no reaction
        starts = {start for start, _ in links} - {end for _, end in links}
        species = {cell: self._species(may_be_sum=cell in starts) for cell in cells}
        conditions = {link: self._conditions() for link in links}
        self._plan(species, conditions)
        placed = {cell: self._put_species(parts, cell) for cell, parts in species.items()}
        for link, (above, below) in conditions.items():
            self._join(link, placed[link[0]], placed[link[1]], above, below)

    def finish(self) -> Image.Image:
        """Cuts off the spare paper, and brings `boxes` into the picture's pixels."""
        ink, rng = np.pad(self._sheet.ink, _MARGIN), self._rng
        left, top, width, height = cv2.boundingRect(self._sheet.ink)
        ink = ink[top : top + height + 2 * _MARGIN, left : left + width + 2 * _MARGIN]
        for entry in self.boxes:
            x, y, *size = entry["bbox"]
            entry["bbox"] = [edge / _FINENESS for edge in (x - left + _MARGIN, y - top + _MARGIN, *size)]
        shrunk = ink.shape[1] // _FINENESS, ink.shape[0] // _FINENESS
        return Image.fromarray(255 - worn(ink, rng, resolution=1, size=shrunk, scan=rng.random() < 0.1))

    def _molecule(self, most_atoms: int) -> _Part:
        ink = depict(restyled(self._pool.pick(self._rng, most_atoms), self._rng), self._style, self._rng).ink
        x, y, width, height = cv2.boundingRect(ink)
        return _Part(ink[y : y + height, x : x + width], _MOLECULE) if height > 4 else self._molecule(most_atoms)

    def _words(self, markup: str, category: int = _TEXT) -> _Part:
        return _Part(lettering.line_picture(markup, self._style.pen), category, lettering.plain(markup))

    def _species(self, *, may_be_sum: bool) -> list[_Part]:
        def one() -> _Part:
            if self._rng.random() < 0.08:
                return self._words(phrases.identifier(self._rng), _IDENTIFIER)
            return self._molecule(self._rng.choice((10, 14, 20, 28)))

        return [one() for _ in range(1 + (self._rng.random() < (0.45 if may_be_sum else 0.05)))]

    def _conditions(self) -> tuple[list[_Part], list[_Part]]:
        def lines() -> list[_Part]:
            return [self._words(phrases.condition(self._rng)) for _ in range(self._rng.choice((0, 1, 1, 1, 2)))]

        return [self._molecule(9)] if self._rng.random() < 0.12 else lines(), lines()

    def _width(self, species: list[_Part]) -> float:
        return sum(part.size[0] for part in species) + 2 * self._bond * (len(species) - 1)

    def _height(self, stack: list[_Part]) -> float:
        return sum(part.size[1] + 0.25 * self._bond for part in stack)

    def _plan(self, species: dict[Cell, list[_Part]], along: dict[Link, tuple[list[_Part], list[_Part]]]) -> None:
        bond, stacks = self._bond, [above + below for above, below in along.values()]
        self._lane = max([2 * bond, *(part.size[0] for stack in stacks for part in stack)]) + 2 * bond
        upright = [stack for (start, end), stack in zip(along, stacks, strict=True) if start[1] == end[1]]
        lane_height = max(bond, *map(self._height, upright)) + bond if upright else self._rng.uniform(0, bond)
        widths, heights = [0.0] * (max(c for _, c in species) + 1), [0.0] * (max(r for r, _ in species) + 1)
        for ((row, _), _), sides in along.items():
            heights[row] = max(heights[row], *(2 * self._height(side) + bond for side in sides))
        for (row, column), parts in species.items():
            widths[column] = max(widths[column], self._width(parts))
            heights[row] = max(heights[row], *(part.size[1] + 3 * bond for part in parts))
        xs = list(accumulate([bond, *(width + self._lane for width in widths)]))
        ys = list(accumulate([bond, *(height + lane_height for height in heights)]))
        self._centres = {(r, c): (xs[c] + widths[c] / 2, ys[r] + heights[r] / 2) for r, c in species}
        self._sheet = Sheet(round(xs[-1] / 2 + bond) * 2, round(ys[-1] / 2) * 2)

    def _put(self, part: _Part, centre: Point) -> Box:
        x, y = round(centre[0] - part.size[0] / 2), round(centre[1] - part.size[1] / 2)
        self._sheet.blend(part.ink, (x, y))
        if part.category:
            entry = {"id": len(self.boxes), "bbox": [x, y, *part.size]}
            self.boxes.append(entry | {"category_id": part.category} | ({"text": part.text} if part.text else {}))
        return Box(x, y, x + part.size[0], y + part.size[1])

    def _put_species(self, parts: list[_Part], cell: Cell) -> tuple[list[int], Box]:
        (x, y), boxes = self._centres[cell], []
        ids: list[int] = []
        x -= self._width(parts) / 2
        for part in parts:
            if ids:
                self._put(self._words("+", 0), (x - self._bond, y))
            ids.append(len(self.boxes))
            boxes.append(self._put(part, (x + part.size[0] / 2, y)))
            if part.category == _MOLECULE and self._is_numbered:
                label = self._words(phrases.identifier(self._rng), _IDENTIFIER)
                boxes.append(self._put(label, (x + part.size[0] / 2, boxes[-1].y1 + 0.9 * self._bond)))
            x += part.size[0] + 2 * self._bond
        return ids, Box.around(boxes).grown(self._bond * self._rng.uniform(0.4, 0.8))

    def _put_stack(self, stack: list[_Part], x: float, top: float) -> list[int]:
        first = len(self.boxes)
        for n, part in enumerate(stack):
            self._put(part, (x, top + self._height(stack[:n]) + part.size[1] / 2))
        return list(range(first, len(self.boxes)))

    def _join(
        self,
        link: Link,
        start: tuple[list[int], Box],
        end: tuple[list[int], Box],
        above: list[_Part],
        below: list[_Part],
    ) -> None:
        (reactants, tail), (products, head), (x, y) = start, end, self._centres[link[0]]
        if link[0][1] == link[1][1]:
            path = np.array(((x, tail.y1), (x, head.y0)) if link[0] < link[1] else ((x, tail.y0), (x, head.y1)))
            stack = above + below
            beside = x + 0.4 * self._bond + max((part.size[0] for part in stack), default=0) / 2
            conditions = self._put_stack(stack, beside, path[:, 1].mean() - self._height(stack) / 2)
        else:
            if link[0][0] != link[1][0]:  # the row ends in its arrow, and the product starts the next row
                path = np.array(((tail.x1, y), (tail.x1 + self._lane - self._bond, y)))
            else:
                path = np.array(((tail.x1, y), (head.x0, y)) if link[0] < link[1] else ((tail.x0, y), (head.x1, y)))
            conditions = self._put_stack(above, path[:, 0].mean(), y - 0.1 * self._bond - self._height(above))
            conditions += self._put_stack(below, path[:, 0].mean(), y + 0.35 * self._bond)
        arrows.plain(self._sheet, self._rng, self._pen, path)
        self.reactions.append({"reactants": reactants, "conditions": conditions, "products": products})


def write_schemes(folder: Path, count: int, pool: MoleculePool, seed: int, layouts: Sequence[Layout] = LAYOUTS) -> Path:
    """Returns the path of its truth.json, which has RxnScribe's form with the words added."""
    (folder / "images").mkdir(parents=True, exist_ok=True)
    images = []
    for number in tqdm(range(count), "drawing schemes", delay=1, leave=False, disable=None):
        rng = Random(f"{seed}/{number}")
        scheme = _Scheme(pool, rng, rng.choice(layouts)(rng))
        picture, name = scheme.finish(), f"{number:06}.png"
        picture.save(folder / "images" / name)
        size = {"width": picture.width, "height": picture.height}
        images.append({"file_name": name, **size, "bboxes": scheme.boxes, "reactions": scheme.reactions})
    (folder / "truth.json").write_text(json.dumps({"images": images}))
    return folder / "truth.json"
