"""The line reader: a small CTC network that spells out one line of conditions, or one atom's label."""

import string
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rxnlens.engine.resampling import resized
from rxnlens.engine.runtime import Runtime

ALPHABET = ["", " ", *string.digits, *string.ascii_letters, *string.punctuation, *"°·αβγδεηκλμνπσωΔÅ±×≡→≥≤‡†"]
HEIGHT = 32
FRAME = 2  # pixels of width for each of the network's answers
GAP = 12  # between lines that are laid end to end
WIDEST = 4096
RIVALS = 4  # the most symbols that are tried in a frame
NEGLIGIBLE = 1e-5  # of the likeliest spelling's probability
_LOOKALIKES = str.maketrans("−–—‐′’‘•∙⋅µº∼∆ΑΓ", "----'''···μ°~ΔAr")


def typed(text: str) -> str:
    """`text` as the reader spells it."""
    return " ".join("".join(char for char in text.translate(_LOOKALIKES) if char in ALPHABET).split())


def normalised(ink: np.ndarray) -> np.ndarray:
    """A line with its margins, at the network's height and at full strength."""
    width = min(WIDEST, max(8, 4 * round(ink.shape[1] * HEIGHT / ink.shape[0] / 4)))
    line = resized(ink, (width, HEIGHT)).astype(np.float32)
    return line / max(float(line.max()), 80.0)


def laid_end_to_end(lines: list[np.ndarray]) -> tuple[np.ndarray, list[slice]]:
    """One strip, so that lines of all widths take one pass with no padding, and each line's frames in it."""
    strip = np.zeros((HEIGHT, GAP + sum(line.shape[1] + GAP for line in lines)), np.float32)
    frames, x = [], GAP
    for line in lines:
        strip[:, x : x + line.shape[1]] = line
        frames.append(slice(x // FRAME, (x + line.shape[1]) // FRAME))
        x += line.shape[1] + GAP
    return strip, frames


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    confidence: float


def best_spelling(chances: np.ndarray) -> Line:
    """The likeliest symbol of each frame, with repeats merged.

    The confidence is that of the weakest letter, or that no letter was passed over, whichever is less.
    """
    best = chances.argmax(1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    peaks = np.maximum.reduceat(chances.max(1), starts)[best[starts] > 1]
    # A letter's chance spills into the frames beside it, so only other letters count there.
    others, frames, beside = chances.copy(), np.arange(len(best)), np.pad(best, 1)
    others[frames, beside[:-2]] = others[frames, beside[2:]] = 0
    passed_over = others[best <= 1, 2:].max(initial=0)
    confidence = min(peaks.min(), 1 - passed_over) if len(peaks) else 0.0
    return Line(typed("".join(ALPHABET[index] for index in best[starts])), float(confidence))


def spellings(chances: np.ndarray, count: int = 8) -> list[Line]:
    """The likeliest spellings with their probabilities, by CTC prefix search."""
    beams = {"": [1.0, 0.0]}  # the probability of each prefix, ending in a blank and ending in its last letter
    frames: list[dict[str, float]] = [{} for _ in chances]
    rows, columns = np.nonzero(chances > np.partition(chances, -RIVALS - 1)[:, -RIVALS - 1, None].clip(2e-3))
    for row, index, chance in zip(rows.tolist(), columns.tolist(), chances[rows, columns].tolist(), strict=True):
        frames[row][ALPHABET[index]] = chance
    for before, symbols in pairwise([{}, *frames]):
        if not symbols or (len(symbols) == 1 and symbols.keys() == before.keys()):
            continue  # a certain symbol that goes on changes nothing, and most frames are such
        grown: defaultdict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for text, (blank, letter) in beams.items():
            for char, chance in symbols.items():
                if not char:
                    grown[text][0] += (blank + letter) * chance
                elif text.endswith(char):
                    grown[text][1] += letter * chance
                    grown[text + char][1] += blank * chance
                else:
                    grown[text + char][1] += (blank + letter) * chance
        ranked = sorted([(blank + letter, text) for text, (blank, letter) in grown.items()], reverse=True)
        beams = {text: grown[text] for mass, text in ranked[:count] if mass > NEGLIGIBLE * ranked[0][0]}
    return [Line(text, sum(masses)) for text, masses in beams.items()]


class LineReader:
    def __init__(self, runtime: Runtime) -> None:
        self._network = runtime.load("lines").require(ALPHABET)

    def chances(self, crops: list[np.ndarray]) -> list[np.ndarray]:
        """For each crop, margins included, the probability of each symbol in each frame."""
        lines, found = [normalised(crop) for crop in crops], []
        for first in range(0, len(lines), 24):
            strip, frames = laid_end_to_end(lines[first : first + 24])
            chances = np.exp(self._network(strip[None, None])[0][0])
            found += [chances[span] for span in frames]
        return found

    def read(self, crops: list[np.ndarray]) -> list[Line]:
        """Each crop is one line, cut tight to its ink."""
        margins = [(max(1, round(len(crop) * 0.12)), max(1, round(len(crop) * 0.2))) for crop in crops]
        padded = [np.pad(crop, ((y, y), (x, x))) for crop, (y, x) in zip(crops, margins, strict=True)]
        return [best_spelling(chances) for chances in self.chances(padded)]
