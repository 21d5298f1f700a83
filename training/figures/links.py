"""Joining the species on a sheet with arrows, and setting conditions along them."""

import math
from collections.abc import Sequence
from itertools import chain

import numpy as np

from rxnlens.engine.arrows.paths import length, normal, resampled, unit
from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.geometry import Box
from rxnlens.training.drawing import phrases
from rxnlens.training.figures import arrows
from rxnlens.training.figures.composer import Composer
from rxnlens.training.figures.sheet import curve


def link(page: Composer, start: Box, end: Box, *, with_conditions: bool = True) -> np.ndarray | None:
    """Draws an arrow by the first route that is free."""
    for _ in range(4):
        path = _route(page, start, end)
        if path is not None and is_clear(page, path):
            draw(page, path, with_conditions=with_conditions)
            return path
    return None


def is_clear(page: Composer, path: np.ndarray) -> bool:
    points = resampled(path, 2)
    return length(path) > 0.9 * page.bond and all(page.sheet.is_free(points + shift) for shift in (-3, 3))


def draw(page: Composer, path: np.ndarray, *, with_conditions: bool = True) -> None:
    is_arc = len(path) > 4
    if length(path) > 2 * page.bond and page.chance(0.55 if is_arc else 0.13):
        arrows.plain(page.sheet, page.rng, page.kit.pen, path)
        arcs = [arrows.side_arc(page.sheet, page.rng, page.kit.pen, path) for _ in range(1 + page.chance(0.25))]
        for end, onward in chain(*arcs):
            small = page.kit.molecule(4 * page.bond, 3 * page.bond), Mark.MOLECULE
            sprite, mark = small if page.chance(0.35) else (page.kit.text(phrases.species), Mark.TEXT)
            page.place(sprite, mark, end + onward * page.bonds(0.3, 0.6), onward / np.abs(onward).max())
    else:
        arrows.draw_arrow(page.sheet, page.rng, page.kit.pen, path)
    if with_conditions:
        add_conditions(page, path)
        page.sheet.reserve_along(resampled(path, length(path) / 20)[3:-3], 0.8 * page.bond)


def add_conditions(page: Composer, path: np.ndarray) -> None:
    longest = int(np.hypot(*np.diff(path, axis=0).T).argmax()) if len(path) <= 4 else len(path) // 2
    middle, along = path[longest : longest + 2].mean(axis=0), path[longest + 1] - path[longest]
    is_level = abs(along[1]) < 0.2 * abs(along[0])
    width = length(path) + page.bonds(-0.3, 1) if is_level else 7 * page.bond
    is_slanted = not is_level and page.chance(0.3 if abs(along[0]) > 0.2 * abs(along[1]) else 0.1)
    for sign in (-1, 1):
        if page.chance(0.17 if is_level else 0.42):
            continue
        away = normal(along) * sign
        side = np.where(np.abs(away) > 0.3, np.sign(away), 0)
        if is_slanted:
            angle = math.atan2(along[1], along[0]) % math.pi
            angle -= math.pi * (angle > 1.4)
            line = page.kit.text(page.rng.choice((phrases.condition, phrases.name)), length(path))
            page.slanted(line, middle + away * (line.height / 2 + page.bonds(-0.02, 0.3)), angle, page.chance(0.5))
            continue
        lines, at = page.conditions(width), middle + away * page.bonds(0.08, 0.45)
        has_molecule = page.chance(0.2)
        box = None
        if not has_molecule or page.chance(0.5):
            if is_level and page.chance(0.12) and len(lines) == 1:
                page.slanted(lines[0], middle + away * (lines[0].height / 2 - page.bonds(0, 0.1)), 0, True)
                continue
            box = page.block(lines, at, side) or page.block(lines[:1], at + away * 0.2 * page.bond, side)
        if box and not has_molecule and page.chance(0.1):
            page.icon(at + side * (box.width + 1.2 * page.bond, box.height + 1.2 * page.bond))
        if has_molecule:
            at = at + (side * (box.width, box.height) if box else 0) + away * page.bonds(0.2, 0.4)
            reagent = page.place(page.kit.molecule(width, 3.5 * page.bond), Mark.MOLECULE, at, side)
            if reagent and page.chance(0.6):
                maker, hand = page.rng.choice(((phrases.identifier, 1), (phrases.label, 1), (phrases.step_letter, -1)))
                beside = reagent.centre[0] + hand * (reagent.width / 2 + page.bonds(0.25, 0.6)), reagent.centre[1]
                mark = Mark.IDENTIFIER if maker is phrases.identifier else Mark.TEXT
                page.block([page.kit.text(maker)], beside, (hand, 0), mark)


