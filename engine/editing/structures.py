"""A corrected drawing or a typed molecule, as a `Structure`. RDKit is loaded late, so the window starts without it."""

from dataclasses import replace

from rxnlens.engine.document import SURE, Item, Structure
from rxnlens.engine.drawing import Drawing


def redrawn(drawing: Drawing) -> Structure:
    """Sure, unless the correction left other unsure atoms or bonds as they were."""
    from rxnlens.engine.chemistry.build import structure_from_drawing

    structure = structure_from_drawing(drawing)
    is_settled = all(part.confidence >= SURE for parts in (drawing.atoms, drawing.bonds) for part in parts)
    return replace(structure, confidence=1.0) if is_settled and structure.smiles else structure


def with_runner_up(structure: Structure, index: int) -> Structure:
    """The reading that it displaces stays on offer."""
    others = list(structure.alternatives)
    chosen = redrawn(others[index])
    others[index : index + 1] = [structure.drawing] if structure.drawing else []
    return replace(chosen, confidence=1.0 if chosen.smiles else 0.0, alternatives=tuple(others))


def typed(text: str) -> Structure:
    """Raises `RxnlensError`, which says what is wrong."""
    from rxnlens.engine.chemistry.build import structure_from_text

    return structure_from_text(text)


def editable_drawing(item: Item) -> Drawing:
    """A typed structure has no drawing, so it gets one that fits the box."""
    structure = item.structure or Structure()
    if structure.drawing or not structure.smiles:
        return structure.drawing or Drawing()
    from rxnlens.engine.chemistry.build import drawing_from_molecule, molecule_of

    drawing = drawing_from_molecule(molecule_of(structure), bond_length=1.0)
    width, height = max(atom.x for atom in drawing.atoms), max(atom.y for atom in drawing.atoms)
    scale = min(item.box.width / (width + 1), item.box.height / (height + 1))
    x, y = item.box.centre
    return drawing.mapped(scale, (x - scale * width / 2, y - scale * height / 2))
