"""How well single molecules are read."""

from collections.abc import Mapping

from rxnlens.engine.document import SURE, Structure
from rxnlens.training.metrics.matching import Scores, molecule_key, share


def score_structures(answers: Mapping[str, Structure], labels: Mapping[str, str]) -> Scores:
    """Both are keyed by file name, and the labels are SMILES. A file with no answer is wrong.

    `graph` ignores stereochemistry, `exact` asks for it where the label has some, and `chiral` is `exact` among labels
    with a stereocentre. `sure` is the share that skips review, and `sure_right` how much of that has the right graph.
    """
    exact, graph, chiral, sure = (set[str]() for _ in range(4))
    for name, label in labels.items():
        answer = answers.get(name, Structure())
        for right, stereo in ((graph, False), (exact, not set(label).isdisjoint("@/\\"))):
            if molecule_key(answer.smiles, stereo=stereo) == molecule_key(label, stereo=stereo):
                right.add(name)
        if "@" in label:
            chiral.add(name)
        if answer.confidence >= SURE:
            sure.add(name)
    return {
        "n": len(labels),
        "exact": share(len(exact), len(labels)),
        "graph": share(len(graph), len(labels)),
        "chiral": share(len(chiral & exact), len(chiral)),
        "sure": share(len(sure), len(labels)),
        "sure_right": share(len(sure & graph), len(sure)),
    }
