"""Values as text. A paper's or a user's words must never be taken for a format's own syntax."""

import re
import unicodedata
from pathlib import Path, PureWindowsPath

_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")  # XML forbids most of them
_ASCII = str.maketrans({"−": "-", "–": "-", "—": "-", "′": "'", "’": "'", "°": "deg", "μ": "u", "ν": "v", "·": "."})


def name_of(source: str | Path) -> str:
    """Without its folders, which say more about the user than about the paper. Takes either system's separators."""
    return PureWindowsPath(source).name


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def rounded_down(confidence: float) -> float:
    """So that what is just short of sure never shows as sure."""
    return int(confidence * 1000 + 1e-6) / 1000


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub("", text).split())


def joined_lines(text: str) -> str:
    """Lines as one, with a semicolon where only the line break had kept two things apart."""
    lines = [line for line in map(one_line, text.splitlines()) if line]
    return " ".join([line if line[-1] in ",;:" else f"{line};" for line in lines[:-1]] + lines[-1:])


def to_ascii(text: str) -> str:
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text).translate(_ASCII)
        text = "".join(c for c in decomposed if not unicodedata.combining(c)).encode("ascii", "replace").decode()
    return text


def mdl_value(text: str) -> str:
    """For a field of an SD file or RDfile, where `$` starts every keyword and a line break ends the value."""
    return one_line(text).replace("$", "＄")


def mdl_header(text: str) -> str:
    """For one of the 80-column lines that head a molfile, which readers search for `M  END` and `$` keywords."""
    return one_line(to_ascii(text)).replace("$", "?").lstrip("> ")[:80]


def atom_name(text: str) -> str:
    """The name of a generic atom, for a molfile or a CXSMILES. Those that start with `_` are ChemAxon's own."""
    return re.sub(r"[^\w'()\[\]+=/.?-]", "", to_ascii(text)).lstrip("_")


def spreadsheet_cell(text: str) -> str:
    """Excel computes a cell that starts with one of these signs, quoted or not."""
    text = one_line(text)
    return f"'{text}" if text.startswith(tuple("=+-@＝＋－＠")) else text
