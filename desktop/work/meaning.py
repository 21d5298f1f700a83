"""The service that works on whole papers: labels and variants, substructure search, and export.

It keeps its own copy of each paper, so that an edit sends one page and not the paper.
"""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from rxnlens.desktop.work.pages import File
from rxnlens.engine.document import Document, Figure, Reaction
from rxnlens.engine.editing.filters import substructure_hits
from rxnlens.engine.editing.workspace import Figures, by_page, with_pages
from rxnlens.export.formats import Written, write
from rxnlens.export.options import Options


class Fact(NamedTuple):
    words: str
    meaning: str
    is_known: bool = True


class MeaningService:
    def __init__(self) -> None:
        self._pages: dict[int, dict[int, Figures]] = defaultdict(dict)

    def list_faults(self) -> list[str]:
        """The bad rows of the user's own abbreviations and reagents."""
        from rxnlens.engine.chemistry.groups import user_groups
        from rxnlens.engine.chemistry.reagents import user_reagents

        return [str(error) for error in user_groups()[1] + user_reagents()[1]]

    def store(self, paper: int, page: int, figures: Figures) -> None:
        self._pages[paper][page] = figures

    def forget(self, paper: int) -> None:
        self._pages.pop(paper, None)

    def interpret(self, paper: int, header: Document) -> list[int]:
        """The pages that have changed by it."""
        pages = by_page(self._interpreted(paper, header))
        changed = {page: figures for page, figures in pages.items() if figures != self._pages[paper][page]}
        self._pages[paper] |= changed
        return list(changed)

    def fetch(self, paper: int, page: int) -> Figures:
        return self._pages[paper][page]

    def search(self, query: str, candidates: frozenset[str]) -> frozenset[str]:
        return substructure_hits(query, candidates)

    def conditions(self, figure: Figure, reaction: Reaction) -> list[Fact]:
        from rxnlens.engine.meaning.conditions import conditions_text, parse_conditions

        parsed = parse_conditions(conditions_text(figure, reaction))
        cited = {name for name, structure in reaction.cited if structure.smiles}
        facts = []
        for step in parsed.steps:
            for each in step.substances:
                is_known = bool(each.smiles) or each.name in cited
                facts.append(Fact(each.printed, each.role.value if is_known else "no structure known", is_known))
            facts += [
                Fact(getattr(step, name), name) for name in ("temperature", "time", "atmosphere", "pressure", "light")
            ]
        numbers = {"yield": parsed.yield_percent, "ee": parsed.ee_percent}
        facts += [Fact(f"{number:g} %", name) for name, number in numbers.items() if number is not None]
        return [fact for fact in (*facts, Fact(parsed.dr, "dr")) if fact.words]

    def export(self, headers: dict[int, Document], files: dict[str, File], path: Path, options: Options) -> Written:
        documents = (self._interpreted(paper, header) for paper, header in headers.items())
        return write(documents, path, options, lambda document: files[document.source].open())

    def _interpreted(self, paper: int, header: Document) -> Document:
        from rxnlens.engine.meaning.interpret import interpret  # loads RDKit, which the window starts without

        return interpret(with_pages(header, self._pages[paper]))
