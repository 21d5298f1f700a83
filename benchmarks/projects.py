"""Times a project of 10,000 reactions: opening it, saving one edit, and exporting it.

python benchmarks/projects.py [--reactions N] [--formats .rdf .csv]
"""

import argparse
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from rxnlens.engine.chemistry.build import drawing_from_molecule, molecule_of, structure_from_text
from rxnlens.engine.document import Document, Figure, Item, Kind, Reaction, Status, Structure
from rxnlens.engine.geometry import Box
from rxnlens.export.formats import write
from rxnlens.export.project import Project

CORES = ("O=C(N{})c1ccc({})cc1", "C[C@H]({})C(=O)N1CCC({})CC1", "COc1cc2ncc({})c({})c2cc1", "O=C1C({})CC[C@@H]1{}")
GROUPS = ("C(=O)OC(C)(C)C", "c9ccccc9Cl", "CC9CCOCC9", "S(=O)(=O)c9ccc(C)cc9", "C(F)(F)F", "CCO[Si](C)(C)C", "C#N")
REAGENTS = ("Pd(OAc)2 (5 mol%), K2CO3", "NaBH4", "TBSCl, imidazole", "LiAlH4", "EDC, DMAP", "TFA", "mCPBA, NaHCO3")
SOLVENTS = ("THF", "CH2Cl2", "DMF", "MeOH", "toluene")
REACTIONS_IN_A_FIGURE, FIGURES_IN_A_PAPER = 10, 10


def molecules() -> list[Structure]:
    """Each with its drawing, as the engine leaves it."""
    made = (structure_from_text(core.format(a, b)) for core in CORES for a in GROUPS for b in GROUPS)
    return [replace(each, drawing=drawing_from_molecule(molecule_of(each))) for each in made]


def figure(page: int, stock: list[Structure], chance: random.Random) -> Figure:
    """Every reaction has three molecules and its words. No two molfiles are equal, so no cache can hide their cost."""
    items: list[Item] = []
    reactions = []
    for number in range(1, REACTIONS_IN_A_FIGURE + 1):
        first = len(items) + 1
        for place, structure in enumerate(chance.sample(stock, 3), first):
            unique = replace(structure, molblock=f"{chance.random()}{structure.molblock}")
            items.append(Item(place, Kind.MOLECULE, Box(0, 0, 90, 60), structure=unique, label=str(place)))
        words = f"{chance.choice(REAGENTS)}\n{chance.choice(SOLVENTS)}, {chance.randrange(120)} °C"
        words += f", {chance.randrange(1, 48)} h\n{chance.randrange(20, 99)}%"
        items.append(Item(first + 3, Kind.TEXT, Box(0, 0, 90, 20), words))
        reactions.append(Reaction(number, (first, first + 1), (first + 3,), (first + 2,)))
    return Figure(page, Box(0, 0, 500, 700), tuple(items), tuple(reactions))


def build(path: Path, reactions: int) -> None:
    stock, chance, paper = molecules(), random.Random(0), path.with_suffix(".pdf")
    with Project.create(path) as project:
        for number in range(reactions // REACTIONS_IN_A_FIGURE // FIGURES_IN_A_PAPER):
            paper.write_bytes(chance.randbytes(1_000_000))
            figures = tuple(figure(page + 1, stock, chance) for page in range(FIGURES_IN_A_PAPER))
            project.add(paper, Document(f"paper-{number}.pdf", len(figures), figures))


@contextmanager
def timed(what: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{what:16}{time.perf_counter() - wall:8.3f} s  ({time.process_time() - cpu:.3f} s of CPU)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reactions", type=int, default=10_000)
    parser.add_argument("--formats", nargs="*", default=[".rdf", ".csv"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.rxnlens")
        build(path, args.reactions)
        print(f"{args.reactions} reactions, {path.stat().st_size / 1e6:.0f} MB")
        with timed("open"):
            project = Project.open(path)
            documents = project.documents()
        with project, timed("save an edit"):
            first, *rest = documents[0].figures
            accepted = tuple(replace(reaction, status=Status.ACCEPTED) for reaction in first.reactions)
            project.save(replace(documents[0], figures=(replace(first, reactions=accepted), *rest)))
        for suffix in args.formats:
            with timed(f"export {suffix}"):
                write(documents, path.with_suffix(suffix))


if __name__ == "__main__":
    main()
