"""Reactions as every format sees them: each drawn reaction and each of its variants, complete in itself."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import PurePath

from rxnlens.engine.document import SURE, Document, Figure, Item, Kind, Reaction, Role, Status, Structure, Variant
from rxnlens.engine.editing.boxes import ids_of
from rxnlens.engine.editing.findings import has_unsure_text
from rxnlens.engine.editing.variants import shows, statuses
from rxnlens.engine.geometry import Box
from rxnlens.engine.meaning.conditions import parse_conditions
from rxnlens.engine.meaning.identifiers import leading_label
from rxnlens.export.options import Options, ReactionKey
from rxnlens.export.procedure import Procedure, cited_by, procedure_of, structure_of
from rxnlens.export.text import name_of, one_line, to_ascii

UNREAD = "unread"  # the name of the `*` that stands in for a molecule that was not read
_REMARK = re.compile(r"[%=]|\d ?(?::|eq|m?mol)|^\W*$")


class Completeness(StrEnum):
    COMPLETE = "complete"
    GENERIC = "generic"  # has R groups, or labels that are not known
    INCOMPLETE = "incomplete"  # a molecule, or a whole side, is missing


@dataclass(frozen=True, slots=True)
class Compound:
    structure: Structure
    label: str = ""  # its identifier or name, as printed
    box: Box | None = None
    corrected: bool = False

    @classmethod
    def of(cls, item: Item) -> "Compound":
        structure = Structure() if item.unread or item.structure is None else item.structure
        return cls(structure, one_line(item.label or item.text), item.box, item.corrected)

    @property
    def is_read(self) -> bool:
        return bool(self.structure.smiles)

    @property
    def smiles(self) -> str:
        return self.structure.smiles or "*"

    @property
    def generic_names(self) -> tuple[str, ...]:
        return self.structure.generic_names if self.is_read else (UNREAD,)


@dataclass(slots=True)
class Record:
    id: str  # unique in an export, and the same in every format: paper-p2-f1-r3, or paper-p2-f1-r3-v2 for a variant
    document: Document
    figure: Figure
    reaction: Reaction
    variant: Variant | None
    reactants: list[Compound]
    agents: list[Compound]
    products: list[Compound]
    procedure: Procedure
    status: Status
    follows: list[str] = field(default_factory=list)  # the reactions that make one of its reactants

    @property
    def drawn_id(self) -> str:
        """The id of the reaction as it is drawn: its own, or the one that it is a variant of."""
        return self.id.rpartition("-")[0] if self.variant else self.id

    @property
    def roles(self) -> dict[str, list[Compound]]:
        return {"reactant": self.reactants, "agent": self.agents, "product": self.products}

    @property
    def compounds(self) -> list[Compound]:
        return self.reactants + self.agents + self.products

    @property
    def drawn_agents(self) -> list[Compound]:
        """Those that the words of the conditions do not already name."""
        named = {substance.name for substance in self.procedure.substances} - dict(self.reaction.cited).keys()
        return [agent for agent in self.agents if agent.box or agent.label not in named]

    @property
    def failed(self) -> bool:
        return self.reaction.failed or self.procedure.outcome.failed

    @property
    def completeness(self) -> Completeness:
        if not all(compound.is_read for compound in self.compounds):
            return Completeness.INCOMPLETE
        is_generic = any("*" in compound.smiles for compound in self.compounds)
        return Completeness.GENERIC if is_generic else Completeness.COMPLETE

    @property
    def confidence(self) -> float:
        """That of its weakest part, as in the window."""
        return min(self.reaction.confidence, *(compound.structure.confidence for compound in self.compounds))

    def rests_on(self, item: Item) -> bool:
        return item.id in ids_of(self.reaction) or bool(self.variant and shows(self.variant, item))

    @property
    def corrected(self) -> bool:
        return self.reaction.corrected or any(item.corrected and self.rests_on(item) for item in self.figure.items)

    @property
    def problems(self) -> list[str]:
        found = [problem.message for problem in self.variant.problems] if self.variant else []
        found += [problem.message for problem in self.reaction.problems if not self.reaction.corrected]
        for role, compounds in self.roles.items():
            for number, compound in enumerate(compounds, 1):
                name = f"{role.capitalize()} {compound.label or f'#{number}'}"
                found += [f"{name}: {problem.message}" for problem in compound.structure.problems]
                found += [] if compound.is_read else [f"{name}: no structure."]
        unsure = (item for item in self.figure.items if has_unsure_text(item) and self.rests_on(item))
        return found + [f"A letter is unsure in: {one_line(item.text)}." for item in unsure]

    @property
    def needs_review(self) -> bool:
        return self.status != Status.ACCEPTED and (self.confidence < SURE or bool(self.problems))

    @property
    def box(self) -> Box:
        """A variant's row or product, or else everything that belongs to the reaction."""
        if self.variant and self.variant.box:
            return self.variant.box
        boxes = [item.box for role in Role for item in self.figure.members(self.reaction, role)]
        boxes += [Box(x, y, x, y) for x, y in self.reaction.arrow.path] if self.reaction.arrow else []
        return Box.around(boxes or [self.figure.box])


