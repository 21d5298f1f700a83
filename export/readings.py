"""Writing what `rxnlens read` found: one molecule for each picture."""

import csv
from pathlib import Path
from typing import TextIO

from rxnlens.engine.document import Structure
from rxnlens.export.atomic import replacing
from rxnlens.export.errors import ExportError
from rxnlens.export.text import mdl_header, mdl_value, rounded_down, spreadsheet_cell

Readings = list[tuple[str, Structure]]
FIELDS = ("file", "smiles", "confidence", "generic_groups", "problems")
NO_MOLECULE = "\n\n\n  0  0  0  0  0  0  0  0  0  0999 V2000\nM  END\n"


def _values(name: str, structure: Structure) -> tuple[str, ...]:
    confidence = f"{rounded_down(structure.confidence):.3f}"
    problems = " ".join(problem.message for problem in structure.problems)
    return name, structure.smiles, confidence, " ".join(structure.generic_names), problems


def _write_csv(readings: Readings, file: TextIO) -> None:
    csv.writer(file).writerows([FIELDS, *(map(spreadsheet_cell, _values(*reading)) for reading in readings)])


def _write_sdf(readings: Readings, file: TextIO) -> None:
    for name, structure in readings:
        file.write(mdl_header(Path(name).name) + "\n" + (structure.molblock or NO_MOLECULE).partition("\n")[2])
        for field, value in zip(FIELDS, _values(name, structure), strict=True):
            if value:
                file.write(f"> <{field.upper()}>\n{mdl_value(value)}\n\n")
        file.write("$$$$\n")


def write_readings(readings: Readings, path: Path) -> None:
    write, encoding = (_write_csv, "utf-8-sig") if path.suffix.lower() == ".csv" else (_write_sdf, "utf-8")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
            write(readings, file)
    except OSError as error:
        raise ExportError(f"{path}: cannot be written: {error.strerror}") from error
