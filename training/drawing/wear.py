"""What printing, scanning and compression do to a clean drawing."""

import random
from functools import cache

import cv2
import numpy as np

from rxnlens.engine.resampling import resized

GRAIN = 1024


@cache
def _grains() -> list[np.ndarray]:
    """Noise of three coarsenesses, made once because drawing random numbers costs more than all the rest."""
    white = np.random.default_rng(0).standard_normal((GRAIN, GRAIN), dtype=np.float32)
    blurred = [white, cv2.GaussianBlur(white, (0, 0), 0.8), cv2.GaussianBlur(white, (0, 0), 2.5)]
    return [grain / grain.std() for grain in blurred]


def _grain(shape: tuple[int, ...], rng: random.Random, coarseness: int | None = None) -> np.ndarray:
    grain, (height, width) = rng.choice(_grains()) if coarseness is None else _grains()[coarseness], shape
    if max(height, width) >= GRAIN:
        return np.tile(grain, (height // GRAIN + 1, width // GRAIN + 1))[:height, :width]
    top, left = rng.randrange(GRAIN - height), rng.randrange(GRAIN - width)
    return grain[top : top + height, left : left + width]


def _scanned(ink: np.ndarray, rng: random.Random) -> np.ndarray:
    """One bit a pixel, with ragged edges, and strokes that swell or break."""
    soft = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.4, 1.1)) if rng.random() < 0.6 else ink
    darkest = max(float(soft.max()), 80.0)
    threshold = darkest * rng.uniform(0.2, 0.5)
    # A scan that has lost whole strokes would teach the networks to see bonds where there are none.
    strokes = ink > 60
    for _ in range(3):
        kept = cv2.dilate((soft > 1.2 * threshold).view(np.uint8), None)[strokes]
        if kept.sum() < 0.96 * len(kept):
            threshold *= 0.7
        else:
            break
    if rng.random() < 0.5:
        soft = soft + _grain(ink.shape, rng) * np.float32(threshold * rng.uniform(0.08, 0.36))
    return (soft > threshold).astype(np.uint8) * 255


def _compressed(ink: np.ndarray, rng: random.Random) -> np.ndarray:
    encoded = cv2.imencode(".jpg", ink, (cv2.IMWRITE_JPEG_QUALITY, rng.randint(20, 85)))[1]
    return cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE)


def worn(ink: np.ndarray, rng: random.Random, *, resolution: float, size: tuple[int, int], scan: bool) -> np.ndarray:
    """`ink` as if saved at `resolution` times its size, as a one-bit `scan` or in greys, then brought to `size`."""
    height, width = ink.shape
    ink = resized(ink, (max(2, round(width * resolution)), max(2, round(height * resolution))))
    if scan:
        ink = _scanned(ink, rng)
    else:
        if rng.random() < 0.25:
            ink = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.4, 0.9))
        if rng.random() < 0.4:
            ink = cv2.convertScaleAbs(ink, alpha=rng.uniform(0.65, 1.7))
        if rng.random() < 0.1:
            tint = _grain(ink.shape, rng) * rng.uniform(0, 22) + rng.uniform(0, 45)
            ink = np.maximum(ink, tint.clip(0, 255).astype(np.uint8))
        if rng.random() < 0.25:
            ink = _compressed(ink, rng)
    if rng.random() < 0.08:
        ink = np.where(_grain(ink.shape, rng) > rng.uniform(2.6, 3.8), np.uint8(255), ink)
    if scan and rng.random() < 0.05:
        halftone = _grain(ink.shape, rng, coarseness=0) > rng.uniform(1.1, 2)
        ink = np.maximum(ink, halftone * np.uint8(200))
    return resized(ink, size)
