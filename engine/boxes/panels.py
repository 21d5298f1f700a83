"""White letters on a dark panel, in a figure that is dark on light."""

import cv2
import numpy as np

_FULL = 150  # ink
_LEAST_SIDE = 14  # pixels


def with_panels_reversed(ink: np.ndarray) -> np.ndarray:
    """A solid oblong with several holes in it gives way to its holes, as ink."""
    if cv2.erode(ink[::3, ::3], np.ones((2, 8), np.uint8)).max() <= _FULL:
        return ink
    _, labels, stats, _ = cv2.connectedComponentsWithStats((ink > _FULL).view(np.uint8), connectivity=4)
    _, _, width, height, pixels = stats.T
    is_solid = (height > _LEAST_SIDE) & (width > 1.5 * height) & (pixels > 0.6 * width * height)
    for label in np.flatnonzero(is_solid[1:]) + 1:
        x, y, across, down, _ = stats[label]
        window = np.s_[y : y + down, x : x + across]
        own = (labels[window] == label).view(np.uint8)
        *holes, outline = sorted(cv2.findContours(own, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
        letters = [hole for hole in holes if 0.25 * down < cv2.boundingRect(hole)[3] < 0.9 * down]
        if len(letters) >= 2 and cv2.contourArea(outline) > 0.85 * (across - 1) * (down - 1):
            inside = cv2.erode(
                cv2.drawContours(own * 0, [outline], 0, 1, cv2.FILLED), None, borderValue=0, iterations=2
            )
            ground = np.median(ink[window][own > 0])
            light = ((1 - ink[window] / ground).clip(0, 1) * 255 * inside).astype(np.uint8)
            ink = ink.copy()
            ink[max(y - 2, 0) : y + down + 2, max(x - 2, 0) : x + across + 2] = 0
            ink[window] = light
    return ink
