"""SD file: a record for each molecule of each reaction, and then for those that are in no reaction."""

from collections.abc import Iterator

from rxnlens.engine.document import SURE, Document
from rxnlens.engine.editing.boxes import loose_molecules
from rxnlens.export.fields import box_text, fields_of, text_of, yes_or_no
from rxnlens.export.job import Job
from rxnlens.export.molfiles import molfile
from rxnlens.export.options import Which
from rxnlens.export.reaction_smiles import compound_smiles
from rxnlens.export.records import Compound
from rxnlens.export.text import mdl_value, name_of, rounded_down


def write(job: Job) -> None:
    with job.open() as file:
        for document, records in job.papers(with_failed=False):
            for record in records:
                fields = fields_of(record)
                for role, compounds in record.roles.items():
                    file.writelines(_entry(compound, {"role": role} | fields, job) for compound in compounds)
            if job.options.which == Which.ALL:
                file.writelines(_entry(compound, fields, job) for compound, fields in _lone_molecules(document))


def _lone_molecules(document: Document) -> Iterator[tuple[Compound, dict[str, str]]]:
    """`document` still has its rejected and failed reactions, whose molecules stay out."""
    for figure in document.figures:
        for compound in map(Compound.of, loose_molecules(figure)):
            problems = " ".join(problem.message for problem in compound.structure.problems)
            fields = {
                "role": "none",
                "source": name_of(document.source),
                "page": str(figure.page),
                "figure": figure.name,
                "needs_review": yes_or_no(bool(problems) or compound.structure.confidence < SURE),
                "problems": problems,
                "doi": document.doi,
                "title": document.title,
            }
            if compound.is_read:
                yield compound, fields


def _entry(compound: Compound, fields: dict[str, str], job: Job) -> str:
    place = ", ".join(filter(None, (fields["source"], f"page {fields['page']}", fields.get("figure"))))
    own = {
        # Chemotion fills a sample's name and description from these two.
        "name": compound.label,
        "description": f"{fields['role']} in {fields['reaction_id']} ({place})" if "reaction_id" in fields else place,
        "identifier": compound.label,
        "smiles": compound_smiles(compound),
        "molecule_confidence": text_of(rounded_down(compound.structure.confidence)),
        "molecule_corrected": yes_or_no(compound.corrected),
        "molecule_box": box_text(compound.box) if compound.box else "",
    }
    values = ((name, mdl_value(text)) for name, text in (own | fields).items())
    data = "".join(f"> <{name.upper()}>\n{text}\n\n" for name, text in values if text)
    return f"{molfile(compound, job.options)}{data}$$$$\n"