def stem_of(document: Document) -> str:
    stem = to_ascii(PurePath(name_of(document.source)).stem)
    return re.sub(r"[^\w.-]+|--+", "_", stem)[:48].strip("_.-") or "paper"


def records_of(document: Document, stem: str, options: Options) -> list[Record]:
    records = []
    on_page: Counter[int] = Counter()
    for index, figure in enumerate(document.figures):
        on_page[figure.page] += 1
        for reaction in figure.reactions:
            key = ReactionKey(document.source, index, reaction.id)
            name = f"{stem}-p{figure.page}-f{on_page[figure.page]}-r{reaction.id}"
            if options.takes(key, reaction.status):
                records.append(record_of(document, figure, reaction, name=name))
            for number, (variant, status) in enumerate(zip(reaction.variants, statuses(reaction), strict=True), 1):
                if options.takes(key, status):
                    records.append(record_of(document, figure, reaction, variant, f"{name}-v{number}", status))
    _link_steps(records)
    return records


def record_of(
    document: Document,
    figure: Figure,
    reaction: Reaction,
    variant: Variant | None = None,
    name: str = "",
    status: Status | None = None,
) -> Record:
    procedure = procedure_of(figure, reaction, variant)
    reactants, agents, products = (list(_compounds(figure, reaction, role)) for role in Role)
    if variant:
        reactants, products = _concrete(variant.reactants, reactants), _concrete(variant.products, products)
        agents = [Compound(structure) for structure in variant.agents]
        if len(products) == 1 and variant.names_product and not variant.label.isdigit():  # a number may be an entry's
            products = [replace(products[0], label=one_line(variant.label))]
    present = {compound.smiles for compound in reactants + agents}
    cited = cited_by(reaction, variant)
    for substance in procedure.substances:
        structure = cited.get(substance.name) or (structure_of(substance.smiles) if substance.smiles else None)
        if structure and structure.smiles not in present:
            present.add(structure.smiles)
            agents.append(Compound(structure, one_line(substance.name)))
    reactants, products = (side or [Compound(Structure())] for side in (reactants, products))
    name, status = name or f"{stem_of(document)}-p{figure.page}", status or reaction.status
    return Record(name, document, figure, reaction, variant, reactants, agents, products, procedure, status)


def _compounds(figure: Figure, reaction: Reaction, role: Role) -> Iterator[Compound]:
    items = figure.members(reaction, role)
    drawn = {item.label for item in items if item.kind == Kind.MOLECULE}
    for item in items:
        compound = Compound.of(item)
        if item.kind == Kind.MOLECULE:
            yield compound
            continue
        label, _ = leading_label(compound.label)
        if compound.label in drawn or (label and label in drawn):
            continue  # the identifier under a molecule is no second molecule
        # Words on the arrow are conditions. At either end of it they stand for a compound, unless they are a remark.
        is_remark = drawn and not label and item.kind == Kind.TEXT and not item.unread and _is_remark(item.text)
        if compound.is_read or (role != Role.CONDITION and not is_remark):
            yield compound


def _is_remark(text: str) -> bool:
    """Such as `85%, 3:1 dr`, `(2 equiv)` or `R = Me`."""
    return bool(_REMARK.search(text)) and not parse_conditions(text).substances


def _concrete(structures: tuple[Structure, ...], generic: list[Compound]) -> list[Compound]:
    """A variant's side. What the drawn reaction has only a name for is missing here too, unless the row supplies it."""
    unread = [compound for compound in generic if not compound.is_read]
    labels = {compound.smiles: compound.label for compound in generic if "*" not in compound.smiles}
    compounds = (Compound(structure, labels.get(structure.smiles, "")) for structure in structures)
    return [*compounds, *unread[: max(len(generic) - len(structures), 0)]]


def _link_steps(records: list[Record]) -> None:
    def identity(record: Record, compound: Compound) -> object:
        if compound.is_read and compound.label:
            return compound.label, compound.smiles  # the same anywhere in the paper
        return id(record.figure), compound.box if "*" in compound.smiles else compound.smiles

    makers = defaultdict(list)
    for record in records:
        for compound in record.products:
            if not record.failed and (compound.box or "*" not in compound.smiles):
                makers[identity(record, compound)].append(record)
    for record in records:
        earlier = (maker for compound in record.reactants for maker in makers.get(identity(record, compound), ()))
        record.follows = list(dict.fromkeys(m.id for m in earlier if m.reaction is not record.reaction))
