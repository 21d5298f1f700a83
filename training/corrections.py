"""Learning from a reviewed project: `rxnlens train --from paper.rxnlens`.

The networks go on from the shipped weights, on the molecules and figures that a person accepted or corrected, mixed
with drawn ones. A part is held back, on which the old and the new weights are then compared.
"""

import json
import shutil
import tempfile
import zlib
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from rxnlens.engine.document import Figure
from rxnlens.engine.errors import InputError, WeightsError
from rxnlens.engine.ink import to_ink
from rxnlens.engine.pipeline import Engine
from rxnlens.engine.runtime import SHIPPED_WEIGHTS, Runtime
from rxnlens.engine.structures.reader import StructureReader
from rxnlens.training.datasets.boxed import Boxed
from rxnlens.training.datasets.reviewed import Scheme, confirmed_molecules, confirmed_schemes
from rxnlens.training.lines import train as lines
from rxnlens.training.loop import Settings
from rxnlens.training.metrics.matching import molecule_key
from rxnlens.training.metrics.schemes import score_boxes
from rxnlens.training.roles import train as roles
from rxnlens.training.roles.reviewed import confirmed_roles, count_parsed_right
from rxnlens.training.structures import train as structures
from rxnlens.training.structures.alignment import aligned
from rxnlens.training.structures.labelled import Labelled

FEWEST = 8  # molecules for anything to be learned, and figures for boxes or roles to be
HELD_BACK = 4  # one in this many
RATE = 4e-4  # low, so that what was learned before is kept
BOXES_SHARE = 0.25  # of the time
ROLES_STEPS = 400  # some ten seconds: the network is tiny, and more would only learn the figures by heart


@dataclass(frozen=True)
class Comparison:
    learned_from: int
    held_back: int
    right_before: int
    right_after: int

    def sentence(self, what: str) -> str:
        return (
            f"Learned from {self.learned_from} {what}. Of {self.held_back} that were held back, the old weights"
            f" got {self.right_before} right and the new ones {self.right_after}."
        )


def count_right(pictures: list[Labelled], weights: Path) -> int:
    reader = StructureReader(Runtime(weights))
    return sum(molecule_key(reader.read(picture.ink).smiles) == molecule_key(picture.smiles) for picture in pictures)


def figures_in(scheme: Scheme, engine: Engine) -> tuple[Figure, ...]:
    with tempfile.TemporaryDirectory() as folder:
        scheme.picture.save(path := Path(folder, "figure.png"))
        return engine.extract(path).figures


def count_boxed_right(schemes: list[Scheme], weights: Path) -> int:
    """The figures in which every molecule is found, and nothing else."""
    engine = Engine(Runtime(weights))
    scores = (score_boxes({"": figures_in(scheme, engine)}, {"": scheme.molecules}) for scheme in schemes)
    return sum(each["box_precision"] == each["box_recall"] == 100 for each in scores)


def learn_boxes(schemes: list[Scheme], settings: Settings) -> None:
    from rxnlens.training.figures import train as figures  # loads ultralytics

    figures.train(_sized_as("boxes", settings), [Boxed(to_ink(each.picture), each.molecules) for each in schemes])


def _sized_as(network: str, settings: Settings) -> Settings:
    """With the preset of the weights that it starts from."""
    recipe = Runtime(settings.start).load(network).card.get("recipe", {})
    return replace(settings, preset=recipe.get("preset", settings.preset))


def learn(project: Path, settings: Settings, against: Path | None = None) -> dict[str, Comparison]:
    """Compares with the weights in `against`, by default those that it starts from."""
    # A checkpoint may be of another project, or have seen what is now held back; the ONNX files may be in use.
    if any(path.suffix in (".pt", ".onnx") for path in settings.out.glob("*")):
        raise WeightsError(f"{settings.out}: holds the weights or checkpoint of another run; choose another --out")
    start = settings.start or SHIPPED_WEIGHTS
    old = against or start
    StructureReader(Runtime(old))  # refused now, if at all, and not after the training
    pictures = list(confirmed_molecules(project))
    # By molecule, not by picture: a product drawn again as the next reactant must not be on both sides.
    molecules = sorted({picture.smiles for picture in pictures}, key=lambda smiles: zlib.crc32(smiles.encode()))
    if len(molecules) < FEWEST:
        cause = f"has {len(molecules)} accepted or corrected molecules; learning needs at least {FEWEST}"
        raise InputError(str(project), cause)
    held, schemes = set(molecules[::HELD_BACK]), list(confirmed_schemes(project))
    learns_boxes, parsed = len(schemes) >= FEWEST, list(confirmed_roles(project))
    taught_roles = [each for n, each in enumerate(parsed) if n % HELD_BACK and len(parsed) >= FEWEST]
    taught = aligned((each for each in pictures if each.smiles not in held), StructureReader(Runtime(start)))

    with tempfile.TemporaryDirectory() as whole:
        # A folder of weights need not hold every network.
        for path in (*SHIPPED_WEIGHTS.glob("*.onnx"), *start.glob("*.onnx")):
            shutil.copyfile(path, Path(whole, path.name))
        settings = replace(settings, start=Path(whole), rate=settings.rate or RATE)
        readers = settings.share(1 - BOXES_SHARE * learns_boxes)
        structures.train(_sized_as("atoms", readers.share(0.75)), taught)
        lines.train(readers.share(0.25), taught)
        if learns_boxes:
            own = [each for n, each in enumerate(schemes) if n % HELD_BACK]
            learn_boxes(own, settings.share(BOXES_SHARE))
        if taught_roles:
            roles.train(replace(settings, steps=settings.steps or ROLES_STEPS, minutes=0.2, rate=None), taught_roles)
    for path in start.glob("*.onnx") if start != SHIPPED_WEIGHTS else ():
        if not (settings.out / path.name).exists():
            shutil.copyfile(path, settings.out / path.name)

    tested, both = [picture for picture in pictures if picture.smiles in held], (old, settings.out)
    comparisons = {"molecules": Comparison(len(taught), len(tested), *(count_right(tested, each) for each in both))}
    if learns_boxes:
        unseen = schemes[::HELD_BACK]
        comparisons["figures"] = Comparison(len(own), len(unseen), *(count_boxed_right(unseen, each) for each in both))
    if taught_roles:
        sizes = (sum(len(figure.reactions) for figure in part) for part in (taught_roles, parsed[::HELD_BACK]))
        comparisons["reactions"] = Comparison(*sizes, *(count_parsed_right(parsed[::HELD_BACK], each) for each in both))
    counts = {what: asdict(comparison) for what, comparison in comparisons.items()}
    (settings.out / "comparison.json").write_text(json.dumps(counts), encoding="utf-8")
    return comparisons
