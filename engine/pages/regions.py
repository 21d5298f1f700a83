"""Finding the figures on a page: drawn ink, gathered into boxes that no prose or caption runs through."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import blots, cut, labelled_blots
from rxnlens.engine.pages.prose import CAPTION, Paragraph

# Lengths are in points.
_DRAWN = 13  # a blot this long and half as wide is no letter
_TEXT_REACH = 40  # the widest blank between a figure and its text
_DRAWING_REACH = 110  # and between two of its drawings
_GUTTER = 26  # added to a gap between two columns, so that each column is gathered first
_MOST_BLOBS = 1500


@dataclass(frozen=True)
class _Cluster:
    box: Box
    is_drawn: bool


def find_regions(ink: np.ndarray, scale: float, prose: Sequence[Paragraph]) -> list[Box]:
    """`ink` shows the page at `scale` pixels to a point. The regions are in points and in reading order."""
    ink, lines = ink.copy(), [line for paragraph in prose for line in paragraph.lines]
    for line in lines:
        cut(ink, line.grown(0.5).mapped(scale))[:] = 0
    walls = np.array([line.grown(-0.3 * min(line.height, line.width)) for line in lines]).reshape(-1, 4)
    blobs = _blobs(ink, scale, walls)
    if not any(blob.is_drawn for blob in blobs):
        return []
    gutter = _gutter(lines, ink.shape[1] / scale)
    if gutter:
        # Patents number their lines there.
        blobs = [blob for blob in blobs if abs(blob.box.centre[0] - gutter) > 6 or blob.box.width > 14]
    captions = [paragraph.box for paragraph in prose if CAPTION.match(paragraph.text)]
    if has_layer := any(paragraph.text for paragraph in prose):
        # A journal prints its badges in the margin.
        blobs = [blob for blob in blobs if 0.05 < blob.box.centre[0] * scale / ink.shape[1] < 0.95]
    boxes = [each.box for each in _gathered(blobs, walls, gutter, captions if has_layer else None) if each.is_drawn]
    boxes = [box for box in boxes if not any(box.share_in(other) > 0.9 and other.area > box.area for other in boxes)]
    boxes = [box for box in boxes if box.width > 25 and box.height > 15]
    return sorted(boxes, key=lambda box: (bool(gutter) and box.x0 > gutter - 5, box.y0))


def _gutter(lines: list[Box], width: float) -> float:
    """The middle of the blank between two columns; 0 on a page with one."""
    long = [line for line in lines if line.width > 0.28 * width]
    left = [line.x1 for line in long if line.x1 < 0.53 * width]
    right = [line.x0 for line in long if line.x0 > 0.47 * width]
    if len(left) + len(right) < max(3, 0.4 * len(long)):
        return 0
    edges = [np.quantile(left, 0.8) + 9] if left else []
    return float(np.mean(edges + ([np.quantile(right, 0.2) - 9] if right else [])))


def _blobs(ink: np.ndarray, scale: float, walls: np.ndarray) -> list[_Cluster]:
    """Words and drawings."""
    labels, stats = labelled_blots(ink > 45)
    kept, drawn = np.ones(len(stats) + 1, np.uint8), []
    kept[0] = 0
    for label in np.flatnonzero(stats[:, 2:4].max(axis=1) > _DRAWN * scale) + 1:
        x, y, width, height, pixels = stats[label - 1].tolist()
        box = Box(x, y, x + width, y + height).mapped(1 / scale)
        is_rule = min(box.width, box.height) < 3.5 and max(box.width, box.height) > 200
        is_word = box.height < _DRAWN and pixels > 0.33 * width * height
        if is_rule or _crosses(box, walls):
            kept[label] = 0  # it frames or parts the figures, and would tie them together
        elif min(box.width, box.height) > _DRAWN / 2 and not is_word:
            drawn.append(box)
    reach = round(3 * scale)
    joined = cv2.dilate(kept.take(labels), np.ones((2 * reach + 1,) * 2, np.uint8))
    found = sorted(blots(joined, 0).tolist(), key=lambda blot: -blot[4])[:_MOST_BLOBS]
    boxes = [Box(x, y, x + width, y + height).grown(-reach).mapped(1 / scale) for x, y, width, height, _ in found]
    # The tails of letters may reach out of the lines that were taken away.
    boxes = [box for box in boxes if box.height > 3 or not _crosses(box.grown(4), walls)]
    centres = np.array([box.centre for box in drawn]).reshape(-1, 2)
    return [_Cluster(box, bool(((centres > box[:2]) & (centres < box[2:])).all(axis=1).any())) for box in boxes]


def _gathered(blobs: list[_Cluster], walls: np.ndarray, gutter: float, captions: list[Box] | None) -> list[_Cluster]:
    """Joins the nearest blobs first, and never so that a box takes in a line of prose.

    Where the captions are not known, two columns are joined only by ink that runs across the gutter.
    """
    corners = np.array([blob.box for blob in blobs]).reshape(-1, 4)
    gaps = np.maximum(corners[:, None, :2], corners[:, :2]) - np.minimum(corners[:, None, 2:], corners[:, 2:])
    apart = np.hypot(*gaps.clip(0).transpose(2, 0, 1))
    side = (corners[:, 0] > gutter - 2).astype(int) - (corners[:, 2] < gutter + 2)
    is_across = side[:, None] * side < 0
    apart += is_across * (np.float64(1e6) if captions is None else _GUTTER)
    pairs = np.argwhere(np.triu(apart < _DRAWING_REACH, 1))
    group, clusters = np.arange(len(blobs)), dict(enumerate(blobs))
    for pair in pairs[apart[*pairs.T].argsort(kind="stable")]:
        one, other = group[pair]
        if one == other:
            continue
        first, second = clusters[one], clusters[other]
        if is_across[*pair] and all(_has_caption(each.box, captions or [], gutter) for each in (first, second)):
            continue
        both = Box.around((first.box, second.box))
        if (apart[*pair] < _TEXT_REACH or (first.is_drawn and second.is_drawn)) and not _crosses(both, walls):
            group[group == other], clusters[one] = one, _Cluster(both, first.is_drawn or second.is_drawn)
            del clusters[other]
    return list(clusters.values())


def _has_caption(box: Box, captions: list[Box], gutter: float) -> bool:
    """In its own column."""
    column = [each for each in captions if not each.x0 < gutter < each.x1 and (each.x0 < gutter) == (box.x0 < gutter)]
    return any(box.gaps(caption)[1] < _TEXT_REACH for caption in column)


def _crosses(box: Box, walls: np.ndarray) -> bool:
    shared = np.minimum(walls[:, 2:], box[2:]) - np.maximum(walls[:, :2], box[:2])
    return bool(((shared[:, 0] > 4) & (shared[:, 1] > 0)).any())
