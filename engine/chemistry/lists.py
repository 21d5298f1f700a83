"""Lists of names and SMILES: the ones we ship, and a user's own as a spreadsheet saves them."""

import csv
import io
import logging
import os
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_config_path
from rdkit import Chem, rdBase

from rxnlens.engine.errors import InputError

SUFFIXES = (".xlsx", ".csv", ".tsv", ".txt")
MAX_BYTES = 20_000_000
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑⊖", "-")
    | dict.fromkeys("•∙⋅●", "·")
    | dict.fromkeys("′’‘`´", "'")
    | dict.fromkeys('″"”', "''")
    | {"⊕": "+", "º": "°", "˚": "°"}
)

Check = Callable[[Chem.Mol], str]  # says what is wrong with a row's molecule, or ""


class Entry(NamedTuple):
    name: str
    smiles: str
    kind: str = ""


def plain(text: str) -> str:
    """Text without raised, lowered or typographic characters."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_SIGNS)).translate(_SIGNS)


def user_folder() -> Path:
    return Path(os.environ.get("RXNLENS_LISTS") or user_config_path("rxnlens", appauthor=False))


def shipped(stem: str) -> list[Entry]:
    lines = (Path(__file__).parent / f"{stem}.tsv").read_text(encoding="utf-8").splitlines()
    return [Entry(*line.split("\t")) for line in lines[1:]]


def users(stem: str, check: Check) -> tuple[list[Entry], list[InputError]]:
    """The good rows of the user's lists of that name, and an error for each bad one, which is logged too."""
    entries: list[Entry] = []
    errors: list[InputError] = []
    for path in (user_folder() / f"{stem}{suffix}" for suffix in SUFFIXES):
        if path.exists():
            good, bad = read_list(path, check)
            entries += good
            errors += bad
    for error in errors:
        logging.getLogger("rxnlens").warning("%s", error)
    return entries, errors


def read_list(path: Path, check: Check) -> tuple[list[Entry], list[InputError]]:
    try:
        rows = [[cell.strip() for cell in row] for row in _rows(path)]
    except InputError as error:
        return [], [error]
    first, columns = _columns(rows)
    entries: dict[str, Entry] = {}
    errors = []
    for number, row in enumerate(rows[first:], start=first + 1):
        name, smiles, kind = (row[column] if 0 <= column < len(row) else "" for column in columns)
        if not (name or smiles):
            continue
        # A spreadsheet user may guard a cell against being taken for a formula.
        entry = Entry(plain(name.removeprefix("'")), smiles.removeprefix("'"), kind.lower())
        if fault := _fault(entry, entries, check):
            errors.append(InputError(str(path), f"row {number}: {fault}"))
        else:
            entries[entry.name] = entry
    return list(entries.values()), errors


def _rows(path: Path) -> Iterator[list[str]]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(str(path), f"larger than {MAX_BYTES // 1_000_000} MB")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(str(path), error.strerror or "cannot be read") from error
    yield from _sheet_rows(path, data) if path.suffix == ".xlsx" else _text_rows(path, data)


def _sheet_rows(path: Path, data: bytes) -> Iterator[list[str]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        sheet = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False)
    except CalamineError as error:
        raise InputError(str(path), "not an Excel workbook") from error
    for row in sheet.to_python(skip_empty_area=False):
        yield [str(cell) for cell in row]


def _text_rows(path: Path, data: bytes) -> Iterator[list[str]]:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        row = data.count(b"\n", 0, error.start) + 1
        raise InputError(str(path), f"row {row}: not UTF-8; save the list as 'CSV UTF-8' or as .xlsx") from error
    # Names hold commas (3,5-Xyl), so a comma parts the columns only if nothing else does on most lines.
    lines = [line for line in text.splitlines() if line.strip()]
    delimiter = next((sign for sign in "\t;|" if 2 * sum(sign in line for line in lines) > len(lines)), ",")
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from reader
    except csv.Error as error:
        raise InputError(str(path), f"row {reader.line_num}: {error}") from error


def _columns(rows: list[list[str]]) -> tuple[int, tuple[int, int, int]]:
    """The first row of data, and the columns of name, SMILES and kind. A header is a row with a cell "SMILES"."""
    for number, row in enumerate(rows):
        cells = [cell.lower() for cell in row]
        if "smiles" in cells:
            others = [column for column, cell in enumerate(cells) if cell and cell not in ("smiles", "kind")]
            named = [column for word in ("label", "abbreviation", "name") for column in others if cells[column] == word]
            kind = cells.index("kind") if "kind" in cells else -1
            return number + 1, ([*named, *others, -1][0], cells.index("smiles"), kind)
    return 0, (0, 1, 2)


def _fault(entry: Entry, earlier: dict[str, Entry], check: Check) -> str:
    if not entry.name or not entry.smiles:
        return "a name and a SMILES are needed, each in its own column"
    with rdBase.BlockLogs():
        # RDKit would take what follows a space for a title, and stop at a character outside ASCII.
        mol = Chem.MolFromSmiles(entry.smiles) if entry.smiles.isascii() and len(entry.smiles.split()) == 1 else None
    if mol is None:
        return f"{entry.smiles!r} is not a valid SMILES"
    if earlier.get(entry.name, entry).smiles != entry.smiles:
        return f"{entry.name!r} is listed above with another structure"
    return check(mol)
