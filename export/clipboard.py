"""What to put on the clipboard so that structure editors paste it: MIME type to content, for `QMimeData.setData`."""

from rxnlens.engine.document import Document, Figure, Reaction, Structure, Variant
from rxnlens.export.formats import DEFAULTS
from rxnlens.export.molfiles import molfile, rxnfile
from rxnlens.export.options import Options
from rxnlens.export.reaction_smiles import reaction_smiles
from rxnlens.export.records import Compound, record_of

MOLFILE, RXNFILE, TEXT = "chemical/x-mdl-molfile", "chemical/x-mdl-rxnfile", "text/plain"
WINDOWS_MDL = 'application/x-qt-windows-mime;value="MDLCT"'  # ChemDraw on Windows does not take a molfile as plain text


def copy_molecule(structure: Structure, options: Options = DEFAULTS) -> dict[str, bytes]:
    """`TEXT` holds the molfile, which is also what to write to a `.mol` file that is dragged out."""
    return _offered(MOLFILE, molfile(Compound(structure), options))


def copy_reaction(
    document: Document, figure: Figure, reaction: Reaction, variant: Variant | None = None, options: Options = DEFAULTS
) -> dict[str, bytes]:
    """`TEXT` holds the RXN file, which is also what to write to a `.rxn` file that is dragged out."""
    return _offered(RXNFILE, rxnfile(record_of(document, figure, reaction, variant), options))


def copy_reaction_smiles(figure: Figure, reaction: Reaction, variant: Variant | None = None) -> str:
    return reaction_smiles(record_of(Document(""), figure, reaction, variant))


def _offered(mime_type: str, text: str) -> dict[str, bytes]:
    lines = [line[:255] for line in text.encode("ascii", "replace").splitlines()]
    counted = b"".join(bytes([len(line)]) + line for line in lines)
    return {TEXT: text.encode(), mime_type: text.encode(), WINDOWS_MDL: counted}
