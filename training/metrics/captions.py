"""How well molecules are described from their pictures: group F1, and BLEU and ROUGE for names and descriptions."""

import operator
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

from rdkit import Chem
from tqdm import tqdm

from rxnlens.engine.describe.description import describe_all
from rxnlens.engine.describe.groups import find_groups
from rxnlens.engine.errors import RxnlensError
from rxnlens.engine.lone_molecule import LoneMoleculeReader
from rxnlens.engine.runtime import Runtime
from rxnlens.engine.vlm.captions import Captioner, Captions
from rxnlens.training.metrics.matching import Scores, Tally, molecule_key, share
from rxnlens.training.metrics.sets import evenly_spaced
from rxnlens.training.vlm.molecule_lessons import Entry, picture_of, read_table


def measure_captions(table: Path, limit: int | None, runtime: Runtime, captioner: Captioner | None) -> Scores:
    """Draws evenly spaced rows with RDKit, and describes the pictures as `rxnlens describe` does."""
    if not (find_spec("sacrebleu") and find_spec("rouge_score")):
        raise RxnlensError('scoring captions needs the "vlm" extra, or just: pip install sacrebleu rouge-score')
    entries = evenly_spaced(read_table(table), limit)
    pictures = (picture_of(entry.mol) for entry in tqdm(entries, delay=1, leave=False, disable=None))
    if captioner:
        return score_captions([captioner.captions(picture) for picture in pictures], entries)
    reader, structures = LoneMoleculeReader(runtime), []
    with tempfile.TemporaryDirectory() as scratch:
        for picture in pictures:
            picture.save(path := Path(scratch, "molecule.png"))
            structures.append(reader.read_file(path))
    answers = [
        Captions(
            each.structure.smiles, tuple(group.name for group in each.groups), each.iupac_name or "", each.text, ()
        )
        for each in describe_all(structures)
    ]
    return score_captions(answers, entries)


def score_captions(answers: Sequence[Captions], entries: Sequence[Entry]) -> Scores:
    """In per cent. Group F1 is over all pairs of molecule and group. A missing caption counts as an empty one."""
    groups, graphs = Tally(), 0
    for answer, entry in zip(answers, entries, strict=True):
        true = [group.name.casefold() for group in find_groups(entry.mol)]
        groups.count([name.casefold() for name in answer.groups], true, operator.eq)
        graphs += molecule_key(answer.smiles) == molecule_key(Chem.MolToSmiles(entry.mol))
    scores: Scores = {"n": len(entries), "graph": share(graphs, len(entries)), "group_f1": groups.f1}
    if names := [(a.iupac_name, e.iupac_name) for a, e in zip(answers, entries, strict=True) if e.iupac_name]:
        scores |= {
            "named": share(sum(bool(found) for found, _ in names), len(names)),
            "name_exact": share(sum(found == true for found, true in names), len(names)),
            "name_bleu4": _bleu(names, 4, "13a"),
            "name_bleu4_letters": _bleu(names, 4, "char"),
        }
    if texts := [(a.description, e.description) for a, e in zip(answers, entries, strict=True) if e.description]:
        scores |= {f"description_bleu{order}": _bleu(texts, order, "13a") for order in (2, 4)} | _rouge(texts)
    return scores


def _bleu(pairs: list[tuple[str, str]], order: int, tokeniser: str) -> float:
    from sacrebleu.metrics import BLEU

    found, true = zip(*pairs, strict=True)
    return round(BLEU(tokenize=tokeniser, max_ngram_order=order).corpus_score(found, [true]).score, 1)


def _rouge(pairs: list[tuple[str, str]]) -> Scores:
    from rouge_score.rouge_scorer import RougeScorer

    kinds = ("rouge1", "rouge2", "rougeL")
    scorer = RougeScorer(kinds)
    scores = [scorer.score(true, found) for found, true in pairs]
    return {f"description_{kind}": round(100 * fmean(each[kind].fmeasure for each in scores), 1) for kind in kinds}
