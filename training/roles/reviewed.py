"""Learning roles from the reactions that a person accepted or corrected."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rxnlens.engine.document import Figure, Reaction, Role, Status
from rxnlens.engine.reactions.judge import Judge
from rxnlens.engine.reactions.layout import parse_layout
from rxnlens.engine.runtime import Runtime
from rxnlens.export.project import Project


def confirmed_roles(path: Path) -> Iterator[Figure]:
    """The upright figures that have arrows, each with only its accepted and corrected reactions."""
    with Project.open(path, read_only=True) as project:
        for document in map(project.document, project.sources()):
            for figure in document.figures:
                reactions = tuple(filter(_is_confirmed, figure.reactions))
                if reactions and figure.arrows and not figure.turns:
                    yield replace(figure, reactions=reactions)


def count_parsed_right(figures: Sequence[Figure], weights: Path) -> int:
    """The reactions that the parser finds with every item in its role."""
    judge, right = Judge(Runtime(weights)), 0
    for figure in figures:
        found = set(map(_roles, parse_layout(figure, judge)))
        right += sum(_roles(reaction) in found for reaction in figure.reactions)
    return right


def _is_confirmed(reaction: Reaction) -> bool:
    return reaction.status is Status.ACCEPTED or (reaction.corrected and reaction.status is not Status.REJECTED)


def _roles(reaction: Reaction) -> tuple[frozenset[int], ...]:
    return tuple(frozenset(reaction.ids(role)) for role in Role)
