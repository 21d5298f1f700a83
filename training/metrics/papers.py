"""How well the pages with a scheme are found in whole papers."""

from collections.abc import Iterable, Mapping

from rxnlens.engine.document import Figure, Kind
from rxnlens.training.metrics.matching import Scores, Tally


def score_papers(answers: Mapping[str, Iterable[Figure]], labels: Mapping[str, set[int]]) -> Scores:
    """Both are keyed by file name. A page is found if it has a figure with a reaction and a drawn molecule."""
    true = {(name, page) for name, pages in labels.items() for page in pages}
    found = {(name, figure.page) for name, figures in answers.items() for figure in figures if _is_scheme(figure)}
    tally = Tally(len(found & true), len(found), len(true))
    return {"pages": tally.true, "precision": tally.precision, "recall": tally.recall}


def _is_scheme(figure: Figure) -> bool:
    has_reaction = any(not reaction.failed for reaction in figure.reactions)
    return has_reaction and any(item.kind == Kind.MOLECULE for item in figure.items)
