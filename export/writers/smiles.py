"""Reaction SMILES: a line for each reaction, and after a tab its id."""

from rxnlens.export.fields import caveat
from rxnlens.export.job import Job
from rxnlens.export.reaction_smiles import reaction_smiles


def write(job: Job) -> None:
    with job.open() as file:
        for record in job.records():
            file.write(f"{reaction_smiles(record)}\t{record.id} {caveat(record)}".rstrip() + "\n")
