"""Every reaction of the open papers with its findings, kept up to date a page at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from rxnlens.engine.document import Figure, Item, Kind, Reaction, Role, Status, Structure
from rxnlens.engine.editing.boxes import loose_molecules
from rxnlens.engine.editing.findings import Finding, Severity, certainty, check_reaction
from rxnlens.engine.editing.refs import FigureRef, PageRef, ReactionRef
from rxnlens.engine.editing.variants import own_statuses, statuses
from rxnlens.engine.editing.workspace import Change, Workspace


@dataclass(frozen=True, eq=False)
class Entry:
    ref: ReactionRef
    figure: Figure
    reaction: Reaction
    findings: tuple[Finding, ...]
    certainty: float

    @property
    def items(self) -> list[Item]:
        return [item for role in Role for item in self.figure.members(self.reaction, role)]

    @property
    def condition_texts(self) -> list[Item]:
        return [item for item in self.figure.members(self.reaction, Role.CONDITION) if item.kind is not Kind.MOLECULE]

    @property
    def open_findings(self) -> tuple[Finding, ...]:
        """A verdict settles the doubts, but accepting does not make a reaction complete."""
        if self.reaction.status is Status.ACCEPTED:
            return tuple(finding for finding in self.findings if finding.severity is Severity.ERROR)
        return self.findings if self.reaction.status is Status.UNREVIEWED else ()

    @cached_property
    def judged(self) -> dict[int, Status]:
        """The variants that have a verdict of their own, by index."""
        return own_statuses(self.reaction)

    @cached_property
    def variant_statuses(self) -> list[Status]:
        return statuses(self.reaction)

    @cached_property
    def smiles(self) -> frozenset[str]:
        structures: list[Structure | None] = [item.structure for item in self.items]
        structures += [structure for _, structure in self.reaction.cited]
        for variant in self.reaction.variants:
            structures += variant.reactants + variant.agents + variant.products
        return frozenset(structure.smiles for structure in structures if structure and structure.smiles)

    @cached_property
    def words(self) -> str:
        parts = [self.figure.name, self.figure.caption, *self.smiles]
        parts += [f"{item.text} {item.label}" for item in self.items]
        parts += [f"{variant.label} {variant.conditions}" for variant in self.reaction.variants]
        return " ".join(parts).casefold()


@dataclass(frozen=True, eq=False)
class Section:
    """One figure: its reactions, and the molecules that neither a reaction nor a variant shows."""

    ref: FigureRef
    figure: Figure
    entries: tuple[Entry, ...]
    loose: tuple[Item, ...]


class Listing:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._pages: dict[PageRef, list[Section]] = {}
        workspace.listeners.append(self._update)
        self._update(Change(papers=tuple(workspace.papers)))

    def sections(self) -> Iterator[Section]:
        for ref in sorted(self._pages):
            yield from self._pages[ref]

    def entries(self) -> list[Entry]:
        return [entry for section in self.sections() for entry in section.entries]

    def on_page(self, ref: PageRef) -> list[Section]:
        return self._pages.get(ref, [])

    def entry(self, ref: ReactionRef) -> Entry | None:
        sections = self.on_page(ref.figure.page_ref)
        return next((entry for section in sections for entry in section.entries if entry.ref == ref), None)

    def _update(self, change: Change) -> None:
        stale = list(change.pages)
        for paper in change.papers:
            self._pages = {ref: sections for ref, sections in self._pages.items() if ref.paper != paper}
            stale += [PageRef(paper, page) for page in self._workspace.pages(paper)]
        for ref in stale:
            self._pages[ref] = list(_sections(ref, self._workspace.figures(ref)))


def _sections(page: PageRef, figures: Iterable[Figure]) -> Iterator[Section]:
    for number, figure in enumerate(figures):
        ref = FigureRef(*page, number)
        entries = tuple(
            Entry(ReactionRef(ref, each.id), figure, each, check_reaction(figure, each), certainty(figure, each))
            for each in figure.reactions
        )
        yield Section(ref, figure, entries, loose_molecules(figure))
