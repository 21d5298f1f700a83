"""The named values that go with a reaction in every format that has fields. docs/formats.md explains each."""

from collections.abc import Callable, Iterable

from rxnlens.engine.geometry import Box
from rxnlens.export.reaction_smiles import reaction_smiles
from rxnlens.export.records import Compound, Record
from rxnlens.export.text import name_of, rounded_down

Value = str | float | None


def _named(record: Record, role: str) -> str:
    return "; ".join(substance.printed for substance in record.procedure.substances if substance.role == role)


def _labels(compounds: Iterable[Compound]) -> str:
    return "; ".join(compound.label for compound in compounds if compound.label)


def yes_or_no(truth: bool) -> str:
    return "yes" if truth else "no"


def box_text(box: Box) -> str:
    return " ".join(f"{round(edge, 1):g}" for edge in box)


FIELDS: dict[str, Callable[[Record], Value]] = {
    "reaction_id": lambda r: r.id,
    "source": lambda r: name_of(r.document.source),
    "page": lambda r: r.figure.page,
    "figure": lambda r: r.figure.name,
    "entry": lambda r: r.variant.label if r.variant else "",
    # A failure has its own field, so that a program that looks only at this one cannot take it for a success.
    "reaction_smiles": lambda r: "" if r.failed else reaction_smiles(r),
    "reactant_labels": lambda r: _labels(r.reactants),
    "product_labels": lambda r: _labels(r.products),
    "conditions": lambda r: r.procedure.text,
    "reagents": lambda r: _named(r, "reagent"),
    "catalysts": lambda r: _named(r, "catalyst"),
    "solvents": lambda r: _named(r, "solvent"),
    "temperature": lambda r: r.procedure.temperature,
    "temperature_c": lambda r: r.procedure.celsius,
    "time": lambda r: r.procedure.time,
    "time_h": lambda r: r.procedure.hours,
    "atmosphere": lambda r: r.procedure.atmosphere,
    "pressure": lambda r: r.procedure.pressure,
    "light": lambda r: r.procedure.light,
    "steps": lambda r: len(r.procedure.steps) or None,
    "yield_percent": lambda r: r.procedure.outcome.yield_percent,
    "ee_percent": lambda r: r.procedure.outcome.ee_percent,
    "dr": lambda r: r.procedure.outcome.dr,
    "failed_reaction_smiles": lambda r: reaction_smiles(r) if r.failed else "",
    "completeness": lambda r: r.completeness.value,
    "confidence": lambda r: rounded_down(r.confidence),
    "status": lambda r: r.status.value,
    "corrected": lambda r: yes_or_no(r.corrected),
    "needs_review": lambda r: yes_or_no(r.needs_review),
    "problems": lambda r: " ".join(r.problems),
    "arrow": lambda r: r.reaction.arrow.kind.value if r.reaction.arrow else "",
    "variant_of": lambda r: r.drawn_id if r.variant else "",
    "follows": lambda r: "; ".join(r.follows),
    "doi": lambda r: r.document.doi,
    "title": lambda r: r.document.title,
    "box": lambda r: box_text(r.box),
}


def values_of(record: Record) -> dict[str, Value]:
    return {name: value_of(record) for name, value_of in FIELDS.items()}


def text_of(value: Value) -> str:
    return "" if value is None else value if isinstance(value, str) else f"{value:g}"


def fields_of(record: Record) -> dict[str, str]:
    """Those that have a value."""
    return {name: text for name, value in values_of(record).items() if (text := text_of(value))}


def caveat(record: Record) -> str:
    """What a reader must know before trusting the reaction, for the formats with room for a few words only."""
    marks = {
        "FAILED": record.failed,
        "INCOMPLETE": record.completeness == "incomplete",
        "UNSURE": record.needs_review,
        "RETROSYNTHETIC": record.reaction.arrow is not None and record.reaction.arrow.kind == "retrosynthesis",
    }
    return " ".join(mark for mark, applies in marks.items() if applies)
