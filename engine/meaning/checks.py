"""Whether a product's carbon is explained by what goes in."""

from collections.abc import Iterable
from functools import lru_cache

from rdkit import Chem, rdBase

from rxnlens.engine.meaning.conditions import Conditions


@lru_cache(maxsize=8192)
def carbons(smiles: str) -> int:
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(smiles, sanitize=False)
    return sum(atom.GetAtomicNum() == 6 for atom in mol.GetAtoms()) if mol else 0


def unexplained_carbon(product: str, inputs: Iterable[str], conditions: Iterable[Conditions]) -> str:
    """A sentence, or "". Nothing is said where an input is generic, unread or unknown, or steps are left out."""
    inputs, conditions = list(inputs), list(conditions)
    substances = [each for parsed in conditions for each in parsed.substances]
    sources = inputs + [each.smiles for each in substances if each.smiles or each.role == "reagent"]
    is_open = any(not smiles or "*" in smiles for smiles in [product, *sources])
    if not inputs or is_open or any("steps" in parsed.text for parsed in conditions):
        return ""
    # A solvent may be a reagent too, and a reagent may be taken twice.
    counts = [carbons(smiles) for smiles in sources]
    wanted = carbons(product)
    largest = max(counts[: len(inputs)])
    if wanted <= sum(counts) or any(
        (count and (wanted - largest) % count == 0) or (count < largest and wanted <= sum(counts) + count)
        for count in counts
    ):
        return ""
    return f"It has {wanted} carbon atoms, and all that goes in has {sum(counts)}."
