"""Schemes in the layouts that papers use: rows, trees, cycles and galleries, or the layout of a real scheme."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.document import Figure, Kind
from rxnlens.engine.geometry import Box
from rxnlens.training.drawing import phrases
from rxnlens.training.figures import arrows, clutter, links
from rxnlens.training.figures.composer import Composer
from rxnlens.training.figures.sheet import ellipse


def real(page: Composer, region: Box, layout: Figure) -> None:
    scale = page.bonds(0.9, 1.25)
    x, y = page.rng.choice(layout.items).box.mapped(scale).centre
    origin = region.centre[0] - x + page.bonds(-4, 4), region.centre[1] - y + page.bonds(-4, 4)
    boxes = [item.box.mapped(scale, origin) for item in layout.items]
    seen = [(item.id, item.kind) for item in layout.items if boxes[item.id].shared_area(region)]
    for n, kind in seen:
        if kind is Kind.MOLECULE:
            sprite = page.kit.molecule(boxes[n].width * 1.1, boxes[n].height * 1.1)
            boxes[n] = page.place(sprite, Mark.MOLECULE, boxes[n].centre) or boxes[n]
    for reaction in layout.reactions:
        for side in (reaction.reactants, reaction.products):
            for left, right in pairwise(sorted(boxes[n] for n in side)):
                page.place(page.kit.plus, Mark.PLUS, ((left.x1 + right.x0) / 2, left.centre[1]))
        pairs = [(boxes[start], boxes[end]) for start in reaction.reactants for end in reaction.products]
        if pairs:
            start, end = min(pairs, key=lambda pair: math.dist(pair[0].centre, pair[1].centre))
            links.link(page, start, end, with_conditions=False)
    for n, kind in seen:
        box, count = boxes[n], min(max(int(boxes[n].height / page.pitch), 1), 8)
        if kind is not Kind.MOLECULE:
            is_identifier = kind is Kind.IDENTIFIER and count == 1 and box.width < 2 * page.bond
            maker = phrases.condition if kind is Kind.TEXT else phrases.label
            lines = [page.kit.text(phrases.identifier if is_identifier else maker, box.width) for _ in range(count)]
            for shift in (0, 0.3, -0.3, 0.7, -0.7):
                at = box.centre[0], box.centre[1] + shift * page.bond
                if page.block(lines, at, (0, 0), Mark.IDENTIFIER if is_identifier else Mark.TEXT):
                    break


def rows(page: Composer, region: Box) -> None:
    placed: list[list[Box]] = []
    top, is_gallery, spacing = region.y0, False, page.rng.choice((0.35, 0.5, 0.8, 1.3))
    while top < region.y1 - page.bond:
        height = page.bonds(3, 10)
        placed.append(_row(page, Box(region.x0, top, region.x1, top + height), is_gallery, spacing))
        top = max((box.y1 for box in placed[-1]), default=top + height) + page.bonds(-0.2, 0.8 if is_gallery else 3.5)
        is_gallery = page.chance(0.75 if is_gallery else 0.2)
        if page.chance(0.18):
            page.rule((region.centre[0], top), 0)
            top += page.bonds(0.3, 1)
    for row in placed:
        if len(row) > 1 and page.chance(0.25):
            links.link(page, *page.rng.sample(row, 2))
    for upper, lower in pairwise(placed):
        if upper and lower:
            links.link(page, *page.rng.choice(((upper[-1], lower[-1]), (upper[0], lower[0]), (lower[0], upper[-1]))))


def _row(page: Composer, row: Box, is_gallery: bool, spacing: float) -> list[Box]:
    x, y = row.x0 + page.bonds(-1, 2), row.centre[1]
    species, shafts, way = [], [], page.rng.choice((1, 1, 1, 1, -1))
    starts_with_arrow = page.chance(0.2) and not is_gallery
    while x < row.x1 - page.bond:
        if not starts_with_arrow:
            sprite, mark = page.species(row.width * 0.75, row.height)
            box = page.place(sprite, mark, (x, y + page.bonds(-0.4, 0.4)), (1, 0))
            x += sprite.width + page.bonds(0.45, 1.3) * spacing
            if box and mark == Mark.MOLECULE and page.chance(0.08):
                box = page.enclose(box)
                x = box.x1 + page.bonds(0.2, 0.8)
            species += [(box, mark)] if box else []
        if is_gallery or page.chance(0.07):
            if page.chance(0.06):
                page.rule((x, y), 1)
            x += page.bonds(0.1, 1) * spacing
        elif page.chance(0.08) and not starts_with_arrow:
            bars = [
                ((x, y + level), (x + 0.9 * page.bond, y + level)) for level in page.bonds(0.1, 0.2) * np.arange(-1, 2)
            ]
            page.sheet.stroke(np.array(bars), page.kit.pen.width)  # "is the same as"
            x += page.bonds(1.3, 2)
            if page.chance(0.6):
                picture = row._replace(x0=x, x1=x + page.bonds(4, 8))
                clutter.model(page, picture)
                page.sheet.reserve(picture)
                x = picture.x1 + page.bond
        elif page.chance(0.3):
            page.place(page.kit.plus, Mark.PLUS, (x, y), (1, 0))
            x += page.kit.plus.width + page.bonds(0.45, 1.3) * spacing
            if page.chance(0.2) and (box := page.place(page.kit.text(phrases.species), Mark.TEXT, (x, y), (1, 0))):
                x, starts_with_arrow = box.x1 + page.bonds(0.45, 1.3) * spacing, True
                continue
        else:
            reach = page.rng.choice((page.bonds(1.2, 3.5), page.bonds(2.5, 6), page.bonds(3, 10)))
            if way > 0 and page.chance(0.05):
                x = _broken_by_words(page, x, y)
                reach = page.bonds(1, 3)
            shafts.append(np.array(((x, y), (x + reach, y)))[::way])
            x += reach + page.bonds(0.3, 1.2) * spacing
        starts_with_arrow = False
    for shaft in shafts:
        if links.is_clear(page, shaft):
            links.draw(page, shaft)
    return [_named(page, box, mark) for box, mark in species]


def _broken_by_words(page: Composer, x: float, y: float) -> float:
    """The headless first half of an arrow that runs through its conditions. Gives where the second half begins."""
    end = x + page.bonds(0.7, 2.5)
    page.sheet.stroke(np.array(((x, y), (end, y))), page.kit.pen.width)
    words = page.block(page.conditions(5 * page.bond)[:2], (end + page.bonds(0.3, 0.6), y), (1, 0))
    return (words.x1 if words else end) + page.bonds(0.3, 0.6)


def _named(page: Composer, box: Box, mark: Mark) -> Box:
    if mark == Mark.MOLECULE and page.chance(0.16):
        _legend_with_arrow(page, box)
    return page.name(box) if mark == Mark.MOLECULE and page.chance(0.75) else box


def _legend_with_arrow(page: Composer, molecule: Box) -> None:
    """A step that only changes a group, drawn as a small arrow from one line of a legend to the next."""
    lines = [page.kit.text(phrases.legend, 6 * page.bond) for _ in range(2)]
    box = page.block(lines, (molecule.centre[0], molecule.y1 + page.bonds(0.3, 0.8)), (0, 1), align=0)
    if not box:
        return
    hand = page.rng.choice((-1, -1, 1))
    x, out = box.centre[0] + hand * (box.width / 2 + page.bonds(0.2, 0.4)), np.array((hand * page.bonds(0.45, 1.1), 0))
    tail, head = np.array((x, box.y0 + box.height * 0.22)), np.array((x, box.y1 - box.height * 0.22))
    path = np.array((tail, tail + out, head + out, head))
    if page.chance(0.45):
        path = ellipse((tail + head) / 2, (out[0], (head[1] - tail[1]) / 2), -math.pi / 2, math.pi / 2, 15)
    if links.is_clear(page, path):
        pen, shrink = page.kit.pen, page.rng.uniform(0.6, 1)
        pen = replace(pen, head_length=pen.head_length * shrink, head_width=pen.head_width * shrink)
        arrows.plain(page.sheet, page.rng, pen, path)
        page.block(page.conditions(4 * page.bond)[:2], (tail + head) / 2 + out * 1.4, (hand, 0))


def tree(page: Composer, region: Box) -> None:
    cell = page.bonds(8, 15), page.bonds(6.5, 11)
    species = []
    for row, y in enumerate(np.arange(region.y0 + page.bonds(0, 3), region.y1 + page.bond, cell[1])):
        indent = page.bonds(0, 3) + cell[0] / 2 * (row % 2) * page.chance(0.5)
        for x in np.arange(region.x0 + indent, region.x1 + 2 * page.bond, cell[0]):
            sprite, mark = page.species(cell[0] - 3 * page.bond, cell[1] - 2.5 * page.bond)
            if page.chance(0.9) and (box := page.place(sprite, mark, (x + page.bonds(-1, 1), y + page.bonds(-1, 1)))):
                box = _named(page, box, mark)
                species.append(page.enclose(box) if page.chance(0.08) else box)
    _link_neighbours(page, species)
    for upper, lower in pairwise(sorted(species)):
        across, down = upper.gaps(lower)
        if across < -page.bond and 0 < down < 3 * page.bond and page.chance(0.4):
            page.place(page.kit.plus, Mark.PLUS, (upper.centre[0], min(upper.y1, lower.y1) + down / 2))


def crowd(page: Composer, region: Box) -> None:
    """Molecules pushed together until their boxes interlock, as when a figure is squeezed into a column."""
    species: list[Box] = []
    gap = page.bonds(0.25, 0.6)
    for _ in range(22):
        sprite, mark = (page.kit.plus, Mark.PLUS) if species and page.chance(0.12) else page.species()
        centre = np.array(page.rng.choice(species).centre if species else region.centre)
        angle = page.rng.choice((0, math.pi, math.pi / 2, page.rng.uniform(0, math.tau), page.rng.uniform(0, math.tau)))
        for reach in np.arange(2, 12, 0.5) * page.bond:
            at = centre + reach * np.array((math.cos(angle), math.sin(angle)))
            corner = at - (sprite.width / 2, sprite.height / 2)
            if not region.contains(at):
                break
            is_apart = all(not box.contains(at) for box in species) and page.sheet.fits(sprite, corner, gap)
            if is_apart and (box := page.place(sprite, mark, at)):
                species += [_named(page, box, mark)] if mark != Mark.PLUS else []
                break
    for start, end in pairwise(species):
        links.link(page, start, end)


def gallery(page: Composer, region: Box) -> None:
    """The products of a substrate scope: molecules of one size in a tight grid, each with its label."""
    width, height, gap = page.bonds(5, 11), page.bonds(4, 9), page.bonds(0.15, 0.7)
    kinds = [page.kit.molecule(width, height) for _ in range(page.rng.choice((1, 2, 4)))]
    top = region.y0
    while top < region.y1:
        x, row = region.x0, []
        while x < region.x1:
            sprite = page.rng.choice(kinds)
            while not page.sheet.fits(sprite, (x, top), gap) and x < region.x1:
                x += 0.15 * page.bond
            row.append(page.sheet.put(sprite, (x, top), Mark.MOLECULE, page.strength()))
            x += sprite.width - page.bond
        top = max(page.name(box).y1 for box in row) + gap + 1


def _link_neighbours(page: Composer, species: list[Box]) -> None:
    for box in species:
        near = sorted(species, key=lambda other: math.dist(other.centre, box.centre))[1:6]
        if len(near) > 1 and page.chance(0.7):
            any(links.fork(page, box, page.rng.sample(near, 2)) for _ in range(4))
        for other in near[:4]:
            if page.chance(0.4):
                links.link(page, box, other)


def cycle(page: Composer, region: Box) -> None:
    radius = page.bonds(4.5, 12)
    radii = radius * page.rng.uniform(0.85, 1.3), radius
    centre = region.centre[0] + page.bonds(-3, 3), region.centre[1] + page.bonds(-3, 3)
    start = page.rng.uniform(0, math.tau)
    ring = ellipse(centre, radii, start, start + math.tau * page.rng.choice((1, 1, -1)), 121)
    stops = np.linspace(0, 120, max(round(radius / page.bonds(1.3, 2.2)), 3) + 1).astype(int)
    boxes, mostly_text = [], page.chance(0.25)
    for stop in stops[:-1]:
        text = page.kit.text(phrases.species), Mark.TEXT
        sprite, mark = text if mostly_text and page.chance(0.7) else page.species(6 * page.bond, 5 * page.bond)
        if box := page.place(sprite, mark, ring[stop]):
            boxes.append(_named(page, box, mark).grown(page.bonds(0.2, 0.8)))
    is_round = page.chance(0.8)
    for first, last in pairwise(stops):
        arc = np.array([point for point in ring[first:last] if not any(box.contains(point) for box in boxes)])
        if len(arc) > 4 and links.is_clear(page, path := arc if is_round else arc[[0, -1]]):
            links.draw(page, path)
    page.block([page.kit.text(phrases.caption, radius)], centre, (0, 0))
    for _ in range(5):
        sprite, mark = page.species(6 * page.bond, 5 * page.bond)
        at = page.rng.uniform(region.x0, region.x1), page.rng.uniform(region.y0, region.y1)
        if boxes and (box := page.place(sprite, mark, at)):
            pair = [_named(page, box, mark), min(boxes, key=lambda other: math.dist(other.centre, at))]
            links.link(page, *page.rng.sample(pair, 2))
