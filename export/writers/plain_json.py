"""JSON: everything that was read, as it stands on the page."""

from collections import defaultdict
from dataclasses import fields
from itertools import groupby
from typing import Any

import msgspec

from rxnlens.engine.document import Document, Figure, Item, Kind, Role, Structure
from rxnlens.engine.geometry import Box
from rxnlens.export.job import Job
from rxnlens.export.options import Which
from rxnlens.export.project.codec import plain_number
from rxnlens.export.reaction_smiles import reaction_smiles
from rxnlens.export.records import Compound, Record, record_of
from rxnlens.export.text import rounded_down

FORMAT = 1
Json = dict[str, Any]


def write(job: Job) -> None:
    with job.draft().open("wb") as file:
        file.write(b'{"format": %d, "documents": [' % FORMAT)
        for number, (document, records) in enumerate(job.papers(with_failed=True)):
            entry = _document(document, records, with_all_figures=job.options.which == Which.ALL)
            file.write(b",\n" if number else b"\n")
            file.write(msgspec.json.encode(entry, enc_hook=plain_number))
        file.write(b"\n]}\n")


def _document(document: Document, records: list[Record], *, with_all_figures: bool) -> Json:
    by_figure = defaultdict(list)
    for record in records:
        by_figure[id(record.figure)].append(record)
    figures = [figure for figure in document.figures if with_all_figures or id(figure) in by_figure]
    return {
        "source": document.source.encode(errors="replace").decode(),
        "title": document.title,
        "doi": document.doi,
        "pages": document.page_count,
        "unread_pages": document.unread_pages,
        "figures": [_figure(figure, by_figure[id(figure)]) for figure in figures],
    }


def _figure(figure: Figure, records: list[Record]) -> Json:
    reactions: list[Json] = []
    for name, group in groupby(records, lambda record: record.drawn_id):
        drawn, *variants = group
        if drawn.variant:  # accepted on its own, it still needs its reaction to hang under
            variants.insert(0, drawn)
            drawn = record_of(drawn.document, figure, drawn.reaction, name=name)
        reactions.append(_reaction(drawn, variants))
    return {
        "page": figure.page,
        "box": _box(figure.box),
        "name": figure.name,
        "caption": figure.caption,
        "items": [_item(item) for item in figure.items],
        "reactions": [reaction for reaction in reactions if not reaction["crossed_out"]],
        "failed_reactions": [reaction for reaction in reactions if reaction["crossed_out"]],
    }


def _item(item: Item) -> Json:
    entry: Json = {"id": item.id, "kind": item.kind, "box": _box(item.box), "corrected": item.corrected}
    entry |= {"label": item.label} if item.kind == Kind.MOLECULE else {"text": item.text}
    if item.kind == Kind.MOLECULE or item.structure:
        entry |= _structure(Compound.of(item).structure)
    return entry


def _structure(structure: Structure) -> Json:
    return {
        "smiles": structure.smiles,
        "generic_names": structure.generic_names,
        "confidence": rounded_down(structure.confidence),
        "problems": [problem.message for problem in structure.problems],
        "molfile": structure.molblock,
    }


def _reaction(record: Record, variants: list[Record]) -> Json:
    reaction, arrow = record.reaction, record.reaction.arrow
    return {
        **{role.value: reaction.ids(role) for role in Role},
        **_outcome(record),
        "arrow": arrow and {"kind": arrow.kind, "path": [[round(x, 2), round(y, 2)] for x, y in arrow.path]},
        "crossed_out": reaction.failed,
        "variants": [_variant(each) for each in variants if not each.failed],
        "failed_variants": [_variant(each) for each in variants if each.failed],
    }


def _variant(record: Record) -> Json:
    assert record.variant
    sides = {f"{role}s": [_structure(c.structure) for c in compounds] for role, compounds in record.roles.items()}
    return {"label": record.variant.label, "box": _box(record.box), **sides, **_outcome(record)}


def _outcome(record: Record) -> Json:
    parsed = {field.name: getattr(record.procedure, field.name) for field in fields(record.procedure)}
    outcome = parsed.pop("outcome")._asdict() | {"failed": record.failed}
    return {
        "reaction_id": record.id,
        "failed_reaction_smiles" if record.failed else "reaction_smiles": reaction_smiles(record),
        **outcome,
        "parsed_conditions": parsed,
        "completeness": record.completeness,
        "confidence": rounded_down(record.confidence),
        "status": record.status,
        "corrected": record.corrected,
        "needs_review": record.needs_review,
        "problems": record.problems,
        "follows": record.follows,
    }


def _box(box: Box) -> list[float]:
    return [round(float(edge), 2) for edge in box]
