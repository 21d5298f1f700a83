"""The structures that a paper prints with each label, and which of them a label stands for."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from rdkit import Chem

from rxnlens.engine.document import Problem, Structure
from rxnlens.engine.meaning.scheme import placeless


class Claim(NamedTuple):
    figure: int  # its index in the paper
    page: int
    structure: Structure


class Claims:
    def __init__(self) -> None:
        self.by_label: dict[str, list[Claim]] = defaultdict(list)

    def resolved(self, label: str, figure: int) -> Structure:
        """The figure's own drawing goes before the rest of the paper; between rivals nothing is chosen."""
        claims = [claim for claim in self.by_label[label] if claim.figure == figure] or self.by_label[label]
        claims = [claim for claim in claims if not claim.structure.generic_names] or claims
        stereo = {claim.structure.smiles for claim in claims if not set("@/\\").isdisjoint(claim.structure.smiles)}
        if len({flat(claim.structure.smiles) for claim in claims}) > 1 or len(stereo) > 1:
            message = f"{label} is the label of different structures (page {_pages(claims)}), so none was chosen."
            return Structure(problems=(Problem(message),), derived=True)
        best = max(claims, key=lambda claim: (claim.structure.smiles in stereo, claim.structure.confidence))
        return replace(placeless(best.structure), derived=True)

    def rivalry(self, label: str, structure: Structure) -> str:
        """A sentence if the label is another structure's too, or ""."""
        # A paper reuses A, B and I for the intermediates of each mechanism, and 3 for each generic product.
        if structure.generic_names or not any(letter.isdigit() for letter in label):
            return ""
        concrete = (claim for claim in self.by_label[label] if not claim.structure.generic_names)
        rivals = [claim for claim in concrete if flat(claim.structure.smiles) != flat(structure.smiles)]
        return f"{label} is also the label of another structure (page {_pages(rivals)})." if rivals else ""


@lru_cache(maxsize=8192)
def flat(smiles: str) -> str:
    """Without stereochemistry: wedges are often left out when a compound is drawn again."""
    mol = Chem.MolFromSmiles(smiles)
    Chem.RemoveStereochemistry(mol)
    return Chem.MolToSmiles(mol)


def _pages(claims: list[Claim]) -> str:
    return ", ".join(map(str, sorted({claim.page for claim in claims})))
