"""A reaction's or a variant's conditions, flattened to the one value for each field that the formats have."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from rxnlens.engine.chemistry.build import structure_from_text
from rxnlens.engine.chemistry.reagents import Use
from rxnlens.engine.document import Figure, Reaction, Structure, Variant
from rxnlens.engine.meaning.conditions import Step, conditions_text, parse_conditions
from rxnlens.engine.meaning.outcomes import Outcome
from rxnlens.engine.meaning.quantities import HEATING
from rxnlens.engine.meaning.substances import Substance
from rxnlens.export.text import joined_lines, one_line

_OMITTED = re.compile(r"(?:instead of|in place of|\b[Ww]ithout|\b[Nn]o|w/o) (\S+)")


@dataclass(frozen=True, slots=True)
class Procedure:
    text: str
    steps: tuple[Step, ...]  # of the drawn reaction
    substances: tuple[Substance, ...]
    temperature: str
    celsius: float | None  # only if there is just one
    time: str
    hours: float | None  # of all steps
    atmosphere: str
    pressure: str
    light: str
    outcome: Outcome


def procedure_of(figure: Figure, reaction: Reaction, variant: Variant | None) -> Procedure:
    if variant is None:
        procedure = _procedure(conditions_text(figure, reaction), "", None)
    else:
        text = conditions_text(figure, replace(reaction, result=""))  # a variant has a yield of its own
        outcome = Outcome(variant.yield_percent, variant.ee_percent, variant.dr, variant.failed)
        procedure = _procedure(text, variant.conditions, outcome)
    if not (cited := cited_by(reaction, variant)):
        return procedure
    substances = (replace(s, smiles=cited[s.name].smiles) if s.name in cited else s for s in procedure.substances)
    return replace(procedure, substances=tuple(substances))


def cited_by(reaction: Reaction, variant: Variant | None) -> dict[str, Structure]:
    """The compounds that the conditions name by label. A variant has a generic one among its agents, filled in."""
    return {name: structure for name, structure in reaction.cited if not (variant and structure.generic_names)}


@lru_cache(maxsize=1024)
def structure_of(smiles: str) -> Structure:
    return structure_from_text(smiles)


@lru_cache(maxsize=1024)
def _procedure(text: str, changes: str, outcome: Outcome | None) -> Procedure:
    """A variant's own settings and solvents replace the drawn ones, and its other substances are added to them."""
    drawn, own = parse_conditions(text), parse_conditions(changes)

    def steps_with(setting: str) -> tuple[Step, ...]:
        return own.steps if any(getattr(step, setting) for step in own.steps) else drawn.steps

    def printed(setting: str) -> str:
        values = [getattr(step, setting) for step in steps_with(setting)]
        if len(values) > 1 and len(set(values)) > 1:
            return "; ".join(f"step {number}: {one_line(value)}" for number, value in enumerate(values, 1) if value)
        return one_line(values[0]) if values else ""

    omitted = {name.strip(",;") for name in _OMITTED.findall(changes)}
    restated = {substance.name for substance in own.substances}
    kept = (
        substance
        for substance in drawn.substances
        if substance.name not in restated and not (substance.role is Use.SOLVENT and own.having(Use.SOLVENT))
    )
    # "0 °C to reflux" has one number, and is not a reaction at 0 °C.
    temperatures = {() if re.search(HEATING, each.temperature) else each.celsius for each in steps_with("temperature")}
    hours = [step.hours for step in steps_with("time")]
    return Procedure(
        text=" | ".join(filter(None, map(joined_lines, (text, changes)))),
        steps=drawn.steps,
        substances=tuple(substance for substance in (*kept, *own.substances) if substance.name not in omitted),
        temperature=printed("temperature"),
        celsius=only[0] if len(temperatures) == 1 and len(only := temperatures.pop()) == 1 else None,
        time=printed("time"),
        hours=sum(filter(None, hours)) if hours and None not in hours else None,
        atmosphere=printed("atmosphere"),
        pressure=printed("pressure"),
        light=printed("light"),
        outcome=outcome or Outcome(drawn.yield_percent, drawn.ee_percent, drawn.dr, drawn.failed),
    )
