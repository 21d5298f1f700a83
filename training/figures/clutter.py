"""What stands around schemes and must not be taken for them: prose, tables, plots, charts, machines and photographs."""

import math
from itertools import pairwise

import cv2
import numpy as np

from rxnlens.engine.arrows.paths import resampled
from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.geometry import Box
from rxnlens.training.drawing import phrases
from rxnlens.training.figures import arrows, links
from rxnlens.training.figures.composer import Composer
from rxnlens.training.figures.sheet import curve, dashes, ellipse, outline


def prose(page: Composer, region: Box) -> None:
    y = region.y0
    while y < region.y1 - page.pitch:
        count = min(page.rng.choice((1, 2, 4, 9)), max(int((region.y1 - y) / page.pitch / 1.3), 1))
        lines = [page.kit.body(region.width) for _ in range(count - 1)] + [page.kit.text(phrases.caption)]
        box = page.block(lines, (region.x0, y), (1, 1), align=0)
        y = (box.y1 if box else y) + page.bonds(0.7, 1.6)


def table(page: Composer, region: Box) -> None:
    has_molecules, has_grid = page.chance(0.3), page.chance(0.2)
    makers = [page.rng.choice((phrases.cell, phrases.number, phrases.condition)) for _ in range(12)]
    widths = [page.bonds(4, 7) if maker is phrases.condition else page.bonds(1.8, 5) for maker in makers]
    edges = region.x0 + np.cumsum([0, *widths])
    edges = edges[edges < region.x1 + 2 * page.bond]
    pitch, align = page.bonds(3, 5) if has_molecules else page.pitch * page.rng.uniform(1, 1.5), page.chance(0.5)
    levels = [region.y0, *np.arange(region.y0 + page.pitch * 1.7, region.y1, pitch)]
    for row, (top, bottom) in enumerate(pairwise(levels)):
        if row < 2 or has_grid:
            page.sheet.stroke(np.array(((region.x0, top), (region.x1, top))), page.bonds(0.03, 0.09))
        for (left, right), maker in zip(pairwise(edges), makers, strict=False):
            at, room = (left + 4 if align else (left + right) / 2, (top + bottom) / 2), right - left - 0.9 * page.bond
            if row and has_molecules and maker is phrases.condition:
                page.place(page.kit.molecule(room, pitch - 8), Mark.MOLECULE, at, (align, 0))
            else:
                line = page.kit.text(maker if row else phrases.heading, room)
                if line.width < room + 0.2 * page.bond:
                    page.block([line], at, (align, 0))
    if has_grid and len(edges):
        page.sheet.stroke(np.array([((x, region.y0), (x, levels[-1])) for x in edges]), page.kit.line_width)


def plot(page: Composer, region: Box) -> None:
    axes, noise = region.grown(-min(page.bonds(1, 2.5), region.width / 4, region.height / 4)), _noise(page)
    corners, width = outline(axes), page.kit.line_width * page.rng.uniform(0.8, 1.8)
    page.sheet.stroke(corners if page.chance(0.5) else corners[[0, 3, 2]], width)
    if page.chance(0.25):
        for end in (0, 2):
            arrows.draw_head(page.sheet, page.kit.pen, corners[[3, end]], Mark.OTHER)
    tick = page.rng.choice((-5, 5, 5, -1e3))
    for x in np.arange(axes.x0, axes.x1, page.bonds(1.5, 4)):
        page.sheet.stroke(np.array(((x, axes.y1), (x, max(axes.y1 + tick, axes.y0)))), width)
        page.block([page.kit.text(phrases.number)], (x, axes.y1 + 10), (0, 1))
    for y in np.arange(axes.y0, axes.y1, page.bonds(1.2, 3)):
        page.sheet.stroke(np.array(((axes.x0, y), (min(axes.x0 - tick, axes.x1), y))), width)
        page.block([page.kit.text(phrases.number)], (axes.x0 - 10, y), (-1, 0))
    page.slanted(page.kit.text(phrases.heading), (axes.x0 - 2 * page.bond, axes.centre[1]), -math.pi / 2)
    kind = page.rng.choice(("spectrum", "curve", "points", "bars"))
    for _ in range(page.rng.randint(1, 4)):
        x = np.linspace(0, 1, 250 if kind in ("spectrum", "curve") else page.rng.randint(4, 14))
        peaks = noise.random((3, page.rng.randint(2, 16), 1))
        y = (peaks[0] / (1 + ((x - peaks[1]) / (peaks[2] + 0.1) / (0.01 if kind == "spectrum" else 0.3)) ** 2)).sum(0)
        y = y / y.max() + noise.normal(0, {"curve": 0, "spectrum": 0.01}.get(kind, 0.1), len(x))
        points = np.stack((axes.x0 + x * axes.width, axes.y1 - y.clip(0, 1) * axes.height * noise.uniform(0.3, 1)), 1)
        if kind == "bars":
            for left, top in points[:-1]:
                _shade(page, outline(Box(left, top, left + axes.width / len(x) * 0.7, axes.y1)))
            break
        page.sheet.stroke(dashes(points, 6) if page.chance(0.2) else points, width, strength=page.strength())
        sides, filled = page.rng.choice((4, 5, 12)), page.chance(0.6)
        for point in points if kind == "points" else ():
            marker = ellipse(point, (page.bond / 5,) * 2, points=sides)
            page.sheet.fill(marker) if filled else page.sheet.stroke(marker, width)
    for x in np.arange(axes.x0, axes.x1, page.pitch) if kind == "spectrum" and page.chance(0.5) else ():
        page.slanted(page.kit.text(phrases.number), (x, axes.y0 + 1.5 * page.bond), -math.pi / 2)
        leader = ((x, axes.y0 + 2.8 * page.bond), ((x + axes.centre[0]) / 2, axes.y0 + 3.6 * page.bond))
        page.sheet.stroke(np.array(leader), page.kit.line_width)
    _scatter_words(page, axes, 4)


