"""A project as three labelled sets: a YOLO folder, RxnScribe-style JSON, and pictures with a table of SMILES."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from rxnlens.engine.document import Item, Kind, Role
from rxnlens.engine.errors import InputError
from rxnlens.export.errors import ExportError
from rxnlens.training.datasets.reviewed import Scheme, confirmed_molecules, confirmed_schemes
from rxnlens.training.datasets.rxnscribe import CATEGORIES

# With no `path`, ultralytics looks beside this file.
YOLO_SETTINGS = "train: images\nval: images\nnames:\n  0: molecule\n"


def write_sets(project: Path, folder: Path) -> tuple[int, int]:
    """Makes `folder`, whole or not at all. Returns how many molecules and figures are in it."""
    try:
        if folder.exists():
            raise ExportError(f"{folder}: already exists; name a new folder")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
            draft = Path(scratch, "sets")
            counts = _write_molecules(project, draft / "structures"), _write_schemes(project, draft)
            if not any(counts):
                raise InputError(str(project), "has no accepted reaction or corrected molecule")
            draft.rename(folder)
    except OSError as error:
        raise ExportError(f"{folder}: cannot be written: {error.strerror or error}") from error
    return counts


def _place(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _write_molecules(project: Path, folder: Path) -> int:
    rows = []
    for number, molecule in enumerate(confirmed_molecules(project), 1):
        Image.fromarray(255 - molecule.ink).save(_place(folder / "images" / f"{number:05}.png"))
        rows.append(f"{number:05}.png,{molecule.smiles}\n")
    if rows:
        (folder / "truth.csv").write_text("file,smiles\n" + "".join(rows), encoding="utf-8")
    return len(rows)


def _write_schemes(project: Path, folder: Path) -> int:
    images = []
    for number, scheme in enumerate(confirmed_schemes(project), 1):
        name = f"{number:05}.png"
        scheme.picture.save(_place(folder / "schemes" / "images" / name))
        shutil.copy(folder / "schemes" / "images" / name, _place(folder / "yolo" / "images" / name))
        _place(folder / "yolo" / "labels" / f"{number:05}.txt").write_text(_yolo_rows(scheme), encoding="utf-8")
        images.append({"id": number, "file_name": name, **_rxnscribe_image(scheme)})
    if images:
        (folder / "schemes" / "truth.json").write_text(json.dumps({"images": images}), encoding="utf-8")
        (folder / "yolo" / "data.yaml").write_text(YOLO_SETTINGS, encoding="utf-8")
    return len(images)


def _yolo_rows(scheme: Scheme) -> str:
    shares = (np.divide((*box.centre, box.width, box.height), scheme.picture.size * 2) for box in scheme.molecules)
    return "".join("0 {:.6f} {:.6f} {:.6f} {:.6f}\n".format(*row) for row in shares)


def _rxnscribe_image(scheme: Scheme) -> dict[str, Any]:
    index = {item.id: position for position, item in enumerate(scheme.figure.items)}
    return {
        "width": scheme.picture.width,
        "height": scheme.picture.height,
        "bboxes": [_rxnscribe_box(index[item.id], item) for item in scheme.figure.items],
        "reactions": [
            {role.value: [index[item_id] for item_id in reaction.ids(role)] for role in Role}
            for reaction in scheme.figure.reactions
            if not reaction.failed
        ],
    }


def _rxnscribe_box(position: int, item: Item) -> dict[str, Any]:
    box, is_drawn = item.box, item.kind is Kind.MOLECULE
    content = {"smiles": item.structure.smiles} if is_drawn and item.structure else {"text": item.text}
    corners = [round(value, 2) for value in (box.x0, box.y0, box.width, box.height)]
    return {"id": position, "bbox": corners, "category_id": CATEGORIES[item.kind], **content}
