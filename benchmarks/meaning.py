"""How many fields of conditions, tables and galleries are read right.

    python benchmarks/meaning.py conditions LABELS.json
    python benchmarks/meaning.py tables LABELS.json FOLDER_OF_PAPERS

LABELS.json has `conditions`, each a `text` and its `fields` as `facts` below spells them, and `tables`, each a `file`,
a `page` and `rows` with a `label` and any of `yield`, `ee`, `dr`, `failed` and `product`.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path

from rdkit import Chem

from rxnlens.engine.document import Document, Variant
from rxnlens.engine.meaning.conditions import parse_conditions


def facts(text: str) -> list[str]:
    conditions = parse_conditions(text)
    found = [f"steps={len(conditions.steps)}"] if len(conditions.steps) > 1 else []
    if conditions.yield_percent is not None:
        found.append(f"yield={conditions.yield_percent:g}")
    for each in conditions.substances:
        found.append(f"{each.role}={each.name}")
        amounts = {"equiv": each.equivalents, "mol%": each.mol_percent}
        found += [f"{unit}={each.name}:{value:g}" for unit, value in amounts.items() if value is not None]
    for step in conditions.steps:
        found += [f"temperature={value:g}" for value in step.celsius]
        found += ["temperature=reflux"] * ("reflux" in step.temperature) + ["light"] * bool(step.light)
        found += [f"hours={step.time if step.hours is None else f'{step.hours:.3g}'}"] * bool(step.time)
        found += [f"atmosphere={step.atmosphere}"] * bool(step.atmosphere)
    return found


def score_conditions(cases: list[dict]) -> None:
    right = wanted = given = named = resolved = 0
    for case in cases:
        true = Counter(field.replace("temperature=rt", "temperature=25") for field in case["fields"])
        found = Counter(facts(case["text"]))
        right, wanted, given = right + (true & found).total(), wanted + true.total(), given + found.total()
        substances = parse_conditions(case["text"]).substances
        named, resolved = named + len(substances), resolved + sum(bool(each.smiles) for each in substances)
        if true != found:
            print(repr(case["text"]), "missed", list(true - found), "added", list(found - true), file=sys.stderr)
    print(json.dumps({"fields": wanted, "right": right, "given": given, "names": named, "resolved": resolved}))


def flat(smiles: str) -> str:
    mol = Chem.MolFromSmiles(smiles)
    return Chem.MolToSmiles(mol, isomericSmiles=False) if mol else ""


def agreement(row: dict, variant: Variant) -> dict[str, bool]:
    found = {"label": variant.label, "yield": variant.yield_percent, "ee": variant.ee_percent, "dr": variant.dr}
    found["failed"] = variant.failed
    same = {field: found[field] == value for field, value in row.items() if field != "product"}
    if "product" in row:
        same["product"] = flat(row["product"]) in [flat(product.smiles) for product in variant.products]
    return same


def score_tables(tables: list[dict], folder: Path) -> None:
    from rxnlens.engine.meaning.interpret import interpret
    from rxnlens.engine.pages.source import open_source
    from rxnlens.engine.pipeline import Engine

    engine = Engine()
    pages: dict[tuple[str, int], list[Variant]] = {}
    seconds = Counter[str]()
    for file, page in sorted({(table["file"], table["page"]) for table in tables}):
        start = time.process_time()
        with open_source(folder / file) as source:
            document = Document(file, figures=engine.read_page(source, page))
        middle = time.process_time()
        figures = interpret(document).figures
        seconds.update({"reading": middle - start, "expanding": time.process_time() - middle})  # type: ignore[arg-type]
        pages[file, page] = [each for figure in figures for reaction in figure.reactions for each in reaction.variants]
    wanted, right = Counter[str](), Counter[str]()
    for table in tables:
        before = right.total()
        for row in table["rows"]:
            tries = [agreement(row, variant) for variant in pages[table["file"], table["page"]]]
            # A row whose label was misread is still recognised by two other fields.
            tries = [same for same in tries if same["label"] or sum(same.values()) >= 2]
            best = max(tries, key=lambda same: sum(same.values()), default={})
            wanted.update(row.keys())
            right.update(field for field, same in best.items() if same)
        print(table["file"], table["name"], right.total() - before, "of", sum(map(len, table["rows"])), file=sys.stderr)
    print(json.dumps({"fields": wanted, "right": right, "cpu_seconds": seconds}))


if __name__ == "__main__":
    labels = json.loads(Path(sys.argv[2]).read_text(encoding="utf-8"))
    if sys.argv[1] == "conditions":
        score_conditions(labels["conditions"])
    else:
        score_tables(labels["tables"], Path(sys.argv[3]))
