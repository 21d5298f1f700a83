"""Reading blocks of text into items."""

import re
from collections.abc import Sequence

import numpy as np

from rxnlens.engine.arrows.paths import alongside, resampled
from rxnlens.engine.boxes.detector import Sight
from rxnlens.engine.boxes.strokes import box_of, chance_of
from rxnlens.engine.boxes.vocabulary import Mark
from rxnlens.engine.document import Arrow, Item, Kind
from rxnlens.engine.geometry import Box
from rxnlens.engine.pages.prose import CAPTION
from rxnlens.engine.text.blocks import TextRun
from rxnlens.engine.text.lines import LineReader

_NUMBER = r"(\(.{1,4}\)-|[a-z]{3,5}-)?\(?\d{1,3}[a-z]{0,2}'*\)?"
_LEGEND = re.compile(rf"{_NUMBER}[ :,]+\(?(R|Ar|[XYZn])\S{{0,3}}(, ?R\S*)? ?=")
_SAME_IN_BOTH_CASES = re.compile(r"[COSUVWXZ]")


def read_texts(
    reader: LineReader, sight: Sight, blocks: Sequence[list[TextRun]], arrows: Sequence[Arrow]
) -> list[Item]:
    """An arrow's conditions stay one item. A legend, a table or a label is an item for each line."""
    runs = [run for block in blocks for run in block]
    lines = reader.read([run.picture(sight.ink) for run in runs])
    capital = np.quantile([piece.box.height for run in runs for piece in run.pieces] or [0], 0.8)
    texts = {run: _as_typed(line.text, run.box.height / capital) for run, line in zip(runs, lines, strict=True)}
    shafts = [resampled(np.array(arrow.path), sight.bond / 6) for arrow in arrows]
    items = []
    for block in blocks:
        read = [run for run in block if texts[run]]
        is_legend = any(stands_apart(texts[run]) or chance_of(run.pieces, Mark.IDENTIFIER) > 0.6 for run in read)
        stays_whole = len(read) > 1 and not is_legend and _is_by_an_arrow(read, shafts, sight.bond)
        for part in [read] if stays_whole else [[run] for run in read]:
            pieces, text = [piece for run in part for piece in run.pieces], "\n".join(texts[run] for run in part)
            items.append(Item(0, _kind(text, chance_of(pieces, Mark.IDENTIFIER)), box_of(pieces), text))
    return items


def stands_apart(text: str) -> bool:
    """A caption or a line of a legend is no condition, however near an arrow it is."""
    return bool(_LEGEND.match(text) or CAPTION.match(text))


def _as_typed(text: str, height: float) -> str:
    """Mends what the shapes of the letters cannot settle. `height` is 1 for a line of capitals."""
    if _SAME_IN_BOTH_CASES.fullmatch(text) and height < 0.87:
        return text.lower()
    return re.sub(r"(?<!ED)CI(?![a-z])", "Cl", re.sub(r"(\d ?)oC\b", r"\1°C", text))


def _is_by_an_arrow(runs: list[TextRun], shafts: list[np.ndarray], bond: float) -> bool:
    box = Box.around(run.box for run in runs)
    return any((gap := alongside(box, shaft, bond / 2)) is not None and gap < 1.3 * bond for shaft in shafts)


def _kind(text: str, chance: float) -> Kind:
    is_identifier = len(text) < 16 and chance > (0.15 if re.fullmatch(_NUMBER, text) else 0.5)
    return Kind.IDENTIFIER if is_identifier and "\n" not in text else Kind.TEXT
