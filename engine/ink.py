"""Pictures as ink: a 2-D uint8 array in which 0 is paper and 255 is a full stroke, whatever their colours were."""

import math

import cv2
import numpy as np
from PIL import Image

from rxnlens.engine.geometry import Box

STROKE = 70  # ink stronger than this is part of a stroke
_WIDEST_STROKE = 11  # pixels; a pale patch wider than this is a highlight or a panel
_DARKEST_PAPER = 110  # a patch darker than this is ink, however wide
_FAINTEST_STROKE = 45  # anything paler is noise or shading
_FAINTEST_INK = 85  # a picture with nothing stronger is not stretched to full strength


def opaque(image: Image.Image) -> Image.Image:
    """The picture as a viewer should show it: 8-bit grey or RGB, on a ground that its strokes stand out from."""
    if image.mode in ("I", "F") or image.mode.startswith("I;16"):
        levels = np.nan_to_num(np.asarray(image, np.float32)).clip(min=0)
        image = Image.fromarray((levels * (255 / (levels.max() or 1))).round().astype(np.uint8))
    if not image.has_transparency_data:
        mode = "L" if image.mode in ("1", "L") else "RGB"
        return image if image.mode == mode else image.convert(mode)
    image = image.convert("RGBA")
    grey, alpha = _thinned(np.asarray(image.convert("LA"))).reshape(-1, 2).T
    strokes = grey[alpha > 127]
    is_light_on_nothing = 0 < strokes.size < grey.size / 2 and np.mean(strokes < _DARKEST_PAPER) < 0.01
    ground = Image.new("RGBA", image.size, "black" if is_light_on_nothing and strokes.mean() > 180 else "white")
    return Image.alpha_composite(ground, image).convert("RGB")


def to_ink(image: Image.Image) -> np.ndarray:
    pixels = np.asarray(opaque(image))
    if pixels.ndim == 3 and np.ptp(cv2.split(_thinned(pixels)), axis=0).max() < 24:
        pixels = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    if np.median(_grey(_thinned(pixels))) < _DARKEST_PAPER:
        pixels = 255 - pixels
    paper = _paper(pixels)
    ink = cv2.divide(cv2.subtract(paper, pixels), np.maximum(paper, 128), scale=255)
    if ink.ndim == 3:
        # By brightness alone, yellow sulfur and cyan fluorine would all but vanish.
        red, green, blue = cv2.split(ink)
        ink = cv2.addWeighted(cv2.max(red, cv2.max(green, blue)), 0.65, _grey(ink), 0.35, 0)
    strongest = int(ink.max())
    return cv2.convertScaleAbs(ink, alpha=255 / strongest) if _FAINTEST_INK <= strongest < 255 else ink


def cut(ink: np.ndarray, box: Box) -> np.ndarray:
    """The whole pixels that `box` touches, as a view."""
    x0, y0 = max(math.floor(box.x0), 0), max(math.floor(box.y0), 0)
    return ink[y0 : max(math.ceil(box.y1), 0), x0 : max(math.ceil(box.x1), 0)]


def strengthened(ink: np.ndarray) -> np.ndarray:
    """Brings up the parts that are greyed out or printed in a pale colour, where no darker stroke is near."""
    peak = cv2.dilate(ink, np.ones((_WIDEST_STROKE, _WIDEST_STROKE), np.uint8))
    levels = np.arange(256)
    gains = np.where(levels < _FAINTEST_STROKE, 1, np.maximum(2 * STROKE / levels.clip(1), 1))
    return cv2.multiply(ink, cv2.LUT(peak, (gains * 64).astype(np.uint8)), scale=1 / 64)


def labelled_blots(inked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The patches of connected ink: a picture of their numbers, from 1, and `x y width height pixels` of each."""
    count, labels = cv2.connectedComponents(inked.view(np.uint8))
    # OpenCV's own statistics visit every blank pixel too, which takes five times as long.
    at = np.flatnonzero(inked)
    owners, first, last = labels.ravel()[at], np.full((2, count), inked.size), np.zeros((2, count), int)
    for axis, places in enumerate(np.divmod(at, inked.shape[1])[::-1]):
        np.minimum.at(first[axis], owners, places)
        np.maximum.at(last[axis], owners, places)
    return labels, np.vstack((first, last - first + 1, np.bincount(owners, minlength=count))).T[1:]


def blots(ink: np.ndarray, level: float = STROKE) -> np.ndarray:
    return labelled_blots(ink > level)[1]


def letter_height(ink: np.ndarray) -> float | None:
    """Of a typical letter, if there are any."""
    _, _, width, height, pixels = blots(ink, 110).T
    is_letter = (height >= 5) & (width < 1.5 * height) & (width > 0.35 * height) & (pixels > 0.25 * width * height)
    if is_letter.sum() < 2:
        return None
    # Each letter counts by its height, so that specks of dirt do not outvote the text.
    return float(np.quantile(height[is_letter], 0.5, weights=height[is_letter], method="inverted_cdf"))


def has_sideways_letters(ink: np.ndarray) -> bool:
    """Upright, nearly every letter is higher than it is wide, and a serif N or H hardly wider."""
    _, _, width, height, pixels = blots(ink, 110).T
    short, long = np.minimum(width, height), np.maximum(width, height)
    is_letter = (short >= 5) & (long < 2 * short) & (pixels > 0.25 * width * height)
    return bool((is_letter & (width > 1.15 * height)).sum() > 2 * (is_letter & (height > width)).sum())


def _paper(pixels: np.ndarray) -> np.ndarray:
    """The colour behind each pixel."""
    paper = cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, np.ones((_WIDEST_STROKE, _WIDEST_STROKE), np.uint8))
    paper[_grey(paper) < _DARKEST_PAPER] = 255
    return paper


def _grey(pixels: np.ndarray) -> np.ndarray:
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def _thinned(pixels: np.ndarray) -> np.ndarray:
    """Few enough pixels to take statistics of."""
    step = math.isqrt(pixels.shape[0] * pixels.shape[1] // 60_000) + 1
    return np.ascontiguousarray(pixels[::step, ::step])
