"""Tables of labels, as people and spreadsheets save them. Columns are found by name, and a bad row by its number."""

import csv
import io
import lzma
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from rdkit import Chem, rdBase

from rxnlens.engine.errors import InputError

_DELIMITERS = ",\t;|"
_MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Row:
    path: Path
    number: int  # as a spreadsheet shows it
    cells: dict[str, str]  # by the column's name, in lower case and with `_` for a space

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def fault(self, cause: str) -> InputError:
        return InputError(str(self.path), f"row {self.number}: {cause}")

    def molecule(self) -> Chem.Mol:
        if not (mol := molecule_in(self["smiles"])):
            raise self.fault(f"{self['smiles'][:60]!r} is not a SMILES")
        return mol


def molecule_in(smiles: str) -> Chem.Mol | None:
    with rdBase.BlockLogs():
        # RDKit would stop at a character outside ASCII, and take the rest for a title.
        return Chem.MolFromSmiles(smiles) if smiles and smiles.isascii() else None


def read_text(path: Path) -> str:
    """Packed with xz or not."""
    try:
        content = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(str(path), f"line {line} is not UTF-8 text; save the file as UTF-8") from error
    except (OSError, lzma.LZMAError) as error:
        raise InputError(str(path), (getattr(error, "strerror", None) or "Cannot be unpacked").lower()) from error


def has_column(path: Path, column: str) -> bool:
    return _table(path, {column}) is not None


def read_rows(path: Path, *columns: str) -> list[Row]:
    if (rows := _table(path, set(columns))) is None:
        raise InputError(str(path), f"has no column named {' beside one named '.join(columns)}")
    return list(rows)


def _table(path: Path, columns: set[str]) -> Iterator[Row] | None:
    """The rows under the first one that names all the `columns`, which also shows what parts the cells."""
    text = read_text(path)
    for delimiter in _DELIMITERS:
        rows = _split(path, text, delimiter)
        for _, header in islice(rows, _MOST_TITLE_ROWS):
            names = ["_".join(cell.lower().split()) for cell in header]
            if columns <= set(names):
                return (_row(path, number, names, cells) for number, cells in rows if any(cells))
    return None


def _split(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            yield number, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise InputError(str(path), f"line {reader.line_num}: {error}") from error


def _row(path: Path, number: int, names: list[str], cells: list[str]) -> Row:
    row = Row(path, number, dict(zip(names, cells, strict=False)))
    if any(cells[len(names) :]):
        raise row.fault("has more cells than there are columns; put a cell that holds the separator in quotes")
    return row
