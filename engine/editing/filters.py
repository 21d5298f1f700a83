"""Narrowing the reactions by status, words or substructure."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from rxnlens.engine.document import Item, Status
from rxnlens.engine.editing.listing import Entry
from rxnlens.engine.errors import RxnlensError


class Show(StrEnum):
    ALL = "All"
    UNREVIEWED = "To review"
    UNSURE = "Unsure"
    ACCEPTED = "Accepted"
    REJECTED = "Rejected"


_STATUS = {Show.ACCEPTED: Status.ACCEPTED, Show.REJECTED: Status.REJECTED}


@dataclass(frozen=True)
class Filter:
    show: Show = Show.ALL
    words: str = ""  # each must occur, in any case
    hits: frozenset[str] | None = None  # the SMILES that hold the substructure, if one is sought

    def passes(self, entry: Entry) -> bool:
        if self.show is not Show.ALL and entry.reaction.status is not _STATUS.get(self.show, Status.UNREVIEWED):
            return False
        if self.show is Show.UNSURE and not entry.findings:
            return False
        if self.hits is not None and self.hits.isdisjoint(entry.smiles):
            return False
        return not self.words or self._occurs_in(entry.words)

    def passes_molecule(self, item: Item) -> bool:
        """For a molecule outside any reaction, which has no status."""
        smiles = item.structure.smiles if item.structure else ""
        is_hit = self.hits is None or smiles in self.hits
        return self.show is Show.ALL and is_hit and self._occurs_in(f"{item.label} {smiles}".casefold())

    def _occurs_in(self, text: str) -> bool:
        return all(word in text for word in self.words.casefold().split())


def substructure_hits(query: str, candidates: Collection[str]) -> frozenset[str]:
    """The candidates that hold `query`. It is tried as SMILES first, so that a Kekulé ring finds an aromatic one."""
    from rdkit import Chem, rdBase  # slow to load, and the window starts without it

    with rdBase.BlockLogs():
        pattern = Chem.MolFromSmiles(query) if "*" not in query else None
        pattern = pattern or Chem.MolFromSmarts(query)
        if pattern is None:
            raise RxnlensError(f"“{query}” is neither SMILES nor SMARTS.")
        molecules = ((smiles, Chem.MolFromSmiles(smiles)) for smiles in candidates)
        return frozenset(smiles for smiles, molecule in molecules if molecule and molecule.HasSubstructMatch(pattern))