def flow_chart(page: Composer, region: Box) -> None:
    nodes = []
    for y in np.arange(region.y0 + page.bond, region.y1, page.bonds(4, 7)):
        for x in np.arange(region.x0 + 2 * page.bond, region.x1, page.bonds(7, 12)):
            lines = [page.kit.text(phrases.prose, 5 * page.bond) for _ in range(page.rng.randint(1, 3))]
            if box := page.block(lines, (x, y), (0, 0)):
                box = box.grown(page.bonds(0.3, 0.8))
                oval = ellipse(box.centre, (box.width * 0.62, box.height * 0.7), points=page.rng.choice((5, 7, 33)))
                page.sheet.stroke(oval if page.chance(0.4) else page.frame(box), page.kit.pen.width)
                nodes.append(box)
    for start, end in [*pairwise(nodes), *pairwise(sorted(nodes))]:
        links.link(page, start, end, with_conditions=False)


def machine(page: Composer, region: Box) -> None:
    noise, width = _noise(page), page.kit.line_width * page.rng.uniform(0.8, 1.8)
    for _ in range(page.rng.randint(5, 22)):
        centre = noise.uniform(region[:2], region[2:])
        radii = np.minimum(page.bond * np.exp(noise.uniform(-1, 2, 2)), (region.width / 3, region.height / 3))
        centre = centre.clip(region[:2] + radii, region[2:] - radii)
        shear = np.array(((1, page.rng.choice((0, 0, 0.5, -0.5))), (0, 1)))
        shape = page.rng.choice(
            (
                ellipse((0, 0), radii),
                ellipse((0, 0), (radii.min(),) * 2),
                outline(Box(*-radii, *radii)) @ shear,
                np.repeat(noise.uniform(-radii, radii, (5, 2)), 2, axis=0).ravel()[1:-1].reshape(-1, 2),
                curve(*noise.uniform(-radii, radii, (3, 2))),
            )
        )
        step = noise.uniform(-1, 1, 2) * page.bond * page.rng.choice((0, 0.4, 1.2))
        for copy in range(page.rng.choice((1, 1, 2, 3, 6))):
            path = centre + shape * (1 if step.any() else 0.85**copy) + step * copy
            page.sheet.stroke(dashes(path, 7) if page.chance(0.1) else path, width)
        if page.chance(0.2):
            _shade(page, centre + shape)
        end = centre + noise.normal(0, 2 * page.bond, 2)
        if page.chance(0.6) and page.block([page.kit.text(phrases.number)], end, np.sign(end - centre)):
            leader = curve(end, (end + centre) / 2 + noise.normal(0, page.bond / 2, 2), centre)
            page.sheet.stroke(leader[1:], page.kit.line_width)


