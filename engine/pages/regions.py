"""Finding the figures on a page: drawn ink, gathered into boxes that no prose or caption runs through."""

from collections.abc import Sequence

import cv2
import numpy as np

from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import blots, cut
from rxnlens.engine.pages.prose import Paragraph

# Lengths are in points.
_DRAWN = 13  # a blot this long and half as wide is no letter
_REACH = 48  # the widest blank inside a figure
_GUTTER = 26  # added to a gap that runs down the middle of the page, so that each column is gathered first
_MOST_BLOBS = 1500


def find_regions(ink: np.ndarray, scale: float, prose: Sequence[Paragraph]) -> list[Box]:
    """`ink` shows the page at `scale` pixels to a point. The regions are in points and in reading order."""
    ink, walls = ink.copy(), [line for paragraph in prose for line in paragraph.lines]
    for wall in walls:
        cut(ink, wall.grown(0.5).mapped(scale))[:] = 0
    cores = np.array([wall.grown(-0.3 * min(wall.height, wall.width)) for wall in walls]).reshape(-1, 4)
    blobs, seeds = _blobs(ink, scale, cores)
    if not seeds:
        return []
    middle = ink.shape[1] / scale / 2
    boxes = [box for box in _gathered(blobs, cores, middle) if any(box.contains(seed.centre) for seed in seeds)]
    boxes = [box for box in boxes if not any(box.share_in(other) > 0.9 and other.area > box.area for other in boxes)]
    boxes = [box for box in boxes if box.width > 25 and box.height > 15]
    return sorted(boxes, key=lambda box: (box.x0 > middle - 20, box.y0))


def _blobs(ink: np.ndarray, scale: float, walls: np.ndarray) -> tuple[list[Box], list[Box]]:
    """The boxes of words and drawings, and of the blots that are surely drawn."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats((ink > 45).view(np.uint8))
    kept, seeds = np.ones(count, np.uint8), []
    kept[0] = 0
    for label in np.flatnonzero(stats[1:, 2:4].max(axis=1) > _DRAWN * scale) + 1:
        x, y, width, height, _ = stats[label].tolist()
        box = Box(x, y, x + width, y + height).mapped(1 / scale)
        is_rule = min(box.width, box.height) < 3.5 and max(box.width, box.height) > 200
        if is_rule or _crosses(box, walls):
            kept[label] = 0  # it frames or parts the figures, and would tie them together
        elif min(box.width, box.height) > _DRAWN / 2:
            seeds.append(box)
    reach = round(3 * scale)
    joined = cv2.dilate(kept[labels], np.ones((2 * reach + 1,) * 2, np.uint8))
    found = sorted(blots(joined, 0).tolist(), key=lambda blot: -blot[4])[:_MOST_BLOBS]
    return [Box(x, y, x + w, y + h).grown(-reach).mapped(1 / scale) for x, y, w, h, _ in found], seeds


def _gathered(blobs: list[Box], walls: np.ndarray, middle: float) -> list[Box]:
    """Joins the nearest blobs first, and never so that a box takes in a line of prose."""
    corners = np.array(blobs)
    gaps = (np.maximum(corners[:, None, :2], corners[:, :2]) - np.minimum(corners[:, None, 2:], corners[:, 2:])).clip(0)
    side = (corners[:, 0] > middle - 12).astype(int) - (corners[:, 2] < middle + 12)
    apart = np.hypot(gaps[..., 0], gaps[..., 1])
    pairs = np.argwhere(np.triu(apart < _REACH, 1))
    order = apart[*pairs.T] + _GUTTER * (side[pairs[:, 0]] * side[pairs[:, 1]] < 0)
    group, boxes = np.arange(len(blobs)), dict(enumerate(blobs))
    for pair in pairs[order.argsort(kind="stable")]:
        one, other = group[pair]
        if one != other and not _crosses(both := Box.around((boxes[one], boxes[other])), walls):
            group[group == other], boxes[one] = one, both
            del boxes[other]
    return list(boxes.values())


def _crosses(box: Box, walls: np.ndarray) -> bool:
    shared = np.minimum(walls[:, 2:], box[2:]) - np.maximum(walls[:, :2], box[:2])
    return bool(((shared[:, 0] > 4) & (shared[:, 1] > 0)).any())
