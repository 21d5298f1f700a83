"""Reading back what `rxnlens read` and `extract` wrote, by the name of each input file."""

import json
from pathlib import Path, PureWindowsPath
from typing import Any

from rxnlens.engine.document import Figure, Item, Kind, Reaction, Role, Structure
from rxnlens.engine.errors import InputError
from rxnlens.engine.geometry import Box
from rxnlens.training.datasets.tables import read_rows, read_text


def file_name(path: str) -> str:
    """Whichever system the path was written on."""
    return PureWindowsPath(path).name


def found_structures(path: Path) -> dict[str, Structure]:
    found = {}
    for row in read_rows(path, "file", "smiles"):
        try:
            found[file_name(row["file"])] = Structure(row["smiles"], confidence=float(row["confidence"] or 0))
        except ValueError:
            raise row.fault(f"the confidence {row['confidence']!r} is not a number such as 0.9") from None
    return found


def found_reactions(path: Path) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for row in read_rows(path, "source", "reaction_smiles"):
        found.setdefault(file_name(row["source"]), []).append(row["reaction_smiles"])
    return found


def found_figures(path: Path) -> dict[str, list[Figure]]:
    try:
        documents = json.loads(read_text(path))["documents"]
        return {file_name(document["source"]): list(map(_figure, document["figures"])) for document in documents}
    except (KeyError, ValueError, TypeError) as error:
        raise InputError(str(path), "is not a JSON file of `rxnlens extract`") from error


def _figure(entry: dict[str, Any]) -> Figure:
    items = (
        Item(
            item["id"],
            Kind(item["kind"]),
            Box(*item["box"]),
            item.get("text") or "",
            Structure(item.get("smiles") or ""),
        )
        for item in entry["items"]
    )
    roles = ([tuple(reaction[role]) for role in Role] for reaction in entry["reactions"])
    reactions = (Reaction(number, before, along, after) for number, (before, along, after) in enumerate(roles, 1))
    return Figure(entry["page"], Box(0, 0, 0, 0), tuple(items), tuple(reactions))