def fork(page: Composer, stem: Box, branches: Sequence[Box]) -> bool:
    """One arrow that splits towards several species, or merges from them."""
    centre, others = np.array(stem.centre), np.array([branch.centre for branch in branches])
    offsets = others - centre
    axis = int(np.abs(offsets.sum(axis=0)).argmax())
    onward = np.eye(2)[axis] * np.sign(offsets[:, axis].sum())
    root = _edge(stem, onward, page.bonds(0.3, 0.9))
    tips = [_edge(branch, -onward, page.bonds(0.3, 0.9)) for branch in branches]
    room = min((tip - root) @ onward for tip in tips)
    joint = root + onward * room * page.rng.uniform(0.15, 0.65)
    style = page.rng.choice(("square", "square", "square", "slanted", "round"))
    limbs = []
    for tip in tips:
        knee = tip - onward * ((tip - joint) @ onward)
        ways = {"square": np.array((joint, knee, tip)), "slanted": np.array((joint, tip))}
        limbs.append(ways.get(style, curve(joint, joint + onward * ((tip - joint) @ onward) * 0.7, tip)))
    if room < 1.2 * page.bond or not all(is_clear(page, np.concatenate(([root], limb))) for limb in limbs):
        return False
    splits = page.chance(0.55)
    way = 1 if splits else -1
    arrows.plain(page.sheet, page.rng, page.kit.pen, np.array((root, joint))[::way], tail=splits, head=not splits)
    for limb in limbs:
        arrows.plain(page.sheet, page.rng, page.kit.pen, limb[::way], tail=not splits, head=splits)
    for part in [limb[-2:] for limb in limbs] if splits and style != "round" else [np.array((root, joint))]:
        add_conditions(page, part)
    return True


def _route(page: Composer, start: Box, end: Box) -> np.ndarray | None:
    offset = np.array(end.centre) - start.centre
    gaps = page.bonds(0.1, 1), page.bonds(0.1, 1)
    for axis in (0, 1):
        low, high = max(start[1 - axis], end[1 - axis]), min(start[3 - axis], end[3 - axis])
        if high > low and page.chance(0.75):
            onward = np.eye(2)[axis] * np.sign(offset[axis])
            path = np.array((_edge(start, onward, gaps[0]), _edge(end, -onward, gaps[1])))
            path[:, 1 - axis] = low + (high - low) * page.rng.uniform(0.25, 0.75)
            return path if (path[1] - path[0]) @ onward > 0 else None
    if not offset.all():
        return None
    way = page.rng.choice(("straight", "straight", "bent", "bent", "curved", "around", "around"))
    if way == "straight":
        path = np.array((_edge(start, unit(offset), gaps[0]), _edge(end, -unit(offset), gaps[1])))
        return path if (path[1] - path[0]) @ offset > 0 else None
    first, second = (np.eye(2) * np.sign(offset))[:: page.rng.choice((1, -1))]
    if way == "around" and page.chance(0.5):
        first = -first
    tail = _edge(start, first, gaps[0])
    if way == "around":
        head = _edge(end, first, gaps[1])
        far = max(tail @ first, head @ first) + page.bonds(0.7, 2)
        return np.array((tail, tail + first * (far - tail @ first), head + first * (far - head @ first), head))
    head = _edge(end, -second, gaps[1])
    knee = tail + first * ((head - tail) @ first)
    if min((knee - tail) @ first, (head - knee) @ second) < 0.7 * page.bond:
        return None
    return np.array((tail, knee, head)) if way == "bent" else curve(tail, knee, head)


def _edge(box: Box, direction: np.ndarray, gap: float) -> np.ndarray:
    """Where a ray from the box's centre has left it by `gap`."""
    reach = (np.array((box.width, box.height)) / 2 / np.maximum(np.abs(direction), 1e-9)).min()
    return box.centre + direction * (reach + gap)
