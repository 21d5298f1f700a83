"""What the second look is shown: the surroundings of one atom, faded out by a Gaussian mask."""

import cv2
import numpy as np

SIDE = 48
UNSURE = 0.98  # an atom whose class or charge is less likely than this is looked at again
_AXIS = np.arange(SIDE, dtype=np.float32) - (SIDE - 1) / 2
MASK = np.exp(-(_AXIS**2 + _AXIS[:, None] ** 2) / (2 * 13.0**2))


def masked_patches(ink: np.ndarray, atoms: np.ndarray) -> np.ndarray:
    """The mask is all but zero outside the patch, so the rest of the picture is not passed on."""
    patches = np.zeros((len(atoms), 1, SIDE, SIDE), np.float32)
    for patch, at in zip(patches, atoms.tolist(), strict=True):
        patch[0] = cv2.getRectSubPix(ink, (SIDE, SIDE), (at.real - 0.5, at.imag - 0.5)) * MASK / 255
    return patches
