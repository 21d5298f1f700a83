"""Reading blocks of text into items."""

import re
from collections.abc import Sequence

import numpy as np

from rxnlens.engine.arrows.paths import Shafts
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
_MENDS = (
    (r"(\d ?)oC\b", r"\1°C"),
    (r"(?<!ED)CI(?![a-z])", "Cl"),
    (r"\bAl(?=BN\b)", "AI"),
    (r"\b(Li|Na|K|Cu|Me|Ar|Ph)l\b", r"\1I"),
    (r"\bAC(?=2O|OH|Cl)", "Ac"),
    (r"\bCp\+", "Cp*"),
    (r"(?<![A-Za-z)\]\d.])(\d[\d.]*)O(?=\d)", r"\g<1>0"),
    (r"^\[ ?[oO] ?[]|lI1]$", "[O]"),
)


def read_texts(
    reader: LineReader, sight: Sight, blocks: Sequence[list[TextRun]], arrows: Sequence[Arrow], molecules: Sequence[Box]
) -> list[Item]:
    """An arrow's conditions stay one item, and so does a name at its end. All else is an item for each line."""
    runs = [run for block in blocks for run in block]
    lines = dict(zip(runs, reader.read([run.picture(sight.ink) for run in runs]), strict=True))
    capital = np.quantile([piece.box.height for run in runs for piece in run.pieces] or [0], 0.8)
    texts = {run: as_typed(line.text, run.box.height / capital) for run, line in lines.items()}
    shafts, items = Shafts(arrows, sight.bond), []
    for block in blocks:
        read = [run for run in block if texts[run]]
        is_legend = any(stands_apart(texts[run]) or chance_of(run.pieces, Mark.IDENTIFIER) > 0.6 for run in read)
        stays_whole = len(read) > 1 and not is_legend and _is_one_text(read, shafts, molecules, sight.bond)
        for part in [read] if stays_whole else [[run] for run in read]:
            pieces, text = [piece for run in part for piece in run.pieces], "\n".join(texts[run] for run in part)
            kind, confidence = (
                _kind(text, chance_of(pieces, Mark.IDENTIFIER)),
                min(lines[run].confidence for run in part),
            )
            items.append(Item(0, kind, box_of(pieces), text, confidence=round(confidence, 3)))
    return items


def stands_apart(text: str) -> bool:
    """A caption or a line of a legend is no condition, however near an arrow it is."""
    return bool(_LEGEND.match(text) or CAPTION.match(text))


def as_typed(text: str, height: float = 1.0) -> str:
    """Mends what the shapes of the letters cannot settle. `height` is 1 for a line of capitals."""
    if _SAME_IN_BOTH_CASES.fullmatch(text) and height < 0.87:
        return text.lower()
    for pattern, mended in _MENDS:
        text = re.sub(pattern, mended, text)
    return re.sub(r"(?<=[a-z]{3})[COS](?=[a-z]{3})", lambda match: match[0].lower(), text)


def _is_one_text(runs: list[TextRun], shafts: Shafts, molecules: Sequence[Box], bond: float) -> bool:
    box = Box.around(run.box for run in runs)
    is_a_name = len(runs) < 4 and shafts.end_at(box, 1.2) and all(box.distance(each) > 2 * bond for each in molecules)
    return is_a_name or shafts.run_beside(box, 1.3, overhang=0.5)


def _kind(text: str, chance: float) -> Kind:
    is_identifier = len(text) < 16 and chance > (0.15 if re.fullmatch(_NUMBER, text) else 0.5)
    return Kind.IDENTIFIER if is_identifier and "\n" not in text else Kind.TEXT
