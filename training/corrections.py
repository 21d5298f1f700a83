"""Learning from a reviewed project: `rxnlens train --from paper.rxnlens`.

The readers of structures and of text go on from the weights in use, on the molecules that a person accepted or
corrected, mixed with drawn ones. A part is held back, on which the old and the new weights are then compared.
"""

import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from rxnlens.engine.document import Figure, Item, Kind, Role, Status
from rxnlens.engine.errors import InputError
from rxnlens.engine.ink import to_ink
from rxnlens.engine.runtime import SHIPPED_WEIGHTS, Runtime
from rxnlens.engine.structures.reader import PDF_SCALE, StructureReader
from rxnlens.export.project import Project
from rxnlens.training.lines import train as lines
from rxnlens.training.loop import Settings
from rxnlens.training.metrics.matching import molecule_key
from rxnlens.training.structures import train as structures
from rxnlens.training.structures.alignment import aligned
from rxnlens.training.structures.labelled import Labelled

FEWEST = 8
HELD_BACK = 4  # one molecule in this many
RATE = 4e-4  # low, so that what was learned before is kept
MARGIN = 3  # in page space


@dataclass(frozen=True)
class Comparison:
    learned_from: int
    held_back: int
    right_before: int
    right_after: int

    def __str__(self) -> str:
        return (
            f"Learned from {self.learned_from} molecules. Of {self.held_back} that were held back, the old weights"
            f" read {self.right_before} right and the new ones {self.right_after}."
        )


def _confirmed(figure: Figure) -> list[Item]:
    accepted = [reaction for reaction in figure.reactions if reaction.status is Status.ACCEPTED]
    ids = {item_id for reaction in accepted for role in Role for item_id in reaction.ids(role)}
    return [item for item in figure.items if item.kind is Kind.MOLECULE and (item.corrected or item.id in ids)]


def confirmed_molecules(path: Path) -> Iterator[Labelled]:
    with Project.open(path, read_only=True) as project:
        for document in project.documents():
            # A figure on its side is left out: its drawings are stored turned.
            found = [(each.page, item) for each in document.figures if not each.turns for item in _confirmed(each)]
            if not found:
                continue
            with project.open_source(document) as source:
                scale = PDF_SCALE if source.in_points else 1
                for page, item in found:
                    if item.structure and item.structure.smiles:
                        box, drawing = item.box.grown(MARGIN), item.structure.drawing
                        drawing = drawing and drawing.mapped(scale, (-box.x0 * scale, -box.y0 * scale))
                        name = f"{Path(document.source).stem}-{page}-{round(box.x0)}-{round(box.y0)}"
                        yield Labelled(name, to_ink(source.render(page, scale, box)), item.structure.smiles, drawing)


def count_right(pictures: list[Labelled], weights: Path) -> int:
    reader = StructureReader(Runtime(weights))
    return sum(molecule_key(reader.read(picture.ink).smiles) == molecule_key(picture.smiles) for picture in pictures)


def learn(project: Path, settings: Settings) -> Comparison:
    pictures = list(confirmed_molecules(project))
    # By molecule, not by picture: a product drawn again as the next reactant must not be on both sides.
    molecules = sorted({picture.smiles for picture in pictures}, key=lambda smiles: zlib.crc32(smiles.encode()))
    if len(molecules) < FEWEST:
        cause = f"has {len(molecules)} accepted or corrected molecules; learning needs at least {FEWEST}"
        raise InputError(str(project), cause)
    held = set(molecules[::HELD_BACK])
    start = settings.start or SHIPPED_WEIGHTS
    taught = aligned((each for each in pictures if each.smiles not in held), StructureReader(Runtime(start)))
    settings = replace(settings, start=start, rate=settings.rate or RATE)
    structures.train(settings.share(0.75), taught)
    lines.train(settings.share(0.25), taught)
    tested = [picture for picture in pictures if picture.smiles in held]
    comparison = Comparison(len(taught), len(tested), count_right(tested, start), count_right(tested, settings.out))
    (settings.out / "comparison.json").write_text(json.dumps(asdict(comparison)), encoding="utf-8")
    return comparison