def model(page: Composer, region: Box) -> None:
    """Balls and sticks, as from a crystal structure: a molecule, but not one that can be read."""
    sprite, noise = page.kit.molecule(), _noise(page)
    sticks = (sprite.spine - (sprite.width / 2, sprite.height / 2)) @ (np.eye(2) + noise.normal(0, 0.3, (2, 2)))
    sticks += np.sin(sticks[..., ::-1] * 0.13) * page.bond * page.rng.uniform(0.1, 0.3)
    sticks *= min(2, *(np.array((region.width, region.height)) / 2 / (np.abs(sticks).max((0, 1)) + 1)))
    sticks += region.centre
    size, is_hollow = page.rng.choice((0, page.bonds(0.08, 0.25), page.bonds(0.15, 0.4))), page.chance(0.4)
    atoms = np.unique(sticks.reshape(-1, 2).round(), axis=0)
    if page.chance(0.6):
        hydrogens = atoms + noise.normal(0, 0.4 * page.bond, atoms.shape)
        page.sheet.stroke(np.stack((atoms, hydrogens), axis=1), page.bonds(0.04, 0.15), strength=0.45)
    width = page.bonds(0.04, 0.22) if size else page.bonds(0.08, 0.28)
    for half in np.concatenate([np.stack((sticks[:, end], sticks.mean(axis=1)), axis=1) for end in (0, 1)]):
        page.sheet.stroke(half, width, strength=page.rng.choice((0.55, 0.55, 0.7, 0.9)))
    for atom in atoms if size else ():
        ball = ellipse(atom, size * noise.uniform(0.7, 1.3, 2), points=12)
        page.sheet.fill(ball, strength=0.1 if is_hollow else page.rng.uniform(0.3, 1))
        page.sheet.stroke(np.concatenate((ball, ball[[6, 3]])) if is_hollow else ball, page.kit.line_width)
    _scatter_words(page, region, page.rng.choice((0, 1, 4)))


def energy_profile(page: Composer, region: Box) -> None:
    x = np.arange(region.x0 + 2 * page.bond, region.x1, page.bonds(3, 5))
    half, width, is_dashed = page.bonds(0.5, 1.1), page.bonds(0.08, 0.2), page.chance(0.6)
    for _ in range(page.rng.randint(1, 2)):
        y = _noise(page).uniform(region.y0, region.y1, len(x))
        levels = np.stack((np.stack((x - half, y), 1), np.stack((x + half, y), 1)), 1)
        for level, following in pairwise(levels):
            page.sheet.stroke(level, width)
            page.block([page.kit.text(phrases.number)], level.mean(axis=0) + np.array((0, 7)), (0, 1))
            page.block([page.kit.text(phrases.identifier)], level.mean(axis=0) - (0, 7), (0, -1), Mark.IDENTIFIER)
            slope = np.array((level[1], following[0]))
            page.sheet.stroke(dashes(slope, page.bond / 6) if is_dashed else slope, page.kit.line_width)


def photograph(page: Composer, region: Box) -> None:
    box, noise = region.grown(-min(region.width, region.height) * page.rng.uniform(0.05, 0.3)), _noise(page)
    size = max(round(box.width), 1), max(round(box.height), 1)
    layers = [cv2.resize(noise.random((n, n), np.float32), size, interpolation=cv2.INTER_CUBIC) for n in (4, 14, 70)]
    shades = np.tensordot(noise.dirichlet((1, 1, 1)), layers, 1) - page.rng.uniform(0, 0.55)
    page.sheet.blend((shades * page.rng.uniform(250, 1500)).clip(0, 255).astype(np.uint8), box[:2])
    page.sheet.reserve(box)


def _shade(page: Composer, corners: np.ndarray) -> None:
    if page.chance(0.5):
        page.sheet.fill(corners, strength=page.rng.uniform(0.2, 1))
    else:
        rim = resampled(corners, page.bonds(0.2, 0.5))
        page.sheet.stroke(np.stack((rim, rim[::-1]), axis=1)[: len(rim) // 2 + 1], page.kit.line_width)
    page.sheet.stroke(corners, page.kit.line_width)


def _scatter_words(page: Composer, region: Box, count: int) -> None:
    for _ in range(count):
        at = page.rng.uniform(region.x0, region.x1), page.rng.uniform(region.y0, region.y1)
        page.block([page.kit.text(page.rng.choice((phrases.cell, phrases.heading, phrases.prose)))], at, (0, 0))


def _noise(page: Composer) -> np.random.Generator:
    return np.random.default_rng(page.rng.getrandbits(32))
