"""Open Reaction Database: a `Dataset` in protobuf's text format."""

import hashlib
import re
from datetime import UTC, datetime
from functools import partial
from urllib.parse import quote

from google.protobuf import text_format
from ord_schema.proto import dataset_pb2, reaction_pb2

from rxnlens.engine.meaning.substances import Substance
from rxnlens.export.fields import fields_of
from rxnlens.export.job import Job
from rxnlens.export.procedure import structure_of
from rxnlens.export.reaction_smiles import compound_smiles, reaction_smiles
from rxnlens.export.records import Compound, Record
from rxnlens.export.text import one_line

# The schema wants an address, and a user's own is not ours to hand out; the top-level domain `invalid` is for this.
CREATOR = {"name": "rxnlens", "email": "rxnlens@example.invalid"}
ANALYSIS = "as reported"
_GASES = {"air": "AIR", "N2": "NITROGEN", "Ar": "ARGON", "O2": "OXYGEN", "H2": "HYDROGEN"}


def write(job: Job) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    head = dataset_pb2.Dataset(name=one_line(job.path.stem), description="Read from the literature by rxnlens")
    with job.open() as file:
        file.write(text_format.MessageToString(head))
        for record in job.records():  # in this format, messages written one after another read as one
            file.write(text_format.MessageToString(dataset_pb2.Dataset(reactions=[_reaction(record, now)])))


def _reaction(record: Record, now: str) -> reaction_pb2.Reaction:
    reaction = reaction_pb2.Reaction(reaction_id=f"ord-{hashlib.sha256(record.id.encode()).hexdigest()[:32]}")
    smiles = reaction_smiles(record)
    reaction.identifiers.add(type="REACTION_CXSMILES" if " " in smiles else "REACTION_SMILES", value=smiles)
    _add_inputs(reaction, record)
    _add_conditions(reaction, record)
    _add_outcome(reaction, record)
    provenance = reaction.provenance
    provenance.MergeFrom(
        reaction_pb2.ReactionProvenance(is_mined=True, record_created={"time": {"value": now}, "person": CREATOR})
    )
    if doi := one_line(record.document.doi):
        provenance.publication_url = f"https://doi.org/{quote(doi)}"
        if re.fullmatch(r"10\.[0-9.]+/[a-zA-Z0-9.-]+", doi):  # the schema refuses other DOIs
            provenance.doi = doi
    for name, text in fields_of(record).items():
        if one_line(text) and name != "reaction_smiles":
            provenance.reaction_metadata[name].string_value = one_line(text)
    return reaction


def _identifiers(compound: Compound) -> list[dict[str, str]]:
    smiles = compound_smiles(compound)
    names = [{"type": "NAME", "value": compound.label}] if compound.label else []
    return [{"type": "CXSMILES" if " " in smiles else "SMILES", "value": smiles}, *names]


def _add_inputs(reaction: reaction_pb2.Reaction, record: Record) -> None:
    def add(role: str, identifiers: list[dict[str, str]], substance: Substance | None) -> None:
        # Equivalents are no amount to the schema, which wants moles, grams or litres.
        amount = {"unmeasured": {"type": "CUSTOM", "details": (substance and substance.amount) or "not stated"}}
        components = reaction.inputs[f"{role.lower()}s"].components
        components.add(identifiers=identifiers, reaction_role=role, amount=amount)

    substances = record.procedure.substances
    by_smiles = {structure_of(substance.smiles).smiles: substance for substance in substances if substance.smiles}
    for compound in record.reactants:
        add("REACTANT", _identifiers(compound), by_smiles.get(compound.smiles))
    for compound in record.agents:
        substance = by_smiles.get(compound.smiles)
        add(substance.role.upper() if substance else "REAGENT", _identifiers(compound), substance)
    for substance in substances:
        if not substance.smiles and one_line(substance.name):
            add(substance.role.upper(), [{"type": "NAME", "value": one_line(substance.name)}], substance)


def _add_conditions(reaction: reaction_pb2.Reaction, record: Record) -> None:
    procedure, conditions = record.procedure, reaction.conditions
    if procedure.text:
        conditions.details = procedure.text
        conditions.conditions_are_dynamic = len(procedure.steps) > 1
    if procedure.celsius is not None and procedure.celsius > -273:
        conditions.temperature.setpoint.MergeFrom(reaction_pb2.Temperature(value=procedure.celsius, units="CELSIUS"))
    if procedure.atmosphere:
        gas = {"type": _GASES.get(procedure.atmosphere, "CUSTOM"), "details": procedure.atmosphere}
        conditions.pressure.MergeFrom(reaction_pb2.PressureConditions(atmosphere=gas))
    if procedure.light:
        conditions.illumination.MergeFrom(reaction_pb2.IlluminationConditions(type="CUSTOM", details=procedure.light))


def _add_outcome(reaction: reaction_pb2.Reaction, record: Record) -> None:
    procedure, outcome = record.procedure, reaction.outcomes.add()
    if procedure.hours is not None:
        outcome.reaction_time.MergeFrom(reaction_pb2.Time(value=procedure.hours, units="HOUR"))
    for compound in record.products:
        outcome.products.add(identifiers=_identifiers(compound), reaction_role="PRODUCT")
    if len(record.products) > 1:
        return  # the figures stay in the metadata, as nothing says which product they are of
    measure = partial(outcome.products[0].measurements.add, analysis_key=ANALYSIS)
    if procedure.outcome.yield_percent is not None:
        measure(type="YIELD", percentage={"value": procedure.outcome.yield_percent})
    if procedure.outcome.ee_percent is not None:
        measure(type="SELECTIVITY", selectivity={"type": "EE"}, percentage={"value": procedure.outcome.ee_percent})
    if procedure.outcome.dr:
        measure(type="SELECTIVITY", selectivity={"type": "DR"}, string_value=procedure.outcome.dr)
    if outcome.products[0].measurements:
        outcome.analyses[ANALYSIS].MergeFrom(reaction_pb2.Analysis(type="CUSTOM", details="printed in the source"))
