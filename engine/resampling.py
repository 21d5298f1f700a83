"""Changing a picture's size, the same way in training and in reading."""

import cv2
import numpy as np


def resized(ink: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """`size` is width and height. Shrinking averages, so that thin lines fade rather than break."""
    if size == ink.shape[::-1]:
        return ink
    return cv2.resize(ink, size, interpolation=cv2.INTER_AREA if size[0] < ink.shape[1] else cv2.INTER_LINEAR)


def scaled(ink: np.ndarray, factor: float) -> np.ndarray:
    height, width = ink.shape
    return resized(ink, (max(1, round(width * factor)), max(1, round(height * factor))))


def window(ink: np.ndarray, left: int, top: int, width: int, height: int) -> np.ndarray:
    """A copy of a part of the picture, with blank paper where it reaches past the edge."""
    part = np.zeros((height, width), ink.dtype)
    inside = ink[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    row, column = max(-top, 0), max(-left, 0)
    part[row : row + inside.shape[0], column : column + inside.shape[1]] = inside
    return part
