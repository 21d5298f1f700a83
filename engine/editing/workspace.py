"""The open papers, and the one way to change them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby

from rxnlens.engine.document import Document, Figure
from rxnlens.engine.editing.refs import FigureRef, PageRef

Figures = tuple[Figure, ...]  # those of one page


@dataclass(frozen=True)
class Change:
    pages: tuple[PageRef, ...] = ()  # their figures differ
    papers: tuple[int, ...] = ()  # they were added or removed


@dataclass
class _Step:
    """What to put back in order to undo, or redo, one edit. A paper of `None` was not there."""

    name: str
    pages: dict[PageRef, Figures] = field(default_factory=dict)
    papers: dict[int, Document | None] = field(default_factory=dict)


def by_page(document: Document) -> dict[int, Figures]:
    ordered = sorted(document.figures, key=lambda figure: figure.page)
    return {page: tuple(figures) for page, figures in groupby(ordered, key=lambda figure: figure.page)}


def with_pages(document: Document, pages: Mapping[int, Figures]) -> Document:
    merged = by_page(document) | dict(pages)
    return replace(document, figures=tuple(figure for page in sorted(merged) for figure in merged[page]))


class Workspace:
    """A person's changes go through `edit` and can be undone. The engine's go through `amend` and `derive`."""

    def __init__(self) -> None:
        self.papers: dict[int, Document] = {}
        self.next_key = 1  # keys are never used twice, so a late result for a closed paper finds no home
        self.listeners: list[Callable[[Change], None]] = []
        self._pages: dict[int, dict[int, Figures]] = {}
        self._undo: list[_Step] = []
        self._redo: list[_Step] = []

    def pages(self, paper: int) -> Mapping[int, Figures]:
        return self._pages.get(paper, {})

    def figures(self, ref: PageRef) -> Figures:
        return self.pages(ref.paper).get(ref.page, ())

    def figure(self, ref: FigureRef) -> Figure:
        return self.figures(ref.page_ref)[ref.number]

    def has(self, ref: FigureRef) -> bool:
        return ref.number < len(self.figures(ref.page_ref))

    def add(self, document: Document) -> int:
        """Makes earlier removals final, because this may be the same file again."""
        for history in (self._undo, self._redo):
            for step in history:
                step.pages = {ref: figures for ref, figures in step.pages.items() if ref.paper in self.papers}
                step.papers = {paper: kept for paper, kept in step.papers.items() if paper in self.papers}
            history[:] = [step for step in history if step.pages or step.papers]
        paper = self.next_key
        self.next_key += 1
        self._apply(_Step("", papers={paper: document}))
        return paper

    def clear(self) -> None:
        self._undo.clear()
        self._redo.clear()
        self._apply(_Step("", papers=dict.fromkeys(self.papers)))

    def remove(self, name: str, paper: int) -> None:
        self._record(_Step(name, papers={paper: None}))

    def edit(self, name: str, pages: Mapping[PageRef, Figures]) -> None:
        """One step of undo, unless it changes nothing."""
        if changed := self._differing(pages):
            self._record(_Step(name, changed))

    def edit_figures(self, name: str, figures: Mapping[FigureRef, Figure]) -> None:
        pages = {ref.page_ref: list(self.figures(ref.page_ref)) for ref in figures}
        for ref, figure in figures.items():
            pages[ref.page_ref][ref.number] = figure
        self.edit(name, {ref: tuple(page) for ref, page in pages.items()})

    def amend(self, ref: PageRef, bring_in: Callable[[Figures], Figures], *, completes_page: bool = False) -> None:
        """Brings a reading into a page, and into its earlier states too, so that undoing an edit never loses it."""
        if ref.paper not in self.papers:
            return
        for step in self._undo + self._redo:
            if ref in step.pages:
                step.pages[ref] = bring_in(step.pages[ref])
        if completes_page:
            document = self.papers[ref.paper]
            unread = tuple(page for page in document.unread_pages if page != ref.page)
            self.papers[ref.paper] = replace(document, unread_pages=unread)
        self._apply(_Step("", {ref: bring_in(self.figures(ref))}))

    def derive(self, pages: Mapping[PageRef, Figures]) -> None:
        """Sets what follows from the rest (labels, variants), which is worked out again after an undo."""
        if pages:
            self._apply(_Step("", dict(pages)))

    @property
    def undo_name(self) -> str:
        return self._undo[-1].name if self._undo else ""

    @property
    def redo_name(self) -> str:
        return self._redo[-1].name if self._redo else ""

    def undo(self) -> Change:
        return self._travel(self._undo, self._redo)

    def redo(self) -> Change:
        return self._travel(self._redo, self._undo)

    def _differing(self, pages: Mapping[PageRef, Figures]) -> dict[PageRef, Figures]:
        return {ref: figures for ref, figures in pages.items() if figures != self.figures(ref)}

    def _record(self, step: _Step) -> None:
        self._redo.clear()
        self._undo.append(self._inverse(step))
        self._apply(step)

    def _travel(self, source: list[_Step], target: list[_Step]) -> Change:
        if not source:
            return Change()
        step = source.pop()
        target.append(self._inverse(step))
        return self._apply(step)

    def _inverse(self, step: _Step) -> _Step:
        pages = {ref: self.figures(ref) for ref in step.pages}
        return _Step(step.name, pages, {paper: self.papers.get(paper) for paper in step.papers})

    def _apply(self, step: _Step) -> Change:
        for paper, document in step.papers.items():
            if document is None:
                del self.papers[paper], self._pages[paper]
            else:
                self.papers = dict(sorted((self.papers | {paper: document}).items()))
                self._pages[paper] = by_page(document)
        for paper in {ref.paper for ref in step.pages}:
            pages = {ref.page: figures for ref, figures in step.pages.items() if ref.paper == paper}
            self._pages[paper] |= pages
            self.papers[paper] = with_pages(self.papers[paper], pages)
        change = Change(tuple(step.pages), tuple(step.papers))
        for listener in self.listeners:
            listener(change)
        return change
