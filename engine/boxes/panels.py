"""White letters on a dark panel, in a figure that is dark on light."""

import cv2
import numpy as np

from rxnlens.engine.geometry import Box
from rxnlens.engine.ink import blots, cut

_STEP = 3  # pixels between those that are searched
_FULL = 150  # ink
_LEAST_SIDE = 14  # pixels


def with_panels_reversed(ink: np.ndarray) -> np.ndarray:
    """A solid oblong with several holes in it gives way to its holes, as ink."""
    x, y, width, height, pixels = blots(ink[::_STEP, ::_STEP], _FULL).T
    is_solid = (height * _STEP > _LEAST_SIDE) & (width > 1.5 * height) & (pixels > 0.55 * width * height)
    if is_solid.any():
        ink = ink.copy()
    for corners in np.stack((x - 1, y - 1, x + width + 1, y + height + 1), axis=1)[is_solid] * _STEP:
        _reverse(cut(ink, Box(*corners)))
    return ink


def _reverse(window: np.ndarray) -> None:
    solid = (window > _FULL).view(np.uint8)
    *holes, outline = sorted(cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    _, _, across, down = cv2.boundingRect(outline)
    letters = [hole for hole in holes if 0.25 * down < cv2.boundingRect(hole)[3] < 0.9 * down]
    if len(letters) >= 2 and cv2.contourArea(outline) > 0.85 * (across - 1) * (down - 1):
        panel = cv2.drawContours(np.zeros_like(solid), [outline], 0, 1, cv2.FILLED)
        inside = cv2.erode(panel, None, borderValue=0, iterations=2)
        light = (1 - window / np.median(window[solid > 0])).clip(0, 1) * 255 * inside
        np.copyto(window, light.astype(np.uint8), where=cv2.dilate(panel, None, iterations=2) > 0)
